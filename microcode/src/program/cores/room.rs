//! Shares far memory out in blocks, and stops every core for a major collection.
//!
//! Sparks may use only half of the room, since any of them may be endless. When more than a quarter
//! is alive, only the needed thread runs, and it may use all the room.

use reduceron_formats::{Atom, Config, NodeKind, StopCode};

use super::super::evict::{pop, push};
use super::super::{BASE, FIELDS, INDEX, REMEMBERED, SP, T, TOP, VALUE, mark, slide};
use super::schedule::{FOUND, find_needed, vacate};
use super::{
    A, B, Places, REASON, Reason, THREAD, change_signals, compare_kind, compose, mask, operands,
    stop_with,
};
use crate::Action::TakeNode;
use crate::Condition::{Negative, Pointer, Zero};
use crate::Shared::{
    self, Arrived, Block, Cause, Constants, FirstSpark, LastSpark, Limit, Main, Patience, Ready,
    Top,
};
use crate::Source::{
    Empty, FarPointer, Field0, Field1, Field2, HeapTop, Last, Ones, Statics, Value,
};
use crate::assembler::{Assembler, Expression, Label};
use crate::signal::{BELL, COLLECT, GO, HUNGRY, SOLO, WORK};
use crate::standing::{NEEDED, RUNNING, SPARK};
use crate::{Event, Input, Interrupt, Output, Target, Task};

/// The hub's registers that point into far memory, by the line that holds them for a major collection.
const HUB_ROOTS: [&[Shared]; 2] = [&[Main, Ready, Constants], &[FirstSpark, LastSpark]];

pub fn routines(p: &mut Assembler, config: &Config, places: Places) {
    power_on(p, config, places);
    reserve(p, config, places);
    collect(p, config, places);
}

/// Is negative unless the core's block has room for any eviction.
pub fn compare_room(p: &mut Assembler, config: &Config) {
    p.step().set(T, HeapTop + config.core_eviction_lines());
    p.step().eval(SP - T);
}

/// Each top-level constant moves to far memory, where all can claim it. It is followed there by a
/// line of the list that keeps it alive, so neither ever slides, and no chip's cell changes again.
fn power_on(p: &mut Assembler, config: &Config, places: Places) {
    let (constant, list) = (A, B);
    let [next, written, moved, first_core] = p.labels();
    vacate(p.on_interrupt(Interrupt::PowerOn, Task::Scheduling));
    empty_cache(p, config);
    p.step().set(REMEMBERED, 0);
    p.step().set(BASE, HeapTop);
    p.step().set(TOP, HeapTop);
    p.step().set(list, 0);
    p.step().set(INDEX, 0);
    p.at(next).step().eval(Statics - INDEX);
    p.step().when(Zero, moved).act(TakeNode);
    compare_kind(p, NodeKind::Thunk);
    p.step().unless(Zero, moved).eval(TOP);
    p.step().set(constant, FarPointer);
    p.step().eval(Input::Core);
    p.step().unless(Zero, written);
    p.step().eval(TOP).write();
    compose(p, [constant, list]);
    p.step().set(list, constant + 1).write();
    compose(p.at(written), [constant]);
    p.step().eval(INDEX).store();
    p.step().set(TOP, TOP + 2);
    p.step().jump(next).set(INDEX, INDEX + 1);

    p.at(moved).step().eval(Input::Core);
    p.step().when(Zero, first_core).set(SP, 0);
    p.step().jump(places.sleep);

    // The main thread runs on core 0, and the queue of sparks is one blank line.
    p.at(first_core)
        .step()
        .eval(Input::Lock)
        .to(Target::Indirection);
    for register in [Ready, Arrived, Patience] {
        p.step().share(register);
    }
    p.step().eval(list).share(Constants);
    p.step().eval(TOP).write();
    p.step().set(THREAD, FarPointer).share(Main);
    p.step().eval(THREAD + 1).write().share(FirstSpark);
    p.step().share(LastSpark);
    p.step().eval(TOP + 2).share(Top);
    allow_sparks(p, config);
    p.step().eval(GO | HUNGRY).put(Output::Signals);
    p.step().eval(RUNNING | NEEDED).put(Output::Standing);
    p.step().set(VALUE, Value).put(Output::Unlock);
}

