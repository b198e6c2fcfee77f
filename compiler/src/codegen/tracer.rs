//! Tracing: runs the flow graph symbolically from a template's entry, through jumps and calls, and
//! lists the places where the template could end. The scheduler takes the last one that fits. As in
//! trace scheduling (Fisher, 1981), it follows the likelier arm of a branch, and the other becomes
//! the side exit.

use reduceron_formats::{AluOp, Source};

use super::Style;
use super::facts::{Facts, is_used_as_integer};
use super::graph::*;
use super::position::{PendingFrame, Position, SymbolicValue};
use super::trace::{Allowance, Ending, Entry, Node, Trace};
use crate::ir::SiteId;
use crate::optimise::Certainty;

/// The most points that one template looks through.
const HORIZON: usize = 40;

pub struct Tracer<'a> {
    pub graph: &'a Graph,
    pub facts: &'a Facts,
    pub alus: usize,
    pub style: Style,
    /// That of the template being traced.
    pub allowance: Allowance,
}

/// The places where a template could end, in order, and the traces down the arms of a branch that
/// it reached, the likelier first.
#[derive(Default)]
pub struct Choices {
    pub endings: Vec<(Trace, Ending)>,
    pub arms: Vec<Trace>,
}

fn is_operand(symbol: &SymbolicValue) -> bool {
    matches!(symbol, SymbolicValue::Source(_) | SymbolicValue::Literal(_))
}

