//! What the optimiser must never do: repeat work, move an effect, take unbounded space, or hang.

use super::{lower, optimised};
use crate::ir::{Expr, Selection};
use crate::optimise::{ArityRaising, Inlining, Level, Options, Pass, optimise};

fn at_level(level: Level) -> Options {
    Options {
        level,
        ..Options::default()
    }
}

fn serial(source: &str) -> String {
    String::from_utf8(optimised(source, &Options::default()).1.serial).unwrap()
}

#[test]
fn a_strict_argument_is_not_evaluated_before_an_effect() {
    let source = "
        f n x = if n == 0 then x + 1 else emit 'a' (f (n - 1) x)
        main = f 2 (emit 'b' 1) + f 1 (div 1 0)";
    assert_eq!(serial(source), "aaba");
}

#[test]
fn an_invariant_call_with_an_effect_is_not_hoisted() {
    let source = "
        say n = if n == 0 then 0 else emit 'a' (say (n - 1))
        f k n = if n == 0 then 0 else if say k == 0 then f k (n - 1) else 1
        main = f 1 3 + f 2 1";
    assert_eq!(serial(source), "aaaaa");
}

#[test]
fn a_list_is_not_hoisted_out_of_a_loop() {
    let source = "
        from n = n : from (n + 1)
        f k n = if n == 0 then 0 else case from k of xs@(_ : _) -> xs !! n + f k (n - 1)
        main = f 1 40 + f 2 40";
    let hoisting_off = Options {
        disabled: vec![Pass::Hoisting],
        ..Options::default()
    };
    let [with, without] =
        [Options::default(), hoisting_off].map(|options| optimised(source, &options).1);
    assert_eq!(with.allocations, without.allocations);
}

#[test]
fn what_could_fault_is_not_speculated() {
    let source = "
        keep n x = if n == 0 then [] else (x + 1) : (div n (n - 1)) : keep (n - 1) x
        main = length (reverse (keep 3 1.5)) + length (reverse (keep 2 7))";
    assert_eq!(optimised(source, &Options::default()).1.result, b"10");
}

#[test]
fn a_running_total_moves_no_effect_and_no_fault() {
    let source = "
        f n = if n == 0 then 1 else emit (96 + n) n + f (n - 1) + emit (64 + n) 1
        g n = if n == 0 then emit 'z' 1 else (if n == 2 then 1.5 else n) + g (n - 1)
        main = f 3 + g 3";
    assert_eq!(serial(source), "cbaABCz");
}

