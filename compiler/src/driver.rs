//! The whole pipeline, from source text to an image that fits the machine.

use reduceron_formats::{Config, Image, Misfit};

use crate::codegen::{Overlap, Style, TooLarge, generate};
use crate::ir::Program;
use crate::optimise::{Inlining, Level, Options, Pass, optimise};
use crate::{Diagnostics, front_end};

/// The passes recurse over expressions as deep as [`crate::limits::LOWERED_DEPTH`].
const STACK_BYTES: usize = 256 << 20;
/// How many size budgets are tried before all copying of code is given up.
const MOST_BUDGETS: usize = 3;

#[derive(Debug, thiserror::Error)]
pub enum CompileError {
    #[error(transparent)]
    Source(#[from] Diagnostics),
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
    #[error(transparent)]
    Misfit(#[from] Misfit),
    #[error("cannot start the compiler's thread: {0}")]
    Thread(#[from] std::io::Error),
}

/// `options` are an upper bound: a program that overflows the template memory is compiled again,
/// for size, until it fits.
pub fn compile(
    file_name: &str,
    source: &[u8],
    config: &Config,
    options: &Options,
) -> Result<Image, CompileError> {
    let work = || {
        let mut image = fit(&front_end(file_name, source)?, config, options)?;
        image.symbols.file = file_name.to_owned();
        image.check_fit(config)?;
        Ok(image)
    };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        let outcome = thread.spawn_scoped(scope, work)?.join();
        outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn fit(program: &Program, config: &Config, options: &Options) -> Result<Image, TooLarge> {
    let mut attempt = Some((
        options.level,
        options.size_budget.min(config.geometry.templates),
    ));
    let mut failures = Vec::new();
    while let Some((level, size_budget)) = attempt {
        let options = Options {
            level,
            size_budget,
            node_fields: config.geometry.fields,
            registers: config.geometry.registers,
            ..options.clone()
        };
        let optimised = optimise(program.clone(), &options);
        match generate(&optimised, config, &styles(&options)) {
            Ok(image) => return Ok(image),
            Err(failure) => failures.push(failure),
        }
        attempt = smaller_attempt(level, size_budget, &failures);
    }
    let nearest = failures.into_iter().min_by_key(|failure| failure.needed);
    Err(nearest.expect("every level has a style"))
}

/// From the fastest to the smallest.
fn styles(options: &Options) -> Vec<Style> {
    let fast = Style {
        inline_limit: match options.level == Level::O2 && options.inlining == Inlining::Default {
            true => Style::FAST.inline_limit,
            false => 0,
        },
        ..Style::FAST
    };
    let overlap = Overlap {
        copies_code: true,
        speculates: options.runs(Pass::Speculation),
        remembers_values: options.runs(Pass::Evaluatedness),
    };
    let mut styles = Vec::new();
    if options.runs(Pass::Pipelining) {
        styles.push(Style { overlap, ..fast });
    }
    if options.level > Level::O0 {
        styles.push(fast);
    }
    if options.level == Level::O0 || options.size_budget == 0 {
        styles.extend([Style::PLAIN, Style::COMPACT]);
    }
    styles
}

/// The level and size budget to try next. The budget falls in step with the overflow.
fn smaller_attempt(level: Level, budget: usize, failures: &[TooLarge]) -> Option<(Level, usize)> {
    let TooLarge { needed, room, .. } = failures.last()?;
    let is_near = failures.len() < MOST_BUDGETS && *needed < 2 * room;
    match level {
        Level::O0 => None,
        Level::O1 if budget == 0 => Some((Level::O0, 0)),
        _ if is_near && budget > 0 => Some((level, budget * room / needed * 3 / 4)),
        _ => Some((Level::O1, 0)),
    }
}
