//! From the intermediate language to the flow graph: expressions and control flow.

use reduceron_formats::{AluOp, Config, Geometry, Unit, UnitOp, address};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Style;
use super::allocation_order::allocate_late;
use super::data::ValueKey;
use super::graph::*;
use crate::ir::{self, Atom, ConstructorId, Expr, FunctionId, Primitive, Program, SiteId};
use crate::optimise::{Certainty, Survey};

/// A jump passes on every variable that its join point needs, so a chain of join points that each
/// need many would take quadratic code. Past this many, they wait in a frame if they can.
const MOST_CAPTURED: usize = 24;

pub struct Flattener<'a> {
    pub program: &'a Program,
    pub survey: &'a Survey,
    pub geometry: Geometry,
    pub style: Style,
    /// The most parameters that a block takes. The last of them holds the rest as a tuple.
    pub max_params: usize,
    pub graph: Graph,
    pub scope: FxHashMap<ir::Var, Operand>,
    /// Within a case, uses of the scrutinee are replaced by the binder, which is already evaluated.
    aliases: FxHashMap<Var, Var>,
    /// Each join point's block, and the variables that it takes after its own parameters. One
    /// that is reached by returning has no entry.
    joins: FxHashMap<ir::Var, (BlockId, Vec<Var>)>,
    functions: FxHashMap<FunctionId, BlockId>,
    to_flatten: Vec<(FunctionId, BlockId)>,
    pub constants: FxHashMap<FunctionId, Literal>,
    pub interned_statics: FxHashMap<(Head, Vec<Literal>), usize>,
    pub value_keys: Vec<ValueKey>,
    pub value_ids: FxHashMap<ValueKey, ValueId>,
    /// The block that applies a function to each number of arguments.
    pub appliers: FxHashMap<usize, BlockId>,
    /// The block that fails when an application at a site is not of a function.
    pub misapplications: FxHashMap<SiteId, BlockId>,
    certainties: Vec<(Var, &'a Certainty)>,
    /// The function being flattened.
    pub name: &'a str,
}

pub fn flatten(program: &Program, config: &Config, style: Style, max_params: usize) -> Graph {
    let survey = &Survey::of(program);
    let program = &survey.program;
    let mut flattener = Flattener {
        program,
        survey,
        certainties: Vec::new(),
        geometry: config.geometry,
        style,
        max_params,
        graph: Graph::default(),
        scope: FxHashMap::default(),
        aliases: FxHashMap::default(),
        joins: FxHashMap::default(),
        functions: FxHashMap::default(),
        to_flatten: Vec::new(),
        constants: FxHashMap::default(),
        interned_statics: FxHashMap::default(),
        value_keys: Vec::new(),
        value_ids: FxHashMap::default(),
        appliers: FxHashMap::default(),
        misapplications: FxHashMap::default(),
        name: &program.function(program.entry).name,
    };
    flattener.graph.has_sparks = program.has_sparks();
    flattener.start();
    flattener.define_appliers();
    flattener.record_certainties();
    flattener.graph
}

impl<'a> Flattener<'a> {
    fn start(&mut self) {
        self.value_id(ValueKey::Tuple(0));
        let start = self.reserve_block();
        let site = self.program.function(self.program.entry).site;
        let to = self.graph.add(Op::Finish, vec![], vec![], site);
        let (case, binds) = (None, vec![self.graph.fresh_var()]);
        let call = Op::Call(self.function_block(self.program.entry));
        self.graph.blocks[start].entry =
            (self.graph).add(call, vec![], vec![Edge { case, binds, to }], site);
    }

    /// Puts the certainties in terms of the graph's values, now that all of those are known.
    fn record_certainties(&mut self) {
        for &(var, certainty) in &self.certainties {
            let value = |id| self.value_ids.get(&ValueKey::Constructor(id)).copied();
            let certainty = match certainty {
                Certainty::Integer => Certainty::Integer,
                Certainty::OneOf(ids) => {
                    Certainty::OneOf(ids.iter().copied().filter_map(value).collect())
                }
            };
            self.graph.certainties.insert(var, certainty);
        }
    }

    pub fn reserve_block(&mut self) -> BlockId {
        self.graph.blocks.push(Block {
            name: self.name.to_owned(),
            ..Block::default()
        });
        self.graph.blocks.len() - 1
    }

    /// Gives a block its code. Parameters past `limit` arrive in a tuple, which the block opens
    /// first.
    pub fn define_block(&mut self, block: BlockId, params: &[Var], limit: usize, entry: PointId) {
        let mut statements = Vec::new();
        let site = self.graph.points[entry].site;
        self.graph.blocks[block].params = self.unpack(&mut statements, params, limit, site);
        self.graph.blocks[block].entry = self.graph.prepend(statements, entry);
    }

