//! Floats and arrays, from source text to the model's counters.

use reduceron_compiler::optimise::{Level, Options, Pass};
use reduceron_compiler::{compile, front_end, ir};
use reduceron_formats::{Config, Counters, Image, SpinePolicy, UnitOp, result_text};
use reduceron_sim::lockstep;
use reduceron_sim::model::{Console, Ending, Machine};

const MOST_CYCLES: u64 = 20_000_000;

fn machine(overrides: &str) -> Config {
    Config::from_toml(overrides, "ulx3s-85f").expect("the overrides are valid")
}

fn build(source: &str, config: &Config, level: Level) -> Result<Image, String> {
    let options = Options {
        level,
        ..Options::default()
    };
    compile("test.fl", source.as_bytes(), config, &options).map_err(|error| error.to_string())
}

/// The result or the fault, and the counters. The heap is checked along the way.
fn run(source: &str, config: &Config, level: Level) -> (String, Counters) {
    let image = build(source, config, level).expect("the program compiles");
    run_image(&image, config)
}

fn run_image(image: &Image, config: &Config) -> (String, Counters) {
    let mut machine = Machine::new(config, image).expect("the image fits");
    let mut console = Console::new(std::io::empty(), std::io::sink());
    for until in (0..MOST_CYCLES).step_by(997) {
        if let Ending::Stopped(stop) = machine.run(&mut console, until) {
            let text = match stop.code.is_fault() {
                true => image.describe(stop),
                false => result_text(&console.result),
            };
            return (text, machine.counters());
        }
        assert_eq!(machine.check_heap(), Ok(()));
    }
    panic!("the program did not stop");
}

/// An example with one of its constants changed.
fn resized(source: &str, from: &str, to: &str) -> String {
    assert!(source.contains(from));
    source.replace(from, to)
}

#[test]
fn the_inner_loops_allocate_nothing() {
    let mandelbrot = include_str!("../examples/mandelbrot.fl");
    let patient = resized(mandelbrot, "patience = 48", "patience = 96");
    let convolution = include_str!("../examples/convolution.fl");
    let wide = resized(
        convolution,
        "[0.02,",
        "[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.02,",
    );
    for (short, long) in [(mandelbrot, &patient), (convolution, &wide)] {
        let [short, long] = [short, long].map(|text| run(text, &machine(""), Level::O2).1);
        let more_cycles = long.cycles - short.cycles;
        assert!(more_cycles > 50_000);
        // Printing another result may take a few more nodes.
        assert!(
            long.allocations < short.allocations + 50,
            "{short:?} {long:?}"
        );
    }
}

#[test]
fn a_constant_array_is_in_the_image() {
    let source =
        "go n = if n == 0 then 0 else arrayFromList [5, 6, 7] ! n + go (n - 1)\nmain = go 2";
    for level in [Level::O0, Level::O2] {
        let image = build(source, &machine(""), level).unwrap();
        let operations = image.templates.iter().filter_map(|template| template.start);
        assert!(operations.clone().all(|op| op != UnitOp::ArrayPoke));
        assert_eq!(image.arrays.unwrap().tables.len(), 1);
        assert_eq!(run(source, &machine(""), level).0, "13");
    }
}

/// Arrays of many lengths, some built inside others, of which the last few stay alive.
const CHURN: &str = "
table = arrayFromList [3, 1, 4]
total a = sum (elems a)
make n = arrayOf (mod (n * 5) 11) (\\i -> table ! mod i 3 + total (arrayFromList [n, i]))
churn 0 kept = map total kept
churn n kept = let !a = make n in let next = take 3 (a : kept) in length next `seq` churn (n - 1) next
main = churn 60 []
";

fn churned() -> String {
    let total = |n: usize| {
        (0..n * 5 % 11)
            .map(|i| [3, 1, 4][i % 3] + n + i)
            .sum::<usize>()
    };
    format!("[{},{},{}]", total(1), total(2), total(3))
}

#[test]
fn dead_arrays_are_reclaimed_on_a_cramped_machine() {
    for arrays in ["words = 64, handles = 32", "words = 256, handles = 8"] {
        let mut config = machine(&format!(
            "arrays = {{ {arrays} }}\nmemories = {{ heap-nodes = 256, mark-stack = 2 }}"
        ));
        for (level, spine) in [Level::O0, Level::O1, Level::O2]
            .into_iter()
            .zip(SpinePolicy::ALL)
        {
            config.spine = spine;
            assert_eq!(
                run(CHURN, &config, level).0,
                churned(),
                "{arrays} {level:?}"
            );
        }
    }
}

#[test]
fn the_rtl_reclaims_arrays_in_step_with_the_model() {
    let config = machine("arrays = { words = 64, handles = 8 }\nmemories.heap-nodes = 256");
    let image = build(&resized(CHURN, "churn 60", "churn 6"), &config, Level::O2).unwrap();
    let mut machine = Machine::new(&config, &image).unwrap();
    let mut console = Console::new(std::io::empty(), std::io::sink());
    let options = lockstep::Options::default();
    lockstep::simulate(
        &mut machine,
        &image,
        &mut console,
        MOST_CYCLES,
        &options,
        &mut |_| {},
    )
    .unwrap();
    assert_eq!(result_text(&console.result), churned());
}

#[test]
fn the_interpreter_reclaims_arrays_too() {
    let source = resized(CHURN, "churn 60", "churn 400");
    let outcome = ir::interpret(
        &front_end("test.fl", source.as_bytes()).unwrap(),
        &[],
        50_000_000,
    );
    assert_eq!(
        (outcome.stop, result_text(&outcome.result)),
        (None, churned())
    );
}

