//! Simulated annealing of wire length, weighted delay and crowding, all counted in tiles of wire.
//!
//! The scheme is VPR's: A. Marquardt, V. Betz and J. Rose, "Timing-Driven Placement for FPGAs", FPGA
//! 2000. Here it only refines a global placement, so it starts cool. Each cluster has a range limit of
//! its own.

use fastrand::Rng;

use crate::crowding::Crowding;
use crate::die::{Die, HARD_ROW_PITCH, Resource, SLOTS, Site};
use crate::grid::{Grid, Move};
use crate::timing::Timing;
use crate::wires::Wires;
use crate::{Progress, between};

/// Each round analyses the timing, and then tries some moves for every cluster.
const ROUNDS: usize = 300;
const MOVES_PER_CLUSTER: usize = 4;
// These go from the first round's to the last's.
const TEMPERATURE: [f32; 2] = [3.0, 0.3];
/// See [`Timing::analyse`].
const SOFTNESS: [f32; 2] = [0.3, 0.1];
const MEMORY: f32 = 25.0;
const FIRST_RANGE_LIMIT: f32 = 3.0;
/// The quickest placement after this share of the rounds is the result.
const SETTLED: f32 = 0.95;

pub struct Placement {
    /// Of each cluster.
    pub sites: Vec<Site>,
    pub period_ns: f32,
}

impl Placement {
    /// Slower than any real one.
    pub const NONE: Self = Self {
        sites: Vec::new(),
        period_ns: f32::INFINITY,
    };
}

pub struct Annealer<'a> {
    die: &'a Die,
    grid: Grid<'a>,
    wires: Wires,
    crowding: Crowding,
    /// Of each cluster: how many tiles a move may take it. It shrinks as moves are rejected.
    range_limits: Vec<f32>,
    rng: Rng,
}

impl<'a> Annealer<'a> {
    /// `crowding` must be empty.
    pub fn new(
        die: &'a Die,
        grid: Grid<'a>,
        mut wires: Wires,
        mut crowding: Crowding,
        rng: Rng,
    ) -> Self {
        for (cluster, &site) in grid.sites.iter().enumerate() {
            wires.set_tile(cluster, die.tile(site));
            crowding.add(cluster, die.tile(site), 1.0);
        }
        wires.settle(true);
        Self {
            die,
            range_limits: vec![FIRST_RANGE_LIMIT; grid.sites.len()],
            grid,
            wires,
            crowding,
            rng,
        }
    }

    pub fn run(mut self, timing: &mut Timing, observer: &mut dyn FnMut(Progress)) -> Placement {
        let mut best = Placement::NONE;
        let (movable, mut moves) = (self.grid.movable(), Vec::new());
        for round in 0..=ROUNDS {
            let done = round as f32 / ROUNDS as f32;
            let period_ns = timing.analyse(&mut self.wires, between(SOFTNESS, done), MEMORY);
            observer(Progress { done, period_ns });
            if done > SETTLED && period_ns <= best.period_ns {
                let sites = self.grid.sites.clone();
                best = Placement { sites, period_ns };
            }
            let temperature = between(TEMPERATURE, done);
            for _ in 0..MOVES_PER_CLUSTER {
                for &cluster in &movable {
                    self.try_move(cluster, temperature, &mut moves);
                }
            }
        }
        best
    }

    /// Tries a cluster at a site nearby.
    fn try_move(&mut self, cluster: usize, temperature: f32, moves: &mut Vec<Move>) {
        let Some(site) = (0..40).find_map(|_| self.nearby_site(cluster)) else {
            return;
        };
        self.grid.exchange(cluster, site, moves);
        if !(moves[1..].iter()).all(|one| self.grid.suits(one.cluster, one.to)) {
            return;
        }
        let change = self.follow(moves.iter().copied()) + self.wires.change();
        // The Metropolis rule: a move that costs more is accepted less often as the placement cools.
        let is_worth_it = change <= 0.0 || self.rng.f32() < (-change / temperature).exp();
        let keep = is_worth_it && self.grid.apply(moves);
        if !keep {
            self.follow(moves.iter().map(|one| one.reversed()));
        }
        self.wires.settle(keep);
        // This settles where about a quarter of the moves are accepted.
        let reach = self.range_limits[cluster] * if keep { 1.15 } else { 0.95 };
        self.range_limits[cluster] = reach.clamp(1.5, self.die.columns as f32);
    }

    fn nearby_site(&mut self, cluster: usize) -> Option<Site> {
        let from = self.die.tile(self.grid.sites[cluster]);
        let (reach, rng) = (self.range_limits[cluster] as isize, &mut self.rng);
        let mut within = |reach: isize| rng.isize(-reach..=reach);
        let offset = match self.grid.clusters[cluster].resource {
            Resource::Logic => (within(reach), within(reach)),
            _ => (
                within(reach.max(HARD_ROW_PITCH)),
                within(2) * HARD_ROW_PITCH,
            ),
        };
        let to = self.die.beside(from, offset)?;
        let slot = self.rng.usize(..SLOTS) & !(self.grid.clusters[cluster].stride() - 1);
        let site = self.die.site(to.0, to.1) + slot;
        (to != from && self.grid.suits(cluster, site)).then_some(site)
    }

    /// Moves the clusters' terminals, and gives the change in crowding.
    fn follow(&mut self, moves: impl Iterator<Item = Move>) -> f32 {
        let mut change = 0.0;
        for Move { cluster, from, to } in moves {
            let (from, to) = (self.die.tile(from), self.die.tile(to));
            self.wires.set_tile(cluster, to);
            change += self.crowding.add(cluster, from, -1.0) + self.crowding.add(cluster, to, 1.0);
        }
        change
    }
}
