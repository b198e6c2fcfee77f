//! The wires between the control and each of the boxes that it steers.

use rust_hdl::prelude::*;

use super::{Decision, ReadOutcome, UnitFaults};
use crate::wires::{Activity, AtomBits, ControlState, Header, Id, Return, TemplateId, bundle};

bundle! {
    ControlToTemplates drives {
        /// The template that this step tries to run.
        current: TemplateId,
        /// The next step's template, unless this one takes its side exit.
        fetch: TemplateId,
        /// This step's template takes its side exit.
        takes_exit: Bit,
        /// The last step's did.
        exited: Bit,
    }
    TemplatesToControl drives {}
}

bundle! {
    ControlToSpine drives {
        state: ControlState,
        read: ReadOutcome,
        /// What the value turned out to be, if its hint was stale.
        redelivered: AtomBits,
        /// Far memory holds some of the update stack.
        updates_spilled: Bit,
        value_id: Id,
        /// The template names the value as an operand.
        uses_value: Bit,
    }
    SpineToControl drives {
        /// The value once its redex is updated.
        updated_value: AtomBits,
    }
}

bundle! {
    ControlToDatapath drives {
        state: ControlState,
        /// The last step's template took its side exit.
        exited: Bit,
        read: ReadOutcome,
        /// The next value, if `read.redelivers`.
        redelivered: AtomBits,
        decision: Decision,
        /// `decision.runs`, behind a timing cell for a wire that reaches hundreds of registers.
        runs: Bit,
        /// Where a frame that is pushed in this step returns to.
        current_return: Return,
        /// The unit that the template or the mode waits for has its result.
        awaited: Bit,
    }
    DatapathToControl drives {
        /// The datapath's memories have answered, and the step may end in this clock. The rest of
        /// the core waits while it is low, for any number of clocks. Once high, it stays high until
        /// the step ends. It must not depend on `step` within a clock.
        ready: Bit,
        value: AtomBits,
        /// Of the node that the last step read.
        header: Header,
        /// That read met a write to the same address, so the node is undefined.
        collided: Bit,
        /// The registers and fields show the collector's atoms, and not the template's operands.
        atoms_are_lent: Bit,
        /// The atom that the template evaluates. Its sharing bit may be wrong, and all of it if it
        /// comes from an ALU.
        evaluated: AtomBits,
        /// A comparison would take the template's side exit.
        exits: Bit,
        /// Where the top frame returns to.
        top_return: Return,
        stack_full: Bit,
    }
}

bundle! {
    ControlToPrimitives drives {
        state: ControlState,
        /// The template runs.
        runs: Bit,
        /// Only the bus can still hold this step up, so a pending access may go out.
        may_use_bus: Bit,
    }
    PrimitivesToControl drives {
        /// No access to the bus holds the step up.
        ready: Bit,
        /// The unit that the mode, or else the template, waits for has its result.
        done: Bit,
        faults: UnitFaults,
    }
}

bundle! {
    ControlToCounters drives {
        decision: Decision,
        /// The machine stops on a fault of the last step, so this step's work does not count.
        cancelled: Bit,
        /// The machine stops in this step, for whatever reason.
        stopping: Bit,
        /// A node arrived from the heap.
        just_read: Bit,
        last_activity: Activity,
        /// The step waits for far memory in this clock.
        waits: Bit,
        /// The pager spends the step on collection.
        pager_collects: Bit,
    }
    CountersToControl drives {}
}
