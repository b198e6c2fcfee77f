//! Orders the flow graph so that the multi-cycle units work at the same time, and splits each of
//! their operations into its start and the collection of its result.
//!
//! It runs the code as an out-of-order processor would, and writes down the order that results.
//! `window` holds what has been read and not yet done, `issue` chooses what to do in each cycle,
//! and `loops` lets one turn of a loop start before the last has finished. `wide` deals with the
//! operations that take two starts.

mod issue;
mod loops;
#[cfg(test)]
mod tests;
mod wide;
mod window;

use reduceron_formats::{Config, Unit};

use super::graph::*;
use issue::Choice;
use loops::Loops;
use window::{Known, Pending, Window};

/// How many operations may wait. A branch that overtakes them copies them into both of its arms.
const WINDOW: usize = 24;

/// What may move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overlap {
    /// Operations may be left until after a branch, or until the next turn of a loop.
    pub copies_code: bool,
    /// An operation that cannot fault may start before the branch that guards it.
    pub speculates: bool,
    /// What an earlier turn of a loop evaluated is not evaluated again.
    pub remembers_values: bool,
}

impl Overlap {
    /// Only straight-line code is reordered.
    pub const STRAIGHT: Self = Self {
        copies_code: false,
        speculates: false,
        remembers_values: false,
    };
}

struct Reorderer<'a> {
    graph: Graph,
    config: &'a Config,
    overlap: Overlap,
    max_params: usize,
    loops: Loops,
    /// For each point, whether a unit's operation comes there or later in its block.
    uses_units: Vec<bool>,
}

pub fn overlap(mut graph: Graph, config: &Config, overlap: Overlap, max_params: usize) -> Graph {
    let uses_units = graph.leads_to(|_, point| point.op.unit_op().is_some());
    let mut reorderer = Reorderer {
        loops: Loops::new(&mut graph, overlap.copies_code),
        graph,
        config,
        overlap,
        max_params,
        uses_units,
    };
    for block in 0..reorderer.graph.blocks.len() {
        let entry = reorderer.graph.blocks[block].entry;
        if reorderer.has_work_ahead(entry) {
            reorderer.graph.blocks[block].entry = reorderer.walk(Window::at(entry));
        }
    }
    while let Some((block, window)) = reorderer.loops.unfinished.pop_front() {
        reorderer.graph.blocks[block].entry = reorderer.walk(window);
    }
    reorderer.graph
}

