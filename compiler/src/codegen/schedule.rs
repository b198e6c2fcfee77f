//! Makes a template for every entry that the program can reach, and a case table for every frame.

use reduceron_formats::{Geometry, Source, TemplateSymbol};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Style;
use super::facts::Facts;
use super::graph::{BlockId, Edge, Graph, Head, Literal, Op, PointId, ValueId};
use super::pack::{UnlinkedTemplate, pack};
use super::position::{PendingFrame, Position, SymbolicValue};
use super::trace::{Allowance, Ending, Entry, Trace};
use super::tracer::Tracer;

/// A default alternative is copied for each constructor that takes it if there are no more than
/// this, which saves them a cycle.
const MOST_COPIES_OF_DEFAULT: usize = 3;

/// The template for each case, and for `None`, the default.
pub type Alternatives = Vec<(Option<ValueId>, usize)>;

pub struct Scheduled {
    pub unlinked: UnlinkedTemplate,
    pub symbol: TemplateSymbol,
    /// The points of the flow graph that it covers.
    pub path: Vec<PointId>,
    pub target: Option<usize>,
    pub exit: Option<usize>,
    pub slow_path: Option<usize>,
    /// The slow path is for a large number, and not for a thunk.
    pub slow_path_is_rare: bool,
    /// It starts at the head of a function that is never copied into its callers.
    pub is_out_of_line: bool,
    /// An index into [`Schedule::tables`].
    pub table: Option<usize>,
}

/// Until they are linked, templates are named by their indices in `templates`.
#[derive(Default)]
pub struct Schedule {
    /// The program starts with the first.
    pub templates: Vec<Scheduled>,
    /// The `Call` or `Eval` point that each is for, and its alternatives.
    pub tables: Vec<(PointId, Alternatives)>,
    pub thunks: FxHashMap<BlockId, usize>,
    /// The templates of the thunks in the image.
    pub constants: Vec<usize>,
    /// It did not pass [`Style::most_common`].
    pub is_finished: bool,
}

struct Scheduler<'a> {
    graph: &'a Graph,
    geometry: &'a Geometry,
    tracer: Tracer<'a>,
    entries: Vec<Entry>,
    /// The templates that several jumps can share. A case alternative is never shared, since its
    /// address is fixed by its table.
    shared_entries: FxHashMap<Entry, usize>,
    tables: FxHashMap<Vec<PendingFrame>, usize>,
    /// The templates whose slow paths are for large numbers, and are left until last.
    postponed: Vec<(usize, Entry)>,
    /// The constructors of each family.
    families: FxHashMap<u32, Vec<ValueId>>,
    schedule: Schedule,
}

pub fn schedule(graph: &Graph, facts: &Facts, geometry: &Geometry, style: Style) -> Schedule {
    let mut families = FxHashMap::<_, Vec<_>>::default();
    for (id, value) in graph.values.iter().enumerate() {
        if let Some(family) = value.family {
            families.entry(family).or_default().push(id);
        }
    }
    let mut scheduler = Scheduler {
        graph,
        geometry,
        tracer: Tracer {
            graph,
            facts,
            alus: geometry.alus,
            style,
            allowance: Allowance::FULL,
        },
        entries: Vec::new(),
        shared_entries: FxHashMap::default(),
        tables: FxHashMap::default(),
        postponed: Vec::new(),
        families,
        schedule: Schedule::default(),
    };
    scheduler.template_at(Position::in_block(graph, 0, &[], Vec::new()));
    for (head, _) in &graph.statics {
        scheduler.add_thunk(*head);
    }
    scheduler.schedule.constants = (1..scheduler.entries.len()).collect();
    let mut is_finished = scheduler.compile_entries(style.most_common);
    while is_finished && !scheduler.postponed.is_empty() {
        for (template, entry) in std::mem::take(&mut scheduler.postponed) {
            scheduler.schedule.templates[template].slow_path = Some(scheduler.template_for(entry));
        }
        is_finished = scheduler.compile_entries(usize::MAX);
    }
    Schedule {
        is_finished,
        ..scheduler.schedule
    }
}

fn sources(count: usize, source: fn(u8) -> Source) -> Vec<SymbolicValue> {
    (0..count as u8)
        .map(|index| SymbolicValue::Source(source(index)))
        .collect()
}

