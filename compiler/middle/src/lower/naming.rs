//! The statements that name the source's variables for a debugger. Each has the span in which its variable is in scope.

use cranelift_entity::{EntityRef, SecondaryMap};
use pannier_typing::tree::{Pattern, VarId};

use super::Context;
use crate::ir::{Block, End, Link, Naming, Op, Role, Statement};

#[derive(Default)]
pub struct Named {
    /// When each local variable was named, counting from 1.
    order: SecondaryMap<VarId, u32>,
    count: u32,
    /// Those that the open functions use, with repetitions.
    used: Vec<VarId>,
}

impl Named {
    pub fn note_use(&mut self, variable: VarId) {
        if self.order[variable] > 0 {
            self.used.push(variable);
        }
    }
}

fn op(cx: &Context<'_>, variable: VarId, role: Role) -> Option<Op> {
    let (name, outline) = (cx.name(variable), cx.typed.variables[variable].outline?);
    let naming = Naming { variable: variable.index() as u32, name, outline, role, link: Link::Value };
    Some(Op::Name(naming, cx.variable(variable)))
}

/// Names a variable that has just been bound, and whose scope is the current place.
pub fn variable(cx: &mut Context<'_>, variable: VarId, role: Role) {
    let Some(op) = cx.options.names_variables.then(|| op(cx, variable, role)).flatten() else { return };
    cx.ir.push(&[], op);
    if role != Role::Global {
        cx.named.count += 1;
        cx.named.order[variable] = cx.named.count;
    }
}

pub fn pattern(cx: &mut Context<'_>, pattern: &Pattern, role: Role) {
    if cx.options.names_variables {
        pattern.for_each_variable(&mut |bound| variable(cx, bound, role));
    }
}

/// The body of a function, in which the variables that it captures are named after its parameters.
pub fn function_body<'t>(cx: &mut Context<'t>, fill: impl FnOnce(&mut Context<'t>) -> End) -> Block {
    let (outer, first_use) = (cx.named.count, cx.named.used.len());
    let mut body = cx.block(fill);
    let mut captured = cx.named.used.split_off(first_use);
    captured.retain(|&used| cx.named.order[used] <= outer);
    captured.sort_unstable();
    captured.dedup();
    if !captured.is_empty() {
        let is_parameter = |it: &Statement| matches!(it.op, Op::Name(Naming { role: Role::Parameter, .. }, _));
        let start = body.statements.iter().rposition(is_parameter).map_or(0, |last| last + 1);
        let names = captured.iter().filter_map(|&used| op(cx, used, Role::Captured));
        body.statements.splice(start..start, names.map(|op| Statement::new(&[], op, cx.ir.span)));
        cx.named.used.extend(captured);
    }
    body
}
