//! Scatters `par` through a program, which must not change what it does.

use fastrand::Rng;

use crate::program::{Definition, Expr, Form, Name, Program, Type};

/// Library functions of an integer that never give a result: one loops, one builds a list that it
/// keeps, one recurses, and one has an effect and then faults.
const HOSTILE: [&str; 4] = ["spin_", "hoard_", "descend_", "shout_"];

struct Scatterer {
    random: Rng,
    /// The chance of a spark at each place that could have one.
    percent: u32,
    names: usize,
}

pub fn with_sparks(program: &Program, seed: u64) -> Program {
    let mut random = Rng::with_seed(seed);
    let mut scatterer = Scatterer {
        percent: random.u32(10..=70),
        random,
        names: 0,
    };
    let mut whole = program.as_expression();
    scatterer.visit(&mut whole);
    if let Form::Let(_, main) = &mut whole.form {
        while scatterer.random.u32(..3) == 0 {
            **main = scatterer.beside_hostile_spark((**main).clone());
        }
    }
    program.with_expression(whole)
}

fn spark(name: &Name, ty: &Type, then: Expr) -> Expr {
    Expr::call(&then.ty.clone(), "par", vec![Expr::name(ty, name), then])
}

impl Scatterer {
    fn chance(&mut self) -> bool {
        self.random.u32(..100) < self.percent
    }

    fn fresh_name(&mut self) -> Name {
        self.names += 1;
        format!("spark{}", self.names).into()
    }

    fn visit(&mut self, expr: &mut Expr) {
        (expr.children_mut().into_iter()).for_each(|child| self.visit(child));
        match &mut expr.form {
            Form::Let(group, body) => {
                for definition in group {
                    let clause = &definition.clauses[0];
                    if clause.patterns.is_empty() && self.chance() {
                        **body = spark(&definition.name, &clause.body.ty, (**body).clone());
                    }
                }
            }
            Form::Case(_, clauses) => {
                for clause in clauses {
                    for name in clause.patterns.iter().flat_map(|it| it.variables()) {
                        if self.chance() {
                            clause.body = spark(name, &Type::UNKNOWN, clause.body.clone());
                        }
                    }
                }
            }
            Form::Apply(_, arguments) => {
                let mut group = Vec::new();
                for argument in arguments {
                    let is_work = !matches!(
                        argument.form,
                        Form::Int(_) | Form::Float(_) | Form::Lambda(_)
                    );
                    if is_work && self.chance() {
                        let name = self.fresh_name();
                        let body =
                            std::mem::replace(argument, Expr::name(&argument.ty.clone(), &name));
                        group.push(Definition::value(name, body));
                    }
                }
                for definition in group {
                    let ty = &definition.clauses[0].body.ty;
                    *expr = spark(&definition.name, ty, expr.clone()).within(vec![definition]);
                }
            }
            _ => {}
        }
    }

    /// The spark stays alive until `expr` has its value.
    fn beside_hostile_spark(&mut self, expr: Expr) -> Expr {
        let (name, ty) = (self.fresh_name(), expr.ty.clone());
        let function = HOSTILE[self.random.usize(..HOSTILE.len())];
        let hostile = Expr::call(&Type::Int, function, vec![Expr::int(1)]);
        let kept = Expr::call(&ty, "keeping_", vec![Expr::name(&Type::Int, &name), expr]);
        spark(&name, &Type::Int, kept).within(vec![Definition::value(name, hostile)])
    }
}
