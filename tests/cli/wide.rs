//! The wide unit changes how long Haskell's numbers take, and nothing else.

use rayon::prelude::*;

use crate::support::{Scratch, finish, lacks, read, reduceron};

const LIBRARY: &str = "tests/programs/haskell/library";
const WITHOUT: &str = "--set=arithmetic.wide=false";

/// `libraries.rs` runs these with the unit.
#[test]
fn the_numbers_agree_with_ghc_without_the_unit_too() {
    let names = ["decimal", "double", "elementary", "int", "integer", "ratio"];
    names.par_iter().for_each(|name| {
        let ran = reduceron(&["run", &format!("{LIBRARY}/{name}.hs"), WITHOUT]);
        assert_eq!(ran.succeeds(), read(format!("{LIBRARY}/{name}.out")));
    });
}

#[test]
fn the_short_cuts_to_elementary_functions_give_the_slow_methods_bits() {
    let source = "xs = take 120 (iterate (* 1.21) 1e-5) :: [Double]\n\
        main = mapM_ (print . map decodeFloat) \
        [[sin x, cos x, exp (x / 99), exp (-x), log x, log (1 + x), x ** 0.37, 1.01 ** (-x)] | x <- xs]";
    let scratch = Scratch::with(&[("p.hs", source)]);
    let quick = scratch.run("run p.hs --stats s.json");
    let slow = scratch.run(&format!("run p.hs {WITHOUT}"));
    assert_eq!(quick.succeeds(), slow.succeeds());
    // The slow method takes twice this for each result, even with the unit.
    let each = scratch.json("s.json")["cycles"].as_u64().unwrap() / (120 * 8);
    assert!(each < 3_500, "{each} cycles");
}

#[test]
fn an_image_that_uses_the_unit_is_refused_by_a_machine_without_it() {
    let scratch = Scratch::with(&[("p.hs", "main = readLn >>= \\x -> print (sqrt x < 2.5)")]);
    scratch.run("compile p.hs -o p.red").succeeds();
    let ran = scratch.run(&format!("run p.red {WITHOUT}"));
    ran.fails(1, "was compiled for the wide unit");
}

#[test]
fn the_rtl_runs_each_operation_in_step_with_the_model() {
    if lacks(&["verilator"]) {
        return;
    }
    let source = "main = do\n  x <- readLn\n  n <- readLn\n  \
        print [x + 1, x - 1e-3, x * 1e-320, x / 3, sqrt x, x / 0]\n  \
        print (x < 2, (n * n * n + 5) `divMod` (n * n))";
    let scratch = Scratch::with(&[("p.hs", source)]);
    let mut command = scratch.command("sim p.hs --engine verilator");
    assert_eq!(
        finish(&mut command, b"1.2345\n98765432109876\n").succeeds(),
        "[2.2344999999999997,1.2335,1.2347e-320,0.4115,1.111080555135405,Infinity]\n\
         (True,(98765432109876,5))\n"
    );
}
