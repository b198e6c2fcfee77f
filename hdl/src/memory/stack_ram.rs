//! A memory with one port, which shows what it has just written.

use reduceron_formats::{Field, bits_for};
use rust_hdl::prelude::*;

use super::{columns, range, widened};
use crate::timing_cells::Spread;
use crate::wires::{Index, several};

/// Each entry is a tag and a row of items.
#[derive(Default, LogicBlock)]
pub struct StackRam<Tag: Synth, Item: Synth> {
    pub clock: Signal<In, Clock>,
    pub enable: Signal<In, Bit>,
    pub address: Signal<In, Index>,
    pub write: Signal<In, Bit>,
    pub tag_in: Signal<In, Tag>,
    pub items_in: Vec<Signal<In, Item>>,
    pub tag: Signal<Out, Tag>,
    pub items: Vec<Signal<Out, Item>>,
    _entries: Vec<(Tag, Vec<Item>)>,
    _tag_width: usize,
    _item_width: usize,
}

impl<Tag: Synth, Item: Synth> StackRam<Tag, Item> {
    pub fn new(depth: usize, tag_width: usize, items: usize, item_width: usize) -> Self {
        Self {
            items_in: several(items),
            items: several(items),
            _entries: vec![(Tag::default(), several(items)); depth],
            _tag_width: tag_width,
            _item_width: item_width,
            ..Default::default()
        }
    }
}

impl<Tag: Synth, Item: Synth> Logic for StackRam<Tag, Item> {
    fn update(&mut self) {
        if !(self.clock.pos_edge() && self.enable.val()) {
            return;
        }
        let at = self.address.val().index() % self._entries.len();
        let (tag, items) = &mut self._entries[at];
        if self.write.val() {
            *tag = self.tag_in.val();
            for (item, input) in items.iter_mut().zip(&self.items_in) {
                *item = input.val();
            }
        }
        self.tag.next = *tag;
        for (item, output) in items.iter().zip(&mut self.items) {
            output.next = *item;
        }
    }

    fn connect(&mut self) {
        self.tag.connect();
        self.items.iter_mut().for_each(Logic::connect);
    }

    fn hdl(&self) -> Verilog {
        let depth = self._entries.len();
        let at = range(Field::new(0, bits_for(depth)));
        let width = self._tag_width + self.items.len() * self._item_width;
        let mut code = format!("reg [{}:0] entry, stored;\n", width - 1);
        code += &Spread::Core.outward("at", &format!("address{at}"), bits_for(depth));
        code += &Spread::Core.outward("writes", "write", 1);
        code += &Spread::of_memory(depth * width).inward("arrived", "stored", width);
        let mut connect = |input: &str, output: &str, place: Field, full_width| {
            let (bits, low) = (range(place), range(Field::new(0, place.width)));
            let stored = widened(&format!("arrived{bits}"), place.width, full_width);
            code += &format!("always @(*) entry{bits} = {input}{low};\n");
            code += &format!("always @(*) {output} = {stored};\n");
        };
        connect("tag_in", "tag", Field::new(0, self._tag_width), Tag::BITS);
        for item in 0..self.items.len() {
            let place = Field::new(self._tag_width + item * self._item_width, self._item_width);
            let (input, output) = (format!("items_in${item}"), format!("items${item}"));
            connect(&input, &output, place, Item::BITS);
        }
        for column in columns(depth, width) {
            let (name, bits) = (format!("from_bit_{}", column.offset), range(column));
            let (top, last) = (column.width - 1, depth - 1);
            code += &format!(
                "\
reg [{top}:0] {name} [0:{last}];
always @(posedge clock) if (enable) begin
    if (writes) {name}[at] <= entry{bits};
    stored{bits} <= writes ? entry{bits} : {name}[at];
end
"
            );
        }
        Verilog::Custom(code)
    }
}
