//! The quick share of the checks that need only the compiler and the model.

use std::path::Path;

use fastrand::Rng;
use reduceron_formats::Config;
use reduceron_sim::model::Task;
use reduceron_verify::campaign::{Levels, against_cores, against_model, on_deep_stack};
use reduceron_verify::case::Case;
use reduceron_verify::generate::generate;
use reduceron_verify::machines::{LEVELS, random_config, random_options, with_far_memory};
use reduceron_verify::reference::{End, interpret};
use reduceron_verify::shrink::shrink;
use reduceron_verify::trial::{Tally, Trial};

#[test]
fn random_programs_agree_with_the_reference() {
    let (tally, findings) = against_model(0..300, Levels::All, 2, 1, true);
    if let Some(finding) = findings.first() {
        panic!("{finding}");
    }
    let runs = tally.get("runs that agree");
    assert!(runs >= 300 * 9 * 99 / 100, "too many refusals:\n{tally}");
    assert!(
        tally.get("runs that agree and collect") > runs / 5,
        "{tally}"
    );
    for task in Task::ALL.into_iter().filter(|&it| it != Task::Scheduling) {
        assert!(tally.get(Tally::runs_with(task)) > runs / 50, "{tally}");
    }
}

#[test]
fn random_programs_with_sparks_agree_with_the_reference_on_several_cores() {
    let (tally, findings) = against_cores(0..200, 1, true);
    if let Some(finding) = findings.first() {
        panic!("{finding}");
    }
    let runs = tally.get("runs that agree");
    assert!(runs >= 200 * 3 * 99 / 100, "too many refusals:\n{tally}");
    let events = Tally::RUNS_WITH_EVENTS.map(|it| it.1);
    for what in Task::ALL.map(Tally::runs_with).into_iter().chain(events) {
        assert!(tally.get(what) > runs / 50, "{what}:\n{tally}");
    }
}

/// The collector's stress programs, and the shrunk programs that once failed.
#[test]
fn kept_programs_survive_any_machine_and_constant_collection() {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("programs");
    let (cases, mut tally) = (Case::read_all(&directory).unwrap(), Tally::default());
    for (name, case) in &cases {
        let mut random = Rng::with_seed(1);
        for (round, level) in LEVELS.into_iter().cycle().take(9).enumerate() {
            let mut config = random_config(&mut random);
            let full = Config::default();
            (config.arithmetic, config.arrays) = (full.arithmetic, full.arrays);
            (config.memories.heap_nodes, config.memories.mark_stack) =
                (32, 2 << (round % 6 / 2 * 3));
            if round >= 6 {
                config = with_far_memory(config, &mut random);
            }
            let trial = Trial {
                config,
                options: random_options(&mut random, level),
                check_heap: true,
                always_collect: round % 2 == 1,
            };
            if let Err(failure) = trial.check(case, &mut tally) {
                panic!("{name}: {failure}\n{trial}");
            }
        }
    }
    assert_eq!(tally.get("runs that agree"), cases.len() as u64 * 9 * 3);
    assert!(tally.get("collections") > 10_000, "{tally}");
}

#[test]
fn a_wrong_value_or_output_is_noticed() {
    let trial = Trial {
        config: Config::default(),
        options: Default::default(),
        check_heap: false,
        always_collect: false,
    };
    let check = |expected| {
        let case = Case::printing("main = emit 'a' 7", expected);
        trial
            .check(&case, &mut Tally::default())
            .map_err(|failure| failure.kind)
    };
    assert_eq!(check("a\n7"), Err("wrong output".into()));
    assert_eq!(check("8"), Err("wrong end (Finished)".into()));
}

#[test]
fn shrinking_keeps_little_but_the_cause() {
    on_deep_stack(|| {
        let fails = |program: &_| {
            let ends = interpret(program, 40_000).is_some_and(|run| run.0.end != End::Fault);
            ends && program.to_string().contains("shiftL")
        };
        let programs = (0..).map(|seed| generate(seed, &Config::default()));
        let mut large = programs.filter(|program| program.to_string().len() > 1_000);
        let small = shrink(large.find(|program| fails(program)).unwrap(), fails);
        assert!(fails(&small) && small.to_string().len() < 200, "{small}");
    });
}
