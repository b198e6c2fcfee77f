//! Shared far thunks: claiming one, meeting one that is claimed, and coming back to update it.

use reduceron_formats::{Config, NodeKind};

use super::super::{LINK, REMEMBERED, T, VALUE};
use super::evict::evict_to;
use super::{A, B, C, Places, Reason, compare_kind, header, read};
use crate::Action::{Enter, PushUpdate, Resume};
use crate::Condition::{Far, Indirection, Negative, Pointer, Zero};
use crate::Source::{Field0, Field1, Header, Thunk, Value};
use crate::assembler::{Assembler, Expression};
use crate::{Input, Output, Target, Task, Trap, standing};

/// Gives 0 if every remembered cell is in use.
fn free_cells(config: &Config) -> Expression {
    REMEMBERED - config.remembered_cells()
}

/// Values, indirections and unshared thunks need no lock, since no core changes them.
pub fn fetch(p: &mut Assembler, config: &Config, places: Places) {
    let [indirect, hole, lost, block, held, fault, park] = p.labels();
    let is_hole = header(NodeKind::Hole) ^ header(NodeKind::Thunk);
    p.on(Trap::FarValue, Task::Fetch)
        .step()
        .eval(free_cells(config));
    p.step().when(Indirection, indirect).act(Enter);
    p.step().when(Zero, places.make_room).eval(Header & is_hole);
    p.step().unless(Zero, hole).eval(Field0);

    // Another core may have claimed the thunk since it was read.
    p.step().eval(Input::Lock);
    p.step().eval(Value).read();
    p.step();
    compare_kind(p, NodeKind::Thunk);
    p.step().unless(Zero, lost);
    hold(p, config, Value.into());
    p.step().act(Resume);

    p.at(held).step().set(A, Field1);
    p.step().eval(Input::Core - A);
    p.step().when(Zero, indirect);
    // The core keeps asking, and answers its own bell meanwhile.
    p.task = Task::Scheduling;
    p.step().jump(places.resume).eval(A).put(Output::Bell);
    p.at(lost).step().jump(places.resume).put(Output::Unlock);

    p.task = Task::Fetch;
    p.at(indirect).step().eval(Field0);
    p.step().act(Resume);

    p.at(hole).step().when(Far, block);
    p.step().when(Pointer, held);
    p.task = Task::Scheduling;
    p.step()
        .when(Negative, fault)
        .eval(Header ^ header(NodeKind::Hole));
    p.step()
        .unless(Zero, places.resume)
        .eval(Input::Standing & standing::NEEDED);
    p.step().when(Zero, park).eval(0);
    p.step().act(Resume);

    evict_to(p.at(park), Reason::Park, places);
    evict_to(p.at(block), Reason::Block, places);
    p.at(fault).step().eval(Field1).put(Output::Fault);
    p.step().eval(Input::Standing & standing::SPARK);
    p.step().when(Zero, places.halt).eval(Field1);
    p.step().jump(places.stop);
}

/// Moves the line, which came from `home`, to the next remembered cell, and says at home that this
/// core holds it. Gives up the lock, and ends with a pointer to the cell, which is also in `T`.
fn hold(p: &mut Assembler, config: &Config, home: Expression) {
    p.step()
        .eval(REMEMBERED ^ (config.memories.heap_nodes - 1))
        .store();
    p.step().set(T, Thunk).to(Target::Field0);
    p.step().eval(home).to(Target::Home);
    p.step().eval(Input::Core).to(Target::Field1);
    p.step()
        .eval(Header | header(NodeKind::Hole))
        .to(Target::Header);
    p.step().eval(home).write();
    p.step()
        .set(REMEMBERED, REMEMBERED + 1)
        .to(Target::Remembered);
    p.step().eval(T).put(Output::Unlock);
}

/// A spilled hole stays far until its result is ready, so that other threads can wait for it there.
/// If none does, it comes back to the chip, and the spine unit updates it.
pub fn update(p: &mut Assembler, config: &Config, places: Places) {
    let (redex, below, more) = (A, B, C);
    let [awaited] = p.labels();
    p.on(Trap::NoUpdates, Task::Refill)
        .step()
        .eval(free_cells(config));
    p.step().when(Zero, places.make_room);
    read(p, LINK);
    p.step().set(below, Field1);
    p.step().set(more, Header);
    p.step().set(redex, Field0);
    p.step().eval(Input::Lock);
    read(p, redex);
    p.step().eval(Field1);
    p.step().when(Pointer, awaited);
    hold(p, config, redex.into());
    p.step().eval(more).to(Target::Header);
    p.step().eval(T);
    p.step().act(PushUpdate).set(LINK, below);
    p.step().jump(places.finish).set(VALUE, Value);

    p.at(awaited).step().put(Output::Unlock);
    evict_to(p, Reason::Settle, places);
}
