//! The placed netlist, and the wire that each port of a cell is on.
//!
//! It shares no code with the placer, whose work is among what is checked.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::Value;

use super::database::Place;
use super::fabric::Wire;

/// A net's number in the file.
pub type Net = u64;

#[derive(Deserialize)]
pub struct Netlist {
    pub cells: BTreeMap<String, Cell>,
    pub settings: BTreeMap<String, String>,
}

impl Netlist {
    pub fn parse(json: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct File {
            modules: BTreeMap<String, Netlist>,
        }
        let mut modules = serde_json::from_slice::<File>(json)?.modules;
        modules.remove("top").context("it has no top module")
    }
}

#[derive(Deserialize)]
pub struct Cell {
    #[serde(rename = "type")]
    pub kind: String,
    pub parameters: BTreeMap<String, String>,
    attributes: BTreeMap<String, String>,
    port_directions: BTreeMap<String, String>,
    /// An open port has no net, or `x`.
    connections: BTreeMap<String, Vec<Value>>,
}

/// Where a cell is, from a name such as `X65/Y78/SLICED.FF1`.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub place: Place,
    pub name: &'a str,
}

impl Site<'_> {
    /// The letter of a slice, or of a pad or its registers.
    pub fn letter(self) -> char {
        let block = self.name.split('.').next().unwrap_or_default();
        block.chars().last().unwrap_or('A')
    }

    /// From 0 to 3.
    pub fn slice(self) -> usize {
        "ABCD".find(self.letter()).unwrap_or(0)
    }

    /// Which of its slice's two LUTs or flip-flops it is.
    pub fn half(self) -> usize {
        self.name.ends_with('1').into()
    }

    /// The wire of a LUT's or a flip-flop's port, but for its `_SLICE`.
    fn slice_wire(self, port: &str) -> String {
        let (letter, slice, half) = (self.letter(), self.slice(), self.half());
        let index = 2 * slice + half;
        match (port, half) {
            // The carry inside a slice has no wire in Trellis, so it gets a name here.
            ("FCO", 0) | ("FCI", 1) => format!("CARRY{letter}"),
            ("FCI", _) if index == 0 => "FCI".into(),
            ("FCO", _) if index == 7 => "FCO".into(),
            ("OFX", 0) => format!("F5{letter}"),
            ("OFX", _) => format!("FX{letter}"),
            ("F1", _) => format!("F{}", index + 1),
            ("WD", _) => format!("WD{half}{letter}"),
            ("FCI" | "FCO" | "FXA" | "FXB" | "WAD0" | "WAD1" | "WAD2" | "WAD3", _) => {
                format!("{port}{letter}")
            }
            ("CLK" | "LSR" | "CE" | "WRE" | "WCK", _) => format!("{port}{slice}"),
            _ => format!("{port}{index}"),
        }
    }
}

impl Cell {
    pub fn net(&self, port: &str) -> Option<Net> {
        self.connections.get(port)?.first()?.as_u64()
    }

    /// `direction` is `input` or `output`.
    pub fn ports(&self, direction: &str) -> impl Iterator<Item = &str> {
        let ports = self.port_directions.iter();
        ports.filter_map(move |(port, it)| (it == direction).then_some(port.as_str()))
    }

    pub fn parameter(&self, name: &str) -> Option<&str> {
        self.parameters.get(name).map(|text| text.trim())
    }

    /// The file has numbers in binary. An undefined digit counts as 0, as it does for nextpnr.
    pub fn number(&self, name: &str) -> Option<u32> {
        let digits = self.parameter(name).or(self.attribute(name))?;
        u32::from_str_radix(&digits.replace('x', "0"), 2).ok()
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.get(name).map(|text| text.trim())
    }

    pub fn site(&self) -> Result<Site<'_>> {
        let split = || {
            let bel = self.attribute("BEL").or(self.attribute("NEXTPNR_BEL"))?;
            let (x, rest) = bel.strip_prefix('X')?.split_once("/Y")?;
            let (y, name) = rest.split_once('/')?;
            let place = (x.parse().ok()?, y.parse().ok()?);
            Some(Site { place, name })
        };
        split().context("it has no place on the die")
    }

    pub fn wire<'a>(&self, port: &str) -> Result<Wire<'a>> {
        let (site, kind) = (self.site()?, self.kind.as_str());
        let letter = site.letter();
        let name = match (kind, port) {
            ("TRELLIS_COMB" | "TRELLIS_FF", _) => site.slice_wire(port) + "_SLICE",
            // A LUT RAM's write port borrows the inputs of slice C, which has LUTs 4 and 5.
            ("TRELLIS_RAMW", _) if port.starts_with('W') => format!("{port}C_SLICE"),
            ("TRELLIS_RAMW", _) => port.replace('0', "4").replace('1', "5") + "_SLICE",
            ("DP16KD", _) => format!("J{port}_EBR"),
            ("MULT18X18D", _) => format!("J{port}_MULT18"),
            ("TRELLIS_IO", "O") => format!("JPADDI{letter}_PIO"),
            ("TRELLIS_IO", "I") => format!("PADDO{letter}_PIO"),
            ("TRELLIS_IO", "T") => format!("PADDT{letter}_PIO"),
            ("TRELLIS_IO", _) => format!("{port}{letter}_PIO"),
            ("IOLOGIC" | "SIOLOGIC", "PADDI" | "IOLDO" | "IOLTO") => {
                format!("{port}{letter}_{kind}")
            }
            ("IOLOGIC" | "SIOLOGIC", _) => format!("J{port}{letter}_{kind}"),
            ("EHXPLLL", "CLKI" | "CLKFB") => format!("{port}_PLL"),
            ("EHXPLLL", _) => format!("J{port}_PLL"),
            ("DCCA", _) => format!("G_{port}_{}", site.name),
            _ => bail!("the check does not know a {kind}"),
        };
        Ok(Wire::new(site.place, name))
    }
}
