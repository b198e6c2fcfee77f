//! Fits a program to the template memory, by trying ever smaller and slower ways to compile it.

use std::collections::VecDeque;
use std::fmt;

use reduceron_formats::{Config, Geometry, Image};

use crate::codegen::{FlowGraph, INLINE_LIMITS, InlineLimits, Overlap, Style, TooLarge};
use crate::ir::Program;
use crate::optimise::{Inlining, Level, Options, Pass, optimise, size};

/// How many size budgets are tried before all copying of code is given up.
const MOST_BUDGETS: usize = 3;
/// With a template cache, how many times its own size a large program may grow to.
const CACHED_GROWTH: usize = 6;
/// Callees up to this size are inlined even if the program's common code does not fit on the chip.
const CACHED_INLINE_LIMIT: usize = 24;

/// One way to compile the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attempt {
    level: Level,
    size_budget: usize,
    pub style: Style,
}

/// What the compiler gave up so that the program would fit. It prints as one sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fallback {
    machine: String,
    templates: usize,
    wanted: Attempt,
    used: Attempt,
}

pub struct Fitted {
    pub image: Image,
    pub attempt: Attempt,
    pub fallback: Option<Fallback>,
}

/// Works through one list of attempts, the fastest first. The error is that of the attempt that
/// came nearest to fitting.
pub fn fit(program: &Program, config: &Config, options: &Options) -> Result<Fitted, TooLarge> {
    let size_budget = first_budget(program, &config.geometry, options);
    let is_on_chip = |image: &Image| image.templates.len() <= config.geometry.templates;
    let mut attempts = Attempt::at(options.level, size_budget, options);
    let wanted = attempts[0];
    let mut stages = Stages::default();
    let mut fitted: Option<(Image, Attempt)> = None;
    let first = Attempt {
        size_budget: generous(size_budget),
        ..wanted
    };
    if wanted.level == Level::O2
        && size_budget <= config.geometry.templates
        && (stages.run(first, program, config, options)).is_ok_and(|image| is_on_chip(&image))
    {
        attempts = [first].into();
    }
    // The nearest miss of each level and budget that has been tried, and of the current one.
    let (mut misses, mut nearest) = (Vec::new(), None);
    while let Some(attempt) = attempts.pop_front() {
        match stages.run(attempt, program, config, options) {
            // Inlining gains less than the misses of the template cache would cost.
            Ok(image)
                if !is_on_chip(&image)
                    && fitted.as_ref().is_some_and(|(best, _)| is_on_chip(best)) => {}
            // Spare templates go to inlining, which is tried only once the program fits without.
            Ok(image) => {
                attempts = attempt.with_inlining(options, &config.geometry, is_on_chip(&image));
                fitted = Some((image, attempt));
            }
            Err(_) if fitted.is_some() => {}
            Err(miss) => {
                nearest = nearest_of(nearest.into_iter().chain([miss]));
                if attempts.is_empty() {
                    misses.extend(nearest.take());
                    attempts = attempt.smaller(&misses, options);
                }
            }
        }
    }
    let (image, attempt) = fitted.ok_or_else(|| nearest_of(misses).expect("an attempt missed"))?;
    Ok(Fitted {
        image,
        attempt,
        fallback: Fallback::between(wanted, attempt, config),
    })
}

/// With a template cache the budget follows the program's own size, so that code which never runs
/// does not use up the room of the code that does. A program that can be well optimised on the chip
/// keeps the chip's budget, since misses would cost it more than further copies gain.
fn first_budget(program: &Program, geometry: &Geometry, options: &Options) -> usize {
    let (on_chip, size) = (options.size_budget.min(geometry.templates), size(program));
    match geometry.most_templates() > geometry.templates && size > on_chip * 5 / 8 {
        true => (CACHED_GROWTH * size).min(geometry.most_templates()),
        false => on_chip,
    }
}

/// A budget is a cautious estimate, so a program with this one may well fit on the chip too.
fn generous(size_budget: usize) -> usize {
    size_budget + size_budget / 4
}

fn nearest_of(misses: impl IntoIterator<Item = TooLarge>) -> Option<TooLarge> {
    misses.into_iter().min_by_key(|miss| miss.needed)
}

impl Attempt {
    /// The attempts at one level and size budget, from the fastest to the smallest.
    fn at(level: Level, size_budget: usize, options: &Options) -> VecDeque<Self> {
        let options = Options {
            level,
            ..options.clone()
        };
        let pipelined = Style {
            overlap: Overlap {
                copies_code: true,
                speculates: options.runs(Pass::Speculation),
                remembers_values: options.runs(Pass::Evaluatedness),
            },
            ..Style::FAST
        };
        let is_last_resort = level == Level::O0 || size_budget == 0;
        let styles = [
            (pipelined, options.runs(Pass::Pipelining)),
            (Style::FAST, level > Level::O0),
            (Style::PLAIN, is_last_resort),
            (Style::COMPACT, is_last_resort),
        ];
        let attempt = |(style, is_tried): (Style, bool)| {
            is_tried.then_some(Self {
                level,
                size_budget,
                style,
            })
        };
        styles.into_iter().filter_map(attempt).collect()
    }

