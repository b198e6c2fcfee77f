//! Evaluates a far selector as a major collection marks it, so that it keeps no tuple alive.
//!
//! Its field may be another selector, and so on. A first pass finds the end of that chain. A second
//! points every link at the end, so that no link is walked again. `reduceron_formats::Selector` says
//! what a selector holds.

use reduceron_formats::{Atom, Line, Selector};

use super::mark::{HERE, NEXT, bitmap_bit};
use super::{KEPT_FIELDS, T, TOP};
use crate::Condition::{self, Far, Indirection, Negative, Pointer, Zero};
use crate::Source::{Empty, FarPointer, Field0, Field1, Field2, Header, Last, Thunk};
use crate::Target;
use crate::assembler::{Assembler, Label, Register};

/// The link that has been reached.
const AT: Register = KEPT_FIELDS[0];
/// The furthest atom found so far that means the same as the first link.
pub const END: Register = KEPT_FIELDS[1];
/// A selector's mark, and then the atom that the link stands for.
const WANTED: Register = KEPT_FIELDS[2];
/// Counts the first pass's links down from `TOP`, and is negative in the second.
const FUEL: Register = NEXT;

/// The pager's line is a selector, from line `HERE`. Goes to `done` with any line.
pub fn shorten_chain(p: &mut Assembler, done: Label) {
    let [pass, link, found, second, ends, shared] = p.labels();
    p.step().set(FUEL, TOP);
    p.at(pass).step().eval(HERE);
    p.step().eval(FarPointer);

    p.at(link).step().unless(Far, ends).set(AT, Last).read();
    p.step();
    p.step().when(Indirection, found).set(WANTED, Field0);
    p.step()
        .unless(Condition::Selector, ends)
        .set(WANTED, Field1);
    select(p, ends);

    // A chain as long as the heap is a circle. It is left for reduction to report.
    p.at(found).step().set(FUEL, FUEL - 1);
    p.step().when(Zero, done);
    p.step().when(Negative, second);
    p.step().jump(link).set(END, WANTED);
    p.at(second).step().eval(END).to(Target::Indirection);
    p.step().eval(AT).write();
    p.step().jump(link).eval(WANTED);

    p.at(ends).step().eval(FUEL);
    p.step().when(Negative, done).eval(FUEL - TOP);
    p.step().when(Zero, done).eval(END);
    p.step().unless(Pointer, shared).eval(Atom::SHARED.offset);
    p.step().set(T, bitmap_bit(Last));
    p.step().eval(END & T);
    p.step().unless(Zero, shared);
    p.step().set(END, END + T);
    p.at(shared).step().jump(pass).set(FUEL, Empty - 1);
}

/// Puts the field that the pager's line selects in `WANTED`, or goes to `not_yet`.
fn select(p: &mut Assembler, not_yet: Label) {
    let [tuple, node, field, chosen] = p.labels();
    let [links, place] =
        [Selector::LINKS, Selector::FIELD].map(|bits| bits.place(u64::MAX) as usize);
    p.step().eval(Atom::SHARED.offset);
    p.step().set(T, bitmap_bit(Last));
    p.step().eval(Field0);
    p.at(tuple).step().unless(Far, not_yet).read();
    p.step();
    p.step().when(Indirection, tuple).eval(Field0);
    p.step().eval(Header & Line::KIND.place(u64::MAX) as usize);
    // With the mark's low bits for its address, `Thunk` differs from the mark only in being shared,
    // unless the ids differ too.
    p.step()
        .unless(Zero, not_yet)
        .eval(WANTED & (links | place));
    p.step().eval(Thunk ^ WANTED);
    p.step().eval(Last ^ T);
    p.step().unless(Zero, not_yet).eval(WANTED & links);

    p.at(node).step().when(Zero, field).eval(Field2);
    p.step().unless(Far, not_yet).read();
    p.step()
        .set(WANTED, WANTED - Selector::LINKS.place(1) as usize);
    p.step().jump(node).eval(WANTED & links);

    p.at(field).step().set(T, WANTED & place);
    p.step().when(Zero, chosen).set(WANTED, Field0);
    p.step().eval(T - 1);
    p.step().when(Zero, chosen).set(WANTED, Field1);
    p.step().set(WANTED, Field2);
    p.at(chosen);
}
