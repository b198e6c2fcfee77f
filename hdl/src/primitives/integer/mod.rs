//! Integer multiplication, shifts and division, each in a small and a quick form.
//!
//! The small ones take their operands in the step of `start`, into the registers that they work
//! in. The quick ones read the operand registers of `Units` a step later.

mod correction;
mod dsp_multiplier;
mod head_start;
mod quick_divider;
mod serial_divider;
mod serial_multiplier;

pub use dsp_multiplier::DspMultiplier;
pub use quick_divider::QuickDivider;
pub use serial_divider::SerialDivider;
pub use serial_multiplier::SerialMultiplier;

#[cfg(test)]
mod tests {
    use reduceron_formats::{Arithmetic, Floats, Multiplier, Unit};

    use crate::primitives::testbench::check_unit;

    fn check(multiplier: Multiplier, unit: Unit, count: usize) {
        let (floats, wide) = (Floats::None, false);
        check_unit(
            Arithmetic {
                multiplier,
                floats,
                wide,
            },
            unit,
            count,
        );
    }

    #[test]
    fn serial_multiplier() {
        check(Multiplier::Serial, Unit::Multiplier, 100);
    }

    #[test]
    fn dsp_multiplier() {
        check(Multiplier::Dsp, Unit::Multiplier, 500);
    }

    #[test]
    fn serial_divider() {
        check(Multiplier::Serial, Unit::Divider, 100);
    }

    #[test]
    fn quick_divider() {
        check(Multiplier::Dsp, Unit::Divider, 200);
    }
}
