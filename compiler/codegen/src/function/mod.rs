//! One function, from the IR to machine code.
//!
//! [`clif`] builds Cranelift's IR, [`frame`] tracks where each variable is, and [`control`] walks the body, leaving
//! single operations to the other modules.

mod allocation;
mod arithmetic;
mod calls;
mod clif;
mod control;
mod frame;
mod memory;
mod names;
mod switch;

use std::sync::Arc;

use cranelift_codegen::Context;
use cranelift_codegen::isa::TargetIsa;
use pannier_base::Span;
use pannier_middle::ir::closed::{Function, REGISTER_ARGUMENTS};
use pannier_middle::ir::{Atom, Call, Callee, End, Inline, Repr, Symbol, Var};
use pannier_runtime::layout::WORD;
use smallvec::SmallVec;

use crate::polls::{Polls, TailCallOrder};
use crate::referent::Referent;
use crate::routine::{Recipe, Relocation, Routine, Routines};
use crate::{Error, Options};
use clif::{CallKind, Origin};
pub use names::{Location, NameId, Named, Variables};

pub struct MachineCode {
    pub symbol: Symbol,
    pub exported: bool,
    pub second_entry: Option<Symbol>,
    pub span: Span,
    pub routine: Arc<Routine>,
    /// By the numbers that the routine has for them.
    targets: Vec<Referent>,
    pub call_sites: Vec<CallSite>,
    /// The offsets at which the code of another part of the source starts.
    pub spans: Vec<(u32, Span)>,
    /// Empty in release.
    pub variables: Variables,
}

impl MachineCode {
    pub fn relocations(&self) -> impl Iterator<Item = Relocation<Symbol>> {
        self.routine.relocations.iter().map(|&Relocation { offset, kind, target, addend }| {
            let target =
                target.map(|number| self.targets[number as usize].symbol().expect("only symbols are numbered"));
            Relocation { offset, kind, target, addend }
        })
    }
}

/// A call during which the stack may be walked.
pub struct CallSite {
    pub return_offset: u32,
    /// The stack pointer just after the return, and the roots, in words below the frame pointer.
    pub stack: u32,
    pub roots: SmallVec<[u32; 6]>,
    /// The pointers that are kept only for a debugger.
    pub dead: SmallVec<[u32; 4]>,
    pub span: Span,
    pub is_raise: bool,
}

pub fn compile(
    function: &Function,
    order: &TailCallOrder,
    options: Options,
    (isa, routines): (&dyn TargetIsa, &Routines),
    context: &mut Context,
) -> Result<MachineCode, Error> {
    context.clear();
    let (notes, spill_area) = control::translate(function, Polls::of(function, order), options, &mut context.func);
    let recipe = Recipe {
        options,
        spill_area,
        targets: (0..).zip(&notes.targets).map(|(number, target)| target.map(|_| number)).collect(),
        amendments: notes.origins.iter().map(|origin| origin.amendment).collect(),
    };
    let routine =
        routines.compile(&recipe, isa, context).map_err(|cause| Error::Function { function: function.code, cause })?;
    let starts = routine.origins.iter().copied();
    let (spans, variables) = notes.names.locate(starts, &notes.origins, function.span, routine.first_slot);
    Ok(MachineCode {
        symbol: function.code,
        exported: function.exported,
        second_entry: function.second_entry.map(|(code, _)| code),
        span: function.span,
        call_sites: call_sites(&routine, &notes.origins),
        routine,
        targets: notes.targets,
        spans,
        variables,
    })
}

fn call_sites(routine: &Routine, origins: &[Origin]) -> Vec<CallSite> {
    let describe = |&(return_offset, origin): &(u32, u32)| {
        let origin = &origins[origin as usize];
        let call = origin.call.as_ref()?;
        let roots = call.root_slots.iter().map(|slot| routine.first_slot - slot).collect();
        let dead = call.dead_slots.iter().map(|slot| routine.first_slot - slot).collect();
        let popped = if let CallKind::Returning { popped } = call.kind { popped as u32 } else { 0 };
        let stack = (routine.frame_bytes - popped) / WORD as u32;
        Some(CallSite { return_offset, stack, roots, dead, span: origin.span, is_raise: call.kind == CallKind::Raise })
    };
    routine.calls.iter().filter_map(describe).collect()
}

/// The code that a function's static closure points at.
///
/// A call through a closure passes that too, and the callee pops its stack arguments. So a function that takes no
/// closure will do only where the extra argument falls in a register or in the padding of those on the stack.
pub fn closure_entry(function: &Function) -> Symbol {
    let count = function.parameters.len();
    if function.closure.is_some() || count < REGISTER_ARGUMENTS || count % 2 == 1 {
        function.code
    } else {
        function.code.child("(closure)")
    }
}

/// The function that drops the closure argument, if [`closure_entry`] calls for one.
pub fn closure_adapter(function: &Function) -> Option<Function> {
    let arity = function.static_closure?;
    let code = Some(closure_entry(function)).filter(|&entry| entry != function.code)?;
    let count = function.parameters.len() as u32;
    let parameters: Vec<_> = (0..count).map(|id| Var { id, repr: Repr::Value }).collect();
    let call = Call {
        callee: Callee::Direct { code: function.code, arity, closure: None },
        short_of: None,
        arguments: parameters.iter().copied().map(Atom::Var).collect(),
        inline: Inline::Default,
    };
    Some(Function {
        code,
        exported: false,
        static_closure: None,
        second_entry: None,
        closure: Some(Var { id: count, repr: Repr::Value }),
        parameters,
        results: function.results.clone(),
        body: End::TailCall(call, Span::default()).into(),
        bound: count + 1,
        span: Span::default(),
    })
}
