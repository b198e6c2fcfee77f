//! Code generation: from the lambda-lifted intermediate language to an image.
//!
//! `flatten` (with `data` and `apply`) makes a flow graph, `overlap` orders it for the multi-cycle
//! units, and `registers` fits it to the machine. `schedule` covers it with templates: `tracer`
//! finds how far each can go, and `pack` fills in its operands. `link` then gives them addresses.

mod allocation_order;
mod apply;
mod bounds;
mod data;
mod detours;
mod facts;
mod flatten;
mod graph;
mod link;
mod listing;
mod overlap;
mod pack;
mod placement;
mod position;
mod print;
mod registers;
mod schedule;
#[cfg(test)]
mod tests;
mod trace;
mod tracer;

use std::collections::BTreeMap;

use reduceron_formats::{Config, Geometry, Image, Site, Symbols};

use crate::ir::{Program, SiteId};
use facts::Facts;
use graph::Graph;
pub use listing::listing;
pub use overlap::Overlap;
use schedule::Schedule;

/// How freely to spend templates on speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    /// How many integers a template may use without evaluating them. Each needs a slow path, for
    /// when it is still a thunk.
    pub speculations: usize,
    pub inline_limits: InlineLimits,
    /// Inlining can multiply the templates, so scheduling gives up past this many. Those that only
    /// large numbers need do not count.
    pub most_common: usize,
    /// Copy no code, and apply unknown functions to one argument at a time.
    pub compact: bool,
    pub overlap: Overlap,
}

/// For each depth of calls within calls, about how many templates a callee may take if it is to be
/// compiled again for its callers.
pub type InlineLimits = &'static [usize];

/// The values of [`Style::inline_limits`] that are worth trying, the fastest first.
pub const INLINE_LIMITS: [InlineLimits; 11] = [
    &[512, 128, 128],
    &[128, 128, 128],
    &[128, 48, 24],
    &[128, 24, 12],
    &[128, 12],
    &[128],
    &[48, 12],
    &[48],
    &[24],
    &[12],
    &[6],
];

impl Style {
    pub const FAST: Self = Self {
        speculations: 3,
        ..Self::PLAIN
    };
    pub const PLAIN: Self = Self {
        speculations: 0,
        inline_limits: &[],
        most_common: usize::MAX,
        compact: false,
        overlap: Overlap::STRAIGHT,
    };
    pub const COMPACT: Self = Self {
        compact: true,
        ..Self::PLAIN
    };
}

/// The program needs more templates than the machine has.
#[derive(Clone, Debug, thiserror::Error)]
#[error(
    "the template memory is short by {short}: the program needs {needed} templates, and {machine} \
     has {room}; the largest functions are {list}",
    short = needed - room,
    list = largest.iter().map(|(name, count)| format!("{name} ({count})")).collect::<Vec<_>>().join(", ")
)]
pub struct TooLarge {
    pub machine: String,
    pub needed: usize,
    pub room: usize,
    pub largest: Vec<(String, usize)>,
}

impl TooLarge {
    fn new(program: &Program, config: &Config, graph: &Graph, schedule: &Schedule) -> Self {
        let mut sizes = BTreeMap::<&str, usize>::new();
        for template in &schedule.templates {
            let site = template.symbol.site as usize % program.sites.len();
            *sizes.entry(&program.sites[site].function).or_default() += 1;
        }
        let mut largest: Vec<_> = sizes
            .into_iter()
            .map(|(name, count)| (name.to_owned(), count))
            .collect();
        largest.sort_by_key(|function| std::cmp::Reverse(function.1));
        largest.truncate(5);
        let needed = schedule.templates.len().max(graph.values.len() + 2);
        Self {
            machine: config.name.clone(),
            // Even fewer templates than the machine has may not fit, if their case tables leave
            // gaps.
            needed: needed.max(config.geometry.most_templates() + 1),
            room: config.geometry.most_templates(),
            largest,
        }
    }
}

/// How many variables can be live between two templates.
fn capacity(geometry: &Geometry) -> usize {
    geometry.registers + geometry.fields + 1
}

/// The site that reports applying something other than a function at `site`. These are numbered
/// after the program's own sites, and `keep_used_sites` gives them their message.
fn misapplication_site(program: &Program, site: SiteId) -> SiteId {
    SiteId(site.0 + program.sites.len() as u32)
}

/// The program as first-order code that fits the machine's registers, ready to be cut into
/// templates. It prints as `compile --emit graph` shows it.
pub struct FlowGraph {
    graph: Graph,
    facts: Facts,
    style: Style,
}

impl FlowGraph {
    pub fn new(program: &Program, config: &Config, style: Style) -> Self {
        let geometry = &config.geometry;
        let max_params = capacity(geometry) - 1;
        let graph = flatten::flatten(program, config, style, max_params);
        let graph = overlap::overlap(graph, config, style.overlap, max_params);
        let graph = registers::allocate_registers(graph, geometry, style);
        let facts = Facts::new(&graph);
        Self {
            graph,
            facts,
            style,
        }
    }

    /// Whether `style` would give this same graph.
    pub fn suits(&self, style: Style) -> bool {
        let shape = |style: Style| (style.compact, style.overlap);
        shape(style) == shape(self.style)
    }

    /// `program` is the one that the graph was made from.
    pub fn image(
        &self,
        program: &Program,
        config: &Config,
        style: Style,
    ) -> Result<Image, TooLarge> {
        let schedule = self.schedule(config, style);
        let link = || link::link(&self.graph, &schedule, &program.arrays, config);
        let mut image = (schedule.is_finished.then(link).flatten())
            .ok_or_else(|| TooLarge::new(program, config, &self.graph, &schedule))?;
        keep_used_sites(program, &mut image.symbols);
        Ok(image)
    }

    /// The text of `compile --emit schedule`.
    pub fn show_schedule(&self, config: &Config, style: Style) -> String {
        print::schedule(&self.graph, &self.schedule(config, style))
    }

    fn schedule(&self, config: &Config, style: Style) -> Schedule {
        schedule::schedule(&self.graph, &self.facts, &config.geometry, style)
    }
}

fn keep_used_sites(program: &Program, symbols: &mut Symbols) {
    let in_templates = symbols.templates.iter_mut().flat_map(|symbol| {
        [
            &mut symbol.site,
            &mut symbol.integer_site,
            &mut symbol.unit_site,
            &mut symbol.fail_site,
        ]
    });
    let mut renumbered = BTreeMap::new();
    for site in in_templates
        .chain(symbols.tables.values_mut())
        .chain(symbols.thunks.values_mut())
    {
        let index = *site as usize;
        *site = *renumbered.entry(index).or_insert_with(|| {
            symbols.sites.push(match program.sites.get(index) {
                Some(site) => site.clone(),
                None => Site {
                    failure: Some(
                        "a number or a constructor is applied as if it were a function".into(),
                    ),
                    ..program.sites[index - program.sites.len()].clone()
                },
            });
            symbols.sites.len() as u32 - 1
        });
    }
}
