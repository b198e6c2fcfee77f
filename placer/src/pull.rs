//! The slope of the wires' cost, as forces on the clusters.

use crate::delays;
use crate::wires::{End, Wires};

/// A critical wire's pull fades within this many tiles, or it would shake its cells to and fro.
const LEAST_TIMING_BLUR: f32 = 2.0;

/// What acts on a cluster along one axis.
#[derive(Clone, Copy, Default)]
pub struct Pull {
    pub force: f32,
    /// How much the force could change if the cluster moved by a tile.
    pub stiffness: f32,
}

impl Pull {
    pub fn add(&mut self, force: f32, stiffness: f32) {
        self.force += force;
        self.stiffness += stiffness;
    }

    pub fn add_spring(&mut self, stretch: f32, stiffness: f32) {
        self.add(stretch * stiffness, stiffness);
    }
}

/// For each cluster and axis. The cost's corners are rounded over `blur` tiles.
pub fn of_wires(wires: &Wires, blur: f32) -> Vec<[Pull; 2]> {
    let mut pulls = vec![[Pull::default(); 2]; wires.terminals.len()];
    for (branching, ends) in wires.nets().filter(|(_, ends)| ends.len() > 1) {
        shrink_box(&ends, branching, blur, &mut pulls);
        draw_to_driver(&ends, blur.max(LEAST_TIMING_BLUR), &mut pulls);
    }
    pulls
}

/// Each side of a net's bounding box presses on the terminals that are near it.
fn shrink_box(ends: &[End], branching: f32, blur: f32, pulls: &mut [[Pull; 2]]) {
    let bounds = [0, 1].map(|axis| {
        let places = ends.iter().map(|end| end.place[axis]);
        places.fold((f32::MAX, f32::MIN), |(low, high), place| {
            (low.min(place), high.max(place))
        })
    });
    let lengths = bounds.map(|(low, high)| high - low + 1.0 + blur);
    for (axis, (low, high)) in bounds.into_iter().enumerate() {
        let pressure = 1.0 + branching / 2.0 * (lengths[1 - axis] / lengths[axis]).sqrt();
        // The floor keeps clear of subnormal numbers, which are slow.
        let nearness = |end: &End| {
            [low - end.place[axis], end.place[axis] - high].map(|gap| (gap / blur).max(-20.0).exp())
        };
        let shares: Vec<_> = ends.iter().map(nearness).collect();
        let totals = [0, 1].map(|side| shares.iter().map(|share| share[side]).sum::<f32>());
        for (end, share) in ends.iter().zip(&shares) {
            let [forward, back] = [0, 1].map(|side| pressure * share[side] / totals[side]);
            pulls[end.cluster][axis].add(forward - back, (forward + back) / blur);
        }
    }
}

/// The driver and each reader pull on each other, as hard as the wire between them is critical.
fn draw_to_driver(ends: &[End], blur: f32, pulls: &mut [[Pull; 2]]) {
    let driver = &ends[0];
    for reader in &ends[1..] {
        for axis in [0, 1] {
            let stretch = driver.place[axis] - reader.place[axis];
            let stiffness =
                reader.weight * delays::PER_TILE / (stretch * stretch + blur * blur).sqrt();
            pulls[reader.cluster][axis].add_spring(stretch, stiffness);
            pulls[driver.cluster][axis].add_spring(-stretch, stiffness);
        }
    }
}
