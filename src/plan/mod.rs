//! From targets to compilation units: what each unit is, which names it sees, and the order in which units run.
//!
//! A plan only grows. Each target joins it when a build first needs that target, after its libraries.

mod family;
pub(crate) mod graph;
mod names;
mod order;
mod units;

use std::collections::BTreeSet;
use std::ops::Index;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use pannier_base::{Diagnostic, Fingerprint, Name, Span, UnitPath};
use pannier_middle::EnclosingPack;
use pannier_typing::tree::Linkage;
use rustc_hash::FxHashMap;

use self::family::{Family, Gathering};
pub use self::family::{Instance, Unalias};
use self::names::{Scope, ScopeId, TargetSet};
pub use self::order::{Mention, Order, Scans, initialisation};
use crate::flags::Flags;
use crate::stages::Part;
use crate::workspace::{Module, Origin, Source, Target, TargetKind, bundled};

/// The numbers depend on timing, so their order must never reach an output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TargetId(usize);

/// Within a target, siblings are numbered in the order of their names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UnitId {
    pub target: TargetId,
    pub index: usize,
}

#[derive(Default)]
pub struct Plan {
    targets: boxcar::Vec<PlannedTarget>,
    tables: RwLock<Tables>,
}

#[derive(Default)]
struct Tables {
    known: FxHashMap<Recipe, TargetId>,
    /// Units share a path only if no target reaches two of them.
    by_path: FxHashMap<UnitPath, Vec<UnitId>>,
    /// The names that libraries offer to their users.
    offered: FxHashMap<Name, Vec<UnitId>>,
    /// The libraries that claim each name, and the names that several claim.
    claims: FxHashMap<Name, Vec<TargetId>>,
    contested: BTreeSet<Name>,
    /// The target of each static instance.
    instances: FxHashMap<Instance, Arc<Target>>,
    /// The first place at which a manifest lists each instance.
    listings: FxHashMap<UnitId, Span>,
}

/// All that decides a planned target.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Recipe {
    /// The address of the target, which the plan keeps alive.
    target: usize,
    libraries: Vec<TargetId>,
    reached: Option<BTreeSet<Name>>,
    internals_of: Option<TargetId>,
    family: Family,
    /// What it is, if it is a static instance.
    instance: Option<Instance>,
}

impl Recipe {
    fn new(target: &Arc<Target>, libraries: Vec<TargetId>) -> Self {
        let (reached, internals_of, family, instance) = Default::default();
        Self { target: Arc::as_ptr(target).addr(), libraries, reached, internals_of, family, instance }
    }

    /// See [`PlannedTarget::structure`].
    fn structure(&self, plan: &Plan, target: &Target) -> Option<Fingerprint> {
        let Self { target: _, libraries, reached, internals_of: None, family, instance: None } = self else {
            return None;
        };
        let libraries: Vec<_> = libraries.iter().map(|&library| plan[library].structure).collect::<Option<_>>()?;
        let exports: Vec<_> = target.libraries.iter().map(|used| (used.name.text, used.is_exported)).collect();
        let module = Module { group: Some(target.group().only(reached.as_ref())), ..target.module.clone() };
        (*family == Family::default()).then(|| Fingerprint::of(&(target, target.main(), module, libraries, exports)))
    }
}

pub struct PlannedTarget {
    pub target: Arc<Target>,
    /// Those that it lists, after the standard library, and the static instances that it needs.
    pub libraries: Vec<TargetId>,
    /// Its outermost modules by name: the library itself, unless it is flat.
    pub modules: Vec<UnitId>,
    /// The library that this is a view of, for tests, without its face or result signature.
    pub internals_of: Option<TargetId>,
    /// The instances that it lists, by the names that it gives them.
    pub instances: Vec<(Name, UnitId)>,
    /// The hash of all that decides its units and the names that they see, but for the text of sources. There is none if it
    /// or one of its libraries is a view of internals, or has instances, which follow from that text.
    pub structure: Option<Fingerprint>,
    family: Family,
    /// Itself and all the libraries that it uses, directly or not.
    reaches: TargetSet,
    /// The libraries whose names it sees.
    sees: TargetSet,
    /// Those that come with it.
    exports: TargetSet,
    units: Vec<Unit>,
    scopes: Vec<Scope>,
}

