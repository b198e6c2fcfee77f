//! The hardware around the core.
//!
//! ```text
//!            ┌────────────────────── Shell ───────────────────────┐
//! serial in ─┼▶ Receiver ─▶ BootRom ─▶ Loader ─────────── load, run ┼▶ ┌──────┐
//!            │                 │         └▶ InputQueue ─▶ Devices ◀┼▶ │ Core │
//!            │                 ▼ identity                    │     │  │      │
//! serial out◀┼─ Framer ◀─── Reporter ◀───────────────────────┴─────┼─ └──────┘
//!            └────────────────────────────────────────────────────┘
//! ```
//!
//! [`Top`] adds the PLL, the reset, the pins, their pads and any [`FarMemory`].

mod boot_rom;
mod crc;
mod devices;
mod framer;
mod gpio;
mod input_queue;
mod loader;
mod pll;
mod ports;
mod reporter;
mod sdram;
mod shell;
mod timer;
mod top;
mod uart;

pub use boot_rom::BOOT_FILE;
pub use loader::Loader;
pub use pll::{CHIP_LEAD_NS, Clocking, clock_rate};
pub use sdram::FarMemory;
pub use shell::Shell;
pub use top::{RESET_HOLD_CLOCKS, Top};
pub use uart::{clocks_per_bit, quicken_line};
