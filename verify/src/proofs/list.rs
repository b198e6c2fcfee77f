//! The proofs, and the faults that each must notice.

use super::{Engine, Fault, Proof};

const fn fault(name: &'static str, module: &'static str, change: [&'static str; 2]) -> Fault {
    let [pattern, replacement] = change;
    Fault {
        name,
        module,
        pattern,
        replacement,
    }
}

pub const PROOFS: [Proof; 5] = [
    Proof {
        name: "spine",
        properties: include_str!("../../proofs/spine.sv"),
        top: "core",
        config: "memories.heap-nodes = 65536",
        cut: &[
            "templates",
            "datapath$environment",
            "datapath$instantiate",
            "datapath$frames",
            "datapath$updates",
            "collector",
            "primitives",
            "counter_bank",
            "loader",
            "datapath$heap$header_ram",
            "datapath$heap$field_rams$0",
            "datapath$heap$field_rams$1",
            "datapath$heap$field_rams$2",
            "allocator$marks",
            "allocator$sweep",
        ],
        engine: Engine::Reachability,
        faults: &[
            fault(
                "writes one cell off",
                "core$spine_unit",
                [
                    r"(write\$address\S* = datapath\$top_update[^;]*);",
                    "$1 ^ 16'h1;",
                ],
            ),
            fault(
                "boxes with no cell",
                "core$control$decide",
                [r"has_cells = free_cells[^;]*;", "has_cells = 1'b1;"],
            ),
        ],
    },
    Proof {
        name: "stack",
        properties: include_str!("../../proofs/stack.sv"),
        top: "core",
        config: "geometry = { registers = 4, templates = 4096 }
            memories = { heap-nodes = 65536, stack-frames = 16, update-frames = 16 }",
        cut: &[
            "templates",
            "datapath$environment",
            "datapath$instantiate",
            "datapath$heap",
            "allocator",
            "primitives",
            "counter_bank",
            "loader",
            "control$held",
            "control$sequencer",
            "collector$work",
        ],
        engine: Engine::Induction { depth: 2 },
        faults: &[
            fault(
                "shows the popped entry",
                "core$datapath$frames",
                [r"(count\$q\S* - \d+'d)2", "${1}1"],
            ),
            fault(
                "never fills",
                "core$datapath$updates",
                [r"full = [^;]*;", "full = 1'b0;"],
            ),
        ],
    },
    Proof {
        name: "allocator",
        properties: include_str!("../../proofs/allocator.sv"),
        top: "core",
        config: "memories.heap-nodes = 64",
        cut: &[
            "templates",
            "datapath$environment",
            "datapath$instantiate",
            "datapath$heap",
            "datapath$frames",
            "datapath$updates",
            "primitives",
            "counter_bank",
            "loader",
            "control$held",
            "control$sequencer",
            "control$stops",
            "control$read_check",
            "collector",
        ],
        engine: Engine::Induction { depth: 1 },
        faults: &[
            fault(
                "ignores the marks",
                "core$allocator$sweep",
                [r"unmarked\$d = ~marks;", "unmarked$$d = all_free;"],
            ),
            fault(
                "offers a cell twice",
                "core$allocator$sweep",
                [r"left = next_lowest\$rest;", "left = lowest$$rest;"],
            ),
        ],
    },
    Proof {
        name: "claim",
        properties: include_str!("../../proofs/claim.sv"),
        top: "core",
        config: "preset = 'ulx3s-85f-parallel'",
        cut: &[
            "templates",
            "datapath$environment",
            "datapath$instantiate",
            "datapath$heap",
            "datapath$frames",
            "datapath$updates",
            "spine_unit",
            "primitives",
            "allocator",
            "collector",
            "loader",
            "control$held",
            "control$decide",
            "control$sequencer",
            "control$stops",
            "pager$program",
            "pager$alu",
            "pager$line",
            "pager$homes",
            "pager$traps",
            "sharing$extensions",
            "sharing$sparks",
            "sharing$interrupts",
            "sharing$cache$entries",
            "sharing$ports$registers",
        ],
        engine: Engine::Reachability,
        faults: &[
            fault(
                "goes on without the lock",
                "core$sharing$ports",
                [r"lacks_lock = [^;]*;", "lacks_lock = 1'b0;"],
            ),
            fault(
                "passes on a lock that is held",
                "core$crew$hub",
                [r"\.passes\(holder\$unlocks[^)]*\)", ".passes(1'b1)"],
            ),
        ],
    },
    Proof {
        name: "loader",
        properties: include_str!("../../proofs/loader.sv"),
        top: "loader",
        config: "",
        cut: &[],
        engine: Engine::Induction { depth: 12 },
        faults: &[
            fault(
                "starts whatever the checksum",
                "loader",
                [r"checksum\$value == residue", "1'b1"],
            ),
            fault(
                "writes outside a transfer",
                "loader",
                [r"(writing\$[dq] <?=) open\$q &&", "$1"],
            ),
        ],
    },
];