#[derive(Debug)]
pub struct Unit {
    pub path: UnitPath,
    pub form: Form,
    pub flags: Arc<Flags>,
    pub linkage: Linkage,
    /// The parameterised and recursive packs around it, outermost first.
    pub packs: Arc<[EnclosingPack]>,
    /// The unit of the folder that holds it, or of the functor whose parameter or body it is.
    pub parent: Option<UnitId>,
    /// If it stands for a folder, the members by name.
    pub members: Vec<UnitId>,
    /// Nothing outside its library can name it.
    pub is_private: bool,
    is_private_to_project: bool,
    scope: Option<ScopeId>,
}

#[derive(Debug)]
pub enum Form {
    /// An `.ml`, an `.mli` or both. This includes the face of a folder that needs no generated pack.
    Source {
        implementation: Option<Source>,
        interface: Option<Source>,
    },
    Parameter {
        interface: Source,
    },
    /// A folder with no face: an alias for each member, and no code.
    Namespace,
    Pack(PackUnit),
    /// An application of a pack that a manifest asks for.
    Instance(Instance),
}

/// A generated unit: a functor, a recursive group or a folder with a result signature.
#[derive(Debug, Default)]
pub struct PackUnit {
    /// Nothing stands for `()`.
    pub parameters: Vec<Option<UnitId>>,
    pub recursive: bool,
    /// The instances of other packs over its parameters, each after those that it is made from.
    pub family: Vec<UnitId>,
    /// The unit whose items are the result. A functor unit is a pack with a face and no members.
    pub face: Option<UnitId>,
    pub result: Option<Source>,
    /// A folder or a functor in a recursive pack, whose result signature is checked with its siblings' interfaces.
    pub is_recursive_member: bool,
}

impl PackUnit {
    /// Whether it makes the instances of its members.
    pub fn is_instantiated(&self) -> bool {
        self.recursive || self.is_recursive_member || !self.parameters.is_empty()
    }
}

impl Unit {
    pub fn implementation(&self) -> Option<&Source> {
        if let Form::Source { implementation, .. } = &self.form { implementation.as_ref() } else { None }
    }

    /// Its `.mli`, which for a pack is the result signature.
    pub fn interface(&self) -> Option<&Source> {
        match &self.form {
            Form::Source { interface, .. } | Form::Pack(PackUnit { result: interface, .. }) => interface.as_ref(),
            Form::Parameter { interface } => Some(interface),
            Form::Namespace | Form::Instance(_) => None,
        }
    }

    pub fn source(&self, part: Part) -> Option<&Source> {
        if part == Part::Interface { self.interface() } else { self.implementation() }
    }

    /// The file by which users know it.
    pub fn file(&self) -> Option<&Source> {
        self.implementation().or(self.interface())
    }

    pub fn pack(&self) -> Option<&PackUnit> {
        if let Form::Pack(pack) = &self.form { Some(pack) } else { None }
    }

    pub fn instance(&self) -> Option<&Instance> {
        if let Form::Instance(instance) = &self.form { Some(instance) } else { None }
    }

    pub fn has_code(&self) -> bool {
        self.implementation().is_some() || self.pack().is_some() || self.instance().is_some()
    }
}

impl Index<UnitId> for Plan {
    type Output = Unit;

    fn index(&self, id: UnitId) -> &Unit {
        &self[id.target].units[id.index]
    }
}

impl Index<TargetId> for Plan {
    type Output = PlannedTarget;

    fn index(&self, id: TargetId) -> &PlannedTarget {
        &self.targets[id.0]
    }
}

impl Plan {
    /// Adds a target, unless it is there. `libraries` are the standard library and then those that the target lists.
    /// Of a program, only the `reached` members are planned.
    pub fn add(
        &self,
        target: &Arc<Target>,
        libraries: &[TargetId],
        reached: Option<BTreeSet<Name>>,
        unalias: Unalias,
    ) -> Result<TargetId, Diagnostic> {
        let (standard, listed) = libraries.split_at(libraries.len() - target.libraries.len());
        let (mut all, mut gathering) = (standard.to_vec(), Gathering::new(self, target, libraries, unalias));
        for (used, &library) in target.libraries.iter().zip(listed) {
            let view = self.internals(target, library)?;
            gathering.add(used, view.unwrap_or(library))?;
            all.extend(std::iter::once(library).chain(view).chain(gathering.statics.drain(..)));
        }
        self.insert(target, Recipe { reached, family: gathering.family, ..Recipe::new(target, all) })
    }

    /// The view of a library's internals, if `user` asks for one and the library hides anything.
    fn internals(&self, user: &Target, library: TargetId) -> Result<Option<TargetId>, Diagnostic> {
        let PlannedTarget { target, libraries, family, .. } = &self[library];
        let is_asked = matches!(&user.kind, TargetKind::Test { internals, .. } if internals.iter().any(|word| word.text == target.name.text));
        if !is_asked || (target.module.implementation.is_none() && target.module.interface.is_none()) {
            return Ok(None);
        }
        let recipe =
            Recipe { internals_of: Some(library), family: family.clone(), ..Recipe::new(target, libraries.clone()) };
        self.insert(target, recipe).map(Some)
    }

