//! The settings that a cell's parameters call for.

use super::database::Place;
use super::fabric::Fabric;
use super::netlist::{Cell, Site};

/// Each setting's name, with the value that it must have.
#[derive(Default)]
struct Wanted(Vec<(String, String)>);

impl Wanted {
    fn add(&mut self, name: String, value: impl ToString) {
        self.0.push((name, value.to_string()));
    }

    /// For parameters that keep their names and values, each with its default. An empty default is
    /// for one that matters only if the cell has it.
    fn copy(&mut self, cell: &Cell, prefix: &str, parameters: &[(&str, &str)]) {
        for &(name, default) in parameters {
            let value = cell
                .parameter(name)
                .or(cell.attribute(name))
                .unwrap_or(default);
            if !value.is_empty() {
                self.add(format!("{prefix}{name}"), value);
            }
        }
    }

    fn lut(&mut self, cell: &Cell, site: Site) {
        let slice = format!("SLICE{}.", site.letter());
        if cell.parameter("MODE") != Some("RAMW_BLOCK") {
            self.copy(cell, &slice, &[("MODE", "LOGIC")]);
        }
        match cell.parameter("MODE") {
            Some("CCU2") => {
                let injects = cell.parameter("CCU2_INJECT1").unwrap_or("YES");
                self.add(format!("{slice}CCU2.INJECT1_{}", site.half()), injects);
            }
            Some("DPRAM") => {
                self.copy(cell, "SLICEA.", &[("WREMUX", "WRE")]);
                let is_inverted = cell.parameter("WCKMUX") == Some("INV");
                self.add(
                    "CLK1.CLKMUX".into(),
                    if is_inverted { "INV" } else { "CLK" },
                );
            }
            _ => {}
        }
    }

    fn flip_flop(&mut self, cell: &Cell, site: Site, fabric: &Fabric) {
        let slice = format!("SLICE{}.", site.letter());
        let register = format!("{slice}REG{}.", site.half());
        self.copy(cell, &slice, &[("CEMUX", "1"), ("GSR", "ENABLED")]);
        self.copy(cell, &register, &[("REGSET", "RESET"), ("LSRMODE", "LSR")]);
        self.add(format!("{register}SD"), u8::from(cell.net("DI").is_some()));
        // A tile has two clocks and two resets, each with its settings, and a slice picks one.
        for (port, parameters) in [
            ("CLK", &[("CLKMUX", "CLK")][..]),
            ("LSR", &[("LSRMUX", "LSR"), ("SRMODE", "LSR_OVER_CE")]),
        ] {
            if let Some(line) = fabric.chosen(site.place, format!("MUX{port}{}", site.slice())) {
                self.copy(cell, &format!("{line}."), parameters);
            }
        }
    }

    fn block_ram(&mut self, cell: &Cell, site: Site) {
        let ram = format!("{}.", site.name);
        let width = |port| cell.number(&format!("DATA_WIDTH_{port}")).unwrap_or(18);
        let mut controls = vec!["CLK", "RST", "CE", "OCE"];
        if is_pseudo_dual_port(cell) {
            self.add(format!("{ram}MODE"), "PDPW16KD");
            self.add(format!("{ram}PDPW16KD.DATA_WIDTH_R"), width('B'));
        } else {
            controls.push("WE");
            self.add(format!("{ram}MODE"), "DP16KD");
            let ram = format!("{ram}DP16KD.");
            self.copy(
                cell,
                &ram,
                &[("WRITEMODE_A", "NORMAL"), ("WRITEMODE_B", "NORMAL")],
            );
            for port in ['A', 'B'] {
                self.add(format!("{ram}DATA_WIDTH_{port}"), width(port));
            }
        }
        self.copy(
            cell,
            &ram,
            &[
                ("REGMODE_A", "NOREG"),
                ("REGMODE_B", "NOREG"),
                ("RESETMODE", "SYNC"),
            ],
        );
        let number = cell.number("WID").unwrap_or(0);
        self.add(
            format!("{ram}WID"),
            format!("{:09b}", number.reverse_bits() >> 23),
        );
        for port in ['A', 'B'] {
            for control in &controls {
                // An open control is tied high, so all but an enable are then inverted.
                let input = format!("{control}{port}");
                let is_inverted = cell.net(&input).is_none() && !control.ends_with("CE");
                self.copy(
                    cell,
                    &ram,
                    &[(
                        &format!("{input}MUX"),
                        if is_inverted { "INV" } else { &input },
                    )],
                );
            }
            // The selects have no inverters: the address that they must match is changed instead.
            let decode = cell
                .parameter(&format!("CSDECODE_{port}"))
                .unwrap_or("0b000");
            let digit = |(bit, digit): (usize, char)| {
                let is_inverted = cell.parameter(&format!("CS{port}{bit}MUX")) == Some("INV");
                if (digit == '1') != is_inverted {
                    '1'
                } else {
                    '0'
                }
            };
            let digits: String = decode
                .chars()
                .rev()
                .take(3)
                .enumerate()
                .map(digit)
                .collect();
            self.add(format!("{ram}CSDECODE_{port}"), digits);
        }
    }

