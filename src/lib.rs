#![doc = include_str!("../docs/library.md")]

pub mod bench;
pub mod core_files;
pub mod figures;
pub mod inspect;
mod outcome;
pub mod profile;
mod program;
pub mod study;
pub mod suite;
mod testbench;

pub use outcome::Outcome;
pub use program::{Loaded, ProgramFile};
pub use reduceron_compiler::{CompileError, Language, Source, Stage, optimise};
pub use reduceron_formats::{Config, Counters, Image, Misfit, Override, SpinePolicy, StopCode};
pub use reduceron_sim::lockstep;
pub use reduceron_sim::model::{
    Activity, Console, Devices, Ending, Machine, Panel, PanelState, Stimulus,
};
pub use testbench::{Fault, NoDevice, Testbench, verdict};

/// Compiles F-lite for a machine, at the default level. Errors call the source `program.fl`.
pub fn compile(source: &str, config: &Config) -> Result<Image, CompileError> {
    compile_with(source, config, &optimise::Options::default())
}

pub fn compile_with(
    source: &str,
    config: &Config,
    options: &optimise::Options,
) -> Result<Image, CompileError> {
    reduceron_compiler::compile("program.fl", source.as_bytes(), config, options)
}
