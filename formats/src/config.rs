//! Machine configurations: the presets, and a user's overrides of them.

mod limits;
mod overrides;
mod presets;

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::{Arithmetic, ArraySizes, Board, Far, Floats, bits_for};
use limits::within;
pub use overrides::Override;

pub const MAX_REGISTERS: usize = 8;
pub const MAX_FIELDS: usize = 6;
pub const MAX_LITERALS: usize = 4;
pub const MAX_LANES: usize = 2;
pub const MAX_ALUS: usize = 4;

/// The cells that one word of the mark bitmap covers.
pub const MARK_WORD: usize = 16;
/// The places in the allocator's queue of free cells.
pub const FREE_QUEUE: usize = 8;
/// The sweep adds cells only in a cycle that starts with no more than this many in the queue.
pub const SWEEP_LIMIT: usize = 3;
/// A recycled cell is added only in a cycle that starts with no more than this many.
pub const RECYCLE_LIMIT: usize = 6;

/// The clocks that a configuration or an option may name, from a kilohertz up.
pub const CLOCK_RANGE_MHZ: RangeInclusive<f64> = 0.001..=100_000.0;

/// A narrow machine clears its counters during its first step, a word in each clock: two words for
/// each of ten counters, and one more clock to write the last.
const COUNTING_CLOCKS: usize = 21;

/// What the spine-overwrite unit does with the result of a shared redex.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SpinePolicy {
    /// The redex points at whatever it reduced to, even another redex.
    Append = 0,
    /// The redex points at the final result.
    ChainAvoid = 1,
    /// The result replaces the redex, if it fits.
    #[default]
    Overwrite = 2,
}

impl SpinePolicy {
    pub const ALL: [Self; 3] = [Self::Append, Self::ChainAvoid, Self::Overwrite];

    pub fn name(self) -> &'static str {
        match self {
            Self::Append => "append",
            Self::ChainAvoid => "chain-avoid",
            Self::Overwrite => "overwrite",
        }
    }
}

/// The shape of a template and a node. An image runs only on the geometry that it was built for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Geometry {
    pub registers: usize,
    /// In a node.
    pub fields: usize,
    /// Nodes that one template can allocate.
    pub lanes: usize,
    pub alus: usize,
    /// In a template.
    pub literals: usize,
    /// On the chip.
    pub templates: usize,
    /// The most that a program may have, with those on the chip as their cache. 0 for no cache.
    #[serde(default)]
    pub far_templates: usize,
}

impl Geometry {
    /// The width of a template's address, and of the id of a constructor.
    pub fn id_bits(&self) -> usize {
        bits_for(self.most_templates())
    }

    /// Template memory is a cache of the code store.
    pub fn caches_templates(&self) -> bool {
        self.far_templates > self.templates
    }

    /// How many templates a program may have.
    pub fn most_templates(&self) -> usize {
        self.templates.max(self.far_templates)
    }

    /// The most atoms that a narrow machine's step moves, one in each clock.
    pub fn narrow_moves(&self) -> usize {
        2 * self.registers + 3 * self.fields + 5
    }