    fn insert(&self, target: &Arc<Target>, recipe: Recipe) -> Result<TargetId, Diagnostic> {
        let tables = &mut *self.tables_mut();
        if let Some(&known) = tables.known.get(&recipe) {
            return Ok(known);
        }
        let id = TargetId(self.targets.count());
        let mut planned = PlannedTarget::new(self, id, target, &recipe);
        self.refuse_clashes(tables, &planned)?;
        let offered = units::add_all(self, id, &mut planned, &recipe)?;
        for (&(_, unit), &(_, span, _)) in planned.instances.iter().zip(&recipe.family.names) {
            tables.listings.entry(unit).and_modify(|first| *first = span.min(*first)).or_insert(span);
        }
        for (index, unit) in planned.units.iter().enumerate() {
            tables.by_path.entry(unit.path).or_default().push(UnitId { target: id, index });
        }
        for (name, unit) in offered {
            tables.offered.entry(name).or_default().push(unit);
        }
        if let Some(name) = planned.claim() {
            let claimants = tables.claims.entry(name).or_default();
            claimants.push(id);
            tables.contested.extend((claimants.len() > 1).then_some(name));
        }
        self.targets.push(planned);
        tables.known.insert(recipe, id);
        Ok(id)
    }

    fn tables(&self) -> RwLockReadGuard<'_, Tables> {
        self.tables.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn tables_mut(&self) -> RwLockWriteGuard<'_, Tables> {
        self.tables.write().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn targets(&self) -> impl Iterator<Item = TargetId> + use<> {
        (0..self.targets.count()).map(TargetId)
    }

    pub fn units(&self, target: TargetId) -> impl Iterator<Item = UnitId> + use<> {
        (0..self[target].units.len()).map(move |index| UnitId { target, index })
    }

    /// These targets and all their libraries, each after those that it uses: the order in which they initialise.
    pub fn closure(&self, roots: impl IntoIterator<Item = TargetId>) -> Vec<TargetId> {
        graph::depth_first(roots, |target| self[target].libraries.iter().copied()).order
    }

    /// The unit with this path in a target or its libraries.
    pub fn find(&self, from: TargetId, path: UnitPath) -> Option<UnitId> {
        self.tables().by_path.get(&path)?.iter().copied().find(|unit| self[from].reaches.has(unit.target))
    }

    pub fn target_of(&self, unit: UnitId) -> &Target {
        &self[unit.target].target
    }

    pub fn origin(&self, unit: UnitId) -> Origin {
        self.target_of(unit).origin
    }

    /// The start of a unit's source, of the preferred part if it has that. One that has no source is in a manifest.
    pub fn place_of(&self, unit: UnitId, preferred: Part) -> Option<Span> {
        let units = || std::iter::once(unit).chain(self[unit].pack().and_then(|pack| pack.face));
        let source =
            units().find_map(|it| self[it].source(preferred)).or_else(|| units().find_map(|it| self[it].file()));
        let declared = Some(self.target_of(unit).name.span).filter(|span| !span.is_none());
        source.map(Source::start).or_else(|| self.listing(unit)).or(declared)
    }

    /// The face of the standard library.
    pub fn standard_library(&self, from: TargetId) -> Option<UnitId> {
        let first = &self[self[from].libraries.first().copied().unwrap_or(from)];
        first.modules.first().copied().filter(|_| first.target.name.text == bundled::STANDARD)
    }

    /// The entry module of a program.
    pub fn main(&self, target: TargetId) -> Option<UnitId> {
        let (main, modules) = (self[target].target.main()?, &self[target].modules);
        Some(modules[modules.binary_search_by_key(&main, |&module| self[module].path.name()).ok()?])
    }

    /// The unit, then the folders and functors around it from the inside out.
    pub fn ancestors(&self, unit: UnitId) -> impl Iterator<Item = UnitId> {
        std::iter::successors(Some(unit), |&unit| self[unit].parent)
    }

    /// The recursive pack that has this unit as a member, and the unit's position there.
    pub fn recursive_group(&self, unit: UnitId) -> Option<(UnitId, usize)> {
        let pack = self[unit].parent.filter(|&parent| self[parent].pack().is_some_and(|pack| pack.recursive))?;
        Some((pack, self[pack].members.iter().position(|&member| member == unit)?))
    }
}
