//! The targets and rules that manifests list, which know one another by name.

use std::collections::BTreeMap;
use std::sync::Arc;

use pannier_base::{Diagnostic, Name, SourcePath};
use rustc_hash::FxHashMap;

use super::{Deferred, File, Maker, Origin, Rule, Target, Use, Word, bundled};
use crate::plan::graph::depth_first;

#[derive(Default)]
pub struct Listed {
    /// The workspace's own, then its dependencies' libraries, then the bundled ones.
    pub targets: Vec<Deferred<Target>>,
    /// By whether it is a program, and its name.
    positions: FxHashMap<(bool, Name), usize>,
    /// The workspace's own.
    pub rules: Vec<(Word, Deferred<Rule>)>,
    /// The outputs of all rules.
    pub made: BTreeMap<SourcePath, Deferred<Rule>>,
}

impl Listed {
    pub fn get(&self, is_program: bool, name: Name) -> Option<&Deferred<Target>> {
        self.positions.get(&(is_program, name)).map(|&position| &self.targets[position])
    }

    pub fn add(&mut self, is_program: bool, name: Name, target: Deferred<Target>) {
        self.positions.insert((is_program, name), self.targets.len());
        self.targets.push(target);
    }

    pub fn replace(&mut self, is_program: bool, name: Name, target: Deferred<Target>) {
        self.targets[self.positions[&(is_program, name)]] = target;
    }

    pub fn find(&self, used: &Use) -> Result<&Deferred<Target>, Diagnostic> {
        self.get(used.is_program, used.name.text).ok_or_else(|| {
            let libraries = self.positions.keys().filter(|(is_program, _)| !is_program).map(|(_, name)| name);
            let known = self.targets.iter().filter_map(Deferred::known);
            let offered = known.filter(|it| it.origin == Origin::Bundled && it.name.text != bundled::STANDARD);
            let offered: Vec<_> = offered.map(|library| library.name.text.as_str()).collect();
            Diagnostic::error(used.name.span, format!("There is no library {}.", used.name.text))
                .suggest(&used.name.text, libraries)
                .note(format!(
                    "Define it in this workspace or bring it in under [dependencies]. The bundled libraries are: {}.",
                    offered.join(", ")
                ))
        })
    }

    /// The file at a path, which may be an output of a rule or lie inside one.
    pub fn file(&self, path: Word<SourcePath>) -> Arc<File> {
        let mut enclosing = std::iter::successors(Some(&*path.text), |path| Some(path.rsplit_once('/')?.0));
        let rule = enclosing.find_map(|path| self.made.get(&SourcePath::from(path)));
        File::new(path, rule.cloned().map_or(Maker::Source, Maker::Rule))
    }

    /// The outputs of rules that lie in a folder, at any depth.
    pub fn made_under(&self, folder: SourcePath) -> impl Iterator<Item = SourcePath> {
        let near = self.made.range(folder..).map(|(&path, _)| path).take_while(move |path| path.starts_with(&*folder));
        near.filter(move |path| path.within(folder).is_some())
    }

    pub fn makes(&self, path: SourcePath) -> bool {
        self.made_under(path).next().is_some()
    }

    /// Fails if these targets need libraries that need one another.
    pub fn refuse_cycles(&self, roots: &[Deferred<Target>]) -> Result<(), Diagnostic> {
        let uses = |target: &Deferred<Target>| -> Vec<usize> {
            let by_name = target.known().into_iter().flat_map(|it| &it.libraries).filter(|it| it.target.is_none());
            by_name.filter_map(|used| self.positions.get(&(false, used.name.text)).copied()).collect()
        };
        let roots = roots.iter().flat_map(|root| {
            let own = self.positions.get(&(false, root.label().name.as_str().into())).copied();
            own.into_iter().chain(uses(root))
        });
        let Some(cycle) = depth_first(roots, |position| uses(&self.targets[position])).cycle else { return Ok(()) };
        let cycle: Vec<_> = cycle.iter().filter_map(|&position| self.targets[position].known()).collect();
        let names: Vec<_> = cycle.iter().chain(&cycle[..1]).map(|target| target.name.text.as_str()).collect();
        let place = |step: usize| {
            let used = cycle[step].libraries.iter().find(|used| used.name.text == names[step + 1]);
            used.map(|used| used.name.span).unwrap_or_default()
        };
        let error =
            Diagnostic::error(place(0), format!("These libraries form a dependency cycle: {}.", names.join(" -> ")));
        Err((0..cycle.len())
            .fold(error, |error, step| error.label(place(step), format!("{} uses {}", names[step], names[step + 1])))
            .note("Move what they share into a library of its own, or make one a parameter of the other."))
    }
}
