//! Shows that the checks bite, by making small wrong changes and seeing which go unnoticed.
//!
//! A build is slow, so a whole sample goes into one, and an environment variable picks a mutant.

pub mod rust;
pub mod verilog;

use std::fmt;

use fastrand::Rng;

const SELECTOR: &str = "MUTANT";

/// A change to one line.
#[derive(Clone, Debug)]
pub struct Mutant {
    /// A module of the Verilog, or a file of Rust.
    place: String,
    /// Counted from 0: among the module's lines with this text, or once placed, among the file's.
    line: usize,
    original: String,
    change: &'static str,
    replacement: String,
}

impl Mutant {
    /// In a replacement, stands for the test of whether this mutant is the chosen one.
    const CHOSEN: &str = "<chosen>";

    fn new(
        place: &str,
        line: usize,
        original: &str,
        change: &'static str,
        replacement: impl Into<String>,
    ) -> Self {
        Self {
            place: place.into(),
            line,
            original: original.trim().into(),
            change,
            replacement: replacement.into(),
        }
    }
}

pub struct Verdict {
    pub number: usize,
    pub mutant: Mutant,
    pub caught_by: Option<String>,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Mutant {
            place,
            line,
            original,
            change,
            ..
        } = &self.mutant;
        let verdict = self.caught_by.as_deref().unwrap_or("SURVIVED");
        write!(
            f,
            "{}\t{verdict}\t{place}:{}\t{change}: {original}",
            self.number,
            line + 1
        )
    }
}

/// At most one for each line.
fn sample(mut all: Vec<Mutant>, count: usize, random: &mut Rng) -> Vec<Mutant> {
    random.shuffle(&mut all);
    let mut seen = std::collections::HashSet::new();
    all.retain(|mutant| seen.insert((mutant.place.clone(), mutant.line, mutant.original.clone())));
    all.truncate(count);
    all
}

/// The text with each numbered mutant in place of its line.
fn apply<'a>(
    text: &str,
    mutants: impl Iterator<Item = (usize, &'a Mutant)>,
    chosen: impl Fn(usize) -> String,
) -> String {
    let mut lines: Vec<String> = text.split('\n').map(str::to_owned).collect();
    for (number, mutant) in mutants {
        lines[mutant.line] = mutant.replacement.replace(Mutant::CHOSEN, &chosen(number));
    }
    lines.join("\n")
}