impl Reorderer<'_> {
    fn has_work_ahead(&self, at: PointId) -> bool {
        self.uses_units[at] || self.loops.reaches_back_edge[at]
    }

    fn walk(&mut self, mut window: Window) -> PointId {
        let mut done = Vec::new();
        let end = loop {
            self.read_ahead(&mut window);
            window.drop_unused(&self.graph);
            if let Some(end) = self.leave(&mut window) {
                break end;
            }
            match issue::choose(&window, &self.graph, self.config, self.overlap) {
                Choice::Issue(index, _) if window.pending[index].other_arm.is_some() => {
                    break self.fork(window, index);
                }
                Choice::Issue(index, Op::Unit(op)) if op.needs_wide_unit() => {
                    done.push(window.issue_wide(index, op));
                }
                Choice::Issue(index, op) => done.push(window.issue(index, op, self.config)),
                Choice::EndCycle(None) if self.may_read_now(&window) => break self.read(&window),
                Choice::EndCycle(unit) => done.extend(window.end_cycle(unit)),
            }
        };
        self.graph.prepend(done, end)
    }

    /// Fills the window, following the likelier arm of each branch, until a point that nothing can
    /// be moved across.
    fn read_ahead(&self, window: &mut Window) {
        while window.pending.len() < WINDOW {
            let point = &self.graph.points[window.at];
            let mut pending = Pending::new(point, window.operands(point));
            let arm = match point.op {
                Op::Unit(op) if op.unit() == Unit::Bus => return,
                Op::Alloc(_) | Op::Alu(_) | Op::Unit(_) | Op::Wide(..) => 0,
                Op::Branch(_) => {
                    let promise = |arm: usize| {
                        let to = point.edges[arm].to;
                        (self.loops.reaches_back_edge[to], self.uses_units[to])
                    };
                    let arm = usize::from(promise(1) > promise(0));
                    pending.other_arm = Some((1 - arm, point.edges[1 - arm].to));
                    pending.overtakes =
                        self.overlap.copies_code && self.has_work_ahead(point.edges[arm].to);
                    arm
                }
                Op::Eval
                    if self.overlap.remembers_values
                        && point.has_only_default()
                        && window.known(pending.operands[0]).is_some() =>
                {
                    window.alias(point.edges[0].binds[0], pending.operands[0]);
                    window.at = point.edges[0].to;
                    continue;
                }
                _ => return,
            };
            window.push(pending);
            window.at = point.edges[arm].to;
        }
    }

    fn fork(&mut self, mut window: Window, index: usize) -> PointId {
        let branch = window.pending[index].clone();
        let (other_arm, _) = branch.other_arm.expect("it is a branch");
        let other = window.branch(index, &self.graph, self.config);
        let mut arms = [self.walk(window), self.walk(other)];
        arms.swap(1, other_arm);
        let edges = arms.map(|to| Edge {
            case: None,
            binds: vec![],
            to,
        });
        (self.graph).add(branch.op, branch.operands, edges.into(), branch.site)
    }

    /// Whether reading stopped at a node that a loop can fetch while it waits for a unit. The node
    /// must be no thunk, whose code could use the units, and what is needed after it must fit the
    /// registers.
    fn may_read_now(&self, window: &Window) -> bool {
        let point = &self.graph.points[window.at];
        let is_value = |var| self.graph.certainties.contains_key(&var);
        point.op == Op::Eval
            && self.loops.reaches_back_edge[window.at]
            && point.operands[0].var().is_some_and(is_value)
            && !window.in_flight.is_empty()
            && window.may_pass(point, self.config.geometry.registers)
    }

    /// Emits the evaluation of a value, and leaves the unfinished work to each of its alternatives.
    fn read(&mut self, window: &Window) -> PointId {
        let point = self.graph.points[window.at].clone();
        let (operands, mut edges) = (window.operands(&point), point.edges);
        for edge in &mut edges {
            let mut after = window.continued_at(edge.to, window.pending.clone(), &self.graph);
            after.learn(edge.binds[0], Known::Value);
            edge.to = self.walk(after);
        }
        self.graph.add(Op::Eval, operands, edges, point.site)
    }

    /// Emits the point at which reading stopped, and all after it. `None` while pending work has to
    /// be done first.
    fn leave(&mut self, window: &mut Window) -> Option<PointId> {
        let point = self.graph.points[window.at].clone();
        if let Op::Goto(block) = point.op
            && self.loops.reaches_back_edge[window.at]
            && let Some((version, args)) =
                (self.loops).continue_in(&mut self.graph, block, window, self.max_params)
        {
            return Some(self.graph.add(Op::Goto(version), args, vec![], point.site));
        }
        let operands = window.operands(&point);
        let waits = match point.op {
            Op::Unit(_) => operands.iter().any(|&operand| window.awaits(operand)),
            _ => !window.in_flight.is_empty(),
        };
        if waits || !window.pending.is_empty() {
            return None;
        }
        let mut edges = point.edges;
        for (arm, edge) in edges.iter_mut().enumerate() {
            let mut after = window.resumed_at(edge.to, &self.graph);
            if let Some(&result) = edge.binds.first() {
                after.learn(result, Known::Value);
            }
            if (point.op, arm) == (Op::IfIntegers, 0) {
                let tested = operands.iter().filter_map(|operand| operand.var());
                tested.for_each(|var| after.learn(var, Known::Integer));
            }
            edge.to = self.walk(after);
        }
        let Op::Unit(op) = point.op else {
            return Some(self.graph.add(point.op, operands, edges, point.site));
        };
        // A load or a store must finish before anything else starts.
        let collect = (self.graph).add(Op::Collect(Unit::Bus), vec![], edges, point.site);
        let start = Statement {
            op: Op::Start(op),
            operands,
            binds: vec![],
            site: point.site,
        };
        Some(self.graph.prepend(vec![start], collect))
    }
}
