//! Compares the configuration that was packed with what comes out of the bitstream.
//!
//! The two texts differ even when all is well, since several settings can have the same bits and
//! `ecpunpack` leaves out the defaults. So both are turned into bits.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use rustc_hash::FxHashSet;

use super::configuration::{Configuration, Setting};
use super::database::{TileType, TileTypes, split_tile_name};

/// What differs, in words.
pub fn differences(
    types: &TileTypes,
    packed: &Configuration,
    unpacked: &Configuration,
) -> Result<Vec<String>> {
    let mut found = Vec::new();
    if packed.device != unpacked.device {
        let (wanted, device) = (packed.device, unpacked.device);
        return Ok(vec![format!(
            "the bitstream has the IDCODE of an {device}, not an {wanted}"
        )]);
    }
    let names: BTreeSet<_> = packed.tiles.keys().chain(unpacked.tiles.keys()).collect();
    for name in names {
        let tile = types.get(split_tile_name(name)?.1);
        let tile = tile.with_context(|| format!("the {} has no tile {name}", packed.device))?;
        let [wanted, held] =
            [packed, unpacked].map(|it| it.tiles.get(name).map_or(&[][..], Vec::as_slice));
        let problem = tile_difference(tile, wanted, held);
        found.extend(problem.map(|problem| format!("in tile {name}, the bitstream {problem}")));
    }
    let numbers: BTreeSet<_> = packed.rams.keys().chain(unpacked.rams.keys()).collect();
    let changed = numbers
        .into_iter()
        .filter(|it| packed.rams.get(it) != unpacked.rams.get(it));
    found.extend(
        changed.map(|number| format!("the bitstream has other contents in block RAM {number}")),
    );
    Ok(found)
}

fn tile_difference<'a>(
    tile: &TileType<'a>,
    wanted: &[Setting<'a>],
    held: &[Setting<'a>],
) -> Option<String> {
    let held = high_bits(tile, held);
    // This also finds two settings that need one bit at different levels.
    let is_lost = |&&setting: &&Setting<'a>| {
        let mut bits = tile.bits(setting).into_iter();
        !is_refined(setting) && bits.any(|(bit, level)| held.contains(bit) != level)
    };
    if let Some(Setting { name, value, .. }) = wanted.iter().find(is_lost) {
        return Some(format!("lacks the setting {name} {value}"));
    }
    let wanted = high_bits(tile, wanted);
    let stray = held.symmetric_difference(&wanted).min()?;
    Some(format!(
        "has a change to bit {stray} that no setting asks for"
    ))
}

fn is_pad_type(setting: Setting) -> bool {
    setting.name.ends_with(".BASE_TYPE")
}

/// Other settings are meant to change some of its bits: a pad's resistor, or a block RAM's widths.
fn is_refined(setting: Setting) -> bool {
    is_pad_type(setting) || (setting.name.starts_with("EBR") && setting.name.ends_with(".MODE"))
}

fn high_bits<'a>(tile: &TileType<'a>, settings: &[Setting<'a>]) -> FxHashSet<&'a str> {
    let named: FxHashSet<&str> = settings.iter().map(|setting| setting.name).collect();
    let defaults = tile.defaults.iter().filter(|it| !named.contains(it.name));
    // A pad's type comes first, for even a default may refine it.
    let (first, last): (Vec<_>, Vec<_>) = settings.iter().partition(|&&it| is_pad_type(it));
    let ordered = first.into_iter().chain(defaults).chain(last);
    let mut high = FxHashSet::default();
    for (bit, level) in ordered.flat_map(|&it| tile.bits(it)) {
        match level {
            true => high.insert(bit),
            false => high.remove(bit),
        };
    }
    high
}

#[cfg(test)]
mod tests {
    use super::*;

    const TILE: &str = "
.mux A0
EAST F0B0
WEST F0B0 F1B0
.config INIT 11
!F2B0
!F3B0
.config_enum MODE LOGIC
LOGIC -
RAM F4B0 !F1B0
ROM F4B0 !F1B0
";

    fn compared(packed: &str, unpacked: &str) -> String {
        let texts = [packed, unpacked].map(|it| format!(".device D\n.tile R1C2:T\n{it}"));
        let [packed, unpacked] = texts.each_ref().map(|it| Configuration::parse(it).unwrap());
        let types = TileTypes::from_iter([("T", TileType::parse(TILE))]);
        differences(&types, &packed, &unpacked).unwrap().join("\n")
    }

    #[test]
    fn settings_are_the_same_if_their_bits_are() {
        assert_eq!(
            compared("enum: MODE RAM\nword: INIT 11", "enum: MODE ROM"),
            ""
        );
        assert_eq!(compared("word: INIT 01", "unknown: F3B0"), "");
    }

    #[test]
    fn a_lost_setting_a_stray_bit_a_clash_and_other_contents_are_each_found() {
        let clash = "arc: A0 WEST\nenum: MODE RAM";
        for (packed, unpacked, problem) in [
            ("arc: A0 WEST", "arc: A0 EAST", "lacks the setting A0 WEST"),
            ("arc: A0 EAST", "arc: A0 WEST", "bit F1B0"),
            (
                "word: INIT 01",
                "word: INIT 10",
                "lacks the setting INIT 01",
            ),
            ("", "word: INIT 10", "bit F2B0"),
            (clash, clash, "lacks the setting A0 WEST"),
            (
                ".bram_init 3\n000 1ff",
                ".bram_init 3\n000 0ff",
                "block RAM 3",
            ),
            ("", ".device E", "the IDCODE of an E"),
        ] {
            let found = compared(packed, unpacked);
            assert!(found.contains(problem), "{packed}: {found}");
        }
    }
}
