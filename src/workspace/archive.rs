//! `.pack` files: libraries with their sources and their cache entries, in one reproducible tar archive, compressed with xz.
//!
//! The archive holds `pack.json`, which describes the libraries; `sources/LIBRARY/PATH` for each source, and
//! `expanded/LIBRARY/PATH` for the tree that ppx rewriters made of it, if they did; `compiled/KEY` for
//! each cache entry; and last `checksum`, the BLAKE3 hash of the names and bytes of all the others. Cache keys cover
//! the compiler's identity, so another release finds none of the entries and compiles the sources. An archive is
//! only ever read into memory.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};
use std::sync::Arc;

use lzma_rust2::{XzOptions, XzReader, XzWriter};
use pannier_base::{Diagnostic, Name, SourcePath, Span};
use serde::{Deserialize, Serialize};

use super::{
    Application, Content, File, Foreign, Group, Maker, Module, Namespace, Origin, Parameter, Source, Start, Stub,
    Target, Use, Word, module_name,
};
use crate::engine::Failure;
use crate::files::{Bytes, Files, Held};
use crate::stages::Input;
use crate::store::{Entries, from_hex, hex};

/// Format 1 is not compressed, and has no packages, instances or declared parameters.
const FORMAT: u32 = 2;
/// The most that an archive may hold, before compression.
const LIMIT: u64 = 2 << 30;
/// Higher levels of xz take several times as long, and save a tenth.
const LEVEL: u32 = 2;
/// The memory that decompressing may ask for, in KiB.
const MOST_MEMORY: u32 = 128 << 10;
const DESCRIPTION: &str = "pack.json";
const CHECKSUM: &str = "checksum";

#[derive(Serialize, Deserialize)]
struct Description {
    format: u32,
    version: Option<Name>,
    libraries: Vec<Library>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    packages: Option<Needs>,
}

/// The packages that an archive's libraries need. It does not hold them.
#[derive(Default, Serialize, Deserialize)]
pub struct Needs {
    /// Each as an item of opam's `depends`.
    pub depends: BTreeSet<String>,
    pub pins: BTreeMap<String, pannier_packages::sources::Source>,
}

/// The one field that every format, however new, has.
#[derive(Deserialize)]
struct Format {
    format: u32,
}

#[derive(Serialize, Deserialize)]
struct Library {
    name: Name,
    folder: SourcePath,
    libraries: Vec<Name>,
    /// By their positions in `libraries`.
    #[serde(default)]
    applications: BTreeMap<usize, Application>,
    flags: Vec<Name>,
    module: PackedModule,
    #[serde(default)]
    foreign: PackedForeign,
}

#[derive(Default, Serialize, Deserialize)]
struct PackedForeign {
    crates: Vec<SourcePath>,
    /// Compiled at the root with the usual flags, and then `c_flags`.
    c_sources: Vec<SourcePath>,
    c_flags: Vec<Name>,
    /// Those that have a folder and flags of their own.
    #[serde(default)]
    stubs: Vec<PackedStub>,
    #[serde(default)]
    archived: bool,
    #[serde(default)]
    objects: Vec<SourcePath>,
    link_flags: Vec<Name>,
    /// The sources, headers and manifests behind them.
    files: Vec<SourcePath>,
}

#[derive(Serialize, Deserialize)]
struct PackedStub {
    file: SourcePath,
    folder: SourcePath,
    flags: Vec<Name>,
}

/// A `Module`, with each source named by its path.
#[derive(Serialize, Deserialize)]
struct PackedModule {
    implementation: Option<SourcePath>,
    interface: Option<SourcePath>,
    /// Each parameter's name and interface; nothing for a generative one.
    parameters: Vec<Option<(Name, SourcePath)>>,
    /// For the parameters that have no file, what the manifest says.
    #[serde(default)]
    declarations: BTreeMap<Name, Name>,
    group: Option<PackedGroup>,
    #[serde(default)]
    private: bool,
    #[serde(default)]
    sees_past_siblings: bool,
    #[serde(default)]
    flags: Option<Vec<Name>>,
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
    #[serde(default)]
    prefix: Option<Name>,
}

