//! `external`s: the `%` primitives that the compiler implements, and calls of C functions.

mod bigarray;
mod catalogue;
mod expand;
mod location;

use pannier_base::{Diagnostic, Span};
use pannier_typing::tree::{self, Expr, ExprKind, Tag, Type, ValueKind};

use super::expression::{effect, right_to_left};
use super::flow::{self, Next};
use super::{Context, function};
use crate::ir::{Atom, End, Foreign, FunctionKind, Number, Passing, Repr, Trace};
use catalogue::Operation;

/// If the primitive only raises its one argument, what that does to the backtrace.
pub fn raises(name: &str) -> Option<Trace> {
    match name {
        "%raise" => Some(Trace::Start),
        "%reraise" => Some(Trace::Continue),
        "%raise_notrace" => Some(Trace::Keep),
        _ => None,
    }
}

/// An `external` of type `ty` with exactly its arguments.
pub fn applied<'t>(cx: &mut Context<'t>, external: &tree::Primitive, ty: Type, arguments: &[&'t Expr]) -> Atom {
    let kinds = cx.typed.kinds.of_primitive(ty);
    let mut short_circuit = |decisive, operands| {
        cx.joined(Repr::Int, |cx, label| flow::short_circuit(cx, decisive, operands, Next::Jump(label)))
    };
    let kinds = match (external.name.as_str(), arguments) {
        ("%sequand", &[left, right]) => return short_circuit(false, [left, right]),
        ("%sequor", &[left, right]) => return short_circuit(true, [left, right]),
        ("%ignore", &[operand]) => {
            effect(cx, operand);
            return Atom::UNIT;
        }
        // Only that very immediate is equal to a constant constructor.
        ("%equal" | "%notequal", _) if arguments.iter().any(|it| is_constant_constructor(it)) => {
            &[ValueKind::Immediate]
        }
        _ => kinds,
    };
    let operands = right_to_left(cx, arguments.iter().copied());
    on_operands(cx, external, kinds, &operands)
}

/// An `external` of type `ty` as a value.
pub fn unapplied(cx: &mut Context<'_>, external: &tree::Primitive, ty: Type) -> Atom {
    let kinds = cx.typed.kinds.of_primitive(ty);
    if external.parameters.is_empty() {
        return on_operands(cx, external, kinds, &[]);
    }
    let name = (external.name.trim_start_matches('%').into(), FunctionKind::Plain);
    function::made(cx, name, external.parameters.len(), |cx, operands| match (external.name.as_str(), operands) {
        ("%apply", &[function, argument]) | ("%revapply", &[argument, function]) => {
            End::TailCall(crate::ir::Call::new(function, &[argument]), cx.ir.span)
        }
        _ => End::value(on_operands(cx, external, kinds, operands)),
    })
}

fn is_constant_constructor(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Construct(used, _) => matches!(used.constructor.tag, Tag::Constant(_)),
        kind => matches!(kind, ExprKind::Variant(_, None)),
    }
}

/// The operation of a `%` primitive, or what is wrong with its declaration.
fn operation(name: &str, given: usize) -> Result<Operation, String> {
    match catalogue::builtin(&name[1..]) {
        Some((operation @ Operation::Unsupported(_), _)) => Ok(operation),
        Some((operation @ Operation::Location(_), _)) if given <= 1 => Ok(operation),
        Some((operation, arity)) if arity == given => Ok(operation),
        Some((_, arity)) => Err(format!(
            "This type has the wrong number of arguments for \"{name}\": it takes {arity}, and its type says {given}."
        )),
        None => Err(format!("The compiler has no primitive \"{name}\".")),
    }
}

/// The error for a declaration of a `%` primitive that does not exist, or not with that many arguments.
pub fn check_declaration(external: &tree::Primitive, span: Span) -> Option<Diagnostic> {
    let problem =
        external.name.starts_with('%').then(|| operation(&external.name, external.parameters.len()))?.err()?;
    Some(Diagnostic::error(span, problem))
}

fn on_operands(cx: &mut Context<'_>, external: &tree::Primitive, kinds: &[ValueKind], operands: &[Atom]) -> Atom {
    let name = external.name;
    if !name.starts_with('%') {
        return foreign(cx, external, operands);
    }
    let problem = match operation(&name, operands.len()) {
        Ok(Operation::Unsupported(what)) => format!("The primitive {name} needs {what}, which is unsupported."),
        Ok(operation) => return expand::expand(cx, operation, kinds, operands),
        Err(problem) => problem,
    };
    cx.diagnostics.push(Diagnostic::error(cx.ir.span, problem));
    Atom::UNIT
}

fn foreign(cx: &mut Context<'_>, external: &tree::Primitive, operands: &[Atom]) -> Atom {
    if let Some((operation, _)) = catalogue::foreign(&external.name).filter(|&(_, arity)| arity == operands.len()) {
        return expand::expand(cx, operation, &[], operands);
    }
    let passing = |declared: tree::Passing| match declared {
        tree::Passing::Value => Passing::Value,
        tree::Passing::Untagged => Passing::Untagged,
        tree::Passing::Float => Passing::Unboxed(Number::Float),
        tree::Passing::Int32 => Passing::Unboxed(Number::Int32),
        tree::Passing::Int64 => Passing::Unboxed(Number::Int64),
        tree::Passing::Nativeint => Passing::Unboxed(Number::Nativeint),
    };
    let arguments: Vec<_> = operands.iter().zip(&external.parameters).map(|(&it, &how)| (it, passing(how))).collect();
    cx.ir.foreign(
        Foreign { name: external.native_name, no_alloc: external.noalloc },
        &arguments,
        passing(external.result),
    )
}
