//! Turns functions into loops and join points: a function's tail calls of itself, local functions that are only
//! tail-called by the function that defines them, and local functions that are called from one place.
//!
//! A recursive group that qualifies becomes one loop with several heads.

use std::mem::take;

use pannier_base::Span;
use rustc_hash::FxHashMap;

use crate::ir::{
    Arity, Atom, Atoms, Block, Builder, Call, Callee, End, Function, Head, Inline, Inlinings, Label, Loop, Mutability,
    Op, Primitive, Repr, Statement, Supply, Symbol, Var, Vars, atoms,
};
use crate::program::Program;

pub(super) fn run(program: &mut Program) -> bool {
    let mut changed = false;
    program.body.each_block_mut(&mut |block| {
        for Statement { results, op, .. } in &mut block.statements {
            let Op::Functions(functions) = op else { continue };
            for (index, function) in functions.iter_mut().enumerate() {
                let itself = results.get(index).map_or(Atom::Closure(function.code), |&name| name.into());
                changed |= loop_self_calls(function, itself, &mut program.supply);
            }
        }
    });
    let mut census = Census::default();
    census.block(&program.body, None);
    if census.groups.iter().any(|group| group.plan() != Plan::Keep) {
        let (supply, inlinings, (heads, moving)) = (&mut program.supply, &mut program.inlinings, Default::default());
        Rewriter { census, supply, inlinings, heads, moving }.block(&mut program.body);
        changed = true;
    }
    changed
}

fn saturates(call: &Call, arity: Arity) -> bool {
    match call.callee {
        Callee::Direct { .. } => true,
        Callee::Value(_) => call.arguments.len() == arity.arguments(),
        Callee::Unboxed(_) => false,
    }
}

/// One argument for each parameter. Taking a tuple apart adds to `statements`.
fn spread(call: &Call, arity: Arity, statements: &mut Vec<Statement>, supply: &mut Supply) -> Atoms {
    let (Callee::Value(_), Arity::Tupled(count)) = (call.callee, arity) else { return call.arguments.clone() };
    let component = |index| {
        let (field, read) = (supply.var(Repr::Value), Primitive::Field(index, Mutability::Immutable));
        statements.push(Statement::primitive(field, read, &call.arguments, Span::default()));
        field.into()
    };
    (0..count).map(component).collect()
}

/// Parameters that every tail call passes on unchanged stay outside the loop, where what is known of them holds.
fn loop_self_calls(function: &mut Function, itself: Atom, supply: &mut Supply) -> bool {
    let (arity, Function { parameters, body, .. }) = (function.arity(), function);
    let mut label = None;
    let mut varies = vec![false; parameters.len()];
    body.each_local_block_mut(&mut |block| {
        let End::TailCall(call, _) = &block.end else { return };
        if call.callee.function() == itself && saturates(call, arity) {
            let arguments = spread(call, arity, &mut block.statements, supply);
            for (index, &argument) in arguments.iter().enumerate() {
                varies[index] |= argument != parameters[index].into();
            }
            block.end = End::Jump(*label.get_or_insert_with(|| supply.label()), arguments);
        }
    });
    let Some(label) = label else { return false };
    body.each_local_block_mut(&mut |block| match &mut block.end {
        End::Jump(to, arguments) if *to == label => {
            *arguments = arguments.iter().zip(&varies).filter(|(_, varies)| **varies).map(|(&a, _)| a).collect();
        }
        _ => {}
    });
    let (mut inner, mut outer) = (Vars::new(), Vars::new());
    for (parameter, _) in parameters.iter_mut().zip(&varies).filter(|(_, varies)| **varies) {
        inner.push(*parameter);
        *parameter = supply.var(parameter.repr);
        outer.push(*parameter);
    }
    *body = Builder::repeat(label, &inner, &atoms(&outer), take(body)).into();
    true
}

#[derive(Clone, Copy, PartialEq)]
enum Plan {
    Keep,
    /// The functions become join points where they are defined.
    Join,
    /// They move to their only call.
    Move,
}

/// How one group of local functions is used.
struct Group {
    /// The function that defines it.
    owner: Option<Atom>,
    /// Whether the walk is in its bodies.
    open: bool,
    /// Whether some use needs a real function.
    needed: bool,
    recursive: bool,
    /// Calls from outside the group, and how many of them are tail calls of the owner.
    calls: u32,
    tail_calls: u32,
}

impl Group {
    fn plan(&self) -> Plan {
        match self.calls {
            _ if self.needed => Plan::Keep,
            0 => Plan::Keep,
            1 => Plan::Move,
            calls if calls == self.tail_calls => Plan::Join,
            _ => Plan::Keep,
        }
    }
}

#[derive(Default)]
struct Census {
    groups: Vec<Group>,
    /// Each local function's group and arity.
    functions: FxHashMap<Var, (usize, Arity)>,
}

impl Census {
    fn function(&self, closure: Atom) -> Option<(usize, Arity)> {
        self.functions.get(&closure.as_var()?).copied()
    }

    fn escapes(&mut self, operand: &Atom) {
        if let Some((group, _)) = self.function(*operand) {
            self.groups[group].needed = true;
        }
    }

    fn call(&mut self, call: &Call, is_tail: bool, within: Option<Atom>) {
        call.arguments.iter().for_each(|argument| self.escapes(argument));
        let Some((index, arity)) = self.function(call.callee.function()) else { return };
        let from_member = within.and_then(|within| self.function(within)).is_some_and(|(group, _)| group == index);
        let group = &mut self.groups[index];
        group.needed |= !saturates(call, arity) || call.inline == Inline::Never;
        if group.open {
            group.needed |= !(from_member && is_tail);
            group.recursive = true;
        } else {
            group.calls += 1;
            group.tail_calls += u32::from(is_tail && within == group.owner);
        }
    }

