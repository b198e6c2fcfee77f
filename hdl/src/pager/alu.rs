//! The pager's registers and its ALU.

use reduceron_formats::{BITMAP_SPAN, Config, LINE_FIELDS, bits_for};
use reduceron_microcode::{Instruction, Op, Source};
use rust_hdl::prelude::*;

use super::LINE_BITS;
use super::homes::HomesStatus;
use super::line::{HEADER_BITS, LineHeader};
use crate::memory::RegisterFile;
use crate::optional::Optional;
use crate::wires::{
    ADDRESS_BITS, AtomBits, COUNT_BITS, Count, Index, Kind, Setting, WithId, mask, number, several,
};

const SPAN_BITS: usize = bits_for(BITMAP_SPAN);
const ONES_BITS: usize = SPAN_BITS + 1;

#[derive(Default, LogicBlock)]
pub struct Alu {
    pub clock: Signal<In, Clock>,
    pub instruction: Signal<In, Instruction>,
    /// The instruction takes effect in this clock.
    pub executes: Signal<In, Bit>,
    pub last: Signal<In, AtomBits>,
    pub header: Signal<In, LineHeader>,
    pub fields: Vec<Signal<In, AtomBits>>,
    pub value: Signal<In, AtomBits>,
    pub homes: Signal<In, HomesStatus>,
    pub static_nodes: Signal<In, Index>,
    pub frames: Signal<In, Count>,
    pub updates: Signal<In, Count>,
    /// With several cores, it takes the place of `Source::Empty`.
    pub port: Optional<Signal<In, AtomBits>>,
    pub result: Signal<Out, AtomBits>,
    pub first_operand: Signal<Out, AtomBits>,
    pub takes_cell: Signal<Out, Bit>,

    header_bits: Signal<Local, Bits<HEADER_BITS>>,
    bit: Signal<Local, Bits<1>>,
    ones: Signal<Local, Bits<ONES_BITS>>,
    first: Signal<Local, AtomBits>,
    a: Signal<Local, Bits<32>>,
    b: Signal<Local, Bits<32>>,
    addend: Signal<Local, Bits<32>>,
    carry: Signal<Local, Bits<1>>,
    computed: Signal<Local, AtomBits>,
    registers: RegisterFile<AtomBits>,
    thunk: WithId,
    one: Setting<Bits<32>>,
    span_bits: Setting<Bits<3>>,
    far: Setting<Bits<2>>,
}

impl Alu {
    pub fn new(config: &Config) -> Self {
        Self {
            fields: several(LINE_FIELDS),
            port: Optional::new(config.has_several_cores(), Signal::default),
            thunk: WithId::new(&config.geometry),
            one: number(1),
            span_bits: number(SPAN_BITS),
            far: mask(2),
            ..Default::default()
        }
    }
}

impl Logic for Alu {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        clock!(self, clock, registers);
        self.registers.address_a.next = self.instruction.val().a_register;
        self.registers.address_b.next = self.instruction.val().second.get_bits::<4>(0);
        self.thunk.id.next = self.header.val().id;
        self.thunk.address.next = self.last.val().get_value_address();
        self.header_bits.next = self.header.val().into();
        self.ones.next = 0.into();
        for i in 0..32 {
            self.bit.next = self.last.val().get_value_payload().get_bit(i).into();
            self.ones.next = self.ones.val() + bit_cast::<ONES_BITS, 1>(self.bit.val());
        }

        self.takes_cell.next = self.instruction.val().source == Source::NextCell;
        self.first.next = 0.into();
        match self.instruction.val().source {
            Source::Last => self.first.next = self.last.val(),
            Source::Register => self.first.next = self.registers.data_a.val(),
            Source::Empty => self.first.next = 0.into(),
            Source::Field0 => self.first.next = self.fields[0].val(),
            Source::Field1 => self.first.next = self.fields[1].val(),
            Source::Field2 => self.first.next = self.fields[2].val(),
            Source::Header => self.first.next.set_value_payload(bit_cast::<32, HEADER_BITS>(self.header_bits.val())),
            Source::Value => self.first.next = self.value.val(),
            Source::NextCell => self.first.next.set_value_address(self.homes.val().next_cell),
            Source::Home => self.first.next.set_value_line(self.homes.val().home),
            Source::HeapTop => self.first.next.set_value_line(self.homes.val().heap_top),
            Source::Statics => self.first.next.set_value_payload(bit_cast::<32, ADDRESS_BITS>(self.static_nodes.val())),
            Source::Survivors => self.first.next.set_value_payload(bit_cast::<32, COUNT_BITS>(self.homes.val().survivors)),
            Source::Frames => self.first.next.set_value_payload(bit_cast::<32, COUNT_BITS>(self.frames.val())),
            Source::Updates => self.first.next.set_value_payload(bit_cast::<32, COUNT_BITS>(self.updates.val())),
            Source::Ones => self.first.next.set_value_payload(bit_cast::<32, ONES_BITS>(self.ones.val())),
            Source::Thunk => {
                self.first.next = self.thunk.atom.val();
                self.first.next.set_value_kind(Kind::Pointer);
                self.first.next.set_value_thunk(true);
                self.first.next.set_value_shared(true);
            }
            Source::FarPointer => {
                self.first.next.set_value_line(self.last.val().get_value_line());
                self.first.next.set_value_kind(Kind::Pointer);
                self.first.next.set_value_far(self.far.val());
                self.first.next.set_value_shared(true);
            }
        }
        for _present in 0..self.port.count() {
            if self.instruction.val().source == Source::Empty {
                self.first.next = self.port.val();
            }
        }
        self.first_operand.next = self.first.val();
        self.a.next = self.first.val().get_value_payload();
        self.b.next = bit_cast::<32, LINE_BITS>(self.instruction.val().second);
        if self.instruction.val().takes_register {
            self.b.next = self.registers.data_b.val().get_value_payload();
        }

        self.computed.next = 0.into();
        match self.instruction.val().op {
            Op::Add => self.computed.next = self.first.val(),
            Op::Readdress => {
                self.computed.next = self.first.val();
                self.computed.next.set_value_line(self.b.val().get_bits::<LINE_BITS>(0));
            }
            Op::Subtract => self.computed.next = 0.into(),
            Op::And => self.computed.next.set_value_payload(self.a.val() & self.b.val()),
            Op::Or => self.computed.next.set_value_payload(self.a.val() | self.b.val()),
            Op::Xor => self.computed.next.set_value_payload(self.a.val() ^ self.b.val()),
            Op::BitmapLine => self.computed.next.set_value_payload(
                bit_cast::<32, LINE_BITS>(self.first.val().get_value_line() >> self.span_bits.val()) | self.b.val(),
            ),
            Op::BitmapBit => self.computed.next.set_value_payload(self.one.val() << self.a.val().get_bits::<SPAN_BITS>(0)),
        }
        // One adder serves for both, and its sum passes only the last multiplexer.
        self.addend.next = self.b.val();
        self.carry.next = 0.into();
        if self.instruction.val().op == Op::Subtract {
            self.addend.next = !self.b.val();
            self.carry.next = 1.into();
        }
        if (self.instruction.val().op == Op::Add) || (self.instruction.val().op == Op::Subtract) {
            self.computed.next.set_value_payload(self.a.val() + self.addend.val() + bit_cast::<32, 1>(self.carry.val()));
        }
        self.result.next = self.computed.val();
        self.registers.write.next = self.executes.val() && self.instruction.val().sets_register;
        self.registers.write_address.next = self.instruction.val().result_register;
        self.registers.write_data.next = self.computed.val();
    }
}
