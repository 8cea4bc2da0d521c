//! Finds the interfaces and summaries of other units: in compiled files on the search path, then among the bundled
//! libraries. It remembers the digests of those that were read.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::sync::Arc;

use pannier_base::{Diagnostic, Fingerprint, Name, UnitPath};
use pannier_middle::{Summaries, Summary, SummaryKey};
use pannier_typing::{Imports, Interface, Query};
use rustc_hash::FxHashMap;

use super::Bundled;
use super::compiled::{self, Compiled, CompiledInterface, Digests, InterfaceFile, Sort, UnitFile, candidates};
use super::position::Position;
use crate::plan::UnitId;
use crate::stages::Staged;
use crate::workspace::module_name;

pub struct Search<'a> {
    bundled: Bundled<'a>,
    folders: Vec<Name>,
    position: Position,
    /// The unit that is being compiled, whose earlier files do not count.
    own: Option<UnitPath>,
    viewer: Viewer,
    found: RefCell<Found>,
}

/// What is being compiled, as far as that decides what it can name.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Viewer {
    Unit,
    /// It sees its pack's parameters and none of its members.
    Parameter,
    /// An `.mli` with no `-for-pack`, which ocamlopt needs only for the `.ml`. It sees the members of any plain pack.
    UnplacedInterface,
}

struct Known {
    file: Name,
    compiled: CompiledInterface,
    interface: Option<Arc<Interface>>,
}

#[derive(Default)]
struct Found {
    names: FxHashMap<Name, Option<UnitPath>>,
    interfaces: FxHashMap<UnitPath, Known>,
    summaries: FxHashMap<UnitPath, (Fingerprint, Arc<Summary>)>,
    /// The digest of each interface that was read or that one of those relies on, and the file that says so.
    assumed: BTreeMap<UnitPath, (Fingerprint, Name)>,
    summaries_read: BTreeMap<UnitPath, Fingerprint>,
    /// Units that are only aliased, and will be compiled later.
    awaited: Vec<UnitPath>,
    /// Units whose summaries were wanted, but that have no `.cmx` on the search path.
    without_code: BTreeSet<UnitPath>,
    /// Why a name that has a file means nothing here.
    hidden: FxHashMap<Name, String>,
    /// A fault in a file, which explains whatever the stage goes on to report.
    fault: Option<Diagnostic>,
}

impl<'a> Search<'a> {
    pub fn new(bundled: Bundled<'a>, folders: &[Name], position: &Position, own: Option<UnitPath>) -> Self {
        let folders = std::iter::once(Name::default()).chain(folders.iter().copied()).collect();
        Self { bundled, folders, position: position.clone(), own, viewer: Viewer::Unit, found: RefCell::default() }
    }

    pub fn for_parameter(self) -> Self {
        Self { viewer: Viewer::Parameter, ..self }
    }

    pub fn for_interface(self) -> Self {
        Self { viewer: if self.position.pack.is_none() { Viewer::UnplacedInterface } else { Viewer::Unit }, ..self }
    }

    /// Makes the interfaces of a file known by their paths, in place of any on disk.
    pub fn add_interfaces(&self, file: Name, interfaces: impl IntoIterator<Item = CompiledInterface>) {
        let known = &mut self.found.borrow_mut().interfaces;
        for compiled in interfaces {
            known.entry(compiled.unit).or_insert(Known { file, compiled, interface: None });
        }
    }

    /// Makes a unit's name stand for it.
    pub fn add_name(&self, unit: UnitPath) {
        self.found.borrow_mut().names.insert(unit.name(), Some(unit));
    }

    /// Makes the name of a unit that has no files yet stand for it.
    pub fn add_awaited(&self, unit: UnitPath) {
        self.add_name(unit);
        self.found.borrow_mut().awaited.push(unit);
    }

    pub fn take_units_without_code(&self) -> BTreeSet<UnitPath> {
        std::mem::take(&mut self.found.borrow_mut().without_code)
    }

    /// Makes an interface known by its path and by its name.
    pub fn add_named(&self, file: Name, interface: CompiledInterface) {
        self.add_name(interface.unit);
        self.add_interfaces(file, [interface]);
    }

    pub fn add_summaries(&self, file: &UnitFile) {
        let summary = |bytes: &[u8]| Some((Fingerprint::of_bytes(bytes), Arc::new(Summary::from_bytes(bytes)?)));
        let known = &mut self.found.borrow_mut().summaries;
        known.extend(file.units.iter().filter_map(|unit| Some((unit.unit, summary(&unit.summary)?))));
    }

