//! Lowers applications: of functions, of constructors and of the built-in names.

use reduceron_formats::{UnitOp, address};

use super::Lowerer;
use super::expression::{Prefix, after};
use crate::diagnostic::Span;
use crate::ir::{Atom, ConstructorId, Expr, Primitive, SiteId};
use crate::resolve::builtin::Builtin;
use crate::resolve::tree::{self, Reference};

/// An argument, before or after lowering.
#[derive(Clone, Copy)]
pub enum Operand<'a> {
    Tree(&'a tree::Expr<'a>),
    Atom(Atom),
}

impl<'a> Operand<'a> {
    pub fn all(exprs: &'a [tree::Expr<'a>]) -> Vec<Self> {
        exprs.iter().map(Self::Tree).collect()
    }
}

/// A fault's message is cut to this many characters.
const LONGEST_MESSAGE: usize = 200;

impl<'a> Lowerer<'a> {
    pub fn call(
        &mut self,
        reference: Reference<'a>,
        args: Vec<Operand<'a>>,
        span: Span,
        before: &mut Vec<Prefix>,
    ) -> Expr {
        let function = match reference {
            Reference::Local(local) => self.locals[&local],
            Reference::Global(global) => self.global_used_at(global, span),
            Reference::Builtin(builtin) => {
                return self.saturate(
                    builtin.arity(),
                    args,
                    span,
                    before,
                    |lowerer, args, before| lowerer.builtin(builtin, args, span, before),
                );
            }
            Reference::Constructor(name) => {
                let id = self.constructors.id(name);
                return self.saturate(
                    self.constructors.arity(id),
                    args,
                    span,
                    before,
                    |lowerer, args, before| lowerer.construct(id, args, span, before),
                );
            }
        };
        self.apply(Expr::Atom(function), &args, span, before)
    }

