//! Takes the sparks that templates make, as loads from [`address::SPARK`].
//!
//! A spark of a cell sets a bit for that cell, and the bits of the first two free cells are cleared
//! in every step. That is three writes, so there are two memories, and a cell is sparked if both say so.

use reduceron_formats::{Config, UnitOp, address};
use rust_hdl::prelude::*;

use crate::allocator::FreeCells;
use crate::memory::DualRam;
use crate::pager::Collection;
use crate::templates::DecodedTemplate;
use crate::wires::{
    AddressMask, AtomBits, HeapAddress, Index, Kind, NodeKind, Setting, StepControl, mask, number,
};

#[derive(Default, LogicBlock)]
pub struct Sparks {
    pub clock: Signal<In, Clock>,
    pub step: Signal<In, StepControl>,
    pub template: Signal<In, DecodedTemplate>,
    pub runs: Signal<In, Bit>,
    /// The operands of a unit.
    pub a: Signal<In, AtomBits>,
    pub b: Signal<In, AtomBits>,
    pub free_cells: Signal<In, FreeCells>,
    pub static_nodes: Signal<In, Index>,
    pub collection: Signal<In, Collection>,
    /// The node that the last step read, and the cell that the pager reads in this one.
    pub cell: Signal<In, HeapAddress>,
    pub node_kind: Signal<In, NodeKind>,
    pub pager_address: Signal<In, HeapAddress>,
    pub paused: Signal<In, Bit>,
    pub evicted: Signal<In, Bit>,

    /// Any load that is pending is a spark, and must not reach the bus.
    pub takes_load: Signal<Out, Bit>,
    pub has_far_spark: Signal<Out, Bit>,
    /// These three are the pager's inputs of the same names.
    pub spark: Signal<Out, AtomBits>,
    pub is_sparked: Signal<Out, Bit>,
    pub has_sparks: Signal<Out, Bit>,

    is_spark: Signal<Local, Bit>,
    sparks_thunk: Signal<Local, Bit>,
    is_far: Signal<Local, Bit>,
    looked_up: Signal<Local, HeapAddress>,
    bit: Signal<Local, Bit>,
    /// Only the lowest bit is stored.
    bits: Vec<DualRam<Bits<2>>>,
    was_spark: DFF<Bit>,
    sets_bit: DFF<Bit>,
    is_waiting: DFF<Bit>,
    operand: DFF<AtomBits>,
    was_collecting: DFF<Bit>,
    marked_thunk: DFF<Bit>,
    has_any: DFF<Bit>,
    load_code: Setting<Bits<5>>,
    spark_address: Setting<Bits<32>>,
    first_remembered: Setting<Index>,
    address_mask: AddressMask,
}

impl Sparks {
    pub fn new(config: &Config) -> Self {
        let nodes = config.memories.heap_nodes;
        Self {
            bits: vec![DualRam::new(nodes, 1), DualRam::new(nodes, 1)],
            load_code: number(UnitOp::Load.code()),
            spark_address: number(address::SPARK as usize),
            first_remembered: number(nodes - config.remembered_cells()),
            address_mask: mask(config.address_bits()),
            ..Default::default()
        }
    }
}

impl Logic for Sparks {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        dff_setup!(self, clock, was_spark, sets_bit, is_waiting, operand, was_collecting, marked_thunk, has_any);
        self.is_spark.next = self.template.val().start && (self.template.val().unit_op == self.load_code.val())
            && (self.a.val().get_value_payload() == self.spark_address.val());
        self.sparks_thunk.next =
            self.is_spark.val() && (self.b.val().get_value_kind() == Kind::Pointer) && self.b.val().get_value_thunk();
        self.is_far.next = self.b.val().get_value_wide()
            || ((self.b.val().get_value_address().to_bits() & self.address_mask.val()) < self.static_nodes.val());

        self.looked_up.next = self.pager_address.val();
        if self.sets_bit.q.val() {
            self.looked_up.next = self.operand.q.val().get_value_address();
        } else if self.collection.val().is_active {
            self.looked_up.next = self.cell.val();
        }
        self.bit.next = true;
        for i in 0..self.bits.len() {
            self.bits[i].clock.next = self.clock.val();
            self.bits[i].enable.next = self.step.val().enable;
            self.bits[i].data_0.next = 0.into();
            self.bits[i].address_1.next = self.looked_up.val().to_bits();
            self.bits[i].write_1.next = self.sets_bit.q.val();
            self.bits[i].data_1.next = 1.into();
            self.bit.next = self.bit.val() && self.bits[i].read_1.val().get_bit(0);
        }
        self.bits[0].write_0.next = self.free_cells.val().has_one;
        self.bits[0].address_0.next = self.free_cells.val().first.to_bits();
        self.bits[1].write_0.next = self.free_cells.val().has_two;
        self.bits[1].address_0.next = self.free_cells.val().second.to_bits();

        self.takes_load.next = self.was_spark.q.val();
        self.has_far_spark.next = self.is_waiting.q.val();
        self.spark.next = self.operand.q.val();
        self.is_sparked.next = self.bit.val() && (self.node_kind.val() == NodeKind::Thunk);
        self.has_sparks.next = self.has_any.q.val();

        if self.step.val().reset {
            self.sets_bit.d.next = false;
            self.is_waiting.d.next = false;
            self.marked_thunk.d.next = false;
            self.has_any.d.next = false;
        } else if self.step.val().enable {
            self.was_spark.d.next = self.is_spark.val();
            self.sets_bit.d.next = self.runs.val() && self.sparks_thunk.val() && !self.is_far.val();
            self.is_waiting.d.next = (self.runs.val() && self.sparks_thunk.val() && self.is_far.val())
                || (self.is_waiting.q.val() && !self.paused.val());
            if !self.is_waiting.q.val() {
                self.operand.d.next = self.b.val();
            }

            // A collection forgets the sparks, and learns again of each that it finds alive.
            self.was_collecting.d.next = self.collection.val().is_active;
            self.marked_thunk.d.next = self.collection.val().marks && (self.node_kind.val() == NodeKind::Thunk)
                && (self.cell.val().to_bits() < self.first_remembered.val());
            if self.evicted.val() || (self.collection.val().is_active && !self.was_collecting.q.val()) {
                self.has_any.d.next = false;
            }
            if (self.marked_thunk.q.val() && self.bit.val())
                || (self.runs.val() && self.sparks_thunk.val() && !self.is_far.val())
            {
                self.has_any.d.next = true;
            }
        }
    }
}
