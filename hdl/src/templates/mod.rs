//! Template memory, and the decoding of the current template.
//!
//! On the parallel datapath a comparison ends too late to steer an address. So port 0 fetches the next
//! template and port 1 the side exit's, and a register picks between them in the next step. A step of
//! several clocks knows about the exit in time, and needs only port 0.

mod ram;

use reduceron_formats::{Config, Layout, TransferCode, bits_for};
use rust_hdl::prelude::*;

use crate::control::TemplatesToControl;
use crate::load::TemplateLoad;
use crate::ports::Line;
use crate::wires::{
    AtomBits, ConstructorId, ID_BITS, Id, IdMask, Kind, Offset, Row, Setting, TemplateId, WithId,
    mask, number, offset,
};

pub use ram::{TEMPLATES_FILE, TemplateRam, template_columns, templates_hex};

/// The fields of a template that steer the machine, which [`Layout`] explains. The datapath takes the
/// operands straight from the [`Row`].
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct DecodedTemplate {
    /// The row holds another template than the one that was fetched, so the rest means nothing.
    pub is_missing: Bit,
    pub guard: ConstructorId,
    pub integers: Bits<16>,
    pub slow_path: TemplateId,
    pub uses_value: Bit,
    pub start: Bit,
    pub unit_op: Bits<5>,
    pub exit: TemplateId,
    /// These five say which transfer ends the template. If none is set, it fails.
    pub finishes: Bit,
    pub jumps: Bit,
    pub awaits: Bit,
    pub evaluates: Bit,
    pub constructs: Bit,
    pub target: Id,
    pub wide: Bit,
    pub unit: Bits<4>,
    pub new_frame: Bit,
    pub callers_frame: Bit,
    pub table: TemplateId,
    pub any: Bit,
    pub saved: Bits<4>,
    pub value_source: Bits<5>,
    pub lane_0: Bit,
    pub lane_1: Bit,
}

#[derive(Default, LogicBlock)]
pub struct Templates {
    pub clock: Signal<In, Clock>,
    pub enable: Signal<In, Bit>,
    pub control: TemplatesToControl,
    pub load: Signal<In, TemplateLoad>,
    /// The pager writes `line` to the parts of the current template's row that this has a bit for.
    pub filled_parts: Signal<In, Bits<4>>,
    pub line: Signal<In, Line>,
    pub row: Signal<Out, Row>,
    pub template: Signal<Out, DecodedTemplate>,
    /// The value that the template returns, if it constructs.
    pub constructor: Signal<Out, AtomBits>,
    transfer: Signal<Local, Bits<3>>,
    ram: TemplateRam,
    returned: WithId,

    tag_at: Offset,
    tag_mask: IdMask,
    row_bits: Setting<Bits<4>>,
    guard_at: Offset,
    integers_at: Offset,
    slow_path_at: Offset,
    uses_value_at: Offset,
    start_at: Offset,
    unit_op_at: Offset,
    exit_at: Offset,
    transfer_at: Offset,
    target_at: Offset,
    wide_at: Offset,
    unit_at: Offset,
    new_frame_at: Offset,
    callers_frame_at: Offset,
    table_at: Offset,
    any_at: Offset,
    saved_at: Offset,
    value_at: Offset,
    lane_at: Vec<Offset>,
    id_mask: IdMask,
    integers_mask: Setting<Bits<16>>,
    saved_mask: Setting<Bits<4>>,
    source_mask: Setting<Bits<5>>,
    finish_code: Setting<Bits<3>>,
    jump_code: Setting<Bits<3>>,
    await_code: Setting<Bits<3>>,
    evaluate_code: Setting<Bits<3>>,
    construct_code: Setting<Bits<3>>,
    /// Port 1 fetches the side exit.
    _exit_port: bool,
    _wide_unit: bool,
}

impl Templates {
    pub fn new(config: &Config, built_in: Option<&[Vec<bool>]>) -> Self {
        let geometry = &config.geometry;
        let layout = Layout::new(geometry);
        let fixed = [layout.unit_op, layout.transfer, layout.unit].map(|field| field.width);
        assert_eq!(fixed, [5, 3, 3], "`DecodedTemplate` has these widths");
        Self {
            ram: TemplateRam::new(geometry, built_in),
            returned: WithId::new(geometry),
            tag_at: offset(layout.tag),
            tag_mask: mask(layout.tag.width),
            row_bits: number(bits_for(geometry.templates)),
            guard_at: offset(layout.guard),
            integers_at: offset(layout.integers),
            slow_path_at: offset(layout.slow_path),
            uses_value_at: offset(layout.uses_value),
            start_at: offset(layout.start),
            unit_op_at: offset(layout.unit_op),
            exit_at: offset(layout.exit),
            transfer_at: offset(layout.transfer),
            target_at: offset(layout.target),
            wide_at: offset(layout.wide),
            unit_at: offset(layout.unit),
            _wide_unit: config.arithmetic.has_wide_unit(),
            new_frame_at: offset(layout.new_frame),
            callers_frame_at: offset(layout.callers_frame),
            table_at: offset(layout.table),
            any_at: offset(layout.any),
            saved_at: offset(layout.saved),
            value_at: offset(layout.value.source),
            lane_at: layout
                .lanes
                .iter()
                .map(|lane| offset(lane.enable))
                .collect(),
            id_mask: mask(geometry.id_bits()),
            integers_mask: mask(layout.integers.width),
            saved_mask: mask(layout.saved.width),
            source_mask: mask(layout.value.source.width),
            finish_code: number(TransferCode::Finish as usize),
            jump_code: number(TransferCode::Jump as usize),
            await_code: number(TransferCode::Await as usize),
            evaluate_code: number(TransferCode::Evaluate as usize),
            construct_code: number(TransferCode::Construct as usize),
            _exit_port: config.clocks_per_step == 1,
            ..Default::default()
        }
    }
}

