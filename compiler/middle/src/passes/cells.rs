//! Keeps references and small mutable records that never leave their function in variables.
//!
//! Each field becomes a cell whose current value is tracked along the walk, and is passed to the join points and
//! loops inside which it is assigned. A handler must see the latest value from wherever the exception comes, so a cell
//! that is assigned under one also has a shadow there, which each assignment overwrites.

use pannier_base::Span;
use rustc_hash::FxHashMap;

use crate::ir::{
    Atom, Atoms, Block, BlockKind, End, Label, Link, Loop, Mutability, Naming, Number, Op, Primitive, Repr, ShadowOp,
    Statement, Supply, Var, Vars,
};
use crate::program::Program;

const MOST_FIELDS: usize = 4;

pub(super) fn run(program: &mut Program) -> bool {
    let mut census = Census::default();
    census.block(&program.body);
    if census.blocks.is_empty() {
        return false;
    }
    let (current, reads, names, shadows, log) = Default::default();
    Rewriter { census, supply: &mut program.supply, current, reads, names, shadows, log }.block(&mut program.body);
    true
}

/// A block and the index of a field.
type Cell = (Var, u32);

/// The cell that a primitive reads or writes.
fn cell(primitive: Primitive, operands: &[Atom]) -> Option<Cell> {
    let (Primitive::Field(index, _)
    | Primitive::FloatField(index, _)
    | Primitive::SetField { index, .. }
    | Primitive::SetFloatField(index)) = primitive
    else {
        return None;
    };
    Some((operands[0].as_var()?, index))
}

fn boxes(values: &[Atom], number: Number) -> bool {
    values.iter().all(|value| value.repr() == Repr::Boxed(number))
}

/// A `Try` goes by the number of its exception.
fn handler_label(exception: &[Var]) -> Label {
    Label(exception[0].id)
}

struct Candidate {
    fields: u32,
    holds: Repr,
    /// The box that every value in it has, which a shadow can do without.
    number: Option<Number>,
    /// When the walk allocated it.
    birth: u32,
    functions: u32,
}

impl Candidate {
    /// Whether a debugger can be shown its one cell in its place, here.
    fn is_reference(&self, census: &Census) -> bool {
        self.fields == 1 && self.holds == Repr::Value && self.functions == census.functions
    }
}

#[derive(Default)]
struct Census {
    /// The blocks that nothing has disqualified.
    blocks: FxHashMap<Var, Candidate>,
    /// The cells that are assigned within each join's body, loop or `Try`, and allocated outside it.
    assigned: FxHashMap<Label, Vec<Cell>>,
    writes: Vec<Cell>,
    births: u32,
    /// How many enclose the walk.
    functions: u32,
}

impl Census {
    fn escapes(&mut self, operand: &Atom) {
        if let (Atom::Var(var), false) = (operand, self.blocks.is_empty()) {
            self.blocks.remove(var);
        }
    }

    fn primitive(&mut self, primitive: Primitive, operands: &[Atom], results: &[Var]) {
        let holds = if primitive.signature().operands.contains(&Repr::Float)
            || matches!(primitive, Primitive::FloatField(..))
        {
            Repr::Float
        } else {
            Repr::Value
        };
        let accessed = cell(primitive, operands).filter(|(block, index)| {
            self.blocks
                .get(block)
                .is_some_and(|block| block.functions == self.functions && *index < block.fields && block.holds == holds)
        });
        operands[usize::from(accessed.is_some())..].iter().for_each(|operand| self.escapes(operand));
        if let (Some(cell), []) = (accessed, results) {
            self.writes.push(cell);
            self.blocks
                .entry(cell.0)
                .and_modify(|block| block.number = block.number.filter(|&it| boxes(&operands[1..], it)));
        }
        if matches!(primitive, Primitive::Alloc(0, BlockKind::Mutable) | Primitive::AllocFloats(Mutability::Mutable))
            && (1..=MOST_FIELDS).contains(&operands.len())
        {
            let Self { births: birth, functions, .. } = *self;
            let number = if let Repr::Boxed(number) = operands[0].repr() { Some(number) } else { None };
            let number = number.filter(|&number| boxes(operands, number));
            self.blocks
                .insert(results[0], Candidate { fields: operands.len() as u32, holds, number, birth, functions });
            self.births += 1;
        }
    }

