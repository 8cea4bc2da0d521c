//! What an editor asks of a workspace, answered by the build's own engine over unsaved text. Places are byte offsets
//! into a file's present text.

mod outline;
mod queries;
mod saved;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::rc::Rc;

pub use pannier_base::Namespace;
use pannier_base::{Diagnostic, Name, Span};
use pannier_middle::Profile;
use pannier_syntax::ParseOptions;
pub use pannier_typing::index::Member;
use pannier_typing::index::{Index, Referent};
use rustc_hash::FxHashMap;

pub use self::outline::Symbol;
pub use self::queries::Hover;
pub use self::saved::SavedIndex;
use crate::engine::{Engine, Goal, Objects};
use crate::files::{self, Bytes, Files, Observations};
use crate::report::Report;
use crate::session::{Memory, Outcome, Request, Session};
use crate::stages::{self, Part};
use crate::store::Local;
use crate::workspace::Subject;
use crate::{OUTPUT_FOLDER, error};

/// A workspace, or a lone file, with the text that an editor holds.
pub struct Project<'a> {
    root: PathBuf,
    subject: Subject,
    cache: &'a Local,
    unsaved: BTreeMap<Name, Bytes>,
    memory: Memory,
    observations: Observations,
    /// Each file as it was when it last parsed, and whether nothing has changed since.
    analyses: FxHashMap<Name, (Rc<Analysis>, bool)>,
}

/// A file that parses, and what checking it found.
struct Analysis {
    text: Bytes,
    index: Index,
    outline: Vec<Symbol>,
}

impl<'a> Project<'a> {
    pub fn new(root: PathBuf, subject: Subject, cache: &'a Local) -> Self {
        let (unsaved, memory, observations, analyses) = Default::default();
        Self { root, subject, cache, unsaved, memory, observations, analyses }
    }

    /// Where an editor can open a file. A source that is not on disk, as the standard library's are not, is written
    /// out first, so far as that can be done.
    pub fn path(&self, file: Name) -> PathBuf {
        let Some(text) = crate::embedded::text(&file) else {
            return PathBuf::from(files::join(&self.root.to_string_lossy(), &file).as_str());
        };
        let path = self.root.join(OUTPUT_FOLDER).join(file.replace(['<', '>'], ""));
        if !fs::read(&path).is_ok_and(|written| written == text) {
            let _ = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, text));
        }
        path
    }

    /// Takes this text for a file or, with none, goes back to the one on disk.
    pub fn edit(&mut self, file: Name, text: Option<Bytes>) {
        match text {
            Some(text) => self.unsaved.insert(file, text),
            None => self.unsaved.remove(&file),
        };
        self.refresh();
    }

    /// Analyses a file as it is now, so that there is something to answer from should it stop parsing.
    pub fn remember(&mut self, file: Name) {
        let _ = self.analysis(file);
    }

    /// Takes note that files on disk may have changed.
    pub fn refresh(&mut self) {
        self.analyses.values_mut().for_each(|entry| entry.1 = false);
    }

    pub fn text(&self, file: Name) -> Option<Bytes> {
        self.unsaved.get(&file).cloned().or_else(|| Files::new(&self.root, &Vec::new()).text(file))
    }

    /// The errors and warnings of the whole workspace.
    pub fn check(&mut self) -> Vec<Report> {
        self.compile(None, |_| Ok(())).1
    }

    /// Plans the part of the workspace that holds `file` or, with no file, checks every part.
    fn compile<T: Send>(
        &mut self,
        file: Option<Name>,
        then: impl FnOnce(&Engine) -> Result<T, Vec<Diagnostic>> + Send,
    ) -> (Option<T>, Vec<Report>) {
        let files = &Files::new(&self.root, &self.observations).with_overlay(self.unsaved.clone());
        let goal = if file.is_some() { Goal::Plan } else { Goal::Types };
        let (root, subject) = (self.root.clone(), self.subject.clone());
        let request = &Request { root, subject, goal, profile: Profile::Dev, deny_warnings: false, jobs: None };
        let session = Session { request, files, cache: self.cache, objects: &Objects::default(), observer: &() };
        let mut outcome = Outcome::default();
        let workspace = request.load(files, self.cache, &(), &mut outcome);
        let result = workspace.and_then(|whole| {
            for part in whole.further.iter().filter(|_| file.is_none()) {
                session.compile(part, &mut self.memory, &mut outcome, |_| Ok(()));
            }
            let part = file.map_or(&whole, |file| whole.part_with(|target| target.holds(file)));
            session.compile(part, &mut self.memory, &mut outcome, then)
        });
        self.observations = files.observations();
        if files.is_disturbed() {
            self.memory = Memory::default();
        }
        (result, outcome.reports)
    }

    /// Calls `then` with an engine that checks only the units that it is asked for.
    fn plan<T: Send>(
        &mut self,
        file: Name,
        then: impl FnOnce(&Engine) -> Result<T, Diagnostic> + Send,
    ) -> Result<T, Diagnostic> {
        let (result, reports) = self.compile(Some(file), |engine| Ok(then(engine)));
        result.unwrap_or_else(|| Err(error(reports.first().map_or("The workspace cannot be read.", |it| &it.message))))
    }

    /// The last analysis of a file that could be made.
    fn analysis(&mut self, file: Name) -> Result<Rc<Analysis>, Diagnostic> {
        if let Some((analysis, true)) = self.analyses.get(&file) {
            return Ok(analysis.clone());
        }
        let text = self.text(file).ok_or_else(|| error(format!("Cannot read {file}.")))?;
        let analysis = match self.plan(file, |engine| analyse(engine, file, text)) {
            Ok(analysis) => Rc::new(analysis),
            Err(error) => self.analyses.get(&file).ok_or(error)?.0.clone(),
        };
        self.analyses.insert(file, (analysis.clone(), true));
        Ok(analysis)
    }
}

