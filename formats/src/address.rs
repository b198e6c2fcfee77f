//! The addresses that `ld32` and `st32` reach. Any other address is a fault.

/// A store sends its low byte, and a load waits for a byte.
pub const SERIAL: u32 = 0;
/// One bit for each LED. A load reads back the low byte of the last store.
pub const LEDS: u32 = 1;
/// One bit for each button, set while it is pressed. Stores are ignored.
pub const BUTTONS: u32 = 2;
/// Takes the text of `main`'s value, a byte at a time. A load gives 0.
pub const RESULT: u32 = 3;

// The next five give a Haskell program what an operating system would. On a board, `load` does.

/// A load waits for a byte at [`SERIAL`] and leaves it there. It gives 0, or 1 if the input has ended.
pub const INPUT_ENDED: u32 = 0xffff_ff00;
/// A store sends its low byte to standard error.
pub const STANDARD_ERROR: u32 = 0xffff_ff01;
/// A store ends the run without a result. Its low byte is the exit status.
pub const EXIT: u32 = 0xffff_ff02;
/// Loads give the bytes of each argument and then a 0, and -1 after the last. A store starts again.
pub const ARGUMENTS: u32 = 0xffff_ff03;
/// A store adds its low byte to the message of the failure that follows.
pub const MESSAGE: u32 = 0xffff_ff04;

// The next five are the board's own.

/// A load gives an [`InputState`] at once, and takes nothing.
pub const INPUT_WAITING: u32 = 0xffff_ff08;
/// A load gives the microseconds since the program started, which wrap round after 71 minutes.
pub const TIMER: u32 = 0xffff_ff09;
/// A load gives the level on each general-purpose pin. One that nothing drives is pulled high.
/// This and the next two are unmapped on a board without such pins.
pub const PIN_LEVELS: u32 = 0xffff_ff0a;
/// One bit for each pin: the level that it has while it is an output. A load reads it back.
pub const PIN_OUTPUTS: u32 = 0xffff_ff0b;
/// One bit for each pin, set while it is an output. A load reads it back.
pub const PIN_DIRECTIONS: u32 = 0xffff_ff0c;

/// With several cores, a load gives 0 and sparks its second operand. It never reaches the bus.
pub const SPARK: u32 = 0xffff_ff10;

/// What a load from [`SERIAL`] would find.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputState {
    /// It would wait.
    Empty = 0,
    Byte = 1,
    Ended = 2,
}

/// In the result's text, this byte is followed by a float's bits as eight hexadecimal digits.
/// The host replaces all nine by the shortest decimal form.
pub const FLOAT_MARK: u8 = b'#';
