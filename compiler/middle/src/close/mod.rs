//! Closure conversion: lifts every function out, with its free variables read from its closure, and cuts the
//! initialiser into chunks.

mod entry;

use std::mem::take;

use pannier_base::{Span, deep};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Profile;
use crate::export::Exported;
use crate::ir::closed::{self, Closure, Contents, Data, REGISTER_ARGUMENTS, Slot};
use crate::ir::{
    Arity, ArrayKind, Atom, Block, Call, Callee, End, Function, FunctionKind, Label, Link, Naming, Op, Primitive, Repr,
    Role, Statement, Supply, Symbol, Var,
};
use crate::program::Program;

/// The number of statements after which the initialiser is cut, since register allocation is slow on long functions.
const CHUNK: usize = 150;

pub(crate) fn close(mut program: Program, exported: &Exported) -> closed::Unit {
    let (inlinings, sites) = (take(&mut program.inlinings), exported.sites.clone());
    let mut unit = closed::Unit { inlinings, sites, ..closed::Unit::empty(program.knowledge.unit) };
    for &Slot { symbol, initial, .. } in &exported.item_slots {
        if !initial.is_constant() {
            program.body.statements.push(Statement::new(&[], Op::Store(symbol, initial), Span::default()));
        }
        unit.slots.push(Slot {
            symbol,
            exported: true,
            initial: if initial.is_constant() { initial } else { Atom::UNIT },
        });
    }
    let checked = checked_functions(&program.body);
    initialiser(take(&mut program.body), &mut unit);
    add_statics(&mut unit, &mut program, exported);
    if program.options.profile == Profile::Release {
        entry::add_all(&mut unit, &checked, &mut program.symbols);
    }
    unit
}

/// The last chunk is the initialiser itself, which first calls the others.
fn initialiser(body: Block, unit: &mut closed::Unit) {
    let code = Symbol::initialiser(unit.path);
    let mut chunks = chunks(body);
    let mut last = chunks.pop().unwrap_or_default();
    let mut calls = Vec::new();
    for (number, chunk) in (1..).zip(chunks) {
        let code = code.numbered(number);
        Converter::new(&mut unit.functions).finish(code, Vec::new(), chunk, Span::default());
        let callee = Callee::Direct { code, arity: Arity::Curried(0), closure: None };
        let call = Call { callee, ..Call::new(Atom::UNIT, &[]) };
        calls.push(Statement::new(
            &[Var { id: u32::MAX - number, repr: Repr::Value }],
            Op::Call(call),
            Span::default(),
        ));
    }
    last.statements.splice(..0, calls);
    Converter::new(&mut unit.functions).finish(code, Vec::new(), last, Span::default());
}

/// Cuts only where no variable is live.
fn chunks(body: Block) -> Vec<Block> {
    let mut bound_at: FxHashMap<Var, usize> = FxHashMap::default();
    // For each statement, the last one that uses its results, and its own size.
    let mut extents: Vec<_> = (0..=body.statements.len()).map(|position| (position, 0)).collect();
    let ops = body.statements.iter().map(Some).chain([None]);
    for (position, statement) in ops.enumerate() {
        let mut size = 0;
        let mut used = |operand: &Atom| {
            size += 1;
            if let Some(&definition) = operand.as_var().and_then(|var| bound_at.get(&var)) {
                extents[definition] = (position, extents[definition].1);
            }
        };
        match statement {
            Some(statement) if statement.statics().is_some() => {}
            Some(Statement { results, op, .. }) => {
                op.operands(&mut used);
                op.blocks(&mut |inner| inner.each_operand(&mut used));
                bound_at.extend(results.iter().map(|&result| (result, position)));
            }
            None => {
                body.end.operands(&mut used);
                body.end.blocks(&mut |inner| inner.each_operand(&mut used));
            }
        }
        extents[position].1 = size / 2;
    }
    let (mut chunks, mut statements, mut size, mut live_until) = (Vec::new(), Vec::new(), 0, 0);
    for (position, (statement, extent)) in body.statements.into_iter().zip(extents).enumerate() {
        statements.push(statement);
        (live_until, size) = (live_until.max(extent.0), size + extent.1);
        if size >= CHUNK && live_until <= position {
            chunks.push(Block { statements: take(&mut statements), end: End::value(Atom::UNIT) });
            size = 0;
        }
    }
    chunks.push(Block { statements, end: body.end });
    chunks
}

