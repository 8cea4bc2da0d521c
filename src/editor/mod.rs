//! What an editor asks of a workspace, answered by the build's own engine over unsaved text. Places are byte offsets
//! into a file's present text.
//!
//! What is known of a file stays good while only that file changes. Any other change, in the editor or on disk, sends
//! the next question through a build, which does again only what the change has touched.

mod actions;
mod analysis;
mod completion;
mod decorations;
mod navigation;
mod outline;
mod problems;
mod references;
mod rename;
mod saved;
mod text;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use pannier_base::{Diagnostic, SourcePath, Span};
use pannier_middle::Profile;
pub use pannier_typing::index::{Call, Offer, Sort};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::actions::{Action, Purpose};
use self::analysis::Analysis;
pub use self::completion::Completions;
pub use self::decorations::{Meaning, Token};
pub use self::navigation::Hover;
pub use self::outline::Symbol;
pub use self::problems::Problem;
use self::references::Survey;
pub use self::references::{Found, Mention};
pub use self::saved::SavedIndex;
use crate::actions::{Build, Goal, Observer, Shelf, Viewpoint};
use crate::engine::{self, Failure};
use crate::files::{self, Bytes, Files, Observations};
use crate::report::Report;
use crate::session::{Request, Session};
use crate::stages::Part;
use crate::store::Local;
use crate::workspace::{Deferred, Subject, Target};
use crate::{OUTPUT_FOLDER, embedded, error};

type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// A workspace, or a lone file, with the text that an editor holds.
pub struct Project {
    session: Session,
    unsaved: BTreeMap<SourcePath, Bytes>,
    /// All that has been seen of the machine since the last change on disk.
    watched: Observations,
    /// These outlast changes to their own file.
    viewpoints: FxHashMap<SourcePath, Viewpoint>,
    instances: FxHashMap<SourcePath, Vec<String>>,
    /// These outlast no change.
    analyses: FxHashMap<SourcePath, Rc<Analysis>>,
    survey: Option<Rc<Survey>>,
}

/// New text for a span, with `\n` for line ends.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    fn new(span: Span, text: impl Into<String>) -> Self {
        Self { span: span.plain(), text: text.into() }
    }

    fn insert(file: SourcePath, offset: u32, text: impl Into<String>) -> Self {
        Self::new(Span::new(file, offset, offset), text)
    }

    /// The edits that make one text of another, by whole lines.
    pub fn between(file: SourcePath, old: &[u8], new: &[u8]) -> Vec<Self> {
        let [old, new] = [old, new].map(|text| text.split_inclusive(|&byte| byte == b'\n').collect::<Vec<_>>());
        let starts: Vec<u32> = [0]
            .into_iter()
            .chain(old.iter().scan(0, |end, line| {
                *end += line.len() as u32;
                Some(*end)
            }))
            .collect();
        let changes = similar::capture_diff_slices(similar::Algorithm::Myers, &old, &new);
        let edit = |change: similar::DiffOp| {
            let (tag, from, to) = change.as_tag_tuple();
            let span = Span::new(file, starts[from.start], starts[from.end]);
            let text = String::from_utf8_lossy(&new[to].concat()).replace("\r\n", "\n");
            (tag != similar::DiffTag::Equal).then(|| Self::new(span, text))
        };
        changes.into_iter().filter_map(edit).collect()
    }
}

/// A build that checks only the units that it is asked for, with the workspace's own targets.
struct Looking<'a> {
    build: &'a Build,
    shelf: Shelf<'a>,
    targets: Vec<Deferred<Target>>,
}

impl Looking<'_> {
    /// A file that no target has yet, as one that was never saved, sees what its neighbours do.
    fn viewpoint(&self, file: SourcePath) -> Result<Viewpoint> {
        let (build, part) = (self.build, part_of(file)?);
        let of_neighbour = || {
            let targets = self.targets.iter().filter_map(|target| target.get(build).ok());
            let mut sources = targets.flat_map(|target| {
                target.module.parts().into_iter().map(|(source, part)| (source.path, part)).collect::<Vec<_>>()
            });
            let (neighbour, part) =
                sources.rfind(|&(path, part)| path.parent() == file.parent() && part == Part::Implementation)?;
            build.unit_of(&self.targets, neighbour, part)
        };
        let unit = build.unit_of(&self.targets, file, part).or_else(of_neighbour);
        let unit = unit.ok_or_else(|| error(format!("{file} is not a source of any target of this workspace.")))?;
        Ok(Viewpoint::new(build, unit, file, part))
    }
}

fn part_of(file: SourcePath) -> Result<Part> {
    match file.stem_and_extension().1 {
        "ml" => Ok(Part::Implementation),
        "mli" => Ok(Part::Interface),
        _ => Err(error(format!("{file} is neither an .ml nor an .mli file."))),
    }
}

/// The `.mli` of an `.ml`, or the reverse.
fn twin_of(file: SourcePath) -> SourcePath {
    file.strip_suffix('i').map_or_else(|| format!("{file}i"), str::to_owned).into()
}

fn encloses(outer: Span, inner: Span) -> bool {
    outer.file == inner.file && outer.start <= inner.start && inner.end <= outer.end
}

fn first_error(failure: Failure) -> Diagnostic {
    failure.into_errors().into_iter().next().unwrap_or_else(|| error("The workspace has an error that stops this."))
}