pub struct Contents {
    pub version: Option<Name>,
    /// Each after those that it uses.
    pub libraries: Vec<Target>,
    pub compiled: Entries,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Fault {
    Damaged,
    TooLarge,
    Newer { format: u32 },
}

impl Fault {
    pub fn describe(&self, path: SourcePath, place: Span) -> Diagnostic {
        match self {
            Self::Damaged => Diagnostic::error(place, format!("{path} is damaged, or is not a .pack file."))
                .note("Fetch it again, or make it again with `pannier pack`."),
            Self::TooLarge => {
                Diagnostic::error(place, format!("{path} holds more than {} GiB, which is the limit.", LIMIT >> 30))
            }
            Self::Newer { format } => {
                Diagnostic::error(place, format!("{path} has format {format}, and this pannier reads format {FORMAT}."))
                    .note("Use a newer pannier.")
            }
        }
    }
}

fn texts<Text: Copy>(words: &[Word<Text>]) -> Vec<Text> {
    words.iter().map(|word| word.text).collect()
}

fn pack_foreign(foreign: &Foreign, library: SourcePath) -> PackedForeign {
    let is_usual = |stub: &&Arc<Stub>| {
        stub.folder.is_empty() && texts(&stub.flags) == texts(&Stub::of_target(Word::implied(""), library, &[]).flags)
    };
    let (usual, others): (Vec<_>, Vec<_>) = foreign.stubs.iter().partition(is_usual);
    let stub = |stub: &Arc<Stub>| PackedStub { file: stub.file.path, folder: stub.folder, flags: texts(&stub.flags) };
    PackedForeign {
        crates: texts(&foreign.crates),
        c_sources: usual.iter().map(|stub| stub.file.path).collect(),
        c_flags: Vec::new(),
        stubs: others.into_iter().map(stub).collect(),
        archived: foreign.is_archived,
        objects: foreign.objects.iter().map(|object| object.path).collect(),
        link_flags: texts(&foreign.link_flags),
        files: foreign.carried.iter().flat_map(|carried| carried.keys().copied()).collect(),
    }
}

/// The bytes of an archive. Each library's foreign code must carry its files.
pub fn write(
    read: impl Fn(&Source) -> Result<Input, Failure>,
    version: Option<Name>,
    libraries: &[Target],
    compiled: &Entries,
    needs: Needs,
) -> Result<Vec<u8>, Failure> {
    let describe = |target: &Target| Library {
        name: target.name.text,
        folder: target.folder,
        libraries: target.libraries.iter().map(|used| used.name.text).collect(),
        applications: (target.libraries.iter().enumerate())
            .filter_map(|(index, used)| Some((index, used.application.as_deref()?.clone())))
            .collect(),
        flags: texts(&target.flags),
        module: pack(&target.module),
        foreign: pack_foreign(&target.foreign, target.folder),
    };
    let packages = Some(needs).filter(|needs| !needs.depends.is_empty());
    let description =
        Description { format: FORMAT, version, libraries: libraries.iter().map(describe).collect(), packages };
    let json = serde_json::to_vec_pretty(&description).expect("a description has only strings for keys");
    let mut entries = BTreeMap::from([(DESCRIPTION.to_owned(), Bytes::from(json))]);
    for library in libraries {
        for source in library.module.sources().into_iter().filter(|source| source.declaration().is_none()) {
            let Input { text, tree } = read(source)?;
            entries.insert(entry_name(library.name.text, source.path), text);
            entries.extend(tree.map(|tree| (tree_name(library.name.text, source.path), tree)));
        }
        let foreign = library.foreign.carried.iter().flat_map(|carried| carried.iter());
        entries.extend(foreign.map(|(&path, bytes)| (entry_name(library.name.text, path), bytes.clone())));
    }
    entries.extend(compiled.iter().map(|(&key, bytes)| (format!("compiled/{}", hex(key)), Bytes::from(&**bytes))));
    tar(&entries).map_err(|error| crate::error(format!("Cannot make the archive: {error}.")).into())
}

/// Where a source stands in the archive. No name leads out of the folder in which someone unpacks it.
fn entry_name(library: Name, path: SourcePath) -> String {
    format!("sources/{library}/{}", path.confined())
}

fn tree_name(library: Name, path: SourcePath) -> String {
    format!("expanded/{library}/{}", path.confined())
}

fn checksum(entries: &BTreeMap<String, Bytes>) -> String {
    let mut hasher = blake3::Hasher::new();
    for part in entries.iter().flat_map(|(name, bytes)| [name.as_bytes(), bytes]) {
        hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
    }
    format!("{}\n", hasher.finalize())
}

fn tar(entries: &BTreeMap<String, Bytes>) -> io::Result<Vec<u8>> {
    let mut archive = tar::Builder::new(XzWriter::new(Vec::new(), XzOptions::with_preset(LEVEL))?);
    let (sum, mut all) = (checksum(entries), Vec::from_iter(entries.iter().map(|(name, bytes)| (&**name, &**bytes))));
    // What an archive needs is asked before the rest of it is.
    all.sort_by_key(|&(name, _)| name != DESCRIPTION);
    for (name, bytes) in all.into_iter().chain([(CHECKSUM, sum.as_bytes())]) {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        header.set_mode(0o644);
        header.set_uid(0);
        header.set_gid(0);
        header.set_mtime(0);
        archive.append_data(&mut header, name, bytes)?;
    }
    archive.into_inner()?.finish()
}

fn open(bytes: &[u8]) -> tar::Archive<Box<dyn Read + '_>> {
    let decompressed = || XzReader::new_mem_limit(bytes, false, MOST_MEMORY).take(LIMIT);
    tar::Archive::new(if bytes.starts_with(b"\xfd7zXZ") { Box::new(decompressed()) } else { Box::new(bytes) })
}

