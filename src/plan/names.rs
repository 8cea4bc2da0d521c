//! What a module's name stands for in the source of a unit.

use std::sync::{Arc, OnceLock};

use pannier_base::{Diagnostic, Name};
use rustc_hash::FxHashMap;

use super::{Form, Plan, PlannedTarget, Recipe, Tables, TargetId, UnitId};
use crate::workspace::{Namespace, Origin, Target, module_name};

/// In front of a name, it passes over the target's own modules. No source can write it.
const OUTSIDE: &str = "::";

#[derive(Clone, Copy, Debug)]
pub(super) struct ScopeId(pub usize);

/// Names of one target. Those of its libraries come after the outermost.
pub(super) struct Scope {
    pub outer: Option<ScopeId>,
    pub names: FxHashMap<Name, UnitId>,
    /// Whether a module may name itself. Otherwise its name means what it means further out.
    pub is_recursive: bool,
    /// Its names and those of the scopes around it, sorted, each with its innermost meaning.
    pub all: OnceLock<Vec<(Name, UnitId)>>,
}

#[derive(Clone, Default)]
pub(super) struct TargetSet(Vec<u64>);

impl TargetSet {
    fn of(TargetId(index): TargetId) -> Self {
        Self((0..=index / 64).map(|word| u64::from(word == index / 64) << (index % 64)).collect())
    }

    pub fn has(&self, TargetId(index): TargetId) -> bool {
        self.0.get(index / 64).is_some_and(|word| word >> (index % 64) & 1 == 1)
    }

    fn add_all(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word |= other);
    }
}

impl PlannedTarget {
    /// A target with no units yet.
    pub(super) fn new(plan: &Plan, id: TargetId, target: &Arc<Target>, recipe: &Recipe) -> Self {
        let (mut reaches, mut sees, mut exports) = (TargetSet::of(id), TargetSet::default(), TargetSet::of(id));
        for library in recipe.libraries.iter().map(|&library| &plan[library]) {
            reaches.add_all(&library.reaches);
            sees.add_all(if target.hides_inherited { &library.exports } else { &library.reaches });
            if target.libraries.iter().any(|used| used.is_exported && used.name.text == library.target.name.text) {
                exports.add_all(&library.exports);
            }
        }
        recipe.internals_of.into_iter().for_each(|library| reaches.add_all(&plan[library].reaches));
        let structure = recipe.structure(plan, target);
        let (target, libraries, internals_of) = (target.clone(), recipe.libraries.clone(), recipe.internals_of);
        let (family, (modules, instances, units, scopes)) = (recipe.family.clone(), Default::default());
        Self {
            target,
            libraries,
            modules,
            internals_of,
            instances,
            structure,
            family,
            reaches,
            sees,
            exports,
            units,
            scopes,
        }
    }

    /// The name that the paths of a library's units start with.
    pub(super) fn claim(&self) -> Option<Name> {
        let (target, is_flat) = (&self.target, self.target.group().namespace == Namespace::Flat);
        let has_units =
            target.is_library() && self.internals_of.is_none() && !(is_flat && target.group().members.is_empty());
        if is_flat { Some(format!("{}:", target.name.text).into()) } else { module_name(&target.name.text) }
            .filter(|_| has_units)
    }
}

impl Plan {
    /// Fails if a new target would reach two libraries whose units have the same paths.
    pub(super) fn refuse_clashes(&self, tables: &Tables, planned: &PlannedTarget) -> Result<(), Diagnostic> {
        let own = planned.claim();
        for name in tables.contested.iter().filter(|&&name| Some(name) != own).chain(&own) {
            let claimants = tables.claims.get(name).into_iter().flatten().filter(|&&it| planned.reaches.has(it));
            let mut names: Vec<_> = claimants.map(|&claimant| self[claimant].target.name).collect();
            names.sort_by_key(|word| word.span);
            names.extend((own == Some(*name)).then_some(planned.target.name));
            if let [.., other, last] = names[..] {
                let message = match name.strip_suffix(':') {
                    Some(name) => format!("Two libraries are both called {name}."),
                    None => format!("Two libraries are both the module {name}."),
                };
                return Err(Diagnostic::error(last.span, message).label(other.span, "the other"));
            }
        }
        Ok(())
    }

    fn scopes(&self, unit: UnitId) -> impl Iterator<Item = &Scope> {
        let scope = move |id: Option<ScopeId>| Some(&self[unit.target].scopes[id?.0]);
        std::iter::successors(scope(self[unit].scope), move |inner| scope(inner.outer))
    }

    /// The unit that `name` stands for in the source of `unit`. The innermost name wins.
    pub fn resolve(&self, unit: UnitId, name: Name) -> Option<UnitId> {
        let own = self.scopes(unit).find_map(|scope| {
            let found = *scope.names.get(&name)?;
            (scope.is_recursive || self.ancestors(unit).all(|ancestor| ancestor != found)).then_some(found)
        });
        own.or_else(|| self.outside(unit, name.strip_prefix(OUTSIDE).map_or(name, Name::from)))
    }

    fn outside(&self, unit: UnitId, name: Name) -> Option<UnitId> {
        let user = &self[unit.target];
        self.offered(&user.libraries, name, |library| user.sees.has(library))
    }

