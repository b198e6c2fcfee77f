//! The work that has been read and is not yet done, and what is known about its variables.

use reduceron_formats::{Config, Sort, Unit, UnitOp};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::codegen::graph::*;
use crate::ir::SiteId;

/// How many uses of variables keep their facts past a branch. Code with more is mostly spills.
const MOST_FACTS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Known {
    /// Not a thunk.
    Value,
    Integer,
    Float,
}

impl Known {
    fn of(sort: Sort) -> Option<Self> {
        match sort {
            Sort::Integer => Some(Self::Integer),
            Sort::Float => Some(Self::Float),
            Sort::Number | Sort::Array => Some(Self::Value),
            Sort::Anything => None,
        }
    }
}

/// An `Alloc`, `Alu`, `Unit`, `Wide` or `Branch` that has not been issued.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pending {
    pub op: Op,
    pub operands: Vec<Operand>,
    pub result: Option<Var>,
    pub site: SiteId,
    /// It was left over at the last jump.
    pub carried: bool,
    /// Of a branch: the arm that reading did not follow, and where that leads.
    pub other_arm: Option<(usize, PointId)>,
    /// Of a branch: it need not wait for what comes before it.
    pub overtakes: bool,
}

impl Pending {
    pub fn new(point: &Point, operands: Vec<Operand>) -> Self {
        let binds = point.edges.first().map(|edge| &edge.binds);
        Self {
            op: point.op,
            operands,
            result: binds.and_then(|binds| binds.first().copied()),
            site: point.site,
            carried: false,
            other_arm: None,
            overtakes: false,
        }
    }

    /// Leaves out a node's reference to itself.
    pub fn inputs(&self) -> impl Iterator<Item = Var> {
        let vars = self.operands.iter().filter_map(|operand| operand.var());
        vars.filter(|&var| Some(var) != self.result)
    }

    pub fn unit_op(&self) -> Option<UnitOp> {
        self.op.unit_op()
    }

    fn takes(&self) -> [Sort; 2] {
        match self.op {
            Op::Unit(op) => op.takes(),
            Op::Alloc(_) => [Sort::Anything; 2],
            _ => [Sort::Integer; 2],
        }
    }
}

/// An operation whose result is still in its unit.
#[derive(Clone, Debug)]
pub struct InFlight {
    pub unit: Unit,
    pub result: Var,
    pub site: SiteId,
    /// How many cycles must end before it can be collected.
    pub wait: u32,
}

/// What the template of this cycle has done so far.
#[derive(Clone, Debug, Default)]
pub struct Cycle {
    pub alus: usize,
    pub lanes: usize,
    /// No unit can be started: the template already starts one, or has passed its side exit.
    pub no_start: bool,
    pub has_exit: bool,
    /// The ALUs' results, which can be used only from the next cycle.
    pub sums: Vec<Var>,
}

#[derive(Clone, Debug, Default)]
pub struct Window {
    /// Where reading stopped.
    pub at: PointId,
    /// In the program's order.
    pub pending: Vec<Pending>,
    pub in_flight: Vec<InFlight>,
    pub cycle: Cycle,
    /// What the wide unit has latched, if that is known.
    pub latched: Option<[Operand; 2]>,
    aliases: FxHashMap<Var, Operand>,
    facts: FxHashMap<Var, Known>,
}

impl Window {
    pub fn at(at: PointId) -> Self {
        Self {
            at,
            ..Self::default()
        }
    }

    pub fn alias(&mut self, var: Var, operand: Operand) {
        self.aliases.insert(var, operand);
    }

    fn resolve(&self, operand: Operand) -> Operand {
        let alias = operand.var().and_then(|var| self.aliases.get(&var));
        *alias.unwrap_or(&operand)
    }

    pub fn operands(&self, point: &Point) -> Vec<Operand> {
        let operands = point.operands.iter();
        operands.map(|&operand| self.resolve(operand)).collect()
    }

    pub fn learn(&mut self, var: Var, known: Known) {
        let fact = self.facts.entry(var).or_insert(known);
        if known != Known::Value {
            *fact = known;
        }
    }

