//! Removes the bounds checks that cannot fail.
//!
//! The walk keeps the inequalities that hold where it is: from branches, from checks that have passed, from additions
//! that cannot wrap, and from loops that step an index by one. A check goes if a short chain of them proves it.

use pannier_base::deep;
use rustc_hash::FxHashMap;

use crate::ir::{Atom, Block, Comparison, End, IntOp, Label, Loop, Op, Primitive, Statement};
use crate::program::Program;

const MAX_INT: i64 = (1 << 62) - 1;
const MIN_INT: i64 = -MAX_INT - 1;
/// No array or string is longer.
const MAX_LENGTH: i64 = 1 << 57;
/// A proof uses at most this many inequalities, from among this many of the latest.
const LONGEST_CHAIN: u32 = 4;
const WINDOW: usize = 48;

pub(super) fn run(program: &mut Program) -> bool {
    let mut prover = Prover::default();
    let mut has_checks = false;
    program.body.each_statement(&mut |Statement { results, op, .. }| match op {
        Op::Primitive(Primitive::CheckBound, _) => has_checks = true,
        Op::Primitive(primitive @ (Primitive::IntCompare(_) | Primitive::Int(IntOp::Add | IntOp::Sub)), operands) => {
            prover.definitions.insert(results[0].into(), (*primitive, operands[0], operands[1]));
        }
        _ => {}
    });
    if has_checks {
        prover.block(&mut program.body);
    }
    prover.changed
}

/// `low + gap <= high`, over the mathematical integers.
#[derive(Clone, Copy)]
struct Inequality {
    low: Atom,
    gap: i128,
    high: Atom,
}

/// A comparison that holds, and its operands.
type Condition = (Comparison, Atom, Atom);

#[derive(Default)]
struct Prover {
    definitions: FxHashMap<Atom, (Primitive, Atom, Atom)>,
    known: Vec<Inequality>,
    changed: bool,
}

/// `b - a`, if that is plain to see.
fn distance(a: Atom, b: Atom) -> Option<i128> {
    match (a, b) {
        (Atom::Int(a), Atom::Int(b)) => Some(i128::from(b) - i128::from(a)),
        _ => (a == b).then_some(0),
    }
}

fn negated(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Equal => Comparison::NotEqual,
        Comparison::NotEqual => Comparison::Equal,
        Comparison::Less => Comparison::GreaterEqual,
        Comparison::LessEqual => Comparison::Greater,
        Comparison::Greater => Comparison::LessEqual,
        Comparison::GreaterEqual => Comparison::Less,
    }
}

fn inequality((comparison, a, b): Condition) -> Option<Inequality> {
    let (low, gap, high) = match comparison {
        Comparison::Less => (a, 1, b),
        Comparison::LessEqual => (a, 0, b),
        Comparison::Greater => (b, 1, a),
        Comparison::GreaterEqual => (b, 0, a),
        Comparison::Equal | Comparison::NotEqual => return None,
    };
    Some(Inequality { low, gap, high })
}

impl Prover {
    fn assume(&mut self, low: Atom, gap: i64, high: Atom) {
        self.known.push(Inequality { low, gap: gap.into(), high });
    }

    fn proves(&self, low: Atom, gap: i64, high: Atom) -> bool {
        self.chain(low, gap.into(), high, LONGEST_CHAIN)
    }

    fn chain(&self, low: Atom, gap: i128, high: Atom, length: u32) -> bool {
        let is_extreme = low == Atom::Int(MIN_INT) || high == Atom::Int(MAX_INT);
        if distance(low, high).or(is_extreme.then_some(0)).is_some_and(|distance| gap <= distance) {
            return true;
        }
        // From a constant every constant bound is a possible step, so there the search starts from the other end.
        let step = |known: &Inequality| match low {
            Atom::Int(_) => {
                known.high == high && high.as_var().is_some() && self.chain(low, gap - known.gap, known.low, length - 1)
            }
            _ => known.low == low && self.chain(known.high, gap - known.gap, high, length - 1),
        };
        length > 0 && self.known.iter().rev().take(WINDOW).any(step)
    }

    /// The operand and the constant that `sum` adds to it.
    fn offset(&self, sum: Atom) -> Option<(Atom, i64)> {
        match *self.definitions.get(&sum)? {
            (Primitive::Int(IntOp::Add), base, Atom::Int(step))
            | (Primitive::Int(IntOp::Add), Atom::Int(step), base) => Some((base, step)),
            (Primitive::Int(IntOp::Sub), base, Atom::Int(step)) => Some((base, -step)),
            _ => None,
        }
    }

    /// What holds in the first and in the second arm of a branch.
    fn conditions(&self, test: Atom) -> [Option<Condition>; 2] {
        match self.definitions.get(&test) {
            Some(&(Primitive::IntCompare(comparison), a, b)) => {
                [Some((comparison, a, b)), Some((negated(comparison), a, b))]
            }
            _ => [None, None],
        }
    }

