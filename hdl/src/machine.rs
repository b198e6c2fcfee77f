//! The core: the boxes of the block diagram, and the wires between them.

use reduceron_formats::{Config, Image};
use rust_hdl::prelude::*;

use crate::allocator::Allocator;
use crate::collector::{Collector, CollectorToAllocator, CollectorToDatapath};
use crate::control::{
    Control, ControlToCounters, ControlToDatapath, ControlToPrimitives, ControlToSpine,
    ControlToTemplates, StopReport, StopsToSharing,
};
use crate::cores::{CoreToHub, Crew, PagerToSharing, Sharing};
use crate::counters::CounterBank;
use crate::datapath::Datapath;
use crate::load::{LoadDecoder, template_rows};
use crate::optional::Optional;
use crate::pager::{LineHeader, Pager, PagerControl};
use crate::ports::{BusPort, CounterPort, Line, LoadPort, MemoryPort, StatusPort, TracePort};
use crate::primitives::{Primitives, PrimitivesToDatapath};
use crate::spine::{Spine, SpineToDatapath};
use crate::templates::Templates;
use crate::wires::{Activity, AtomBits, ID_BITS, Setting, several};

/// [`crate::ports`] describes the ports.
#[derive(Default, LogicBlock)]
pub struct Core {
    pub clock: Signal<In, Clock>,
    pub run: Signal<In, Bit>,
    pub halt: Optional<Signal<In, Bit>>,
    pub spine: Signal<In, Bits<2>>,
    pub load: LoadPort,
    pub bus: BusPort,
    pub memory: Optional<MemoryPort>,
    pub status: StatusPort,
    pub counters: CounterPort,
    pub trace: TracePort,
    pub trace_atoms: Vec<Signal<Out, AtomBits>>,
    pub trace_activities: Vec<Signal<Out, Activity>>,
    pub trace_values: Vec<Signal<Out, AtomBits>>,
    /// A core inside another's crew has these two, and no `memory`.
    pub(crate) hub: Optional<CoreToHub>,
    pub(crate) trace_value: Optional<Signal<Out, AtomBits>>,

    loader: LoadDecoder,
    control: Control,
    templates: Templates,
    spine_unit: Spine,
    datapath: Datapath,
    primitives: Primitives,
    allocator: Allocator,
    collector: Collector,
    pager: Optional<Pager>,
    counter_bank: CounterBank,
    sharing: Optional<Sharing>,
    crew: Optional<Crew>,

    /// The pager's outputs, which are idle if there is none.
    paging: Signal<Local, PagerControl>,
    memory_ready: Signal<Local, Bit>,
    no_paging: Setting<PagerControl>,
    no_header: Setting<LineHeader>,
    no_line: Setting<Line>,
    no_stop: Optional<Setting<StopReport>>,
}

impl Core {
    pub fn new(config: &Config) -> Self {
        Self::with_rows(config, None)
    }

    /// A core whose template memory starts with an image's templates. It still needs the image's
    /// [`heap_words`](crate::heap_words), and its Verilog reads [`TEMPLATES_FILE`](crate::TEMPLATES_FILE).
    pub fn with_templates(config: &Config, image: &Image) -> Self {
        Self::with_rows(config, Some(&template_rows(image)))
    }

    fn with_rows(config: &Config, rows: Option<&[Vec<bool>]>) -> Self {
        let other = |_| Self {
            hub: Optional::new(true, CoreToHub::default),
            trace_value: Optional::new(true, Signal::default),
            ..Self::without_memory_port(config, rows).haltable()
        };
        let crew = || Crew::new(config, (1..config.cores).map(other).collect());
        Self {
            memory: Optional::new(config.has_far_memory(), MemoryPort::default),
            trace_activities: several(config.cores - 1),
            trace_values: several(config.cores - 1),
            crew: Optional::new(config.has_several_cores(), crew),
            ..Self::without_memory_port(config, rows)
        }
    }

    fn without_memory_port(config: &Config, rows: Option<&[Vec<bool>]>) -> Self {
        Self {
            sharing: Optional::new(config.has_several_cores(), || Sharing::new(config)),
            no_stop: Optional::new(config.has_several_cores(), Setting::default),
            trace_atoms: several(config.geometry.registers + config.geometry.fields + 1),
            pager: Optional::new(config.has_far_memory(), || Pager::new(config)),
            loader: LoadDecoder::new(config),
            control: Control::new(config),
            templates: Templates::new(config, rows),
            spine_unit: Spine::new(config),
            datapath: Datapath::new(config),
            primitives: Primitives::new(config),
            allocator: Allocator::new(config),
            collector: Collector::new(config),
            counter_bank: CounterBank::new(config),
            ..Default::default()
        }
    }

