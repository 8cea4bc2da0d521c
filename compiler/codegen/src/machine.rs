//! All that code generation knows of the processor, which is x86-64, beyond what Cranelift does.

use cranelift_codegen::binemit::Reloc;
use gimli::write::{CallFrameInstruction, CommonInformationEntry, FrameDescriptionEntry};
use gimli::{Encoding, X86_64};
use object::{Architecture, elf};
use pannier_runtime::layout::WORD;

pub const ARCHITECTURE: Architecture = Architecture::X86_64;

/// The integer and the float arguments that travel in registers.
pub const REGISTER_ARGUMENTS: usize = 6;
pub const FLOAT_REGISTER_ARGUMENTS: usize = 8;

/// The kinds of ELF relocation.
pub mod relocation {
    use super::elf;

    pub const NONE: u32 = elf::R_X86_64_NONE;
    pub const ADDRESS: u32 = elf::R_X86_64_64;
    pub const ADDRESS_32: u32 = elf::R_X86_64_32;
    pub const RELATIVE_32: u32 = elf::R_X86_64_PC32;
    pub const THREAD_LOCAL: u32 = elf::R_X86_64_TPOFF32;
}

/// The bytes of arguments that an OCaml function finds on the stack, and pops.
pub fn popped_bytes(integers: usize, floats: usize) -> usize {
    let on_stack = integers.saturating_sub(REGISTER_ARGUMENTS) + floats.saturating_sub(FLOAT_REGISTER_ARGUMENTS);
    (on_stack * WORD).next_multiple_of(16)
}

/// The same reference, in a form that can also reach a function of a shared library.
pub fn through_linkage_table(kind: Reloc) -> Reloc {
    if kind == Reloc::X86CallPCRel4 { Reloc::X86CallPLTRel4 } else { kind }
}

/// Turns the instruction that takes a far symbol's address, whose operand is at `operand`, into a load of a
/// thread-local word. Cranelift has no such load without a call. Gives where its relocation goes.
pub fn load_thread_local(code: &mut [u8], operand: u32) -> u32 {
    let instruction = &mut code[operand as usize - 2..][..10];
    let (is_high_register, register) = (instruction[0] & 1, instruction[1] & 7);
    assert!(instruction[0] & !1 == 0x48 && instruction[1] & !7 == 0xb8, "a far address is taken by `movabs`");
    // `mov register, fs:[offset]`, after a prefix that changes nothing and makes up the length.
    instruction[..6].copy_from_slice(&[0x66, 0x64, 0x48 | is_high_register << 2, 0x8b, register << 3 | 4, 0x25]);
    operand + 4
}

/// `main`: `jmp runtime`, which leaves `argc` and `argv` as the arguments.
pub const MAIN: [u8; 5] = [0xe9, 0, 0, 0, 0];
/// The offset, kind and addend of its reference to the runtime.
pub const MAIN_REFERENCE: (u64, u32, i64) = (1, elf::R_X86_64_PLT32, -4);

/// How to unwind a function at its entry.
pub fn unwinding_at_entry(encoding: Encoding) -> CommonInformationEntry {
    let mut common = CommonInformationEntry::new(encoding, 1, -8, X86_64::RA);
    common.add_instruction(CallFrameInstruction::Cfa(X86_64::RSP, 8));
    common.add_instruction(CallFrameInstruction::Offset(X86_64::RA, -8));
    common
}

/// Every function starts with `push rbp; mov rbp, rsp`, and is unwound through `rbp` from then on.
pub fn describe_prologue(function: &mut FrameDescriptionEntry) {
    const AFTER_PUSH: u32 = 1;
    const AFTER_MOVE: u32 = 4;
    function.add_instruction(AFTER_PUSH, CallFrameInstruction::CfaOffset(16));
    function.add_instruction(AFTER_PUSH, CallFrameInstruction::Offset(X86_64::RBP, -16));
    function.add_instruction(AFTER_MOVE, CallFrameInstruction::CfaRegister(X86_64::RBP));
}
