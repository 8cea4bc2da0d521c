//! Tells the loops that are sure to end soon, and so need no poll.
//!
//! It runs a loop on the integers that are known from its entry, and takes both ways wherever a test is unknown.

use rustc_hash::FxHashMap;

use super::{Atom, Block, Comparison, End, IntOp, Label, Loop, Op, Primitive, Var};

/// The most statements and branches that a short loop runs in all.
const MOST_STEPS: usize = 4096;

/// Integers, where they are known.
type Arguments = Vec<Option<i64>>;

impl Loop {
    pub fn is_short(&self) -> bool {
        let ([head], End::Jump(entered, first)) = (&self.heads[..], &self.entry.end) else { return false };
        let mut run = Run { head: head.label, known: FxHashMap::default(), next: None, has_decided: false, steps: 0 };
        run.next = Some(first.iter().map(|&argument| run.value(argument)).collect());
        if *entered != head.label || !self.entry.statements.is_empty() {
            return false;
        }
        while let Some(arguments) = run.next.take() {
            run.known.clear();
            run.known.extend(head.parameters.iter().zip(arguments).filter_map(|(&var, value)| Some((var, value?))));
            run.has_decided = false;
            if run.known.is_empty() || run.block(&head.body).is_none() || !run.has_decided {
                return false;
            }
        }
        true
    }
}

struct Run {
    head: Label,
    known: FxHashMap<Var, i64>,
    /// What all the jumps to the next turn agree on.
    next: Option<Arguments>,
    /// Whether a known integer has decided a branch of this turn. If none has, none is likely to end the loop.
    has_decided: bool,
    steps: usize,
}

impl Run {
    fn value(&self, atom: Atom) -> Option<i64> {
        if let Atom::Int(n) = atom { Some(n) } else { self.known.get(&atom.as_var()?).copied() }
    }

    fn compute(&self, primitive: Primitive, operands: &[Atom]) -> Option<i64> {
        let (a, b) = (self.value(*operands.first()?)?, self.value(*operands.get(1)?)?);
        let result = match primitive {
            Primitive::Int(IntOp::Add) => a + b,
            Primitive::Int(IntOp::Sub) => a - b,
            Primitive::IntCompare(Comparison::Equal) => (a == b).into(),
            Primitive::IntCompare(Comparison::NotEqual) => (a != b).into(),
            Primitive::IntCompare(Comparison::Less) => (a < b).into(),
            Primitive::IntCompare(Comparison::LessEqual) => (a <= b).into(),
            Primitive::IntCompare(Comparison::Greater) => (a > b).into(),
            Primitive::IntCompare(Comparison::GreaterEqual) => (a >= b).into(),
            _ => return None,
        };
        Some(result << 1 >> 1)
    }

    /// It fails on anything that may take long.
    fn block(&mut self, block: &Block) -> Option<()> {
        let statements = || block.statements.iter().filter(|statement| !statement.op.is_name());
        self.steps += statements().count() + 1;
        (self.steps <= MOST_STEPS).then_some(())?;
        for statement in statements() {
            match &statement.op {
                Op::Primitive(primitive, operands) => {
                    let result = statement.results.first().copied().zip(self.compute(*primitive, operands));
                    self.known.extend(result);
                }
                Op::Join(_, body) => pannier_base::deep(|| self.block(body))?,
                _ => return None,
            }
        }
        match &block.end {
            End::Jump(label, arguments) if *label == self.head => {
                let earlier = self.next.take();
                let agreed = |(index, &argument): (usize, &Atom)| {
                    self.value(argument).filter(|&n| earlier.as_ref().is_none_or(|earlier| earlier[index] == Some(n)))
                };
                self.next = Some(arguments.iter().enumerate().map(agreed).collect());
                Some(())
            }
            End::If(test, arms) if let Some(test) = self.value(*test) => {
                self.has_decided = true;
                pannier_base::deep(|| self.block(&arms[usize::from(test == 0)]))
            }
            End::Loop(_) => None,
            end => {
                let mut outcome = Some(());
                end.blocks(&mut |arm| outcome = outcome.and_then(|()| pannier_base::deep(|| self.block(arm))));
                outcome
            }
        }
    }
}
