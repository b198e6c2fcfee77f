//! List scheduling: of what can go in this cycle, take what has the longest chain waiting on it.

use std::cmp::Reverse;

use reduceron_formats::{Config, Unit, UnitOp};
use rustc_hash::FxHashMap;

use super::Overlap;
use super::window::{InFlight, Pending, Window};
use crate::codegen::capacity;
use crate::codegen::graph::{Graph, Op, Operand, Var};

pub enum Choice {
    /// An index into the window, and the operation that does its work.
    Issue(usize, Op),
    /// With the unit whose result it collects.
    EndCycle(Option<Unit>),
}

struct Chooser<'a> {
    window: &'a Window,
    config: &'a Config,
    overlap: Overlap,
    /// How often each variable has yet to be used.
    uses: FxHashMap<Var, usize>,
    /// For each pending operation, the cycles from its issue to the end of what depends on it.
    chains: Vec<u32>,
}

pub fn choose(window: &Window, graph: &Graph, config: &Config, overlap: Overlap) -> Choice {
    if window.in_flight.is_empty()
        && let Some(oldest) = window.pending.first()
        && window.pending.iter().all(|each| each.unit_op().is_none())
    {
        return Choice::Issue(0, oldest.op);
    }
    let mut uses = FxHashMap::default();
    for var in window.uses(graph) {
        *uses.entry(var).or_default() += 1;
    }
    let chooser = Chooser {
        window,
        config,
        overlap,
        uses,
        chains: chains(&window.pending, config),
    };
    chooser
        .issue()
        .unwrap_or_else(|| Choice::EndCycle(chooser.collect()))
}

fn chains(pending: &[Pending], config: &Config) -> Vec<u32> {
    let mut chains = vec![0; pending.len()];
    for (index, each) in pending.iter().enumerate().rev() {
        let users = (index + 1..pending.len())
            .filter(|&user| pending[user].inputs().any(|var| Some(var) == each.result));
        let after = users.map(|user| chains[user]).max().unwrap_or(0);
        // A result is used in the cycle after it is ready.
        let latency = each.unit_op().map_or(0, |op| config.arithmetic.latency(op));
        chains[index] = after + latency + 1;
    }
    chains
}

impl Chooser<'_> {
    /// Work that is left from the last turn of a loop holds up the next jump.
    fn urgency(&self, index: usize) -> (bool, u32, Reverse<usize>) {
        let carried = self.window.pending[index].carried;
        (carried, self.chains[index], Reverse(index))
    }

    /// A start goes first, since it cannot follow an exit.
    fn issue(&self) -> Option<Choice> {
        let candidates =
            (0..self.window.pending.len()).filter_map(|index| Some((index, self.op_for(index)?)));
        let (index, op) = candidates.max_by_key(|&(index, op)| {
            let is = [matches!(op, Op::Unit(_)), matches!(op, Op::Branch(_))];
            (is, self.urgency(index))
        })?;
        Some(Choice::Issue(index, op))
    }

    /// What would do a pending operation's work, if that can be issued now.
    fn op_for(&self, index: usize) -> Option<Op> {
        let (window, geometry) = (self.window, &self.config.geometry);
        let (pending, cycle) = (&window.pending[index], &window.cycle);
        let is_late = |var| window.awaits(Operand::Var(var)) || cycle.sums.contains(&var);
        if pending.inputs().any(is_late) || !self.may_go_early(index) {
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
        // A branch that can go at once is not worth guessing.
        let is_slow = !window.in_flight.is_empty() || pending.unit_op().is_some();
        (!is_guarded || self.overlap.speculates && is_slow && window.is_harmless(pending))
            && !earlier.iter().any(conflicts)
            && self.has_register_for(pending)
    }

    /// An early result may cost a spill of one node, which is cheaper than waiting for a unit.
    fn has_register_for(&self, pending: &Pending) -> bool {
        let (window, geometry) = (self.window, &self.config.geometry);
        let is_last_use =
            |var| pending.inputs().filter(|&input| input == var).count() == self.uses[&var];
        let held = (self.uses.keys()).filter(|&&var| !window.awaits(Operand::Var(var)));
        pending.inputs().any(is_last_use) || held.count() < capacity(geometry) + geometry.fields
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