#[test]
fn the_limits_are_exact() {
    let config = machine("arrays = { words = 64, handles = 4 }");
    let outcome = |source: String| run(&source, &config, Level::O2).0;
    let long = |n| format!("main = arrayOf {n} id ! 58");
    assert_eq!(outcome(long(59)), "58");
    assert!(outcome(long(60)).contains("arrays.words"));
    assert!(outcome(long(i32::MAX)).contains("arrays.words"));
    let many = |n| {
        format!(
            "all = [arrayOf 1 (+ n) | n <- [1 .. {n}]]\nmain = (sum (map (! 0) all), map arrayLength all)"
        )
    };
    assert_eq!(outcome(many(3)), "(6,[1,1,1])");
    assert!(outcome(many(4)).contains("arrays.handles"));
}

#[test]
fn a_machine_refuses_what_it_cannot_run() {
    let small = "arrays = { words = 16, handles = 2 }";
    for (overrides, source, reason) in [
        (
            "arithmetic.floats = 'none'",
            "main = ld32 0 0 toFloat",
            "no floating-point unit",
        ),
        (
            "arrays.words = 0",
            "main = arrayOf 2 id ! 1",
            "no array memory",
        ),
        (
            small,
            "main = elems (arrayFromList \"twelve chars\")",
            "need 17 words",
        ),
        (
            small,
            "main = map elems [arrayFromList [1], arrayFromList [2]]",
            "need 3 handles",
        ),
    ] {
        let error = build(source, &machine(overrides), Level::O2).unwrap_err();
        assert!(error.contains(reason), "{error}");
    }
    let integers_only = machine("arithmetic.floats = 'none'");
    assert_eq!(
        run("main = elems (arrayOf 2 id)", &integers_only, Level::O2).0,
        "[0,1]"
    );
}

#[test]
fn show_spells_a_float_as_the_host_does() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut values = vec![
        0.0,
        -0.0,
        0.1,
        0.099999994,
        1e7,
        9999999.0,
        2097152.0 + 0.25,
        f32::MAX,
    ];
    values.extend([1, 2, 0x7f_ffff].map(f32::from_bits));
    values.extend((-126..128).step_by(3).map(|power| 2_f32.powi(power)));
    values.extend((-44..39).step_by(3).map(|power| 10_f64.powi(power) as f32));
    values.extend((0..100).map(|_| (random.i32(..) >> random.u32(..32)) as f32 / 1000.0));
    values.extend((0..200).map(|_| f32::from_bits(random.u32(..0x7f80_0000))));
    let literals: Vec<_> = values.iter().map(|value| format!("{value:e}")).collect();
    let floats = format!(
        "[{}, 1.0 /. 0.0, -1.0 /. 0.0, 0.0 /. 0.0]",
        literals.join(",")
    );
    let outcome = |main: &str| {
        let source = format!("floats = {floats}\nmain = {main}");
        run(&source, &machine(""), Level::O2).0
    };
    let (shown, printed) = (outcome("map ord (show floats)"), outcome("floats"));
    let codes = shown.trim_matches(['[', ']']).split(',');
    let shown: String = codes
        .map(|code| code.parse::<u8>().unwrap() as char)
        .collect();
    assert_eq!(shown, printed);
}

#[test]
fn unboxing_and_speculation_halve_the_cycles_of_the_tight_loops() {
    let boxed = Options {
        disabled: vec![Pass::Strictness, Pass::Speculation, Pass::Evaluatedness],
        ..Options::default()
    };
    for source in [
        include_str!("../examples/mandelbrot.fl"),
        include_str!("../examples/spectral-norm.fl"),
        include_str!("../examples/convolution.fl"),
    ] {
        let [fast, slow] = [&Options::default(), &boxed].map(|options| {
            let image = compile("test.fl", source.as_bytes(), &machine(""), options).unwrap();
            run_image(&image, &machine("")).1.cycles
        });
        assert!(2 * fast <= slow, "{fast} against {slow}");
    }
}

#[test]
fn dividing_by_a_power_of_two_needs_no_divider() {
    // The reciprocal of the last is too large for a float.
    for (divisor, divides) in [
        ("64.0", false),
        ("(-0.25)", false),
        ("3.0", true),
        ("0.0", true),
        ("1.0e-45", true),
    ] {
        let source = format!("main = ld32 0 0 (\\n -> toFloat n /. {divisor})");
        let image = build(&source, &machine(""), Level::O1).unwrap();
        let mut operations = image.templates.iter().filter_map(|template| template.start);
        assert_eq!(
            operations.any(|op| op == UnitOp::FloatDivide),
            divides,
            "{divisor}"
        );
    }
}

#[test]
fn a_forced_collection_makes_little_garbage_and_counts_as_collection() {
    let [roomy, cramped] = [1024, 8].map(|handles| {
        let config = machine(&format!("arrays.handles = {handles}"));
        run(CHURN, &config, Level::O2).1
    });
    let sweeps = Config::default().memories.heap_nodes as u64 / 16;
    let forced = cramped.gc_cycles / sweeps;
    assert!(forced > 50, "{cramped:?}");
    assert!(
        cramped.allocations - roomy.allocations < forced * 50,
        "{cramped:?}"
    );
    assert!(
        cramped.gc_cycles > (cramped.cycles - roomy.cycles) / 2,
        "{cramped:?}"
    );
}
