//! Chooses a core's next thread.
//!
//! The main thread may wait for a hole of another thread, which may wait in turn. The thread at the
//! end of that chain is the *needed* one. It changes only when a thread suspends or fills a hole that
//! others wait for, and that thread's core then comes here and takes the needed thread first. So
//! the needed thread always has a core, and no spark need ever be pre-empted.

use reduceron_formats::{Line, NodeKind, StopCode};

use super::super::{LINK, T, VALUE};
use super::{
    A, B, C, D, E, FRAMES, Places, THREAD, change_signals, compare_kind, mask, operands, read,
    stop_with,
};
use crate::Condition::{Indirection, Pointer, Zero};
use crate::Shared::{FirstSpark, LastSpark, Main, Ready};
use crate::Source::{Field0, Field1, Field2, Header, Last};
use crate::assembler::{Assembler, Label, Register};
use crate::signal::{COLLECT, HUNGRY, SOLO, WORK};
use crate::standing::{NEEDED, RUNNING, SPARK};
use crate::{Event, Input, Output, Target, Task};

/// In steps. A spark that ends sooner was not worth moving.
const TRIAL: usize = 1000;

/// What [`find_needed`] finds: the thread, and its context or its core's number.
pub const FOUND: Register = A;
const CONTEXT: Register = E;

pub fn routines(p: &mut Assembler, places: Places) {
    let [running, ready, take, spark, hungry, unlock] = p.labels();
    p.task = Task::Scheduling;
    vacate(p.at(places.schedule));
    find_needed(p, running, places);
    p.step().set(B, RUNNING | NEEDED);
    read(p, CONTEXT);
    resume_thread(p.at(take), places);

    p.at(running).step().eval(Input::Signals & SOLO);
    p.step().when(Zero, ready).set(B, RUNNING);
    // Its core may be asleep until it is needed.
    p.step().eval(CONTEXT).put(Output::Bell);
    change_signals(p, 0, WORK);
    p.step().jump(unlock);

    // A context that has been resumed as the needed thread stays in the list.
    p.at(ready).step().set(CONTEXT, Ready);
    p.step().unless(Pointer, spark);
    read(p, CONTEXT);
    p.step().eval(Field1).share(Ready);
    p.step().eval(Field2);
    p.step().when(Pointer, take);
    p.step().jump(ready);

    start_spark(p.at(spark), hungry, places);

    change_signals(p.at(hungry), HUNGRY, WORK);
    p.at(unlock).step().put(Output::Unlock);
    p.at(places.sleep).step().eval(WORK | COLLECT);
    p.step().eval(Input::Await);
    p.step().eval(Input::Signals & COLLECT);
    p.step().unless(Zero, places.collect);
    p.step().eval(Input::Lock);
    p.step().eval(Input::Signals & WORK);
    p.step().when(Zero, unlock);
    p.step().jump(places.schedule);
}

/// Leaves the core with no thread, and no roots.
pub fn vacate(p: &mut Assembler) {
    operands::clear(p);
    for register in [VALUE, LINK, FRAMES] {
        p.step().set(register, 0);
    }
    p.step().set(THREAD, 0).put(Output::Standing);
}

/// Follows the chain, with the lock held. Goes to `running` if the needed thread has a core.
///
/// A chain that meets itself is a value that depends on itself. Brent's method finds that: each
/// thread is compared with one that moves up after 1, 2, 4 and so on links.
pub fn find_needed(p: &mut Assembler, running: Label, places: Places) {
    let (earlier, span, left) = (B, C, D);
    let [double, follow, cycle, suspended] = p.labels();
    p.step().set(FOUND, Main);
    p.step().set(span, 1);
    p.at(double).step().set(earlier, FOUND);
    p.step().set(left, span);
    p.step().set(span, span + span);
    read(p.at(follow), FOUND);
    p.step().set(CONTEXT, Field0);
    p.step().unless(Pointer, running).eval(Field1);
    p.step().unless(Pointer, suspended);
    p.step().read();
    p.step();
    p.step().when(Indirection, suspended).set(FOUND, Field0);
    p.step().eval(FOUND - earlier);
    p.step().when(Zero, cycle).set(left, left - 1);
    p.step().when(Zero, double);
    p.step().jump(follow);

    p.at(cycle).step().eval(Header & mask(Line::ID));
    p.step()
        .jump(places.halt)
        .eval(Last | stop_with(StopCode::SelfDependent));
    p.at(suspended);
}

/// The line is `CONTEXT`'s, and `B` is the thread's standing, less `SPARK`.
fn resume_thread(p: &mut Assembler, places: Places) {
    let saved = A;
    let [is_main] = p.labels();
    p.step().eval(Header).put(Output::Continuation);
    p.step().set(THREAD, Field0);
    p.step().set(saved, Field2);
    p.step().eval(0).to(Target::Field2);
    p.step().eval(CONTEXT).write();
    p.step().eval(Input::Core).to(Target::Indirection);
    p.step().eval(THREAD).write();
    p.step().eval(Main - THREAD);
    p.step()
        .when(Zero, is_main)
        .eval(RUNNING | NEEDED)
        .put(Output::Unlock);
    p.step().eval(B | SPARK);
    p.at(is_main).step().put(Output::Standing);
    p.step().eval(0).put(Output::Trial);
    operands::restore(p, saved);
    p.step().jump(places.reserve);
}

/// Takes the first spark that is still a thunk. Its result goes to the first template, which is no
/// case table, so the thread then stops.
fn start_spark(p: &mut Assembler, none: Label, places: Places) {
    let [next] = p.labels();
    p.at(next).step().set(T, FirstSpark);
    p.step().eval(LastSpark - T);
    p.step().when(Zero, none);
    read(p, T);
    p.step().eval(Field1).share(FirstSpark);
    p.step().set(A, Field0);
    p.step().unless(Pointer, next);
    read(p, A);
    compare_kind(p, NodeKind::Thunk);
    p.step().unless(Zero, next);
    p.step()
        .set(VALUE, A)
        .put(Output::Unlock)
        .counts(Event::SparkRun);
    p.step().eval(mask(Line::ANY)).put(Output::Continuation);
    p.step().eval(RUNNING | SPARK).put(Output::Standing);
    p.step().jump(places.reserve).eval(TRIAL).put(Output::Trial);
}