    pub fn function_block(&mut self, id: FunctionId) -> BlockId {
        if let Some(&block) = self.functions.get(&id) {
            return block;
        }
        let block = self.reserve_block();
        let function = self.program.function(id);
        self.graph.blocks[block].name = function.name.clone();
        self.graph.blocks[block].is_out_of_line = function.is_out_of_line;
        self.functions.insert(id, block);
        self.to_flatten.push((id, block));
        block
    }

    pub fn flatten_reached_functions(&mut self) {
        while let Some((id, block)) = self.to_flatten.pop() {
            self.function(id, block);
        }
    }

    fn function(&mut self, id: FunctionId, block: BlockId) {
        let function = self.program.function(id);
        self.name = &function.name;
        let params = self.bind_all(&function.params);
        let entry = self.expr(&function.body, function.site);
        self.define_block(block, &params, self.max_params, entry);
    }

    pub fn bind(&mut self, var: ir::Var) -> Var {
        let fresh = self.graph.fresh_var();
        self.scope.insert(var, Operand::Var(fresh));
        let certainty = self.survey.certainties[var.0 as usize].as_ref();
        self.certainties.extend(certainty.map(|each| (fresh, each)));
        fresh
    }

    fn bind_all(&mut self, vars: &[ir::Var]) -> Vec<Var> {
        vars.iter().map(|&var| self.bind(var)).collect()
    }

    fn best_name(&self, mut var: Var) -> Operand {
        while let Some(&alias) = self.aliases.get(&var) {
            var = alias;
        }
        Operand::Var(var)
    }

    pub fn operand(&mut self, atom: Atom) -> Operand {
        Operand::Literal(match atom {
            Atom::Var(var) => match self.scope[&var] {
                Operand::Var(var) => return self.best_name(var),
                Operand::Literal(literal) => literal,
            },
            Atom::Int(value) => Literal::Int(value),
            Atom::Float(bits) => Literal::Float(bits),
            Atom::Array(index) => Literal::Array(index),
            Atom::Constructor(id) => Literal::Tag(self.value_id(ValueKey::Constructor(id))),
            Atom::Function(id) if self.arity(id) == 0 => self.constant(id),
            Atom::Function(id) => Literal::Tag(self.value_id(ValueKey::Closure(id, 0))),
        })
    }

    pub fn operands(&mut self, atoms: &[Atom]) -> Vec<Operand> {
        atoms.iter().map(|&atom| self.operand(atom)).collect()
    }

    pub fn arity(&self, id: FunctionId) -> usize {
        self.program.function(id).params.len()
    }

    /// Code that returns the expression's value. `site` stands in where it has none of its own.
    pub fn expr(&mut self, mut expr: &Expr, mut site: SiteId) -> PointId {
        let mut before = Vec::new();
        let end = loop {
            match expr {
                Expr::Let { binding, body } => {
                    self.binding(&mut before, binding);
                    (expr, site) = (body, binding.site);
                }
                Expr::LetRec { bindings, body } => {
                    self.recursive_bindings(&mut before, bindings);
                    expr = body;
                }
                Expr::Join { point, body } => {
                    let params = self.bind_all(&point.params);
                    let entry = self.expr(&point.body, site);
                    if self.graph.points[entry].live.len() > MOST_CAPTURED
                        && !params.is_empty()
                        && only_jumps_to(body, &mut vec![point.label])
                    {
                        break self.return_to(point.label, &params, entry, body, site);
                    }
                    self.join_point(point.label, params, entry);
                    expr = body;
                }
                Expr::Jump { label, args } => {
                    let mut args = self.operands(args);
                    let Some((block, captured)) = self.joins.get(label).cloned() else {
                        break self.return_value(ValueKey::Tuple(args.len()), args, site);
                    };
                    args.extend(captured.into_iter().map(|var| self.best_name(var)));
                    break self.goto(block, args, None, site);
                }
                Expr::Atom(atom) => {
                    let value = self.operand(*atom);
                    break self.tail_eval(value, site);
                }
                Expr::Construct {
                    constructor,
                    fields,
                } => {
                    let fields = self.operands(fields);
                    break self.return_value(ValueKey::Constructor(*constructor), fields, site);
                }
                Expr::Apply {
                    function,
                    args,
                    site,
                } => break self.apply(*function, args, None, *site),
                Expr::Primitive { op, args, site } if op.is_comparison() => {
                    let arms = [ConstructorId::TRUE, ConstructorId::FALSE].map(|truth| {
                        let truth = self.operand(Atom::Constructor(truth));
                        self.tail_eval(truth, *site)
                    });
                    break self.branch(*op, args, arms, *site);
                }
                Expr::Primitive { op, args, site } => {
                    let result = self.primitive(&mut before, *op, args, *site);
                    break self.tail_eval(result, *site);
                }
                Expr::Case(case) => match (&case.scrutinee, &case.default) {
                    (Expr::Primitive { op, args, site: at }, Some(rest)) if !op.is_comparison() => {
                        let result = self.primitive(&mut before, *op, args, *at);
                        self.scope.insert(case.binder, result);
                        (expr, site) = (rest, case.site);
                    }
                    _ => break self.case(case),
                },
                Expr::Fail(site) => break self.graph.add(Op::Fail, vec![], vec![], *site),
                Expr::Lambda { .. } => unreachable!("lambdas are lifted before code generation"),
            }
        };
        self.graph.prepend(allocate_late(before), end)
    }

