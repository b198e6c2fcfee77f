//! The driver: what it says it gave up, and each intermediate form of one small program.

use reduceron_formats::Config;

use crate::optimise::Options;
use crate::{Source, Stage};

const COUNTDOWN: &str = "
down n = if n == 0 then [] else n : down (n - 1)
main = ld32 0 0 down";

/// The paragraphs that are about `down`, and the headings of the passes.
fn about_down(stage: Stage) -> String {
    let (config, options) = (Config::default(), Options::default());
    let text = Source::new("down.fl", COUNTDOWN.as_bytes())
        .emit(&config, &options, stage)
        .unwrap();
    let is_wanted = |paragraph: &&str| {
        let head = paragraph.lines().next().unwrap_or_default();
        head.starts_with("down") || head.contains("-- down") || head.starts_with("-- after")
    };
    let paragraphs: Vec<_> = text.split("\n\n").filter(is_wanted).collect();
    paragraphs.join("\n\n")
}

#[test]
fn every_stage_prints() {
    for stage in Stage::ALL {
        insta::assert_snapshot!(stage.name(), about_down(stage), COUNTDOWN);
    }
}

#[test]
fn a_program_that_grows_is_told_what_it_loses_before_it_is_refused() {
    let config = Config::from_toml("geometry.templates = 128", "icebreaker").unwrap();
    let note = |loops: usize| {
        let terms = (0..loops).map(|k| format!(" + sum (map (* {k}) (filter (> {k}) [1 .. n]))"));
        let source = format!("f n = 0{}\nmain = ld32 0 0 f", terms.collect::<String>());
        let built = Source::new("test.fl", source.as_bytes())
            .build(&config, &Options::default())
            .ok()?;
        Some(built.fallback.map(|fallback| fallback.to_string()))
    };
    let notes: Vec<_> = (1..).step_by(2).map_while(note).collect();
    assert_eq!(notes[0], None);
    let last = notes[notes.len() - 1].as_deref().unwrap();
    assert!(
        last.starts_with("the program does not fit the 128 templates of"),
        "{last}"
    );
    assert!(last.contains("at -O2, so it was compiled "), "{last}");
}

#[test]
fn warnings_come_with_the_image() {
    let source = b"f Green = 1\nf Gren = 2\nmain = f Green";
    let built = Source::new("test.fl", source)
        .build(&Config::default(), &Options::default())
        .unwrap();
    assert!(built.warnings.to_string().contains("Gren"));
}
