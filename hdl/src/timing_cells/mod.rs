//! Timing cells, which tell Yosys's LUT mapper about the delays that it cannot see on the ECP5.
//!
//! The mapper takes block RAM data to be ready at the clock edge, and a wire to a hundred block RAMs to
//! be free. So it may put the most logic on the very signals that come latest. A delay cell is a plain
//! wire that the mapper believes to be slow, and is removed after mapping. The mapper also builds
//! 16-way multiplexers from trees of LUTs, though a tile has one built in, so one cell stands for that.
//!
//! The Verilog uses these cells only when [`DEFINE`] is defined, and means the same without them.

use rust_hdl::prelude::*;

pub const DEFINE: &str = "ECP5_HINTS";
/// The cells with their delays, for `read_verilog -lib -specify` before synthesis.
pub const CELLS: &str = include_str!("cells.v");
/// Puts delay cells in front of each carry cell, for one round of `techmap` before LUTs are mapped.
pub const CARRIES: &str = include_str!("carries.v");
/// What each cell really is, for `techmap` once LUTs are mapped.
pub const MAPPING: &str = include_str!("mapping.v");

const NANOSECOND: &str = "one_nanosecond";

/// Verilog that is `with_cells` if [`DEFINE`] is defined, and `plain` otherwise.
pub(crate) fn either(with_cells: &str, plain: &str) -> String {
    format!("`ifdef {DEFINE}\n{with_cells}\n`else\n{plain}\n`endif\n")
}

/// Declares the wire `name`, which carries `value` through some cells in a row.
fn delayed(cells: &[&str], name: &str, value: &str, width: usize) -> String {
    let range = format!("[{}:0]", width - 1);
    let (mut with_cells, mut last) = (String::new(), value.to_owned());
    for (index, cell) in cells.iter().enumerate() {
        let next = format!("{name}_{index}_later");
        with_cells += &format!("wire {range} {next};\n");
        with_cells += &format!("{cell} {name}_{index}_delay {range} (.a({last}), .y({next}));\n");
        last = next;
    }
    with_cells += &format!("assign {name} = {last};");
    let assigned = either(&with_cells, &format!("assign {name} = {value};"));
    format!("wire {range} {name};\n{assigned}")
}

/// How much of the chip a memory covers, which sets the delay of the wires to and from it.
#[derive(Clone, Copy)]
pub(crate) enum Spread {
    /// A few block RAMs, or registers all over the core.
    Core,
    /// Tens of block RAMs.
    Middle,
    /// The heap, whose block RAMs lie all over the chip.
    Die,
}

impl Spread {
    pub fn of_memory(bits: usize) -> Self {
        match bits > 4 * 18 * 1024 {
            true => Self::Middle,
            false => Self::Core,
        }
    }

    /// Declares the wire `name`, which carries `value` from a block RAM.
    pub fn inward(self, name: &str, value: &str, width: usize) -> String {
        let cells = [
            ["from_block_ram"].as_slice(),
            &vec![NANOSECOND; self as usize],
        ];
        delayed(&cells.concat(), name, value, width)
    }

    /// Declares the wire `name`, which carries `value` to the farthest block RAM.
    ///
    /// These delays are on the low side, because the mapper lets every path grow as long as the
    /// longest that it sees.
    pub fn outward(self, name: &str, value: &str, width: usize) -> String {
        let nanoseconds = match self {
            Self::Core => 2,
            Self::Middle | Self::Die => 3,
        };
        delayed(&vec![NANOSECOND; nanoseconds], name, value, width)
    }
}

/// A wire that is slow because it reaches hundreds of registers.
#[derive(Default, LogicBlock)]
pub struct Broadcast {
    pub source: Signal<In, Bit>,
    pub everywhere: Signal<Out, Bit>,
}

impl Logic for Broadcast {
    fn update(&mut self) {
        self.everywhere.next = self.source.val();
    }

    fn connect(&mut self) {
        self.everywhere.connect();
    }

    fn hdl(&self) -> Verilog {
        let wire = Spread::Core.outward("spread", "source", 1);
        Verilog::Custom(wire + "always @(*) everywhere = spread;")
    }
}