    pub fn tail_eval(&mut self, value: Operand, site: SiteId) -> PointId {
        self.graph.add(Op::TailEval, vec![value], vec![], site)
    }

    /// A call if there is a table for the result, and else a jump.
    pub fn goto(
        &mut self,
        block: BlockId,
        args: Vec<Operand>,
        table: Option<Vec<Edge>>,
        site: SiteId,
    ) -> PointId {
        let mut before = Vec::new();
        let args = self.pack(&mut before, args, self.max_params, site);
        let end = match table {
            Some(edges) => self.graph.add(Op::Call(block), args, edges, site),
            None => self.graph.add(Op::Goto(block), args, vec![], site),
        };
        self.graph.prepend(before, end)
    }

    fn join_point(&mut self, label: ir::Var, mut params: Vec<Var>, entry: PointId) {
        let mut captured = self.graph.points[entry].live.clone();
        captured.retain(|var| !params.contains(var));
        params.extend(&captured);
        let block = self.reserve_block();
        self.define_block(block, &params, self.max_params, entry);
        self.joins.insert(label, (block, captured));
    }

    /// Calls `body`, whose jumps to `label` return their arguments in a tuple to the code at `entry`.
    fn return_to(
        &mut self,
        label: ir::Var,
        params: &[Var],
        entry: PointId,
        body: &Expr,
        site: SiteId,
    ) -> PointId {
        self.joins.remove(&label);
        let binder = self.graph.fresh_var();
        let edge = self.alternative(ValueKey::Tuple(params.len()), binder, params, entry);
        let code = self.expr(body, site);
        self.call_code(code, vec![edge], site)
    }

    /// Makes code into a block, and calls it.
    pub fn call_code(&mut self, entry: PointId, table: Vec<Edge>, site: SiteId) -> PointId {
        let captured = self.graph.points[entry].live.clone();
        let block = self.reserve_block();
        self.define_block(block, &captured, self.max_params, entry);
        let args = captured.into_iter().map(Operand::Var).collect();
        self.goto(block, args, Some(table), site)
    }

    fn primitive(
        &mut self,
        before: &mut Vec<Statement>,
        op: Primitive,
        args: &[Atom],
        site: SiteId,
    ) -> Operand {
        let (result, mut operands) = (self.graph.fresh_var(), self.operands(args));
        let mut add = |op, operands, binds| {
            before.push(Statement {
                op,
                operands,
                binds,
                site,
            });
        };
        if op == Primitive::Spark {
            operands.insert(0, Operand::Literal(Literal::Int(address::SPARK as i32)));
            add(machine_op(op), operands, vec![]);
            return Operand::Literal(Literal::Int(0));
        }
        if self.graph.has_sparks && matches!(op, Primitive::Unit(op) if op.unit() == Unit::Bus) {
            let permit = Operand::Literal(Literal::Permit);
            add(Op::Eval, vec![permit], vec![self.graph.fresh_var()]);
        }
        add(machine_op(op), operands, vec![result]);
        Operand::Var(result)
    }

    fn branch(
        &mut self,
        op: Primitive,
        args: &[Atom],
        arms: [PointId; 2],
        site: SiteId,
    ) -> PointId {
        let mut operands = self.operands(args);
        if op == Primitive::LessOrEqual {
            operands.reverse();
        }
        let edges = arms.map(|to| Edge {
            case: None,
            binds: vec![],
            to,
        });
        self.graph.add(machine_op(op), operands, edges.into(), site)
    }

