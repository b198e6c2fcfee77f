//! The commands in the README and the manual work as they are written.

use crate::support::{Scratch, read, sources, stem};

const PAGES: [&str; 4] = [
    "README.md",
    "docs/commands.md",
    "docs/configuration.md",
    "docs/parallel.md",
];
/// These need outside tools or a board, or take long, and have tests of their own.
const ELSEWHERE: [&str; 6] = [
    "synth",
    "flash",
    "load",
    "virtual-board",
    "study",
    "verilator",
];

/// The bodies of a page's code blocks in one language.
pub fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    let bodies = page.split("```").skip(1).step_by(2);
    bodies.filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

#[test]
fn the_documented_commands_succeed() {
    for name in PAGES {
        let (page, scratch) = (read(name), Scratch::with(&[]));
        for path in sources("examples") {
            scratch.write(&format!("examples/{}.fl", stem(&path)), read(&path));
        }
        // A configuration is saved under the name in its first comment.
        for block in blocks(&page, "toml") {
            scratch.write(block.split_whitespace().nth(1).unwrap(), block);
        }
        // So is a program, if it has one.
        for block in blocks(&page, "haskell").filter(|block| block.starts_with("-- ")) {
            scratch.write(block.split_whitespace().nth(1).unwrap(), block);
        }
        let mut count = 0;
        for line in blocks(&page, "sh").flat_map(str::lines) {
            let prefixes = ["reduceron ", "cargo run -- ", "cargo run --release -- "];
            let arguments = prefixes.iter().find_map(|prefix| line.strip_prefix(prefix));
            let Some(arguments) = arguments.and_then(|it| it.split(['#', '>']).next()) else {
                continue;
            };
            if !arguments.split(' ').any(|word| ELSEWHERE.contains(&word)) {
                scratch.run(arguments).succeeds();
                count += 1;
            }
        }
        assert!(count > 0, "{name} has no commands");
    }
}

/// The text under a heading, up to the next.
fn section<'a>(page: &'a str, heading: &str) -> Option<&'a str> {
    let (_, rest) = page.split_once(&format!("# {heading}\n"))?;
    rest.split("\n##").next()
}

/// Whole words, so that `--only` does not pass for `-o`.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-')
}

#[test]
fn every_option_is_in_its_commands_section_or_the_shared_one() {
    let manual = read("docs/commands.md") + &read("docs/boards.md");
    let help = |line: &str| Scratch::with(&[]).run(line).succeeds().to_owned();
    let overview = help("--help");
    let commands = overview
        .lines()
        .skip_while(|&line| line != "Commands:")
        .skip(1);
    let commands = commands.map_while(|line| line.split_whitespace().next());
    let mut options = 0;
    for command in commands.filter(|&command| command != "help") {
        let common = match command {
            "study" => "bench",
            "verilog" | "synth" | "virtual-board" => "Commands for hardware",
            _ => command,
        };
        let sections =
            [command, common, "Shared options"].map(|it| section(&manual, it).expect(it));
        for line in help(&format!("{command} -h")).lines() {
            let names = line.split_whitespace().take_while(|it| it.starts_with('-'));
            let names: Vec<&str> = names.map(|name| name.trim_end_matches(',')).collect();
            if !names.is_empty() && !names.contains(&"-h") {
                let mut documented = sections.into_iter().flat_map(words);
                assert!(
                    documented.any(|word| names.contains(&word)),
                    "{command} {names:?}"
                );
                options += 1;
            }
        }
    }
    assert!(options > 0);
}

#[test]
fn every_key_of_a_preset_is_in_the_manual() {
    for (file, page) in [
        ("formats/presets/ulx3s-85f.toml", "docs/configuration.md"),
        ("constraints/ulx3s.toml", "docs/boards.md"),
    ] {
        let page = read(page);
        for (key, _) in read(file).lines().filter_map(|line| line.split_once(" = ")) {
            let key = key.rsplit('.').next().unwrap();
            assert!(page.contains(&format!("`{key}`")), "{key}");
        }
    }
}
