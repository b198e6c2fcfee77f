//! The array unit. `ArrayMemory` is its specification.

mod store;

use reduceron_formats::{
    Arithmetic, ArraySizes, AtomKind, Unit, UnitOp, array_address, array_atom,
};
use rust_hdl::prelude::*;

use self::store::ArrayStore;
use super::setting::{OpSet, Setting, kind_code, ops};
use super::timer::{Command, Timer};

/// The step after `start` looks up the handle, checks the index, and addresses the element.
#[derive(Default, LogicBlock)]
pub struct ArrayUnit {
    pub clock: Signal<In, Clock>,
    pub command: Signal<In, Command>,
    /// The operands come in the step after `start`, and the next three outputs are for that step too.
    pub a: Signal<In, Bits<32>>,
    pub b: Signal<In, Bits<32>>,
    pub b_is_float: Signal<In, Bit>,
    pub not_an_array: Signal<Out, Bit>,
    pub out_of_range: Signal<Out, Bit>,
    pub asks_collection: Signal<Out, Bit>,
    pub done: Signal<Out, Bit>,
    pub result: Signal<Out, Bits<32>>,
    pub kind: Signal<Out, Bits<2>>,
    pub marking: Signal<In, Bit>,
    pub mark_address: Signal<In, Bits<16>>,
    pub load: Signal<In, Bit>,
    pub load_address: Signal<In, Bits<16>>,
    pub load_data: Signal<In, Bits<32>>,
    pub load_is_float: Signal<In, Bit>,
    timer: Timer,
    store: ArrayStore,
    /// The word that the store is reading is the result.
    takes_word: DFF<Bit>,
    answer: DFF<Bits<32>>,
    answer_kind: DFF<Bits<2>>,
    index_ops: OpSet,
    length_ops: OpSet,
    at_ops: OpSet,
    peek_ops: OpSet,
    poke_ops: OpSet,
    /// The payload of a pointer to an array, with its address left zero.
    array_hint: Setting<Bits<32>>,
    first_mark: Setting<Bits<16>>,
    integer_kind: Setting<Bits<2>>,
    float_kind: Setting<Bits<2>>,
    pointer_kind: Setting<Bits<2>>,
}

impl ArrayUnit {
    pub fn new(arithmetic: Arithmetic, sizes: ArraySizes) -> Self {
        Self {
            timer: Timer::new(arithmetic, Unit::Arrays),
            store: ArrayStore::new(sizes),
            index_ops: ops(&[UnitOp::ArrayIndex]),
            length_ops: ops(&[UnitOp::ArrayLength]),
            at_ops: ops(&[UnitOp::ArrayAt]),
            peek_ops: ops(&[UnitOp::ArrayPeek]),
            poke_ops: ops(&[UnitOp::ArrayPoke]),
            array_hint: Setting::new(array_atom(0).payload().to_bits()),
            first_mark: Setting::new(array_address::MARKS.to_bits()),
            integer_kind: kind_code(AtomKind::Int),
            float_kind: kind_code(AtomKind::Float),
            pointer_kind: kind_code(AtomKind::Pointer),
            ..Default::default()
        }
    }
}

impl Logic for ArrayUnit {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, timer, store);
        dff_setup!(self, clock, takes_word, answer, answer_kind);
        self.timer.command.next = self.command.val();
        self.timer.steps_saved.next = 0.into();
        self.done.next = self.timer.done.val();
        self.result.next = self.answer.q.val();
        self.kind.next = self.answer_kind.q.val();

        self.store.marking.next = self.marking.val();
        self.store.mark_address.next = self.mark_address.val();
        self.store.read.next = self.command.val().enable;
        self.store.offset.next = self.b.val().get_bits::<16>(0);
        self.store.indexes.next =
            self.timer.first.val() & self.index_ops.val().get_bit(self.timer.op.val().index());
        self.store.write.next = self.load.val()
            | (self.command.val().enable
                & self.timer.first.val()
                & self.poke_ops.val().get_bit(self.timer.op.val().index()));
        self.store.address.next = self.a.val().get_bits::<16>(0);
        self.store.write_data.next = self.b.val();
        self.store.write_is_float.next = self.b_is_float.val();
        if self.load.val() {
            self.store.address.next = self.load_address.val();
            self.store.write_data.next = self.load_data.val();
            self.store.write_is_float.next = self.load_is_float.val();
        }

        self.asks_collection.next = self.timer.first.val()
            & self.poke_ops.val().get_bit(self.timer.op.val().index())
            & (self.a.val().get_bits::<16>(0) == self.first_mark.val());
        self.not_an_array.next = false;
        self.out_of_range.next = false;
        if self.timer.first.val() {
            if self.index_ops.val().get_bit(self.timer.op.val().index()) {
                self.not_an_array.next = !self.store.is_handle.val();
                self.out_of_range.next = self.b.val().get_bits::<16>(16).any()
                    | (self.b.val().get_bits::<16>(0) >= self.store.length.val());
            } else if self.length_ops.val().get_bit(self.timer.op.val().index()) {
                self.not_an_array.next = !self.store.is_handle.val();
            }
        }

        if self.command.val().enable & self.timer.first.val() {
            self.takes_word.d.next = !self.store.in_descriptors.val()
                | self.index_ops.val().get_bit(self.timer.op.val().index());
            self.answer.d.next = 0.into();
            self.answer_kind.d.next = self.integer_kind.val();
            if self.length_ops.val().get_bit(self.timer.op.val().index()) {
                self.answer.d.next = bit_cast::<32, 16>(self.store.length.val());
            } else if self.peek_ops.val().get_bit(self.timer.op.val().index()) {
                self.answer.d.next = bit_cast::<32, 16>(self.store.entry.val());
            } else if self.at_ops.val().get_bit(self.timer.op.val().index()) {
                self.answer.d.next =
                    self.array_hint.val() | bit_cast::<32, 16>(self.store.handle.val());
                self.answer_kind.d.next = self.pointer_kind.val();
            }
        } else if self.command.val().enable & self.timer.running.val() & self.takes_word.q.val() {
            self.answer.d.next = self.store.word.val();
            if self.store.word_is_float.val() {
                self.answer_kind.d.next = self.float_kind.val();
            }
        }
    }
}

#[cfg(test)]
mod tests;
