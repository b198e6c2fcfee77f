//! Where each part of a template lies in a word of template memory.

use crate::{
    Alu, AluOp, Atom, Continuation, Field, Frame, Geometry, Hint, Id, Lane, Operand, Source,
    Template, TemplateId, Transfer, Unit, UnitOp, bits_for,
};

/// The codes in [`Layout::transfer`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TransferCode {
    Fail = 0,
    Finish = 1,
    Jump = 2,
    Await = 3,
    Evaluate = 4,
    Construct = 5,
}

#[derive(Clone, Copy, Debug)]
pub struct OperandLayout {
    /// An index into [`Layout::sources`].
    pub source: Field,
    pub share: Field,
}

#[derive(Clone, Copy, Debug)]
pub struct AluLayout {
    pub op: Field,
    /// Indices into [`Layout::sources`].
    pub operands: [Field; 2],
}

#[derive(Clone, Debug)]
pub struct LaneLayout {
    pub enable: Field,
    pub id: Field,
    pub thunk: Field,
    pub wide: Field,
    pub fields: Vec<OperandLayout>,
}

#[derive(Clone, Debug)]
pub struct Layout {
    pub bits: usize,
    /// Every source, in the order of their codes. The ALUs come last.
    pub sources: Vec<Source>,
    /// All ones for none.
    pub guard: Field,
    /// One bit for each register, then for each field, then for the value: the first sources.
    pub integers: Field,
    /// Zero for none.
    pub slow_path: Field,
    pub uses_value: Field,
    /// Clear for no operation, and for one of the wide unit.
    pub start: Field,
    /// A [`UnitOp::code`], or 0 for no operation.
    pub unit_op: Field,
    pub exit: Field,
    pub transfer: Field,
    /// The template of a `Jump` or an `Await`, or the id of a `Construct`.
    pub target: Field,
    /// Of a `Construct`. For an `Await`, it is one more bit above `unit`.
    pub wide: Field,
    /// Of an `Await`: the low bits of an index into [`Unit::ALL`].
    pub unit: Field,
    pub new_frame: Field,
    pub callers_frame: Field,
    pub table: Field,
    pub any: Field,
    pub saved: Field,
    pub value: OperandLayout,
    pub alus: Vec<AluLayout>,
    pub registers: Vec<OperandLayout>,
    pub fields: Vec<OperandLayout>,
    pub lanes: Vec<LaneLayout>,
    pub literals: Vec<Field>,
    /// The bits of the template's address above those that choose its row of template memory.
    pub tag: Field,
    row_bits: usize,
}

/// Hands out consecutive fields.
struct Cursor(usize);

impl Cursor {
    fn take(&mut self, width: usize) -> Field {
        self.0 += width;
        Field::new(self.0 - width, width)
    }

    fn operand(&mut self, source_bits: usize) -> OperandLayout {
        OperandLayout {
            source: self.take(source_bits),
            share: self.take(1),
        }
    }

    fn operands(&mut self, count: usize, source_bits: usize) -> Vec<OperandLayout> {
        (0..count).map(|_| self.operand(source_bits)).collect()
    }
}

