//! Constants that a block is given when it is built.

use reduceron_formats::{AtomKind, Unit, UnitOp};
use rust_hdl::prelude::*;

/// A `Constant` with a default, so that a constructor need not list every signal of its block.
pub struct Setting<T: Synth>(Constant<T>);

impl<T: Synth> Setting<T> {
    pub fn new(value: T) -> Self {
        Self(Constant::new(value))
    }

    pub fn val(&self) -> T {
        self.0.val()
    }
}

impl<T: Synth> Default for Setting<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

impl<T: Synth> Logic for Setting<T> {
    fn update(&mut self) {}
}

impl<T: Synth> Block for Setting<T> {
    fn connect_all(&mut self) {}

    fn update_all(&mut self) {}

    fn has_changed(&self) -> bool {
        false
    }

    fn accept(&self, name: &str, probe: &mut dyn Probe) {
        self.0.accept(name, probe);
    }
}

/// A `UnitOp::code`.
pub type OpCode = Bits<5>;

/// One bit for each code.
pub type OpSet = Setting<Bits<32>>;

pub fn op_set(is_member: impl Fn(UnitOp) -> bool) -> OpSet {
    ops(&Vec::from_iter(
        UnitOp::ALL.into_iter().filter(|op| is_member(*op)),
    ))
}

pub fn ops(members: &[UnitOp]) -> OpSet {
    Setting::new(
        members
            .iter()
            .fold(0, |set, op| set | 1 << op.code())
            .into(),
    )
}

/// A unit's place in `Unit::ALL`.
pub fn unit_code(unit: Unit) -> Setting<Bits<4>> {
    Setting::new(bits(unit as u64))
}

pub fn kind_code(kind: AtomKind) -> Setting<Bits<2>> {
    Setting::new(bits(kind as u64))
}

/// A block that the machine may lack.
pub fn optional<T>(present: bool, build: impl FnOnce() -> T) -> Vec<T> {
    present.then(build).into_iter().collect()
}
