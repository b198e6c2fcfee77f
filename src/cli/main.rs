//! The `reduceron` command. `docs/commands.md` is its manual.

mod commands;
mod ended;
mod exit;
#[cfg(unix)]
mod front_panel;
mod interrupt;
mod keys;
mod options;
mod outputs;
mod pin_log;
mod presses;
mod progress;
mod slow_run;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

/// Runs lazy functional programs on a graph-reduction processor.
#[derive(Parser)]
#[command(name = "reduceron", version)]
struct Arguments {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    match Arguments::parse().command.execute() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => exit::report(&error),
    }
}
