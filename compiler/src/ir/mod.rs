//! The intermediate language. It is lazy and untyped, and every operand is an atom: A-normal form
//! (Flanagan et al., "The essence of compiling with continuations", 1993), with the join points of
//! Maurer et al., "Compiling without continuations" (2017).
//!
//! `Let` allocates and `Case` evaluates; nothing else does either. Every binder is unique within
//! its top-level function.

mod build;
mod check;
mod interpret;
mod primitive;
mod print;
mod selector;
mod sparks;
mod traverse;
mod whole;

pub(crate) use build::{Builder, Test};
pub use check::{Malformed, check};
pub use interpret::{Outcome, Stop, interpret};
pub use primitive::Primitive;
pub use selector::Selection;
pub(crate) use whole::{expand_whole_arithmetic, has_whole_arithmetic};

/// A local variable or a join point's label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(pub u32);

/// An index into [`Program::functions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FunctionId(pub u32);

/// An index into [`Program::constructors`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConstructorId(pub u32);

impl ConstructorId {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);
    pub const NIL: Self = Self(2);
    pub const CONS: Self = Self(3);
}

/// An index into [`Program::sites`]. It survives inlining, so faults and profiles name the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SiteId(pub u32);

pub use reduceron_formats::Site;

#[derive(Clone, Debug)]
pub struct Program {
    pub functions: Vec<Function>,
    /// Starts with `False`, `True`, `Nil` and `Cons`.
    pub constructors: Vec<Constructor>,
    pub sites: Vec<Site>,
    /// The elements of the constant arrays.
    pub arrays: Vec<Vec<reduceron_formats::Atom>>,
    /// Has no parameters. It evaluates `main` and prints the value; its own result is ignored.
    pub entry: FunctionId,
    /// No variable is numbered this high.
    pub next_var: u32,
}

impl Program {
    pub fn fresh_var(&mut self) -> Var {
        self.next_var += 1;
        Var(self.next_var - 1)
    }

    pub fn function(&self, id: FunctionId) -> &Function {
        &self.functions[id.0 as usize]
    }

    pub fn constructor(&self, id: ConstructorId) -> &Constructor {
        &self.constructors[id.0 as usize]
    }
}

/// A top-level function or, with no parameters, a constant that is evaluated at most once.
#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub site: SiteId,
    pub params: Vec<Var>,
    pub body: Expr,
    /// It has a `NOINLINE` pragma, so it is neither inlined nor copied.
    pub is_out_of_line: bool,
}

#[derive(Clone, Debug)]
pub struct Constructor {
    pub name: String,
    pub arity: usize,
    /// Constructors that are declared or matched together share a family. The language is untyped,
    /// so this only guides choices of speed: a value of any family may still reach any `Case`.
    pub family: u32,
    /// It is Haskell's form for an `Int` or `Integer` that does not fit an atom.
    pub is_large_number: bool,
}

impl Constructor {
    pub fn is_scalar(&self) -> bool {
        self.arity == 0 || self.is_large_number
    }
}

/// An operand. Naming one does no work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Atom {
    Var(Var),
    Int(i32),
    /// The bits of an IEEE binary32.
    Float(u32),
    /// A constant array: an index into [`Program::arrays`].
    Array(u32),
    /// A constructor without fields.
    Constructor(ConstructorId),
    Function(FunctionId),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expr {
    /// Evaluates the atom.
    Atom(Atom),
    /// Applies a function to one or more arguments, which may be too few or too many.
    Apply {
        function: Atom,
        args: Vec<Atom>,
        site: SiteId,
    },
    /// Builds a constructor that has fields, from all of them.
    Construct {
        constructor: ConstructorId,
        fields: Vec<Atom>,
    },
    /// Runs a primitive. Its operands must already be values when it runs, but for a spark's.
    Primitive {
        op: Primitive,
        args: Vec<Atom>,
        site: SiteId,
    },
    /// Absent after lambda lifting.
    Lambda {
        params: Vec<Var>,
        body: Box<Expr>,
    },
    Let {
        binding: Box<Binding>,
        body: Box<Expr>,
    },
    LetRec {
        bindings: Vec<Binding>,
        body: Box<Expr>,
    },
    Case(Box<Case>),
    /// Names code that several branches of `body` end in.
    Join {
        point: Box<JoinPoint>,
        body: Box<Expr>,
    },
    /// Only in tail position of its `Join`'s body: never in a scrutinee, a binding or a lambda.
    Jump {
        label: Var,
        args: Vec<Atom>,
    },
    /// Stops the machine. The site's `failure` says why.
    Fail(SiteId),
}

/// A lazy binding: a value is built at once, and anything else is suspended as a thunk.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Binding {
    pub var: Var,
    pub value: Expr,
    pub site: SiteId,
}

/// Evaluates `scrutinee`, names its value `binder`, and takes the branch that matches.
/// With only a default, it is a strict `let`. With no match and no default, it fails at `site`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Case {
    pub scrutinee: Expr,
    pub binder: Var,
    pub alternatives: Vec<Alternative>,
    pub default: Option<Expr>,
    pub site: SiteId,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Alternative {
    pub constructor: ConstructorId,
    pub fields: Vec<Var>,
    pub body: Expr,
}

/// Not recursive: `label` is in scope only in the `Join`'s body.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct JoinPoint {
    pub label: Var,
    pub params: Vec<Var>,
    pub body: Expr,
}
