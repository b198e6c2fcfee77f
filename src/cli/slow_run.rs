//! Points to Verilator when a run under rust-hdl's simulator is going to take minutes.

use std::io::{empty, sink};
use std::time::{Duration, Instant};

use reduceron_sim::model::{Console, Machine};

/// By then the simulator's speed is known.
const MEASURING: Duration = Duration::from_secs(1);
const TOO_LONG: Duration = Duration::from_secs(120);
/// The model, which is thousands of times faster, looks no further ahead than this.
const HORIZON: Duration = Duration::from_secs(3600);
const REMEDY: &str = "`--engine verilator` is far faster, and `--max-cycles` ends a run early";

pub struct SlowRun {
    /// A second machine with the same program, until it has run ahead.
    scout: Option<Machine>,
    max_cycles: u64,
    started: Option<Instant>,
    has_warned: bool,
}

impl SlowRun {
    pub fn new(scout: Machine, max_cycles: u64) -> Self {
        Self {
            scout: Some(scout),
            max_cycles,
            started: None,
            has_warned: false,
        }
    }

    /// Takes the cycles so far, and gives a warning at most once.
    pub fn warning(&mut self, cycles: u64) -> Option<String> {
        let elapsed = self.started.get_or_insert_with(Instant::now).elapsed();
        self.warning_after(elapsed, cycles)
    }

    fn warning_after(&mut self, elapsed: Duration, cycles: u64) -> Option<String> {
        if self.has_warned || elapsed < MEASURING {
            return None;
        }
        let rate = cycles as f64 / elapsed.as_secs_f64();
        let forecast = self.scout.take().map_or(0.0, |mut scout| {
            // It gets no input, so a program that reads may go on for longer than it finds.
            let limit = self.max_cycles.min((rate * HORIZON.as_secs_f64()) as u64);
            scout.run(&mut Console::new(empty(), sink()), limit);
            scout.counters().cycles as f64 / rate
        });
        let seconds = forecast.max(elapsed.as_secs_f64());
        self.has_warned = seconds >= TOO_LONG.as_secs_f64();
        let minutes = (seconds / 60.0).round();
        (self.has_warned).then(|| {
            format!("this run will take {minutes} minutes or more under rust-hdl: {REMEDY}")
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The warnings in the first ten minutes at 1,000 cycles a second, each with its second.
    fn warnings(source: &str, max_cycles: u64) -> Vec<(u64, String)> {
        let config = Default::default();
        let scout = Machine::new(&config, &reduceron::compile(source, &config).unwrap());
        let mut run = SlowRun::new(scout.unwrap(), max_cycles);
        let at = |second| {
            Some((
                second,
                run.warning_after(Duration::from_secs(second), 1000 * second)?,
            ))
        };
        (0..600.min(max_cycles / 1000)).filter_map(at).collect()
    }

    #[test]
    fn a_long_run_is_foreseen_unless_it_depends_on_its_input() {
        let endless = "loop n = if n < 0 then 0 else loop (xor n 1)\nmain = ";
        let foreseen = warnings(&format!("{endless}loop 1"), 300_000);
        assert!(
            matches!(&foreseen[..], [(1, text)] if text.contains("5 minutes")),
            "{foreseen:?}"
        );
        assert_eq!(warnings(&format!("{endless}loop 1"), 100_000), []);
        let late = warnings(&format!("{endless}ld32 0 0 loop"), u64::MAX);
        assert!(
            matches!(&late[..], [(120, text)] if text.contains("--engine verilator")),
            "{late:?}"
        );
    }
}
