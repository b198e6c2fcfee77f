//! Which of the signals inside the core a waveform shows.

use reduceron_formats::Config;
use reduceron_hdl::{InnerSignal, inner_signals};

use super::Error;

/// The name of the whole core, as a unit and in the waveform.
pub const CORE: &str = "core";

/// What every waveform shows of the units that its machine has. A name stands for all its fields
/// and elements, and a unit for all its copies.
const USUAL: [(&str, &[&str]); 9] = [
    ("", &["memory"]),
    (
        "spine_unit",
        &[
            "action",
            "datapath$top_update",
            "datapath$write",
            "datapath$write_atom",
        ],
    ),
    (
        "datapath.heap",
        &["header_0", "lane_1_header", "header", "collided"],
    ),
    (
        "datapath.heap.header_ram",
        &["address_0", "write_0", "address_1", "write_1"],
    ),
    (
        "datapath.heap.field_rams",
        &["write_0", "data_0", "data_1", "read_1"],
    ),
    // A narrow machine keeps its heap here.
    ("datapath.store", &["doing", "in_heap", "node", "part"]),
    (
        "datapath.store.ram",
        &["address", "write_tag", "write_item", "item_in", "item"],
    ),
    (
        "collector",
        &[
            "start",
            "takes_root",
            "descends",
            "resumes",
            "visit_address",
            "newly_marked",
            "rescanning",
            "pending",
            "datapath$root",
            "allocator$finishes",
            "redirect",
        ],
    ),
    (
        "pager",
        &["running", "place", "action", "address", "last", "flags"],
    ),
];

/// `a$b` is a field, an element or a copy of `a`.
fn is_part_of(name: &str, whole: &str) -> bool {
    (name.strip_prefix(whole)).is_some_and(|rest| rest.is_empty() || rest.starts_with('$'))
}

fn is_unit(scopes: &[String], unit: &[&str]) -> bool {
    scopes.len() == unit.len()
        && scopes
            .iter()
            .zip(unit)
            .all(|(it, name)| is_part_of(it, name))
}

fn is_listed(signal: &InnerSignal, unit: &str, name: &str) -> bool {
    is_part_of(&signal.name, name)
        && is_unit(&signal.scopes, &Vec::from_iter(unit.split_terminator('.')))
}

/// A unit's dotted name may leave out those around it.
fn is_within(signal: &InnerSignal, unit: &str) -> bool {
    let path: Vec<&str> = unit.split('.').collect();
    let path = path.strip_prefix(&[CORE]).unwrap_or(&path);
    path.is_empty() || (signal.scopes.windows(path.len())).any(|scopes| is_unit(scopes, path))
}

/// The usual signals, and all those of `units` and of the blocks inside them.
pub fn select(config: &Config, units: &[String]) -> Result<Vec<InnerSignal>, Error> {
    let mut signals = inner_signals(config)?;
    if let Some(unit) = units
        .iter()
        .find(|unit| !signals.iter().any(|it| is_within(it, unit)))
    {
        let outer = signals.iter().filter(|it| match &it.scopes[..] {
            [_] => true,
            [first, _] => first == "datapath",
            _ => false,
        });
        let mut units: Vec<String> = outer.map(|it| it.scopes.join(".")).collect();
        units.dedup();
        return Err(Error::UnknownUnit {
            unit: unit.clone(),
            units,
        });
    }
    signals.retain(|signal| {
        let is_usual =
            |(unit, names): &(&str, &[&str])| names.iter().any(|it| is_listed(signal, unit, it));
        USUAL.iter().any(is_usual) || units.iter().any(|unit| is_within(signal, unit))
    });
    Ok(signals)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rtl_still_has_each_usual_signal() {
        let of = |preset| select(&Config::preset(preset).unwrap(), &[]).unwrap();
        let signals = [of("ulx3s-85f"), of("icebreaker")].concat();
        for (unit, names) in USUAL {
            for name in names {
                assert!(
                    signals.iter().any(|it| is_listed(it, unit, name)),
                    "{unit}.{name}"
                );
            }
        }
    }
}
