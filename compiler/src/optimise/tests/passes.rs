//! An example for each pass. Its snapshot is the program as that pass leaves it.

use super::optimised;
use crate::optimise::{Level, Options, Pass};

/// The listing, without the code that prints `main`'s value.
fn listing(source: &str, options: &Options) -> String {
    let (program, _) = optimised(source, options);
    let own = program
        .functions
        .iter()
        .filter(|each| !each.name.starts_with('_'));
    own.map(|function| program.show(function))
        .collect::<Vec<_>>()
        .join("\n")
}

/// Shows what `pass` adds to the simplifier and to the passes in `helpers`.
fn show(pass: Pass, helpers: &[Pass], source: &str) {
    let mut options = only(helpers);
    let without = listing(source, &options);
    options.disabled.retain(|each| *each != pass);
    let with = listing(source, &options);
    assert_ne!(with, without);
    insta::assert_snapshot!(pass.name(), with, source);
}

const UP_TO: &str = "upTo n m = if n > m then [] else n : upTo (n + 1) m\n";
const FUSING: [Pass; 3] = [
    Pass::Strictness,
    Pass::ConstructorSpecialisation,
    Pass::Sinking,
];

#[test]
fn lambda_lifting() {
    let source = "
        f k = let go n = if n == 0 then k else go (n - 1) in twice go k
        twice g x = g (g x)
        main = f 3";
    let options = Options {
        level: Level::O0,
        ..Options::default()
    };
    insta::assert_snapshot!("lifting", listing(source, &options), source);
}

#[test]
fn the_simplifier() {
    let source = "
        swap (a, b) = (b, a)
        f n = if n == 0 then 0 else case swap (2 * 3, n - 1) of (m, k) -> k + f m + f m
        main = f 3";
    let options = Options {
        disabled: Pass::ALL.into(),
        ..Options::default()
    };
    insta::assert_snapshot!("simplifier", listing(source, &options), source);
}

#[test]
fn case_of_case() {
    let source = "f n = if n > 9 || n == 4 then n else f (n + 1)\nmain = f 0";
    show(Pass::CaseOfCase, &[], source);
}

#[test]
fn sinking() {
    let source = "
        f n = let rest = f (n - 1) in if n == 0 then [] else if n == 5 then rest else n : rest
        main = case f 7 of x : _ -> x";
    show(Pass::Sinking, &[], source);
}

#[test]
fn strictness() {
    let source = "f n total = if n == 0 then total else f (n - 1) (total + n)\nmain = f 9 0";
    show(Pass::Strictness, &[], source);
}

#[test]
fn speculation() {
    let source = "from n = n : from (n + 1)\nmain = case from 1 of _ : x : _ -> x";
    show(Pass::Speculation, &[], source);
}

#[test]
fn evaluatedness() {
    let source = "f n = if n == 0 then 1 else f (n - 1)\nmain = f 9";
    show(Pass::Evaluatedness, &[Pass::Strictness], source);
}

#[test]
fn function_specialisation() {
    let source = "until' p f x = if p x then x else until' p f (f x)\nmain = until' (> 9) (* 2) 1 + until' even (+ 1) 1";
    show(Pass::FunctionSpecialisation, &[], source);
}

#[test]
fn constructor_specialisation() {
    let source = "f (a, b) = if a > 50 then a else f (b, a + b)\nmain = f (1, 1)";
    show(Pass::ConstructorSpecialisation, &[], source);
}

#[test]
fn fusion() {
    let total = "total [] t = t\ntotal (x : xs) t = total xs (t + x)";
    show(
        Pass::Fusion,
        &FUSING,
        &format!("{UP_TO}{total}\nmain = total (upTo 1 9) 0"),
    );
}

#[test]
fn appends() {
    let source = "
        leaves n = if n == 0 then [n] else leaves (n - 1) ++ leaves (n - 1)
        main = case leaves 3 of _ : x : _ -> x";
    show(Pass::Appends, &FUSING, source);
}

#[test]
fn maps() {
    let source = "
        steps n = if n == 0 then [] else n : map (+ n) (steps (n - 1))
        main = case steps 5 of _ : _ : x : _ -> x";
    show(Pass::Maps, &[Pass::FunctionSpecialisation], source);
}

#[test]
fn unrolling() {
    let source = "
        odds [] = []
        odds (x : xs) = x + 1 : odds xs
        levels n = if n == 0 then [0, 1] else odds (levels (n - 1))
        main = case levels 5 of _ : x : _ -> x";
    show(
        Pass::Unrolling,
        &[&FUSING[..], &[Pass::Fusion]].concat(),
        source,
    );
}

#[test]
fn hoisting() {
    let source = "
        root n r = if r * r > n then r else root n (r + 1)
        count n i = if i < root n 0 then count n (i + 1) else i
        main = count 50 0 + count 9 0";
    show(Pass::Hoisting, &[], source);
}

#[test]
fn a_result_shows_which_arguments_have_been_evaluated() {
    let is_early = |otherwise: &str| {
        let source = format!(
            "has x [] = False
has x (y : ys) = x == y || has x ys
f n ys = let x = div 70 n in if has x ys then f (n + 1) ys else {otherwise}
main = f 1 [70, 35] + f 2 []"
        );
        let passes = [Pass::Strictness, Pass::CaseOfCase];
        let (program, _) = optimised(&source, &only(&passes));
        let f = program.functions.iter().find(|each| each.name == "f");
        !program.show(f.unwrap()).contains("let ")
    };
    assert!(is_early("x + 1") && !is_early("0"));
}

