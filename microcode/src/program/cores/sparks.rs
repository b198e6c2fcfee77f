//! Puts sparks in the queue.
//!
//! A spark of a cell is only a bit beside that cell. So one that is evaluated or collected on the chip
//! costs nothing more. The rest join the queue at the next eviction.

use reduceron_formats::{Config, MARK_WORD, NodeKind};

use super::super::T;
use super::super::evict::mark_chip;
use super::room::compare_room;
use super::{A, B, Places, allocate, change_signals, compare_kind, compose};
use crate::Action::TakeNode;
use crate::Condition::{Far, Negative, Zero};
use crate::Shared::{LastSpark, Patience};
use crate::Source::{FarPointer, Field0, Survivors};
use crate::assembler::{Assembler, Label, Register};
use crate::signal::{HUNGRY, SOLO, WORK};
use crate::{Event, Input, Interrupt, Output, Target, Task};

pub fn routines(p: &mut Assembler, config: &Config, places: Places) {
    export(p, config, places);
    far_spark(p, config, places);
}

/// Only one core answers each call for work.
fn export(p: &mut Assembler, config: &Config, places: Places) {
    let [answered] = p.labels();
    p.on_interrupt(Interrupt::Export, Task::Scheduling)
        .step()
        .eval(Input::Lock);
    p.step().eval(Input::Signals & HUNGRY);
    p.step().when(Zero, answered);
    change_signals(p, 0, HUNGRY);
    p.step().put(Output::Unlock);
    mark_chip(p);
    p.step().eval(Input::HasSparks);
    p.step()
        .unless(Zero, places.evict_marked)
        .set(T, Survivors + config.memories.heap_nodes / MARK_WORD);

    // All were dead or evaluated. The core stays quiet for eight times what it took to learn that,
    // and the hungry cores ask again.
    p.step().set(T, T + T);
    p.step().set(T, T + T);
    p.step().eval(T + T).put(Output::Quiet);
    p.step().eval(Input::Lock);
    p.step().eval(Input::Signals | WORK).put(Output::Signals);
    p.step().jump(places.decide).put(Output::Unlock);

    p.at(answered)
        .step()
        .jump(places.resume)
        .put(Output::Unlock);
}

/// The cell of a top-level constant is an indirection to its line.
fn far_spark(p: &mut Assembler, config: &Config, places: Places) {
    let (spark, place) = (A, B);
    let [far, offered] = p.labels();
    p.on_interrupt(Interrupt::FarSpark, Task::Scheduling)
        .step()
        .set(spark, Input::Spark);
    p.step().when(Far, far);
    p.step().act(TakeNode);
    p.step().set(spark, Field0);
    // The template shared only the copies that it kept.
    p.at(far).step().set(spark, FarPointer).read();
    p.step();
    compare_kind(p, NodeKind::Thunk);
    p.step()
        .unless(Zero, places.resume)
        .eval(0)
        .to(Target::Indirection);
    p.step().counts(Event::SparkOffered);
    allocate(p, place);
    offer(p, [spark, place, place], offered);
    p.step().put(Output::Unlock);
    compare_room(p.at(offered), config);
    p.step().when(Negative, places.make_room);
    p.step().jump(places.resume);
}

/// Adds `spark` to the queue, and then the places from `first` to the blank one at `last`.
/// Ends with the lock held, unless it goes to `refused`.
pub fn offer(p: &mut Assembler, [spark, first, last]: [Register; 3], refused: Label) {
    p.step().eval(Input::Signals & SOLO);
    p.step().unless(Zero, refused);
    compose(p, [spark, first]);
    p.step().eval(Input::Lock);
    p.step().eval(LastSpark).write();
    p.step().eval(last).share(LastSpark);
    change_signals(p, WORK, HUNGRY);
}

/// Gives a core that has exported some time to work before it does so again, and gives up the lock.
pub fn keep_quiet(p: &mut Assembler, config: &Config) {
    let sweep = config.memories.heap_nodes / MARK_WORD;
    p.step().eval(Patience + sweep).put(Output::Quiet);
    p.step().put(Output::Unlock);
}
