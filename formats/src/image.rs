//! A compiled program: templates, static heap nodes, and what names them in the source.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{
    ArrayImage, Atom, AtomKind, BITMAP_SPAN, Config, Geometry, Id, Node, Site, Stop, StopCode,
    Template, TemplateId,
};

/// The machine starts at template 0, with everything empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    /// The name of the configuration that it was built for.
    pub machine: String,
    pub geometry: Geometry,
    pub templates: Vec<Template>,
    /// The first nodes of the heap, which are never freed. Pointers to them are always shared.
    pub statics: Vec<Node>,
    /// The constant data that the chip has no room for.
    pub far_statics: Vec<Node>,
    /// This many of the first statics are top-level constants: the collector's roots.
    pub constants: usize,
    /// Only for a program that uses arrays.
    pub arrays: Option<ArrayImage>,
    pub symbols: Symbols,
}

/// What the tools need to speak of the source. The machine never sees it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Symbols {
    pub file: String,
    pub sites: Vec<Site>,
    /// One for each template.
    pub templates: Vec<TemplateSymbol>,
    /// The site of each case table, by its base.
    pub tables: BTreeMap<TemplateId, u32>,
    /// The site of the binding that each thunk is for, by its template.
    pub thunks: BTreeMap<TemplateId, u32>,
    /// Constructors and closures, by id.
    pub values: BTreeMap<Id, ValueSymbol>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TemplateSymbol {
    /// The compiled function that it starts in. Empty for an unused template.
    pub name: String,
    /// An index into the sites: where its work comes from.
    pub site: u32,
    /// Where its first integer check, its unit operation and its `Fail` come from.
    pub integer_site: u32,
    pub unit_site: u32,
    pub fail_site: u32,
    /// It ends early only because the rest of its work did not fit.
    pub split: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ValueSymbol {
    pub name: String,
    pub fields: usize,
}

/// An image and a machine that do not go together.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Misfit {
    #[error("{0}")]
    Machine(String),
    #[error(
        "the image was built for {built_for}, whose templates have another shape than those of \
         {machine}; compile the source again for {machine}"
    )]
    Geometry { built_for: String, machine: String },
    #[error("the program uses floats, but {0} has no floating-point unit")]
    Floats(String),
    #[error("the program was compiled for the wide unit, but {0} has none: compile it again")]
    Wide(String),
    #[error("the image was built for several cores; compile the source again for {0}")]
    Sparks(String),
    #[error("the program uses arrays, but {0} has no array memory")]
    Arrays(String),
    #[error(
        "the image was built for another size of array memory; compile the source again for {0}"
    )]
    ArraySizes(String),
    #[error(
        "the program's constant arrays need {needed} {what}, but {machine} has {room} (arrays.{what})"
    )]
    Tables {
        machine: String,
        what: &'static str,
        needed: usize,
        room: usize,
    },
    #[error(
        "the heap is short by {short} nodes: the program's constant data takes {needed}, and \
         {machine} has room for {room}", short = needed - room
    )]
    Heap {
        machine: String,
        needed: usize,
        room: usize,
    },
    #[error(
        "the program's code and constant data take {needed} lines of far memory, but {machine} has \
         room for {room} (far.lines)"
    )]
    Far {
        machine: String,
        needed: usize,
        room: usize,
    },
}

impl Image {
    /// No program: what a board holds until one is loaded.
    pub fn empty(config: &Config) -> Self {
        Self {
            machine: config.name.clone(),
            geometry: config.geometry,
            templates: Vec::new(),
            statics: Vec::new(),
            far_statics: Vec::new(),
            constants: 0,
            arrays: Default::default(),
            symbols: Symbols::default(),
        }
    }

    pub fn check_fit(&self, config: &Config) -> Result<(), Misfit> {
        // A caller may have shrunk a preset past what its far memory needs.
        (config.validate_far())
            .and_then(|()| config.validate_cores())
            .map_err(|error| Misfit::Machine(error.to_string()))?;
        let machine = config.name.clone();
        let operations = || self.templates.iter().filter_map(|template| template.start);
        let (needed, room) = (self.statics.len(), config.static_room());
        let far_room = config
            .far_image_room()
            .min(usize::from(u16::MAX) * BITMAP_SPAN);
        if self.geometry != config.geometry {
            let built_for = self.machine.clone();
            Err(Misfit::Geometry { built_for, machine })
        } else if !config.has_floats() && operations().any(|op| op.needs_float_unit()) {
            Err(Misfit::Floats(machine))
        } else if !config.arithmetic.has_wide_unit() && operations().any(|op| op.needs_wide_unit())
        {
            Err(Misfit::Wide(machine))
        } else if self.has_sparks() && !config.has_several_cores() {
            Err(Misfit::Sparks(machine))
        } else if needed > room {
            Err(Misfit::Heap {
                machine,
                needed,
                room,
            })
        } else if self.far_heap_base() > far_room {
            Err(Misfit::Far {
                machine,
                needed: self.far_heap_base(),
                room: far_room,
            })
        } else {
            self.check_arrays(config)
        }
    }

