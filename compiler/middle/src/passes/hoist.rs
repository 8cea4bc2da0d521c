//! Computes before an innermost loop what would be the same on every turn of it.
//!
//! Only what every turn is certain to compute moves, since a load may be safe only behind a test. Loops with calls are
//! left alone: a value that lives across a call costs more than a load. A loop that asks whether arrays are flat gets
//! a second copy for when they all are. That copy binds the same variables, so the simplifier must run next.
//!
//! A bounds check moves too, past reads and other such checks, which raise the same exception.

use std::mem::take;

use pannier_base::Span;
use rustc_hash::FxHashSet;

use super::arrays::FLOAT_ARRAY_TAG;
use crate::ir::{Atom, Block, Comparison, Effect, End, Label, Op, Primitive, Statement, Supply, Var};
use crate::program::Program;

/// Many only lead to others. More would not fit in registers.
const MOST_HOISTED: usize = 20;
/// In statements.
const LONGEST_COPY: usize = 80;

pub(super) fn run(program: &mut Program) -> bool {
    let mut changed = false;
    program.body.blocks_mut(&mut |block| changed |= visit(block, &mut program.supply));
    changed
}

/// Inner blocks go first, so that a copied loop is not met again.
fn visit(block: &mut Block, supply: &mut Supply) -> bool {
    let mut changed = false;
    block.blocks_mut(&mut |inner| changed |= visit(inner, supply));
    let End::Loop(cycle) = &mut block.end else { return changed };
    let ([head], [], End::Jump(entered, _)) = (&mut cycle.heads[..], &cycle.entry.statements[..], &cycle.entry.end)
    else {
        return changed;
    };
    let Some(length) = length_if_simple(&head.body).filter(|_| *entered == head.label) else { return changed };
    let mut hoister = Hoister {
        varying: head.parameters.iter().copied().collect(),
        hoisted: Vec::new(),
        values: 0,
        has_acted: false,
    };
    head.body.each_binder(&mut |var| _ = hoister.varying.insert(var));
    hoister.prefix(&mut head.body);
    let tests: Vec<_> = hoister.hoisted.iter().filter_map(flatness_test).filter(|_| length <= LONGEST_COPY).collect();
    block.statements.extend(hoister.hoisted);
    if tests.is_empty() {
        return changed;
    }
    let other = supply.label();
    let all_flat = tests.into_iter().rfold(Block::from(block.end.clone()), |inner, test| {
        End::branch(test, inner, End::jump(other, &[]).into()).into()
    });
    block.statements.push(Statement::new(&[], Op::Join(other, Box::new(all_flat)), Span::default()));
    true
}

/// The number of statements in a body that has no calls, functions, handlers or loops.
fn length_if_simple(body: &Block) -> Option<usize> {
    let mut length = Some(body.statements.len()).filter(|_| {
        !matches!(body.end, End::Loop(_))
            && body.statements.iter().all(|s| matches!(s.op, Op::Primitive(..) | Op::Join(..)))
    });
    body.blocks(&mut |inner| length = length.and_then(|length| Some(length + length_if_simple(inner)?)));
    length
}

fn flatness_test(statement: &Statement) -> Option<Atom> {
    let Op::Primitive(Primitive::IntCompare(Comparison::Equal), operands) = &statement.op else { return None };
    (operands[1] == Atom::Int(FLOAT_ARRAY_TAG)).then(|| statement.results[0].into())
}

struct Hoister {
    varying: FxHashSet<Var>,
    hoisted: Vec<Statement>,
    /// How many of those have a result.
    values: usize,
    /// Whether the turn may have written or raised by now, other than in a bounds check.
    has_acted: bool,
}

impl Hoister {
    /// Takes the invariant statements from the part of a block that is certain to run.
    fn prefix(&mut self, block: &mut Block) {
        let mut is_certain = true;
        for mut statement in take(&mut block.statements) {
            match &mut statement.op {
                Op::Primitive(primitive, operands) if is_certain && self.moves(*primitive, operands) => {
                    statement.results.iter().for_each(|result| _ = self.varying.remove(result));
                    self.values += statement.results.len();
                    self.hoisted.push(statement);
                    continue;
                }
                Op::Join(label, body) if is_certain => {
                    pannier_base::deep(|| self.prefix(body));
                    is_certain = only_reaches(body, *label);
                    body.each_block(&mut |inner| self.has_acted |= inner.statements.iter().any(acts));
                }
                _ => {}
            }
            self.has_acted |= acts(&statement);
            block.statements.push(statement);
        }
    }

    fn moves(&self, primitive: Primitive, operands: &[Atom]) -> bool {
        let is_invariant = |operand: &Atom| operand.as_var().is_none_or(|var| !self.varying.contains(&var));
        let is_movable = match primitive {
            Primitive::CheckBound => !self.has_acted,
            _ => primitive.effect() == Effect::Pure && self.values < MOST_HOISTED,
        };
        is_movable && operands.iter().all(is_invariant)
    }
}

fn acts(statement: &Statement) -> bool {
    matches!(statement.op, Op::Primitive(it, _) if it.effect() == Effect::Acts && it != Primitive::CheckBound)
}

fn only_reaches(body: &Block, label: Label) -> bool {
    let mut only = true;
    body.each_block(&mut |block| {
        only &= matches!(block.end, End::If(..)) || matches!(block.end, End::Jump(to, _) if to == label)
    });
    only
}
