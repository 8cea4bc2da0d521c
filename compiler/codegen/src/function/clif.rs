//! Building Cranelift's IR: blocks, references to symbols, calls, and where each instruction came from.

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{
    self, AbiParam, Block, BlockArg, ExtFuncData, ExternalName, FuncRef, GlobalValue, GlobalValueData, Inst,
    InstBuilder, InstructionData, MemFlagsData, Opcode, SigRef, Signature, SourceLoc, StackSlot, StackSlotData,
    StackSlotKind, TrapCode, Type, UserExternalName, Value,
};
use cranelift_codegen::isa::CallConv;
use pannier_base::Span;
use pannier_middle::ir::Repr;
use pannier_runtime::layout::WORD;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::names::{NameId, Names};
use crate::machine::{Amendment, Fence, Machine};
use crate::referent::{Constant, Referent};

/// The convention of OCaml functions.
pub const OCAML: CallConv = CallConv::Tail;
pub const C: CallConv = CallConv::SystemV;
/// Accesses never trap. Nothing is declared read-only, since the collector moves blocks.
pub const MEMORY: MemFlagsData = MemFlagsData::new().with_notrap();

pub type Values = SmallVec<[Value; 8]>;
pub type Types = SmallVec<[Type; 8]>;

pub fn type_of(repr: Repr) -> Type {
    if repr == Repr::Float { F64 } else { I64 }
}

/// The byte offset of a field. That of the header is `-offset(1)`.
pub fn offset(field: usize) -> i32 {
    (field * WORD) as i32
}

/// What a Cranelift source location stands for.
pub struct Origin {
    pub span: Span,
    pub latest_name: Option<NameId>,
    pub call: Option<WalkedCall>,
    /// What its code must become, if that is one instruction.
    pub amendment: Option<Amendment>,
}

/// A call during which the collector or a backtrace may look at this frame.
pub struct WalkedCall {
    pub root_slots: SmallVec<[u32; 6]>,
    /// The pinned slots that may hold pointers, and are not roots.
    pub dead_slots: SmallVec<[u32; 4]>,
    pub kind: CallKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CallKind {
    Raise,
    /// The callee pops this many bytes of arguments.
    Returning {
        popped: usize,
    },
}

impl CallKind {
    pub const PLAIN: Self = Self::Returning { popped: 0 };
}

/// What is needed to make sense of the compiled code.
#[derive(Default)]
pub struct Notes {
    /// By the number of their external name.
    pub targets: Vec<Referent>,
    /// By the number of their source location.
    pub origins: Vec<Origin>,
    pub names: Names,
}

pub struct Clif<'a> {
    pub machine: &'static Machine,
    cursor: FuncCursor<'a>,
    span: Span,
    notes: Notes,
    names: FxHashMap<Referent, ExternalName>,
    addresses: FxHashMap<Referent, GlobalValue>,
    functions: FxHashMap<(Referent, SigRef), FuncRef>,
    signatures: FxHashMap<(CallConv, Types, Types), SigRef>,
}

pub fn signature(convention: CallConv, parameters: &[Type], results: &[Type]) -> Signature {
    let abi = |types: &[Type]| types.iter().copied().map(AbiParam::new).collect();
    Signature { params: abi(parameters), returns: abi(results), call_conv: convention }
}

fn block_arguments(values: &[Value]) -> SmallVec<[BlockArg; 8]> {
    values.iter().copied().map(BlockArg::Value).collect()
}

impl<'a> Clif<'a> {
    pub fn new(function: &'a mut ir::Function, machine: &'static Machine) -> Self {
        Self {
            machine,
            cursor: FuncCursor::new(function),
            span: Span::default(),
            notes: Notes::default(),
            names: FxHashMap::default(),
            addresses: FxHashMap::default(),
            functions: FxHashMap::default(),
            signatures: FxHashMap::default(),
        }
    }

    pub fn finish(self) -> Notes {
        self.notes
    }

