//! Moves an allocation into the branches that use it, so that a loop boxes its accumulator only on the way out.
//!
//! A box is copied to each use. A block has an identity, so it moves only if it has one use. Nothing moves into a
//! loop or a function. The originals stay, for `prune` to remove.

use std::mem::{replace, take};

use rustc_hash::FxHashMap;

use crate::ir::{Atom, Block, BlockKind, End, Op, Primitive, Statement, Supply, Var};
use crate::program::Program;

pub(super) fn run(program: &mut Program) -> bool {
    let mut census = Census::default();
    census.block(&program.body, 0);
    census.candidates.retain(|_, candidate| candidate.used);
    if census.candidates.is_empty() {
        return false;
    }
    let (candidates, supply) = (census.candidates, &mut program.supply);
    Mover { candidates, supply, copies: FxHashMap::default(), log: Vec::new() }.block(&mut program.body);
    true
}

struct Candidate {
    statement: Statement,
    block: u32,
    /// The innermost loop head or function.
    region: u32,
    used: bool,
}

#[derive(Default)]
struct Census {
    candidates: FxHashMap<Var, Candidate>,
    blocks: u32,
}

impl Census {
    fn used(&mut self, operand: &Atom, block: u32, region: u32) {
        let Some((var, candidate)) = operand.as_var().and_then(|var| Some((var, self.candidates.get_mut(&var)?)))
        else {
            return;
        };
        let is_box = matches!(candidate.statement.op, Op::Primitive(Primitive::Box(_), _));
        if (replace(&mut candidate.used, true) && !is_box) || candidate.block == block || candidate.region != region {
            self.candidates.remove(&var);
        }
    }

    fn region(&mut self, body: &Block) {
        self.block(body, self.blocks + 1);
    }

    fn block(&mut self, body: &Block, region: u32) {
        self.blocks += 1;
        let block = self.blocks;
        for statement in &body.statements {
            statement.op.operands(&mut |operand| self.used(operand, block, region));
            match &statement.op {
                Op::Primitive(Primitive::Box(_) | Primitive::Alloc(_, BlockKind::Immutable), _) => {
                    let candidate = Candidate { statement: statement.clone(), block, region, used: false };
                    self.candidates.insert(statement.results[0], candidate);
                }
                op @ Op::Functions(_) => op.blocks(&mut |inner| self.region(inner)),
                op => op.blocks(&mut |inner| self.block(inner, region)),
            }
        }
        body.end.operands(&mut |operand| self.used(operand, block, region));
        match &body.end {
            End::Loop(cycle) => pannier_base::deep(|| {
                self.block(&cycle.entry, region);
                cycle.heads.iter().for_each(|head| self.region(&head.body));
            }),
            end => end.blocks(&mut |inner| self.block(inner, region)),
        }
    }
}

struct Mover<'a> {
    candidates: FxHashMap<Var, Candidate>,
    supply: &'a mut Supply,
    /// The copies that are in scope, and the order in which they were made.
    copies: FxHashMap<Var, Var>,
    log: Vec<Var>,
}

impl Mover<'_> {
    fn provide(&mut self, operand: &mut Atom, code: &mut Vec<Statement>) {
        let Some((var, candidate)) = operand.as_var().and_then(|var| Some((var, self.candidates.get(&var)?))) else {
            return;
        };
        if !self.copies.contains_key(&var) {
            let Statement { mut op, span, .. } = candidate.statement.clone();
            op.operands_mut(&mut |field| self.provide(field, code));
            let copy = self.supply.var(var.repr);
            code.push(Statement::new(&[copy], op, span));
            self.copies.insert(var, copy);
            self.log.push(var);
        }
        *operand = self.copies[&var].into();
    }

    fn block(&mut self, block: &mut Block) {
        let start = self.log.len();
        for mut statement in take(&mut block.statements) {
            statement.op.operands_mut(&mut |operand| self.provide(operand, &mut block.statements));
            statement.op.blocks_mut(&mut |inner| self.block(inner));
            block.statements.push(statement);
        }
        block.end.operands_mut(&mut |operand| self.provide(operand, &mut block.statements));
        block.end.blocks_mut(&mut |inner| self.block(inner));
        for var in self.log.drain(start..) {
            self.copies.remove(&var);
        }
    }
}