    /// The paths that a unit's flags open. dune opens a target's own modules only after those, so there a library's
    /// module wins over a sibling of the same name.
    pub fn opens(&self, unit: UnitId) -> Vec<Name> {
        let is_hidden = |first: Name| {
            self.target_of(unit).group().prefix.is_some()
                && self.outside(unit, first).is_some_and(|found| self.resolve(unit, first) != Some(found))
        };
        let spelled = |&path: &Name| match path.split('.').next() {
            Some(first) if is_hidden(first.into()) => format!("{OUTSIDE}{path}").into(),
            _ => path,
        };
        self[unit].flags.opens.iter().map(spelled).collect()
    }

    /// The module of this name in these libraries, or in those that they use.
    pub(super) fn offered_by(&self, listed: &[TargetId], name: Name) -> Option<UnitId> {
        self.offered(listed, name, |library| listed.iter().any(|&it| self[it].reaches.has(library)))
    }

    /// Where two libraries offer one name, one that is listed hides one that is only inherited or bundled.
    fn offered(&self, listed: &[TargetId], name: Name, is_seen: impl Fn(TargetId) -> bool) -> Option<UnitId> {
        let tables = self.tables();
        let mut offers = tables.offered.get(&name)?.iter().copied().filter(|unit| is_seen(unit.target));
        if offers.clone().nth(1).is_none() {
            return offers.next();
        }
        let order = self.closure(listed.iter().copied());
        offers.min_by_key(|unit| {
            let (library, is_listed) = (&self[unit.target], listed.contains(&unit.target));
            let position = order.iter().position(|&it| it == unit.target);
            (library.target.origin == Origin::Bundled, !is_listed, library.internals_of.is_none(), position)
        })
    }

    /// The names that `unit` has for other units of its own target, sorted.
    pub fn siblings(&self, unit: UnitId) -> Vec<Name> {
        let gather = || {
            let mut all: Vec<_> = self.scopes(unit).flat_map(|scope| scope.names.clone()).collect();
            all.sort_by_key(|&(name, _)| name);
            all.dedup_by_key(|&mut (name, _)| name);
            all
        };
        let all = self.scopes(unit).next().map(|scope| scope.all.get_or_init(gather));
        let ancestors: Vec<_> = self.ancestors(unit).collect();
        let is_own = |&&(name, innermost): &&(Name, UnitId)| {
            let found = if ancestors.contains(&innermost) { self.resolve(unit, name) } else { Some(innermost) };
            found.is_some_and(|found| found.target == unit.target)
        };
        all.into_iter().flatten().filter(is_own).map(|&(name, _)| name).collect()
    }

    /// The names that a source may well mean, sorted. A program's members count, whether they are planned or not.
    pub fn visible(&self, unit: UnitId) -> Vec<Name> {
        let offered: Vec<Name> = self.tables().offered.keys().copied().collect();
        let mut names: Vec<Name> =
            self.scopes(unit).flat_map(|scope| scope.names.keys().copied()).chain(offered).collect();
        names.retain(|&name| !name.contains("__") && self.resolve(unit, name).is_some());
        let (target, own) = (self.target_of(unit), self.ancestors(unit).last().map(|it| self[it].path.name()));
        names.extend(target.group().members.keys().filter(|&&name| !target.is_library() && Some(name) != own));
        names.sort_unstable();
        names.dedup();
        names
    }

    /// Says why `unit` cannot see a module called `name` that it or one of `libraries` does have.
    pub fn why_hidden<'a>(
        &'a self,
        unit: UnitId,
        name: Name,
        libraries: impl Iterator<Item = &'a Arc<Target>>,
    ) -> Option<String> {
        let (user, closure) = (self.target_of(unit), self.closure([unit.target]));
        let is_namesake = |&other: &UnitId| other != unit && self[other].path.name() == name;
        let units = closure.iter().flat_map(|&target| self.units(target));
        let other = units.filter(|&other| self.origin(other) != Origin::Bundled).find(is_namesake);
        // The user's own module is the likelier one to be meant.
        let is_likely = |library: &&Arc<Target>| other.is_none() || library.origin != Origin::Bundled;
        let known = libraries.chain(closure.iter().map(|&it| &self[it].target));
        if let Some(library) = known.filter(is_likely).find(|library| library.provides(name)) {
            let (library, user) = (library.name.text, user.name.text);
            return Some(if library == user {
                format!("{name} is the library that this file belongs to. Name its members directly.")
            } else {
                format!("{name} is in the library {library}. Add \"{library}\" to the libraries of {user}.")
            });
        }
        if let Some(&giver) = closure.iter().find(|&&it| self[it].instances.iter().any(|instance| instance.0 == name)) {
            return Some(match self[giver].target.name.text {
                _ if giver == unit.target => format!("{name} is an instance over this parameter or a later one."),
                giver => format!("{name} is what {giver} calls an instance. List that application here too."),
            });
        }
        let (other, owner) = other.and_then(|other| Some((other, self[other].parent?)))?;
        let is_inside = self.ancestors(unit).any(|ancestor| ancestor == owner);
        let owner = self[owner].path;
        Some(match (&self[other].form, is_inside) {
            (Form::Parameter { .. }, true) => {
                format!("{name} is a later parameter of {owner}. List it before this one.")
            }
            (Form::Parameter { .. }, false) => {
                format!("{name} is a parameter of {owner}, and only the code inside {owner} can name it.")
            }
            (_, true) => {
                format!("{name} is a member of {owner}, whose parameters and result signature cannot name it.")
            }
            (_, false) => format!("{owner} has a member called {name}."),
        })
    }
}
