//! The pager: when it pauses the core, and how it takes a step.

mod actions;
mod alu;
mod homes;
mod memory;

use reduceron_formats::{
    Atom, Config, HeapAddress, Image, Line, NodeKind, StopCode, TEMPLATE_STRIDE,
};
use reduceron_microcode::{
    Access, Action, Instruction, Program, REGISTERS, Target, Task, Trap, flag,
};

use super::{Activity, Fields, Machine, Mode};
use homes::Homes;
pub use memory::FarAccess;
use memory::FarMemory;

#[derive(Debug)]
pub struct Pager {
    pub program: Program,
    /// The next instruction, while the core is paused.
    next: Option<usize>,
    registers: [Atom; REGISTERS],
    last: Atom,
    line: Line,
    access: Access,
    /// The cell and the stacks' entry that the last step read.
    looked_at: usize,
    /// The field that `Translate` read that cell for.
    translating: Option<usize>,
    flags: usize,
    pub remembered: usize,
    /// The last step ended a collection that the core had asked for, or missed a template.
    pub raised: Option<Trap>,
    pub arrays_asked: bool,
    pub homes: Homes,
    pub memory: FarMemory,
    /// The clock cycles spent on each of [`Task::ALL`].
    pub cycles: [u64; Task::ALL.len()],
}

impl Pager {
    pub fn new(config: &Config, image: &Image) -> Self {
        Self {
            program: match config.has_far_memory() {
                true => Program::new(config),
                false => Program::default(),
            },
            next: None,
            registers: Default::default(),
            last: Atom::EMPTY,
            line: Line::default(),
            access: Access::Idle,
            looked_at: 0,
            translating: None,
            flags: 0,
            remembered: 0,
            raised: None,
            arrays_asked: false,
            homes: Homes::new(config, image.far_heap_base()),
            memory: FarMemory::new(config),
            cycles: Default::default(),
        }
    }

    #[inline(always)]
    pub fn is_running(&self) -> bool {
        self.next.is_some()
    }

    #[inline(always)]
    pub fn place(&self) -> usize {
        self.next.unwrap_or_default()
    }

    /// These three are the next instruction's.
    #[inline(always)]
    pub fn task(&self) -> Option<Task> {
        self.next.map(|place| self.program.tasks[place])
    }

    #[inline(always)]
    pub fn action(&self) -> Action {
        self.program.instructions[self.place()].action
    }

    #[inline(always)]
    pub fn activity(&self) -> Activity {
        match self.program.instructions[self.place()].collects {
            true => Activity::Collection,
            false => Activity::Paging,
        }
    }

    #[inline(always)]
    pub fn last(&self) -> Atom {
        self.last
    }

    pub fn looked_at(&self) -> HeapAddress {
        HeapAddress::from_index(self.looked_at)
    }

    #[inline(always)]
    pub fn has(&self, flag: usize) -> bool {
        self.flags & flag != 0
    }

    pub fn fault(&self) -> Option<StopCode> {
        let heap = self
            .has(flag::HEAP_EXHAUSTED)
            .then_some(StopCode::HeapExhausted);
        heap.or(self
            .has(flag::STACK_EXHAUSTED)
            .then_some(StopCode::StackExhausted))
    }

    /// What the next step asks of the memory port.
    #[inline(always)]
    pub fn far_access(&self) -> Option<FarAccess> {
        let written = match self.access {
            Access::Idle | Access::Store => return None,
            Access::Read => None,
            Access::Write => Some(self.line.to_words()),
        };
        let line = self.memory.index(self.last.line()) as u32;
        Some(FarAccess { line, written })
    }

    /// The first line of the spilled stack, and the top spilled update frame.
    pub fn spilled(&self) -> Option<(usize, Atom)> {
        (self.has(flag::EVICTED)).then(|| Program::spilled(&self.registers))
    }
}

impl Machine {
    /// Why the core must pause in this step, if it must.
    #[inline(always)]
    pub(super) fn trap<const SEVERAL_CORES: bool>(&self) -> Option<Trap> {
        let (pager, state) = (&self.pager, &self.state);
        if pager.raised.is_none()
            && pager.flags == 0
            && !state.value.is_far()
            && !self.is_stack_full()
        {
            return None;
        }
        let holds = |trap: &Trap| match trap {
            Trap::Collected | Trap::TemplateMiss => pager.raised == Some(*trap),
            Trap::StackFull => self.is_stack_full(),
            Trap::NoFrames => self.stack.is_empty() && pager.has(flag::FRAMES_SPILLED),
            Trap::NoUpdates if SEVERAL_CORES => {
                let returns = state.mode == Mode::Delivered && !state.value.hint().thunk;
                self.updates.is_empty() && state.to.updates && returns
            }
            Trap::NoUpdates => self.updates.is_empty() && pager.has(flag::UPDATES_SPILLED),
            Trap::FarValue => state.mode == Mode::Delivered && state.value.is_far(),
        };
        let may_pause = self.config.has_far_memory() && state.mode != Mode::Waiting;
        Trap::ALL.into_iter().find(holds).filter(|_| may_pause)
    }

