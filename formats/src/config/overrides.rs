//! Lays a user's file and `--set` options over a preset.

use std::str::FromStr;

use toml::{Table, Value};

/// The keys of `[board.wiring]` that say which board this is.
const BOARD_IDENTITY: [&str; 2] = ["clock", "package"];
/// The keys of `[board.wiring]` that could drive a pin which another board uses for something else.
const PIN_KEYS: &[&str] = &[
    "clock",
    "serial-in",
    "serial-out",
    "reset",
    "buttons",
    "leds",
    "gpio",
    "held-high",
    "sysconfig",
    "sdram",
    "pin-standards",
];
/// As in `board.wiring.sdram.clock`.
const DEEPEST_KEY: usize = 4;

/// `KEY=VALUE`, where the key is a dotted name and the value is TOML. Text needs no quotes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Override {
    key: Vec<String>,
    value: String,
}

impl FromStr for Override {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let usage = "write it as KEY=VALUE, such as memories.heap-nodes=1024";
        let (key, value) = text.split_once('=').ok_or(usage)?;
        let key: Vec<String> = (key.trim().splitn(DEEPEST_KEY, '.').map(String::from)).collect();
        let value = value.trim().into();
        match key.iter().any(String::is_empty) {
            true => Err(usage),
            false => Ok(Self { key, value }),
        }
    }
}

impl std::fmt::Display for Override {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}={}", self.key.join("."), self.value)
    }
}

impl Override {
    /// One for each value of `KEY=A,B,C`. The commas of one TOML value, such as a list, do not count.
    pub fn alternatives(&self) -> Vec<Self> {
        let with = |value: &str| Self {
            key: self.key.clone(),
            value: value.trim().into(),
        };
        match self.value.parse::<Value>() {
            Ok(_) => vec![self.clone()],
            Err(_) => self.value.split(',').map(with).collect(),
        }
    }

    /// As a file with this one key. `example` is a whole configuration, and shows which keys take
    /// text, so that pin 35 is not read as a number.
    pub(super) fn to_table(&self, example: &Table) -> Table {
        let takes_text = find(example, &self.key).is_some_and(Value::is_str);
        let parsed = self.value.parse::<Value>().ok();
        let parsed = parsed.filter(|value| value.is_str() || !takes_text);
        let mut value = parsed.unwrap_or_else(|| self.value.as_str().into());
        for name in self.key[1..].iter().rev() {
            value = Table::from_iter([(name.clone(), value)]).into();
        }
        Table::from_iter([(self.key[0].clone(), value)])
    }
}

fn find<'a>(table: &'a Table, key: &[impl AsRef<str>]) -> Option<&'a Value> {
    let (first, rest) = key.split_first()?;
    (rest.iter()).try_fold(table.get(first.as_ref())?, |value, name| {
        value.get(name.as_ref())
    })
}

/// Overrides that change the clock pin or the package describe another board, which must not
/// inherit the preset's pins. Those that have another use for a general-purpose pin do without them.
pub(super) fn apply(preset: &mut Table, overrides: Table) {
    let is_changed = |name: &str| {
        let [old, new] = [&*preset, &overrides].map(|it| find(it, &["board", "wiring", name]));
        old.is_some() && new.is_some() && new != old
    };
    if BOARD_IDENTITY.into_iter().any(is_changed)
        && let Some(wiring) = preset["board"]["wiring"].as_table_mut()
    {
        wiring.retain(|key, _| !PIN_KEYS.contains(&key));
    }
    // All go, since those that were left would have other numbers.
    if let Some(uses) = find(&overrides, &["board", "wiring"])
        && let Some(Value::Array(gpio)) = find(preset, &["board", "wiring", "gpio"])
        && (gpio.iter().filter_map(Value::as_str)).any(|site| names_pin(uses, site))
        && let Some(wiring) = preset["board"]["wiring"].as_table_mut()
    {
        wiring.remove("gpio");
    }
    merge(preset, overrides);
}

fn names_pin(value: &Value, site: &str) -> bool {
    match value {
        Value::String(pin) => pin.trim_start_matches('!') == site,
        Value::Array(values) => values.iter().any(|it| names_pin(it, site)),
        Value::Table(table) => table.values().any(|it| names_pin(it, site)),
        _ => false,
    }
}

/// What the overrides say of `far.lines`.
fn far_lines(overrides: &Table) -> Option<&Value> {
    find(overrides, &["far", "lines"])
}

