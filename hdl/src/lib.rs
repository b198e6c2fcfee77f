//! The Reduceron core, in rust-hdl. `machine.rs` wires the boxes together, and the model in
//! `reduceron-sim` says what they do in each step.

// `#[hdl_gen]` has no iterators.
#![allow(clippy::needless_range_loop)]

mod allocator;
mod collector;
mod control;
mod cores;
mod counters;
mod datapath;
mod load;
mod machine;
mod memory;
mod optional;
mod pager;
pub mod ports;
pub mod primitives;
mod spine;
mod stack;
mod templates;
#[cfg(test)]
mod testbench;
pub mod timing_cells;
mod verilog;
mod wires;
mod wishbone;

pub use counters::{COUNTER_WORDS, counters_from_words};
pub use load::{heap_words, load_words, template_rows, template_words};
pub use machine::Core;
pub use memory::{AsyncRam, DualRam};
pub use optional::Optional;
pub use templates::{TEMPLATES_FILE, templates_hex};
pub use verilog::{
    CORE_MODULE, HAND_WRITTEN, InnerReader, InnerSignal, Meaning, VerilogError, VerilogOptions,
    VerilogPort, inner_signals, print_core, print_verilog, print_wishbone_core, verilog_ports,
    without_header,
};
pub use wires::{Setting, mask, number};
pub use wishbone::{WishboneCore, WishbonePort};
