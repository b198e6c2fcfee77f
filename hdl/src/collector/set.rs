//! Sets of addresses: the pointers of one node or one frame.

use reduceron_formats::Config;
use rust_hdl::prelude::*;

use crate::wires::{
    AddressMask, AtomBits, HeapAddress, Kind, Setting, Slots, mask, number, several,
};

/// Finds the near pointers among some atoms. A set is a bit for each slot, and an address for each slot.
#[derive(Default, LogicBlock)]
pub struct Pointers {
    pub atoms: Vec<Signal<In, AtomBits>>,
    pub members: Signal<Out, Slots>,
    /// The members whose hints promise a thunk.
    pub thunks: Signal<Out, Slots>,
    pub addresses: Vec<Signal<Out, HeapAddress>>,
    atom: Signal<Local, AtomBits>,
    slot: Vec<Setting<Slots>>,
    address_mask: AddressMask,
    has_far_pointers: Setting<Bit>,
}

fn slots(count: usize) -> Vec<Setting<Slots>> {
    (0..count).map(|slot| number(1 << slot)).collect()
}

impl Pointers {
    pub fn new(atoms: usize, config: &Config) -> Self {
        Self {
            atoms: several(atoms),
            addresses: several(atoms),
            slot: slots(atoms),
            address_mask: mask(config.address_bits()),
            has_far_pointers: Setting::new(config.has_far_memory()),
            ..Default::default()
        }
    }
}

impl Logic for Pointers {
    #[hdl_gen]
    fn update(&mut self) {
        self.members.next = 0.into();
        self.thunks.next = 0.into();
        for i in 0..self.atoms.len() {
            self.atom.next = self.atoms[i].val();
            self.addresses[i].next = self.atom.val().get_value_address() & self.address_mask.val();
            if (self.atom.val().get_value_kind() == Kind::Pointer)
                && !(self.has_far_pointers.val() && self.atom.val().get_value_far().all())
            {
                self.members.next = self.members.val() | self.slot[i].val();
                if self.atom.val().get_value_thunk() {
                    self.thunks.next = self.thunks.val() | self.slot[i].val();
                }
            }
        }
    }
}

/// Takes the first member out of a set.
#[derive(Default, LogicBlock)]
pub struct First {
    pub members: Signal<In, Slots>,
    pub addresses: Vec<Signal<In, HeapAddress>>,
    pub found: Signal<Out, Bit>,
    pub address: Signal<Out, HeapAddress>,
    /// The first member alone, and all the others.
    pub slot: Signal<Out, Slots>,
    pub rest: Signal<Out, Slots>,
    slots: Vec<Setting<Slots>>,
}

impl First {
    pub fn new(size: usize) -> Self {
        Self {
            addresses: several(size),
            slots: slots(size),
            ..Default::default()
        }
    }
}

impl Logic for First {
    #[hdl_gen]
    fn update(&mut self) {
        self.found.next = false;
        self.address.next = 0.into();
        self.slot.next = 0.into();
        self.rest.next = 0.into();
        for i in 0..self.addresses.len() {
            if self.members.val().get_bit(i) && self.found.val() {
                self.rest.next = self.rest.val() | self.slots[i].val();
            } else if self.members.val().get_bit(i) {
                self.found.next = true;
                self.slot.next = self.slots[i].val();
                self.address.next = self.address.val() | self.addresses[i].val();
            }
        }
    }
}
