//! Counts microseconds.

use reduceron_formats::{TimerRate, bits_for};
use reduceron_hdl::{Setting, mask, number};
use rust_hdl::prelude::*;

/// Holds any rate's cycles, and a sign.
type Credit = Bits<21>;

/// A clock lasts some whole microseconds, usually none, and a fraction of one. Each clock takes its
/// fraction from `credit`, and an overdraft is repaid by counting one more microsecond.
#[derive(Default, LogicBlock)]
pub struct Timer {
    pub clock: Signal<In, Clock>,
    /// The count is 0 while this is low.
    pub run: Signal<In, Bit>,
    pub microseconds: Signal<Out, Bits<32>>,
    change: Signal<Local, Credit>,
    count: DFF<Bits<32>>,
    credit: DFF<Credit>,
    whole: Setting<Bits<32>>,
    whole_and_one: Setting<Bits<32>>,
    first_credit: Setting<Credit>,
    /// What a clock adds to `credit`, in two's complement, without a repayment and with one.
    spending: Setting<Credit>,
    repaying: Setting<Credit>,
    sign: Setting<Bits<5>>,
    credit_mask: Setting<Credit>,
}

impl Timer {
    pub fn new(rate: TimerRate) -> Self {
        let (microseconds, cycles) = (rate.microseconds as usize, rate.cycles as usize);
        let (whole, fraction) = (microseconds / cycles, microseconds % cycles);
        let sign = bits_for(cycles);
        let modulus = 2 << sign;
        Self {
            whole: number(whole),
            whole_and_one: number(whole + 1),
            first_credit: number(cycles - 1),
            spending: number((modulus - fraction) % modulus),
            repaying: number(cycles - fraction),
            sign: number(sign),
            credit_mask: mask(sign + 1),
            ..Default::default()
        }
    }
}

impl Logic for Timer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, count, credit);
        self.microseconds.next = self.count.q.val();
        self.change.next = self.spending.val();
        self.count.d.next = self.count.q.val() + self.whole.val();
        if self.credit.q.val().get_bit(self.sign.val().index()) {
            self.change.next = self.repaying.val();
            self.count.d.next = self.count.q.val() + self.whole_and_one.val();
        }
        self.credit.d.next = (self.credit.q.val() + self.change.val()) & self.credit_mask.val();
        if !self.run.val() {
            self.count.d.next = 0.into();
            self.credit.d.next = self.first_credit.val();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_keeps_within_a_clock_of_the_models_time() {
        for mhz in [0.032_768, 0.5, 1.0, 1.5, 12.0, 16.0, 16.125, 45.0, 99.9999] {
            let rate = TimerRate::new(mhz);
            let mut timer = Timer::new(rate);
            for cycle in 0..2000_u64 {
                timer.run.next = cycle > 0;
                for edge in [false, true] {
                    timer.clock.next = edge.into();
                    assert!(simulate(&mut timer, 20));
                }
                let [last, now] =
                    [cycle.saturating_sub(1), cycle].map(|it| rate.time_of(it).as_micros());
                let count = timer.microseconds.val().to_u128();
                assert!((last..=now).contains(&count), "{mhz} MHz, cycle {cycle}");
            }
        }
    }
}
