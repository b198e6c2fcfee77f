//! Gives each template an address, and each case table a base.
//!
//! The tables are overlapped by first fit, as in row displacement (Tarjan and Yao, "Storing a sparse
//! table", 1979). The other templates fill the gaps.

use reduceron_formats::{Geometry, TemplateId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Head, ValueId};
use super::link::value_id;
use super::schedule::{Alternatives, Schedule};

pub struct Placement {
    pub addresses: Vec<TemplateId>,
    pub bases: Vec<TemplateId>,
}

/// `None` if the templates do not fit.
pub fn place(schedule: &Schedule, geometry: &Geometry) -> Option<Placement> {
    let room = geometry.most_templates();
    let on_chip = || in_order(schedule, geometry.templates, densest_order(schedule));
    let cached = || in_order(schedule, room, nearest_order(schedule));
    on_chip().or_else(|| (room > geometry.templates).then(cached)?)
}

/// The largest tables come first, since they are the hardest to fit.
fn densest_order(schedule: &Schedule) -> Vec<usize> {
    let mut tables: Vec<_> = schedule.tables.iter().map(|table| &table.1).collect();
    tables.sort_by_key(|table| std::cmp::Reverse(table.len()));
    let firsts = tables.iter().filter_map(|table| Some(table.first()?.1));
    firsts.chain(0..schedule.templates.len()).collect()
}

/// The parts of a program that needs the cache, in the order in which they lie.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    /// Functions such as those for long integers, and what only they reach. They have many callers,
    /// and call each other in their inner loops.
    OutOfLine,
    Common,
    /// The program's own paths for large numbers.
    Rare,
}

/// The template cache is direct-mapped, so templates that lie near each other never conflict. Within
/// each group, this keeps a function together and beside its callees.
fn nearest_order(schedule: &Schedule) -> Vec<usize> {
    let templates = &schedule.templates;
    let name = |at: usize| &templates[at].symbol.name;
    let out_of_line = (0..templates.len()).filter(|&at| templates[at].is_out_of_line);
    let out_of_line: FxHashSet<_> = out_of_line.map(name).collect();
    let is_own = |at| !out_of_line.contains(name(at));
    let common = reached(schedule, is_own, false);

    let mut groups = vec![Group::OutOfLine; templates.len()];
    for at in reached(schedule, is_own, true) {
        groups[at] = Group::Rare;
    }
    common.iter().for_each(|&at| groups[at] = Group::Common);
    let mut ranks = FxHashMap::default();
    for at in common.into_iter().chain(reached(schedule, |_| true, true)) {
        let rank = ranks.len();
        ranks.entry(name(at)).or_insert(rank);
    }
    let mut order: Vec<_> = (0..templates.len()).collect();
    order.sort_by_cached_key(|&at| (groups[at], ranks.get(name(at))));
    order
}

/// The templates that the program can reach through the wanted ones, depth first.
fn reached(
    schedule: &Schedule,
    is_wanted: impl Fn(usize) -> bool,
    takes_rare_paths: bool,
) -> Vec<usize> {
    let (mut found, mut is_found) = (Vec::new(), vec![false; schedule.templates.len()]);
    let mut pending: Vec<_> = schedule.constants.iter().copied().chain([0]).collect();
    while let Some(at) = pending.pop() {
        if std::mem::replace(&mut is_found[at], true) || !is_wanted(at) {
            continue;
        }
        found.push(at);
        let template = &schedule.templates[at];
        let table = template.table.iter().flat_map(|&id| &schedule.tables[id].1);
        pending.extend(table.map(|entry| entry.1));
        let heads = template.unlinked.lane_heads.iter().flatten();
        pending.extend(heads.filter_map(|head| match head {
            Head::Thunk(block) => Some(schedule.thunks[block]),
            Head::Value(_) => None,
        }));
        let is_taken = takes_rare_paths || !template.slow_path_is_rare;
        let slow_path = template.slow_path.filter(|_| is_taken);
        pending.extend([slow_path, template.exit, template.target].iter().flatten());
    }
    found
}

/// Places the templates in this order. The first of a table's to come brings the others.
fn in_order(schedule: &Schedule, size: usize, order: Vec<usize>) -> Option<Placement> {
    if schedule.templates.len() > size {
        return None;
    }
    let mut table_of = vec![None; schedule.templates.len()];
    for (table, (_, entries)) in schedule.tables.iter().enumerate() {
        entries
            .iter()
            .for_each(|entry| table_of[entry.1] = Some(table));
    }
    let mut memory = Memory {
        taken: vec![false; size],
        is_base: vec![false; size],
        first_gap: 0,
        searched: FxHashMap::default(),
    };
    let mut addresses = vec![None; schedule.templates.len()];
    let mut bases = vec![None; schedule.tables.len()];
    for at in std::iter::once(0).chain(order) {
        match table_of[at] {
            _ if addresses[at].is_some() => {}
            None => addresses[at] = Some(memory.take_gap()?),
            Some(table) => {
                let entries = &schedule.tables[table].1;
                let base = *bases[table].insert(memory.take_table(entries)?);
                for &(case, template) in entries {
                    addresses[template] = Some(base ^ value_id(case));
                }
            }
        }
    }
    // A table without entries still needs a base of its own.
    let bases = (bases.into_iter()).map(|base| base.or_else(|| memory.take_table(&Vec::new())));
    Some(Placement {
        bases: bases.collect::<Option<_>>()?,
        addresses: addresses.into_iter().collect::<Option<_>>()?,
    })
}

struct Memory {
    taken: Vec<bool>,
    is_base: Vec<bool>,
    /// Every address below this is taken.
    first_gap: usize,
    /// A base that did not suit a table will never suit another with the same cases.
    searched: FxHashMap<Vec<Option<ValueId>>, usize>,
}

impl Memory {
    fn take_gap(&mut self) -> Option<TemplateId> {
        self.first_gap = (self.first_gap..self.taken.len()).find(|&at| !self.taken[at])?;
        self.taken[self.first_gap] = true;
        Some(TemplateId::from_index(self.first_gap))
    }

    fn take_table(&mut self, entries: &Alternatives) -> Option<TemplateId> {
        let cases: Vec<_> = entries.iter().map(|entry| entry.0).collect();
        let ids: Vec<_> = cases.iter().map(|&case| value_id(case)).collect();
        // An entry lies in the same aligned block as its base.
        let block = (ids.iter().map(|id| id.index() + 1).min())
            .map_or(usize::MAX, usize::next_power_of_two);
        let first_untried = self.searched.entry(cases).or_default();
        let is_free = |at: TemplateId| self.taken.get(at.index()) == Some(&false);
        let base = ((*first_untried).max(self.first_gap / block * block)..self.taken.len())
            .map(TemplateId::from_index)
            .find(|&base| {
                !self.is_base[base.index()] && ids.iter().all(|&id| is_free(base ^ id))
            })?;
        *first_untried = base.index();
        self.is_base[base.index()] = true;
        ids.iter()
            .for_each(|&id| self.taken[(base ^ id).index()] = true);
        Some(base)
    }
}