fn empty_cache(p: &mut Assembler, config: &Config) {
    let [next] = p.labels();
    p.step().eval(config.core_cache_lines() - 1);
    p.at(next)
        .step()
        .unless(Zero, next)
        .eval(Last - 1)
        .put(Output::Forget);
}

/// The next major collection is due when half of the room that is left by a block for each core is used.
fn allow_sparks(p: &mut Assembler, config: &Config) {
    p.step().eval(config.block_lines()).share(Block);
    p.step()
        .eval(BASE + (config.blocks_end() + config.reserved_lines()))
        .share(Limit);
}

/// The chip is empty, so the core can also join a major collection, or wait until it is needed.
fn reserve(p: &mut Assembler, config: &Config, places: Places) {
    let [may_run, running, wait] = p.labels();
    p.task = Task::Eviction;
    p.at(places.reserve).step().eval(Input::Signals & COLLECT);
    p.step()
        .unless(Zero, places.collect)
        .eval(Input::Signals & SOLO);
    p.step().when(Zero, may_run).eval(Input::Standing & NEEDED);
    p.step().unless(Zero, may_run);

    p.task = Task::Scheduling;
    p.step().eval(Input::Lock).put(Output::Evicted);
    find_needed(p, running, places);
    p.step().put(Output::Unlock);
    p.at(wait).step().eval(COLLECT | BELL);
    p.step().jump(places.reserve).eval(Input::Await);
    p.at(running)
        .step()
        .eval(FOUND - THREAD)
        .put(Output::Unlock);
    p.step().unless(Zero, wait);
    p.step()
        .eval(Input::Standing | NEEDED)
        .put(Output::Standing);

    p.task = Task::Eviction;
    compare_room(p.at(may_run), config);
    p.step().unless(Negative, places.finish);
    p.step().eval(Input::Lock);
    p.step().set(T, Block);
    p.step().set(SP, Top + T);
    p.step().set(T, SP + SP);
    p.step().eval(Limit - T);
    p.step()
        .when(Negative, places.ask_to_collect)
        .eval(Top)
        .to(Target::HeapTop);
    p.step().eval(SP).share(Top);
    p.step().jump(places.finish).put(Output::Unlock);
}

/// Every core writes its roots, and core 0 collects while the others sleep. It has the array unit's
/// handles, since a program that builds arrays has no sparks.
fn collect(p: &mut Assembler, config: &Config, places: Places) {
    let [poll, lead, over] = p.labels();
    p.task = Task::MajorCollection;
    p.at(places.ask_to_collect).step().eval(REASON).share(Cause);
    change_signals(p, COLLECT, GO);
    p.step().put(Output::Unlock);

    put_thread_away(p.at(places.collect), config);
    p.step().eval(Input::Core);
    p.step().when(Zero, lead);
    p.step().eval(Input::Lock);
    p.step().eval(Arrived + 1).share(Arrived);
    p.step().put(Output::Unlock);
    empty_cache(p, config);
    p.step().eval(GO);
    p.step().jump(over).eval(Input::Await);

    p.at(poll).step().put(Output::Unlock);
    p.at(lead).step().eval(Input::Lock);
    p.step().eval(Arrived ^ (config.cores - 1));
    p.step().unless(Zero, poll);
    p.step().share(Arrived).counts(Event::MajorCollection);
    mark_and_slide(p, config);
    empty_cache(p, config);
    choose_limit(p, config, over, places);

    take_thread_back(p.at(over), config, places);
}

/// Gives the address of the line that has this core's roots.
fn find_roots(p: &mut Assembler, config: &Config) -> Expression {
    p.step().set(T, Input::Core);
    T + (config.far_stack_base() - config.cores)
}

