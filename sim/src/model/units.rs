//! The multi-cycle units, and the bus.

use reduceron_formats::{
    ArrayMemory, Atom, AtomKind, Config, Half, Image, StopCode, Unit, UnitOp, address,
    array_address,
};

use super::Devices;

#[derive(Clone, Debug)]
pub struct Units {
    /// Started in the last step, with its operands and that step's number.
    started: Option<(UnitOp, [Atom; 2], u64)>,
    /// For each unit, its result and the first step that can see it.
    results: [Option<(Atom, u64)>; Unit::ALL.len()],
    /// The wide unit's first pair of words.
    latched: [u32; 2],
    pub arrays: ArrayMemory,
}

impl Units {
    pub fn new(image: &Image) -> Self {
        Self {
            started: None,
            results: Default::default(),
            latched: [0; 2],
            arrays: ArrayMemory::new(image.arrays.as_ref()),
        }
    }

    pub fn start(&mut self, op: UnitOp, operands: [Atom; 2], now: u64) {
        match op {
            UnitOp::Latch => {}
            UnitOp::Wide(_) => self.results[Unit::WideHigh as usize..].fill(None),
            _ => self.results[op.unit() as usize] = None,
        }
        self.started = Some((op, operands, now));
    }

    /// The operand of a spark that was started in step `now`, which then goes no further.
    #[inline(always)]
    pub fn take_spark(&mut self, now: u64) -> Option<Atom> {
        let is_spark = |(op, [to, _], _): &mut (UnitOp, [Atom; 2], u64)| {
            *op == UnitOp::Load && to.payload() == address::SPARK
        };
        let (_, [_, spark], _) = self.started.take_if(is_spark)?;
        self.results[Unit::Bus as usize] = Some((Atom::EMPTY, now));
        Some(spark)
    }

    pub fn result(&self, unit: Unit, now: u64) -> Option<Atom> {
        let (result, ready) = self.results[unit as usize]?;
        (now >= ready).then_some(result)
    }

    /// Whether the operation started in the last step asks for a collection.
    #[inline(always)]
    pub fn asks_collection(&self) -> bool {
        matches!(self.started, Some((UnitOp::ArrayPoke, [address, _], _))
            if address.payload() as u16 == array_address::MARKS)
    }

    /// Whether the operation started in the last step is a load or a store.
    #[inline(always)]
    pub fn uses_bus(&self) -> bool {
        matches!(self.started, Some((UnitOp::Load | UnitOp::Store, ..)))
    }

    /// The step after a start is the one in which faults show and the bus is used.
    #[inline(always)]
    pub fn run_started(&mut self, config: &Config, devices: &mut dyn Devices) -> Option<StopCode> {
        let (op, operands, then) = self.started.take()?;
        let [a, b] = operands.map(Atom::payload);
        if op.needs_wide_unit() && op.accepts(operands) {
            self.run_wide(op, [a, b], then);
            return None;
        }
        let ready = then + u64::from(config.arithmetic.latency_on(op, a, b));
        let result = match op.unit() {
            _ if !op.accepts(operands) => Err(StopCode::WrongOperand),
            Unit::Arrays => self.arrays.perform(op, operands),
            _ => perform(op, operands, devices),
        };
        self.results[op.unit() as usize] = result.ok().map(|result| (result, ready));
        result.err()
    }

    fn run_wide(&mut self, op: UnitOp, [c, d]: [u32; 2], then: u64) {
        let UnitOp::Wide(op) = op else {
            self.latched = [c, d];
            return;
        };
        let words = [self.latched[0], self.latched[1], c, d];
        let ready = then + u64::from(op.latency_on(words));
        for (half, word) in Half::BOTH.into_iter().zip(op.compute(words)) {
            self.results[half.unit() as usize] = Some((Atom::int(word as i32), ready));
        }
    }
}

fn perform(op: UnitOp, operands: [Atom; 2], devices: &mut dyn Devices) -> Result<Atom, StopCode> {
    let kind = match op.gives_float() {
        true => AtomKind::Float,
        false => AtomKind::Int,
    };
    let [a, b] = operands.map(Atom::payload);
    let result = match op {
        UnitOp::KindOf => (operands[0].kind() as u32).min(2),
        UnitOp::Load => devices.load(a)?,
        UnitOp::Store => devices.store(a, b).map(|()| 0)?,
        _ => op.compute(a, b).ok_or(StopCode::DivisionByZero)?,
    };
    Ok(Atom::new(kind, result))
}
