use std::collections::BTreeMap;
use std::path::Path;

use reduceron_formats::{Atom, Config, SpinePolicy};

use super::*;
use crate::model::Console;

/// Shares thunks, branches its heap, multiplies, reads and writes.
const SOURCE: &str = "
tree 0 = Leaf
tree n = Fork (tree (n - 1)) n (tree (n - 1))
total Leaf = 0
total (Fork l x r) = total l + x * x + total r
twice n = let t = tree n in total t + total t
main = ld32 0 0 (\\c -> emit c (twice (c - 94) + twice (c - 93) + twice (c - 91)))
";

const TINY_HEAP: &str = "memories = { heap-nodes = 128, mark-stack = 2 }";
const OTHER_SHAPE: &str = "
preset = 'ulx3s-25f'
recycle-nodes = false
geometry = { registers = 8, fields = 4, lanes = 1, alus = 3, literals = 3, templates = 4096 }
memories = { heap-nodes = 128, stack-frames = 4096 }
";

fn config(overrides: &str) -> Config {
    Config::from_toml(overrides, "ulx3s-85f").unwrap()
}

fn compile(source: &[u8], config: &Config) -> Option<Image> {
    let work = || reduceron_compiler::compile("test.fl", source, config, &Default::default()).ok();
    let thread = std::thread::Builder::new().stack_size(1 << 28);
    std::thread::scope(|scope| thread.spawn_scoped(scope, work).unwrap().join().unwrap())
}

/// Runs with `model` in the model, and `rtl` in the RTL.
fn run(
    config: &Config,
    (model, rtl): (&Image, &Image),
    max_cycles: u64,
    options: &Options,
) -> (Result<Ending, Error>, Machine) {
    let mut machine = Machine::new(config, model).unwrap();
    let mut console = Console::new(&b"a"[..], Vec::new());
    let ending = simulate(
        &mut machine,
        rtl,
        &mut console,
        max_cycles,
        options,
        &mut |_| (),
    );
    (ending, machine)
}

fn verilator() -> Option<Options> {
    if reduceron_testing::lacks(&["verilator"]) {
        return None;
    }
    let engine = Engine::Verilator;
    Some(Options { engine, vcd: None })
}

#[test]
fn rust_hdl_matches_the_model_through_collections() {
    for overrides in [TINY_HEAP, OTHER_SHAPE] {
        let config = config(&format!("spine = 'chain-avoid'\n{overrides}"));
        let image = compile(SOURCE.as_bytes(), &config).unwrap();
        let (ending, machine) = run(&config, (&image, &image), 5000, &Options::default());
        assert!(matches!(ending.unwrap(), Ending::Stopped(stop) if !stop.code.is_fault()));
        assert!(machine.collections().0 > 0);
    }
}

/// `scale` walks one tree again and again, and reaches its subtrees only from thunks.
#[test]
fn a_collection_repairs_the_hints_that_reduction_cannot() {
    let source = b"
tree 0 = Leaf
tree n = Fork (tree (n - 1)) n (tree (n - 1))
scale k Leaf = Leaf
scale k (Fork l x r) = Fork (scale k l) (k + x) (scale k r)
total Leaf = 0
total (Fork l x r) = total l + x + total r
again t 0 = 0
again t k = let u = scale k t in total u + total (Fork u k u) + again t (k - 1)
main = ld32 0 0 (\\c -> again (tree (c - 94)) 20)
";
    let [collected, uncollected] = [TINY_HEAP, "memories = { heap-nodes = 1024 }"].map(|heap| {
        let config = config(heap);
        let image = compile(source, &config).unwrap();
        let (ending, machine) = run(&config, (&image, &image), 5000, &Options::default());
        assert!(matches!(ending.unwrap(), Ending::Stopped(stop) if !stop.code.is_fault()));
        assert_eq!(machine.collections().0 > 0, heap == TINY_HEAP);
        machine.stale_hint_cycles()
    });
    assert!(
        collected < uncollected * 9 / 10,
        "{collected} {uncollected}"
    );
}