impl<'a> Scheduler<'a> {
    /// Says whether it came to an end within `limit` templates.
    fn compile_entries(&mut self, limit: usize) -> bool {
        // Without inlining it always goes on, to find by how much a program is too large.
        let limit = match self.tracer.style.inline_limits {
            [] => limit,
            _ => limit.min(self.geometry.most_templates()),
        };
        while let Some(entry) = self.entries.get(self.schedule.templates.len()) {
            if self.schedule.templates.len() >= limit {
                return false;
            }
            let template = self.compile(&entry.clone());
            self.schedule.templates.push(template);
        }
        true
    }

    fn template_for(&mut self, entry: Entry) -> usize {
        *self
            .shared_entries
            .entry(entry)
            .or_insert_with_key(|entry| {
                self.entries.push(entry.clone());
                self.entries.len() - 1
            })
    }

    fn template_at(&mut self, position: Position) -> usize {
        self.template_for(Entry {
            position,
            matched: None,
            allowance: Allowance::FULL,
        })
    }

    fn add_thunk(&mut self, head: Head) {
        if let Head::Thunk(block) = head {
            let fields = sources(self.geometry.fields, Source::Field);
            let template =
                self.template_at(Position::in_block(self.graph, block, &fields, Vec::new()));
            self.schedule.thunks.insert(block, template);
        }
    }

    /// The entries of the table for a `Call` or an `Eval`, and the edge that each takes.
    fn cases(&self, at: PointId) -> Vec<(Option<ValueId>, &'a Edge)> {
        let edges = &self.graph.points[at].edges;
        let mut cases: Vec<_> = edges.iter().map(|edge| (edge.case, edge)).collect();
        let family = edges
            .iter()
            .find_map(|edge| self.graph.values[edge.case?].family);
        if let Some(family) = family
            && let Some(default) = edges.iter().find(|edge| edge.case.is_none())
            && !self.tracer.style.compact
        {
            let listed: FxHashSet<_> = edges.iter().filter_map(|edge| edge.case).collect();
            let others = self.families[&family]
                .iter()
                .filter(|id| !listed.contains(id));
            let others: Vec<_> = others.take(MOST_COPIES_OF_DEFAULT + 1).collect();
            if others.len() <= MOST_COPIES_OF_DEFAULT {
                cases.extend(others.into_iter().map(|&id| (Some(id), default)));
            }
        }
        cases
    }

    fn table_for(&mut self, frames: &[PendingFrame]) -> Option<usize> {
        let at = frames.last()?.table;
        if let Some(&table) = self.tables.get(frames) {
            return Some(table);
        }
        let mut table = Vec::new();
        for (case, edge) in self.cases(at) {
            let matched = case.filter(|&id| self.graph.values[id].fields > 0);
            let mut results = vec![match case {
                _ if matched.is_some() => SymbolicValue::Node(0),
                Some(id) => SymbolicValue::Literal(Literal::Tag(id)),
                None => SymbolicValue::Source(Source::Value),
            }];
            results.extend(sources(self.geometry.fields, Source::Field));
            let mut frames = frames.to_vec();
            for symbol in frames.iter_mut().flat_map(|frame| &mut frame.holds) {
                if *symbol == SymbolicValue::Source(Source::Value) {
                    *symbol = results[0];
                }
            }
            table.push((case, self.entries.len()));
            self.entries.push(Entry {
                position: Position::resumed_along(self.graph, frames, edge, &results)?,
                matched,
                allowance: Allowance::FULL,
            });
        }
        self.tables
            .insert(frames.to_vec(), self.schedule.tables.len());
        self.schedule.tables.push((at, table));
        Some(self.schedule.tables.len() - 1)
    }

    /// The furthest that a template can get along a trace. It takes the likelier arm of a branch,
    /// unless it can do nothing there and something in the other. A case becomes a branch only if
    /// that lets it do more.
    fn best(&self, trace: Trace) -> Option<(UnlinkedTemplate, Trace, Ending)> {
        let choices = self.tracer.explore(trace);
        let mut first_fit = None;
        let is_case = matches!(choices.endings.last(), Some((_, Ending::Evaluate(_))));
        for arm in choices.arms {
            let work_before = arm.work;
            match self.best(arm) {
                Some(fit) if fit.1.work > work_before => return Some(fit),
                fit => first_fit = first_fit.or(fit),
            }
        }
        let mut endings = choices.endings.into_iter().rev();
        (first_fit.take_if(|_| !is_case))
            .or_else(|| endings.find_map(|(trace, ending)| self.fit(trace, ending)))
            .or(first_fit)
    }

