//! The first half of a major collection: marks each far line that the spilled stack leads to.
//!
//! A line of the bitmap has the marks of 32 lines in field 0. The work list is the top half of the
//! emptied heap. When that is full, a line's bit is set in field 2 as well, and found there later.

use reduceron_formats::{Atom, BITMAP_SPAN, Config};

use super::{BASE, KEPT_FIELDS, SP, T, TOP, selectors};
use crate::Condition::{Far, Negative, Pointer, Selector, Zero};
use crate::Source::{Empty, Field0, Field1, Field2, Last, Ones};
use crate::assembler::{Assembler, Expression, Label, Register, Step};
use crate::{Action, Op, Target};

/// The fields of the line that is being scanned.
const CHILDREN: [Register; 3] = KEPT_FIELDS;
/// The line of the bitmap that the next two registers stand for.
const CURRENT: Register = Register(8);
const MARKS: Register = Register(9);
const DROPPED: Register = Register(10);
/// The top of the work list, or 0.
pub const NEXT: Register = Register(11);
/// The cell above the rest of the work list.
const DEPTH: Register = Register(12);
const ROOT: Register = Register(13);
/// No line below this one has been dropped.
const RESCAN: Register = Register(14);
/// The line that is about to be scanned.
pub const HERE: Register = Register(15);
/// The bit of the child that is being visited.
const BIT: Register = HERE;

pub fn bitmap_line(line: impl Into<Expression>, config: &Config) -> Expression {
    Expression::new(line, Op::BitmapLine, config.far_stack_base())
}

pub fn bitmap_bit(line: impl Into<Expression>) -> Expression {
    Expression::new(line, Op::BitmapBit, 0)
}

/// Clears the lowest set bit of `bits`, and starts to read the line that it stands for, given that
/// bit 0 stands for `first`.
pub fn read_lowest(p: &mut Assembler, bits: Register, first: Register) -> Step<'_> {
    p.step().set(T, bits - 1);
    p.step().set(bits, T & bits);
    p.step().eval(T ^ bits);
    p.step().set(HERE, Ones + first).read()
}

pub fn live_lines(p: &mut Assembler, config: &Config) {
    let [scan, descend, roots, rescan, found, done] = p.labels();
    let [selector, shortened, scan_rest] = p.labels();
    let (visits, returns): ([Label; 3], [Label; 3]) = (p.labels(), p.labels());
    let floor = config.static_room();
    clear_bitmap(p, config);
    p.step().set(T, config.far_stack_base());
    load(p);
    p.step().set(DEPTH, floor);
    p.step().set(RESCAN, TOP + BITMAP_SPAN);
    p.step().jump(roots).set(ROOT, SP);

    // The last child is visited first, so that the first is scanned next, as the heap is laid out.
    p.at(descend).step().set(HERE, Last).read();
    p.at(scan).step().set(NEXT, 0);
    p.step().when(Selector, selector).set(CHILDREN[0], Field0);
    p.at(scan_rest).step().set(CHILDREN[1], Field1);
    p.step().set(CHILDREN[2], Field2);
    let after = |index: usize| index.checked_sub(1).map_or(NEXT, |index| CHILDREN[index]);
    for index in (0..CHILDREN.len()).rev() {
        p.step().when(Pointer, visits[index]).eval(after(index));
        p.at(returns[index]);
    }
    p.step().when(Pointer, descend);
    p.step().eval(DEPTH - floor);
    p.step().when(Zero, roots).eval(DEPTH - 1);
    p.step().set(DEPTH, Last);
    p.step().act(Action::TakeNode);
    p.step().jump(scan).set(HERE, Field0).read();

    selectors::shorten_chain(p.at(selector), shortened);
    p.at(shortened).step().eval(HERE).read();
    p.step().set(NEXT, 0);
    p.step().jump(scan_rest).set(CHILDREN[0], Field0);

    p.at(roots).step().eval(ROOT - config.far_stack_base());
    p.step().when(Zero, rescan);
    p.step().set(ROOT, ROOT + 1);
    p.step().jump(scan).set(HERE, Last - 1).read();

    p.at(rescan).step().eval(RESCAN - TOP);
    p.step()
        .unless(Negative, done)
        .set(T, bitmap_line(RESCAN, config));
    save(p);
    load(p);
    p.step().unless(Zero, found);
    p.step().jump(rescan).set(RESCAN, RESCAN + BITMAP_SPAN);
    read_lowest(p.at(found), DROPPED, RESCAN).jump(scan);

    for (index, child) in CHILDREN.into_iter().enumerate() {
        visit(
            p.at(visits[index]),
            config,
            child,
            (returns[index], after(index)),
        );
    }
    save(p.at(done));
}

/// The lines below the heap count as marked, so they are never scanned and never move.
fn clear_bitmap(p: &mut Assembler, config: &Config) {
    let [next, in_heap] = p.labels();
    p.step().eval(Empty - 1).to(Target::Indirection);
    p.step().set(T, 0);
    p.at(next).step().eval(T - BASE);
    p.step().unless(Zero, in_heap);
    p.step().to(Target::Indirection);
    p.at(in_heap).step().eval(bitmap_line(T, config)).write();
    p.step().set(T, T + BITMAP_SPAN);
    p.step().eval(T - TOP);
    p.step().when(Negative, next);
}

fn save(p: &mut Assembler) {
    p.step().eval(MARKS).to(Target::Field0);
    p.step().eval(DROPPED).to(Target::Field2);
    p.step().eval(CURRENT).write();
}

/// Makes line `T` of the bitmap the current one.
fn load(p: &mut Assembler) {
    p.step().set(CURRENT, T).read();
    p.step();
    p.step().set(MARKS, Field0);
    p.step().set(DROPPED, Field2);
}

/// Marks what `child` points at, and adds it to the work list. Goes to `back` with `then` as the result.
fn visit(p: &mut Assembler, config: &Config, child: Register, (back, then): (Label, Register)) {
    let [is_static, current, take, full, leave] = p.labels();
    p.step().eval(child);
    p.step()
        .unless(Far, is_static)
        .set(T, bitmap_line(child, config));
    p.step().eval(T - CURRENT);
    p.step().when(Zero, current).set(BIT, bitmap_bit(child));
    save(p);
    load(p);
    p.at(current).step().eval(MARKS & BIT);
    p.step().unless(Zero, leave).set(MARKS, MARKS | BIT);
    p.step().eval(NEXT);
    p.step()
        .unless(Pointer, take)
        .eval(DEPTH - config.memories.heap_nodes);
    p.step().when(Zero, full).eval(NEXT).to(Target::Indirection);
    p.step().eval(DEPTH).store();
    p.step().set(DEPTH, DEPTH + 1);
    p.at(take).step().set(NEXT, child);
    p.at(leave).step().jump(back).eval(then);

    let first_of_span = Atom::LINE.place(!(BITMAP_SPAN as u64 - 1)) as usize;
    p.at(full).step().set(DROPPED, DROPPED | BIT);
    p.step().set(T, child & first_of_span);
    p.step().eval(T - RESCAN);
    p.step().unless(Negative, leave);
    p.step().jump(leave).set(RESCAN, T);

    p.at(is_static)
        .step()
        .jump(back)
        .act(Action::MarkHandle)
        .eval(then);
}
