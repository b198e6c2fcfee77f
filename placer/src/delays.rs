//! Delays in nanoseconds, for speed grade 6. Those of cells are rounded from nextpnr's, and those of
//! wires are fitted to its routes. They only steer the placer: nextpnr times the result.

use wide::f32x4;

use crate::netlist::Cell;

/// From the clock to an output.
pub fn launch(cell: &Cell) -> f32 {
    match cell.kind.as_str() {
        "DP16KD" => 5.8,
        "TRELLIS_FF" | "IOLOGIC" | "SIOLOGIC" => 0.52,
        _ => 0.0,
    }
}

/// From an input to an output, if there is a path with no clock in it.
pub fn through(cell: &Cell, input: &str, output: &str) -> Option<f32> {
    match (cell.kind.as_str(), input, output) {
        ("MULT18X18D", ..) => Some(3.9),
        ("TRELLIS_COMB", "FCI", "FCO") => Some(0.071),
        ("TRELLIS_COMB", "FCI", "F") => Some(0.44),
        ("TRELLIS_COMB", "A" | "B" | "C" | "D", "F") => Some(0.24),
        ("TRELLIS_COMB", "A" | "B" | "C" | "D", "FCO") => Some(0.45),
        ("TRELLIS_COMB", "A" | "B" | "C" | "D", "OFX") => Some(0.4),
        ("TRELLIS_COMB", "F1", "OFX") => Some(0.17),
        ("TRELLIS_COMB", "M" | "FXA" | "FXB", "OFX") => Some(0.25),
        _ => None,
    }
}

/// From an input to the clock, if paths end there.
pub fn setup(cell: &Cell, input: &str) -> Option<f32> {
    match (cell.kind.as_str(), input) {
        ("DP16KD", _) | ("TRELLIS_COMB", "WRE") => Some(0.25),
        ("IOLOGIC" | "SIOLOGIC", "TXDATA0" | "TSDATA0") => Some(0.1),
        ("TRELLIS_FF", "LSR") => Some(0.4),
        ("TRELLIS_FF" | "TRELLIS_RAMW", _) => Some(0.0),
        _ => None,
    }
}

/// Of a routed net within a tile. Each branch slows the wire that it leaves.
pub fn wire(readers: usize) -> f32 {
    0.5 + 0.05 * (readers as f32).ln()
}

/// Of a long wire.
pub const PER_TILE: f32 = 0.05;

/// More for a net between tiles this far apart. Long wires are quicker than short ones.
pub fn across(tiles: f32x4) -> f32x4 {
    tiles * PER_TILE + tiles.fast_min(4.0.into()) * 0.07 + tiles.fast_min(1.0.into()) * 0.15
}
