//! The order in which units initialise: names sorted, each preceded by what it names.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;

use pannier_base::{Diagnostic, Name, Span};
use pannier_typing::tree::Linkage;
use rustc_hash::FxHashMap;

use super::graph::depth_first;
use super::{Form, PackUnit, Plan, TargetId, UnitId};
use crate::stages::Part;
use crate::workspace::{Namespace, Origin, Start, bundled};

/// A dotted module path, with whether it is opened.
pub type Mention = (Name, bool);

/// What the sources of a target name.
pub trait Scans {
    fn mentions(&self, unit: UnitId, part: Part) -> &[Mention];
    /// Where a unit first writes a module path that is wanted.
    fn place_of(&self, unit: UnitId, is_wanted: &dyn Fn(&[Name]) -> bool) -> Option<Span>;
}

/// What scanning says of one target.
pub struct Order {
    /// Its units in order. A program holds only what its entry module reaches, and a bundled library lists nothing.
    pub sequence: Vec<UnitId>,
    units: Vec<Relations>,
}

#[derive(Clone, Default)]
struct Relations {
    /// The units that its `.mli` seems to need, and all that it seems to need.
    interface_needs: Vec<UnitId>,
    needs: Vec<UnitId>,
    /// The siblings that it or a unit inside it names, each with the first unit that does.
    siblings: BTreeMap<UnitId, UnitId>,
    /// Its own members in order.
    members: Vec<UnitId>,
}

impl Order {
    pub fn new(plan: &Plan, target: TargetId, scans: &dyn Scans) -> Result<Self, Vec<Diagnostic>> {
        let planned = &plan[target];
        let mut order = Self { sequence: Vec::new(), units: vec![Relations::default(); planned.units.len()] };
        if planned.target.origin == Origin::Bundled {
            return Ok(order);
        }
        plan.units(target).for_each(|unit| order.relate(plan, scans, unit));
        let (main, mut sequence, mut cycles) = (plan.main(target), Vec::new(), Vec::new());
        let roots = if main.is_some() { main.as_slice() } else { &planned.modules };
        for module in order.sorted(roots, planned.target.group().start, &mut cycles) {
            order.flatten(plan, module, &mut sequence, &mut cycles);
        }
        let mut errors: Vec<_> = cycles.iter().map(|cycle| order.show(plan, scans, cycle)).collect();
        errors.extend(sequence.iter().filter_map(|&unit| order.trespass(plan, scans, unit)));
        if errors.is_empty() { Ok(Self { sequence, ..order }) } else { Err(errors) }
    }

    /// The error for a unit that names a private module of another dune project.
    fn trespass(&self, plan: &Plan, scans: &dyn Scans, unit: UnitId) -> Option<Diagnostic> {
        let is_barred =
            |it: UnitId| plan[it].is_private_to_project && plan.target_of(it).project != plan.target_of(unit).project;
        let private = plan[self.needs(unit, Part::Implementation).iter().copied().find(|&it| is_barred(it))?].path;
        let place = scans.place_of(unit, &|path| path.iter().any(|name| name.ends_with(private.name().as_str())));
        Some(Diagnostic::error(place.unwrap_or_default(), format!("The module {private} is private to its project.")))
    }

    /// The units that one of a unit's sources seems to need. Scanning cannot see through aliases, so there may be more.
    pub fn needs(&self, unit: UnitId, part: Part) -> &[UnitId] {
        let relations = &self.units[unit.index];
        if part == Part::Interface { &relations.interface_needs } else { &relations.needs }
    }

    /// The members of a folder, in order.
    pub fn members(&self, unit: UnitId) -> &[UnitId] {
        &self.units[unit.index].members
    }

    /// The units that each application of a pack instantiates, in order. A nested folder with no parameters or
    /// recursion of its own adds its members to the list. Any other unit instantiates nothing.
    pub fn instances(&self, plan: &Plan, unit: UnitId) -> Vec<UnitId> {
        let Some(pack) = plan[unit].pack().filter(|pack| pack.is_instantiated()) else { return Vec::new() };
        let mut all = Vec::new();
        self.collect_members(plan, unit, &mut all);
        all.extend(pack.face);
        all
    }

