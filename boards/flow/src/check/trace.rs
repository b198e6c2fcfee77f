//! Follows each input of each cell back through the configuration, and compares it with the netlist.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use rustc_hash::FxHashMap;

use super::database::Pad;
use super::fabric::{Driver, Fabric};
use super::netlist::{Cell, Net, Netlist, Site};
use super::settings::{is_pseudo_dual_port, wrong_settings};

const LUT_INPUTS: [&str; 4] = ["A", "B", "C", "D"];

pub struct Tracer<'a> {
    fabric: Fabric<'a>,
    /// The cell and the port that drive each net.
    origins: FxHashMap<Net, (&'a str, &'a str)>,
    /// By the package's pin.
    pads: &'a BTreeMap<String, Pad>,
    /// The block RAMs' contents before any program was swapped in.
    rams: &'a BTreeMap<u32, Vec<u16>>,
}

impl<'a> Tracer<'a> {
    pub fn new(
        netlist: &'a Netlist,
        mut fabric: Fabric<'a>,
        pads: &'a BTreeMap<String, Pad>,
        rams: &'a BTreeMap<u32, Vec<u16>>,
    ) -> Result<Self> {
        let mut origins = FxHashMap::default();
        for (name, cell) in &netlist.cells {
            for port in cell.ports("output") {
                if let Some(net) = cell.net(port) {
                    let wire = cell.wire(port).with_context(|| format!("in cell {name}"))?;
                    fabric.outputs.insert(wire, net);
                    origins.insert(net, (name.as_str(), port));
                }
            }
        }
        Ok(Self {
            fabric,
            origins,
            pads,
            rams,
        })
    }

    /// How the configuration departs from a cell, in words.
    pub fn differences(&self, cell: &Cell) -> Result<Vec<String>> {
        let site = cell.site()?;
        let mut found = wrong_settings(cell, site, &self.fabric);
        let is_lut = cell.kind == "TRELLIS_COMB";
        for port in (cell.ports("input")).filter(|port| !(is_lut && LUT_INPUTS.contains(port))) {
            if let Some(wanted) = wanted_drivers(cell, port) {
                let drivers = self.fabric.drivers(cell.wire(port)?);
                found.extend((drivers != wanted).then(|| self.contrast(port, &drivers, &wanted)));
            }
        }
        found.extend(match cell.kind.as_str() {
            "TRELLIS_COMB" if cell.parameter("MODE") != Some("RAMW_BLOCK") => {
                self.lut_difference(cell, site)?
            }
            "TRELLIS_IO" => self.pad_difference(cell, site),
            "DP16KD" => self.contents_difference(cell),
            _ => None,
        });
        Ok(found)
    }

    fn contrast(&self, what: &str, found: &BTreeSet<Driver>, wanted: &BTreeSet<Driver>) -> String {
        let name = |driver: &Driver| match driver {
            Driver::Constant(level) => u8::from(*level).to_string(),
            Driver::Net(net) => (self.origins.get(net))
                .map_or("a net with no driver".into(), |(cell, port)| {
                    format!("{port} of {cell}")
                }),
        };
        let [found, wanted] = [found, wanted].map(|drivers| match drivers.is_empty() {
            true => "nothing".into(),
            false => Vec::from_iter(drivers.iter().map(name)).join(" and "),
        });
        format!("{what} is driven by {found}, but in the netlist by {wanted}")
    }

    /// The router may swap a LUT's inputs and change its contents to suit, so it is the functions of
    /// the nets that must be the same. An open input is high.
    fn lut_difference(&self, cell: &Cell, site: Site) -> Result<Option<String>> {
        const HIGH: Driver = Driver::Constant(true);
        let (slice, half) = (site.letter(), site.half());
        let setting = |name: String| {
            self.fabric
                .setting(site.place, &format!("SLICE{slice}.{name}"))
        };
        let wanted = LUT_INPUTS.map(|port| cell.net(port).map_or(HIGH, Driver::Net));
        let mut routed = [HIGH; 4];
        for (port, routed) in LUT_INPUTS.into_iter().zip(&mut routed) {
            let mut drivers = self.fabric.drivers(cell.wire(port)?);
            drivers.extend((setting(format!("{port}{half}MUX")) == Some("1")).then_some(HIGH));
            match Vec::from_iter(&drivers)[..] {
                [&driver] if driver == HIGH || wanted.contains(&driver) => *routed = driver,
                _ => {
                    return Ok(Some(self.contrast(
                        &format!("LUT input {port}"),
                        &drivers,
                        &wanted.into(),
                    )));
                }
            }
        }
        let contents =
            setting(format!("K{half}.INIT")).and_then(|it| u32::from_str_radix(it, 2).ok());
        let Some(contents) = contents else {
            return Ok(Some("the LUT has no contents".into()));
        };
        let luts = [
            (cell.number("INITVAL").unwrap_or(0), wanted),
            (contents, routed),
        ];
        let agree = |inputs: usize| {
            let [wanted, routed] =
                luts.map(|(contents, drivers)| truth_table(contents, &drivers[..inputs], &wanted));
            wanted == routed
        };
        let is_same = match cell.parameter("MODE") {
            // The write port's address is wired to the unswapped inputs.
            Some("DPRAM") => luts[0] == luts[1],
            // The carry also reads the first four bits as a LUT of A and B.
            Some("CCU2") if cell.parameter("CCU2_INJECT1") == Some("NO") => agree(4) && agree(2),
            _ => agree(4),
        };
        Ok((!is_same).then(|| "the LUT computes another function than in the netlist".into()))
    }

