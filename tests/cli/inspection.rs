//! `profile`, `run --trace` and `run --graph`.

use crate::support::{Scratch, read};

/// The cells of one column of the first table that has this heading.
fn column(text: &str, heading: &str, index: usize) -> Vec<String> {
    let table = text
        .lines()
        .skip_while(|line| !line.starts_with(&format!("| {heading} ")));
    let rows = table.skip(2).take_while(|line| line.starts_with('|'));
    rows.map(|row| {
        row.split('|')
            .nth(index + 1)
            .unwrap()
            .trim()
            .replace(',', "")
    })
    .collect()
}

#[test]
fn the_profile_accounts_for_every_cycle_and_allocation() {
    let scratch = Scratch::with(&[("p.fl", &read("examples/primes.fl"))]);
    scratch.write(
        "small.toml",
        "memories.heap-nodes = 128\nrecycle-nodes = false",
    );
    for machine in ["--config small.toml", "--board icebreaker"] {
        scratch
            .run(&format!("run p.fl --stats s.json {machine}"))
            .succeeds();
        let ran = scratch.run(&format!("profile p.fl --top 2 {machine}"));
        assert_eq!(ran.succeeds(), read("examples/primes.out"));
        let sum = |heading, index| -> u64 {
            let cells = column(&ran.stderr, heading, index);
            cells.iter().map(|cell| cell.parse::<u64>().unwrap()).sum()
        };
        let stats = scratch.json("s.json");
        assert_eq!(stats["cycles"], sum("Function", 1));
        assert_eq!(stats["cycles"], sum("Reason", 1));
        assert_eq!(stats["allocations"], sum("Function", 4));
        assert_eq!(column(&ran.stderr, "Function", 0)[0], "sieve");
    }
}

#[test]
fn the_report_stands_alone_and_keeps_names_as_text() {
    let source = "a <&> b = if a < 1 then b else 1 + ((a - 1) <&> b)\nmain = 50 <&> head []";
    let scratch = Scratch::with(&[("a&b.fl", source)]);
    scratch
        .run("profile a&b.fl -O0 -o report.html")
        .fails(3, "head");
    let page = scratch.read("report.html");
    assert_eq!(page.matches("<svg").count(), 3);
    assert!(
        page.contains("&lt;&amp;&gt;") && page.contains("a&amp;b.fl") && page.contains("Fault")
    );
    for forbidden in ["<&>", "a&b", "<script", "src=", "href="] {
        assert!(!page.contains(forbidden), "{forbidden}");
    }
}

#[test]
fn a_trace_covers_its_range_and_changes_nothing() {
    let scratch = Scratch::with(&[("p.fl", &read("examples/fib.fl"))]);
    scratch.write("slow.toml", "preset = 'icebreaker'\nclocks-per-step = 32");
    for (options, cycles) in [
        ("--cycles 40..44", vec!["40", "41", "42", "43"]),
        (
            "--cycles 645..673 --config slow.toml",
            vec!["628", "650", "670"],
        ),
    ] {
        let ran = scratch.run(&format!("run p.fl --trace {options}"));
        assert_eq!(ran.succeeds(), "144\n");
        let steps = ran.stderr.lines().filter(|line| line.contains(" fib:"));
        let traced: Vec<_> = steps
            .flat_map(|line| line.split_whitespace().next())
            .collect();
        assert_eq!(traced, cycles, "{}", ran.stderr);
    }
    let whole = scratch.run("run p.fl --trace --stats s.json");
    assert_eq!(
        scratch.json("s.json")["cycles"],
        whole.stderr.lines().count() - 1
    );
    assert!(whole.stderr.ends_with(&scratch.run("run p.fl").stderr));
}

#[test]
fn the_graph_shows_a_cycle_as_a_loop() {
    let source = "data Ring = Ring Int Ring\nring n = let r = Ring n r in r\n\
        walk (Ring n next) = st32 1 n (walk next)\nmain = walk (ring 77)";
    let scratch = Scratch::with(&[("p.fl", source), ("short.fl", "main = 1")]);
    let ran = scratch.run("run p.fl -O0 --max-cycles 900 --graph g.dot --graph-at 500");
    ran.fails(3, "cycle limit");
    let graph = scratch.read("g.dot");
    let ring = graph
        .lines()
        .find(|line| line.contains("= Ring "))
        .expect(&graph);
    let vertex = ring.split_whitespace().next().unwrap();
    assert!(
        graph.contains(&format!(" {vertex} -> {vertex} ")),
        "{graph}"
    );

    let ran = scratch.run("run short.fl --graph late.dot --graph-at 100000");
    ran.fails(1, "ended before cycle 100000");
    assert!(!scratch.path("late.dot").exists());
}
