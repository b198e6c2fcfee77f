//! Makes specialised copies, remembers them, and limits how far copies of copies may go.

use super::{Known, Shape, Specialiser};
use crate::ir::{Atom, Expr, Function, FunctionId, Program, Var};
use crate::optimise::call_graph::CallGraph;
use crate::optimise::edit::{add_function, atoms, copy, function_ids, jumps_out};
use rustc_hash::FxHashMap;

/// How often one function may occur among a copy's ancestors.
const MOST_REPEATS: usize = 2;
const MOST_ANCESTORS: usize = 12;
const MOST_FUSIONS: usize = 4;
/// The limit is lower when a function is fused with itself, since that only unrolls a recursion.
const MOST_NESTED_FUSIONS: usize = 3;
const MOST_PEELS: usize = 2;
const MOST_CONSTRUCTORS: usize = 2;

/// Arguments by position, in order.
pub type Chosen = Vec<(usize, Known)>;

pub fn arity_with(arity: usize, chosen: &Chosen) -> usize {
    arity + chosen.iter().map(|(_, k)| k.parts.len()).sum::<usize>() - chosen.len()
}

/// How a function came to be. It limits the further copies that are made of it.
#[derive(Clone, Default)]
struct Lineage {
    /// The original functions that it combines.
    ancestors: Vec<FunctionId>,
    fusions: usize,
    /// Constructors that have been unpacked since the last fusion.
    constructors: usize,
    /// The parameter that holds the last field of the constructor that it has just unpacked.
    rest: Option<usize>,
    /// Rounds to wait before it is specialised in turn. That gives its recursive calls time to fold
    /// into a loop.
    settles_in: usize,
    /// Rounds until it can be inlined.
    held_for: usize,
}

#[derive(Default)]
pub struct Copies {
    made: FxHashMap<(FunctionId, Vec<(usize, Shape)>), FunctionId>,
    lineages: Vec<Lineage>,
    /// The rounds in which each caller has been sent to each copy.
    visits: FxHashMap<(FunctionId, FunctionId), Vec<usize>>,
    round: usize,
}

impl Copies {
    /// Says whether some reachable copy is still settling.
    pub fn start_round(&mut self, program: &Program, graph: &CallGraph) -> bool {
        self.round += 1;
        let originals = function_ids(program).skip(self.lineages.len());
        self.lineages.extend(originals.map(|id| Lineage {
            ancestors: vec![id],
            ..Lineage::default()
        }));
        graph.order.iter().any(|id| self.lineages[*id].held_for > 0)
    }

    pub fn fused(&self) -> Vec<bool> {
        self.lineages.iter().map(|each| each.fusions > 0).collect()
    }

    /// Counts down the waits of the first `older` functions, which were not made in this round.
    /// Lists the functions that must not be inlined yet.
    pub fn end_round(
        &mut self,
        older: usize,
        is_consumer: impl Fn(FunctionId, usize) -> bool,
    ) -> Vec<FunctionId> {
        for lineage in &mut self.lineages[..older] {
            lineage.settles_in = lineage.settles_in.saturating_sub(1);
            lineage.held_for = lineage.held_for.saturating_sub(1);
        }
        let ids = (0..self.lineages.len() as u32).map(FunctionId);
        ids.filter(|id| {
            let lineage = &self.lineages[*id];
            lineage.held_for > 0 || lineage.rest.is_some_and(|rest| is_consumer(*id, rest))
        })
        .collect()
    }
}