impl Tracer<'_> {
    pub fn begin(&self, entry: &Entry) -> Trace {
        let Position {
            point,
            holds,
            frames,
        } = &entry.position;
        let mut certain = Vec::new();
        let mut learn = |at: PointId, vars: &[Var], holds: &[SymbolicValue]| {
            certain.extend(
                vars.iter()
                    .zip(holds)
                    .filter_map(|(var, symbol)| match symbol {
                        SymbolicValue::Source(source) if self.facts.integers[at].contains(var) => {
                            Some(*source)
                        }
                        _ => None,
                    }),
            );
        };
        learn(*point, &self.graph.points[*point].live, holds);
        for frame in frames {
            learn(
                frame.table,
                &self.graph.points[frame.table].kept,
                &frame.holds,
            );
        }
        let matched = entry.matched.map(|id| Node {
            head: Head::Value(id),
            fields: (0..self.graph.values[id].fields as u8)
                .map(|index| SymbolicValue::Source(Source::Field(index)))
                .collect(),
            is_value: true,
        });
        Trace {
            at: entry.position.clone(),
            nodes: matched.into_iter().collect(),
            alus: Vec::new(),
            unwrapped: Vec::new(),
            has_folded: false,
            start: None,
            exit: None,
            certain,
            checked: Vec::new(),
            speculations: Vec::new(),
            path: Vec::new(),
            work: 0,
            speculation_unused: false,
            merges_frames: true,
            site: None,
            integer_site: None,
            unit_site: None,
        }
    }

    /// Whether a template may be compiled for these frames.
    fn may_keep(&self, frames: &[PendingFrame]) -> bool {
        (frames.iter().enumerate()).all(|(outer, frame)| outer < frame.inline_depth)
    }

    /// Whether these can be pushed as one frame. Its alternatives are compiled for all but the last.
    fn may_push(&self, frames: &[PendingFrame]) -> bool {
        (frames.split_last()).is_none_or(|(_, outer)| self.may_keep(outer))
    }

    fn add_ending(&self, trace: &Trace, ending: Ending, choices: &mut Choices) {
        let frames = &trace.at.frames;
        let is_allowed = match ending {
            Ending::Jump { kept } => {
                let (pushed, kept) = frames.split_at(frames.len() - kept);
                self.may_push(pushed) && self.may_keep(kept)
            }
            Ending::Await(..) => self.may_keep(frames),
            Ending::Evaluate(_) | Ending::Construct(..) => self.may_push(frames),
            Ending::Fail | Ending::Finish => true,
        };
        if is_allowed {
            choices.endings.push((trace.clone(), ending));
        }
    }

    /// The more frames a jump keeps, the better. But a recursion that kept only its last frame would
    /// have to push again at every level.
    fn add_jumps(&self, trace: &Trace, choices: &mut Choices) {
        let cycle = |at: PointId| self.facts.cycle_of[self.facts.owners[at]];
        let frames = &trace.at.frames;
        let recurs = |frame: &PendingFrame| cycle(frame.table) == cycle(trace.at.point);
        let mut counts = match frames.last().is_some_and(recurs) {
            true => vec![1, 0, frames.len()],
            false => vec![0, 1, frames.len()],
        };
        counts.retain(|&kept| kept <= frames.len());
        counts.dedup();
        for kept in counts {
            self.add_ending(trace, Ending::Jump { kept }, choices);
        }
    }

    pub fn explore(&self, mut trace: Trace) -> Choices {
        let mut choices = Choices::default();
        loop {
            if !trace.path.is_empty() && !trace.speculation_unused {
                self.add_jumps(&trace, &mut choices);
            }
            trace.path.push(trace.at.point);
            if trace.path.len() > HORIZON || self.advance(&mut trace, &mut choices).is_none() {
                return choices;
            }
        }
    }

    /// Passes one point. `None` when the template can go no further.
    fn advance(&self, trace: &mut Trace, choices: &mut Choices) -> Option<()> {
        let point = &self.graph.points[trace.at.point];
        let itself = SymbolicValue::Node(trace.nodes.len());
        let operands = trace.at.operands(self.graph, itself);
        if matches!(point.op, Op::Call(_) | Op::Eval) {
            trace.at.wait(self.graph, trace.merges_frames);
        }
        let mut end = |trace: &mut Trace, ending| {
            trace.did_work(point.site);
            self.add_ending(trace, ending, choices);
            None
        };
        let result = match point.op {
            Op::Move => operands[0],
            Op::Alloc(head) => {
                trace.did_work(point.site);
                trace.nodes.push(Node {
                    head,
                    fields: operands,
                    is_value: false,
                });
                itself
            }
            Op::Alu(op) => self.compute(trace, op, [operands[0], operands[1]], point.site)?,
            Op::Branch(op) => return self.branch(trace, op, &operands, choices),
            Op::IfIntegers => return self.test_integers(trace, &operands),
            Op::Payload => {
                let operand = Some(operands[0]).filter(is_operand)?;
                let zero = SymbolicValue::Literal(Literal::Int(0));
                trace.did_work(point.site);
                trace.alus.push((AluOp::Or, [operand, zero]));
                SymbolicValue::Alu(trace.alus.len() - 1)
            }
            Op::Unit(op) | Op::Start(op) => {
                if trace.start.is_some() || trace.exit.is_some() || !operands.iter().all(is_operand)
                {
                    return None;
                }
                trace.did_work(point.site);
                (trace.start, trace.unit_site) = (Some((op, operands)), Some(point.site));
                itself
            }
            Op::Wide(..) => unreachable!("`overlap` has split it"),
            Op::Collect(unit) => {
                let edge = &point.edges[0];
                trace.at =
                    trace
                        .at
                        .follow(self.graph, edge, &[SymbolicValue::Literal(Literal::Int(0))]);
                return end(trace, Ending::Await(unit, edge.binds[0]));
            }
            Op::Goto(block) | Op::Call(block) => {
                return self.enter(trace, block, &operands, choices);
            }
            Op::Eval | Op::TailEval => return self.evaluate(trace, operands[0], choices),
            Op::Return(id) => {
                end(trace, Ending::Construct(id, operands.clone()));
                trace.nodes.push(Node {
                    head: Head::Value(id),
                    fields: operands.clone(),
                    is_value: false,
                });
                return self.deliver(trace, itself, Some(id), &operands);
            }
            Op::Fail => return end(trace, Ending::Fail),
            Op::Finish => return end(trace, Ending::Finish),
        };
        trace.at = trace.at.follow(self.graph, &point.edges[0], &[result]);
        Some(())
    }

    /// Follows a jump or a call into a block. Compact code stops there if the block starts with
    /// work, since going on would copy that work.
    fn enter(
        &self,
        trace: &mut Trace,
        block: BlockId,
        args: &[SymbolicValue],
        choices: &mut Choices,
    ) -> Option<()> {
        let mut frames = std::mem::take(&mut trace.at.frames);
        if let Some(frame) = frames.last_mut() {
            let repeats = self.facts.repeats[self.facts.owners[frame.table]];
            let allows = |limit: &&usize| repeats && self.facts.inlined_size[block] <= **limit;
            frame.inline_depth = self.style.inline_limits.iter().filter(allows).count();
        }
        trace.at = Position::in_block(self.graph, block, args, frames);
        let is_work = matches!(
            self.graph.points[trace.at.point].op,
            Op::Move | Op::Alloc(_) | Op::Alu(_) | Op::Branch(_) | Op::Start(_)
        );
        if self.style.compact && is_work {
            self.add_jumps(trace, choices);
            return None;
        }
        Some(())
    }

    /// The result of an ALU's operation, which takes no ALU if it is known already.
    fn compute(
        &self,
        trace: &mut Trace,
        op: AluOp,
        operands: [SymbolicValue; 2],
        site: SiteId,
    ) -> Option<SymbolicValue> {
        let (written, operands) = (operands, trace.bypass(op, operands));
        let [a, b] = self.check_integers(trace, &operands, site)?;
        let is_sum = matches!(op, AluOp::Add | AluOp::AddExact);
        Some(match (a.integer(), b.integer()) {
            (Some(a), Some(b)) if !op.is_exact() => {
                trace.has_folded = true;
                SymbolicValue::Literal(Literal::Int(op.compute(a, b).0.payload() as i32))
            }
            (_, Some(0)) if op != AluOp::And => a,
            (Some(0), _) if is_sum => b,
            _ => {
                let result = SymbolicValue::Alu(trace.alus.len());
                trace.alus.push((op, operands));
                if self.facts.cannot_wrap[trace.at.point] && written == operands {
                    trace.unwrapped.push(result);
                }
                result
            }
        })
    }

    /// Makes the template check that an ALU's operands are integers. The checks come before the
    /// side exit, so an operand of work after the exit can be checked only if there is a slow path:
    /// failing outright would be wrong when the exit is taken.
    fn check_integers(
        &self,
        trace: &mut Trace,
        operands: &[SymbolicValue],
        site: SiteId,
    ) -> Option<[SymbolicValue; 2]> {
        for &operand in operands {
            match operand {
                SymbolicValue::Alu(_) => return None,
                _ if trace.is_integer(operand) => {}
                SymbolicValue::Source(source)
                    if trace.exit.is_none() || !trace.speculations.is_empty() =>
                {
                    trace.checked.push(source);
                    trace.integer_site.get_or_insert(site);
                }
                // Anything else ends the template here. The next one finds the operand in a
                // register, and checks it there.
                _ => return None,
            }
        }
        trace.did_work(site);
        Some([operands[0], operands[1]])
    }

    /// Passes an `IfIntegers` by making the template check the operands. Its second edge is left to
    /// the slow path.
    fn test_integers(&self, trace: &mut Trace, operands: &[SymbolicValue]) -> Option<()> {
        let at = trace.at.point;
        let (mut unknown, mut fails) = (Vec::new(), false);
        for &operand in operands.iter().filter(|each| !trace.is_integer(**each)) {
            match operand {
                SymbolicValue::Source(source) => unknown.push(source),
                SymbolicValue::Alu(_) => return None,
                SymbolicValue::Literal(_) | SymbolicValue::Node(_) => fails = true,
            }
        }
        if !fails && !unknown.is_empty() {
            if self.shares_slow_path(trace) {
                trace.checked.extend(unknown);
            } else if trace.speculations.len() < self.allowance.speculations {
                trace.checked.extend(unknown);
                trace.speculations.push(at);
                // A template that starts here must be able to end somewhere.
                trace.speculation_unused |= trace.path.len() > 1;
            } else if self.allowance.failed_test == Some(at) {
                fails = true;
            } else {
                return None;
            }
        }
        let edge = &self.graph.points[at].edges[usize::from(fails)];
        trace.at = trace.at.follow(self.graph, edge, &[]);
        Some(())
    }

    /// Whether this `IfIntegers` comes straight after one that fails to the same place.
    fn shares_slow_path(&self, trace: &Trace) -> bool {
        let otherwise = |test: PointId| self.graph.points[test].edges[1].to;
        trace.path.iter().nth_back(1).is_some_and(|&before| {
            trace.speculations.last() == Some(&before)
                && self.graph.points[before].op == Op::IfIntegers
                && otherwise(before) == otherwise(trace.at.point)
        })
    }

    /// Whether the template may assume that one more `Eval` finds an integer. A thunk's code does
    /// not: had its operands been integers, the optimiser would usually have run it early.
    fn may_skip_evaluation(&self, trace: &Trace) -> bool {
        let is_evaluation = |at: &&PointId| self.graph.points[**at].op != Op::IfIntegers;
        let block = &self.graph.blocks[self.facts.owners[trace.path[0]]];
        block.binding.is_none()
            && trace.speculations.len() < self.allowance.speculations
            && trace.speculations.iter().filter(is_evaluation).count() < self.style.speculations
    }

    fn branch(
        &self,
        trace: &mut Trace,
        op: AluOp,
        operands: &[SymbolicValue],
        choices: &mut Choices,
    ) -> Option<()> {
        let point = &self.graph.points[trace.at.point];
        let arms = [0, 1].map(|arm| trace.at.follow(self.graph, &point.edges[arm], &[]));
        let operands = trace.bypass(op, [operands[0], operands[1]]);
        if let [Some(a), Some(b)] = operands.map(SymbolicValue::integer) {
            trace.at = arms[usize::from(!op.compute(a, b).1)].clone();
            return Some(());
        }
        self.check_integers(trace, &operands, point.site)?;
        self.fork(trace, op, operands, arms, choices);
        None
    }

    /// Offers a trace down each arm of a comparison, with the other arm as the side exit.
    fn fork(
        &self,
        trace: &Trace,
        op: AluOp,
        operands: [SymbolicValue; 2],
        arms: [Position; 2],
        choices: &mut Choices,
    ) {
        let exits = trace.alus.iter().filter(|alu| alu.0.is_exit()).count();
        // Taking the side exit cancels the template's new frame, so a branch is allowed only when
        // no frame has to be pushed. Each comparison also takes an ALU.
        if !self.may_keep(&arms[0].frames) || exits == self.alus {
            return;
        }
        let likelihood = |arm: usize| {
            let at = arms[arm].point;
            let is_unequal = arm == usize::from(op == AluOp::ExitIfEqual);
            (
                self.graph.points[at].op != Op::Fail,
                self.facts.loops[at],
                is_unequal,
            )
        };
        let likelier = usize::from(likelihood(1) > likelihood(0));
        for main in [likelier, 1 - likelier] {
            let exit = arms[1 - main].clone().past_jumps(self.graph);
            if trace.exit.as_ref().is_none_or(|earlier| *earlier == exit) {
                let mut arm = trace.clone();
                (arm.at, arm.exit) = (arms[main].clone(), Some(exit));
                arm.alus
                    .push((if main == 1 { op } else { op.negated() }, operands));
                choices.arms.push(arm);
            }
        }
    }

    /// A case of a value that is already evaluated needs no table if it only asks whether that is
    /// one constructor without fields. This gives the constructor, and where each answer leads.
    fn tag_test(&self, at: &Position, value: SymbolicValue) -> Option<(Literal, [Position; 2])> {
        let var = self.graph.points[at.point].operands[0].var()?;
        let Certainty::OneOf(ids) = self.graph.certainties.get(&var)? else {
            return None;
        };
        let table = &self.graph.points[at.frames.last()?.table];
        let arm = |&id: &ValueId| {
            let edge = table.edge_for(Some(id))?;
            let uses = |field: &Var| self.graph.points[edge.to].needs(*field);
            if edge.binds[1..].iter().any(uses) {
                return None;
            }
            let arm = Position::resumed_along(self.graph, at.frames.clone(), edge, &[value])?;
            Some(arm.past_jumps(self.graph))
        };
        let arms: Vec<_> = ids.iter().map(arm).collect::<Option<_>>()?;
        let mut tags = (0..ids.len()).filter(|&index| self.graph.values[ids[index]].fields == 0);
        tags.find_map(|tested| {
            let mut others = (0..ids.len()).filter(|&index| index != tested);
            let other = &arms[others.next()?];
            (others.all(|index| arms[index] == *other) && arms[tested] != *other).then(|| {
                (
                    Literal::Tag(ids[tested]),
                    [arms[tested].clone(), other.clone()],
                )
            })
        })
    }

    /// Offers an ending that evaluates `value`. If the outcome is known at compile time, the trace
    /// also goes on.
    fn evaluate(
        &self,
        trace: &mut Trace,
        value: SymbolicValue,
        choices: &mut Choices,
    ) -> Option<()> {
        let site = self.graph.points[trace.at.point].site;
        let node = match value {
            SymbolicValue::Node(index) => {
                Some((trace.nodes[index].head, trace.nodes[index].fields.clone()))
            }
            SymbolicValue::Literal(Literal::Static(index)) => {
                let (head, fields) = &self.graph.statics[index];
                Some((
                    *head,
                    fields
                        .iter()
                        .map(|&field| SymbolicValue::Literal(field))
                        .collect(),
                ))
            }
            SymbolicValue::Literal(Literal::Tag(id)) => Some((Head::Value(id), Vec::new())),
            _ => None,
        };
        let mut ended = trace.clone();
        ended.did_work(site);
        match (value, &node) {
            (SymbolicValue::Node(_), Some((Head::Value(id), fields))) => {
                self.add_ending(&ended, Ending::Construct(*id, fields.clone()), choices);
            }
            (SymbolicValue::Node(_), _) => {}
            _ => self.add_ending(&ended, Ending::Evaluate(value), choices),
        }
        if let SymbolicValue::Source(_) = value
            && let Some((tag, arms)) = self.tag_test(&trace.at, value)
            && !self.style.compact
        {
            let operands = [value, SymbolicValue::Literal(tag)];
            self.fork(&ended, AluOp::ExitIfEqual, operands, arms, choices);
        }
        match (value, node) {
            (_, Some((Head::Value(id), fields))) => self.deliver(trace, value, Some(id), &fields),
            // Entering a new thunk that nothing else refers to is just a call, so it need not be
            // allocated.
            (SymbolicValue::Node(index), Some((Head::Thunk(block), fields))) => {
                let frames = trace.at.frames.iter().flat_map(|frame| &frame.holds);
                if frames
                    .chain(&fields)
                    .any(|&symbol| trace.reaches(symbol, index))
                {
                    return None;
                }
                self.enter(trace, block, &fields, choices)
            }
            (SymbolicValue::Source(source), _) if !trace.is_integer(value) => {
                let table = &self.graph.points[trace.at.frames.last()?.table];
                let edge = table
                    .edges
                    .first()
                    .filter(|_| self.may_skip_evaluation(trace) && table.has_only_default())?;
                if !is_used_as_integer(self.graph, edge.to, edge.binds[0]) {
                    return None;
                }
                trace.checked.push(source);
                trace.speculations.push(trace.at.point);
                trace.speculation_unused = true;
                self.deliver(trace, value, None, &[])
            }
            (SymbolicValue::Literal(Literal::Permit), _) => None,
            (_, None) => self.deliver(trace, value, None, &[]),
            _ => None,
        }
    }

    /// Gives a known value to the innermost frame that this template made.
    fn deliver(
        &self,
        trace: &mut Trace,
        value: SymbolicValue,
        case: Option<ValueId>,
        fields: &[SymbolicValue],
    ) -> Option<()> {
        let frames = std::mem::take(&mut trace.at.frames);
        trace.at = Position::resumed(self.graph, frames, case, &[&[value], fields].concat())?;
        Some(())
    }
}
