//! List scheduling: of the operations that can go in this cycle, takes the one with the longest
//! critical path.

use std::cmp::Reverse;

use reduceron_formats::{Config, Unit, UnitOp};
use rustc_hash::FxHashSet;

use super::Overlap;
use super::window::{InFlight, Pending, Window};
use crate::codegen::capacity;
use crate::codegen::graph::{Graph, Op, Operand};

pub enum Choice {
    /// An index into the window, and the operation that does its work.
    Issue(usize, Op),
    /// Nothing more can be issued in this cycle. It ends by collecting the result of this unit, if
    /// any.
    EndCycle(Option<Unit>),
}

struct Chooser<'a> {
    window: &'a Window,
    config: &'a Config,
    overlap: Overlap,
    graph: &'a Graph,
    /// There is room for one more result. One node of spills is allowed, since that is cheaper than
    /// waiting for a unit.
    has_room: bool,
    /// For each pending operation, the cycles from its issue to the end of what depends on it.
    critical_paths: Vec<u32>,
}

pub fn choose(window: &Window, graph: &Graph, config: &Config, overlap: Overlap) -> Choice {
    if window.in_flight.is_empty()
        && let Some(oldest) = window.pending.first()
        && window.pending.iter().all(|each| each.unit_op().is_none())
    {
        return Choice::Issue(0, oldest.op);
    }
    let room = capacity(&config.geometry) + config.geometry.fields;
    let mut held = FxHashSet::default();
    let uses = window
        .uses(graph)
        .filter(|&var| held.insert(var) && !window.awaits(Operand::Var(var)));
    let chooser = Chooser {
        window,
        config,
        overlap,
        graph,
        has_room: uses.take(room).count() < room,
        critical_paths: critical_paths(&window.pending, config),
    };
    chooser
        .issue()
        .unwrap_or_else(|| Choice::EndCycle(chooser.collect()))
}

fn critical_paths(pending: &[Pending], config: &Config) -> Vec<u32> {
    let mut critical_paths = vec![0; pending.len()];
    for (index, each) in pending.iter().enumerate().rev() {
        let users = (index + 1..pending.len())
            .filter(|&user| pending[user].inputs().any(|var| Some(var) == each.result));
        let after = users.map(|user| critical_paths[user]).max().unwrap_or(0);
        // A result is used in the cycle after it is ready.
        let latency = each.unit_op().map_or(0, |op| config.arithmetic.latency(op));
        critical_paths[index] = after + latency + 1;
    }
    critical_paths
}

impl Chooser<'_> {
    /// Work left from the last turn of a loop goes first, since the next jump has to wait for it.
    /// Then comes the longest critical path, and then the oldest.
    fn urgency(&self, index: usize) -> (bool, u32, Reverse<usize>) {
        let carried = self.window.pending[index].carried;
        (carried, self.critical_paths[index], Reverse(index))
    }

    /// Starting a unit comes before a branch, since a template cannot start one after its side
    /// exit.
    fn issue(&self) -> Option<Choice> {
        let candidates =
            (0..self.window.pending.len()).filter_map(|index| Some((index, self.op_for(index)?)));
        let (index, op) = candidates.max_by_key(|&(index, op)| {
            let is = [matches!(op, Op::Unit(_)), matches!(op, Op::Branch(_))];
            (is, self.urgency(index))
        })?;
        Some(Choice::Issue(index, op))
    }

    /// The operation to issue for a pending one, if it can go now. It may be moved to a spare unit.
    fn op_for(&self, index: usize) -> Option<Op> {
        let (window, geometry) = (self.window, &self.config.geometry);
        let (pending, cycle) = (&window.pending[index], &window.cycle);
        if let Op::Wide(..) = pending.op {
            let has_start = cycle.alus < geometry.alus && !cycle.no_start;
            let op = window.next_wide_step(index)?;
            return (has_start && self.may_go_early(index)).then_some(Op::Unit(op));
        }
        if pending.inputs().any(|var| window.is_late(var)) || !self.may_go_early(index) {
            return None;
        }
        let is_free = |op: &UnitOp| window.in_flight.iter().all(|each| each.unit != op.unit());
        match pending.op {
            Op::Alloc(_) => (cycle.lanes < geometry.lanes).then_some(pending.op),
            _ if cycle.alus >= geometry.alus => None,
            Op::Unit(_) if cycle.no_start => None,
            Op::Unit(op) => {
                let mut choices = [op].into_iter().chain(op.on_spare());
                choices.find(is_free).map(Op::Unit)
            }
            Op::Branch(_) if cycle.has_exit => None,
            op => Some(op),
        }
    }

    /// Whether it may go before the pending operations that come before it in the program.
    fn may_go_early(&self, index: usize) -> bool {
        let window = self.window;
        let (earlier, pending) = (&window.pending[..index], &window.pending[index]);
        let is_guarded = earlier.iter().any(|each| each.other_arm.is_some());
        if earlier.is_empty() {
            return true;
        }
        if pending.other_arm.is_some() {
            let is_slow = earlier.iter().any(|each| each.unit_op().is_some());
            return pending.overtakes && !is_guarded && (is_slow || !window.in_flight.is_empty());
        }
        let conflicts = |other: &Pending| match (pending.unit_op(), other.unit_op()) {
            (Some(a), Some(b)) => a.unit() == b.unit() && (a.has_effect() || b.has_effect()),
            _ => false,
        };
        // Work moves above a branch only when a unit is involved. Otherwise the branch can go first
        // at no cost.
        let is_slow = !window.in_flight.is_empty() || pending.unit_op().is_some();
        (!is_guarded || self.overlap.speculates && is_slow && window.is_harmless(pending))
            && !earlier.iter().any(conflicts)
            && self.has_register_for(pending)
    }

    fn has_register_for(&self, pending: &Pending) -> bool {
        let others = || {
            self.window
                .pending
                .iter()
                .filter(|other| !std::ptr::eq(*other, pending))
        };
        let is_last_use = |var| {
            others().flat_map(Pending::inputs).all(|input| input != var)
                && !self.window.outlives(self.graph, var)
        };
        self.has_room || pending.inputs().any(is_last_use)
    }

    /// The result that is ready and most wanted.
    fn collect(&self) -> Option<Unit> {
        let pending = &self.window.pending;
        let urgency = |each: &&InFlight| {
            let wants = |other: &Pending| other.inputs().any(|var| var == each.result);
            let users = (0..pending.len()).filter(|&index| wants(&pending[index]));
            users.map(|index| self.urgency(index)).max()
        };
        let ready = self.window.in_flight.iter().filter(|each| each.wait == 0);
        ready.rev().max_by_key(urgency).map(|each| each.unit)
    }
}
