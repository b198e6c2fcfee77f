//! From the intermediate language to the flow graph: applications.
//!
//! A closure is a constructor, and applying an unknown function is a case over the closures. This
//! is defunctionalisation (Reynolds, "Definitional interpreters for higher-order programming
//! languages", 1972). There is one such table for each number of arguments.
//! The flow analysis says which closures each table needs.

use rustc_hash::FxHashSet;

use super::data::ValueKey;
use super::flatten::Flattener;
use super::graph::*;
use crate::ir::{Atom, FunctionId, SiteId};
use crate::optimise::Application;

impl Flattener<'_> {
    pub fn apply(
        &mut self,
        function: Atom,
        args: &[Atom],
        table: Option<Vec<Edge>>,
        site: SiteId,
    ) -> PointId {
        let args = self.operands(args);
        let entry = match function {
            Atom::Function(id) if self.arity(id) == args.len() => {
                let block = self.function_block(id);
                return self.goto(block, args, table, site);
            }
            Atom::Function(id) if self.arity(id) > args.len() => {
                self.return_value(ValueKey::Closure(id, args.len()), args, site)
            }
            Atom::Function(id) if self.arity(id) > 0 => {
                let failure = self.not_a_function(site);
                self.apply_known(id, args, failure, site)
            }
            _ => {
                let (function, failure) = (self.operand(function), self.not_a_function(site));
                self.apply_unknown(function, &args, failure, site)
            }
        };
        match table {
            Some(table) => self.call_code(entry, table, site),
            None => entry,
        }
    }

    /// A thunk that fails, naming this application. It is passed to the table that all applications
    /// share, which evaluates it if the function turns out not to be one.
    fn not_a_function(&mut self, site: SiteId) -> Operand {
        let site = match self.style.compact {
            true => self.program.function(self.program.entry).site,
            false => site,
        };
        let block = match self.misapplications.get(&site) {
            Some(&block) => block,
            None => {
                let block = self.reserve_block();
                let failing = super::misapplication_site(self.program, site);
                self.graph.blocks[block].entry = self.graph.add(Op::Fail, vec![], vec![], failing);
                self.misapplications.insert(site, block);
                block
            }
        };
        Operand::Literal(self.static_node(Head::Thunk(block), vec![]))
    }

    fn apply_known(
        &mut self,
        id: FunctionId,
        mut args: Vec<Operand>,
        failure: Operand,
        site: SiteId,
    ) -> PointId {
        if args.len() < self.arity(id) {
            return self.return_value(ValueKey::Closure(id, args.len()), args, site);
        }
        let (rest, block) = (args.split_off(self.arity(id)), self.function_block(id));
        let table = self.then_apply(&rest, failure, site);
        self.goto(block, args, table, site)
    }

    /// The most arguments that one table applies a function to.
    fn most_at_once(&self) -> usize {
        match self.style.compact {
            true => 1,
            false => (self.geometry.registers - 2).min(3),
        }
    }

    fn apply_unknown(
        &mut self,
        function: Operand,
        args: &[Operand],
        failure: Operand,
        site: SiteId,
    ) -> PointId {
        let (now, rest) = args.split_at(args.len().min(self.most_at_once()));
        if !self.appliers.contains_key(&now.len()) {
            let block = self.reserve_block();
            self.graph.blocks[block].name = format!("apply{}", now.len());
            self.appliers.insert(now.len(), block);
        }
        let table = self.then_apply(rest, failure, site);
        let args = [&[function], now, &[failure]].concat();
        self.goto(self.appliers[&now.len()], args, table, site)
    }

    /// The table that applies a result to further arguments, if there are any.
    fn then_apply(
        &mut self,
        args: &[Operand],
        failure: Operand,
        site: SiteId,
    ) -> Option<Vec<Edge>> {
        (!args.is_empty()).then(|| {
            let result = self.graph.fresh_var();
            let to = self.apply_unknown(Operand::Var(result), args, failure, site);
            let (case, binds) = (None, vec![result]);
            vec![Edge { case, binds, to }]
        })
    }

    /// Each closure, with the number of arguments of each table that it may reach.
    fn closures_applied(&self) -> FxHashSet<(ValueKey, usize)> {
        let (mut applied, mut seen) = (FxHashSet::default(), self.survey.applications.clone());
        let mut pending: Vec<_> = seen.iter().copied().collect();
        while let Some(application) = pending.pop() {
            let Application {
                function,
                held,
                given,
                is_result,
            } = application;
            // A result may first get just the arguments that were left over from one table.
            let most = given.min(self.most_at_once());
            for count in if is_result { 1 } else { most }..=most {
                applied.insert((ValueKey::Closure(function, held), count));
                let rest = Application {
                    function,
                    held: held + count,
                    given: given - count,
                    is_result: false,
                };
                if rest.given > 0 && rest.held < self.arity(function) && seen.insert(rest) {
                    pending.push(rest);
                }
            }
        }
        applied
    }

    /// Gives each table an alternative for every closure that may reach it, including the closures
    /// that these alternatives make.
    pub fn define_appliers(&mut self) {
        let mut tables: Vec<(usize, Vec<Var>, Vec<Edge>, usize)> = Vec::new();
        let mut applied = None;
        loop {
            self.flatten_reached_functions();
            let mut counts: Vec<usize> = self.appliers.keys().copied().collect();
            counts.retain(|count| tables.iter().all(|table| table.0 != *count));
            counts.sort_unstable();
            for count in counts {
                let params = (0..count + 2).map(|_| self.graph.fresh_var()).collect();
                tables.push((count, params, Vec::new(), 0));
            }
            let known = self.value_keys.len();
            let Some((count, params, edges, seen)) =
                tables.iter_mut().find(|table| table.3 < known)
            else {
                break;
            };
            let applied = applied.get_or_insert_with(|| self.closures_applied());
            for id in std::mem::replace(seen, known)..known {
                let key = self.value_keys[id];
                if applied.contains(&(key, *count)) {
                    edges.extend(self.closure_alternative(key, &params[1..]));
                }
            }
        }
        for (count, params, mut edges, _) in tables {
            let site = self.program.function(self.program.entry).site;
            let to = self.tail_eval(Operand::Var(params[count + 1]), site);
            let (case, binds) = (None, vec![self.graph.fresh_var()]);
            edges.push(Edge { case, binds, to });
            let entry = self
                .graph
                .add(Op::Eval, vec![Operand::Var(params[0])], edges, site);
            self.define_block(self.appliers[&count], &params, self.max_params, entry);
        }
    }

    /// The alternative for a value, if it is a closure. `params` are the arguments, and then the
    /// thunk from [`Self::not_a_function`].
    fn closure_alternative(&mut self, key: ValueKey, params: &[Var]) -> Option<Edge> {
        let (ValueKey::Closure(id, count), (&failure, args)) = (key, params.split_last()?) else {
            return None;
        };
        let fields: Vec<Var> = (0..count).map(|_| self.graph.fresh_var()).collect();
        let args = fields.iter().chain(args).map(|&var| Operand::Var(var));
        let site = self.program.function(id).site;
        let to = self.apply_known(id, args.collect(), Operand::Var(failure), site);
        let binder = self.graph.fresh_var();
        Some(self.alternative(key, binder, &fields, to))
    }
}
