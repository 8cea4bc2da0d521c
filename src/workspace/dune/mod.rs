//! Describes a workspace that has `dune-project` and `dune` files.
//!
//! Every dune file is parsed at once, but a stanza is evaluated only when something needs it. Evaluating one may need
//! a file that a rule makes, so targets, rules and aliases are all [`Deferred`].

mod action;
mod aliases;
mod build_info;
mod closure;
mod configuration;
mod cram;
mod ctypes;
mod definitions;
mod dependencies;
pub mod depends;
pub mod edit;
mod expand;
mod inline_tests;
mod install;
mod instances;
pub mod layout;
mod libraries;
mod menhir;
mod modes;
mod modules;
mod preprocess;
mod products;
mod project;
mod released;
mod roots;
mod rules;
mod script;
mod sets;
mod sexp;
mod stanza;
mod stubs;
mod targets;
mod tree;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, Weak};

use pannier_base::{Name, Platform, SourcePath, Span};
use serde::Serialize;

pub use self::configuration::{configuration, for_probes, of_system};
use self::definitions::{Definitions, Id};
pub use self::tree::foreign_folders;
use self::tree::{Folder, Tree};
use super::bundled::Bundled;
use super::{Deferred, File, Loading, Outputs, Subject, Target, Want, Word};
use crate::engine::Failure;
use crate::files::Files;
use crate::locked;
use crate::workspace::{Declared, Origin, Package};

pub const PROJECT_FILE: &str = "dune-project";
pub const WORKSPACE_FILE: &str = "dune-workspace";

type Result<T, E = Failure> = std::result::Result<T, E>;

/// What a command line changes in a description.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Settings {
    /// The profile is `release`, and a promoted file stands for its rule.
    pub is_release: bool,
    pub platform: Platform,
    /// If there are any, aliases leave out the stanzas of other packages.
    pub packages: Vec<Name>,
}

pub struct Description {
    itself: Weak<Self>,
    files: Arc<Files>,
    bundled: Arc<Bundled>,
    settings: Settings,
    pub root: SourcePath,
    /// The roots of the other dune workspaces that are read with it.
    pub guests: Vec<SourcePath>,
    /// Another workspace uses it. Its warnings are not the user's concern, and its sources are never written.
    pub is_dependency: bool,
    /// The name by which `env` stanzas know the build's profile.
    profile: Name,
    folders: BTreeMap<SourcePath, Folder>,
    definitions: Definitions,
    known: Known,
}

type Table<Key, T> = Mutex<BTreeMap<Key, Deferred<T>>>;

/// What has been asked for so far.
#[derive(Default)]
struct Known {
    products: Table<SourcePath, products::Products>,
    modules: Table<SourcePath, modules::Available>,
    aliases: Table<aliases::Alias, Vec<Want>>,
    entries: Table<Id, Vec<libraries::Entry>>,
    /// By the first program of a stanza, or by a library.
    drafts: Table<Id, targets::Draft>,
    targets: Table<closure::Identity, Target>,
    /// By their rewriters.
    drivers: Table<Vec<Id>, Target>,
}

fn memo<Key: Ord, T>(table: &Table<Key, T>, key: Key, make: impl FnOnce() -> Deferred<T>) -> Deferred<T> {
    locked(table).entry(key).or_insert_with(make).clone()
}

/// A description while one of its deferred values is worked out.
struct Reader<'a> {
    description: &'a Description,
    outputs: &'a dyn Outputs,
    /// The libraries whose presence is being decided, and the files whose originals are being found.
    pending: RefCell<Vec<Name>>,
}

impl std::ops::Deref for Reader<'_> {
    type Target = Description;

    fn deref(&self) -> &Description {
        self.description
    }
}

/// The packages that a dune workspace declares.
pub fn declared(loading: Loading) -> Result<Declared> {
    Ok(Tree::read(loading, SourcePath::default())?.declared(loading.files))
}

impl Description {
    /// The user's own dune workspace, with its packages.
    pub fn of_workspace(loading: Loading) -> Result<Arc<Self>> {
        let root = SourcePath::default();
        let mut tree = Tree::read(loading, root)?;
        let packages = loading.outputs.packages(tree.declared(loading.files))?;
        packages.into_iter().flatten().try_for_each(|package| tree.add_package(loading, package))?;
        Self::new(loading, tree, root, Vec::new(), false)
    }

    /// One that a manifest depends on.
    pub fn of_dependency(loading: Loading, root: SourcePath) -> Result<Arc<Self>> {
        Self::new(loading, Tree::read(loading, root)?, root, Vec::new(), true)
    }

