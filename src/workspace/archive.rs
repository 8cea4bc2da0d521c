//! `.pack` files: libraries with their sources and their cache entries, in one reproducible tar archive.
//!
//! The archive holds `pack.json`, which describes the libraries; `sources/LIBRARY/PATH` for each source; `compiled/KEY` for
//! each cache entry; and last `checksum`, the BLAKE3 hash of the names and bytes of all the others. Cache keys cover
//! the compiler's identity, so another release finds none of the entries and compiles the sources. An archive is
//! only ever read into memory.

use std::collections::BTreeMap;
use std::io::{self, Read};

use pannier_base::{Diagnostic, Name, Span};
use serde::{Deserialize, Serialize};

use super::{Foreign, Group, Module, Namespace, Origin, Parameter, Start, Target, TargetKind, Word, module_name};
use crate::files::{self, Bytes, Files, Source};
use crate::store::{Entries, from_hex, hex};

const FORMAT: u32 = 1;
const DESCRIPTION: &str = "pack.json";
const CHECKSUM: &str = "checksum";

#[derive(Serialize, Deserialize)]
struct Description {
    format: u32,
    version: Option<Name>,
    libraries: Vec<Library>,
}

/// The one field that every format, however new, has.
#[derive(Deserialize)]
struct Format {
    format: u32,
}

#[derive(Serialize, Deserialize)]
struct Library {
    name: Name,
    folder: Name,
    libraries: Vec<Name>,
    flags: Vec<Name>,
    module: PackedModule,
    #[serde(default)]
    foreign: PackedForeign,
}

#[derive(Default, Serialize, Deserialize)]
struct PackedForeign {
    crates: Vec<Name>,
    c_sources: Vec<Name>,
    c_flags: Vec<Name>,
    link_flags: Vec<Name>,
    /// The sources, headers and manifests behind them.
    files: Vec<Name>,
}

/// A `Module`, with each source named by its path.
#[derive(Serialize, Deserialize)]
struct PackedModule {
    implementation: Option<Name>,
    interface: Option<Name>,
    /// Each parameter's name and interface; nothing for a generative one.
    parameters: Vec<Option<(Name, Name)>>,
    group: Option<PackedGroup>,
    #[serde(default)]
    private: bool,
}

#[derive(Serialize, Deserialize)]
struct PackedGroup {
    namespace: Namespace,
    recursive: bool,
    members: BTreeMap<Name, PackedModule>,
    #[serde(default)]
    start: Start,
    #[serde(default)]
    lone_interfaces: bool,
}

