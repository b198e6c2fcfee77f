//! Builds the tests and jumps of code that chooses between ways to compute one result.

use super::{Alternative, Atom, Case, ConstructorId, Expr, JoinPoint, Primitive, SiteId, Var};

/// A comparison and its operands.
pub type Test = (Primitive, [Atom; 2]);

/// Makes code for one place in the source.
pub struct Builder<'a> {
    pub next_var: &'a mut u32,
    pub site: SiteId,
}

impl Expr {
    pub fn jump(label: Var, args: Vec<Atom>) -> Self {
        Self::Jump { label, args }
    }

    /// Gives the name `label` to `shared`, for the jumps in `body`.
    pub fn join(label: Var, params: Vec<Var>, shared: Expr, body: Expr) -> Self {
        let point = Box::new(JoinPoint {
            label,
            params,
            body: shared,
        });
        let body = Box::new(body);
        Self::Join { point, body }
    }

    /// Splits `case e of ...` into `e`, a name for its value, and the code that uses that name. Any
    /// other expression is followed only by its own value.
    pub(crate) fn split(self, builder: &mut Builder) -> (Expr, Var, Expr) {
        let result = builder.fresh();
        let Self::Case(mut case) = self else {
            return (self, result, Self::var(result));
        };
        let first = std::mem::replace(&mut case.scrutinee, Self::var(result));
        match &mut case.default {
            Some(rest) if case.alternatives.is_empty() => (first, case.binder, rest.take()),
            _ => (first, result, Self::Case(case)),
        }
    }

    /// The scrutinee of a case, or else the expression itself.
    pub fn head(&self) -> &Expr {
        match self {
            Self::Case(case) => &case.scrutinee,
            _ => self,
        }
    }
}

impl Builder<'_> {
    pub fn fresh(&mut self) -> Var {
        *self.next_var += 1;
        Var(*self.next_var - 1)
    }

    pub fn primitive(&self, op: Primitive, args: &[Atom]) -> Expr {
        let (args, site) = (args.to_vec(), self.site);
        Expr::Primitive { op, args, site }
    }

    /// Evaluates `value`, and gives it to the code that `rest` makes.
    pub fn then(&mut self, value: Expr, rest: impl FnOnce(&mut Self, Atom) -> Expr) -> Expr {
        let var = self.fresh();
        let rest = rest(self, Atom::Var(var));
        Expr::strict_let(var, value, self.site, rest)
    }

    /// Evaluates `value` unless it is an atom, and passes it to `label`.
    pub fn jump_with(&mut self, label: Var, value: Expr) -> Expr {
        match value {
            Expr::Atom(atom) => Expr::jump(label, vec![atom]),
            _ => self.then(value, |_, result| Expr::jump(label, vec![result])),
        }
    }

    pub fn branch(&mut self, (op, operands): Test, [yes, no]: [Expr; 2]) -> Expr {
        let arms = [(ConstructorId::TRUE, yes), (ConstructorId::FALSE, no)];
        let alternatives = arms.map(|(constructor, body)| Alternative {
            constructor,
            fields: Vec::new(),
            body,
        });
        Expr::Case(Box::new(Case {
            scrutinee: self.primitive(op, &operands),
            binder: self.fresh(),
            alternatives: alternatives.into(),
            default: None,
            site: self.site,
        }))
    }

    /// Runs `fast` if all the tests hold, and otherwise `slow`.
    pub fn guarded(&mut self, tests: Vec<Test>, fast: Expr, slow: Expr) -> Expr {
        if tests.is_empty() {
            return fast;
        }
        let label = self.fresh();
        let tested = tests.into_iter().rfold(fast, |fast, test| {
            self.branch(test, [fast, Expr::jump(label, Vec::new())])
        });
        Expr::join(label, Vec::new(), slow, tested)
    }
}
