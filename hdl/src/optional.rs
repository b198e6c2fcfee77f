//! A block that only some machines have.

use std::ops::{Deref, DerefMut};

use rust_hdl::prelude::*;

/// Stands for an `Option`, which `#[hdl_gen]` cannot use. Wire it inside
/// `for _present in 0..block.count()`, which is the same as Verilog's generate-if.
#[derive(Default)]
pub struct Optional<T> {
    block: T,
    present: bool,
}

impl<T: Default> Optional<T> {
    pub fn new(present: bool, build: impl FnOnce() -> T) -> Self {
        let block = present.then(build).unwrap_or_default();
        Self { block, present }
    }

    pub fn count(&self) -> usize {
        self.present.into()
    }
}

impl<T> Deref for Optional<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.block
    }
}

impl<T> DerefMut for Optional<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.block
    }
}

impl<T: Logic> Logic for Optional<T> {
    fn update(&mut self) {}

    fn connect(&mut self) {
        self.block.connect();
    }
}

impl<T: LogicJoin> LogicJoin for Optional<T> {
    fn join_connect(&mut self) {
        self.block.join_connect();
    }
}

impl<T: Block> Block for Optional<T> {
    fn connect_all(&mut self) {
        if self.present {
            self.block.connect_all();
        }
    }

    fn update_all(&mut self) {
        if self.present {
            self.block.update_all();
        }
    }

    fn has_changed(&self) -> bool {
        self.present && self.block.has_changed()
    }

    fn accept(&self, name: &str, probe: &mut dyn Probe) {
        if self.present {
            self.block.accept(name, probe);
        }
    }
}
