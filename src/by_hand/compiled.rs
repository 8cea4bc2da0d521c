//! What `.cmi`, `.cmx` and `.cmxa` files hold. Each is a line that names the compiler, a checksum and the contents.

use std::fs;
use std::path::Path;

use pannier_base::{Diagnostic, Fingerprint, Name, UnitPath};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::position::Position;
use crate::engine::trace::{decode, encode};
use crate::{BUNDLE_IDENTITY, COMPILER_IDENTITY, error};

/// Units, each with the digest that its interface or its summary had.
pub type Digests = Vec<(UnitPath, Fingerprint)>;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sort {
    Ordinary,
    /// A parameter of the pack that its path names.
    Parameter,
    /// A parameter that is checked again for each pack that lists it.
    FreeParameter,
    /// An ordinary interface, whose importers do not read the summary.
    Opaque,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct CompiledInterface {
    pub unit: UnitPath,
    pub position: Position,
    pub sort: Sort,
    pub digest: Fingerprint,
    pub imports: Digests,
    /// The path and the text of the `.mli`, to check it again at another position.
    pub source: Option<(Name, Vec<u8>)>,
    pub bytes: Vec<u8>,
    /// What `bytes` are if the unit turns out to be a member with no implementation, and may be one.
    pub alone: Option<Vec<u8>>,
}

/// A `.cmi` file.
#[derive(Clone, Serialize, Deserialize)]
pub struct InterfaceFile {
    pub own: CompiledInterface,
    /// Those of a pack's parameters and members, at any depth.
    pub inner: Vec<CompiledInterface>,
}

#[derive(Serialize, Deserialize)]
pub struct CompiledUnit {
    pub unit: UnitPath,
    /// Its own is among them.
    pub interfaces: Digests,
    pub summaries: Digests,
    /// The static units that must be initialised before it.
    pub uses: Vec<UnitPath>,
    pub summary: Vec<u8>,
    pub object: Vec<u8>,
}

/// A `.cmx` file.
#[derive(Serialize, Deserialize)]
pub struct UnitFile {
    pub interface: InterfaceFile,
    /// In the order of initialisation. A pack's members come before it, and a plain pack has no code of its own.
    pub units: Vec<CompiledUnit>,
    /// The instances among them that an enclosing pack is to make.
    pub instances: Vec<UnitPath>,
    /// Whether it is linked from an archive even if nothing names it.
    pub link_always: bool,
}

/// A `.cmxa` file.
#[derive(Serialize, Deserialize)]
pub struct ArchiveFile {
    pub members: Vec<(Name, UnitFile)>,
    pub link_flags: Vec<Name>,
}

impl InterfaceFile {
    pub fn all(&self) -> impl Iterator<Item = &CompiledInterface> {
        std::iter::once(&self.own).chain(&self.inner)
    }
}

impl UnitFile {
    /// The file of a module before it has any code.
    pub fn of(own: CompiledInterface, inner: Vec<CompiledInterface>) -> Self {
        let instances = Vec::from_iter((!own.position.packs.is_empty()).then_some(own.unit));
        Self { interface: InterfaceFile { own, inner }, units: Vec::new(), instances, link_always: false }
    }

    /// Whether it was compiled against the interface of `unit`.
    pub fn relies_on(&self, unit: UnitPath) -> bool {
        let of_code = self.units.iter().flat_map(|it| &it.interfaces);
        of_code.chain(self.interface.all().flat_map(|it| &it.imports)).any(|(read, _)| *read == unit)
    }
}

/// The contents of one kind of file.
pub trait Compiled: Serialize + DeserializeOwned {
    const EXTENSION: &str;

    fn load(path: &str) -> Result<Self, Diagnostic> {
        let bytes = fs::read(path).map_err(|found| error(format!("Cannot read {path}: {found}.")))?;
        let again =
            |problem: &str| error(format!("{path} {problem}.")).note("Compile it again with this `pannier opt`.");
        let Some(rest) = bytes.strip_prefix(heading(Self::EXTENSION).as_bytes()) else {
            return Err(again(&format!("is not a .{} file of this version of pannier", Self::EXTENSION)));
        };
        let intact = rest.split_first_chunk().filter(|(checksum, contents)| blake3::hash(contents) == **checksum);
        intact.and_then(|(_, contents)| decode(contents)).ok_or_else(|| again("is damaged"))
    }

    /// Writes `STEM.EXTENSION`, and gives that name.
    fn save(&self, stem: &str) -> Result<Name, Diagnostic> {
        let (path, contents) = (format!("{stem}.{}", Self::EXTENSION), encode(self));
        write(&path, &[heading(Self::EXTENSION).as_bytes(), blake3::hash(&contents).as_bytes(), &contents].concat())?;
        Ok(path.into())
    }
}

impl Compiled for InterfaceFile {
    const EXTENSION: &str = "cmi";
}

impl Compiled for UnitFile {
    const EXTENSION: &str = "cmx";
}

impl Compiled for ArchiveFile {
    const EXTENSION: &str = "cmxa";
}

fn heading(extension: &str) -> String {
    format!("pannier {extension} {COMPILER_IDENTITY} {BUNDLE_IDENTITY}\n")
}

/// Replaces a file at once, since a parallel `make` may be reading it.
pub fn write(path: &str, bytes: &[u8]) -> Result<(), Diagnostic> {
    crate::files::replace(Path::new(path), bytes, None)
}

/// A path without its extension.
pub fn stem(path: &str) -> &str {
    path.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')).map_or(path, |(stem, _)| stem)
}

/// The files that may hold the module `name` in these folders, of which the empty one is the current one.
pub fn candidates(folders: &[Name], name: &str, extension: &str) -> Vec<String> {
    let (first, rest) = name.split_at_checked(1).unwrap_or_default();
    let stems = [format!("{}{rest}", first.to_ascii_lowercase()), name.to_owned()];
    let paths = folders
        .iter()
        .flat_map(|folder| stems.iter().map(|stem| Path::new(&**folder).join(format!("{stem}.{extension}"))));
    paths.filter(|path| path.is_file()).map(|path| path.to_string_lossy().into_owned()).collect()
}

/// The error for two files that were compiled against different versions of a unit.
pub fn inconsistent(what: &str, unit: UnitPath, one: &str, other: &str) -> Diagnostic {
    error(format!("The files {one} and {other} make inconsistent assumptions over {what} {unit}."))
        .note(format!("One of them is older than the last change to {unit}. Compile it again."))
}
