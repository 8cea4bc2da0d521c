//! What the machine's C library exports. It is the one that this process runs on, and the runtime was built for.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use object::LittleEndian as LE;
use object::elf::{self, FileHeader64};
use object::read::elf::{FileHeader, Sym};
use rustc_hash::FxHashMap;

use crate::scope::Key;
use crate::x86_64;

pub const LIBRARIES: [&str; 3] = ["libc.so.6", "libm.so.6", "libgcc_s.so.1"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Export {
    /// Its place in [`LIBRARIES`].
    pub library: usize,
    pub version: &'static [u8],
    pub name: &'static [u8],
    pub is_function: bool,
}

/// `None` unless it is glibc 2.34 or later. Earlier ones need start-up code that only the C compiler has.
pub fn exports() -> Option<&'static FxHashMap<Key, Export>> {
    static EXPORTS: LazyLock<Option<FxHashMap<Key, Export>>> = LazyLock::new(|| {
        let mappings = fs::read_to_string("/proc/self/maps").ok()?;
        let mapping = mappings.lines().find(|line| line.ends_with(LIBRARIES[0]))?;
        let folder = Path::new(&mapping[mapping.find('/')?..]).parent()?;
        let mut exports = FxHashMap::default();
        for (library, name) in LIBRARIES.iter().enumerate().rev() {
            read(library, fs::read(folder.join(name)).ok()?.leak(), &mut exports)?;
        }
        let is_recent = exports.get(&Key::of(x86_64::START_MAIN.as_bytes()))?.version != b"GLIBC_2.2.5";
        (is_recent && Path::new(x86_64::INTERPRETER).exists()).then_some(exports)
    });
    EXPORTS.as_ref()
}

/// Adds the default version of each function and variable.
fn read(library: usize, bytes: &'static [u8], exports: &mut FxHashMap<Key, Export>) -> Option<()> {
    let header = FileHeader64::<LE>::parse(bytes).ok().filter(|header| header.e_machine(LE) == elf::EM_X86_64)?;
    let sections = header.sections(LE, bytes).ok()?;
    let (symbols, versions) = (sections.symbols(LE, bytes, elf::SHT_DYNSYM).ok()?, sections.versions(LE, bytes).ok()??);
    for (index, symbol) in symbols.enumerate().filter(|(_, it)| !it.is_undefined(LE) && it.st_type() != elf::STT_TLS) {
        let version = versions.version_index(LE, index);
        if let Some(version) = versions.version(version).ok()?.filter(|_| !version.is_hidden()) {
            let (name, is_function) = (symbols.symbol_name(LE, symbol).ok()?, symbol.st_type() != elf::STT_OBJECT);
            exports.insert(Key::of(name), Export { library, version: version.name(), name, is_function });
        }
    }
    Some(())
}