impl Layout {
    pub fn new(geometry: &Geometry) -> Self {
        let each = |count: usize, source: fn(u8) -> Source| (0..count as u8).map(source);
        let sources: Vec<Source> = each(geometry.registers, Source::Register)
            .chain(each(geometry.fields, Source::Field))
            .chain([Source::Value])
            .chain(each(geometry.literals, Source::Literal))
            .chain([Source::Empty])
            .chain(each(geometry.lanes, Source::Lane))
            .chain(each(geometry.alus, Source::Alu))
            .collect();
        let any_source = bits_for(sources.len());
        let early_source = bits_for(sources.len() - geometry.alus);
        let (id, row_bits) = (geometry.id_bits(), bits_for(geometry.templates));
        let mut at = Cursor(0);
        Self {
            guard: at.take(id),
            integers: at.take(geometry.registers + geometry.fields + 1),
            slow_path: at.take(id),
            uses_value: at.take(1),
            start: at.take(1),
            unit_op: at.take(bits_for(UnitOp::ALL.len())),
            exit: at.take(id),
            transfer: at.take(3),
            target: at.take(id),
            wide: at.take(1),
            unit: at.take(bits_for(Unit::WideHigh as usize)),
            new_frame: at.take(1),
            callers_frame: at.take(1),
            table: at.take(id),
            any: at.take(1),
            saved: at.take(bits_for(geometry.registers + 1)),
            value: at.operand(any_source),
            alus: (0..geometry.alus)
                .map(|_| AluLayout {
                    op: at.take(4),
                    operands: [at.take(early_source), at.take(early_source)],
                })
                .collect(),
            registers: at.operands(geometry.registers, any_source),
            fields: at.operands(geometry.fields, any_source),
            lanes: (0..geometry.lanes)
                .map(|_| LaneLayout {
                    enable: at.take(1),
                    id: at.take(id),
                    thunk: at.take(1),
                    wide: at.take(1),
                    fields: at.operands(geometry.fields, early_source),
                })
                .collect(),
            literals: (0..geometry.literals)
                .map(|_| at.take(Atom::BITS))
                .collect(),
            tag: at.take(id - row_bits),
            row_bits,
            bits: at.0,
            sources,
        }
    }

    /// A source that this machine lacks has no code.
    pub fn source_code(&self, source: Source) -> Option<usize> {
        self.sources.iter().position(|&known| known == source)
    }

    fn no_guard(&self) -> u64 {
        (1 << self.guard.width) - 1
    }

    /// The word of the template at this address, with its tag.
    pub fn row(&self, template: &Template, address: TemplateId) -> Vec<bool> {
        let mut word = self.encode(template);
        (self.tag).write(&mut word, u64::from(address) >> self.row_bits);
        word
    }

    /// The template's word, least significant bit first.
    pub fn encode(&self, template: &Template) -> Vec<bool> {
        let mut word = vec![false; self.bits];
        let mut put = |field: Field, value: u64| field.write(&mut word, value);
        let code = |source| self.source_code(source).unwrap_or_default() as u64;
        let mut operands = vec![(&self.value, &template.value)];
        operands.extend(self.registers.iter().zip(&template.registers));
        operands.extend(self.fields.iter().zip(&template.fields));

        put(
            self.guard,
            template.guard.map_or(self.no_guard(), u64::from),
        );
        let integers = template.integers.iter().map(|&source| 1 << code(source));
        put(self.integers, integers.fold(0, |mask, bit| mask | bit));
        put(
            self.slow_path,
            template.slow_path.unwrap_or_default().into(),
        );
        put(self.uses_value, template.uses_value.into());
        if let Some(op) = template.start {
            put(self.start, (!op.needs_wide_unit()).into());
            put(self.unit_op, op.code() as u64);
        }
        put(self.exit, template.exit.into());
        let (transfer, target) = match template.transfer {
            Transfer::Fail => (TransferCode::Fail, 0),
            Transfer::Finish => (TransferCode::Finish, 0),
            Transfer::Jump(target) => (TransferCode::Jump, target.into()),
            Transfer::Await(unit, target) => {
                put(self.unit, unit as u64 % (1 << self.unit.width));
                put(self.wide, unit as u64 >> self.unit.width);
                (TransferCode::Await, target.into())
            }
            Transfer::Evaluate => (TransferCode::Evaluate, 0),
            Transfer::Construct(hint) => {
                put(self.wide, hint.wide.into());
                (TransferCode::Construct, hint.id.into())
            }
        };
        put(self.transfer, transfer as u64);
        put(self.target, target);
        match template.frame {
            Frame::None => {}
            Frame::Caller => put(self.callers_frame, 1),
            Frame::New(continuation) => {
                put(self.new_frame, 1);
                put(self.table, continuation.table.into());
                put(self.any, continuation.any.into());
                put(self.saved, continuation.saved.into());
            }
        }
        for (layout, alu) in self.alus.iter().zip(&template.alus) {
            put(layout.op, alu.op as u64);
            put(layout.operands[0], code(alu.operands[0]));
            put(layout.operands[1], code(alu.operands[1]));
        }
        for (layout, lane) in self.lanes.iter().zip(&template.lanes) {
            let Some(lane) = lane else { continue };
            put(layout.enable, 1);
            put(layout.id, lane.hint.id.into());
            put(layout.thunk, lane.hint.thunk.into());
            put(layout.wide, lane.hint.wide.into());
            operands.extend(layout.fields.iter().zip(&lane.fields));
        }
        for (layout, operand) in operands {
            put(layout.source, code(operand.source));
            put(layout.share, operand.share.into());
        }
        for (&field, literal) in self.literals.iter().zip(&template.literals) {
            put(field, literal.bits());
        }
        word
    }

