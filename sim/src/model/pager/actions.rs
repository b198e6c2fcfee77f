//! What an instruction does to the core, beside its ALU operation.

use reduceron_formats::{
    Atom, HeapAddress, Hint, LINE_FIELDS, Line, MAX_REGISTERS, NodeKind, TemplateId,
};
use reduceron_microcode::{Action, Instruction};

use super::alu::thunk_pointer;
use crate::model::{Machine, Mode, Return, StackFrame, UpdateFrame};

impl Machine {
    /// Takes the answer for one field, and asks about another. True if neither was needed.
    #[inline(always)]
    pub(super) fn translate(&mut self) -> bool {
        let (pager, heap) = (&mut self.pager, &self.heap);
        let answered = pager.translating;
        let is_next = |&index: &usize| {
            let atom = pager.line.fields[index];
            Some(index) != answered && atom.is_near() && heap.index(atom.address()) >= self.statics
        };
        pager.translating = (0..LINE_FIELDS).find(is_next);
        if let Some(index) = answered {
            let (atom, cell) = (&mut pager.line.fields[index], pager.looked_at);
            let far = Atom::far(pager.homes.lines[cell] as usize, atom.hint().wide);
            let result = heap.peek(HeapAddress::from_index(cell)).result();
            *atom = result.unwrap_or(far.shared_if(atom.is_shared()));
        }
        if let Some(index) = pager.translating {
            pager.looked_at = heap.index(pager.line.fields[index].address());
        }
        answered.is_none() && pager.translating.is_none()
    }

    #[inline(always)]
    pub(super) fn act(&mut self, instruction: &Instruction) {
        let (pager, state) = (&mut self.pager, &mut self.state);
        let (last, line, entry) = (pager.last, pager.line, pager.looked_at);
        let (first, used) = (
            instruction.part.index() * LINE_FIELDS,
            self.config.geometry.registers,
        );
        match instruction.action {
            Action::Nothing | Action::Translate => {}
            Action::TakeNode => {
                pager.line = Line::of_node(self.heap.read(HeapAddress::from_index(entry)))
            }
            Action::TakeRegisters => pager.line = Line::new(0, &state.registers[first..]),
            Action::TakeFields => pager.line = Line::new(0, &state.node.fields),
            Action::TakeFrame => {
                let frame = self.stack.get(entry).copied().unwrap_or_default();
                pager.line = Line::new(frame.header(), &frame.registers[first..]);
            }
            Action::TakeUpdate => {
                let frame = self.updates.get(entry).copied().unwrap_or_default();
                let redex = thunk_pointer(frame.redex, Default::default());
                pager.line = Line::new(frame.more.into(), &[redex]);
            }
            Action::PutRegisters => {
                if first == 0 {
                    state.registers = [Atom::EMPTY; MAX_REGISTERS];
                }
                let registers = state.registers[first..used].iter_mut();
                registers
                    .zip(line.fields)
                    .for_each(|(register, atom)| *register = atom);
            }
            Action::PutFields => state.node.fields = line.node().fields,
            Action::PutTemplate => self.cached.fill(state.template),
            Action::PushFrame => self.stack.push(StackFrame::new(&line, state.registers)),
            Action::PushUpdate => self.updates.push(UpdateFrame {
                redex: last.address(),
                more: line.header & 1 != 0,
            }),
            Action::Drain => self.allocator.drain(),
            Action::Collect => self.start_collection(),
            Action::Clear => {
                self.stack.clear();
                self.updates.clear();
                self.allocator.clear();
            }
            Action::MarkHandle => self.units.arrays.mark((entry % self.heap.len()) as u16),
            Action::Resume => self.resume(last),
            Action::Enter => self.enter(&line),
        }
    }

    #[inline(always)]
    fn enter(&mut self, line: &Line) {
        let (state, thunk) = (&mut self.state, line.kind() == NodeKind::Thunk);
        let pointer = state.value;
        if line.kind() == NodeKind::Value || (thunk && !pointer.is_shared()) {
            let (id, wide) = (line.id(), Atom::FAR_WIDE.extract(pointer.bits()) != 0);
            state.node.fields = line
                .node()
                .fields
                .map(|atom| atom.shared_if(pointer.is_shared()));
            state.unboxed = !thunk;
            self.resume(Atom::constructor(Hint { id, thunk, wide }));
        }
    }

    #[inline(always)]
    fn resume(&mut self, value: Atom) {
        self.pager.next = None;
        match self.state.mode {
            Mode::Delivered => self.deliver(value),
            _ => self.state.value = value,
        }
    }
}

impl StackFrame {
    pub(in crate::model) fn new(line: &Line, registers: [Atom; MAX_REGISTERS]) -> Self {
        let to = Return {
            table: TemplateId(line.id().0),
            any: line.get(Line::ANY) != 0,
            updates: line.get(Line::UPDATES) != 0,
        };
        let saved = line.get(Line::SAVED) as u8;
        Self {
            to,
            saved,
            registers,
        }
    }

    pub(in crate::model) fn header(&self) -> u64 {
        Line::ID.place(self.to.table.into())
            | Line::ANY.place(self.to.any.into())
            | Line::UPDATES.place(self.to.updates.into())
            | Line::SAVED.place(self.saved.into())
    }
}
