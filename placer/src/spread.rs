//! Global placement: the wires pull the clusters together, and an electric field pushes them apart.
//!
//! The scheme is that of J. Lu and others, "ePlace: Electrostatics-Based Placement Using Fast Fourier
//! Transform and Nesterov's Method", TODAES 2015. Everything moves at once, so a whole unit can find
//! its side of the die. Annealing alone freezes the small clusters in the middle, and leaves the
//! operand multiplexers in a ring around them.

use fastrand::Rng;

use crate::clusters::Cluster;
use crate::die::{Die, RIM, Resource, SLOTS, Vector, nearest_tile, vector};
use crate::field::Field;
use crate::moorings::Moorings;
use crate::pull::{self, Pull};
use crate::timing::Timing;
use crate::traffic::Traffic;
use crate::wires::Wires;
use crate::{Progress, between};

const STEPS: usize = 1200;
// These go from the first step's to the last's.
const REPULSION: [f32; 2] = [0.5, 100.0];
/// See [`pull::of_wires`].
const BLUR: [f32; 2] = [10.0, 0.5];
/// See [`Timing::analyse`].
const SOFTNESS: [f32; 2] = [1.0, 0.3];
const MEMORY: f32 = 30.0;

const MOMENTUM: f32 = 0.9;
/// A step goes this share of the way to where its forces would balance.
const STRIDE: f32 = 0.5;
/// Of the spring from a block RAM or a multiplier to its site, as a multiple of the repulsion. It
/// stays slack for long, so that the most critical ones can still pull past the others.
const MOORING: [f32; 2] = [0.5, 10.0];

/// Flip-flops that differ in their controls leave gaps, so a cluster takes more than its slots.
const GAPS: f32 = 1.1;
/// From this share of the steps on, a cluster swells if more than so many wires cross its tile.
const SWELLS_FROM: f32 = 0.45;
const TRAFFIC_LIMIT: f32 = 65.0;
const STEPS_BETWEEN_SWELLINGS: usize = 10;
const SWELLING_RATE: f32 = 0.3;
const MOST_SWELLING: f32 = 4.0;

/// Where each cluster belongs, though they still overlap a little.
pub struct Spread {
    pub places: Vec<Vector>,
    /// For each of a cluster's tiles, how many tiles it should have to itself.
    pub rooms: Vec<Vec<f32>>,
}

/// A cluster, or else a filler, which has no wires and takes up spare room.
#[derive(Default)]
struct Body {
    velocity: Vector,
    /// The room that it needs in each of its tiles. Only logic has any.
    sizes: Vec<f32>,
    /// It is given that many times as much.
    swelling: f32,
}

impl Body {
    /// Each of its charges, with that one's place in the field.
    fn charges(&self, [x, y]: Vector) -> impl Iterator<Item = (Vector, f32)> {
        let place = move |column: usize| [x + column as f32 - RIM as f32, y - RIM as f32];
        (self.sizes.iter().enumerate())
            .map(move |(column, size)| (place(column), size * self.swelling))
    }
}

pub struct Spreader<'a> {
    die: &'a Die,
    clusters: &'a [Cluster],
    /// These two have the clusters, and then the fillers.
    bodies: Vec<Body>,
    places: Vec<Vector>,
    /// The last column and row of logic.
    corner: Vector,
    /// The tiles of logic that the clusters leave, unless they swell.
    spare: f32,
    field: Field,
    moorings: [Moorings; 2],
}

impl<'a> Spreader<'a> {
    /// Starts with the clusters in a heap at the middle of the die.
    pub fn new(die: &'a Die, clusters: &'a [Cluster], rng: &mut Rng) -> Self {
        let (columns, rows) = (die.columns - 2 * RIM, die.rows - 2 * RIM);
        let (low, corner) = (RIM as f32, vector((columns + RIM - 1, rows + RIM - 1)));
        let body = |sizes| Body {
            sizes,
            swelling: 1.0,
            ..Body::default()
        };
        let mut bodies: Vec<_> = clusters.iter().map(sizes).map(body).collect();
        let mut start = |cluster: &Cluster| match cluster.fixed_tile {
            Some(tile) => vector(tile),
            None => corner.map(|high| (low + high) / 2.0 + 4.0 * (rng.f32() - 0.5)),
        };
        let mut places: Vec<_> = clusters.iter().map(&mut start).collect();

        let tiles = die.tiles_of(Resource::Logic).count() as f32;
        let spare = (tiles - bodies.iter().flat_map(|body| &body.sizes).sum::<f32>()).max(0.0);
        for _ in 0..spare as usize {
            bodies.push(body(vec![1.0]));
            places.push(corner.map(|high| low + rng.f32() * (high - low)));
        }
        Self {
            die,
            clusters,
            bodies,
            places,
            corner,
            spare,
            field: Field::new(columns, rows),
            moorings: [Resource::BlockRam, Resource::Multiplier]
                .map(|kind| Moorings::new(die, clusters, kind)),
        }
    }

