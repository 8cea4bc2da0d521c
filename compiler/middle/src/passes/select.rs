//! Computes both arms of a small choice between integers and selects one, which no processor can mispredict.
//!
//! A choice between pointers stays a branch, so that the loads behind it can start before the test is known.

use std::mem::take;

use pannier_base::{Span, deep};
use rustc_hash::FxHashMap;

use crate::ir::{Atom, Atoms, Block, End, IntOp, Label, Op, Primitive, Repr, Statement, Supply};
use crate::program::Program;

/// In both arms together, with the selections.
const MOST_STATEMENTS: usize = 4;

pub(super) fn run(program: &mut Program) -> bool {
    Selector { supply: &mut program.supply, forwards: FxHashMap::default() }.block(&mut program.body);
    false
}

struct Selector<'a> {
    supply: &'a mut Supply,
    /// The join points that only go on, as the shared arm of an `&&` does.
    forwards: FxHashMap<Label, End>,
}

impl Selector<'_> {
    fn block(&mut self, block: &mut Block) {
        if let Some(Statement { results, op: Op::Join(label, _), .. }) = block.statements.last()
            && results.is_empty()
            && matches!(block.end, End::Jump(..) | End::Return(_))
        {
            self.forwards.insert(*label, block.end.clone());
        }
        block.blocks_mut(&mut |inner| deep(|| self.block(inner)));
        let End::If(test, arms) = &mut block.end else { return };
        let Some((label, pairs)) = self.meeting(arms) else { return };
        arms.iter_mut().for_each(|arm| block.statements.extend(take(&mut arm.statements)));
        let select = |[yes, no]: [Atom; 2]| {
            if yes == no {
                return yes;
            }
            let result = self.supply.var(if yes.repr() == no.repr() { yes.repr() } else { Repr::Value });
            block.statements.push(Statement::primitive(result, Primitive::Select, &[*test, yes, no], Span::default()));
            result.into()
        };
        let values: Atoms = pairs.into_iter().map(select).collect();
        block.end = match label {
            Some(label) => End::Jump(label, values),
            None => End::Return(values),
        };
    }

    /// Where an arm goes, which is no label if it returns, and with what.
    fn exit<'a>(&'a self, end: &'a End) -> Option<(Option<Label>, &'a Atoms)> {
        match end {
            End::Jump(label, _) if let Some(next) = self.forwards.get(label) => self.exit(next),
            End::Jump(label, values) => Some((Some(*label), values)),
            End::Return(values) => Some((None, values)),
            _ => None,
        }
    }

    /// If the arms are worth computing together, where both go and what each takes there.
    fn meeting(&self, [yes, no]: &[Block; 2]) -> Option<(Option<Label>, Vec<[Atom; 2]>)> {
        let statements = || yes.statements.iter().chain(&no.statements);
        statements().all(is_cheap).then_some(())?;
        let ((label, if_yes), (other, if_no)) = (self.exit(&yes.end)?, self.exit(&no.end)?);
        let pairs: Vec<_> = if_yes.iter().zip(if_no).map(|(&yes, &no)| [yes, no]).collect();
        let mut choices = pairs.iter().filter(|[yes, no]| yes != no);
        let is_worth = label == other
            && statements().count() + choices.clone().count() <= MOST_STATEMENTS
            && choices.all(|pair| pair.iter().any(|atom| atom.repr() == Repr::Int) && !pair.iter().any(is_loaded));
        is_worth.then_some((label, pairs))
    }
}

fn is_loaded(atom: &Atom) -> bool {
    matches!(atom, Atom::Slot(_))
}

/// Whether it takes an instruction or two, and is harmless whatever its operands hold.
fn is_cheap(statement: &Statement) -> bool {
    let Op::Primitive(primitive, operands) = &statement.op else { return false };
    let is_arithmetic = match primitive {
        Primitive::Int(op) => !matches!(op, IntOp::Div | IntOp::Rem),
        _ => matches!(primitive, Primitive::IntCompare(_) | Primitive::Not | Primitive::Select),
    };
    is_arithmetic && !operands.iter().any(is_loaded)
}