    fn collect_members(&self, plan: &Plan, folder: UnitId, all: &mut Vec<UnitId>) {
        for &member in self.members(folder) {
            if !plan[member].pack().is_some_and(PackUnit::is_instantiated) {
                self.collect_members(plan, member, all);
            }
            all.extend((!matches!(plan[member].form, Form::Namespace)).then_some(member));
        }
    }

    fn relate(&mut self, plan: &Plan, scans: &dyn Scans, unit: UnitId) {
        let named = |part| named_units(plan, unit, scans.mentions(unit, part));
        let interface_needs = named(Part::Interface);
        let mut needs = [named(Part::Implementation), interface_needs.clone()].concat();
        needs.sort_unstable();
        needs.dedup();
        for &needed in &needs {
            if let Some((user, used)) = siblings(plan, unit, needed) {
                self.units[user.index].siblings.entry(used).or_insert(unit);
            }
        }
        if let Some(pack) = plan[unit].pack() {
            let inside = pack.parameters.iter().flatten().chain(&pack.family).chain(&plan[unit].members);
            needs.extend(inside.chain(&pack.face));
        }
        needs.extend(plan[unit].instance().into_iter().flat_map(|it| it.operands().chain([it.pack])));
        let relations = &mut self.units[unit.index];
        (relations.interface_needs, relations.needs) = (interface_needs, needs);
    }

    fn sorted(&self, roots: &[UnitId], start: Start, cycles: &mut Vec<Vec<UnitId>>) -> Vec<UnitId> {
        // Siblings are numbered in the order of their names.
        let mut roots = roots.to_vec();
        if start.backwards {
            roots.reverse();
        }
        let walk = depth_first(roots, |unit| self.units[unit.index].siblings.keys().copied());
        cycles.extend(walk.cycle);
        walk.order
    }

    /// Appends the units of a module.
    fn flatten(&mut self, plan: &Plan, module: UnitId, sequence: &mut Vec<UnitId>, cycles: &mut Vec<Vec<UnitId>>) {
        let unit = &plan[module];
        let is_namespace = matches!(unit.form, Form::Namespace);
        // A view of a library's internals shares that library's members.
        if unit.members.first().is_some_and(|member| member.target != module.target) {
            return sequence.push(module);
        }
        sequence.extend(is_namespace.then_some(module));
        sequence.extend(unit.pack().iter().flat_map(|pack| pack.parameters.iter().flatten().chain(&pack.family)));
        let is_recursive = unit.pack().is_some_and(|pack| pack.recursive);
        let start = plan.target_of(module).group().start;
        let members = if is_recursive { unit.members.clone() } else { self.sorted(&unit.members, start, cycles) };
        for &member in &members {
            self.flatten(plan, member, sequence, cycles);
        }
        self.units[module.index].members = members;
        sequence.extend(unit.pack().and_then(|pack| pack.face));
        sequence.extend((!is_namespace).then_some(module));
    }

    fn show(&self, plan: &Plan, scans: &dyn Scans, cycle: &[UnitId]) -> Diagnostic {
        let names: Vec<_> = cycle.iter().chain(&cycle[..1]).map(|&unit| plan[unit].path.name().as_str()).collect();
        let step = |(index, &from): (usize, &UnitId)| {
            let to = cycle[(index + 1) % cycle.len()];
            let user = self.units[from.index].siblings[&to];
            let leads_there = |path: &[Name]| {
                let found = path.first().and_then(|&first| plan.resolve(user, first));
                found.and_then(|found| siblings(plan, user, descend(plan, found, path[1..].iter().map(Name::as_str))))
                    == Some((from, to))
            };
            let place = scans.place_of(user, &leads_there).or(plan[user].file().map(|file| file.start()));
            (place.unwrap_or_default(), format!("{} uses {}", names[index], names[index + 1]))
        };
        let steps: Vec<_> = cycle.iter().enumerate().map(step).collect();
        let error =
            Diagnostic::error(steps[0].0, format!("These modules form a dependency cycle: {}.", names.join(" -> ")));
        steps.into_iter().fold(error, |error, (place, text)| error.label(place, text)).note(
            "Move what they share into a module of its own. Or, in a library, set recursive = true and give each member an .mli.",
        )
    }
}

