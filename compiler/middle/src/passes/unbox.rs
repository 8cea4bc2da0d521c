//! Passes floats, boxed integers and tuples to join points and loops without their boxes, and finds the parameters
//! that only ever hold immediates.
//!
//! Each jump takes the value apart and the target builds it again. The simplifier then cancels both.

use std::mem::take;

use pannier_syntax::Span;
use rustc_hash::FxHashMap;

use crate::ir::closed::Contents;
use crate::ir::{
    Atom, Atoms, Block, BlockKind, End, Label, Mutability, Number, Op, Primitive, Repr, Statement, Supply, Var, Vars,
    atoms,
};
use crate::knowledge::Knowledge;
use crate::program::Program;

const MOST_FIELDS: usize = 6;

/// How a value travels.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Layout {
    Whole(Repr),
    Unboxed(Number),
    /// As the fields of an immutable block with this tag.
    Fields(u8, Vec<Layout>),
}

impl Layout {
    pub fn reprs(&self) -> Vec<Repr> {
        match self {
            Self::Whole(repr) => vec![*repr],
            Self::Unboxed(number) => vec![number.unboxed()],
            Self::Fields(_, fields) => fields.iter().flat_map(Self::reprs).collect(),
        }
    }

    fn repr(&self) -> Repr {
        match self {
            Self::Whole(repr) => *repr,
            Self::Unboxed(number) => Repr::Boxed(*number),
            Self::Fields(..) => Repr::Value,
        }
    }

    /// Adds to `pieces` what `value` travels as, and to `code` the statements that compute it.
    pub fn take_apart(&self, value: Atom, pieces: &mut Atoms, code: &mut Vec<Statement>, supply: &mut Supply) {
        match self {
            Self::Whole(_) => pieces.push(value),
            Self::Unboxed(number) => {
                let raw = supply.var(number.unboxed());
                code.push(Statement::primitive(raw, Primitive::Unbox(*number), &[value], Span::default()));
                pieces.push(raw.into());
            }
            Self::Fields(_, fields) => {
                for (index, layout) in (0..).zip(fields) {
                    let (field, read) = (supply.var(layout.repr()), Primitive::Field(index, Mutability::Immutable));
                    code.push(Statement::primitive(field, read, &[value], Span::default()));
                    layout.take_apart(field.into(), pieces, code, supply);
                }
            }
        }
    }

    /// Adds to `pieces` the variables that receive `whole`, and to `code` the statements that bind it to them.
    pub fn put_together(&self, whole: Var, pieces: &mut Vars, code: &mut Vec<Statement>, supply: &mut Supply) {
        match self {
            Self::Whole(_) => pieces.push(whole),
            Self::Unboxed(number) => {
                let raw = supply.var(number.unboxed());
                pieces.push(raw);
                code.push(Statement::primitive(whole, Primitive::Box(*number), &[raw.into()], Span::default()));
            }
            Self::Fields(tag, layouts) => {
                let fields: Vars = layouts.iter().map(|layout| supply.var(layout.repr())).collect();
                layouts
                    .iter()
                    .zip(&fields)
                    .for_each(|(layout, &field)| layout.put_together(field, pieces, code, supply));
                let alloc = Primitive::Alloc(*tag, BlockKind::Immutable);
                code.push(Statement::primitive(whole, alloc, &atoms(&fields), Span::default()));
            }
        }
    }
}

/// The variables that hold the first fields of `block`, if `code` starts by reading them and nothing else uses it.
/// Whoever provides the block may then read them instead.
pub(super) fn projections(block: Var, code: &[Statement], uses: &[u32]) -> Option<Vec<Var>> {
    let is_primitive = |statement: &&Statement| matches!(statement.op, Op::Primitive(..));
    let read = |statement: &Statement| match &statement.op {
        Op::Primitive(Primitive::Field(index, Mutability::Immutable), operands) if operands[0] == block.into() => {
            Some((*index, statement.results[0]))
        }
        _ => None,
    };
    let count = *uses.get(block.index()).filter(|&&count| (2..=MOST_FIELDS).contains(&(count as usize)))?;
    let mut reads: Vec<_> = code.iter().take_while(is_primitive).filter_map(read).collect();
    reads.sort_by_key(|&(index, _)| index);
    reads.iter().map(|&(index, _)| index).eq(0..count).then(|| reads.into_iter().map(|(_, field)| field).collect())
}