#[test]
fn a_thunk_that_is_a_tail_call_takes_no_stack() {
    let source = "
        wait n k = if n == 0 then k else wait (n - 1) k
        loop n = if n == 0 then 0 else wait 2 (wait n' (loop (n - 1))) where n' = n .&. 1
        main = loop 5000";
    let (program, _) = optimised(source, &at_level(Level::O1));
    let own = program.functions.iter().find(|each| each.name == "loop");
    let listing = program.show(own.unwrap());
    assert!(
        !listing
            .lines()
            .any(|line| line.contains("eval")
                && (line.contains("= loop") || line.contains("= wait"))),
        "{listing}"
    );
}

#[test]
fn default_arity_raising_declines_where_work_would_be_repeated() {
    let source = "
        count n = if n == 0 then 0 else 1 + count (n - 1)
        adder n = let k = count n in if n < 0 then adder (0 - n) else (+) k
        uses f n = if n == 0 then 0 else f n + uses f (n - 1)
        main = uses (adder 100) 100";
    let steps = |arity_raising| {
        optimised(
            source,
            &Options {
                arity_raising,
                ..Options::default()
            },
        )
        .1
        .steps
    };
    assert_eq!(steps(ArityRaising::Default), steps(ArityRaising::Off));
    assert!(steps(ArityRaising::Unrestricted) > 10 * steps(ArityRaising::Default));
}

#[test]
fn default_arity_raising_saturates_calls_where_that_is_free() {
    let source = "
        times = \\n m -> if n == 0 then 0 else apply n m
        apply n = step n
        step n = \\m -> m + times (n - 1) (m + 1)
        main = times 30 2";
    let params = |arity_raising| {
        let options = Options {
            arity_raising,
            inlining: Inlining::Off,
            ..at_level(Level::O1)
        };
        let (program, _) = optimised(source, &options);
        let apply = program.functions.iter().find(|each| each.name == "apply");
        apply.unwrap().params.len()
    };
    assert!(params(ArityRaising::Default) > params(ArityRaising::Off));
}

#[test]
fn the_three_inlining_rules_differ() {
    let source = "
        small x = x + 1
        large x = if x < 1 then x * 3 + 1 else if x < 2 then x * 5 + 2 else if x < 3 then x * 7 + 3
          else if x < 4 then x * 9 + 4 else if x < 5 then x * 11 + 5 else if x < 6 then x * 13 + 6
          else if x < 7 then x * 15 + 7 else if x < 8 then x * 17 + 8 else if x < 9 then x * 19 else x * 21
        f n = if n == 0 then 0 else small n + large n + large (f (n - 1))
        main = f 3";
    let kept = |inlining| {
        let (program, _) = optimised(
            source,
            &Options {
                inlining,
                ..Options::default()
            },
        );
        ["small", "large"].map(|name| program.functions.iter().any(|each| each.name == name))
    };
    let rules = [Inlining::Off, Inlining::Default, Inlining::Memo];
    assert_eq!(
        rules.map(kept),
        [[true, true], [false, true], [false, false]]
    );
}

/// The constants that stay in the image, where the collector cannot free them.
fn constants_kept(source: &str) -> Vec<String> {
    let (program, _) = optimised(source, &at_level(Level::O0));
    let constants = program
        .functions
        .into_iter()
        .filter(|each| each.params.is_empty());
    let mut names: Vec<_> = constants.map(|each| each.name).collect();
    names.retain(|name| !name.starts_with('_'));
    names.sort();
    names
}

#[test]
fn only_small_constants_stay_in_the_image() {
    let source = "
        once = 1 : map (+ 1) once
        shared = [n * n | n <- [1 .. 9]]
        both = (shared, shared)
        limit = length [1 .. 3]
        written = [4, 5]
        f n = if n == 0 then limit else shared !! n + head written + f (n - 1)
        main = once !! 20 + f limit + sum (fst both) + sum (snd both)";
    assert_eq!(constants_kept(source), ["limit", "written"]);
}

#[test]
fn a_loop_carries_at_most_three_constants() {
    let source = "
        a = [1 .. 9]
        b = [2 .. 9]
        c = [3 .. 9]
        d = [4 .. 9]
        f n = if n == 0 then 0 else a !! n + b !! n + c !! n + d !! n + f (n - 1)
        main = f 3";
    assert_eq!(constants_kept(source).len(), 1);
}

#[test]
fn a_constant_that_can_be_freed_is_still_evaluated_once() {
    let source = "
        xs = emit 'x' (1 : ys)
        ys = emit 'y' (map (+ 1) xs)
        at n = ys !! n
        f n = if n == 0 then 0 else sum (map at [1, n]) + f (n - 1)
        main = f 3 + f 2 + head xs";
    assert_eq!(constants_kept(source), [""; 0]);
    assert_eq!(serial(source), "yx");
}

#[test]
fn a_selector_stays_a_thunk_of_its_own() {
    let source = "
        cut [] = ([], [])
        cut (x : xs) = if x == 0 then ([], xs) else let (a, b) = cut xs in (x : a, b)
        pieces [] = []
        pieces xs = let { both = cut xs; rest = snd both } in fst both : pieces (map succ rest)
        main = ld32 0 0 (\\n -> length (concat (pieces [n, 0, 2, 3])))";
    for level in [Level::O0, Level::O1, Level::O2] {
        let (program, _) = optimised(source, &at_level(level));
        let mut selectors = 0;
        for function in &program.functions {
            function.body.walk(&mut |expr| {
                if let Expr::Let { binding, .. } = expr {
                    selectors += usize::from(Selection::of(&program, &binding.value).is_some());
                }
            });
        }
        assert!(selectors >= 4, "{program}");
    }
}

#[test]
fn programs_that_could_unfold_for_ever_stay_small() {
    let sources = [
        "w f = f f\nmain = w w",
        "f x = f\nmain = f 1 2 3 + 1",
        "grow k n = if n == 0 then k 0 else grow (k . succ) (n - 1)\nmain = grow id 9",
        "wrap (x : xs) = x + wrap (x : x : xs)\nmain = wrap [1]",
        "pairs xs = zipWith (+) xs (tail xs)\nf n xs = if n == 0 then sum xs else f (n - 1) (pairs xs)\nmain = f 3 [1 .. 9]",
    ];
    for source in sources {
        let lines = optimise(lower(source), &Options::default())
            .to_string()
            .lines()
            .count();
        assert!(lines < 400, "{source}: {lines} lines");
    }
}

#[test]
fn a_partial_application_does_not_fuse_with_a_list_that_its_calls_share() {
    let source = "
        slow n = if n == 0 then [] else if root 900 0 > 0 then n : slow (n - 1) else []
        root n r = if r * r > n then r else root n (r + 1)
        total [] t = t
        total (x : xs) t = total xs (t + x)
        uses f n = if n == 0 then 0 else f n + uses f (n - 1)
        main = uses (total (slow 3)) 50 + uses succ 2";
    let steps = |also: &[Pass]| {
        let options = Options {
            disabled: [&[Pass::FunctionSpecialisation, Pass::Hoisting], also].concat(),
            ..Options::default()
        };
        optimised(source, &options).1.steps
    };
    assert!(steps(&[]) <= steps(&[Pass::Fusion]));
}
