//! The nets between clusters, and what their length and delay cost.
//!
//! A net's length is the half-perimeter of its bounding box, with more for a net of many terminals.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;

use wide::f32x4;

use crate::clusters::Member;
use crate::delays;
use crate::die::{self, SLOTS, Vector};
use crate::netlist::{Bit, Netlist, is_direct};

const LANES: usize = 4;

/// The cost of a nanosecond beyond a terminal's budget, in tiles of wire.
const OVERRUN_PRICE: f32 = 500.0;

/// A tile of a cluster. All its pins on one net are one terminal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Tile {
    cluster: usize,
    column: usize,
}

impl From<Member> for Tile {
    fn from(Member { cluster, slot }: Member) -> Self {
        let column = slot / SLOTS;
        Self { cluster, column }
    }
}

#[derive(Clone, Copy)]
pub struct Terminal {
    net: u32,
    index: u32,
    /// Tiles to the right of the cluster's first.
    pub column: u32,
}

/// A terminal, as global placement sees it.
pub struct End {
    pub cluster: usize,
    pub place: Vector,
    /// The cost of a nanosecond from the driver.
    pub weight: f32,
}

/// As many terminals as one SIMD instruction handles.
#[derive(Clone, Copy, Default)]
struct Chunk {
    x: [f32; LANES],
    y: [f32; LANES],
    /// The cost of a nanosecond from the driver.
    weight: [f32; LANES],
    /// A delay beyond this would soon make its path the longest.
    budget: [f32; LANES],
    /// Zero for padding, and otherwise one.
    used: [f32; LANES],
}

#[derive(Clone)]
struct Net {
    /// The first terminal is the driver.
    chunks: Range<u32>,
    /// How much a tree that joins the terminals grows with the area of their bounding box.
    branching: f32,
    cost: f32,
    is_touched: bool,
}

#[derive(Clone)]
pub struct Wires {
    /// Of each cluster.
    pub terminals: Vec<Vec<Terminal>>,
    nets: Vec<Net>,
    /// The cluster of each of a net's terminals.
    clusters: Vec<Vec<usize>>,
    chunks: Vec<Chunk>,
    by_tile: HashMap<(Bit, Tile), Terminal>,
    /// The nets whose terminals have moved, with their former costs.
    touched: Vec<(usize, f32)>,
}

impl Wires {
    pub fn new(netlist: &Netlist, members: &[Member], clusters: usize) -> Self {
        let mut readers: BTreeMap<Bit, BTreeSet<Tile>> = BTreeMap::new();
        for (cell, &member) in netlist.cells.iter().zip(members) {
            for (_, net) in cell.inputs().filter(|(port, _)| !is_direct(cell, port)) {
                readers.entry(net).or_default().insert(member.into());
            }
        }
        let mut wires = Self {
            terminals: vec![Vec::new(); clusters],
            nets: Vec::new(),
            clusters: Vec::new(),
            chunks: Vec::new(),
            by_tile: HashMap::new(),
            touched: Vec::new(),
        };
        for (bit, mut readers) in readers {
            if let Some(driver) = netlist.driver(bit) {
                let driver = Tile::from(members[driver]);
                readers.remove(&driver);
                wires.add_net(bit, [driver].into_iter().chain(readers).collect());
            }
        }
        wires
    }

    fn add_net(&mut self, bit: Bit, tiles: Vec<Tile>) {
        let (net, first) = (self.nets.len(), self.chunks.len());
        let end = first + tiles.len().div_ceil(LANES);
        self.chunks.resize(end, Chunk::default());
        for (index, &tile) in (first * LANES..).zip(&tiles) {
            self.chunks[index / LANES].used[index % LANES] = 1.0;
            let terminal = Terminal {
                net: net as u32,
                index: index as u32,
                column: tile.column as u32,
            };
            self.by_tile.insert((bit, tile), terminal);
            self.terminals[tile.cluster].push(terminal);
        }
        self.clusters
            .push(tiles.iter().map(|tile| tile.cluster).collect());
        self.nets.push(Net {
            chunks: first as u32..end as u32,
            branching: (0.7 * ((tiles.len() as f32).sqrt() - 1.7)).max(0.0),
            cost: 0.0,
            is_touched: false,
        });
    }

    /// The terminal by which a cell reads a net.
    pub fn terminal(&self, net: Bit, member: Member) -> Option<Terminal> {
        self.by_tile.get(&(net, member.into())).copied()
    }

