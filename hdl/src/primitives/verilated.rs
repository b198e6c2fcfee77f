//! Checks the generated Verilog under Verilator.
//!
//! | Variable | |
//! |---|---|
//! | `REDUCERON_OPERANDS` | Random operand pairs for each operation |
//! | `REDUCERON_OPERATIONS` | Only these operations, such as `FloatAdd,SquareRoot` |
//! | `REDUCERON_UNITS_DIR` | Keeps each variant's Verilog there |

use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use fastrand::Rng;
use reduceron_formats::{Arithmetic, ArraySizes, Config, Floats, Multiplier, UnitOp};
use reduceron_testing::lacks;
use reduceron_verilator::{Harness, build};

use super::operands::{edge_pairs, random_pair};
use super::testbench::{computed, connected, number_kind};
use crate::verilog::tests::lint;
use crate::{VerilogOptions, print_verilog};

const DEFAULT_OPERANDS: usize = 20_000;
const BATCH: usize = 500_000;

/// The Verilog of one variant of the units.
fn verilog(arithmetic: Arithmetic, arrays: ArraySizes) -> String {
    let units = connected(arithmetic, arrays);
    let verilog = print_verilog(&units, &VerilogOptions::named("top")).unwrap();
    if let Some(directory) = std::env::var_os("REDUCERON_UNITS_DIR").map(PathBuf::from) {
        let Arithmetic { multiplier, floats } = arithmetic;
        let name = format!("{multiplier:?}-{floats:?}-{}.v", arrays.words);
        fs::create_dir_all(&directory).unwrap();
        fs::write(directory.join(name), &verilog).unwrap();
    }
    verilog
}

fn check_pairs(arithmetic: Arithmetic, simulator: &Path, op: UnitOp, pairs: &[(u32, u32)]) {
    let request = |&(a, b)| {
        [
            op as u32,
            op.unit() as u32,
            number_kind(op.takes_floats()) as u32,
            a,
            b,
        ]
    };
    let requests: Vec<u8> = pairs
        .iter()
        .flat_map(request)
        .flat_map(u32::to_ne_bytes)
        .collect();
    let mut input = tempfile::tempfile().unwrap();
    input.write_all(&requests).unwrap();
    input.rewind().unwrap();
    let output = Command::new(simulator).stdin(input).output().unwrap();
    let words = output.stdout.as_chunks().0.iter();
    let replies: Vec<u32> = words.map(|word| u32::from_ne_bytes(*word)).collect();
    assert_eq!(replies.len(), pairs.len() * 3);
    for (&(a, b), reply) in pairs.iter().zip(replies.chunks(3)) {
        if let Some(result) = computed(op, (a, b)) {
            let expected = [
                result.payload(),
                result.kind() as u32,
                arithmetic.latency_on(op, a, b),
            ];
            assert_eq!(reply, expected, "{op:?} {a:#x} {b:#x}");
        }
    }
}

fn check(multiplier: Multiplier, floats: Floats) {
    if lacks(&["verilator"]) {
        return;
    }
    let arithmetic = Arithmetic { multiplier, floats };
    let harness = Harness {
        verilog: &verilog(arithmetic, ArraySizes::default()),
        top: "top",
        main_cpp: include_str!("verilated.cpp"),
        flags: &["-Wall", "-Wno-DECLFILENAME"],
    };
    let simulator = build(&harness, &mut || {}).unwrap();
    let count = std::env::var("REDUCERON_OPERANDS").map_or(DEFAULT_OPERANDS, |text| {
        text.parse().expect("REDUCERON_OPERANDS is a count")
    });
    let chosen = std::env::var("REDUCERON_OPERATIONS").ok();
    let is_chosen = |op: &UnitOp| {
        let name = format!("{op:?}");
        chosen
            .as_ref()
            .is_none_or(|names| names.split(',').any(|one| one == name))
    };
    let pure = UnitOp::ALL
        .into_iter()
        .filter(|op| op.compute(1, 1).is_some());
    let ops: Vec<UnitOp> = pure.filter(is_chosen).collect();
    assert!(!ops.is_empty(), "REDUCERON_OPERATIONS names no operation");
    for op in ops {
        let mut rng = Rng::with_seed(op as u64);
        check_pairs(arithmetic, &simulator, op, &edge_pairs(op));
        for done in (0..count).step_by(BATCH) {
            let batch = done..count.min(done + BATCH);
            let pairs: Vec<_> = batch.map(|_| random_pair(op, &mut rng)).collect();
            check_pairs(arithmetic, &simulator, op, &pairs);
        }
        eprintln!("{arithmetic:?} {op:?}: the edge cases and {count} random pairs agree");
    }
}

#[test]
fn serial_units_match_the_host() {
    check(Multiplier::Serial, Floats::SerialDivider);
}

#[test]
fn quick_units_match_the_host() {
    check(Multiplier::Dsp, Floats::ReciprocalDivider);
}

#[test]
fn the_other_variants_are_lint_clean() {
    if lacks(&["verilator"]) {
        return;
    }
    let (none, some) = (ArraySizes::default(), Config::default().arrays);
    for (multiplier, floats, arrays) in [
        (Multiplier::Serial, Floats::None, none),
        (Multiplier::Dsp, Floats::None, none),
        (Multiplier::Dsp, Floats::SerialDivider, none),
        (Multiplier::Dsp, Floats::ReciprocalDivider, some),
    ] {
        lint(&verilog(Arithmetic { multiplier, floats }, arrays));
    }
}
