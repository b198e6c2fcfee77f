//! Software pipelining, by unrolling until a pattern repeats (Aiken and Nicolau, "Perfect
//! pipelining", 1988). A jump round a loop may leave work undone, and goes to a version of its
//! block that starts with that work. The loop closes when the same work is left over again.

use std::collections::VecDeque;

use reduceron_formats::Unit;
use rustc_hash::FxHashMap;

use super::window::{Known, Pending, Window};
use crate::codegen::graph::*;
use crate::components::components;

/// A loop of more points than this is not pipelined.
const LARGEST_LOOP: usize = 160;
/// The most versions of one block. Past this, a jump finishes its work and goes to the block
/// itself.
const MOST_VERSIONS: usize = 6;
/// Variable numbers reserved for the parameters and carried work of versions. It is far more than
/// any version needs.
const MOST_NAMES: u32 = 256;

/// How a block is entered, with its variables named in the order of their first mention.
#[derive(PartialEq, Eq, Hash)]
struct EntryState {
    block: BlockId,
    /// For each of the block's parameters that it uses.
    args: Vec<Option<Var>>,
    pending: Vec<Pending>,
    in_flight: Vec<(Unit, Var)>,
    latched: Option<[Operand; 2]>,
    known: Vec<Option<Known>>,
}

pub struct Loops {
    /// For each point, whether it can reach a jump round a loop that is pipelined.
    pub reaches_back_edge: Vec<bool>,
    /// The versions that have no code yet.
    pub unfinished: VecDeque<(BlockId, Window)>,
    /// Each block's entry before it was reordered.
    entries: Vec<PointId>,
    versions: FxHashMap<EntryState, BlockId>,
    version_counts: Vec<usize>,
    /// The first of the variables that versions use for their parameters and carried work.
    first_name: u32,
}

/// Marks the points that can reach the back edge of a loop worth pipelining. Such a loop is small
/// and waits for a unit. It does not use the bus, since nothing can overlap a load or a store.
fn find_loops(graph: &Graph) -> Vec<bool> {
    let owners = graph.owners();
    let mut jumps = vec![Vec::new(); graph.blocks.len()];
    for (point, owner) in graph.points.iter().zip(&owners) {
        if let (Op::Goto(target), Some(owner)) = (point.op, owner) {
            jumps[*owner].push(target);
        }
    }
    let mut loop_of = vec![0; jumps.len()];
    for (id, members) in components(&jumps).into_iter().enumerate() {
        members.into_iter().for_each(|block| loop_of[block] = id);
    }
    let loop_at = |at: PointId| owners[at].map(|block| loop_of[block]);
    let reaches_back_edge = graph.leads_to(
        |at, point| matches!(point.op, Op::Goto(target) if loop_at(at) == Some(loop_of[target])),
    );
    let (mut sizes, mut waits) = (vec![0; jumps.len()], vec![false; jumps.len()]);
    let mut uses_bus = waits.clone();
    for (at, point) in graph.points.iter().enumerate() {
        if let Some(id) = loop_at(at) {
            sizes[id] += 1;
            if let (Some(op), true) = (point.op.unit_op(), reaches_back_edge[at]) {
                waits[id] |= !op.has_effect();
                uses_bus[id] |= op.unit() == Unit::Bus;
            }
        }
    }
    let is_chosen = |id: usize| waits[id] && !uses_bus[id] && sizes[id] <= LARGEST_LOOP;
    (0..owners.len())
        .map(|at| reaches_back_edge[at] && loop_at(at).is_some_and(is_chosen))
        .collect()
}

impl Loops {
    pub fn new(graph: &mut Graph, are_pipelined: bool) -> Self {
        graph.next_var += MOST_NAMES;
        Self {
            reaches_back_edge: match are_pipelined {
                true => find_loops(graph),
                false => vec![false; graph.points.len()],
            },
            unfinished: VecDeque::new(),
            entries: graph.blocks.iter().map(|block| block.entry).collect(),
            versions: FxHashMap::default(),
            version_counts: vec![0; graph.blocks.len()],
            first_name: graph.next_var - MOST_NAMES,
        }
    }