    fn definitions(&mut self, names: &[Var], functions: &[Function], owner: Option<Atom>) {
        let index = self.groups.len();
        let needed = names.is_empty() || functions.iter().any(|f| f.inline == Inline::Never || f.is_checked());
        self.groups.push(Group { owner, open: true, needed, recursive: false, calls: 0, tail_calls: 0 });
        self.functions.extend(names.iter().zip(functions).map(|(&name, function)| (name, (index, function.arity()))));
        for (position, function) in functions.iter().enumerate() {
            let itself = names.get(position).map_or(Atom::Closure(function.code), |&name| name.into());
            pannier_base::deep(|| self.block(&function.body, Some(itself)));
        }
        self.groups[index].open = false;
    }

    fn block(&mut self, block: &Block, within: Option<Atom>) {
        for statement in &block.statements {
            match &statement.op {
                Op::Call(call) => self.call(call, false, within),
                Op::Functions(functions) => self.definitions(&statement.results, functions, within),
                op => {
                    op.operands(&mut |operand| self.escapes(operand));
                    op.blocks(&mut |inner| self.block(inner, within));
                }
            }
        }
        match &block.end {
            End::TailCall(call, _) => self.call(call, true, within),
            end => end.operands(&mut |operand| self.escapes(operand)),
        }
        block.end.blocks(&mut |inner| self.block(inner, within));
    }
}

struct Rewriter<'a> {
    census: Census,
    supply: &'a mut Supply,
    inlinings: &'a mut Inlinings,
    /// The label that each function has become.
    heads: FxHashMap<Var, Label>,
    /// Groups on the way to their call.
    moving: FxHashMap<usize, Vec<Head>>,
}

impl Rewriter<'_> {
    fn block(&mut self, block: &mut Block) {
        let mut joins = Vec::new();
        for mut statement in take(&mut block.statements) {
            let group = statement.results.first().and_then(|&name| self.census.function(name.into()));
            match (&mut statement.op, group.map(|(group, _)| (group, self.census.groups[group].plan()))) {
                (Op::Functions(functions), Some((group, plan @ (Plan::Join | Plan::Move)))) => {
                    let heads = self.heads(&statement.results, take(functions));
                    match plan {
                        Plan::Move => _ = self.moving.insert(group, heads),
                        _ => joins.push((block.statements.len(), group, heads)),
                    }
                    continue;
                }
                (Op::Call(call), _) => {
                    if let Some(body) = self.jump(call, &mut block.statements) {
                        statement.op = self.returning_here(body, &statement.results, statement.span);
                    }
                }
                (op, _) => op.blocks_mut(&mut |inner| self.block(inner)),
            }
            block.statements.push(statement);
        }
        block.end.blocks_mut(&mut |inner| self.block(inner));
        if let End::TailCall(call, _) = &block.end
            && let Some(body) = self.jump(call, &mut block.statements)
        {
            append(block, body);
        }
        for (position, group, heads) in joins.into_iter().rev() {
            let entry = Block { statements: block.statements.split_off(position), end: take(&mut block.end) };
            append(block, self.enter(group, heads, entry));
        }
    }

    fn heads(&mut self, names: &[Var], functions: Vec<Function>) -> Vec<Head> {
        self.heads.extend(names.iter().map(|&name| (name, self.supply.label())));
        let head = |(name, mut function): (&Var, Function)| {
            pannier_base::deep(|| self.block(&mut function.body));
            Head { label: self.heads[name], parameters: function.parameters.into(), body: function.body }
        };
        names.iter().zip(functions).map(head).collect()
    }

    /// The block that replaces a call, as if it were a tail call.
    fn jump(&mut self, call: &Call, statements: &mut Vec<Statement>) -> Option<Block> {
        let function = call.callee.function();
        let label = *self.heads.get(&function.as_var()?)?;
        let (group, arity) = self.census.function(function)?;
        let jump = End::Jump(label, spread(call, arity, statements, self.supply)).into();
        Some(match self.moving.remove(&group) {
            Some(heads) => self.enter(group, heads, jump),
            None => jump,
        })
    }

    fn enter(&self, group: usize, mut heads: Vec<Head>, entry: Block) -> Block {
        if self.census.groups[group].recursive || heads.len() > 1 {
            return End::Loop(Box::new(Loop { entry, heads })).into();
        }
        let Head { label, parameters, mut body } = heads.swap_remove(0);
        body.statements.insert(0, Statement::new(&parameters, Op::Join(label, Box::new(entry)), Span::default()));
        body
    }

    /// A join whose results are what `body` returns, in place of the call at `site`.
    fn returning_here(&mut self, mut body: Block, results: &[Var], site: Span) -> Op {
        let label = self.supply.label();
        body.each_local_block_mut(&mut |block| {
            let raise = if let End::Raise(.., span) = &mut block.end { Some(span) } else { None };
            let spans = block.statements.iter_mut().map(|statement| &mut statement.span).chain(raise);
            spans
                .filter(|span| !span.is_none())
                .for_each(|span| *span = self.inlinings.in_body(*span, Symbol::default(), site));
            block.end = match take(&mut block.end) {
                End::Return(values) => End::Jump(label, values),
                End::TailCall(call, span) => {
                    let span = self.inlinings.in_body(span, Symbol::default(), site);
                    let values: Vars = results.iter().map(|result| self.supply.var(result.repr)).collect();
                    block.statements.push(Statement::new(&values, Op::Call(call), span));
                    End::Jump(label, atoms(&values))
                }
                end => end,
            };
        });
        Op::Join(label, Box::new(body))
    }
}

fn append(block: &mut Block, rest: Block) {
    block.statements.extend(rest.statements);
    block.end = rest.end;
}
