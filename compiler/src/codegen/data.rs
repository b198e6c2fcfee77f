//! From the intermediate language to the flow graph: nodes, thunks and constant data.
//!
//! A node or a call with more parts than the machine has places for keeps the rest in a tuple,
//! which its last place points at.

use reduceron_formats::Selector;

use super::flatten::Flattener;
use super::graph::*;
use crate::ir::{Atom, Binding, ConstructorId, Expr, FunctionId, Selection, SiteId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ValueKey {
    Constructor(ConstructorId),
    /// A function, with this many of its arguments.
    Closure(FunctionId, usize),
    /// The tuple of this many bindings of a `letrec`, or arguments of a jump. With 0, the tuple
    /// for parts that do not fit.
    Tuple(usize),
}

impl Flattener<'_> {
    pub fn value_id(&mut self, key: ValueKey) -> ValueId {
        if let Some(&id) = self.value_ids.get(&key) {
            return id;
        }
        let (name, arity, family) = match key {
            ValueKey::Constructor(id) => {
                let constructor = self.program.constructor(id);
                (
                    &*constructor.name,
                    constructor.arity,
                    Some(constructor.family),
                )
            }
            ValueKey::Closure(id, count) => (&*self.program.function(id).name, count, None),
            ValueKey::Tuple(0) => ("...", self.geometry.fields, None),
            ValueKey::Tuple(count) => ("tuple", count, None),
        };
        self.graph.values.push(Value {
            name: name.to_owned(),
            fields: arity.min(self.geometry.fields),
            wide: arity > self.geometry.fields,
            family,
        });
        self.value_ids.insert(key, self.value_keys.len());
        self.value_keys.push(key);
        self.value_keys.len() - 1
    }

    /// At most `limit` operands that carry all of `items`.
    pub fn pack(
        &mut self,
        before: &mut Vec<Statement>,
        mut items: Vec<Operand>,
        limit: usize,
        site: SiteId,
    ) -> Vec<Operand> {
        if items.len() > limit {
            let rest = self.value(before, ValueKey::Tuple(0), items.split_off(limit - 1), site);
            items.push(rest);
        }
        items
    }

    /// The inverse of [`Self::pack`].
    pub fn unpack(
        &mut self,
        after: &mut Vec<Statement>,
        vars: &[Var],
        limit: usize,
        site: SiteId,
    ) -> Vec<Var> {
        if vars.len() <= limit {
            return vars.to_vec();
        }
        let (tuple, mut inner) = (self.graph.fresh_var(), Vec::new());
        let mut binds = vec![self.graph.fresh_var()];
        binds.extend(self.unpack(&mut inner, &vars[limit - 1..], self.geometry.fields, site));
        after.push(Statement {
            op: Op::Eval,
            operands: vec![Operand::Var(tuple)],
            binds,
            site,
        });
        after.append(&mut inner);
        [&vars[..limit - 1], &[tuple]].concat()
    }

    /// Allocates a value, or lays it out in the image if it is constant.
    fn value(
        &mut self,
        before: &mut Vec<Statement>,
        key: ValueKey,
        fields: Vec<Operand>,
        site: SiteId,
    ) -> Operand {
        let head = Head::Value(self.value_id(key));
        let fields = self.pack(before, fields, self.geometry.fields, site);
        match literals(&fields) {
            Some(fields) => Operand::Literal(self.static_node(head, fields)),
            None => self.allocate(before, None, head, fields, site),
        }
    }

    fn allocate(
        &mut self,
        before: &mut Vec<Statement>,
        var: Option<Var>,
        head: Head,
        operands: Vec<Operand>,
        site: SiteId,
    ) -> Operand {
        let var = var.unwrap_or_else(|| self.graph.fresh_var());
        before.push(Statement {
            op: Op::Alloc(head),
            operands,
            binds: vec![var],
            site,
        });
        Operand::Var(var)
    }

    pub fn static_node(&mut self, head: Head, fields: Vec<Literal>) -> Literal {
        let statics = &mut self.graph.statics;
        let entry = self.interned_statics.entry((head, fields));
        Literal::Static(*entry.or_insert_with_key(|node| {
            statics.push(node.clone());
            statics.len() - 1
        }))
    }

    pub fn return_value(&mut self, key: ValueKey, fields: Vec<Operand>, site: SiteId) -> PointId {
        let (id, mut before) = (self.value_id(key), Vec::new());
        let fields = self.pack(&mut before, fields, self.geometry.fields, site);
        let end = match literals(&fields) {
            Some(fields) => {
                let node = self.static_node(Head::Value(id), fields);
                self.tail_eval(Operand::Literal(node), site)
            }
            None => self.graph.add(Op::Return(id), fields, vec![], site),
        };
        self.graph.prepend(before, end)
    }

    /// The expression as a constructor or closure and its fields, if it is already a value.
    fn as_value<'e>(&self, expr: &'e Expr) -> Option<(ValueKey, &'e [Atom])> {
        match *expr {
            Expr::Construct {
                constructor,
                ref fields,
            } => Some((ValueKey::Constructor(constructor), fields)),
            Expr::Apply {
                function: Atom::Function(id),
                ref args,
                ..
            } if args.len() < self.arity(id) => Some((ValueKey::Closure(id, args.len()), args)),
            _ => None,
        }
    }

    /// Whether the expression only builds constructors and closures, so that it needs no thunk.
    fn is_data(&self, mut expr: &Expr) -> bool {
        while let Expr::Let { binding, body } = expr {
            if !matches!(binding.value, Expr::Atom(_)) && !self.is_data(&binding.value) {
                return false;
            }
            expr = body;
        }
        self.as_value(expr).is_some()
    }

    /// Builds the inner parts of an expression that [`Self::is_data`], and returns its outermost.
    fn open_data(
        &mut self,
        before: &mut Vec<Statement>,
        mut expr: &Expr,
    ) -> Option<(ValueKey, Vec<Operand>)> {
        while let Expr::Let { binding, body } = expr {
            self.binding(before, binding);
            expr = body;
        }
        let (key, fields) = self.as_value(expr)?;
        Some((key, self.operands(fields)))
    }

    pub fn binding(&mut self, before: &mut Vec<Statement>, binding: &Binding) {
        let operand = self.suspend(before, &binding.value, binding.site);
        self.scope.insert(binding.var, operand);
    }

    fn suspend(&mut self, before: &mut Vec<Statement>, expr: &Expr, site: SiteId) -> Operand {
        if let Expr::Atom(atom) = expr {
            return self.operand(*atom);
        }
        if self.is_data(expr)
            && let Some((key, fields)) = self.open_data(before, expr)
        {
            return self.value(before, key, fields, site);
        }
        let thunk = self.suspend_code(before, expr, site);
        self.mark_if_selector(before, expr);
        thunk
    }

    fn suspend_code(&mut self, before: &mut Vec<Statement>, expr: &Expr, site: SiteId) -> Operand {
        if let Expr::Apply {
            function: Atom::Function(id),
            args,
            ..
        } = expr
            && args.len() == self.arity(*id)
            && args.len() <= self.geometry.fields
        {
            // The thunk can enter the function's own template, with the arguments as its fields.
            // With several literals it gets a new template, which holds them more cheaply.
            let args = self.operands(args);
            if args.iter().filter_map(|arg| arg.literal()).count() <= 1 {
                let head = Head::Thunk(self.function_block(*id));
                return self.allocate(before, None, head, args, site);
            }
        }
        let entry = self.expr(expr, site);
        self.thunk(before, None, entry, site)
    }

    /// The last of `before` allocates the thunk of `expr`.
    fn mark_if_selector(&mut self, before: &mut [Statement], expr: &Expr) {
        if let Some(selection) = Selection::of(self.program, expr) {
            let (subject, id) = (self.operand(selection.subject), selection.constructor);
            let arity = self.program.constructor(id).arity;
            self.mark_selector(
                before,
                subject,
                (ValueKey::Constructor(id), arity),
                selection.field,
            );
        }
    }

    /// Tells the collector that the thunk allocated by the last of `before` selects field `index`
    /// of `subject`. The thunk's code needs no variable but the subject, so its other fields are free.
    fn mark_selector(
        &mut self,
        before: &mut [Statement],
        subject: Operand,
        (key, arity): (ValueKey, usize),
        index: usize,
    ) {
        // Each node but the last gives up one field to the link.
        let per_node = self.geometry.fields - 1;
        let links = (index / per_node).min(arity.saturating_sub(2) / per_node);
        if let Some(allocation) = before.last_mut()
            && links as u64 <= Selector::LINKS.extract(u64::MAX)
        {
            let marker = Literal::Selector {
                value: self.value_id(key),
                links: links as u8,
                field: (index - links * per_node) as u8,
            };
            allocation.operands = vec![subject, Operand::Literal(marker)];
        }
    }

    /// Suspends code. `itself` is the thunk's own variable, if the code may refer to it.
    fn thunk(
        &mut self,
        before: &mut Vec<Statement>,
        itself: Option<Var>,
        entry: PointId,
        site: SiteId,
    ) -> Operand {
        let mut captured = self.graph.points[entry].live.clone();
        // A reference to the thunk itself must be in its first node, since the others are built
        // before it.
        captured.sort_by_key(|&var| Some(var) != itself);
        let block = self.reserve_block();
        self.graph.blocks[block].binding = Some(site);
        self.define_block(block, &captured, self.geometry.fields, entry);
        let fields = captured.into_iter().map(Operand::Var).collect();
        let fields = self.pack(before, fields, self.geometry.fields, site);
        self.allocate(before, itself, Head::Thunk(block), fields, site)
    }

    /// A node can point at itself, but not at a later node. So a larger group becomes one thunk that
    /// builds a tuple, and each member a thunk that selects from it.
    pub fn recursive_bindings(&mut self, before: &mut Vec<Statement>, bindings: &[Binding]) {
        // A variable bound to a literal may be used without being evaluated, so it cannot be a thunk.
        let is_literal =
            |binding: &&Binding| matches!(binding.value, Expr::Atom(atom) if atom.var().is_none());
        let (literals, bindings): (Vec<_>, Vec<_>) = bindings.iter().partition(is_literal);
        for binding in literals {
            self.binding(before, binding);
        }
        let Some(Binding { var, value, site }) = bindings.first() else {
            return;
        };
        if bindings.len() == 1 {
            let itself = Some(self.bind(*var));
            match self.as_value(value) {
                Some((key, fields)) if fields.len() <= self.geometry.fields => {
                    let (head, fields) = (Head::Value(self.value_id(key)), self.operands(fields));
                    self.allocate(before, itself, head, fields, *site);
                }
                _ => {
                    let entry = self.expr(value, *site);
                    self.thunk(before, itself, entry, *site);
                    self.mark_if_selector(before, value);
                }
            }
            return;
        }
        let (group, key) = (self.graph.fresh_var(), ValueKey::Tuple(bindings.len()));
        let mut selectors = Vec::new();
        for (index, binding) in bindings.iter().enumerate() {
            let members: Vec<Var> = bindings.iter().map(|_| self.graph.fresh_var()).collect();
            let to = self.tail_eval(Operand::Var(members[index]), binding.site);
            let binder = self.graph.fresh_var();
            let table = vec![self.alternative(key, binder, &members, to)];
            let entry = (self.graph).add(Op::Eval, vec![Operand::Var(group)], table, binding.site);
            let selector = self.thunk(&mut selectors, None, entry, binding.site);
            self.mark_selector(
                &mut selectors,
                Operand::Var(group),
                (key, bindings.len()),
                index,
            );
            self.scope.insert(binding.var, selector);
        }
        let mut inside = selectors.clone();
        let members = (bindings.iter())
            .map(|binding| self.suspend(&mut inside, &binding.value, binding.site))
            .collect();
        let end = self.return_value(key, members, *site);
        let entry = self.graph.prepend(inside, end);
        self.thunk(before, Some(group), entry, *site);
        before.append(&mut selectors);
    }

    /// A top-level constant: data in the image, or else a thunk there.
    pub fn constant(&mut self, id: FunctionId) -> Literal {
        if let Some(&literal) = self.constants.get(&id) {
            return literal;
        }
        let function = self.program.function(id);
        if let Expr::Atom(
            atom @ (Atom::Int(_) | Atom::Float(_) | Atom::Array(_) | Atom::Constructor(_)),
        ) = function.body
            && let Operand::Literal(literal) = self.operand(atom)
        {
            return literal;
        }
        // Its static node is reserved before its data is laid out, since the data may refer to it.
        let index = self.graph.statics.len();
        self.graph.statics.push((Head::Value(TUPLE), vec![]));
        self.constants.insert(id, Literal::Static(index));
        // Its variables may have the same numbers as those of the function that names it.
        let outer_scope = std::mem::take(&mut self.scope);
        self.graph.statics[index] = self.constant_data(id).unwrap_or_else(|| {
            let block = self.function_block(id);
            self.graph.blocks[block].binding = Some(function.site);
            (Head::Thunk(block), vec![])
        });
        self.scope = outer_scope;
        Literal::Static(index)
    }

    fn constant_data(&mut self, id: FunctionId) -> Option<(Head, Vec<Literal>)> {
        let function = self.program.function(id);
        if !self.is_data(&function.body) {
            return None;
        }
        let (key, fields) = self.open_data(&mut Vec::new(), &function.body)?;
        let fields = self.pack(&mut Vec::new(), fields, self.geometry.fields, function.site);
        Some((Head::Value(self.value_id(key)), literals(&fields)?))
    }
}

fn literals(operands: &[Operand]) -> Option<Vec<Literal>> {
    operands.iter().map(|operand| operand.literal()).collect()
}
