//! Formal proofs of the generated Verilog. The properties are in `proofs/`, where a line
//! `// in MODULE...` starts the text that is added to those modules. That text can name a signal
//! inside an instance, as in `allocator.free_queue.length`.

mod list;
mod source;

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

pub use list::PROOFS;

const ABC: &str = "yosys-abc";

pub struct Proof {
    pub name: &'static str,
    properties: &'static str,
    top: &'static str,
    /// Overrides of the default machine.
    config: &'static str,
    /// Instances, by their paths from the top module or from each core, whose outputs may be anything in any clock.
    cut: &'static [&'static str],
    engine: Engine,
    pub faults: &'static [Fault],
}

enum Engine {
    /// Yosys's induction over `depth` clocks, whose lemmas are among the properties.
    Induction { depth: usize },
    /// ABC's property-directed reachability, which finds its own.
    Reachability,
}

/// A way of breaking a unit on purpose, which its proof must notice.
pub struct Fault {
    pub name: &'static str,
    module: &'static str,
    pattern: &'static str,
    replacement: &'static str,
}

/// The programs that the proofs need on the path.
pub const TOOLS: [&str; 2] = ["yosys", ABC];

fn run(directory: &Path, tool: &str, arguments: &[&str]) -> Result<String> {
    let output = Command::new(tool)
        .args(arguments)
        .current_dir(directory)
        .output();
    let output =
        output.with_context(|| format!("cannot run {tool}; `apt install yosys` has it"))?;
    let [log, errors] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    ensure!(output.status.success(), "{tool} failed:\n{errors}");
    Ok(log)
}

fn yosys(directory: &Path, script: &str) -> Result<String> {
    fs::write(directory.join("proof.ys"), script.replace(';', "\n"))?;
    run(directory, "yosys", &["-s", "proof.ys"])
}

impl Proof {
    fn script(&self, directory: &Path) -> Result<String> {
        let top = self.top;
        let mut script =
            format!("read_verilog -formal -sv -defer design.sv; hierarchy -top {top};");
        script += "proc; flatten; async2sync;";
        if run(directory, "yosys", &["-h", "chformal"])?.contains("-lower") {
            script += "chformal -lower;";
        }
        // A wire that a property names but the design lacks would be undriven.
        script += "delete -output; opt_clean; memory_collect; memory_map; opt_expr -keepdc; opt_clean; check -assert;";
        script += "select -assert-min 1 t:$assert; setundef -anyseq; dffunmap;";
        Ok(script)
    }

    /// `true` if the properties hold for all time, and `false` if a run from reset breaks one.
    /// Anything else is an error. The solver's files are left in `directory`.
    pub fn holds(&self, fault: Option<&Fault>, directory: &Path) -> Result<bool> {
        fs::write(directory.join("design.sv"), self.source(fault)?)?;
        let script = self.script(directory)?;
        let (log, proved, refuted) = match (&self.engine, fault) {
            (Engine::Induction { depth }, None) => {
                let solve = format!(
                    "sat -tempinduct -maxsteps {depth} -prove-asserts -set-assumes -dump_vcd trace.vcd"
                );
                let log = yosys(directory, &(script + &solve))?;
                (
                    log,
                    "Induction step proven: SUCCESS!",
                    "model found for base case: FAIL!",
                )
            }
            (engine, _) => {
                let write = "techmap; dffunmap; aigmap; opt_clean; setundef -anyseq; \
                    write_aiger -zinit -map design.map design.aig";
                yosys(directory, &(script + write))?;
                let search = match engine {
                    Engine::Induction { .. } => "scleanup; dc2; bmc3 -F 40",
                    Engine::Reachability => "scorr; dc2; pdr",
                };
                let solve = format!("read_aiger design.aig; fold; strash; {search} -T 600");
                (
                    run(directory, ABC, &["-c", &solve])?,
                    "Property proved",
                    "was asserted in frame",
                )
            }
        };
        fs::write(directory.join("solver.log"), &log)?;
        match (log.contains(proved), log.contains(refuted)) {
            (true, false) => Ok(true),
            (false, true) => Ok(false),
            _ => bail!("the {} proof was neither finished nor refuted", self.name),
        }
    }
}
