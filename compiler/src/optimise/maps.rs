//! Takes a `map` that a recursion passes through, and carries it down as an argument.
//!
//! In `f (x : xs) = a : map (g x) (f xs)`, an element from depth `n` passes through `n` lists on its
//! way out. With `f' h xs = map h (f xs)` and `map h . map g = map (h . g)`, it passes through `n`
//! closures, at half the cost, and `f'` builds one list that can be fused with its consumer.

use super::Options;
use super::append::{ListType, Walk, appended_type};
use super::call_graph::CallGraph;
use super::edit::{Call, add_function, atoms, copy, for_each_result, function_ids};
use super::occurrences::Occurrences;
use crate::ir::{
    Alternative, Atom, Case, Expr, Function, FunctionId, Program, Selection, SiteId, Var,
};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

pub fn carry_maps_down(program: &mut Program, options: &Options) {
    let maps = function_ids(program).filter_map(|id| Map::of(program, id));
    for kind in maps.map(|map| map.kind).collect::<BTreeSet<_>>() {
        carry_down(program, options, kind);
    }
}

fn carry_down(program: &mut Program, options: &Options, kind: Kind) {
    let graph = CallGraph::new(program);
    let map = |id: &FunctionId| Some((*id, Map::of(program, *id).filter(|map| map.kind == kind)?));
    let maps: FxHashMap<_, _> = graph.order.iter().filter_map(map).collect();
    let mut room = options.room(graph.total_size());
    for group in graph
        .groups()
        .filter(|group| graph.nodes[group[0]].is_recursive)
    {
        let size = group.iter().map(|id| graph.nodes[*id].size).sum::<usize>();
        if size > room {
            continue;
        }
        let mut carrier = Carrier {
            originals: group
                .iter()
                .map(|id| (*id, program.function(*id).clone()))
                .collect(),
            site: program.function(group[0]).site,
            program,
            kind,
            maps: &maps,
            carriers: FxHashMap::default(),
            any_map: None,
            uses: Occurrences::default(),
            held_back: FxHashMap::default(),
        };
        let mut rewrite = |id: &FunctionId| carrier.body(carrier.originals[id].body.clone(), None);
        let bodies: Vec<_> = group.iter().map(&mut rewrite).collect();
        if !carrier.carriers.is_empty() {
            room -= size;
            group
                .iter()
                .zip(bodies)
                .for_each(|(id, body)| program.functions[*id].body = body);
        }
    }
}

/// A type of list, and the field of its cells that a map changes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Kind {
    list_type: ListType,
    element: usize,
}

impl Kind {
    fn nil(self) -> Expr {
        Expr::Atom(Atom::Constructor(self.list_type.nil))
    }
}

/// A function that has the shape of `map`, for some fixed element function.
struct Map {
    kind: Kind,
    list: usize,
    /// The other parameters, and then the element.
    params: Vec<Var>,
    element: Expr,
}

impl Map {
    fn of(program: &Program, id: FunctionId) -> Option<Self> {
        let walk = Walk::of(program, id)?;
        let &[changed] = &walk.changed().collect::<Vec<_>>()[..] else {
            return None;
        };
        let kind = Kind {
            list_type: walk.list_type,
            element: changed,
        };
        let bindings = walk.bindings.iter().rev().map(|each| (*each).clone());
        let element = Expr::Atom(walk.built[changed]).inside(bindings);
        let mut params = program.function(id).params.clone();
        params.remove(walk.list);
        params.push(walk.matched[changed]);
        let is_map = *walk.at_end == kind.nil()
            && element.free_vars().iter().all(|var| params.contains(var));
        is_map.then_some(Self {
            kind,
            list: walk.list,
            params,
            element,
        })
    }
}

