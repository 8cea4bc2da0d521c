//! What the linker knows of the processor: its relocations, and a few sequences of code that its ABI lays down.

use object::write::{Object, Relocation, StandardSection, Symbol, SymbolSection};
use object::{Architecture, BinaryFormat, Endianness, RelocationFlags, SymbolFlags, SymbolKind, SymbolScope, elf};

use crate::{Error, declined};

pub const INTERPRETER: &str = "/lib64/ld-linux-x86-64.so.2";
pub const ENTRY: &str = "_start";
pub const START_MAIN: &str = "__libc_start_main";

/// Compilers name these, and no code that is linked here uses them.
pub const UNNEEDED: [&str; 2] = ["__tls_get_addr", "_GLOBAL_OFFSET_TABLE_"];

/// What a relocation asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    None,
    Absolute {
        bytes: usize,
    },
    Relative {
        bytes: usize,
    },
    /// The distance to a word that holds the symbol's address, or its offset if it is a thread's own.
    ThroughTable,
    /// The offset of a thread's own variable.
    ThreadOffset {
        bytes: usize,
    },
    /// The argument of a call that gives the address of a thread's variable. The next relocation is that call's.
    ThreadVariable,
    /// Likewise, for the address from which such offsets count.
    ThreadBase,
}

impl Form {
    pub fn of(kind: u32) -> Result<Self, Error> {
        Ok(match kind {
            elf::R_X86_64_NONE => Self::None,
            elf::R_X86_64_64 => Self::Absolute { bytes: 8 },
            elf::R_X86_64_32 => Self::Absolute { bytes: 4 },
            elf::R_X86_64_PC32 | elf::R_X86_64_PLT32 => Self::Relative { bytes: 4 },
            elf::R_X86_64_PC64 => Self::Relative { bytes: 8 },
            elf::R_X86_64_GOTPCREL | elf::R_X86_64_GOTPCRELX | elf::R_X86_64_REX_GOTPCRELX | elf::R_X86_64_GOTTPOFF => {
                Self::ThroughTable
            }
            elf::R_X86_64_TPOFF32 | elf::R_X86_64_DTPOFF32 => Self::ThreadOffset { bytes: 4 },
            elf::R_X86_64_TPOFF64 | elf::R_X86_64_DTPOFF64 => Self::ThreadOffset { bytes: 8 },
            elf::R_X86_64_TLSGD => Self::ThreadVariable,
            elf::R_X86_64_TLSLD => Self::ThreadBase,
            _ => return Err(declined(format!("relocations of kind {kind} are unusual"))),
        })
    }
}

/// The size of a stub.
pub const STUB: u64 = 8;

/// Code at `address` that jumps to the function whose address is at `word`.
pub fn stub(address: u64, word: u64) -> Vec<u8> {
    packed![0x25ffu16, word.wrapping_sub(address + 6) as u32, 0xccccu16]
}

/// `mov rax, fs:0`
const READ_THREAD_POINTER: [u8; 9] = [0x64, 0x48, 0x8b, 0x04, 0x25, 0, 0, 0, 0];
/// `lea rdi, [rip + ...]`
const LOAD_ARGUMENT: [u8; 3] = [0x48, 0x8d, 0x3d];

/// An executable's thread-local variables are at fixed offsets from the thread pointer. This replaces the call whose
/// argument is relocated at `at` by one that computes the address of the variable with this offset, or of the base.
pub fn inline_thread_address(code: &mut [u8], at: usize, offset: Option<i32>) -> Option<()> {
    const PREFIX: u8 = 0x66;
    if code.get(at.checked_sub(3)?..at)? != LOAD_ARGUMENT {
        return None;
    }
    let (start, replacement) = match (offset, *code.get(at + 4)?) {
        // `lea rax, [rax + offset]`
        (Some(offset), PREFIX) => (4, [&READ_THREAD_POINTER[..], &[0x48, 0x8d, 0x80], &offset.to_le_bytes()].concat()),
        // A direct call, or one through memory, which is a byte longer.
        (None, 0xe8) => (3, [&[PREFIX; 3][..], &READ_THREAD_POINTER].concat()),
        (None, 0xff) => (3, [&[PREFIX; 4][..], &READ_THREAD_POINTER].concat()),
        _ => return None,
    };
    code.get_mut(at.checked_sub(start)?..)?.get_mut(..replacement.len())?.copy_from_slice(&replacement);
    Some(())
}

/// The object in which the process starts. It hands `main` and the process's arguments to the C library.
pub fn entry_object() -> Vec<u8> {
    let code: [&[u8]; 11] = [
        &[0x49, 0x89, 0xd1],             // mov r9, rdx: the loader's finaliser
        &[0x48, 0x8b, 0x34, 0x24],       // mov rsi, [rsp]: argc
        &[0x48, 0x8d, 0x54, 0x24, 0x08], // lea rdx, [rsp + 8]: argv
        &[0x31, 0xed],                   // xor ebp, ebp: the outermost frame
        &[0x31, 0xc9],                   // xor ecx, ecx
        &[0x45, 0x31, 0xc0],             // xor r8d, r8d
        &[0x48, 0x89, 0xe0],             // mov rax, rsp
        &[0x50, 0x50],                   // push rax, twice to stay aligned: the end of the stack
        &[0x48, 0x8d, 0x3d, 0, 0, 0, 0], // lea rdi, [main]
        &[0xe8, 0, 0, 0, 0],             // call START_MAIN
        &[0x0f, 0x0b],                   // ud2
    ];
    let mut object = Object::new(BinaryFormat::Elf, Architecture::X86_64, Endianness::Little);
    let (text, data) = (object.section_id(StandardSection::Text), object.section_id(StandardSection::Data));
    let names = [ENTRY, "main", START_MAIN, "__dso_handle"];
    let [entry, main, start_main, handle] = names.map(|name| {
        object.add_symbol(Symbol {
            name: name.into(),
            value: 0,
            size: 0,
            kind: if name == ENTRY { SymbolKind::Text } else { SymbolKind::Data },
            scope: SymbolScope::Linkage,
            weak: false,
            section: SymbolSection::Undefined,
            flags: SymbolFlags::None,
        })
    });
    object.add_symbol_data(entry, text, &code.concat(), 16);
    object.add_symbol_data(handle, data, &[0; 8], 8);
    for (instruction, symbol) in [(8, main), (9, start_main)] {
        let (offset, r_type) = (code[..=instruction].concat().len() as u64 - 4, elf::R_X86_64_PLT32);
        let relocation = Relocation { offset, symbol, addend: -4, flags: RelocationFlags::Elf { r_type } };
        object.add_relocation(text, relocation).expect("ELF takes its own relocations");
    }
    object.write().expect("the object is well formed")
}
