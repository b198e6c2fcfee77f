//! From Verilog to a programmed FPGA, through outside tools.

mod bitstream;
mod check;
mod directory;
mod flash;
mod report;
mod route;
mod swap;
mod synth;
pub mod tools;

pub use bitstream::{bitstream_name, build};
pub use check::check;
pub use directory::{BuildDirectory, Event};
pub use flash::{Chip, Memory, flash};
pub use report::Report;
pub use route::Effort;