impl Project {
    pub fn new(root: PathBuf, subject: Subject, cache: Arc<Local>) -> Self {
        let session = Session::new(Request::new(root, subject, Goal::Types, Profile::Dev), cache);
        let (unsaved, watched, viewpoints, instances, analyses, survey) = Default::default();
        Self { session, unsaved, watched, viewpoints, instances, analyses, survey }
    }

    /// Where an editor can open a file, from the root. A source that is not on disk, as the standard library's are
    /// not, is written out first, so far as that can be done.
    pub fn path(&self, file: SourcePath) -> SourcePath {
        let Some(text) = embedded::text(&file) else { return file };
        let copy = SourcePath::from(OUTPUT_FOLDER).join(&file.replace(['<', '>'], ""));
        let path = self.session.request.root.join(&*copy);
        if !fs::read(&path).is_ok_and(|written| written == text) {
            let _ = files::write(&path, text, false);
        }
        copy
    }

    /// The file that an editor has opened at a path from the root.
    pub fn file_at(path: SourcePath) -> SourcePath {
        let copies = SourcePath::from(OUTPUT_FOLDER).join(&embedded::PREFIX.replace(['<', '>', '/'], ""));
        path.within(copies).map_or(path, |rest| format!("{}{rest}", embedded::PREFIX).into())
    }

    /// Takes this text for a file or, with none, goes back to the one on disk.
    pub fn edit(&mut self, file: SourcePath, text: Option<Bytes>) {
        let is_same = self.text(file) == text;
        match text {
            Some(text) => self.unsaved.insert(file, text),
            None => self.unsaved.remove(&file),
        };
        if !is_same {
            self.forget(Some(file));
        }
    }

    fn forget(&mut self, changed: Option<SourcePath>) {
        self.viewpoints.retain(|&file, _| Some(file) == changed);
        self.instances.retain(|&file, _| Some(file) == changed);
        self.analyses.clear();
        self.survey = None;
    }

    /// Looks for changes on disk to anything that an answer has rested on, and tells whether there are any.
    pub fn refresh(&mut self) -> bool {
        let files = Files::new(&self.session.request.root, &self.watched);
        let is_changed = !files.are_unchanged();
        self.watched = if is_changed { Vec::new() } else { files.observations() };
        if is_changed {
            self.forget(None);
        }
        is_changed
    }

    pub fn is_open(&self, file: SourcePath) -> bool {
        self.unsaved.contains_key(&file)
    }

    pub fn text(&self, file: SourcePath) -> Option<Bytes> {
        self.unsaved.get(&file).cloned().or_else(|| Files::new(&self.session.request.root, &[]).text(file))
    }

    /// The text of a file that a question is about. If that is on disk, the file is watched from now on.
    fn required_text(&mut self, file: SourcePath) -> Result<Bytes> {
        let files = Files::new(&self.session.request.root, &[]);
        let text = self.unsaved.get(&file).cloned().or_else(|| files.text(file));
        self.watch(files.observations());
        text.ok_or_else(|| error(format!("Cannot read {file}.")))
    }

    /// The first answer to a probe stays, since something that is kept may rest on it.
    fn watch(&mut self, observations: Observations) {
        if !observations.is_empty() {
            let known: FxHashSet<_> = self.watched.iter().map(|&(probe, _)| probe).collect();
            self.watched.extend(observations.into_iter().filter(|(probe, _)| !known.contains(probe)));
        }
    }

    /// Runs a build. It gives no result if the workspace cannot be read.
    fn build<T: Send>(
        &mut self,
        observer: Arc<dyn Observer>,
        work: impl FnOnce(&Looking) -> T + Send,
    ) -> (Option<T>, Vec<Report>) {
        let subject = self.session.request.subject.clone();
        let (result, outcome) = self.session.look(observer, self.unsaved.clone(), |build| {
            let targets = build.targets(&build.wants(&subject, SourcePath::default())?);
            Ok(work(&Looking { build, shelf: Shelf::new(build), targets }))
        });
        self.watch(outcome.observations);
        (result, outcome.reports)
    }

    fn look<T: Send>(&mut self, work: impl FnOnce(&Looking) -> Result<T> + Send) -> Result<T> {
        let (result, reports) = self.build(Arc::new(()), work);
        result.unwrap_or_else(|| Err(error(reports.first().map_or("The workspace cannot be read.", |it| &it.message))))
    }

    /// Does some work from a file's viewpoint. Only if what is kept there is not enough does it start a build.
    fn at<T: Send>(&mut self, file: SourcePath, work: impl Fn(&Viewpoint, Option<&Shelf>) -> T + Sync) -> Result<T> {
        let attempt = |viewpoint: &Viewpoint, shelf: Option<&Shelf>| {
            engine::guarded(|| file.to_string(), || Ok(work(viewpoint, shelf)))
        };
        if let Some(Ok(result)) = self.viewpoints.get(&file).map(|viewpoint| attempt(viewpoint, None)) {
            return Ok(result);
        }
        let earlier = self.viewpoints.remove(&file);
        let (result, viewpoint) = self.look(|looking| {
            let mut viewpoint = looking.viewpoint(file)?;
            earlier.into_iter().for_each(|earlier| viewpoint.inherit(earlier));
            Ok((attempt(&viewpoint, Some(&looking.shelf)), viewpoint))
        })?;
        self.viewpoints.insert(file, viewpoint);
        result.map_err(first_error)
    }
}
