//! How many clocks a narrow machine's step takes: one for each atom that it has to move, and five more.
//!
//! `hdl/src/datapath/narrow/planner.rs` says why an atom need not move.

use reduceron_formats::{
    Atom, Config, Frame, Image, NodeKind, Operand, Source, Template, Transfer,
};

use super::{Activity, Devices, Machine, Mode, State};

/// Every step moves the first field, the top frame's return, the ALU's two operands and the value.
const FIXED_MOVES: u32 = 5;

/// One bit for each register, or for each field.
type Slots = u32;

fn first(count: usize) -> Slots {
    (1 << count) - 1
}

fn slots(operands: &[Operand], is_in: impl Fn(u8, Operand) -> bool) -> Slots {
    let bit = |(slot, &operand): (u8, &Operand)| Slots::from(is_in(slot, operand)) << slot;
    (0..).zip(operands).map(bit).sum()
}

/// What a template writes.
#[derive(Clone, Copy, Debug, Default)]
struct Writes {
    /// `None` if it returns to its caller's frame.
    registers: Option<Slots>,
    /// The registers that it leaves as they are.
    kept: Slots,
    fields: Slots,
}

impl Writes {
    fn new(template: &Template) -> Self {
        let filled = |operands| slots(operands, |_, operand| operand.source != Source::Empty);
        let is_kept = |slot, it: Operand| it.source == Source::Register(slot) && !it.share;
        // These values wait for the side exit, so the step writes field 0 to gain a clock.
        let needs_exit_early = matches!(
            template.transfer,
            Transfer::Construct(_) | Transfer::Await(..)
        );
        Self {
            registers: (template.frame != Frame::Caller).then(|| filled(&template.registers)),
            kept: slots(&template.registers, is_kept),
            fields: filled(&template.fields) | Slots::from(needs_exit_early),
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Atoms {
    registers: Slots,
    fields: Slots,
}

#[derive(Debug)]
pub struct Narrow {
    templates: Vec<Writes>,
    /// The clocks of a step that moves nothing.
    least_clocks: u32,
    all: Atoms,
    /// Those that have a word in the store.
    stored: Atoms,
    /// Those of which the read buffer has no copy.
    unread: Atoms,
    /// The registers of each frame.
    frames: Vec<Slots>,
}

impl Narrow {
    pub fn new(config: &Config, image: &Image) -> Self {
        let geometry = &config.geometry;
        let mut templates: Vec<_> = image.templates.iter().map(Writes::new).collect();
        let unused = Writes::new(&Template::empty(geometry));
        templates.resize(geometry.most_templates(), unused);
        Self {
            templates,
            least_clocks: config.clocks_per_step - geometry.narrow_moves() as u32 + FIXED_MOVES,
            all: Atoms {
                registers: first(geometry.registers),
                fields: first(geometry.fields),
            },
            stored: Atoms::default(),
            unread: Atoms::default(),
            frames: Vec::new(),
        }
    }

    /// A frame keeps only the registers that its continuation needs, so the others come back empty.
    fn empty_unstored(&self, registers: &mut [Atom]) {
        for (slot, register) in registers.iter_mut().enumerate() {
            if self.stored.registers >> slot & 1 == 0 {
                *register = Atom::EMPTY;
            }
        }
    }

    /// The words that a step reads, other than the first field and the top frame's return.
    fn reads(&self, before: &State, collects: bool) -> u32 {
        let registers = match collects {
            true => self.all.registers,
            false => self.unread.registers & self.stored.registers,
        };
        let fields = match collects || before.just_read {
            true => self.all.fields,
            false => self.unread.fields & self.stored.fields,
        };
        let update = collects || (before.to.updates && before.mode == Mode::Delivered);
        registers.count_ones() + (fields >> 1).count_ones() + u32::from(update)
    }

    /// The registers and fields that a step writes when no template runs.
    fn wait(&mut self, before: &State, collects: bool) -> u32 {
        self.unread = if collects { self.all } else { Atoms::default() };
        if collects || before.mode != Mode::Delivered {
            return 0;
        }
        (self.stored.fields, self.unread.fields) = (self.all.fields, self.all.fields);
        self.all.fields.count_ones()
    }

    /// The same when one does, and leaves the stack `depth` frames deep.
    fn run(&mut self, before: &State, depth: usize) -> u32 {
        let writes = self.templates[before.template.index()];
        let saved = self.stored.registers & first(before.saved.into());
        let (stored, unread, written) = match writes.registers {
            None if depth < self.frames.len() => {
                (self.frames.pop().unwrap_or(0), self.all.registers, 0)
            }
            None => (saved, 0, 0),
            Some(filled) => {
                let changed = filled & !(writes.kept & self.stored.registers);
                let pushes = depth > self.frames.len();
                self.frames.resize(depth, saved);
                (filled, changed, if pushes { filled } else { changed })
            }
        };
        (self.stored.registers, self.unread.registers) = (stored, unread);
        (self.stored.fields, self.unread.fields) = (writes.fields, writes.fields);
        written.count_ones() + writes.fields.count_ones()
    }
}

impl Machine {
    #[inline(never)]
    pub(super) fn narrow_step(&mut self, devices: &mut dyn Devices) -> Activity {
        let (before, collects) = (self.state.clone(), self.is_collecting());
        let (activity, wait) = self.advance(devices);
        let node_words = self.node_words(activity);
        let mut clocks = self.config.clocks_per_step;
        if let Some(narrow) = self.narrow.as_mut().filter(|_| activity != Activity::Stop) {
            let reads = narrow.reads(&before, collects);
            let writes = match activity {
                Activity::Work => narrow.run(&before, self.stack.len()),
                _ => narrow.wait(&before, collects),
            };
            narrow.empty_unstored(&mut self.state.registers);
            // The first step is a whole one, as the last is.
            if self.steps > 1 {
                clocks = narrow.least_clocks + reads + node_words + writes;
            }
        }
        self.count(activity, u64::from(clocks) + wait);
        activity
    }

    /// The words of the node that this step has written. A hole's second is its update frame.
    fn node_words(&self, activity: Activity) -> u32 {
        let Some(address) = self.heap.accesses().writes[0] else {
            return 0;
        };
        match (activity, self.heap.peek(address).kind) {
            (Activity::StaleHint | Activity::Indirection, _) | (_, NodeKind::Indirection) => 1,
            (_, NodeKind::Hole) => 2,
            _ => self.config.geometry.fields as u32,
        }
    }
}