    fn pad_difference(&self, cell: &Cell, site: Site) -> Option<String> {
        let pin = cell.attribute("LOC").unwrap_or("none");
        let is_here = |pad: &Pad| (pad.col, pad.row) == site.place && site.name.ends_with(&pad.pio);
        (!self.pads.get(pin).is_some_and(is_here)).then(|| format!("it is not at its pin, {pin}"))
    }

    fn contents_difference(&self, ram: &Cell) -> Option<String> {
        // Each row is a binary number of 16 pairs of words, with two spare bits above each pair.
        let row = |row: usize| {
            let digits = ram
                .parameter(&format!("INITVAL_{row:02X}"))
                .unwrap_or("")
                .as_bytes();
            let is_set = |bit: usize| digits.iter().rev().nth(bit) == Some(&b'1');
            (0..32).map(move |word| {
                (0..9)
                    .map(|bit| u16::from(is_set(word / 2 * 20 + word % 2 * 9 + bit)) << bit)
                    .sum()
            })
        };
        let wanted: Vec<u16> = (0..64).flat_map(row).collect();
        let routed = ram.number("WID").and_then(|number| self.rams.get(&number));
        (routed != Some(&wanted)).then(|| "its contents are not the netlist's".into())
    }
}

/// `None` for an open port that the cell ignores.
fn wanted_drivers(cell: &Cell, port: &str) -> Option<BTreeSet<Driver>> {
    if let Some(net) = cell.net(port) {
        return Some([Driver::Net(net)].into());
    }
    let starts = |prefixes: &[&str]| prefixes.iter().any(|it| port.starts_with(it));
    let is_high = cell.parameter(&format!("{port}MUX")) == Some("1");
    let level = match (cell.kind.as_str(), port) {
        ("TRELLIS_FF", "LSR") => return Some([].into()),
        ("DP16KD", "WEA" | "WEB" | "ADA4") if is_pseudo_dual_port(cell) => return None,
        ("DP16KD", _) => is_high || starts(&["CLK", "WE", "RST", "CE", "OCE", "CS"]),
        ("MULT18X18D", _) if starts(&["A", "B"]) => is_high,
        // An output that never floats.
        ("TRELLIS_IO", "T")
            if cell.parameter("DIR") != Some("INPUT") && cell.net("IOLTO").is_none() =>
        {
            false
        }
        _ => return None,
    };
    Some([Driver::Constant(level)].into())
}

/// A LUT's output for each of the 16 choices of levels on four `nets`. An input that is none of
/// them is high.
fn truth_table(contents: u32, inputs: &[Driver], nets: &[Driver; 4]) -> [bool; 16] {
    std::array::from_fn(|levels| {
        let level = |input: &Driver| match nets.iter().position(|net| net == input) {
            Some(index) if matches!(input, Driver::Net(_)) => levels >> index & 1,
            _ => 1,
        };
        let address = inputs
            .iter()
            .rev()
            .fold(0, |address, it| address << 1 | level(it));
        contents >> address & 1 == 1
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lut_with_swapped_inputs_is_the_same_only_if_its_contents_are_swapped_too() {
        let ([a, b], open) = ([7, 9].map(Driver::Net), Driver::Constant(true));
        let nets = [a, b, open, open];
        let a_but_not_b = truth_table(0x2222, &nets, &nets);
        assert_eq!(truth_table(0x5500, &[b, open, open, a], &nets), a_but_not_b);
        assert_ne!(truth_table(0x2222, &[b, a, open, open], &nets), a_but_not_b);
        assert_ne!(
            truth_table(0x2222, &[a, open, open, open], &nets),
            a_but_not_b
        );
    }
}
