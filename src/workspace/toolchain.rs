//! The folder that stands for an installed OCaml: what `%{ocaml_where}` and `pannier opt -where` name.
//!
//! It has the C headers and, under OCaml's file names, what generators read through `compiler-libs`. A `.cmi` file is
//! a magic number, a line with the module's name and the text of its interface. A `.cma` file is a table of contents,
//! with no code.

use std::borrow::Cow;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use pannier_base::{Diagnostic, Name, SourcePath};
use pannier_syntax::binary::Output;

use super::bundled::{COMPILER_LIBS, STANDARD, TOPLEVEL};
use super::dune::configuration;
use super::{File, Maker, PRIVATE, Word, module_name};
use crate::embedded::SOURCES;
use crate::files;

/// A file by which the folder is known, wherever it is.
const MARK: &str = "PANNIER";

/// Archives of `compiler-libs` of which we have no module.
const EMPTY_ARCHIVES: [&str; 3] = ["ocamlbytecomp", "ocamlmiddleend", "ocamloptcomp"];

/// The variables of `Makefile.config`, each with its entry of the configuration.
const MAKE_VARIABLES: [(&str, &str); 15] = [
    ("ARCH", "architecture"),
    ("MODEL", "model"),
    ("SYSTEM", "system"),
    ("HOST", "host"),
    ("TARGET", "target"),
    ("CC", "c_compiler"),
    ("CCOMPTYPE", "ccomp_type"),
    ("NATIVECCLIBS", "native_c_libraries"),
    ("BYTECCLIBS", "bytecomp_c_libraries"),
    ("EXE", "ext_exe"),
    ("EXT_OBJ", "ext_obj"),
    ("EXT_LIB", "ext_lib"),
    ("EXT_DLL", "ext_dll"),
    ("SUPPORTS_SHARED_LIBRARIES", "supports_shared_libraries"),
    ("NATDYNLINK", "natdynlink_supported"),
];

/// Its place in the tree that rules work in.
pub fn folder() -> SourcePath {
    SourcePath::from(PRIVATE).join("lib")
}

fn in_tree(path: &str, bytes: &[u8]) -> Arc<File> {
    File::new(Word::implied(&folder().join(path)), Maker::Text(bytes.into()))
}

pub fn headers() -> impl Iterator<Item = Arc<File>> {
    pannier_runtime::HEADERS.iter().map(|(path, text)| in_tree(path, text.as_bytes()))
}

pub fn files() -> impl Iterator<Item = Arc<File>> {
    static FILES: LazyLock<Vec<Arc<File>>> =
        LazyLock::new(|| contents().iter().map(|(path, bytes)| in_tree(path, bytes)).collect());
    FILES.iter().cloned()
}

/// The file of this name that OCaml installs with a bundled library.
pub fn file_of_library(library: &str, name: &str) -> Option<Arc<File>> {
    let own = folder().join(subfolder(library));
    [own.join(name), own.join("caml").join(name)].into_iter().find_map(|path| files().find(|file| file.path == path))
}

/// Where a copy of the folder is kept in a cache, for tools that work outside any tree.
pub fn place_in(cache: &Path) -> PathBuf {
    cache.join("toolchains").join(format!("{}-{}", crate::COMPILER_IDENTITY, crate::BUNDLE_IDENTITY))
}

/// Writes the files that a copy lacks.
pub fn install(place: &Path) -> Result<(), Diagnostic> {
    let paths = contents().into_iter().map(|(path, bytes)| (place.join(path), bytes));
    paths.filter(|(path, _)| !path.exists()).try_for_each(|(path, bytes)| files::replace(&path, &bytes, None))
}

/// If `path` is a copy of the folder or one of its subfolders, what follows the `+` in the short name for it.
pub fn short_name(path: &Path) -> Option<&str> {
    if path.join(MARK).is_file() {
        Some("")
    } else {
        path.file_name()?.to_str().filter(|_| path.with_file_name(MARK).is_file())
    }
}

/// An OCaml source that defines `entries`, the configuration.
pub fn configuration_source() -> String {
    let entries = configuration(crate::Platform::HOST);
    list_source(entries.iter().map(|(name, value)| ((*name).into(), value.as_str())))
}

/// An OCaml source that defines `entries`, the text of each public module's interface.
pub fn interfaces_source() -> String {
    list_source(modules().map(|module| (module.name, module.interface)))
}

fn list_source<'a>(entries: impl Iterator<Item = (Name, &'a str)>) -> String {
    let mut text = String::from("let entries = [\n");
    for (name, value) in entries {
        let _ = writeln!(text, "  (\"{name}\", {{entry|{value}|entry}});");
    }
    text + "]\n"
}

