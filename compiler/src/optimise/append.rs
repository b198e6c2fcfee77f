//! Finds, by their shape, the functions that obey the laws of list concatenation (Wadler, "The
//! concatenate vanishes", 1987).
//!
//! If `f x end` builds a list that finishes with `end`, then `append (f x end) more` is `f x
//! (append end more)`, which does not copy the list. The simplifier applies that law.

use super::call_graph::CallGraph;
use super::edit::{Call, atoms};
use crate::ir::{Atom, Binding, ConstructorId, Expr, FunctionId, Program, Var};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// A type like a list: one constructor that ends it, and one that has the rest in one field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ListType {
    pub nil: ConstructorId,
    pub cons: ConstructorId,
    /// The position of that field.
    pub rest: usize,
}

impl ListType {
    const BUILT_IN: Self = Self {
        nil: ConstructorId::NIL,
        cons: ConstructorId::CONS,
        rest: 1,
    };
}

/// A function that copies a list cell by cell, and passes its other parameters on unchanged.
pub struct Walk<'a> {
    pub list_type: ListType,
    /// The position of the parameter that is the list.
    pub list: usize,
    pub at_end: &'a Expr,
    /// The fields of a cell, and those of its copy.
    pub matched: &'a [Var],
    pub built: &'a [Atom],
    /// What the copy binds, but for its rest.
    pub bindings: Vec<&'a Binding>,
}

impl<'a> Walk<'a> {
    pub fn of(program: &'a Program, id: FunctionId) -> Option<Self> {
        let function = program.function(id);
        let Expr::Case(case) = &function.body else {
            return None;
        };
        let is_matched = |var: &Var| case.scrutinee == Expr::var(*var);
        let list = function.params.iter().position(is_matched)?;
        let (nil, cons) = match (&case.alternatives[..], &case.default) {
            ([a, b], None | Some(Expr::Fail(_))) if a.fields.is_empty() => (a, b),
            ([a, b], None | Some(Expr::Fail(_))) if b.fields.is_empty() => (b, a),
            _ => return None,
        };
        let (mut result, mut bindings) = (&cons.body, Vec::new());
        while let Expr::Let { binding, body } = result {
            bindings.push(&**binding);
            result = body;
        }
        let Expr::Construct {
            constructor,
            fields: built,
        } = result
        else {
            return None;
        };
        let is_rest = |binding: &Binding, rest: usize| {
            let mut again = atoms(&function.params);
            again[list] = Atom::Var(cons.fields[rest]);
            let call = Call::exact(program, &binding.value);
            (*constructor, built.get(rest)) == (cons.constructor, Some(&Atom::Var(binding.var)))
                && call.is_some_and(|call| call.function == id && call.args == again)
        };
        let (rest, binding) = (0..cons.fields.len())
            .find_map(|rest| Some((rest, bindings.iter().position(|each| is_rest(each, rest))?)))?;
        bindings.remove(binding);
        Some(Self {
            list_type: ListType {
                nil: nil.constructor,
                cons: cons.constructor,
                rest,
            },
            list,
            at_end: &nil.body,
            matched: &cons.fields,
            built,
            bindings,
        })
    }

    /// The positions of the fields that are not just copied, but for the rest.
    pub fn changed(&self) -> impl Iterator<Item = usize> {
        let differs = |at: &usize| self.built[*at] != Atom::Var(self.matched[*at]);
        (0..self.built.len()).filter(move |at| *at != self.list_type.rest && differs(at))
    }
}

/// The type of its lists, if the function is like `f [] ys = ys; f (x : xs) ys = x : f xs ys`.
pub fn appended_type(program: &Program, id: FunctionId) -> Option<ListType> {
    let &[_, back] = &program.function(id).params[..] else {
        return None;
    };
    let walk = Walk::of(program, id)?;
    (walk.list == 0 && *walk.at_end == Expr::var(back) && walk.changed().count() == 0)
        .then_some(walk.list_type)
}

/// A parameter that ends every list that its function returns, and has no other use.
#[derive(Clone, Copy, Default)]
pub struct ListEnd {
    pub param: Option<usize>,
    /// The type of those lists.
    pub of: Option<ListType>,
    /// The recursion passes on a longer end, so a copy for one kind of end would never loop.
    pub grows: bool,
}

pub fn find_list_ends(program: &Program, graph: &CallGraph) -> Vec<ListEnd> {
    let appended = graph
        .order
        .iter()
        .filter_map(|id| appended_type(program, *id));
    let others: BTreeSet<_> = appended
        .filter(|each| *each != ListType::BUILT_IN)
        .collect();
    let mut ends = ends_of_type(program, graph, ListType::BUILT_IN);
    for list_type in others {
        for (end, other) in ends.iter_mut().zip(ends_of_type(program, graph, list_type)) {
            if end.param.is_none() && other.param.is_some() {
                *end = other;
            }
        }
    }
    ends
}