    fn multiplier(&mut self, cell: &Cell, site: Site) {
        let multiplier = format!("{}.", site.name);
        self.add(format!("{multiplier}MODE"), "MULT18X18D");
        for register in ["INPUTA", "INPUTB", "INPUTC", "PIPELINE", "OUTPUT"] {
            self.copy(
                cell,
                &multiplier,
                &[(&format!("REG_{register}_CLK"), "NONE")],
            );
        }
    }

    fn pad(&mut self, cell: &Cell, site: Site) {
        let pad = format!("{}.", site.name);
        let direction = cell.parameter("DIR").unwrap_or("INPUT");
        let standard = cell.attribute("IO_TYPE").unwrap_or("LVCMOS33");
        self.add(format!("{pad}BASE_TYPE"), format!("{direction}_{standard}"));
        self.copy(cell, &pad, &[("PULLMODE", ""), ("SLEWRATE", "")]);
        // These put the pad's registers in its path.
        for name in ["DATAMUX_OREG", "DATAMUX_ODDR", "TRIMUX_TSREG"] {
            if cell.parameter(name).is_some_and(|it| it.starts_with("IOL")) {
                self.copy(cell, &pad, &[(name, "")]);
            }
        }
    }

    fn pll(&mut self, cell: &Cell) {
        self.add("MODE".into(), "EHXPLLL");
        self.copy(cell, "", &[("FEEDBK_PATH", "CLKOP")]);
        for clock in ["CLKI", "CLKFB", "CLKOP", "CLKOS", "CLKOS2", "CLKOS3"] {
            self.copy(cell, "", &[(&format!("{clock}_ENABLE"), "")]);
            // A divider's setting is one less than its ratio.
            for (field, width, less) in [("DIV", 7, 1), ("CPHASE", 7, 0), ("FPHASE", 3, 0)] {
                let name = format!("{clock}_{field}");
                if let Some(number) = cell.number(&name) {
                    self.add(name, format!("{:0width$b}", number.wrapping_sub(less)));
                }
            }
        }
    }
}

/// It has one port to write and one to read, which may then be 36 bits wide.
pub fn is_pseudo_dual_port(ram: &Cell) -> bool {
    ram.number("DATA_WIDTH_A") == Some(36)
}

/// The tiles that may hold a cell's settings, as offsets from its own.
fn reach(cell: &Cell) -> &'static [Place] {
    match cell.kind.as_str() {
        "TRELLIS_IO" | "IOLOGIC" | "SIOLOGIC" => &[(0, 0), (0, 1), (0, 2), (1, 0), (1, 1)],
        "EHXPLLL" => &[(-1, 0), (1, 0), (0, 1)],
        _ => &[(0, 0)],
    }
}

/// The settings of a cell that the configuration has otherwise, in words.
pub fn wrong_settings(cell: &Cell, site: Site, fabric: &Fabric) -> Vec<String> {
    let mut wanted = Wanted::default();
    match cell.kind.as_str() {
        "TRELLIS_COMB" => wanted.lut(cell, site),
        "TRELLIS_FF" => wanted.flip_flop(cell, site, fabric),
        "TRELLIS_RAMW" => wanted.add("SLICEC.MODE".into(), "RAMW"),
        "DP16KD" => wanted.block_ram(cell, site),
        "MULT18X18D" => wanted.multiplier(cell, site),
        "TRELLIS_IO" => wanted.pad(cell, site),
        "IOLOGIC" | "SIOLOGIC" => (cell.parameters.keys()).for_each(|name| {
            wanted.copy(cell, &format!("IOLOGIC{}.", site.letter()), &[(name, "")])
        }),
        "EHXPLLL" => wanted.pll(cell),
        _ => {}
    }
    let wrong = |(name, value): (String, String)| {
        let (x, y) = site.place;
        let found = |(right, down): &Place| fabric.setting((x + right, y + down), &name);
        let found: Vec<&str> = reach(cell).iter().filter_map(found).collect();
        let other = found.iter().find(|&&it| it != value).copied();
        let other = other.or(found.is_empty().then_some("not set"))?;
        Some(format!("{name} is {other}, but should be {value}"))
    };
    wanted.0.into_iter().filter_map(wrong).collect()
}