    /// Adds the `halt` port.
    pub fn haltable(self) -> Self {
        let halt = Optional::new(true, Signal::default);
        Self { halt, ..self }
    }

    /// A core as the top of a design, ready to simulate or to turn into Verilog.
    pub fn standalone(config: &Config) -> Self {
        let mut core = Self::new(config);
        core.clock.connect();
        core.run.connect();
        core.spine.connect();
        core.load.link_connect_dest();
        core.bus.link_connect_dest();
        core.memory.link_connect_dest();
        core.counters.link_connect_dest();
        core.connect_all();
        core
    }
}

impl Logic for Core {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        clock!(self, clock, loader, control, templates, primitives, allocator, collector, counter_bank);
        self.datapath.ports.clock.next = self.clock.val();

        // The outside world.
        LoadPort::link(&mut self.load, &mut self.loader.load);
        BusPort::link(&mut self.bus, &mut self.primitives.bus);
        StatusPort::link(&mut self.status, &mut self.control.status);
        CounterPort::link(&mut self.counters, &mut self.counter_bank.port);
        self.loader.loading.next = !self.run.val();
        self.control.reset.next = !self.run.val();
        self.spine_unit.policy.next = self.spine.val();
        self.control.halt.next = false;
        for _present in 0..self.halt.count() {
            self.control.halt.next = self.halt.val();
        }

        // The pager looks at the heap and the stacks through the wires that the collector uses.
        self.paging.next = self.no_paging.val();
        self.memory_ready.next = true;
        self.control.resumed.next = 0.into();
        self.templates.line.next = self.no_line.val();
        self.datapath.ports.pager_header.next = self.no_header.val();
        for i in 0..self.control.fields.len() {
            self.datapath.ports.pager_fields[i].next = 0.into();
        }
        for _present in 0..self.pager.count() {
            clock!(self, clock, pager);
            for _alone in self.sharing.count()..1 {
                self.memory.valid.next = self.pager.memory.valid.val();
                self.memory.write.next = self.pager.memory.write.val();
                self.memory.address.next = self.pager.memory.address.val();
                self.memory.write_data.next = self.pager.memory.write_data.val();
                self.pager.memory.ready.next = self.memory.ready.val();
                self.pager.memory.read_data.next = self.memory.read_data.val();
            }
            self.pager.step.next = self.control.step.val();
            self.pager.stopped.next = self.control.stopped.val();
            self.pager.static_nodes.next = self.loader.static_nodes.val();
            self.pager.far_heap_base.next = self.loader.far_heap_base.val();
            self.pager.state.next = self.control.datapath.state.val();
            self.pager.misses_template.next = self.control.decision.val().misses_template;
            self.pager.collection.next.is_active = self.collector.allocator.collecting.val();
            self.pager.collection.next.finishes = self.collector.allocator.finishes.val();
            self.pager.collection.next.marks = self.collector.newly_marked.val();
            self.pager.collection.next.is_swept = self.allocator.free_cells.val().exhausted;
            self.pager.collection.next.is_hurried = self.allocator.is_hurried.val();
            self.pager.value.next = self.datapath.ports.control.value.val();
            self.pager.frames.next = self.datapath.ports.collector.frames.val();
            self.pager.updates.next = self.datapath.ports.collector.updates.val();
            self.pager.stack_full.next = self.datapath.ports.control.stack_full.val();
            self.pager.cell.next = self.datapath.ports.collector.visited.val();
            self.pager.node_header.next = self.datapath.ports.collector.visited_header.val();
            self.pager.frame_return.next = self.datapath.ports.control.top_return.val();
            self.pager.update_frame.next = self.datapath.ports.spine.top_update.val();
            for i in 0..self.pager.root_atoms.len() {
                self.pager.root_atoms[i].next = self.datapath.ports.root_atoms[i].val();
            }
            for i in 0..self.pager.fields.len() {
                self.pager.node_fields[i].next = self.datapath.ports.visited_fields[i].val();
                self.datapath.ports.pager_fields[i].next = self.pager.fields[i].val();
            }
            self.paging.next = self.pager.control.val();
            self.memory_ready.next = self.pager.ready.val();
            self.control.resumed.next = self.pager.resumed.val();
            self.templates.line.next = self.pager.words.val();
            self.datapath.ports.pager_header.next = self.pager.header.val();
        }
        self.control.pager.next = self.paging.val();
        self.control.memory_ready.next = self.memory_ready.val();
        self.templates.filled_parts.next = self.paging.val().puts_template;
        self.datapath.ports.pager.next = self.paging.val();
        self.allocator.pager.next = self.paging.val();
        self.collector.remembered.next = self.paging.val().remembered;

