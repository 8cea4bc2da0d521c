//! Measures before an innermost loop the arrays and strings whose bounds it checks, also where only some turns do.
//!
//! If other turns make calls, the lengths must wait in the frame, which is worth it only for those of strings.
//!
//! A value may be an array only behind a test, as under a GADT. Every block has a header, so measuring another kind is
//! harmless, and an integer is replaced by the empty block.

use pannier_base::{Span, deep};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Atom, Block, BlockKind, End, Label, Loop, Op, Primitive, Repr, Statement, Supply, Var};
use crate::program::Program;

/// More would not fit in registers.
const MOST_LENGTHS: usize = 3;

pub(super) fn run(program: &mut Program) -> bool {
    let Program { body, supply, .. } = program;
    body.each_block_mut(&mut |block| {
        if let End::Loop(cycle) = &mut block.end {
            hoist(cycle, &mut block.statements, supply);
        }
    });
    false
}

fn hoist(cycle: &mut Loop, before: &mut Vec<Statement>, supply: &mut Supply) {
    let labels = cycle.heads.iter().map(|head| head.label).collect();
    let mut survey = Survey { labels, lengths: Vec::new(), has_calls: false };
    let is_innermost = cycle.heads.iter().all(|head| survey.block(&head.body).is_some());
    survey.lengths.retain(|&(_, length, _)| !survey.has_calls || length == Primitive::BytesLength);
    if !is_innermost || survey.lengths.is_empty() {
        return;
    }
    let mut varying: FxHashSet<Var> = cycle.heads.iter().flat_map(|head| head.parameters.clone()).collect();
    for part in cycle.heads.iter().map(|head| &head.body).chain([&cycle.entry]) {
        part.each_binder(&mut |var| _ = varying.insert(var));
    }
    let (mut measured, mut replaced) = (FxHashMap::default(), FxHashMap::default());
    for (result, primitive, operand) in survey.lengths {
        let has_room = measured.len() < MOST_LENGTHS || measured.contains_key(&(primitive, operand));
        if has_room && operand.as_var().is_none_or(|var| !varying.contains(&var)) {
            let measure = || measure(primitive, operand, before, supply);
            replaced.insert(result, *measured.entry((primitive, operand)).or_insert_with(measure));
        }
    }
    for head in &mut cycle.heads {
        let is_kept = |statement: &Statement| statement.results.first().is_none_or(|it| !replaced.contains_key(it));
        head.body.each_block_mut(&mut |block| block.statements.retain(is_kept));
        head.body.each_operand_mut(&mut |operand| {
            *operand = operand.as_var().and_then(|var| replaced.get(&var).copied()).unwrap_or(*operand);
        });
    }
}

fn measure(length: Primitive, value: Atom, code: &mut Vec<Statement>, supply: &mut Supply) -> Atom {
    let mut emit = |repr, primitive, operands: &[Atom]| {
        let result = supply.var(repr);
        code.push(Statement::primitive(result, primitive, operands, Span::default()));
        Atom::Var(result)
    };
    let is_int = emit(Repr::Int, Primitive::IsInt, &[value]);
    let empty = emit(Repr::Value, Primitive::Alloc(0, BlockKind::Immutable), &[]);
    let block = emit(Repr::Value, Primitive::Select, &[is_int, empty, value]);
    emit(Repr::Int, length, &[block])
}

struct Survey {
    /// The loop's heads, and the join points inside it.
    labels: FxHashSet<Label>,
    /// Those taken on a way to another turn that has no call.
    lengths: Vec<(Var, Primitive, Atom)>,
    /// Whether some way to another turn has one.
    has_calls: bool,
}

impl Survey {
    /// Tells whether a block may lead to another turn without a call. Gives nothing if it has a loop.
    fn block(&mut self, block: &Block) -> Option<bool> {
        let outer = self.lengths.len();
        let mut goes_round = match block.end {
            End::Loop(_) => return None,
            End::Jump(label, _) => Some(self.labels.contains(&label)),
            _ => Some(false),
        };
        let mut visit = |survey: &mut Self, inner: &Block| {
            goes_round = goes_round.and_then(|so_far| Some(deep(|| survey.block(inner))? | so_far));
        };
        block.end.blocks(&mut |arm| visit(self, arm));
        for statement in &block.statements {
            if let Op::Join(label, body) = &statement.op {
                self.labels.insert(*label);
                visit(self, body);
            }
        }
        if !goes_round? {
            return Some(false);
        }
        for statement in &block.statements {
            match &statement.op {
                Op::Primitive(length @ (Primitive::ArrayLength | Primitive::BytesLength), operands) => {
                    self.lengths.push((statement.results[0], *length, operands[0]));
                }
                Op::Primitive(..) | Op::Join(..) => {}
                _ => {
                    self.lengths.truncate(outer);
                    self.has_calls = true;
                    return Some(false);
                }
            }
        }
        Some(true)
    }
}
