//! Project Trellis's description of an ECP5: its tiles, the bits of each setting, and its wires.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::clock_tree::ClockTree;
use super::configuration::{Kind, Setting};

/// A column and a row of tiles.
pub type Place = (i32, i32);

/// The place and the type of a tile, from a name such as `MIB_R22C57:EBR_SPINE_UL0`.
pub fn split_tile_name(name: &str) -> Result<(Place, &str)> {
    let split = || {
        let (place, kind) = name.split_once(':')?;
        let (row, column) = place.rsplit_once('R')?.1.split_once('C')?;
        Some(((column.parse().ok()?, row.parse().ok()?), kind))
    };
    split().with_context(|| format!("{name} is not the name of a tile"))
}

/// Where a pin of a package reaches the die.
#[derive(Deserialize)]
pub struct Pad {
    pub col: i32,
    pub row: i32,
    pub pio: String,
}

#[derive(Deserialize)]
struct Pins {
    packages: BTreeMap<String, BTreeMap<String, Pad>>,
}

pub struct Database {
    pub tiles: Vec<(Place, String)>,
    pub clock_tree: ClockTree,
    pub packages: BTreeMap<String, BTreeMap<String, Pad>>,
    /// The `bits.db` of each type of tile.
    texts: BTreeMap<String, String>,
}

fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_str(&read(path)?).with_context(|| format!("in {}", path.display()))
}

impl Database {
    pub fn load(root: &Path, device: &str) -> Result<Self> {
        let family = root.join("ECP5");
        let file = |name: &str| family.join(device).join(name);
        let (mut tiles, mut texts) = (Vec::new(), BTreeMap::new());
        for name in read_json::<BTreeMap<String, IgnoredAny>>(&file("tilegrid.json"))?.keys() {
            let (place, kind) = split_tile_name(name)?;
            if !texts.contains_key(kind) {
                let path = family.join("tiledata").join(kind).join("bits.db");
                texts.insert(kind.to_owned(), read(&path)?);
            }
            tiles.push((place, kind.to_owned()));
        }
        Ok(Self {
            tiles,
            texts,
            clock_tree: read_json(&file("globals.json"))?,
            packages: read_json::<Pins>(&file("iodb.json"))?.packages,
        })
    }

    pub fn tile_types(&self) -> TileTypes<'_> {
        let texts = self.texts.iter();
        (texts.map(|(kind, text)| (kind.as_str(), TileType::parse(text)))).collect()
    }
}

pub type TileTypes<'a> = FxHashMap<&'a str, TileType<'a>>;

#[derive(Default)]
pub struct TileType<'a> {
    /// The lines under each setting. A word has one for each of its digits, from the lowest. The
    /// others have one for each value, which comes first. A `!` marks a bit that must be low.
    patterns: FxHashMap<(Kind, &'a str), Vec<Vec<&'a str>>>,
    /// What a configuration means when it leaves a setting out.
    pub defaults: Vec<Setting<'a>>,
    /// Each is a wire, and another that drives it with no switch between.
    pub fixed: Vec<(&'a str, &'a str)>,
}

impl<'a> TileType<'a> {
    pub fn parse(text: &'a str) -> Self {
        let (mut this, mut heading) = (Self::default(), None);
        for line in text.lines().filter(|line| !line.starts_with('#')) {
            let words: Vec<&str> = line.split_ascii_whitespace().collect();
            let (kind, name, default) = match words[..] {
                [".mux", name] => (Kind::Arc, name, None),
                [".config", name, ref rest @ ..] => (Kind::Word, name, rest.first()),
                [".config_enum", name, ref rest @ ..] => (Kind::Enum, name, rest.first()),
                [".fixed_conn", sink, source] => {
                    this.fixed.push((sink, source));
                    continue;
                }
                _ => {
                    if let Some(key) = heading.filter(|_| !words.is_empty()) {
                        this.patterns.entry(key).or_default().push(words);
                    }
                    continue;
                }
            };
            heading = Some((kind, name));
            (this.defaults).extend(default.map(|value| Setting { kind, name, value }));
        }
        this
    }

    /// Each is a wire, and the one that drives it when none of its switch's bits is set.
    pub fn resting_arcs(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let muxes = self.patterns.iter().filter(|it| it.0.0 == Kind::Arc);
        muxes.flat_map(|(&(_, sink), lines)| {
            let resting = lines
                .iter()
                .filter(|line| line[1..].iter().all(|bit| bit.starts_with(['-', '!'])));
            resting.map(move |line| (sink, line[0]))
        })
    }

    /// The bits that a setting decides in this type of tile, such as `F3B2`, each with its level.
    pub fn bits(&self, Setting { kind, name, value }: Setting<'a>) -> Vec<(&'a str, bool)> {
        let mut bits = Vec::new();
        let mut add = |pattern: &[&'a str], is_on: bool| {
            let named = pattern.iter().filter(|&&bit| bit != "-");
            bits.extend(
                named.map(|bit| (bit.trim_start_matches('!'), is_on != bit.starts_with('!'))),
            );
        };
        let lines = self.patterns.get(&(kind, name)).into_iter().flatten();
        match kind {
            Kind::Unknown => add(&[name], true),
            Kind::Word => {
                (lines.zip(value.chars().rev())).for_each(|(line, digit)| add(line, digit == '1'))
            }
            Kind::Arc | Kind::Enum => {
                (lines.filter(|line| line[0] == value)).for_each(|line| add(&line[1..], true))
            }
        }
        bits
    }
}
