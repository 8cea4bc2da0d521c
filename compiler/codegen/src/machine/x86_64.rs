//! x86-64.

use cranelift_codegen::binemit::Reloc;
use cranelift_codegen::isa::CallConv;
use gimli::write::{CallFrameInstruction, CommonInformationEntry, FrameDescriptionEntry};
use gimli::{Encoding, X86_64};
use object::{Architecture, elf};

use super::{Amendment, Fixup, Machine, Relocations};

pub static MACHINE: Machine = Machine {
    architecture: Architecture::X86_64,
    c_register_arguments: 6,
    relocations: Relocations {
        none: elf::R_X86_64_NONE,
        address: elf::R_X86_64_64,
        address_32: elf::R_X86_64_32,
        relative_32: elf::R_X86_64_PC32,
    },
    conversions_saturate: false,
    handler_convention: CallConv::SystemV,
    needs_fences: false,
    amend: skip_saturation,
    reach_libraries: |_, _, kind| if kind == Reloc::X86CallPCRel4 { Reloc::X86CallPLTRel4 } else { kind },
    load_thread_local,
    thread_local_fixups: &[Fixup { offset: 0, kind: elf::R_X86_64_TPOFF32 }],
    main: &[0xe9, 0, 0, 0, 0],
    main_reference: (Fixup { offset: 1, kind: elf::R_X86_64_PLT32 }, -4),
    unwinding_at_entry,
    describe_prologue,
};

/// Cranelift follows its conversion with `cmp result, 1; jno done`, and then the code that saturates. That becomes `jmp`,
/// after a prefix that changes nothing.
fn skip_saturation(code: &mut [u8], _: Amendment) {
    let test = code.windows(5).position(|bytes| matches!(bytes, [0x83, 0xf8..=0xff, 1, 0x0f, 0x81]));
    code[test.expect("a conversion tests for overflow") + 3..][..2].copy_from_slice(&[0x40, 0xe9]);
}

fn load_thread_local(code: &mut [u8], operand: u32) -> u32 {
    let instruction = &mut code[operand as usize - 2..][..10];
    let (is_high_register, register) = (instruction[0] & 1, instruction[1] & 7);
    assert!(instruction[0] & !1 == 0x48 && instruction[1] & !7 == 0xb8, "a far address is taken by `movabs`");
    // `mov register, fs:[offset]`, after a prefix that changes nothing and makes up the length.
    instruction[..6].copy_from_slice(&[0x66, 0x64, 0x48 | is_high_register << 2, 0x8b, register << 3 | 4, 0x25]);
    operand + 4
}

fn unwinding_at_entry(encoding: Encoding) -> CommonInformationEntry {
    let mut common = CommonInformationEntry::new(encoding, 1, -8, X86_64::RA);
    common.add_instruction(CallFrameInstruction::Cfa(X86_64::RSP, 8));
    common.add_instruction(CallFrameInstruction::Offset(X86_64::RA, -8));
    common
}

/// `push rbp; mov rbp, rsp`.
fn describe_prologue(function: &mut FrameDescriptionEntry) {
    const AFTER_PUSH: u32 = 1;
    const AFTER_MOVE: u32 = 4;
    function.add_instruction(AFTER_PUSH, CallFrameInstruction::CfaOffset(16));
    function.add_instruction(AFTER_PUSH, CallFrameInstruction::Offset(X86_64::RBP, -16));
    function.add_instruction(AFTER_MOVE, CallFrameInstruction::CfaRegister(X86_64::RBP));
}
