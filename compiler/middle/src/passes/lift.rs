//! Gives a local function that is only ever called its free variables as parameters. It then needs no closure, and
//! the simplifier makes it static. It becomes a worker, and so does a static function whose closure nothing names.
//!
//! A function keeps its closure if it calls a free variable or is in a functor, because a later copy of the
//! enclosing code may learn what that variable is.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::closed::Contents;
use crate::ir::{Atom, Block, Call, Callee, End, Function, FunctionKind, Op, Statement, Supply, Var, atoms};
use crate::program::Program;

/// Beyond this, passing them costs more than a closure does.
const MOST_PARAMETERS: usize = 8;

pub(super) fn run(program: &mut Program) -> bool {
    promote_statics(program);
    let mut other_uses = program.body.use_counts(program.supply.bound());
    program.body.each_block(&mut |block| {
        block.calls(&mut |call| {
            if let Callee::Direct { closure: Some(Atom::Var(function)), .. } = call.callee {
                other_uses[function.index()] -= 1;
            }
        });
    });
    let mut lifter = Lifter { other_uses, supply: &mut program.supply, lifted: FxHashMap::default() };
    lifter.block(&mut program.body);
    !lifter.lifted.is_empty()
}

fn promote_statics(Program { body, exports, knowledge, .. }: &mut Program) {
    let (mut pending, mut named) = (Vec::new(), FxHashSet::default());
    body.each_operand(&mut |operand| pending.extend(operand.symbol()));
    exports.each_mut(|_, value| pending.extend(value.symbol()));
    while let Some(symbol) = pending.pop() {
        if knowledge.owns(symbol)
            && named.insert(symbol)
            && let Some(Contents::Block(_, fields)) = knowledge.data(symbol)
        {
            pending.extend(fields.iter().filter_map(|field| field.symbol()));
        }
    }
    for Statement { results, op, .. } in &mut body.statements {
        let (Op::Functions(group), []) = (op, &results[..]) else { continue };
        for function in group.iter_mut().filter(|function| function.kind == FunctionKind::Plain && !function.tupled) {
            if !named.contains(&function.code) {
                function.kind = FunctionKind::Worker;
            }
        }
    }
}

struct Lifter<'a> {
    /// How often each variable is used other than by a direct call.
    other_uses: Vec<u32>,
    supply: &'a mut Supply,
    /// The arguments that each lifted function now takes after its own.
    lifted: FxHashMap<Var, Vec<Var>>,
}

impl Lifter<'_> {
    fn block(&mut self, block: &mut Block) {
        for Statement { results, op, .. } in &mut block.statements {
            match op {
                Op::Functions(group) => pannier_base::deep(|| self.group(results, group)),
                Op::Call(call) => self.call(call),
                _ => op.blocks_mut(&mut |inner| self.block(inner)),
            }
        }
        if let End::TailCall(call, _) = &mut block.end {
            self.call(call);
        }
        block.end.blocks_mut(&mut |inner| self.block(inner));
    }

    fn call(&self, call: &mut Call) {
        let function = call.callee.function();
        if let Some(extra) = function.as_var().and_then(|function| self.lifted.get(&function)) {
            call.callee = Callee::Value(function);
            call.arguments.extend(atoms(extra));
        }
    }

    fn group(&mut self, names: &[Var], group: &mut [Function]) {
        if group.iter().any(|function| matches!(function.kind, FunctionKind::Functor | FunctionKind::Instantiator)) {
            return;
        }
        let free = self.liftable(names, group);
        self.lifted.extend(free.iter().flat_map(|free| names.iter().map(|&name| (name, free.clone()))));
        for function in group {
            self.block(&mut function.body);
            let Some(free) = &free else { continue };
            let added: Vec<_> = free.iter().map(|var| self.supply.var(var.repr)).collect();
            function.body.each_operand_mut(&mut |operand| {
                if let Some(position) = free.iter().position(|&var| *operand == var.into()) {
                    *operand = added[position].into();
                }
            });
            function.parameters.extend(added);
            (function.kind, function.tupled) = (FunctionKind::Worker, false);
        }
    }

    /// The free variables of a group that is worth lifting.
    fn liftable(&self, names: &[Var], group: &[Function]) -> Option<Vec<Var>> {
        if names.is_empty() || names.iter().any(|name| self.other_uses[name.index()] != 0) {
            return None;
        }
        let mut bound: FxHashSet<_> = names.iter().copied().collect();
        let (mut free, mut calls_free) = (Vec::new(), false);
        for function in group {
            bound.extend(&function.parameters);
            function.body.each_binder(&mut |var| _ = bound.insert(var));
            let outside = |operand: Atom| operand.as_var().filter(|var| !bound.contains(var));
            function.body.each_operand(&mut |&operand| {
                if let Some(var) = outside(operand) {
                    free.extend(self.lifted.get(&var).map_or(&[var][..], Vec::as_slice));
                }
            });
            function.body.each_block(&mut |block| {
                block.calls(&mut |call| {
                    calls_free |= outside(call.callee.function()).is_some_and(|f| !self.lifted.contains_key(&f))
                });
            });
        }
        free.sort_unstable_by_key(|var: &Var| var.id);
        free.dedup();
        let fits = group.iter().all(|function| function.parameters.len() + free.len() <= MOST_PARAMETERS);
        (fits && !calls_free).then_some(free)
    }
}
