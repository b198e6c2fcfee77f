//! Checks the generated Verilog under Verilator.
//!
//! | Variable | |
//! |---|---|
//! | `REDUCERON_OPERANDS` | Random operand pairs for each operation |
//! | `REDUCERON_OPERATIONS` | Only these operations, such as `FloatAdd,Wide(Divide)` |
//! | `REDUCERON_UNITS_DIR` | Keeps each variant's Verilog there |

use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use fastrand::Rng;
use reduceron_formats::{
    Arithmetic, ArraySizes, AtomKind, Config, Floats, Multiplier, Unit, UnitOp, WideOp,
};
use reduceron_testing::lacks;
use reduceron_verilator::{Harness, build};

use super::operands::{edge_pairs, random_pair};
use super::testbench::{computed, connected, number_kind};
use super::wide::tests::{edge_operands, random_operands};
use crate::verilog::tests::lint;
use crate::{VerilogOptions, print_verilog};

const DEFAULT_OPERANDS: usize = 20_000;
const BATCH: usize = 500_000;

/// The Verilog of one variant of the units.
fn verilog(arithmetic: Arithmetic, arrays: ArraySizes) -> String {
    let units = connected(arithmetic, arrays);
    let verilog = print_verilog(&units, &VerilogOptions::named("top")).unwrap();
    if let Some(directory) = std::env::var_os("REDUCERON_UNITS_DIR").map(PathBuf::from) {
        let Arithmetic {
            multiplier,
            floats,
            wide,
        } = arithmetic;
        let name = format!("{multiplier:?}-{floats:?}-{wide}-{}.v", arrays.words);
        fs::create_dir_all(&directory).unwrap();
        fs::write(directory.join(name), &verilog).unwrap();
    }
    verilog
}

/// What `verilated.cpp` takes: it starts an operation, if there is one, and awaits the unit.
fn request(op: Option<UnitOp>, unit: Unit, (a, b): (u32, u32)) -> [u32; 6] {
    let is_wide = op.is_none_or(UnitOp::needs_wide_unit);
    let kind = number_kind(op.is_some_and(UnitOp::takes_floats));
    let code = op.map_or(0, UnitOp::code);
    [is_wide.into(), code as u32, unit as u32, kind as u32, a, b]
}

/// For each request: the result, its kind, and the cycles that it took.
fn replies(simulator: &Path, requests: impl Iterator<Item = [u32; 6]>) -> Vec<[u32; 3]> {
    let requests: Vec<_> = requests.collect();
    let bytes: Vec<u8> = (requests
        .iter()
        .flatten()
        .flat_map(|word| word.to_ne_bytes()))
    .collect();
    let mut input = tempfile::tempfile().unwrap();
    input.write_all(&bytes).unwrap();
    input.rewind().unwrap();
    let output = Command::new(simulator).stdin(input).output().unwrap();
    let words = output.stdout.as_chunks().0.iter();
    let words: Vec<u32> = words.map(|word| u32::from_ne_bytes(*word)).collect();
    assert_eq!(words.len(), requests.len() * 3);
    words.as_chunks().0.to_vec()
}

fn check_wide(simulator: &Path, op: WideOp, cases: &[[u32; 4]]) {
    let requests = cases.iter().flat_map(|&[a, b, c, d]| {
        [
            request(Some(UnitOp::Latch), Unit::WideHigh, (a, b)),
            request(Some(UnitOp::Wide(op)), Unit::WideHigh, (c, d)),
            request(None, Unit::WideLow, (a, d)),
        ]
    });
    for (&case, replies) in cases.iter().zip(replies(simulator, requests).chunks(3)) {
        let ([high, low], kind) = (op.compute(case), AtomKind::Int as u32);
        let expected = [[high, kind, op.latency_on(case)], [low, kind, 1]];
        assert_eq!(replies[1..], expected, "{op:?} {case:x?}");
    }
}

fn check_pairs(arithmetic: Arithmetic, simulator: &Path, op: UnitOp, pairs: &[(u32, u32)]) {
    let requests = pairs.iter().map(|&pair| request(Some(op), op.unit(), pair));
    for (&(a, b), reply) in pairs.iter().zip(replies(simulator, requests)) {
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

fn check(multiplier: Multiplier, floats: Floats, wide: bool) {
    if lacks(&["verilator"]) {
        return;
    }
    let arithmetic = Arithmetic {
        multiplier,
        floats,
        wide,
    };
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
    let wide_ops = WideOp::ALL.into_iter().filter(|_| wide).map(UnitOp::Wide);
    let ops: Vec<UnitOp> = pure.chain(wide_ops).filter(is_chosen).collect();
    assert!(!ops.is_empty(), "REDUCERON_OPERATIONS names no operation");
    for op in ops {
        let mut rng = Rng::with_seed(op.code() as u64);
        let batches = (0..count)
            .step_by(BATCH)
            .map(|done| done..count.min(done + BATCH));
        if let UnitOp::Wide(op) = op {
            check_wide(&simulator, op, &edge_operands(op));
            for batch in batches {
                let cases: Vec<_> = batch.map(|_| random_operands(op, &mut rng)).collect();
                check_wide(&simulator, op, &cases);
            }
        } else {
            check_pairs(arithmetic, &simulator, op, &edge_pairs(op));
            for batch in batches {
                let pairs: Vec<_> = batch.map(|_| random_pair(op, &mut rng)).collect();
                check_pairs(arithmetic, &simulator, op, &pairs);
            }
        }
        eprintln!("{arithmetic:?} {op:?}: the edge cases and {count} random pairs agree");
    }
}

#[test]
fn serial_units_match_the_host() {
    check(Multiplier::Serial, Floats::SerialDivider, false);
}

#[test]
fn quick_units_match_the_host() {
    check(Multiplier::Dsp, Floats::ReciprocalDivider, true);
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
        let wide = false;
        lint(&verilog(
            Arithmetic {
                multiplier,
                floats,
                wide,
            },
            arrays,
        ));
    }
}
