//! What a command is about.

use std::sync::Arc;

use pannier_base::{Diagnostic, Name, SourcePath};
use serde::Serialize;

use super::{Deferred, File, INSTALLED, Maker, Origin, Outputs, Target, TargetKind, Use, Want, Word, Workspace};
use crate::engine::Failure;
use crate::error;

#[derive(Clone, Debug, Serialize)]
pub enum Subject {
    /// The workspace's own libraries, executables and rules or, under dune, the alias `default`.
    Default,
    /// Every library, executable and test of its own.
    Everything,
    /// Each word is a target, a rule, a file that a rule makes or, under dune, a folder or an `@alias`.
    Named(Vec<Name>),
    /// One program: the named one, or the only executable.
    Program(Option<Name>),
    Library(Name),
    /// Each word is a test, a folder or a cram test's file. With none, it is all tests.
    Tests(Vec<Name>),
    /// What `pannier install` copies.
    Installed,
    /// The programs and data of one package, as `pannier install NAME` copies them.
    Package(Name),
    /// A source that needs no manifest.
    File(SourcePath),
}

impl Workspace {
    /// What a command asks for. Its paths start at the folder `here`.
    pub fn wants(&self, subject: &Subject, here: SourcePath, outputs: &dyn Outputs) -> Result<Vec<Want>, Failure> {
        if let Some(description) = self.dune.first().filter(|description| !description.is_dependency) {
            return description.wants(subject, here, outputs);
        }
        let wants = self.listed_wants(subject, here)?;
        let target = |want: &Want| if let Want::Target(it) | Want::Test(it) = want { Some(it.clone()) } else { None };
        self.listed.refuse_cycles(&wants.iter().filter_map(target).collect::<Vec<_>>())?;
        Ok(wants)
    }

    fn select(&self, is_wanted: impl Fn(&Target) -> bool) -> Vec<&Deferred<Target>> {
        self.listed.targets.iter().filter(|target| target.known().is_some_and(|known| is_wanted(known))).collect()
    }

    fn listed_wants(&self, subject: &Subject, here: SourcePath) -> Result<Vec<Want>, Diagnostic> {
        let own = |is_wanted: fn(&Target) -> bool| self.select(|it| it.origin == Origin::Own && is_wanted(it));
        let executables = || own(|target| matches!(target.kind, TargetKind::Executable { .. }));
        let built =
            |targets: Vec<&Deferred<Target>>| targets.into_iter().cloned().map(Want::Target).collect::<Vec<_>>();
        Ok(match subject {
            Subject::Default => {
                let rules = self.listed.rules.iter().map(|(_, rule)| Want::Rule(rule.clone()));
                built(own(|target| target.trial().is_none())).into_iter().chain(rules).collect()
            }
            Subject::Everything | Subject::File(_) => built(own(|_| true)),
            Subject::Named(words) => {
                words.iter().map(|&word| self.named(word, here)).collect::<Result<Vec<_>, _>>()?.concat()
            }
            Subject::Library(name) => built(named(*name, "library", self.select(Target::is_library))?),
            Subject::Tests(words) => {
                let tests = own(|target| target.trial().is_some());
                let chosen = words.iter().map(|&word| {
                    let is_inside = |test: &Arc<Target>| test.folder.within(here.join(&word)).is_some();
                    let inside: Vec<_> = tests.iter().copied().filter(|it| it.known().is_some_and(is_inside)).collect();
                    named(word, "test", tests.clone())
                        .or_else(|error| Some(inside).filter(|it| !it.is_empty()).ok_or(error))
                });
                let chosen =
                    if words.is_empty() { tests.clone() } else { chosen.collect::<Result<Vec<_>, _>>()?.concat() };
                chosen.into_iter().cloned().map(Want::Test).collect()
            }
            Subject::Program(Some(name)) => built(named(*name, "executable", own(|target| !target.is_library()))?),
            Subject::Program(None) => {
                let (mut executables, generators) = (executables(), self.generators());
                if executables.iter().any(|it| !generators.contains(&it.label().name)) {
                    executables.retain(|it| !generators.contains(&it.label().name));
                }
                built(vec![only_executable(
                    executables,
                    |it| &it.label().name,
                    "Add [executable.NAME] to its manifest.",
                )?])
            }
            Subject::Package(name) => return Err(error(format!("There is no package {name} here."))),
            Subject::Installed => {
                let installed = |program: &Deferred<Target>| {
                    let path = Word::implied(&format!("{INSTALLED}/bin/{}", program.label().name));
                    Want::File(File::new(path, Maker::Program(Use::of(Word::implied(""), program.clone()))))
                };
                executables().into_iter().map(installed).collect()
            }
        })
    }

    fn named(&self, word: Name, here: SourcePath) -> Result<Vec<Want>, Diagnostic> {
        let targets = [false, true].into_iter().filter_map(|is_program| self.listed.get(is_program, word));
        let rules = self.listed.rules.iter().filter(|(name, _)| name.text == word);
        let found: Vec<_> =
            targets.cloned().map(Want::Target).chain(rules.map(|(_, rule)| Want::Rule(rule.clone()))).collect();
        let file = self.listed.file(Word::implied(&here.join(&word)));
        match (found.is_empty(), file.is_source()) {
            (false, _) => Ok(found),
            (true, false) => Ok(vec![Want::File(file)]),
            (true, true) => Err(unknown(word, "target", &self.select(|_| true))),
        }
    }

    /// The names of the programs that rules run.
    fn generators(&self) -> Vec<String> {
        let inputs = self.listed.made.values().filter_map(Deferred::known).flat_map(|rule| &rule.inputs);
        let program = |input: &Want| match input {
            Want::File(file) if let Maker::Program(used) = &file.maker => Some(used.name.text.to_string()),
            _ => None,
        };
        inputs.filter_map(program).collect()
    }
}

/// The program that `pannier run` means when it is given no name.
pub(super) fn only_executable<T>(mut all: Vec<T>, name: impl Fn(&T) -> &str, hint: &str) -> Result<T, Diagnostic> {
    if all.len() > 1 {
        let names: Vec<_> = all.iter().map(name).collect();
        return Err(error("This workspace has several executables.").note(format!("Name one of {}.", names.join(", "))));
    }
    all.pop().ok_or_else(|| error("This workspace has no executable.").note(hint))
}

fn named<'a>(name: Name, what: &str, all: Vec<&'a Deferred<Target>>) -> Result<Vec<&'a Deferred<Target>>, Diagnostic> {
    let found: Vec<_> = all.iter().copied().filter(|target| target.label().name == *name).collect();
    if found.is_empty() { Err(unknown(name, what, &all)) } else { Ok(found) }
}

fn unknown(name: Name, what: &str, candidates: &[&Deferred<Target>]) -> Diagnostic {
    let known = candidates.iter().filter_map(|target| target.known());
    let unknown =
        error(format!("There is no {what} called {name}.")).suggest(&name, known.clone().map(|it| it.name.text));
    let offered: Vec<_> = known.filter(|it| it.origin != Origin::Bundled).map(|it| it.name.text.as_str()).collect();
    if offered.is_empty() { unknown } else { unknown.note(format!("This workspace has {}.", offered.join(", "))) }
}
