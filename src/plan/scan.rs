//! Finds the modules that each source names. A source that the last build saw is not even read.

use std::sync::{Arc, Mutex};

use pannier_base::{Diagnostic, Fingerprint, Name, Span};
use pannier_syntax::{Mention, MentionRole};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Plan, UnitId};
use crate::files::{Files, Source};
use crate::flags::Flags;
use crate::locked;
use crate::stages::{self, Part, Tree};
use crate::workspace::Origin;

/// What a source names. One that does not parse names nothing, and fails when it is checked.
#[derive(Debug, Serialize, Deserialize)]
pub struct Scan {
    source: Fingerprint,
    /// In bytes, which stands for the time that it will take to compile.
    pub size: u32,
    /// Dotted module paths, each with whether it is opened.
    pub mentions: Vec<(Name, bool)>,
}

/// The latest scan of each file.
pub type Scans = FxHashMap<(Name, Part), Arc<Scan>>;

/// Scans sources, and keeps the trees that it parsed until they are checked.
pub struct Scanner<'a> {
    files: &'a Files,
    scans: FxHashMap<(UnitId, Part), Arc<Scan>>,
    trees: Mutex<FxHashMap<(UnitId, Part), Tree>>,
}

fn source<'a>(plan: &'a Plan, unit: UnitId, part: Part) -> Option<&'a Source> {
    match part {
        Part::Interface => plan[unit].interface(),
        Part::Implementation => plan[unit].implementation(),
    }
}

impl<'a> Scanner<'a> {
    /// Scans every unit but the bundled ones, which are built only on demand.
    pub fn new(plan: &Plan, files: &'a Files, known: &mut Scans) -> Self {
        let units = plan.ids().filter(|&unit| plan.origin(unit) != Origin::Bundled);
        let parts: Vec<_> = units.flat_map(|unit| [(unit, Part::Interface), (unit, Part::Implementation)]).collect();
        let hash = |&(unit, part): &(UnitId, Part)| {
            let source = source(plan, unit, part)?;
            Some((unit, (source.path, part), files.fingerprint(source).ok()?))
        };
        let hashed: Vec<_> = parts.par_iter().filter_map(hash).collect();
        let current = |file, hash| known.get(&file).filter(|scan| scan.source == hash).cloned();

        // Programs that share a folder share its scans.
        let unseen = hashed.iter().filter(|&&(_, file, hash)| current(file, hash).is_none());
        let unseen: FxHashMap<_, _> = unseen.map(|&(unit, file, hash)| ((file, hash), unit)).collect();
        let mut scanner = Self { files, scans: FxHashMap::default(), trees: Mutex::default() };
        let read = |((file, hash), unit): (((Name, Part), _), _)| {
            ((file, hash), Arc::new(scanner.read(plan, unit, file.1, hash)))
        };
        let fresh: FxHashMap<_, _> = unseen.into_par_iter().map(read).collect();
        for (unit, file, hash) in hashed {
            let scan = fresh.get(&(file, hash)).cloned().or_else(|| current(file, hash));
            scanner.scans.extend(scan.map(|scan| ((unit, file.1), scan)));
        }
        known.extend(fresh.into_iter().map(|((file, _), scan)| (file, scan)));
        scanner
    }

    fn read(&self, plan: &Plan, unit: UnitId, part: Part, hash: Fingerprint) -> Scan {
        let mut scan = Scan { source: hash, size: 0, mentions: Vec::new() };
        let dotted = |mention: Mention| {
            let path: Vec<&str> = mention.path.iter().map(|name| name.as_str()).collect();
            (Name::from(&path.join(".")), mention.role == MentionRole::Open)
        };
        if let Ok(Ok(Some(tree))) = stages::guarded(|| self.take_tree(plan, unit, part)) {
            scan.size = tree.size;
            scan.mentions = stages::guarded(|| tree.mentions()).unwrap_or_default().into_iter().map(dotted).collect();
            locked(&self.trees).insert((unit, part), tree);
        }
        scan
    }

    fn parse(&self, source: &Source, part: Part, flags: &Flags) -> Result<Tree, Diagnostic> {
        stages::parse(source.path, &self.files.read(source)?, part, flags)
    }

    pub fn scan(&self, unit: UnitId, part: Part) -> Option<&Scan> {
        self.scans.get(&(unit, part)).map(|scan| &**scan)
    }

    /// The tree of one of a unit's sources, which is parsed again unless scanning left it.
    pub fn take_tree(&self, plan: &Plan, unit: UnitId, part: Part) -> Result<Option<Tree>, Diagnostic> {
        let kept = locked(&self.trees).remove(&(unit, part));
        let parse = || source(plan, unit, part).map(|source| self.parse(source, part, &plan.target_of(unit).flags));
        kept.map(Ok).or_else(parse).transpose()
    }

    /// Where a unit first writes a module path that is wanted.
    pub(super) fn place_of(&self, plan: &Plan, unit: UnitId, is_wanted: impl Fn(&[Name]) -> bool) -> Option<Span> {
        [Part::Implementation, Part::Interface].into_iter().find_map(|part| {
            let tree = self.take_tree(plan, unit, part).ok()??;
            tree.mentions()
                .into_iter()
                .find(|mention| is_wanted(&mention.path))
                .map(|mention| tree.locate(mention.span))
        })
    }
}
