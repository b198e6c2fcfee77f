//! Random programs must behave the same before and after optimisation.

use super::lower;
use crate::ir::{Stop, check, interpret};
use crate::optimise::{Inlining, Level, Options, Pass, optimise};
use fastrand::Rng;

const FUEL: u64 = 200_000;

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Int,
    Bool,
    List,
    Pair,
    Table,
    Function,
}
use Type::*;

const TYPES: [Type; 8] = [Int, Int, List, List, Bool, Pair, Table, Function];

/// Ways to make each type. `$I` is an expression of a type, by its initial; `%I` binds a variable
/// for the rest of the form; `@` is an expression of the form's own type.
fn forms(wanted: Type) -> &'static [&'static str] {
    match wanted {
        Int => &[
            "$I + $I",
            "$I - 1",
            "$I * $I",
            "div $I ($I .|. 1)",
            "quot $I 4 - rem (0 - $I) 8 + div $I 2",
            "(\\a b -> mod a b - div a b * 3) $I ($I .|. 1)",
            "sum $L",
            "length $L",
            "$F $I",
            "fst $P",
            "snd $P",
            "foldr (\\%I %I -> $I) 0 $L",
            "foldl (\\a b -> a + $F b) $I $L",
            "max $I $I",
            "length $T",
            "fromMaybe $I (lookup $I $T)",
        ],
        Bool => &[
            "$I < $I",
            "$I == $I",
            "$B && $B",
            "$B || $B",
            "not $B",
            "null $L",
            "elem $I $L",
            "all even $L",
        ],
        List => &[
            "$I : $L",
            "$L ++ $L",
            "map $F $L",
            "take 4 $L",
            "drop 1 $L",
            "[1 .. mod $I 5]",
            "filter (\\x -> $F x > 1) $L",
            "flip concatMap $L (\\%I -> $L)",
            "zipWith (+) $L $L",
            "reverse $L",
            "replicate 3 $I",
            "map snd $T",
            "take 3 (iterate $F $I)",
            "let xs = $I : map $F xs in take 3 xs",
        ],
        Pair => &["($I, $I)", "head ($T ++ [$P])"],
        Table => &[
            "zip $L $L",
            "($I, $I) : $T",
            "$P : $T",
            "$T ++ $T",
            "[($I, x) | x <- $L]",
        ],
        Function => &[
            "\\%I -> $I",
            "(+) $I",
            "$F . $F",
            "const $I",
            "let k = $I in \\x -> x + k",
        ],
    }
}

const ANY_TYPE: [&str; 11] = [
    "if $B then @ else @",
    "(\\f -> f $I) (\\%I -> @)",
    "flip ($) $L (\\%L -> @)",
    "flip ($) $F (\\%F -> @)",
    "case $L of { [] -> @; %I : %L -> @ }",
    "case $P of { (%I, %I) -> @ }",
    "case $T of { [] -> @; (%I, %I) : %T -> @ }",
    "case $T of { [] -> @; %P : %T -> @ }",
    "seq $I @",
    "emit (97 + mod $I 26) @",
    "if $I == 3 then error \"three\" else @",
];

struct Generator {
    rng: Rng,
    scope: Vec<(String, Type)>,
    /// Calls that are sure to end, as forms.
    calls: Vec<(String, Type)>,
    names: usize,
    is_pure: bool,
}

fn named(initial: char) -> Type {
    let mut types = TYPES.into_iter();
    types.find(|each| initial_of(*each) == initial).unwrap()
}

fn initial_of(of: Type) -> char {
    b"IBLPTF"[of as usize].into()
}

impl Generator {
    fn pick(&mut self, from: &[(String, Type)], wanted: Type) -> Option<String> {
        let fitting: Vec<_> = from.iter().filter(|each| each.1 == wanted).collect();
        self.rng.choice(fitting).map(|each| each.0.clone())
    }

    fn expr(&mut self, wanted: Type, depth: usize) -> String {
        if depth == 0 || self.rng.u8(..8) == 0 {
            let fixed = [
                "2",
                "True",
                "[3, 1, 4]",
                "(1, 5)",
                "[(2, 7), (1, 8)]",
                "succ",
            ];
            let var = self.pick(&self.scope.clone(), wanted);
            return var
                .filter(|_| self.rng.u8(..8) > 0)
                .unwrap_or(fixed[wanted as usize].into());
        }
        let any_type = &ANY_TYPE[..ANY_TYPE.len() - 2 * usize::from(self.is_pure)];
        let form = match (self.rng.u8(..8), self.pick(&self.calls.clone(), wanted)) {
            (0..3, Some(call)) => call,
            (3..5, _) => self.rng.choice(any_type).unwrap().to_string(),
            _ => self.rng.choice(forms(wanted)).unwrap().to_string(),
        };
        format!("({})", self.fill(&form, wanted, depth - 1))
    }

