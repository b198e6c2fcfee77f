//! The pager's routines. `docs/far-memory.md` explains the design that they carry out.

mod cores;
mod evict;
mod fetch;
mod mark;
mod selectors;
mod slide;
mod stacks;

use reduceron_formats::{Atom, Config, LINE_FIELDS};

use crate::assembler::{Assembler, Label, Register};
use crate::{Action, Condition, MAX_INSTRUCTIONS, Program, REGISTERS, Source, Target, Task, flag};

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
        if config.has_several_cores() {
            cores::routines(p, config);
            let program = assembler.finish();
            assert!(program.instructions.len() <= 2 * MAX_INSTRUCTIONS);
            assert!(program.entries.iter().all(|&it| it < MAX_INSTRUCTIONS));
            return program;
        }
        let [make_room, finish] = p.labels();
        let exits = Exits { make_room, finish };
        fetch::node(p, config, exits);
        fetch::template(p, config);
        evict::routines(p, config, exits);
        stacks::refill_frames(p, config, exits);
        stacks::refill_updates(p, config, exits);
        set_flags_and_resume(p.at(finish), config);
        let program = assembler.finish();
        assert!(program.instructions.len() <= MAX_INSTRUCTIONS);
        program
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
        [(1, 4), (1, 6), (1, 8), (4, 6)]
            .into_iter()
            .map(|(cores, registers)| {
                let text = format!(
                    "cores = {cores}\nfar.lines = 2097152\ngeometry.registers = {registers}"
                );
                Program::new(&Config::from_toml(&text, "ulx3s-85f").unwrap())
            })
    }

    /// The places of the instructions that can follow the one at `index`.
    pub fn successors(program: &Program, index: usize) -> impl Iterator<Item = usize> + use<> {
        let instruction = program.instructions[index];
        let is_decided = instruction.condition == Condition::Never;
        let goes_on = instruction.action != Action::Resume && !(is_decided && instruction.negated);
        let jumps = !is_decided || instruction.negated;
        let places = [
            goes_on.then_some(index + 1),
            jumps.then_some(program.jump_from(index)),
        ];
        places.into_iter().flatten()
    }

    /// Each instruction, with each that can follow it.
    fn neighbours(program: &Program) -> Vec<(Instruction, Instruction)> {
        let all = &program.instructions;
        let pairs = |index| successors(program, index).map(move |next| (all[index], all[next]));
        (0..all.len()).flat_map(pairs).collect()
    }

    /// The registers that some way through a routine reads before it sets them.
    fn inputs(routine: fn(&mut Assembler, &Config)) -> Vec<u8> {
        let mut p = Assembler::new();
        routine(&mut p, &Config::default());
        p.step().act(Action::Resume);
        let program = p.finish();
        let is_input = |&register: &u8| {
            let (register, mut waiting) = (usize::from(register), vec![0]);
            let mut seen = vec![false; program.instructions.len()];
            while let Some(index) = waiting.pop() {
                let it = program.instructions[index];
                if (it.source == Source::Register && it.a_register.index() == register)
                    || (it.takes_register && it.second.index() == register)
                {
                    return true;
                }
                let sets = it.sets_register && it.result_register.index() == register;
                if !sets && !std::mem::replace(&mut seen[index], true) {
                    waiting.extend(successors(&program, index));
                }
            }
            false
        };
        (0..REGISTERS as u8).filter(is_input).collect()
    }

    #[test]
    fn neither_half_of_a_major_collection_reads_what_the_other_left() {
        // `END` is read only once the fuel shows that it is set, and `MARKS` only once `CURRENT` does.
        assert_eq!(
            inputs(mark::live_lines),
            [SP, BASE, selectors::END, TOP].map(|it| it.0)
        );
        assert_eq!(
            inputs(slide::live_lines),
            [SP, BASE, TOP, slide::MARKS].map(|it| it.0)
        );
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
