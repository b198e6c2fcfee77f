//! What the tests of several crates share.

use std::io::Write;

/// Says so if a test must be skipped for want of a program. In CI that is a failure.
pub fn lacks(programs: &[&str]) -> bool {
    let missing = programs.iter().find(|name| which::which(name).is_err());
    if let Some(name) = missing {
        assert!(std::env::var_os("CI").is_none(), "CI needs {name}");
        // Not `eprintln`, which the test harness hides.
        let _ = writeln!(std::io::stderr(), "skipping a test: it needs {name}");
    }
    missing.is_some()
}
