//! Linking: gives templates, case tables, values and static nodes their numbers.

use reduceron_formats::{
    ArrayImage, Atom, AtomKind, Config, Frame, HeapAddress, Hint, Id, Image, MAX_FIELDS, Node,
    Selector, Symbols, Template, TemplateId, TemplateSymbol, Transfer, Unit, ValueSymbol,
};

use super::graph::{Graph, Head, Literal, ValueId};
use super::placement::{Placement, place};
use super::schedule::{Schedule, Scheduled};

pub fn value_id(value: Option<ValueId>) -> Id {
    value.map_or(Id::DEFAULT, |value| Id::from_index(value + 1))
}

struct Linker<'a> {
    graph: &'a Graph,
    schedule: &'a Schedule,
    addresses: Vec<TemplateId>,
    bases: Vec<TemplateId>,
    /// The place of each static node: a cell, or from `near` up a line of far memory.
    cells: Vec<usize>,
    near: usize,
    first_far_line: usize,
    arrays: ArrayImage,
}

/// `None` if the templates do not fit. The image's file and sites are left to the caller.
pub fn link(
    graph: &Graph,
    schedule: &Schedule,
    arrays: &[Vec<Atom>],
    config: &Config,
) -> Option<Image> {
    let geometry = config.geometry;
    // Id 0 is the default and the last id means "no guard", so values cannot have those two.
    let room = geometry.most_templates();
    if schedule.templates.len() > room || graph.values.len() + 2 > room {
        return None;
    }
    let Placement { addresses, bases } = place(schedule, &geometry)?;
    // A board keeps older templates past the image's end, so no lookup may land there.
    let lookups = (bases.iter()).map(|&base| highest_lookup(base, graph.values.len()));
    let size = lookups.chain(addresses.iter().copied()).max()?.index() + 1;

    let is_thunk = |&index: &usize| matches!(graph.statics[index].0, Head::Thunk(_));
    let (mut order, values): (Vec<usize>, Vec<usize>) =
        (0..graph.statics.len()).partition(is_thunk);
    let constants = order.len();
    order.extend(values);
    let mut cells = vec![0; order.len()];
    for (cell, &index) in order.iter().enumerate() {
        cells[index] = cell;
    }
    let room_for_data = config.static_room().saturating_sub(config.arrays.handles);
    let near = match config.has_far_memory() {
        true => order.len().min(room_for_data.max(constants)),
        false => order.len(),
    };
    let first_handle = near.next_multiple_of(config.arrays.handles);
    let linker = Linker {
        arrays: ArrayImage {
            sizes: config.arrays,
            first_handle: first_handle as u16,
            tables: arrays.to_vec(),
        },
        graph,
        schedule,
        addresses,
        bases,
        cells,
        near,
        first_far_line: geometry.code_lines(size),
    };

    let mut templates = vec![Template::empty(&geometry); size];
    let mut symbols = linker.symbols();
    symbols.templates = vec![TemplateSymbol::default(); size];
    for (scheduled, &address) in schedule.templates.iter().zip(&linker.addresses) {
        templates[address.index()] = linker.template(scheduled);
        symbols.templates[address.index()] = scheduled.symbol.clone();
    }
    for &(case, template) in schedule.tables.iter().flat_map(|table| &table.1) {
        templates[linker.addresses[template].index()].guard = Some(value_id(case));
    }
    let mut statics: Vec<Node> = order
        .iter()
        .map(|&index| linker.static_node(index))
        .collect();
    let mut far_statics = statics.split_off(near);
    far_statics.extend(graph.has_sparks.then_some(Node::PERMIT));
    let mut operations = templates.iter().filter_map(|template| template.start);
    let uses_arrays = !arrays.is_empty() || operations.any(|op| op.unit() == Unit::Arrays);
    if uses_arrays {
        statics.resize(first_handle + config.arrays.handles, Node::default());
    }
    Some(Image {
        arrays: uses_arrays.then_some(linker.arrays),
        machine: config.name.clone(),
        geometry,
        templates,
        statics,
        far_statics,
        constants,
        symbols,
    })
}

