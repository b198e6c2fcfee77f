//! Haskell programs on the machine. The compiler's own tests run many more on its interpreter.

use std::fs;

use rayon::prelude::*;

use crate::support::{Scratch, binary, files, finish, lacks, read, reduceron, stem};

const PROGRAMS: &str = "tests/programs/haskell";

/// These take millions of cycles, and the interpreter has already checked them.
const SLOW: [&str; 5] = ["euler_big", "mandelbrot", "numerics", "sieve", "tictactoe"];

#[test]
fn ordinary_programs_print_what_ghc_prints_on_the_default_machine() {
    let mut outputs = files(PROGRAMS, "out");
    outputs.retain(|out| !SLOW.contains(&stem(out)));
    outputs.par_iter().for_each(|out| {
        let sources = [
            out.with_extension("hs"),
            out.with_extension("lhs"),
            out.with_extension("").join("Main.hs"),
        ];
        let source = sources.iter().find(|path| path.exists()).unwrap();
        let [input, arguments] = ["in", "args"]
            .map(|kind| fs::read_to_string(out.with_extension(kind)).unwrap_or_default());
        let mut command = binary();
        command
            .arg("run")
            .arg(source)
            .arg("--")
            .args(arguments.split_whitespace());
        assert_eq!(
            finish(&mut command, input.as_bytes()).succeeds(),
            read(out),
            "{}",
            stem(out)
        );
    });
}

#[test]
fn the_rtl_runs_them_too() {
    if lacks(&["verilator"]) {
        return;
    }
    let names = [
        "bank",
        "hello",
        "infer",
        "nested_terms",
        "phrasebook",
        "search_tree",
        "stack_vm",
        "tracing_eval",
        "value_bounded",
        "value_integer",
    ];
    names.par_iter().for_each(|name| {
        let ran = reduceron(&[
            "sim",
            "--engine",
            "verilator",
            &format!("{PROGRAMS}/{name}.hs"),
        ]);
        assert_eq!(ran.succeeds(), read(format!("{PROGRAMS}/{name}.out")));
    });
}

#[test]
fn an_overflow_takes_the_slow_path_on_the_rtl_of_both_datapaths() {
    let source = "{-# NOINLINE grows #-}\ngrows :: Int -> Int -> Bool\ngrows a b = a + b > a && a - b < a\n\
        main = sequence_ [putChar (if grows a b then 'y' else 'n') | (a, b) <- [(2147483647, 1), (-2147483648, 5), (-2147483648, -1)]]";
    let scratch = Scratch::with(&[("p.hs", source)]);
    for board in ["ulx3s-85f", "icebreaker"] {
        let ran = scratch.run(&format!("sim p.hs --board {board}"));
        assert_eq!(ran.succeeds(), "yyn");
    }
}

#[test]
fn arithmetic_that_overflows_is_right_at_every_level() {
    let program = format!("{PROGRAMS}/language/overflow.hs");
    for level in ["-O0", "-O1", "-O2"] {
        let ran = reduceron(&["run", &program, level]);
        assert_eq!(ran.succeeds(), read(program.replace(".hs", ".out")));
    }
}

#[test]
fn whole_numbers_take_about_the_cycles_of_flites() {
    let source = "safe q d (c : cs) = q /= c && q /= c + d && q /= c - d && safe q (d + 1) cs\n\
        safe _ _ [] = True\n\
        queens k = if k == 0 then [[]] else [q : qs | qs <- queens (k - 1), q <- [1 .. 7], safe q 1 qs]\n\
        main = length (queens 7)";
    let scratch = Scratch::with(&[("p.hs", source)]);
    let [flite, haskell] = ["flite", "haskell"].map(|language| {
        let ran = scratch.run(&format!("run p.hs --language {language} --stats s.json"));
        assert_eq!(ran.succeeds(), "40\n");
        scratch.json("s.json")["cycles"].as_f64().unwrap()
    });
    assert!(haskell < 1.15 * flite, "{haskell} and {flite}");
}

#[test]
fn small_programs_fit_the_smallest_machine() {
    for (source, printed) in [
        ("main = putStrLn \"Hello\"", "Hello\n"),
        ("main = print (sum [1 .. 100 :: Int])", "5050\n"),
    ] {
        let scratch = Scratch::with(&[("p.hs", source)]);
        assert_eq!(
            scratch.run("run p.hs --board icebreaker").succeeds(),
            printed
        );
    }
}

#[test]
fn loops_of_actions_run_in_constant_space() {
    // Each character that was kept would need a node, and the heap has 4,096.
    let input = "a line\n".repeat(3_000);
    let endless = [
        "import Control.Monad\nmain = forever (getChar >>= putChar)",
        "main = do { line <- getLine; putStrLn line; main }",
        "main = loop where loop = getLine >>= putStrLn >> loop",
    ];
    for source in endless
        .into_iter()
        .chain(["main = interact (unlines . lines)"])
    {
        let scratch = Scratch::with(&[("p.hs", source)]);
        let ran = finish(
            &mut scratch.command("run p.hs --board icebreaker"),
            input.as_bytes(),
        );
        assert!(ran.stdout == input, "{source}: {}", ran.stderr);
        if endless.contains(&source) {
            ran.fails(3, "end of file");
        }
    }
}

#[test]
fn faults_and_profiles_use_the_names_in_the_source() {
    let main = "import Shapes\nmain = print (map area [Square 2, Dot])";
    let shapes = "module Shapes where\ndata Shape = Square Int | Dot\n{-# NOINLINE area #-}\narea (Square n) = n * n";
    let scratch = Scratch::with(&[("main.hs", main), ("Shapes.hs", shapes)]);
    scratch.run("run main.hs").fails(
        3,
        "no equation of area matches its argument, in area at Shapes.hs:4:1",
    );
    scratch.write("main.hs", main.replace(", Dot", ""));
    let profiled = scratch.run("profile main.hs");
    assert_eq!(profiled.succeeds(), "[4]\n");
    let tables = &profiled.stderr;
    assert!(
        tables.contains("area") && !tables.contains("Prelude.*"),
        "{tables}"
    );
}

#[test]
fn a_long_number_is_not_divided_before_it_is_needed() {
    let source = "pairs :: Integer -> Int -> [(Int, Integer)]\n\
        {-# NOINLINE pairs #-}\n\
        pairs n k = n `seq` if k == 0 then [] else (k, n `div` 10) : pairs n (k - 1)\n\
        main = let ps = pairs (3 ^ 3000) 1000 in print (sum (map fst ps), snd (head ps) > 0)";
    let scratch = Scratch::with(&[("p.hs", source)]);
    let ran = scratch.run("run p.hs --max-cycles 1000000");
    assert_eq!(ran.succeeds(), "(500500,True)\n");
}

#[test]
fn the_language_can_be_chosen() {
    let scratch = Scratch::with(&[
        ("p.hs", "main = 2 ^ 32"),
        ("p.fl", "main = 2 ^ 32 :: Integer"),
    ]);
    assert_eq!(scratch.run("run p.hs").succeeds(), "0\n");
    assert_eq!(
        scratch.run("run p.hs --language haskell").succeeds(),
        "4294967296\n"
    );
    scratch
        .run("run p.fl")
        .fails(1, "pass `--language haskell`");
}

#[test]
fn the_manuals_example_runs() {
    let page = read("docs/haskell.md");
    let example = page
        .split("```haskell\n")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    let ran = Scratch::with(&[("p.hs", example)]).run("run p.hs");
    assert_eq!(ran.succeeds(), "25! is 15511210043330985984000000\n");
}
