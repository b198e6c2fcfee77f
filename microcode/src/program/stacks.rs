//! Spills the two stacks, and brings them back a chunk at a time.
//!
//! Frames go to the spilled stack, each in as many lines as its saved registers need. Each chunk ends
//! in a line that gives its length. Update frames go to the far heap, as a linked list of lines that
//! each have a redex, the link and their place in their chunk. A slide keeps a chunk's lines together.

use reduceron_formats::Config;

use super::evict::{pop, push};
use super::{Exits, INDEX, LINK, REMEMBERED, SP, T, TOP, VALUE, fetch};
use crate::Action::{PushFrame, PushUpdate, PutRegisters, TakeFrame, TakeUpdate, Translate};
use crate::Condition::{Far, MoreParts, Negative, Zero};
use crate::Source::{FarPointer, Field0, Field1, Field2, Frames, Header, Last, Updates, Value};
use crate::assembler::{Assembler, Register};
use crate::{Action, Target, Task, Trap};

const LEFT: Register = Register(8);
/// A line at one end of the chunk.
const EDGE: Register = Register(9);
/// The lines that hold the core's registers while frames pass through those.
const SAVED: Register = Register(10);
const REDEX: Register = Register(11);
const MORE: Register = Register(12);

/// The next eviction spills again whatever has not been popped, so a chunk is small.
fn frame_chunk(config: &Config) -> usize {
    (config.memories.stack_frames / 4).min(128)
}

/// Less than half the stack, where the spine unit starts to squeeze it.
fn update_chunk(config: &Config) -> usize {
    (config.memories.update_frames.min(config.remembered_cells()) / 4).min(64)
}

pub fn spill_frames(p: &mut Assembler, config: &Config) {
    let [chunk, sized, next, end_chunk, done] = p.labels();
    p.step().set(INDEX, 0);
    p.at(chunk).step().set(LEFT, Frames - INDEX);
    p.step().when(Zero, done).eval(LEFT - frame_chunk(config));
    p.step().when(Negative, sized).set(EDGE, SP);
    p.step().set(LEFT, frame_chunk(config));
    p.at(sized).step().set(INDEX, INDEX - 1);

    p.at(next).step().set(INDEX, INDEX + 1);
    p.step().set(LEFT, LEFT - 1);
    let parts = config.geometry.frame_lines();
    for part in 0..parts {
        let take = p.step().act(TakeFrame).part(part).eval(INDEX);
        if part == 0 {
            take.when(Negative, end_chunk);
        }
        let write = push(p.step().act(Translate)).part(part);
        match part + 1 < parts {
            true => write.unless(MoreParts, next),
            false => write.jump(next),
        };
    }

    p.at(end_chunk)
        .step()
        .eval(EDGE - SP)
        .to(Target::Indirection);
    push(p.step().jump(chunk));
    p.at(done);
}

pub fn refill_frames(p: &mut Assembler, config: &Config, exits: Exits) {
    let [frame, whole] = p.labels();
    let parts = config.geometry.frame_lines();
    p.on(Trap::NoFrames, Task::Refill).step().set(SAVED, SP);
    for part in (0..parts).rev() {
        p.step()
            .act(Action::TakeRegisters)
            .part(part)
            .set(SAVED, SAVED - 1)
            .write();
    }
    p.step().eval(SP).read();
    p.step().set(EDGE, SP + 1);
    p.step().set(SP, Field0 + EDGE);
    p.step().set(INDEX, SP - 1).read();

    p.at(frame);
    for part in 0..parts {
        if part > 0 {
            p.step().set(INDEX, INDEX - 1).read();
        }
        p.step().eval(INDEX - EDGE);
        p.step()
            .unless(MoreParts, whole)
            .act(PutRegisters)
            .part(part);
    }
    p.at(whole)
        .step()
        .unless(Zero, frame)
        .act(PushFrame)
        .set(INDEX, INDEX - 1)
        .read();

    restore_registers(p, config, SAVED);
    p.step().jump(exits.finish).set(VALUE, Value);
}

pub fn restore_registers(p: &mut Assembler, config: &Config, cursor: Register) {
    for part in 0..config.geometry.frame_lines() {
        pop(p, cursor);
        p.step().act(PutRegisters).part(part);
    }
}

pub fn spill_updates(p: &mut Assembler, config: &Config) {
    let [next, done] = p.labels();
    p.step().set(INDEX, 0);
    p.at(next).step().eval(Updates - INDEX);
    p.step().when(Zero, done).act(TakeUpdate).eval(LINK);
    p.step().act(Translate).to(Target::Field1);
    p.step()
        .eval(INDEX & (update_chunk(config) - 1))
        .to(Target::Field2);
    p.step().set(TOP, TOP + 1).write();
    p.step().set(LINK, FarPointer);
    p.step().jump(next).set(INDEX, INDEX + 1);
    p.at(done);
}

/// Each hole moves into a remembered cell, unless it is a top-level constant.
pub fn refill_updates(p: &mut Assembler, config: &Config, exits: Exits) {
    let [frame, on_chip] = p.labels();
    let most_in_use = config.remembered_cells() - update_chunk(config) - 1;
    p.on(Trap::NoUpdates, Task::Refill)
        .step()
        .eval(REMEMBERED - most_in_use);
    p.step().unless(Negative, exits.make_room);
    p.step().set(EDGE, LINK).read();
    p.step();
    p.step().set(INDEX, Field2);
    p.step().set(INDEX, EDGE - INDEX).read();
    p.step();
    p.step().set(LINK, Field1);

    p.at(frame).step().set(MORE, Header);
    p.step().set(REDEX, Field0);
    p.step().unless(Far, on_chip).set(T, Last);
    p.step().read();
    p.step();
    fetch::remember(p, config, REDEX.into(), None);
    p.at(on_chip).step().eval(MORE).to(Target::Header);
    p.step().eval(T);
    p.step().act(PushUpdate).set(INDEX, INDEX + 1).read();
    p.step().eval(EDGE - INDEX);
    p.step().unless(Negative, frame);
    p.step().jump(exits.finish).set(VALUE, Value);
}