/// A template puts a sum in a field for its exit, and reads a node instead. The next cycle stalls.
#[test]
fn a_node_that_is_read_replaces_a_sum_in_its_field() {
    let source = b"total = sum [2 .. 8]\nmain = foldl xor 1 (map (\\_ -> total) [0 .. 5])";
    let config = config(TINY_HEAP);
    let image = compile(source, &config).unwrap();
    let (ending, _) = run(&config, (&image, &image), 100, &Options::default());
    assert!(matches!(ending.unwrap(), Ending::Stopped(stop) if !stop.code.is_fault()));
}

/// Verilator's build fails on any of its default warnings, so this lints the Verilog too.
#[test]
fn the_verilog_matches_the_model_on_a_tiny_heap_under_every_policy() {
    let Some(options) = verilator() else { return };
    let mut config = config(TINY_HEAP);
    let programs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/programs");
    let files = ["conformance", "errors", "../../examples"]
        .map(|name| programs.join(name).read_dir().unwrap());
    let paths = files.into_iter().flatten().map(|file| file.unwrap().path());
    let (mut collections, mut stops) = (0, std::collections::HashSet::new());
    for path in paths.filter(|path| path.extension().is_some_and(|end| end == "fl")) {
        let image = compile(&std::fs::read(&path).unwrap(), &config);
        let Some(image) = image.filter(|image| image.check_fit(&config).is_ok()) else {
            continue;
        };
        for policy in SpinePolicy::ALL {
            config.spine = policy;
            let (ending, machine) = run(&config, (&image, &image), 20_000, &options);
            ending.unwrap_or_else(|error| panic!("{path:?}, {policy:?}: {error}"));
            collections += machine.collections().0;
            stops.extend(machine.stop().map(|stop| stop.code));
        }
    }
    assert!(collections > 100, "{collections}");
    assert!(stops.len() >= 6, "{stops:?}");
}

#[test]
fn a_difference_is_reported_with_its_signal() {
    let config = config(TINY_HEAP);
    let image = compile(SOURCE.as_bytes(), &config).unwrap();
    let mut other = image.clone();
    let literals = other
        .templates
        .iter_mut()
        .flat_map(|template| &mut template.literals);
    for literal in literals.filter(|literal| **literal == Atom::int(94)) {
        *literal = Atom::int(95);
    }
    for options in [Options::default()].into_iter().chain(verilator()) {
        let (ending, _) = run(&config, (&image, &other), 5000, &options);
        let message = ending.unwrap_err().to_string();
        assert!(
            message.contains("is 2 (0x2) in the RTL, and 3 (0x3) in the model"),
            "{message}"
        );
    }
}

#[test]
fn the_waveform_covers_its_range_and_names_templates() {
    let (config, directory) = (config(TINY_HEAP), tempfile::tempdir().unwrap());
    let mut image = compile(SOURCE.as_bytes(), &config).unwrap();
    for symbol in &mut image.symbols.templates {
        symbol.name = "odd\n$end name".into();
    }
    let (path, cycles) = (directory.path().join("run.vcd"), 10..20);
    let vcd = Some(Waveform {
        path: path.clone(),
        cycles,
    });
    let options = Options {
        vcd,
        ..Options::default()
    };
    let (ending, _) = run(&config, (&image, &image), 30, &options);
    assert_eq!(ending.unwrap(), Ending::CycleLimit);

    let text = std::fs::read(&path).unwrap();
    let mut parser = vcd::Parser::new(&text[..]);
    let header = parser.parse_header().unwrap();
    let template = header.find_var(&["core", "template"]).unwrap().code;
    let (mut times, mut names) = (Vec::new(), Vec::new());
    for command in parser {
        match command.unwrap() {
            vcd::Command::Timestamp(time) => times.push(time),
            vcd::Command::ChangeString(id, name) if id == template => names.push(name),
            _ => {}
        }
    }
    assert_eq!(times, Vec::from_iter((100..200).step_by(5)));
    assert!(names.len() > 1 && names.iter().all(|name| name.ends_with(":odd_$end_name")));
    let layout = std::fs::read_to_string(path.with_extension("gtkw")).unwrap();
    let signals: Vec<_> = layout
        .lines()
        .filter_map(|line| line.strip_prefix("core."))
        .collect();
    assert!(signals.contains(&"template"));
    for signal in signals {
        let name = signal.split('[').next().unwrap();
        let path = Vec::from_iter(["core"].into_iter().chain(name.split('.')));
        assert!(header.find_var(&path).is_some(), "{name}");
    }
}