    /// The version of `block` that takes over the window, and its arguments. `None` if more must
    /// be done first: at most two turns are under way at once.
    pub fn continue_in(
        &mut self,
        graph: &mut Graph,
        block: BlockId,
        window: &Window,
        max_params: usize,
    ) -> Option<(BlockId, Vec<Operand>)> {
        let must_go_first = |each: &Pending| each.carried || each.other_arm.is_some();
        if window.pending.iter().any(must_go_first) {
            return None;
        }
        let (entry_state, named) = self.entry_state(graph, block, window);
        let (params, args): (Vec<Var>, Vec<Operand>) = (self.names().zip(named.iter().copied()))
            .filter(|&(_, operand)| !window.awaits(operand))
            .unzip();
        if args.len() > max_params {
            return None;
        }
        if let Some(&version) = self.versions.get(&entry_state) {
            return Some((version, args));
        }
        if self.version_counts[block] == MOST_VERSIONS {
            return None;
        }
        self.version_counts[block] += 1;
        let version = graph.blocks.len();
        let resumed = self.resumed(&entry_state, &named, &graph.blocks[block].params, window);
        self.unfinished.push_back((version, resumed));
        self.versions.insert(entry_state, version);
        graph.blocks.push(Block {
            params,
            version_of: Some(block),
            ..graph.blocks[block].clone()
        });
        Some((version, args))
    }

    fn names(&self) -> impl Iterator<Item = Var> + use<> {
        (self.first_name..self.first_name + MOST_NAMES).map(Var)
    }

    /// The state in which a jump enters `block`, and the operand that each of its names stands for.
    fn entry_state(
        &self,
        graph: &Graph,
        block: BlockId,
        window: &Window,
    ) -> (EntryState, Vec<Operand>) {
        let mut named = Vec::new();
        let mut name = |operand: Operand| {
            let is_same = |other: &Operand| *other == operand && operand.var().is_some();
            let index = named.iter().position(is_same).unwrap_or_else(|| {
                named.push(operand);
                named.len() - 1
            });
            Var(self.first_name + index as u32)
        };
        let live = &graph.points[self.entries[block]].live;
        let args = (graph.blocks[block].params.iter())
            .zip(window.operands(&graph.points[window.at]))
            .map(|(param, arg)| live.contains(param).then(|| name(arg)))
            .collect();
        let mut pending = window.pending.clone();
        for each in &mut pending {
            for operand in each.operands.iter_mut().filter(|each| each.var().is_some()) {
                *operand = Operand::Var(name(*operand));
            }
            each.result = each.result.map(|result| name(Operand::Var(result)));
            each.carried = true;
        }
        let in_flight = (window.in_flight.iter())
            .map(|each| (each.unit, name(Operand::Var(each.result))))
            .collect();
        let mut rename = |each: Operand| each.var().map_or(each, |_| Operand::Var(name(each)));
        let latched = window.useful_latch().map(|pair| pair.map(&mut rename));
        let entry_state = EntryState {
            block,
            args,
            pending,
            in_flight,
            latched,
            known: named.iter().map(|&each| window.known(each)).collect(),
        };
        (entry_state, named)
    }

    /// The window at the start of a new version. It takes the units' remaining latencies from the
    /// first jump to it.
    fn resumed(
        &self,
        entry_state: &EntryState,
        named: &[Operand],
        params: &[Var],
        before: &Window,
    ) -> Window {
        let mut window = Window::at(self.entries[entry_state.block]);
        for (&param, arg) in params.iter().zip(&entry_state.args) {
            arg.inspect(|&arg| window.alias(param, Operand::Var(arg)));
        }
        for (name, known) in self.names().zip(&entry_state.known) {
            known.inspect(|&known| window.learn(name, known));
        }
        window.pending = entry_state.pending.clone();
        window.latched = entry_state.latched;
        window.in_flight = before.in_flight.clone();
        for (each, (_, name)) in window.in_flight.iter_mut().zip(&entry_state.in_flight) {
            each.result = *name;
        }
        window.cycle = before.cycle.clone();
        let was_sum = |operand: &Operand| {
            operand
                .var()
                .is_some_and(|var| before.cycle.sums.contains(&var))
        };
        window.cycle.sums = self
            .names()
            .zip(named)
            .filter(|(_, operand)| was_sum(operand))
            .map(|(name, _)| name)
            .collect();
        window
    }
}
