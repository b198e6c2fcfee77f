//! Pins that a preset names with its `constraints` key, each as a `[board.wiring]` table.
//!
//! The `.lpf` and `.pcf` files that `reduceron verilog` writes are made from these.

pub fn wiring(board: &str) -> Option<&'static str> {
    match board {
        "ulx3s" => Some(include_str!("ulx3s.toml")),
        "icebreaker" => Some(include_str!("icebreaker.toml")),
        _ => None,
    }
}
