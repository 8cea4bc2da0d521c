//! Chooses one release of each package that a request needs.
//!
//! PubGrub knows only that a version needs other packages in some of their versions, so the rest of opam is put in
//! those terms. Each package has one more version, which is its absence, and a conflict is a need for that or for a
//! version that does not conflict. A choice among alternatives is a package whose versions are the alternatives, and a
//! conflict class is one whose versions are its members.

mod catalogue;
mod explain;
mod set;
#[cfg(test)]
mod tests;

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use pubgrub::{Dependencies, DependencyProvider, PackageResolutionStatistics, PubGrubError, VersionSet};

use self::catalogue::Catalogue;
pub use self::catalogue::{Pinned, UNVERSIONED};
use self::set::Set;
use crate::opam::{Formula, Machine, Need, Release, Version};
use crate::repository::Index;
use crate::request::{Request, Requirement};
use crate::{Result, error, provided};

/// The version of a package that stands for its absence.
const ABSENT: usize = usize::MAX;

/// How many versions the solver tries before it gives up.
const MAX_STEPS: usize = 200_000;

#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub request: &'a Request,
    pub index: &'a Index,
    pub pinned: &'a Pinned,
    pub machine: &'a Machine,
    /// Versions that are kept if they can be.
    pub preferred: &'a BTreeMap<String, Version>,
    /// Packages that get their newest versions, even if preferred ones have to move for that.
    pub updated: &'a BTreeSet<String>,
}

pub struct Chosen {
    pub release: Release,
    /// The packages of the solution that it needs.
    pub dependencies: BTreeSet<String>,
    /// Those that it can use.
    pub optional: BTreeSet<String>,
    /// Only the workspace's tests need it.
    pub is_for_tests: bool,
}

pub type Solution = BTreeMap<String, Chosen>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Node {
    Workspace,
    Package(String),
    /// By its place among the choices met so far.
    Choice(usize),
    Class(String),
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// What one version asks of one node, with the words for it.
struct Edge {
    to: Node,
    versions: Set,
    words: String,
}

struct Solver<'a> {
    problem: Problem<'a>,
    catalogue: &'a Catalogue<'a>,
    takes_avoided: bool,
    /// The packages that the request names.
    direct: BTreeSet<&'a str>,
    choices: RefCell<Vec<Vec<Formula>>>,
    /// The packages that are in any conflict class.
    members: RefCell<Vec<String>>,
    steps: Cell<usize>,
}

pub fn solve(problem: Problem) -> Result<Solution> {
    let catalogue = Catalogue::new(problem.index, problem.pinned);
    let attempt = |takes_avoided| {
        let direct = problem.request.depends.iter().flat_map(Requirement::names).collect();
        let (choices, members, steps) = Default::default();
        let solver = Solver { problem, catalogue: &catalogue, takes_avoided, direct, choices, members, steps };
        match pubgrub::resolve(&solver, Node::Workspace, 0_usize) {
            Ok(selected) => Ok(solver.solution(selected.into_iter().collect())),
            Err(PubGrubError::NoSolution(proof)) => Err(explain::explain(&solver, &proof)),
            Err(_) => Err(error(format!("No choice of packages was found in {MAX_STEPS} tries."))
                .note("Bound the versions of some dependencies, so that there are fewer to try.")),
        }
    };
    attempt(false).or_else(|_| attempt(true))
}