    /// The compiled interfaces of this name on the search path, in order.
    pub fn interface_files(&self, name: Name) -> Vec<(Name, InterfaceFile)> {
        self.files(name)
    }

    fn files<T: Compiled>(&self, name: Name) -> Vec<(Name, T)> {
        let load = |path: String| Some((Name::from(&path), T::load(&path).map_err(|error| self.fail(error)).ok()?));
        candidates(&self.folders, &name, T::EXTENSION).into_iter().filter_map(load).collect()
    }

    fn fail(&self, fault: Diagnostic) {
        self.found.borrow_mut().fault.get_or_insert(fault);
    }

    /// A stage's result, unless a file that it read is at fault.
    pub fn conclude<T>(&self, staged: Staged<T>) -> Staged<T> {
        let mut found = self.found.borrow_mut();
        if let Some(fault) = found.fault.take() {
            return Err(vec![fault]);
        }
        staged.map_err(|mut errors| {
            for error in &mut errors {
                let why = pannier_typing::unbound_module(error).and_then(|name| found.hidden.get(&name)).cloned();
                error.notes.extend(why);
            }
            errors
        })
    }

    pub fn interfaces_read(&self) -> Digests {
        self.found.borrow().assumed.iter().map(|(&unit, &(digest, _))| (unit, digest)).collect()
    }

    pub fn summaries_read(&self) -> Digests {
        self.found.borrow().summaries_read.iter().map(|(&unit, &digest)| (unit, digest)).collect()
    }

    /// Records what `file` relies on, and fails if another file relies on something else.
    pub fn assume(&self, file: Name, digests: &[(UnitPath, Fingerprint)]) {
        for &(unit, digest) in digests {
            let (earlier, other) = *self.found.borrow_mut().assumed.entry(unit).or_insert((digest, file));
            if earlier != digest {
                self.fail(compiled::inconsistent("interface", unit, &other, &file));
            }
        }
    }

    /// Why the source that is being compiled cannot name this interface.
    fn why_hidden(&self, file: Name, interface: &CompiledInterface) -> Option<String> {
        let (name, owner) = (interface.unit.name(), interface.unit.parent());
        let for_parameter = self.viewer == Viewer::Parameter;
        let is_beside = for_parameter && owner == self.position.pack;
        match (interface.sort, owner) {
            (Sort::FreeParameter, _) if for_parameter && self.position.pack.is_none() => None,
            (Sort::FreeParameter, _) => {
                Some(format!("{name} is a parameter, and only a unit or a pack that lists it can name it."))
            }
            (Sort::Parameter, _) if is_beside => None,
            (Sort::Parameter, Some(owner)) => Some(format!(
                "{name} is a parameter of {owner}, and only code that is compiled with -for-pack \"{owner}({name})\" can name it."
            )),
            (_, Some(owner)) if is_beside => {
                Some(format!("{name} is a member of {owner}, whose parameters cannot name it."))
            }
            _ if self.position.is_within(owner) => (!self.position.agrees_with(&interface.position)).then(|| {
                format!(
                    "{file} was compiled with {}, and this file with {}.",
                    interface.position.flag(),
                    self.position.flag()
                )
            }),
            _ if self.viewer == Viewer::UnplacedInterface && interface.position.packs.is_empty() => None,
            _ => Some(format!(
                "{file} was compiled with {}, so only that pack's members can name it.",
                interface.position.flag()
            )),
        }
    }

    /// Among the files of this name, the one in the innermost pack, and then the first.
    fn look_up(&self, name: Name) -> Option<UnitPath> {
        let mut files = self.interface_files(name);
        files.retain(|(file, contents)| {
            let why = self.why_hidden(*file, &contents.own);
            let is_visible = why.is_none();
            self.found.borrow_mut().hidden.extend(why.map(|why| (name, why)));
            is_visible && (Some(contents.own.unit) != self.own || self.position.is_recursive())
        });
        let depth = |unit: UnitPath| self.position.is_within(unit.parent()).then(|| unit.as_str().len());
        let Some((file, contents)) = files.into_iter().rev().max_by_key(|(_, it)| depth(it.own.unit)) else {
            return self.bundled_modules().find(|&unit| unit.name() == name);
        };
        let unit = contents.own.unit;
        self.add_interfaces(file, std::iter::once(contents.own).chain(contents.inner));
        Some(unit)
    }

