//! A worklist solver for subset constraints: sets grow along edges until nothing changes.

use crate::ir::{ConstructorId, FunctionId};
use rustc_hash::FxHashSet;

pub type Node = usize;

/// Bits that say what a node may be.
pub type Flags = u8;
pub const INTEGER: Flags = 1;
pub const FLOAT: Flags = 2;
/// It may be a constructor or a closure. An edge carries objects only if its mask has this bit.
pub const OBJECT: Flags = 4;
pub const THUNK: Flags = 8;
/// Evaluating it may load or store.
pub const OBSERVED: Flags = 16;
/// Evaluating it may build an array. That must not be repeated, but it may be done early or late.
pub const BUILDS: Flags = 64;
/// Evaluating it may make a spark.
pub const SPARKS: Flags = 128;
pub const EFFECT: Flags = OBSERVED | BUILDS | SPARKS;
pub const ARRAY: Flags = 32;
pub const VALUE: Flags = INTEGER | FLOAT | ARRAY | OBJECT;
pub const EVERYTHING: Flags = VALUE | THUNK | EFFECT;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Object {
    /// A constructor, and the node of its first field. The other fields follow that one.
    Data(ConstructorId, u32),
    /// A function that holds this many arguments.
    Closure(FunctionId, u32),
}

#[derive(Clone, Default)]
pub struct Set {
    pub flags: Flags,
    pub objects: Vec<Object>,
    edges: Vec<(Node, Flags)>,
    /// Indices of the rules that are told of each object.
    pub watchers: Vec<usize>,
    /// How many of `objects` have been passed on.
    sent: usize,
    is_queued: bool,
}

#[derive(Default)]
pub struct Solver {
    pub sets: Vec<Set>,
    /// Objects that have arrived at a watcher.
    pub arrivals: Vec<(usize, Object)>,
    pub work: usize,
    members: FxHashSet<(u32, Object)>,
    edges: FxHashSet<(u32, u32, Flags)>,
    queue: Vec<Node>,
}

impl Solver {
    /// Adds `count` nodes, and returns the first.
    pub fn add_nodes(&mut self, count: usize) -> Node {
        self.sets.resize(self.sets.len() + count, Set::default());
        self.sets.len() - count
    }

    fn enqueue(&mut self, node: Node) {
        if !std::mem::replace(&mut self.sets[node].is_queued, true) {
            self.queue.push(node);
        }
    }

    pub fn add_flags(&mut self, node: Node, flags: Flags) {
        if flags & !self.sets[node].flags != 0 {
            self.sets[node].flags |= flags;
            self.enqueue(node);
        }
    }

    pub fn add_object(&mut self, node: Node, object: Object) {
        self.work += 1;
        if self.members.insert((node as u32, object)) {
            self.sets[node].objects.push(object);
            self.sets[node].flags |= OBJECT;
            self.enqueue(node);
        }
    }

    pub fn add_edge(&mut self, from: Node, to: Node, mask: Flags) {
        self.work += 1;
        if from != to && self.edges.insert((from as u32, to as u32, mask)) {
            self.sets[from].edges.push((to, mask));
            self.send(from, to, mask, 0..self.sets[from].sent);
        }
    }

    pub fn watch(&mut self, node: Node, rule: usize) {
        let set = &mut self.sets[node];
        set.watchers.push(rule);
        let earlier = set.objects[..set.sent].iter();
        self.arrivals.extend(earlier.map(|object| (rule, *object)));
    }

    fn send(&mut self, from: Node, to: Node, mask: Flags, objects: std::ops::Range<usize>) {
        self.add_flags(to, self.sets[from].flags & mask);
        if mask & OBJECT != 0 {
            objects.for_each(|index| self.add_object(to, self.sets[from].objects[index]));
        }
    }

    /// Passes what one node has newly gained along its edges. Returns false if no node has anything
    /// new.
    pub fn propagate(&mut self) -> bool {
        let Some(node) = self.queue.pop() else {
            return false;
        };
        let set = &mut self.sets[node];
        set.is_queued = false;
        let news = std::mem::replace(&mut set.sent, set.objects.len())..set.objects.len();
        for &rule in &set.watchers {
            let objects = set.objects[news.clone()].iter();
            self.arrivals.extend(objects.map(|object| (rule, *object)));
        }
        for index in 0..set.edges.len() {
            let (to, mask) = self.sets[node].edges[index];
            self.send(node, to, mask, news.clone());
        }
        true
    }
}
