//! The standard library and the other libraries whose sources are part of the binary.

use std::collections::BTreeMap;
use std::env;

use pannier_base::{Diagnostic, Name};

use super::{Foreign, Group, Module, Namespace, Origin, Target, TargetKind, Word, Workspace, module_name};
use crate::embedded::{PREFIX, SOURCES};
use crate::files::{self, Files, Source};

/// The library that every unit sees, opened.
pub const STANDARD: &str = "stdlib";

/// Names a folder to use in place of the embedded sources, for work on the standard library itself.
pub const OVERRIDE: &str = "PANNIER_STDLIB_DIR";

/// The bundled libraries that need another. One that has no folder is only a second name for what it needs.
const NEEDS: [(&str, &str); 2] = [("threads", "unix"), ("threads.posix", "threads")];

/// Whether this is a bundled library that a workspace can list.
pub fn offers(library: &str) -> bool {
    NEEDS.iter().any(|&(name, _)| name == library)
        || SOURCES.iter().any(|(path, _)| path.split_once('/').is_some_and(|(folder, _)| folder == library))
}

/// Whether a bundled module needs `-nolabels`, because it includes an unlabelled module under a labelled interface.
pub fn ignores_labels(module: &str) -> bool {
    module.ends_with("Labels") || module == "Float"
}

/// The standard library, from the files at the top, and one flat library for each subfolder.
pub fn libraries(files: &Files) -> Result<Vec<Target>, Diagnostic> {
    let mut groups = BTreeMap::<Name, Group>::new();
    match env::var(OVERRIDE) {
        Ok(top) => {
            let list = |folder: Name| files.list(folder).map_err(|error| files::unreadable(folder, &error));
            let subfolders = list(Name::from(&top))?.folders;
            for (library, folder) in subfolders.iter().map(|name| (&**name, &**name)).chain([(STANDARD, "")]) {
                let folder = files::join(&top, folder);
                for file in list(folder)?.files {
                    groups.entry(library.into()).or_default().add(Source::on_disk(files::join(&folder, &file)))?;
                }
            }
        }
        Err(_) => {
            for (path, bytes) in SOURCES {
                let library = path.split_once('/').map_or(STANDARD, |(folder, _)| folder);
                let source = Source::embedded(Name::from(&format!("{PREFIX}{path}")), bytes);
                groups.entry(library.into()).or_default().add(source)?;
            }
        }
    }
    for (name, _) in NEEDS {
        groups.entry(name.into()).or_default();
    }
    let target = |(name, mut group): (Name, Group)| {
        if name != STANDARD {
            group.namespace = Namespace::Flat;
        }
        Ok(Target {
            name: Word::implied(&name),
            kind: TargetKind::Library,
            origin: Origin::Bundled,
            folder: Name::default(),
            libraries: NEEDS
                .iter()
                .filter(|(user, _)| name == *user)
                .map(|(_, needed)| Word::implied(needed))
                .collect(),
            flags: ["-w", "-a", "-alert", "-all"].map(Word::implied).into(),
            module: Module::of_group(module_name(&name), group, Vec::new())?,
            foreign: Foreign::default(),
        })
    };
    groups.into_iter().map(target).collect()
}

/// Adds each bundled library whose name the workspace has not taken.
pub fn add_to(workspace: &mut Workspace, files: &Files) -> Result<(), Diagnostic> {
    for library in libraries(files)? {
        match workspace.library(library.name.text) {
            None => workspace.targets.push(library),
            Some(own) if library.name.text == STANDARD => {
                return Err(Diagnostic::error(own.name.span, "The name stdlib is the standard library's.")
                    .note("Give this library another name."));
            }
            Some(_) => {}
        }
    }
    Ok(())
}
