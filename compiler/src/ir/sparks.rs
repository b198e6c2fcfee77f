//! Finds and removes the sparks that `par` makes.

use reduceron_formats::UnitOp;

use super::{Atom, Expr, Primitive, Program};

impl Program {
    pub fn has_sparks(&self) -> bool {
        self.uses(Primitive::Spark)
    }

    /// Each core has its own array memory, so an array that is built on one is unknown to the rest.
    pub fn builds_arrays(&self) -> bool {
        self.uses(Primitive::Unit(UnitOp::ArrayPoke))
    }

    fn uses(&self, wanted: Primitive) -> bool {
        let mut found = false;
        for function in &self.functions {
            function.body.walk(&mut |expr| {
                found |= matches!(expr, Expr::Primitive { op, .. } if *op == wanted);
            });
        }
        found
    }

    /// Leaves `b` in place of each `par a b` whose `a` is useless as a spark.
    pub fn remove_sparks(&mut self, is_useless: impl Fn(Atom) -> bool) {
        for function in &mut self.functions {
            function.body.walk_mut(&mut |expr| {
                while let Expr::Case(case) = expr
                    && case.scrutinee.spark().is_some_and(&is_useless)
                    && let Some(rest) = case.default.take()
                {
                    *expr = rest;
                }
            });
        }
    }
}

impl Expr {
    /// What it sparks, if it is a spark.
    pub fn spark(&self) -> Option<Atom> {
        match self {
            Self::Primitive {
                op: Primitive::Spark,
                args,
                ..
            } => args.first().copied(),
            _ => None,
        }
    }
}
