//! The serial protocol: its codes, which the RTL shares, and the host's coding of them.
//!
//! `docs/serial-protocol.md` describes it.

mod frames;
mod identity;
mod requests;

pub use frames::*;
pub use identity::*;
pub use requests::*;

/// A byte below 0x80 shifts this many bits into the loader's word.
pub const DIGIT_BITS: usize = 7;

/// The high half of a byte to the board. Its low half ends the word that the digits began.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    /// Writes the word, and moves to the next column.
    Write = 0x8,
    /// Moves to a target, a column and an address, which fill the word from its low end.
    Seek = 0x9,
    /// Moves to a line of far memory. Until the next `Seek`, each four words fill a line.
    Far = 0xa,
    Spine = 0xb,
    /// Four bits of the checksum.
    Check = 0xc,
    /// Asks for the identity. The word seeds the checksum of the board's frames.
    Hello = 0xd,
    /// Queues a byte, or [`END_OF_INPUT`], for the program. With [`REPLY`] it answers a load instead.
    Input = 0xe,
    /// The whole byte is a [`Control`], which no checksum covers.
    Control = 0xf,
}

/// UTF-8 has none of these bytes, so typing at a terminal cannot send one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    /// Resets the core and begins a transfer, from any state.
    Stop = 0xf5,
    /// Ends a transfer, and runs the program if the checksum is right.
    Start = 0xfa,
    /// Asks for a [`Kind::Status`] frame.
    Ping = 0xf6,
    /// Ends a run as if its input had ended. Unlike `Stop`, it leaves the counters to be reported.
    Halt = 0xf9,
}

/// Where the word of a [`Command::Seek`] has the column and the address.
pub const SEEK_COLUMN: usize = 2;
pub const SEEK_ADDRESS: usize = 8;

pub const END_OF_INPUT: u32 = 0x100;
pub const REPLY: u32 = 0x200;
/// The reply that a program loads as -1. Arguments are UTF-8, which never has this byte.
pub const END_OF_ARGUMENTS: u8 = 0xff;

/// A [`Kind::Device`] frame has how far an address is above this one, and this flag for a store.
pub const FIRST_HOST_DEVICE: u32 = reduceron_formats::address::INPUT_ENDED;
pub const DEVICE_STORE: u8 = 8;

/// What a frame from the board carries. Any two codes differ in at least two bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The next `Output` or `Took` is the byte of an access to one of the host's devices.
    Device = 0x0,
    Identity = 0x3,
    /// [`LOADING`], [`RUNNING`], or zero after a refused transfer.
    Status = 0x5,
    Output = 0x6,
    Result = 0x9,
    /// The program is waiting for input and none is queued, unless this has [`GOES_ON`].
    Waiting = 0xa,
    /// The program read this byte.
    Took = 0xc,
    Report = 0xf,
}

/// The program has looked for input without waiting. It is said once, for the host to start sending.
pub const GOES_ON: u8 = 1;

pub const LOADING: u8 = 1;
pub const RUNNING: u8 = 2;

/// The frames in an identity, and in a report.
pub const RECORD_BYTES: usize = 96;

/// A report is the core's counter words, and then copies of a word that has the stop code here and
/// the template below it.
pub const STOP_CODE_SHIFT: usize = 16;

/// Covers a program.
pub const PROGRAM_CRC: crc::Algorithm<u32> = crc::CRC_32_ISO_HDLC;
/// Covers everything that the board sends after [`Command::Hello`].
pub const FRAME_CRC: crc::Algorithm<u16> = crc::CRC_16_ARC;