#[test]
fn accumulators() {
    let source = "
        leaves n = if n < 2 then 1 else leaves (n - 1) + leaves (n - 2)
        main = leaves 9";
    show(
        Pass::Accumulators,
        &[Pass::Strictness, Pass::Evaluatedness],
        source,
    );
}

#[test]
fn unpacking() {
    let source = "
        table n = if n == 0 then [] else (n, n) : table (n - 1)
        find' k ((a, b) : rest) = if k == a then b else find' k rest
        main = find' 2 (table 5)";
    show(Pass::Unpacking, &[], source);
}

#[test]
fn continuations() {
    let source = "
        isEven n = if n < 2 then n == 0 else isEven (n - 2)
        f n = if isEven n then n else f (n + 1)
        main = f 7";
    show(Pass::Continuations, &[], source);
}

#[test]
fn division() {
    let source = "
        f !n !total = if n == 0 then total else let { !r = rem n 10; !q = quot n 10 } in f q (mod total 8 + quot r 2)
        main = f 1234 0";
    show(
        Pass::Division,
        &[Pass::Strictness, Pass::Evaluatedness],
        source,
    );
}

fn only(passes: &[Pass]) -> Options {
    let others = Pass::ALL.into_iter().filter(|each| !passes.contains(each));
    Options {
        disabled: others.collect(),
        ..Options::default()
    }
}

#[test]
fn a_function_that_ignores_the_elements_does_not_stop_unpacking() {
    let source = "
        table n = if n == 0 then [] else (n, n) : table (n - 1)
        find' k ((a, b) : rest) = if k == a then b else find' k rest
        skip [] = 0
        skip (_ : rest) = skip rest
        main = find' 2 (table 5) + skip (table 3) + skip [1, 2]";
    assert!(listing(source, &only(&[Pass::Unpacking])).contains("Cons+Pair"));
}

#[test]
fn any_field_is_unpacked() {
    let source = "
        table n = if n == 0 then End else Snoc (table (n - 1)) (n, n)
        find' k (Snoc rest (a, b)) = if k == a then b else find' k rest
        main = find' 2 (table 5)";
    assert!(listing(source, &only(&[Pass::Unpacking])).contains("Snoc+"));
}

const SNOC: &str = "
    onto End ys = ys
    onto (Snoc xs tag x) ys = Snoc (onto xs ys) tag x
    each f End = End
    each f (Snoc xs tag x) = Snoc (each f xs) tag (f x)
    total End !t = t
    total (Snoc xs tag x) !t = total xs (3 * t + tag - x)";

#[test]
fn a_list_of_any_type_is_not_copied_by_appends() {
    let source = format!(
        "{SNOC}
    upTo n = if n == 0 then End else onto (upTo (n - 1)) (Snoc End 1 n)
    main = total (upTo 60) 0"
    );
    let nodes = |passes: &[Pass]| optimised(&source, &only(passes)).1.allocations;
    assert!(4 * nodes(&[&FUSING[..], &[Pass::Appends]].concat()) < nodes(&FUSING));
}

#[test]
fn a_map_over_any_type_is_carried_down() {
    let source = format!(
        "{SNOC}
    steps n = if n == 0 then End else Snoc (each (+ n) (steps (n - 1))) 7 n
    main = total (steps 9) 0"
    );
    let passes = [Pass::FunctionSpecialisation, Pass::Maps];
    assert!(listing(&source, &only(&passes)).contains("steps.mapped"));
}

#[test]
fn an_accumulator_of_data_is_evaluated_on_every_turn() {
    let source = "
        turn (a, b) = if a > b then (b, a) else (a, b)
        go n pair = if n == 0 then pair else go (n - 1) (turn pair)
        main = case go 500 (2, 1) of (a, _) -> a";
    let depth = |passes| optimised(source, &only(passes)).1.deepest_stack;
    assert!(depth(&[Pass::Strictness]) < 20 && depth(&[]) > 500);
}

#[test]
fn doubling_is_an_addition() {
    let source = "f n = if n > 99 then n else f (2 * n + shiftL n 1)\nmain = f 1";
    let listing = listing(source, &only(&[]));
    assert!(!listing.contains("Multiply") && !listing.contains("Shift"));
}

#[test]
fn a_call_is_hoisted_out_of_a_lazy_loop() {
    let source = "
        root n r = if r * r > n then r else root n (r + 1)
        below n i = i : (if i < root n 0 then below n (i + 1) else [])
        main = length (below 900 0) + length (below 400 0)";
    let steps = |passes| optimised(source, &only(passes)).1.steps;
    assert!(3 * steps(&[Pass::Hoisting]) < steps(&[]));
}

#[test]
fn a_loop_that_ends_in_a_function_takes_its_argument_too() {
    let source = "
        pick n = if n == 0 then succ else if n == 1 then pred else pick (n - 2)
        main = pick 6 1 + pick 7 2";
    let (program, _) = optimised(source, &only(&[]));
    let pick = program.functions.iter().find(|each| each.name == "pick");
    assert_eq!(pick.unwrap().params.len(), 2);
}
