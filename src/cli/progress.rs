//! A line on standard error that says how far a long job has got. Short jobs show nothing.

use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use crate::exit::note;

const QUIET_START: Duration = Duration::from_secs(1);
/// Between lines when standard error is not a terminal.
const LOG_INTERVAL: Duration = Duration::from_secs(15);

pub struct Progress {
    spinner: ProgressBar,
    started: Instant,
    logged: Mutex<Instant>,
    /// When cycles were first counted, and how many. Building a simulator is no part of its speed.
    first_count: OnceLock<(Instant, u64)>,
}

impl Default for Progress {
    fn default() -> Self {
        Self {
            spinner: ProgressBar::new_spinner(),
            started: Instant::now(),
            logged: Mutex::new(Instant::now()),
            first_count: OnceLock::new(),
        }
    }
}

impl Progress {
    pub fn show(&self, message: String) {
        if self.spinner.is_hidden() {
            if let Ok(mut logged) = self.logged.lock()
                && logged.elapsed() > LOG_INTERVAL
            {
                *logged = Instant::now();
                note(&message);
            }
        } else if self.started.elapsed() > QUIET_START && !self.spinner.is_finished() {
            self.spinner.set_message(message);
            self.spinner.tick();
        }
    }

    /// A line that stays, above the one that changes.
    pub fn note(&self, message: &str) {
        self.spinner.suspend(|| note(message));
    }

    pub fn show_cycles(&self, cycles: u64) {
        let (since, earlier) = *self.first_count.get_or_init(|| (Instant::now(), cycles));
        if cycles == earlier {
            return;
        }
        let rate = (cycles - earlier) as f64 / since.elapsed().as_secs_f64();
        let [cycles, rate] = [cycles, rate as u64].map(indicatif::HumanCount);
        self.show(format!("{cycles} cycles so far, {rate} a second"));
    }

    /// Gives the terminal up for good.
    pub fn clear(&self) {
        if !self.spinner.is_finished() {
            self.spinner.finish_and_clear();
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.clear();
    }
}