fn ends_of_type(program: &Program, graph: &CallGraph, list_type: ListType) -> Vec<ListEnd> {
    let none = ListEnd {
        of: Some(list_type),
        ..ListEnd::default()
    };
    let mut ends = vec![none; program.functions.len()];
    for group in graph.groups() {
        // Guess, and then withdraw the guesses that do not hold up.
        for _ in 0..group.len().min(3) {
            for &id in group {
                ends[id].param = guess(program, &ends, id);
            }
        }
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &id in group {
                let holds = |index| ends_every_result(program, &ends, id, index);
                if ends[id].param.is_some_and(|index| !holds(index)) {
                    (ends[id].param, changed) = (None, true);
                }
            }
        }
        let grows = group
            .iter()
            .any(|id| passes_longer_end(program, graph, &ends, *id));
        group.iter().for_each(|id| ends[*id].grows = grows);
    }
    ends
}

fn passes_longer_end(
    program: &Program,
    graph: &CallGraph,
    ends: &[ListEnd],
    id: FunctionId,
) -> bool {
    let function = program.function(id);
    let Some(end) = ends[id].param.map(|index| function.params[index]) else {
        return false;
    };
    let mut longer = false;
    let is_own = |callee: FunctionId| graph.nodes[callee].component == graph.nodes[id].component;
    function.body.walk(&mut |expr| {
        longer |= Call::exact(program, expr).is_some_and(|call| is_own(call.function))
            && continuation(program, ends, id, expr).is_some_and(|passed| passed != end);
    });
    longer
}

/// The variable that holds the rest of the list that a result of `id` builds.
fn continuation(program: &Program, ends: &[ListEnd], id: FunctionId, leaf: &Expr) -> Option<Var> {
    match leaf {
        Expr::Atom(atom) => atom.var(),
        Expr::Construct {
            constructor,
            fields,
        } => {
            let list_type = ends[id].of.filter(|each| each.cons == *constructor)?;
            fields[list_type.rest].var()
        }
        _ => {
            let call = Call::exact(program, leaf)?;
            call.args[ends[call.function].param?].var()
        }
    }
}

fn guess(program: &Program, ends: &[ListEnd], id: FunctionId) -> Option<usize> {
    let function = program.function(id);
    let mut found = None;
    let mut pending = vec![&function.body];
    let mut bindings = FxHashMap::default();
    while let (Some(expr), None) = (pending.pop(), found) {
        match expr {
            Expr::Let { binding, body } => {
                bindings.insert(binding.var, &binding.value);
                pending.push(body);
            }
            Expr::Case(case) => pending.extend(case.branches()),
            Expr::Join { .. } => expr.for_each_child(|child| pending.push(child)),
            _ => {
                if let Some(var) = continuation(program, ends, id, expr) {
                    found = function.params.iter().position(|param| *param == var);
                    pending.extend(bindings.remove(&var));
                }
            }
        }
    }
    found
}

fn ends_every_result(program: &Program, ends: &[ListEnd], id: FunctionId, index: usize) -> bool {
    let function = program.function(id);
    let mut spine = Spine {
        program,
        ends,
        id,
        reached: FxHashSet::default(),
        links: 0,
    };
    let end = function.params[index];
    if !spine.follow(&function.body) {
        return false;
    }
    // Every variable of the spine but the end must be bound here, and none may be used except as
    // the rest of a list.
    let mut uses = 0;
    let mut bound = 0;
    function.body.walk(&mut |expr| {
        expr.for_each_atom(|atom| {
            uses += usize::from(atom.var().is_some_and(|var| spine.reached.contains(&var)));
        });
        if let Expr::Let { binding, .. } = expr {
            bound += usize::from(spine.reached.contains(&binding.var));
        }
    });
    spine.reached.contains(&end) && bound + 1 == spine.reached.len() && uses == spine.links
}

/// The variables that hold some suffix of a function's result.
struct Spine<'a> {
    program: &'a Program,
    ends: &'a [ListEnd],
    id: FunctionId,
    reached: FxHashSet<Var>,
    links: usize,
}

impl Spine<'_> {
    fn follow(&mut self, expr: &Expr) -> bool {
        match expr {
            Expr::Let { binding, body } => {
                self.follow(body)
                    && (!self.reached.contains(&binding.var) || self.follow(&binding.value))
            }
            Expr::Case(case) => case.branches().all(|branch| self.follow(branch)),
            Expr::Join { point, body } => self.follow(&point.body) && self.follow(body),
            Expr::Jump { .. } | Expr::Fail(_) => true,
            _ => {
                let next = continuation(self.program, self.ends, self.id, expr);
                self.links += 1;
                self.reached.extend(next);
                next.is_some()
            }
        }
    }
}
