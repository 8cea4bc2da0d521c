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

use cranelift_codegen::binemit::Reloc;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::ExternalName;
use cranelift_codegen::isa::TargetIsa;
use cranelift_codegen::{CompiledCode, Context, FinalizedRelocTarget};
use pannier_base::Span;
use pannier_middle::ir::closed::Function;
use pannier_middle::ir::{Atom, Call, Callee, End, Inline, Repr, Symbol, Var};
use pannier_runtime::layout::WORD;
use smallvec::SmallVec;

use crate::machine::{Machine, REGISTER_ARGUMENTS};
use crate::peephole::{self, FrameState};
use crate::polls::{Polls, TailCallOrder};
use crate::referent::Referent;
use crate::{Error, Options, Platform};
use clif::{CallKind, Origin};
pub use names::{Location, NameId, Named, Variables};

pub struct MachineCode {
    pub symbol: Symbol,
    pub exported: bool,
    pub span: Span,
    pub bytes: Vec<u8>,
    pub relocations: Vec<Relocation>,
    /// Where the code takes an offset in the thread's record, and that offset.
    pub state_reads: Vec<(u32, usize)>,
    pub call_sites: Vec<CallSite>,
    /// The offsets at which the code of another part of the source starts.
    pub spans: Vec<(u32, Span)>,
    /// The offsets from which the frame is in another state, unless the code has Cranelift's prologue.
    pub frame_changes: Option<Vec<(u32, FrameState)>>,
    /// Empty in release.
    pub variables: Variables,
}

pub struct Relocation {
    pub offset: u32,
    pub kind: Reloc,
    pub target: Referent,
    pub addend: i64,
}

impl Relocation {
    pub fn new(offset: u32, kind: Reloc, target: Referent, addend: i64) -> Self {
        Self { offset, kind, target, addend }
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
    isa: &dyn TargetIsa,
    context: &mut Context,
) -> Result<MachineCode, Error> {
    context.clear();
    let (notes, spill_area) = control::translate(function, Polls::of(function, order), options, &mut context.func);
    let failed = |cause| Error::Function { function: function.code, cause };
    context.compile(isa, &mut ControlPlane::default()).map_err(|error| failed(error.inner))?;
    let compiled = context.compiled_code().expect("it has just been compiled");

    let machine = Machine::of(options.platform);
    let (mut bytes, mut relocations, mut state_reads) = (compiled.code_buffer().to_vec(), Vec::new(), Vec::new());
    for relocation in compiled.buffer.relocs() {
        // The builder declares each target once, in order, and none of our operations needs a library call.
        let FinalizedRelocTarget::ExternalName(ExternalName::User(name)) = relocation.target else {
            unreachable!("a relocation to something undeclared")
        };
        let (target, offset, addend) = (notes.targets[name.as_u32() as usize], relocation.offset, relocation.addend);
        match target {
            Referent::State(word) => state_reads.push(((machine.load_thread_local)(&mut bytes, offset), word)),
            _ => relocations.push(Relocation::new(offset, relocation.kind, target, addend)),
        }
    }
    let origins = compiled.buffer.get_srclocs_sorted().iter().filter(|range| !range.loc.is_default());
    if let Some(weaken) = machine.weaken_fence {
        for range in origins.clone() {
            if let Some(fence) = notes.origins[range.loc.bits() as usize].fence {
                weaken(&mut bytes[range.start as usize..range.end as usize], fence);
            }
        }
    }
    let layout = compiled.buffer.frame_layout().expect("every compiled function has a frame layout");
    let first_slot = (layout.frame_to_fp_offset - layout.stackslots[spill_area].offset) / WORD as u32;
    let starts = origins.map(|range| (range.start, range.loc.bits()));
    let (spans, variables) = notes.names.locate(starts, &notes.origins, function.span, first_slot);
    let mut code = MachineCode {
        symbol: function.code,
        exported: function.exported,
        span: function.span,
        bytes,
        relocations,
        state_reads,
        call_sites: call_sites(compiled, &notes.origins, layout.frame_to_fp_offset, first_slot),
        spans,
        variables,
        frame_changes: None,
    };
    if options.peephole && options.platform == Platform::X86_64Linux {
        peephole::improve(&mut code, &context.func, compiled, &notes.targets);
    }
    for reference in code.relocations.iter_mut().filter(|it| matches!(it.target, Referent::Foreign(_))) {
        reference.kind = (machine.reach_libraries)(&mut code.bytes, reference.offset, reference.kind);
    }
    Ok(code)
}

fn call_sites(compiled: &CompiledCode, origins: &[Origin], frame_bytes: u32, first_slot: u32) -> Vec<CallSite> {
    let ranges = compiled.buffer.get_srclocs_sorted();
    let describe = |return_offset: u32| {
        let location = ranges.get(ranges.partition_point(|range| range.end < return_offset))?.loc;
        let origin = origins.get(location.bits() as usize)?;
        let call = origin.call.as_ref()?;
        let roots = call.root_slots.iter().map(|slot| first_slot - slot).collect();
        let dead = call.dead_slots.iter().map(|slot| first_slot - slot).collect();
        let popped = if let CallKind::Returning { popped } = call.kind { popped as u32 } else { 0 };
        let stack = (frame_bytes - popped) / WORD as u32;
        Some(CallSite { return_offset, stack, roots, dead, span: origin.span, is_raise: call.kind == CallKind::Raise })
    };
    compiled.buffer.call_sites().filter_map(|site| describe(site.ret_addr)).collect()
}

/// The code that a function's static closure points at.
///
/// A call through a closure passes that too, and the callee pops its stack arguments. So the function itself will do
/// only where the extra argument falls in a register or in the padding of those on the stack.
pub fn closure_entry(function: &Function) -> Symbol {
    let count = function.parameters.len();
    if count < REGISTER_ARGUMENTS || count % 2 == 1 { function.code } else { function.code.child("(closure)") }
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
        closure: Some(Var { id: count, repr: Repr::Value }),
        parameters,
        results: function.results.clone(),
        body: End::TailCall(call, Span::default()).into(),
        bound: count + 1,
        span: Span::default(),
    })
}
