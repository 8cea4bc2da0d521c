//! Says in a few lines why no choice of packages fits.
//!
//! The solver's proof has a step for every version that it tried. Its premises alone are enough for a reader, and those
//! about the versions of one package mostly say the same, so they are merged.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use pannier_base::Diagnostic;
use pubgrub::{DerivationTree, External, VersionSet};

use super::set::Set;
use super::{Node, Solver};
use crate::provided;

const MAX_LINES: usize = 10;

type Proof = DerivationTree<Node, Set, String>;

/// For each node, and each that it needs or none for a fault of its own, the versions that the proof speaks of.
type Premises = BTreeMap<Node, BTreeMap<Option<Node>, Set>>;

fn premises(proof: &Proof) -> Premises {
    let (mut found, mut seen, mut pending) = (Premises::new(), BTreeSet::new(), vec![proof]);
    while let Some(step) = pending.pop() {
        let (node, versions, needed) = match step {
            Proof::External(External::FromDependencyOf(node, versions, to, _)) => (node, versions, Some(to.clone())),
            Proof::External(External::Custom(node, versions, _)) => (node, versions, None),
            Proof::Derived(step) if step.shared_id.is_none_or(|id| seen.insert(id)) => {
                pending.extend([&*step.cause1, &*step.cause2]);
                continue;
            }
            _ => continue,
        };
        let known = found.entry(node.clone()).or_default().entry(needed).or_insert_with(Set::empty);
        *known = known.union(versions);
    }
    found
}

pub fn explain(solver: &Solver, proof: &Proof) -> Diagnostic {
    let (premises, mut lines, mut notes) = (premises(proof), Vec::new(), Vec::new());
    let (mut pending, mut seen) = (VecDeque::from([Node::Workspace]), BTreeSet::new());
    while let Some(node) = pending.pop_front() {
        for (needed, versions) in premises.get(&node).into_iter().flatten() {
            lines.extend(solver.premise(&node, versions, needed.as_ref(), &mut notes));
            pending.extend(needed.iter().filter(|&needed| seen.insert(needed.clone())).cloned());
        }
    }
    if lines.len() > MAX_LINES {
        let more = lines.split_off(MAX_LINES - 1).len();
        lines.push(format!("There are {more} more such facts"));
    }
    let is_involved = |name: &str| premises[&Node::Workspace].contains_key(&Some(Node::Package(name.to_owned())));
    let involved = solver.problem.request.depends.iter().find(|it| it.names().into_iter().any(is_involved));
    let lines: String = lines.iter().map(|line| format!("\n  {line}.")).collect();
    let error = Diagnostic::error(
        involved.map(|it| it.span).unwrap_or_default(),
        format!("No choice of packages fits.{lines}"),
    );
    notes.into_iter().collect::<BTreeSet<_>>().into_iter().take(3).fold(error, Diagnostic::note)
}

impl Solver<'_> {
    /// The line for what some versions of a node ask of another. A choice's line is that of whatever offers it.
    fn premise(&self, node: &Node, versions: &Set, needed: Option<&Node>, notes: &mut Vec<String>) -> Option<String> {
        let Node::Package(name) = node else {
            let count = if let &Node::Choice(choice) = node { self.choices.borrow()[choice].len() } else { 1 };
            let places = (0..count).filter(|place| versions.contains(place));
            let words: Vec<_> = places.map(|place| self.words(node, place, needed, notes)).collect();
            return (*node == Node::Workspace).then(|| format!("This workspace {}", words.concat()));
        };
        let package = self.catalogue.package(name);
        let places: Vec<_> = (0..package.candidates.len()).filter(|place| versions.contains(place)).collect();
        let (&oldest, &newest) = (places.first()?, places.last()?);
        let words = self.words(node, newest, needed, notes);
        let are_alike = places.iter().all(|&place| self.words(node, place, needed, &mut Vec::new()) == words);
        let [from, to] = [oldest, newest].map(|place| &package.candidates[place].version);
        Some(match places.len() - 1 {
            0 => format!("{name} {to} {words}"),
            _ if are_alike && places.len() == package.candidates.len() => format!("Every version of {name} {words}"),
            1 if are_alike => format!("{name} {to}, like {from}, {words}"),
            1 => format!("{name} {to} {words}, and {from} {}", self.words(node, oldest, needed, &mut Vec::new())),
            older => format!("{name} {to} {words}, and {older} older versions have such a limit too"),
        })
    }

    fn words(&self, node: &Node, place: usize, needed: Option<&Node>, notes: &mut Vec<String>) -> String {
        let Some(needed) = needed else {
            let Node::Package(name) = node else { return String::new() };
            return self.catalogue.package(name).obstacle(place, self.problem.machine).unwrap_or_default();
        };
        let edges: Vec<_> = self.edges(node, place).into_iter().filter(|edge| edge.to == *needed).collect();
        if let Node::Package(name) = needed
            && edges.iter().fold(Set::full(), |all, edge| all.intersection(&edge.versions)) == Set::empty()
        {
            notes.push(self.what_exists(name));
        }
        let mut words: Vec<_> = edges.into_iter().map(|edge| edge.words).collect();
        words.sort();
        words.dedup();
        words.join(" and ")
    }

    /// A note on a package that has no version that is asked for.
    fn what_exists(&self, name: &str) -> String {
        match &self.catalogue.package(name).candidates[..] {
            [] => {
                let nearest = pannier_base::nearest(name, self.catalogue.index.names());
                let hint = nearest.map(|nearest| format!(" Did you mean {nearest}?")).unwrap_or_default();
                format!("No repository has a package {name}.{hint}")
            }
            [.., newest] if provided::version(name).is_some() => {
                format!("pannier stands in for {name} {}.", newest.version)
            }
            [only] => format!("The only version of {name} is {}.", only.version),
            [oldest, .., newest] => {
                format!("The versions of {name} go from {} to {}.", oldest.version, newest.version)
            }
        }
    }
}
