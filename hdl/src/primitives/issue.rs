//! Joins the units to the rest of the core: issues the template's operation, and returns results.

use reduceron_formats::Config;
use rust_hdl::prelude::*;

use super::Units;
use crate::control::PrimitivesToControl;
use crate::load::ArrayLoad;
use crate::ports::BusPort;
use crate::templates::DecodedTemplate;
use crate::wires::{AtomBits, HeapAddress, Mode, StepControl, bundle};

bundle! {
    PrimitivesToDatapath drives {
        /// Of the unit that the mode, or else the template, waits for.
        result: AtomBits,
    }
    DatapathToPrimitives drives {
        /// The operands of ALU 0, which are also those of a unit.
        a: AtomBits,
        b: AtomBits,
        /// The node that the collector is looking at, which may be an array's handle.
        visited: HeapAddress,
    }
}

#[derive(Default, LogicBlock)]
pub struct Primitives {
    pub clock: Signal<In, Clock>,
    pub step: Signal<In, StepControl>,
    pub template: Signal<In, DecodedTemplate>,
    pub load: Signal<In, ArrayLoad>,
    /// The collector marks `datapath.visited`.
    pub marking: Signal<In, Bit>,
    /// The program wants a collection, to learn which arrays are dead.
    pub asks_collection: Signal<Out, Bit>,
    pub control: PrimitivesToControl,
    pub datapath: PrimitivesToDatapath,
    pub bus: BusPort,
    units: Units,
}

impl Primitives {
    pub fn new(config: &Config) -> Self {
        Self {
            units: Units::new(config.arithmetic, config.arrays),
            ..Default::default()
        }
    }
}

impl Logic for Primitives {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        clock!(self, clock, units);
        self.units.enable.next = self.step.val().enable;
        self.units.reset.next = self.step.val().reset;
        self.units.start.next = self.control.runs.val() && self.template.val().start;
        self.units.start_wide.next = self.control.runs.val() && !self.template.val().start;
        self.units.op.next = self.template.val().unit_op;
        self.units.a.next = self.datapath.a.val().get_value_payload();
        self.units.b.next = self.datapath.b.val().get_value_payload();
        self.units.a_kind.next = self.datapath.a.val().get_value_code();
        self.units.b_kind.next = self.datapath.b.val().get_value_code();

        self.units.select.next = self.template.val().unit;
        if self.control.state.val().mode == Mode::Waiting {
            self.units.select.next = self.control.state.val().unit;
        }
        self.control.done.next = self.units.done.val();
        self.datapath.result.next = 0.into();
        self.datapath.result.next.set_value_payload(self.units.result.val());
        self.datapath.result.next.set_value_code(self.units.result_kind.val());

        self.control.faults.next.wrong_operand = self.units.wrong_kind.val();
        self.control.faults.next.division_by_zero = self.units.division_by_zero.val();
        self.control.faults.next.out_of_range = self.units.out_of_range.val();
        self.control.faults.next.unmapped = self.units.bus_valid.val() && self.bus.unmapped.val();
        self.control.faults.next.end_of_input = self.units.bus_valid.val() && self.bus.end_of_input.val();

        // The whole machine waits for the bus, so a slow device changes no count of cycles.
        self.control.ready.next = self.bus.ready.val() || !self.units.bus_valid.val();
        self.bus.valid.next = self.control.may_use_bus.val() && self.units.bus_valid.val();
        self.bus.write.next = self.units.bus_write.val();
        self.bus.address.next = self.units.bus_address.val();
        self.bus.write_data.next = self.units.bus_write_data.val();
        self.units.bus_ready.next = self.bus.ready.val();
        self.units.bus_read_data.next = self.bus.read_data.val();

        self.asks_collection.next = self.units.asks_collection.val();
        self.units.marking.next = self.marking.val();
        self.units.mark_address.next = self.datapath.visited.val().to_bits();
        self.units.array_load.next = self.load.val().write;
        self.units.array_load_address.next = self.load.val().address;
        self.units.array_load_data.next = self.load.val().data;
        self.units.array_load_is_float.next = self.load.val().is_float;
    }
}
