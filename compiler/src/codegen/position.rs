//! Positions: a point of the flow graph, and where a template finds the variables that live there.

use reduceron_formats::Source;

use super::graph::*;

/// What a variable holds, in terms of the template's operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SymbolicValue {
    /// A register, a field or the value.
    Source(Source),
    Literal(Literal),
    /// An index into the trace's ALU operations.
    Alu(usize),
    /// An index into the trace's nodes.
    Node(usize),
}

impl SymbolicValue {
    pub fn integer(self) -> Option<i32> {
        match self {
            Self::Literal(Literal::Int(value)) => Some(value),
            _ => None,
        }
    }
}

/// A `Call` or an `Eval` that waits for a value. The compiler tracks its frame, which the machine
/// has not pushed yet.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PendingFrame {
    pub table: PointId,
    pub holds: Vec<SymbolicValue>,
    /// While no more than this many frames are pending, counting this one, the callee may be compiled
    /// again for this caller. It then needs no frame of its own, and returns by going straight on.
    pub inline_depth: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub point: PointId,
    /// In the order of the point's live variables.
    pub holds: Vec<SymbolicValue>,
    /// The innermost comes last.
    pub frames: Vec<PendingFrame>,
}

impl Position {
    /// `bound` pairs lists of variables with what they hold. Each live variable takes its first
    /// entry there.
    pub fn new(
        graph: &Graph,
        point: PointId,
        bound: &[(&[Var], &[SymbolicValue])],
        frames: Vec<PendingFrame>,
    ) -> Self {
        let pairs = || {
            bound
                .iter()
                .flat_map(|(vars, symbols)| vars.iter().zip(*symbols))
        };
        let find = |var| pairs().find(|pair| pair.0 == var).map(|pair| *pair.1);
        let live = graph.points[point].live.iter();
        let holds = live.map(|var| find(var).expect("a live variable is bound"));
        Self {
            point,
            holds: holds.collect(),
            frames,
        }
    }

    pub fn in_block(
        graph: &Graph,
        block: BlockId,
        args: &[SymbolicValue],
        frames: Vec<PendingFrame>,
    ) -> Self {
        let block = &graph.blocks[block];
        Self::new(graph, block.entry, &[(&block.params, args)], frames)
    }

    /// The position that the innermost of `frames` continues at, when it is given a value and its
    /// fields.
    pub fn resumed(
        graph: &Graph,
        frames: Vec<PendingFrame>,
        case: Option<ValueId>,
        results: &[SymbolicValue],
    ) -> Option<Self> {
        let edge = graph.points[frames.last()?.table].edge_for(case)?;
        Self::resumed_along(graph, frames, edge, results)
    }

    /// As [`Self::resumed`], when the edge that the value takes is known.
    pub fn resumed_along(
        graph: &Graph,
        mut frames: Vec<PendingFrame>,
        edge: &Edge,
        results: &[SymbolicValue],
    ) -> Option<Self> {
        let frame = frames.pop()?;
        let kept = &graph.points[frame.table].kept;
        let bound = [(&edge.binds[..], results), (kept, &frame.holds)];
        Some(Self::new(graph, edge.to, &bound, frames))
    }

    pub fn follow(&self, graph: &Graph, edge: &Edge, results: &[SymbolicValue]) -> Self {
        let bound = [
            (&edge.binds[..], results),
            (&graph.points[self.point].live, &self.holds),
        ];
        Self::new(graph, edge.to, &bound, self.frames.clone())
    }

    fn symbol(&self, graph: &Graph, var: Var) -> Option<SymbolicValue> {
        let index = graph.points[self.point].live.binary_search(&var).ok()?;
        Some(self.holds[index])
    }

    /// What the point's operands hold. An operand that is not live is a new node's reference to
    /// itself, and gets `itself`.
    pub fn operands(&self, graph: &Graph, itself: SymbolicValue) -> Vec<SymbolicValue> {
        let operands = graph.points[self.point].operands.iter();
        let symbol = |operand: &Operand| match *operand {
            Operand::Literal(literal) => SymbolicValue::Literal(literal),
            Operand::Var(var) => self.symbol(graph, var).unwrap_or(itself),
        };
        operands.map(symbol).collect()
    }

    /// Follows a few jumps, so that different ways into one block give equal positions and share a
    /// template.
    pub fn past_jumps(mut self, graph: &Graph) -> Self {
        for _ in 0..4 {
            let Op::Goto(block) = graph.points[self.point].op else {
                break;
            };
            self = Self::in_block(graph, block, &self.operands(graph, RESULT), self.frames);
        }
        self
    }

    /// The frame of the `Call` or `Eval` here.
    fn frame(&self, graph: &Graph) -> PendingFrame {
        let kept = &graph.points[self.point].kept;
        PendingFrame {
            table: self.point,
            holds: kept
                .iter()
                .filter_map(|&var| self.symbol(graph, var))
                .collect(),
            inline_depth: 0,
        }
    }

    /// Pushes the frame of the `Call` or `Eval` here. If all that it would do with its value is
    /// match it in another case, the frame of that case is pushed instead.
    pub fn wait(&mut self, graph: &Graph, may_merge: bool) {
        let mut frame = self.frame(graph);
        if may_merge
            && graph.points[frame.table].has_only_default()
            && let Some(next) = Self::resumed(graph, vec![frame.clone()], None, &[RESULT])
        {
            let next = next.past_jumps(graph);
            if graph.points[next.point].op == Op::Eval && next.operands(graph, RESULT) == [RESULT] {
                frame = Some(next.frame(graph))
                    .filter(|next| !next.holds.contains(&RESULT))
                    .unwrap_or(frame);
            }
        }
        self.frames.push(frame);
    }

    /// What its own variables hold, and then those of its frames.
    pub fn symbols_mut(&mut self) -> impl Iterator<Item = &mut SymbolicValue> {
        let in_frames = self.frames.iter_mut().flat_map(|frame| &mut frame.holds);
        self.holds.iter_mut().chain(in_frames)
    }
}

/// Stands for a value that is yet to come.
const RESULT: SymbolicValue = SymbolicValue::Alu(usize::MAX);