pub(super) fn run(program: &mut Program) -> bool {
    let mut flow = Flow::default();
    program.body.each_block(&mut |block| flow.note(block));
    flow.solve(&mut program.knowledge);
    flow.find_tuples(&program.body, &mut program.knowledge);
    flow.find_projected(&program.body, program.supply.bound());
    let changed = flow.parameters.keys().any(|&id| !matches!(flow.layout(id), Layout::Whole(_)));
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
            (_, Tuple::Always(tag, count)) if self.fresh => {
                Layout::Fields(tag, vec![Layout::Whole(Repr::Value); count])
            }
            (repr, _) => Layout::Whole(repr),
        }
    }
}

#[derive(Default)]
struct Flow {
    labels: FxHashMap<Label, Vars>,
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
        for parameter in parameters {
            let repr = Some(parameter.repr).filter(|&repr| repr != Repr::Value);
            self.parameters.insert(parameter.id, Parameter { repr, ..Parameter::default() });
        }
    }

    fn note(&mut self, block: &Block) {
        for Statement { results, op, .. } in &block.statements {
            match op {
                Op::Join(label, _) => self.declare(*label, results),
                Op::Primitive(Primitive::Box(_), _) => _ = self.allocations.insert(results[0].id, Tuple::No),
                Op::Primitive(Primitive::Alloc(tag, BlockKind::Immutable), fields) if fields.len() <= MOST_FIELDS => {
                    self.allocations.insert(results[0].id, Tuple::Always(*tag, fields.len()));
                }
                _ => {}
            }
        }
        match &block.end {
            End::Loop(cycle) => cycle.heads.iter().for_each(|head| self.declare(head.label, &head.parameters)),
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
                    _ => (parameter.id, Tuple::No),
                }),
            }
        }
        if pending.iter().all(|&(_, arriving)| arriving == Tuple::No) {
            return;
        }
        let mut escapes = |operand: &Atom| pending.extend(operand.as_var().map(|var| (var.id, Tuple::No)));
        body.each_block(&mut |block| {
            for Statement { op, .. } in &block.statements {
                if !matches!(
                    op,
                    Op::Primitive(
                        Primitive::Field(_, Mutability::Immutable) | Primitive::Tag(Mutability::Immutable),
                        _
                    )
                ) {
                    op.operands(&mut escapes);
                }
            }
            if !matches!(block.end, End::Jump(..)) {
                block.end.operands(&mut escapes);
            }
        });
        while let Some((id, arriving)) = pending.pop() {
            let Some(Parameter { tuple, .. }) = self.parameters.get_mut(&id) else { continue };
            let met = if *tuple == Tuple::Unseen || *tuple == arriving { arriving } else { Tuple::No };
            if std::mem::replace(tuple, met) != met {
                pending.extend(neighbours.get(&id).into_iter().flatten().map(|&neighbour| (neighbour, met)));
            }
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
                        Layout::Fields(0, fields.iter().map(|field| Layout::Whole(field.repr)).collect()),
                    );
                }
            }
        });
    }

    fn layout(&self, parameter: u32) -> Layout {
        self.projected.get(&parameter).cloned().unwrap_or_else(|| self.parameters[&parameter].layout())
    }

    fn retype(&self, var: &mut Var) {
        if var.repr == Repr::Value {
            var.repr = self.parameters.get(&var.id).and_then(|parameter| parameter.repr).unwrap_or(Repr::Value);
        }
    }

    /// Replaces parameters by their pieces, and gives the statements that rebuild them.
    fn receive(&self, parameters: &mut Vars, supply: &mut Supply) -> Vec<Statement> {
        let mut code = Vec::new();
        for mut parameter in take(parameters) {
            self.retype(&mut parameter);
            self.layout(parameter.id).put_together(parameter, parameters, &mut code, supply);
        }
        code
    }

    fn rewrite(&self, block: &mut Block, supply: &mut Supply) {
        let mut retype = |operand: &mut Atom| {
            if let Atom::Var(var) = operand {
                self.retype(var);
            }
        };
        let mut rebuilt = Vec::new();
        for (position, Statement { results, op, .. }) in block.statements.iter_mut().enumerate() {
            op.operands_mut(&mut retype);
            if let Op::Join(..) = op {
                rebuilt.extend(self.receive(results, supply).into_iter().map(|code| (position, code)));
            }
        }
        super::insert_after(&mut block.statements, rebuilt);
        block.end.operands_mut(&mut retype);
        match &mut block.end {
            End::Jump(label, arguments) => {
                for (parameter, argument) in self.labels[label].iter().zip(take(arguments)) {
                    self.layout(parameter.id).take_apart(argument, arguments, &mut block.statements, supply);
                }
            }
            End::Loop(cycle) => {
                for head in &mut cycle.heads {
                    head.body.statements.splice(..0, self.receive(&mut head.parameters, supply));
                }
            }
            _ => {}
        }
    }
}
