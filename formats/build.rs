//! `include_dir!` cannot tell cargo which files it reads, so this does.

fn main() {
    println!("cargo::rerun-if-changed=presets");
}
