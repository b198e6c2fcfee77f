use std::collections::{HashMap, HashSet};
use std::ops::Range;

use serde_json::{Map, json};

use super::*;

/// Out of reach, so that timing always counts.
const CLOCK_MHZ: f64 = 500.0;

/// The cells of a packed netlist.
#[derive(Default)]
struct Design(Map<String, Value>);

/// A cell's column, row and slot.
type Place = (usize, usize, usize);

impl Design {
    fn add(&mut self, name: &str, kind: &str, inputs: &[(&str, u64)], outputs: &[(&str, u64)]) {
        let mut cell = json!({"type": kind, "parameters": {}, "attributes": {}});
        for (ports, direction) in [(inputs, "input"), (outputs, "output")] {
            for &(port, net) in ports {
                cell["port_directions"][port] = direction.into();
                cell["connections"][port] = json!([net]);
            }
        }
        cell["port_directions"]["OPEN"] = "input".into();
        cell["connections"]["OPEN"] = json!([]);
        self.0.insert(name.into(), cell);
    }

    fn lut(&mut self, name: &str, inputs: &[(&str, u64)], outputs: &[(&str, u64)]) {
        self.add(name, "TRELLIS_COMB", inputs, outputs);
    }

    fn placed(&self, seed: u64) -> Result<Value> {
        let mut design = json!({"modules": {"top": {"cells": self.0}}});
        place(&mut design, &Die::LFE5U_25F, CLOCK_MHZ, seed, &mut drop)?;
        Ok(design["modules"]["top"]["cells"].take())
    }

    fn places(&self) -> HashMap<String, Place> {
        let (cells, mut taken) = (self.placed(1).unwrap(), HashSet::new());
        let place = |(name, cell): (&String, &Value)| {
            let bel = cell["attributes"]["BEL"].as_str().unwrap();
            assert!(taken.insert(bel.to_owned()), "{bel} is used twice");
            assert_eq!(cell["connections"]["OPEN"], json!(["x"]));
            let parts: Vec<&str> = bel.split('/').collect();
            let slot = match parts[2].strip_prefix("SLICE").map(str::as_bytes) {
                Some([slice, .., half]) => 2 * (slice - b'A') + u8::from(*half == b'1'),
                _ => 0,
            };
            let [x, y] = [0, 1].map(|part| parts[part][1..].parse().unwrap());
            (name.clone(), (x, y, slot.into()))
        };
        cells.as_object().unwrap().iter().map(place).collect()
    }
}

fn distance(a: Place, b: Place) -> usize {
    a.0.abs_diff(b.0) + a.1.abs_diff(b.1)
}

#[test]
fn multiplexers_carry_chains_and_lut_rams_keep_their_shape() {
    let mut design = Design::default();
    // LUT n drives F on net 10 + n, and OFX on net 20 + n.
    for n in 0..8 {
        let ties = match n {
            1 | 5 => vec![("FXA", 21 + n), ("FXB", 19 + n)],
            3 => vec![("FXA", 25), ("FXB", 21)],
            7 => vec![],
            _ => vec![("F1", 11 + n)],
        };
        design.lut(&format!("mux{n}"), &ties, &[("F", 10 + n), ("OFX", 20 + n)]);
    }
    for n in 0..20 {
        let name = format!("carry{n}");
        design.lut(
            &name,
            &[("FCI", 99 + n), ("A", 23)],
            &[("FCO", 100 + n), ("F", 200 + n)],
        );
        design.0[&name]["parameters"]["MODE"] = "CCU2".into();
    }
    design.add("sum", "TRELLIS_FF", &[("DI", 213)], &[]);
    let ram = [
        "DPRAM_COMB0",
        "DPRAM_COMB1",
        "DPRAM_COMB2",
        "DPRAM_COMB3",
        "RAMW_BLOCK0",
        "RAMW_BLOCK1",
    ];
    for part in ram {
        design.lut(&format!("ram${part}"), &[("A", 23)], &[]);
    }
    design.add("ram$RAMW_SLICE", "TRELLIS_RAMW", &[], &[]);

    let places = design.places();
    let in_a_row = |names: Vec<String>| {
        let (x, y, _) = places[&names[0]];
        for (n, name) in names.iter().enumerate() {
            assert_eq!(places[name], (x + n / 8, y, n % 8), "{name}");
        }
    };
    in_a_row((0..8).map(|n| format!("mux{n}")).collect());
    in_a_row((0..20).map(|n| format!("carry{n}")).collect());
    in_a_row(ram.map(|part| format!("ram${part}")).into());
    assert_eq!(places["sum"], places["carry13"]);
    assert_eq!(places["ram$RAMW_SLICE"], places["ram$RAMW_BLOCK0"]);
}

#[test]
fn a_tile_has_one_reset_and_a_slice_one_enable() {
    let mut design = Design::default();
    let controls = |n: u64| (n % 3, n % 5);
    for n in 0..60 {
        let (reset, enable) = controls(n);
        let inputs = [("M", 100), ("LSR", reset), ("CE", 10 + enable)];
        design.add(&n.to_string(), "TRELLIS_FF", &inputs, &[("Q", 100 + n)]);
    }
    let (places, mut shared) = (design.places(), 0);
    for (m, n) in (0..60).flat_map(|m| (0..m).map(move |n| (m, n))) {
        let (a, b) = (places[&m.to_string()], places[&n.to_string()]);
        if distance(a, b) == 0 {
            shared += 1;
            assert_eq!(controls(m).0, controls(n).0);
            assert!(a.2 / 2 != b.2 / 2 || controls(m) == controls(n));
        }
    }
    assert!(shared > 0);
}

