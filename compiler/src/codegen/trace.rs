//! Traces: the work that one template has taken on, in terms of its operands.

use reduceron_formats::{AluOp, Source, Unit, UnitOp};

use super::graph::*;
use super::position::{Position, SymbolicValue};
use crate::ir::SiteId;

/// What a template is compiled from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Entry {
    pub position: Position,
    /// The constructor that has just arrived. It is `SymbolicValue::Node(0)`.
    pub matched: Option<ValueId>,
    pub allowance: Allowance,
}

/// How often a template may assume that operands are integers. If one is not, the machine runs its
/// slow path, which makes one assumption fewer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Allowance {
    pub speculations: usize,
    /// The `IfIntegers` that a slow path is for, if it is not for an `Eval`.
    pub failed_test: Option<PointId>,
}

impl Allowance {
    pub const FULL: Self = Self {
        speculations: usize::MAX,
        failed_test: None,
    };
}

#[derive(Clone, Debug)]
pub struct Node {
    pub head: Head,
    pub fields: Vec<SymbolicValue>,
    /// It is the constructor that has just arrived, so it needs no lane.
    pub is_value: bool,
}

#[derive(Clone, Debug)]
pub enum Ending {
    /// Go on in another template. The innermost `kept` frames are not pushed, and that template is
    /// compiled for them.
    Jump {
        kept: usize,
    },
    /// The variable is the unit's result.
    Await(Unit, Var),
    Evaluate(SymbolicValue),
    Construct(ValueId, Vec<SymbolicValue>),
    Fail,
    Finish,
}

#[derive(Clone, Debug)]
pub struct Trace {
    pub at: Position,
    pub nodes: Vec<Node>,
    pub alus: Vec<(AluOp, [SymbolicValue; 2])>,
    /// The results of those that cannot wrap.
    pub unwrapped: Vec<SymbolicValue>,
    /// It has worked out some arithmetic on literals.
    pub has_folded: bool,
    pub start: Option<(UnitOp, Vec<SymbolicValue>)>,
    pub exit: Option<Position>,
    /// The sources that are integers for certain, and those that the template checks.
    pub certain: Vec<Source>,
    pub checked: Vec<Source>,
    /// The `Eval` and `IfIntegers` points that it has passed by assuming integers.
    pub speculations: Vec<PointId>,
    /// The points that it has passed.
    pub path: Vec<PointId>,
    /// How many of those did something.
    pub work: usize,
    /// It has assumed that an operand is an integer, and has done no work since. Ending here would
    /// pay for a slow path and gain nothing.
    pub speculation_unused: bool,
    /// Whether [`Position::wait`] may merge frames. A merged frame can be larger than register
    /// allocation allowed for, so the scheduler may have to try again without.
    pub merges_frames: bool,
    pub site: Option<SiteId>,
    pub integer_site: Option<SiteId>,
    pub unit_site: Option<SiteId>,
}

impl Trace {
    pub fn is_integer(&self, symbol: SymbolicValue) -> bool {
        match symbol {
            SymbolicValue::Source(source) => {
                self.certain.contains(&source) || self.checked.contains(&source)
            }
            SymbolicValue::Literal(literal) => matches!(literal, Literal::Int(_)),
            SymbolicValue::Alu(index) => !self.alus[index].0.is_exact(),
            SymbolicValue::Node(_) => false,
        }
    }

    /// The operand and the constant that a value is the sum of, modulo 2^32.
    pub fn offset(&self, symbol: SymbolicValue) -> Option<(SymbolicValue, i32)> {
        let SymbolicValue::Alu(index) = symbol else {
            return None;
        };
        let (op, [a, b]) = self.alus[index];
        match (op, a.integer(), b.integer()) {
            (AluOp::Add, _, Some(k)) => Some((a, k)),
            (AluOp::Add, Some(k), _) => Some((b, k)),
            (AluOp::Subtract, _, Some(k)) => Some((a, k.checked_neg()?)),
            _ => None,
        }
    }

    /// The same operation on operands that do not wait for this template's ALUs, if there is one:
    /// `(x + 1) + 2` is `x + 3`, and `x - 1 == 0` is `x == 1`.
    pub fn bypass(&self, op: AluOp, [a, b]: [SymbolicValue; 2]) -> [SymbolicValue; 2] {
        let fold = |sum, literal: SymbolicValue| {
            let ((base, offset), k) = (self.offset(sum)?, literal.integer()?);
            let k = match op {
                AluOp::Add => k.wrapping_add(offset),
                AluOp::Subtract if sum == a => k.wrapping_sub(offset),
                AluOp::ExitIfEqual | AluOp::ExitIfNotEqual => k.wrapping_sub(offset),
                _ if op.is_exit() && self.unwrapped.contains(&sum) => k.checked_sub(offset)?,
                _ => return None,
            };
            Some([base, SymbolicValue::Literal(Literal::Int(k))])
        };
        let swapped = || fold(b, a).map(|[base, k]| [k, base]);
        fold(a, b).or_else(swapped).unwrap_or([a, b])
    }

    pub fn did_work(&mut self, site: SiteId) {
        self.site.get_or_insert(site);
        self.work += 1;
        self.speculation_unused = false;
    }

    pub fn reaches(&self, from: SymbolicValue, node: usize) -> bool {
        let SymbolicValue::Node(index) = from else {
            return false;
        };
        let mut fields = self.nodes[index].fields.iter();
        index == node || fields.any(|&field| field != from && self.reaches(field, node))
    }
}
