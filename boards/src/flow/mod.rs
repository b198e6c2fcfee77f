//! From Verilog to a programmed FPGA, through outside tools.

mod flash;
mod report;
mod route;
mod step;
mod swap;
mod synth;
pub mod tools;

pub use flash::{Memory, bitstream_part, flash};
pub use report::Report;
pub use step::{Event, Workshop};
pub use synth::{NETLIST_FILE, bitstream_name, build, synthesise};
