//! Puts together what the solver reads: the Verilog that ships, less the blocks that are cut out,
//! with the properties and perhaps a fault.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use reduceron_boards::protocol::{Command as Request, Control};
use reduceron_boards::rtl::Loader;
use reduceron_formats::{Atom, AtomKind, Config, Field, NodeKind};
use reduceron_hdl::{VerilogOptions, print_core, print_verilog};
use reduceron_microcode::{Input, Output};
use regex::Regex;

use super::{Fault, Proof};
use crate::verilog::module;

/// Replaces a module's logic by outputs that the solver chooses.
fn cut_out(text: &mut String, name: &str) -> Result<()> {
    let module = module(text, name)?;
    let ports = text[module.ports.clone()].replace("output reg ", "output wire ");
    let outputs = ports.lines().filter(|line| line.contains("output wire "));
    let names = outputs.filter_map(|line| line.trim_end_matches(',').rsplit(' ').next());
    let body: String = names
        .map(|it| format!("assign {it} = $anyseq;\n"))
        .collect();
    text.replace_range(
        module.ports.start..module.body.end,
        &format!("{ports});\n{body}"),
    );
    Ok(())
}

/// Adds properties to a module. Yosys does not follow a path such as `a.b.c`, but when it flattens
/// the design, it joins such a signal to a `hierconn` wire with the escaped name `\a.b.c`.
fn add_properties(text: &mut String, name: &str, properties: &str) -> Result<()> {
    let path = Regex::new(r"([a-z_][\w$.]*)\.([a-z_][\w$]*)")?;
    let paths = path.captures_iter(properties).map(|found| found.extract());
    let mut wires = String::new();
    for (path, [instances, signal]) in paths.collect::<BTreeSet<_>>() {
        let inner = module(text, &format!("{name}${}", instances.replace('.', "$")))?;
        let pattern = format!(
            r"(?:wire|reg) (\[[^\]]*\] )?{}[,;\s]",
            regex::escape(signal)
        );
        let found = Regex::new(&pattern)?.captures(&text[inner.ports.start..inner.body.end]);
        let found = found.with_context(|| format!("{name} has no signal {path}"))?;
        let range = found.get(1).map_or("", |range| range.as_str());
        wires += &format!("(* hierconn *) wire {range}\\{path}$probe ;\n");
        // A register that was joined directly would lose its first value.
        let (place, probe) = (
            inner.body.end,
            format!("wire {range}{signal}$probe = {signal};\n"),
        );
        text.insert_str(place, &probe);
    }
    let properties = path.replace_all(properties, r"\${0}$$probe ");
    text.insert_str(
        module(text, name)?.body.end,
        &format!("{wires}{properties}\n"),
    );
    Ok(())
}

/// The constants that the properties share with the design.
fn definitions(config: &Config) -> String {
    let bits = |field: Field| format!("{}+:{}", field.offset, field.width);
    let fields = [
        ("ADDRESS", Atom::ADDRESS),
        ("KIND", Atom::KIND),
        ("THUNK", Atom::THUNK),
        ("SHARED", Atom::SHARED),
    ];
    let numbers = [
        ("POINTER", AtomKind::Pointer as usize),
        ("CONSTRUCTOR", AtomKind::Constructor as usize),
        ("INDIRECTION", NodeKind::Indirection as usize),
        ("ADDRESS_BITS", config.address_bits()),
        ("WRITE", Request::Write as usize),
        ("CHECK", Request::Check as usize),
        ("CONTROL", Request::Control as usize),
        ("START", Control::Start as usize),
        ("STOP", Control::Stop as usize),
        ("LOCK", Input::Lock as usize),
        ("UNLOCK", Output::Unlock as usize),
    ];
    let fields = fields.map(|(name, field)| (name, bits(field)));
    let numbers = numbers.map(|(name, number)| (name, number.to_string()));
    let all = fields.into_iter().chain(numbers);
    all.map(|(name, value)| format!("`define {name} {value}\n"))
        .collect()
}

impl Proof {
    fn design(&self, config: &Config) -> Result<String> {
        Ok(match self.top {
            "core" => print_core(config, self.top)?,
            _ => print_verilog(&Loader::new(), &VerilogOptions::named(self.top))?,
        })
    }

    pub(super) fn source(&self, fault: Option<&Fault>) -> Result<String> {
        let config = Config::from_toml(self.config, &Config::default().name)?;
        let mut text = self.design(&config)?;
        if let Some(fault) = fault {
            let (place, pattern) = (
                module(&text, fault.module)?.body,
                Regex::new(fault.pattern)?,
            );
            let whole = &text[place.clone()];
            ensure!(pattern.is_match(whole), "{} has no {pattern}", fault.module);
            let broken = pattern.replace_all(whole, fault.replacement).into_owned();
            text.replace_range(place, &broken);
        }
        for instance in self.cut {
            cut_out(&mut text, &format!("{}${instance}", self.top))?;
            for other in 0..config.cores - 1 {
                cut_out(
                    &mut text,
                    &format!("{}$crew$others${other}${instance}", self.top),
                )?;
            }
        }
        let mut sections = self.properties.split("\n// in ");
        let heading = sections.next().unwrap_or_default();
        for (modules, addition) in sections.filter_map(|section| section.split_once('\n')) {
            for module in modules.split(' ') {
                add_properties(&mut text, module, addition)?;
            }
        }
        // A fault must break the property itself, and not only a lemma.
        let variant = fault
            .map_or("lemmas", |fault| fault.name)
            .to_uppercase()
            .replace(' ', "_");
        Ok(format!(
            "`define {variant}\n{}{heading}\n{text}",
            definitions(&config)
        ))
    }
}