/// Several cores cannot do without it.
pub(super) fn asks_for_far_memory(preset: &Table, overrides: &Table) -> bool {
    let cores = overrides.get("cores").or(preset.get("cores"));
    far_lines(overrides).is_some() || cores.and_then(Value::as_integer) > Some(1)
}

/// Takes the `[with-far]` table out of a preset, and gives the preset with that laid over it.
///
/// Far memory's own tables take room on the chip. So overrides that choose another part, or make
/// anything larger, get it only by asking for it.
pub(super) fn with_far_memory(preset: &mut Table, overrides: &Table) -> Option<Table> {
    let Value::Table(changes) = preset.remove("with-far")? else {
        return None;
    };
    let mut far = preset.clone();
    merge(&mut far, changes);
    let grows = |section: &str| {
        let mut sizes = overrides
            .get(section)
            .and_then(Value::as_table)
            .into_iter()
            .flatten();
        sizes.any(|(key, size)| {
            size.as_integer() > find(&far, &[section, key]).and_then(Value::as_integer)
        })
    };
    let [old_part, part] = [&far, overrides].map(|it| find(it, &["board", "part"]));
    let is_wanted = match far_lines(overrides) {
        Some(lines) => lines.as_integer() != Some(0),
        None if asks_for_far_memory(preset, overrides) => true,
        None => {
            !["geometry", "memories", "arrays"].into_iter().any(grows)
                && part.is_none_or(|_| part == old_part)
        }
    };
    is_wanted.then_some(far)
}

pub(super) fn merge(table: &mut Table, overrides: Table) {
    for (key, value) in overrides {
        match (table.get_mut(&key), value) {
            (Some(Value::Table(inner)), Value::Table(value)) => merge(inner, value),
            (_, value) => drop(table.insert(key, value)),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::{Config, ConfigError, Pin, SpinePolicy};

    fn with(text: &str, settings: &[&str]) -> Result<Config, ConfigError> {
        let settings: Vec<_> = settings.iter().map(|it| it.parse().unwrap()).collect();
        Config::with_overrides(text, &settings, "ulx3s-85f")
    }

    fn pins(text: &str) -> Vec<String> {
        let wiring = with(text, &[]).unwrap().board.wiring;
        wiring.pins().map(Pin::site).map(String::from).collect()
    }

    #[test]
    fn another_clock_pin_or_package_inherits_no_pins() {
        assert_eq!(pins("board.wiring.clock = 'P3'"), ["P3"]);
        assert_eq!(
            pins("board.wiring = { package = 'CABGA256', leds = ['T6'] }"),
            ["T6"]
        );
        let same = "board.wiring = { package = 'CABGA381', clock = 'G2' }";
        assert_eq!(pins(same), pins(""));
    }

    #[test]
    fn another_use_for_a_general_purpose_pin_takes_them_all_away() {
        let gpio = |text| with(text, &[]).unwrap().board.wiring.gpio.len();
        assert_eq!(gpio("board.wiring.leds = ['B2']"), 8);
        assert_eq!(gpio("board.wiring.leds = ['B2', '!A9']"), 0);
        assert_eq!(gpio("board.wiring = { reset = 'A9', gpio = ['B11'] }"), 1);
    }

    #[test]
    fn settings_come_after_the_file_and_the_last_one_wins() {
        let settings = [
            "geometry.lanes=2",
            "geometry.lanes = 1",
            "spine=append",
            "name=85",
            "board.clock-mhz=40",
            "board.wiring.leds=['B2']",
            "preset=ulx3s-25f",
        ];
        let config = with("geometry = { lanes = 9, alus = 1 }", &settings).unwrap();
        assert_eq!((config.geometry.lanes, config.geometry.alus), (1, 1));
        assert_eq!((config.spine, &*config.name), (SpinePolicy::Append, "85"));
        assert_eq!(config.board.clock_mhz, 40.0);
        assert_eq!(config.board.wiring.leds.len(), 1);
        assert_eq!(config.memories.heap_nodes, 2048);
    }

    #[test]
    fn bad_settings_are_refused_with_the_reason() {
        for (setting, reason) in [
            ("geometry.lanes=3", "lanes is 3, but must be from 1 to 2"),
            ("geometry.lanes=two", "geometry.lanes"),
            ("geometry.lanes.x=1", "geometry.lanes"),
            ("geometry=1", "geometry"),
            ("lanes=1", "unknown field `lanes`"),
            ("recycle-nodes=", "recycle-nodes"),
        ] {
            let error = with("", &[setting]).unwrap_err().to_string();
            assert!(error.contains(reason), "{setting}: {error}");
        }
    }
}