    pub fn run(
        mut self,
        wires: &mut Wires,
        timing: &mut Timing,
        observer: &mut dyn FnMut(Progress),
    ) -> Spread {
        let count = self.clusters.len();
        for step in 0..STEPS {
            let done = step as f32 / STEPS as f32;
            for (cluster, &place) in self.places[..count].iter().enumerate() {
                wires.put(cluster, place);
            }
            if done > SWELLS_FROM && step % STEPS_BETWEEN_SWELLINGS == 0 {
                self.swell(&Traffic::new(self.die, wires));
            }
            let period_ns = timing.analyse(wires, between(SOFTNESS, done), MEMORY);
            observer(Progress { done, period_ns });
            let mut pulls = pull::of_wires(wires, between(BLUR, done));
            pulls.resize(self.bodies.len(), Default::default());
            let repulsion = between(REPULSION, done);
            self.repel(repulsion, &mut pulls);
            self.moor(between(MOORING, done * done) * repulsion, &mut pulls);
            self.advance(&pulls);
        }
        for (cluster, site) in self.moorings.iter().flat_map(Moorings::taken) {
            self.places[cluster] = site;
        }
        let room = |body: &Body| body.sizes.iter().map(|size| size * body.swelling).collect();
        Spread {
            places: self.places[..count].to_vec(),
            rooms: self.bodies[..count].iter().map(room).collect(),
        }
    }

    /// Gives room to the clusters that lie where the router would run out of wires. The fillers
    /// shrink to pay for it, and once they are gone the other clusters do.
    fn swell(&mut self, traffic: &Traffic) {
        let (clusters, fillers) = self.bodies.split_at_mut(self.clusters.len());
        let mut wanted = 0.0;
        for (body, &place) in clusters.iter_mut().zip(&self.places) {
            let (x, y) = nearest_tile(place);
            let excess = traffic.at((x + body.sizes.len() / 2, y)) / TRAFFIC_LIMIT;
            body.swelling = (body.swelling * excess.powf(SWELLING_RATE)).clamp(1.0, MOST_SWELLING);
            wanted += body.sizes.iter().sum::<f32>() * (body.swelling - 1.0);
        }
        let granted = f32::min(self.spare / wanted, 1.0);
        for body in clusters {
            body.swelling = 1.0 + (body.swelling - 1.0) * granted;
        }
        for filler in fillers {
            filler.swelling = (1.0 - wanted / self.spare).max(1e-3);
        }
    }

    fn repel(&mut self, repulsion: f32, pulls: &mut [[Pull; 2]]) {
        let bodies = self.bodies.iter().zip(&self.places);
        self.field.solve(
            bodies
                .clone()
                .flat_map(|(body, &place)| body.charges(place)),
        );
        for ((body, &place), pulls) in bodies.zip(pulls) {
            for (place, charge) in body.charges(place) {
                let (push, density) = self.field.at(place);
                for (pull, push) in pulls.iter_mut().zip(push) {
                    pull.add(
                        repulsion * charge * push,
                        repulsion * charge * density.max(1.0),
                    );
                }
            }
        }
    }

    fn moor(&mut self, stiffness: f32, pulls: &mut [[Pull; 2]]) {
        for moorings in &mut self.moorings {
            moorings.follow(&self.places);
            for (cluster, site) in moorings.taken() {
                for axis in [0, 1] {
                    let stretch = site[axis] - self.places[cluster][axis];
                    pulls[cluster][axis].add_spring(stretch, stiffness);
                }
            }
        }
    }

    /// One step of Nesterov's method, in which each body's own stiffness sets its pace.
    fn advance(&mut self, pulls: &[[Pull; 2]]) {
        for (index, (body, place)) in self.bodies.iter_mut().zip(&mut self.places).enumerate() {
            if (self.clusters.get(index)).is_some_and(|cluster| cluster.fixed_tile.is_some()) {
                continue;
            }
            let overhang = [body.sizes.len().saturating_sub(1) as f32, 0.0];
            for (axis, Pull { force, stiffness }) in pulls[index].into_iter().enumerate() {
                let push = (STRIDE * force / stiffness.max(f32::EPSILON)).clamp(-1.0, 1.0);
                let velocity = MOMENTUM * body.velocity[axis] + push;
                let moved = place[axis] + MOMENTUM * velocity + push;
                place[axis] = moved
                    .min(self.corner[axis] - overhang[axis])
                    .max(RIM as f32);
                body.velocity[axis] = if place[axis] == moved { velocity } else { 0.0 };
            }
        }
    }
}

fn sizes(cluster: &Cluster) -> Vec<f32> {
    let size = |slots: &[_]| (GAPS * slots.len() as f32 / SLOTS as f32).min(1.0);
    match cluster.resource {
        Resource::Logic => cluster.controls.chunks(SLOTS).map(size).collect(),
        _ => Vec::new(),
    }
}
