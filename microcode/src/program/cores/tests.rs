//! Rules that hold on every path through the routines. With the proof that the hub's lock has one
//! holder, they show that no two cores claim one thunk.

use reduceron_formats::{Config, Line, NodeKind};

use super::super::tests::successors;
use super::{header, mask};
use crate::{Access, Action, Condition, Input, Instruction, Op, Output, Program, Source, Target};

fn program() -> Program {
    Program::new(&Config::from_toml("cores = 4", "ulx3s-85f").unwrap())
}

/// Whether the core holds the lock as each instruction starts. Every path to it must agree.
fn holds_lock(program: &Program) -> Vec<bool> {
    let mut holds = vec![None; program.instructions.len()];
    let entries = program.entries.iter().chain(&program.interrupts);
    let mut waiting: Vec<_> = entries.map(|&entry| (entry, false)).collect();
    while let Some((place, is_held)) = waiting.pop() {
        let extension = program.extensions[place];
        // The machine may stop with the lock held or not.
        let is_held = is_held && extension.output != Output::Stop;
        if let Some(known) = holds[place].replace(is_held) {
            assert_eq!(known, is_held, "paths to instruction {place} disagree");
            continue;
        }
        let after =
            (is_held || extension.input == Input::Lock) && extension.output != Output::Unlock;
        waiting.extend(successors(program, place).map(|next| (next, after)));
    }
    let reached = holds
        .into_iter()
        .map(|it| it.expect("no instruction is dead"));
    reached.collect()
}

#[test]
fn the_hub_is_used_only_with_the_lock_and_no_core_reduces_or_sleeps_with_it() {
    let program = program();
    for (place, is_held) in holds_lock(&program).into_iter().enumerate() {
        let (action, extension) = (
            program.instructions[place].action,
            program.extensions[place],
        );
        let needs_lock = extension.input == Input::Shared
            || matches!(
                extension.output,
                Output::Shared | Output::Signals | Output::Unlock
            );
        let must_lack_it = matches!(action, Action::Resume | Action::Enter)
            || matches!(extension.input, Input::Lock | Input::Await);
        assert!(is_held || !needs_lock, "{place}");
        assert!(!is_held || !must_lack_it, "{place}");
    }
}

#[test]
fn no_port_is_read_or_left_before_what_was_put_there_shows() {
    let program = program();
    for (place, first) in program.extensions.iter().enumerate() {
        let action = program.instructions[place].action;
        let leaves = matches!(action, Action::Resume | Action::Enter | Action::Collect);
        assert!(!leaves || first.output == Output::Nowhere, "{place}");
        // An action would be repeated while its instruction is held up.
        let waits = matches!(first.input, Input::Lock | Input::Await);
        assert!(!waits || action == Action::Nothing, "{place}");
        let reads_port = program.instructions[place].source == Source::Empty;
        assert!(reads_port || first.input == Input::Zero, "{place}");

        for next in successors(&program, place) {
            let second = program.extensions[next];
            let is_early = match (first.output, second.input) {
                (Output::Shared, Input::Shared) => first.written == second.read,
                (Output::Signals, Input::Signals)
                | (Output::Standing, Input::Standing)
                | (Output::Continuation, Input::Continuation)
                | (Output::Fault, Input::Fault) => true,
                _ => false,
            };
            assert!(!is_early, "{place}");
        }
    }
}

/// Whether these jump away unless the line is a thunk. Or else the line is the thread's own hole, and
/// they jump away if another thread waits in it.
fn leaves_unless_free(steps: &[Instruction]) -> bool {
    let operation = |it: Instruction| (it.source, it.op, it.takes_register, it.second.index());
    match (steps[2].condition, steps[2].negated) {
        (Condition::Zero, true) => {
            operation(steps[0]) == (Source::Header, Op::And, false, mask(Line::KIND))
                && operation(steps[1]) == (Source::Last, Op::Xor, false, header(NodeKind::Thunk))
        }
        (Condition::Pointer, false) => operation(steps[1]) == (Source::Field1, Op::Add, false, 0),
        _ => false,
    }
}

/// A line moves into a remembered cell only by a store that is followed by `Source::Thunk`.
#[test]
fn a_line_is_read_claimed_and_written_back_in_one_holding_of_the_lock() {
    let program = program();
    let (all, holds) = (&program.instructions, holds_lock(&program));
    let is_claim = |&place: &usize| {
        all[place].access == Access::Store && all[place + 1].source == Source::Thunk
    };
    let claims: Vec<_> = (0..all.len() - 1).filter(is_claim).collect();
    assert_eq!(claims.len(), 2);
    for claim in claims {
        let read = (0..claim)
            .rfind(|&it| all[it].access == Access::Read)
            .unwrap();
        let write = (claim..all.len())
            .find(|&it| all[it].access == Access::Write)
            .unwrap();
        assert!(holds[read..=write + 1].iter().all(|&it| it));
        let address = |it: Instruction| (it.source, it.a_register, it.op, it.second);
        assert_eq!(address(all[read]), address(all[write]));
        assert!(leaves_unless_free(&all[claim - 3..claim]), "{claim}");
        // Nothing else touches the line between its arrival and the claim.
        let is_idle =
            |it: &Instruction| it.action == Action::Nothing && it.target == Target::Nowhere;
        assert!(all[read + 1..claim].iter().all(is_idle));
        // Nothing jumps in after the read.
        for from in (0..all.len()).filter(|it| !(read..write).contains(it)) {
            assert!(successors(&program, from).all(|to| !(read + 1..=write).contains(&to)));
        }
    }
}
