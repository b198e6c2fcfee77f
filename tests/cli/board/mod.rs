//! The board commands. `docs/boards.md` says how to run the slow tests here, which are ignored.

mod bitstream;
mod netlists;
#[cfg(unix)]
mod outside_tools;
mod power_on;
#[cfg(unix)]
mod serial;

use std::io::{Read, Write};
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use reduceron_boards::protocol::transfer;
use reduceron_formats::{Config, Image, StopCode, result_text};
use reduceron_host::{self as host, Link, Progress, Streams};

use crate::support::lacks;

/// Has constant data, and a top-level constant that a run overwrites with its value. The letter
/// shows that each run evaluates the constant afresh.
const CONSTANTS: &str = "
table = [3, 1, 4, 1, 5]
total = emit 'c' (add table)
add [] = 0
add (x : xs) = x + add xs
scale [] = 0
scale (x : xs) = x * total + scale xs
main = scale table + total
";
const CONSTANTS_OUTPUT: &str = "c210\n";

/// A program without its `main`, and the value of its `answer`. Its constant data, its live heap and
/// its stack each outgrow the chip.
fn outgrowing(config: &Config) -> (String, usize) {
    let count = config.memories.heap_nodes * 3 / 2;
    let text = "far".repeat(config.static_room() / 3 + 1);
    let source = format!(
        "count n = if n == 0 then [] else n : count (n - 1)
add [] = 0
add (x : xs) = x + add xs
twice xs = add xs + add xs
answer = twice (count {count}) + add \"{text}\"
"
    );
    let letters: usize = text.bytes().map(usize::from).sum();
    (source, count * (count + 1) + letters)
}

fn compile(source: &str, config: &Config) -> Image {
    reduceron_compiler::compile("test.fl", source.as_bytes(), config, &Default::default()).unwrap()
}

/// What `load` would print, and how many transfers it repeated.
fn load_over(
    line: &mut (impl Read + Write),
    source: &str,
    input: &'static [u8],
    patience: Duration,
) -> Result<(String, usize), host::Error> {
    let (interrupt, mut output, mut retries) = (AtomicBool::new(false), Vec::new(), 0);
    let mut link = Link::new(line, patience, &interrupt);
    let config = link.identify()?;
    let image = compile(source, &config);
    let finish = link.run(
        &transfer(
            &reduceron_hdl::load_words(&image),
            &image.far_lines(),
            config.spine,
        ),
        config.board.input_bytes,
        Streams {
            input: Box::new(input),
            output: &mut output,
            errors: &mut std::io::sink(),
            arguments: &[],
        },
        &mut |event| retries += usize::from(event == Progress::Retrying),
    )?;
    let mut text = String::from_utf8(output).unwrap();
    assert!(!finish.stop.code.is_fault(), "{finish:?}");
    if finish.stop.code == StopCode::Finished {
        text += &(result_text(&finish.result) + "\n");
    }
    Ok((text, retries))
}

/// Runs an outside program, and gives its standard output.
#[track_caller]
fn outside(directory: &Path, line: &str) -> String {
    let mut words = line.split_whitespace();
    let mut command = std::process::Command::new(words.next().unwrap());
    let ran = crate::support::finish(command.args(words).current_dir(directory), b"");
    ran.succeeds().to_owned()
}
