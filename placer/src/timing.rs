//! Static timing analysis, which weighs each connection by its criticality.
//!
//! Criticality flows back from the ends of all paths. At each cell's output it is divided among the
//! inputs, and those that have lately arrived last get the most. So a connection that many nearly
//! critical paths share weighs more than one on a single path. The idea is that of the path counting
//! in T. Kong, "A Novel Net Weighting Algorithm for Timing-Driven Placement", ICCAD 2002.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::{Result, anyhow};
use petgraph::algo::toposort;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

use crate::clocks::Handicaps;
use crate::clusters::Member;
use crate::delays;
use crate::netlist::{Bit, Netlist, is_direct};
use crate::wires::{Terminal, Wires};

/// How many analyses a local slack is averaged over.
const AVERAGED: f32 = 2.0;
/// The least and the most that a nanosecond of the longest path costs, in tiles of wire.
const PRICES: [f32; 2] = [3_000.0, 150_000.0];
/// The longest path to aim for, as a share of the clock's period. The router makes it longer.
const AIM: f32 = 0.94;
/// The slack of an output that no path to a clock passes.
const NO_DEADLINE: f32 = 100.0;

/// A wire, and the way through the cell that it enters.
#[derive(Clone, Copy, Default)]
struct Arc {
    from: usize,
    /// All that does not depend on the placement.
    delay: f32,
    terminal: Option<Terminal>,
    /// How long before the last input this one arrives, averaged over recent analyses.
    local_slack: f32,
    /// Its part of the criticality of the output that it leads to.
    share: f32,
    /// That, averaged over recent analyses.
    weight: f32,
    /// How much shorter the longest path through this arc is than the longest of all.
    slack: f32,
}

/// An output of a cell. The last stands for the ends of all paths.
struct Node {
    launch: f32,
    arcs: Range<usize>,
}

pub struct Timing {
    /// Each after those that it depends on.
    nodes: Vec<Node>,
    arcs: Vec<Arc>,
    clock_ns: f32,
    price: f32,
}

impl Timing {
    pub fn new(
        netlist: &Netlist,
        members: &[Member],
        wires: &Wires,
        clock_ns: f32,
    ) -> Result<Self> {
        let graph = graph(netlist, members, wires);
        let order = toposort(&graph, None).map_err(|_| anyhow!("the logic has a loop"))?;
        let end = NodeIndex::new(0);
        let (mut nodes, mut arcs) = (Vec::new(), Vec::new());
        let mut ranks = vec![0; order.len()];
        for node in order.into_iter().filter(|&node| node != end).chain([end]) {
            ranks[node.index()] = nodes.len();
            let first = arcs.len();
            let inputs = graph.edges_directed(node, petgraph::Incoming);
            arcs.extend(inputs.map(|edge| Arc {
                from: ranks[edge.source().index()],
                ..*edge.weight()
            }));
            nodes.push(Node {
                launch: graph[node],
                arcs: first..arcs.len(),
            });
        }
        Ok(Self {
            nodes,
            arcs,
            clock_ns,
            price: PRICES[0],
        })
    }

    pub fn aim_ns(&self) -> f32 {
        AIM * self.clock_ns
    }

    /// Gives the longest path, and weighs the wires by their part in it.
    ///
    /// The price of a nanosecond rises while that path is longer than the aim, and falls while it is
    /// shorter: speed that the clock does not need only crowds the wires.
    /// An input that arrives `softness` nanoseconds before the last gets 1/e of the last one's share.
    /// Weights are averaged over `memory` analyses, or they would swing from path to path.
    pub fn analyse(&mut self, wires: &mut Wires, softness: f32, memory: f32) -> f32 {
        let period = self.trace_arrivals(wires);
        self.price = (self.price * period / self.aim_ns()).clamp(PRICES[0], PRICES[1]);
        self.share_criticality(softness);
        for arc in &mut self.arcs {
            arc.weight += (arc.share - arc.weight) / memory;
        }
        // A wire's delay budget takes only part of the slack, which the rest of its path shares.
        let demands = |arc: &Arc| Some((arc.terminal?, arc.weight, 0.7 * arc.slack + 0.1));
        wires.reweigh(self.arcs.iter().filter_map(demands));
        period
    }

