//! Trellis's text form of an ECP5's configuration, which nextpnr and `ecpunpack` both write.

use std::collections::BTreeMap;

use anyhow::{Context, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A switch that drives the wire `name` from the wire `value`.
    Arc,
    /// A binary number, such as a LUT's contents.
    Word,
    /// One of several named choices.
    Enum,
    /// One bit whose meaning Trellis does not know. It has no `value`.
    Unknown,
}

#[derive(Clone, Copy, Debug)]
pub struct Setting<'a> {
    pub kind: Kind,
    pub name: &'a str,
    pub value: &'a str,
}

#[derive(Debug, Default)]
pub struct Configuration<'a> {
    pub device: &'a str,
    /// By a name such as `R2C3:PLC2`, which gives the tile's row, column and type.
    pub tiles: BTreeMap<&'a str, Vec<Setting<'a>>>,
    /// The nine-bit words of each block RAM, by the number in its `WID` setting.
    pub rams: BTreeMap<u32, Vec<u16>>,
}

impl<'a> Configuration<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        // The tiles or the RAM that the lines since the last heading belong to.
        let (mut this, mut tiles, mut ram) = (Self::default(), Vec::new(), None);
        for (index, line) in text.lines().enumerate() {
            let context = || format!("line {} cannot be read: {line}", index + 1);
            let words: Vec<&str> = line.split_ascii_whitespace().collect();
            let (kind, name, value) = match words[..] {
                ["arc:", name, value] => (Kind::Arc, name, value),
                ["word:", name, value] => (Kind::Word, name, value),
                ["enum:", name, value] => (Kind::Enum, name, value),
                ["unknown:", name] => (Kind::Unknown, name, ""),
                [] | [".comment" | ".sysconfig" | ".variant", ..] => continue,
                [".device", device] => {
                    this.device = device;
                    continue;
                }
                // A cell that spans a group of tiles has some bits of each setting in each of them.
                [".tile" | ".tile_group", ref names @ ..] => {
                    (tiles, ram) = (names.to_vec(), None);
                    continue;
                }
                [".bram_init", number] => {
                    ram = Some(number.parse().with_context(context)?);
                    continue;
                }
                _ => {
                    let contents = this.rams.entry(ram.with_context(context)?).or_default();
                    for word in words {
                        contents.push(u16::from_str_radix(word, 16).with_context(context)?);
                    }
                    continue;
                }
            };
            for tile in &tiles {
                (this.tiles.entry(tile).or_default()).push(Setting { kind, name, value });
            }
        }
        Ok(this)
    }
}
