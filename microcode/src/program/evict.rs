//! Eviction: moves everything that is alive on the chip to far memory, the stacks included.
//!
//! The collector has given each live cell a line as it marked it, so the nodes land in depth-first
//! order, and pointers to them can be translated before they are written.

use reduceron_formats::Config;

use super::{BASE, Exits, INDEX, LINK, REMEMBERED, SP, T, TOP, VALUE, mark, slide, stacks};
use crate::Action::{Clear, Collect, Drain, Resume, TakeNode, Translate};
use crate::Condition::{ArraysAsked, Evicted, Negative, NoCells, Swept};
use crate::Source::{Field0, Field1, HeapTop, Home, Last, NextCell, Statics, Survivors, Value};
use crate::assembler::{Assembler, Label, Register, Step};
use crate::{Action, Target, Task, Trap, flag};

pub fn routines(p: &mut Assembler, config: &Config, exits: Exits) {
    let [evict, started, major, restore] = p.labels();
    decide(p.on(Trap::Collected, Task::Decision), config, evict);

    p.on(Trap::StackFull, Task::Eviction).at(exits.make_room);
    mark_chip(p);
    p.at(evict)
        .step()
        .when(Evicted, started)
        .set(TOP, HeapTop - 1);
    p.step().set(BASE, HeapTop);
    p.step().set(SP, config.far_stack_base());
    p.step().set(LINK, 0);
    p.step().set(REMEMBERED, 0);

    ordinary_cells(p.at(started));
    remembered_cells(p, config);
    each_static(p, |p| {
        p.step().act(TakeNode);
        p.step().act(Translate).store();
    });
    stacks::spill_updates(p, config);
    stacks::spill_frames(p, config);
    save_operands(p, config);
    p.step()
        .act(Clear)
        .set(REMEMBERED, 0)
        .to(Target::Remembered);
    p.step().set(TOP, TOP + 1).to(Target::HeapTop);

    // The array unit frees the handles that a collection does not reach, and far nodes may have some.
    p.step().when(ArraysAsked, major).eval(SP - TOP);
    p.step().eval(Last - config.eviction_lines());
    p.step().unless(Negative, restore);
    major_collection(p.at(major), config, restore);

    p.task = Task::Eviction;
    restore_operands(p.at(restore), config);
    p.step().jump(exits.finish);
}

/// Collects, which gives each live cell its line.
pub fn mark_chip(p: &mut Assembler) {
    let [drain] = p.labels();
    p.at(drain).step().unless(Swept, drain).act(Drain);
    p.step().act(Collect);
    // The last cell to be marked gets its line a step late.
    p.step();
}

/// Evicts when the last collection found the heap half full. The first eviction waits for three
/// quarters, since a program that fits on the chip is quickest if it stays there.
pub fn decide(p: &mut Assembler, config: &Config, evict: Label) {
    let [first, compare] = p.labels();
    let nodes = config.memories.heap_nodes;
    p.step().set(T, Survivors);
    p.step().unless(Evicted, first).set(T, T + T);
    p.step().when(ArraysAsked, evict).eval(Statics + T);
    p.step()
        .jump(compare)
        .eval(Last - (nodes - config.remembered_cells()));

    // Four times the survivors, and three times the static nodes.
    p.at(first).step().set(T, Statics + T);
    p.step().set(T, T + T);
    p.step().eval(Statics + T);
    p.step().eval(Last - 3 * nodes);
    p.at(compare).step().unless(Negative, evict).eval(Value);
    p.step().act(Resume);
}

/// Each node is read while the one before it is written.
fn ordinary_cells(p: &mut Assembler) {
    let [next, last, done] = p.labels();
    p.step().when(NoCells, done).eval(NextCell);
    p.step();
    p.at(next)
        .step()
        .when(NoCells, last)
        .act(TakeNode)
        .eval(NextCell);
    p.step().jump(next).act(Translate).set(TOP, TOP + 1).write();
    p.at(last).step().act(Translate).set(TOP, TOP + 1).write();
    p.at(done);
}

/// They go back to the lines that they came from.
pub fn remembered_cells(p: &mut Assembler, config: &Config) {
    let [next, done] = p.labels();
    p.at(next).step().set(REMEMBERED, REMEMBERED - 1);
    p.step()
        .when(Negative, done)
        .eval(REMEMBERED ^ (config.memories.heap_nodes - 1));
    p.step();
    p.step().act(TakeNode).eval(Home);
    p.step().jump(next).act(Translate).write();
    p.at(done);
}

/// Runs `body` for each static node, from the last down. Its first step can take the node.
fn each_static(p: &mut Assembler, body: impl FnOnce(&mut Assembler)) {
    let [next, done] = p.labels();
    p.step().set(INDEX, Statics - 1);
    p.at(next).step().when(Negative, done);
    body(p);
    p.step().jump(next).set(INDEX, INDEX - 1);
    p.at(done);
}

/// Writes the line below the spilled stack's top.
pub fn push(step: Step<'_>) -> Step<'_> {
    step.set(SP, SP - 1).write()
}

/// Reads the line at `cursor`, and moves past it.
pub fn pop(p: &mut Assembler, cursor: Register) {
    p.step().eval(cursor).read();
    p.step().set(cursor, cursor + 1);
}

/// Puts them on the spilled stack, where a major collection finds them.
fn save_operands(p: &mut Assembler, config: &Config) {
    for part in (0..config.geometry.frame_lines()).rev() {
        p.step().act(Action::TakeRegisters).part(part);
        push(p.step().act(Translate));
    }
    p.step().act(Action::TakeFields);
    push(p.step().act(Translate));
    p.step().eval(Value).to(Target::Indirection);
    p.step().eval(LINK).to(Target::Field1);
    push(p.step().act(Translate));
}

fn restore_operands(p: &mut Assembler, config: &Config) {
    pop(p, SP);
    p.step().set(VALUE, Field0);
    p.step().set(LINK, Field1);
    pop(p, SP);
    p.step().act(Action::PutFields);
    stacks::restore_registers(p, config, SP);
}

/// Marks and slides the far heap. The static nodes wait on the spilled stack meanwhile, which is then
/// the only root.
fn major_collection(p: &mut Assembler, config: &Config, restore: Label) {
    let [by_stack, stop] = p.labels();
    p.task = Task::MajorCollection;
    each_static(p, |p| {
        push(p.step().act(TakeNode));
    });
    mark::live_lines(p, config);
    slide::live_lines(p, config);
    p.step().eval(TOP).to(Target::HeapTop);
    p.step().set(T, Statics - 1);
    each_static(p, |p| {
        pop(p, SP);
        p.step().eval(T - INDEX).store();
    });

    p.step().eval(SP - TOP);
    p.step()
        .eval(Last - (config.eviction_lines() + config.least_free_lines()));
    p.step().unless(Negative, restore).eval(SP + TOP);
    // The fault names whichever of the two is the larger.
    p.step().eval(Last - config.far_stack_base());
    p.step().when(Negative, by_stack);
    p.step()
        .jump(stop)
        .eval(flag::HEAP_EXHAUSTED)
        .to(Target::Flags);
    p.at(by_stack)
        .step()
        .eval(flag::STACK_EXHAUSTED)
        .to(Target::Flags);
    p.at(stop).step().jump(stop);
}
