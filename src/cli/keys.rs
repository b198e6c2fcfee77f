//! Takes each key as it is pressed, where a terminal would wait for Enter.

#[cfg(unix)]
pub use unix::{RawKeys, has_keyboard};

#[cfg(unix)]
mod unix {
    use std::io::{IsTerminal, stdin};

    use anyhow::{Context, Result};
    use rustix::process::getpgrp;
    use rustix::termios::{
        LocalModes, OptionalActions, SpecialCodeIndex, Termios, tcgetattr, tcgetpgrp, tcsetattr,
    };

    use crate::interrupt;

    /// Whether standard input is a terminal that is ours. A job in the background that used its
    /// terminal would be stopped.
    pub fn has_keyboard() -> bool {
        let is_in_background = tcgetpgrp(stdin()).is_ok_and(|group| group != getpgrp());
        stdin().is_terminal() && !is_in_background
    }

    /// While it lasts, keys are not echoed, and come at once. Ctrl-C keeps its meaning.
    pub struct RawKeys(Option<Termios>);

    impl RawKeys {
        /// Does nothing without a keyboard.
        pub fn begin() -> Result<Self> {
            const FAILED: &str = "cannot set the terminal's mode";
            if !has_keyboard() {
                return Ok(Self(None));
            }
            let usual = tcgetattr(stdin()).context(FAILED)?;
            let mut raw = usual.clone();
            raw.local_modes -= LocalModes::ICANON | LocalModes::ECHO;
            raw.special_codes[SpecialCodeIndex::VMIN] = 1;
            // A second Ctrl-C ends the process and drops nothing, so the first restores the mode.
            let spare = Self(Some(usual.clone()));
            interrupt::after(interrupt::catch()?, || drop(spare));
            tcsetattr(stdin(), OptionalActions::Now, &raw).context(FAILED)?;
            Ok(Self(Some(usual)))
        }
    }

    impl Drop for RawKeys {
        fn drop(&mut self) {
            if let Some(usual) = &self.0 {
                // This fails only if the terminal has gone.
                let _ = tcsetattr(stdin(), OptionalActions::Now, usual);
            }
        }
    }
}

#[cfg(not(unix))]
pub struct RawKeys;

#[cfg(not(unix))]
impl RawKeys {
    pub fn begin() -> anyhow::Result<Self> {
        anyhow::bail!("--raw needs a Unix terminal")
    }
}
