//! The electric field of charges on a grid, which pushes them towards an even spread.

use std::f32::consts::PI;

use ndarray::Array2;

use crate::die::Vector;

/// The standing waves along one side of the grid. Each is flat at the ends, so no charge leaks out.
struct Waves {
    /// These two have a row for each wave, and a column for each tile.
    cosines: Array2<f32>,
    sines: Array2<f32>,
    frequencies: Vec<f32>,
}

impl Waves {
    fn new(tiles: usize) -> Self {
        let frequencies: Vec<_> = (0..tiles).map(|n| PI * n as f32 / tiles as f32).collect();
        let sampled = |wave: fn(f32) -> f32| {
            Array2::from_shape_fn((tiles, tiles), |(n, tile)| {
                let norm = (if n == 0 { 1.0 } else { 2.0 } / tiles as f32).sqrt();
                norm * wave(frequencies[n] * (tile as f32 + 0.5))
            })
        };
        Self {
            cosines: sampled(f32::cos),
            sines: sampled(f32::sin),
            frequencies,
        }
    }
}

pub struct Field {
    waves: [Waves; 2],
    charges: Array2<f32>,
    strengths: [Array2<f32>; 2],
}

impl Field {
    pub fn new(columns: usize, rows: usize) -> Self {
        let zeros = || Array2::zeros((columns, rows));
        Self {
            waves: [columns, rows].map(Waves::new),
            charges: zeros(),
            strengths: [zeros(), zeros()],
        }
    }

    /// The four tiles around a place, and the share of each.
    fn around(&self, [x, y]: Vector) -> [([usize; 2], f32); 4] {
        let split = |place: f32, tiles: usize| {
            let tile = (place as usize).min(tiles - 2);
            (tile, (place - tile as f32).clamp(0.0, 1.0))
        };
        let (x, right) = split(x, self.charges.nrows());
        let (y, down) = split(y, self.charges.ncols());
        [
            ([x, y], (1.0 - right) * (1.0 - down)),
            ([x + 1, y], right * (1.0 - down)),
            ([x, y + 1], (1.0 - right) * down),
            ([x + 1, y + 1], right * down),
        ]
    }

    /// Solves Poisson's equation for some charges at their places, one wave at a time.
    pub fn solve(&mut self, charges: impl Iterator<Item = (Vector, f32)>) {
        self.charges.fill(0.0);
        for (place, charge) in charges {
            for (tile, share) in self.around(place) {
                self.charges[tile] += charge * share;
            }
        }
        let [across, down] = &self.waves;
        let spectrum = across.cosines.dot(&self.charges).dot(&down.cosines.t());
        let slope = |axis: usize| {
            Array2::from_shape_fn(spectrum.dim(), |(m, n)| {
                let wave = [across.frequencies[m], down.frequencies[n]];
                let squared = wave[0] * wave[0] + wave[1] * wave[1];
                spectrum[[m, n]] * wave[axis] / squared.max(f32::EPSILON)
            })
        };
        self.strengths = [
            across.sines.t().dot(&slope(0)).dot(&down.cosines),
            across.cosines.t().dot(&slope(1)).dot(&down.sines),
        ];
    }

    /// The force on a charge of 1, and the charge that a tile there holds.
    pub fn at(&self, place: Vector) -> (Vector, f32) {
        let around = self.around(place);
        let mean =
            |grid: &Array2<f32>| around.iter().map(|&(tile, share)| grid[tile] * share).sum();
        (self.strengths.each_ref().map(mean), mean(&self.charges))
    }
}
