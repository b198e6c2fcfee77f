//! Mutants of the optimiser and of the model's collector. They are all compiled into one copy of the
//! workspace, and its tests are run once for each.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use regex::Regex;

use super::{Mutant, SELECTOR, Verdict};

/// Runs a command with limits on processor time and memory, which catch a mutant that never ends.
const LIMITED: &str = r#"ulimit -t 40; ulimit -v 8000000; exec "$0" "$@""#;

/// Each has its sources, and the tests that should notice a change in them.
pub struct Subject {
    sources: &'static [&'static str],
    /// The name of a test executable, and a filter.
    tests: &'static [(&'static str, &'static str)],
}

pub const OPTIMISER: Subject = Subject {
    sources: &["compiler/src/optimise", "compiler/src/codegen/overlap"],
    tests: &[
        ("reduceron_compiler", "optimise"),
        ("reduceron_compiler", "codegen"),
        ("cli", "recorded_cycles"),
        ("model", "random"),
        ("model", "kept"),
    ],
};
pub const COLLECTOR: Subject = Subject {
    sources: &["sim/src/model/collector.rs", "sim/src/model/allocator.rs"],
    tests: &[
        ("model", "kept"),
        ("cli", "recorded_cycles"),
        ("model", "random"),
        ("rtl", "verilator"),
    ],
};

/// A line that can be changed without upsetting the type checker, and its replacements. `@` is
/// whether the mutant is chosen.
const OPERATORS: [(&str, &[(&str, &str)]); 5] = [
    (
        r"^(?<a>\s*(?:\} else )?if )(?<b>.*) \{$",
        &[("always", "${a}@ || ($b) {"), ("never", "${a}!@ && ($b) {")],
    ),
    (
        r"^(?<a>\s*&& )(?<b>[^|]*\))(?<c>;?)$",
        &[("ignored", "$a(@ || $b)$c")],
    ),
    (
        r"^(?<a>\s*\|\| )(?<b>[^|]*\))(?<c>;?)$",
        &[("ignored", "$a(!@ && $b)$c")],
    ),
    (
        r"^(?<b>\s*(?:[a-z_][\w.\[\]]*(?:\(.*\)| [-+|&]= .*)|(?:\*|\w+\.)[\w.\[\]]+ = .*);)$",
        &[("deleted", "if !@ { $b }")],
    ),
    (
        r"^(?<a>\s*let (?:is|has|can|may)_\w+ = )(?<b>[^|].*);$",
        &[("true", "${a}@ || ($b);"), ("false", "${a}!@ && ($b);")],
    ),
];

static PATTERNS: LazyLock<[Regex; 5]> =
    LazyLock::new(|| OPERATORS.map(|(line, _)| Regex::new(line).expect("the pattern is valid")));

fn is_balanced(line: &str) -> bool {
    let count = |brackets: &[char]| line.matches(brackets).count();
    count(&['(', '[']) == count(&[')', ']'])
}

fn candidates(file: &str, text: &str) -> Vec<Mutant> {
    let (mut found, mut starts_statement) = (Vec::new(), true);
    let code = text.lines().take_while(|line| *line != "mod tests {");
    for (index, line) in code.enumerate() {
        for (pattern, (_, changes)) in PATTERNS.iter().zip(OPERATORS) {
            let binds = line.contains("if let ") || line.contains("&& let ");
            let is_whole = starts_statement || line.trim_start().starts_with(['&', '|']);
            if pattern.is_match(line) && is_balanced(line) && is_whole && !binds {
                found.extend(changes.iter().map(|(change, replacement)| {
                    // A pattern may use `@` too.
                    let replacement = replacement.replace('@', Mutant::CHOSEN);
                    Mutant::new(
                        file,
                        index,
                        line,
                        change,
                        pattern.replace(line, replacement),
                    )
                }));
            }
        }
        if !line.trim_start().starts_with("//") && !line.is_empty() {
            starts_statement = line.ends_with([';', '{', '}']);
        }
    }
    found
}

