//! `check-bitstream`, on a build that is spoilt on purpose.

use std::fs;
use std::path::Path;

use reduceron_flow::BuildDirectory;
use reduceron_flow::tools::{ECPPACK, Origin};
use regex::Regex;

use crate::support::Scratch;

/// A pattern in the configuration, what its matches become, and what the trace must then say.
const CHANGES: [(&str, &str, &str); 7] = [
    (r"arc: CE1 \S+\n", "", "CE is driven by nothing"),
    (r"arc: G_VPTX\S+ \S+\n", "", "CLK is driven by nothing"),
    (
        r"K1.INIT 1111(\d{8})0000",
        "K1.INIT 0000${1}1111",
        "computes another function",
    ),
    (
        r"REG0.REGSET RESET",
        "REG0.REGSET SET",
        "REGSET is SET, but should be RESET",
    ),
    (
        r"CIB.JCE(\d)MUX 1",
        "CIB.JCE${1}MUX JCE$1",
        "by nothing, but in the netlist by 1",
    ),
    (
        r"CLKOS_DIV \d+",
        "CLKOS_DIV 1111111",
        "CLKOS_DIV is 1111111",
    ),
    (
        r"PULLMODE UP",
        "PULLMODE DOWN",
        "PULLMODE is DOWN, but should be UP",
    ),
];

/// Changes the first `count` matches, or with 0 all of them.
fn changed(text: &str, count: usize, pattern: &str, replacement: &str) -> String {
    let new = Regex::new(pattern)
        .unwrap()
        .replacen(text, count, replacement);
    assert!(new != text, "nothing matches {pattern}");
    new.into_owned()
}

/// `built` is a directory that `synth` wrote. It is left as it is.
pub fn each_change_is_found(built: &Path) {
    let scratch = Scratch::with(&[]);
    for file in [
        "reduceron.bit",
        "build/placed.json",
        "build/routed.txt",
        "build/programmed.txt",
    ] {
        scratch.write(file, fs::read(built.join(file)).unwrap());
    }
    let check = || scratch.run("check-bitstream . --pinned-tools");
    let refusal = || {
        check().fails(1, "the bitstream is not the placed netlist");
        scratch.read("build/differences.txt")
    };
    let pack = |configuration: &str| {
        scratch.write("build/changed.txt", configuration);
        let mut observer = drop;
        let mut build =
            BuildDirectory::new(&scratch.path("build"), Origin::Pinned, &mut observer).unwrap();
        build
            .run(ECPPACK, "pack", &["changed.txt", "changed.bit"])
            .unwrap();
        scratch.write("reduceron.bit", build.read("changed.bit").unwrap());
    };
    check().succeeds();

    // As if the packer had taken one LUT's input from another wire, and changed a word of RAM.
    let whole = scratch.read("build/programmed.txt");
    let rewired = changed(&whole, 1, "arc: D3 V00B0100", "arc: D3 H00R0000");
    let rewired = changed(&rewired, 1, r"(\.bram_init \d+\s+)000", "${1}001");
    pack(&rewired);
    let found = refusal();
    assert_eq!(found.lines().count(), 2, "{found}");
    assert!(found.contains("lacks the setting D3 V00B0100"), "{found}");
    assert!(found.contains("other contents in block RAM"), "{found}");

    // As if the router had chosen that wire, and the packer had kept to it.
    scratch.write("build/programmed.txt", rewired);
    let found = refusal();
    assert_eq!(found.lines().count(), 1, "{found}");
    assert!(
        found.starts_with("in cell") && found.contains("LUT"),
        "{found}"
    );

    let spoilt = (CHANGES.iter()).fold(whole, |text, (old, new, _)| changed(&text, 0, old, new));
    scratch.write("build/programmed.txt", spoilt);
    let found = refusal();
    for (.., words) in CHANGES {
        assert!(found.contains(words), "{words}");
    }
}

#[test]
fn a_directory_that_synth_did_not_write_is_refused() {
    let scratch = Scratch::with(&[
        ("a/reduceron.bin", ""),
        ("b/reduceron.bit", ""),
        ("b/build/placed.json", "{"),
    ]);
    scratch
        .run("check-bitstream a")
        .fails(1, "lacks the reduceron.bit");
    assert!(!scratch.path("a/build").exists());
    scratch.run("check-bitstream b").fails(1, "in placed.json");
}