    /// `None` if the word holds a code that means nothing.
    pub fn decode(&self, word: &[bool]) -> Option<Template> {
        let get = |field: Field| field.read(word);
        let flag = |field: Field| get(field) != 0;
        let id = |field: Field| Id(get(field) as u16);
        let template = |field: Field| TemplateId(get(field) as u16);
        let source = |field: Field| self.sources.get(get(field) as usize).copied();
        let operand = |layout: &OperandLayout| {
            let (source, share) = (source(layout.source)?, flag(layout.share));
            Some(Operand { source, share })
        };
        let operands =
            |layouts: &[OperandLayout]| layouts.iter().map(operand).collect::<Option<Vec<_>>>();
        let alu = |layout: &AluLayout| {
            let op = (AluOp::ALL.into_iter()).find(|&op| op as u64 == get(layout.op))?;
            let operands = [source(layout.operands[0])?, source(layout.operands[1])?];
            Some(Alu { op, operands })
        };
        let lane = |layout: &LaneLayout| {
            let hint = Hint {
                id: id(layout.id),
                thunk: flag(layout.thunk),
                wide: flag(layout.wide),
            };
            let fields = operands(&layout.fields)?;
            Some(flag(layout.enable).then_some(Lane { hint, fields }))
        };
        let target = template(self.target);
        let is_transfer = |code: TransferCode| get(self.transfer) == code as u64;
        Some(Template {
            guard: (get(self.guard) != self.no_guard()).then_some(id(self.guard)),
            integers: (0..self.integers.width)
                .filter(|bit| get(self.integers) >> bit & 1 != 0)
                .map(|bit| self.sources[bit])
                .collect(),
            slow_path: flag(self.slow_path).then_some(template(self.slow_path)),
            uses_value: flag(self.uses_value),
            literals: (self.literals.iter())
                .map(|&field| Atom::from_bits(get(field)))
                .collect(),
            alus: self.alus.iter().map(alu).collect::<Option<_>>()?,
            start: match (flag(self.start), get(self.unit_op) as usize) {
                (true, code) => Some(*UnitOp::ALL.get(code)?),
                (false, 0) => None,
                (false, code) => Some(UnitOp::of_wide_unit().find(|op| op.code() == code)?),
            },
            exit: template(self.exit),
            lanes: self.lanes.iter().map(lane).collect::<Option<_>>()?,
            registers: operands(&self.registers)?,
            fields: operands(&self.fields)?,
            value: operand(&self.value)?,
            frame: match (flag(self.new_frame), flag(self.callers_frame)) {
                (false, false) => Frame::None,
                (false, true) => Frame::Caller,
                (true, false) => Frame::New(Continuation {
                    table: template(self.table),
                    any: flag(self.any),
                    saved: get(self.saved) as u8,
                }),
                (true, true) => return None,
            },
            transfer: match () {
                () if is_transfer(TransferCode::Fail) => Transfer::Fail,
                () if is_transfer(TransferCode::Finish) => Transfer::Finish,
                () if is_transfer(TransferCode::Jump) => Transfer::Jump(target),
                () if is_transfer(TransferCode::Await) => {
                    let unit = get(self.wide) << self.unit.width | get(self.unit);
                    Transfer::Await(*Unit::ALL.get(unit as usize)?, target)
                }
                () if is_transfer(TransferCode::Evaluate) => Transfer::Evaluate,
                () if is_transfer(TransferCode::Construct) => Transfer::Construct(Hint {
                    id: id(self.target),
                    thunk: false,
                    wide: flag(self.wide),
                }),
                () => return None,
            },
        })
    }
}
