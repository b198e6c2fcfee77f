//! Register allocation: keeps what is live within the machine's registers, fields and value.
//!
//! Variables that do not fit are spilled, a node at a time, to tuples in the heap. Those whose next
//! use is furthest away go first (Belady, "A study of replacement algorithms for a virtual-storage
//! computer", 1966).

use std::collections::VecDeque;

use reduceron_formats::Geometry;
use rustc_hash::FxHashMap;

use super::Style;
use super::detours::Detours;
use super::graph::*;
use crate::ir::SiteId;
use crate::optimise::Certainty;

/// How many points ahead to look for a variable's next use.
const LOOKAHEAD: usize = 48;

/// A tuple of spilled variables.
struct Spilled {
    /// Its fields, which may be tuples themselves.
    members: Vec<Var>,
    /// The program's variables that it holds at any depth, in order.
    contents: Vec<Var>,
}

/// Every tuple that has been made, by the variable that points at it.
#[derive(Default)]
struct Tuples(FxHashMap<Var, Spilled>);

impl Tuples {
    /// The program's variables that `var` is or contains.
    fn contents<'a>(&'a self, var: &'a Var) -> &'a [Var] {
        let spilled = self.0.get(var);
        spilled.map_or(std::slice::from_ref(var), |tuple| &tuple.contents)
    }

    fn add(&mut self, tuple: Var, members: Vec<Var>) {
        let parts: Vec<_> = members.iter().map(|var| self.contents(var)).collect();
        let mut contents = parts.concat();
        contents.sort();
        self.0.insert(tuple, Spilled { members, contents });
    }

    /// Drops from `held` what neither is nor contains a live variable.
    fn keep_only(&self, held: &mut Vec<Var>, is_live: impl Fn(&Var) -> bool) {
        held.retain(|var| self.contents(var).iter().any(&is_live));
    }

    /// The held variable that is `var` or contains it.
    fn holder(&self, held: &[Var], var: Var) -> Option<Var> {
        let holds = |each: &&Var| self.contents(each).binary_search(&var).is_ok();
        held.iter().find(holds).copied()
    }
}

pub fn allocate_registers(mut graph: Graph, geometry: &Geometry, style: Style) -> Graph {
    let detours = Detours::new(&mut graph, geometry);
    let old = std::mem::take(&mut graph.points);
    let mut allocator = Allocator {
        old: &old,
        detours,
        style,
        graph,
        geometry,
        capacity: super::capacity(geometry),
        function: String::new(),
        leaves: FxHashMap::default(),
        tuples: Tuples::default(),
        unread: Vec::new(),
    };
    // Each detour that is taken adds a block.
    let mut next = 0;
    while let Some(block) = allocator.graph.blocks.get(next).cloned() {
        allocator.function = block.name;
        allocator.graph.blocks[next].entry = allocator.walk(block.entry, block.params);
        next += 1;
    }
    allocator.graph
}

struct Allocator<'a> {
    old: &'a [Point],
    detours: Detours,
    style: Style,
    graph: Graph,
    geometry: &'a Geometry,
    capacity: usize,
    /// The name of the block being allocated.
    function: String,
    /// A function's equal endings become one point, and so one template. Two functions do not
    /// share one, since traces, profiles and faults would name the wrong function.
    leaves: FxHashMap<(String, Op, Vec<Operand>), PointId>,
    tuples: Tuples,
    /// The tuples that are the rest of a wide node, on the way to the current point.
    unread: Vec<Var>,
}

/// The spills, reloads and moves that come before one point.
struct Preparation {
    at: PointId,
    /// The variables in registers, including those that point at spilled tuples.
    held: Vec<Var>,
    before: Vec<Statement>,
    site: SiteId,
}

impl Preparation {
    fn emit(&mut self, op: Op, operands: Vec<Operand>, binds: Vec<Var>) {
        let site = self.site;
        self.before.push(Statement {
            op,
            operands,
            binds,
            site,
        });
    }
}