/// Adds the data and slots that the code or the summary names, and marks what is exported.
fn add_statics(unit: &mut closed::Unit, program: &mut Program, exported: &Exported) {
    let public: FxHashSet<_> = exported.symbols.iter().copied().collect();
    let mut pending: Vec<_> = unit.slots.iter().map(|slot| slot.initial).collect();
    pending.extend(exported.symbols.iter().map(|&symbol| Atom::Data(symbol)));
    let item_slots: FxHashSet<_> = unit.slots.iter().map(|slot| slot.symbol).collect();
    let mut called = FxHashSet::default();
    for function in &unit.functions {
        function.body.each_operand(&mut |&operand| pending.extend(operand.symbol().map(|_| operand)));
        function.body.each_block(&mut |block| {
            block.calls(&mut |call| {
                called.extend(matches!(call.callee, Callee::Direct { .. }).then(|| call.callee.function()))
            });
            for statement in &block.statements {
                match statement.op {
                    Op::Store(symbol, _) if !item_slots.contains(&symbol) => {
                        unit.slots.push(Slot { symbol, exported: public.contains(&symbol), initial: Atom::UNIT });
                    }
                    _ => {}
                }
            }
        });
    }
    let mut reached = FxHashSet::default();
    while let Some(operand) = pending.pop() {
        let Some(symbol) = operand.symbol().filter(|&symbol| program.knowledge.owns(symbol) && reached.insert(symbol))
        else {
            continue;
        };
        if let Some(contents) = program.knowledge.data(symbol) {
            if let Contents::Block(_, fields) = contents {
                pending.extend(fields);
            }
            unit.data.push(Data { symbol, exported: public.contains(&symbol), contents: contents.clone() });
        }
    }
    for function in &mut unit.functions {
        function.exported = public.contains(&function.code) || function.code == Symbol::initialiser(unit.path);
        function.static_closure = function.static_closure.filter(|_| reached.contains(&function.code));
        let is_only_a_closure =
            function.static_closure.is_some() && !function.exported && !called.contains(&Atom::Closure(function.code));
        // A closure that is passed on the stack must be popped, which would otherwise take an adapter.
        if is_only_a_closure && function.parameters.len() >= REGISTER_ARGUMENTS {
            function.closure = Some(Var { id: function.bound, repr: Repr::Value });
            function.bound += 1;
        }
    }
}

fn checked_functions(body: &Block) -> FxHashSet<Symbol> {
    let mut checked = FxHashSet::default();
    body.each_statement(&mut |statement| {
        if let Op::Functions(group) = &statement.op {
            checked.extend(group.iter().filter(|function| function.is_checked()).map(|function| function.code));
        }
    });
    checked
}

/// Converts one function, and numbers its variables from 0.
struct Converter<'a> {
    done: &'a mut Vec<closed::Function>,
    supply: Supply,
    vars: FxHashMap<u32, Var>,
    labels: FxHashMap<Label, Label>,
    /// The function's closure and arity, unless it is static.
    closure: Option<(Var, Arity)>,
    /// The free variables in order of discovery, and the position of each.
    captures: Vec<Var>,
    positions: FxHashMap<u32, u32>,
    /// The free variables that are named for a debugger. Until the captures are known, a link is an index in these.
    named: Vec<Var>,
}

/// The captures that the current block has read since its last call. Reading one again is cheaper than keeping it.
type Loaded = FxHashMap<u32, Var>;

impl<'a> Converter<'a> {
    fn new(done: &'a mut Vec<closed::Function>) -> Self {
        let (supply, vars, labels, captures, positions, named) = Default::default();
        Self { done, supply, vars, labels, closure: None, captures, positions, named }
    }

    /// Converts a function that is bound to `name`, or is static, and gives its closure.
    fn function(&mut self, name: Option<Var>, mut function: Function) -> Closure {
        let arity = function.arity();
        let mut inner = Converter::new(self.done);
        inner.bind(&mut function.parameters);
        if let Some(mut name) = name {
            inner.bind(std::slice::from_mut(&mut name));
            inner.closure = Some((name, arity));
        }
        let captures = deep(|| inner.finish(function.code, function.parameters, function.body, function.span));
        if let Some(done) = self.done.last_mut() {
            done.results = function.results.to_vec();
            done.static_closure = (name.is_none() && function.kind != FunctionKind::Worker).then_some(arity);
        }
        Closure { code: function.code, arity, unboxing: None, captures }
    }

