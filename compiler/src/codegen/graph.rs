//! The flow graph: first-order code in which every node, frame and call fits the machine.
//!
//! A *point* is one operation. A *block* is a tree of points with one entry, such as a function, a
//! join point or the code of a thunk.

use reduceron_formats::{AluOp, Half, Unit, UnitOp, WideOp};
use rustc_hash::FxHashMap;

use crate::ir::SiteId;
use crate::optimise::Certainty;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(pub u32);

pub type PointId = usize;
pub type BlockId = usize;
/// An index into [`Graph::values`].
pub type ValueId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Literal {
    Int(i32),
    Float(u32),
    /// A value without fields.
    Tag(ValueId),
    /// An index into [`Graph::statics`].
    Static(usize),
    /// A constant array: an index into the program's arrays.
    Array(u32),
    /// Points at [`reduceron_formats::Node::PERMIT`].
    Permit,
    /// The second field of a selector thunk, which tells the collector what it selects.
    Selector {
        value: ValueId,
        links: u8,
        field: u8,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Var(Var),
    Literal(Literal),
}

impl Operand {
    pub fn var(self) -> Option<Var> {
        match self {
            Self::Var(var) => Some(var),
            Self::Literal(_) => None,
        }
    }

    pub fn literal(self) -> Option<Literal> {
        match self {
            Self::Var(_) => None,
            Self::Literal(literal) => Some(literal),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Head {
    Value(ValueId),
    /// The node's fields are the block's parameters.
    Thunk(BlockId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// Puts a literal in a variable, when there are more than a template holds.
    Move,
    /// The operands are the fields, and may include the variable that it binds.
    Alloc(Head),
    Alu(AluOp),
    /// Takes its first edge if the comparison holds, and else its second.
    Branch(AluOp),
    /// Takes its first edge if both operands are integers. It may take its second even if they are.
    IfIntegers,
    /// The bits of a number of either kind.
    Payload,
    /// A multi-cycle operation. `overlap` splits it into `Start` and `Collect`.
    Unit(UnitOp),
    /// One word of an operation on four. `overlap` splits it too, with a `Start` for each pair.
    Wide(WideOp, Half),
    Start(UnitOp),
    Collect(Unit),
    Goto(BlockId),
    /// The edges of `Call` and `Eval` are a case table. Each binds the value, and then its fields.
    Call(BlockId),
    Eval,
    TailEval,
    Return(ValueId),
    Fail,
    Finish,
}

impl Op {
    /// The multi-cycle operation, if this is one that has yet to be split.
    pub fn unit_op(self) -> Option<UnitOp> {
        match self {
            Self::Unit(op) => Some(op),
            Self::Wide(op, _) => Some(UnitOp::Wide(op)),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    /// `None` for the default.
    pub case: Option<ValueId>,
    pub binds: Vec<Var>,
    pub to: PointId,
}

#[derive(Clone, Debug)]
pub struct Point {
    pub op: Op,
    pub operands: Vec<Operand>,
    /// Its successors. They always have lower numbers, since the graph is built backwards.
    pub edges: Vec<Edge>,
    pub site: SiteId,
    /// The variables that are needed on arrival, in order.
    pub live: Vec<Var>,
    /// For a `Call` or an `Eval`, the variables that its frame keeps for its edges, in order.
    pub kept: Vec<Var>,
}

impl Point {
    /// The edge that a value takes.
    pub fn edge_for(&self, case: Option<ValueId>) -> Option<&Edge> {
        let find = |case| self.edges.iter().find(|edge| edge.case == case);
        find(case).or_else(|| find(None))
    }

    pub fn needs(&self, var: Var) -> bool {
        self.live.binary_search(&var).is_ok()
    }

    pub fn has_only_default(&self) -> bool {
        matches!(self.edges[..], [Edge { case: None, .. }])
    }
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub name: String,
    pub params: Vec<Var>,
    pub entry: PointId,
    /// If it is a thunk's code, the site of the thunk's binding.
    pub binding: Option<SiteId>,
    /// The block of a pipelined loop that it is a copy of.
    pub version_of: Option<BlockId>,
    /// It is never compiled again for a caller.
    pub is_out_of_line: bool,
}

/// A constructor, a closure, or the tuple that carries what does not fit in a node.
#[derive(Clone, Debug)]
pub struct Value {
    pub name: String,
    /// How many fields its first node has.
    pub fields: usize,
    pub wide: bool,
    pub family: Option<u32>,
}

pub const TUPLE: ValueId = 0;

#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub points: Vec<Point>,
    /// Block 0 starts the program.
    pub blocks: Vec<Block>,
    pub values: Vec<Value>,
    pub statics: Vec<(Head, Vec<Literal>)>,
    /// What the flow analysis has found out about some of the variables.
    pub certainties: FxHashMap<Var, Certainty<ValueId>>,
    pub next_var: u32,
    pub has_sparks: bool,
}

/// A point with one successor, which is not yet known.
#[derive(Clone, Debug)]
pub struct Statement {
    pub op: Op,
    pub operands: Vec<Operand>,
    pub binds: Vec<Var>,
    pub site: SiteId,
}

impl Graph {
    pub fn fresh_var(&mut self) -> Var {
        self.next_var += 1;
        Var(self.next_var - 1)
    }

    /// For each point, whether `is_wanted` holds of it or of any point after it in its block.
    pub fn leads_to(&self, is_wanted: impl Fn(PointId, &Point) -> bool) -> Vec<bool> {
        let mut leads = Vec::with_capacity(self.points.len());
        for (at, point) in self.points.iter().enumerate() {
            leads.push(is_wanted(at, point) || point.edges.iter().any(|edge| leads[edge.to]));
        }
        leads
    }

    /// The block that each point is in, if any. Several may share an ending.
    pub fn owners(&self) -> Vec<Option<BlockId>> {
        let mut owners = vec![None; self.points.len()];
        for (id, block) in self.blocks.iter().enumerate() {
            owners[block.entry] = Some(id);
        }
        for (at, point) in self.points.iter().enumerate().rev() {
            for edge in &point.edges {
                owners[edge.to] = owners[edge.to].max(owners[at]);
            }
        }
        owners
    }

    /// The variables that the code after these edges needs, apart from those that the edges bind.
    fn kept_for(&self, edges: &[Edge]) -> Vec<Var> {
        let unbound = |edge: &Edge| {
            let mut live = self.points[edge.to].live.clone();
            for var in &edge.binds {
                if let Ok(index) = live.binary_search(var) {
                    live.remove(index);
                }
            }
            live
        };
        if let [only] = edges {
            return unbound(only);
        }
        let mut kept: Vec<_> = edges.iter().flat_map(unbound).collect();
        // This sort merges runs that are already in order.
        kept.sort();
        kept.dedup();
        kept
    }

    pub fn add(
        &mut self,
        op: Op,
        operands: Vec<Operand>,
        edges: Vec<Edge>,
        site: SiteId,
    ) -> PointId {
        let mut live = self.kept_for(&edges);
        let kept = match op {
            Op::Call(_) | Op::Eval => live.clone(),
            _ => Vec::new(),
        };
        for var in operands.iter().filter_map(|operand| operand.var()) {
            let is_itself = matches!(op, Op::Alloc(_)) && edges[0].binds == [var];
            if let (Err(index), false) = (live.binary_search(&var), is_itself) {
                live.insert(index, var);
            }
        }
        self.points.push(Point {
            op,
            operands,
            edges,
            site,
            live,
            kept,
        });
        self.points.len() - 1
    }

    /// Puts statements before a point, less the nodes that nothing uses. An `Eval` among them
    /// opens a tuple, or waits for the permit.
    pub fn prepend(&mut self, statements: Vec<Statement>, mut to: PointId) -> PointId {
        for statement in statements.into_iter().rev() {
            let Statement { op, binds, .. } = statement;
            let is_live = |var: &Var| self.points[to].needs(*var);
            let opens = op == Op::Eval && statement.operands != [Operand::Literal(Literal::Permit)];
            if binds.iter().any(is_live) || !(opens || matches!(op, Op::Alloc(_))) {
                let case = opens.then_some(TUPLE);
                let edges = vec![Edge { case, binds, to }];
                to = self.add(op, statement.operands, edges, statement.site);
            }
        }
        to
    }
}
