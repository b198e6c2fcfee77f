//! An estimate of how many wires cross each tile.

use ndarray::{Array2, s};

use crate::die::{Die, Tile, nearest_tile};
use crate::wires::{End, Wires};

/// What it takes to enter and leave the routing, in tiles of wire.
const ACCESS: f32 = 1.5;
/// The router can go this many tiles out of its way at little cost.
const DETOUR: usize = 1;

pub struct Traffic(Array2<f32>);

impl Traffic {
    /// Takes each net for the shortest tree through its terminals, and spreads each branch over its
    /// bounding box.
    pub fn new(die: &Die, wires: &Wires) -> Self {
        let mut crossings = Array2::zeros((die.columns + DETOUR, die.rows + DETOUR));
        for (a, b) in wires.nets().flat_map(|(_, ends)| spanning_tree(&ends)) {
            let span = |a: usize, b: usize| a.min(b).saturating_sub(DETOUR)..=a.max(b) + DETOUR;
            let mut area = crossings.slice_mut(s![span(a.0, b.0), span(a.1, b.1)]);
            area += (distance(a, b) as f32 + ACCESS) / area.len() as f32;
        }
        Self(crossings)
    }

    pub fn at(&self, tile: Tile) -> f32 {
        self.0[tile]
    }
}

fn distance(a: Tile, b: Tile) -> usize {
    a.0.abs_diff(b.0) + a.1.abs_diff(b.1)
}

/// By Prim's method.
fn spanning_tree(ends: &[End]) -> Vec<(Tile, Tile)> {
    let mut tiles: Vec<_> = ends.iter().map(|end| nearest_tile(end.place)).collect();
    tiles.sort_unstable();
    tiles.dedup();
    // Each tile but the first, with its nearest neighbour among those that are joined before it.
    let mut branches: Vec<_> = tiles[1..].iter().map(|&tile| (tile, tiles[0])).collect();
    for joined in 0..branches.len() {
        let rest = &mut branches[joined..];
        let shortest = (0..rest.len()).min_by_key(|&index| distance(rest[index].0, rest[index].1));
        rest.swap(0, shortest.unwrap_or(0));
        let newest = rest[0].0;
        for (tile, nearest) in &mut rest[1..] {
            if distance(*tile, newest) < distance(*tile, *nearest) {
                *nearest = newest;
            }
        }
    }
    branches
}
