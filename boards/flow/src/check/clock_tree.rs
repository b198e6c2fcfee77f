//! The clock network, whose long wires Trellis describes apart from the tiles.
//!
//! A clock goes from the middle of the die into each quadrant, along a row to each spine, up and
//! down from there to a column of taps, and from each tap along its row to the tiles.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::fabric::Wire;

#[derive(Deserialize)]
pub struct ClockTree {
    quadrants: BTreeMap<String, Quadrant>,
    /// By `C` and the column.
    taps: BTreeMap<String, Tap>,
    /// By the quadrant and the column of the taps.
    spines: BTreeMap<String, Spine>,
}

#[derive(Deserialize)]
struct Quadrant {
    x0: i32,
    x1: i32,
    y0: i32,
    y1: i32,
}

/// The columns that it serves, to its left and to its right.
#[derive(Deserialize)]
struct Tap {
    lx0: i32,
    lx1: i32,
    rx1: i32,
}

#[derive(Deserialize)]
struct Spine {
    x: i32,
    y: i32,
}

impl ClockTree {
    /// The name that a wire of the tree has in the tile whose switch drives it.
    pub fn driven_end<'a>(&self, wire: &Wire) -> Option<Wire<'a>> {
        let (x, y) = wire.place;
        let (stage, track) = wire.name.strip_prefix("G_")?.split_at_checked(4)?;
        let quadrant = || {
            let holds =
                |it: &Quadrant| (it.x0..=it.x1).contains(&x) && (it.y0..=it.y1).contains(&y);
            Some(self.quadrants.iter().find(|it| holds(it.1))?.0)
        };
        Some(match stage {
            "HPBX" => {
                let mut taps = self.taps.iter();
                let (name, tap) = taps.find(|(_, tap)| (tap.lx0..=tap.rx1).contains(&x))?;
                let side = if x <= tap.lx1 { 'L' } else { 'R' };
                Wire::new(
                    (name.strip_prefix('C')?.parse().ok()?, y),
                    format!("{side}_HPBX{track}"),
                )
            }
            "VPTX" => {
                let spine = self.spines.get(&format!("{}{x}", quadrant()?))?;
                Wire::new((spine.x, spine.y), wire.name.to_string())
            }
            "HPRX" => {
                let number: u32 = track.get(..2)?.parse().ok()?;
                Wire::new(wire.place, format!("G_{}PCLK{number}", quadrant()?))
            }
            _ => return None,
        })
    }
}
