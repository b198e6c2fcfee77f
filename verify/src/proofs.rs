//! Formal proofs of the generated Verilog. The properties are in `proofs/`, where a line
//! `// in MODULE...` starts the text that is added to those modules.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use reduceron_boards::protocol::{Command as Request, Control};
use reduceron_boards::rtl::Loader;
use reduceron_formats::{Atom, AtomKind, Config, Field};

use reduceron_hdl::{Core, verilog};
use regex::Regex;
use rust_hdl::prelude::{Block, Logic};

use crate::verilog::body;

const ABC: &str = "yosys-abc";

pub struct Proof {
    pub name: &'static str,
    properties: &'static str,
    top: &'static str,
    /// Overrides of the default machine.
    config: &'static str,
    /// Instances in the top module whose outputs may be anything in any clock.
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

const fn fault(name: &'static str, module: &'static str, change: [&'static str; 2]) -> Fault {
    let [pattern, replacement] = change;
    Fault {
        name,
        module,
        pattern,
        replacement,
    }
}

pub const PROOFS: [Proof; 4] = [
    Proof {
        name: "spine",
        properties: include_str!("../proofs/spine.sv"),
        top: "core",
        config: "memories.heap-nodes = 65536",
        cut: &[
            "templates",
            "environment",
            "instantiate",
            "frames",
            "updates",
            "collector",
            "units",
            "counter_bank",
            "loader",
            "heap$header_ram",
            "heap$field_rams$0",
            "heap$field_rams$1",
            "heap$field_rams$2",
            "allocator$marks",
            "allocator$sweep",
        ],
        engine: Engine::Reachability,
        faults: &[
            fault(
                "writes one cell off",
                "core$spine_unit",
                [r"(write\S*\[15:0\] = top_update[^;]*);", "$1 ^ 16'h1;"],
            ),
            fault(
                "boxes with no cell",
                "core$decide",
                [r"has_cells = supply[^;]*;", "has_cells = 1'b1;"],
            ),
        ],
    },
    Proof {
        name: "stack",
        properties: include_str!("../proofs/stack.sv"),
        top: "core",
        config: "geometry = { registers = 4, templates = 4096 }
            memories = { heap-nodes = 65536, stack-frames = 16, update-frames = 16 }",
        cut: &[
            "templates",
            "environment",
            "instantiate",
            "heap",
            "allocator",
            "units",
            "counter_bank",
            "loader",
            "state",
            "sequencer",
            "collector$work",
        ],
        engine: Engine::Induction { depth: 2 },
        faults: &[
            fault(
                "shows the popped entry",
                "core$frames",
                [r"count\$q - '?h?2", "count$$q - 1"],
            ),
            fault(
                "never fills",
                "core$updates",
                [r"full = [^;]*;", "full = 1'b0;"],
            ),
        ],
    },
    Proof {
        name: "allocator",
        properties: include_str!("../proofs/allocator.sv"),
        top: "core",
        config: "memories.heap-nodes = 64",
        cut: &[
            "templates",
            "environment",
            "instantiate",
            "heap",
            "frames",
            "updates",
            "units",
            "counter_bank",
            "loader",
            "state",
            "sequencer",
            "stops",
            "read_check",
            "collector",
        ],
        engine: Engine::Induction { depth: 1 },
        faults: &[
            fault(
                "ignores the marks",
                "core$allocator$sweep",
                [r"unmarked\$d = ~marks;", "unmarked$$d = all_free;"],
            ),
            fault(
                "offers a cell twice",
                "core$allocator$sweep",
                [r"left = next_lowest\$rest;", "left = lowest$$rest;"],
            ),
        ],
    },
    Proof {
        name: "loader",
        properties: include_str!("../proofs/loader.sv"),
        top: "loader",
        config: "",
        cut: &[],
        engine: Engine::Induction { depth: 12 },
        faults: &[
            fault(
                "starts whatever the checksum",
                "loader",
                [r"checksum\$value == residue", "1'b1"],
            ),
            fault(
                "writes outside a transfer",
                "loader",
                [r"writing\$d = open\$q &", "writing$$d ="],
            ),
        ],
    },
];

/// Whether Yosys and its ABC are on the path.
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

/// A module body with the same ports, whose outputs the solver chooses.
fn unconstrained(body: &str) -> String {
    let mut text = String::from("\n");
    for line in body.lines().map(str::trim) {
        match line.split_once(' ').zip(line.rsplit_once(' ')) {
            Some((("input", _), _)) => text += &format!("{line}\n"),
            Some((("output", _), (_, name))) => {
                let name = name.trim_end_matches(';');
                text += &format!(
                    "{} assign {name} = $anyseq;\n",
                    line.replace(" reg ", " wire ")
                );
            }
            _ => {}
        }
    }
    text
}

/// The constants that the properties share with the design.
fn definitions(config: &Config) -> String {
    let bits = |field: Field| format!("{}+:{}", field.offset, field.width);
    let fields = [
        ("ADDRESS", Atom::ADDRESS),
        ("KIND", Atom::KIND),
        ("THUNK", Atom::THUNK),
        ("SHARED", Atom::SHARED),
    ];
    let numbers = [
        ("POINTER", AtomKind::Pointer as usize),
        ("CONSTRUCTOR", AtomKind::Constructor as usize),
        ("ADDRESS_BITS", config.address_bits()),
        ("WRITE", Request::Write as usize),
        ("CHECK", Request::Check as usize),
        ("CONTROL", Request::Control as usize),
        ("START", Control::Start as usize),
        ("STOP", Control::Stop as usize),
    ];
    let fields = fields.map(|(name, field)| (name, bits(field)));
    let numbers = numbers.map(|(name, number)| (name, number.to_string()));
    let all = fields.into_iter().chain(numbers);
    all.map(|(name, value)| format!("`define {name} {value}\n"))
        .collect()
}

impl Proof {
    fn design(&self, config: &Config) -> String {
        if self.top == "core" {
            return verilog(&Core::standalone(config), self.top);
        }
        let mut loader = Loader::new();
        loader.clock.connect();
        loader.reset.connect();
        loader.valid.connect();
        loader.data.connect();
        loader.connect_all();
        verilog(&loader, self.top)
    }

    fn source(&self, fault: Option<&Fault>) -> Result<String> {
        let config = Config::from_toml(self.config, &Config::default().name)?;
        let mut text = self.design(&config);
        if let Some(fault) = fault {
            let (place, pattern) = (body(&text, fault.module)?, Regex::new(fault.pattern)?);
            let whole = &text[place.clone()];
            ensure!(pattern.is_match(whole), "{} has no {pattern}", fault.module);
            let broken = pattern.replace_all(whole, fault.replacement).into_owned();
            text.replace_range(place, &broken);
        }
        for instance in self.cut {
            let place = body(&text, &format!("{}${instance}", self.top))?;
            let stand_in = unconstrained(&text[place.clone()]);
            text.replace_range(place, &stand_in);
        }
        let mut sections = self.properties.split("\n// in ");
        let heading = sections.next().unwrap_or_default();
        for (modules, addition) in sections.filter_map(|section| section.split_once('\n')) {
            for module in modules.split(' ') {
                text.insert_str(body(&text, module)?.end, &format!("{addition}\n"));
            }
        }
        // A fault must break the property itself, and not only a lemma.
        let variant = fault
            .map_or("lemmas", |fault| fault.name)
            .to_uppercase()
            .replace(' ', "_");
        Ok(format!(
            "`define {variant}\n{}{heading}\n{text}",
            definitions(&config)
        ))
    }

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
