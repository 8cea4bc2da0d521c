//! Builds the programs that a workspace's rules run, while that workspace is being read.

use std::cell::RefCell;
use std::fmt::Display;
use std::fs;

use pannier_base::{Diagnostic, Fingerprint, Name};
use pannier_middle::Profile;

use super::{Memory, Outcome, Request, Session, link_programs};
use crate::engine::{Goal, Objects, Observer};
use crate::files::{Bytes, Files};
use crate::report::ReportLevel;
use crate::store::Local;
use crate::workspace::{Origin, Subject, Toolchain, Workspace};
use crate::{BUNDLE_IDENTITY, COMPILER_IDENTITY};

impl Request {
    /// Reads the workspace. If that fails, the reasons are in `outcome`.
    pub fn load(
        &self,
        files: &Files,
        cache: &Local,
        observer: &dyn Observer,
        outcome: &mut Outcome,
    ) -> Option<Workspace> {
        let builder = Builder { request: self, files, cache, observer, done: RefCell::default() };
        let workspace = self.subject.load(files, &builder);
        let done = builder.done.into_inner();
        outcome.reports.extend(done.reports.into_iter().filter(|report| report.level == ReportLevel::Error));
        outcome.explanations.extend(done.explanations);
        let workspace = workspace.map_err(|error| outcome.report(files, [error])).ok()?;
        outcome.report(files, workspace.skipped.iter().cloned());
        Some(workspace)
    }
}

struct Builder<'a> {
    request: &'a Request,
    files: &'a Files,
    cache: &'a Local,
    observer: &'a dyn Observer,
    /// What the builds so far had to say.
    done: RefCell<Outcome>,
}

impl Toolchain for Builder<'_> {
    fn profile(&self) -> Profile {
        self.request.profile
    }

    fn cache(&self) -> &Local {
        self.cache
    }

    /// Linking takes longer than all else in a small rebuild, so the executable is cached by its sources.
    fn executable(&self, workspace: &Workspace) -> Result<Bytes, Diagnostic> {
        let key = self.key(workspace)?;
        if let Some(bytes) = key.and_then(|key| self.cache.get(key)) {
            return Ok(bytes.into());
        }
        let bytes = self.build(workspace)?;
        key.filter(|_| !self.files.is_disturbed()).into_iter().for_each(|key| self.cache.put(key, &bytes));
        Ok(bytes.into())
    }
}

impl Builder<'_> {
    /// All that decides the program. There is no such key if it has foreign code, whose inputs only its tools know.
    fn key(&self, workspace: &Workspace) -> Result<Option<Fingerprint>, Diagnostic> {
        let mut parts = Vec::new();
        for target in workspace.targets.iter().filter(|target| target.origin != Origin::Bundled) {
            if !target.foreign.c_sources.is_empty() || !target.foreign.link_flags.is_empty() {
                return Ok(None);
            }
            let words: Vec<Name> = target.libraries.iter().chain(&target.flags).map(|word| word.text).collect();
            let namespace = target.module.group.as_ref().map(|group| group.namespace);
            let sources = target.module.sources().into_iter().map(|it| Ok((it.path, self.files.fingerprint(it)?)));
            parts.push((
                target.name.text,
                target.main(),
                (namespace, target.start()),
                words,
                sources.collect::<Result<Vec<_>, Diagnostic>>()?,
            ));
        }
        let is_dev = self.request.profile == Profile::Dev;
        Ok(Some(Fingerprint::of(&("program", COMPILER_IDENTITY, BUNDLE_IDENTITY, is_dev, parts))))
    }

    fn build(&self, workspace: &Workspace) -> Result<Vec<u8>, Diagnostic> {
        let Self { files, cache, observer, .. } = *self;
        let name = workspace.targets[0].name;
        let unbuilt =
            |why: &dyn Display| Diagnostic::error(name.span, format!("A rule needs the program {}: {why}.", name.text));
        let scratch = tempfile::tempdir().map_err(|error| unbuilt(&error))?;
        let folder = scratch.path().join(".build");
        fs::create_dir(&folder).map_err(|error| unbuilt(&error))?;
        let subject = Subject::Program(Some(name.text));
        let request = &Request { subject, goal: Goal::Objects, deny_warnings: false, ..self.request.clone() };
        let (objects, mut outcome) = (&Objects::new(&folder, Default::default()), Outcome::default());
        Session { request, files, cache, objects, observer }.compile(
            workspace,
            &mut Memory::default(),
            &mut outcome,
            link_programs,
        );
        let mut done = self.done.borrow_mut();
        done.reports.extend(outcome.reports);
        done.explanations.extend(outcome.explanations);
        fs::read(scratch.path().join(name.text.as_str())).map_err(|_| unbuilt(&"it failed to build"))
    }
}