impl Logic for Templates {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        clock!(self, clock, ram);
        self.row.next = self.ram.row_0.val();
        for _two_ports in 0..(self._exit_port as usize) {
            if self.control.exited.val() {
                self.row.next = self.ram.row_1.val();
            }
        }

        // These two matter only to a delivered value. A side exit delivers none, so they can come
        // straight from port 0, which is quicker.
        self.template.next.uses_value = self.ram.row_0.val().get_bit(self.uses_value_at.val().index());
        self.template.next.guard =
            (self.ram.row_0.val().get_bits::<ID_BITS>(self.guard_at.val().index()) & self.id_mask.val()).into();

        self.template.next.is_missing = ((self.row.val().get_bits::<ID_BITS>(self.tag_at.val().index())
            ^ (self.control.current.val().to_bits() >> self.row_bits.val())) & self.tag_mask.val()).any();
        self.template.next.slow_path =
            (self.row.val().get_bits::<ID_BITS>(self.slow_path_at.val().index()) & self.id_mask.val()).into();
        self.template.next.exit =
            (self.row.val().get_bits::<ID_BITS>(self.exit_at.val().index()) & self.id_mask.val()).into();
        self.template.next.target =
            self.row.val().get_bits::<ID_BITS>(self.target_at.val().index()) & self.id_mask.val();
        self.template.next.table =
            (self.row.val().get_bits::<ID_BITS>(self.table_at.val().index()) & self.id_mask.val()).into();
        self.template.next.integers =
            self.row.val().get_bits::<16>(self.integers_at.val().index()) & self.integers_mask.val();
        self.template.next.saved =
            self.row.val().get_bits::<4>(self.saved_at.val().index()) & self.saved_mask.val();
        self.template.next.value_source =
            self.row.val().get_bits::<5>(self.value_at.val().index()) & self.source_mask.val();
        self.template.next.unit_op =
            self.row.val().get_bits::<5>(self.unit_op_at.val().index());
        self.template.next.unit =
            bit_cast::<4, 3>(self.row.val().get_bits::<3>(self.unit_at.val().index()));
        for _present in 0..(self._wide_unit as usize) {
            self.template.next.unit = bit_cast::<4, 3>(self.row.val().get_bits::<3>(self.unit_at.val().index()))
                .replace_bit(3, self.row.val().get_bit(self.wide_at.val().index()));
        }
        self.template.next.start = self.row.val().get_bit(self.start_at.val().index());
        self.template.next.wide = self.row.val().get_bit(self.wide_at.val().index());
        self.template.next.new_frame = self.row.val().get_bit(self.new_frame_at.val().index());
        self.template.next.callers_frame = self.row.val().get_bit(self.callers_frame_at.val().index());
        self.template.next.any = self.row.val().get_bit(self.any_at.val().index());
        self.transfer.next = self.row.val().get_bits::<3>(self.transfer_at.val().index());
        self.template.next.finishes = self.transfer.val() == self.finish_code.val();
        self.template.next.jumps = self.transfer.val() == self.jump_code.val();
        self.template.next.awaits = self.transfer.val() == self.await_code.val();
        self.template.next.evaluates = self.transfer.val() == self.evaluate_code.val();
        self.template.next.constructs = self.transfer.val() == self.construct_code.val();
        self.template.next.lane_0 = self.row.val().get_bit(self.lane_at[0].val().index());
        self.template.next.lane_1 = false;
        for i in 1..self.lane_at.len() {
            self.template.next.lane_1 = self.row.val().get_bit(self.lane_at[i].val().index());
        }

        self.returned.id.next = self.template.val().target;
        self.returned.address.next = 0.into();
        self.constructor.next = self.returned.atom.val();
        self.constructor.next.set_value_kind(Kind::Constructor);
        self.constructor.next.set_value_wide(self.template.val().wide);

        self.ram.enable.next = self.enable.val();
        self.ram.address_0.next = self.control.fetch.val();
        // This does not read `template.exit`, or Verilator would see a loop through the control.
        for _one_port in 0..(!self._exit_port as usize) {
            if self.control.takes_exit.val() {
                self.ram.address_0.next =
                    (self.ram.row_0.val().get_bits::<ID_BITS>(self.exit_at.val().index()) & self.id_mask.val()).into();
            }
        }
        self.ram.address_1.next = self.template.val().exit;
        if self.load.val().write {
            self.ram.address_1.next = self.load.val().address;
        } else if self.filled_parts.val().any() {
            self.ram.address_1.next = self.control.current.val();
        }
        self.ram.filled_parts.next = self.filled_parts.val();
        self.ram.line.next = self.line.val();
        self.ram.write.next = self.load.val().write;
        self.ram.column.next = self.load.val().column;
        self.ram.data.next = self.load.val().data;
    }
}
