//! The multi-step units. `UnitOp::compute` says what they give, and `Arithmetic::latency_on` when.

mod arrays;
mod bus;
mod float;
mod integer;
mod issue;
mod leading_zeros;
mod setting;
mod timer;
mod units;
mod wide;

#[cfg(test)]
mod operands;
#[cfg(test)]
mod testbench;
#[cfg(test)]
mod verilated;

pub(crate) use issue::{DatapathToPrimitives, Primitives, PrimitivesToDatapath};
pub use setting::Setting;
pub use units::Units;
