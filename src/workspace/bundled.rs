//! The standard library and the other libraries whose sources are part of the binary.

use std::collections::BTreeMap;
use std::sync::Arc;

use pannier_base::{Diagnostic, Name, SourcePath, Span};

use super::{Content, Deferred, Group, Module, Namespace, Origin, Source, Target, TargetKind};
use super::{Use, Word, module_name, toolchain};
use crate::embedded::{PREFIX, SOURCES};
use crate::files::{self, Files, Filter};

/// The library that every unit sees, opened.
pub const STANDARD: &str = "stdlib";

/// The parse tree and the modules around it.
pub const COMPILER_LIBS: &str = "compiler-libs";
pub const TOPLEVEL: &str = "compiler-libs.toplevel";

/// Names a folder to use in place of the embedded sources, for work on the standard library itself.
const OVERRIDE: &str = "PANNIER_STDLIB_DIR";

/// The bundled libraries that need another, each after the one that it needs. One that has no folder is only a second
/// name for that.
const NEEDS: [(&str, &str); 6] = [
    ("threads", "unix"),
    ("threads.posix", "threads"),
    ("compiler-libs.common", COMPILER_LIBS),
    ("compiler-libs.bytecomp", COMPILER_LIBS),
    ("compiler-libs.optcomp", COMPILER_LIBS),
    (TOPLEVEL, COMPILER_LIBS),
];

/// Whether a library is a part of `compiler-libs`. Its modules have everyday names, such as `Parser`, so only a program
/// that asks for it sees them.
pub fn is_compiler_library(name: &str) -> bool {
    name.split('.').next() == Some(COMPILER_LIBS)
}

/// Whether a bundled module needs `-nolabels`, because it includes an unlabelled module under a labelled interface.
pub fn ignores_labels(module: &str) -> bool {
    module.ends_with("Labels") || module == "Float"
}

/// Whether `Stdlib` itself uses a bundled module, which therefore cannot have it open.
pub fn precedes_face(module: &str) -> bool {
    module == "CamlinternalFormatBasics"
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
        for (name, group, needed) in groups.into_iter().map(|(name, group)| (name, group, None)).chain(needy) {
            let needed = needed.and_then(|needed| bundled.library(Word::implied(needed)));
            // The generated module of the toplevel is large, and few builds want it.
            let library = match name == TOPLEVEL {
                true => Deferred::new(name, Span::default(), move |_| Ok(target(name, group.clone(), needed.clone())?)),
                false => target(name, group, needed)?.defer(),
            };
            bundled.libraries.insert(name, library);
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

    /// A library with no modules that uses those of these that `wants` picks.
    pub fn user(&self, name: &str, wants: impl Fn(&str) -> bool) -> Target {
        let names = self.libraries.keys().filter(|name| wants(name));
        let libraries = names.filter_map(|name| self.library(Word::implied(name))).collect();
        Target { libraries, ..Target::empty(Word::implied(name), Origin::Own) }
    }

    /// A program that sees all of these but `compiler-libs`.
    pub fn script(&self, name: &str, main: (Name, Module), others: impl IntoIterator<Item = (Name, Module)>) -> Target {
        let kind = TargetKind::Executable { main: main.0 };
        let members = Arc::new(others.into_iter().chain([main]).collect());
        let group = Some(Group { namespace: Namespace::Flat, members, ..Group::default() });
        Target { kind, module: Module { group, ..Module::default() }, ..self.user(name, |it| !is_compiler_library(it)) }
    }
}

fn target(name: Name, mut group: Group, needed: Option<Use>) -> Result<Target, Diagnostic> {
    if name != STANDARD {
        group.namespace = Namespace::Flat;
    }
    let generated = match name.as_str() {
        COMPILER_LIBS => Some(("config__entries", toolchain::configuration_source())),
        TOPLEVEL => Some(("toploop__interfaces", toolchain::interfaces_source())),
        _ => None,
    };
    if let Some((module, text)) = generated {
        group.add(Source::in_memory(format!("{PREFIX}{name}/{module}.ml"), text))?;
    }
    Ok(Target {
        libraries: needed.map(|needed| Use { is_exported: true, ..needed }).into_iter().collect(),
        flags: super::QUIET.map(Word::implied).into(),
        module: Module::of_group(module_name(&name), group, Vec::new())?,
        ..Target::empty(Word::implied(&name), Origin::Bundled)
    })
}
