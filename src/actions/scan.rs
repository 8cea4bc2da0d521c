//! Reads sources, and finds the modules that each names. A source that the last build saw is not even read.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex};

use pannier_base::{Fingerprint, Name, SourcePath, Span};
use pannier_syntax::MentionRole;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Build;
use super::step::Step;
use crate::engine::{self, Action, Failure};
use crate::files::{self, Bytes, Forms, Held};
use crate::flags::Flags;
use crate::locked;
use crate::plan::{Mention, Scans, UnitId};
use crate::stages::{self, Input, Part, Tree};
use crate::workspace::{Content, Origin, Source};

/// The trees that scanning parsed, until they are checked. Each has the hash of its text and of its parser's options.
pub type Trees = Mutex<FxHashMap<(SourcePath, Part), (Fingerprint, Tree)>>;

/// Programs that share a folder share its scans, whatever their flags.
#[derive(Clone)]
pub struct Scan {
    pub source: Source,
    pub part: Part,
    pub flags: Arc<Flags>,
}

/// What a source names. One that does not parse names nothing, and fails when it is checked.
#[derive(Default, Serialize, Deserialize)]
pub struct Scanned {
    /// In bytes, which stands for the time that it will take to compile.
    size: u32,
    pub mentions: Vec<Mention>,
}

impl Scan {
    /// One path may stand for several texts, as when two stanzas preprocess one file.
    fn identity(&self) -> (SourcePath, Part, Option<SourcePath>, Option<&[u8]>) {
        match self.source.content.last() {
            Content::Made(file) => (self.source.path, self.part, Some(file.path), None),
            Content::Memory(bytes) => (self.source.path, self.part, None, Some(bytes)),
            Content::Declaration(_, text) => (self.source.path, self.part, None, Some(text.as_bytes())),
            _ => (self.source.path, self.part, None, None),
        }
    }

    fn parsing(&self, text: Fingerprint) -> Fingerprint {
        Fingerprint::of(&(text, self.flags.warnings, self.flags.unchecked))
    }

    fn parse(&self, build: &Build) -> Result<Tree, Failure> {
        Ok(stages::parse(self.source.path, &build.input(&self.source)?, self.part, &self.flags)?)
    }
}

impl PartialEq for Scan {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Scan {}

impl Hash for Scan {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.source.path, self.part).hash(state);
    }
}

impl Action<Build> for Scan {
    type Output = Scanned;

    fn perform(&self, build: &Build) -> Result<Scanned, Failure> {
        let (text, (path, part, made, _)) = (build.fingerprint(&self.source)?, self.identity());
        let dotted = |mention: pannier_syntax::Mention| {
            let path: Vec<&str> = mention.path.iter().map(|name| name.as_str()).collect();
            (Name::from(&path.join(".")), mention.role == MentionRole::Open)
        };
        let scan = || {
            let tree = self.parse(build)?;
            let scanned = Scanned { size: tree.size, mentions: tree.mentions().into_iter().map(dotted).collect() };
            locked(&build.trees).insert((path, part), (self.parsing(text), tree));
            Ok(scanned)
        };
        Step::routine(("scan", path, part, made, self.source.declaration()), &text).run(build, |_| {
            Ok(build.timed(format!("Scan {path}"), || engine::guarded(String::new, scan)).unwrap_or_default())
        })
    }
}

impl Build {
    /// The text of a source, which is made first if a rule makes it.
    pub fn text(&self, source: &Source) -> Result<Bytes, Failure> {
        Ok(self.input(source)?.text)
    }

    pub fn input(&self, source: &Source) -> Result<Input, Failure> {
        self.hold(source);
        let mut failure = None;
        let read = |content| self.bytes(source.path, content).map_err(|cause| failure = Some(cause)).ok();
        let forms = Forms::among(source.content.steps().map_while(read));
        failure.map_or(Ok(forms.into()), Err)
    }

