//! The kind of a node, and its code in a load word or a line of far memory.

use rust_hdl::prelude::*;

/// [`reduceron_formats::NodeKind`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, LogicState)]
pub enum NodeKind {
    Value,
    Thunk,
    Indirection,
    Hole,
}

/// Only wires, since rust-hdl has no cast from bits to an enum.
#[derive(Default, LogicBlock)]
pub struct NodeKindOf {
    pub code: Signal<In, Bits<2>>,
    pub kind: Signal<Out, NodeKind>,
}

impl Logic for NodeKindOf {
    #[hdl_gen]
    fn update(&mut self) {
        match self.code.val().index() {
            0 => self.kind.next = NodeKind::Value,
            1 => self.kind.next = NodeKind::Thunk,
            2 => self.kind.next = NodeKind::Indirection,
            _ => self.kind.next = NodeKind::Hole,
        }
    }
}
