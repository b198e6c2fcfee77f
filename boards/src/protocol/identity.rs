//! How a board says which machine it is.

use anyhow::{Context, Result, ensure};
use reduceron_formats::{Config, Field, Layout, Wiring};

use super::RECORD_BYTES;

const VERSION: u8 = 2;
/// The first byte also has the count of further cores.
const VERSION_FIELD: Field = Field::new(0, 3);
const FURTHER_CORES: Field = Field::new(3, 5);
const NAME_BYTES: usize = 20;
/// Zeros end the record, so that all of the running checksum has covered the rest.
const PADDING: usize = 8;
/// The empty wiring comes last and is all zeros, so it may run over the end of the record.
const ENCODED_BYTES: usize = 2 * RECORD_BYTES;

/// Changes when the layout of a template does.
fn fingerprint(config: &Config) -> [u8; 4] {
    let layout = format!("{:?}", Layout::new(&config.geometry));
    crc32fast::hash(layout.as_bytes()).to_le_bytes()
}

/// The configuration without its wiring, and with its name cut short.
pub fn encode_identity(config: &Config) -> Result<[u8; RECORD_BYTES]> {
    let mut machine = config.clone();
    machine.board.wiring = Wiring::default();
    while machine.name.len() > NAME_BYTES {
        machine.name.pop();
    }
    let first = VERSION | FURTHER_CORES.place(config.cores as u64 - 1) as u8;
    let (identity, mut bytes) = ((first, fingerprint(config), machine), [0; ENCODED_BYTES]);
    let is_encoded = postcard::to_slice(&identity, &mut bytes).is_ok();
    ensure!(
        is_encoded
            && bytes[RECORD_BYTES - PADDING..]
                .iter()
                .all(|&byte| byte == 0),
        "the configuration does not fit in the board's identity"
    );
    Ok(std::array::from_fn(|index| bytes[index]))
}

pub fn decode_identity(record: &[u8]) -> Result<Config> {
    const STALE: &str = "the board's bitstream comes from another version of reduceron: \
                         build it again with `reduceron synth`, and flash it";
    let bytes = [record, &[0; ENCODED_BYTES - RECORD_BYTES]].concat();
    let decoded = postcard::from_bytes::<(u8, [u8; 4], Config)>(&bytes);
    let (first, layout, mut config) = decoded.ok().context(STALE)?;
    let version = VERSION_FIELD.extract(first.into()) as u8;
    config.cores = FURTHER_CORES.extract(first.into()) as usize + 1;
    ensure!(version == VERSION && config.validate().is_ok(), STALE);
    ensure!(layout == fingerprint(&config), STALE);
    Ok(config)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_machine_survives_the_trip_with_a_short_name() {
        for name in Config::preset_names() {
            let mut config = Config::preset(name).unwrap();
            config.name = "é".repeat(50);
            let decoded = decode_identity(&encode_identity(&config).unwrap()).unwrap();
            config.name = "é".repeat(10);
            config.board.wiring = Wiring::default();
            assert_eq!(decoded, config);
        }
    }

    #[test]
    fn the_largest_numbers_fit_beside_the_longest_name() {
        let largest = "name = 'a name of twenty bytes or more'
            geometry = { templates = 4096, far-templates = 32768 }
            memories = { stack-frames = 32768, update-frames = 32768, mark-stack = 4096 }
            far = { lines = 8_388_608, cache-lines = 16384 }
            board = { baud = 4_000_000_000, boot-bytes = 65536, input-bytes = 4096 }";
        let mut config = Config::from_toml(largest, "ulx3s-85f").unwrap();
        config.memories.heap_nodes = 65536;
        config.arrays.words = reduceron_formats::MAX_ARRAY_WORDS;
        config.arrays.handles = reduceron_formats::MAX_ARRAY_HANDLES;
        encode_identity(&config).unwrap();
    }

    #[test]
    fn another_version_or_layout_is_refused() {
        for changed in [0, 1] {
            let mut record = encode_identity(&Config::default()).unwrap();
            record[changed] ^= 2;
            let error = decode_identity(&record).unwrap_err().to_string();
            assert!(error.contains("another version"), "{error}");
        }
    }
}
