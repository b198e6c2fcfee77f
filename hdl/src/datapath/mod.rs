//! The datapath: all that holds or moves atoms. It has the registers, the node, the value, the heap,
//! both stacks, the operand multiplexers and the ALUs.
//!
//! [`DatapathPorts`] is its interface, and there are two implementations. `parallel` does a whole
//! step in one clock. `narrow` moves one atom in each clock, and makes the core wait meanwhile.

mod alu;
mod narrow;
mod parallel;
mod sources;

use std::ops::{Deref, DerefMut};

use reduceron_formats::{Config, Geometry};
use rust_hdl::prelude::*;

use crate::allocator::FreeCells;
use crate::collector::{DatapathToCollector, root_set_size};
use crate::control::DatapathToControl;
use crate::load::NodeLoad;
use crate::pager::{LineHeader, PagerControl};
use crate::primitives::DatapathToPrimitives;
use crate::spine::{DatapathToSpine, SpineAction};
use crate::templates::DecodedTemplate;
use crate::wires::{AtomBits, Clocks, Row, StepControl, port_group, several};
use narrow::Narrow;
use parallel::Parallel;

port_group! {
    /// The outputs need be right only while `control.ready` is high. The rest of the core changes
    /// state only when `step.enable` is high, so it cannot tell how many clocks a step took.
    pub struct DatapathPorts {
        pub clock: Signal<In, Clock>,
        pub step: Signal<In, StepControl>,
        /// How long the datapath has taken over this step.
        pub clocks: Signal<Out, Clocks>,
        /// Writes part of a node, during reset.
        pub load: Signal<In, NodeLoad>,
        pub load_atom: Signal<In, AtomBits>,

        pub row: Signal<In, Row>,
        pub template: Signal<In, DecodedTemplate>,
        /// The value that the template returns, if it constructs.
        pub constructor: Signal<In, AtomBits>,
        pub free_cells: Signal<In, FreeCells>,
        pub registers: Vec<Signal<Out, AtomBits>>,
        pub fields: Vec<Signal<Out, AtomBits>>,
        pub control: DatapathToControl,
        pub primitives: DatapathToPrimitives,

        pub spine: DatapathToSpine,
        pub spine_action: Signal<In, SpineAction>,
        /// `fields`, back from the spine unit.
        pub updated_fields: Vec<Signal<In, AtomBits>>,

        pub collector: DatapathToCollector,
        /// The atoms of `collector.root`, if it has atoms. Any left over are not pointers.
        pub root_atoms: Vec<Signal<Out, AtomBits>>,
        /// Of the node that the collector visited in the last step.
        pub visited_fields: Vec<Signal<Out, AtomBits>>,

        /// The pager sees the heap and the roots as the collector does. Only the parallel datapath obeys it.
        pub pager: Signal<In, PagerControl>,
        pub pager_header: Signal<In, LineHeader>,
        pub pager_fields: Vec<Signal<In, AtomBits>>,
    }
}

impl DatapathPorts {
    fn new(geometry: &Geometry) -> Self {
        Self {
            registers: several(geometry.registers),
            fields: several(geometry.fields),
            updated_fields: several(geometry.fields),
            root_atoms: several(root_set_size(geometry)),
            visited_fields: several(geometry.fields),
            pager_fields: several(geometry.fields),
            ..Default::default()
        }
    }
}

/// A block whose only ports are a field `ports` of the type [`DatapathPorts`].
pub trait Implementation: Block + Send + Sync {
    fn ports(&self) -> &DatapathPorts;
    fn ports_mut(&mut self) -> &mut DatapathPorts;
}

impl Deref for dyn Implementation {
    type Target = DatapathPorts;

    fn deref(&self) -> &DatapathPorts {
        self.ports()
    }
}

impl DerefMut for dyn Implementation {
    fn deref_mut(&mut self) -> &mut DatapathPorts {
        self.ports_mut()
    }
}

/// Stands for the implementation that the configuration asks for, and adds no module of its own.
pub struct Datapath {
    /// `#[hdl_gen]` names a wire after its path, so this has the name of the field that it leads to.
    pub ports: Box<dyn Implementation>,
}

impl Datapath {
    pub fn new(config: &Config) -> Self {
        let ports: Box<dyn Implementation> = match config.is_narrow() {
            true => Box::new(Narrow::new(config)),
            false => Box::new(Parallel::new(config)),
        };
        Self { ports }
    }
}

impl Default for Datapath {
    fn default() -> Self {
        let ports = Box::new(Parallel::default());
        Self { ports }
    }
}

impl Logic for Datapath {
    fn update(&mut self) {}
}

impl Block for Datapath {
    fn connect_all(&mut self) {
        self.ports.connect_all();
    }

    fn update_all(&mut self) {
        self.ports.update_all();
    }

    fn has_changed(&self) -> bool {
        self.ports.has_changed()
    }

    fn accept(&self, name: &str, probe: &mut dyn Probe) {
        self.ports.accept(name, probe);
    }
}
