//! The kinds of section that an executable has, which of them an input section joins, and what may fill a gap in each.

use object::elf;
use pannier_base::Name;
use pannier_runtime::layout::FRAME_SECTION;
use serde::{Deserialize, Serialize};

use crate::{Error, declined};

/// In the order of the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Kind {
    Interpreter,
    Hash,
    Imports,
    ImportNames,
    ImportVersions,
    NeededVersions,
    Relocations,
    Constant,
    UnwindIndex,
    Unwind,
    Code,
    ThreadData,
    ThreadZeros,
    Constructors,
    Destructors,
    Dynamic,
    /// Constant once the program is loaded.
    Relocated,
    Data,
    Zeros,
    Debug,
    Symbols,
    SymbolNames,
}

/// A section of the executable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Output {
    pub kind: Kind,
    pub name: Name,
}

/// The size of a symbol and of a relocation. No gap is smaller, so that each can be described.
pub const ENTRY: u64 = 24;

impl Kind {
    pub fn is_loaded(self) -> bool {
        self < Self::Debug
    }

    pub fn is_writable(self) -> bool {
        (Self::ThreadData..Self::Debug).contains(&self)
    }

    pub fn is_thread_local(self) -> bool {
        matches!(self, Self::ThreadData | Self::ThreadZeros)
    }

    pub fn has_bytes(self) -> bool {
        !matches!(self, Self::ThreadZeros | Self::Zeros)
    }

    pub fn named(self, name: &str) -> Output {
        Output { kind: self, name: name.into() }
    }
}

/// Whether C can name the section's bounds.
pub fn has_bounds(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// The kind and the name of the output that an input section joins, if any.
pub fn classify(name: &str, sh_type: u32, flags: u32) -> Result<Option<(Kind, &str)>, Error> {
    let has = |flag: u32| flags & flag != 0;
    let unsupported = || Err(declined(format!("the section {name} is of an unusual kind")));
    let (kind, usual) = match sh_type {
        _ if has(elf::SHF_COMPRESSED) || name.starts_with(".gnu.lto_") => return unsupported(),
        _ if name == ".note.GNU-stack" && has(elf::SHF_EXECINSTR) => return unsupported(),
        _ if name.starts_with(".debug_") => (Kind::Debug, name),
        _ if !has(elf::SHF_ALLOC) || sh_type == elf::SHT_NOTE => return Ok(None),
        _ if name == ".eh_frame" => (Kind::Unwind, name),
        elf::SHT_INIT_ARRAY => (Kind::Constructors, name),
        elf::SHT_FINI_ARRAY => (Kind::Destructors, name),
        elf::SHT_NOBITS if has(elf::SHF_TLS) => (Kind::ThreadZeros, ".tbss"),
        elf::SHT_NOBITS => (Kind::Zeros, ".bss"),
        elf::SHT_PROGBITS => match name {
            ".init" | ".fini" => return unsupported(),
            _ if name.starts_with(".ctors") || name.starts_with(".dtors") => return unsupported(),
            _ if has(elf::SHF_EXECINSTR) && has(elf::SHF_WRITE) => return unsupported(),
            _ if has(elf::SHF_EXECINSTR) => (Kind::Code, ".text"),
            _ if has(elf::SHF_TLS) => (Kind::ThreadData, ".tdata"),
            _ if name.starts_with(".data.rel.ro") => (Kind::Relocated, ".data.rel.ro"),
            _ if has(elf::SHF_WRITE) => (Kind::Data, ".data"),
            _ => (Kind::Constant, ".rodata"),
        },
        _ => return unsupported(),
    };
    Ok(Some((kind, if has_bounds(name) { name } else { usual })))
}

impl Output {
    pub fn dynamic() -> Self {
        Kind::Dynamic.named(".dynamic")
    }

    pub fn unwind_index() -> Self {
        Kind::UnwindIndex.named(".eh_frame_hdr")
    }

    /// Sorts outputs. Constructors with a priority, which is in their section's name, run before those with none.
    pub fn rank(self) -> impl Ord {
        (self.kind, self.name.ends_with("_array"), self.name.as_str())
    }

    /// Whether it is read from start to end, so that nothing may come between the parts of two objects.
    pub fn is_sequence(self) -> bool {
        matches!(self.kind, Kind::Debug | Kind::Unwind) || self.name == FRAME_SECTION
    }

    /// What comes before the first object's part.
    pub fn lead(self) -> &'static [u8] {
        match self.name.as_str() {
            ".symtab" => &[0; ENTRY as usize],
            ".strtab" => &[0],
            // The shape of the units that fill gaps: no children, and a block of bytes in a vendor's attribute.
            ".debug_abbrev" => &[1, 0x11, 0, 0xff, 0x7f, 0x04, 0, 0, 0],
            _ => &[],
        }
    }

    /// Bytes that its readers skip. `None` if it cannot have a gap of this size.
    pub fn gap(self, size: u64) -> Option<Vec<u8>> {
        let length = size as u32;
        let mut bytes = match self.name.as_str() {
            _ if size < ENTRY => return (size == 0).then(Vec::new),
            ".text" | ".plt" | ".rodata" | ".got" | ".data.rel.ro" | ".data" | ".bss" | ".rela.dyn" | ".strtab"
            | ".debug_abbrev" | ".debug_str" | ".debug_ranges" | ".debug_loc" => Vec::new(),
            FRAME_SECTION => packed![0u32, length],
            ".symtab" => packed![0u32, elf::STT_FILE, 0u8, elf::SHN_ABS, 0u128].repeat((size / ENTRY) as usize),
            // DWARF has no padding, so each of these is a unit that describes nothing.
            ".debug_info" => packed![length - 4, 4u16, 0u32, 8u8, 1u8, length - 16],
            ".debug_line" => {
                let folder = vec![b'.'; size as usize - 18];
                [packed![length - 4, 2u16, length - 10, 1u8, 0u16, 1u8, 1u8], folder].concat()
            }
            ".debug_frame" => packed![length - 4, u32::MAX, 1u8, 0u8, 1u8, 1u8],
            _ => return None,
        };
        bytes.resize(size as usize, 0);
        Some(bytes)
    }
}
