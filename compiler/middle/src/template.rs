//! Measures a function, and decides whether callers are offered its body.

use std::sync::Arc;

use pannier_base::deep;

use crate::ir::{Atom, Block, Call, Callee, End, Function, FunctionKind, Inline, Op, Primitive, Statement, Symbol};
use crate::knowledge::Knowledge;
use crate::summary::Template;

/// Sizes count statements and branches. A body up to this size is about as long as a call of it.
pub(crate) const TINY: u32 = 5;
/// The size of a direct call.
pub(crate) const CALL: u32 = 2;
/// Inlined at any call that may run often.
pub(crate) const SMALL: u32 = 12;
/// Inlined where an argument is a constant or a block of known fields.
pub(crate) const MEDIUM: u32 = 30;
/// Copied for a known function that it calls.
pub(crate) const LARGE: u32 = 160;
const ON_REQUEST: u32 = 1_500;
const FUNCTOR: u32 = 40_000;

/// Two sizes are in one class if no bound on inlining lies between them.
pub(crate) fn size_class(size: u32) -> usize {
    [TINY, SMALL, MEDIUM, 2 * MEDIUM, LARGE].partition_point(|&bound| bound < size)
}

/// The template of one of the functions `group`, in which it is named `itself`. `is_ahead` tells the static functions that
/// are defined after it.
pub(crate) fn template(
    function: &Function,
    itself: Atom,
    group: &[Atom],
    is_ahead: &dyn Fn(Symbol) -> bool,
    knowledge: &mut Knowledge,
) -> Option<Arc<Template>> {
    let limit = match (function.kind, function.inline) {
        // A copy of a family cannot do without one.
        (FunctionKind::Instantiator, _) => u32::MAX - CALL,
        (FunctionKind::Functor, Inline::Never) => return None,
        (FunctionKind::Functor, _) => FUNCTOR,
        (_, Inline::Always) => ON_REQUEST,
        (_, Inline::Default | Inline::Never) => LARGE,
    };
    let size = size(&function.body, limit, knowledge)?;
    let mut uses = Uses { function, itself, group, recursive: false, called: 0, invariant: u64::MAX };
    function.body.each_block(&mut |block| uses.block(block, knowledge));
    // A part that a pass has split off a recursive function comes before that function, and still names it.
    if function.inline != Inline::Always && (function.kind == FunctionKind::Worker || size > SMALL) {
        function.body.each_symbol(&mut |symbol| {
            if is_ahead(symbol) && !group.contains(&Atom::Closure(symbol)) {
                (uses.recursive, uses.invariant) = (true, 0);
            }
        });
    }
    let Uses { recursive, called, invariant, .. } = uses;
    // A larger body is only ever copied for the sake of a function that it is given.
    let useful = if recursive || function.inline == Inline::Never {
        called & invariant != 0
    } else {
        limit != LARGE || called != 0 || size <= 2 * MEDIUM
    };
    let useful = useful || function.kind == FunctionKind::Instantiator;
    useful.then(|| Arc::new(Template { function: function.clone(), size, recursive, called, invariant }))
}

/// The size of a block, if it is at most `limit`. Measuring stops there.
pub(crate) fn size(block: &Block, limit: u32, knowledge: &mut Knowledge) -> Option<u32> {
    let mut left = Some(limit);
    charge(block, &mut left, knowledge);
    Some(limit - left?)
}

/// Whether callers copy the function as it is, so that splitting it gains nothing.
pub(crate) fn is_inlined(function: &Function, knowledge: &mut Knowledge) -> bool {
    match function.inline {
        Inline::Always => true,
        Inline::Default => size(&function.body, SMALL, knowledge).is_some(),
        Inline::Never => false,
    }
}

fn charge(block: &Block, left: &mut Option<u32>, knowledge: &mut Knowledge) {
    for Statement { op, .. } in &block.statements {
        let cost = match op {
            Op::Define(..) | Op::Instance(..) | Op::Type(_) | Op::Join(..) => 0,
            Op::Primitive(Primitive::Alloc(..), fields) => 2 + fields.len() as u32 / 2,
            Op::Call(call) => call_cost(call, knowledge),
            Op::Foreign(..) => 2,
            Op::Try(_) => 8,
            Op::Functions(functions) => 6 * functions.len() as u32,
            _ => 1,
        };
        *left = left.and_then(|left| left.checked_sub(cost));
        if left.is_none() {
            return;
        }
        op.blocks(&mut |inner| charge(inner, left, knowledge));
    }
    let cost = match &block.end {
        End::TailCall(call, _) => call_cost(call, knowledge),
        End::Switch(switch) => switch.cases.len() as u32,
        End::If(..) | End::Raise(..) => 1,
        End::Loop(_) => 4,
        End::Return(_) | End::Jump(..) | End::Unreachable => 0,
    };
    *left = left.and_then(|left| left.checked_sub(cost));
    if left.is_some() {
        deep(|| block.end.blocks(&mut |inner| charge(inner, left, knowledge)));
    }
}

/// A copy of a pack copies all its members, so calling an instantiator costs its whole body.
fn call_cost(call: &Call, knowledge: &mut Knowledge) -> u32 {
    let Callee::Direct { code, .. } = call.callee else { return 3 };
    match knowledge.code(code).filter(|code| code.kind == FunctionKind::Instantiator) {
        Some(code) => code.template.as_ref().map_or(u32::MAX, |template| template.size + CALL),
        None => CALL,
    }
}

/// What a function does with itself and its parameters.
struct Uses<'a> {
    function: &'a Function,
    itself: Atom,
    group: &'a [Atom],
    recursive: bool,
    called: u64,
    invariant: u64,
}

/// The positions that a mask has room for.
pub(crate) fn bit(position: usize) -> u64 {
    1u64.checked_shl(position as u32).unwrap_or(0)
}

impl Uses<'_> {
    fn parameter(&self, atom: Atom) -> u64 {
        self.function.parameters.iter().take(64).position(|&parameter| atom == parameter.into()).map_or(0, bit)
    }

    fn block(&mut self, block: &Block, knowledge: &mut Knowledge) {
        block.calls(&mut |call| self.call(call, knowledge));
        let mut escapes = |operand: &Atom| {
            if self.group.contains(operand) {
                (self.recursive, self.invariant) = (true, 0);
            }
        };
        block.statements.iter().for_each(|statement| statement.op.operands(&mut escapes));
        block.end.operands(&mut escapes);
    }

    fn call(&mut self, call: &Call, knowledge: &mut Knowledge) {
        let function = call.callee.function();
        self.called |= self.parameter(function);
        self.recursive |= self.group.contains(&function);
        let Callee::Direct { code, .. } = call.callee else { return };
        if function == self.itself {
            let same = call.arguments.iter().zip(&self.function.parameters).map(|(&a, &b)| a == b.into());
            self.invariant &=
                same.enumerate().map(|(position, same)| if same { bit(position) } else { 0 }).sum::<u64>();
        } else if self.group.contains(&function) {
            self.invariant = 0;
        } else if let Some(template) = knowledge.code(code).and_then(|code| code.template.clone()) {
            for (position, &argument) in call.arguments.iter().enumerate() {
                if template.called & bit(position) != 0 {
                    self.called |= self.parameter(argument);
                }
            }
        }
    }
}