pub struct Contents {
    pub libraries: Vec<Target>,
    pub compiled: Entries,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Fault {
    Damaged,
    Newer { format: u32 },
}

impl Fault {
    pub fn describe(&self, path: Name, place: Span) -> Diagnostic {
        match self {
            Self::Damaged => Diagnostic::error(place, format!("{path} is damaged, or is not a .pack file."))
                .note("Fetch it again, or make it again with `pannier pack`."),
            Self::Newer { format } => {
                Diagnostic::error(place, format!("{path} has format {format}, and this pannier reads format {FORMAT}."))
                    .note("Use a newer pannier.")
            }
        }
    }
}

pub fn write(
    files: &Files,
    version: Option<Name>,
    libraries: &[Target],
    compiled: &Entries,
) -> Result<Vec<u8>, Diagnostic> {
    let texts = |words: &[Word]| words.iter().map(|word| word.text).collect();
    let describe = |target: &Target| Library {
        name: target.name.text,
        folder: target.folder,
        libraries: texts(&target.libraries),
        flags: texts(&target.flags),
        module: pack(&target.module),
        foreign: PackedForeign {
            crates: texts(&target.foreign.crates),
            c_sources: texts(&target.foreign.c_sources),
            c_flags: texts(&target.foreign.c_flags),
            link_flags: texts(&target.foreign.link_flags),
            files: target.foreign.carried.keys().copied().collect(),
        },
    };
    let description = Description { format: FORMAT, version, libraries: libraries.iter().map(describe).collect() };
    let json = serde_json::to_vec_pretty(&description).expect("a description has only strings for keys");
    let mut entries = BTreeMap::from([(DESCRIPTION.to_owned(), Bytes::from(json))]);
    for library in libraries {
        for source in library.module.sources() {
            entries.insert(entry_name(library.name.text, source.path), files.read(source)?);
        }
        let foreign = library.foreign.carried.iter();
        entries.extend(foreign.map(|(&path, bytes)| (entry_name(library.name.text, path), bytes.clone())));
    }
    entries.extend(compiled.iter().map(|(&key, bytes)| (format!("compiled/{}", hex(key)), Bytes::from(&**bytes))));
    tar(&entries).map_err(|error| Diagnostic::error(Span::default(), format!("Cannot make the archive: {error}.")))
}

/// Where a source stands in the archive. No name leads out of the folder in which someone unpacks it.
fn entry_name(library: Name, path: Name) -> String {
    format!("sources/{library}/{}", files::confined(&path))
}

fn checksum(entries: &BTreeMap<String, Bytes>) -> String {
    let mut hasher = blake3::Hasher::new();
    for part in entries.iter().flat_map(|(name, bytes)| [name.as_bytes(), bytes]) {
        hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
    }
    format!("{}\n", hasher.finalize())
}

fn tar(entries: &BTreeMap<String, Bytes>) -> io::Result<Vec<u8>> {
    let mut archive = tar::Builder::new(Vec::new());
    let sum = checksum(entries);
    for (name, bytes) in entries.iter().map(|(name, bytes)| (&**name, &**bytes)).chain([(CHECKSUM, sum.as_bytes())]) {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        header.set_mode(0o644);
        header.set_uid(0);
        header.set_gid(0);
        header.set_mtime(0);
        archive.append_data(&mut header, name, bytes)?;
    }
    archive.into_inner()
}

fn untar(bytes: &[u8]) -> io::Result<BTreeMap<String, Bytes>> {
    let mut entries = BTreeMap::new();
    for entry in tar::Archive::new(bytes).entries()? {
        let (mut entry, mut content) = (entry?, Vec::new());
        if !entry.header().entry_type().is_file() {
            return Err(io::ErrorKind::InvalidData.into());
        }
        entry.read_to_end(&mut content)?;
        entries.insert(String::from_utf8_lossy(&entry.path_bytes()).into_owned(), content.into());
    }
    Ok(entries)
}

/// Reads an archive that the manifest names at `place`.
pub fn read(files: &Files, bytes: &[u8], place: Span) -> Result<Contents, Fault> {
    let mut entries = untar(bytes).map_err(|_| Fault::Damaged)?;
    let json = entries.get(DESCRIPTION).cloned().ok_or(Fault::Damaged)?;
    if let Ok(Format { format }) = serde_json::from_slice(&json)
        && format > FORMAT
    {
        return Err(Fault::Newer { format });
    }
    if entries.remove(CHECKSUM).is_none_or(|sum| *sum != *checksum(&entries).as_bytes()) {
        return Err(Fault::Damaged);
    }
    let description: Description = serde_json::from_slice(&json).map_err(|_| Fault::Damaged)?;
    let word = |text: Name| Word { text, span: place };
    let target = |library: Library| {
        let source = |path: Name| {
            let bytes = entries.get(&entry_name(library.name, path))?.clone();
            // A place is a path and offsets, so two texts cannot share a path. The renamed one is compiled again.
            let is_taken = files.text(path).is_some_and(|other| other != bytes);
            Some(files.hold(if is_taken { Name::from(&format!("<{}>/{path}", library.name)) } else { path }, bytes))
        };
        let is_flat = library.module.group.as_ref()?.namespace == Namespace::Flat;
        (is_flat || module_name(&library.name).is_some()).then_some(())?;
        let words = |texts: Vec<Name>| texts.into_iter().map(word).collect();
        let carried = |path| Some((path, entries.get(&entry_name(library.name, path))?.clone()));
        Some(Target {
            name: word(library.name),
            kind: TargetKind::Library,
            origin: Origin::Dependency,
            folder: library.folder,
            libraries: words(library.libraries),
            flags: words(library.flags),
            module: unpack(library.module, &source)?,
            foreign: Foreign {
                crates: words(library.foreign.crates),
                c_sources: words(library.foreign.c_sources),
                c_flags: words(library.foreign.c_flags),
                link_flags: words(library.foreign.link_flags),
                carried: library.foreign.files.into_iter().map(carried).collect::<Option<_>>()?,
            },
        })
    };
    let libraries = description.libraries.into_iter().map(target).collect::<Option<_>>().ok_or(Fault::Damaged)?;
    let compiled =
        entries.iter().filter_map(|(name, bytes)| Some((from_hex(name.strip_prefix("compiled/")?)?, bytes.to_vec())));
    Ok(Contents { libraries, compiled: compiled.collect() })
}

fn pack(module: &Module) -> PackedModule {
    let parameter = |parameter: &Parameter| match parameter {
        Parameter::Named { name, interface } => Some((*name, interface.path)),
        Parameter::Generative => None,
    };
    PackedModule {
        implementation: module.implementation.as_ref().map(|source| source.path),
        interface: module.interface.as_ref().map(|source| source.path),
        parameters: module.parameters.iter().map(parameter).collect(),
        group: module.group.as_ref().map(|group| PackedGroup {
            namespace: group.namespace,
            recursive: group.recursive,
            members: group.members.iter().map(|(&name, member)| (name, pack(member))).collect(),
            start: group.start,
            lone_interfaces: group.lone_interfaces,
        }),
        private: module.is_private,
    }
}

/// Gives nothing if a source is missing or a name is not a module's.
fn unpack(module: PackedModule, source: &dyn Fn(Name) -> Option<Source>) -> Option<Module> {
    let optional = |path: Option<Name>| path.map_or(Some(None), |path| source(path).map(Some));
    let parameter = |parameter: Option<(Name, Name)>| match parameter {
        Some((name, path)) => Some(Parameter::Named { name: module_name(&name)?, interface: source(path)? }),
        None => Some(Parameter::Generative),
    };
    let group = |PackedGroup { namespace, recursive, members, start, lone_interfaces }| {
        let members = members.into_iter().map(|(name, member)| Some((module_name(&name)?, unpack(member, source)?)));
        Some(Group { namespace, recursive, members: members.collect::<Option<_>>()?, start, lone_interfaces })
    };
    (module.implementation.is_some() || module.interface.is_some() || module.group.is_some()).then_some(())?;
    Some(Module {
        is_private: module.private,
        implementation: optional(module.implementation)?,
        interface: optional(module.interface)?,
        parameters: module.parameters.into_iter().map(parameter).collect::<Option<_>>()?,
        group: module.group.map_or(Some(None), |packed| group(packed).map(Some))?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fault(bytes: &[u8]) -> Option<Fault> {
        read(&Files::new("".as_ref(), &Vec::new()), bytes, Span::default()).err()
    }

    fn described(json: &str) -> Vec<u8> {
        tar(&[(DESCRIPTION.to_owned(), Bytes::from(json.as_bytes()))].into()).unwrap()
    }

    #[test]
    fn a_changed_byte_is_damage() {
        let mut bytes = described(r#"{"format": 1, "version": "1", "libraries": []}"#);
        assert_eq!(fault(&bytes), None);
        let digit = bytes.windows(3).position(|window| window == b"\"1\"").unwrap() + 1;
        bytes[digit] = b'2';
        assert_eq!(fault(&bytes), Some(Fault::Damaged));
    }

    #[test]
    fn a_newer_format_is_told_from_damage() {
        assert_eq!(fault(&described(r#"{"format": 2}"#)), Some(Fault::Newer { format: 2 }));
    }
}
