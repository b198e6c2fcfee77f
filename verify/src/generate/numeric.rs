//! Tight loops over numbers and arrays, which the code generator pipelines. Their arithmetic is
//! strict, and some of it is valid only past a test.

use super::Generator;
use super::call::Known;
use crate::program::{Clause, Definition, Expr, Name, Pattern, Type};

const ON_INTEGERS: [&str; 9] = ["+", "-", "*", "*", "xor", ".&.", "shiftR", "shiftL", "max"];
const ON_FLOATS: [&str; 7] = ["+.", "+.", "-.", "*.", "*.", "*.", "/."];

impl Generator {
    pub(super) fn numeric_loop(&mut self, size: usize) -> Definition {
        let mut types = vec![Type::Count];
        for _ in 0..self.width().min(9) {
            types.push(self.loop_number());
        }
        if self.leaning.arrays {
            types.push(Type::data("Array", [self.loop_number()]));
        }
        let name = self.fresh("n");
        let clause = self.scoped(|this| {
            let first = this.scope.len();
            let parameter =
                |ty: &Type| this.variable(if *ty == Type::Count { &Type::Int } else { ty });
            let patterns: Vec<Pattern> = types.iter().map(parameter).collect();
            let parameters = this.variables_from(first);
            let counted = vec![parameters[0].clone(), Expr::int(0)];
            let done = Expr::call(&Type::boolean(), "<=", counted);
            let (exit, turn) = (
                this.exit(first),
                this.turn(&name, &parameters, first, size / 4 + 2),
            );
            Clause::new(patterns, Expr::conditional(done, exit, turn))
        });
        (self.scope).push(Known::new(&name, &Type::function(&types, Type::Int)));
        let clauses = vec![clause];
        Definition { name, clauses }
    }

    fn loop_number(&mut self) -> Type {
        match self.leaning.floats && self.chance(60) {
            true => Type::Float,
            false => Type::Int,
        }
    }

    fn variables_from(&self, first: usize) -> Vec<Expr> {
        let known = self.scope[first..].iter();
        known.map(|each| Expr::name(&each.ty, &each.name)).collect()
    }

    /// An integer that depends on most of the loop's numbers.
    fn exit(&mut self, first: usize) -> Expr {
        let mut sum = Expr::int(1);
        for variable in self.variables_from(first) {
            let term = match variable.ty {
                _ if self.chance(30) => continue,
                Type::Float => Expr::call(&Type::Int, "floatBits", vec![variable]),
                Type::Int => variable,
                _ => continue,
            };
            sum = Expr::call(&Type::Int, "-", vec![term, sum]);
        }
        sum
    }

    /// Some steps, and then the next turn.
    fn turn(&mut self, name: &Name, parameters: &[Expr], first: usize, steps: usize) -> Expr {
        let strict = |first, rest| Expr::call(&Type::Int, "seq", vec![first, rest]);
        if steps == 0 {
            let counter = vec![parameters[0].clone(), Expr::int(1)];
            let mut arguments = vec![Expr::call(&Type::Int, "-", counter)];
            for parameter in &parameters[1..] {
                arguments.push(match parameter.ty.is_array() || self.chance(30) {
                    true => parameter.clone(),
                    false => self.arithmetic(&parameter.ty, first, 0),
                });
            }
            return Expr::call(&Type::Int, name, arguments);
        }
        let ty = self.loop_number();
        if self.chance(25) {
            let relations = match ty {
                Type::Float => ["<.", "<=.", "==."],
                _ => ["<", "<=", "=="],
            };
            let operands = [1, 0].map(|depth| self.arithmetic(&ty, first, depth));
            let test = Expr::call(&Type::boolean(), self.pick(&relations), operands.into());
            let other = match self.chance(50) {
                true => self.exit(first),
                false => self.turn(name, parameters, first, steps / 3),
            };
            return Expr::conditional(test, other, self.turn(name, parameters, first, steps - 1));
        }
        let depth = self.random.usize(1..=2);
        let value = self.arithmetic(&ty, first, depth);
        self.scoped(|this| {
            let variable = this.fresh("x");
            this.scope.push(Known::new(&variable, &ty));
            let rest = this.turn(name, parameters, first, steps - 1);
            let body = match this.chance(80) {
                true => strict(Expr::name(&ty, &variable), rest),
                false => rest,
            };
            body.within(vec![Definition::value(variable, value)])
        })
    }

    fn arithmetic(&mut self, ty: &Type, first: usize, depth: usize) -> Expr {
        let variables = self.variables_from(first);
        let operand = |this: &mut Self, ty: &Type| this.arithmetic(ty, first, depth - 1);
        if depth == 0 {
            let own: Vec<_> = variables.iter().filter(|each| each.ty == *ty).collect();
            return match ty {
                _ if !own.is_empty() && self.chance(85) => {
                    let back = self.random.usize(..own.len());
                    own[own.len() - 1 - self.random.usize(..=back)].clone()
                }
                Type::Float => self.float_literal(),
                _ => Expr::int(self.literal()),
            };
        }
        let holds_it = |each: &&Expr| each.ty.is_array() && each.ty.parts()[0] == *ty;
        if let Some(array) = variables.iter().find(holds_it)
            && self.chance(40)
        {
            let (index, otherwise) = (operand(self, &Type::Int), operand(self, ty));
            let length = Expr::call(&Type::Int, "arrayLength", vec![array.clone()]);
            let index = Expr::call(&Type::Int, ".&.", vec![index, Expr::int(3)]);
            let is_inside = Expr::call(&Type::boolean(), "<", vec![index.clone(), length]);
            let element = Expr::call(ty, "!", vec![array.clone(), index]);
            return Expr::conditional(is_inside, element, otherwise);
        }
        let (operator, operands) = match (ty, self.random.usize(..8)) {
            (Type::Float, 0) => ("toFloat", vec![Type::Int]),
            (Type::Float, 1) => (self.pick(&["sqrt", "fabs", "fnegate"]), vec![Type::Float]),
            (Type::Float, _) => (self.pick(&ON_FLOATS), vec![Type::Float; 2]),
            (_, 0) if self.leaning.floats => ("truncate", vec![Type::Float]),
            (_, 1) => {
                let [dividend, divisor] = [(); 2].map(|()| operand(self, ty));
                let is_zero =
                    Expr::call(&Type::boolean(), "==", vec![divisor.clone(), Expr::int(0)]);
                let quotient = Expr::call(ty, self.pick(&["div", "rem"]), vec![dividend, divisor]);
                return Expr::conditional(is_zero, Expr::int(5), quotient);
            }
            _ => (self.pick(&ON_INTEGERS), vec![Type::Int; 2]),
        };
        Expr::call(
            ty,
            operator,
            operands.iter().map(|ty| operand(self, ty)).collect(),
        )
    }
}
