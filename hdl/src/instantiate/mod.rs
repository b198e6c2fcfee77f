//! Instantiation: works out all that the template builds, whether or not it then runs.

mod alu;
mod crossbar;
mod multiplexers;
mod sources;

use reduceron_formats::{Geometry, Layout, Source};
use rust_hdl::prelude::*;

use crate::wires::{Address, AtomBits, Header, Row, Takers, several};
pub use alu::Alu;
use crossbar::Crossbar;
pub use sources::{Sources, code_of};

#[derive(Default, LogicBlock)]
pub struct Instantiate {
    pub row: Signal<In, Row>,
    pub registers: Vec<Signal<In, AtomBits>>,
    pub fields: Vec<Signal<In, AtomBits>>,
    pub value: Signal<In, AtomBits>,
    pub lane_0_address: Signal<In, Address>,
    pub lane_1_address: Signal<In, Address>,

    pub next_registers: Vec<Signal<Out, AtomBits>>,
    pub next_fields: Vec<Signal<Out, AtomBits>>,
    pub next_value: Signal<Out, AtomBits>,
    /// For each ALU, its result and those of the above that lack it for a payload.
    pub alu_results: Vec<Signal<Out, Bits<32>>>,
    pub alu_takers: Vec<Signal<Out, Takers>>,
    /// `next_value` by a quicker path, which does not wait for lanes. Right, but for its
    /// sharing, unless it comes from a lane or an ALU.
    pub evaluated: Signal<Out, AtomBits>,
    pub exits: Signal<Out, Bit>,
    pub unit_a: Signal<Out, AtomBits>,
    pub unit_b: Signal<Out, AtomBits>,
    pub lane_0_header: Signal<Out, Header>,
    pub lane_0_fields: Vec<Signal<Out, AtomBits>>,
    pub lane_1_header: Signal<Out, Header>,
    pub lane_1_fields: Vec<Signal<Out, AtomBits>>,

    a: Signal<Local, AtomBits>,
    b: Signal<Local, AtomBits>,
    sources: Sources,
    to_heap_read: Crossbar,
    to_alus: Crossbar,
    alus: Vec<Alu>,
    to_lanes: Crossbar,
    /// The value, the registers, and then the fields.
    to_environment: Crossbar,
    _lanes: usize,
}

impl Instantiate {
    pub fn new(geometry: &Geometry) -> Self {
        let layout = Layout::new(geometry);
        let before_lanes = code_of(&layout, Source::Lane(0));
        let before_alus = code_of(&layout, Source::Alu(0));
        let alu_operands = layout.alus.iter().flat_map(|alu| alu.operands);
        let lane_fields = layout.lanes.iter().flat_map(|lane| lane.fields.clone());
        let environment = [&[layout.value], &layout.registers[..], &layout.fields].concat();
        Self {
            registers: several(geometry.registers),
            fields: several(geometry.fields),
            next_registers: several(geometry.registers),
            next_fields: several(geometry.fields),
            alu_results: several(geometry.alus),
            alu_takers: several(geometry.alus),
            lane_0_fields: several(geometry.fields),
            lane_1_fields: several(geometry.fields),
            sources: Sources::new(geometry),
            to_heap_read: Crossbar::without_sharing([layout.value.source], before_lanes),
            to_alus: Crossbar::without_sharing(alu_operands, before_lanes),
            alus: layout.alus.iter().map(Alu::new).collect(),
            to_lanes: Crossbar::new(&lane_fields.collect::<Vec<_>>(), before_alus, 0),
            to_environment: Crossbar::new(&environment, before_alus, geometry.alus),
            _lanes: geometry.lanes,
            ..Default::default()
        }
    }
}

impl Logic for Instantiate {
    #[hdl_gen]
    fn update(&mut self) {
        self.sources.row.next = self.row.val();
        for i in 0..self.registers.len() {
            self.sources.registers[i].next = self.registers[i].val();
        }
        for i in 0..self.fields.len() {
            self.sources.fields[i].next = self.fields[i].val();
        }
        self.sources.value.next = self.value.val();
        self.sources.addresses[0].next = self.lane_0_address.val();

        self.to_heap_read.row.next = self.row.val();
        self.to_alus.row.next = self.row.val();
        for i in 0..self.to_alus.sources.len() {
            self.to_heap_read.sources[i].next = self.sources.atoms[i].val();
            self.to_alus.sources[i].next = self.sources.atoms[i].val();
        }
        self.to_lanes.row.next = self.row.val();
        self.to_environment.row.next = self.row.val();
        for i in 0..self.sources.atoms.len() {
            self.to_lanes.sources[i].next = self.sources.atoms[i].val();
            self.to_environment.sources[i].next = self.sources.atoms[i].val();
        }

        self.evaluated.next = self.to_heap_read.picked[0].val();
        self.unit_a.next = self.to_alus.picked[0].val();
        self.unit_b.next = self.to_alus.picked[1].val();
        self.exits.next = false;
        for i in 0..self.alus.len() {
            self.a.next = self.to_alus.picked[2 * i].val();
            self.b.next = self.to_alus.picked[2 * i + 1].val();
            self.alus[i].row.next = self.row.val();
            self.alus[i].a.next = self.a.val().get_value_payload();
            self.alus[i].b.next = self.b.val().get_value_payload();
            self.alu_results[i].next = self.alus[i].result.val();
            self.alu_takers[i].next = self.to_environment.takers[i].val();
            self.exits.next = self.exits.val() || self.alus[i].exits.val();
        }

        self.next_value.next = self.to_environment.picked[0].val();
        for i in 0..self.registers.len() {
            self.next_registers[i].next = self.to_environment.picked[1 + i].val();
        }
        for registers in self.registers.len()..(self.registers.len() + 1) {
            for i in 0..self.fields.len() {
                self.next_fields[i].next = self.to_environment.picked[1 + registers + i].val();
            }
        }

        // With one lane, the second is a copy of the first that is never written.
        self.lane_0_header.next = self.sources.headers[0].val();
        for i in 1..self._lanes {
            self.sources.addresses[i].next = self.lane_1_address.val();
        }
        for last in (self._lanes - 1)..self._lanes {
            self.lane_1_header.next = self.sources.headers[last].val();
            for fields in self.fields.len()..(self.fields.len() + 1) {
                for i in 0..self.fields.len() {
                    self.lane_0_fields[i].next = self.to_lanes.picked[i].val();
                    self.lane_1_fields[i].next = self.to_lanes.picked[last * fields + i].val();
                }
            }
        }
    }
}
