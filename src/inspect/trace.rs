//! A line for each step: its cycle, the depth of the stack, why it was spent, and on what.

use std::io;
use std::ops::Range;

use reduceron_formats::{Atom, Image};
use reduceron_sim::model::{Activity, Devices, Ending, Machine, State};

use super::names;

/// Like [`Machine::run`], and gives `show` a line for each step that overlaps `traced`.
pub fn run<D: Devices>(
    machine: &mut Machine,
    image: &Image,
    devices: &mut D,
    until: u64,
    traced: &Range<u64>,
    mut show: impl FnMut(&D, &str) -> io::Result<()>,
) -> io::Result<Ending> {
    machine.run(devices, until.min(traced.start));
    while machine.counters().cycles < traced.end && machine.can_step(until) {
        let (cycle, depth) = (machine.counters().cycles, machine.stack().len());
        let before = machine.state().clone();
        let activity = machine.step(devices);
        if machine.counters().cycles <= traced.start {
            continue;
        }
        let template = names::charged_template(activity, before.template, machine.state());
        let line = format!(
            "{cycle:>8} {depth:>4}  {:<19} t{template:<4} {:<20} {}",
            names::activity(activity),
            names::place(image, template),
            operands(image, activity, &before),
        );
        show(devices, line.trim_end())?;
    }
    Ok(machine.run(devices, until))
}

/// Named as in the listing.
fn operands(image: &Image, activity: Activity, state: &State) -> String {
    let group = |prefix: char, atoms: &[Atom]| -> String {
        let atoms = names::without_padding(atoms).iter().enumerate();
        (atoms.map(|(index, &atom)| format!("{prefix}{index}={} ", names::atom(image, atom))))
            .collect()
    };
    let value = format!("v={}", names::atom(image, state.value));
    match activity {
        Activity::Work | Activity::SlowPath => {
            group('r', &state.registers) + &group('f', &state.node.fields) + &value
        }
        Activity::Collection | Activity::UnitWait | Activity::Stop => String::new(),
        _ => value,
    }
}
