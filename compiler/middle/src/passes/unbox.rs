//! Passes floats, boxed integers, tuples and records to join points and loops without their boxes, and finds the parameters
//! that only ever hold immediates. Every call of a worker is in sight, so its parameters and results count too.
//!
//! Each jump takes the value apart and the target builds it again. The simplifier then cancels both.

use std::mem::take;

use pannier_base::deep;
use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::{FLOATS, Layout, MOST_FIELDS, projections, tag_for};
use crate::ir::closed::Contents;
use crate::ir::{
    Arity, Atom, Atoms, Block, BlockKind, Call, Callee, End, Function, FunctionKind, Head, Label, Mutability, Op,
    Primitive, Repr, Statement, Supply, Symbol, Var, Vars,
};
use crate::knowledge::Knowledge;
use crate::program::Program;

/// A worker takes or gives no more pieces than this, so that they travel in registers.
const MOST_PIECES: usize = 6;

pub(super) fn run(program: &mut Program) -> bool {
    let mut flow = Flow::default();
    program.body.each_static(&mut |function| flow.declare_worker(function, &mut program.supply));
    program.body.each_block(&mut |block| flow.note(block));
    flow.solve(&mut program.knowledge);
    flow.find_tuples(&program.body, &mut program.knowledge);
    flow.find_projected(&program.body, program.supply.bound());
    flow.restrain_workers(&program.body);
    let changed = flow.parameters.keys().any(|&id| !flow.is_whole(id));
    program.body.each_block_mut(&mut |block| flow.rewrite(block, &mut program.supply));
    changed
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Tuple {
    #[default]
    Unseen,
    Always(u8, usize),
    No,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Parameter {
    /// What every argument is. `None` until one is seen.
    repr: Option<Repr>,
    /// Whether some argument is a box made for the purpose, so that unboxing saves an allocation.
    fresh: bool,
    tuple: Tuple,
}

impl Parameter {
    fn layout(self) -> Layout {
        match (self.repr.unwrap_or(Repr::Value), self.tuple) {
            (Repr::Boxed(number), _) if self.fresh => Layout::Unboxed(number),
            (_, Tuple::Always(tag, count)) if self.fresh => Layout::fields(tag, count),
            (repr, _) => Layout::Whole(repr),
        }
    }
}

struct Worker {
    parameters: Vars,
    /// Stand-ins to which its returns jump. It has none if it makes a tail call, which must stay one.
    results: Vars,
}

#[derive(Default)]
struct Flow {
    labels: FxHashMap<Label, Vars>,
    workers: FxHashMap<Symbol, Worker>,
    parameters: FxHashMap<u32, Parameter>,
    /// Every parameter with each of its arguments.
    arrivals: Vec<(Var, Atom)>,
    /// Boxes, and immutable blocks with their tags and sizes.
    allocations: FxHashMap<u32, Tuple>,
    /// The parameters of loops that each turn starts by taking apart.
    projected: FxHashMap<u32, Layout>,
}

impl Flow {
    fn declare(&mut self, label: Label, parameters: &Vars) {
        self.labels.insert(label, parameters.clone());
        self.track(parameters);
    }

    fn declare_worker(&mut self, function: &Function, supply: &mut Supply) {
        if function.kind != FunctionKind::Worker {
            return;
        }
        let mut returns_itself = true;
        function.body.each_local_block(&mut |block| returns_itself &= !matches!(block.end, End::TailCall(..)));
        let results: Vars = function.results.iter().filter(|_| returns_itself).map(|&repr| supply.var(repr)).collect();
        function.body.each_local_block(&mut |block| {
            if let End::Return(values) = &block.end {
                self.arrivals.extend(results.iter().copied().zip(values.iter().copied()));
            }
        });
        self.track(&function.parameters);
        self.track(&results);
        self.workers.insert(function.code, Worker { parameters: function.parameters[..].into(), results });
    }

    fn worker(&self, call: &Call) -> Option<&Worker> {
        self.workers.get(&call.callee.function().symbol()?)
    }

    fn note_call(&mut self, call: &Call, received: &[Var]) {
        let Some(Worker { parameters, results }) = self.worker(call) else { return };
        let arguments = parameters.iter().copied().zip(call.arguments.iter().copied());
        let returned = received.iter().zip(results).map(|(&to, &from)| (to, from.into()));
        let (arrivals, count): (Vec<_>, _) = (arguments.chain(returned).collect(), results.len().min(received.len()));
        self.arrivals.extend(arrivals);
        self.track(&received[..count]);
    }

    fn track(&mut self, parameters: &[Var]) {
        for parameter in parameters {
            let repr = Some(parameter.repr).filter(|&repr| repr != Repr::Value);
            self.parameters.insert(parameter.id, Parameter { repr, ..Parameter::default() });
        }
    }

    fn note(&mut self, block: &Block) {
        for Statement { results, op, .. } in &block.statements {
            match op {
                Op::Join(label, _) => self.declare(*label, results),
                Op::Call(call) => self.note_call(call, results),
                Op::Primitive(Primitive::Box(_), _) => _ = self.allocations.insert(results[0].id, Tuple::No),
                Op::Primitive(Primitive::Alloc(tag, BlockKind::Immutable), fields) if fields.len() <= MOST_FIELDS => {
                    self.allocations.insert(results[0].id, Tuple::Always(*tag, fields.len()));
                }
                Op::Primitive(Primitive::AllocFloats(Mutability::Immutable), fields) if fields.len() <= MOST_FIELDS => {
                    self.allocations.insert(results[0].id, Tuple::Always(FLOATS, fields.len()));
                }
                _ => {}
            }
        }
        match &block.end {
            End::Loop(cycle) => cycle.heads.iter().for_each(|head| self.declare(head.label, &head.parameters)),
            End::TailCall(call, _) => self.note_call(call, &[]),
            End::Jump(label, arguments) => {
                self.arrivals.extend(self.labels[label].iter().copied().zip(arguments.iter().copied()))
            }
            _ => {}
        }
    }

    /// Starts from the hope that every parameter is of one kind, and gives it up where an argument says otherwise.
    fn solve(&mut self, knowledge: &mut Knowledge) {
        let mut dependants: FxHashMap<u32, Vec<usize>> = FxHashMap::default();
        for (index, (_, argument)) in self.arrivals.iter().enumerate() {
            if let Some(var) = argument.as_var().filter(|var| self.parameters.contains_key(&var.id)) {
                dependants.entry(var.id).or_default().push(index);
            }
        }
        let mut pending: Vec<_> = (0..self.arrivals.len()).rev().collect();
        while let Some(index) = pending.pop() {
            let (parameter, argument) = self.arrivals[index];
            let id = argument.as_var().map(|var| var.id);
            let (repr, fresh) = match id.and_then(|id| self.parameters.get(&id)) {
                Some(source) => (source.repr, source.fresh),
                None => (Some(knowledge.repr(argument)), id.is_some_and(|id| self.allocations.contains_key(&id))),
            };
            let before = self.parameters[&parameter.id];
            let repr = match (before.repr, repr) {
                (Some(a), Some(b)) if a != b && parameter.repr == Repr::Value => Some(Repr::Value),
                (known, arriving) => known.or(arriving),
            };
            let after = Parameter { repr, fresh: before.fresh || fresh, ..before };
            if after != before {
                self.parameters.insert(parameter.id, after);
                pending.extend(dependants.get(&parameter.id).into_iter().flatten());
            }
        }
    }

    /// Finds the parameters that are given blocks of one shape and are only taken apart or passed on to others like
    /// them, so need no identity.
    fn find_tuples(&mut self, body: &Block, knowledge: &mut Knowledge) {
        let mut neighbours: FxHashMap<u32, Vec<u32>> = FxHashMap::default();
        let mut pending = Vec::new();
        for &(parameter, argument) in &self.arrivals {
            match argument {
                Atom::Var(source) if self.parameters.contains_key(&source.id) => {
                    neighbours.entry(source.id).or_default().push(parameter.id);
                    neighbours.entry(parameter.id).or_default().push(source.id);
                }
                Atom::Var(var) => {
                    pending.push((parameter.id, self.allocations.get(&var.id).copied().unwrap_or(Tuple::No)))
                }
                _ => pending.push(match argument.symbol().and_then(|symbol| knowledge.data(symbol)) {
                    Some(Contents::Block(tag, fields)) => (parameter.id, Tuple::Always(*tag, fields.len())),
                    Some(Contents::Floats(fields)) => (parameter.id, Tuple::Always(FLOATS, fields.len())),
                    _ => (parameter.id, Tuple::No),
                }),
            }
        }
        if pending.iter().all(|&(_, arriving)| arriving == Tuple::No) {
            return;
        }
        self.each_whole_use(body, false, &mut |var| pending.push((var.id, Tuple::No)));
        while let Some((id, arriving)) = pending.pop() {
            let Some(Parameter { tuple, .. }) = self.parameters.get_mut(&id) else { continue };
            let met = if *tuple == Tuple::Unseen || *tuple == arriving { arriving } else { Tuple::No };
            if std::mem::replace(tuple, met) != met {
                pending.extend(neighbours.get(&id).into_iter().flatten().map(|&neighbour| (neighbour, met)));
            }
        }
    }

    /// Visits the variables that are used other than by taking them apart or by passing them to a parameter.
    fn each_whole_use(&self, block: &Block, has_results: bool, visit: &mut impl FnMut(Var)) {
        use Mutability::Immutable;
        for Statement { op, .. } in &block.statements {
            match op {
                Op::Primitive(Primitive::Field(_, Immutable) | Primitive::FloatField(_, Immutable), _) => {}
                Op::Primitive(Primitive::Tag(Immutable) | Primitive::Unbox(_), _) => {}
                Op::Call(call) if self.worker(call).is_some() => {}
                Op::Functions(functions) => {
                    for Function { code, body, .. } in functions {
                        let has_results = self.workers.get(code).is_some_and(|worker| !worker.results.is_empty());
                        deep(|| self.each_whole_use(body, has_results, visit));
                    }
                }
                _ => {
                    op.operands(&mut |operand| operand.as_var().into_iter().for_each(&mut *visit));
                    op.blocks(&mut |inner| self.each_whole_use(inner, has_results, visit));
                }
            }
        }
        match &block.end {
            End::Jump(..) => {}
            End::Return(_) if has_results => {}
            End::TailCall(call, _) if self.worker(call).is_some() => {}
            end => end.operands(&mut |operand| operand.as_var().into_iter().for_each(&mut *visit)),
        }
        block.end.blocks(&mut |inner| self.each_whole_use(inner, has_results, visit));
    }

    /// Keeps the boxes that a worker needs, or a recursion would make one at each level, and all that would take
    /// too many registers.
    fn restrain_workers(&mut self, body: &Block) {
        let all = self.workers.values().flat_map(|worker| worker.parameters.iter().chain(&worker.results));
        if all.into_iter().all(|var| self.is_whole(var.id)) {
            return;
        }
        let returned: FxHashSet<_> = self.workers.values().flat_map(|worker| &worker.results).collect();
        let mut sources: FxHashMap<u32, Vec<Var>> = FxHashMap::default();
        for (parameter, argument) in self.arrivals.iter().filter(|(parameter, _)| !returned.contains(parameter)) {
            sources.entry(parameter.id).or_default().extend(argument.as_var());
        }
        let (mut pending, mut needed) = (Vec::new(), FxHashSet::default());
        self.each_whole_use(body, false, &mut |var| pending.push(var));
        while let Some(var) = pending.pop() {
            needed.insert(var.id);
            pending.extend(sources.remove(&var.id).into_iter().flatten());
        }
        let mut kept = Vec::new();
        for Worker { parameters, results } in self.workers.values() {
            kept.extend(parameters.iter().filter(|parameter| needed.contains(&parameter.id)));
            for side in [parameters, results] {
                let pieces: usize = side.iter().map(|var| self.layout(var.id).reprs().len()).sum();
                kept.extend(side.iter().filter(|_| pieces > MOST_PIECES.max(side.len())));
            }
        }
        for Var { id, .. } in kept {
            self.parameters.entry(id).and_modify(|parameter| parameter.fresh = false);
        }
    }

    /// Finds the tuples that a loop rebuilds on each turn, wherever the first one comes from.
    fn find_projected(&mut self, body: &Block, bound: u32) {
        let mut uses = None;
        body.each_block(&mut |block| {
            let End::Loop(cycle) = &block.end else { return };
            for (head, &parameter) in
                cycle.heads.iter().flat_map(|head| head.parameters.iter().map(move |each| (head, each)))
            {
                if parameter.repr == Repr::Value
                    && self.parameters[&parameter.id].fresh
                    && let Some(fields) = projections(
                        parameter,
                        &head.body.statements,
                        uses.get_or_insert_with(|| body.use_counts(bound)),
                    )
                {
                    self.projected.insert(
                        parameter.id,
                        Layout::Fields(
                            tag_for(&fields),
                            fields.iter().map(|field| Layout::Whole(field.repr)).collect(),
                        ),
                    );
                }
            }
        });
    }

    fn layout(&self, parameter: u32) -> Layout {
        self.projected.get(&parameter).cloned().unwrap_or_else(|| self.parameters[&parameter].layout())
    }

    fn is_whole(&self, parameter: u32) -> bool {
        matches!(self.layout(parameter), Layout::Whole(_))
    }

    fn retype(&self, var: &mut Var) {
        if var.repr == Repr::Value {
            var.repr = self.parameters.get(&var.id).and_then(|parameter| parameter.repr).unwrap_or(Repr::Value);
        }
    }

    /// Replaces variables by the pieces that `parameters` travel as, and gives the statements that rebuild them.
    fn receive(&self, parameters: &[Var], received: &mut Vars, supply: &mut Supply) -> Vec<Statement> {
        let mut code = Vec::new();
        for (parameter, mut var) in parameters.iter().zip(take(received)) {
            self.retype(&mut var);
            self.layout(parameter.id).put_together(var, received, &mut code, supply);
        }
        code
    }

    /// Replaces values by the pieces that `parameters` travel as, and adds to `code` what computes them.
    fn send(&self, parameters: &[Var], values: &mut Atoms, code: &mut Vec<Statement>, supply: &mut Supply) {
        for (parameter, value) in parameters.iter().zip(take(values)) {
            self.layout(parameter.id).take_apart(value, values, code, supply);
        }
    }

    fn rewrite_call(&self, call: &mut Call, code: &mut Vec<Statement>, supply: &mut Supply) {
        let Some(Worker { parameters, .. }) = self.worker(call) else { return };
        self.send(parameters, &mut call.arguments, code, supply);
        if let Callee::Direct { arity, .. } = &mut call.callee {
            *arity = Arity::Curried(call.arguments.len() as u32);
        }
    }

    /// Changes a worker's entry and returns. The blocks of its body are rewritten later, like any others.
    fn rewrite_worker(&self, function: &mut Function, supply: &mut Supply) {
        let Some(Worker { parameters, results }) = self.workers.get(&function.code) else { return };
        let mut pieces = parameters.clone();
        function.body.statements.splice(..0, self.receive(parameters, &mut pieces, supply));
        function.parameters = pieces.into_vec();
        if results.is_empty() {
            return;
        }
        function.results = results.iter().flat_map(|result| self.layout(result.id).reprs()).collect();
        function.body.each_local_block_mut(&mut |Block { statements, end }| {
            if let End::Return(values) = end {
                self.send(results, values, statements, supply);
            }
        });
    }

    fn rewrite(&self, block: &mut Block, supply: &mut Supply) {
        if let End::TailCall(call, _) = &block.end
            && let Some(Worker { results, .. }) = self.worker(call)
            && !results.iter().all(|result| self.is_whole(result.id))
        {
            super::wait_for_tail_call(block, results.iter().map(|result| result.repr), supply);
        }
        let mut retype = |operand: &mut Atom| {
            if let Atom::Var(var) = operand {
                self.retype(var);
            }
        };
        let code = &mut block.statements;
        for mut statement in std::mem::replace(code, Vec::with_capacity(code.len())) {
            let Statement { results, op, .. } = &mut statement;
            op.operands_mut(&mut retype);
            let mut rebuild = Vec::new();
            match op {
                Op::Join(label, _) => rebuild = self.receive(&self.labels[label], results, supply),
                Op::Functions(group) => group.iter_mut().for_each(|function| self.rewrite_worker(function, supply)),
                Op::Call(call) => {
                    self.rewrite_call(call, code, supply);
                    if let Some(worker) = self.worker(call).filter(|worker| !worker.results.is_empty()) {
                        rebuild = self.receive(&worker.results, results, supply);
                    }
                }
                _ => {}
            }
            code.push(statement);
            code.extend(rebuild);
        }
        block.end.operands_mut(&mut retype);
        match &mut block.end {
            End::Jump(label, arguments) => self.send(&self.labels[label], arguments, code, supply),
            End::TailCall(call, _) => self.rewrite_call(call, code, supply),
            End::Loop(cycle) => {
                for Head { label, parameters, body } in &mut cycle.heads {
                    body.statements.splice(..0, self.receive(&self.labels[label], parameters, supply));
                }
            }
            _ => {}
        }
    }
}
