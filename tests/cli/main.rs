//! Whole-machine tests, most of them through the `reduceron` binary. They are one test binary,
//! because each one takes long to link.

#![allow(clippy::unwrap_used)]

mod architecture;
mod bench;
mod board;
mod core_files;
mod devices;
mod far;
mod haskell;
mod images;
mod inspection;
mod libraries;
mod manual;
mod narrow;
#[cfg(unix)]
mod outputs;
mod parallel;
mod process;
mod programs;
mod released;
mod rtl;
mod run;
mod space;
mod study;
mod support;
mod wide;
