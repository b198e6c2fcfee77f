//! The Verilog back end. It prints the syntax tree that `#[hdl_gen]` builds, with the meaning that
//! the same code has in Rust, or else refuses it.
//!
//! | Step | Files |
//! |---|---|
//! | Collect the blocks, and make a net for each signal or field | `hierarchy`, `elaborate`, `types` |
//! | Translate the code, and give everything its width | `lower`, `operators`, `scope` |
//! | Drop what is overwritten or never read, and refuse latches | `overwrites`, `prune` |
//! | Choose between `assign` and `always`, and guard against glitches | `processes`, `glitches` |
//! | Print | `header`, `signals`, `print_module`, `print_code` |
//! | Or list the signals, for a waveform | `inner` |

mod bits;
mod design;
mod elaborate;
mod expression;
mod glitches;
mod header;
mod hierarchy;
mod inner;
mod lower;
mod names;
mod operators;
mod overwrites;
mod print_code;
mod print_module;
mod processes;
mod prune;
mod raw;
mod scope;
mod signals;
#[cfg(test)]
pub(crate) mod tests;
mod types;

use std::collections::BTreeSet;

use reduceron_formats::Config;
use rust_hdl::prelude::Block;

use crate::{Core, timing_cells};
use design::TOP;
pub use header::without_header;
use hierarchy::Instance;
pub use hierarchy::{VerilogPort, verilog_ports};
pub use inner::{InnerReader, InnerSignal, Meaning, inner_signals};
pub use print_module::HAND_WRITTEN;
use signals::Plan;

/// The usual name of the core's top module.
pub const CORE_MODULE: &str = "reduceron_core";

#[derive(Debug, thiserror::Error)]
pub enum VerilogError {
    #[error("{name:?} cannot name a Verilog module: {problem}")]
    BadName { name: String, problem: String },
    #[error("cannot write the block {block} in Verilog: {problem}")]
    Unprintable { block: String, problem: String },
}

#[derive(Clone, Copy, Debug)]
pub struct VerilogOptions<'a> {
    /// The top module's name, and the prefix of the others.
    pub name: &'a str,
    /// The machine that the header describes.
    pub config: Option<&'a Config>,
    /// Signals of the top module that a test bench probes, such as `shell$idle`. They stay even if
    /// no output depends on them.
    pub kept: &'a [&'a str],
}

impl<'a> VerilogOptions<'a> {
    pub fn named(name: &'a str) -> Self {
        Self {
            name,
            config: None,
            kept: &[],
        }
    }
}

/// The Verilog of any design. With [`timing_cells::DEFINE`], it needs [`timing_cells::CELLS`] beside it.
pub fn print_verilog(design: &dyn Block, options: &VerilogOptions) -> Result<String, VerilogError> {
    print(design, options, "")
}

/// The core alone, with empty template memory. The name of every module in the file starts with
/// `name`, so cores with different names can share a design.
pub fn print_core(config: &Config, name: &str) -> Result<String, VerilogError> {
    print_with_cells(&Core::standalone(config), config, name)
}

/// As [`print_core`], for the core behind its Wishbone masters.
pub fn print_wishbone_core(config: &Config, name: &str) -> Result<String, VerilogError> {
    print_with_cells(&crate::WishboneCore::new(config), config, name)
}

fn print_with_cells(top: &dyn Block, config: &Config, name: &str) -> Result<String, VerilogError> {
    let options = VerilogOptions {
        config: Some(config),
        ..VerilogOptions::named(name)
    };
    let cells = format!(
        "`ifdef {}\n{}`endif\n",
        timing_cells::DEFINE,
        timing_cells::CELLS
    );
    print(top, &options, &cells)
}

/// Takes every step but the last, and gives the outcome to `finish`.
fn with_plan<T>(
    top: &dyn Block,
    options: &VerilogOptions,
    finish: impl FnOnce(&Plan) -> T,
) -> Result<T, VerilogError> {
    let name = options.name;
    let top = Instance::of(top, name).ok_or_else(|| VerilogError::Unprintable {
        block: "top".into(),
        problem: "it is not a LogicBlock".into(),
    })?;
    names::check_module_name(name, &top.ports())?;
    let (mut design, mut scope) = elaborate::elaborate(&top)?;
    let mut kept = Vec::new();
    for signal in options.kept {
        let signal = scope.lookup(&mut design, signal);
        let signal = signal.map_err(|problem| design.error(TOP, problem))?;
        signal.reads(&mut |net, _| kept.push(net));
    }
    overwrites::drop_overwritten(&mut design);
    let stored = prune::prune(&mut design, &kept);
    overwrites::refuse_latches(&design, &stored)?;
    let modules = 0..design.modules.len();
    let processes = modules
        .clone()
        .map(|it| processes::processes(&design, it, &stored));
    let processes = processes.collect::<Result<Vec<_>, _>>()?;
    let reads = |module: usize| signals::reads(&design, module, &processes[module], &stored);
    Ok(finish(&Plan {
        design: &design,
        stored: &stored,
        processes: &processes,
        steadied: glitches::steadied(&design, &processes),
        kept: &kept,
        reads: modules.map(reads).collect(),
    }))
}

/// `library` defines modules that hand-written Verilog in the design may use.
fn print(top: &dyn Block, options: &VerilogOptions, library: &str) -> Result<String, VerilogError> {
    with_plan(top, options, |plan| print_plan(plan, options, library))
}

fn print_plan(plan: &Plan, options: &VerilogOptions, library: &str) -> String {
    let (name, design) = (options.name, plan.design);
    let needed: Vec<_> = (0..design.modules.len())
        .filter(|&it| plan.is_needed(it))
        .collect();
    let raws = needed
        .iter()
        .filter_map(|&it| design.modules[it].raw.as_ref());
    let cores: BTreeSet<&str> = raws.map(|raw| raw.cores.as_str()).collect();
    let own_modules = raw::defined_modules(library);
    let rename = |code: &str| raw::prefixed(code, &own_modules, name);
    let mut text = header::header(name, options.config);
    for module in needed {
        text += &print_module::print_module(plan, module, name, &rename);
    }
    for code in cores
        .into_iter()
        .chain([library])
        .filter(|it| !it.is_empty())
    {
        text += &format!("\n{}\n", rename(code).trim_end());
    }
    text
}
