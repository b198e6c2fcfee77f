//! Runs source text through the front end and the interpreter, for tests.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Source, front_end};
use crate::ir::{self, Program, Stop};

const FUEL: u64 = 20_000_000;
const STACK_BYTES: usize = 64 << 20;

pub fn with_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        thread.spawn_scoped(scope, work).unwrap().join().unwrap()
    })
}

pub fn lowered(source: &str) -> Program {
    let program =
        front_end("test.fl", source.as_bytes()).unwrap_or_else(|errors| panic!("{errors}"));
    ir::check(&program).unwrap();
    program
}

/// What the program prints, then its value or its fault.
pub fn output(source: &str) -> String {
    let program = lowered(source);
    let outcome = ir::interpret(&program, b"", FUEL);
    let ending = match outcome.stop {
        None => String::from_utf8(outcome.result).unwrap(),
        Some(Stop::Failed(site) | Stop::DependsOnItself(site)) => {
            let site = &program.sites[site.0 as usize];
            let failure = site.failure.as_ref().unwrap();
            match site.in_prelude {
                true => format!("{failure}, {}", site.place("test.fl")),
                false => format!("{failure} ({}, line {})", site.function, site.line),
            }
        }
        Some(Stop::WrongOperand(_)) => "wrong operand".into(),
        Some(stop) => format!("{stop:?}"),
    };
    String::from_utf8(outcome.serial).unwrap() + &ending
}

/// Checks programs against their output.
pub fn assert_outputs(cases: &[(&str, &str)]) {
    for (source, expected) in cases {
        assert_eq!(output(source), *expected, "in {source}");
    }
}

/// Checks expressions against their printed value.
pub fn assert_values(cases: &[(&str, &str)]) {
    for (expression, expected) in cases {
        assert_eq!(
            output(&format!("main = {expression}")),
            *expected,
            "in {expression}"
        );
    }
}

pub fn errors(source: impl AsRef<[u8]>) -> String {
    front_end("test.fl", source.as_ref())
        .expect_err("it should be refused")
        .to_string()
}

pub fn warnings(source: &str) -> String {
    let warnings = Source::new("test.fl", source.as_bytes())
        .lower(super::Hardware::Integers)
        .unwrap()
        .warnings;
    warnings.to_string()
}

/// Each source with its errors, for a snapshot.
pub fn all_errors(sources: &[&str]) -> String {
    sources.iter().map(errors).collect::<Vec<_>>().join("\n\n")
}

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// The programs in a folder of `tests/programs`, with their text.
pub fn programs(folder: &str) -> Vec<(PathBuf, String)> {
    let entries = fs::read_dir(repository("tests/programs").join(folder)).unwrap();
    let mut paths: Vec<_> = entries
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension() == Some("fl".as_ref()))
        .collect();
    paths.sort();
    assert!(!paths.is_empty());
    paths
        .into_iter()
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect()
}