        // Wires between two boxes.
        ControlToTemplates::join(&mut self.control.templates, &mut self.templates.control);
        ControlToSpine::join(&mut self.control.spine, &mut self.spine_unit.control);
        ControlToDatapath::join(&mut self.control.datapath, &mut self.datapath.ports.control);
        ControlToPrimitives::join(&mut self.control.primitives, &mut self.primitives.control);
        ControlToCounters::join(&mut self.control.counters, &mut self.counter_bank.control);
        SpineToDatapath::join(&mut self.spine_unit.datapath, &mut self.datapath.ports.spine);
        PrimitivesToDatapath::join(&mut self.primitives.datapath, &mut self.datapath.ports.primitives);
        CollectorToDatapath::join(&mut self.collector.datapath, &mut self.datapath.ports.collector);
        CollectorToAllocator::join(&mut self.collector.allocator, &mut self.allocator.collector);

        // Wires from one box to several, grouped by their source.
        self.templates.load.next = self.loader.template.val();
        self.datapath.ports.load.next = self.loader.node.val();
        self.datapath.ports.load_atom.next = self.loader.node_atom.val();
        self.primitives.load.next = self.loader.array.val();
        self.allocator.static_nodes.next = self.loader.static_nodes.val();
        self.collector.constants.next = self.loader.root_constants.val();

        self.templates.enable.next = self.control.step.val().enable;
        self.datapath.ports.step.next = self.control.step.val();
        self.primitives.step.next = self.control.step.val();
        self.allocator.step.next = self.control.step.val();
        self.collector.step.next = self.control.step.val();
        self.counter_bank.step.next = self.control.step.val();
        self.allocator.decision.next = self.control.decision.val();
        self.collector.start.next = self.control.decision.val().starts_collection || self.paging.val().starts_collection;

        self.control.template.next = self.templates.template.val();
        self.primitives.template.next = self.templates.template.val();
        self.datapath.ports.template.next = self.templates.template.val();
        self.datapath.ports.row.next = self.templates.row.val();
        self.datapath.ports.constructor.next = self.templates.constructor.val();

        self.control.spine_action.next = self.spine_unit.action.val();
        self.datapath.ports.spine_action.next = self.spine_unit.action.val();
        self.counter_bank.spine_action.next = self.spine_unit.action.val();

        self.control.free_cells.next = self.allocator.free_cells.val();
        self.datapath.ports.free_cells.next = self.allocator.free_cells.val();
        self.spine_unit.first_cell.next = self.allocator.free_cells.val().first;

        self.control.collecting.next = self.collector.allocator.collecting.val();
        self.spine_unit.redirect.next = self.collector.redirect.val();
        self.spine_unit.redirect_atom.next = self.collector.redirect_atom.val();
        self.primitives.marking.next = self.collector.allocator.set_mark.val() || self.paging.val().marks_handle;
        self.allocator.collect_early.next = self.primitives.asks_collection.val();
        self.allocator.dead_cell.next = self.datapath.ports.control.value.val().get_value_address();
        self.counter_bank.clocks.next = self.datapath.ports.clocks.val();

        // Rows of atoms, whose lengths depend on the geometry.
        for i in 0..self.control.registers.len() {
            self.control.registers[i].next = self.datapath.ports.registers[i].val();
            self.trace_atoms[i].next = self.datapath.ports.registers[i].val();
        }
        for first in self.control.registers.len()..(self.control.registers.len() + 1) {
            for i in 0..self.control.fields.len() {
                self.control.fields[i].next = self.datapath.ports.fields[i].val();
                self.spine_unit.fields[i].next = self.datapath.ports.fields[i].val();
                self.trace_atoms[first + i].next = self.datapath.ports.fields[i].val();
                self.datapath.ports.updated_fields[i].next = self.spine_unit.updated_fields[i].val();
                self.collector.node_fields[i].next = self.datapath.ports.visited_fields[i].val();
            }
        }
        for i in 0..self.collector.root_atoms.len() {
            self.collector.root_atoms[i].next = self.datapath.ports.root_atoms[i].val();
        }

        // For simulation.
        for last in (self.trace_atoms.len() - 1)..self.trace_atoms.len() {
            self.trace_atoms[last].next = self.datapath.ports.control.value.val();
        }
        self.trace.step_due.next = self.datapath.ports.control.ready.val() && self.memory_ready.val();
        self.trace.last_activity.next = self.control.counters.last_activity.val();
        self.trace.mode.next = self.control.datapath.state.val().mode;
        self.trace.unboxed.next = self.control.datapath.state.val().unboxed;
        self.trace.case_table.next = bit_cast::<16, ID_BITS>(self.control.datapath.state.val().table.to_bits());
        self.trace.updates.next = self.control.datapath.state.val().updates;
        self.trace.frames.next = self.datapath.ports.collector.frames.val();
        self.trace.update_frames.next = self.datapath.ports.collector.updates.val();

