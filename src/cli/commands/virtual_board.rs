//! `reduceron virtual-board`.

use anyhow::Result;
use clap::Args;

use super::verilog::BoardOptions;

#[derive(Args)]
pub struct VirtualBoard {
    /// Give each bit on the line as many clocks as on the real board, not four
    #[arg(long)]
    real_baud: bool,
    /// Let the timer count the simulation's clocks, and not the computer's time
    #[arg(long)]
    simulated_time: bool,
    #[command(flatten)]
    board: BoardOptions,
}

impl VirtualBoard {
    #[cfg(unix)]
    pub fn execute(self) -> Result<()> {
        use std::io::{Write, stdout};

        use reduceron_board_simulator::{Controls, Design, SimulatedBoard, Terminal};
        use reduceron_boards::hex_files;
        use reduceron_boards::rtl::quicken_line;

        use crate::exit::note;
        use crate::front_panel::FrontPanel;

        let (mut config, image, _) = self.board.load()?;
        if !self.real_baud {
            quicken_line(&mut config);
        }
        let memories = tempfile::tempdir()?;
        for file in hex_files(&config, image.as_ref())? {
            reduceron_files::write(&memories.path().join(file.name), file.text)?;
        }
        let mut on_build = || note("building the board with Verilator, once for this machine");
        let mut design = Design::of(&config)?;
        if !self.simulated_time {
            design = design.with_wall_clock();
        }
        let board = SimulatedBoard::start(&config, &design, memories.path(), &mut on_build)?;
        drop(memories);
        let terminal = Terminal::open()?;
        writeln!(stdout(), "{}", terminal.path)?;
        note(&format!(
            "{} is ready for `reduceron load FILE --port {}`; Ctrl-C ends it",
            config.name, terminal.path
        ));
        let panel = FrontPanel::new(Controls::of(&board)?, &config.board.wiring);
        panel.serve_beside(std::thread::spawn(|| terminal.serve(board)))
    }

    #[cfg(not(unix))]
    pub fn execute(self) -> Result<()> {
        anyhow::bail!("virtual-board needs pseudo-terminals, which this system lacks")
    }
}
