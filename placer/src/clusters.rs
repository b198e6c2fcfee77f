//! Groups the cells that must keep their places beside each other: a LUT and its flip-flop, a
//! multiplexer of several LUTs, a carry chain or a LUT RAM.

use std::collections::HashMap;

use anyhow::{Context, Result};

use crate::die::{Resource, SLOTS, Tile};
use crate::netlist::{Cell, Netlist};

/// The control signals of a flip-flop, numbered from 1. Zero is a slot with no flip-flop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Controls {
    /// The clock and reset, which a tile has one of.
    pub of_tile: u16,
    /// The enable, which a slice has one of.
    pub of_slice: u16,
}

pub struct Cluster {
    pub resource: Resource,
    /// One for each slot that it takes.
    pub controls: Vec<Controls>,
    /// Its first slot is a multiple of this.
    pub alignment: usize,
    pub fixed_tile: Option<Tile>,
}

impl Cluster {
    /// Between the sites that it might take.
    pub fn stride(&self) -> usize {
        match self.resource {
            Resource::Logic => self.alignment,
            _ => SLOTS,
        }
    }
}

/// A cell's place in its cluster.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Member {
    pub cluster: usize,
    pub slot: usize,
}

/// The clusters, and the place of each cell.
pub fn gather(netlist: &Netlist) -> Result<(Vec<Cluster>, Vec<Member>)> {
    let ties = ties(netlist);
    let mut members = vec![None; netlist.cells.len()];
    let (mut clusters, mut numbers) = (Vec::new(), HashMap::new());
    for (first, cell) in netlist.cells.iter().enumerate() {
        if members[first].is_some() {
            continue;
        }
        let group = tied_to(first, &ties);
        let width = group.iter().map(|&(_, slot)| slot + 1).max().unwrap_or(1);
        let mut controls = vec![Controls::default(); width];
        let mut alignment = width.next_power_of_two().min(SLOTS);
        for (index, slot) in group {
            let (cell, cluster) = (&netlist.cells[index], clusters.len());
            members[index] = Some(Member { cluster, slot });
            if cell.kind == "TRELLIS_FF" {
                controls[slot] = controls_of(cell, &mut numbers);
            } else if cell.parameter("MODE") == "CCU2" {
                alignment = SLOTS;
            }
        }
        let fixed_tile =
            match cell.resource() {
                Resource::Other => Some(cell.fixed_tile().with_context(|| {
                    format!("cannot place {}, of type {}", cell.name, cell.kind)
                })?),
                _ => None,
            };
        clusters.push(Cluster {
            resource: cell.resource(),
            controls,
            alignment,
            fixed_tile,
        });
    }
    Ok((clusters, members.into_iter().flatten().collect()))
}

/// For each cell, its neighbours and how many slots further on they lie.
fn ties(netlist: &Netlist) -> Vec<Vec<(usize, isize)>> {
    let mut ties = vec![Vec::new(); netlist.cells.len()];
    let mut tie = |from: usize, to: usize, slots: isize| {
        ties[from].push((to, slots));
        ties[to].push((from, -slots));
    };
    let mut lut_rams = HashMap::new();
    let cells = netlist.cells.iter().enumerate();
    for (index, cell) in cells.filter(|(_, cell)| cell.resource() == Resource::Logic) {
        for (port, net) in cell.inputs() {
            let Some(driver) = netlist.driver(net) else {
                continue;
            };
            // The last level of a multiplexer reaches further than the one before.
            let reach = match netlist.cells[driver].net("F1") {
                Some(_) => 1,
                None => 2,
            };
            match port {
                "DI" => tie(index, driver, 0),
                "F1" => tie(index, driver, 1),
                "FCI" => tie(index, driver, -1),
                "FXA" => tie(index, driver, reach),
                "FXB" => tie(index, driver, -reach),
                _ => {}
            }
        }
        if let Some((ram, slot)) = lut_ram_part(&cell.name) {
            let &mut (other, its_slot) = lut_rams.entry(ram).or_insert((index, slot));
            tie(index, other, its_slot - slot);
        }
    }
    ties
}

/// Some parts of a LUT RAM have no connections, so only their names tell.
fn lut_ram_part(name: &str) -> Option<(&str, isize)> {
    let (ram, part) = name.rsplit_once('$')?;
    let slot = match part {
        "RAMW_SLICE" | "RAMW_BLOCK0" => 4,
        "RAMW_BLOCK1" => 5,
        _ => part.strip_prefix("DPRAM_COMB")?.parse().ok()?,
    };
    Some((ram, slot))
}

/// The cells of one cluster, with their slots.
fn tied_to(first: usize, ties: &[Vec<(usize, isize)>]) -> Vec<(usize, usize)> {
    let (mut group, mut done) = (vec![(first, 0)], 0);
    while let Some(&(cell, slot)) = group.get(done) {
        for &(other, further) in &ties[cell] {
            if group.iter().all(|&(known, _)| known != other) {
                group.push((other, slot + further));
            }
        }
        done += 1;
    }
    let lowest = group.iter().map(|&(_, slot)| slot).min().unwrap_or(0);
    let from_lowest = |(cell, slot): (usize, isize)| (cell, slot.abs_diff(lowest));
    group.into_iter().map(from_lowest).collect()
}

fn controls_of(flip_flop: &Cell, numbers: &mut HashMap<String, u16>) -> Controls {
    let mut number = |ports: &[&str], parameters: &[&str]| {
        let nets: Vec<_> = ports.iter().map(|port| flip_flop.net(port)).collect();
        let settings: Vec<_> = (parameters.iter())
            .map(|name| flip_flop.parameter(name))
            .collect();
        let next = numbers.len() as u16 + 1;
        let key = format!("{nets:?} {settings:?}");
        *numbers.entry(key).or_insert(next)
    };
    Controls {
        of_tile: number(&["CLK", "LSR"], &["CLKMUX", "LSRMUX", "SRMODE"]),
        of_slice: number(&["CE"], &["CEMUX", "GSR"]),
    }
}
