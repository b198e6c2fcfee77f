//! Spells out each [`Primitive::Whole`] as a test, the machine's operation, and a call for the rest.
//!
//! The optimiser sees one cheap primitive, and so treats Haskell's arithmetic as it does F-lite's.
//! The test costs no cycle, since it becomes a template's check that its operands are integers.

use reduceron_formats::UnitOp;

use super::{
    Atom, Builder, Case, ConstructorId, Expr, FunctionId, Primitive, Program, SiteId, Test, Var,
};

/// The greatest number whose square fits an atom.
const LARGEST_FACTOR: i32 = i32::MAX.isqrt();

pub fn has_whole_arithmetic(program: &Program) -> bool {
    let mut found = false;
    for function in &program.functions {
        function.body.walk(&mut |expr| found |= is_whole(expr));
    }
    found
}

/// `is_integer` says which variables need no test.
pub fn expand_whole_arithmetic(program: &mut Program, is_integer: &dyn Fn(Var) -> bool) {
    let mut expander = Expander {
        build: Builder {
            next_var: &mut program.next_var,
            site: SiteId(0),
        },
        is_integer,
        general: Vec::new(),
    };
    for function in &mut program.functions {
        expander.visit(&mut function.body);
    }
    for id in expander.general {
        program.functions[id.0 as usize].is_out_of_line = true;
    }
}

fn is_whole(expr: &Expr) -> bool {
    matches!(
        expr,
        Expr::Primitive {
            op: Primitive::Whole(_),
            ..
        }
    )
}

/// A [`Primitive::Whole`], taken apart.
struct Operation {
    op: Primitive,
    operands: Vec<Atom>,
    general: Atom,
    site: SiteId,
}

impl Operation {
    fn of(expr: Expr) -> Self {
        let Expr::Primitive {
            op: Primitive::Whole(&op),
            args: mut operands,
            site,
        } = expr
        else {
            unreachable!("the caller has checked")
        };
        let general = operands.pop().expect("the function comes last");
        Self {
            op,
            operands,
            general,
            site,
        }
    }

    fn on_atoms(&self, build: &Builder) -> Expr {
        match self.op {
            Primitive::Payload => Expr::Atom(self.operands[0]),
            op => {
                let (op, operands) = op.cheapened(self.operands.clone());
                build.primitive(op, &operands)
            }
        }
    }

    /// What must hold of two atoms for the machine's operation to be exact.
    fn bounds(&self) -> Vec<Test> {
        let within = |atom, limit: i32| {
            let pairs = [[Atom::Int(-limit), atom], [atom, Atom::Int(limit)]];
            pairs.map(|pair| (Primitive::LessOrEqual, pair))
        };
        match (self.op, &self.operands[..]) {
            (Primitive::Unit(UnitOp::Multiply), &[Atom::Int(k), x] | &[x, Atom::Int(k)]) => {
                within(x, (i32::MAX as u32 / k.unsigned_abs().max(1)) as i32).into()
            }
            (Primitive::Unit(UnitOp::Multiply), &[a, b]) if a == b => {
                within(a, LARGEST_FACTOR).into()
            }
            (Primitive::Unit(UnitOp::Multiply), &[a, b]) => {
                [a, b].map(|x| within(x, LARGEST_FACTOR)).concat()
            }
            (Primitive::Unit(UnitOp::Quot | UnitOp::Div), &[_, divisor]) if !matches!(divisor, Atom::Int(k) if k != -1) =>
            {
                vec![(Primitive::NotEqual, [divisor, Atom::Int(-1)])]
            }
            _ => Vec::new(),
        }
    }
}

struct Expander<'a> {
    build: Builder<'a>,
    is_integer: &'a dyn Fn(Var) -> bool,
    /// The functions that take the rare cases.
    general: Vec<FunctionId>,
}