    /// Walks a join's body or a loop, and notes for its labels what is assigned in it.
    fn region(&mut self, labels: impl Iterator<Item = Label>, walk: impl FnOnce(&mut Self)) {
        let (start, births) = (self.writes.len(), self.births);
        walk(self);
        let mut cells = self.writes.split_off(start);
        cells.retain(|(block, _)| self.blocks.get(block).is_some_and(|block| block.birth < births));
        cells.sort_unstable_by_key(|&(block, index)| (block.id, index));
        cells.dedup();
        if !cells.is_empty() {
            self.assigned.extend(labels.map(|label| (label, cells.clone())));
            self.writes.extend(cells);
        }
    }

    fn block(&mut self, block: &Block) {
        for Statement { results, op, .. } in &block.statements {
            let walk = |this: &mut Self| op.blocks(&mut |inner| this.block(inner));
            match op {
                Op::Primitive(primitive, operands) => self.primitive(*primitive, operands, results),
                Op::Join(label, _) => self.region([*label].into_iter(), walk),
                Op::Try(_) => self.region([handler_label(results)].into_iter(), walk),
                Op::Functions(_) => {
                    self.functions += 1;
                    walk(self);
                    self.functions -= 1;
                }
                Op::Name(_, Atom::Var(named))
                    if self.blocks.get(named).is_some_and(|block| block.is_reference(self)) => {}
                _ => op.operands(&mut |operand| self.escapes(operand)),
            }
        }
        block.end.operands(&mut |operand| self.escapes(operand));
        let walk = |this: &mut Self| block.end.blocks(&mut |inner| this.block(inner));
        match &block.end {
            End::Loop(cycle) => self.region(cycle.heads.iter().map(|head| head.label), walk),
            _ => walk(self),
        }
    }

    fn carried(&self, label: Label) -> Vec<Cell> {
        let cells = self.assigned.get(&label).into_iter().flatten();
        cells.filter(|(block, _)| self.blocks.contains_key(block)).copied().collect()
    }
}

struct Rewriter<'a> {
    census: Census,
    supply: &'a mut Supply,
    current: FxHashMap<Cell, Atom>,
    /// What each removed read gave.
    reads: FxHashMap<Var, Atom>,
    /// The variables of the source that each block is, with their scopes.
    names: FxHashMap<Var, Vec<(Naming, Span)>>,
    /// Those of the enclosing `Try`s.
    shadows: Vec<(Cell, Var)>,
    /// Earlier values of cells, to put back when a branch ends.
    log: Vec<(Cell, Atom)>,
}

