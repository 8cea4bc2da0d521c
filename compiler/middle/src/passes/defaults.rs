//! Chooses the defaults of optional arguments in the caller, which then allocates no `Some`.
//!
//! A static function that starts with such choices becomes a wrapper, which is always inlined, around a worker that takes
//! the chosen values.

use rustc_hash::FxHashMap;

use crate::ir::{Atom, Block, Call, End, Function, FunctionKind, Inline, Op, Primitive, Statement, Var, atoms};
use crate::program::Program;
use crate::template::{SMALL, is_inlined, size};

pub(super) fn run(program: &mut Program) -> bool {
    let Program { body, supply, symbols, knowledge, .. } = program;
    let uses = body.use_counts(supply.bound());
    body.split_statics(&mut |function| {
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
