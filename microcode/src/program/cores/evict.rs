//! Eviction, on one of several cores. Nodes go to the start of the core's block, and all else to its end.

use reduceron_formats::Config;

use super::super::evict::{decide, mark_chip, push, remembered_cells};
use super::super::{INDEX, LINK, REMEMBERED, SP, T, TOP};
use super::{A, D, E, Places, REASON, Reason, THREAD, allocate, operands, read, sparks};
use crate::Action::{Clear, TakeNode, TakeUpdate, Translate};
use crate::Condition::{ArraysAsked, Negative, NoCells, Pointer, Zero};
use crate::Source::{FarPointer, Field0, HeapTop, NextCell, Updates};
use crate::assembler::Assembler;
use crate::{Event, Input, Interrupt, Output, Target, Task, Trap};

/// The first and the last of this eviction's places for the queue of sparks.
const FIRST_PLACE: super::Register = D;
const LAST_PLACE: super::Register = E;

pub fn evict_to(p: &mut Assembler, reason: Reason, places: Places) {
    p.step().jump(places.evict).set(REASON, reason as usize);
}

pub fn routines(p: &mut Assembler, config: &Config, places: Places) {
    let [marked, has_thread, offered, goes_on] = p.labels();
    p.on(Trap::Collected, Task::Decision).at(places.decide);
    decide(p, config, places.evict_marked);
    p.at(places.evict_marked)
        .step()
        .jump(marked)
        .set(REASON, Reason::Room as usize);

    evict_to(
        p.on(Trap::StackFull, Task::Eviction),
        Reason::FullStack,
        places,
    );
    p.on_interrupt(Interrupt::Called, Task::Eviction);
    p.at(places.make_room)
        .step()
        .set(REASON, Reason::Room as usize);
    mark_chip(p.at(places.evict));
    p.at(marked)
        .step()
        .set(TOP, HeapTop - 1)
        .counts(Event::Eviction);
    ordinary_cells(p);
    remembered_cells(p, config);

    p.step().eval(THREAD);
    p.step()
        .when(Pointer, has_thread)
        .eval(Input::Core)
        .to(Target::Indirection);
    allocate(p, THREAD);
    spill_updates(p.at(has_thread));
    operands::spill_frames(p);
    operands::translate(p);
    p.step()
        .act(Clear)
        .set(REMEMBERED, 0)
        .to(Target::Remembered);
    p.step().eval(TOP + 1).to(Target::HeapTop);

    p.step().eval(Input::HasSparks).put(Output::Evicted);
    p.step().when(Zero, offered).set(A, 0);
    sparks::offer(p, [A, FIRST_PLACE, LAST_PLACE], offered);
    sparks::keep_quiet(p, config);

    p.at(offered).step().eval(REASON - Reason::Block as usize);
    p.step()
        .when(Negative, goes_on)
        .eval(REASON ^ Reason::Stop as usize);
    p.step()
        .when(Zero, places.stopped)
        .eval(REASON ^ Reason::Settle as usize);
    p.step().when(Zero, places.settle);
    p.step().jump(places.suspend);
    // The array unit frees the handles that a collection does not reach, and far nodes may have some.
    p.at(goes_on).step().unless(ArraysAsked, places.reserve);
    p.step().jump(places.ask_to_collect).eval(Input::Lock);
}

/// Each sparked cell also gets a place for the queue. The collector found the cells from the bottom
/// frame up, so the oldest sparks come first, and those are usually the largest.
fn ordinary_cells(p: &mut Assembler) {
    let [next, done] = p.labels();
    p.step().eval(SP - 1);
    p.step().set(FIRST_PLACE, FarPointer);
    p.at(next).step().when(NoCells, done).eval(NextCell);
    p.step();
    p.step().act(TakeNode).eval(Input::IsSparked);
    p.step()
        .when(Zero, next)
        .act(Translate)
        .set(TOP, TOP + 1)
        .write();
    p.step()
        .eval(FarPointer)
        .to(Target::Indirection)
        .counts(Event::SparkOffered);
    p.step().eval(SP - 2);
    p.step().eval(FarPointer).to(Target::Field1);
    push(p.step().jump(next));

    p.at(done).step().eval(0).to(Target::Indirection);
    allocate(p, LAST_PLACE);
}

/// Each becomes a line with its redex and the link to the frame below. The redex learns its thread.
fn spill_updates(p: &mut Assembler) {
    let [next, done] = p.labels();
    p.step().set(INDEX, 0);
    p.at(next).step().eval(Updates - INDEX);
    p.step().when(Zero, done).act(TakeUpdate).eval(LINK);
    p.step().act(Translate).to(Target::Field1);
    p.step().set(T, Field0);
    allocate(p, LINK);
    read(p, T);
    p.step().eval(THREAD).to(Target::Field0);
    p.step().eval(T).write();
    p.step().jump(next).set(INDEX, INDEX + 1);
    p.at(done);
}
