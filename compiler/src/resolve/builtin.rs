//! The names that the compiler itself defines. Those starting with `_` are for the prelude alone.

use reduceron_formats::{Half, UnitOp, WideOp, array_address};

use crate::ir::Primitive;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Builtin {
    Primitive(Primitive),
    /// A comparison with its operands exchanged, once both are evaluated.
    Swapped(Primitive),
    And,
    Or,
    Seq,
    Par,
    Emit,
    Store,
    Load,
    Error,
    Undefined,
    /// Lays the array out in the image if it can, and else calls the prelude.
    ArrayFromList,
    /// One of the addresses in the array memory.
    ArrayAddress(u16),
    Generic(Generic),
}

/// A function that works on any data, as a derived instance would. Its code depends on the
/// program's constructors, so `lower::generic` writes it after everything else.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Generic {
    /// `_shows precedence value rest`
    Shows,
    /// `show value`
    Show,
    /// The position of a value's constructor in its declaration.
    Rank,
    /// A number that only this constructor has.
    Tag,
    /// The list of a value's fields.
    Fields,
    Succ,
    Pred,
    EnumFrom,
    EnumFromTo,
    EnumFromThen,
    EnumFromThenTo,
    /// The next constructor of an enumeration, or the same one at its end.
    After,
    Before,
}

impl Generic {
    /// The order in which their code is written. The code of each may need only the later ones.
    pub const ALL: [Self; 13] = [
        Self::Succ,
        Self::Pred,
        Self::EnumFrom,
        Self::EnumFromTo,
        Self::EnumFromThen,
        Self::EnumFromThenTo,
        Self::After,
        Self::Before,
        Self::Show,
        Self::Shows,
        Self::Rank,
        Self::Tag,
        Self::Fields,
    ];

    pub fn is_range(self) -> bool {
        matches!(
            self,
            Self::EnumFrom | Self::EnumFromTo | Self::EnumFromThen | Self::EnumFromThenTo
        )
    }
}

const fn unit(op: UnitOp) -> Builtin {
    Builtin::Primitive(Primitive::Unit(op))
}

const fn whole(op: &'static Primitive) -> Builtin {
    Builtin::Primitive(Primitive::Whole(op))
}

const fn wide(op: WideOp, half: Half) -> Builtin {
    Builtin::Primitive(Primitive::Wide(op, half))
}

/// The further primitives of Haskell's libraries.
pub const WHOLE_BUILTINS: &[(&str, Builtin)] = &[
    ("areIntegers", Builtin::Primitive(Primitive::AreIntegers)),
    ("payload", Builtin::Primitive(Primitive::Payload)),
    ("whole payload", whole(&Primitive::Payload)),
    ("whole +", whole(&Primitive::AddExact)),
    ("whole -", whole(&Primitive::SubtractExact)),
    ("whole .&.", whole(&Primitive::And)),
    ("whole .|.", whole(&Primitive::Or)),
    ("whole xor", whole(&Primitive::Xor)),
    ("whole ==", whole(&Primitive::Equal)),
    ("whole <", whole(&Primitive::Less)),
    ("whole <=", whole(&Primitive::LessOrEqual)),
    ("whole *", whole(&Primitive::Unit(UnitOp::Multiply))),
    ("whole shiftR", whole(&Primitive::Unit(UnitOp::ShiftRight))),
    ("whole quot", whole(&Primitive::Unit(UnitOp::Quot))),
    ("whole rem", whole(&Primitive::Unit(UnitOp::Rem))),
    ("whole div", whole(&Primitive::Unit(UnitOp::Div))),
    ("whole mod", whole(&Primitive::Unit(UnitOp::Mod))),
    ("high +", wide(WideOp::Add, Half::High)),
    ("low +", wide(WideOp::Add, Half::Low)),
    ("high -", wide(WideOp::Subtract, Half::High)),
    ("low -", wide(WideOp::Subtract, Half::Low)),
    ("high *", wide(WideOp::Multiply, Half::High)),
    ("low *", wide(WideOp::Multiply, Half::Low)),
    ("high /", wide(WideOp::Divide, Half::High)),
    ("low /", wide(WideOp::Divide, Half::Low)),
    ("high sqrt", wide(WideOp::SquareRoot, Half::High)),
    ("low sqrt", wide(WideOp::SquareRoot, Half::Low)),
    ("high compare", wide(WideOp::Compare, Half::High)),
    ("high limb *+", wide(WideOp::LimbMultiplyAdd, Half::High)),
    ("low limb *+", wide(WideOp::LimbMultiplyAdd, Half::Low)),
    ("high limb /", wide(WideOp::LimbDivide, Half::High)),
    ("low limb /", wide(WideOp::LimbDivide, Half::Low)),
];

