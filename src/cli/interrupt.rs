//! Ctrl-C, as a request to end a run in good order.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use signal_hook::consts::SIGINT;
use signal_hook::flag;

use crate::exit::INTERRUPTED;

/// How long a wait may go on without a look for Ctrl-C.
pub const POLL: Duration = Duration::from_millis(50);
/// A signal that comes this soon after the first is no second request: `timeout` sends two at once.
const ECHO: Duration = Duration::from_millis(500);

/// From now on Ctrl-C only sets this flag. A second Ctrl-C ends the process at once.
pub fn catch() -> std::io::Result<Arc<AtomicBool>> {
    let [first, second] = [false; 2].map(|it| Arc::new(AtomicBool::new(it)));
    flag::register_conditional_shutdown(SIGINT, INTERRUPTED.into(), second.clone())?;
    flag::register(SIGINT, first.clone())?;
    after(first.clone(), move || {
        thread::sleep(ECHO);
        second.store(true, Ordering::Relaxed);
    });
    Ok(first)
}

/// Does `action` on a thread of its own, soon after `interrupt` is set.
pub fn after(interrupt: Arc<AtomicBool>, action: impl FnOnce() + Send + 'static) {
    thread::spawn(move || {
        while !interrupt.load(Ordering::Relaxed) {
            thread::sleep(POLL);
        }
        action();
    });
}