/// The highest address that an id up to `last_id` can reach from `base`.
fn highest_lookup(base: TemplateId, last_id: usize) -> TemplateId {
    let mut id = 0;
    for bit in (0..usize::BITS).rev().map(|place| 1 << place) {
        if base.index() & bit == 0 && id | bit <= last_id {
            id |= bit;
        }
    }
    base ^ Id::from_index(id)
}

impl Linker<'_> {
    fn hint(&self, head: Head) -> Hint {
        match head {
            Head::Value(value) => Hint {
                id: value_id(Some(value)),
                thunk: false,
                wide: self.graph.values[value].wide,
            },
            Head::Thunk(block) => Hint {
                id: Id::of_thunk(self.addresses[self.schedule.thunks[&block]]),
                thunk: true,
                wide: false,
            },
        }
    }

    fn atom(&self, literal: Literal) -> Atom {
        match literal {
            Literal::Int(value) => Atom::int(value),
            Literal::Float(bits) => Atom::new(AtomKind::Float, bits),
            Literal::Array(index) => self.arrays.table(index as usize),
            Literal::Permit => {
                let line = self.first_far_line + self.cells.len() - self.near;
                Atom::far(line, false).shared()
            }
            Literal::Tag(value) => Atom::constructor(self.hint(Head::Value(value))),
            Literal::Selector {
                value,
                links,
                field,
            } => {
                let constructor = value_id(Some(value));
                Selector {
                    constructor,
                    links,
                    field,
                }
                .atom()
            }
            Literal::Static(index) => {
                let (cell, hint) = (self.cells[index], self.hint(self.graph.statics[index].0));
                match cell.checked_sub(self.near) {
                    None => Atom::pointer(HeapAddress::from_index(cell), hint).shared(),
                    Some(line) => Atom::far(self.first_far_line + line, hint.wide).shared(),
                }
            }
        }
    }

    fn static_node(&self, index: usize) -> Node {
        let (head, literals) = &self.graph.statics[index];
        let mut fields = [Atom::EMPTY; MAX_FIELDS];
        for (field, &literal) in fields.iter_mut().zip(literals) {
            *field = self.atom(literal);
        }
        Node::new(self.hint(*head), fields)
    }

    fn template(&self, scheduled: &Scheduled) -> Template {
        let (unlinked, mut template) = (&scheduled.unlinked, scheduled.unlinked.template.clone());
        let address = |id: Option<usize>| id.map(|id| self.addresses[id]);
        template.slow_path = address(scheduled.slow_path);
        template.exit = address(scheduled.exit).unwrap_or_default();
        match (&mut template.transfer, unlinked.constructs) {
            (Transfer::Jump(target) | Transfer::Await(_, target), _) => {
                *target = address(scheduled.target).unwrap_or_default();
            }
            (Transfer::Construct(hint), Some(value)) => *hint = self.hint(Head::Value(value)),
            _ => {}
        }
        if let (Frame::New(continuation), Some(table)) = (&mut template.frame, scheduled.table) {
            continuation.table = self.bases[table];
        }
        for (atom, &literal) in template.literals.iter_mut().zip(&unlinked.literals) {
            *atom = self.atom(literal);
        }
        for (lane, head) in template.lanes.iter_mut().zip(&unlinked.lane_heads) {
            if let (Some(lane), Some(head)) = (lane, head) {
                lane.hint = self.hint(*head);
            }
        }
        template
    }

    fn symbols(&self) -> Symbols {
        let graph = self.graph;
        let mut thunks: Vec<_> = self.schedule.thunks.iter().collect();
        thunks.sort_unstable();
        let thunks = thunks.into_iter().filter_map(|(&block, &template)| {
            Some((self.addresses[template], graph.blocks[block].binding?.0))
        });
        let values = graph.values.iter().enumerate().map(|(value, about)| {
            let (name, fields) = (about.name.clone(), about.fields);
            (value_id(Some(value)), ValueSymbol { name, fields })
        });
        Symbols {
            tables: (self.bases.iter().zip(&self.schedule.tables))
                .map(|(&base, table)| (base, graph.points[table.0].site.0))
                .collect(),
            thunks: thunks.collect(),
            values: values.collect(),
            ..Symbols::default()
        }
    }
}
