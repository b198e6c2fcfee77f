//! The whole pipeline, from source text to an image that fits the machine.

use reduceron_formats::{Config, Floats, Image, Misfit};

use crate::attempts::{Fallback, Fitted, fit};
use crate::codegen::{FlowGraph, TooLarge, listing};
use crate::diagnostic::{Diagnostic, Diagnostics, Span};
use crate::front::{Hardware, Lowered, Source};
use crate::ir::Program;
use crate::optimise::{Options, optimise, optimise_watched};

/// The passes recurse over expressions as deep as [`crate::limits::LOWERED_DEPTH`].
const STACK_BYTES: usize = 256 << 20;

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

/// An image, and what the user should be told about it.
#[derive(Clone, Debug)]
pub struct Build {
    pub image: Image,
    pub warnings: Diagnostics,
    pub fallback: Option<Fallback>,
    /// The paths of the other source files that were read.
    pub imported: Vec<String>,
}

/// An intermediate form that [`Source::emit`] can print.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// The intermediate language, as the front end leaves it.
    Lowered,
    /// The intermediate language after each pass of the optimiser that changes it.
    Passes,
    /// The intermediate language that the code generator is given.
    Optimised,
    /// The flow graph, after register allocation.
    Graph,
    /// The path through the flow graph that each template covers.
    Schedule,
    Templates,
}

impl Stage {
    pub const ALL: [Self; 6] = [
        Self::Lowered,
        Self::Passes,
        Self::Optimised,
        Self::Graph,
        Self::Schedule,
        Self::Templates,
    ];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Lowered => "lowered",
            Self::Passes => "passes",
            Self::Optimised => "optimised",
            Self::Graph => "graph",
            Self::Schedule => "schedule",
            Self::Templates => "templates",
        }
    }
}

/// The image that [`Source::build`] makes, in the language that the file shows.
pub fn compile(
    file_name: &str,
    source: &[u8],
    config: &Config,
    options: &Options,
) -> Result<Image, CompileError> {
    Source::new(file_name, source)
        .build(config, options)
        .map(|build| build.image)
}

impl Source<'_> {
    /// `options` are an upper bound: a program that overflows the template memory is compiled
    /// again, for size, until it fits.
    pub fn build(self, config: &Config, options: &Options) -> Result<Build, CompileError> {
        with_lowered(
            self,
            config,
            |Lowered {
                 program,
                 warnings,
                 imported,
             }| {
                let Fitted {
                    mut image,
                    fallback,
                    ..
                } = fit(&program, config, options)?;
                image.symbols.file = self.name.to_owned();
                image.check_fit(config)?;
                Ok(Build {
                    image,
                    warnings,
                    fallback,
                    imported,
                })
            },
        )
    }

    /// One intermediate form as text, from the attempt that [`Source::build`] settles on.
    pub fn emit(
        self,
        config: &Config,
        options: &Options,
        stage: Stage,
    ) -> Result<String, CompileError> {
        if stage == Stage::Templates {
            return Ok(listing(&self.build(config, options)?.image));
        }
        with_lowered(self, config, |Lowered { program, .. }| {
            if stage == Stage::Lowered {
                return Ok(program.to_string());
            }
            let attempt = fit(&program, config, options)?.attempt;
            let (options, style) = (attempt.options(config, options), attempt.style);
            if stage == Stage::Passes {
                return Ok(passes(program, &options));
            }
            let program = optimise(program, &options);
            let graph = || FlowGraph::new(&program, config, style);
            Ok(match stage {
                Stage::Graph => graph().to_string(),
                Stage::Schedule => graph().show_schedule(config, style),
                _ => program.to_string(),
            })
        })
    }
}

/// The program under the name of each pass that changes it.
fn passes(program: Program, options: &Options) -> String {
    let (mut sections, mut before) = (Vec::new(), program.to_string());
    optimise_watched(program, options, &mut |name, program| {
        let after = program.to_string();
        if after != before {
            sections.push(format!("-- after {name}\n\n{after}"));
            before = after;
        }
    });
    sections.join("\n")
}

fn remove_unusable_sparks(
    Lowered {
        program, warnings, ..
    }: &mut Lowered,
    config: &Config,
) {
    if config.has_several_cores() {
        if !(program.builds_arrays() && program.has_sparks()) {
            return;
        }
        let warning = Diagnostic::new(
            Span::START,
            "this program's sparks will not run, since it builds arrays",
        );
        warnings.add_first(
            warning
                .help("each core has its own array memory, so only constant tables can be shared"),
        );
    }
    program.remove_sparks(|_| true);
}

/// Runs the front end and then `back_end`, on a thread whose stack is deep enough for both.
fn with_lowered<T: Send>(
    source: Source<'_>,
    config: &Config,
    back_end: impl FnOnce(Lowered) -> Result<T, CompileError> + Send,
) -> Result<T, CompileError> {
    let hardware = match config.arithmetic.floats {
        Floats::None => Hardware::Integers,
        _ if config.arithmetic.has_wide_unit() => Hardware::Wide,
        Floats::SerialDivider | Floats::ReciprocalDivider => Hardware::Floats,
    };
    let work = || {
        let mut lowered = source.lower(hardware)?;
        remove_unusable_sparks(&mut lowered, config);
        back_end(lowered)
    };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        let outcome = thread.spawn_scoped(scope, work)?.join();
        outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