    /// A manifest's packages, with the dune workspaces that it depends on.
    pub fn of_packages(loading: Loading, guests: &[SourcePath], packages: &[Package]) -> Result<Arc<Self>> {
        let root = SourcePath::from(crate::packages::FOLDER);
        let mut tree = Tree::empty(loading, root);
        guests.iter().try_for_each(|&guest| Tree::read(loading, guest).map(|it| tree.folders.extend(it.folders)))?;
        packages.iter().try_for_each(|&package| tree.add_package(loading, package))?;
        Self::new(loading, tree, root, guests.to_vec(), true)
    }

    fn new(
        loading: Loading,
        tree: Tree,
        root: SourcePath,
        guests: Vec<SourcePath>,
        is_dependency: bool,
    ) -> Result<Arc<Self>> {
        let Tree { profile, folders } = tree;
        let definitions = Definitions::of(folders.values())?;
        let (files, bundled, mut settings) = (loading.files.clone(), loading.bundled.clone(), loading.settings.clone());
        settings.packages.retain(|_| !is_dependency);
        Ok(Arc::new_cyclic(|itself| {
            let (itself, known) = (itself.clone(), Known::default());
            Self { itself, files, bundled, settings, root, guests, is_dependency, profile, folders, definitions, known }
        }))
    }

    pub fn version(&self) -> Option<Name> {
        self.folders[&self.root].project.version
    }

    pub fn wants(&self, subject: &Subject, here: SourcePath, outputs: &dyn Outputs) -> Result<Vec<Want>> {
        self.reader(outputs).roots(subject, here)
    }

    /// Whether a path lies in one of its workspaces or packages.
    pub fn holds(&self, path: SourcePath) -> bool {
        self.guests.iter().chain([&self.root]).any(|&root| path.within(root).is_some())
    }

    pub fn public_name(&self, library: &Target) -> Option<Name> {
        let mut all = self.definitions.written().map(|(_, definition)| definition);
        all.find(|it| !it.is_program() && (it.folder, it.name.text) == (library.folder, library.name.text))?.public_name
    }

    /// The libraries that may have a module, each by the name that other projects know it by.
    pub fn libraries_for(&self, module: Name, outputs: &dyn Outputs) -> Vec<(Name, Deferred<Target>)> {
        let written = self.definitions.written().map(|(_, it)| it).filter(|it| !it.is_program());
        let likely = written.filter(|it| it.fields.has("wrapped") || super::module_name(&it.name.text) == Some(module));
        let names = likely.map(|it| it.public_name.unwrap_or(it.name.text));
        names.filter_map(|name| Some((name, self.library(name, true, outputs).ok()??))).collect()
    }

    /// The library that a manifest means by this name. It may be a package's only if the name `is_free`.
    pub fn library(&self, name: Name, is_free: bool, outputs: &dyn Outputs) -> Result<Option<Deferred<Target>>> {
        let (reader, mut found) = (self.reader(outputs), Vec::new());
        for root in self.guests.iter().chain([&self.root]) {
            found.extend(reader.library(&self.folders[root], name)?);
        }
        if found.is_empty() && is_free && name != "stdlib" && libraries::COMPATIBILITY.contains(&name.as_str()) {
            return Ok(Some(Target::empty(Word::implied(&name), Origin::Dependency).defer()));
        }
        found.sort_by_key(|&id| reader.folder_of(id).released.is_some());
        let usable = found.into_iter().find(|&id| is_free || reader.folder_of(id).released.is_none());
        usable.map(|id| reader.for_manifest(id, Word::implied(&name))).transpose()
    }

    /// The program that one of its packages installs under this name.
    pub fn program(&self, name: Word, outputs: &dyn Outputs) -> Result<Option<Arc<File>>> {
        self.reader(outputs).public_program(name)
    }

    /// Whether a stanza makes this file or folder.
    pub fn makes(&self, path: SourcePath, outputs: &dyn Outputs) -> Result<bool> {
        Ok(self.folders.contains_key(&path) || self.reader(outputs).is_made(path)?)
    }

    fn reader<'a>(&'a self, outputs: &'a dyn Outputs) -> Reader<'a> {
        Reader { description: self, outputs, pending: RefCell::default() }
    }

    fn defer<T: Send + Sync + 'static>(
        &self,
        name: impl ToString,
        span: Span,
        work: impl Fn(&Reader) -> Result<T> + Send + Sync + 'static,
    ) -> Deferred<T> {
        let description = self.itself.clone();
        Deferred::new(name, span, move |outputs| work(&description.upgrade().ok_or(Failure::REPORTED)?.reader(outputs)))
    }
}

impl Reader<'_> {
    /// Does some work, or gives nothing if that work is what has led here.
    fn unless_pending<T>(&self, name: Name, work: impl FnOnce() -> T) -> Option<T> {
        if self.pending.borrow().contains(&name) {
            return None;
        }
        self.pending.borrow_mut().push(name);
        let result = pannier_base::deep(work);
        self.pending.borrow_mut().pop();
        Some(result)
    }
}