        // One of several cores reaches far memory through its sharing unit, which also takes its sparks off the bus.
        for _present in 0..self.sharing.count() {
            clock!(self, clock, sharing);
            PagerToSharing::join(&mut self.pager.sharing, &mut self.sharing.pager);
            StopsToSharing::join(&mut self.control.sharing, &mut self.sharing.stops);
            self.sharing.valid.next = self.pager.memory.valid.val();
            self.sharing.write.next = self.pager.memory.write.val();
            self.sharing.address.next = self.pager.memory.address.val();
            self.sharing.write_data.next = self.pager.memory.write_data.val();
            self.pager.memory.ready.next = self.sharing.ready.val();
            self.pager.memory.read_data.next = self.sharing.read_data.val();
            self.sharing.step.next = self.control.step.val();
            self.sharing.stopped.next = self.control.stopped.val();
            self.sharing.others_stop.next = self.no_stop.val();
            self.sharing.state.next = self.control.datapath.state.val();
            self.sharing.value.next = self.datapath.ports.control.value.val();
            self.sharing.template.next = self.templates.template.val();
            self.sharing.runs.next = self.control.primitives.runs.val();
            self.sharing.a.next = self.datapath.ports.primitives.a.val();
            self.sharing.b.next = self.datapath.ports.primitives.b.val();
            self.sharing.faults.next = self.primitives.control.faults.val();
            self.sharing.free_cells.next = self.allocator.free_cells.val();
            self.sharing.static_nodes.next = self.loader.static_nodes.val();
            self.control.continues.next = self.sharing.continues.val();
            self.control.continuation.next = self.sharing.continuation.val();
            if self.sharing.takes_load.val() {
                self.bus.valid.next = false;
                self.primitives.bus.ready.next = true;
                self.primitives.bus.unmapped.next = false;
                self.primitives.bus.end_of_input.next = false;
            }
        }
        for _other in 0..self.hub.count() {
            self.hub.request.next = self.sharing.hub.request.val();
            self.hub.result.next = self.sharing.hub.result.val();
            self.hub.line.next = self.sharing.hub.line.val();
            self.sharing.hub.reply.next = self.hub.reply.val();
            self.sharing.hub.shared.next = self.hub.shared.val();
            self.sharing.hub.read_data.next = self.hub.read_data.val();
            self.trace_value.next = self.datapath.ports.control.value.val();
        }
        for _first in 0..self.crew.count() {
            clock!(self, clock, crew);
            CoreToHub::join(&mut self.sharing.hub, &mut self.crew.first);
            LoadPort::link(&mut self.load, &mut self.crew.load);
            self.memory.valid.next = self.crew.memory.valid.val();
            self.memory.write.next = self.crew.memory.write.val();
            self.memory.address.next = self.crew.memory.address.val();
            self.memory.write_data.next = self.crew.memory.write_data.val();
            self.crew.memory.ready.next = self.memory.ready.val();
            self.crew.memory.read_data.next = self.memory.read_data.val();
            self.crew.run.next = self.run.val();
            self.crew.spine.next = self.spine.val();
            self.crew.halt.next = self.control.stopped.val();
            self.sharing.others_stop.next = self.crew.stop.val();
            self.crew.bus.ready.next = self.bus.ready.val();
            self.crew.bus.read_data.next = self.bus.read_data.val();
            self.crew.bus.unmapped.next = self.bus.unmapped.val();
            self.crew.bus.end_of_input.next = self.bus.end_of_input.val();
            if self.crew.bus.valid.val() {
                self.bus.valid.next = true;
                self.bus.write.next = self.crew.bus.write.val();
                self.bus.address.next = self.crew.bus.address.val();
                self.bus.write_data.next = self.crew.bus.write_data.val();
            }
            // A wait for a device is not counted, whichever core it holds up.
            if self.crew.bus.valid.val() && !self.bus.ready.val() {
                self.counter_bank.step.next.enable = false;
                self.counter_bank.control.waits.next = false;
            }
            self.trace.step_due.next = true;
            for i in 0..self.trace_values.len() {
                self.trace_activities[i].next = self.crew.activities[i].val();
                self.trace_values[i].next = self.crew.values[i].val();
            }
        }
    }
}