impl Allocator<'_> {
    fn walk(&mut self, at: PointId, mut held: Vec<Var>) -> PointId {
        let point = &self.old[at];
        self.tuples.keep_only(&mut held, |var| point.needs(*var));
        let work = Preparation {
            at,
            held: held.clone(),
            before: Vec::new(),
            site: point.site,
        };
        self.allocate(work).unwrap_or_else(|| {
            let detour = self.detours.starts.get(&at);
            let message = "as many operands as there are registers can always be gathered";
            self.walk(*detour.expect(message), held)
        })
    }

    /// `None` if the point has too many operands to be gathered.
    fn allocate(&mut self, mut work: Preparation) -> Option<PointId> {
        let point = &self.old[work.at];
        let rest = self.rest_of_wide_node(work.at);
        let end = if let Some(tuple) = self.tuple_at_hand(&work) {
            let edge = &point.edges[0];
            work.emit(Op::Move, vec![Operand::Var(tuple)], edge.binds.clone());
            self.walk(edge.to, [&work.held[..], &edge.binds].concat())
        } else if let Some(tuple) = rest.filter(|_| !self.style.compact) {
            self.gather(&mut work)?;
            let edge = &point.edges[0];
            self.tuples.add(tuple, edge.binds[1..].to_vec());
            self.unread.push(tuple);
            let end = self.walk(edge.to, work.held);
            self.unread.pop();
            self.tuples.0.remove(&tuple);
            end
        } else {
            self.copy_point(&mut work)?
        };
        Some(self.graph.prepend(work.before, end))
    }

    fn copy_point(&mut self, work: &mut Preparation) -> Option<PointId> {
        let point = &self.old[work.at];
        if matches!(point.op, Op::Eval | Op::Call(_)) {
            self.release_dead_fields(work)?;
        }
        let operands = self.gather(work)?;
        let used: Vec<Var> = operands
            .iter()
            .filter_map(|operand| operand.var())
            .collect();
        self.make_room_after(work, &used)?;

        let (mut op, mut edges) = (point.op, point.edges.clone());
        if let (Op::Goto(target) | Op::Call(target), Some(block)) =
            (&mut op, self.detours.blocks.get(&work.at))
        {
            *target = self.graph.blocks.len();
            self.graph.blocks.push(Block {
                name: self.function.clone(),
                ..block.clone()
            });
        }
        for edge in &mut edges {
            edge.to = self.walk(edge.to, [&work.held[..], &edge.binds].concat());
        }
        Some(match op {
            Op::Goto(_) | Op::TailEval | Op::Return(_) => {
                let entry = self
                    .leaves
                    .entry((self.function.clone(), op, operands.clone()));
                *entry.or_insert_with(|| self.graph.add(op, operands, edges, point.site))
            }
            _ => self.graph.add(op, operands, edges, point.site),
        })
    }

    /// The rest of a wide node is like a tuple that has been spilled, so it need not be read until
    /// one of its fields is used. Compact code reads it once, and not in each branch.
    fn rest_of_wide_node(&self, at: PointId) -> Option<Var> {
        let point = &self.old[at];
        let edge = point
            .edges
            .first()
            .filter(|edge| edge.case == Some(TUPLE))?;
        let tuple = point.operands[0].var()?;
        (point.op == Op::Eval && !self.old[edge.to].needs(tuple)).then_some(tuple)
    }

    /// A tuple that has just the fields of the one that the point would allocate.
    fn tuple_at_hand(&self, work: &Preparation) -> Option<Var> {
        let point = &self.old[work.at];
        if point.op != Op::Alloc(Head::Value(TUPLE)) || work.held.len() >= self.capacity {
            return None;
        }
        let is_same = |tuple: &Spilled| {
            tuple
                .members
                .iter()
                .map(|&var| Operand::Var(var))
                .eq(point.operands.iter().copied())
        };
        work.held
            .iter()
            .copied()
            .find(|var| self.tuples.0.get(var).is_some_and(is_same))
    }

    /// Opens the wide nodes that would keep a dead field alive during an evaluation.
    fn release_dead_fields(&mut self, work: &mut Preparation) -> Option<()> {
        for tuple in self.unread.clone() {
            let is_dead = |var: &Var| {
                !self.old[work.at].needs(*var)
                    && self.graph.certainties.get(var) != Some(&Certainty::Integer)
            };
            if work.held.contains(&tuple) && self.tuples.contents(&tuple).iter().any(is_dead) {
                self.open(work, tuple, &[])?;
            }
        }
        Some(())
    }

    /// Brings a tuple's members into registers, in its place.
    fn open(&mut self, work: &mut Preparation, tuple: Var, pinned: &[Var]) -> Option<()> {
        let point = &self.old[work.at];
        self.make_room(
            work,
            self.geometry.registers + 1,
            &[pinned, &[tuple]].concat(),
        )?;
        let members = self.tuples.0[&tuple].members.clone();
        work.held.retain(|&var| var != tuple);
        work.held.extend(&members);
        self.tuples
            .keep_only(&mut work.held, |var| point.needs(*var));
        let binds = [vec![self.graph.fresh_var()], members].concat();
        work.emit(Op::Eval, vec![Operand::Var(tuple)], binds);
        Some(())
    }

    /// Brings the point's operands into registers, and returns them.
    fn gather(&mut self, work: &mut Preparation) -> Option<Vec<Operand>> {
        let point = &self.old[work.at];
        let mut operands = point.operands.clone();
        let mut used: Vec<Var> = operands
            .iter()
            .filter_map(|operand| operand.var())
            .collect();
        used.retain(|var| point.needs(*var));

        for index in 0..used.len() {
            while !work.held.contains(&used[index]) {
                let tuple = self.tuples.holder(&work.held, used[index])?;
                self.open(work, tuple, &used[..index])?;
            }
        }

        let mut literals = Vec::new();
        for operand in &mut operands {
            if matches!(operand, Operand::Var(_) | Operand::Literal(Literal::Int(0)))
                || literals.contains(operand)
            {
                continue;
            }
            // The machine checks that an ALU's operand is an integer only if it is in a register,
            // so any other literal is moved to one, where it will fault.
            let is_checked = matches!(point.op, Op::Alu(_) | Op::Branch(_))
                && !matches!(operand, Operand::Literal(Literal::Int(_)));
            if literals.len() < self.geometry.literals && !is_checked {
                literals.push(*operand);
                continue;
            }
            self.make_room(work, self.capacity - 1, &used)?;
            let var = self.graph.fresh_var();
            work.emit(Op::Move, vec![*operand], vec![var]);
            work.held.push(var);
            used.push(var);
            *operand = Operand::Var(var);
        }
        Some(operands)
    }

    /// Spills until what outlives the point leaves room for its results, or fits in its frame.
    fn make_room_after(&mut self, work: &mut Preparation, used: &[Var]) -> Option<()> {
        let point = &self.old[work.at];
        let limit = match point.op {
            Op::Eval => self.geometry.registers,
            Op::Call(_) => (self.geometry.registers).min(self.capacity - point.operands.len()),
            Op::Branch(_) | Op::IfIntegers | Op::Start(_) => self.capacity,
            _ => self.capacity - 1,
        };
        let keeps =
            |edge: &Edge, var: &Var| self.old[edge.to].needs(*var) && !edge.binds.contains(var);
        let is_kept = |var: &Var| point.edges.iter().any(|edge| keeps(edge, var));
        self.tuples.keep_only(&mut work.held, is_kept);
        while work.held.len() > limit {
            self.spill(work, &[], used)?;
            // Operands stay in their registers until the point has run.
            let held = &work.held;
            let mut in_use: Vec<&Var> = held.iter().chain(used).collect();
            in_use.sort_unstable();
            in_use.dedup();
            if in_use.len() > self.capacity {
                return None;
            }
        }
        Some(())
    }

    fn make_room(&mut self, work: &mut Preparation, limit: usize, pinned: &[Var]) -> Option<()> {
        while work.held.len() > limit {
            self.spill(work, pinned, &[])?;
        }
        Some(())
    }

    /// Puts the variables that are needed last in a tuple.
    fn spill(&mut self, work: &mut Preparation, pinned: &[Var], last_resort: &[Var]) -> Option<()> {
        let upcoming = self.upcoming_uses(work.at);
        let upcoming: Vec<Var> = upcoming
            .iter()
            .filter_map(|&var| self.tuples.holder(&work.held, var))
            .collect();
        let mut members = work.held.clone();
        members.retain(|var| !pinned.contains(var));
        members.sort_by_key(|var| {
            let next_use = upcoming.iter().position(|other| other == var);
            let lateness = std::cmp::Reverse(next_use.unwrap_or(usize::MAX));
            // Of equals the smallest go first, so that tuples form a tree and not a long chain.
            (
                last_resort.contains(var),
                lateness,
                self.tuples.contents(var).len(),
            )
        });
        members.truncate(self.geometry.fields);
        if members.len() < 2 {
            return None;
        }
        let tuple = self.graph.fresh_var();
        let fields = members.iter().map(|&var| Operand::Var(var)).collect();
        work.emit(Op::Alloc(Head::Value(TUPLE)), fields, vec![tuple]);
        work.held.retain(|var| !members.contains(var));
        work.held.push(tuple);
        self.tuples.add(tuple, members);
        Some(())
    }

    fn upcoming_uses(&self, from: PointId) -> Vec<Var> {
        let (mut uses, mut queue) = (Vec::new(), VecDeque::from([from]));
        for _ in 0..LOOKAHEAD {
            let Some(at) = queue.pop_front() else { break };
            let point = &self.old[at];
            uses.extend(point.operands.iter().filter_map(|operand| operand.var()));
            queue.extend(point.edges.iter().take(LOOKAHEAD).map(|edge| edge.to));
        }
        uses
    }
}