#[test]
fn block_rams_with_more_logic_after_them_lie_nearer() {
    // Every site has a block RAM, and they all feed one cell. The first 20 do so through two LUTs.
    let (mut design, mut inputs) = (Design::default(), Vec::new());
    for ram in 0..56 {
        let mut net = 10 * ram;
        design.add(&format!("ram{ram}"), "DP16KD", &[], &[("DOA0", net)]);
        for _ in (0..2).filter(|_| ram < 20) {
            design.lut(&format!("lut{net}"), &[("A", net)], &[("F", net + 1)]);
            net += 1;
        }
        inputs.push((format!("M{ram}"), net));
    }
    let inputs: Vec<_> = inputs.iter().map(|(port, net)| (&port[..], *net)).collect();
    design.add("end", "TRELLIS_FF", &inputs, &[]);

    let places = design.places();
    let from_end = |ram| distance(places[&format!("ram{ram}")], places["end"]);
    let mean = |rams: Range<usize>| rams.clone().map(from_end).sum::<usize>() / rams.len();
    let (deep, shallow) = (mean(0..20), mean(20..56));
    assert!(3 * deep < 2 * shallow, "{deep} {shallow}");
}

#[test]
fn a_path_that_touches_a_faster_clock_has_only_its_period() {
    const SLOW: u64 = 3;
    const FAST: u64 = 4;
    let period_ns = |from: u64, to: u64| {
        let mut design = Design::default();
        design.add("pll", "EHXPLLL", &[], &[("CLKOS", 1), ("CLKOS2", 2)]);
        design.add("slow", "DCCA", &[("CLKI", 1)], &[("CLKO", SLOW)]);
        design.add("fast", "DCCA", &[("CLKI", 2)], &[("CLKO", FAST)]);
        for name in ["pll", "slow", "fast"] {
            design.0[name]["attributes"] = json!({"BEL": "X0/Y0/ANY"});
        }
        design.0["pll"]["attributes"]["FREQUENCY_PIN_CLKOS"] = "50".into();
        design.0["pll"]["attributes"]["FREQUENCY_PIN_CLKOS2"] = "100 ".into();
        design.add("from", "TRELLIS_FF", &[("CLK", from)], &[("Q", 10)]);
        design.lut("between", &[("A", 10)], &[("F", 11)]);
        design.add("to", "TRELLIS_FF", &[("CLK", to), ("M", 11)], &[]);
        let (mut design, mut last) = (json!({"modules": {"top": {"cells": design.0}}}), 0.0);
        place(&mut design, &Die::LFE5U_25F, CLOCK_MHZ, 1, &mut |it| {
            last = it.period_ns
        })
        .unwrap();
        last
    };
    assert!(period_ns(SLOW, SLOW) < 5.0);
    for (from, to) in [(SLOW, FAST), (FAST, SLOW), (FAST, FAST)] {
        assert!((10.0..15.0).contains(&period_ns(from, to)), "{from} {to}");
    }
}

#[test]
fn a_seed_decides_the_placement() {
    let mut design = Design::default();
    (0..10).for_each(|n| design.lut(&n.to_string(), &[("A", n)], &[("F", n + 1)]));
    let placed = |seed| design.placed(seed).unwrap();
    assert_eq!(placed(1), placed(1));
    assert_ne!(placed(1), placed(2));
}

#[test]
fn what_cannot_be_placed_is_refused_with_the_reason() {
    let refusal = |build: &dyn Fn(&mut Design)| {
        let mut design = Design::default();
        build(&mut design);
        design.placed(1).unwrap_err().to_string()
    };
    let rams =
        |design: &mut Design| (0..57).for_each(|n| design.add(&n.to_string(), "DP16KD", &[], &[]));
    assert_eq!(refusal(&rams), "the design does not fit the part");
    let ring = |design: &mut Design| design.lut("a", &[("A", 1)], &[("F", 1)]);
    assert_eq!(refusal(&ring), "the logic has a loop");
    let unknown = |design: &mut Design| design.add("a", "ALU54B", &[], &[]);
    assert_eq!(refusal(&unknown), "cannot place a, of type ALU54B");
}

#[test]
fn a_mesh_of_cells_is_laid_out_flat() {
    const SIDE: u64 = 32;
    let mut design = Design::default();
    let neighbours = |n: u64| {
        [
            (!n.is_multiple_of(SIDE)).then(|| n - 1),
            n.checked_sub(SIDE),
        ]
    };
    for n in 0..SIDE * SIDE {
        let inputs = ["A", "B"].into_iter().zip(neighbours(n));
        let inputs: Vec<_> = inputs
            .filter_map(|(port, net)| Some((port, net?)))
            .collect();
        design.lut(&n.to_string(), &inputs, &[("F", n)]);
    }
    let places = design.places();
    let place = |n: u64| places[&n.to_string()];
    let lengths = (0..SIDE * SIDE).flat_map(|n| {
        (neighbours(n).into_iter().flatten()).map(move |other| distance(place(n), place(other)))
    });
    // A fold would stretch some wire across the mesh, which is twelve tiles wide.
    assert!(lengths.clone().max() <= Some(5), "{:?}", lengths.max());
}