impl Solver<'_> {
    fn requested(&self, requirements: &[Requirement], with_test: bool) -> Vec<Formula> {
        Requirement::formulas(requirements, self.problem.machine, with_test)
    }

    fn is_own(&self, name: &str) -> bool {
        self.problem.request.own.contains(name)
    }

    fn meeting(&self, need: &Need) -> Set {
        let package = self.catalogue.package(&need.name);
        (0..package.candidates.len()).filter(|&place| package.candidates[place].meets(need)).collect()
    }

    fn depend(&self, formula: &Formula, edges: &mut Vec<Edge>) {
        let words = format!("needs {formula}");
        match formula {
            _ if formula.holds(&|need| self.is_own(&need.name)) => {}
            Formula::Need(need) => {
                edges.push(Edge { to: Node::Package(need.name.clone()), versions: self.meeting(need), words });
            }
            Formula::All(parts) => parts.iter().for_each(|part| self.depend(part, edges)),
            Formula::Any(parts) => {
                let to = Node::Choice(place_in(&self.choices, parts));
                edges.push(Edge { to, versions: (0..parts.len()).collect(), words });
            }
        }
    }

    /// Keeps out some versions of each package that these formulas name.
    fn exclude(&self, formulas: &[Formula], verb: &str, excluded: impl Fn(&Need) -> Set, edges: &mut Vec<Edge>) {
        for need in formulas.iter().flat_map(Formula::needs).filter(|need| !self.is_own(&need.name)) {
            let all: Set = (0..self.catalogue.package(&need.name).candidates.len()).chain([ABSENT]).collect();
            let versions = all.intersection(&excluded(need).complement()).union(&Set::singleton(ABSENT));
            if versions != all {
                edges.push(Edge { to: Node::Package(need.name.clone()), versions, words: format!("{verb} {need}") });
            }
        }
    }

    fn edges(&self, node: &Node, version: usize) -> Vec<Edge> {
        let (Problem { request, machine, .. }, mut edges) = (self.problem, Vec::new());
        let (depends, conflicts) = match node {
            Node::Workspace => {
                for (name, version) in provided::always_present(machine).filter(|(name, _)| !self.is_own(name)) {
                    let (to, words) = (Node::Package(name.to_owned()), format!("has {name} {version}"));
                    edges.push(Edge { to, versions: Set::singleton(0), words });
                }
                let bounds = self.requested(&request.constraints, true);
                self.exclude(&bounds, "allows only", |need| self.meeting(need).complement(), &mut edges);
                let depends = [true, false].map(|with_test| self.requested(&request.depends, with_test)).concat();
                (depends, self.requested(&request.conflicts, true))
            }
            &Node::Choice(choice) => (vec![self.choices.borrow()[choice][version].clone()], Vec::new()),
            Node::Package(name) if version != ABSENT => {
                let package = self.catalogue.package(name);
                let Ok(release) = package.release(version) else { return edges };
                for class in release.file.texts("conflict-class") {
                    let (to, words) =
                        (Node::Class(class.to_owned()), format!("must be the only package of the class {class}"));
                    edges.push(Edge { to, versions: Set::singleton(place_in(&self.members, name)), words });
                }
                (release.formulas("depends", machine), release.formulas("conflicts", machine))
            }
            Node::Package(_) | Node::Class(_) => return edges,
        };
        depends.iter().for_each(|formula| self.depend(formula, &mut edges));
        self.exclude(&conflicts, "conflicts with", |need| self.meeting(need), &mut edges);
        // A release cannot conflict with itself, and one that needs another of its package has an obstacle.
        edges.retain(|edge| edge.to != *node);
        edges
    }

    fn is_preferred(&self, name: &str, version: &Version) -> bool {
        self.problem.preferred.get(name) == Some(version)
    }

    fn choose_release(&self, name: &str, allowed: &Set) -> Option<usize> {
        let package = self.catalogue.package(name);
        let places = || (0..package.candidates.len()).rev().filter(|place| allowed.contains(place));
        (allowed.contains(&ABSENT).then_some(ABSENT))
            .or_else(|| places().find(|&place| self.is_preferred(name, &package.candidates[place].version)))
            .or_else(|| places().find(|&place| !package.is_avoided(place)))
            .or_else(|| places().next().filter(|_| self.takes_avoided))
    }

    /// The first alternative that adds nothing to what is wanted anyway, or else the first.
    fn choose_alternative(&self, choice: usize, allowed: &Set) -> Option<usize> {
        let alternatives = &self.choices.borrow()[choice];
        let is_at_hand = |need: &Need| match self.problem.preferred.get(&need.name) {
            Some(version) => need.constraint.allows(version),
            None => self.direct.contains(&*need.name) || provided::version(&need.name).is_some(),
        };
        let places = || (0..alternatives.len()).filter(|place| allowed.contains(place));
        places().find(|&place| alternatives[place].holds(&is_at_hand)).or_else(|| places().next())
    }

    fn solution(&self, selected: BTreeMap<Node, usize>) -> Solution {
        let release = |(node, &place): (&Node, &usize)| match node {
            Node::Package(name) if place != ABSENT => self.catalogue.package(name).release(place).clone().ok(),
            _ => None,
        };
        let releases: BTreeMap<_, _> = selected.iter().filter_map(release).map(|it| (it.name.clone(), it)).collect();
        let named = |formulas: Vec<Formula>| -> BTreeSet<String> {
            let names = formulas.iter().flat_map(Formula::needs).map(|need| need.name.clone());
            names.filter(|name| releases.contains_key(name)).collect()
        };
        let uses = |name: &str, field| named(releases[name].formulas(field, self.problem.machine));
        let Problem { request, machine, .. } = self.problem;
        let reached = request.reached(machine, |name| releases.contains_key(name).then(|| uses(name, "depends")));
        let chosen = |(name, &is_for_tests): (&String, &bool)| {
            let optional = uses(name, "depopts").into_iter().filter(|name| reached.contains_key(name)).collect();
            let (release, dependencies) = (releases[name].clone(), uses(name, "depends"));
            (name.clone(), Chosen { release, dependencies, optional, is_for_tests })
        };
        reached.iter().map(chosen).collect()
    }
}