    pub(crate) fn check_arrays(&self, config: &Config) -> Result<(), Misfit> {
        let (machine, sizes) = (config.name.clone(), config.arrays);
        let needs = match &self.arrays {
            None => return Ok(()),
            _ if sizes.words == 0 => return Err(Misfit::Arrays(machine)),
            Some(arrays) if arrays.sizes == sizes => arrays.needs(),
            _ => return Err(Misfit::ArraySizes(machine)),
        };
        let demands = [
            ("words", needs.words, sizes.words),
            ("handles", needs.handles, sizes.handles),
        ];
        match demands.into_iter().find(|(_, needed, room)| needed > room) {
            Some((what, needed, room)) => Err(Misfit::Tables {
                machine,
                what,
                needed,
                room,
            }),
            None => Ok(()),
        }
    }

    /// The place in the source that a template's work comes from.
    pub fn site_of(&self, template: TemplateId) -> Option<&Site> {
        let symbol = self.symbols.templates.get(template.index())?;
        self.symbols.sites.get(symbol.site as usize)
    }

    /// A constructor or a closure, by its id.
    pub fn value_name(&self, id: Id) -> String {
        let symbol = self.symbols.values.get(&id);
        symbol.map_or_else(|| format!("c{id}"), |symbol| symbol.name.clone())
    }

    pub fn atom_name(&self, atom: Atom) -> String {
        match atom.kind() {
            AtomKind::Int | AtomKind::Float => format!("{atom:?}"),
            AtomKind::Constructor => self.value_name(atom.hint().id),
            AtomKind::Pointer if atom.is_far() => format!("far@{}", atom.line()),
            AtomKind::Pointer => format!("@{}", atom.address()),
        }
    }

    /// The cause of a stop in words, with its place in the source.
    pub fn describe(&self, stop: Stop) -> String {
        self.describe_as(stop, None)
    }

    /// As [`describe`](Self::describe), but a message that the program computed replaces its site's.
    pub fn describe_as(&self, stop: Stop, message: Option<&str>) -> String {
        let symbols = &self.symbols;
        let symbol = symbols.templates.get(stop.template.index());
        let site = match stop.code {
            StopCode::NoAlternative => symbols.tables.get(&stop.template).copied(),
            StopCode::SelfDependent => symbols.thunks.get(&stop.template).copied(),
            StopCode::HeapExhausted | StopCode::StackExhausted => symbol.map(|symbol| symbol.site),
            StopCode::NotAnInteger => symbol.map(|symbol| symbol.integer_site),
            StopCode::Failed => symbol.map(|symbol| symbol.fail_site),
            _ => symbol.map(|symbol| symbol.unit_site),
        };
        let site = site.and_then(|site| symbols.sites.get(site as usize));
        let failure = site.and_then(|site| site.failure.as_deref());
        let cause = match stop.code {
            StopCode::Finished => return "the program finished".into(),
            StopCode::EndOfInput => return "the input ended".into(),
            StopCode::SdramFailed => {
                return "the board's SDRAM failed its power-on test of the address and data lines, \
                        so the program did not run: check [board.wiring.sdram], or build the \
                        machine without it, with --set far.lines=0"
                    .into();
            }
            StopCode::Failed => message.or(failure).unwrap_or("the program failed"),
            StopCode::NoAlternative => failure.unwrap_or("no pattern matches the value"),
            StopCode::SelfDependent => failure.unwrap_or("a value depends on itself"),
            StopCode::NotAnInteger => {
                "arithmetic or a comparison was given something that is not an integer \
                 (a constructor, a function, an array or a float)"
            }
            StopCode::WrongOperand => {
                "a primitive was given the wrong kind of value (integers and floats do not mix, \
                 constructors and functions are neither, and only an array can be indexed)"
            }
            StopCode::IndexOutOfRange => "an array index is out of range",
            StopCode::DivisionByZero => "division by zero",
            StopCode::UnmappedAddress => "ld32 or st32 was given an unmapped address",
            StopCode::HeapExhausted => "the heap is exhausted: live data fills it",
            StopCode::StackExhausted => "the stack is exhausted: the recursion is too deep",
        };
        match site {
            None => cause.into(),
            Some(site) => format!("{cause}, {}", site.place(&symbols.file)),
        }
    }
}
