//! Packing: turns a trace into a template, if the machine has room for it, and sets the sharing bits.

use reduceron_formats::{
    Alu, Continuation, Frame, Geometry, Hint, Lane, Operand, Source, Template, TemplateId,
    Transfer, UnitOp,
};

use super::Style;
use super::graph::{Graph, Head, Literal, ValueId};
use super::position::{PendingFrame, Position, SymbolicValue};
use super::trace::{Ending, Trace};

/// A template whose references to other templates, tables and nodes are still by name.
#[derive(Clone, Debug)]
pub struct UnlinkedTemplate {
    pub template: Template,
    pub literals: Vec<Literal>,
    pub lane_heads: Vec<Option<Head>>,
    pub constructs: Option<ValueId>,
    pub target: Option<Position>,
    pub exit: Option<Position>,
    /// The calls that the new frame is for, with their variables in its registers.
    pub table: Vec<PendingFrame>,
}

/// A template has two paths: to its own step, and through its side exit. These bits say which of
/// them use a reference.
const MAIN: u8 = 1;
const EXIT: u8 = 2;

#[derive(Clone, Copy)]
enum Slot {
    Free,
    /// The step needs it empty, or overwrites it.
    Closed,
    /// A field that the constructor lacks. An integer does no harm there, since it keeps nothing alive.
    Padding,
    Holds(SymbolicValue, u8),
}

/// Where arguments go, in order. They take the registers from the last, because a frame takes them
/// from the first.
fn argument_places(geometry: &Geometry) -> impl Iterator<Item = Source> {
    let fields = (0..geometry.fields as u8).map(Source::Field);
    let registers = (0..geometry.registers as u8).rev().map(Source::Register);
    fields.chain([Source::Value]).chain(registers)
}

struct Packer<'a> {
    geometry: &'a Geometry,
    trace: &'a Trace,
    /// There are templates to spare for a table that only one way into an evaluation uses.
    copies_tables: bool,
    /// In the order of [`argument_places`].
    slots: Vec<(Source, Slot)>,
    /// For each of the trace's nodes, the paths that use it.
    node_paths: Vec<u8>,
    /// The trace's nodes and ALU operations, by the lane or ALU that they were given.
    lanes: Vec<Option<usize>>,
    alus: Vec<Option<usize>>,
    literals: Vec<Literal>,
    /// Each copy of a possible pointer that the template makes.
    copies: Vec<(Source, u8)>,
}

pub fn pack(
    graph: &Graph,
    geometry: &Geometry,
    style: Style,
    trace: &Trace,
    ending: &Ending,
) -> Option<UnlinkedTemplate> {
    let mut packer = Packer {
        geometry,
        trace,
        copies_tables: !style.inline_limits.is_empty(),
        slots: argument_places(geometry)
            .map(|place| (place, Slot::Free))
            .collect(),
        node_paths: vec![0; trace.nodes.len()],
        lanes: vec![None; geometry.lanes],
        alus: Vec::new(),
        literals: Vec::new(),
        copies: Vec::new(),
    };
    let mut unlinked = UnlinkedTemplate {
        template: Template::empty(geometry),
        literals: Vec::new(),
        lane_heads: Vec::new(),
        constructs: None,
        target: None,
        exit: None,
        table: Vec::new(),
    };
    packer.place_frame(graph, ending, &mut unlinked)?;
    packer.place_step(graph, ending, &mut unlinked)?;
    if let Some(exit) = &trace.exit {
        unlinked.exit = Some(packer.place_exit(exit)?);
    }
    packer.choose_lanes(matches!(ending, Ending::Evaluate(_)))?;
    packer.choose_alus()?;
    packer.fill(&mut unlinked)?;
    Some(unlinked)
}