impl Rewriter<'_> {
    fn assign(&mut self, cell: Cell, value: Atom) {
        self.log.extend(self.current.insert(cell, value).map(|before| (cell, before)));
    }

    fn rename(&self, operand: &mut Atom) {
        *operand = operand.as_var().and_then(|var| self.reads.get(&var)).copied().unwrap_or(*operand);
    }

    /// Adds a parameter for each cell that jumps to `label` carry.
    fn receive(&mut self, label: Label, parameters: &mut Vars) {
        for cell in self.census.carried(label) {
            let parameter = self.supply.var(self.census.blocks[&cell.0].holds);
            parameters.push(parameter);
            self.assign(cell, parameter.into());
        }
    }

    /// Tells a debugger of the cells that have been assigned since the log had this length.
    fn name_since(&self, length: usize, code: &mut Vec<Statement>) {
        for (cell, _) in &self.log[length..] {
            let name =
                |&(naming, scope): &(Naming, Span)| Statement::new(&[], Op::Name(naming, self.current[cell]), scope);
            code.extend(self.names.get(&cell.0).into_iter().flatten().map(name));
        }
    }

    /// Applies an operation to a shadow of `cell`, with the operands and the result as the cell holds them.
    fn on_shadow(&mut self, op: ShadowOp, cell: Cell, operands: &[Atom], code: &mut Vec<Statement>) -> Option<Var> {
        let Candidate { holds, number, .. } = self.census.blocks[&cell.0];
        let mut apply = |primitive: Primitive, operands: &[Atom]| {
            let result = primitive.signature().result.map(|repr| self.supply.var(repr));
            code.push(Statement::new(result.as_slice(), Op::Primitive(primitive, operands.into()), Span::default()));
            result
        };
        let mut operands = Atoms::from(operands);
        if let (Some(number), ShadowOp::Make | ShadowOp::Set, Some(value)) = (number, op, operands.last_mut()) {
            *value = apply(Primitive::Unbox(number), &[*value])?.into();
        }
        let result =
            apply(Primitive::Shadow(op, number.or((holds == Repr::Float).then_some(Number::Float))), &operands)?;
        number.filter(|_| op == ShadowOp::Get).map_or(Some(result), |it| apply(Primitive::Box(it), &[result.into()]))
    }

    /// Rewrites a `Try` whose body assigns `cells`, and adds it to `code`.
    fn guarded(&mut self, mut statement: Statement, cells: Vec<Cell>, code: &mut Vec<Statement>) {
        let outer = self.shadows.len();
        for cell in cells {
            let shadow = self.on_shadow(ShadowOp::Make, cell, &[self.current[&cell]], code);
            self.shadows.extend(shadow.map(|shadow| (cell, shadow)));
        }
        statement.op.blocks_mut(&mut |body| self.block(body));
        code.push(statement);
        for (cell, shadow) in self.shadows.split_off(outer) {
            if let Some(latest) = self.on_shadow(ShadowOp::Get, cell, &[shadow.into()], code) {
                self.assign(cell, latest.into());
            }
        }
    }

    /// Does the work of a primitive on cells, or tells that it is not one.
    fn absorbs(
        &mut self,
        primitive: Primitive,
        operands: &[Atom],
        result: Option<Var>,
        code: &mut Vec<Statement>,
    ) -> bool {
        if let Some(block) = result.filter(|result| self.census.blocks.contains_key(result)) {
            (0..).zip(operands).for_each(|(index, &value)| self.assign((block, index), value));
            return true;
        }
        let Some(cell) = cell(primitive, operands).filter(|(block, _)| self.census.blocks.contains_key(block)) else {
            return false;
        };
        match result {
            Some(result) => _ = self.reads.insert(result, self.current[&cell]),
            None => {
                self.assign(cell, operands[1]);
                let shadows: Vars = self.shadows.iter().filter(|it| it.0 == cell).map(|it| it.1).collect();
                for shadow in shadows {
                    self.on_shadow(ShadowOp::Set, cell, &[shadow.into(), operands[1]], code);
                }
            }
        }
        true
    }

    /// Rewrites a block, and leaves the cells as they were before it.
    fn block(&mut self, block: &mut Block) {
        let start = self.log.len();
        let code = &mut block.statements;
        for mut statement in std::mem::replace(code, Vec::with_capacity(code.len())) {
            if let Op::Try(_) = statement.op {
                let cells = self.census.carried(handler_label(&statement.results));
                let length = self.log.len();
                self.guarded(statement, cells, code);
                self.name_since(length, code);
                continue;
            }
            let Statement { results, op, span } = &mut statement;
            op.operands_mut(&mut |operand| self.rename(operand));
            op.blocks_mut(&mut |inner| self.block(inner));
            let (length, mut is_absorbed) = (self.log.len(), false);
            match op {
                Op::Primitive(primitive, operands) => {
                    is_absorbed = self.absorbs(*primitive, operands, results.first().copied(), code);
                }
                Op::Join(label, _) => self.receive(*label, results),
                Op::Name(naming, value) => {
                    if let Some(reference) = value.as_var().filter(|var| self.census.blocks.contains_key(var)) {
                        (naming.link, *value) = (Link::Content, self.current[&(reference, 0)]);
                        self.names.entry(reference).or_default().push((*naming, *span));
                    }
                }
                _ => {}
            }
            code.extend((!is_absorbed).then_some(statement));
            self.name_since(length, code);
        }
        block.end.operands_mut(&mut |operand| self.rename(operand));
        match &mut block.end {
            End::Jump(label, arguments) => {
                arguments.extend(self.census.carried(*label).iter().map(|cell| self.current[cell]))
            }
            End::Loop(cycle) => pannier_base::deep(|| self.cycle(cycle)),
            end => end.blocks_mut(&mut |inner| self.block(inner)),
        }
        self.current.extend(self.log.drain(start..).rev());
    }

    fn cycle(&mut self, cycle: &mut Loop) {
        self.block(&mut cycle.entry);
        for head in &mut cycle.heads {
            let (length, mut names) = (self.log.len(), Vec::new());
            self.receive(head.label, &mut head.parameters);
            self.name_since(length, &mut names);
            self.block(&mut head.body);
            head.body.statements.splice(..0, names);
        }
    }
}
