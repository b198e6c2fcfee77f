//! Moves bindings inwards, so that only the branches that need a node allocate it (Peyton Jones,
//! Partain and Santos, "Let-floating: moving bindings to give faster programs", 1996).
//!
//! The simplifier does this for a variable with one use. Here a small binding is also copied into
//! several branches, in each of which it may then have only one.

use super::edit::{is_within, rename};
use crate::ir::{Atom, Binding, Expr, Program, Selection, Var};
use rustc_hash::FxHashSet;
use std::collections::VecDeque;

const LARGEST_COPIED: usize = 8;
/// Bindings stop at larger code than this. Searching it for their uses, at every level of a long
/// function, would take quadratic time.
const LARGEST_SEARCHED: usize = 400;

pub fn sink(program: &mut Program, body: &mut Expr) {
    Sinker { program }.place(Vec::new(), body);
}

struct Sinker<'a> {
    program: &'a mut Program,
}

/// The bindings that are on their way down, outermost first.
type Carried = Vec<Binding>;

/// Those of `vars` that `expr` uses. It stops once it has found them all, so that a long function
/// is not searched to its end at every case.
fn used_by(expr: &Expr, vars: &FxHashSet<Var>) -> FxHashSet<Var> {
    let (mut used, mut pending) = (FxHashSet::default(), VecDeque::from([expr]));
    while let Some(expr) = pending.pop_front().filter(|_| used.len() < vars.len()) {
        expr.for_each_atom(|atom| used.extend(atom.var().filter(|var| vars.contains(var))));
        expr.for_each_child(|child| pending.push_back(child));
    }
    used
}

fn names(carried: &Carried) -> FxHashSet<Var> {
    carried.iter().map(|binding| binding.var).collect()
}

/// Adds to `vars` all that their bindings refer to.
fn add_dependencies(carried: &Carried, vars: &mut FxHashSet<Var>) {
    for binding in carried.iter().rev() {
        if vars.contains(&binding.var) {
            vars.extend(binding.value.free_vars());
        }
    }
}

impl Sinker<'_> {
    fn place(&mut self, mut carried: Carried, expr: &mut Expr) {
        while let Expr::Let { .. } = expr {
            if let Expr::Let { mut binding, body } = expr.take() {
                self.place(Vec::new(), &mut binding.value);
                carried.push(*binding);
                *expr = *body;
            }
        }
        let is_small = |expr: &Expr| is_within(expr, LARGEST_SEARCHED);
        let is_straight = matches!(expr, Expr::Case(case) if case.branches().count() == 1);
        let moves = !carried.is_empty()
            && (is_straight || is_small(expr))
            && carried.iter().all(|each| is_small(&each.value));
        let staying = match expr {
            Expr::Case(case) if moves => {
                let mut needed = used_by(&case.scrutinee, &names(&carried));
                // A selector may wait for a primitive, which allocates nothing. It may also wait
                // for a match on its own subject, after which its field is known.
                if !matches!(case.scrutinee, Expr::Primitive { .. }) {
                    let matched = match case.scrutinee {
                        Expr::Atom(atom) if !case.alternatives.is_empty() => Some(atom),
                        _ => None,
                    };
                    add_dependencies(&carried, &mut needed);
                    self.add_selectors(&carried, matched, &mut needed);
                }
                self.share_out(carried, needed, case.branches_mut().collect())
            }
            Expr::Join { point, body } if moves => {
                let mut needed = FxHashSet::default();
                used_before_jump(body, point.label, &mut needed);
                // A binding that is used both before the jump and after it must stay outside, or it
                // would be built twice.
                let mut after = used_by(&point.body, &names(&carried));
                add_dependencies(&carried, &mut after);
                add_dependencies(&carried, &mut needed);
                self.add_selectors(&carried, None, &mut needed);
                needed.retain(|var| after.contains(var));
                self.share_out(carried, needed, vec![&mut point.body, body])
            }
            _ => {
                expr.for_each_child_mut(|child| self.place(Vec::new(), child));
                carried
            }
        };
        *expr = expr.take().inside(staying.into_iter().rev());
    }

    /// Adds to `needed` the selectors that must be built before an evaluation that uses the
    /// variables in `needed`. A selector may wait if its subject is `matched`, or is a new thunk
    /// that the evaluation cannot reach.
    fn add_selectors(&self, carried: &Carried, matched: Option<Atom>, needed: &mut FxHashSet<Var>) {
        let mut harmless: FxHashSet<Atom> = matched.into_iter().collect();
        for Binding { var, value, .. } in carried {
            match Selection::of(self.program, value) {
                Some(selection) if harmless.contains(&selection.subject) => {}
                Some(_) => drop(needed.insert(*var)),
                None if needed.contains(var) || matches!(value, Expr::Atom(_)) => {}
                None => drop(harmless.insert(Atom::Var(*var))),
            }
        }
    }

    /// Sinks into `branches` what it can, and returns the rest.
    fn share_out(
        &mut self,
        carried: Carried,
        mut needed: FxHashSet<Var>,
        branches: Vec<&mut Expr>,
    ) -> Carried {
        let vars = names(&carried);
        let mut uses: Vec<_> = match branches[..] {
            // A binding that the only branch does not use is dead, and may as well go there too.
            [_] => vec![vars],
            _ => branches
                .iter()
                .map(|branch| used_by(branch, &vars))
                .collect(),
        };
        let mut shares = vec![Carried::new(); branches.len()];
        let mut copied = vec![false; branches.len()];
        let mut staying = Carried::new();
        for binding in carried.into_iter().rev() {
            let users = (0..uses.len()).filter(|at| uses[*at].contains(&binding.var));
            let users: Vec<_> = users.collect();
            let copies = users.len().saturating_sub(1);
            let free = binding.value.free_vars();
            if needed.contains(&binding.var)
                || copies > 0 && !is_within(&binding.value, LARGEST_COPIED / copies)
            {
                needed.extend(free);
                staying.push(binding);
                continue;
            }
            for (nth, user) in users.into_iter().enumerate() {
                uses[user].extend(&free);
                shares[user].push(binding.clone());
                copied[user] |= nth > 0;
            }
        }
        for ((branch, mut share), copied) in branches.into_iter().zip(shares).zip(copied) {
            share.reverse();
            self.place(share, branch);
            if copied {
                rename(&mut [], branch, &mut self.program.next_var);
            }
        }
        staying.reverse();
        staying
    }
}

/// Collects the variables used on paths that may reach `label`, and says whether any does.
fn used_before_jump(expr: &Expr, label: Var, used: &mut FxHashSet<Var>) -> bool {
    let (reaches, before): (bool, Option<&Expr>) = match expr {
        Expr::Let { binding, body } => (used_before_jump(body, label, used), Some(&binding.value)),
        Expr::Case(case) => {
            let reach = |any, branch| used_before_jump(branch, label, used) | any;
            (case.branches().fold(false, reach), Some(&case.scrutinee))
        }
        _ => {
            let mut reaches = false;
            expr.walk(&mut |each| {
                reaches |= matches!(each, Expr::Jump { label: to, .. } if *to == label);
            });
            (reaches, Some(expr))
        }
    };
    if let Some(before) = before.filter(|_| reaches) {
        used.extend(before.free_vars());
    }
    reaches
}
