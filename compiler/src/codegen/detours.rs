//! A second way to make each jump or call that has more arguments than there are registers.
//!
//! If some of those arguments have been spilled, there may be no room to fetch the last of them. The
//! detour then passes them in two tuples to a block of its own, which opens those and jumps on.

use reduceron_formats::Geometry;
use rustc_hash::FxHashMap;

use super::graph::*;

#[derive(Default)]
pub struct Detours {
    /// For each such jump or call, the point to take in its place.
    pub starts: FxHashMap<PointId, PointId>,
    /// For the jump or call that ends each detour, the block that it is to go to. That is not in
    /// the graph, since most detours are never taken.
    pub blocks: FxHashMap<PointId, Block>,
}

impl Detours {
    pub fn new(graph: &mut Graph, geometry: &Geometry) -> Self {
        let mut detours = Self::default();
        for at in 0..graph.points.len() {
            let point = &graph.points[at];
            if let Op::Goto(callee) | Op::Call(callee) = point.op
                && point.operands.len() > geometry.registers
            {
                detours.add(graph, at, callee, geometry.fields);
            }
        }
        detours
    }

    fn add(&mut self, graph: &mut Graph, at: PointId, callee: BlockId, fields: usize) {
        let Point {
            op,
            operands: mut args,
            edges,
            site,
            ..
        } = graph.points[at].clone();
        let statement = |op, operands, binds| Statement {
            op,
            operands,
            binds,
            site,
        };
        let mut params: Vec<Var> = args.iter().map(|_| graph.fresh_var()).collect();
        let passed_on = params.iter().copied().map(Operand::Var).collect();
        let mut entry = graph.add(Op::Goto(callee), passed_on, Vec::new(), site);
        let (mut builds, mut tuples) = (Vec::new(), Vec::new());
        while tuples.len() < 2 && !args.is_empty() {
            let first = args.len().saturating_sub(fields);
            let [built, taken, opened] = [(); 3].map(|()| graph.fresh_var());
            let build = Op::Alloc(Head::Value(TUPLE));
            builds.push(statement(build, args.split_off(first), vec![built]));
            let members = [vec![opened], params.split_off(first)].concat();
            let open = statement(Op::Eval, vec![Operand::Var(taken)], members);
            entry = graph.prepend(vec![open], entry);
            tuples.push((built, taken));
        }
        args.extend(tuples.iter().map(|tuple| Operand::Var(tuple.0)));
        params.extend(tuples.iter().map(|tuple| tuple.1));
        let end = graph.add(op, args, edges, site);
        self.starts.insert(at, graph.prepend(builds, end));
        let block = Block {
            params,
            entry,
            ..Block::default()
        };
        self.blocks.insert(end, block);
    }
}