    /// Each net's `branching` and its terminals, the driver first.
    pub fn nets(&self) -> impl Iterator<Item = (f32, Vec<End>)> {
        let end = |(index, &cluster): (usize, &usize)| End {
            cluster,
            place: self.position(index).into(),
            weight: self.chunks[index / LANES].weight[index % LANES],
        };
        (self.nets.iter().zip(&self.clusters)).map(move |(net, clusters)| {
            let indices = net.chunks.start as usize * LANES..;
            (net.branching, indices.zip(clusters).map(end).collect())
        })
    }

    fn position(&self, index: usize) -> (f32, f32) {
        let chunk = &self.chunks[index / LANES];
        (chunk.x[index % LANES], chunk.y[index % LANES])
    }

    /// From the net's driver.
    pub fn delay_to(&self, terminal: Terminal) -> f32 {
        let driver = self.nets[terminal.net as usize].chunks.start as usize * LANES;
        let (from, to) = (
            self.position(driver),
            self.position(terminal.index as usize),
        );
        let distance = (from.0 - to.0).abs() + (from.1 - to.1).abs();
        delays::across(distance.into()).to_array()[0]
    }

    /// Takes a terminal, a weight and a slack for each timing arc. A terminal's weights add up, and its
    /// budget is its present delay plus the least of its slacks.
    pub fn reweigh(&mut self, weights: impl Iterator<Item = (Terminal, f32, f32)>) {
        (self.chunks.iter_mut())
            .for_each(|chunk| (chunk.weight, chunk.budget) = ([0.0; LANES], [f32::MAX; LANES]));
        for (terminal, weight, slack) in weights {
            let (budget, index) = (self.delay_to(terminal) + slack, terminal.index as usize);
            let (chunk, lane) = (&mut self.chunks[index / LANES], index % LANES);
            chunk.weight[lane] += weight;
            chunk.budget[lane] = budget.min(chunk.budget[lane]);
        }
        for net in 0..self.nets.len() {
            self.nets[net].cost = self.cost(net);
        }
    }

    /// A net's length and its weighted delay, together.
    #[inline]
    fn cost(&self, net: usize) -> f32 {
        let net = &self.nets[net];
        let chunks = &self.chunks[net.chunks.start as usize..net.chunks.end as usize];
        let (x, y) = (chunks[0].x[0], chunks[0].y[0]);
        let [mut left, mut right, mut up, mut down, mut lateness] = [f32x4::ZERO; 5];
        for chunk in chunks {
            let used = f32x4::from(chunk.used);
            let right_of = (f32x4::from(chunk.x) - x) * used;
            let below = (f32x4::from(chunk.y) - y) * used;
            (left, right) = (left.fast_min(right_of), right.fast_max(right_of));
            (up, down) = (up.fast_min(below), down.fast_max(below));
            let delay = delays::across(right_of.abs() + below.abs());
            let overrun = (delay - f32x4::from(chunk.budget)).fast_max(f32x4::ZERO);
            lateness += delay * f32x4::from(chunk.weight) + overrun * OVERRUN_PRICE;
        }
        let [a, b, c, d] = f32x4::transpose([-left, right, -up, down]);
        let [left, right, up, down] = a.fast_max(b).fast_max(c.fast_max(d)).to_array();
        let (width, height) = (left + right, up + down);
        let length = width + height + net.branching * ((width + 1.0) * (height + 1.0)).sqrt();
        length + lateness.reduce_add()
    }

    /// Moves a cluster's terminals anywhere, and leaves the costs for [`Self::reweigh`].
    pub fn put(&mut self, cluster: usize, [x, y]: Vector) {
        for terminal in &self.terminals[cluster] {
            let index = terminal.index as usize;
            let chunk = &mut self.chunks[index / LANES];
            chunk.x[index % LANES] = x + terminal.column as f32;
            chunk.y[index % LANES] = y;
        }
    }

    /// Moves a cluster's terminals, and leaves the costs for [`Self::change`].
    pub fn set_tile(&mut self, cluster: usize, tile: die::Tile) {
        self.put(cluster, die::vector(tile));
        for terminal in &self.terminals[cluster] {
            let net = &mut self.nets[terminal.net as usize];
            if !net.is_touched {
                net.is_touched = true;
                self.touched.push((terminal.net as usize, net.cost));
            }
        }
    }

    /// What the moves since the last [`Self::settle`] add to the cost.
    pub fn change(&mut self) -> f32 {
        let mut change = 0.0;
        for &(net, before) in &self.touched {
            self.nets[net].cost = self.cost(net);
            change += self.nets[net].cost - before;
        }
        change
    }

    /// Keeps the new costs, or else restores the old: the terminals have been moved back.
    pub fn settle(&mut self, keep: bool) {
        for (net, before) in self.touched.drain(..) {
            let net = &mut self.nets[net];
            net.is_touched = false;
            if !keep {
                net.cost = before;
            }
        }
    }
}