    /// Learns from a primitive, and tells whether it must stay.
    fn primitive(&mut self, primitive: Primitive, operands: &[Atom], result: Atom) -> bool {
        const ZERO: Atom = Atom::Int(0);
        match (primitive, operands) {
            (Primitive::CheckBound, &[index, length]) => {
                if self.proves(ZERO, 0, index) && self.proves(index, 1, length) {
                    self.changed = true;
                    return false;
                }
                self.assume(ZERO, 0, index);
                self.assume(index, 1, length);
            }
            (Primitive::BigarrayDimension(_), _) => self.assume(ZERO, 0, result),
            (Primitive::ArrayLength | Primitive::BytesLength, _) => {
                self.assume(ZERO, 0, result);
                self.assume(result, 0, Atom::Int(MAX_LENGTH));
            }
            (Primitive::Int(IntOp::And), &[_, mask @ Atom::Int(0..)]) => {
                self.assume(ZERO, 0, result);
                self.assume(result, 0, mask);
            }
            _ => {
                let fits = |&(base, step): &(Atom, i64)| match step {
                    0.. => self.proves(base, step, Atom::Int(MAX_INT)),
                    _ => self.proves(Atom::Int(MIN_INT), -step, base),
                };
                if let Some((base, step)) = self.offset(result).filter(fits) {
                    self.assume(base, step, result);
                    self.assume(result, -step, base);
                }
            }
        }
        true
    }

    fn block(&mut self, block: &mut Block) {
        let outer = self.known.len();
        block.statements.retain_mut(|Statement { results, op, .. }| {
            op.blocks_mut(&mut |inner| self.block(inner));
            let Op::Primitive(primitive, operands) = op else { return true };
            self.primitive(*primitive, operands, results.first().map_or(Atom::UNIT, |&result| result.into()))
        });
        match &mut block.end {
            End::If(test, arms) => {
                for (condition, arm) in self.conditions(*test).into_iter().zip(arms.iter_mut()) {
                    let before = self.known.len();
                    self.known.extend(condition.and_then(inequality));
                    deep(|| self.block(arm));
                    self.known.truncate(before);
                }
            }
            end => {
                if let End::Loop(cycle) = end {
                    self.induct(cycle);
                }
                end.blocks_mut(&mut |inner| self.block(inner));
            }
        }
        self.known.truncate(outer);
    }

    /// Bounds each parameter of a simple loop that only ever steps by one, in one direction, without wrapping.
    fn induct(&mut self, cycle: &Loop) {
        let ([head], [], End::Jump(entered, initial)) =
            (&cycle.heads[..], &cycle.entry.statements[..], &cycle.entry.end)
        else {
            return;
        };
        if *entered != head.label {
            return;
        }
        let mut turns = Vec::new();
        self.turns(&head.body, head.label, &mut Vec::new(), &mut turns);
        for (position, (parameter, &first)) in head.parameters.iter().zip(initial).enumerate() {
            let index = Atom::Var(*parameter);
            let steps: Vec<_> = turns.iter().filter(|turn| turn.arguments[position] != index).collect();
            for direction in [1, -1] {
                if steps.is_empty()
                    || steps.iter().any(|turn| self.offset(turn.arguments[position]) != Some((index, direction)))
                {
                    continue;
                }
                let ordered = |a, b| if direction == 1 { (a, b) } else { (b, a) };
                let last = steps[0].last(index).filter(|&last| {
                    let (low, high) = ordered(first, last);
                    steps.iter().all(|turn| turn.last(index) == Some(last))
                        && self.proves(low, 0, high)
                        && is_before(last, head.label)
                });
                if let Some((low, high)) = last.map(|last| ordered(index, last)) {
                    self.assume(low, 0, high);
                }
                if last.is_some() || steps.iter().all(|turn| turn.has_room(index, direction)) {
                    let (low, high) = ordered(first, index);
                    self.assume(low, 0, high);
                }
            }
        }
    }

    /// Collects the jumps back to `head`.
    fn turns(&self, block: &Block, head: Label, path: &mut Vec<Condition>, turns: &mut Vec<Turn>) {
        for statement in block.statements.iter().filter(|statement| !matches!(statement.op, Op::Functions(_))) {
            statement.op.blocks(&mut |inner| self.turns(inner, head, path, turns));
        }
        match &block.end {
            End::Jump(label, arguments) if *label == head => {
                turns.push(Turn {
                    arguments: arguments.to_vec(),
                    path: path.iter().rev().take(WINDOW).copied().collect(),
                });
            }
            End::If(test, arms) => {
                for (condition, arm) in self.conditions(*test).into_iter().zip(arms.iter()) {
                    let before = path.len();
                    path.extend(condition);
                    deep(|| self.turns(arm, head, path, turns));
                    path.truncate(before);
                }
            }
            end => end.blocks(&mut |inner| self.turns(inner, head, path, turns)),
        }
    }
}

/// The simplifier numbers in order, so a variable with a lower number than a loop's label is bound before the loop.
fn is_before(operand: Atom, head: Label) -> bool {
    operand.as_var().is_none_or(|var| var.id < head.0)
}

/// A jump back to a loop's head, and the conditions under which it is taken.
struct Turn {
    arguments: Vec<Atom>,
    path: Vec<Condition>,
}

impl Turn {
    /// A value that `index` has not reached.
    fn last(&self, index: Atom) -> Option<Atom> {
        self.path.iter().find_map(|&(comparison, a, b)| (comparison == Comparison::NotEqual && a == index).then_some(b))
    }

    /// Whether `index` can take a step without wrapping.
    fn has_room(&self, index: Atom, direction: i64) -> bool {
        self.path.iter().filter_map(|&condition| inequality(condition)).any(|Inequality { low, gap, high }| {
            match direction {
                1 => low == index && gap == 1,
                _ => high == index && (gap == 1 || matches!(low, Atom::Int(bound) if bound > MIN_INT)),
            }
        })
    }
}
