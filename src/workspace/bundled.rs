//! The standard library and the other libraries whose sources are part of the binary.

use std::collections::BTreeMap;
use std::sync::Arc;

use pannier_base::{Diagnostic, Name, SourcePath};

use super::{Content, Deferred, File, Group, Maker, Module, Namespace, Origin, PRIVATE, Source, Target, TargetKind};
use super::{Use, Word, module_name};
use crate::embedded::{PREFIX, SOURCES};
use crate::files::{self, Files, Filter};

/// The library that every unit sees, opened.
pub const STANDARD: &str = "stdlib";

/// Names a folder to use in place of the embedded sources, for work on the standard library itself.
const OVERRIDE: &str = "PANNIER_STDLIB_DIR";

/// The bundled libraries that need another, each after the one that it needs. One that has no folder is only a second
/// name for that.
const NEEDS: [(&str, &str); 2] = [("threads", "unix"), ("threads.posix", "threads")];

/// Whether a bundled module needs `-nolabels`, because it includes an unlabelled module under a labelled interface.
pub fn ignores_labels(module: &str) -> bool {
    module.ends_with("Labels") || module == "Float"
}

/// The folder of the tree that holds `caml/*.h`.
pub fn header_folder() -> SourcePath {
    SourcePath::from(PRIVATE).join("lib")
}

pub fn headers() -> impl Iterator<Item = Arc<File>> {
    let header = |&(path, text): &(&str, &str)| {
        File::new(Word::implied(&header_folder().join(path)), Maker::Text(text.as_bytes().into()))
    };
    pannier_runtime::HEADERS.iter().map(header)
}

pub struct Bundled {
    pub libraries: BTreeMap<Name, Deferred<Target>>,
}

impl Bundled {
    /// The standard library, from the files at the top, and one flat library for each subfolder.
    pub fn read(files: &Files) -> Result<Self, Diagnostic> {
        let mut groups = BTreeMap::<Name, Group>::new();
        match files.variable(OVERRIDE.into()).map(|top| SourcePath::from(&*top.to_string_lossy())) {
            Some(top) => {
                let subfolders = files.folders(top, Filter::new("[a-z]*")).map_err(|it| files::unreadable(top, &it))?;
                for (library, folder) in
                    subfolders.iter().map(|name| (&**name, top.join(name))).chain([(STANDARD, top)])
                {
                    for file in files.files(folder, Filter::all()).unwrap_or_default() {
                        groups.entry(library.into()).or_default().add(Source::on_disk(folder.join(&file)))?;
                    }
                }
            }
            None => {
                for (path, bytes) in SOURCES {
                    let library = path.split_once('/').map_or(STANDARD, |(folder, _)| folder);
                    let source = Source { path: format!("{PREFIX}{path}").into(), content: Content::Embedded(bytes) };
                    groups.entry(library.into()).or_default().add(source)?;
                }
            }
        }
        let needy =
            NEEDS.map(|(name, needed)| (name.into(), groups.remove(&name.into()).unwrap_or_default(), Some(needed)));
        let mut bundled = Self { libraries: BTreeMap::new() };
        for (name, mut group, needed) in groups.into_iter().map(|(name, group)| (name, group, None)).chain(needy) {
            if name != STANDARD {
                group.namespace = Namespace::Flat;
            }
            let library = Target {
                libraries: needed.and_then(|needed| bundled.library(Word::implied(needed))).into_iter().collect(),
                flags: ["-w", "-a", "-alert", "-all"].map(Word::implied).into(),
                module: Module::of_group(module_name(&name), group, Vec::new())?,
                ..Target::empty(Word::implied(&name), Origin::Bundled)
            };
            bundled.libraries.insert(name, library.defer());
        }
        Ok(bundled)
    }

    pub fn library(&self, name: Word) -> Option<Use> {
        Some(Use::of(name, self.libraries.get(&name.text)?.clone()))
    }

    /// The modules of a flat library, without those that are parts of others.
    pub fn modules(&self, name: Word) -> Vec<Name> {
        let library = self.libraries.get(&name.text).and_then(Deferred::known);
        library.iter().flat_map(|it| it.group().members.keys().copied()).filter(|it| !it.contains("__")).collect()
    }

    /// A library with no modules that uses all of these.
    pub fn user(&self, name: &str) -> Target {
        let libraries = self.libraries.keys().filter_map(|name| self.library(Word::implied(name))).collect();
        Target { libraries, ..Target::empty(Word::implied(name), Origin::Own) }
    }

    /// A program that sees all of these.
    pub fn script(&self, name: &str, main: (Name, Module), others: impl IntoIterator<Item = (Name, Module)>) -> Target {
        let kind = TargetKind::Executable { main: main.0 };
        let members = Arc::new(others.into_iter().chain([main]).collect());
        let group = Some(Group { namespace: Namespace::Flat, members, ..Group::default() });
        Target { kind, module: Module { group, ..Module::default() }, ..self.user(name) }
    }
}