    pub fn apply(
        &mut self,
        function: Expr,
        args: &[Operand<'a>],
        span: Span,
        before: &mut Vec<Prefix>,
    ) -> Expr {
        if args.is_empty() {
            return function;
        }
        let function = self.name_value(function, "a function", span, before);
        let args = args
            .iter()
            .map(|&arg| self.lazy(arg, span, before))
            .collect();
        Expr::Apply {
            function,
            args,
            site: self.site(span, None),
        }
    }

    /// Calls `exact` with just `arity` arguments: a lambda takes any that are missing.
    fn saturate(
        &mut self,
        arity: usize,
        args: Vec<Operand<'a>>,
        span: Span,
        before: &mut Vec<Prefix>,
        exact: impl FnOnce(&mut Self, &[Operand<'a>], &mut Vec<Prefix>) -> Expr,
    ) -> Expr {
        if args.len() == arity {
            return exact(self, &args, before);
        }
        let mut inner = Vec::new();
        if let Some((taken, extra)) = args.split_at_checked(arity) {
            let function = exact(self, taken, &mut inner);
            return self.apply(after(inner, function), extra, span, before);
        }
        let params = self.fresh_vars(arity - args.len());
        let given = args.into_iter().map(|arg| self.lazy(arg, span, before));
        let all: Vec<_> = given
            .chain(params.iter().copied().map(Atom::Var))
            .map(Operand::Atom)
            .collect();
        let body = exact(self, &all, &mut inner);
        Expr::Lambda {
            params,
            body: Box::new(after(inner, body)),
        }
    }

    fn construct(
        &mut self,
        constructor: ConstructorId,
        args: &[Operand<'a>],
        span: Span,
        before: &mut Vec<Prefix>,
    ) -> Expr {
        if args.is_empty() {
            return Expr::Atom(Atom::Constructor(constructor));
        }
        let fields = args.iter().enumerate().map(|(index, &arg)| {
            match self.constructors.signature(constructor).strict[index] {
                true => self.strict(arg, span, before),
                false => self.lazy(arg, span, before),
            }
        });
        Expr::Construct {
            constructor,
            fields: fields.collect(),
        }
    }

    fn strict(&mut self, operand: Operand<'a>, span: Span, before: &mut Vec<Prefix>) -> Atom {
        let (value, site) = (self.evaluate(operand), self.site(span, None));
        self.force(value, site, before)
    }

    fn builtin(
        &mut self,
        builtin: Builtin,
        args: &[Operand<'a>],
        span: Span,
        before: &mut Vec<Prefix>,
    ) -> Expr {
        let constant = |constructor| Expr::Atom(Atom::Constructor(constructor));
        match builtin {
            Builtin::Primitive(op) | Builtin::Swapped(op) => {
                let mut values: Vec<_> = args
                    .iter()
                    .map(|&arg| self.strict(arg, span, before))
                    .collect();
                if matches!(builtin, Builtin::Swapped(_)) {
                    values.reverse();
                }
                let site = self.site(span, None);
                self.primitive(op, values, site, before)
            }
            Builtin::And | Builtin::Or => {
                let (first, second) = (self.evaluate(args[0]), self.evaluate(args[1]));
                match builtin {
                    Builtin::And => {
                        self.condition(first, second, constant(ConstructorId::FALSE), span)
                    }
                    _ => self.condition(first, constant(ConstructorId::TRUE), second, span),
                }
            }
            Builtin::Seq => {
                self.strict(args[0], span, before);
                self.evaluate(args[1])
            }
            Builtin::Par => {
                let spark = vec![self.lazy(args[0], span, before)];
                let site = self.site(span, None);
                let run = self.primitive(Primitive::Spark, spark, site, before);
                self.force(run, site, before);
                self.evaluate(args[1])
            }
            Builtin::Emit => self.builtin(
                Builtin::Store,
                &[
                    Operand::Atom(Atom::Int(address::SERIAL as i32)),
                    args[0],
                    args[1],
                ],
                span,
                before,
            ),
            Builtin::Store => {
                self.effect(UnitOp::Store, &args[..2], span, before);
                self.evaluate(args[2])
            }
            Builtin::Load => {
                let value = self.effect(UnitOp::Load, &args[..1], span, before);
                let next = self.evaluate(args[2]);
                self.apply(next, &[Operand::Atom(value)], span, before)
            }
            Builtin::Error => {
                let message = self
                    .message(args[0])
                    .unwrap_or_else(|| "error was called".into());
                Expr::Fail(self.site(span, Some(message)))
            }
            Builtin::Undefined => {
                Expr::Fail(self.site(span, Some("undefined was evaluated".into())))
            }
            Builtin::ArrayAddress(address) => Expr::Atom(Atom::Int(address.into())),
            Builtin::ArrayFromList => match self.constant_array(args[0]) {
                Some(array) => Expr::Atom(array),
                None => {
                    let function = self.named(self.prelude, "_arrayFromList");
                    self.note_use(function, builtin.name(), span);
                    self.apply(Expr::Atom(function), args, span, before)
                }
            },
            Builtin::Generic(generic) => {
                let function = self.generic(generic);
                let written = if generic.is_range() {
                    "a range"
                } else {
                    builtin.name()
                };
                self.note_use(function, written, span);
                self.apply(Expr::Atom(function), args, span, before)
            }
        }
    }

    fn effect(
        &mut self,
        op: UnitOp,
        args: &[Operand<'a>],
        span: Span,
        before: &mut Vec<Prefix>,
    ) -> Atom {
        let run = self.builtin(Builtin::Primitive(Primitive::Unit(op)), args, span, before);
        let site = self.site(span, None);
        self.force(run, site, before)
    }

    /// Runs a primitive on values. The float unit's tests give 0 or 1, which becomes a `Bool` here.
    pub fn primitive(
        &mut self,
        op: Primitive,
        args: Vec<Atom>,
        site: SiteId,
        before: &mut Vec<Prefix>,
    ) -> Expr {
        let run = Expr::Primitive { op, args, site };
        if !matches!(
            op,
            Primitive::Unit(UnitOp::FloatEqual | UnitOp::FloatLess | UnitOp::FloatLessOrEqual)
        ) {
            return run;
        }
        let bit = self.force(run, site, before);
        Expr::Primitive {
            op: Primitive::NotEqual,
            args: vec![bit, Atom::Int(0)],
            site,
        }
    }

    /// The literal text that `error`'s argument starts with.
    fn message(&self, argument: Operand<'a>) -> Option<String> {
        match argument {
            Operand::Tree(tree::Expr::List(items, _)) if !items.is_empty() => {
                let character = |item: &tree::Expr<'a>| match item {
                    tree::Expr::Int(code) => {
                        char::from_u32(*code as u32).map(|c| if c.is_control() { ' ' } else { c })
                    }
                    _ => None,
                };
                items.iter().take(LONGEST_MESSAGE).map(character).collect()
            }
            Operand::Tree(tree::Expr::Call(name, args, _))
                if self.prelude.names.get("++") == Some(name) =>
            {
                Some(self.message(Operand::Tree(args.first()?))? + "...")
            }
            _ => None,
        }
    }
}