    fn fit(&self, trace: Trace, ending: Ending) -> Option<(UnlinkedTemplate, Trace, Ending)> {
        let unlinked = self.pack(&trace, &ending)?;
        // Keeping a frame is worse than useless if the next template has no room for it.
        if let Some(target) = &unlinked.target
            && matches!(ending, Ending::Jump { kept: 1.. })
            && !self.can_do_work(target)
        {
            return None;
        }
        Some((unlinked, trace, ending))
    }

    fn can_do_work(&self, position: &Position) -> bool {
        let choices = self.tracer.explore(self.tracer.begin(&Entry {
            position: position.clone(),
            matched: None,
            allowance: Allowance::FULL,
        }));
        let works = |(trace, ending): &(Trace, Ending)| {
            trace.work > 0 && self.pack(trace, ending).is_some()
        };
        !choices.arms.is_empty() || choices.endings.iter().any(works)
    }

    fn pack(&self, trace: &Trace, ending: &Ending) -> Option<UnlinkedTemplate> {
        pack(self.graph, self.geometry, self.tracer.style, trace, ending)
    }

    /// The last resort, when not even the first point fits in a template. This one only moves
    /// variables into registers, and pushes the frame of an inlined call. It also moves as many
    /// literals as it can, so a chain of such templates comes to an end.
    fn load_registers(&self, trace: Trace) -> (UnlinkedTemplate, Trace, Ending) {
        let is_literal =
            |&index: &usize| matches!(trace.at.holds[index], SymbolicValue::Literal(_));
        let left: Vec<usize> = (0..trace.at.holds.len())
            .filter(is_literal)
            .skip(self.geometry.literals)
            .collect();
        let (mut moving, ending) = (
            trace.clone(),
            Ending::Jump {
                kept: trace.at.frames.len().saturating_sub(1),
            },
        );
        for &index in &left {
            moving.at.holds[index] = SymbolicValue::Literal(Literal::Int(0));
        }
        let mut unlinked = self
            .pack(&moving, &ending)
            .expect("register allocation leaves room for every live variable");
        if let Some(target) = &mut unlinked.target {
            for index in left {
                target.holds[index] = trace.at.holds[index];
            }
        }
        debug_assert!(
            unlinked.target.as_ref() != Some(&trace.at),
            "a template does nothing"
        );
        (unlinked, trace, ending)
    }

    fn compile(&mut self, entry: &Entry) -> Scheduled {
        self.tracer.allowance = entry.allowance;
        let mut start = self.tracer.begin(entry);
        let best = self.best(start.clone()).or_else(|| {
            start.merges_frames = false;
            self.best(start.clone())
        });
        let (unlinked, trace, ending) = best.unwrap_or_else(|| self.load_registers(start));
        for head in unlinked.lane_heads.iter().flatten() {
            self.add_thunk(*head);
        }
        let mut slow_entry = trace.speculations.last().map(|&last| Entry {
            allowance: Allowance {
                speculations: trace.speculations.len() - 1,
                failed_test: (self.graph.points[last].op == Op::IfIntegers).then_some(last),
            },
            ..entry.clone()
        });
        let is_rare = |entry: &Entry| entry.allowance.failed_test.is_some();
        let slow_path_is_rare = slow_entry.as_ref().is_some_and(is_rare);
        if let Some(entry) = slow_entry.take_if(|_| slow_path_is_rare) {
            self.postponed.push((self.schedule.templates.len(), entry));
        }
        let first = entry.position.point;
        let block = &self.graph.blocks[self.tracer.facts.owners[first]];
        let site = trace.site.unwrap_or(self.graph.points[first].site);
        Scheduled {
            table: self.table_for(&unlinked.table),
            target: unlinked.target.clone().map(|at| self.template_at(at)),
            exit: unlinked.exit.clone().map(|at| self.template_at(at)),
            slow_path_is_rare,
            is_out_of_line: block.is_out_of_line,
            slow_path: slow_entry.map(|entry| self.template_for(entry)),
            symbol: TemplateSymbol {
                name: block.name.clone(),
                site: site.0,
                integer_site: trace.integer_site.unwrap_or(site).0,
                unit_site: trace.unit_site.unwrap_or(site).0,
                fail_site: self.graph.points[trace.at.point].site.0,
                split: matches!(ending, Ending::Jump { .. })
                    && unlinked.table.is_empty()
                    && trace.exit.is_none(),
            },
            path: trace.path,
            unlinked,
        }
    }
}