    pub(super) fn pause(&mut self, trap: Trap) -> Activity {
        let activity = self.pause_at(self.pager.program.entries[trap as usize]);
        let pager = &mut self.pager;
        match trap {
            Trap::FarValue => pager.access = Access::Read,
            Trap::TemplateMiss => {
                let line = self.state.template.index() * TEMPLATE_STRIDE;
                (pager.last, pager.access) = (Atom::int(line as i32), Access::Read);
            }
            _ => {}
        }
        activity
    }

    pub(super) fn pause_at(&mut self, entry: usize) -> Activity {
        let (pager, state) = (&mut self.pager, &mut self.state);
        (pager.next, pager.raised) = (Some(entry), None);
        pager.cycles[pager.program.tasks[entry] as usize] += 1;
        (pager.last, pager.access) = (state.value, Access::Idle);
        // The node will be read again, and until then its fields must not pass for roots.
        if std::mem::take(&mut state.just_read) {
            state.node.fields = Fields::default();
        }
        // The value may go far, and its cell is then not there to be recycled or repaired.
        if state.mode == Mode::Matched {
            state.mode = Mode::Plain;
        }
        state.origin = None;
        Activity::Paging
    }

    /// One step of the pager, and the clock cycles for which it waited for memory.
    #[inline(always)]
    pub(super) fn page(&mut self) -> (Activity, u64) {
        let pager = &mut self.pager;
        let (at, activity, access) = (pager.place(), pager.activity(), pager.far_access());
        let wait = access.map_or(0, |access| {
            pager.memory.access(access, self.counters.cycles)
        });
        pager.cycles[pager.program.tasks[at] as usize] += 1 + wait;
        let read = access.filter(|access| access.written.is_none());
        let arrived = read.map(|read| pager.memory.peek(read.line as usize));
        let jump = pager.program.instructions[at].jump.index();
        self.take_instruction(jump, Some(Atom::EMPTY), arrived);
        (activity, wait)
    }

    /// Says whether the instruction took effect. A `port` of `None` holds it up.
    #[inline(always)]
    pub(super) fn take_instruction(
        &mut self,
        jump: usize,
        port: Option<Atom>,
        arrived: Option<Line>,
    ) -> bool {
        let pager = &mut self.pager;
        let instruction = pager.program.instructions[pager.place()];
        if std::mem::replace(&mut pager.access, Access::Idle) == Access::Store {
            let cell = HeapAddress(pager.last.payload() as u16);
            *self.heap.write(0, cell) = pager.line.node();
        }
        let port = port.filter(|_| instruction.action != Action::Translate || self.translate());
        if let Some(port) = port {
            self.execute(&instruction, jump, port);
        }
        if let Some(line) = arrived {
            self.pager.line = line;
        }
        port.is_some()
    }

    #[inline(always)]
    fn execute(&mut self, instruction: &Instruction, jump: usize, port: Atom) {
        let jumps = self.holds(instruction) != instruction.negated;
        let (first, result) = self.compute(instruction, port);
        self.pager.next = Some(if jumps { jump } else { self.pager.place() + 1 });
        self.act(instruction);

        let pager = &mut self.pager;
        if instruction.sets_register {
            pager.registers[instruction.result_register.index()] = result;
        }
        pager.looked_at = usize::from(pager.last.payload() as u16);
        match instruction.target {
            Target::Nowhere => {}
            Target::Field0 => pager.line.fields[0] = result,
            Target::Field1 => pager.line.fields[1] = result,
            Target::Field2 => pager.line.fields[2] = result,
            Target::Header => pager.line.header = Line::HEADER.extract(result.bits()) as u32,
            Target::Indirection => {
                let header = Line::KIND.place(NodeKind::Indirection as u64);
                pager.line = Line::new(header, &[result]);
            }
            Target::Home => {
                let cell = pager.looked_at % self.heap.len();
                pager.homes.lines[cell] = first.line() as u32;
            }
            Target::HeapTop => pager.homes.heap_top = result.line(),
            Target::Remembered => pager.remembered = result.line(),
            Target::Flags => {
                pager.flags = result.line();
                self.allocator.set_aside(
                    self.config.remembered_cells() * usize::from(pager.has(flag::EVICTED)),
                );
            }
        }
        (pager.last, pager.access) = (result, instruction.access);
    }
}
