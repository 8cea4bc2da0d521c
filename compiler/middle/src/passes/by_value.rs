//! Passes by value a reference that only workers share: in as an argument, and back as one more result.
//!
//! Each such worker gets a reference of its own, which its callers copy to and from. `cells` must run next, and removes
//! them all. An exception would skip the copy back, so no handler may lie between a reference and a call that takes it.

use std::mem::{replace, take};

use pannier_base::{Span, deep};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{
    Atom, Block, BlockKind, Call, End, Function, FunctionKind, Mutability, Op, Primitive, Repr, Statement, Supply,
    Symbol, Var,
};
use crate::program::Program;

/// More results than this would not come back in registers.
const MOST_REFERENCES: usize = 4;
const MAKE: Primitive = Primitive::Alloc(0, BlockKind::Mutable);
const READ: Primitive = Primitive::Field(0, Mutability::Mutable);
const WRITE: Primitive = Primitive::SetField { index: 0, immediate: false };

pub(super) fn run(program: &mut Program) -> bool {
    let mut census = Census::default();
    program.body.each_static(&mut |function| {
        if function.kind == FunctionKind::Worker && function.results.len() == 1 {
            census.workers.insert(function.code, function.parameters.clone());
        }
    });
    if !census.workers.is_empty() {
        census.block(&program.body);
    }
    let promoted = census.promoted();
    if !promoted.is_empty() {
        program.body.each_block_mut(&mut |block| rewrite(block, &promoted, &mut program.supply));
    }
    !promoted.is_empty()
}

/// How many of each enclose a place.
#[derive(Clone, Copy, Default, PartialEq)]
struct Depth {
    functions: u32,
    handlers: u32,
}

#[derive(Default)]
struct Census {
    workers: FxHashMap<Symbol, Vec<Var>>,
    /// New references and workers' parameters, with where each is bound.
    candidates: FxHashMap<Var, Depth>,
    /// An argument and its parameter are passed by value together or not at all.
    partners: FxHashMap<Var, Vec<Var>>,
    spoilt: Vec<Var>,
    depth: Depth,
}

impl Census {
    fn spoil(&mut self, operand: &Atom) {
        self.spoilt.extend(operand.as_var().filter(|var| self.candidates.contains_key(var)));
    }

    /// The candidate that an operand is, if it may be assigned here.
    fn assignable(&self, operand: Atom) -> Option<Var> {
        operand.as_var().filter(|var| self.candidates.get(var) == Some(&self.depth))
    }

    fn is_readable(&self, operand: Atom) -> bool {
        operand
            .as_var()
            .and_then(|var| self.candidates.get(&var))
            .is_some_and(|at| at.functions == self.depth.functions)
    }

    fn call(&mut self, call: &Call, is_tail: bool) {
        let Some(parameters) = call.callee.function().symbol().and_then(|code| self.workers.get(&code)).cloned() else {
            return call.operands(&mut |operand| self.spoil(operand));
        };
        for (position, (parameter, argument)) in parameters.into_iter().zip(&call.arguments).enumerate() {
            match self.assignable(*argument).filter(|_| !is_tail && !call.arguments[..position].contains(argument)) {
                Some(reference) => {
                    self.partners.entry(reference).or_default().push(parameter);
                    self.partners.entry(parameter).or_default().push(reference);
                }
                None => {
                    self.spoil(argument);
                    self.spoilt.push(parameter);
                }
            }
        }
    }

    fn function(&mut self, function: &Function) {
        self.depth.functions += 1;
        if self.workers.contains_key(&function.code) {
            self.candidates.extend(function.parameters.iter().map(|&parameter| (parameter, self.depth)));
        }
        deep(|| self.block(&function.body));
        self.depth.functions -= 1;
    }