    /// The attempts at the next level or budget. The budget falls in proportion to the overflow.
    fn smaller(self, misses: &[TooLarge], options: &Options) -> VecDeque<Self> {
        let TooLarge { needed, room, .. } = misses[misses.len() - 1];
        let was_raised = self.size_budget > options.size_budget;
        let is_near = misses.len() < MOST_BUDGETS && (needed < 2 * room || was_raised);
        match (self.level, self.size_budget) {
            (Level::O0, _) => VecDeque::new(),
            (Level::O1, 0) => Self::at(Level::O0, 0, options),
            (level, budget @ 1..) if is_near => {
                Self::at(level, budget * room / needed * 3 / 4, options)
            }
            _ => Self::at(Level::O1, 0, options),
        }
    }

    /// The attempts that could improve on this one, which fitted.
    fn with_inlining(
        self,
        options: &Options,
        geometry: &Geometry,
        is_on_chip: bool,
    ) -> VecDeque<Self> {
        let may_inline = self.level == Level::O2
            && options.inlining == Inlining::Default
            && self.style.speculations > 0
            && self.style.inline_limits.is_empty();
        let inlining = |limits: InlineLimits| {
            let mut attempt = self;
            attempt.style.inline_limits = limits;
            if is_on_chip || limits[0] > CACHED_INLINE_LIMIT {
                attempt.style.most_common = geometry.templates;
            }
            may_inline.then_some(attempt)
        };
        INLINE_LIMITS.into_iter().filter_map(inlining).collect()
    }

    /// What the optimiser is asked for in this attempt.
    pub fn options(self, config: &Config, options: &Options) -> Options {
        // Unrolling spreads the hot code out, so that more of it conflicts in the template cache.
        let is_cached = self.size_budget > generous(config.geometry.templates);
        let unwanted = is_cached.then_some(Pass::Unrolling);
        Options {
            disabled: options.disabled.iter().copied().chain(unwanted).collect(),
            level: self.level,
            size_budget: self.size_budget,
            node_fields: config.geometry.fields,
            registers: config.geometry.registers,
            ..options.clone()
        }
    }
}

/// The intermediate forms of the last attempt, which the next may be able to use again.
#[derive(Default)]
struct Stages {
    optimised: Option<(Options, Program)>,
    graph: Option<FlowGraph>,
}

impl Stages {
    fn run(
        &mut self,
        attempt: Attempt,
        program: &Program,
        config: &Config,
        options: &Options,
    ) -> Result<Image, TooLarge> {
        let (options, style) = (attempt.options(config, options), attempt.style);
        self.optimised.take_if(|(last, _)| *last != options);
        let (_, optimised) = self.optimised.get_or_insert_with(|| {
            self.graph = None;
            (options.clone(), optimise(program.clone(), &options))
        });
        self.graph.take_if(|graph| !graph.suits(style));
        let graph = (self.graph).get_or_insert_with(|| FlowGraph::new(optimised, config, style));
        graph.image(optimised, config, style)
    }
}

impl Fallback {
    fn between(wanted: Attempt, used: Attempt, config: &Config) -> Option<Self> {
        let fallback = Self {
            machine: config.name.clone(),
            templates: config.geometry.most_templates(),
            wanted,
            used,
        };
        (!fallback.losses().is_empty()).then_some(fallback)
    }

    fn losses(&self) -> Vec<String> {
        let (wanted, used) = (self.wanted, self.used);
        let mut losses = Vec::new();
        if used.level < wanted.level {
            losses.push(format!("at -{:?}", used.level));
        } else if used.size_budget < wanted.size_budget {
            losses.push("with less inlining and specialisation".into());
        } else if used.style.overlap != wanted.style.overlap {
            losses.push("without pipelining".into());
        }
        if used.style.compact {
            losses.push("in its most compact form".into());
        } else if used.level > Level::O0 && used.style.speculations == 0 {
            losses.push("without assuming that operands are evaluated".into());
        }
        losses
    }
}

impl fmt::Display for Fallback {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "the program does not fit the {} templates of {} at -{:?}, so it was compiled {}, \
             which is slower",
            self.templates,
            self.machine,
            self.wanted.level,
            self.losses().join(" and "),
        )
    }
}
