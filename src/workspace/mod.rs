//! The one model of targets and modules, whatever describes them: `pannier.toml`, dune files, a `.pack` file or a
//! lone source.

pub(crate) mod archive;
pub(crate) mod bundled;
mod discover;
pub(crate) mod dune;
mod load;
mod manifest;
mod subject;

use std::collections::BTreeMap;

use pannier_base::{Diagnostic, Name, Span};
use serde::{Deserialize, Serialize};

pub use self::dune::Toolchain;
pub use self::load::{MANIFEST, find_root};
pub use self::manifest::keys as manifest_keys;
pub use self::subject::Subject;
use crate::files::Source;

/// A word of a manifest, and where it stands.
#[derive(Clone, Copy, Debug)]
pub struct Word {
    pub text: Name,
    pub span: Span,
}

impl Word {
    /// A word that no manifest holds.
    pub fn implied(text: &str) -> Self {
        Self { text: text.into(), span: Span::default() }
    }
}

#[derive(Debug, Default)]
pub struct Workspace {
    /// What `pannier pack` records.
    pub version: Option<Name>,
    /// Its own targets, then its dependencies' libraries, then the bundled ones.
    pub targets: Vec<Target>,
    /// The compiled parts of its `.pack` dependencies.
    pub compiled: Vec<crate::store::Entries>,
    /// Targets that cannot be planned with these, because a library's name means something else to them.
    pub further: Vec<Workspace>,
    /// Why some of a dune workspace's targets are missing.
    pub skipped: Vec<Diagnostic>,
}

impl Workspace {
    /// Each set of targets that is planned together.
    pub fn parts(&self) -> impl Iterator<Item = &Workspace> {
        std::iter::once(self).chain(&self.further)
    }

    /// The first part that has such a target, or else the first of all.
    pub fn part_with(&self, is_wanted: impl Fn(&Target) -> bool) -> &Workspace {
        self.parts().find(|part| part.targets.iter().any(&is_wanted)).unwrap_or(self)
    }

    pub fn library(&self, name: Name) -> Option<&Target> {
        self.targets.iter().find(|target| target.is_library() && target.name.text == name)
    }
}

#[derive(Clone, Debug)]
pub struct Target {
    pub name: Word,
    pub kind: TargetKind,
    pub origin: Origin,
    /// Its source folder, from the workspace's root.
    pub folder: Name,
    pub libraries: Vec<Word>,
    /// The compiler's flags, the workspace's first.
    pub flags: Vec<Word>,
    /// The whole target as one module, which always has a group.
    pub module: Module,
    pub foreign: Foreign,
}

impl Target {
    pub fn is_library(&self) -> bool {
        matches!(self.kind, TargetKind::Library)
    }

    pub fn trial(&self) -> Option<&Trial> {
        if let TargetKind::Test { trial, .. } = &self.kind { Some(trial) } else { None }
    }

    pub fn holds(&self, file: Name) -> bool {
        self.module.sources().iter().any(|source| source.path == file)
    }

    pub fn start(&self) -> Start {
        self.module.group.as_ref().map(|group| group.start).unwrap_or_default()
    }

    /// The entry module of an executable or a test.
    pub fn main(&self) -> Option<Name> {
        match self.kind {
            TargetKind::Library => None,
            TargetKind::Executable { main } | TargetKind::Test { main, .. } => Some(main),
        }
    }
}

#[derive(Clone, Debug)]
pub enum TargetKind {
    Library,
    Executable { main: Name },
    Test { main: Name, internals: Vec<Word>, trial: Trial },
}

/// How a test is run and judged.
#[derive(Clone, Debug)]
pub struct Trial {
    /// The file that holds what it must print, if that file exists.
    pub expected: Name,
    pub data: Vec<Word>,
    pub variables: Vec<(String, String)>,
}

impl Trial {
    fn new(folder: Name, name: Name, data: Vec<Word>) -> Self {
        Self { expected: crate::files::join(&folder, &format!("{name}.expected")), data, variables: Vec::new() }
    }
}

/// Whose code a target is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Own,
    Dependency,
    /// Part of pannier. Only the units that a program reaches are built.
    Bundled,
}

/// What stands behind a target's `external` declarations. Paths start at the workspace's root.
#[derive(Clone, Debug, Default)]
pub struct Foreign {
    pub crates: Vec<Word>,
    pub c_sources: Vec<Word>,
    /// For `cc`, which runs at the workspace's root.
    pub c_flags: Vec<Word>,
    pub link_flags: Vec<Word>,
    /// The files behind these paths if they are not on disk, as when a `.pack` holds them. If any is here, all are.
    pub carried: BTreeMap<Name, crate::files::Bytes>,
}

