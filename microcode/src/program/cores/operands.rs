//! Moves a thread's frames, registers and fields between the chip and far memory.
//!
//! A frame is one or two lines of registers, and a line that points at those and at the frame below.
//! Frames come back one at a time, since a core may evict again soon.

use super::super::evict::{pop, push};
use super::super::{FIELDS, INDEX, LINK, T, TOP, VALUE};
use super::{A, B, C, D, FRAMES, Places, REASON, allocate, compose, read};
use crate::Action::{
    PushFrame, PutFields, PutRegisters, TakeFields, TakeFrame, TakeRegisters, Translate,
};
use crate::Condition::{MoreParts, Zero};
use crate::Source::{FarPointer, Field0, Field1, Field2, Frames, Value};
use crate::assembler::{Assembler, Register};
use crate::{Target, Task, Trap};

pub fn spill_frames(p: &mut Assembler) {
    let [next, link, both, done] = p.labels();
    p.step().set(INDEX, 0);
    p.at(next).step().eval(Frames - INDEX);
    p.step().when(Zero, done).act(TakeFrame).eval(INDEX);
    push(p.step().act(Translate)).unless(MoreParts, link);
    p.step().act(TakeFrame).part(1).set(A, FarPointer);
    push(p.step().act(Translate));
    p.step().jump(both).eval(FarPointer).to(Target::Indirection);

    p.at(link).step().set(A, FarPointer).to(Target::Indirection);
    p.at(both).step().eval(A).to(Target::Field1);
    p.step().eval(FRAMES).to(Target::Field2);
    allocate(p, FRAMES);
    p.step().jump(next).set(INDEX, INDEX + 1);
    p.at(done);
}

/// The frame passes through the core's registers, which wait in the pager's meanwhile.
pub fn refill_frame(p: &mut Assembler, places: Places) {
    let [whole] = p.labels();
    let kept = [[TOP, INDEX, REASON], [B, C, D]];
    p.on(Trap::NoFrames, Task::Refill);
    for (part, registers) in kept.into_iter().enumerate() {
        p.step().act(TakeRegisters).part(part);
        keep_fields(p, registers);
    }
    read(p, FRAMES);
    p.step().set(FRAMES, Field2);
    p.step().eval(Field1).read();
    p.step().set(A, Field0);
    p.step().unless(MoreParts, whole).act(PutRegisters);
    read(p, A);
    p.step().act(PutRegisters).part(1);
    p.at(whole).step().act(PushFrame);
    for (part, registers) in kept.into_iter().enumerate() {
        compose(p, registers);
        p.step().act(PutRegisters).part(part);
    }
    p.step().jump(places.finish).set(VALUE, Value);
}

pub fn keep_fields<const N: usize>(p: &mut Assembler, registers: [Register; N]) {
    for (register, (field, _)) in registers.into_iter().zip(FIELDS) {
        p.step().set(register, field);
    }
}

/// Points the core's registers and fields at the lines of their cells, and `VALUE` likewise.
pub fn translate(p: &mut Assembler) {
    // Putting the first part empties the second.
    p.step().act(TakeRegisters).part(1);
    p.step().act(Translate);
    keep_fields(p, [A, B, C]);
    p.step().act(TakeRegisters);
    p.step().act(Translate);
    p.step().act(PutRegisters);
    compose(p, [A, B, C]);
    p.step().act(PutRegisters).part(1);
    p.step().act(TakeFields);
    p.step().act(Translate);
    p.step().act(PutFields).eval(Value).to(Target::Indirection);
    p.step().act(Translate);
    p.step().set(VALUE, Field0);
}

/// The lines that [`save`] writes.
pub const SAVED_LINES: usize = 6;

/// Writes an evicted thread's operands and the tops of its stacks below `SP`, and points `saved` at them.
pub fn save(p: &mut Assembler, saved: Register) {
    push(p.step().act(TakeRegisters).part(1));
    push(p.step().act(TakeRegisters));
    push(p.step().act(TakeFields));
    compose(p, [VALUE, LINK, FRAMES]);
    push(p.step());
    // A major collection keeps those four lines in their order, if it keeps them all.
    p.step().set(saved, FarPointer);
    p.step().eval(saved + 1).to(Target::Indirection);
    p.step().eval(saved + 2).to(Target::Field1);
    p.step().eval(saved + 3).to(Target::Field2);
    allocate(p, T);
    compose(p, [saved, T]);
    allocate(p, saved);
}

pub fn restore(p: &mut Assembler, saved: Register) {
    read(p, saved);
    p.step().set(saved, Field0);
    pop(p, saved);
    keep_fields(p, [VALUE, LINK, FRAMES]);
    pop(p, saved);
    p.step().act(PutFields);
    for part in 0..2 {
        pop(p, saved);
        p.step().act(PutRegisters).part(part);
    }
}

/// Empties the registers and the fields, and ends with 0.
pub fn clear(p: &mut Assembler) {
    p.step().eval(0).to(Target::Indirection);
    p.step().act(PutRegisters);
    p.step().act(PutFields);
}
