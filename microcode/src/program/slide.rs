//! The second half of a major collection: slides the marked lines down, in their order.
//!
//! A line's new place is the count of marks below its own, so no line needs a forwarding address. The
//! bitmap's field 1 has that count for every 32nd line. This is the method of Abuaiadh, Ossia, Petrank
//! and Silbershtein, "An efficient parallel heap compaction algorithm" (2004), without its threads.

use reduceron_formats::{BITMAP_SPAN, Config};

use super::mark::{bitmap_bit, bitmap_line, read_lowest};
use super::{BASE, FIELDS, KEPT_FIELDS, SP, T, TOP};
use crate::Condition::{Far, Negative, Zero};
use crate::Source::{Field0, Field1, Header, Last, Ones};
use crate::assembler::{Assembler, Expression, Register};
use crate::{Op, Target};

/// With `KEPT_FIELDS`, the line that is being moved, while a line of the bitmap takes its place.
const KEPT_HEADER: Register = Register(8);
/// The line of the bitmap that the next two registers stand for.
const CURRENT: Register = Register(9);
pub const MARKS: Register = Register(10);
const BELOW: Register = Register(11);
/// The first of the 32 lines that are being moved, and the marks of those that are left.
const FROM: Register = Register(12);
const LEFT: Register = Register(13);
const TO: Register = Register(14);

/// Also corrects the pointers on the spilled stack.
pub fn live_lines(p: &mut Assembler, config: &Config) {
    let [span, line, moves, next_span, roots, root] = p.labels();
    count_marks(p, config);
    p.step().set(CURRENT, 0);
    p.step().set(TO, BASE);
    p.step().set(FROM, BASE);

    p.at(span).step().eval(FROM - TOP);
    p.step()
        .unless(Negative, roots)
        .eval(bitmap_line(FROM, config))
        .read();
    p.step();
    p.step().set(LEFT, Field0);
    p.at(line).step().when(Zero, next_span);
    read_lowest(p, LEFT, FROM);
    move_line(p.at(moves), config);
    p.step().jump(line).eval(LEFT);
    p.at(next_span)
        .step()
        .jump(span)
        .set(FROM, FROM + BITMAP_SPAN);

    // Each line of the stack is moved onto itself. With no marks left, it then comes back here.
    p.at(roots).step().eval(TO - SP);
    p.step().unless(Negative, root).set(LEFT, 0);
    p.step().set(TOP, TO);
    p.step().set(TO, SP);
    p.at(root).step().eval(TO - config.far_stack_base());
    p.step().unless(Zero, moves).eval(TO).read();
}

fn count_marks(p: &mut Assembler, config: &Config) {
    let [next] = p.labels();
    p.step().set(BELOW, 0);
    p.step().set(FROM, 0);
    p.at(next).step().set(T, bitmap_line(FROM, config)).read();
    p.step().set(FROM, FROM + BITMAP_SPAN);
    p.step().eval(BELOW).to(Target::Field1);
    p.step().eval(T).write();
    p.step().eval(Field0);
    p.step().set(BELOW, Ones + BELOW);
    p.step().eval(FROM - TOP);
    p.step().when(Negative, next);
}

/// Corrects the pointers of the line that is being read, and writes it at `TO`.
fn move_line(p: &mut Assembler, config: &Config) {
    p.step();
    for (field, target) in FIELDS {
        let [current, done] = p.labels();
        p.step().eval(field);
        p.step()
            .unless(Far, done)
            .set(T, bitmap_line(field, config));
        p.step().eval(T - CURRENT);
        p.step().when(Zero, current).eval(bitmap_bit(field));
        load_bitmap_line(p);
        p.step().eval(bitmap_bit(field));
        p.at(current).step().eval(Last - 1);
        p.step().eval(Last & MARKS);
        p.step().set(T, Ones + BELOW);
        p.step()
            .eval(Expression::new(field, Op::Readdress, T))
            .to(target);
        p.at(done);
    }
    p.step().eval(TO).write();
    p.step().set(TO, TO + 1);
}

/// Makes line `T` of the bitmap the current one, and keeps the pager's line.
fn load_bitmap_line(p: &mut Assembler) {
    for (kept, (field, _)) in KEPT_FIELDS.into_iter().zip(FIELDS) {
        p.step().set(kept, field);
    }
    p.step().set(CURRENT, T).read();
    p.step().set(KEPT_HEADER, Header);
    p.step().set(MARKS, Field0);
    p.step().set(BELOW, Field1);
    p.step().eval(KEPT_HEADER).to(Target::Header);
    for (kept, (_, target)) in KEPT_FIELDS.into_iter().zip(FIELDS) {
        p.step().eval(kept).to(target);
    }
}