    fn case(&mut self, case: &ir::Case) -> PointId {
        let site = case.site;
        match &case.scrutinee {
            Expr::Primitive { op, args, site: at } if op.is_comparison() && has_two_arms(case) => {
                let arms = [ConstructorId::TRUE, ConstructorId::FALSE].map(|truth| {
                    let value = self.operand(Atom::Constructor(truth));
                    self.scope.insert(case.binder, value);
                    match alternative_for(case, truth).or(case.default.as_ref()) {
                        Some(body) => self.expr(body, site),
                        None => self.graph.add(Op::Fail, vec![], vec![], site),
                    }
                });
                self.branch(*op, args, arms, *at)
            }
            Expr::Atom(atom) => {
                let value = self.operand(*atom);
                let table = self.table(case, value.var());
                self.graph.add(Op::Eval, vec![value], table, site)
            }
            Expr::Apply { function, args, .. } => {
                let table = self.table(case, None);
                self.apply(*function, args, Some(table), site)
            }
            scrutinee => {
                let table = self.table(case, None);
                let entry = self.expr(scrutinee, site);
                self.call_code(entry, table, site)
            }
        }
    }

    fn table(&mut self, case: &ir::Case, scrutinee: Option<Var>) -> Vec<Edge> {
        let binder = self.bind(case.binder);
        self.aliases.extend(scrutinee.map(|var| (var, binder)));
        let (mut edges, mut seen) = (Vec::new(), FxHashSet::default());
        for alternative in &case.alternatives {
            let fields = self.bind_all(&alternative.fields);
            let to = self.expr(&alternative.body, case.site);
            let key = ValueKey::Constructor(alternative.constructor);
            let edge = self.alternative(key, binder, &fields, to);
            if seen.insert(edge.case) {
                edges.push(edge);
            }
        }
        if let Some(body) = &case.default {
            let (binds, to) = (vec![binder], self.expr(body, case.site));
            edges.push(Edge {
                case: None,
                binds,
                to,
            });
        }
        if let Some(var) = scrutinee {
            self.aliases.remove(&var);
        }
        edges
    }

    pub fn alternative(&mut self, key: ValueKey, binder: Var, fields: &[Var], to: PointId) -> Edge {
        let mut opening = Vec::new();
        let site = self.graph.points[to].site;
        let mut binds = vec![binder];
        binds.extend(self.unpack(&mut opening, fields, self.geometry.fields, site));
        Edge {
            case: Some(self.value_id(key)),
            binds,
            to: self.graph.prepend(opening, to),
        }
    }
}

/// Whether every path through `expr` fails, or jumps to one of `labels`.
fn only_jumps_to(expr: &Expr, labels: &mut Vec<ir::Var>) -> bool {
    match expr {
        Expr::Let { body, .. } | Expr::LetRec { body, .. } => only_jumps_to(body, labels),
        Expr::Case(case) => case.branches().all(|each| only_jumps_to(each, labels)),
        Expr::Join { point, body } => {
            labels.push(point.label);
            only_jumps_to(body, labels) && only_jumps_to(&point.body, labels)
        }
        Expr::Jump { label, .. } => labels.contains(label),
        _ => matches!(expr, Expr::Fail(_)),
    }
}

fn alternative_for(case: &ir::Case, constructor: ConstructorId) -> Option<&Expr> {
    let mut alternatives = case.alternatives.iter();
    let found = alternatives.find(|alternative| alternative.constructor == constructor);
    found.map(|alternative| &alternative.body)
}

/// Whether `True` or `False` has its own alternative. Otherwise both would take the default, which
/// a branch would have to compile twice.
fn has_two_arms(case: &ir::Case) -> bool {
    let truths = [ConstructorId::TRUE, ConstructorId::FALSE];
    truths
        .iter()
        .any(|&truth| alternative_for(case, truth).is_some())
}

fn machine_op(op: Primitive) -> Op {
    match op {
        Primitive::Add => Op::Alu(AluOp::Add),
        Primitive::Subtract => Op::Alu(AluOp::Subtract),
        Primitive::And => Op::Alu(AluOp::And),
        Primitive::Or => Op::Alu(AluOp::Or),
        Primitive::Xor => Op::Alu(AluOp::Xor),
        Primitive::AddExact => Op::Alu(AluOp::AddExact),
        Primitive::SubtractExact => Op::Alu(AluOp::SubtractExact),
        Primitive::Payload => Op::Payload,
        Primitive::AreIntegers => Op::IfIntegers,
        Primitive::Equal => Op::Branch(AluOp::ExitIfEqual),
        Primitive::NotEqual => Op::Branch(AluOp::ExitIfNotEqual),
        Primitive::Less => Op::Branch(AluOp::ExitIfLess),
        // `branch` swaps its operands: `a <= b` is `not (b < a)`.
        Primitive::LessOrEqual => Op::Branch(AluOp::ExitIfNotLess),
        // Nothing waits for it.
        Primitive::Spark => Op::Start(UnitOp::Load),
        Primitive::Unit(op) => Op::Unit(op),
        Primitive::Wide(op, half) => Op::Wide(op, half),
        Primitive::Whole(_) => unreachable!("the optimiser has expanded it"),
    }
}