impl Specialiser<'_> {
    pub(super) fn find_or_make_copy(
        &mut self,
        id: FunctionId,
        chosen: &Chosen,
    ) -> Option<FunctionId> {
        let key = (id, chosen.iter().map(|(at, k)| (*at, k.shape)).collect());
        if let Some(&copy) = self.copies.made.get(&key) {
            return (!self.would_peel_again(copy, chosen)).then_some(copy);
        }
        let mut lineage = self.lineage_of_copy(id, chosen)?;
        let size_of = |id: FunctionId| self.graph.nodes.get(id.0 as usize).map_or(0, |n| n.size);
        let added = chosen.iter().map(|(_, known)| match known.shape {
            Shape::Closure(id, _) | Shape::Thunk(id) => size_of(id),
            Shape::Data(_) => 0,
        });
        *self.room = self.room.checked_sub(size_of(id) + added.sum::<usize>())?;
        let function = self.make_copy(id, chosen, &mut lineage);
        let copy = self.add(function, lineage);
        self.copies.made.insert(key, copy);
        Some(copy)
    }

    /// Whether this caller has been sent to this copy too often. A copy that is inlined may ask for
    /// the same copy again, which would peel turns off a loop for ever.
    fn would_peel_again(&mut self, copy: FunctionId, chosen: &Chosen) -> bool {
        let is_loop = self
            .graph
            .nodes
            .get(copy.0 as usize)
            .is_some_and(|node| node.is_loop_breaker);
        // Peeling a list that is written out in the source comes to an end, since it gets shorter
        // each time.
        if is_loop
            || chosen
                .iter()
                .all(|(_, known)| known.is_closed || known.length > 1)
        {
            return false;
        }
        let rounds = self.copies.visits.entry((self.caller, copy)).or_default();
        if rounds.last() != Some(&self.copies.round) {
            rounds.push(self.copies.round);
        }
        rounds.len() > MOST_PEELS
    }

    fn add(&mut self, function: Function, lineage: Lineage) -> FunctionId {
        self.copies.lineages.push(lineage);
        add_function(self.program, function)
    }

    fn lineage_of_copy(&self, id: FunctionId, chosen: &Chosen) -> Option<Lineage> {
        let mut lineage = self.copies.lineages[id].clone();
        let mut is_settled = lineage.settles_in == 0;
        (lineage.settles_in, lineage.held_for) = (1, 1);
        let mut unpacks = false;
        let mut nests = false;
        let first = self.summaries.get(id.0 as usize)?.first_forced;
        let unpacked = chosen.iter().position(|(index, known)| {
            Some(*index) == first
                && matches!(known.shape, Shape::Data(_))
                && !known.parts.is_empty()
        });
        lineage.rest =
            unpacked.map(|nth| arity_with(chosen[nth].0 + 1, &chosen[..=nth].to_vec()) - 1);
        for (index, known) in chosen {
            match known.shape {
                Shape::Data(_) => unpacks = true,
                Shape::Closure(part, _) => lineage
                    .ancestors
                    .extend(&self.copies.lineages[part].ancestors),
                Shape::Thunk(producer) => {
                    let producer = &self.copies.lineages[producer];
                    is_settled &= producer.settles_in == 0;
                    let is_free = self.summaries[id].appends.is_some() && *index == 0;
                    nests = producer.ancestors.iter().any(|each| {
                        lineage.ancestors.contains(each) && self.summaries[*each].appends.is_none()
                    });
                    lineage.ancestors.extend(&producer.ancestors);
                    lineage.fusions += producer.fusions + usize::from(!is_free);
                    (lineage.constructors, lineage.settles_in, lineage.held_for) = (0, 3, 3);
                }
            }
        }
        lineage.constructors += usize::from(unpacks);
        let ancestors = &lineage.ancestors;
        let repeats = |id: &FunctionId| ancestors.iter().filter(|other| *other == id).count();
        let repeats_too_often =
            |id: &FunctionId| repeats(id) > MOST_REPEATS && self.summaries[*id].appends.is_none();
        let allowed = is_settled
            && ancestors.len() <= MOST_ANCESTORS
            && lineage.fusions
                <= if nests {
                    MOST_NESTED_FUSIONS
                } else {
                    MOST_FUSIONS
                }
            && lineage.constructors <= MOST_CONSTRUCTORS
            && !ancestors.iter().any(repeats_too_often);
        allowed.then_some(lineage)
    }

    fn make_copy(&mut self, id: FunctionId, chosen: &Chosen, lineage: &mut Lineage) -> Function {
        let original = self.program.function(id).clone();
        let (mut name, site) = (original.name, original.site);
        let (mut params, mut body) =
            copy(&original.params, &original.body, &mut self.program.next_var);
        let whole_params = params.clone();
        for (index, known) in chosen.iter().rev() {
            let parts: Vec<_> = known
                .parts
                .iter()
                .map(|_| self.program.fresh_var())
                .collect();
            let (param, args) = (params[*index], atoms(&parts));
            params.splice(*index..=*index, parts);
            let bound_at = known.site.unwrap_or(site);
            let value = match known.shape {
                Shape::Data(constructor) if args.is_empty() => {
                    Expr::Atom(Atom::Constructor(constructor))
                }
                Shape::Data(constructor) => Expr::Construct {
                    constructor,
                    fields: args,
                },
                Shape::Closure(part, _) => Expr::apply(Atom::Function(part), args, bound_at),
                Shape::Thunk(producer) if self.summaries[id].first_forced == Some(*index) => {
                    // The consumer evaluates this argument first, so the simplifier will move this
                    // call into each of the results of the producer.
                    body = Expr::apply(Atom::Function(id), atoms(&whole_params), site);
                    self.unfold(producer, args)
                }
                Shape::Thunk(producer) => {
                    if self.split_off_matches(id, param, &mut body) {
                        lineage.held_for += 4;
                    }
                    Expr::apply(Atom::Function(producer), args, bound_at)
                }
            };
            name = format!("{name}[{}]", self.name_of(known.shape));
            body = Expr::lazy_let(param, value, bound_at, body);
        }
        if params.is_empty() {
            params.push(self.program.fresh_var());
        }
        Function {
            name,
            site,
            params,
            body,
            is_out_of_line: false,
        }
    }

    fn name_of(&self, shape: Shape) -> &str {
        match shape {
            Shape::Data(id) => &self.program.constructor(id).name,
            Shape::Closure(id, _) | Shape::Thunk(id) => {
                let name = &self.program.function(id).name;
                name.split('[').next().unwrap_or(name)
            }
        }
    }

    /// The function's body, with its parameters bound to `args`.
    fn unfold(&mut self, id: FunctionId, args: Vec<Atom>) -> Expr {
        let function = &self.program.functions[id];
        let (params, body) = copy(&function.params, &function.body, &mut self.program.next_var);
        let bind = |body, (param, arg)| Expr::lazy_let(param, Expr::Atom(arg), function.site, body);
        params.into_iter().zip(args).fold(body, bind)
    }

    /// Makes a function of each match on `param`, which can then be fused with its producer.
    fn split_off_matches(&mut self, id: FunctionId, param: Var, body: &mut Expr) -> bool {
        let mut found = false;
        body.walk_mut(&mut |expr| {
            let Expr::Case(case) = expr else { return };
            let site = case.site;
            if case.scrutinee != Expr::var(param) || case.alternatives.is_empty() || jumps_out(expr)
            {
                return;
            }
            let args = expr.free_vars();
            let (params, body) = copy(&args, expr, &mut self.program.next_var);
            let name = format!("{}'", self.program.function(id).name);
            let lineage = Lineage {
                settles_in: 0,
                held_for: 6,
                ..self.copies.lineages[id].clone()
            };
            let function = Function {
                name,
                site,
                params,
                body,
                is_out_of_line: false,
            };
            let rest = self.add(function, lineage);
            *expr = Expr::apply(Atom::Function(rest), atoms(&args), site);
            found = true;
        });
        found
    }
}