fn output(command: &mut Command) -> Result<String> {
    let output =
        (command.stderr(Stdio::inherit()).output()).with_context(|| format!("{command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed");
    Ok(String::from_utf8(output.stdout)?)
}

/// Samples so many mutants of each subject, and judges those that `wanted` accepts.
pub fn judge_mutants(
    subjects: &[(&Subject, usize)],
    seed: u64,
    wanted: &dyn Fn(usize) -> bool,
    report: &mut dyn FnMut(Verdict),
) -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let copy = root.join("target/mutants");
    let files = output(Command::new("git").arg("ls-files").current_dir(&root))?;
    let (mut random, mut sample) = (Rng::with_seed(seed), Vec::new());
    for &(subject, count) in subjects {
        let mut all = Vec::new();
        for file in files
            .lines()
            .filter(|file| file.ends_with(".rs") && !file.contains("test"))
        {
            if subject
                .sources
                .iter()
                .any(|source| file.starts_with(source))
            {
                all.extend(candidates(file, &fs::read_to_string(root.join(file))?));
            }
        }
        let chosen = super::sample(all, count, &mut random);
        sample.extend(chosen.into_iter().map(|mutant| (subject, mutant)));
    }
    remove_stale_files(&copy, &files)?;
    for file in files.lines() {
        let mut bytes = fs::read(root.join(file))?;
        if file.ends_with(".rs") {
            let mutants = sample.iter().map(|each| &each.1).enumerate();
            let here = mutants.filter(|(_, mutant)| mutant.place == file);
            let chosen = |number| format!("crate::mutant({number})");
            bytes = super::apply(&String::from_utf8(bytes)?, here, chosen).into();
        }
        if ["compiler/src/lib.rs", "sim/src/lib.rs"].contains(&file) {
            bytes.extend(selector().bytes());
        }
        // An unchanged file keeps its date, so that Cargo does not build it again.
        let path = copy.join(file);
        if fs::read(&path).ok().as_ref() != Some(&bytes) {
            fs::create_dir_all(path.parent().unwrap_or(&copy))?;
            fs::write(path, bytes)?;
        }
    }

    let executables = build_tests(&copy)?;
    let first_failure = |subject: &Subject, number: Option<usize>| {
        for (name, filter) in subject.tests {
            let found = executables.iter().find(|each| each.0 == *name);
            let (_, directory, path) = found.with_context(|| format!("no tests in {name}"))?;
            let mut command = Command::new("sh");
            command.args(["-c", LIMITED]).arg(path).arg(filter);
            command.current_dir(directory).env("INSTA_UPDATE", "no");
            command.env(SELECTOR, number.map_or(String::new(), |n| n.to_string()));
            if !command.output()?.status.success() {
                return Ok(Some(format!("{name} {filter}")));
            }
        }
        anyhow::Ok(None)
    };
    for (subject, _) in subjects {
        let failure = first_failure(subject, None)?;
        ensure!(failure.is_none(), "{failure:?} fails with no mutant");
    }
    for (number, (subject, mutant)) in sample.into_iter().enumerate() {
        if wanted(number) {
            let caught_by = first_failure(subject, Some(number))?;
            report(Verdict {
                number,
                mutant,
                caught_by,
            });
        }
    }
    Ok(())
}

/// Removes what an earlier run copied, and the workspace no longer has.
fn remove_stale_files(copy: &Path, files: &str) -> Result<()> {
    let list = copy.join("copied.txt");
    for earlier in fs::read_to_string(&list).unwrap_or_default().lines() {
        if files.lines().all(|file| file != earlier) && copy.join(earlier).exists() {
            fs::remove_file(copy.join(earlier))?;
        }
    }
    fs::create_dir_all(copy)?;
    Ok(fs::write(list, files)?)
}

fn selector() -> String {
    format!(
        "
fn mutant(number: usize) -> bool {{
    static CHOSEN: std::sync::LazyLock<Option<usize>> =
        std::sync::LazyLock::new(|| std::env::var({SELECTOR:?}).ok()?.parse().ok());
    *CHOSEN == Some(number)
}}
"
    )
}

/// Each test executable's name, the directory that it runs in, and its path.
fn build_tests(workspace: &Path) -> Result<Vec<(String, PathBuf, PathBuf)>> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args([
        "test",
        "--no-run",
        "--message-format=json-render-diagnostics",
    ]);
    for package in ["reduceron", "reduceron-compiler", "reduceron-verify"] {
        cargo.args(["-p", package]);
    }
    let messages = output(cargo.current_dir(workspace).env_remove("CARGO_TARGET_DIR"))?;
    let executable = |line| {
        let message: serde_json::Value = serde_json::from_str(line).ok()?;
        (message["profile"]["test"] == true).then_some(())?;
        Some((
            message["target"]["name"].as_str()?.into(),
            Path::new(message["manifest_path"].as_str()?)
                .parent()?
                .into(),
            message["executable"].as_str()?.into(),
        ))
    };
    Ok(messages.lines().filter_map(executable).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_statements_and_plain_conditions_are_changed() {
        let text = "if a < b {\n    seen.push(a);\n    let c =\n        f(a);\n}\nif let A = a {";
        let changed: Vec<_> = candidates("a.rs", text)
            .into_iter()
            .map(|m| (m.line, m.change))
            .collect();
        assert_eq!(changed, [(0, "always"), (0, "never"), (1, "deleted")]);
    }
}
