//! Tests of the Haskell front end. Programs run on the interpreter, which has no limit of size.

mod errors;
mod limits;
mod modules;
mod programs;

use typed_arena::Arena;

use super::{Hardware, Program, check, diagnostics, hints, library};
use crate::Diagnostics;
use crate::ir::{self, Stop};
use crate::optimise::{Options, optimise};

const FUEL: u64 = 200_000_000;

fn front_end(path: &str, source: &[u8]) -> Result<(ir::Program, Vec<String>), Diagnostics> {
    super::front_end(path, source, Hardware::Integers)
}

fn lowered(path: &str, source: &str) -> ir::Program {
    let (program, _) =
        front_end(path, source.as_bytes()).unwrap_or_else(|errors| panic!("{errors}"));
    ir::check(&program).unwrap();
    program
}

/// What a program prints, and then its fault if it has one.
fn run(path: &str, source: &str, input: &[u8]) -> String {
    let program = lowered(path, source);
    let outcome = ir::interpret(&program, input, FUEL);
    let ending = match outcome.stop {
        None => String::new(),
        Some(Stop::Failed(site) | Stop::DependsOnItself(site)) => {
            let site = &program.sites[site.0 as usize];
            format!("{} {}", site.failure.as_ref().unwrap(), site.place(path))
        }
        Some(stop) => format!("{stop:?}"),
    };
    String::from_utf8(outcome.serial).unwrap() + &ending
}

fn output(source: &str) -> String {
    run("test.hs", source, b"")
}

fn errors(source: &str) -> String {
    let Err(errors) = front_end("test.hs", source.as_bytes()) else {
        panic!("this should be refused: {source:.500}");
    };
    errors.to_string()
}

#[test]
fn every_library_module_checks() {
    for hardware in [Hardware::Integers, Hardware::Floats, Hardware::Wide] {
        let arena = Arena::new();
        let mut program = Program::new(&arena);
        program.hardware = hardware;
        let entry = check(
            &mut program,
            "all.hs",
            hints::importing_everything().as_bytes(),
            |_| true,
        );
        let (unchecked, loaded) = (program.unchecked.len(), program.modules.len() - 1);
        assert!(entry.is_some(), "{}", diagnostics(program));
        // `Single` and `Wide` have two forms each, and only one is loaded.
        assert_eq!((unchecked, loaded), (0, library::modules().len() - 2));
    }
}

#[test]
fn only_what_is_used_is_copied() {
    let names = |source| -> Vec<_> {
        lowered("test.hs", source)
            .functions
            .into_iter()
            .map(|each| each.name)
            .collect()
    };
    let hello = names("main = putStrLn \"Hello\"");
    assert!(
        hello.len() < 40 && !hello.contains(&"showsPrec".to_owned()),
        "{hello:?}"
    );
    let two_types =
        names("twice x = x + x\nmain = print (twice (1 :: Int), twice (2 :: Int), twice 3)");
    assert_eq!(two_types.iter().filter(|name| *name == "twice").count(), 2);
    // A dictionary that is passed is a function with its class's name.
    let is_passed = |source| names(source).contains(&"Show".to_owned());
    assert!(!is_passed("main = print [[Just [(1, [[\"deep\"]])]]]"));
    assert!(is_passed(
        "f :: Show a => a -> String\nf a = show a ++ f [a]\nmain = putStr (take 9 (f ()))"
    ));
}

#[test]
fn newtypes_are_erased() {
    let program = lowered(
        "test.hs",
        "newtype Wrapped = Wrapped { inner :: Int }\nmain = print (map inner (map Wrapped [1]))",
    );
    assert!(
        program
            .constructors
            .iter()
            .all(|each| each.name != "Wrapped")
    );
}

#[test]
fn only_numbers_that_may_be_large_are_tested() {
    let tests_in = |signature: &str, body: &str, argument: &str| {
        let source = format!(
            "{{-# NOINLINE f #-}}\nf :: {signature}\nf n = {body}\nmain = print (map f {argument})"
        );
        let program = optimise(lowered("test.hs", &source), &Options::default());
        let f = program.functions.iter().find(|each| each.name == "f");
        let mut tests = 0;
        f.unwrap().body.walk(&mut |expr| {
            tests += usize::from(
                matches!(expr, ir::Expr::Primitive { op, .. } if *op == ir::Primitive::AreIntegers),
            );
        });
        tests
    };
    assert_eq!(tests_in("Int -> Int", "n + 1", "[1, 2, 3000000000]"), 1);
    assert_eq!(tests_in("Char -> Int", "fromEnum n + 1", "\"abcdefgh\""), 0);
}

#[test]
fn faults_name_the_source() {
    let cases = [
        (
            "f (Just x) = x\nmain = putStr (f Nothing)",
            "no equation of f matches its argument in f at test.hs:1:1",
        ),
        (
            "main = do\n  putChar 'a'\n  error \"stop\"",
            "astop in main at test.hs:3:3",
        ),
        (
            "main = putStr\n  (head [])",
            "Prelude.head: empty list in main at test.hs:2:4",
        ),
        (
            "data R = R { a, b :: Int }\nmain = print (b R { a = 1 })",
            "the field b of R was given no value in main at test.hs:2:17",
        ),
        (
            "data R = R { a :: Int } | S\nmain = print (a S)",
            "no equation of a matches its argument in a at test.hs:1:14",
        ),
        (
            "class C a where m :: a\ninstance C Int\nmain = print (m :: Int)",
            "the instance on line 2 does not define m in main at test.hs:3:15",
        ),
    ];
    for (source, expected) in cases {
        assert_eq!(output(source), expected);
    }
}
