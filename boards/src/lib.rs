//! The Reduceron on a board: the hardware around the core, and the protocol that it speaks.
//!
//! Three crates in this folder build on this one. `flow` turns the design into a bitstream, `host`
//! runs programs on a board, and `simulator` stands in for a board.

mod memory_files;
mod part;
pub mod protocol;
pub mod rtl;
mod sources;

pub use memory_files::{MemoryFile, boot_rom, hex_files, memory_files};
pub use part::{Capacity, Family, check, check_wiring, speed_grade};
pub use sources::{Sources, TOP_MODULE, TextFile};
