//! A closure's second entry: a copy of a small function that takes and gives its numbers without their boxes. Callers that
//! know nothing of it lose nothing, and a chain of tail calls never passes through it.

use std::mem::take;

use pannier_base::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::closed::{Closure, Function, Unit};
use crate::ir::{Arity, Atom, Block, End, Number, Op, Primitive, Repr, Statement, Symbol, Unboxing, Var};
use crate::program::Symbols;

/// In statements. Beside more work than this, or a loop, a box costs next to nothing.
const LARGEST: usize = 60;

/// Gives one to each curried function that has a closure and is worth it. A `checked` function gets none, since it
/// might have to make a box.
pub(super) fn add_all(unit: &mut Unit, checked: &FxHashSet<Symbol>, symbols: &mut Symbols) {
    let mut curried = FxHashSet::default();
    for function in &mut unit.functions {
        curried.extend(matches!(function.static_closure, Some(Arity::Curried(_))).then_some(function.code));
        each_closure(function, |it| curried.extend(matches!(it.arity, Arity::Curried(_)).then_some(it.code)));
    }
    let candidates =
        unit.functions.iter().filter(|function| curried.contains(&function.code) && !checked.contains(&function.code));
    let chosen: FxHashMap<_, _> = candidates.filter_map(|it| Some((it.code, unboxing(it)?))).collect();
    let mut entries = Vec::new();
    for function in unit.functions.iter_mut().filter(|_| !chosen.is_empty()) {
        each_closure(function, |closure| closure.unboxing = chosen.get(&closure.code).copied());
        if let Some(&unboxing) = chosen.get(&function.code) {
            let code = symbols.fresh(function.code.child("_"));
            entries.push(make(function, unboxing, code));
            function.second_entry = Some((code, unboxing));
        }
    }
    unit.functions.append(&mut entries);
}

fn each_closure(function: &mut Function, mut visit: impl FnMut(&mut Closure)) {
    function.body.each_statement_mut(&mut |statement| {
        if let Op::Closures(closures) = &mut statement.op {
            closures.iter_mut().for_each(&mut visit);
        }
    });
}

/// What a second entry would leave unboxed, if the function is worth one.
fn unboxing(function: &Function) -> Option<Unboxing> {
    let (mut size, mut result) = (0, Repr::Value);
    function.body.each_block(&mut |block| {
        size += block.statements.len() + if let End::Loop(_) = block.end { LARGEST } else { 1 };
        if let End::Return(values) = &block.end
            && let [Atom::Var(Var { repr: repr @ Repr::Boxed(_), .. })] = values[..]
        {
            result = repr;
        }
    });
    let parameters: Vec<_> = function.parameters.iter().map(|parameter| parameter.repr).collect();
    Unboxing::of(&parameters, result).filter(|_| size <= LARGEST)
}

fn make(function: &Function, unboxing: Unboxing, code: Symbol) -> Function {
    let mut entry = Function { code, exported: false, static_closure: None, second_entry: None, ..function.clone() };
    let mut copy = Rewriter { bound: entry.bound, result: unboxing.result(), raw: FxHashMap::default() };
    for parameter in &mut entry.parameters {
        if let Repr::Boxed(number) = parameter.repr {
            let raw = copy.var(number.unboxed());
            copy.raw.insert(std::mem::replace(parameter, raw), Raw::Parameter(number, raw));
        }
    }
    copy.block(&mut entry.body);

    let mut used = FxHashSet::default();
    entry.body.each_operand(&mut |operand| used.extend(operand.as_var()));
    let is_needed =
        |it: &Statement| !matches!(it.op, Op::Primitive(Primitive::Box(_), _)) || used.contains(&it.results[0]);
    entry.body.each_block_mut(&mut |block| block.statements.retain(is_needed));
    Function { results: vec![copy.result.map_or(Repr::Value, Number::unboxed)], bound: copy.bound, ..entry }
}

/// How a variable of the original stands to an unboxed number.
#[derive(Clone, Copy)]
enum Raw {
    /// It is gone, so each use that needs the box makes one.
    Parameter(Number, Var),
    /// It is still made, if anything uses it.
    BoxOf(Atom),
    /// It was the content of a parameter.
    Same(Var),
}

struct Rewriter {
    bound: u32,
    result: Option<Number>,
    raw: FxHashMap<Var, Raw>,
}

impl Rewriter {
    fn var(&mut self, repr: Repr) -> Var {
        self.bound += 1;
        Var { id: self.bound - 1, repr }
    }

    fn emit(&mut self, repr: Repr, primitive: Primitive, operand: Atom, code: &mut Vec<Statement>) -> Atom {
        let result = self.var(repr);
        code.push(Statement::primitive(result, primitive, &[operand], Span::default()));
        result.into()
    }

    fn of(&self, operand: Atom) -> Option<Raw> {
        self.raw.get(&operand.as_var()?).copied()
    }

    fn provide(&mut self, operand: &mut Atom, code: &mut Vec<Statement>) {
        match self.of(*operand) {
            Some(Raw::Parameter(number, raw)) => {
                *operand = self.emit(Repr::Boxed(number), Primitive::Box(number), raw.into(), code)
            }
            Some(Raw::Same(raw)) => *operand = raw.into(),
            Some(Raw::BoxOf(_)) | None => {}
        }
    }

    fn block(&mut self, block: &mut Block) {
        let Block { statements: code, end } = block;
        for mut statement in take(code) {
            if let Op::Primitive(Primitive::Unbox(wanted), operands) = &statement.op
                && let Some(Raw::Parameter(number, raw)) = self.of(operands[0])
                && number == *wanted
            {
                self.raw.insert(statement.results[0], Raw::Same(raw));
                continue;
            }
            statement.op.operands_mut(&mut |operand| self.provide(operand, code));
            statement.op.blocks_mut(&mut |inner| self.block(inner));
            if let Op::Primitive(Primitive::Box(number), operands) = &statement.op
                && self.result == Some(*number)
            {
                self.raw.insert(statement.results[0], Raw::BoxOf(operands[0]));
            }
            code.push(statement);
        }
        match (&mut *end, self.result) {
            (End::Return(values), Some(number)) => {
                values[0] = match self.of(values[0]) {
                    Some(Raw::Parameter(held, raw)) if held == number => raw.into(),
                    Some(Raw::BoxOf(raw)) => raw,
                    _ => {
                        self.provide(&mut values[0], code);
                        self.emit(number.unboxed(), Primitive::Unbox(number), values[0], code)
                    }
                }
            }
            (End::TailCall(call, _), Some(number)) => {
                call.operands_mut(&mut |operand| self.provide(operand, code));
                // With no place it is in no backtrace, as the tail call would not be.
                let boxed = self.var(Repr::Value);
                code.push(Statement::new(&[boxed], Op::Call(call.clone()), Span::default()));
                *end = End::value(self.emit(number.unboxed(), Primitive::Unbox(number), boxed.into(), code));
            }
            _ => {
                end.operands_mut(&mut |operand| self.provide(operand, code));
                end.blocks_mut(&mut |inner| self.block(inner));
            }
        }
    }
}
