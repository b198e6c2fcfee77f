//! The core under rust-hdl's simulator.

use std::collections::HashMap;
use std::io;

use reduceron_formats::{Config, Image, LineWords, StopCode};
use reduceron_hdl::ports::{Line, RESET_CLOCKS, SETTLE_CLOCKS};
use reduceron_hdl::{COUNTER_WORDS, Core, InnerReader, InnerSignal, heap_words};
use rust_hdl::prelude::{ToBits, simulate};

use super::signals::{Port, Sample, bench_wait};
use super::{Answer, Rtl};

/// Far more passes over the design than its longest path needs.
const MAX_PASSES: usize = 200;

pub struct Native {
    core: Box<Core>,
    reader: InnerReader,
    far_memory: HashMap<u32, LineWords>,
    /// The clocks for which the current access to it has waited.
    waited: u64,
    /// For several cores, how long the model has that access wait.
    given_wait: Option<u64>,
}

impl Native {
    /// The templates are built in, since loading them would take longer than a small program does.
    pub fn new(config: &Config, image: &Image, inner: &[InnerSignal]) -> io::Result<Self> {
        let mut rtl = Self {
            core: Box::new(Core::with_templates(config, image)),
            reader: InnerReader::new(inner),
            far_memory: image.far_lines().into_iter().collect(),
            waited: 0,
            given_wait: config.has_several_cores().then_some(0),
        };
        rtl.core.spine.next = (config.spine as usize).to_bits();
        for word in heap_words(image) {
            let load = &mut rtl.core.load;
            load.write.next = true;
            load.target.next = (word.target as usize).to_bits();
            load.address.next = word.address.to_bits();
            load.column.next = word.column.to_bits();
            load.data.next = word.data.to_bits();
            rtl.clocks(1)?;
        }
        rtl.core.load.write.next = false;
        rtl.clocks(RESET_CLOCKS)?;
        rtl.core.run.next = true;
        Ok(rtl)
    }

    fn settle(&mut self) -> io::Result<()> {
        match simulate(&mut *self.core, MAX_PASSES) {
            true => Ok(()),
            false => Err(io::Error::other("the logic does not settle")),
        }
    }

    fn clocks(&mut self, count: usize) -> io::Result<()> {
        for _ in 0..count {
            // New inputs settle with the falling edge.
            self.core.clock.next.clk = false;
            self.settle()?;
            self.core.clock.next.clk = true;
            self.settle()?;
            if self.given_wait.is_none() {
                self.serve_memory()?;
            }
        }
        Ok(())
    }

    /// Answers the request that the last clock edge has left on the memory port.
    fn serve_memory(&mut self) -> io::Result<()> {
        let port = &mut *self.core.memory;
        if !port.valid.val() {
            return Ok(());
        }
        let address = port.address.val().to_u32();
        let is_ready = self.waited == self.given_wait.unwrap_or(bench_wait(address));
        let line = self.far_memory.entry(address).or_default();
        if is_ready && port.write.val() {
            *line = port.write_data.val().to_words();
        }
        port.ready.next = is_ready;
        port.read_data.next = Line::from_words(if is_ready { *line } else { Default::default() });
        self.waited = if is_ready { 0 } else { self.waited + 1 };
        self.settle()
    }
}

impl Rtl for Native {
    const STEPS_BETWEEN_REPORTS: u64 = 256;

    fn sample(&mut self, sample: &mut Sample, is_recorded: bool) -> io::Result<()> {
        sample.inner.clear();
        loop {
            if is_recorded {
                // The inputs may have changed since the last clock.
                self.settle()?;
                sample.inner.push(self.reader.read(&self.core).to_vec());
            }
            if self.core.trace.step_due.val() {
                break;
            }
            self.clocks(1)?;
        }
        let ports = Port::ALL.iter().map(|port| port.read(&self.core));
        let atoms = self.core.trace_atoms.iter().map(|atom| atom.val().0.bits());
        let port = &*self.core.memory;
        let request = [
            port.valid.val().into(),
            port.write.val().into(),
            port.address.val().to_u32(),
        ];
        let memory = request.into_iter().chain(port.write_data.val().to_words());
        sample.words.clear();
        let others = (self
            .core
            .trace_activities
            .iter()
            .zip(&self.core.trace_values))
        .flat_map(|(activity, value)| [activity.val() as u64, value.val().0.bits()]);
        let words = ports.chain(atoms).chain(others);
        sample.words.extend(words.chain(memory.map(u64::from)));
        Ok(())
    }

    fn step(&mut self, answer: Option<Answer>, far_wait: Option<u64>) -> io::Result<()> {
        if self.given_wait.is_some() {
            self.given_wait = far_wait.or(self.given_wait);
            self.serve_memory()?;
        } else if answer.is_some() {
            self.clocks(1)?;
        }
        if let Some(answer) = answer {
            let bus = &mut self.core.bus;
            bus.read_data.next = answer.unwrap_or(0).to_bits();
            bus.unmapped.next = answer == Err(StopCode::UnmappedAddress);
            bus.end_of_input.next = answer == Err(StopCode::EndOfInput);
            bus.ready.next = true;
        }
        self.clocks(1)?;
        self.core.bus.ready.next = false;
        Ok(())
    }

    fn counters(&mut self) -> io::Result<[u32; COUNTER_WORDS]> {
        self.clocks(SETTLE_CLOCKS)?;
        let mut words = [0; COUNTER_WORDS];
        for (index, word) in words.iter_mut().enumerate() {
            self.core.counters.select.next = index.to_bits();
            self.clocks(1)?;
            *word = self.core.counters.word.val().to_u32();
        }
        Ok(words)
    }
}