struct Carrier<'a> {
    program: &'a mut Program,
    kind: Kind,
    maps: &'a FxHashMap<FunctionId, Map>,
    /// The functions of one recursion, as they were.
    originals: FxHashMap<FunctionId, Function>,
    /// For each, the copy that takes an element function first.
    carriers: FxHashMap<FunctionId, FunctionId>,
    any_map: Option<FunctionId>,
    site: SiteId,
    uses: Occurrences,
    /// Bindings with one use, which move there if it is part of the result.
    held_back: FxHashMap<Var, Expr>,
}

impl Carrier<'_> {
    fn body(&mut self, mut body: Expr, each: Option<Atom>) -> Expr {
        let uses = std::mem::replace(&mut self.uses, Occurrences::of(&mut body));
        let held_back = std::mem::take(&mut self.held_back);
        self.push(&mut body, each);
        (self.uses, self.held_back) = (uses, held_back);
        body
    }

    fn bind(&mut self, value: Expr, body: impl FnOnce(&mut Self, Atom) -> Expr) -> Expr {
        let var = self.program.fresh_var();
        let body = body(self, Atom::Var(var));
        Expr::lazy_let(var, value, self.site, body)
    }

    fn call(&self, function: FunctionId, args: Vec<Atom>) -> Expr {
        Expr::apply(Atom::Function(function), args, self.site)
    }

    /// Turns the list `expr` into `map each expr`. Without `each`, it only looks for maps.
    fn push(&mut self, expr: &mut Expr, each: Option<Atom>) {
        match expr {
            Expr::Let { binding, body }
                if self.uses.count(binding.var) == 1
                    && Selection::of(self.program, &binding.value).is_none() =>
            {
                self.held_back.insert(binding.var, binding.value.take());
                self.push(body, each);
                match self.held_back.remove(&binding.var) {
                    Some(value) => binding.value = value,
                    None => *expr = body.take(),
                }
            }
            Expr::Let { body, .. } | Expr::LetRec { body, .. } => self.push(body, each),
            Expr::Case(case) => case
                .branches_mut()
                .for_each(|branch| self.push(branch, each)),
            Expr::Join { .. } => expr.for_each_child_mut(|child| self.push(child, each)),
            Expr::Jump { .. } | Expr::Fail(_) => {}
            _ if *expr == self.kind.nil() => {}
            _ => *expr = self.result(expr.take(), each),
        }
    }

    fn mapped(&mut self, list: Atom, each: Option<Atom>) -> Expr {
        let mut expr = Expr::Atom(list);
        self.push(&mut expr, each);
        expr
    }

    fn result(&mut self, expr: Expr, each: Option<Atom>) -> Expr {
        if let Expr::Atom(Atom::Var(var)) = expr
            && let Some(mut value) = self.held_back.remove(&var)
        {
            self.push(&mut value, each);
            return value;
        }
        if let Expr::Construct {
            constructor,
            fields,
        } = &expr
            && *constructor == self.kind.list_type.cons
        {
            let rest = self.mapped(fields[self.kind.list_type.rest], each);
            return self.cell(fields.clone(), each, rest);
        }
        if let Some(Call { function, args, .. }) = Call::exact(self.program, &expr) {
            if appended_type(self.program, function) == Some(self.kind.list_type) {
                let [front, back] = [args[0], args[1]].map(|list| self.mapped(list, each));
                return self.bind(front, |this, front| {
                    this.bind(back, |this, back| this.call(function, vec![front, back]))
                });
            }
            if let Some(map) = self
                .maps
                .get(&function)
                .filter(|map| self.recurs(args[map.list]))
            {
                let mut captured: Vec<_> = each.into_iter().chain(args.to_vec()).collect();
                let list = captured.remove(map.list + usize::from(each.is_some()));
                let element_function = self.element_function(function, each.is_some());
                let closure = self.call(element_function, captured);
                return self.bind(closure, |this, closure| this.mapped(list, Some(closure)));
            }
            if let Some(each) = each.filter(|_| self.originals.contains_key(&function)) {
                let carrier = self.carrier(function);
                return self.call(carrier, [&[each], args].concat());
            }
        }
        let Some(each) = each else { return expr };
        let map = self.any_map();
        self.bind(expr, |this, list| this.call(map, vec![each, list]))
    }

    /// A cell like the one with these fields, with `each` applied to its element, and another rest.
    fn cell(&mut self, mut fields: Vec<Atom>, each: Option<Atom>, rest: Expr) -> Expr {
        let Kind { list_type, element } = self.kind;
        let old = fields[element];
        let new = each.map_or(Expr::Atom(old), |each| {
            Expr::apply(each, vec![old], self.site)
        });
        self.bind(new, |this, new| {
            this.bind(rest, |_, rest| {
                (fields[element], fields[list_type.rest]) = (new, rest);
                let constructor = list_type.cons;
                Expr::Construct {
                    constructor,
                    fields,
                }
            })
        })
    }

    fn recurs(&self, list: Atom) -> bool {
        let mut recurs = false;
        if let Some(value) = list.var().and_then(|var| self.held_back.get(&var)) {
            for_each_result(value, &mut |result| {
                let call = Call::exact(self.program, result);
                recurs |= call.is_some_and(|call| self.originals.contains_key(&call.function));
            });
        }
        recurs
    }

    fn add(&mut self, name: String, params: Vec<Var>, body: Expr) -> FunctionId {
        let site = self.site;
        add_function(
            self.program,
            Function {
                name,
                site,
                params,
                body,
                is_out_of_line: false,
            },
        )
    }

    /// Makes a function of what a map does to each element. If `goes_on`, it takes another function
    /// first, and applies that to its result.
    fn element_function(&mut self, id: FunctionId, goes_on: bool) -> FunctionId {
        let Map {
            params, element, ..
        } = &self.maps[&id];
        let (mut params, mut body) = copy(params, element, &mut self.program.next_var);
        if goes_on {
            params.insert(0, self.program.fresh_var());
            let next = Atom::Var(params[0]);
            body = self.bind(body, |this, element| {
                Expr::apply(next, vec![element], this.site)
            });
        }
        self.add(
            format!("{}.element", self.program.function(id).name),
            params,
            body,
        )
    }

    fn carrier(&mut self, id: FunctionId) -> FunctionId {
        if let Some(carrier) = self.carriers.get(&id) {
            return *carrier;
        }
        let Function {
            name,
            mut params,
            body,
            ..
        } = self.originals[&id].clone();
        params.insert(0, self.program.fresh_var());
        let each = Atom::Var(params[0]);
        let carrier = self.add(format!("{name}.mapped"), params, self.kind.nil());
        self.carriers.insert(id, carrier);
        self.program.functions[carrier].body = self.body(body, Some(each));
        carrier
    }

    /// An ordinary `map`, for a list that does not come from this recursion.
    fn any_map(&mut self) -> FunctionId {
        if let Some(id) = self.any_map {
            return id;
        }
        let ListType { nil, cons, rest } = self.kind.list_type;
        let [each, list, binder] = [(); 3].map(|()| self.program.fresh_var());
        let fields = 0..self.program.constructor(cons).arity;
        let fields: Vec<_> = fields.map(|_| self.program.fresh_var()).collect();
        let id = self.add("map".into(), vec![each, list], self.kind.nil());
        let rest = self.call(id, atoms(&[each, fields[rest]]));
        let body = self.cell(atoms(&fields), Some(Atom::Var(each)), rest);
        let alternative = |constructor, fields, body| Alternative {
            constructor,
            fields,
            body,
        };
        self.program.functions[id].body = Expr::Case(Box::new(Case {
            scrutinee: Expr::var(list),
            binder,
            alternatives: vec![
                alternative(nil, Vec::new(), self.kind.nil()),
                alternative(cons, fields, body),
            ],
            default: None,
            site: self.site,
        }));
        *self.any_map.insert(id)
    }
}
