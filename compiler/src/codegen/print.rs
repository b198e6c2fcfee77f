//! The flow graph and its schedule as text. `docs/optimiser.md` explains the notation.

use std::fmt;

use super::FlowGraph;
use super::graph::{Edge, Graph, Head, Literal, Op, Operand, PointId, ValueId, Var};
use super::listing::selector_name;
use super::schedule::{Schedule, Scheduled};

impl fmt::Display for FlowGraph {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let graph = &self.graph;
        for (id, block) in graph.blocks.iter().enumerate() {
            writeln!(out, "b{id}{}:  -- {}", vars(&block.params), block.name)?;
            let mut pending = vec![block.entry];
            while let Some(at) = pending.pop() {
                let edges = &graph.points[at].edges;
                writeln!(out, "    {}", graph.show_point(at))?;
                for edge in edges.iter().filter(|_| graph.has_choice(at)) {
                    writeln!(out, "        {}", graph.show_edge(at, edge))?;
                }
                pending.extend(edges.iter().rev().map(|edge| edge.to));
            }
            writeln!(out)?;
        }
        for (index, (head, fields)) in graph.statics.iter().enumerate() {
            let fields: Vec<_> = fields.iter().copied().map(Operand::Literal).collect();
            let (head, fields) = (graph.show_head(*head), graph.show_operands(&fields));
            writeln!(out, "static{index} = {head}{fields}")?;
        }
        Ok(())
    }
}

/// The templates are numbered in the order of their making, since they have no addresses yet.
pub fn schedule(graph: &Graph, schedule: &Schedule) -> String {
    let show = |(id, template): (usize, &Scheduled)| {
        let mut lines = vec![format!("#{id}:  -- {}", template.symbol.name)];
        lines.extend(template.path.iter().map(|&at| graph.show_point(at)));
        let successors = [
            ("then", template.target),
            ("side exit", template.exit),
            ("slow path", template.slow_path),
        ];
        for (role, successor) in successors {
            lines.extend(successor.map(|id| format!("{role} #{id}")));
        }
        let alternatives = template.table.iter().flat_map(|&id| &schedule.tables[id].1);
        lines.extend(alternatives.map(|&(case, id)| format!("on {} #{id}", graph.show_case(case))));
        lines.join("\n    ") + "\n"
    };
    let paragraphs: Vec<_> = schedule.templates.iter().enumerate().map(show).collect();
    paragraphs.join("\n")
}

/// Puts a space before each.
fn vars(vars: &[Var]) -> String {
    vars.iter().map(|var| format!(" v{}", var.0)).collect()
}

impl Graph {
    /// Whether the point's edges are printed on lines of their own.
    fn has_choice(&self, at: PointId) -> bool {
        matches!(
            self.points[at].op,
            Op::Branch(_) | Op::IfIntegers | Op::Call(_) | Op::Eval
        )
    }

    fn show_point(&self, at: PointId) -> String {
        let point = &self.points[at];
        let op = match point.op {
            Op::Move => "move".into(),
            Op::Alloc(head) => format!("allocate {}", self.show_head(head)),
            Op::Alu(op) => format!("{op:?}"),
            Op::Branch(op) => format!("{op:?}").replace("ExitIf", "if "),
            Op::IfIntegers => "if integers".into(),
            Op::Payload => "payload".into(),
            Op::Unit(op) | Op::Start(op) => format!("start {op:?}"),
            Op::Wide(op, half) => format!("{half:?} word of {op:?}"),
            Op::Collect(unit) => format!("await {unit:?}"),
            Op::Goto(block) => format!("go to b{block}"),
            Op::Call(block) => format!("call b{block}"),
            Op::Eval => "evaluate".into(),
            Op::TailEval => "return the value of".into(),
            Op::Return(value) => format!("return {}", self.values[value].name),
            Op::Fail => "fail".into(),
            Op::Finish => "finish".into(),
        };
        let result = match &point.edges[..] {
            [edge] if !edge.binds.is_empty() && !self.has_choice(at) => vars(&edge.binds) + " =",
            _ => String::new(),
        };
        format!("p{at}:{result} {op}{}", self.show_operands(&point.operands))
    }

    fn show_edge(&self, at: PointId, edge: &Edge) -> String {
        let point = &self.points[at];
        let label = match edge.binds.split_first() {
            Some((value, fields)) => {
                format!(
                    "v{} = {}{}",
                    value.0,
                    self.show_case(edge.case),
                    vars(fields)
                )
            }
            _ if *edge == point.edges[0] => "then".into(),
            _ => "else".into(),
        };
        format!("{label} -> p{}", edge.to)
    }

    fn show_case(&self, case: Option<ValueId>) -> &str {
        case.map_or("_", |value| &self.values[value].name)
    }

    fn show_head(&self, head: Head) -> String {
        match head {
            Head::Value(value) => self.values[value].name.clone(),
            Head::Thunk(block) => format!("thunk b{block}"),
        }
    }

    /// Puts a space before each.
    fn show_operands(&self, operands: &[Operand]) -> String {
        let show = |operand: &Operand| match *operand {
            Operand::Var(var) => vars(&[var]),
            Operand::Literal(Literal::Int(value)) => format!(" {value}"),
            Operand::Literal(Literal::Float(bits)) => format!(" {:?}", f32::from_bits(bits)),
            Operand::Literal(Literal::Tag(value)) => format!(" {}", self.values[value].name),
            Operand::Literal(Literal::Static(index)) => format!(" static{index}"),
            Operand::Literal(Literal::Permit) => " permit".into(),
            Operand::Literal(Literal::Array(index)) => format!(" array{index}"),
            Operand::Literal(Literal::Selector {
                value,
                links,
                field,
            }) => {
                format!(" {}", selector_name(&self.values[value].name, links, field))
            }
        };
        operands.iter().map(show).collect()
    }
}
