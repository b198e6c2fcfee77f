//! The core's outputs that both engines read, and what the model expects of them.

use reduceron_formats::{Atom, Config, Geometry, StopCode};
use reduceron_hdl::{Core, ports};
use rust_hdl::prelude::Synth;

use crate::model::{Activity, FarAccess, Machine, Mode};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Load { address: u32 },
    Store { address: u32, value: u32 },
}

/// The width of what a function reads from the core.
fn width_of<T: Synth>(_: fn(&Core) -> T) -> u32 {
    T::BITS as u32
}

macro_rules! signals {
    ($($name:ident = $group:ident.$port:ident, $value:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Port { $($name),* }

        impl Port {
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// As in the Verilog.
            pub fn name(self) -> &'static str {
                match self { $(Self::$name => concat!(stringify!($group), "$", stringify!($port))),* }
            }

            pub fn width(self) -> u32 {
                match self { $(Self::$name => width_of(|core| core.$group.$port.val())),* }
            }

            pub fn read(self, core: &Core) -> u64 {
                match self { $(Self::$name => $value(core.$group.$port.val())),* }
            }
        }
    };
}

signals! {
    Stopped = status.stopped, u64::from;
    LastActivity = trace.last_activity, |activity| activity as u64;
    Code = status.code, u64::from;
    Mode = trace.mode, |mode| mode as u64;
    Template = status.template, u64::from;
    Collecting = status.collecting, u64::from;
    Unboxed = trace.unboxed, u64::from;
    Table = trace.case_table, u64::from;
    Updates = trace.updates, u64::from;
    Frames = trace.frames, u64::from;
    UpdateFrames = trace.update_frames, u64::from;
    BusValid = bus.valid, u64::from;
    BusWrite = bus.write, u64::from;
    BusAddress = bus.address, u64::from;
    BusData = bus.write_data, u64::from;
}

impl Port {
    /// A value in words, where it is a code.
    pub fn show(self, value: u64) -> String {
        let index = value as usize;
        let name = match self {
            Self::LastActivity => Activity::ALL
                .get(index)
                .map(|activity| format!("{activity:?}")),
            Self::Mode => Mode::ALL.get(index).map(|mode| format!("{mode:?}")),
            Self::Code if index == ports::RUNNING_CODE => Some("Running".into()),
            Self::Code => StopCode::ALL.get(index).map(|code| format!("{code:?}")),
            _ => None,
        };
        name.unwrap_or_else(|| value.to_string())
    }

    /// `None` where the model leaves a port's value open. The bus's ports are compared elsewhere, as
    /// one [`Access`].
    #[inline(always)]
    fn expected(self, machine: &Machine, last_activity: Option<Activity>) -> Option<u64> {
        let (state, stop) = (machine.state(), machine.stop());
        Some(match self {
            Self::Stopped => stop.is_some().into(),
            Self::LastActivity => last_activity? as u64,
            Self::Code => stop.map_or(ports::RUNNING_CODE as u64, |stop| stop.code as u64),
            Self::Collecting => (last_activity == Some(Activity::Collection)).into(),
            Self::Template if stop.is_some() => stop?.template.into(),
            _ if stop.is_some() => return None,
            Self::Mode | Self::Unboxed | Self::Table | Self::Updates | Self::Template
                if machine.is_dropping_spark() =>
            {
                return None;
            }
            Self::Template if machine.is_paging() || awaits_far_node(machine) => return None,
            Self::Template if matches!(state.mode, Mode::Finishing | Mode::Failing) => return None,
            Self::Template => state.template.into(),
            Self::Mode => state.mode as u64,
            Self::Unboxed => state.unboxed.into(),
            Self::Table => state.to.table.into(),
            Self::Updates => state.to.updates.into(),
            Self::Frames => machine.stack().len() as u64,
            Self::UpdateFrames => machine.update_stack().len() as u64,
            Self::BusValid | Self::BusWrite | Self::BusAddress | Self::BusData => return None,
        })
    }
}

/// The core has taken the value for a near pointer, so the template and the node mean nothing.
fn awaits_far_node(machine: &Machine) -> bool {
    machine.state().mode == Mode::Delivered && machine.state().value.is_far()
}

/// `valid`, `write`, `address` and the four words of `write_data`.
pub const MEMORY_WORDS: usize = 7;

/// The clocks for which the benches' far memory keeps the core waiting. It is not an SDRAM's timing,
/// since a core that is right takes the same steps with any.
pub fn bench_wait(line: u32) -> u64 {
    (line & 1).into()
}

