//! aarch64.

use cranelift_codegen::binemit::Reloc;
use cranelift_codegen::isa::CallConv;
use gimli::write::{CallFrameInstruction, CommonInformationEntry, FrameDescriptionEntry};
use gimli::{AArch64, Encoding};
use object::{Architecture, elf};

use super::{Amendment, Fence, Fixup, Machine, Relocations};

pub static MACHINE: Machine = Machine {
    architecture: Architecture::Aarch64,
    c_register_arguments: 8,
    relocations: Relocations {
        none: elf::R_AARCH64_NONE,
        address: elf::R_AARCH64_ABS64,
        address_32: elf::R_AARCH64_ABS32,
        relative_32: elf::R_AARCH64_PREL32,
    },
    conversions_saturate: true,
    handler_convention: CallConv::Tail,
    needs_fences: true,
    amend: weaken_fence,
    reach_libraries,
    load_thread_local,
    thread_local_fixups: &[
        Fixup { offset: 4, kind: elf::R_AARCH64_TLSLE_ADD_TPREL_HI12 },
        Fixup { offset: 8, kind: elf::R_AARCH64_TLSLE_LDST64_TPREL_LO12_NC },
    ],
    main: &BRANCH.to_le_bytes(),
    main_reference: (Fixup { offset: 0, kind: elf::R_AARCH64_JUMP26 }, 0),
    unwinding_at_entry,
    describe_prologue,
};

// Instructions, with zero for each operand. The destination register takes the lowest five bits, and a base the next.
const ADD_SHIFTED_BY_12: u32 = 0x9140_0000;
const BRANCH: u32 = 0x1400_0000;
const DMB_ISH: u32 = 0xd503_3bbf;
const DMB_ISHLD: u32 = 0xd503_39bf;
const DMB_ISHST: u32 = 0xd503_3abf;
const LOAD: u32 = 0xf940_0000;
const LOAD_TWO_AHEAD: u32 = 0x5800_0040;
const NOP: u32 = 0xd503_201f;
const READ_THREAD_POINTER: u32 = 0xd53b_d040;
const DESTINATION: u32 = 0x1f;

fn instructions(code: &mut [u8], offset: u32) -> &mut [[u8; 4]] {
    code[offset as usize..].as_chunks_mut().0
}

fn in_place(instruction: u32, register: u32) -> u32 {
    instruction | register << 5 | register
}

fn weaken_fence(code: &mut [u8], amendment: Amendment) {
    let Amendment::Fence(fence) = amendment else { unreachable!("this processor's conversions saturate") };
    let full = instructions(code, 0).iter_mut().find(|found| **found == DMB_ISH.to_le_bytes());
    *full.expect("a fence is `dmb ish`") = match fence {
        Fence::AfterLoads => DMB_ISHLD.to_le_bytes(),
        Fence::BetweenStores => DMB_ISHST.to_le_bytes(),
    };
}

/// Any call will do. An address, which is `adrp; add`, is loaded from the global offset table instead.
fn reach_libraries(code: &mut [u8], offset: u32, kind: Reloc) -> Reloc {
    match kind {
        Reloc::Aarch64AdrPrelPgHi21 => Reloc::Aarch64AdrGotPage21,
        Reloc::Aarch64AddAbsLo12Nc => {
            let add = &mut instructions(code, offset)[0];
            *add = in_place(LOAD, u32::from_le_bytes(*add) & DESTINATION).to_le_bytes();
            Reloc::Aarch64Ld64GotLo12Nc
        }
        _ => kind,
    }
}

/// A far address is a load, a branch and the eight bytes that it skips.
fn load_thread_local(code: &mut [u8], operand: u32) -> u32 {
    let start = operand - 8;
    let sequence = &mut instructions(code, start)[..4];
    let load = u32::from_le_bytes(sequence[0]);
    assert!(load & !DESTINATION == LOAD_TWO_AHEAD, "a far address is loaded from the code");
    let register = load & DESTINATION;
    let new = [READ_THREAD_POINTER | register, in_place(ADD_SHIFTED_BY_12, register), in_place(LOAD, register), NOP];
    sequence.copy_from_slice(&new.map(u32::to_le_bytes));
    start
}

fn unwinding_at_entry(encoding: Encoding) -> CommonInformationEntry {
    let mut common = CommonInformationEntry::new(encoding, 4, -8, AArch64::X30);
    common.add_instruction(CallFrameInstruction::Cfa(AArch64::SP, 0));
    common
}

/// `stp x29, x30, [sp, -16]!; mov x29, sp`.
fn describe_prologue(function: &mut FrameDescriptionEntry) {
    const AFTER_PUSH: u32 = 4;
    const AFTER_MOVE: u32 = 8;
    function.add_instruction(AFTER_PUSH, CallFrameInstruction::CfaOffset(16));
    function.add_instruction(AFTER_PUSH, CallFrameInstruction::Offset(AArch64::X29, -16));
    function.add_instruction(AFTER_PUSH, CallFrameInstruction::Offset(AArch64::X30, -8));
    function.add_instruction(AFTER_MOVE, CallFrameInstruction::CfaRegister(AArch64::X29));
}
