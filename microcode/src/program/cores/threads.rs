//! The ways in which a thread leaves its core, each just after an eviction.

use reduceron_formats::{Atom, Line, NodeKind};

use super::super::mark::bitmap_bit;
use super::super::{LINK, SP, T, VALUE};
use super::evict::evict_to;
use super::{
    A, B, C, D, E, Places, REASON, Reason, THREAD, allocate, change_signals, compare_kind, compose,
    header, mask, operands, read,
};
use crate::Action::TakeFields;
use crate::Condition::{Far, Negative, Pointer, Zero};
use crate::Shared::{Patience, Ready};
use crate::Source::{Empty, FarPointer, Field0, Field1, Header, Last};
use crate::assembler::{Assembler, Register};
use crate::signal::{HUNGRY, WORK};
use crate::{Event, Input, Interrupt, Output, Target, Task, UNBOXED, standing};

/// Each spark that ends before its trial does makes the cores wait this much longer between exports.
/// One that outlasts it ends the waiting. Both are in steps.
const PATIENCE_STEP: usize = 512;
const MOST_PATIENCE: usize = 256 * PATIENCE_STEP;

/// The update frame below the one that is being settled waits for the same value.
const MORE: Register = C;

pub fn routines(p: &mut Assembler, places: Places) {
    let [fill, goes_on, last_frame, ended] = p.labels();
    stop(p, places);

    // A spark that faults leaves the fault in each of its holes, for whoever needs them.
    p.at(places.stopped).step().eval(LINK);
    p.step()
        .unless(Pointer, ended)
        .eval(Empty - 1)
        .to(Target::Indirection);
    p.step()
        .eval(Input::Fault)
        .to(Target::Field1)
        .counts(Event::SparkFaulted);
    p.step().eval(header(NodeKind::Hole)).to(Target::Header);
    allocate(p, VALUE);
    p.step().jump(fill);

    share_value(p.at(places.settle));
    fill_hole(p.at(fill));
    p.step().eval(Input::Standing & standing::SPARK);
    p.step().when(Zero, goes_on).eval(LINK);
    p.step()
        .unless(Pointer, ended)
        .eval(REASON ^ Reason::Stop as usize);
    p.step().when(Zero, fill);

    // One of the waiters may be the needed thread, and all other cores may be in endless sparks. So
    // this core must choose again.
    let cleared = mask(Line::UPDATES) | mask(UNBOXED);
    p.at(goes_on).step().eval(Input::Continuation | cleared);
    p.step().set(T, Last ^ cleared);
    p.step().eval(MORE & 1);
    p.step().when(Zero, last_frame).eval(T);
    p.step().eval(T | mask(Line::UPDATES));
    p.at(last_frame).step().put(Output::Continuation);
    suspend(p.at(places.suspend), places);

    p.at(ended).step().jump(places.schedule).eval(Input::Lock);
}

/// The operands go first, since after a fault they may be anything.
fn stop(p: &mut Assembler, places: Places) {
    let [short, set, done] = p.labels();
    p.on_interrupt(Interrupt::Stopped, Task::Scheduling);
    p.at(places.stop).step().eval(0).put(Output::Continuation);
    operands::clear(p);
    p.step().put(Output::Value);
    p.step().set(A, Input::Trial);
    p.step().eval(Input::Lock);
    p.step().eval(A);
    p.step().unless(Zero, short);
    p.step().jump(set);
    p.at(short).step().eval(Patience - MOST_PATIENCE);
    p.step()
        .unless(Negative, done)
        .eval(Patience + PATIENCE_STEP);
    p.at(set).step().share(Patience);
    p.at(done).step().put(Output::Unlock);
    evict_to(p, Reason::Stop, places);
}

/// Makes `VALUE` an atom that a hole can be an indirection to.
fn share_value(p: &mut Assembler) {
    let [unboxed, add, done] = p.labels();
    p.step().eval(Input::Continuation & mask(UNBOXED));
    p.step().unless(Zero, unboxed).eval(VALUE);
    p.step().unless(Pointer, done).eval(Atom::SHARED.offset);
    p.step().set(T, bitmap_bit(Last));
    p.step().eval(VALUE & T);
    p.step().unless(Zero, done);
    p.step().jump(add);

    p.at(unboxed).step().act(TakeFields).eval(Atom::WIDE.offset);
    p.step().set(T, bitmap_bit(Last));
    p.step().eval(Input::Id).to(Target::Header);
    p.step().set(A, VALUE & T);
    allocate(p, VALUE);
    p.step().eval(A);
    p.step().when(Zero, done).eval(Atom::FAR_WIDE.offset);
    p.step().set(T, bitmap_bit(Last));
    p.at(add).step().set(VALUE, VALUE + T);
    p.at(done);
}

/// Pops an update frame, makes its hole an indirection to `VALUE`, and wakes those that waited.
fn fill_hole(p: &mut Assembler) {
    let (hole, waiter, next) = (A, B, D);
    let [wake, done] = p.labels();
    read(p, LINK);
    operands::keep_fields(p, [hole, LINK]);
    p.step().set(MORE, Header);
    p.step().eval(Input::Lock);
    read(p, hole);
    p.step().set(waiter, Field1);
    compose(p, [VALUE]);
    p.step().eval(hole).write();
    p.step().eval(waiter);
    p.at(wake).step().unless(Pointer, done);
    read(p, waiter);
    p.step().set(next, Field1);
    p.step().eval(Ready).to(Target::Field1);
    p.step().eval(waiter).write().share(Ready);
    change_signals(p, WORK, HUNGRY);
    p.step().jump(wake).set(waiter, next);
    p.at(done).step().put(Output::Unlock);
}

/// Saves the thread's context. That waits at the hole, or joins the ready threads, or waits in no
/// list until the thread is needed.
fn suspend(p: &mut Assembler, places: Places) {
    let (saved, hole, next, context) = (A, B, D, E);
    let [ready, listed] = p.labels();
    p.step().counts(Event::ThreadSuspended);
    operands::save(p, saved);
    p.step().eval(SP - 1);
    p.step().set(context, FarPointer);
    p.step().set(hole, 0);
    p.step().set(next, Input::Lock);

    p.step().eval(REASON ^ Reason::Park as usize);
    p.step()
        .when(Zero, listed)
        .eval(REASON ^ Reason::Block as usize);
    p.step().unless(Zero, ready);
    // The hole may have had its result since the eviction began.
    read(p, VALUE);
    compare_kind(p, NodeKind::Hole);
    p.step().unless(Zero, ready).eval(Field0);
    p.step().unless(Far, ready).set(next, Field1);
    p.step().eval(context).to(Target::Field1);
    p.step().jump(listed).set(hole, VALUE).write();

    p.at(ready).step().set(next, Ready);
    p.step().eval(context).share(Ready);
    change_signals(p, WORK, HUNGRY);

    compose(p.at(listed), [THREAD, next, saved]);
    p.step().eval(Input::Continuation).to(Target::Header);
    allocate(p, context);
    compose(p, [context, hole]);
    p.step().jump(places.schedule).eval(THREAD).write();
}