/// A pair of source files, or a folder of modules. A folder's own files are its face and its result signature.
#[derive(Clone, Debug, Default)]
pub struct Module {
    pub implementation: Option<Source>,
    pub interface: Option<Source>,
    /// If there are any, the module is a functor.
    pub parameters: Vec<Parameter>,
    pub group: Option<Group>,
    /// Only the other members of its library can name it.
    pub is_private: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Group {
    pub namespace: Namespace,
    pub recursive: bool,
    pub members: BTreeMap<Name, Module>,
    /// Only that of a whole target counts.
    pub start: Start,
    /// As under dune, an `.mli` with no `.ml` may declare values that nothing uses, and the folder's own is its face.
    pub lone_interfaces: bool,
}

/// What dune does otherwise than a manifest when it initialises a target's modules.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Start {
    /// `-linkall`: every member of this library runs, or of every library of this program.
    pub links_all: bool,
    /// Members that do not need one another run from the last name to the first.
    pub backwards: bool,
}

/// How a group's members are named from outside, and which of them run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Namespace {
    /// `Lib.M`; only members that are reached run.
    #[default]
    Alias,
    /// `Lib.M`; every member runs.
    Pack,
    /// `M`; only members that are reached run.
    Flat,
}

#[derive(Clone, Debug)]
pub enum Parameter {
    Named { name: Name, interface: Source },
    Generative,
}

/// The module that a file or folder of this name stands for, if the name can be one.
pub fn module_name(stem: &str) -> Option<Name> {
    let mut letters = stem.chars();
    let first = letters.next().filter(char::is_ascii_alphabetic)?.to_ascii_uppercase();
    let rest = letters.as_str();
    let is_valid = rest.chars().all(|letter| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '\''));
    is_valid.then(|| Name::from(&format!("{first}{rest}")))
}

/// The module of a file that nothing refers to, and that may therefore have any name.
pub fn script_name(stem: &str) -> Name {
    let tidy = stem.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    module_name(stem).or_else(|| module_name(&tidy)).unwrap_or_else(|| Name::from(&format!("M{tidy}")))
}

impl Group {
    /// Adds a file to the member that it is named after. A file that is no OCaml source, or whose name is no
    /// module's, is left out.
    pub fn add(&mut self, source: Source) -> Result<(), Diagnostic> {
        let (stem, extension) = source.stem_and_extension();
        let Some(name) = module_name(stem).filter(|_| matches!(extension, "ml" | "mli" | "mll" | "mly")) else {
            return Ok(());
        };
        let member = self.members.entry(name).or_default();
        let fill = |slot: &mut Option<Source>| match slot.replace(source.clone()) {
            None => Ok(()),
            Some(other) => {
                let message = format!("Both {} and {} define the module {name}.", other.path, source.path);
                Err(Diagnostic::error(source.start(), message).note("Remove or rename one of them."))
            }
        };
        if extension != "mli" {
            fill(&mut member.implementation)?;
        }
        if matches!(extension, "mli" | "mly") {
            fill(&mut member.interface)?;
        }
        Ok(())
    }
}

impl Module {
    /// The module of a folder. The member called `name`, if any, gives it a face or a result signature.
    pub fn of_group(name: Option<Name>, mut group: Group, parameters: Vec<Parameter>) -> Result<Self, Diagnostic> {
        let name = name.filter(|_| group.namespace != Namespace::Flat);
        let own = name.and_then(|name| group.members.remove(&name)).unwrap_or_default();
        if let (Some(name), true) = (name, own.group.is_some() || !own.parameters.is_empty()) {
            let place = own.sources().first().map(|source| source.start()).unwrap_or_default();
            return Err(Diagnostic::error(place, format!("The pack {name} has a member that is also called {name}."))
                .note("That name is kept for the pack's face and result signature. Rename the member."));
        }
        Ok(Self { parameters, group: Some(group), ..own })
    }

    /// Every source of this module, its parameters and its members.
    pub fn sources(&self) -> Vec<&Source> {
        let parameters = self.parameters.iter().filter_map(|parameter| match parameter {
            Parameter::Named { interface, .. } => Some(interface),
            Parameter::Generative => None,
        });
        let members = self.group.iter().flat_map(|group| group.members.values()).flat_map(Self::sources);
        self.implementation.iter().chain(&self.interface).chain(parameters).chain(members).collect()
    }
}
