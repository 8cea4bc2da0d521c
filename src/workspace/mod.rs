//! The one description of a workspace, whatever it is written in: `pannier.toml`, dune files, a `.pack` file or a lone
//! source. Nothing here runs anything.

mod application;
pub(crate) mod archive;
pub(crate) mod bundled;
mod declared;
mod deferred;
mod discover;
pub(crate) mod dune;
mod foreign;
mod listed;
mod load;
mod manifest;
mod menhir;
mod module;
pub(crate) mod preprocess;
mod rule;
mod subject;
pub(crate) mod toolchain;

use std::ffi::OsString;
use std::sync::Arc;

use pannier_base::{Name, SourcePath, Span};
use serde::Serialize;

pub use self::application::Application;
pub use self::declared::{Declared, Definition, PACKED, Package, Repository};
pub use self::deferred::{Deferred, Outputs, Thunk};
pub use self::foreign::{Archive, C_FLAGS, Foreign, Stub};
use self::listed::Listed;
pub use self::load::{Loading, MANIFEST, find_root};
pub use self::manifest::keys as manifest_keys;
pub use self::module::{Content, Group, Module, Namespace, Parameter, Source, Start, module_name, script_name};
pub use self::rule::*;
pub use self::subject::Subject;
use crate::engine::Failure;
use crate::store::Entries;

/// The flags of code whose warnings are not the user's concern.
pub const QUIET: [&str; 4] = ["-w", "-a", "-alert", "-all"];

/// A word of a manifest, and where it stands.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Word<Text = Name> {
    pub text: Text,
    #[serde(skip)]
    pub span: Span,
}

impl<Text: for<'a> From<&'a str>> Word<Text> {
    /// A word that no manifest holds.
    pub fn implied(text: &str) -> Self {
        Self { text: text.into(), span: Span::default() }
    }
}

impl Word {
    /// The word as a path that starts at `folder`.
    pub fn from(self, folder: SourcePath) -> Word<SourcePath> {
        Word { text: folder.join(&self.text), span: self.span }
    }
}

#[derive(Default)]
pub struct Workspace {
    /// What `pannier pack` records.
    pub version: Option<Name>,
    /// What manifests and `.pack` files list, with the bundled libraries.
    listed: Listed,
    /// The dune workspace that this is, if it is one, and then those that its manifests depend on.
    dune: Vec<Arc<dune::Description>>,
    /// The compiled parts of its `.pack` dependencies.
    pub compiled: Arc<Vec<Entries>>,
}

impl Workspace {
    /// The target that an entry of `libraries` means, or a program that a manifest's rule names.
    pub fn resolve(&self, used: &Use, outputs: &dyn Outputs) -> Result<Deferred<Target>, Failure> {
        let listed = || self.listed.find(used).map_err(|error| outputs.lacks(used.name.text, error));
        used.target.clone().map_or_else(|| Ok(listed()?.clone()), Ok)
    }

    /// The name by which other projects know a library of a dune project.
    pub fn public_name(&self, library: &Target) -> Option<Name> {
        self.dune.iter().find_map(|description| description.public_name(library))
    }

    /// The names of the libraries that have a module: its own, its dependencies' and the bundled ones.
    pub fn providers(&self, module: Name, outputs: &dyn Outputs) -> Vec<Name> {
        let provides = |target: &Deferred<Target>| target.get(outputs).is_ok_and(|it| it.provides(module));
        // A public name may be a library with no modules that leads to the real one.
        let leads_to_it = |target: &Deferred<Target>| {
            target.get(outputs).is_ok_and(|it| {
                it.module.sources().is_empty() && it.libraries.iter().filter_map(|it| it.target.as_ref()).any(provides)
            })
        };
        let of_dune = self.dune.iter().flat_map(|description| description.libraries_for(module, outputs));
        let of_dune = of_dune.filter(|(_, target)| provides(target) || leads_to_it(target)).map(|it| it.0);
        self.known_libraries().filter(|it| it.provides(module)).map(|it| it.name.text).chain(of_dune).collect()
    }

    /// The targets that manifests and `.pack` files list, and the bundled libraries.
    pub fn listed(&self) -> &[Deferred<Target>] {
        &self.listed.targets
    }

    /// The libraries that are known without evaluating anything.
    pub fn known_libraries(&self) -> impl Iterator<Item = &Arc<Target>> {
        self.listed.targets.iter().filter_map(Deferred::known).filter(|target| target.is_library())
    }

    /// Those of these entries of a folder in the tree that no rule makes.
    pub fn unmade(
        &self,
        folder: SourcePath,
        names: Vec<String>,
        outputs: &dyn Outputs,
    ) -> Result<Vec<String>, Failure> {
        let described = self.dune.iter().find(|description| description.holds(folder));
        let mut unmade = Vec::new();
        // The folders of dependencies outside the workspace are under `_`.
        for name in names.into_iter().filter(|name| ![INSTALLED, PRIVATE, FOR_PROBES, "_"].contains(&&**name)) {
            let path = folder.join(&name);
            let is_made = self.listed.makes(path) || described.map_or(Ok(false), |it| it.makes(path, outputs))?;
            unmade.extend((!is_made).then_some(name));
        }
        Ok(unmade)
    }
}

