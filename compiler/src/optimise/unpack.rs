//! Keeps a constructor inside the node of the one that holds it: `Cons (Pair k v) rest` becomes
//! `Cons+Pair k v rest`, which saves a node and the cycle that reads it.
//!
//! The flow analysis groups the places that build a constructor with the cases that they reach. A
//! group changes as a whole, if every place in it is seen to store the same inner constructor in
//! the same field.

use super::Options;
use super::edit::{atoms, copy, fresh, is_within};
use super::flow::{self, Flow, Origin};
use crate::components::components;
use crate::ir::{
    Alternative, Atom, Case, Constructor, ConstructorId, Expr, Program, Selection, SiteId, Var,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// A small alternative that ignores a field is copied for each layout that reaches it, so
/// the places that reach it need not all change together.
const LARGEST_COPIED: usize = 4;

/// An alternative, named by its first field.
type Pattern = Var;

/// What a constructor is seen to store in a field.
#[derive(Clone, Copy)]
enum Stored {
    Known(ConstructorId),
    /// This field of another constructor, which this pattern matched.
    Passed(ConstructorId, usize, Pattern),
}

/// A field, and the constructor whose own fields take its place.
type Layout = (usize, ConstructorId);

pub fn unpack_fields(program: &mut Program, options: &Options) {
    flow::prepare(program);
    let flow = Flow::new(program, &FxHashSet::default());
    let mut analysis = Analysis::default();
    for function in &program.functions {
        analysis.note_selector(&function.body);
        analysis.visit(&flow, &function.body);
    }
    let layouts = analysis.choose(program, options);
    let mut rewriter = Rewriter {
        analysis,
        builds_passed: 0,
        layouts,
        merged: FxHashMap::default(),
        site: program.function(program.entry).site,
        constructors: &mut program.constructors,
        next_var: &mut program.next_var,
    };
    for function in &mut program.functions {
        rewriter.visit(&mut function.body);
    }
}

#[derive(Default)]
struct Analysis {
    stored: FxHashMap<Var, Stored>,
    /// Each `Construct`, in the order of [`Flow::origins`], and what it stores in its fields.
    builds: Vec<(ConstructorId, Origin, Vec<Option<Stored>>)>,
    /// The origins that reach each pattern.
    met: BTreeMap<Pattern, Vec<Origin>>,
    fields: FxHashMap<Pattern, Vec<Var>>,
    /// The fields for which a pattern's alternative can be copied, as [`LARGEST_COPIED`] describes.
    ignored: FxHashSet<Var>,
    /// The variables that some case evaluates.
    inspected: FxHashSet<Var>,
    /// The patterns of selectors, and the field that each takes.
    selectors: FxHashMap<Pattern, usize>,
}

/// Origins that must all change their layout, or none.
#[derive(Default)]
struct Group {
    origins: Vec<Origin>,
    field: usize,
    outer: Option<ConstructorId>,
    inner: Option<ConstructorId>,
    is_mixed: bool,
    inspections: usize,
}

impl Analysis {
    fn visit(&mut self, flow: &Flow, expr: &Expr) {
        match expr {
            Expr::Construct {
                constructor,
                fields,
            } => {
                let stored = |field: &Atom| self.stored.get(&field.var()?).copied();
                let stored = fields.iter().map(stored).collect();
                let origin = flow.origins()[self.builds.len()];
                self.builds.push((*constructor, origin, stored));
            }
            Expr::Case(case) => self.visit_case(flow, case),
            _ => {
                if let Expr::Let { binding, .. } = expr
                    && let Expr::Construct { constructor, .. } = binding.value
                {
                    self.stored.insert(binding.var, Stored::Known(constructor));
                }
                match expr {
                    Expr::Let { binding, .. } => self.note_selector(&binding.value),
                    Expr::LetRec { bindings, .. } => {
                        bindings
                            .iter()
                            .for_each(|each| self.note_selector(&each.value));
                    }
                    _ => {}
                }
                expr.for_each_child(|child| self.visit(flow, child));
            }
        }
    }

    /// A selector must keep its one alternative, and the field that it takes must stay a field.
    fn note_selector(&mut self, expr: &Expr) {
        if let (Expr::Case(case), Some(selection)) = (expr, Selection::of_case(expr)) {
            self.selectors
                .insert(case.alternatives[0].fields[0], selection.field);
        }
    }

    fn visit_case(&mut self, flow: &Flow, case: &Case) {
        self.visit(flow, &case.scrutinee);
        if let Expr::Atom(Atom::Var(var)) = case.scrutinee {
            self.inspected.insert(var);
        }
        let met = flow.origins_met(case.binder);
        for Alternative {
            constructor,
            fields,
            body,
        } in &case.alternatives
        {
            self.stored.insert(case.binder, Stored::Known(*constructor));
            if let Some(&pattern) = fields.first() {
                for (index, field) in fields.iter().enumerate() {
                    self.stored
                        .insert(*field, Stored::Passed(*constructor, index, pattern));
                }
                self.fields.insert(pattern, fields.clone());
                self.met
                    .insert(pattern, met.get(constructor).cloned().unwrap_or_default());
                if is_within(body, LARGEST_COPIED) && !self.selectors.contains_key(&pattern) {
                    let used = body.free_vars();
                    self.ignored
                        .extend(fields.iter().filter(|field| !used.contains(field)));
                }
            }
            self.visit(flow, body);
        }
        self.stored.remove(&case.binder);
        case.default.iter().for_each(|body| self.visit(flow, body));
    }

    /// Each pattern's name for a field, and the origins that reach it.
    fn patterns(&self, field: usize) -> impl Iterator<Item = (&Var, &Vec<Origin>)> {
        let named = move |(pattern, origins)| Some((self.fields[pattern].get(field)?, origins));
        self.met.iter().filter_map(named)
    }

    /// The origins that must change together.
    fn connect(&self, field: usize) -> Vec<Vec<Origin>> {
        let count = self.builds.iter().map(|build| build.1 + 1).max();
        let mut edges = vec![Vec::new(); count.unwrap_or(0)];
        let mut link = |a: Origin, b: Origin| {
            edges[a].push(b);
            edges[b].push(a);
        };
        for (_, origins) in self
            .patterns(field)
            .filter(|met| !self.ignored.contains(met.0))
        {
            origins.windows(2).for_each(|pair| link(pair[0], pair[1]));
        }
        for (outer, origin, stored) in &self.builds {
            if let Some(Some(Stored::Passed(from, index, pattern))) = stored.get(field)
                && (from, *index) == (outer, field)
            {
                link(*origin, *self.met[pattern].first().unwrap_or(origin));
            }
        }
        components(&edges)
    }

    fn groups(&self, field: usize) -> Vec<Group> {
        let group = |origins| Group {
            origins,
            field,
            ..Group::default()
        };
        let mut groups: Vec<_> = self.connect(field).into_iter().map(group).collect();
        let mut index_of = FxHashMap::default();
        for (index, group) in groups.iter().enumerate() {
            index_of.extend(group.origins.iter().map(|origin| (*origin, index)));
        }
        for (outer, origin, stored) in &self.builds {
            let group = &mut groups[index_of[origin]];
            group.outer = Some(*outer);
            group.is_mixed |= match stored.get(field).copied().flatten() {
                Some(Stored::Known(inner)) => *group.inner.get_or_insert(inner) != inner,
                Some(Stored::Passed(from, index, pattern)) => {
                    (from, index) != (*outer, field) || self.met[&pattern].is_empty()
                }
                None => true,
            };
        }
        for (_, origins) in self
            .patterns(field)
            .filter(|met| self.inspected.contains(met.0))
        {
            origins
                .iter()
                .take(1)
                .for_each(|origin| groups[index_of[origin]].inspections += 1);
        }
        for (pattern, _) in self
            .selectors
            .iter()
            .filter(|selector| *selector.1 == field)
        {
            for origin in &self.met[pattern] {
                groups[index_of[origin]].is_mixed = true;
            }
        }
        groups
    }

    /// The layout of each origin that changes.
    fn choose(&self, program: &Program, options: &Options) -> FxHashMap<Origin, Layout> {
        let fields = 0..options.node_fields;
        let mut groups: Vec<_> = fields.flat_map(|field| self.groups(field)).collect();
        groups.retain(|group| group.inspections > 0 && !group.is_mixed);
        groups.sort_by_key(|group| std::cmp::Reverse(group.inspections));
        // Code that needs an inner constructor builds it again in its old layout, so no constructor
        // may be both an inner and an outer one.
        let (mut outers, mut inners) = (FxHashSet::default(), FxHashSet::default());
        let mut chosen = FxHashMap::default();
        for group in groups {
            let Some((outer, inner)) = group.outer.zip(group.inner) else {
                continue;
            };
            let [holds, held] = [outer, inner].map(|id| program.constructor(id).arity);
            let clashes = outer == inner || outers.contains(&inner) || inners.contains(&outer);
            let is_taken = group.origins.iter().any(|each| chosen.contains_key(each));
            if held > 0 && holds - 1 + held <= options.node_fields && !clashes && !is_taken {
                outers.insert(outer);
                inners.insert(inner);
                chosen.extend(
                    group
                        .origins
                        .iter()
                        .map(|origin| (*origin, (group.field, inner))),
                );
            }
        }
        chosen
    }
}

struct Rewriter<'a> {
    analysis: Analysis,
    /// How many of the `Construct`s that were analysed have been visited.
    builds_passed: usize,
    layouts: FxHashMap<Origin, Layout>,
    merged: FxHashMap<(ConstructorId, Layout), ConstructorId>,
    site: SiteId,
    constructors: &'a mut Vec<Constructor>,
    next_var: &'a mut u32,
}