/// Each signal's dotted name, with its values and their times.
type Waves = BTreeMap<String, Vec<(u64, String)>>;

fn waves(config: &Config, engine: Engine, units: &[String], max_cycles: u64) -> (Waves, Machine) {
    let (image, directory) = (
        compile(SOURCE.as_bytes(), config).unwrap(),
        tempfile::tempdir().unwrap(),
    );
    let (path, cycles) = (directory.path().join("run.vcd"), 0..max_cycles);
    let vcd = Some(Waveform {
        path: path.clone(),
        cycles,
    });
    let (options, extras) = (
        Options { engine, vcd },
        Extras {
            units,
            interrupt: None,
        },
    );
    let mut machine = Machine::new(config, &image).unwrap();
    let console = &mut Console::new(&b"a"[..], Vec::new());
    simulate_with(
        &mut machine,
        &image,
        console,
        max_cycles,
        &options,
        extras,
        &mut drop,
    )
    .unwrap();

    let (text, mut waves) = (std::fs::read(path).unwrap(), Waves::new());
    let (mut scopes, mut names, mut now) = (Vec::new(), BTreeMap::new(), 0);
    for command in vcd::Parser::new(&text[..]) {
        use vcd::Command::*;
        let mut change = |id, value| {
            waves
                .entry(String::clone(&names[&id]))
                .or_default()
                .push((now, value))
        };
        match command.unwrap() {
            ChangeScalar(id, value) => change(id, value.to_string()),
            ChangeVector(id, value) => change(id, value.to_string()),
            ChangeString(id, value) => change(id, value),
            ScopeDef(_, name) => scopes.push(name),
            Upscope => drop(scopes.pop()),
            VarDef(_, _, id, name, _) => {
                drop(names.insert(id, format!("{}.{name}", scopes.join("."))))
            }
            Timestamp(time) => now = time,
            _ => {}
        }
    }
    assert_eq!((scopes.len(), waves.len()), (0, names.len()));
    (waves, machine)
}

#[test]
fn the_waveform_shows_each_collection_and_the_heaps_writes() {
    let (waves, machine) = waves(&config(TINY_HEAP), Engine::RustHdl, &[], 5000);
    let pulses = |name: &str| waves[name].iter().filter(|it| it.1 == "1").count() as u64;
    assert!(machine.collections().0 > 0);
    assert_eq!(
        pulses("core.collector.allocator$finishes"),
        machine.collections().0
    );
    assert!(pulses("core.spine_unit.action$claims") > 0);
    assert!(pulses("core.datapath.heap.header_ram.write_0") > 0);
    let kinds = &waves["core.datapath.heap.header$kind"];
    assert!(kinds.iter().any(|it| it.1 == "Thunk"), "{kinds:?}");
}

#[test]
fn both_engines_give_the_same_waveform_with_each_clock_of_a_narrow_machine() {
    if verilator().is_none() {
        return;
    }
    let (config, units) = (config("preset = 'icebreaker'"), ["core".into()]);
    let [native, verilated] =
        [Engine::RustHdl, Engine::Verilator].map(|engine| waves(&config, engine, &units, 2000).0);
    assert!(native.keys().eq(verilated.keys()));
    // Elsewhere some values mean nothing, such as a RAM's output after a write.
    for unit in ["control", "spine_unit", "collector", "allocator"] {
        let names = native
            .keys()
            .filter(|it| it.starts_with(&format!("core.{unit}.")));
        let (same, other): (Vec<_>, Vec<_>) = names.partition(|&it| native[it] == verilated[it]);
        assert!(!same.is_empty() && other.is_empty(), "{unit}: {other:?}");
    }
    // The first step is a whole one.
    let clocks = &native["core.datapath.ports$clocks"];
    assert!(
        clocks
            .iter()
            .map(|it| it.0)
            .take(22)
            .eq((0..220).step_by(10)),
        "{clocks:?}"
    );
}