    fn fill(&mut self, form: &str, wanted: Type, depth: usize) -> String {
        let (outer, mut text) = (self.scope.len(), String::new());
        let mut chars = form.chars().peekable();
        // A lambda's variables end with its parentheses.
        let mut open = Vec::new();
        while let Some(next) = chars.next() {
            match (
                next,
                chars.next_if(|c| "$%".contains(next) && c.is_uppercase()),
            ) {
                ('$', Some(initial)) => text += &self.expr(named(initial), depth),
                ('%', Some(initial)) => {
                    self.names += 1;
                    self.scope
                        .push((format!("v{}", self.names), named(initial)));
                    text += &format!("v{}", self.names);
                }
                ('@', _) => text += &self.expr(wanted, depth),
                _ => {
                    match next {
                        '(' => open.push((chars.peek() == Some(&'\\')).then_some(self.scope.len())),
                        ')' => open
                            .pop()
                            .flatten()
                            .into_iter()
                            .for_each(|n| self.scope.truncate(n)),
                        _ => {}
                    }
                    text.push(next);
                }
            }
        }
        self.scope.truncate(outer);
        text
    }

    /// A function that recurs on a list or on a number.
    fn function(&mut self, name: &str) -> String {
        let [result, other] = [(); 2].map(|()| self.rng.choice(TYPES).unwrap());
        let extra = initial_of(other);
        let (base, step, smaller, bound, call) = match self.rng.bool() {
            true => ("[] a", "(x : xs) a", "xs", ("xs", List), "$L"),
            false => ("x a | x <= 0", "x a", "(x - 1)", ("x", Int), "(mod $I 4)"),
        };
        self.scope = vec![("a".into(), other)];
        let first = format!("{name} {base} = {}", self.expr(result, 2));
        self.scope
            .extend([("x".into(), Int), (bound.0.into(), bound.1)]);
        let recursion = (format!("{name} {smaller} ${extra}"), result);
        self.calls.extend(vec![recursion; 3]);
        let second = format!("{name} {step} = {}", self.expr(result, 3));
        self.calls.truncate(self.calls.len() - 3);
        self.calls.push((format!("{name} {call} ${extra}"), result));
        format!("{first}\n{second}\n")
    }
}

fn program(seed: u64) -> String {
    let mut generator = Generator {
        rng: Rng::with_seed(seed),
        scope: Vec::new(),
        calls: Vec::new(),
        names: 0,
        is_pure: seed.is_multiple_of(2),
    };
    let functions: String = (0..5)
        .map(|n| generator.function(&format!("f{n}")))
        .collect();
    generator.scope.clear();
    let (call, result) = generator.calls[4].clone();
    let call = generator.fill(&call, result, 2);
    let used = [
        "",
        "fromEnum' $",
        "sum $",
        "snd $",
        "sum $ map snd $",
        "flip ($) 1 $",
    ];
    let rest = generator.expr(Int, 4);
    let truth = "fromEnum' b = if b then 1 else 0";
    format!(
        "{functions}{truth}\nmain = ({} {call}) + {rest}\n",
        used[result as usize]
    )
}

fn options(seed: u64) -> Options {
    let mut rng = Rng::with_seed(seed);
    let mut options = Options::default();
    match rng.u8(..10) {
        0 => options.level = Level::O0,
        1 => options.level = Level::O1,
        2 => options.inlining = rng.choice([Inlining::Off, Inlining::Memo]).unwrap(),
        3 => options
            .disabled
            .extend(Pass::ALL.into_iter().filter(|_| rng.bool())),
        4 => options.size_budget = 100,
        _ => {}
    }
    options
}

#[test]
fn random_programs_keep_their_behaviour() {
    let count = std::env::var("RANDOM_PROGRAMS").map_or(60, |text| text.parse().unwrap());
    let mut finished = 0;
    for seed in 0..count {
        let source = program(seed);
        let original = lower(&source);
        let before = interpret(&original, b"", FUEL);
        if before.stop == Some(Stop::OutOfFuel) {
            continue;
        }
        let optimised = optimise(original, &options(seed));
        assert_eq!(check(&optimised), Ok(()), "seed {seed}:\n{source}");
        let after = interpret(&optimised, b"", 2 * FUEL);
        // Of two faults with no effect between them, either may come first.
        let kind = |stop| !matches!(stop, Stop::OutOfFuel | Stop::Malformed);
        let [before, after] =
            [before, after].map(|run| (run.serial, run.result, run.stop.map(kind)));
        assert_eq!(before, after, "seed {seed}:\n{source}");
        finished += u64::from(before.2.is_none());
    }
    assert!(finished > count / 2, "only {finished} programs finished");
}