pub const BUILTINS: &[(&str, Builtin)] = &[
    ("+", Builtin::Primitive(Primitive::Add)),
    ("-", Builtin::Primitive(Primitive::Subtract)),
    (".&.", Builtin::Primitive(Primitive::And)),
    (".|.", Builtin::Primitive(Primitive::Or)),
    ("xor", Builtin::Primitive(Primitive::Xor)),
    ("==", Builtin::Primitive(Primitive::Equal)),
    ("/=", Builtin::Primitive(Primitive::NotEqual)),
    ("<", Builtin::Primitive(Primitive::Less)),
    ("<=", Builtin::Primitive(Primitive::LessOrEqual)),
    (">", Builtin::Swapped(Primitive::Less)),
    (">=", Builtin::Swapped(Primitive::LessOrEqual)),
    ("*", unit(UnitOp::Multiply)),
    ("shiftL", unit(UnitOp::ShiftLeft)),
    ("shiftR", unit(UnitOp::ShiftRight)),
    ("quot", unit(UnitOp::Quot)),
    ("rem", unit(UnitOp::Rem)),
    ("div", unit(UnitOp::Div)),
    ("mod", unit(UnitOp::Mod)),
    ("+.", unit(UnitOp::FloatAdd)),
    ("-.", unit(UnitOp::FloatSubtract)),
    ("*.", unit(UnitOp::FloatMultiply)),
    ("/.", unit(UnitOp::FloatDivide)),
    ("==.", unit(UnitOp::FloatEqual)),
    ("<.", unit(UnitOp::FloatLess)),
    ("<=.", unit(UnitOp::FloatLessOrEqual)),
    (">.", Builtin::Swapped(Primitive::Unit(UnitOp::FloatLess))),
    (
        ">=.",
        Builtin::Swapped(Primitive::Unit(UnitOp::FloatLessOrEqual)),
    ),
    ("fnegate", unit(UnitOp::FloatNegate)),
    ("fabs", unit(UnitOp::FloatAbs)),
    ("sqrt", unit(UnitOp::SquareRoot)),
    ("toFloat", unit(UnitOp::ToFloat)),
    ("truncate", unit(UnitOp::Truncate)),
    ("floor", unit(UnitOp::Floor)),
    ("floatBits", unit(UnitOp::FloatBits)),
    ("_kindOf", unit(UnitOp::KindOf)),
    ("!", unit(UnitOp::ArrayIndex)),
    ("arrayLength", unit(UnitOp::ArrayLength)),
    ("arrayFromList", Builtin::ArrayFromList),
    ("_arrayAt", unit(UnitOp::ArrayAt)),
    ("_peek", unit(UnitOp::ArrayPeek)),
    ("_poke", unit(UnitOp::ArrayPoke)),
    ("_arrayTop", Builtin::ArrayAddress(array_address::TOP)),
    ("_arrayFree", Builtin::ArrayAddress(array_address::FREE)),
    ("_arrayFloor", Builtin::ArrayAddress(array_address::FLOOR)),
    ("_arrayLimit", Builtin::ArrayAddress(array_address::LIMIT)),
    ("_arrayBases", Builtin::ArrayAddress(array_address::BASES)),
    (
        "_arrayLengths",
        Builtin::ArrayAddress(array_address::LENGTHS),
    ),
    ("_arrayMarks", Builtin::ArrayAddress(array_address::MARKS)),
    ("&&", Builtin::And),
    ("||", Builtin::Or),
    ("seq", Builtin::Seq),
    ("pseq", Builtin::Seq),
    ("par", Builtin::Par),
    ("emit", Builtin::Emit),
    ("st32", Builtin::Store),
    ("ld32", Builtin::Load),
    ("error", Builtin::Error),
    ("undefined", Builtin::Undefined),
    ("show", Builtin::Generic(Generic::Show)),
    ("succ", Builtin::Generic(Generic::Succ)),
    ("pred", Builtin::Generic(Generic::Pred)),
    ("enumFrom", Builtin::Generic(Generic::EnumFrom)),
    ("enumFromTo", Builtin::Generic(Generic::EnumFromTo)),
    ("enumFromThen", Builtin::Generic(Generic::EnumFromThen)),
    ("enumFromThenTo", Builtin::Generic(Generic::EnumFromThenTo)),
    ("_after", Builtin::Generic(Generic::After)),
    ("_before", Builtin::Generic(Generic::Before)),
    ("_shows", Builtin::Generic(Generic::Shows)),
    ("_rank", Builtin::Generic(Generic::Rank)),
    ("_tag", Builtin::Generic(Generic::Tag)),
    ("_fields", Builtin::Generic(Generic::Fields)),
];

impl Builtin {
    pub fn name(self) -> &'static str {
        BUILTINS
            .iter()
            .find(|(_, builtin)| *builtin == self)
            .map_or("", |(name, _)| name)
    }

    pub fn arity(self) -> usize {
        match self {
            Self::Primitive(op) | Self::Swapped(op) => op.arity(),
            Self::Undefined | Self::ArrayAddress(_) => 0,
            Self::And | Self::Or | Self::Seq | Self::Par | Self::Emit => 2,
            Self::Generic(Generic::EnumFromTo | Generic::EnumFromThen) => 2,
            Self::Store | Self::Load | Self::Generic(Generic::Shows | Generic::EnumFromThenTo) => 3,
            Self::Error | Self::ArrayFromList | Self::Generic(_) => 1,
        }
    }
}
