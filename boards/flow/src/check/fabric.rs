//! The die's wires as a configuration joins them, and the walk from any wire back to its drivers.

use std::borrow::Cow;
use std::collections::BTreeSet;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::configuration::{Configuration, Kind};
use super::database::{Database, Place, TileTypes, split_tile_name};
use super::netlist::Net;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Wire<'a> {
    pub place: Place,
    pub name: Cow<'a, str>,
}

impl<'a> Wire<'a> {
    pub fn new(place: Place, name: impl Into<Cow<'a, str>>) -> Self {
        let name = name.into();
        let place = if is_chip_wide(&name) { (0, 0) } else { place };
        Self { place, name }
    }

    /// The wire that a tile knows by `name`, unless only a die of another size has it.
    fn seen_from((x, y): Place, name: &'a str, size: &str) -> Option<Self> {
        let name = match name.split_once("K_") {
            Some((die @ ("25" | "45" | "85"), rest)) => (die == size).then_some(rest)?,
            _ => name,
        };
        let ((right, down), name) = split_offset(name).unwrap_or(((0, 0), name));
        Some(Self::new((x + right, y + down), name))
    }
}

/// Only the branches of the clock tree have a global wire's name in more than one place.
fn is_chip_wide(name: &str) -> bool {
    name.starts_with("G_") && !["HPBX", "VPTX", "HPRX"].iter().any(|it| name.contains(it))
}

/// `N1E2_JA0` is the wire `JA0` of the tile one row up and two columns to the right.
fn split_offset(name: &str) -> Option<(Place, &str)> {
    let (prefix, name) = name.split_once('_')?;
    let (rows, columns) = prefix.split_at(prefix.find(['E', 'W']).unwrap_or(prefix.len()));
    let distance = |text: &str, forward: &str, back: &str| match text.split_at_checked(1) {
        None => Some(0),
        Some((way, count)) if way == forward => count.parse().ok(),
        Some((way, count)) if way == back => count.parse().ok().map(|count: i32| -count),
        Some(_) => None,
    };
    Some((
        (distance(columns, "E", "W")?, distance(rows, "S", "N")?),
        name,
    ))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Driver {
    Net(Net),
    Constant(bool),
}

/// A connection that every tile of one type has without any setting.
struct Link<'a> {
    tile_type: &'a str,
    /// From the tile to the wire that is driven.
    offset: Place,
    source: &'a str,
    /// It is through a switch, so it is gone once that is set.
    is_resting: bool,
}

