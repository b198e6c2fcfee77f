//! One module for each subcommand.

mod bench;
mod check_bitstream;
mod compile;
mod completions;
mod doctor;
mod flash;
mod load;
mod profile;
mod run;
mod sim;
mod study;
mod synth;
mod verilog;
mod virtual_board;

use anyhow::Result;
use clap::Subcommand;

#[derive(Subcommand)]
pub enum Command {
    /// Run a program on the cycle-exact model
    Run(run::Run),
    /// Run a program on the RTL, in lockstep with the model
    Sim(sim::Sim),
    /// Write a program's image, listing or memory contents
    Compile(compile::Compile),
    /// Write a board's Verilog, pin constraints and memory contents
    Verilog(verilog::Verilog),
    /// Build a bitstream
    Synth(synth::Synth),
    /// Check that an ECP5's bitstream is its placed netlist
    CheckBitstream(check_bitstream::CheckBitstream),
    /// Program an FPGA through openFPGALoader
    Flash(flash::Flash),
    /// Send a program to a board, run it and show its output
    Load(load::Load),
    /// Run a board's RTL behind a pseudo-terminal, and print that port's path
    VirtualBoard(virtual_board::VirtualBoard),
    /// Run every program in a directory, check the results and tabulate cycles
    Bench(bench::Bench),
    /// Say where cycles and heap go, by source function
    Profile(profile::Profile),
    /// Run the inlining, arity-raising and spine experiments on a directory of programs
    Study(study::Study),
    /// Say which outside tools are present, and how to get the rest
    Doctor(doctor::Doctor),
    /// Print a shell's completion script
    Completions(completions::Completions),
}

impl Command {
    pub fn execute(self) -> Result<()> {
        match self {
            Self::Run(command) => command.execute(),
            Self::Sim(command) => command.execute(),
            Self::Compile(command) => command.execute(),
            Self::Verilog(command) => command.execute(),
            Self::Synth(command) => command.execute(),
            Self::CheckBitstream(command) => command.execute(),
            Self::Flash(command) => command.execute(),
            Self::Load(command) => command.execute(),
            Self::VirtualBoard(command) => command.execute(),
            Self::Bench(command) => command.execute(),
            Self::Profile(command) => command.execute(),
            Self::Study(command) => command.execute(),
            Self::Doctor(command) => command.execute(),
            Self::Completions(command) => command.execute(),
        }
    }
}
