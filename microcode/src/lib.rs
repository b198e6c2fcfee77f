//! The pager's instructions and its program.
//!
//! The pager is a small microprogrammed machine inside the core. When reduction needs something from
//! far memory, or room on the chip, the core pauses and the pager runs one of the routines in
//! `program/`. The model and the RTL run the same instructions, so each algorithm is written once.

mod assembler;
mod extension;
mod instruction;
mod program;

pub use assembler::{MAX_INSTRUCTIONS, Program, Task};
pub use extension::*;
pub use instruction::*;