pub struct Fabric<'a> {
    database: &'a Database,
    /// The die's, as Trellis marks the wires that only one die has.
    size: &'a str,
    /// The wires that drive each, through a switch that is on or from a wire of the whole chip.
    joined: FxHashMap<Wire<'a>, Vec<Wire<'a>>>,
    /// By the name of the wire that is driven. There are too many to list for each tile.
    links: FxHashMap<Cow<'a, str>, Vec<Link<'a>>>,
    tiles: FxHashSet<(Place, &'a str)>,
    settings: FxHashMap<(Place, &'a str), &'a str>,
    /// The wires that cells drive.
    pub outputs: FxHashMap<Wire<'a>, Net>,
}

impl<'a> Fabric<'a> {
    pub fn new(
        database: &'a Database,
        types: &TileTypes<'a>,
        configuration: &Configuration<'a>,
    ) -> Result<Self> {
        let size = ["45", "85"]
            .into_iter()
            .find(|it| configuration.device.contains(it));
        let size = size.unwrap_or("25");
        let mut this = Self {
            database,
            size,
            tiles: (database.tiles.iter())
                .map(|(place, kind)| (*place, kind.as_str()))
                .collect(),
            joined: Default::default(),
            links: Default::default(),
            settings: Default::default(),
            outputs: Default::default(),
        };
        for (&tile_type, tile) in types {
            for &wires in &tile.fixed {
                this.link(tile_type, wires, false);
            }
            for wires in tile.resting_arcs() {
                this.link(tile_type, wires, true);
            }
        }
        for (tile, settings) in &configuration.tiles {
            let (place, _) = split_tile_name(tile)?;
            for setting in settings {
                match setting.kind {
                    Kind::Arc => this.join(place, setting.name, setting.value),
                    _ => drop(this.settings.insert((place, setting.name), setting.value)),
                }
            }
        }
        Ok(this)
    }

    fn link(&mut self, tile_type: &'a str, (sink, source): (&'a str, &'a str), is_resting: bool) {
        let Some(wire) = Wire::seen_from((0, 0), sink, self.size) else {
            return;
        };
        if !is_chip_wide(&wire.name) {
            let link = Link {
                tile_type,
                offset: wire.place,
                source,
                is_resting,
            };
            self.links.entry(wire.name).or_default().push(link);
        } else if !is_resting {
            // Its name does not say which tile it is in, so each of them is joined to it.
            let tiles = self.database.tiles.iter().filter(|it| it.1 == tile_type);
            tiles.for_each(|&(place, _)| self.join(place, sink, source));
        }
    }

    fn join(&mut self, place: Place, sink: &'a str, source: &'a str) {
        if let [Some(sink), Some(source)] =
            [sink, source].map(|it| Wire::seen_from(place, it, self.size))
        {
            self.joined.entry(sink).or_default().push(source);
        }
    }

    pub fn setting(&self, place: Place, name: &str) -> Option<&'a str> {
        self.settings.get(&(place, name)).copied()
    }

    /// The wire that a tile's switch has chosen for `name`.
    pub fn chosen(&self, place: Place, name: String) -> Option<String> {
        let sources = self.joined.get(&Wire::new(place, name))?;
        Some(sources.first()?.name.to_string())
    }

    /// Everything that reaches a wire. More than one is a short circuit.
    pub fn drivers(&self, wire: Wire<'a>) -> BTreeSet<Driver> {
        let (mut drivers, mut seen, mut waiting) =
            (BTreeSet::new(), FxHashSet::default(), vec![wire]);
        while let Some(wire) = waiting.pop() {
            if let Some(&net) = self.outputs.get(&wire) {
                drivers.insert(Driver::Net(net));
            } else if seen.insert(wire.clone()) {
                drivers.extend(self.tie(&wire).map(Driver::Constant));
                waiting.extend(self.joined.get(&wire).into_iter().flatten().cloned());
                waiting.extend(self.linked_sources(&wire));
                waiting.extend(self.database.clock_tree.driven_end(&wire));
            }
        }
        drivers
    }

    fn linked_sources(&self, wire: &Wire<'a>) -> impl Iterator<Item = Wire<'a>> {
        let ((x, y), is_switched) = (wire.place, self.joined.contains_key(wire));
        (self.links.get(&wire.name).into_iter().flatten()).filter_map(move |link| {
            let tile = (x - link.offset.0, y - link.offset.1);
            let is_there =
                self.tiles.contains(&(tile, link.tile_type)) && !(link.is_resting && is_switched);
            Wire::seen_from(tile, link.source, self.size).filter(|_| is_there)
        })
    }

    /// The constant that stands in for a wire into a block RAM, a multiplier or a pad.
    fn tie(&self, wire: &Wire) -> Option<bool> {
        let input = wire.name.strip_prefix('J')?;
        match self.setting(wire.place, &format!("CIB.J{input}MUX"))? {
            // A clock or a reset can only be tied high, though Trellis calls that setting 0.
            "0" => Some(input.starts_with("CLK") || input.starts_with("LSR")),
            "1" => Some(true),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wire_has_one_name_whichever_tile_speaks_of_it() {
        for (name, wire) in [
            ("N1E12_JA0", Some(((22, 19), "JA0"))),
            ("45K_S2_JD0", Some(((10, 22), "JD0"))),
            ("W1_H02E0701", Some(((9, 20), "H02E0701"))),
            ("85K_S2_JD0", None),
            ("WD0A_SLICE", Some(((10, 20), "WD0A_SLICE"))),
            ("CLK_SLICE", Some(((10, 20), "CLK_SLICE"))),
            ("G_HPBX0100", Some(((10, 20), "G_HPBX0100"))),
            ("G_ULPCLK0", Some(((0, 0), "G_ULPCLK0"))),
        ] {
            let seen = Wire::seen_from((10, 20), name, "45");
            assert_eq!(seen.as_ref().map(|it| (it.place, &*it.name)), wire);
        }
    }
}