/// The units of a program, in the order in which they initialise. `order` gives the sequence of one target, and `needs`
/// the units that a unit instantiates or that its code names.
pub fn initialisation(
    plan: &Plan,
    program: TargetId,
    order: impl Fn(TargetId) -> Vec<UnitId>,
    needs: impl Fn(UnitId) -> Vec<UnitId>,
) -> Vec<UnitId> {
    let (mut roots, parts) = (Vec::from_iter(plan.standard_library(program)), plan.closure([program]));
    let mut sequence = roots.clone();
    // A test that sees a library's internals initialises it once, through that view.
    let replaced: Vec<_> = parts.iter().filter_map(|&part| plan[part].internals_of).collect();
    for &part in &parts {
        let [own, whole] = [part, program].map(|either| plan[either].target.group());
        // A module of compiler-libs does nothing as it starts but for its own users.
        let library = &plan[part].target;
        let is_inert = library.origin == Origin::Bundled && bundled::is_compiler_library(&library.name.text);
        let runs_whole =
            own.namespace == Namespace::Pack || own.start.links_all || (whole.start.links_all && !is_inert);
        if part == program || (runs_whole && !replaced.contains(&part)) {
            roots.extend(order(part));
            let shared = plan[part].internals_of.filter(|_| plan[part].units.len() == 1);
            roots.extend(shared.into_iter().flat_map(&order).filter(|&it| plan[it].parent.is_some()));
        }
        sequence.extend(order(part));
    }
    roots.retain(|&unit| plan[unit].has_code() && plan[unit].linkage == Linkage::Static);
    // What each unit that runs needs.
    let mut runs = FxHashMap::<UnitId, Vec<UnitId>>::default();
    while let Some(unit) = roots.pop() {
        if let Entry::Vacant(entry) = runs.entry(unit) {
            roots.extend(&*entry.insert(needs(unit).into_iter().filter(|&it| plan[it].has_code()).collect()));
        }
    }
    depth_first(sequence.into_iter().filter(|unit| runs.contains_key(unit)), |unit| runs[&unit].iter().copied()).order
}

/// The units that these mentions lead to, as far as namespaces show.
fn named_units(plan: &Plan, unit: UnitId, mentions: &[Mention]) -> Vec<UnitId> {
    let (mut found, mut opened) = (Vec::new(), Vec::new());
    let by_flag = plan.opens(unit).into_iter().map(|path| (path, true));
    for (path, is_open) in by_flag.chain(mentions.iter().copied()) {
        let mut names = path.as_str().split('.');
        let first = names.next().unwrap_or_default();
        let through_open = || opened.iter().rev().find_map(|&namespace| member(plan, namespace, first));
        if let Some(start) = plan.resolve(unit, first.into()).or_else(through_open) {
            let end = descend(plan, start, names);
            opened.extend(is_open.then_some(end));
            found.push(end);
        }
    }
    found
}

fn member(plan: &Plan, namespace: UnitId, name: &str) -> Option<UnitId> {
    let Form::Namespace = plan[namespace].form else { return None };
    let members = &plan[namespace].members;
    let own_name = |member: UnitId| plan[member].path.as_str().rsplit('.').next().unwrap_or_default();
    Some(members[members.binary_search_by(|&member| own_name(member).cmp(name)).ok()?])
}

fn descend<'a>(plan: &Plan, start: UnitId, mut names: impl Iterator<Item = &'a str>) -> UnitId {
    std::iter::successors(Some(start), |&unit| member(plan, unit, names.next()?)).last().unwrap_or(start)
}

/// The two members of one folder that hold `user` and `used`, if they differ.
fn siblings(plan: &Plan, user: UnitId, used: UnitId) -> Option<(UnitId, UnitId)> {
    let is_aliases = matches!(plan[used].form, Form::Namespace) && plan[used].path.name().ends_with("__");
    if user.target != used.target || is_aliases {
        return None;
    }
    let beside = |one: UnitId| Some((one, plan.ancestors(used).find(|&other| plan[other].parent == plan[one].parent)?));
    let (one, other) = plan.ancestors(user).find_map(beside)?;
    (one != other && !matches!(plan[other].form, Form::Parameter { .. } | Form::Instance(_))).then_some((one, other))
}
