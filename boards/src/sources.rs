//! The Verilog and pin constraints of a board.

use anyhow::Result;
use reduceron_formats::{Config, Image, Wiring};
use reduceron_hdl::{VerilogOptions, print_verilog};
use rust_hdl::prelude::*;
use rust_hdl_fpga_support::toolchains::{ecp5::generate_lpf, icestorm::generate_pcf};

use crate::memory_files::hex_files;
use crate::part::Family;
use crate::rtl::Top;

pub const TOP_MODULE: &str = "reduceron";

#[derive(Clone, Debug, Hash)]
pub struct TextFile {
    pub name: String,
    pub text: String,
}

/// A board's design, which is the same for every program.
#[derive(Clone, Debug)]
pub struct Sources {
    pub verilog: TextFile,
    pub constraints: TextFile,
}

impl Sources {
    pub fn new(config: &Config) -> Result<Self> {
        let mut top = Top::new(config)?;
        top.connect_all();
        let options = VerilogOptions {
            name: TOP_MODULE,
            config: Some(config),
            // The board simulator sleeps while this is high.
            kept: &["shell$idle"],
        };
        let file = |extension: &str, text: String| TextFile {
            name: format!("{TOP_MODULE}.{extension}"),
            text,
        };
        Ok(Self {
            verilog: file("v", print_verilog(&top, &options)?),
            constraints: match Family::of(config.board.part) {
                Family::Ecp5 => file(
                    "lpf",
                    with_standards(&generate_lpf(&top), &config.board.wiring),
                ),
                Family::Ice40 => file("pcf", generate_pcf(&top)),
            },
        })
    }

    /// All that another flow needs: these two files, and those of [`hex_files`].
    pub fn with_memories(&self, config: &Config, program: Option<&Image>) -> Result<Vec<TextFile>> {
        let design = [self.verilog.clone(), self.constraints.clone()];
        Ok([design, hex_files(config, program)?].concat())
    }
}

/// Follows each pin's place with its I/O standard, of which rust-hdl can write only one.
fn with_standards(lpf: &str, wiring: &Wiring) -> String {
    let extend = |line: &str| match line.split('"').collect::<Vec<_>>()[..] {
        ["LOCATE COMP ", port, _, site, _] => {
            let standard = wiring.standard_of(site).name();
            format!("{line}\nIOBUF PORT \"{port}\" IO_TYPE={standard};\n")
        }
        _ => format!("{line}\n"),
    };
    lpf.lines().map(extend).collect()
}

#[cfg(test)]
mod tests {
    use reduceron_hdl::without_header;

    use super::*;

    fn sources(text: &str, preset: &str) -> Sources {
        Sources::new(&Config::from_toml(text, preset).unwrap()).unwrap()
    }

    #[test]
    fn each_pin_has_its_own_standard_or_the_boards_and_the_sdram_stays_at_3v3() {
        let text = "board.wiring = { io-standard = 'LVCMOS25', pin-standards.G2 = 'LVDS' }";
        let lpf = sources(text, "ulx3s-85f").constraints.text;
        for (port, standard) in [
            ("oscillator", "LVDS"),
            ("leds$0", "LVCMOS25"),
            ("sdram$data[3]", "LVCMOS33"),
        ] {
            let line = format!("IOBUF PORT \"{port}\" IO_TYPE={standard};");
            assert!(lpf.contains(&line), "{line} is not in {lpf}");
        }
        assert_eq!(
            lpf.matches("IO_TYPE").count(),
            lpf.matches("LOCATE").count()
        );
    }

    #[test]
    fn the_12f_has_the_25fs_design() {
        let [small, large] = ["ulx3s-12f", "ulx3s-25f"].map(|preset| sources("", preset));
        assert!(without_header(&small.verilog.text) == without_header(&large.verilog.text));
        assert_eq!(small.constraints.text, large.constraints.text);
    }
}