    /// Adds the function to those that are done, and gives its captures as the enclosing function names them.
    fn finish(mut self, code: Symbol, parameters: Vec<Var>, mut body: Block, span: Span) -> Vec<Atom> {
        self.block(&mut body);
        let discovered = self.captures.clone();
        self.captures.sort_by_key(|capture| capture.repr.is_value());
        if self.captures != discovered {
            let positions: FxHashMap<_, _> = self.captures.iter().zip(0..).collect();
            body.each_statement_mut(&mut |statement| {
                if let Op::Primitive(Primitive::Capture(_, index), _) = &mut statement.op {
                    *index = positions[&discovered[*index as usize]];
                }
            });
        }
        if !self.named.is_empty() {
            body.each_block_mut(&mut |block| block.statements.retain_mut(|statement| self.link(&mut statement.op)));
        }
        self.done.push(closed::Function {
            code,
            exported: false,
            static_closure: None,
            second_entry: None,
            closure: self.closure.map(|(closure, _)| closure),
            parameters,
            results: vec![Repr::Value],
            body,
            bound: self.supply.bound(),
            span,
        });
        self.captures.into_iter().map(Atom::Var).collect()
    }

    /// Points the name of a free variable at its capture. A name alone captures nothing, so tells whether there is one.
    fn link(&self, op: &mut Op) -> bool {
        let Op::Name(Naming { link: Link::Capture(_, index, _), .. }, _) = op else { return true };
        let position = self.captures.iter().position(|capture| capture.id == self.named[*index as usize].id);
        position.inspect(|&position| *index = position as u32).is_some()
    }

    fn bind(&mut self, vars: &mut [Var]) {
        for var in vars {
            let fresh = self.supply.var(var.repr);
            self.vars.insert(var.id, fresh);
            *var = fresh;
        }
    }

    fn label(&mut self, label: &mut Label) {
        *label = *self.labels.entry(*label).or_insert_with(|| self.supply.label());
    }

    fn operand(&mut self, operand: &mut Atom, loaded: &mut Loaded, code: &mut Vec<Statement>) {
        let Atom::Var(var) = operand else { return };
        if let Some(&local) = self.vars.get(&var.id).or_else(|| loaded.get(&var.id)) {
            *var = local;
            return;
        }
        let (closure, arity) = self.closure.expect("a static function has no free variable");
        let index = *self.positions.entry(var.id).or_insert_with(|| {
            self.captures.push(*var);
            self.captures.len() as u32 - 1
        });
        let local = self.supply.var(var.repr);
        code.push(Statement::primitive(local, Primitive::Capture(arity, index), &[closure.into()], Span::default()));
        loaded.insert(var.id, local);
        *var = local;
    }

    fn block(&mut self, block: &mut Block) {
        let mut loaded = Loaded::default();
        let source = take(&mut block.statements);
        let code = &mut block.statements;
        code.reserve(source.len());
        for Statement { mut results, mut op, span } in source {
            match &mut op {
                Op::Define(..) | Op::Instance(..) | Op::Section(_) | Op::Type(_) => continue,
                Op::Primitive(
                    Primitive::ArrayGet(kind @ ArrayKind::Of(_)) | Primitive::ArraySet(kind @ ArrayKind::Of(_)),
                    _,
                ) => *kind = ArrayKind::Generic,
                Op::Functions(functions) if results.is_empty() => {
                    take(functions).into_iter().for_each(|function| _ = self.function(None, function));
                    continue;
                }
                Op::Functions(functions) => {
                    let named = results.iter().zip(take(functions));
                    op = Op::Closures(named.map(|(&name, function)| self.function(Some(name), function)).collect());
                }
                Op::Join(label, _) => self.label(label),
                &mut Op::Name(naming @ Naming { role: Role::Captured, link: Link::Value, .. }, Atom::Var(free))
                    if let Some((closure, arity)) = self.closure.filter(|_| !self.vars.contains_key(&free.id)) =>
                {
                    let link = Link::Capture(arity, self.named.len() as u32, free.repr);
                    self.named.push(free);
                    code.push(Statement::new(&[], Op::Name(Naming { link, ..naming }, closure.into()), span));
                    continue;
                }
                _ => {}
            }
            self.bind(&mut results);
            op.operands_mut(&mut |operand| self.operand(operand, &mut loaded, code));
            op.blocks_mut(&mut |inner| self.block(inner));
            if !matches!(op, Op::Primitive(..) | Op::Name(..)) {
                loaded.clear();
            }
            code.push(Statement { results, op, span });
        }
        block.end.operands_mut(&mut |operand| self.operand(operand, &mut loaded, code));
        match &mut block.end {
            End::Jump(label, _) => self.label(label),
            End::Loop(cycle) => cycle.heads.iter_mut().for_each(|head| {
                self.label(&mut head.label);
                self.bind(&mut head.parameters);
            }),
            _ => {}
        }
        block.end.blocks_mut(&mut |inner| self.block(inner));
    }
}
