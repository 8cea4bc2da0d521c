//! What an editor asks of a workspace, answered by the build's own engine over unsaved text. Places are byte offsets
//! into a file's present text.

mod outline;
mod queries;
mod saved;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

pub use pannier_base::Namespace;
use pannier_base::{Diagnostic, SourcePath, Span};
use pannier_middle::Profile;
use pannier_syntax::ParseOptions;
pub use pannier_typing::index::Member;
use pannier_typing::index::{Index, Referent};
use rustc_hash::FxHashMap;

pub use self::outline::Symbol;
pub use self::queries::Hover;
pub use self::saved::SavedIndex;
use crate::actions::{Build, Goal, Lacking};
use crate::engine;
use crate::files::{self, Bytes, Files};
use crate::report::Report;
use crate::session::{Request, Session};
use crate::stages::Part;
use crate::store::Local;
use crate::workspace::{Deferred, Subject, Target};
use crate::{OUTPUT_FOLDER, error};

/// A workspace, or a lone file, with the text that an editor holds.
pub struct Project {
    session: Session,
    unsaved: BTreeMap<SourcePath, Bytes>,
    /// Each file as it was when it last parsed, and whether nothing has changed since.
    analyses: FxHashMap<SourcePath, (Rc<Analysis>, bool)>,
}

/// A build that checks only the units that it is asked for, with the workspace's own targets.
struct Looking<'a> {
    build: &'a Build,
    targets: Vec<Deferred<Target>>,
}

/// A file that parses, and what checking it found.
struct Analysis {
    text: Bytes,
    index: Index,
    outline: Vec<Symbol>,
}

impl Project {
    pub fn new(root: PathBuf, subject: Subject, cache: Arc<Local>) -> Self {
        let session = Session::new(Request::new(root, subject, Goal::Types, Profile::Dev), cache);
        Self { session, unsaved: BTreeMap::new(), analyses: FxHashMap::default() }
    }

    /// Where an editor can open a file. A source that is not on disk, as the standard library's are not, is written
    /// out first, so far as that can be done.
    pub fn path(&self, file: SourcePath) -> PathBuf {
        let Some(text) = crate::embedded::text(&file) else {
            return PathBuf::from(&*SourcePath::from(&*self.session.request.root.to_string_lossy()).join(&file));
        };
        let path = self.session.request.root.join(OUTPUT_FOLDER).join(file.replace(['<', '>'], ""));
        if !fs::read(&path).is_ok_and(|written| written == text) {
            let _ = files::write(&path, text, false);
        }
        path
    }

    /// Takes this text for a file or, with none, goes back to the one on disk.
    pub fn edit(&mut self, file: SourcePath, text: Option<Bytes>) {
        match text {
            Some(text) => self.unsaved.insert(file, text),
            None => self.unsaved.remove(&file),
        };
        self.refresh();
    }

    /// Analyses a file as it is now, so that there is something to answer from should it stop parsing.
    pub fn remember(&mut self, file: SourcePath) {
        let _ = self.analysis(file);
    }

    /// Takes note that files on disk may have changed.
    pub fn refresh(&mut self) {
        self.analyses.values_mut().for_each(|entry| entry.1 = false);
    }

    pub fn text(&self, file: SourcePath) -> Option<Bytes> {
        self.unsaved.get(&file).cloned().or_else(|| Files::new(&self.session.request.root, &[]).text(file))
    }

    /// The errors and warnings of the whole workspace.
    pub fn check(&mut self) -> Vec<Report> {
        let subject = self.session.request.subject.clone();
        let check =
            |build: &Build| build.satisfy(&build.wants(&subject, SourcePath::default())?, Lacking::IsListed).map(drop);
        self.session.look(Arc::new(()), self.unsaved.clone(), check).1.reports
    }

    fn look<T: Send>(&mut self, then: impl FnOnce(&Looking) -> Result<T, Diagnostic> + Send) -> Result<T, Diagnostic> {
        let subject = self.session.request.subject.clone();
        let (result, outcome) = self.session.look(Arc::new(()), self.unsaved.clone(), |build| {
            Ok(then(&Looking { build, targets: build.targets(&build.wants(&subject, SourcePath::default())?) }))
        });
        result.unwrap_or_else(|| {
            Err(error(outcome.reports.first().map_or("The workspace cannot be read.", |it| &it.message)))
        })
    }

    /// The last analysis of a file that could be made.
    fn analysis(&mut self, file: SourcePath) -> Result<Rc<Analysis>, Diagnostic> {
        if let Some((analysis, true)) = self.analyses.get(&file) {
            return Ok(analysis.clone());
        }
        let text = self.text(file).ok_or_else(|| error(format!("Cannot read {file}.")))?;
        let analysis = match self.look(|looking| analyse(looking, file, text)) {
            Ok(analysis) => Rc::new(analysis),
            Err(error) => self.analyses.get(&file).ok_or(error)?.0.clone(),
        };
        self.analyses.insert(file, (analysis.clone(), true));
        Ok(analysis)
    }
}

fn analyse(looking: &Looking, file: SourcePath, text: Bytes) -> Result<Analysis, Diagnostic> {
    Ok(Analysis { index: index(looking, file, &text)?, outline: outline_of(file, &text)?, text })
}

/// Indexes `text` as if it were the file's. A reference to a unit becomes one to the start of that unit's file.
fn index(looking: &Looking, file: SourcePath, text: &[u8]) -> Result<Index, Diagnostic> {
    let (build, plan, part) = (looking.build, looking.build.plan(), part_of(file)?);
    let unit = build.unit_of(&looking.targets, file, part);
    let unit = unit.ok_or_else(|| error(format!("{file} is not a source of any target of this workspace.")))?;
    let indexed = engine::guarded(String::new, || Ok(build.index(unit, file, part, text)));
    let mut index = indexed.map_err(|_| error(format!("{file} needs a module that has an error.")))??;
    for reference in &mut index.references {
        if let Referent::Unit(path) = reference.target
            && let Some(source) =
                plan.find(unit.target, path).and_then(|it| plan[it].interface().or(plan[it].implementation()))
        {
            reference.target = Referent::Declaration(source.start());
        }
    }
    Ok(index)
}

fn part_of(file: SourcePath) -> Result<Part, Diagnostic> {
    match file.rsplit_once('.') {
        Some((_, "ml")) => Ok(Part::Implementation),
        Some((_, "mli")) => Ok(Part::Interface),
        _ => Err(error(format!("{file} is neither an .ml nor an .mli file."))),
    }
}

fn outline_of(file: SourcePath, text: &[u8]) -> Result<Vec<Symbol>, Diagnostic> {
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
