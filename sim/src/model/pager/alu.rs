//! An instruction's condition and its result.

use reduceron_formats::{
    Atom, AtomKind, BITMAP_SPAN, HeapAddress, Hint, Id, LINE_FIELDS, Line, NodeKind, Selector,
};
use reduceron_microcode::{Condition, Instruction, Op, Source, flag};

use super::{Machine, Pager};

impl Machine {
    #[inline(always)]
    pub(super) fn holds(&self, instruction: &Instruction) -> bool {
        let Pager { last, line, .. } = &self.pager;
        match instruction.condition {
            Condition::Never => false,
            Condition::Zero => last.payload() == 0,
            Condition::Negative => (last.payload() as i32) < 0,
            Condition::Pointer => last.is_pointer(),
            Condition::Far => last.is_far(),
            Condition::Indirection => line.kind() == NodeKind::Indirection,
            Condition::Selector => {
                line.kind() == NodeKind::Thunk && Selector::of(&line.node()).is_some()
            }
            Condition::MoreParts => {
                line.get(Line::SAVED) > (instruction.part.index() + 1) * LINE_FIELDS
            }
            Condition::NoCells => self.pager.homes.is_done(),
            Condition::Swept => self.allocator.is_exhausted(),
            Condition::Evicted => self.pager.has(flag::EVICTED),
            Condition::ArraysAsked => self.pager.arrays_asked,
        }
    }

    /// The first operand, and the result. `port` is what [`Source::Empty`] stands for.
    #[inline(always)]
    pub(super) fn compute(&mut self, instruction: &Instruction, port: Atom) -> (Atom, Atom) {
        let pager = &mut self.pager;
        let int = |value: usize| Atom::int(value as i32);
        let first = match instruction.source {
            Source::Last => pager.last,
            Source::Register => pager.registers[instruction.a_register.index()],
            Source::Empty => port,
            Source::Field0 => pager.line.fields[0],
            Source::Field1 => pager.line.fields[1],
            Source::Field2 => pager.line.fields[2],
            Source::Header => int(pager.line.header as usize),
            Source::Value => self.state.value,
            Source::NextCell => int(pager.homes.take().index()),
            Source::Home => int(pager.homes.lines[pager.looked_at % self.heap.len()] as usize),
            Source::HeapTop => int(pager.homes.heap_top),
            Source::Statics => int(self.statics),
            Source::Survivors => int(pager.homes.survivors),
            Source::Frames => int(self.stack.len()),
            Source::Updates => int(self.updates.len()),
            Source::Thunk => thunk_pointer(pager.last.address(), pager.line.id()),
            Source::FarPointer => Atom::far(pager.last.line(), false).shared(),
            Source::Ones => int(pager.last.payload().count_ones() as usize),
        };
        let b = match instruction.takes_register {
            true => pager.registers[instruction.second.index()].payload(),
            false => instruction.second.to_u32(),
        };
        let (a, line_mask) = (first.payload(), Atom::LINE.place(u64::MAX) as u32);
        let (kind, payload) = match instruction.op {
            Op::Add => (first.kind(), a.wrapping_add(b)),
            Op::Readdress => (first.kind(), a & !line_mask | b & line_mask),
            Op::Subtract => (AtomKind::Int, a.wrapping_sub(b)),
            Op::And => (AtomKind::Int, a & b),
            Op::Or => (AtomKind::Int, a | b),
            Op::Xor => (AtomKind::Int, a ^ b),
            Op::BitmapLine => (AtomKind::Int, (first.line() / BITMAP_SPAN) as u32 | b),
            Op::BitmapBit => (AtomKind::Int, 1 << (first.line() % BITMAP_SPAN)),
        };
        (first, Atom::new(kind, payload))
    }
}

pub fn thunk_pointer(cell: HeapAddress, id: Id) -> Atom {
    let (thunk, wide) = (true, false);
    Atom::pointer(cell, Hint { id, thunk, wide }).shared()
}
