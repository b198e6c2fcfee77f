//! Keeps work from the divider, which is slower than a multiplication or a shift.

use reduceron_formats::UnitOp;

use super::Options;
use crate::ir::{Atom, Builder, Expr, Primitive, Program, SiteId, Var};

/// How many operations may lie between a remainder and a quotient that is moved before it.
const LOOKAHEAD: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Division {
    dividend: Atom,
    divisor: Atom,
    rounds_down: bool,
    gives_remainder: bool,
    /// It is on Haskell's whole numbers, which need not be atoms.
    is_whole: bool,
}

impl Division {
    pub fn of(op: Primitive, args: &[Atom]) -> Option<Self> {
        use UnitOp::{Div, Mod, Quot, Rem};
        match op {
            Primitive::Whole(op) => Some(Self {
                is_whole: true,
                ..Self::of(*op, args)?
            }),
            Primitive::Unit(op @ (Quot | Rem | Div | Mod)) => Some(Self {
                dividend: args[0],
                divisor: args[1],
                rounds_down: matches!(op, Div | Mod),
                gives_remainder: matches!(op, Rem | Mod),
                is_whole: false,
            }),
            _ => None,
        }
    }

    /// The division that `expr` starts with.
    fn at_head(expr: &Expr) -> Option<(Self, SiteId)> {
        match expr.head() {
            Expr::Primitive { op, args, site } => Some((Self::of(*op, args)?, *site)),
            _ => None,
        }
    }

    /// Its divisor, if that is a constant power of two.
    pub fn power_of_two(self) -> Option<i32> {
        match self.divisor {
            Atom::Int(divisor @ 1..) if divisor.count_ones() == 1 => Some(divisor),
            _ => None,
        }
    }
}

/// Works out a remainder from the quotient of the same operands, where both are computed.
pub fn share_divisions(program: &mut Program, _: &Options) {
    for function in &mut program.functions {
        share(&mut function.body, &mut Vec::new(), &mut program.next_var);
    }
}

/// `known` has the divisions that have been made on the way here, and their results.
fn share(expr: &mut Expr, known: &mut Vec<(Division, Var)>, next_var: &mut u32) {
    let remainder = Division::at_head(expr)
        .filter(|(division, _)| division.gives_remainder && division.power_of_two().is_none());
    let mut quotient = None;
    if let Some((remainder, _)) = remainder {
        let wanted = Division {
            gives_remainder: false,
            ..remainder
        };
        quotient = known
            .iter()
            .find(|each| each.0 == wanted)
            .map(|each| each.1);
        if quotient.is_none()
            && let Some(Expr::Case(mut case)) = take_out(expr, wanted, LOOKAHEAD)
        {
            case.default = Some(expr.take());
            *expr = Expr::Case(case);
            return share(expr, known, next_var);
        }
    }
    let (outer, division) = (known.len(), Division::at_head(expr));
    match expr {
        Expr::Case(case) => {
            share(&mut case.scrutinee, &mut Vec::new(), next_var);
            known.extend(division.map(|(division, _)| (division, case.binder)));
            case.branches_mut()
                .for_each(|branch| share(branch, known, next_var));
            known.truncate(outer);
        }
        // A thunk that used the quotient would have to hold it.
        Expr::Let { binding, body } => {
            share(&mut binding.value, &mut Vec::new(), next_var);
            share(body, known, next_var);
        }
        _ => expr.for_each_child_mut(|child| share(child, known, next_var)),
    }
    if let Some(((division, site), quotient)) = remainder.zip(quotient.map(Atom::Var)) {
        *expr = by_quotient(
            expr.take(),
            division,
            quotient,
            &mut Builder { next_var, site },
        );
    }
}

/// Replaces the remainder that `expr` starts with. Large numbers still divide again.
fn by_quotient(expr: Expr, division: Division, quotient: Atom, build: &mut Builder) -> Expr {
    let Division {
        dividend, divisor, ..
    } = division;
    let ((original, result, rest), done) = (expr.split(build), build.fresh());
    let product = build.primitive(Primitive::Unit(UnitOp::Multiply), &[quotient, divisor]);
    let fast = build.then(product, |build, product| {
        build.jump_with(
            done,
            build.primitive(Primitive::Subtract, &[dividend, product]),
        )
    });
    let tests = [[dividend, divisor], [quotient; 2]].map(|pair| (Primitive::AreIntegers, pair));
    let tests = tests.into_iter().filter(|_| division.is_whole).collect();
    let slow = build.jump_with(done, original);
    Expr::join(done, vec![result], rest, build.guarded(tests, fast, slow))
}

/// Removes the case that computes `wanted`, if only bindings and arithmetic come before it.
fn take_out(expr: &mut Expr, wanted: Division, reach: usize) -> Option<Expr> {
    let is_wanted = Division::at_head(expr).is_some_and(|(division, _)| division == wanted);
    let is_pure = matches!(expr.head(), Expr::Primitive { op, .. } if !op.has_effect());
    let rest = match expr {
        Expr::Let { body, .. } => &mut **body,
        Expr::Case(case) if is_pure && case.alternatives.is_empty() => case.default.as_mut()?,
        _ => return None,
    };
    if is_wanted {
        let rest = rest.take();
        return Some(std::mem::replace(expr, rest));
    }
    take_out(rest, wanted, reach.checked_sub(1)?)
}

/// Divides by a power of two with a shift or a mask. Arithmetic on whole numbers must have been
/// expanded.
pub fn shift_and_mask(program: &mut Program, _: &Options) {
    for function in &mut program.functions {
        function.body.walk_mut(&mut |expr| {
            if let Some((division, site)) = Division::at_head(expr)
                && let Some(divisor) = division.power_of_two()
            {
                let next_var = &mut program.next_var;
                *expr = by_power_of_two(
                    expr.take(),
                    division,
                    divisor,
                    &mut Builder { next_var, site },
                );
            }
        });
    }
}

fn by_power_of_two(expr: Expr, division: Division, divisor: i32, build: &mut Builder) -> Expr {
    let (dividend, mask) = (division.dividend, Atom::Int(divisor - 1));
    let count = Atom::Int(divisor.ilog2() as i32);
    let rounded_down = |build: &Builder, dividend| match division.gives_remainder {
        true => build.primitive(Primitive::And, &[dividend, mask]),
        false => build.primitive(Primitive::Unit(UnitOp::ShiftRight), &[dividend, count]),
    };
    let (_, result, rest) = expr.split(build);
    let plain = rounded_down(build, dividend);
    if division.rounds_down {
        return Expr::strict_let(result, plain, build.site, rest);
    }
    // Adding the mask to a negative dividend makes it round toward zero.
    let (done, raised) = (
        build.fresh(),
        build.primitive(Primitive::Add, &[dividend, mask]),
    );
    let negative = build.then(raised, |build, raised| {
        build.then(rounded_down(build, raised), |build, result| {
            let result = match division.gives_remainder {
                true => build.primitive(Primitive::Subtract, &[result, mask]),
                false => Expr::Atom(result),
            };
            build.jump_with(done, result)
        })
    });
    let arms = [build.jump_with(done, plain), negative];
    let choice = build.branch((Primitive::LessOrEqual, [Atom::Int(0), dividend]), arms);
    Expr::join(done, vec![result], rest, choice)
}