fn analyse(engine: &Engine, file: Name, text: Bytes) -> Result<Analysis, Diagnostic> {
    Ok(Analysis { index: index(engine, file, &text)?, outline: outline_of(file, &text)?, text })
}

/// Indexes `text` as if it were the file's. A reference to a unit becomes one to the start of that unit's file.
fn index(engine: &Engine, file: Name, text: &[u8]) -> Result<Index, Diagnostic> {
    let (plan, part) = (engine.plan, part_of(file)?);
    let source = |unit| if part == Part::Interface { plan[unit].interface() } else { plan[unit].implementation() };
    let unit = plan.ids().find(|&unit| source(unit).is_some_and(|source| source.path == file));
    let unit = unit.ok_or_else(|| error(format!("{file} is not a source of any target of this workspace.")))?;
    let indexed = stages::guarded(|| engine.index(unit, file, part, text));
    let mut index = indexed.map_err(|_| error(format!("{file} needs a module that has an error.")))??;
    for reference in &mut index.references {
        if let Referent::Unit(path) = reference.target
            && let Some(source) = plan.find(path).and_then(|it| plan[it].interface().or(plan[it].implementation()))
        {
            reference.target = Referent::Declaration(source.start());
        }
    }
    Ok(index)
}

fn part_of(file: Name) -> Result<Part, Diagnostic> {
    match file.rsplit_once('.') {
        Some((_, "ml")) => Ok(Part::Implementation),
        Some((_, "mli")) => Ok(Part::Interface),
        _ => Err(error(format!("{file} is neither an .ml nor an .mli file."))),
    }
}

fn outline_of(file: Name, text: &[u8]) -> Result<Vec<Symbol>, Diagnostic> {
    let options = ParseOptions::default();
    Ok(match part_of(file)? {
        Part::Interface => outline::of_signature(&pannier_syntax::parse_interface(file, text, options)?.tree),
        Part::Implementation => outline::of_structure(&pannier_syntax::parse_implementation(file, text, options)?.tree),
    })
}

/// Carries places from one version of a text to another, taking all their differences as one replacement.
#[derive(Clone, Copy)]
struct Shift {
    start: u32,
    old_end: u32,
    new_end: u32,
}

impl Shift {
    fn between(old: &[u8], new: &[u8]) -> Self {
        let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(a, b)| a == b).count();
        Self { start: start as u32, old_end: (old.len() - end) as u32, new_end: (new.len() - end) as u32 }
    }

    fn offset(self, offset: u32) -> u32 {
        if offset >= self.old_end { offset - self.old_end + self.new_end } else { offset.min(self.start) }
    }

    fn span(self, span: Span) -> Span {
        let start = self.offset(span.start);
        let end = if span.end <= self.start { span.end } else { self.offset(span.end) };
        Span { start, end: end.max(start), ..span }
    }
}