    /// The forward pass. Gives the longest path, and leaves in each arc's `slack` only the local part.
    fn trace_arrivals(&mut self, wires: &Wires) -> f32 {
        let (mut arrivals, mut times) = (Vec::with_capacity(self.nodes.len()), Vec::new());
        for node in &self.nodes {
            let arcs = &mut self.arcs[node.arcs.clone()];
            times.clear();
            times.extend(arcs.iter().map(|arc| {
                let distant = arc.terminal.map_or(0.0, |end| wires.delay_to(end));
                arrivals[arc.from] + arc.delay + distant
            }));
            let last = times.iter().copied().fold(node.launch, f32::max);
            for (arc, time) in arcs.iter_mut().zip(&times) {
                arc.slack = last - time;
                arc.local_slack += (arc.slack - arc.local_slack) / AVERAGED;
            }
            arrivals.push(last);
        }
        arrivals[self.nodes.len() - 1]
    }

    /// The backward pass, which also completes the slacks.
    fn share_criticality(&mut self, softness: f32) {
        let end = self.nodes.len() - 1;
        let (mut criticality, mut slacks) = (vec![0.0; end + 1], vec![NO_DEADLINE; end + 1]);
        (criticality[end], slacks[end]) = (self.price, 0.0);
        for (index, node) in self.nodes.iter().enumerate().rev() {
            let arcs = &mut self.arcs[node.arcs.clone()];
            let least = arcs
                .iter()
                .map(|arc| arc.local_slack)
                .fold(f32::MAX, f32::min);
            // The floors keep clear of subnormal numbers, which are slow.
            for arc in arcs.iter_mut() {
                arc.share = ((least - arc.local_slack) / softness).max(-20.0).exp();
            }
            let scale =
                f32::max(criticality[index], 1e-9) / arcs.iter().map(|arc| arc.share).sum::<f32>();
            for arc in arcs {
                arc.share *= scale;
                arc.slack += slacks[index];
                criticality[arc.from] += arc.share;
                slacks[arc.from] = arc.slack.min(slacks[arc.from]);
            }
        }
    }
}

/// Node 0 is the end of all paths. The others are nets, with the times at which they launch.
fn graph(netlist: &Netlist, members: &[Member], wires: &Wires) -> DiGraph<f32, Arc> {
    let mut graph = DiGraph::new();
    let end = graph.add_node(0.0);
    let (mut nodes, mut readers) = (HashMap::new(), HashMap::<Bit, usize>::new());
    for cell in &netlist.cells {
        for (_, net) in cell.outputs() {
            nodes.insert(net, graph.add_node(delays::launch(cell)));
        }
        for (_, net) in cell.inputs() {
            *readers.entry(net).or_default() += 1;
        }
    }
    let handicaps = Handicaps::new(netlist);
    for (index, (cell, &member)) in netlist.cells.iter().zip(members).enumerate() {
        for (input, net) in cell.inputs() {
            let Some(driver) = netlist.driver(net) else {
                continue;
            };
            let (from, handicap) = (nodes[&net], handicaps.between(driver, index));
            let (terminal, wire) = match is_direct(cell, input) {
                true => (None, 0.0),
                false => (wires.terminal(net, member), delays::wire(readers[&net])),
            };
            let onward = cell.outputs().filter_map(|(output, net)| {
                Some((nodes[&net], delays::through(cell, input, output)?))
            });
            let ending = delays::setup(cell, input).map(|setup| (end, setup));
            for (to, delay) in onward.chain(ending) {
                let arc = Arc {
                    delay: handicap + wire + delay,
                    terminal,
                    ..Arc::default()
                };
                graph.add_edge(from, to, arc);
            }
        }
    }
    graph
}
