//! One workspace as the editor sees it: its open documents, and the diagnostics that it is showing or waiting for.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use gen_lsp_types as lsp;
use pannier::SourcePath;
use pannier::editor::{Problem, Project};

use super::convert::Documents;
use super::inbox::Inbox;
use super::{addresses, notify};

/// The pause in typing after which the whole workspace is checked.
const PAUSE: Duration = Duration::from_millis(200);

/// A check that requests keep interrupting gets this much more time at each try, up to the second figure.
const GRACE: [Duration; 2] = [Duration::from_millis(20), Duration::from_millis(500)];

pub struct Workspace {
    pub project: Project,
    /// As the editor spells it.
    pub root: PathBuf,
    /// Each that has been opened, with the editor's own address for it and its version.
    documents: BTreeMap<SourcePath, (lsp::Uri, i32)>,
    shown: BTreeMap<SourcePath, Vec<Problem>>,
    /// The files that have changed since they were last diagnosed by themselves.
    edited: BTreeSet<SourcePath>,
    /// The files whose diagnostics have to wait for the whole check.
    awaited: BTreeSet<SourcePath>,
    check_at: Option<Instant>,
    grace: Duration,
}

impl Workspace {
    pub fn new(project: Project, root: PathBuf) -> Self {
        let (documents, shown, edited, awaited, check_at, grace) = Default::default();
        Self { project, root, documents, shown, edited, awaited, check_at, grace }
    }

    pub fn uri(&self, file: SourcePath) -> lsp::Uri {
        let closed =
            || addresses::uri_of(&SourcePath::from(&*self.root.to_string_lossy()).join(&self.project.path(file)));
        self.documents.get(&file).map_or_else(closed, |document| document.0.clone())
    }

    pub fn version(&self, file: SourcePath) -> Option<i32> {
        self.documents.get(&file).map(|document| document.1).filter(|_| self.project.is_open(file))
    }

    pub fn text(&self, file: SourcePath) -> Vec<u8> {
        self.project.text(file).unwrap_or_default().to_vec()
    }

    pub fn shown(&self, file: SourcePath) -> Vec<Problem> {
        self.shown.get(&file).cloned().unwrap_or_default()
    }

    pub fn open(&mut self, file: SourcePath, uri: lsp::Uri, version: i32, text: Vec<u8>) {
        self.documents.insert(file, (uri, version));
        self.project.edit(file, Some(text.into()));
        self.edited.insert(file);
        (self.check_at, self.grace) = (Some(Instant::now() + PAUSE), Duration::ZERO);
    }

    pub fn close(&mut self, file: SourcePath) {
        self.project.edit(file, None);
        self.edited.remove(&file);
        self.awaited.insert(file);
        self.check_soon();
    }

    pub fn check_soon(&mut self) {
        self.check_at = Some(Instant::now());
    }

    pub fn refresh(&mut self) {
        if self.project.refresh() {
            self.check_at.get_or_insert_with(Instant::now);
        }
    }

    /// When there is next something to do.
    pub fn due(&self) -> Option<Instant> {
        if self.edited.is_empty() { self.check_at } else { Some(Instant::now()) }
    }

    /// Does what is due, for as long as no message is waiting.
    pub fn catch_up(&mut self, inbox: &Inbox) -> io::Result<()> {
        self.refresh();
        while inbox.is_empty()
            && let Some(file) = self.edited.pop_first()
        {
            match self.project.diagnose(file) {
                Some(problems) => self.publish(file, problems)?,
                None => {
                    self.awaited.insert(file);
                    self.check_soon();
                }
            }
        }
        if !self.edited.is_empty() || self.check_at.is_none_or(|time| time > Instant::now()) {
            return Ok(());
        }
        let Some(mut found) = self.project.check(inbox.interruption(self.grace)) else {
            self.grace = (self.grace + GRACE[0]).min(GRACE[1]);
            return Ok(());
        };
        self.check_at = None;
        let files: BTreeSet<_> = found.keys().chain(self.shown.keys()).chain(&self.awaited).copied().collect();
        for file in files {
            let problems = found.remove(&file).unwrap_or_default();
            if self.awaited.contains(&file) || problems != self.shown(file) {
                self.publish(file, problems)?;
            }
        }
        Ok(())
    }

    fn publish(&mut self, file: SourcePath, problems: Vec<Problem>) -> io::Result<()> {
        let mut documents = Documents::new(self);
        let diagnostics = problems.iter().map(|problem| documents.diagnostic(problem)).collect();
        let (uri, version) = (self.uri(file), self.version(file));
        self.awaited.remove(&file);
        match problems.is_empty() {
            true => self.shown.remove(&file),
            false => self.shown.insert(file, problems),
        };
        notify::<lsp::PublishDiagnosticsNotification>(lsp::PublishDiagnosticsParams { uri, version, diagnostics })
    }
}
