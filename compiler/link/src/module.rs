//! An object file, read.

use object::elf::{self, FileHeader64, Rela64, Sym64};
use object::read::elf::{FileHeader, SectionHeader, Sym, SymbolTable};
use object::{LittleEndian as LE, SymbolIndex};
use pannier_runtime::layout::FRAME_SECTION;

use crate::layout::PAGE;
use crate::output::{self, Kind, Output};
use crate::scope::Key;
use crate::{Error, declined, unwind};

pub struct Module<'a> {
    /// Those that it adds to, starting with the ones that [`own`] numbers.
    pub outputs: Vec<Output>,
    /// By their numbers in the file, and then the records of its unwinding tables.
    pub sections: Vec<Section<'a>>,
    table: SymbolTable<'a, FileHeader64<LE>>,
    pub first_global: usize,
    /// Of its global symbols.
    pub keys: Vec<Key>,
}

/// The places in [`Module::outputs`] of what the linker makes for each object.
pub mod own {
    pub const ADDRESSES: usize = 0;
    pub const STUBS: usize = 1;
    pub const RELOCATIONS: usize = 2;
    pub const SYMBOLS: usize = 3;
    pub const NAMES: usize = 4;
}

#[derive(Clone, Copy, Default)]
pub struct Section<'a> {
    /// Its place in [`Module::outputs`], if it is linked.
    pub output: Option<u16>,
    pub bytes: &'a [u8],
    pub size: u32,
    pub alignment: u16,
    pub relocations: &'a [Rela64<LE>],
    /// What the offsets of its relocations count from.
    pub origin: u32,
    /// It is kept though nothing names it.
    pub is_root: bool,
    /// A section that is kept if this one is: the next record that says how to unwind its code.
    pub follower: Option<u32>,
    /// Of such a record, the one that holds what it has in common with others.
    pub common: Option<u32>,
}

#[derive(Clone, Copy)]
pub struct Relocation {
    pub offset: usize,
    pub kind: u32,
    pub symbol: usize,
    pub addend: i64,
}

impl Section<'_> {
    pub fn relocations(&self) -> impl Iterator<Item = Relocation> {
        self.relocations.iter().map(|entry| Relocation {
            offset: entry.r_offset.get(LE) as usize - self.origin as usize,
            kind: entry.r_type(LE, false),
            symbol: entry.r_sym(LE, false) as usize,
            addend: entry.r_addend.get(LE),
        })
    }
}

impl<'a> Module<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let header = FileHeader64::<LE>::parse(bytes)?;
        if header.e_type(LE) != elf::ET_REL || header.e_machine(LE) != elf::EM_X86_64 {
            return Err(declined("an input is not an object file for x86-64"));
        }
        let headers = header.sections(LE, bytes)?;
        let table = headers.symbols(LE, bytes, elf::SHT_SYMTAB)?;
        let first_global = table.symbols().partition_point(Sym::is_local);
        let keys = table.symbols()[first_global..].iter().map(|symbol| table.symbol_name(LE, symbol).map(Key::of));
        let own = [
            (Kind::Relocated, ".got"),
            (Kind::Code, ".plt"),
            (Kind::Relocations, ".rela.dyn"),
            (Kind::Symbols, ".symtab"),
            (Kind::SymbolNames, ".strtab"),
        ];
        let mut module = Self {
            outputs: own.map(|(kind, name)| kind.named(name)).into(),
            sections: vec![Section::default(); headers.len()],
            first_global,
            keys: keys.collect::<Result<_, _>>()?,
            table,
        };

        let mut unwinding = Vec::new();
        for (index, header) in headers.enumerate() {
            if let Some((relocations, _)) = header.rela(LE, bytes)? {
                let target = module.sections.get_mut(header.sh_info(LE) as usize);
                let is_sound = relocations.iter().all(|it| (it.r_sym(LE, false) as usize) < module.table.len());
                target.filter(|_| is_sound).ok_or_else(damaged)?.relocations = relocations;
                continue;
            }
            let name = str::from_utf8(headers.section_name(LE, header)?).map_err(|_| damaged())?;
            let flags = header.sh_flags(LE) as u32;
            let Some((kind, name)) = output::classify(name, header.sh_type(LE), flags)? else { continue };
            if header.sh_addralign(LE) > PAGE || header.sh_size(LE) > u64::from(u32::MAX) {
                return Err(declined("a section is too large, or too strictly aligned"));
            }
            let output = module.output(kind, name);
            module.sections[index.0] = Section {
                output: Some(output),
                bytes: header.data(LE, bytes)?,
                size: header.sh_size(LE) as u32,
                alignment: header.sh_addralign(LE).max(1) as u16,
                // C code may gather a table in a section that only its bounds refer to.
                is_root: matches!(kind, Kind::Constructors | Kind::Destructors)
                    || flags & elf::SHF_GNU_RETAIN != 0
                    || (output::has_bounds(name) && name != FRAME_SECTION),
                ..module.sections[index.0]
            };
            unwinding.extend((kind == Kind::Unwind).then_some(index.0));
        }
        unwinding.into_iter().try_for_each(|index| unwind::split(&mut module, index))?;
        if module.symbols().iter().any(|symbol| symbol.is_common(LE) || symbol.st_type() == elf::STT_GNU_IFUNC) {
            return Err(declined("a symbol is of an unusual kind"));
        }
        Ok(module)
    }

    fn output(&mut self, kind: Kind, name: &str) -> u16 {
        let known = self.outputs.iter().position(|output| output.kind == kind && output.name == name);
        known.unwrap_or_else(|| {
            self.outputs.push(kind.named(name));
            self.outputs.len() - 1
        }) as u16
    }

    pub fn kind(&self, section: &Section) -> Option<Kind> {
        section.output.map(|output| self.outputs[usize::from(output)].kind)
    }

    pub fn symbols(&self) -> &'a [Sym64<LE>] {
        self.table.symbols()
    }

    pub fn name(&self, symbol: usize) -> &'a [u8] {
        self.table.symbol_name(LE, &self.symbols()[symbol]).unwrap_or_default()
    }

    /// The section in which it defines a symbol.
    pub fn section_of(&self, symbol: usize) -> Option<usize> {
        let section = self.table.symbol_section(LE, &self.symbols()[symbol], SymbolIndex(symbol)).ok()??;
        (section.0 < self.sections.len()).then_some(section.0)
    }

    /// The number and the key of each global symbol.
    pub fn globals(&self) -> impl Iterator<Item = (usize, Key)> {
        (self.first_global..).zip(self.keys.iter().copied())
    }

    /// The symbols that another module may define for it.
    pub fn needs(&self) -> Vec<Key> {
        let is_open = |symbol: &Sym64<LE>| symbol.is_undefined(LE) || symbol.is_weak();
        self.globals().filter(|&(symbol, _)| is_open(&self.symbols()[symbol])).map(|(_, key)| key).collect()
    }

    pub fn definitions(&self) -> impl Iterator<Item = (usize, Key)> {
        self.globals().filter(|&(symbol, _)| !self.symbols()[symbol].is_undefined(LE))
    }
}

pub fn damaged() -> Error {
    declined("an object file is damaged")
}
