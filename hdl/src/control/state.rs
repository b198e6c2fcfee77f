//! The control registers.
//!
//! A comparison ends too late to steer them. So they are written as if there were no side exit, and
//! `exited` corrects them on the way out.

use rust_hdl::prelude::*;

use crate::templates::Orders;
use crate::wires::{Id, Mode, Now, Setting};

#[derive(Default, LogicBlock)]
pub struct State {
    pub clock: Signal<In, Clock>,
    pub enable: Signal<In, Bit>,
    pub reset: Signal<In, Bit>,
    pub following: Signal<In, Now>,
    pub orders: Signal<In, Orders>,
    pub runs: Signal<In, Bit>,
    pub exits: Signal<In, Bit>,
    pub now: Signal<Out, Now>,
    pub exited: Signal<Out, Bit>,
    held: DFF<Now>,
    took_exit: DFF<Bit>,
    exit_target: DFF<Id>,
    exit_keeps_frame: DFF<Bit>,
    at_start: Setting<Now>,
}

impl Logic for State {
    #[hdl_gen]
    fn update(&mut self) {
        self.exited.next = self.took_exit.q.val();
        self.now.next = self.held.q.val();
        if self.took_exit.q.val() {
            self.now.next.template = self.exit_target.q.val();
            self.now.next.unboxed = false;
            self.now.next.just_read = false;
            self.now.next.mode = Mode::Plain;
            if self.exit_keeps_frame.q.val() {
                self.now.next.mode = Mode::Called;
            }
        }

        dff_setup!(self, clock, held, took_exit, exit_target, exit_keeps_frame);
        if self.reset.val() {
            self.held.d.next = self.at_start.val();
            self.took_exit.d.next = false;
        } else if self.enable.val() {
            self.held.d.next = self.following.val();
            self.took_exit.d.next = self.runs.val() && self.exits.val();
            self.exit_target.d.next = self.orders.val().exit;
            self.exit_keeps_frame.d.next = self.orders.val().callers_frame;
        }
    }
}
