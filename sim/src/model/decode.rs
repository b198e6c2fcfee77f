//! Templates in the form that the model runs fastest: operands as indices into one array.

use reduceron_formats::{
    AluOp, Atom, Frame, Hint, Id, Image, MAX_ALUS, MAX_FIELDS, MAX_LANES, MAX_LITERALS,
    MAX_REGISTERS, Operand, Source, Template, TemplateId, Transfer, UnitOp,
};

use super::State;

pub const FIELDS: usize = MAX_REGISTERS;
pub const VALUE: usize = FIELDS + MAX_FIELDS;
pub const LITERALS: usize = VALUE + 1;
pub const LANES: usize = LITERALS + MAX_LITERALS;
pub const ALUS: usize = LANES + MAX_LANES;
const EMPTY: usize = ALUS + MAX_ALUS;

/// Everything that an operand can name in one step.
pub type Sources = [Atom; (EMPTY + 1).next_power_of_two()];

#[derive(Clone, Copy, Debug)]
pub struct Pick {
    index: u8,
    share: bool,
}

impl Pick {
    fn new(operand: Operand) -> Self {
        let index = match operand.source {
            Source::Empty => EMPTY,
            Source::Register(index) => usize::from(index),
            Source::Field(index) => FIELDS + usize::from(index),
            Source::Value => VALUE,
            Source::Literal(index) => LITERALS + usize::from(index),
            Source::Lane(index) => LANES + usize::from(index),
            Source::Alu(index) => ALUS + usize::from(index),
        } as u8;
        let share = operand.share;
        Self { index, share }
    }

    fn source(source: Source) -> Self {
        let share = false;
        Self::new(Operand { source, share })
    }

    #[inline(always)]
    pub fn from(self, sources: &Sources) -> Atom {
        sources[usize::from(self.index) % sources.len()].shared_if(self.share)
    }
}

/// The operands of a node or of the registers, without the empty ones at the end.
#[derive(Clone, Copy, Debug)]
pub struct Picks<const N: usize> {
    picks: [Pick; N],
    used: usize,
}

impl<const N: usize> Picks<N> {
    fn new(operands: &[Operand]) -> Self {
        let operand = |index| operands.get(index).copied().unwrap_or_default();
        let last = operands.iter().rposition(|o| o.source != Source::Empty);
        Self {
            picks: std::array::from_fn(|index| Pick::new(operand(index))),
            used: last.map_or(0, |index| index + 1),
        }
    }

    #[inline(always)]
    pub fn fill(&self, sources: &Sources, atoms: &mut [Atom; N]) {
        *atoms = [Atom::EMPTY; N];
        for (atom, pick) in atoms.iter_mut().zip(&self.picks).take(self.used) {
            *atom = pick.from(sources);
        }
    }
}

#[derive(Clone, Debug)]
pub struct Decoded {
    pub guard: Option<Id>,
    integers: Vec<Source>,
    pub slow_path: Option<TemplateId>,
    pub uses_value: bool,
    pub literals: [Atom; MAX_LITERALS],
    /// Without the idle ones at the end.
    pub alus: Vec<(AluOp, [Pick; 2])>,
    pub start: Option<(UnitOp, [Pick; 2])>,
    pub exit: TemplateId,
    pub lane_enables: [bool; MAX_LANES],
    pub lanes: [(Hint, Picks<MAX_FIELDS>); MAX_LANES],
    pub registers: Picks<MAX_REGISTERS>,
    pub fields: Picks<MAX_FIELDS>,
    pub value: Pick,
    /// The field that `value` names, if it names one.
    pub value_field: Option<u8>,
    pub frame: Frame,
    pub transfer: Transfer,
}

impl Decoded {
    fn new(template: &Template) -> Self {
        let lane = |index: usize| template.lanes.get(index).and_then(Option::as_ref);
        let busy = (template.alus.iter()).rposition(|alu| *alu != Default::default());
        let alus = template.alus.iter().take(busy.map_or(0, |index| index + 1));
        Self {
            guard: template.guard,
            integers: template.integers.clone(),
            slow_path: template.slow_path,
            uses_value: template.uses_value,
            literals: std::array::from_fn(|index| {
                template.literals.get(index).copied().unwrap_or_default()
            }),
            alus: (alus.map(|alu| (alu.op, alu.operands.map(Pick::source)))).collect(),
            start: (template.start).map(|op| (op, template.alus[0].operands.map(Pick::source))),
            exit: template.exit,
            lane_enables: std::array::from_fn(|index| lane(index).is_some()),
            lanes: std::array::from_fn(|index| match lane(index) {
                Some(lane) => (lane.hint, Picks::new(&lane.fields)),
                None => (Hint::default(), Picks::new(&[])),
            }),
            registers: Picks::new(&template.registers),
            fields: Picks::new(&template.fields),
            value: Pick::new(template.value),
            value_field: match template.value.source {
                Source::Field(index) => Some(index),
                _ => None,
            },
            frame: template.frame,
            transfer: template.transfer,
        }
    }

    #[inline(always)]
    pub fn has_integers(&self, state: &State) -> bool {
        // `Iterator::all` is not inlined here, and the call is a few percent of a run.
        for &source in &self.integers {
            let atom = match source {
                Source::Register(index) => state.registers[usize::from(index)],
                Source::Field(index) => state.node.fields[usize::from(index)],
                _ => state.value,
            };
            if !atom.is_int() {
                return false;
            }
        }
        true
    }
}

/// The whole template memory: what the image leaves out fails.
pub fn decode_all(image: &Image) -> Vec<Decoded> {
    let mut templates: Vec<_> = image.templates.iter().map(Decoded::new).collect();
    let unused = Decoded::new(&Template::empty(&image.geometry));
    templates.resize(image.geometry.most_templates(), unused);
    templates
}