    pub fn ins(&mut self) -> impl InstBuilder<'_> {
        self.cursor.ins()
    }

    pub fn function(&mut self) -> &mut ir::Function {
        self.cursor.func
    }

    pub fn names(&mut self) -> &mut Names {
        &mut self.notes.names
    }

    pub fn origin_count(&self) -> u32 {
        self.notes.origins.len() as u32
    }

    /// Attributes what follows to `span`, if that is a place, and to the names that have been given.
    pub fn set_span(&mut self, span: Span) {
        let span = if span.is_none() { self.span } else { span };
        if span != self.span || self.notes.origins.last().and_then(|it| it.latest_name) != self.notes.names.latest {
            self.span = span;
            self.set_origin(None);
        }
    }

    /// Attributes what follows to `span`, or to nothing. Backtraces leave out a raise that the compiler added.
    pub fn replace_span(&mut self, span: Span) {
        self.span = span;
        self.set_origin(None);
    }

    fn set_origin(&mut self, call: Option<WalkedCall>) {
        self.cursor.set_srcloc(SourceLoc::new(self.notes.origins.len() as u32));
        self.notes.origins.push(Origin {
            span: self.span,
            latest_name: self.notes.names.latest,
            call,
            amendment: None,
        });
    }

    /// Emits one call, and describes it in the frame table.
    pub fn walked<R>(&mut self, call: WalkedCall, emit: impl FnOnce(&mut Self) -> R) -> R {
        self.set_origin(Some(call));
        let result = emit(self);
        self.set_origin(None);
        result
    }

    /// Emits one instruction, whose code [`Machine::amend`] will rewrite.
    pub fn amended<R>(&mut self, amendment: Amendment, emit: impl FnOnce(&mut Self) -> R) -> R {
        self.set_origin(None);
        self.notes.origins.last_mut().expect("one has just been added").amendment = Some(amendment);
        let result = emit(self);
        self.set_origin(None);
        result
    }

    /// Emits a fence, if the processor needs any.
    pub fn fence(&mut self, fence: Fence) {
        if self.machine.needs_fences {
            self.amended(Amendment::Fence(fence), |clif| clif.ins().fence());
        }
    }

    /// A store that no earlier access may follow.
    pub fn store_releasing(&mut self, value: Value, address: Value, offset: i32) {
        if !self.machine.needs_fences {
            return self.store(value, address, offset);
        }
        let address = if offset == 0 { address } else { self.ins().iadd_imm_s(address, i64::from(offset)) };
        self.ins().atomic_store(MEMORY, value, address);
    }

    pub fn new_block(&mut self) -> Block {
        self.cursor.func.dfg.make_block()
    }

    pub fn add_parameter(&mut self, block: Block, ty: Type) -> Value {
        self.cursor.func.dfg.append_block_param(block, ty)
    }

    pub fn current_block(&self) -> Block {
        self.cursor.current_block().expect("the entry block is started first")
    }

    /// Goes on at the end of `block`, placing it if it is new.
    pub fn switch_to(&mut self, block: Block) {
        if !self.cursor.func.layout.is_block_inserted(block) {
            self.cursor.func.layout.append_block(block);
        }
        self.cursor.goto_bottom(block);
    }

    /// Keeps the current block out of the way of the usual path.
    pub fn mark_cold(&mut self) {
        let block = self.current_block();
        self.cursor.func.layout.set_cold(block);
    }

    /// Ends the current block with a choice between two new ones, of which the first is for a condition that is not 0.
    pub fn branch(&mut self, condition: Value) -> [Block; 2] {
        let [yes, no] = [self.new_block(), self.new_block()];
        self.ins().brif(condition, yes, &[], no, &[]);
        [yes, no]
    }

    pub fn jump(&mut self, block: Block, arguments: &[Value]) {
        self.ins().jump(block, &block_arguments(arguments));
    }

    /// Jumps if the condition is not 0, and otherwise goes on in a new, cold block.
    pub fn usually_jump(&mut self, condition: Value, block: Block, arguments: &[Value]) {
        let rare = self.new_block();
        self.ins().brif(condition, block, &block_arguments(arguments), rare, &[]);
        self.switch_to(rare);
        self.mark_cold();
    }

    pub fn unreachable(&mut self) {
        self.ins().trap(TrapCode::unwrap_user(1));
    }

    pub fn stack_area(&mut self, bytes: usize) -> StackSlot {
        self.cursor.func.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, bytes as u32, 3))
    }

    pub fn word(&mut self, bits: i64) -> Value {
        self.ins().iconst(I64, bits)
    }

    /// Folds the constant into one that was just added, which Cranelift would put in a register.
    pub fn add_constant(&mut self, value: Value, n: i64) -> Value {
        let graph = &self.cursor.func.dfg;
        let definition = |value| graph.value_def(value).inst().map(|inst| graph.insts[inst]);
        let (base, n) = match definition(value) {
            Some(InstructionData::Binary { opcode: Opcode::Iadd, args: [base, added] })
                if let Some(InstructionData::UnaryImm { opcode: Opcode::Iconst, imm }) = definition(added) =>
            {
                (base, n.wrapping_add(imm.bits()))
            }
            _ => (value, n),
        };
        if n == 0 { base } else { self.ins().iadd_imm_s(base, n) }
    }

    pub fn constant(&mut self, constant: Constant) -> Value {
        match constant {
            Constant::Bits(bits) => self.word(bits as i64),
            Constant::Address(target) => self.address(target),
        }
    }

    pub fn load(&mut self, ty: Type, address: Value, offset: i32) -> Value {
        self.ins().load(ty, MEMORY, address, offset)
    }

    pub fn store(&mut self, value: Value, address: Value, offset: i32) {
        self.ins().store(MEMORY, value, address, offset);
    }

    pub fn value_type(&self, value: Value) -> Type {
        self.cursor.func.dfg.value_type(value)
    }

    fn name(&mut self, target: Referent) -> ExternalName {
        let declare = || {
            let name = UserExternalName::new(0, self.notes.targets.len() as u32);
            self.notes.targets.push(target);
            ExternalName::User(self.cursor.func.declare_imported_user_function(name))
        };
        self.names.entry(target).or_insert_with(declare).clone()
    }

    pub fn address(&mut self, target: Referent) -> Value {
        let name = self.name(target);
        let colocated = !matches!(target, Referent::State(_));
        let symbol = GlobalValueData::Symbol { name, offset: 0.into(), colocated, tls: false };
        let global = *self.addresses.entry(target).or_insert_with(|| self.cursor.func.create_global_value(symbol));
        self.ins().symbol_value(I64, global)
    }

    /// A word of the thread's record, read here and now: without its optimiser, Cranelift neither moves nor shares the
    /// instruction that [`Machine::load_thread_local`] rewrites.
    pub fn state(&mut self, offset: usize) -> Value {
        self.address(Referent::State(offset))
    }

    pub fn signature_for(&mut self, convention: CallConv, arguments: &[Value], results: &[Type]) -> SigRef {
        let parameters = arguments.iter().map(|&argument| self.value_type(argument)).collect();
        *self.signatures.entry((convention, parameters, results.into())).or_insert_with_key(|(_, parameters, _)| {
            self.cursor.func.import_signature(signature(convention, parameters, results))
        })
    }

    pub fn callee(&mut self, target: Referent, signature: SigRef) -> FuncRef {
        let callee = ExtFuncData { name: self.name(target), signature, colocated: true, patchable: false };
        *self.functions.entry((target, signature)).or_insert_with(|| self.cursor.func.import_function(callee))
    }

    pub fn results(&self, call: Inst) -> Values {
        self.cursor.func.dfg.inst_results(call).into()
    }

    pub fn call(&mut self, convention: CallConv, target: Referent, arguments: &[Value], results: &[Type]) -> Values {
        let signature = self.signature_for(convention, arguments, results);
        let callee = self.callee(target, signature);
        let call = self.ins().call(callee, arguments);
        self.results(call)
    }
}
