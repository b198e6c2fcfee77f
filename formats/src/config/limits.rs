//! Which machines can be built.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::*;
use crate::{
    Atom, Id, LINE_FIELDS, Layout, MAX_ARRAY_HANDLES, MAX_ARRAY_WORDS, MAX_CORES, MAX_FAR_LINES,
    TEMPLATE_PART_BITS, TEMPLATE_STRIDE,
};

const MAX_STORE_WORDS: usize = 65536;
/// A smaller heap has no room for its remembered cells beside its static nodes.
const LEAST_NODES_WITH_FAR: usize = 128;

impl Geometry {
    pub fn validate(&self) -> Result<(), ConfigError> {
        within("registers", self.registers, 4..=MAX_REGISTERS)?;
        within("fields", self.fields, 2..=MAX_FIELDS.min(self.registers))?;
        within("lanes", self.lanes, 1..=MAX_LANES)?;
        within("alus", self.alus, 1..=MAX_ALUS)?;
        within("literals", self.literals, 1..=MAX_LITERALS)?;
        power_of_two("templates", self.templates, 64..=1 << Atom::ID.width)?;
        none_or_power_of_two("far-templates", self.far_templates, 64..=1 << Id::BITS)
    }
}

impl Config {
    pub fn validate(&self) -> Result<(), ConfigError> {
        let (memories, arrays) = (&self.memories, &self.arrays);
        self.geometry.validate()?;
        within("clocks-per-step", self.clocks_per_step, 1..=64)?;
        within("clock-mhz", self.board.clock_mhz, CLOCK_RANGE_MHZ)?;
        within("baud", self.board.baud, 1..=u32::MAX)?;
        power_of_two("arrays.handles", arrays.handles, 2..=MAX_ARRAY_HANDLES)?;
        none_or_power_of_two("arrays.words", arrays.words, 16..=MAX_ARRAY_WORDS)?;
        power_of_two("heap-nodes", memories.heap_nodes, 32..=65536)?;
        let least_frames = if self.has_far_memory() { 4 } else { 16 };
        power_of_two("stack-frames", memories.stack_frames, least_frames..=32768)?;
        power_of_two(
            "update-frames",
            memories.update_frames,
            least_frames..=32768,
        )?;
        power_of_two("mark-stack", memories.mark_stack, 2..=4096)?;
        none_or_power_of_two("far.lines", self.far.lines, 512..=MAX_FAR_LINES)?;
        none_or_power_of_two("far.cache-lines", self.far.cache_lines, 16..=16384)?;
        if self.is_narrow() {
            self.validate_narrow()?;
        }
        self.validate_far()?;
        self.validate_cores()
    }

    pub(crate) fn validate_cores(&self) -> Result<(), ConfigError> {
        within("cores", self.cores, 1..=MAX_CORES)?;
        let (most_registers, least_lines) = (2 * LINE_FIELDS, self.least_shared_lines());
        let reason = if !self.has_several_cores() {
            return Ok(());
        } else if !self.has_far_memory() {
            "need far memory, which they share (far.lines)".into()
        } else if self.geometry.registers > most_registers {
            format!("have at most {most_registers} registers each")
        } else if self.far.lines < least_lines {
            format!("need at least {least_lines} far.lines behind these heaps and stacks")
        } else {
            return Ok(());
        };
        Err(ConfigError::Impossible(format!(
            "cores is {}, but several cores {reason}",
            self.cores
        )))
    }

    pub(crate) fn validate_far(&self) -> Result<(), ConfigError> {
        let (geometry, nodes) = (&self.geometry, self.memories.heap_nodes);
        let (least_lines, most_nodes) = (2 * self.eviction_lines(), 1 << Atom::ID_REST.offset);
        let reason = if !self.has_far_memory() {
            return within(
                "far-templates, with no far.lines,",
                geometry.far_templates,
                0..=0,
            );
        } else if self.is_narrow() {
            "takes one clock for a step".into()
        } else if geometry.fields != LINE_FIELDS {
            format!("has {LINE_FIELDS} fields in a node")
        } else if nodes < LEAST_NODES_WITH_FAR {
            format!("has at least {LEAST_NODES_WITH_FAR} heap-nodes")
        } else if geometry.id_bits() > Atom::ID.width && nodes > most_nodes {
            format!("has at most {most_nodes} heap-nodes, or else at most 4096 far-templates")
        } else if Layout::new(geometry).bits > TEMPLATE_STRIDE * TEMPLATE_PART_BITS {
            "has narrower templates: use fewer literals, ALUs or far-templates".into()
        } else if self.far.lines < least_lines {
            format!("needs at least {least_lines} lines behind this heap and these stacks")
        } else {
            return Ok(());
        };
        Err(ConfigError::Impossible(format!(
            "far.lines is {}, but a machine with far memory {reason}",
            self.far.lines
        )))
    }

    fn validate_narrow(&self) -> Result<(), ConfigError> {
        let (geometry, clocks) = (&self.geometry, self.clocks_per_step as usize);
        let (least, words) = (geometry.least_narrow_clocks(), self.narrow_store_words());
        let reason = if geometry.lanes > 1 || geometry.alus > 1 {
            "has one lane and one ALU".into()
        } else if clocks < least {
            format!("with these registers and fields needs at least {least} clocks for a step")
        } else if words > MAX_STORE_WORDS {
            format!(
                "keeps its heap and stacks in at most {MAX_STORE_WORDS} words, and these need {words}"
            )
        } else {
            return Ok(());
        };
        Err(ConfigError::Impossible(format!(
            "clocks-per-step is {clocks}, but a narrow machine {reason}"
        )))
    }
}

pub(super) fn within<T: PartialOrd + Display>(
    name: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), ConfigError> {
    let (low, high) = (range.start(), range.end());
    match range.contains(&value) {
        true => Ok(()),
        false => Err(ConfigError::Impossible(format!(
            "{name} is {value}, but must be from {low} to {high}"
        ))),
    }
}

fn power_of_two(name: &str, size: usize, range: RangeInclusive<usize>) -> Result<(), ConfigError> {
    within(name, size, range)?;
    match size.is_power_of_two() {
        true => Ok(()),
        false => Err(ConfigError::Impossible(format!(
            "{name} is {size}, but must be a power of two"
        ))),
    }
}

fn none_or_power_of_two(
    name: &str,
    size: usize,
    range: RangeInclusive<usize>,
) -> Result<(), ConfigError> {
    match size {
        0 => Ok(()),
        _ => power_of_two(name, size, range),
    }
}