fn untar(bytes: &[u8]) -> io::Result<BTreeMap<String, Bytes>> {
    let mut entries = BTreeMap::new();
    for entry in open(bytes).entries()? {
        let (mut entry, mut content) = (entry?, Vec::new());
        if !entry.header().entry_type().is_file() {
            return Err(io::ErrorKind::InvalidData.into());
        }
        if entry.raw_file_position().saturating_add(entry.size()) > LIMIT {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        entry.read_to_end(&mut content)?;
        entries.insert(String::from_utf8_lossy(&entry.path_bytes()).into_owned(), content.into());
    }
    Ok(entries)
}

/// The packages that an archive needs, if it is sound enough to say.
pub fn needs(bytes: &[u8]) -> Option<Needs> {
    let mut archive = open(bytes);
    let entry = archive.entries().ok()?.map_while(Result::ok).find(|it| *it.path_bytes() == *DESCRIPTION.as_bytes())?;
    serde_json::from_reader::<_, Description>(entry).ok()?.packages
}

/// Reads an archive that the manifest names at `place`.
pub fn read(files: &Files, bytes: &[u8], place: Span) -> Result<Contents, Fault> {
    let mut entries = untar(bytes)
        .map_err(|cause| if cause.kind() == io::ErrorKind::FileTooLarge { Fault::TooLarge } else { Fault::Damaged })?;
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
    let target = |library: Library| {
        let entry = |path| entries.get(&entry_name(library.name, path)).cloned();
        let source = |path: SourcePath| {
            let (bytes, tree) = (entry(path)?, entries.get(&tree_name(library.name, path)).cloned());
            // A place is a path and offsets, so two texts cannot share a path. The renamed one is compiled again.
            let is_taken = files.text(path).is_some_and(|other| other != bytes);
            let path = if is_taken { format!("<{}>/{path}", library.name).into() } else { path };
            files.hold(path, vec![Held::Bytes(bytes.clone())]);
            Some(Source {
                path,
                content: tree.map(Content::Memory).into_iter().fold(Content::Memory(bytes), Content::preprocessed),
            })
        };
        // The manifest that a declaration comes from is not at hand, so it becomes a text of its own.
        let declared = |name: Name, text: Name| {
            let path = SourcePath::from(format!("<{}>/{name}", library.name));
            files.hold(path, vec![Held::Bytes(Content::declaring(0, text))]);
            Source { path, content: Content::Declaration("module ".len() as u32, text) }
        };
        let used = |(index, name)| Use {
            application: library.applications.get(&index).cloned().map(Arc::new),
            ..Use::named(name)
        };
        let is_flat = library.module.group.as_ref()?.namespace == Namespace::Flat;
        (is_flat || module_name(&library.name).is_some()).then_some(())?;
        Some(Target {
            folder: library.folder,
            libraries: words(library.libraries, place).into_iter().enumerate().map(used).collect(),
            flags: words(library.flags, place),
            module: unpack(library.module, place, &source, &declared)?,
            foreign: unpack_foreign(library.foreign, library.folder, place, &entry)?,
            ..Target::empty(Word { text: library.name, span: place }, Origin::Dependency)
        })
    };
    let libraries = description.libraries.into_iter().map(target).collect::<Option<_>>().ok_or(Fault::Damaged)?;
    let compiled =
        entries.iter().filter_map(|(name, bytes)| Some((from_hex(name.strip_prefix("compiled/")?)?, bytes.to_vec())));
    Ok(Contents { version: description.version, libraries, compiled: compiled.collect() })
}

fn words<Text>(texts: Vec<Text>, span: Span) -> Vec<Word<Text>> {
    texts.into_iter().map(|text| Word { text, span }).collect()
}

fn unpack_foreign(
    packed: PackedForeign,
    library: SourcePath,
    span: Span,
    entry: &dyn Fn(SourcePath) -> Option<Bytes>,
) -> Option<Foreign> {
    let (file, c_flags) = (|text| File::new(Word { text, span }, Maker::Source), words(packed.c_flags, span));
    let usual = packed.c_sources.into_iter().map(|text| Stub::of_target(Word { text, span }, library, &c_flags));
    let other = |PackedStub { file: path, folder, flags }| Stub {
        file: file(path),
        folder,
        flags: words(flags, span).into(),
        made: Arc::default(),
    };
    let carried = packed.files.into_iter().map(|path| Some((path, entry(path)?))).collect::<Option<_>>()?;
    Some(Foreign {
        crates: words(packed.crates, span),
        stubs: usual.chain(packed.stubs.into_iter().map(other)).map(Arc::new).collect(),
        is_archived: packed.archived,
        objects: packed.objects.into_iter().map(file).collect(),
        link_flags: words(packed.link_flags, span),
        link_inputs: Vec::new(),
        carried: Some(Arc::new(carried)),
    })
}

fn pack(module: &Module) -> PackedModule {
    let parameter = |parameter: &Parameter| match parameter {
        Parameter::Named { name, interface } => Some((*name, interface.path)),
        Parameter::Generative => None,
    };
    let declaration = |parameter: &Parameter| match parameter {
        Parameter::Named { name, interface } => Some((*name, interface.declaration()?)),
        Parameter::Generative => None,
    };
    PackedModule {
        declarations: module.parameters.iter().filter_map(declaration).collect(),
        implementation: module.implementation.as_ref().map(|source| source.path),
        interface: module.interface.as_ref().map(|source| source.path),
        parameters: module.parameters.iter().map(parameter).collect(),
        group: module.group.as_ref().map(|group| PackedGroup {
            namespace: group.namespace,
            recursive: group.recursive,
            members: group.members.iter().map(|(&name, member)| (name, pack(member))).collect(),
            start: group.start,
            lone_interfaces: group.lone_interfaces,
            prefix: group.prefix,
        }),
        private: module.is_private || module.is_private_to_project,
        sees_past_siblings: module.sees_past_siblings,
        flags: module.flags.as_deref().map(texts),
    }
}

/// Gives nothing if a source is missing or a name is not a module's.
fn unpack(
    module: PackedModule,
    place: Span,
    source: &dyn Fn(SourcePath) -> Option<Source>,
    declared: &dyn Fn(Name, Name) -> Source,
) -> Option<Module> {
    let optional = |path: Option<SourcePath>| path.map_or(Some(None), |path| source(path).map(Some));
    let parameter = |parameter: Option<(Name, SourcePath)>| match parameter {
        Some((name, path)) => {
            let interface =
                module.declarations.get(&name).map(|&text| declared(name, text)).or_else(|| source(path))?;
            Some(Parameter::Named { name: module_name(&name)?, interface })
        }
        None => Some(Parameter::Generative),
    };
    let group = |PackedGroup { namespace, recursive, members, start, lone_interfaces, prefix }| {
        let members = members
            .into_iter()
            .map(|(name, member)| Some((module_name(&name)?, unpack(member, place, source, declared)?)));
        Some(Group {
            namespace,
            recursive,
            members: Arc::new(members.collect::<Option<_>>()?),
            start,
            lone_interfaces,
            prefix,
        })
    };
    (module.implementation.is_some() || module.interface.is_some() || module.group.is_some()).then_some(())?;
    Some(Module {
        is_private: module.private,
        is_private_to_project: false,
        sees_past_siblings: module.sees_past_siblings,
        flags: module.flags.map(|flags| words(flags, place).into()),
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
        read(&Files::new("".as_ref(), &[]), bytes, Span::default()).err()
    }

    fn described(json: &str) -> Vec<u8> {
        tar(&[(DESCRIPTION.to_owned(), Bytes::from(json.as_bytes()))].into()).unwrap()
    }

    #[test]
    fn a_changed_byte_is_damage() {
        let (packed, mut bytes) = (described(r#"{"format": 1, "version": "1", "libraries": []}"#), Vec::new());
        XzReader::new(&packed[..], false).read_to_end(&mut bytes).unwrap();
        assert_eq!(fault(&bytes), None);
        let digit = bytes.windows(3).position(|window| window == b"\"1\"").unwrap() + 1;
        bytes[digit] = b'2';
        assert_eq!(fault(&bytes), Some(Fault::Damaged));
    }

    #[test]
    fn a_newer_format_is_told_from_damage() {
        assert_eq!(fault(&described(r#"{"format": 3}"#)), Some(Fault::Newer { format: 3 }));
    }
}