/// The place of an item in a list that it is added to if need be.
fn place_in<T: Clone + PartialEq>(list: &RefCell<Vec<T>>, item: &T) -> usize {
    let mut list = list.borrow_mut();
    list.iter().position(|other| other == item).unwrap_or_else(|| {
        list.push(item.clone());
        list.len() - 1
    })
}

/// Which nodes are decided first, from last to first. An early decision is the last to be taken back.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    MayBeAbsent,
    Choice,
    Indirect,
    Direct,
    Preferred,
    Updated,
    Forced,
}

impl DependencyProvider for Solver<'_> {
    type P = Node;
    type V = usize;
    type VS = Set;
    type Priority = (Turn, u32, Reverse<Node>);
    type M = String;
    type Err = fmt::Error;

    fn prioritize(&self, node: &Node, allowed: &Set, statistics: &PackageResolutionStatistics) -> Self::Priority {
        let count = |name| (0..self.catalogue.package(name).candidates.len()).filter(|it| allowed.contains(it)).count();
        let turn = match node {
            Node::Workspace | Node::Class(_) => Turn::Forced,
            Node::Choice(_) => Turn::Choice,
            Node::Package(_) if allowed.contains(&ABSENT) => Turn::MayBeAbsent,
            Node::Package(name) if count(name) <= 1 => Turn::Forced,
            Node::Package(name) if self.problem.updated.contains(name) => Turn::Updated,
            Node::Package(name) if self.problem.preferred.contains_key(name) => Turn::Preferred,
            Node::Package(name) if self.direct.contains(&**name) => Turn::Direct,
            Node::Package(_) => Turn::Indirect,
        };
        (turn, statistics.conflict_count(), Reverse(node.clone()))
    }

    fn choose_version(&self, node: &Node, allowed: &Set) -> Result<Option<usize>, fmt::Error> {
        Ok(match node {
            Node::Workspace => Some(0),
            Node::Package(name) => self.choose_release(name, allowed),
            &Node::Choice(choice) => self.choose_alternative(choice, allowed),
            Node::Class(_) => (0..self.members.borrow().len()).find(|place| allowed.contains(place)),
        })
    }

    fn get_dependencies(&self, node: &Node, &version: &usize) -> Result<Dependencies<Node, Set, String>, fmt::Error> {
        if let Node::Package(name) = node
            && version != ABSENT
            && let Some(obstacle) = self.catalogue.package(name).obstacle(version, self.problem.machine)
        {
            return Ok(Dependencies::Unavailable(obstacle));
        }
        let mut needed = BTreeMap::<Node, Set>::new();
        for Edge { to, versions, .. } in self.edges(node, version) {
            needed.entry(to).and_modify(|known| *known = known.intersection(&versions)).or_insert(versions);
        }
        Ok(Dependencies::Available(needed.into_iter().collect()))
    }

    fn should_cancel(&self) -> Result<(), fmt::Error> {
        self.steps.set(self.steps.get() + 1);
        if self.steps.get() > MAX_STEPS { Err(fmt::Error) } else { Ok(()) }
    }
}
