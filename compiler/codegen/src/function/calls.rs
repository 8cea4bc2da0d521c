//! Calls of OCaml functions, of closures and of C, and raising.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I8, I64};
use cranelift_codegen::ir::{InstBuilder, Type, Value};
use pannier_middle::ir::closed::REGISTER_ARGUMENTS;
use pannier_middle::ir::{Atom, Call, Callee, Foreign, Trace};
use pannier_runtime::layout::{WORD, closure, symbol};

use super::clif::{C, CallKind, Clif, MEMORY, OCAML, Values, offset};
use super::frame::Frame;
use crate::Options;
use crate::machine::{self, FLOAT_REGISTER_ARGUMENTS};
use crate::referent::Referent;

enum Code {
    Known(Referent),
    Computed(Value),
}

/// The code to call, and all that it takes.
fn prepare(frame: &mut Frame, call: &Call, options: Options) -> (Code, Values) {
    let mut arguments = frame.values(&call.arguments);
    let code = match call.callee {
        Callee::Direct { code, closure, .. } => {
            arguments.extend(closure.map(|closure| frame.value(closure)));
            Code::Known(Referent::Item(code))
        }
        Callee::Unboxed(closure) => {
            let (closure, clif) = (frame.value(closure), &mut frame.clif);
            arguments.push(closure);
            let field = if call.arguments.len() == 1 { closure::UNARY_ENTRY } else { closure::FULL_ENTRY };
            let first = clif.load(I64, closure, offset(field));
            let distance = clif.ins().sload32(MEMORY, first, closure::SECOND_ENTRY_DISTANCE);
            Code::Computed(clif.ins().iadd(first, distance))
        }
        Callee::Value(closure) => {
            let closure = frame.value(closure);
            arguments.push(closure);
            match call.arguments.len() {
                // The runtime's test is quick only while the arguments and the closure are all in registers.
                count @ 2..REGISTER_ARGUMENTS if !options.inline_arity_tests => Code::Known(Referent::Apply(count)),
                count => Code::Computed(entry(&mut frame.clif, closure, count)),
            }
        }
    };
    (code, arguments)
}

/// The closure's own code if it takes `count` arguments, and otherwise the runtime's, which regroups them. Choosing
/// without a branch keeps this one call site. A closure of arity 1 may end before the field that is read, harmlessly.
fn entry(clif: &mut Clif, closure: Value, count: usize) -> Value {
    if count == 1 {
        return clif.load(I64, closure, offset(closure::UNARY_ENTRY));
    }
    let mismatch = clif.address(Referent::Apply(count));
    let full = clif.load(I64, closure, offset(closure::FULL_ENTRY));
    let arity = clif.load(I8, closure, closure::ARITY_BYTE as i32);
    let matches = clif.ins().icmp_imm_u(IntCC::Equal, arity, count as i64);
    clif.ins().select(matches, full, mismatch)
}

pub fn call(frame: &mut Frame, call: &Call, options: Options, live: &[u32], results: &[Type]) -> Values {
    let (code, arguments) = prepare(frame, call, options);
    let floats = arguments.iter().filter(|&&argument| frame.clif.value_type(argument) == F64).count();
    let popped = machine::popped_bytes(arguments.len() - floats, floats);
    frame.full_call(live, CallKind::Returning { popped }, |clif| match code {
        Code::Known(target) => clif.call(OCAML, target, &arguments, results),
        Code::Computed(code) => {
            let signature = clif.signature_for(OCAML, &arguments, results);
            let call = clif.ins().call_indirect(signature, code, &arguments);
            clif.results(call)
        }
    })
}

pub fn tail_call(frame: &mut Frame, call: &Call, options: Options, results: &[Type]) {
    let (code, arguments) = prepare(frame, call, options);
    let clif = &mut frame.clif;
    let signature = clif.signature_for(OCAML, &arguments, results);
    match code {
        Code::Known(target) => {
            let callee = clif.callee(target, signature);
            clif.ins().return_call(callee, &arguments)
        }
        Code::Computed(code) => clif.ins().return_call_indirect(signature, code, &arguments),
    };
}

pub fn foreign(frame: &mut Frame, foreign: Foreign, operands: &[Atom], live: &[u32], results: &[Type]) -> Values {
    let (function, arguments) = (Referent::Foreign(foreign.name.as_str()), frame.values(operands));
    if foreign.no_alloc {
        return frame.clif.call(C, function, &arguments, results);
    }
    let (stub, arguments) = through_stub(&mut frame.clif, function, &arguments);
    frame.full_call(live, CallKind::PLAIN, |clif| clif.call(C, stub, &arguments, results))
}

/// The stub that hands the allocation pointer and the stack to the runtime and then calls `function`, and its arguments.
pub fn through_stub(clif: &mut Clif, function: Referent, arguments: &[Value]) -> (Referent, Values) {
    let (mut words, mut floats, mut on_stack) = (Values::new(), Values::new(), Values::new());
    let registers = clif.machine.c_register_arguments;
    for &argument in arguments {
        match clif.value_type(argument) {
            F64 if floats.len() < FLOAT_REGISTER_ARGUMENTS => floats.push(argument),
            I64 if words.len() < registers => words.push(argument),
            _ => on_stack.push(argument),
        }
    }
    let function = clif.address(function);
    if words.len() < registers && on_stack.is_empty() {
        return (Referent::Foreign(symbol::CALL_C), [function].into_iter().chain(words).chain(floats).collect());
    }
    let area = clif.stack_area((registers + on_stack.len()) * WORD);
    let count = clif.word(on_stack.len() as i64);
    for (position, value) in words.into_iter().enumerate().chain((registers..).zip(on_stack)) {
        clif.ins().stack_store(I64, value, area, offset(position));
    }
    let area = clif.ins().stack_addr(I64, area, 0);
    (Referent::Foreign(symbol::CALL_C_WITH_STACK), [function, area, count].into_iter().chain(floats).collect())
}

pub fn raise(frame: &mut Frame, exception: Value, trace: Trace) {
    let stub = Referent::Foreign(match trace {
        Trace::Start => symbol::RAISE,
        Trace::Continue => symbol::RERAISE,
        Trace::Keep => symbol::RAISE_UNTRACED,
    });
    frame.safepoint(&[], CallKind::Raise, |clif| clif.call(C, stub, &[exception], &[]));
    frame.clif.unreachable();
}

/// Goes on if `holds` is not 0, and otherwise calls a stub that raises.
pub fn check(frame: &mut Frame, holds: Value, raising_stub: &'static str) {
    let (before, [passed, failed]) = (frame.clif.current_block(), frame.clif.branch(holds));
    frame.clif.switch_to(failed);
    frame.clif.mark_cold();
    frame.safepoint(&[], CallKind::PLAIN, |clif| clif.call(C, Referent::Foreign(raising_stub), &[], &[]));
    frame.clif.unreachable();
    frame.continue_in(before, passed);
}
