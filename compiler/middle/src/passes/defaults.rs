//! Chooses the defaults of optional arguments in the caller, which then allocates no `Some`.
//!
//! A static function that starts with such choices becomes a wrapper, which is always inlined, around a worker that takes
//! the chosen values. A loop that starts with them, as a tail-recursive function does, leaves them to each jump.

use pannier_base::Span;
use rustc_hash::FxHashMap;

use crate::ir::{
    Atom, Block, Call, End, Function, FunctionKind, Inline, Label, Mutability, Op, Primitive, Repr, Statement, Supply,
    Var, atoms,
};
use crate::program::Program;
use crate::template::{SMALL, is_inlined, size};

pub(super) fn run(program: &mut Program) -> bool {
    let Program { body, supply, symbols, knowledge, .. } = program;
    let mut uses = body.use_counts(supply.bound());
    let mut changed = false;
    body.each_block_mut(&mut |block| {
        while let Some(choice) = take_choice(block, &uses) {
            choice.move_to_jumps(block, supply);
            changed = true;
        }
    });
    if changed {
        uses = body.use_counts(supply.bound());
    }
    changed
        | body.split_statics(&mut |function| {
            if function.kind != FunctionKind::Plain || function.is_checked() {
                return None;
            }
            let mut chosen = function.parameters.clone();
            let mut count = 0;
            for Statement { results, op, .. } in &function.body.statements {
                let (Op::Join(_, choice), &[value]) = (op, &results[..]) else { break };
                let option = opened(choice).filter(|option| uses[option.index()] == 2);
                let position = function.parameters.iter().position(|&parameter| Some(parameter) == option);
                let Some(position) = position.filter(|_| size(choice, SMALL, knowledge).is_some()) else { break };
                (chosen[position], count) = (value, count + 1);
            }
            if count == 0 || is_inlined(function, knowledge) {
                return None;
            }
            let code = symbols.fresh(function.code.child("given"));
            let end = End::TailCall(Call::new(Atom::Closure(code), &atoms(&chosen)), function.span);
            let mut body = Block { statements: function.body.statements.drain(..count).collect(), end };
            let mut parameters = std::mem::replace(&mut function.parameters, chosen);
            let mut renamed = FxHashMap::default();
            for var in parameters.iter_mut().chain(body.statements.iter_mut().flat_map(|join| &mut join.results)) {
                let fresh = supply.var(var.repr);
                renamed.insert(Atom::Var(std::mem::replace(var, fresh)), Atom::Var(fresh));
            }
            body.each_operand_mut(&mut |operand| *operand = *renamed.get(operand).unwrap_or(operand));
            let results = function.results.clone();
            let wrapper = Function { parameters, body, results, inline: Inline::Always, ..*function };
            (function.code, function.kind, function.tupled) = (code, FunctionKind::Worker, false);
            Some(wrapper)
        })
}

/// The choice of a constant default for a parameter of a loop.
struct Choice {
    head: Label,
    position: usize,
    default: Atom,
    repr: Repr,
}

/// Removes the choice with which the one head of the block's loop starts. The head then takes the chosen value.
fn take_choice(block: &mut Block, uses: &[u32]) -> Option<Choice> {
    let End::Loop(cycle) = &mut block.end else { return None };
    let [head] = &mut cycle.heads[..] else { return None };
    let Statement { results, op: Op::Join(label, choice), .. } = head.body.statements.first()? else { return None };
    let option = opened(choice).filter(|option| uses.get(option.index()) == Some(&2))?;
    let position = head.parameters.iter().position(|&parameter| parameter == option)?;
    let (End::If(test, arms), &[value]) = (&choice.end, &results[..]) else { return None };
    let ([], End::Jump(_, default)) = (&arms[0].statements[..], &arms[0].end) else { return None };
    let default = *default.first().filter(|it| it.as_var().is_none())?;
    let passes_on = |arm: &Block, atom| arm.end == End::jump(*label, &[atom]);
    let is_choice = *test == choice.statements[0].results[0].into()
        && passes_on(&arms[0], default)
        && passes_on(&arms[1], arms[1].statements[0].results[0].into());
    is_choice.then(|| {
        head.parameters[position] = value;
        head.body.statements.remove(0);
        Choice { head: head.label, position, default, repr: value.repr }
    })
}

impl Choice {
    fn move_to_jumps(&self, block: &mut Block, supply: &mut Supply) {
        let is_bare = matches!(&block.end, End::Loop(cycle) if cycle.entry.statements.is_empty());
        block.end.blocks_mut(&mut |inner| inner.each_local_block_mut(&mut |inner| self.precede(inner, supply)));
        // The first choice goes before the loop, where the split of the function looks for it.
        if let (End::Loop(cycle), true) = (&mut block.end, is_bare) {
            block.statements.append(&mut cycle.entry.statements);
        }
    }

    /// Makes the choice at the end of a block that jumps to the head.
    fn precede(&self, block: &mut Block, supply: &mut Supply) {
        let End::Jump(to, arguments) = &mut block.end else { return };
        if *to != self.head {
            return;
        }
        let [is_absent, given, chosen] = [Repr::Int, self.repr, self.repr].map(|repr| supply.var(repr));
        let (label, option) = (supply.label(), std::mem::replace(&mut arguments[self.position], chosen.into()));
        let on_option = |result, primitive| vec![Statement::primitive(result, primitive, &[option], Span::default())];
        let some = Block {
            statements: on_option(given, Primitive::Field(0, Mutability::Immutable)),
            end: End::jump(label, &[given.into()]),
        };
        let end = End::branch(is_absent.into(), End::jump(label, &[self.default]).into(), some);
        let choice = Block { statements: on_option(is_absent, Primitive::IsInt), end };
        block.statements.push(Statement::new(&[chosen], Op::Join(label, Box::new(choice)), Span::default()));
    }
}

/// The option that a block tests, if it takes the contents of `Some` as they are.
fn opened(choice: &Block) -> Option<Var> {
    let End::If(_, arms) = &choice.end else { return None };
    let operand = |block: &Block, is_wanted: fn(Primitive) -> bool| match &block.statements[..] {
        [Statement { op: Op::Primitive(primitive, operands), .. }] if is_wanted(*primitive) => operands[0].as_var(),
        _ => None,
    };
    let option = operand(choice, |primitive| primitive == Primitive::IsInt)?;
    operand(&arms[1], |primitive| matches!(primitive, Primitive::Field(0, _))).filter(|&read| read == option)
}