/// The names of the core's `trace_atoms`.
pub fn atom_names(geometry: &Geometry) -> Vec<String> {
    let registers = (0..geometry.registers).map(|index| format!("register_{index}"));
    let fields = (0..geometry.fields).map(|index| format!("field_{index}"));
    registers.chain(fields).chain(["value".into()]).collect()
}

pub struct Sample {
    /// The ports, the atoms, the last activity and the value of each further core, and then the
    /// memory port, which is all zeros if there is none.
    pub words: Vec<u64>,
    atoms: usize,
    /// The waveform's inner signals, in each clock since the last step and then in this one.
    pub inner: Vec<Vec<u64>>,
}

impl Sample {
    pub fn new(config: &Config) -> Self {
        let atoms = atom_names(&config.geometry).len();
        Self {
            words: vec![0; Port::ALL.len() + atoms + 2 * (config.cores - 1) + MEMORY_WORDS],
            atoms,
            inner: Vec::new(),
        }
    }

    pub fn get(&self, port: Port) -> u64 {
        self.words[port as usize]
    }

    pub fn atoms(&self) -> impl Iterator<Item = Atom> {
        let words = self.words[Port::ALL.len()..][..self.atoms].iter();
        words.map(|&bits| Atom::from_bits(bits))
    }

    pub fn access(&self) -> Option<Access> {
        let address = self.get(Port::BusAddress) as u32;
        let value = self.get(Port::BusData) as u32;
        match (self.get(Port::BusValid), self.get(Port::BusWrite)) {
            (0, _) => None,
            (_, 0) => Some(Access::Load { address }),
            _ => Some(Access::Store { address, value }),
        }
    }

    fn far_access(&self) -> Option<FarAccess> {
        let [valid, write, line, words @ ..] = *self.words.last_chunk::<MEMORY_WORDS>()?;
        let (line, written) = (
            line as u32,
            (write != 0).then(|| words.map(|word| word as u32)),
        );
        (valid != 0).then_some(FarAccess { line, written })
    }

    fn difference_in_other_cores(&self, machine: &Machine) -> Option<(String, String, String)> {
        let (traces, _) = self.words[Port::ALL.len() + self.atoms..].as_chunks();
        for (number, (core, &[activity, value])) in (1..).zip(machine.cores().skip(1).zip(traces)) {
            if let Some(model) = core.last_activity().filter(|&it| it as u64 != activity) {
                let rtl = Port::LastActivity.show(activity);
                return Some((
                    format!("core {number}'s last activity"),
                    rtl,
                    format!("{model:?}"),
                ));
            }
            let (rtl, model) = (Atom::from_bits(value), core.state().value);
            if rtl != model && core.stop().is_none() && !core.is_dropping_spark() {
                let [rtl, model] = [rtl, model].map(show_atom);
                return Some((format!("core {number}'s value"), rtl, model));
            }
        }
        None
    }

    /// The first signal that differs from the model: its name, the RTL's value and the model's.
    pub fn difference(
        &self,
        machine: &Machine,
        last_activity: Option<Activity>,
    ) -> Option<(String, String, String)> {
        for &port in Port::ALL {
            let (rtl, model) = (self.get(port), port.expected(machine, last_activity));
            if let Some(model) = model.filter(|&model| model != rtl) {
                return Some((port.name().into(), port.show(rtl), port.show(model)));
            }
        }
        if let Some(difference) = self.difference_in_other_cores(machine) {
            return Some(difference);
        }
        let (state, geometry) = (machine.state(), &machine.config().geometry);
        let running = machine.stop().is_none();
        let (rtl, model) = (self.far_access(), machine.far_access());
        if running && rtl != model {
            return Some((
                "the memory port".into(),
                format!("{rtl:x?}"),
                format!("{model:x?}"),
            ));
        }
        let running = running && !machine.is_dropping_spark();
        // A narrow core lends its registers and fields to the collector.
        let own = running && !(machine.is_collecting() && machine.config().is_narrow());
        let defined = own && !(state.just_read && (state.collided || awaits_far_node(machine)));
        let registers = state.registers[..geometry.registers].iter();
        let fields = state.node.fields[..geometry.fields].iter();
        let expected = (registers.map(|atom| (atom, own)))
            .chain(fields.map(|atom| (atom, defined)))
            .chain([(&state.value, running)]);
        let mut pairs = self.atoms().zip(expected).enumerate();
        let (index, (rtl, (model, _))) =
            pairs.find(|&(_, (rtl, (&model, matters)))| matters && rtl != model)?;
        Some((
            atom_names(geometry).swap_remove(index),
            show_atom(rtl),
            show_atom(*model),
        ))
    }
}

fn show_atom(atom: Atom) -> String {
    format!("{atom:?} ({:#x})", atom.bits())
}
