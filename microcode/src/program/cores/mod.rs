//! The pager's routines for a machine with several cores. `docs/parallel.md` explains the design.
//!
//! A chip holds part of one *thread*, and an eviction moves all of that to far memory. So an eviction
//! is how a core offers its sparks, publishes its results, and leaves one thread for another.
//!
//! The threads meet in lines that only the holder of the hub's lock may change:
//!
//! | Line | Field 0 | Field 1 | Field 2 |
//! |---|---|---|---|
//! | A hole that a core *holds* | Its remembered cell | The core's number | |
//! | A hole whose update frame is spilled | Its thread | The contexts that wait for it | |
//! | A hole between those two states, or the permit | 0 | | |
//! | A hole that stands for a fault | -1 | The stop | |
//! | A running thread | Its core's number | | Its operands, during a major collection |
//! | A suspended thread | Its context | The hole that it waits for, or 0 | |
//! | A context | Its thread | The next in its list | Its operands, or 0 once it is resumed |
//! | A place in the queue of sparks | A spark, or 0 | The next place | |
//!
//! The one exception is a hole that a core holds. No other core writes to that, so its eviction
//! takes no lock.

mod claim;
mod evict;
mod operands;
mod room;
mod schedule;
mod sparks;
#[cfg(test)]
mod tests;
mod threads;

use reduceron_formats::{Config, Field, Line, NodeKind, StopCode};

use super::{LINK, T, VALUE, fetch};
use crate::Condition::Pointer;
use crate::Source::{FarPointer, Header, Last, Value};
use crate::assembler::{Assembler, Label, Register};
use crate::{Action, Input, Output, STOP_CODE, Target, Task, flag};

// These two last from one routine to the next, as `SP` does. Here that is the end of the core's block.
/// The core's thread, or 0 until its first eviction.
const THREAD: Register = Register(8);
/// Points at the top spilled frame, or is 0.
const FRAMES: Register = Register(9);
/// What follows this eviction.
const REASON: Register = Register(10);
// Each routine names these five for itself.
const A: Register = Register(11);
const B: Register = Register(12);
const C: Register = Register(13);
const D: Register = Register(14);
const E: Register = Register(15);

/// Why a core evicts.
#[derive(Clone, Copy)]
enum Reason {
    /// After these two its thread goes on.
    Room,
    FullStack,
    /// Its value is a hole.
    Block,
    /// Its value is the permit.
    Park,
    /// Its value is the result of a hole that other threads wait for.
    Settle,
    Stop,
}

/// The places that several routines go to.
#[derive(Clone, Copy)]
struct Places {
    /// Evicts, and then does what `REASON` says.
    evict: Label,
    /// The same, for `Reason::Room`.
    make_room: Label,
    /// The same, just after a collection.
    evict_marked: Label,
    /// Evicts if the collection that has just ended found the heap half full.
    decide: Label,
    /// These three follow an eviction.
    suspend: Label,
    settle: Label,
    stopped: Label,
    /// Ends a spark with [`Input::Fault`].
    stop: Label,
    /// Stops the machine with the last result.
    halt: Label,
    /// Finds the core a thread. It must hold the lock.
    schedule: Label,
    /// Waits for work.
    sleep: Label,
    /// Makes sure of room for the next eviction, and then goes to `finish`.
    reserve: Label,
    /// Asks for a major collection, with the lock held.
    ask_to_collect: Label,
    /// Takes part in one.
    collect: Label,
    /// Sets the flags, and resumes with `VALUE`.
    finish: Label,
    /// Resumes with the core's own value.
    resume: Label,
}

pub fn routines(p: &mut Assembler, config: &Config) {
    let [evict, make_room, suspend, settle, stopped, schedule] = p.labels();
    let [sleep, reserve, ask_to_collect, collect, finish, resume] = p.labels();
    let [evict_marked, decide, stop, halt] = p.labels();
    let places = Places {
        evict,
        make_room,
        evict_marked,
        decide,
        stop,
        halt,
        suspend,
        settle,
        stopped,
        schedule,
        sleep,
        reserve,
        ask_to_collect,
        collect,
        finish,
        resume,
    };
    fetch::template(p, config);
    claim::fetch(p, config, places);
    claim::update(p, config, places);
    evict::routines(p, config, places);
    operands::refill_frame(p, places);
    sparks::routines(p, config, places);
    threads::routines(p, places);
    schedule::routines(p, places);
    room::routines(p, config, places);
    set_flags_and_resume(p, places);

    let [halted] = p.labels();
    p.at(halt).step().put(Output::Stop);
    p.at(halted).step().jump(halted);
}

fn set_flags_and_resume(p: &mut Assembler, places: Places) {
    let [no_frames, no_updates] = p.labels();
    p.task = Task::Refill;
    p.at(places.finish).step().eval(FRAMES);
    p.step().unless(Pointer, no_frames).set(T, flag::EVICTED);
    p.step().set(T, T | flag::FRAMES_SPILLED);
    p.at(no_frames).step().eval(LINK);
    p.step().unless(Pointer, no_updates).eval(T);
    p.step().eval(T | flag::UPDATES_SPILLED);
    p.at(no_updates).step().to(Target::Flags);
    p.step().eval(VALUE);
    p.step().act(Action::Resume);

    p.at(places.resume).step().eval(Value);
    p.step().act(Action::Resume);
}

/// A constant with just these bits set.
const fn mask(field: Field) -> usize {
    field.place(u64::MAX) as usize
}

/// The header of a line of this kind, with id 0.
const fn header(kind: NodeKind) -> usize {
    Line::KIND.place(kind as u64) as usize
}

/// Gives 0 if the line is of this kind.
fn compare_kind(p: &mut Assembler, kind: NodeKind) {
    p.step().eval(Header & mask(Line::KIND));
    p.step().eval(Last ^ header(kind));
}

/// Reads the line that a register points at. The next instruction sees it.
fn read(p: &mut Assembler, pointer: Register) {
    p.step().eval(pointer).read();
    p.step();
}

/// Makes the line the values of these registers.
fn compose<const N: usize>(p: &mut Assembler, registers: [Register; N]) {
    let targets = [Target::Indirection, Target::Field1, Target::Field2];
    for (register, target) in registers.into_iter().zip(targets) {
        p.step().eval(register).to(target);
    }
}

/// Writes the line at the end of the core's block, and points `pointer` at it.
fn allocate(p: &mut Assembler, pointer: Register) {
    super::evict::push(p.step());
    p.step().set(pointer, FarPointer);
}

/// A stop in the first template, as [`Output::Stop`] takes it.
const fn stop_with(code: StopCode) -> usize {
    STOP_CODE.place(code as u64) as usize
}

/// The core must hold the lock.
fn change_signals(p: &mut Assembler, set: usize, clear: usize) {
    p.step().eval(Input::Signals | (set | clear));
    p.step().eval(Last ^ clear).put(Output::Signals);
}