    pub fn known(&self, operand: Operand) -> Option<Known> {
        match operand {
            Operand::Var(var) => self.facts.get(&var).copied(),
            Operand::Literal(Literal::Int(_)) => Some(Known::Integer),
            Operand::Literal(Literal::Float(_)) => Some(Known::Float),
            Operand::Literal(Literal::Static(_) | Literal::Permit | Literal::Selector { .. }) => {
                None
            }
            Operand::Literal(Literal::Tag(_) | Literal::Array(_)) => Some(Known::Value),
        }
    }

    pub fn push(&mut self, pending: Pending) {
        let gives = match pending.op {
            Op::Unit(op) => Known::of(op.gives()),
            Op::Alu(op) if op.is_exact() => Some(Known::Value),
            Op::Alu(_) | Op::Wide(..) => Some(Known::Integer),
            _ => None,
        };
        if let (Some(result), Some(known)) = (pending.result, gives) {
            self.learn(result, known);
        }
        self.pending.push(pending);
    }

    /// Whether it is arithmetic that can neither fault nor have an effect.
    pub fn is_harmless(&self, pending: &Pending) -> bool {
        let is_total = match pending.op {
            Op::Unit(op) => !matches!(op.unit(), Unit::Divider | Unit::Arrays),
            op => matches!(op, Op::Alu(_)),
        };
        let mut operands = pending.operands.iter().zip(pending.takes());
        is_total
            && operands.all(|(&operand, sort)| {
                sort == Sort::Anything || self.known(operand) == Known::of(sort)
            })
    }

    /// Whether the operand has yet to be computed or collected.
    pub fn awaits(&self, operand: Operand) -> bool {
        let results = self.pending.iter().filter_map(|pending| pending.result);
        let mut results = results.chain(self.in_flight.iter().map(|each| each.result));
        results.any(|result| Operand::Var(result) == operand)
    }

    /// Whether it is too soon to use the variable in this cycle.
    pub fn is_late(&self, var: Var) -> bool {
        self.awaits(Operand::Var(var)) || self.cycle.sums.contains(&var)
    }

    /// Each variable once for every pending operand that uses it, and once for every way out of the
    /// window where it is live.
    pub fn uses<'a>(&'a self, graph: &'a Graph) -> impl Iterator<Item = Var> + 'a {
        let beyond = self.exits().flat_map(|at| &graph.points[at].live);
        let beyond = beyond.filter_map(|&var| self.resolve(Operand::Var(var)).var());
        self.pending.iter().flat_map(Pending::inputs).chain(beyond)
    }

    fn exits(&self) -> impl Iterator<Item = PointId> {
        let other_arms = self.pending.iter().filter_map(|pending| pending.other_arm);
        other_arms.map(|(_, to)| to).chain([self.at])
    }

    /// Whether it is live at some way out of the window, under any of its names.
    pub fn outlives(&self, graph: &Graph, var: Var) -> bool {
        let is_live = |name: Var| self.exits().any(|at| graph.points[at].needs(name));
        let mut aliases = self.aliases.iter();
        is_live(var) || aliases.any(|(name, to)| *to == Operand::Var(var) && is_live(*name))
    }

    fn is_used(&self, graph: &Graph, var: Var) -> bool {
        let mut inputs = self.pending.iter().flat_map(Pending::inputs);
        inputs.any(|input| input == var) || self.outlives(graph, var)
    }

    /// Forgets harmless work, and results, that nothing will use.
    pub fn drop_unused(&mut self, graph: &Graph) {
        for index in (0..self.pending.len()).rev() {
            let pending = &self.pending[index];
            if (matches!(pending.op, Op::Alloc(_)) || self.is_harmless(pending))
                && !pending.result.is_some_and(|var| self.is_used(graph, var))
            {
                self.pending.remove(index);
            }
        }
        let mut in_flight = std::mem::take(&mut self.in_flight);
        in_flight.retain(|each| self.is_used(graph, each.result));
        self.in_flight = in_flight;
    }