/// The roots are the thread and its operands. But a spark must die once nothing refers to its holes,
/// so its operands hang from its thread, and the root has only that line's number.
fn put_thread_away(p: &mut Assembler, config: &Config) {
    let saved = A;
    let [rooted] = p.labels();
    p.step().eval(Input::Lock);
    p.step().set(SP, Top + operands::SAVED_LINES).share(Top);
    p.step().put(Output::Unlock);
    operands::save(p, saved);
    p.step().eval(Input::Standing & SPARK);
    p.step().when(Zero, rooted).eval(THREAD);
    p.step()
        .unless(Pointer, rooted)
        .eval(Input::Core)
        .to(Target::Indirection);
    p.step().eval(saved).to(Target::Field2);
    p.step().set(THREAD, THREAD & mask(Atom::LINE)).write();
    p.step().set(saved, 0);
    compose(p.at(rooted), [THREAD, saved]);
    let roots = find_roots(p, config);
    p.step().eval(roots).write();
}

/// The bitmap still says whether a spark's thread was alive, and where it slid to.
fn take_thread_back(p: &mut Assembler, config: &Config, places: Places) {
    let (saved, bit) = (A, B);
    let [alive, found] = p.labels();
    p.step().set(SP, 0).put(Output::Evicted);
    let roots = find_roots(p, config);
    p.step().eval(roots).read();
    p.step();
    operands::keep_fields(p, [THREAD, saved]);
    p.step()
        .when(Pointer, found)
        .eval(mark::bitmap_line(THREAD, config));
    p.step().read();
    p.step().set(bit, mark::bitmap_bit(THREAD));
    p.step().eval(Field0 & bit);
    p.step().unless(Zero, alive).set(bit, bit - 1);
    p.step().jump(places.schedule).eval(Input::Lock);

    p.at(alive).step().set(T, Field1);
    p.step().eval(Field0 & bit);
    p.step().eval(Ones + T);
    p.step().set(THREAD, FarPointer).read();
    p.step();
    p.step().set(saved, Field2);
    p.step().eval(Input::Core).to(Target::Indirection);
    p.step().eval(THREAD).write();

    operands::restore(p.at(found), saved);
    p.step().eval(Input::Standing & RUNNING);
    p.step().unless(Zero, places.reserve);
    p.step().jump(places.sleep);
}

fn mark_and_slide(p: &mut Assembler, config: &Config) {
    p.step().set(SP, config.blocks_end() + HUB_ROOTS.len());
    for registers in HUB_ROOTS {
        p.step().eval(0).to(Target::Indirection);
        for (&register, (_, field)) in registers.iter().zip(FIELDS) {
            p.step().eval(register).to(field);
        }
        push(p.step());
    }
    p.step().set(TOP, Top);
    mark::live_lines(p, config);
    slide::live_lines(p, config);
    p.step().eval(TOP).share(Top);
    for registers in HUB_ROOTS.into_iter().rev() {
        pop(p, SP);
        for (&register, (field, _)) in registers.iter().zip(FIELDS) {
            p.step().eval(field).share(register);
        }
    }
}

/// Ends the collection, and gives up the lock.
fn choose_limit(p: &mut Assembler, config: &Config, over: Label, places: Places) {
    let [crowded, go] = p.labels();
    let (end, solo_block) = (config.blocks_end(), config.solo_block_lines());
    p.step().set(T, TOP - BASE);
    p.step().set(T, T + T);
    p.step().set(T, T + T);
    p.step().eval(BASE + T);
    p.step().eval(Last - (end - config.reserved_lines()));
    p.step().unless(Negative, crowded);
    allow_sparks(p, config);
    p.step().eval(GO | WORK);
    p.at(go).step().put(Output::Signals);
    p.step().jump(over).put(Output::Unlock);

    // The queues may be all that keeps some data alive. A thread that is dropped runs when it is needed.
    p.at(crowded).step().eval(LastSpark).share(FirstSpark);
    p.step().eval(0).share(Ready);
    p.step().eval(solo_block).share(Block);
    p.step()
        .eval(Empty + 2 * (end - config.cores * operands::SAVED_LINES))
        .share(Limit);
    p.step()
        .eval(TOP - (end - solo_block - config.least_free_lines()));
    p.step().when(Negative, go).eval(GO | SOLO);
    p.step().eval(Cause ^ Reason::FullStack as usize);
    p.step()
        .when(Zero, places.halt)
        .eval(stop_with(StopCode::StackExhausted));
    p.step()
        .jump(places.halt)
        .eval(stop_with(StopCode::HeapExhausted));
}
