//! Random machines, and random settings of the optimiser.

use fastrand::Rng;
use reduceron_compiler::optimise::{ArityRaising, Inlining, Level, Options, Pass};
use reduceron_formats::{
    Config, Floats, Image, LINE_FIELDS, MAX_ALUS, MAX_ARRAY_HANDLES, MAX_ARRAY_WORDS, MAX_CORES,
    MAX_FIELDS, MAX_LANES, MAX_LITERALS, MAX_REGISTERS, Multiplier, Node,
};
use reduceron_sim::model::FarTiming;

pub const LEVELS: [Level; 3] = [Level::O0, Level::O1, Level::O2];

/// One time in four it has a preset's geometry. Its memories are often the smallest allowed.
pub fn random_config(random: &mut Rng) -> Config {
    let presets = Config::base_preset_names();
    let preset = presets[random.usize(..presets.len())];
    let mut config = Config::preset(preset)
        .expect("the name is a preset's")
        .without_far_memory();
    // A narrow datapath would limit the sizes that are drawn below.
    (config.name, config.clocks_per_step) = ("random".into(), 1);
    if random.u32(..4) > 0 {
        let geometry = &mut config.geometry;
        geometry.registers = random.usize(4..=MAX_REGISTERS);
        geometry.fields = random.usize(2..=MAX_FIELDS.min(geometry.registers));
        geometry.lanes = random.usize(1..=MAX_LANES);
        geometry.alus = random.usize(1..=MAX_ALUS);
        geometry.literals = random.usize(1..=MAX_LITERALS);
        geometry.templates = 1 << random.usize(7..=12).max(random.usize(6..=11));
        (config.recycle_nodes, config.repair_hints) = (random.bool(), random.bool());
        config.arithmetic.multiplier = match random.bool() {
            true => Multiplier::Serial,
            false => Multiplier::Dsp,
        };
        config.arithmetic.floats = match random.bool() {
            true => Floats::SerialDivider,
            false => Floats::ReciprocalDivider,
        };
    }
    let mut size = |least: usize, most: usize| match random.u32(..50) {
        0 => most,
        1..35 => least,
        _ => least << random.usize(1..=4),
    };
    let memories = &mut config.memories;
    memories.heap_nodes = size(32, 65536);
    memories.stack_frames = size(16, 32768);
    memories.update_frames = size(16, 32768);
    memories.mark_stack = size(2, 4096);
    if config.arrays.words > 0 {
        config.arrays.words = size(64, MAX_ARRAY_WORDS);
        config.arrays.handles = size(4, MAX_ARRAY_HANDLES);
    }
    config
}

/// Gives a machine far memory, behind so little on the chip that most programs need it.
pub fn with_far_memory(mut config: Config, random: &mut Rng) -> Config {
    let (geometry, memories) = (&mut config.geometry, &mut config.memories);
    (geometry.fields, geometry.templates) = (LINE_FIELDS, 64 << random.usize(..2));
    geometry.far_templates = 4096 << random.usize(..4);
    memories.heap_nodes = 128;
    (memories.stack_frames, memories.update_frames) = (4 << random.usize(..4).saturating_sub(2), 4);
    config.arrays.handles = config.arrays.handles.min(16);
    config.far.lines = 512;
    config
}

/// The same with several cores, usually few. A program that builds arrays has no sparks, so most
/// of these machines have no arrays.
pub fn with_cores(config: Config, random: &mut Rng) -> Config {
    let mut config = with_far_memory(config, random);
    config.cores = match random.u32(..10) {
        0 => random.usize(5..=MAX_CORES),
        _ => random.usize(2..=4),
    };
    config.geometry.registers = config.geometry.registers.min(2 * LINE_FIELDS);
    config.geometry.far_templates = 4096 << random.usize(..2);
    if random.u32(..8) > 0 {
        config.arrays.words = 0;
    }
    config.far.lines = config.least_shared_lines().next_power_of_two();
    config
}

/// A far memory that keeps each access waiting for any time up to a limit of its own.
#[derive(Debug)]
pub struct RandomDelays {
    random: Rng,
    longest: u64,
}

impl RandomDelays {
    pub fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let longest = [0, 1, 4, 30][random.usize(..4)];
        Self { random, longest }
    }
}

impl FarTiming for RandomDelays {
    fn wait(&mut self, _now: u64, _line: u32, _write: bool) -> u64 {
        self.random.u64(..=self.longest)
    }
}

/// The image with unused constant data, which takes half of the chip's heap, and all of far memory
/// but what a major collection must leave free and `spare_lines`. Small programs then meet every event.
pub fn crowded(image: &Image, config: &Config, spare_lines: usize) -> Image {
    let mut image = image.clone();
    let free = match config.has_several_cores() {
        true => spare_lines,
        false => spare_lines + config.least_free_lines(),
    };
    let filler = (config.far_image_room()).saturating_sub(image.far_heap_base() + free);
    if config.has_far_memory() {
        image.far_statics.extend(vec![Node::default(); filler]);
        image.statics.resize(
            image.statics.len().max(config.static_room()),
            Node::default(),
        );
    }
    image
}

/// Usually a level's defaults. Unrestricted arity raising may repeat effects, so it is left out.
pub fn random_options(random: &mut Rng, level: Level) -> Options {
    let mut options = Options {
        level,
        ..Options::default()
    };
    match random.u32(..20) {
        0 => options.inlining = Inlining::Off,
        1 => options.inlining = Inlining::Memo,
        2 => options.arity_raising = ArityRaising::Off,
        3 | 4 => options.disabled = Pass::ALL.into_iter().filter(|_| random.bool()).collect(),
        _ => {}
    }
    options
}
