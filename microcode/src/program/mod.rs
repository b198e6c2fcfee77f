//! The pager's routines. `docs/far-memory.md` explains the design that they carry out.

mod evict;
mod fetch;
mod mark;
mod selectors;
mod slide;
mod stacks;

use reduceron_formats::{Atom, Config, LINE_FIELDS};

use crate::assembler::{Assembler, Label, Register};
use crate::{Action, Condition, Program, REGISTERS, Source, Target, Task, flag};

// These registers last from one routine to the next. The first eviction sets them.
/// The lowest line of the spilled stack.
const SP: Register = Register(0);
/// The first line of the far heap.
const BASE: Register = Register(1);
/// How many remembered cells are in use.
const REMEMBERED: Register = Register(2);
/// Points at the top spilled update frame, or is 0.
const LINK: Register = Register(3);

/// What `finish` makes the core's value.
const VALUE: Register = Register(4);
/// Means nothing from one part of a routine to the next.
const T: Register = Register(5);
/// The last line of the far heap that an eviction has written. Once that is over, and so throughout
/// a major collection, it is the first line past the heap.
const TOP: Register = Register(6);
/// Counts the turns of a loop. Each file names the registers above this for itself.
const INDEX: Register = Register(7);

/// Marking and sliding keep a line's fields here. By then `LINK` and `VALUE` are on the spilled stack.
const KEPT_FIELDS: [Register; LINE_FIELDS] = [LINK, VALUE, INDEX];

const FIELDS: [(Source, Target); LINE_FIELDS] = [
    (Source::Field0, Target::Field0),
    (Source::Field1, Target::Field1),
    (Source::Field2, Target::Field2),
];

/// The places that several routines go to.
#[derive(Clone, Copy)]
struct Exits {
    /// Collects, and evicts whatever is alive. Whatever trap led here then comes again.
    make_room: Label,
    /// Sets the flags, and resumes.
    finish: Label,
}

impl Program {
    /// `config` must have far memory.
    pub fn new(config: &Config) -> Self {
        let mut assembler = Assembler::new();
        let p = &mut assembler;
        let [make_room, finish] = p.labels();
        let exits = Exits { make_room, finish };
        fetch::node(p, config, exits);
        fetch::template(p, config);
        evict::routines(p, config, exits);
        stacks::refill_frames(p, config, exits);
        stacks::refill_updates(p, config, exits);
        set_flags_and_resume(p.at(finish), config);
        assembler.finish()
    }

    /// From the registers between two routines: the lowest line of the spilled stack, and the
    /// pointer to the top spilled update frame.
    pub fn spilled(registers: &[Atom; REGISTERS]) -> (usize, Atom) {
        let [sp, link] = [SP, LINK].map(|register| registers[usize::from(register.0)]);
        (sp.line(), link)
    }
}

fn set_flags_and_resume(p: &mut Assembler, config: &Config) {
    let [no_frames, no_updates] = p.labels();
    p.task = Task::Decision;
    p.step().eval(SP - config.far_stack_base());
    p.step()
        .when(Condition::Zero, no_frames)
        .set(T, flag::EVICTED);
    p.step().set(T, T | flag::FRAMES_SPILLED);
    p.at(no_frames).step().eval(LINK);
    p.step()
        .unless(Condition::Pointer, no_updates)
        .eval(T)
        .to(Target::Flags);
    p.step().eval(T | flag::UPDATES_SPILLED).to(Target::Flags);
    p.at(no_updates).step().eval(VALUE);
    p.step().act(Action::Resume);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Access, Instruction};

    fn programs() -> impl Iterator<Item = Program> {
        [4, 6, 8].into_iter().map(|registers| {
            let text = format!("far.lines = 2097152\ngeometry.registers = {registers}");
            Program::new(&Config::from_toml(&text, "ulx3s-85f").unwrap())
        })
    }

    /// Each instruction, with each that can follow it.
    fn neighbours(program: &Program) -> Vec<(Instruction, Instruction)> {
        let mut pairs = Vec::new();
        for (index, &first) in program.instructions.iter().enumerate() {
            let is_decided = first.condition == Condition::Never;
            let goes_on = first.action != Action::Resume && !(is_decided && first.negated);
            let jumps = !is_decided || first.negated;
            let places = [
                goes_on.then_some(index + 1),
                jumps.then(|| first.jump.index()),
            ];
            pairs.extend(
                places
                    .into_iter()
                    .flatten()
                    .map(|at| (first, program.instructions[at])),
            );
        }
        pairs
    }

    #[test]
    fn no_access_is_left_over_for_the_core_or_meets_a_translation() {
        for (first, next) in programs().flat_map(|program| neighbours(&program)) {
            let is_clear = !matches!(next.action, Action::Translate | Action::Collect);
            assert!(
                first.access == Access::Idle || is_clear,
                "{first:?} {next:?}"
            );
            assert!(first.access == Access::Idle || first.action != Action::Enter);
        }
    }
}
