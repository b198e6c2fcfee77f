//! The cost of packing clusters closer than global placement spread them, which would leave the
//! router no wires.

use crate::die::{Die, Tile};

/// Load is counted in squares of this many tiles a side. There is one grid of squares for each
/// offset along the diagonal, so that a crowd on the border between squares is still seen.
const SIDE: usize = 2;
const LIMIT: f32 = 1.05 * (SIDE * SIDE) as f32;
/// A square costs this many tiles of wire, times its excess load squared. At a higher price, large
/// clusters could not move.
const PRICE: f32 = 50.0;

pub struct Crowding {
    /// See [`Spread::rooms`](crate::spread::Spread::rooms).
    rooms: Vec<Vec<f32>>,
    columns: usize,
    /// Of each square, for each offset.
    loads: Vec<[f32; SIDE]>,
}

impl Crowding {
    pub fn new(die: &Die, rooms: Vec<Vec<f32>>) -> Self {
        let (columns, rows) = (die.columns / SIDE + 2, die.rows / SIDE + 2);
        Self {
            rooms,
            columns,
            loads: vec![[0.0; SIDE]; columns * rows],
        }
    }

    /// Adds a cluster to a tile, or with a `sign` of -1 takes it away. Gives the change in cost.
    pub fn add(&mut self, cluster: usize, (x, y): Tile, sign: f32) -> f32 {
        let cost = |load: f32| (load - LIMIT).max(0.0).powi(2);
        let mut change = 0.0;
        for (x, room) in (x..).zip(&self.rooms[cluster]) {
            for offset in 0..SIDE {
                let square = (y + offset) / SIDE * self.columns + (x + offset) / SIDE;
                let load = &mut self.loads[square][offset];
                change -= cost(*load);
                *load += sign * room;
                change += cost(*load);
            }
        }
        change * PRICE
    }
}