    fn bundled_modules(&self) -> impl Iterator<Item = UnitPath> {
        let plan = self.bundled.build.plan();
        self.bundled.libraries().into_iter().flat_map(|library| &plan[library].modules).map(|&module| plan[module].path)
    }

    fn bundled_unit(&self, unit: UnitPath) -> Option<UnitId> {
        self.bundled.find(unit)
    }

    /// Loads the file of a unit, or of a pack that holds it.
    fn load_interface(&self, unit: UnitPath) {
        let holders = std::iter::successors(Some(unit), |inner| inner.parent());
        let mut files = holders.flat_map(|holder| self.interface_files(holder.name()));
        if let Some((file, contents)) = files.find(|(_, contents)| contents.all().any(|it| it.unit == unit)) {
            self.add_interfaces(file, std::iter::once(contents.own).chain(contents.inner));
        }
    }

    fn load_summary(&self, unit: UnitPath) {
        let holders = std::iter::successors(Some(unit), |inner| inner.parent());
        let mut files = holders.flat_map(|holder| self.files::<UnitFile>(holder.name()));
        let Some((file, contents)) = files.find(|(_, contents)| contents.units.iter().any(|it| it.unit == unit)) else {
            return;
        };
        let own = contents.interface.all().filter(|it| it.unit == unit).map(|it| (it.unit, it.digest));
        self.assume(file, &own.collect::<Vec<_>>());
        self.add_summaries(&contents);
    }
}

impl Imports for Search<'_> {
    fn resolve(&self, name: Name) -> Option<UnitPath> {
        let known = self.found.borrow().names.get(&name).copied();
        known.unwrap_or_else(|| {
            let unit = self.look_up(name);
            *self.found.borrow_mut().names.entry(name).or_insert(unit)
        })
    }

    fn is_awaited(&self, unit: UnitPath) -> bool {
        self.found.borrow().awaited.contains(&unit)
    }

    fn read(&self, unit: UnitPath, _: Query) -> Option<Arc<Interface>> {
        if let Some(bundled) = self.bundled_unit(unit) {
            return Some(self.bundled.build.interface(bundled));
        }
        if !self.found.borrow().interfaces.contains_key(&unit) {
            self.load_interface(unit);
        }
        let mut found = self.found.borrow_mut();
        let known = found.interfaces.get_mut(&unit)?;
        if known.interface.is_some() {
            return known.interface.clone();
        }
        known.interface = Interface::from_bytes(std::mem::take(&mut known.compiled.bytes)).map(Arc::new);
        let (file, interface) = (known.file, known.interface.clone());
        let digests = [&[(unit, known.compiled.digest)][..], &known.compiled.imports].concat();
        drop(found);
        self.assume(file, &digests);
        interface
    }

    fn visible(&self) -> Vec<Name> {
        let entries =
            self.folders.iter().filter_map(|folder| fs::read_dir(if folder.is_empty() { "." } else { folder }).ok());
        let stems = entries
            .flatten()
            .flatten()
            .filter_map(|entry| module_name(entry.file_name().to_str()?.strip_suffix(".cmi")?));
        stems.chain(self.bundled_modules().map(UnitPath::name)).collect()
    }
}

impl Summaries for Search<'_> {
    fn read(&self, unit: UnitPath, _: SummaryKey) -> Option<Arc<Summary>> {
        if let Some(bundled) = self.bundled_unit(unit) {
            return self.bundled.build.summary(bundled);
        }
        let is_opaque =
            self.found.borrow().interfaces.get(&unit).is_some_and(|known| known.compiled.sort == Sort::Opaque);
        if !is_opaque && !self.found.borrow().summaries.contains_key(&unit) {
            self.load_summary(unit);
        }
        let mut found = self.found.borrow_mut();
        if let Some((digest, summary)) = found.summaries.get(&unit).filter(|_| !is_opaque).cloned() {
            found.summaries_read.insert(unit, digest);
            return Some(summary);
        }
        // Without a summary, calls are not direct, but an item is still found by its name.
        let is_static = |it: &Known| it.compiled.sort == Sort::Ordinary && it.compiled.position.packs.is_empty();
        if Some(unit) != self.own && found.interfaces.get(&unit).is_some_and(is_static) {
            found.without_code.insert(unit);
        }
        None
    }
}