    fn block(&mut self, block: &Block) {
        for Statement { results, op, .. } in &block.statements {
            match op {
                Op::Primitive(READ, operands) if self.is_readable(operands[0]) => {}
                Op::Primitive(Primitive::SetField { index: 0, .. }, operands)
                    if self.assignable(operands[0]).is_some() =>
                {
                    self.spoil(&operands[1])
                }
                Op::Primitive(MAKE, fields) if fields.len() == 1 => {
                    self.spoil(&fields[0]);
                    self.candidates.insert(results[0], self.depth);
                }
                Op::Call(call) => self.call(call, false),
                Op::Functions(functions) => functions.iter().for_each(|function| self.function(function)),
                _ => {
                    op.operands(&mut |operand| self.spoil(operand));
                    let guards = u32::from(matches!(op, Op::Try(_)));
                    self.depth.handlers += guards;
                    op.blocks(&mut |inner| self.block(inner));
                    self.depth.handlers -= guards;
                }
            }
        }
        match &block.end {
            End::TailCall(call, _) => self.call(call, true),
            end => end.operands(&mut |operand| self.spoil(operand)),
        }
        block.end.blocks(&mut |inner| self.block(inner));
    }

    /// For each worker that takes references by value, their positions.
    fn promoted(mut self) -> FxHashMap<Symbol, Vec<usize>> {
        let mut spoilt = FxHashSet::default();
        loop {
            while let Some(var) = self.spoilt.pop() {
                spoilt.insert(var);
                self.spoilt.extend(self.partners.remove(&var).into_iter().flatten());
            }
            let mut promoted = FxHashMap::default();
            for (&code, parameters) in &self.workers {
                let by_value = |&at: &usize| parameters[at].repr == Repr::Value && !spoilt.contains(&parameters[at]);
                let positions = Vec::from_iter((0..parameters.len()).filter(by_value));
                if positions.len() > MOST_REFERENCES {
                    self.spoilt.extend(parameters);
                } else if !positions.is_empty() {
                    promoted.insert(code, positions);
                }
            }
            if self.spoilt.is_empty() {
                return promoted;
            }
        }
    }
}

fn read(reference: Atom, code: &mut Vec<Statement>, supply: &mut Supply) -> Atom {
    let value = supply.var(Repr::Value);
    code.push(Statement::primitive(value, READ, &[reference], Span::default()));
    value.into()
}

fn rewrite(block: &mut Block, promoted: &FxHashMap<Symbol, Vec<usize>>, supply: &mut Supply) {
    for mut statement in take(&mut block.statements) {
        let mut copies_back = Vec::new();
        match &mut statement.op {
            Op::Functions(functions) => {
                for function in functions {
                    promoted.get(&function.code).into_iter().for_each(|at| take_by_value(function, at, supply));
                }
            }
            Op::Call(call) => {
                for &at in call.callee.function().symbol().and_then(|code| promoted.get(&code)).into_iter().flatten() {
                    let (reference, latest) = (call.arguments[at], supply.var(Repr::Value));
                    call.arguments[at] = read(reference, &mut block.statements, supply);
                    statement.results.push(latest);
                    let write = Op::Primitive(WRITE, [reference, latest.into()].into());
                    copies_back.push(Statement::new(&[], write, statement.span));
                }
            }
            _ => {}
        }
        block.statements.push(statement);
        block.statements.extend(copies_back);
    }
}

/// No tail call leads to such a worker, so it may wait for its own.
fn take_by_value(function: &mut Function, positions: &[usize], supply: &mut Supply) {
    let mut references = Vec::new();
    for &position in positions {
        let value = supply.var(Repr::Value);
        let reference = replace(&mut function.parameters[position], value);
        function.body.statements.insert(0, Statement::primitive(reference, MAKE, &[value.into()], Span::default()));
        references.push(Atom::Var(reference));
    }
    function.body.each_local_block_mut(&mut |block| {
        super::wait_for_tail_call(block, function.results.iter().copied(), supply);
        if let End::Return(values) = &mut block.end {
            values.extend(references.iter().map(|&reference| read(reference, &mut block.statements, supply)));
        }
    });
    function.results.extend(references.iter().map(|_| Repr::Value));
}
