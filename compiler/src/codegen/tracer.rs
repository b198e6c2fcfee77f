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

impl Choices {
    fn add_jumps(&mut self, trace: &Trace) {
        let may_inline = trace.at.frames.last().is_some_and(|frame| frame.inline);
        for inline in [false, true].into_iter().take(1 + usize::from(may_inline)) {
            self.endings.push((trace.clone(), Ending::Jump { inline }));
        }
    }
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

    pub fn explore(&self, mut trace: Trace) -> Choices {
        let mut choices = Choices::default();
        loop {
            if !trace.path.is_empty() && !trace.speculation_unused {
                choices.add_jumps(&trace);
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
            choices.endings.push((trace.clone(), ending));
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
            Op::Alu(op) => {
                let operands = self.check_integers(trace, &operands, point.site)?;
                trace.alus.push((op, operands));
                SymbolicValue::Alu(trace.alus.len() - 1)
            }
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
            frame.inline = self.facts.repeats[self.facts.owners[frame.table]]
                && self.facts.inlined_size[block] <= self.style.inline_limit;
        }
        trace.at = Position::in_block(self.graph, block, args, frames);
        let is_work = matches!(
            self.graph.points[trace.at.point].op,
            Op::Move | Op::Alloc(_) | Op::Alu(_) | Op::Branch(_) | Op::Start(_)
        );
        if self.style.compact && is_work {
            choices.add_jumps(trace);
            return None;
        }
        Some(())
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
            if trace.speculations.len() < self.allowance.speculations {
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
        if let [
            SymbolicValue::Literal(Literal::Int(a)),
            SymbolicValue::Literal(Literal::Int(b)),
        ] = *operands
        {
            trace.at = arms[usize::from(!op.compute(a, b).1)].clone();
            return Some(());
        }
        let exits = trace.alus.iter().filter(|alu| alu.0.is_exit()).count();
        // Taking the side exit cancels the template's new frame, so a branch is allowed only when
        // no frame has to be pushed. Each comparison also takes an ALU.
        if !matches!(
            trace.at.frames[..],
            [] | [PendingFrame { inline: true, .. }]
        ) || exits == self.alus
        {
            return None;
        }
        let operands = self.check_integers(trace, operands, point.site)?;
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
        None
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
                choices
                    .endings
                    .push((ended, Ending::Construct(*id, fields.clone())));
            }
            (SymbolicValue::Node(_), _) => {}
            _ => choices.endings.push((ended, Ending::Evaluate(value))),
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
