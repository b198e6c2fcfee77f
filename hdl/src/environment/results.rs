//! The ALUs' results, which come too late in a cycle to be steered to the atoms that take them.
//!
//! Each has a register of its own, and replaces its takers' payloads on their way out. That costs no
//! time, because the template and the node are still coming from block RAM.

use reduceron_formats::Geometry;
use rust_hdl::prelude::*;

use crate::wires::{AtomBits, Setting, Takers, mask, several};

#[derive(Default, LogicBlock)]
pub struct Results {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub write: Signal<In, Bit>,
    /// Without `write`: the fields are being rewritten, perhaps from the heap, and are then right as held.
    pub rewrites_fields: Signal<In, Bit>,
    /// These two have one for each ALU.
    pub results: Vec<Signal<In, Bits<32>>>,
    pub takers: Vec<Signal<In, Takers>>,
    /// In the order of [`Takers`].
    pub held: Vec<Signal<In, AtomBits>>,
    pub atoms: Vec<Signal<Out, AtomBits>>,
    atom: Signal<Local, AtomBits>,
    result: Vec<DFF<Bits<32>>>,
    taken_by: Vec<DFF<Takers>>,
    all_but_fields: Setting<Takers>,
}

impl Results {
    pub fn new(geometry: &Geometry) -> Self {
        let (alus, atoms) = (geometry.alus, 1 + geometry.registers + geometry.fields);
        Self {
            results: several(alus),
            takers: several(alus),
            held: several(atoms),
            atoms: several(atoms),
            result: several(alus),
            taken_by: several(alus),
            all_but_fields: mask(1 + geometry.registers),
            ..Default::default()
        }
    }
}

impl Logic for Results {
    #[hdl_gen]
    fn update(&mut self) {
        for alu in 0..self.result.len() {
            self.result[alu].clock.next = self.clock.val();
            self.taken_by[alu].clock.next = self.clock.val();
            self.result[alu].d.next = self.result[alu].q.val();
            self.taken_by[alu].d.next = self.taken_by[alu].q.val();
            if self.write.val() {
                self.result[alu].d.next = self.results[alu].val();
                self.taken_by[alu].d.next = self.takers[alu].val();
            } else if self.rewrites_fields.val() {
                self.taken_by[alu].d.next = self.taken_by[alu].q.val() & self.all_but_fields.val();
            }
            if self.reset.val() {
                self.taken_by[alu].d.next = 0.into();
            }
        }
        for i in 0..self.held.len() {
            self.atom.next = self.held[i].val();
            for alu in 0..self.result.len() {
                if self.taken_by[alu].q.val().get_bit(i) {
                    self.atom.next.set_value_payload(self.result[alu].q.val());
                }
            }
            self.atoms[i].next = self.atom.val();
        }
    }
}

#[cfg(test)]
mod tests {
    use reduceron_formats::{Atom, Config};

    use super::*;
    use crate::testbench::tick;

    #[test]
    fn a_result_stands_in_for_its_takers_until_the_next_write() {
        let mut results = Results::new(&Config::default().geometry);
        let first_three = |results: &Results| [0, 1, 2].map(|i| results.atoms[i].val().0);
        results.held[1].next = AtomBits(Atom::int(5));
        (results.results[0].next, results.takers[0].next) = (7.into(), 0b100.into());
        (results.results[1].next, results.takers[1].next) = (9.into(), 0b001.into());
        results.write.next = true;
        tick!(results);
        assert_eq!(first_three(&results), [9, 5, 7].map(Atom::int));
        (results.write.next, results.takers[0].next) = (false, 0b010.into());
        tick!(results);
        assert_eq!(first_three(&results), [9, 5, 7].map(Atom::int));
        results.reset.next = true;
        tick!(results);
        assert_eq!(first_three(&results), [0, 5, 0].map(Atom::int));
    }
}
