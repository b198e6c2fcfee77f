//! The file of `run --presses`: what happens to the buttons and the pins, and when.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use reduceron::Stimulus;
use reduceron_formats::{MAX_PINS, Wiring};

pub fn read(path: &Path, wiring: &Wiring) -> Result<Vec<(Duration, Stimulus)>> {
    let (text, mut stimuli) = (reduceron_files::read_text(path)?, Vec::new());
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    for (number, line) in (1..).zip(text.split(['\n', '\r'])) {
        let uncommented = line.split_once('#').map_or(line, |(before, _)| before);
        let words: Vec<&str> = uncommented.split_whitespace().collect();
        if !words.is_empty() {
            let place = || format!("{}:{number}", path.display());
            stimuli.push(parse(&words, wiring).with_context(place)?);
        }
    }
    Ok(stimuli)
}

fn parse(words: &[&str], wiring: &Wiring) -> Result<(Duration, Stimulus)> {
    let &[time, action, index] = words else {
        bail!("a line has a time, an action and a number, such as `0.25 press 0`");
    };
    let seconds = time.parse().ok().map(Duration::try_from_secs_f64);
    let Some(Ok(time)) = seconds else {
        bail!("{time} is not a time in seconds");
    };
    let (stimulus, kind, pins): (fn(u8) -> Stimulus, _, _) = match action {
        "press" => (Stimulus::Press, "button", &wiring.buttons),
        "release" => (Stimulus::Release, "button", &wiring.buttons),
        "low" => (Stimulus::PullLow, "pin", &wiring.gpio),
        "high" => (Stimulus::PullHigh, "pin", &wiring.gpio),
        _ => bail!("{action} is not press, release, low or high"),
    };
    let (count, bit) = (
        pins.len().min(MAX_PINS),
        index.parse().unwrap_or(usize::MAX),
    );
    ensure!(
        bit < count,
        "there is no {kind} {index}: the board has {count}, numbered from 0"
    );
    Ok((time, stimulus(1 << bit)))
}
