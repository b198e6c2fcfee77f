//! Running a template: its ALUs, its lanes, its frame and its transfer.

use reduceron_formats::{Atom, Frame, Node, Transfer};

use super::decode::{ALUS, FIELDS, LANES, LITERALS, Sources, VALUE};
use super::{Fields, Machine, Mode, Return, StackFrame};

impl Machine {
    #[inline(always)]
    pub(super) fn instantiate(&mut self) {
        let (mode, old_value) = (self.state.mode, self.state.value);
        let matched_node = mode == Mode::Matched && old_value.is_pointer();
        let index = self.state.template.index();
        if matched_node && !old_value.is_shared() && !self.templates[index].uses_value {
            self.recycle(old_value);
        }
        let (template, state) = (&self.templates[index], &mut self.state);
        (state.last_template, state.chain, state.unboxed) = (state.template, 0, false);

        let mut sources = Sources::default();
        sources[..FIELDS].copy_from_slice(&state.registers);
        sources[FIELDS..VALUE].copy_from_slice(&state.node.fields);
        sources[VALUE] = old_value;
        sources[LITERALS..LANES].copy_from_slice(&template.literals);

        let mut exits = false;
        for (index, (op, [a, b])) in template.alus.iter().enumerate() {
            let (a, b) = (a.from(&sources).payload(), b.from(&sources).payload());
            let (result, exit) = op.compute(a as i32, b as i32);
            sources[ALUS + index] = result;
            exits |= exit;
        }
        if let Some((op, operands)) = template.start {
            let operands = operands.map(|operand| operand.from(&sources));
            self.units.start(op, operands, self.steps);
        }

        for (index, (hint, _)) in template.lanes.iter().enumerate() {
            if template.lane_enables[index] {
                sources[LANES + index] = Atom::pointer(self.allocator.take(), *hint);
            }
        }
        for (index, (hint, fields)) in template.lanes.iter().enumerate() {
            if template.lane_enables[index] {
                let node = self.heap.write(index, sources[LANES + index].address());
                *node = Node::new(*hint, Fields::default());
                fields.fill(&sources, &mut node.fields);
                self.counters.allocations += 1;
            }
        }

        if mode == Mode::Called {
            // A push that meets a pop leaves the frame where it is, in the registers.
            for register in state.registers.iter_mut().skip(usize::from(state.saved)) {
                *register = register.without_kind();
            }
        }
        let (to, saved, registers) = (state.to, state.saved, &mut state.registers);
        match (mode, template.frame) {
            (Mode::Called, Frame::Caller) => {}
            (_, Frame::Caller) => {
                let frame = self.stack.pop().unwrap_or_default();
                (state.to, state.registers) = (frame.to, frame.registers);
                state.saved = frame.saved;
            }
            (_, frame) => {
                if mode == Mode::Called {
                    let registers = *registers;
                    self.stack.push(StackFrame {
                        to,
                        saved,
                        registers,
                    });
                }
                template.registers.fill(&sources, registers);
                if let Frame::New(new) = frame {
                    let (table, any, updates) = (new.table, new.any, false);
                    state.to = Return {
                        table,
                        any,
                        updates,
                    };
                    state.saved = new.saved;
                }
            }
        }
        template.fields.fill(&sources, &mut state.node.fields);
        state.value = template.value.from(&sources);

        if exits {
            state.template = template.exit;
            state.mode = match template.frame {
                Frame::Caller => Mode::Called,
                Frame::New(_) | Frame::None => Mode::Plain,
            };
            return;
        }
        match template.transfer {
            Transfer::Jump(target) => {
                state.template = target;
                state.mode = match template.frame {
                    Frame::None => Mode::Plain,
                    Frame::New(_) | Frame::Caller => Mode::Called,
                };
            }
            Transfer::Await(unit, target) => {
                state.template = target;
                match self.units.result(unit, self.steps) {
                    Some(result) => (state.value, state.mode) = (result, Mode::Plain),
                    None => (state.mode, state.unit) = (Mode::Waiting, unit),
                }
            }
            Transfer::Evaluate => {
                if self.config.repair_hints && matched_node && old_value.is_shared() {
                    state.origin = (template.value_field).map(|field| (old_value.address(), field));
                }
                self.deliver(self.state.value);
            }
            Transfer::Construct(hint) => {
                state.unboxed = true;
                self.deliver(Atom::constructor(hint));
            }
            Transfer::Finish => state.mode = Mode::Finishing,
            Transfer::Fail => state.mode = Mode::Failing,
        }
    }
}
