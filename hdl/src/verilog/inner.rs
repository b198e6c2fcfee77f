//! The signals inside the core, for a waveform to show with no port added for them.
//!
//! They are those that the Verilog has, so both simulators can give each one.

use std::collections::HashMap;

use reduceron_formats::{Config, Field};
use rust_hdl::prelude::{Atom, Block, Probe, TypeDescriptor, TypeKind};

use super::bits::{end, extract};
use super::design::{ModuleId, Role};
use super::names::identifier;
use super::scope::literal_value;
use super::signals::Plan;
use super::types::{is_atom, parts};
use super::{CORE_MODULE, VerilogError, VerilogOptions, with_plan};
use crate::Core;

/// A wider signal is cut into pieces.
const WORD: usize = u64::BITS as usize;

/// What a signal's bits stand for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Meaning {
    Number,
    Atom,
    /// The name of each code.
    Enum(Vec<String>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InnerSignal {
    /// The instances that it is in, from the core's own children down.
    pub scopes: Vec<String>,
    pub name: String,
    pub width: usize,
    pub meaning: Meaning,
    /// The Verilog that reads it, when put after the core's instance name and a dot.
    pub reference: String,
    /// Where it comes among rust-hdl's signals, and its bits of that one.
    source: (usize, Field),
}

/// In the order of the hierarchy, without the clocks, the constants and the registers' inputs.
pub fn inner_signals(config: &Config) -> Result<Vec<InnerSignal>, VerilogError> {
    let (core, mut catalogue) = (Core::standalone(config), Catalogue::default());
    core.accept("", &mut catalogue);
    with_plan(&core, &VerilogOptions::named(CORE_MODULE), |plan| {
        let needed = (0..plan.design.modules.len()).filter(|&it| plan.is_needed(it));
        needed
            .flat_map(|it| catalogue.signals_of(plan, it))
            .collect()
    })
}

/// Each field of each of rust-hdl's signals, by the path and name that its net has.
#[derive(Default)]
struct Catalogue {
    open: Vec<String>,
    count: usize,
    fields: HashMap<String, (usize, Field, Meaning)>,
}

fn meaning(descriptor: &TypeDescriptor) -> Meaning {
    let variant = |name: &String| name.rsplit("::").next().unwrap_or(name).to_owned();
    match &descriptor.kind {
        TypeKind::Enum(names) => Meaning::Enum(names.iter().map(variant).collect()),
        _ if is_atom(descriptor) => Meaning::Atom,
        _ => Meaning::Number,
    }
}

impl Catalogue {
    fn signals_of(&self, plan: &Plan, module: ModuleId) -> Vec<InnerSignal> {
        let (modules, mut found) = (&plan.design.modules, Vec::new());
        let ancestors = std::iter::successors(Some(module), |&it| modules[it].parent);
        let mut scopes: Vec<String> = ancestors.map(|it| modules[it].instance.clone()).collect();
        scopes.pop();
        scopes.reverse();
        let path: String = scopes
            .iter()
            .map(|it| identifier(it.clone()) + ".")
            .collect();
        for signal in plan.own_signals(module) {
            let (net, name) = (&plan.design.nets[signal.net], plan.name(module, signal));
            let field = self
                .fields
                .get(&format!("{}${}", modules[module].path, net.name));
            let is_shown = !matches!(net.role, Role::Constant(_) | Role::RegisterInput);
            let Some((index, field, meaning)) = field.filter(|_| is_shown) else {
                continue;
            };
            for low in (signal.bits.offset..end(signal.bits)).step_by(WORD) {
                let bits = Field::new(low, WORD.min(end(signal.bits) - low));
                let (high, is_cut) = (end(bits) - 1, bits != signal.bits);
                let [piece, range] = [format!("${high}_{low}"), format!("[{high}:{low}]")]
                    .map(|text| if is_cut { text } else { String::new() });
                found.push(InnerSignal {
                    scopes: scopes.clone(),
                    name: name.trim_end_matches('$').to_owned() + &piece,
                    width: bits.width,
                    meaning: if bits == net.whole() {
                        meaning.clone()
                    } else {
                        Meaning::Number
                    },
                    reference: format!("{path}{name}{range}"),
                    source: (*index, Field::new(field.offset + low, bits.width)),
                });
            }
        }
        found
    }
}

impl Probe for Catalogue {
    fn visit_start_scope(&mut self, name: &str, _: &dyn Block) {
        self.open.push(name.into());
    }

    fn visit_end_scope(&mut self, _: &str, _: &dyn Block) {
        self.open.pop();
    }

    fn visit_start_namespace(&mut self, name: &str, block: &dyn Block) {
        self.visit_start_scope(name, block);
    }

    fn visit_end_namespace(&mut self, name: &str, block: &dyn Block) {
        self.visit_end_scope(name, block);
    }

    fn visit_atom(&mut self, name: &str, atom: &dyn Atom) {
        let descriptor = atom.descriptor();
        for part in parts(&descriptor)
            .iter()
            .filter(|_| descriptor.name != "clock")
        {
            let key = format!("{}${name}{}", self.open.join("$"), part.path);
            (self.fields).insert(key, (self.count, part.bits, meaning(part.descriptor)));
        }
        self.count += 1;
    }
}

/// Reads some of [`inner_signals`] from a core under rust-hdl's simulator.
pub struct InnerReader {
    /// For each of rust-hdl's signals, the bits that are wanted and the word that they go to.
    wanted: Vec<Vec<(Field, usize)>>,
    words: Vec<u64>,
    visited: usize,
}

impl InnerReader {
    pub fn new(signals: &[InnerSignal]) -> Self {
        let mut wanted = Vec::new();
        for (
            word,
            &InnerSignal {
                source: (index, bits),
                ..
            },
        ) in signals.iter().enumerate()
        {
            wanted.resize(wanted.len().max(index + 1), Vec::new());
            wanted[index].push((bits, word));
        }
        Self {
            wanted,
            words: vec![0; signals.len()],
            visited: 0,
        }
    }

    /// A word for each signal.
    pub fn read(&mut self, core: &Core) -> &[u64] {
        self.visited = 0;
        core.accept("", self);
        &self.words
    }
}

impl Probe for InnerReader {
    fn visit_atom(&mut self, _: &str, atom: &dyn Atom) {
        let wanted = self.wanted.get(self.visited).filter(|it| !it.is_empty());
        self.visited += 1;
        if let Some(wanted) = wanted
            && let Ok((_, value)) = literal_value(&atom.verilog())
        {
            for &(bits, word) in wanted {
                self.words[word] = extract(&value, bits).iter_u64_digits().next().unwrap_or(0);
            }
        }
    }
}
