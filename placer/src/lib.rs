//! Places a packed ECP5 netlist, for nextpnr to check, route and time.
//!
//! The core's longest paths run from block RAM to block RAM, through operand multiplexers that need
//! more wires than packed tiles leave. nextpnr's own placers neither order the block RAMs by their
//! slack nor leave that room.
//!
//! `spread` finds each cell's place roughly, `legalise` gives it a site, and `anneal` refines that.

mod anneal;
mod clocks;
mod clusters;
mod crowding;
mod delays;
mod die;
mod field;
mod grid;
mod legalise;
mod moorings;
mod netlist;
mod pull;
mod spread;
#[cfg(test)]
mod tests;
mod timing;
mod traffic;
mod wires;

use anyhow::{Context, Result};
use fastrand::Rng;
use serde_json::Value;

use anneal::{Annealer, Placement};
pub use clocks::{Clock, clocks};
use crowding::Crowding;
pub use die::Die;
use die::Resource;
use legalise::legalise;
use netlist::{Netlist, keep_open_ports};
use spread::{Spread, Spreader};
use timing::Timing;
use wires::Wires;

/// Changes whenever the placer does, so that a cache can tell a design that an older one placed.
pub const SOURCE_HASH: &str = env!("SOURCE_HASH");

/// Placements differ by a few percent, and one takes far less time than routing it. So the placer
/// starts again, up to this many times, until one is as quick as it aims to be.
const ATTEMPTS: usize = 4;

const CELLS: &str = "/modules/top/cells";

#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// From 0 to 1.
    pub done: f32,
    /// The placer's own estimate.
    pub period_ns: f32,
}

/// Pins each cell that `nextpnr-ecp5 --pack-only --write` wrote, for `nextpnr-ecp5 --no-pack`.
pub fn place(
    design: &mut Value,
    die: &Die,
    clock_mhz: f64,
    seed: u64,
    observer: &mut dyn FnMut(Progress),
) -> Result<()> {
    let cells = (design.pointer_mut(CELLS)).context("nextpnr's netlist has no cells")?;
    let netlist = Netlist::read(cells)?;
    let (clusters, members) = clusters::gather(&netlist)?;
    let wires = Wires::new(&netlist, &members, clusters.len());
    let mut timing = Timing::new(&netlist, &members, &wires, 1e3 / clock_mhz as f32)?;
    let mut rng = Rng::with_seed(seed);
    let mut best = Placement::NONE;
    for attempt in 0..ATTEMPTS {
        let mut report = |stage: usize, progress: Progress| {
            let done = ((2 * attempt + stage) as f32 + progress.done) / (2 * ATTEMPTS) as f32;
            observer(Progress { done, ..progress });
        };
        let (mut wires, spreader) = (wires.clone(), Spreader::new(die, &clusters, &mut rng));
        let Spread { places, rooms } =
            spreader.run(&mut wires, &mut timing, &mut |it| report(0, it));
        let grid = legalise(die, &clusters, &places)?;
        let annealer = Annealer::new(die, grid, wires, Crowding::new(die, rooms), rng.fork());
        let placement = annealer.run(&mut timing, &mut |it| report(1, it));
        if placement.period_ns < best.period_ns {
            best = placement;
        }
        if best.period_ns <= timing.aim_ns() {
            break;
        }
    }
    for (cell, member) in netlist.cells.iter().zip(members) {
        let written = &mut cells[&cell.name];
        keep_open_ports(written);
        // Not `NEXTPNR_BEL`. nextpnr binds that unchecked, and before it knows which LUTs carry or
        // store, so its router would then swap inputs of theirs that must not be swapped.
        if cell.resource() != Resource::Other {
            let site = best.sites[member.cluster] + member.slot;
            written["attributes"]["BEL"] = die.bel_name(site, &cell.kind).into();
        }
    }
    Ok(())
}

/// Goes geometrically from the first value to the last, as `done` goes from 0 to 1.
fn between([first, last]: [f32; 2], done: f32) -> f32 {
    first * (last / first).powf(done)
}