impl Rewriter<'_> {
    /// The merged constructor, and names for the inner one's fields.
    fn merge(&mut self, outer: ConstructorId, layout: Layout) -> (ConstructorId, Vec<Var>) {
        let inner = layout.1;
        let merged = *self.merged.entry((outer, layout)).or_insert_with(|| {
            let [outer, inner] = [outer, inner].map(|id| &self.constructors[id.0 as usize]);
            self.constructors.push(Constructor {
                name: format!("{}+{}", outer.name, inner.name),
                arity: outer.arity - 1 + inner.arity,
                family: outer.family,
                is_large_number: false,
            });
            ConstructorId(self.constructors.len() as u32 - 1)
        });
        let fields = 0..self.constructors[inner.0 as usize].arity;
        (merged, fields.map(|_| fresh(self.next_var)).collect())
    }

    fn visit(&mut self, expr: &mut Expr) {
        expr.for_each_child_mut(|child| self.visit(child));
        match expr {
            Expr::Construct {
                constructor,
                fields,
            } => {
                let origin = self.analysis.builds[self.builds_passed].1;
                self.builds_passed += 1;
                let Some(&(field, inner)) = self.layouts.get(&origin) else {
                    return;
                };
                let (merged, parts) = self.merge(*constructor, (field, inner));
                // The field is known to hold `inner`, so the simplifier will remove this case.
                let scrutinee = Expr::Atom(fields[field]);
                *constructor = merged;
                fields.splice(field..=field, atoms(&parts));
                *expr = Expr::Case(Box::new(Case {
                    scrutinee,
                    binder: fresh(self.next_var),
                    alternatives: vec![Alternative {
                        constructor: inner,
                        fields: parts,
                        body: expr.take(),
                    }],
                    default: None,
                    site: self.site,
                }));
            }
            Expr::Case(case) => {
                for old in std::mem::take(&mut case.alternatives) {
                    case.alternatives.extend(self.alternatives_for(old));
                }
            }
            _ => {}
        }
    }

    fn alternatives_for(&mut self, old: Alternative) -> Vec<Alternative> {
        let origins = old
            .fields
            .first()
            .map_or(&[][..], |first| &self.analysis.met[first]);
        let mut layouts: Vec<_> = origins
            .iter()
            .map(|each| self.layouts.get(each).copied())
            .collect();
        layouts.sort_unstable();
        layouts.dedup();
        let mut alternatives = Vec::new();
        for &(field, constructor) in layouts.iter().flatten() {
            let (mut fields, body) = copy(&old.fields, &old.body, self.next_var);
            let (merged, parts) = self.merge(old.constructor, (field, constructor));
            let rebuilt = Expr::Construct {
                constructor,
                fields: atoms(&parts),
            };
            let body = Expr::lazy_let(fields[field], rebuilt, self.site, body);
            fields.splice(field..=field, parts);
            alternatives.push(Alternative {
                constructor: merged,
                fields,
                body,
            });
        }
        if layouts.first().is_none_or(Option::is_none) {
            alternatives.push(old);
        }
        alternatives
    }
}