    pub fn least_narrow_clocks(&self) -> usize {
        self.narrow_moves().max(COUNTING_CLOCKS)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Memories {
    pub heap_nodes: usize,
    /// Each holds all the registers.
    pub stack_frames: usize,
    pub update_frames: usize,
    /// The collector's work list. When it overflows, collection is slower but still right.
    pub mark_stack: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Config {
    pub name: String,
    pub spine: SpinePolicy,
    /// The hardware has all three policies, and `spine` is only the default.
    pub selectable_spine: bool,
    /// Reuse an unshared node's cell as soon as it has been read, without waiting for the collector.
    pub recycle_nodes: bool,
    /// Correct a node's field when it proves to point at an evaluated thunk.
    pub repair_hints: bool,
    /// A narrow machine takes several clock cycles for each step.
    pub clocks_per_step: u32,
    /// They share the far heap. A board's identity, which is this struct encoded, leaves it out.
    #[serde(skip, default = "one_core")]
    pub cores: usize,
    pub geometry: Geometry,
    pub memories: Memories,
    #[serde(default)]
    pub far: Far,
    pub arithmetic: Arithmetic,
    pub arrays: ArraySizes,
    pub board: Board,
}

fn one_core() -> usize {
    1
}

#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error("there is no preset called {0}; the presets are {names}", names = Config::preset_names().join(", "))]
    UnknownPreset(String),
    #[error(transparent)]
    Syntax(#[from] toml::de::Error),
    #[error("{0}")]
    Impossible(String),
}

impl Default for Config {
    fn default() -> Self {
        Self::preset(presets::DEFAULT).expect("the presets are tested")
    }
}

impl Config {
    /// The default comes first.
    pub fn preset_names() -> Vec<&'static str> {
        presets::names()
    }

    /// The presets that are built on no other. A slow test of the machine needs only these.
    pub fn base_preset_names() -> Vec<&'static str> {
        let mut names = presets::names();
        names.retain(|name| !presets::is_derived(name));
        names
    }

    pub fn preset(name: &str) -> Result<Self, ConfigError> {
        let name = name.to_owned();
        Self::from_toml("", &name).map(|config| Self { name, ..config })
    }

    /// Reads a user's file. It overrides the preset that its `preset` key names, or else `base`.
    pub fn from_toml(text: &str, base: &str) -> Result<Self, ConfigError> {
        Self::with_overrides(text, &[], base)
    }

    /// As [`from_toml`](Self::from_toml), with `settings` laid over the file in their order.
    pub fn with_overrides(
        text: &str,
        settings: &[Override],
        base: &str,
    ) -> Result<Self, ConfigError> {
        let (mut overrides, example) = (text.parse()?, presets::table(presets::DEFAULT)?);
        for setting in settings {
            overrides::merge(&mut overrides, setting.to_table(&example));
        }
        let mut table = match overrides.remove("preset") {
            Some(toml::Value::String(name)) => presets::table(&name)?,
            Some(other) => return Err(ConfigError::UnknownPreset(other.to_string())),
            None => presets::table(base)?,
        };
        let far_table = overrides::with_far_memory(&mut table, &overrides);
        let is_asked_for = overrides::asks_for_far_memory(&table, &overrides);
        let build = |mut table| {
            overrides::apply(&mut table, overrides.clone());
            Self::checked(table)
        };
        match far_table.map(build) {
            Some(far) if is_asked_for => far,
            // A machine that cannot have the preset's far memory does without it.
            Some(Ok(far)) if far.board.lacks_far_memory().is_none() => Ok(far),
            _ => build(table),
        }
    }

    fn checked(mut table: toml::Table) -> Result<Self, ConfigError> {
        let cores = table.remove("cores").map(toml::Value::try_into).transpose();
        let cores = cores.map_err(|error| ConfigError::Impossible(format!("cores: {error}")))?;
        let mut config: Self = table.try_into()?;
        config.cores = cores.unwrap_or(config.cores);
        config.validate()?;
        // Not in `validate`, which also sees the machine that a board reports, without its wiring.
        let oscillator = config.board.wiring.oscillator_mhz;
        within("oscillator-mhz", oscillator, CLOCK_RANGE_MHZ)?;
        Ok(config)
    }

    pub fn has_floats(&self) -> bool {
        self.arithmetic.floats != Floats::None
    }

    pub fn address_bits(&self) -> usize {
        bits_for(self.memories.heap_nodes)
    }

    pub fn is_narrow(&self) -> bool {
        self.clocks_per_step > 1
    }

    /// A narrow machine has no room for the logic, and repairs hints only as it reduces.
    pub fn collector_repairs_hints(&self) -> bool {
        self.repair_hints && !self.is_narrow()
    }

    /// A narrow machine has one memory for its nodes, frames, update frames and fields.
    pub fn narrow_store_words(&self) -> usize {
        let (geometry, memories) = (&self.geometry, &self.memories);
        (memories.heap_nodes + 1) * geometry.fields
            + memories.stack_frames * (geometry.registers + 1)
            + memories.update_frames
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_preset_is_valid_and_knows_its_name() {
        for name in Config::preset_names() {
            assert_eq!(Config::preset(name).unwrap().name, name);
        }
    }

    #[test]
    fn overrides_keep_the_rest_of_the_preset() {
        let text = "\u{feff}preset = 'ulx3s-25f'\r\n[memories]\r\nheap-nodes = 512";
        let config = Config::from_toml(text, "ulx3s-85f").unwrap();
        let preset = Config::preset("ulx3s-25f").unwrap();
        assert_eq!(config.memories.heap_nodes, 512);
        assert_eq!(config.memories.stack_frames, preset.memories.stack_frames);
        assert_eq!(config.geometry, preset.geometry);
    }

    #[test]
    fn impossible_machines_are_refused_with_the_reason() {
        for (text, reason) in [
            ("memories.heap-nodes = 1000", "must be a power of two"),
            ("geometry.lanes = 3", "lanes is 3, but must be from 1 to 2"),
            ("geometry.lains = 1", "unknown field `lains`"),
            ("clocks-per-step = 32", "has one lane and one ALU"),
            (
                "preset = 'icebreaker'\ngeometry.registers = 5",
                "at least 24 clocks",
            ),
            (
                "preset = 'icebreaker'\nmemories.heap-nodes = 32768",
                "these need 101891",
            ),
            ("board.clock-mhz = 0", "clock-mhz is 0, but must be from"),
            ("board.clock-mhz = nan", "clock-mhz is NaN"),
            ("board.clock-mhz = inf", "clock-mhz is inf"),
            ("board.wiring.oscillator-mhz = -25", "oscillator-mhz is -25"),
            ("cores = 25", "cores is 25, but must be from 1 to 24"),
            ("cores = -1", "cores: invalid value"),
            ("preset = 'icebreaker'\ncores = 2", "need far memory"),
            ("cores = 2\ngeometry.registers = 7", "at most 6 registers"),
            ("cores = 2\nfar.lines = 65536", "need at least"),
            ("board.baud = 0", "baud is 0"),
            ("preset = 'arty'", "no preset called arty"),
        ] {
            let error = Config::from_toml(text, "ulx3s-85f").unwrap_err();
            assert!(error.to_string().contains(reason), "{error}");
        }
    }
}