impl Expander<'_> {
    fn visit(&mut self, expr: &mut Expr) {
        if is_whole(expr) {
            self.build.site = Operation::of(expr.clone()).site;
            *expr = self.build.then(expr.take(), |_, result| Expr::Atom(result));
        }
        match expr {
            Expr::Case(case) if is_whole(&case.scrutinee) => {
                case.branches_mut().for_each(|branch| self.visit(branch));
                let operation = Operation::of(case.scrutinee.take());
                self.build.site = operation.site;
                *expr = match operation.op.is_comparison() {
                    true => self.comparison(&operation, case),
                    false => self.arithmetic(&operation, expr.take()),
                };
            }
            _ => expr.for_each_child_mut(|child| self.visit(child)),
        }
    }

    fn is_integer(&self, atom: Atom) -> bool {
        matches!(atom, Atom::Int(_)) || atom.var().is_some_and(self.is_integer)
    }

    /// The test that the operands are atoms, unless they are sure to be.
    fn kind_test(&self, Operation { operands, .. }: &Operation) -> Option<Test> {
        let pair = [operands[0], operands[operands.len() - 1]];
        (!pair.iter().all(|atom| self.is_integer(*atom))).then_some((Primitive::AreIntegers, pair))
    }

    fn call(&mut self, operation: &Operation) -> Expr {
        if let Atom::Function(id) = operation.general {
            self.general.push(id);
        }
        let args = operation.operands.clone();
        Expr::apply(operation.general, args, operation.site)
    }

    fn arithmetic(&mut self, operation: &Operation, case: Expr) -> Expr {
        let (_, result, rest) = case.split(&mut self.build);
        let kind_test = self.kind_test(operation);
        let tests: Vec<_> = kind_test.into_iter().chain(operation.bounds()).collect();
        let fast = operation.on_atoms(&self.build);
        if tests.is_empty() {
            return Expr::strict_let(result, fast, operation.site, rest);
        }
        let (done, call) = (self.build.fresh(), self.call(operation));
        let [fast, slow] = [fast, call].map(|value| self.build.jump_with(done, value));
        Expr::join(
            done,
            vec![result],
            rest,
            self.build.guarded(tests, fast, slow),
        )
    }

    fn comparison(&mut self, operation: &Operation, case: &mut Case) -> Expr {
        let Operation { op, site, .. } = *operation;
        let mut points = Vec::new();
        let arms = match case.alternatives.is_empty() {
            true => {
                let (label, rest) = (self.build.fresh(), case.default.take());
                let rest = rest.unwrap_or(Expr::Fail(case.site));
                points.push((label, vec![case.binder], rest));
                TRUTHS.map(|truth| Expr::jump(label, vec![Atom::Constructor(truth)]))
            }
            false => TRUTHS.map(|truth| match take_arm(case, truth) {
                short @ (Expr::Fail(_) | Expr::Jump { .. }) => short,
                arm => {
                    let label = self.build.fresh();
                    points.push((label, Vec::new(), arm));
                    Expr::jump(label, Vec::new())
                }
            }),
        };
        let operands = [operation.operands[0], operation.operands[1]];
        let mut body = self.build.branch((op, operands), arms.clone());
        if let Some(test) = self.kind_test(operation) {
            let has_atom = operands.iter().any(|atom| self.is_integer(*atom));
            let slow = match op {
                // No other form of a number equals an atom.
                Primitive::Equal if has_atom => arms[1].clone(),
                _ => {
                    let (order, call) = (self.build.fresh(), self.call(operation));
                    let test = (op, [Atom::Var(order), Atom::Int(0)]);
                    Expr::strict_let(order, call, site, self.build.branch(test, arms))
                }
            };
            body = self.build.branch(test, [body, slow]);
        }
        let share = |body, (label, params, shared)| Expr::join(label, params, shared, body);
        points.into_iter().fold(body, share)
    }
}

const TRUTHS: [ConstructorId; 2] = [ConstructorId::TRUE, ConstructorId::FALSE];

/// The branch for a truth value, with that value in place of the case's binder.
fn take_arm(case: &mut Case, truth: ConstructorId) -> Expr {
    let mut alternatives = case.alternatives.iter_mut();
    let listed = alternatives.find(|each| each.constructor == truth);
    let arm = listed.map(|each| &mut each.body).or(case.default.as_mut());
    let mut arm = arm.map_or(Expr::Fail(case.site), Expr::take);
    arm.walk_mut(&mut |expr| {
        expr.for_each_atom_mut(|atom| {
            if *atom == Atom::Var(case.binder) {
                *atom = Atom::Constructor(truth);
            }
        });
    });
    arm
}