    pub(super) fn bytes(&self, path: SourcePath, content: &Content) -> Result<Bytes, Failure> {
        let unreadable = |cause| files::unreadable(path, &cause).into();
        match content {
            Content::Disk => self.files.read(path).map_err(unreadable),
            Content::Embedded(bytes) => Ok(Bytes::from(*bytes)),
            Content::Memory(bytes) => Ok(bytes.clone()),
            &Content::Declaration(start, text) => Ok(Content::declaring(start, text)),
            Content::Made(file) => {
                self.contents(file)?;
                std::fs::read(self.files.absolute(self.folder.in_tree(file.path))).map(Bytes::from).map_err(unreadable)
            }
            Content::Preprocessed { output, .. } => self.bytes(path, output),
        }
    }

    /// The hash of what the compiler is given for a source, without reading it if its metadata is as the last build
    /// left it.
    pub(super) fn fingerprint(&self, source: &Source) -> Result<Fingerprint, Failure> {
        self.hold(source);
        self.hash(source.path, &source.content)
    }

    fn hash(&self, path: SourcePath, content: &Content) -> Result<Fingerprint, Failure> {
        match content {
            Content::Disk => Ok(self.files.contents(path).map_err(|it| files::unreadable(path, &it))?.bytes),
            Content::Embedded(bytes) => Ok(Fingerprint::of_bytes(bytes)),
            Content::Memory(bytes) => Ok(Fingerprint::of_bytes(bytes)),
            Content::Declaration(start, text) => Ok(Fingerprint::of(&(start, text))),
            Content::Made(file) => Ok(self.contents(file)?.bytes),
            Content::Preprocessed { output, .. } => self.hash(path, output),
        }
    }

    /// Says where messages find the text of a source that is not simply at its path.
    fn hold(&self, source: &Source) {
        let held = |content: &Content| match content {
            Content::Memory(bytes) => Some(Held::Bytes(bytes.clone())),
            Content::Made(file) => Some(Held::At(self.files.absolute(self.folder.in_tree(file.path)))),
            _ => None,
        };
        let steps: Vec<_> = source.content.steps().filter_map(held).collect();
        if !steps.is_empty() {
            self.files.hold(source.path, steps);
        }
    }

    pub(super) fn scan_of(&self, unit: UnitId, part: Part) -> Option<Scan> {
        let planned = &self.plan()[unit];
        Some(Scan { source: planned.source(part)?.clone(), part, flags: planned.flags.clone() })
    }

    /// Bundled units are built only on demand, and never scanned.
    fn scanned(&self, unit: UnitId, part: Part) -> Option<&Scanned> {
        self.need(&self.scan_of(unit, part).filter(|_| self.plan().origin(unit) != Origin::Bundled)?).ok()
    }

    pub(super) fn weight(&self, unit: UnitId) -> u64 {
        self.scanned(unit, Part::Implementation).map_or(0, |scanned| u64::from(scanned.size)) + 2
    }

    /// The tree of one of a unit's sources, which is parsed again unless scanning left it.
    pub fn take_tree(&self, unit: UnitId, part: Part) -> Result<Option<Tree>, Failure> {
        let Some(scan) = self.scan_of(unit, part) else { return Ok(None) };
        let kept = locked(&self.trees).remove(&(scan.source.path, part));
        match kept {
            Some((parsing, tree)) if parsing == scan.parsing(self.fingerprint(&scan.source)?) => Ok(Some(tree)),
            _ => scan.parse(self).map(Some),
        }
    }
}

impl Scans for Build {
    fn mentions(&self, unit: UnitId, part: Part) -> &[Mention] {
        self.scanned(unit, part).map_or(&[], |scanned| &scanned.mentions)
    }

    fn place_of(&self, unit: UnitId, is_wanted: &dyn Fn(&[Name]) -> bool) -> Option<Span> {
        [Part::Implementation, Part::Interface].into_iter().find_map(|part| {
            let tree = self.take_tree(unit, part).ok()??;
            tree.mentions()
                .into_iter()
                .find(|mention| is_wanted(&mention.path))
                .map(|mention| tree.locate(mention.span))
        })
    }
}