/// A module that programs may name.
struct Public {
    library: &'static str,
    name: Name,
    interface: &'static str,
    has_code: bool,
}

impl Public {
    /// OCaml's name for it, which has a prefix if it is reached through `Stdlib`.
    fn unit(&self) -> String {
        let is_wrapped = self.library == STANDARD && self.name != "Stdlib" && !self.name.starts_with("Camlinternal");
        format!("{}{}", if is_wrapped { "Stdlib__" } else { "" }, self.name)
    }
}

fn modules() -> impl Iterator<Item = Public> {
    let text = |wanted: &str| SOURCES.iter().find(|(path, _)| *path == wanted).and_then(|it| str::from_utf8(it.1).ok());
    let face = text("stdlib.mli").unwrap_or_default();
    SOURCES.iter().filter_map(move |(path, bytes)| {
        let stem = path.strip_suffix(".mli")?;
        let (library, file) = stem.split_once('/').unwrap_or((STANDARD, stem));
        let name = module_name(file)?;
        let is_public = match library {
            STANDARD => file == STANDARD || face.contains(&format!("\nmodule {name} = ")),
            _ => !name.contains("__"),
        };
        let has_code = text(&format!("{stem}.ml")).is_some();
        is_public.then_some(Public { library, name, interface: str::from_utf8(bytes).ok()?, has_code })
    })
}

fn subfolder(library: &str) -> &str {
    if library == STANDARD { "" } else { library.split('.').next().unwrap_or(library) }
}

/// The name of a library's archive, without its extension.
pub fn archive_name(library: &str) -> &str {
    match library {
        COMPILER_LIBS => "ocamlcommon",
        TOPLEVEL => "ocamltoplevel",
        _ => library,
    }
}

/// Whether OCaml has an archive of this name in `compiler-libs` that stands for nothing here.
pub fn is_empty_archive(name: &str) -> bool {
    EMPTY_ARCHIVES.contains(&name)
}

fn entry(name: &str) -> String {
    configuration(crate::Platform::HOST).into_iter().find(|entry| entry.0 == name).unwrap_or_default().1
}

/// Each file's path in the folder, and its bytes.
fn contents() -> Vec<(String, Cow<'static, [u8]>)> {
    let path = |library, file: String| format!("{}/{file}", subfolder(library)).trim_start_matches('/').to_owned();
    let modules: Vec<_> = modules().collect();
    let interfaces = modules.iter().map(|module| {
        let unit = module.unit();
        let file = format!("{}{}.cmi", unit[..1].to_lowercase(), &unit[1..]);
        (path(module.library, file), format!("{}{unit}\n{}", entry("cmi_magic_number"), module.interface).into_bytes())
    });
    let mut libraries: Vec<_> = modules.iter().map(|module| module.library).collect();
    libraries.sort_unstable();
    libraries.dedup();
    let archives = libraries.into_iter().map(|library| {
        let units = modules.iter().filter(|it| it.library == library && it.has_code).map(Public::unit);
        (path(library, format!("{}.cma", archive_name(library))), archive(&units.collect::<Vec<_>>()))
    });
    let empty = EMPTY_ARCHIVES.map(|name| (path(COMPILER_LIBS, format!("{name}.cma")), archive(&[])));
    let texts = [
        (MARK, format!("{}\n", env!("CARGO_PKG_VERSION"))),
        ("VERSION", format!("{}\n", entry("version"))),
        ("Makefile.config", MAKE_VARIABLES.map(|(variable, name)| format!("{variable}={}\n", entry(name))).concat()),
    ];
    let made = interfaces.chain(archives).chain(empty).chain(texts.map(|(name, text)| (name.into(), text.into())));
    let headers = pannier_runtime::HEADERS.iter().map(|(path, text)| (path.to_string(), text.as_bytes().into()));
    made.map(|(path, bytes)| (path, bytes.into())).chain(headers).collect()
}

/// A magic number, the position of the table, and the table: a marshalled `Cmo_format.library`.
fn archive(units: &[String]) -> Vec<u8> {
    // Each field but the units and their names is zero, which is also `[]` and `false`.
    let zeros = |table: &mut Output, count| (0..count).for_each(|_| table.int(0));
    let mut table = Output::default();
    table.header(0, 5);
    for unit in units {
        table.header(0, 2);
        table.header(0, 10);
        table.string(unit.as_bytes());
        zeros(&mut table, 9);
    }
    zeros(&mut table, 5);
    let magic = &*entry("cma_magic_number").into_bytes();
    [magic, &(magic.len() as u32 + 4).to_be_bytes(), &table.finish()].concat()
}
