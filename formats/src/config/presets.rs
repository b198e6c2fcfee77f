//! The presets, which are the files of `formats/presets`.

use std::cmp::Reverse;

use include_dir::{Dir, include_dir};
use toml::{Table, Value};

use super::{ConfigError, overrides};

pub(super) const DEFAULT: &str = "ulx3s-85f";
static FOLDER: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/presets");

/// The default first, and each board's larger parts before its smaller.
pub(super) fn names() -> Vec<&'static str> {
    let name = |file: &'static include_dir::File| file.path().to_str()?.strip_suffix(".toml");
    let mut names: Vec<_> = FOLDER.files().filter_map(name).collect();
    names.sort_by_key(|&name| Reverse((name == DEFAULT, name)));
    names
}

fn own_keys(name: &str) -> Result<Table, ConfigError> {
    let text = (FOLDER.get_file(format!("{name}.toml"))).and_then(|file| file.contents_utf8());
    let text = text.ok_or_else(|| ConfigError::UnknownPreset(name.into()))?;
    Ok(text.parse()?)
}

pub(super) fn is_derived(name: &str) -> bool {
    own_keys(name).is_ok_and(|keys| keys.contains_key("preset"))
}

/// A preset's own keys, laid over those of the `preset` and the `constraints` that it names.
pub(super) fn table(name: &str) -> Result<Table, ConfigError> {
    let mut own = own_keys(name)?;
    let mut whole = match own.remove("preset") {
        Some(Value::String(parent)) => table(&parent)?,
        _ => Table::new(),
    };
    let board = own.remove("constraints");
    if let Some(pins) = board.and_then(|board| reduceron_constraints::wiring(board.as_str()?)) {
        overrides::apply(&mut whole, pins.parse()?);
    }
    overrides::apply(&mut whole, own);
    whole.insert("name".into(), "custom".into());
    Ok(whole)
}

#[cfg(test)]
mod tests {
    use crate::{Config, Part};

    #[test]
    fn a_derived_preset_keeps_its_parents_machine_and_another_board_keeps_none_of_its_pins() {
        for far in ["far.lines = 0", "far.lines = 65536"] {
            let [parent, small, icepi] = ["ulx3s-25f", "ulx3s-12f", "icepi-zero"]
                .map(|name| Config::from_toml(far, name).unwrap());
            assert_eq!(small.board.part, Part::Ecp5U12);
            assert_eq!(small.board.wiring.sdram, parent.board.wiring.sdram);
            assert!(icepi.board.wiring.held_high.is_empty());
            for mut child in [small, icepi] {
                child.board.part = parent.board.part;
                child.board.wiring.clone_from(&parent.board.wiring);
                assert_eq!(child, parent);
            }
        }
    }
}