/// It is serialised only for a [hash](crate::plan::PlannedTarget::structure), which adds what matters of the rest.
#[derive(Clone, Debug, Serialize)]
pub struct Target {
    pub name: Word,
    #[serde(skip)]
    pub kind: TargetKind,
    pub origin: Origin,
    /// Its source folder.
    pub folder: SourcePath,
    #[serde(skip)]
    pub libraries: Vec<Use>,
    /// The compiler's flags, the workspace's first.
    pub flags: Vec<Word>,
    /// The whole target as one module, which always has a group.
    #[serde(skip)]
    pub module: Module,
    #[serde(skip)]
    pub foreign: Foreign,
    /// Tells it from other targets of its name: those of other dune projects, or itself over other implementations.
    pub variant: Option<Name>,
    /// The root of its dune project.
    pub project: SourcePath,
    /// It sees only the libraries that it lists, and those that they export.
    pub hides_inherited: bool,
    /// It is a virtual library with no implementation, and can only be checked.
    pub is_abstract: bool,
    /// Its entry module has an empty interface unless it has an `.mli`.
    pub hides_main: bool,
    #[serde(skip)]
    pub offer: Option<Deferred<preprocess::Offer>>,
    /// The key `preprocess` of its manifest, which its sources have gone through already.
    pub rewriters: Vec<Word>,
}

/// One of a target's libraries, or a program that a rule runs.
#[derive(Clone, Debug)]
pub struct Use {
    pub name: Word,
    /// If absent, it is the listed target of that name.
    pub target: Option<Deferred<Target>>,
    pub is_program: bool,
    pub is_exported: bool,
    /// Present if the library is a pack of which the target wants an instance.
    pub application: Option<Arc<Application>>,
}

impl Use {
    pub fn named(name: Word) -> Self {
        Self { name, target: None, is_program: false, is_exported: false, application: None }
    }

    pub fn of(name: Word, target: Deferred<Target>) -> Self {
        Self { target: Some(target), ..Self::named(name) }
    }
}

impl Target {
    /// A library with no modules.
    pub fn empty(name: Word, origin: Origin) -> Self {
        let group = Some(Group { namespace: Namespace::Flat, ..Group::default() });
        Self {
            name,
            kind: TargetKind::Library,
            origin,
            folder: SourcePath::default(),
            libraries: Vec::new(),
            flags: Vec::new(),
            module: Module { group, ..Module::default() },
            foreign: Foreign::default(),
            variant: None,
            project: SourcePath::default(),
            hides_inherited: false,
            is_abstract: false,
            hides_main: false,
            offer: None,
            rewriters: Vec::new(),
        }
    }

    /// A program of one module that no user wrote. All the modules of its libraries run.
    pub fn generated(name: Word, main: Source, libraries: Vec<Use>) -> Self {
        let module = script_name(main.path.stem_and_extension().0);
        let members = Arc::new([(module, Module { implementation: Some(main), ..Module::default() })].into());
        let start = Start { links_all: true, backwards: false };
        let group = Some(Group { namespace: Namespace::Flat, members, start, ..Group::default() });
        let name = Word { text: crate::out_of_sight(&name.text).into(), ..name };
        Self {
            kind: TargetKind::Executable { main: module },
            libraries,
            flags: QUIET.map(Word::implied).into(),
            module: Module { group, ..Module::default() },
            hides_main: true,
            ..Self::empty(name, Origin::Dependency)
        }
    }

    pub fn defer(self) -> Deferred<Self> {
        Deferred::ready(self.name.text, self.name.span, self)
    }

    pub fn is_library(&self) -> bool {
        matches!(self.kind, TargetKind::Library)
    }

    /// Whether it is a library that gives its users a module of this name.
    pub fn provides(&self, module: Name) -> bool {
        match self.group() {
            _ if !self.is_library() => false,
            group if group.namespace == Namespace::Flat => group.members.contains_key(&module),
            _ => module_name(&self.name.text) == Some(module),
        }
    }

    pub fn group(&self) -> &Group {
        self.module.group.as_ref().expect("a target is a group of modules")
    }

    pub fn trial(&self) -> Option<&Trial> {
        if let TargetKind::Test { trial, .. } = &self.kind { Some(trial) } else { None }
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

/// How a manifest's test is run and judged.
#[derive(Clone, Debug)]
pub struct Trial {
    /// The file that holds what it must print, if that file exists.
    pub expected: SourcePath,
    /// All that it reads, if it says so. Only then can a pass be cached.
    pub data: Option<Vec<Arc<File>>>,
    /// The variables that it reads, each with its value unless that is pannier's own.
    pub variables: Vec<(Name, Option<OsString>)>,
}

/// Whose code a target is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Origin {
    Own,
    Dependency,
    /// Part of pannier. Only the units that a program reaches are built.
    Bundled,
}