impl Packer<'_> {
    fn slot(&mut self, place: Source) -> Option<&mut Slot> {
        let found = self.slots.iter_mut().find(|slot| slot.0 == place);
        found.map(|slot| &mut slot.1)
    }

    fn put(&mut self, place: Source, symbol: SymbolicValue) -> Option<()> {
        let slot = self.slot(place).filter(|slot| matches!(slot, Slot::Free))?;
        *slot = Slot::Holds(symbol, MAIN);
        Some(())
    }

    fn close(&mut self, which: impl Fn(Source) -> bool, closed: Slot) {
        for (place, slot) in &mut self.slots {
            if which(*place) && matches!(slot, Slot::Free) {
                *slot = closed;
            }
        }
    }

    fn place_frame(
        &mut self,
        graph: &Graph,
        ending: &Ending,
        unlinked: &mut UnlinkedTemplate,
    ) -> Option<()> {
        let frames = &self.trace.at.frames;
        let frames = match ending {
            Ending::Fail | Ending::Finish | Ending::Await(..) => return Some(()),
            Ending::Jump { kept } => &frames[..frames.len() - kept],
            _ => frames,
        };
        let innermost = match frames {
            [] if matches!(ending, Ending::Jump { .. }) => return Some(()),
            [] => {
                unlinked.template.frame = Frame::Caller;
                self.close(|place| matches!(place, Source::Register(_)), Slot::Closed);
                return Some(());
            }
            [.., innermost] => innermost,
        };
        // The calls that are being inlined share the frame of the one inside them, and together
        // they need a case table of their own.
        unlinked.table = frames.to_vec();
        let outer = frames.iter().rev().skip(1);
        let outer: usize = outer.map(|frame| frame.holds.len()).sum();
        let mut edges = graph.points[innermost.table].edges.iter();
        if edges.any(|edge| outer + graph.points[edge.to].live.len() > self.slots.len()) {
            return None;
        }
        let mut saved = Vec::new();
        for symbol in unlinked.table.iter_mut().flat_map(|frame| &mut frame.holds) {
            // What is being evaluated comes back as the value, and that pointer is never stale.
            if self.copies_tables && matches!(ending, Ending::Evaluate(value) if value == symbol) {
                *symbol = SymbolicValue::Source(Source::Value);
                continue;
            }
            let earlier = saved.iter().position(|other| other == symbol);
            let register = match earlier.filter(|_| self.copies_tables) {
                Some(register) => register,
                None => {
                    self.put(Source::Register(saved.len() as u8), *symbol)?;
                    saved.push(*symbol);
                    saved.len() - 1
                }
            };
            *symbol = SymbolicValue::Source(Source::Register(register as u8));
        }
        let saved = saved.len() as u8;
        unlinked.table.last_mut()?.inline_depth = 0;
        let (table, any) = (
            TemplateId::default(),
            graph.points[innermost.table].has_only_default(),
        );
        unlinked.template.frame = Frame::New(Continuation { table, any, saved });
        Some(())
    }

    /// Puts the variables where the next template expects them. If this one `awaits` a unit, the
    /// value register is kept for the unit's result, which is the variable at index `result` if it
    /// is live.
    fn place_target(
        &mut self,
        frames_kept: usize,
        awaits: bool,
        result: Option<usize>,
    ) -> Option<Position> {
        let mut target = self.trace.at.clone();
        target.frames.drain(..target.frames.len() - frames_kept);
        let mut places =
            argument_places(self.geometry).filter(|&place| !awaits || place != Source::Value);
        for (index, symbol) in target.symbols_mut().enumerate() {
            let mut place = Source::Value;
            if Some(index) != result {
                place = places.next()?;
                self.put(place, *symbol)?;
            }
            *symbol = SymbolicValue::Source(place);
        }
        Some(target)
    }

    fn place_step(
        &mut self,
        graph: &Graph,
        ending: &Ending,
        unlinked: &mut UnlinkedTemplate,
    ) -> Option<()> {
        unlinked.template.transfer = match ending {
            Ending::Jump { kept } => {
                unlinked.target = Some(self.place_target(*kept, false, None)?);
                Transfer::Jump(TemplateId::default())
            }
            Ending::Await(unit, result) => {
                let at = &self.trace.at;
                let result = graph.points[at.point].live.binary_search(result).ok();
                unlinked.target = Some(self.place_target(at.frames.len(), true, result)?);
                Transfer::Await(*unit, TemplateId::default())
            }
            Ending::Evaluate(value) => {
                self.put(Source::Value, *value)?;
                Transfer::Evaluate
            }
            Ending::Construct(id, fields) => {
                for (index, &field) in fields.iter().enumerate() {
                    self.put(Source::Field(index as u8), field)?;
                }
                self.close(|place| matches!(place, Source::Field(_)), Slot::Padding);
                unlinked.constructs = Some(*id);
                Transfer::Construct(Hint::default())
            }
            Ending::Fail => Transfer::Fail,
            Ending::Finish => Transfer::Finish,
        };
        Some(())
    }

    /// Places the variables of the side exit. If they can go in the usual places for arguments, the
    /// exit shares its template with other jumps there. Otherwise each goes where it already is, or
    /// where there is room.
    fn place_exit(&mut self, exit: &Position) -> Option<Position> {
        let holds = |slot: &Slot, symbol| matches!(slot, Slot::Holds(held, _) if *held == symbol);
        let is_free = |slot: &Slot| matches!(slot, Slot::Free);
        let mut placed = exit.clone();
        let symbols: Vec<SymbolicValue> = placed.symbols_mut().map(|symbol| *symbol).collect();
        if symbols.len() > self.slots.len() {
            return None;
        }
        let usual = symbols.iter().zip(&self.slots).all(|(&symbol, (_, slot))| {
            !matches!(symbol, SymbolicValue::Literal(_)) && (is_free(slot) || holds(slot, symbol))
        });
        for (index, symbol) in placed.symbols_mut().enumerate() {
            let slots = || self.slots.iter().map(|slot| &slot.1);
            let index = match symbol {
                // An exit that was compiled for each value of a counter would unroll its loop for ever.
                SymbolicValue::Literal(_) if index < exit.holds.len() && !self.trace.has_folded => continue,
                _ if usual => index,
                _ => (slots().position(|slot| holds(slot, *symbol)))
                    .filter(|&index| !matches!(self.slots[index].1, Slot::Holds(_, paths) if paths & EXIT != 0))
                    .or_else(|| {
                        let is_integer = self.trace.is_integer(*symbol);
                        slots().position(|slot| is_integer && matches!(slot, Slot::Padding))
                    })
                    .or_else(|| slots().position(is_free))?,
            };
            let (place, slot) = &mut self.slots[index];
            *slot = Slot::Holds(
                *symbol,
                if holds(slot, *symbol) {
                    MAIN | EXIT
                } else {
                    EXIT
                },
            );
            *symbol = SymbolicValue::Source(*place);
        }
        Some(placed)
    }

    fn choose_lanes(&mut self, reads_heap: bool) -> Option<()> {
        for (_, slot) in &self.slots {
            if let Slot::Holds(SymbolicValue::Node(index), paths) = *slot {
                self.node_paths[index] |= paths;
            }
        }
        // Lane 0 is the last choice, since it shares its heap port with updates and may have to
        // wait.
        let mut free_lanes = (0..if reads_heap { 1 } else { self.geometry.lanes }).rev();
        for (index, node) in self.trace.nodes.iter().enumerate().rev() {
            if self.node_paths[index] != 0 && !node.is_value {
                self.lanes[free_lanes.next()?] = Some(index);
                for field in &node.fields {
                    match *field {
                        SymbolicValue::Node(other) => {
                            self.node_paths[other] |= self.node_paths[index]
                        }
                        SymbolicValue::Alu(_) => return None,
                        _ => {}
                    }
                }
            }
        }
        Some(())
    }

    fn choose_alus(&mut self) -> Option<()> {
        self.alus.extend(self.trace.start.as_ref().map(|_| None));
        for (index, (op, _)) in self.trace.alus.iter().enumerate() {
            let is_result = |slot: &(_, Slot)| matches!(slot.1, Slot::Holds(SymbolicValue::Alu(used), _) if used == index);
            if op.is_exit() || self.slots.iter().any(is_result) {
                self.alus.push(Some(index));
            }
        }
        (self.alus.len() <= self.geometry.alus).then_some(())
    }

    fn source(&mut self, symbol: SymbolicValue) -> Option<Source> {
        let position =
            |units: &[Option<usize>], index| units.iter().position(|&i| i == Some(index));
        Some(match symbol {
            SymbolicValue::Source(source) => source,
            SymbolicValue::Literal(Literal::Int(0)) => Source::Empty,
            SymbolicValue::Literal(literal) => {
                if !self.literals.contains(&literal) {
                    self.literals.push(literal);
                }
                let index = self.literals.iter().position(|&other| other == literal)?;
                (index < self.geometry.literals).then_some(Source::Literal(index as u8))?
            }
            SymbolicValue::Alu(index) => Source::Alu(position(&self.alus, index)? as u8),
            SymbolicValue::Node(index) if self.trace.nodes[index].is_value => Source::Value,
            SymbolicValue::Node(index) => Source::Lane(position(&self.lanes, index)? as u8),
        })
    }

    fn copy(&mut self, symbol: SymbolicValue, paths: u8) -> Option<Operand> {
        let source = self.source(symbol)?;
        if !self.trace.is_integer(symbol)
            && !matches!(symbol, SymbolicValue::Literal(_) | SymbolicValue::Alu(_))
        {
            self.copies.push((source, paths));
        }
        let share = false;
        Some(Operand { source, share })
    }

    fn fill(mut self, unlinked: &mut UnlinkedTemplate) -> Option<()> {
        let (trace, template) = (self.trace, &mut unlinked.template);
        for (place, slot) in self.slots.clone() {
            if let Slot::Holds(symbol, paths) = slot {
                *match place {
                    Source::Register(index) => &mut template.registers[usize::from(index)],
                    Source::Field(index) => &mut template.fields[usize::from(index)],
                    _ => &mut template.value,
                } = self.copy(symbol, paths)?;
            }
        }
        for (lane, index) in self.lanes.clone().into_iter().enumerate() {
            unlinked
                .lane_heads
                .push(index.map(|index| trace.nodes[index].head));
            let Some(index) = index else { continue };
            let (hint, mut fields) = (
                Hint::default(),
                vec![Operand::default(); self.geometry.fields],
            );
            for (field, &symbol) in fields.iter_mut().zip(&trace.nodes[index].fields) {
                *field = self.copy(symbol, self.node_paths[index])?;
            }
            template.lanes[lane] = Some(Lane { hint, fields });
        }
        for (alu, index) in template.alus.iter_mut().zip(self.alus.clone()) {
            let (op, symbols) = match index {
                Some(index) => (trace.alus[index].0, &trace.alus[index].1[..]),
                None => (Alu::default().op, &trace.start.as_ref()?.1[..]),
            };
            alu.op = op;
            for (operand, &symbol) in alu.operands.iter_mut().zip(symbols) {
                *operand = self.source(symbol)?;
            }
        }
        // A spark is one more reference to its thunk.
        if let Some((UnitOp::Load, operands)) = &trace.start
            && let [_, spark] = operands[..]
        {
            self.copy(spark, MAIN | EXIT)?;
        }
        template.start = trace.start.as_ref().map(|start| start.0);
        template.integers = trace.checked.clone();
        template.uses_value = self.copies.iter().any(|copy| copy.0 == Source::Value);

        let lanes = template
            .lanes
            .iter_mut()
            .flatten()
            .flat_map(|lane| &mut lane.fields);
        let outputs = template.registers.iter_mut().chain(&mut template.fields);
        for operand in lanes.chain(outputs).chain([&mut template.value]) {
            operand.share = self.is_shared(operand.source);
        }
        // The collector may read a selector's subject, so that pointer is never the only one.
        for (lane, index) in template.lanes.iter_mut().zip(&self.lanes) {
            if let (Some(lane), Some(index)) = (lane, index)
                && let [_, SymbolicValue::Literal(Literal::Selector { .. })] =
                    trace.nodes[*index].fields[..]
            {
                lane.fields[0].share = true;
            }
        }
        unlinked.literals = self.literals;
        Some(())
    }

    /// Whether either path makes two references to what `source` points at. The constructor that has
    /// just arrived and its fields count as references to each other.
    fn is_shared(&self, source: Source) -> bool {
        let is_matched = self.trace.nodes.first().is_some_and(|node| node.is_value);
        let overlaps = |other| match (source, other) {
            (Source::Value, Source::Field(_)) | (Source::Field(_), Source::Value) => is_matched,
            _ => source == other,
        };
        [MAIN, EXIT].into_iter().any(|path| {
            let copies = self.copies.iter().filter(|copy| copy.1 & path != 0);
            copies.clone().any(|copy| copy.0 == source)
                && copies.filter(|copy| overlaps(copy.0)).count() > 1
        })
    }
}
