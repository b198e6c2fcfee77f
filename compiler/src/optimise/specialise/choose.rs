//! Decides which arguments of a call are worth specialising to.

use super::copies::{Chosen, arity_with};
use super::{Known, Shape, SpecialiseTo, Specialiser};
use crate::ir::{Expr, FunctionId};
use crate::optimise::Pass;
use crate::optimise::edit::Call;
use crate::optimise::summary::Usage;

/// More arguments than the machine has registers for would spill to the heap.
const MOST_PARAMS: usize = 7;
/// The limit is higher for a closure, since removing an unknown call is worth some spilling.
const MOST_PARAMS_FOR_CLOSURE: usize = 10;
/// A loop over a longer list that is written out in the source is not unrolled.
const LONGEST_UNROLLED: usize = 4;
const LARGEST_PRODUCER: usize = 60;

impl Specialiser<'_> {
    /// The copy to call, and the arguments that it takes apart.
    pub(super) fn choose(
        &mut self,
        call: Call,
        known: &[Option<Known>],
    ) -> Option<(FunctionId, Chosen)> {
        let summary = self.summaries.get(call.function.0 as usize)?;
        if self.program.function(call.function).is_out_of_line {
            return None;
        }
        let known = known.iter().enumerate();
        let known = known.filter_map(|(index, known)| Some((index, known.clone()?)));
        let (mut thunks, values): (Chosen, Chosen) =
            known.partition(|(_, known)| matches!(known.shape, Shape::Thunk(_)));
        let mut chosen = Chosen::new();
        for value in values {
            chosen.push(value);
            if !self.wants_value(call, &chosen) {
                chosen.pop();
            }
        }
        thunks.sort_by_key(|(index, _)| summary.first_forced != Some(*index));
        thunks.retain(|(index, known)| self.wants_thunk(call, *index, known));
        let choices = std::iter::once(chosen).chain(thunks.into_iter().map(|thunk| vec![thunk]));
        choices
            .filter(|chosen| !chosen.is_empty())
            .find_map(|chosen| {
                let copy = self.find_or_make_copy(call.function, &chosen)?;
                Some((copy, chosen))
            })
    }

    /// Whether to specialise to the last of `chosen`, as well as to those before it.
    fn wants_value(&self, call: Call, chosen: &Chosen) -> bool {
        let Some((index, known)) = chosen.last() else {
            return false;
        };
        let summary = &self.summaries[call.function];
        let (usage, arity) = (summary.usage[*index], arity_with(call.arity, chosen));
        if let Shape::Closure(..) = known.shape {
            // A producer that wraps its function in a new closure on every turn, as the `maps` pass
            // makes it do, would need a new copy for every turn.
            let grows = self.up_to >= SpecialiseTo::Thunks
                && summary.is_producer
                && usage.has(Usage::ENCLOSED);
            return self.options.runs(Pass::FunctionSpecialisation)
                && usage.has(Usage::APPLIED)
                && !grows
                && arity <= MOST_PARAMS_FOR_CLOSURE.max(call.arity);
        }
        let would_rebuild = usage.has(Usage::STORED)
            && !known.parts.is_empty()
            && (call.is_partial() || !known.is_unshared);
        let most = match usage.has(Usage::CAPTURED) && summary.first_forced != Some(*index) {
            true => self.options.node_fields,
            false => MOST_PARAMS,
        };
        let parts = known.parts.iter().map(|part| Expr::Atom(*part));
        let shapes: Vec<_> = parts
            .filter_map(|part| Some(self.describe(&part)?.shape))
            .collect();
        let holds_function = shapes
            .iter()
            .any(|shape| matches!(shape, Shape::Closure(..)));
        self.options.runs(Pass::ConstructorSpecialisation)
            && (self.up_to >= SpecialiseTo::Thunks || holds_function)
            && usage.has(Usage::INSPECTED)
            && !would_rebuild
            && known.length <= LONGEST_UNROLLED
            && arity <= most.max(call.arity)
            && (holds_function || !known.is_closed || !self.graph.nodes[self.caller].runs_once)
    }

    fn wants_thunk(&self, call: Call, index: usize, known: &Known) -> bool {
        let Shape::Thunk(producer) = known.shape else {
            return false;
        };
        let Some(made) = self.summaries.get(producer.0 as usize) else {
            return false;
        };
        if self.up_to < SpecialiseTo::Thunks
            || call.is_partial()
            || !known.is_unshared
            || self.program.function(producer).is_out_of_line
            || self.graph.nodes[producer].size > LARGEST_PRODUCER
        {
            return false;
        }
        let summary = &self.summaries[call.function];
        let (usage, arity) = (summary.usage[index], call.arity + known.parts.len() - 1);
        let is_first = summary.first_forced == Some(index);
        if summary.appends.is_some() && is_first {
            return self.options.runs(Pass::Appends) && made.list_end.param.is_none();
        }
        let component = |id: FunctionId| self.graph.nodes[id].component;
        let unrolls = usage.has(Usage::TRAVERSED) && component(producer) == component(self.caller);
        if unrolls && self.up_to < SpecialiseTo::OwnThunks
            || made.list_end.grows
            || summary.list_end.grows && !is_first
        {
            return false;
        }
        let fuses = usage.has(Usage::TRAVERSED) && made.is_producer;
        let most = match usage.has(Usage::CAPTURED) && !is_first && !fuses {
            true => self.options.node_fields,
            false => MOST_PARAMS,
        };
        self.options.runs(Pass::Fusion)
            && !usage.has(Usage::SHARED)
            && (fuses || usage.has(Usage::RETURNED) && !is_first)
            && arity <= most
    }
}