    /// `op` is the pending operation itself, or its twin on the spare unit.
    pub fn issue(&mut self, index: usize, op: Op, config: &Config) -> Statement {
        let pending = self.pending.remove(index);
        // Once it has been issued, its operands are known to be of the right kind, or the machine
        // would have stopped.
        for (operand, sort) in pending.operands.iter().zip(pending.takes()) {
            if let (Some(var), Some(known)) = (operand.var(), Known::of(sort)) {
                self.learn(var, known);
            }
        }
        let mut statement = Statement {
            op,
            operands: pending.operands,
            binds: pending.result.into_iter().collect(),
            site: pending.site,
        };
        match op {
            Op::Alloc(_) => self.cycle.lanes += 1,
            _ => self.cycle.alus += 1,
        }
        match op {
            Op::Unit(op) => {
                self.in_flight.push(InFlight {
                    unit: op.unit(),
                    result: statement.binds.remove(0),
                    site: pending.site,
                    wait: config.arithmetic.latency(op),
                });
                (statement.op, self.cycle.no_start) = (Op::Start(op), true);
            }
            Op::Branch(_) => (self.cycle.no_start, self.cycle.has_exit) = (true, true),
            Op::Alu(_) => self.cycle.sums.extend(pending.result),
            _ => {}
        }
        statement
    }

    pub fn end_cycle(&mut self, collected: Option<Unit>) -> Option<Statement> {
        self.cycle = Cycle::default();
        for each in &mut self.in_flight {
            each.wait = each.wait.saturating_sub(1);
        }
        let mut units = self.in_flight.iter().map(|each| Some(each.unit));
        let index = units.position(|unit| unit == collected)?;
        let finished = self.in_flight.remove(index);
        Some(Statement {
            op: Op::Collect(finished.unit),
            operands: vec![],
            binds: vec![finished.result],
            site: finished.site,
        })
    }

    /// Issues a branch, and gives the window of its other arm.
    pub fn branch(&mut self, index: usize, graph: &Graph, config: &Config) -> Self {
        let Pending { op, other_arm, .. } = self.pending[index];
        self.issue(index, op, config);
        let (_, to) = other_arm.expect("it is a branch");
        self.continued_at(to, self.pending[..index].to_vec(), graph)
    }

    /// Whether an `Eval` can go ahead of the unfinished work, and keep so few variables.
    pub fn may_pass(&self, point: &Point, room: usize) -> bool {
        let kept = (point.kept.iter()).filter_map(|&var| self.resolve(Operand::Var(var)).var());
        let needed = self.pending.iter().flat_map(Pending::inputs).chain(kept);
        let held: FxHashSet<_> = needed
            .filter(|&var| !self.awaits(Operand::Var(var)))
            .collect();
        held.len() <= room
            && self.pending.iter().all(|each| each.other_arm.is_none())
            && !self.awaits(self.resolve(point.operands[0]))
    }

    /// The window after a branch, or the reading of a value, that went ahead of `pending`. Neither
    /// runs other code, so the latch still holds. After a call or a thunk it may not.
    pub fn continued_at(&self, at: PointId, pending: Vec<Pending>, graph: &Graph) -> Self {
        Self {
            latched: self.latched,
            ..self.narrowed(at, pending, graph)
        }
    }

    /// The window after the point at which reading stopped.
    pub fn resumed_at(&self, at: PointId, graph: &Graph) -> Self {
        self.narrowed(at, Vec::new(), graph)
    }

    /// Keeps only the facts that still matter, so that a long block is not copied again and again.
    fn narrowed(&self, at: PointId, pending: Vec<Pending>, graph: &Graph) -> Self {
        let mut aliases = self.aliases.clone();
        aliases.retain(|name, _| graph.points[at].needs(*name));
        let mut window = Self {
            at,
            pending,
            in_flight: self.in_flight.clone(),
            aliases,
            ..Self::default()
        };
        let fact = |var| Some((var, *self.facts.get(&var)?));
        window.facts = window
            .uses(graph)
            .take(MOST_FACTS)
            .filter_map(fact)
            .collect();
        window.end_cycle(None);
        window
    }
}
