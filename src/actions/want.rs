//! Satisfies what a command, an alias or a rule asks for.

use std::sync::Arc;

use pannier_base::{Diagnostic, Fingerprint, SourcePath};

use super::file::{Item, Make};
use super::rule::Perform;
use super::test::{Test, TestResult};
use super::{Build, EARLY, Goal, all, foreign, link};
use crate::engine::{Action, Failure, Handle, Label, Urgency};
use crate::files::{self, Probe};
use crate::workspace::{Deferred, INSTALLED, Target, Want};

/// Compiles a target and, if it is a program, links it.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Built(Deferred<Target>);

impl Action<Build> for Built {
    type Output = Vec<Item>;

    fn perform(&self, build: &Build) -> Result<Vec<Item>, Failure> {
        let attempt = || {
            let (id, goal) = (build.planned(&self.0)?, build.options.goal);
            let target = &build.plan()[id].target;
            if goal < Goal::Programs {
                return build.compile(id, goal == Goal::Code).map(|()| Vec::new());
            }
            if target.is_library() {
                let foreign = foreign::Objects(id, build.platform());
                build.engine.schedule(&foreign, Urgency::Priority(EARLY), []);
                return all(vec![build.compile(id, true), build.need(&foreign).map(drop)]).map(|_| Vec::new());
            }
            let linked = build.need(&link::Link(id, build.platform()))?;
            build.log().programs.push(target.name.text);
            Ok(vec![Item::Fact(linked.path, linked.identity)])
        };
        // A native target cannot do without a part.
        attempt().map_err(|failure| failure.into_errors().into())
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Group(Deferred<Vec<Want>>);

impl Action<Build> for Group {
    type Output = Vec<Item>;

    fn perform(&self, build: &Build) -> Result<Vec<Item>, Failure> {
        build.satisfy(&self.0.get(build)?, Lacking::IsListed)
    }

    fn label(&self, _: &Build) -> Option<Label> {
        Some(self.0.label().clone())
    }
}

/// What comes of a want that only another tool could satisfy.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lacking {
    /// The rest goes on without it.
    IsListed,
    /// So is the caller.
    IsSkipped,
}

impl Build {
    /// Has these wants satisfied, in parallel. Gives what they put in the tree, and the facts that stand for the rest.
    pub fn satisfy(&self, wants: &[Want], lacking: Lacking) -> Result<Vec<Item>, Failure> {
        let engine = &self.engine;
        let handle = |want: &Want| match want {
            Want::Target(target) => Some(engine.handle(&Built(target.clone()))),
            Want::Test(target) => Some(engine.handle(&Test(target.clone()))),
            Want::File(file) => Some(engine.handle(&Make(file.clone()))),
            Want::Rule(rule) => Some(engine.handle(&Perform(rule.clone()))),
            Want::Group(group) => Some(engine.handle(&Group(group.clone()))),
            _ => None,
        };
        // A program goes before libraries, so that the whole of its chain of units decides their order.
        let is_library =
            |want: &&Want| matches!(want, Want::Target(it) if it.known().is_some_and(|it| it.is_library()));
        let (libraries, others): (Vec<_>, Vec<_>) = wants.iter().partition(is_library);
        let handles: Vec<Handle> = others.into_iter().chain(libraries).filter_map(handle).collect();
        engine.start_all(self, &handles, if lacking == Lacking::IsListed { 0 } else { EARLY });
        let result = |want| match self.satisfy_one(want) {
            Err(Failure::Skipped(why)) if lacking == Lacking::IsListed => {
                self.warn_not_built(&why);
                Ok(Vec::new())
            }
            result => result,
        };
        let mut items = all(wants.iter().map(result).collect())?.concat();
        items.sort_by_key(Item::state);
        items.dedup_by_key(|item| item.state());
        Ok(items)
    }

    fn warn_not_built(&self, why: &Diagnostic) {
        let tool = why.labels.first().map_or("", |label| &label.text);
        self.log().not_built.push(crate::workspace::Word { text: tool.into(), span: why.span });
    }

    fn satisfy_one(&self, want: &Want) -> Result<Vec<Item>, Failure> {
        let fact = |name: String, state| Ok(vec![Item::Fact(name.into(), state)]);
        match want {
            Want::Target(target) => self.need(&Built(target.clone())).cloned(),
            Want::Test(target) => self.need(&Test(target.clone())).map(|()| Vec::new()),
            Want::File(file) => self.make(file).map(<[_]>::to_vec),
            Want::Rule(rule) => self.need(&Perform(rule.clone())).cloned(),
            Want::Group(group) => self.need(&Group(group.clone())).cloned(),
            &Want::Folder(path) => self.prepare(path).map(|()| vec![Item::Folder(path)]),
            &Want::Variable(name) => fact(Probe::Variable(name).to_string(), self.files.answer(Probe::Variable(name))),
            Want::Runnable(_) => Ok(Vec::new()),
            Want::Universe => {
                self.log().is_volatile = true;
                fact("the universe".to_owned(), Fingerprint::of(&(std::time::SystemTime::now(), std::process::id())))
            }
            &Want::NotBuilt(what) => Err(super::file::not_built(what)),
            Want::NotRun(test, why) if self.options.test_timeout.is_some() => {
                self.log().tests.push(TestResult::not_run(*test, why.clone()));
                Ok(Vec::new())
            }
            Want::NotRun(test, why) => {
                Err(Diagnostic::error(test.span, format!("{} cannot be run. {why}", test.text)).into())
            }
            Want::Unsupported(error) => Err((**error).clone().into()),
        }
    }

    /// Copies what has been put in the tree's own prefix to the real one.
    pub fn install(&self, items: &[Item], prefix: &std::path::Path) -> Result<(), Failure> {
        for item in items {
            let &Item::File(path, contents) = item else { continue };
            let Some(rest) = path.within(SourcePath::from(INSTALLED)) else { continue };
            let bytes: Arc<[u8]> = std::fs::read(self.files.absolute(self.folder.in_tree(path)))
                .map_err(|it| files::unreadable(path, &it))?
                .into();
            let to = prefix.join(rest);
            // A link there may lead into another package.
            if to.is_symlink() {
                files::remove(&to).map_err(files::unwritable(&to))?;
            }
            files::replace(&to, &bytes, Some(contents.is_executable))?;
        }
        Ok(())
    }
}
