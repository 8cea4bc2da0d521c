//! The tables that tell the loader what the program needs of the C library.

use object::elf;

use crate::layout::Layout;
use crate::module::Module;
use crate::output::{ENTRY, Kind, Output};
use crate::scope::{Key, Scope, Value};
use crate::system::{self, Export, LIBRARIES};
use crate::{Error, declined, x86_64};

/// Of `.dynamic`: room for all its entries, and for a null one.
pub const SIZE: usize = 16 * (LIBRARIES.len() + 20);

/// By library, then by version.
pub struct Imports(Vec<Export>);

impl Imports {
    /// Adds to the scope those of the `undefined` symbols that the C library has.
    pub fn new<'a>(
        undefined: Vec<Key>,
        handwritten: impl Iterator<Item = &'a Module<'a>>,
        scope: &mut Scope,
    ) -> Result<Self, Error> {
        let exports = system::exports().ok_or_else(|| declined("the C library is not glibc 2.34 or later"))?;
        for module in handwritten {
            let is_visible = |symbol: usize| module.symbols()[symbol].st_visibility() == elf::STV_DEFAULT;
            if module.definitions().any(|(symbol, key)| is_visible(symbol) && exports.contains_key(&key)) {
                return Err(declined("the program replaces a part of the C library"));
            }
        }
        let mut imports: Vec<Export> = undefined.iter().filter_map(|key| exports.get(key)).copied().collect();
        imports.sort_unstable();
        imports.dedup();
        for (index, import) in (1..).zip(&imports) {
            scope.provide(Key::of(import.name), Value::Import { index, is_function: import.is_function });
        }
        Ok(Self(imports))
    }

    fn by_library(&self) -> impl Iterator<Item = &[Export]> {
        self.0.chunk_by(|one, other| one.library == other.library)
    }

    /// The tables that do not depend on addresses.
    pub fn tables(&self) -> Vec<(Output, Vec<u8>)> {
        let mut names = vec![0];
        let mut name = |text: &[u8]| {
            names.extend(text.iter().chain(&[0]));
            (names.len() - text.len() - 1) as u32
        };
        LIBRARIES.iter().for_each(|library| _ = name(library.as_bytes()));
        let (mut symbols, mut versions, mut needs) = (vec![0; ENTRY as usize], vec![0; 2], Vec::new());
        let mut number = elf::VER_NDX_GLOBAL;
        for (position, library) in self.by_library().enumerate() {
            let groups: Vec<_> = library.chunk_by(|one, other| one.version == other.version).collect();
            let next = if position + 1 == self.by_library().count() { 0 } else { 16 * (1 + groups.len() as u32) };
            needs.extend(packed![1u16, groups.len() as u16, library_name(library[0].library), 16u32, next]);
            for (position, group) in groups.iter().enumerate() {
                let (version, next) = (group[0].version, if position + 1 == groups.len() { 0u32 } else { 16 });
                number += 1;
                needs.extend(packed![elf::hash(version), 0u16, number, name(version), next]);
                for import in *group {
                    let kind = if import.is_function { elf::STT_FUNC } else { elf::STT_OBJECT };
                    symbols.extend(packed![name(import.name), elf::STB_GLOBAL << 4 | kind, 0u8, 0u16, 0u128]);
                    versions.extend(number.to_le_bytes());
                }
            }
        }
        vec![
            (Kind::Interpreter.named(".interp"), [x86_64::INTERPRETER.as_bytes(), &[0]].concat()),
            // One empty bucket, since the program exports nothing.
            (Kind::Hash.named(".gnu.hash"), packed![1u32, self.0.len() as u32 + 1, 1u32, 0u32, 0u64, 0u32]),
            (Kind::Imports.named(".dynsym"), symbols),
            (Kind::ImportNames.named(".dynstr"), names),
            (Kind::ImportVersions.named(".gnu.version"), versions),
            (Kind::NeededVersions.named(".gnu.version_r"), needs),
        ]
    }

    pub fn library_count(&self) -> u32 {
        self.by_library().count() as u32
    }

    pub fn dynamic_section(&self, layout: &Layout) -> Vec<u8> {
        let (start, size) = (|kind| layout.span(kind).start, |kind| layout.span(kind).end - layout.span(kind).start);
        let needed = self.by_library().map(|library| (elf::DT_NEEDED, u64::from(library_name(library[0].library))));
        let mut entries = Vec::from_iter(needed.chain([
            (elf::DT_GNU_HASH, start(Kind::Hash)),
            (elf::DT_SYMTAB, start(Kind::Imports)),
            (elf::DT_SYMENT, ENTRY),
            (elf::DT_STRTAB, start(Kind::ImportNames)),
            (elf::DT_STRSZ, size(Kind::ImportNames)),
            (elf::DT_VERSYM, start(Kind::ImportVersions)),
            (elf::DT_VERNEED, start(Kind::NeededVersions)),
            (elf::DT_VERNEEDNUM, self.library_count().into()),
            (elf::DT_RELA, start(Kind::Relocations)),
            (elf::DT_RELASZ, size(Kind::Relocations)),
            (elf::DT_RELAENT, ENTRY),
            (elf::DT_DEBUG, 0),
            (elf::DT_FLAGS, elf::DF_BIND_NOW.into()),
            (elf::DT_FLAGS_1, (elf::DF_1_NOW | elf::DF_1_PIE).into()),
        ]));
        for (kind, place, extent) in [
            (Kind::Constructors, elf::DT_INIT_ARRAY, elf::DT_INIT_ARRAYSZ),
            (Kind::Destructors, elf::DT_FINI_ARRAY, elf::DT_FINI_ARRAYSZ),
        ] {
            entries.extend([(place, start(kind)), (extent, size(kind))].into_iter().filter(|_| size(kind) > 0));
        }
        entries.into_iter().flat_map(|(tag, value)| packed![tag as u64, value]).collect()
    }
}

/// The offset of a library's name in `.dynstr`, which starts with them all.
fn library_name(library: usize) -> u32 {
    1 + LIBRARIES[..library].iter().map(|name| name.len() as u32 + 1).sum::<u32>()
}
