//! How the timer turns clock cycles into microseconds, in the model and on a board alike.

use std::time::Duration;

use num_integer::gcd;

/// Enough for any PLL's clock, and far finer than an oscillator.
const CLOCK_DIGITS: i32 = 6;

/// So many microseconds pass in so many clock cycles. The fraction is in its lowest terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimerRate {
    pub microseconds: u32,
    /// At most a million.
    pub cycles: u32,
}

impl TimerRate {
    /// The clock must be within [`CLOCK_RANGE_MHZ`](crate::CLOCK_RANGE_MHZ).
    pub fn new(clock_mhz: f64) -> Self {
        let scale = 10_f64.powi(CLOCK_DIGITS - 1 - clock_mhz.log10().floor() as i32);
        let [microseconds, cycles] = [scale, scale * clock_mhz].map(|it| it.round() as u32);
        let common = gcd(microseconds, cycles);
        Self {
            microseconds: microseconds / common,
            cycles: cycles / common,
        }
    }

    /// How long `cycles` take, rounded down.
    pub fn time_of(self, cycles: u64) -> Duration {
        let scaled = u128::from(cycles) * u128::from(self.microseconds);
        Duration::from_nanos((1000 * scaled / u128::from(self.cycles)) as u64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_is_a_million_microseconds_at_any_clock() {
        for mhz in [0.001, 0.032_768, 1.0, 12.0, 16.125, 33.3333, 45.0, 1e5] {
            let second = (mhz * 1e6_f64).round() as u64;
            assert_eq!(TimerRate::new(mhz).time_of(second).as_micros(), 1_000_000);
        }
    }

    #[test]
    fn a_whole_number_of_megahertz_needs_only_a_divider() {
        let rate = TimerRate::new(45.0);
        assert_eq!((rate.microseconds, rate.cycles), (1, 45));
    }
}
