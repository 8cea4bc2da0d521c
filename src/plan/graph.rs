//! Depth-first order, in which both libraries and members initialise.

use std::hash::Hash;

use pannier_base::{Diagnostic, Name};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::workspace::{Origin, Target, Workspace, bundled};

/// The nodes that some roots reach, each after those that it needs.
pub struct Walk<Node> {
    pub order: Vec<Node>,
    /// The first cycle met: each node needs the next, and the last the first.
    pub cycle: Option<Vec<Node>>,
}

pub fn depth_first<Node: Copy + Eq + Hash, Needs: IntoIterator<Item = Node>>(
    roots: impl IntoIterator<Item = Node>,
    needs: impl Fn(Node) -> Needs,
) -> Walk<Node> {
    let mut walk = Walk { order: Vec::new(), cycle: None };
    let (mut entered, mut left) = (FxHashSet::default(), FxHashSet::default());
    for root in roots {
        let mut path = Vec::from_iter(entered.insert(root).then(|| (root, needs(root).into_iter())));
        while let Some((node, remaining)) = path.last_mut() {
            match remaining.next() {
                Some(next) if entered.insert(next) => path.push((next, needs(next).into_iter())),
                Some(next) if walk.cycle.is_none() && !left.contains(&next) => {
                    walk.cycle = Some(path.iter().map(|step| step.0).skip_while(|node| *node != next).collect());
                }
                Some(_) => {}
                None => {
                    left.insert(*node);
                    walk.order.push(*node);
                    path.pop();
                }
            }
        }
    }
    walk
}

/// The selected targets and their libraries, each with the positions in this list of all the libraries that it uses.
pub(super) fn libraries_first<'a>(
    workspace: &'a Workspace,
    selected: &[&'a Target],
) -> Result<Vec<(&'a Target, Vec<usize>)>, Diagnostic> {
    let all = &workspace.targets;
    let libraries: FxHashMap<Name, usize> = all
        .iter()
        .zip(0..)
        .filter(|(target, _)| target.is_library())
        .map(|(target, at)| (target.name.text, at))
        .collect();
    let standard = libraries.get(&Name::from(bundled::STANDARD)).copied();
    let needs = |at: usize| {
        let listed = all[at].libraries.iter().filter_map(|word| libraries.get(&word.text).copied());
        standard.filter(|&standard| standard != at).into_iter().chain(listed)
    };
    let roots = (0..all.len()).filter(|&at| selected.iter().any(|target| std::ptr::eq(*target, &all[at])));
    let Walk { order, cycle } = depth_first(roots, needs);
    for target in order.iter().map(|&at| &all[at]) {
        if let Some(word) = target.libraries.iter().find(|word| !libraries.contains_key(&word.text)) {
            let is_offered =
                |name: &&Name| all[libraries[name]].origin == Origin::Bundled && **name != bundled::STANDARD;
            let mut offered: Vec<_> = libraries.keys().filter(is_offered).map(|name| name.as_str()).collect();
            offered.sort_unstable();
            return Err(Diagnostic::error(word.span, format!("There is no library {}.", word.text))
                .suggest(&word.text, libraries.keys())
                .note(format!(
                    "Define it in this workspace or bring it in under [dependencies]. The bundled libraries are: {}.",
                    offered.join(", ")
                )));
        }
    }
    if let Some(cycle) = cycle {
        return Err(library_cycle(&cycle.iter().map(|&at| &all[at]).collect::<Vec<_>>()));
    }
    let position: FxHashMap<usize, usize> = order.iter().copied().zip(0..).collect();
    let closure = |at: usize| depth_first(needs(at), needs).order.iter().map(|library| position[library]).collect();
    Ok(order.iter().map(|&at| (&all[at], closure(at))).collect())
}

fn library_cycle(cycle: &[&Target]) -> Diagnostic {
    let names: Vec<_> = cycle.iter().chain(&cycle[..1]).map(|target| target.name.text.as_str()).collect();
    let place = |step: usize| {
        cycle[step].libraries.iter().find(|word| word.text == names[step + 1]).map(|word| word.span).unwrap_or_default()
    };
    let error =
        Diagnostic::error(place(0), format!("These libraries form a dependency cycle: {}.", names.join(" -> ")));
    (0..cycle.len())
        .fold(error, |error, step| error.label(place(step), format!("{} uses {}", names[step], names[step + 1])))
        .note("Move what they share into a library of its own, or make one a parameter of the other.")
}
