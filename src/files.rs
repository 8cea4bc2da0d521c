//! Every read of the workspace's files and folders. Each is recorded, so that the next build can tell from metadata
//! alone that nothing has changed.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{SystemTime, UNIX_EPOCH};
use std::{fs, io};

use pannier_base::{Diagnostic, Fingerprint, Name, Span};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::{embedded, locked};

pub type Bytes = Arc<[u8]>;

/// A source file, which need not be on disk.
#[derive(Clone, Debug)]
pub struct Source {
    /// The path from the workspace's root, as diagnostics and `__FILE__` show it.
    pub path: Name,
    content: Content,
}

#[derive(Clone, Debug)]
enum Content {
    Disk,
    Embedded(&'static [u8]),
    Memory(Bytes),
}

impl Source {
    pub fn on_disk(path: Name) -> Self {
        Self { path, content: Content::Disk }
    }

    pub(crate) fn embedded(path: Name, bytes: &'static [u8]) -> Self {
        Self { path, content: Content::Embedded(bytes) }
    }

    /// The file's name before its last dot, and after it.
    pub fn stem_and_extension(&self) -> (&'static str, &'static str) {
        let name = self.path.as_str().rsplit('/').next().unwrap_or_default();
        name.rsplit_once('.').unwrap_or((name, ""))
    }

    /// The start of the file, for a diagnostic about the whole of it.
    pub fn start(&self) -> Span {
        Span { file: self.path, start: 0, end: 0 }
    }
}

/// The metadata that changes whenever a file does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    modified: i64,
    changed: i64,
    size: u64,
    inode: u64,
}

const SECOND: i64 = 1_000_000_000;

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok()?;
        Some(Self {
            modified: metadata.mtime().wrapping_mul(SECOND).wrapping_add(metadata.mtime_nsec()),
            changed: metadata.ctime().wrapping_mul(SECOND).wrapping_add(metadata.ctime_nsec()),
            size: metadata.size(),
            inode: metadata.ino(),
        })
    }

    /// Whether any write after `now` is sure to give another stamp. File times move in ticks: of some milliseconds,
    /// or of up to two seconds where they have no fraction.
    fn is_settled(self, now: SystemTime) -> bool {
        let tick = if self.changed % SECOND == 0 { 2 * SECOND } else { SECOND / 50 };
        now.duration_since(UNIX_EPOCH)
            .is_ok_and(|now| i128::from(self.changed) + i128::from(tick) < now.as_nanos() as i128)
    }
}

/// How a path was read: for its bytes, or for the names in it. A rule may also read the environment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Kind {
    File,
    Folder,
    Variable,
}

/// What a build found at a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Observation {
    /// Absent where metadata cannot vouch for the content.
    stamp: Option<Stamp>,
    content: Fingerprint,
}

pub type Observations = Vec<((Name, Kind), Observation)>;

/// The entries of a folder, sorted, without those whose names start with a dot or are not UTF-8.
#[derive(Debug, Default, Serialize)]
pub struct Listing {
    pub files: Vec<String>,
    pub folders: Vec<String>,
}

/// The file system as one build sees it: a file has the same bytes however often it is read.
pub struct Files {
    root: PathBuf,
    earlier: FxHashMap<(Name, Kind), Observation>,
    observed: Mutex<FxHashMap<(Name, Kind), Observation>>,
    buffers: Mutex<FxHashMap<Name, Bytes>>,
    overlay: BTreeMap<Name, Bytes>,
    /// Sources that are not on disk, kept for excerpts.
    held: Mutex<FxHashMap<Name, Bytes>>,
    disturbed: AtomicBool,
}

impl Files {
    /// `earlier` is what the last build observed, which saves hashing.
    pub fn new(root: &Path, earlier: &Observations) -> Self {
        Self {
            root: root.to_owned(),
            earlier: earlier.iter().copied().collect(),
            observed: Mutex::default(),
            buffers: Mutex::default(),
            overlay: BTreeMap::new(),
            held: Mutex::default(),
            disturbed: AtomicBool::new(false),
        }
    }

    /// Reads these bytes in place of the files' own, as an editor's unsaved text requires.
    #[must_use]
    pub fn with_overlay(self, overlay: BTreeMap<Name, Bytes>) -> Self {
        Self { overlay, ..self }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn absolute(&self, path: Name) -> PathBuf {
        self.root.join(path.as_str())
    }

    /// Makes a source of bytes that a rule produced or an archive held.
    pub fn hold(&self, path: Name, bytes: Bytes) -> Source {
        locked(&self.held).insert(path, bytes.clone());
        Source { path, content: Content::Memory(bytes) }
    }

    pub fn read(&self, source: &Source) -> Result<Bytes, Diagnostic> {
        match &source.content {
            Content::Disk => self.read_file(source.path).map_err(|error| unreadable(source.path, &error)),
            Content::Embedded(bytes) => Ok(Bytes::from(*bytes)),
            Content::Memory(bytes) => Ok(bytes.clone()),
        }
    }

    /// The hash of a source, without reading it if its metadata is as the last build left it.
    pub fn fingerprint(&self, source: &Source) -> Result<Fingerprint, Diagnostic> {
        match &source.content {
            Content::Disk => self.fingerprint_file(source.path).map_err(|error| unreadable(source.path, &error)),
            Content::Embedded(bytes) => Ok(Fingerprint::of_bytes(bytes)),
            Content::Memory(bytes) => Ok(Fingerprint::of_bytes(bytes)),
        }
    }

    pub fn fingerprint_file(&self, path: Name) -> io::Result<Fingerprint> {
        if let Some(bytes) = self.overlay.get(&path) {
            return Ok(Fingerprint::of_bytes(bytes));
        }
        let observed = locked(&self.observed).get(&(path, Kind::File)).map(|observation| observation.content);
        match observed.or_else(|| self.vouched(path, Kind::File)) {
            Some(content) if content != Fingerprint::ABSENT => Ok(content),
            _ => self.read_file(path).map(|bytes| Fingerprint::of_bytes(&bytes)),
        }
    }

    pub fn read_file(&self, path: Name) -> io::Result<Bytes> {
        if let Some(bytes) = self.overlay.get(&path).cloned().or_else(|| locked(&self.buffers).get(&path).cloned()) {
            return Ok(bytes);
        }
        let bytes = self.observe(path, Kind::File, |path| fs::read(path), |bytes| Fingerprint::of_bytes(bytes))?;
        Ok(locked(&self.buffers).entry(path).or_insert_with(|| bytes.into()).clone())
    }

    pub fn list(&self, folder: Name) -> io::Result<Listing> {
        self.observe(folder, Kind::Folder, list_folder, Fingerprint::of)
    }

    /// The value of an environment variable.
    pub fn variable(&self, name: Name) -> Option<String> {
        let value = std::env::var(name.as_str()).ok();
        self.record(name, Kind::Variable, Observation { stamp: None, content: Fingerprint::of(&value) });
        value
    }

    /// The text that a span's offsets refer to, if it can be found.
    pub fn text(&self, path: Name) -> Option<Bytes> {
        let held = locked(&self.held).get(&path).cloned();
        let embedded = || embedded::text(&path).map(Bytes::from);
        held.or_else(embedded).or_else(|| self.read_file(path).ok())
    }

    /// Whether every file and folder is as the last build observed it.
    pub fn are_unchanged(&self) -> bool {
        self.earlier.iter().all(|(&(path, kind), earlier)| {
            let read = || match kind {
                Kind::File => self.read_file(path).map(|bytes| Fingerprint::of_bytes(&bytes)),
                Kind::Folder => self.list(path).map(|listing| Fingerprint::of(&listing)),
                Kind::Variable => Ok(Fingerprint::of(&self.variable(path))),
            };
            self.vouched(path, kind).unwrap_or_else(|| read().unwrap_or(Fingerprint::ABSENT)) == earlier.content
        })
    }

    /// Whether a file turned out to differ from the hash that was given for it. Nothing computed since may be kept.
    pub fn is_disturbed(&self) -> bool {
        self.disturbed.load(Ordering::SeqCst)
    }

    pub fn observations(&self) -> Observations {
        let mut all: Observations = locked(&self.observed).iter().map(|(&key, &found)| (key, found)).collect();
        all.sort_unstable_by_key(|entry| entry.0);
        all
    }

    fn vouched(&self, path: Name, kind: Kind) -> Option<Fingerprint> {
        let earlier = *self.earlier.get(&(path, kind))?;
        (earlier.stamp? == Stamp::of(&self.absolute(path))?).then(|| {
            self.record(path, kind, earlier);
            earlier.content
        })
    }

    fn observe<T>(
        &self,
        path: Name,
        kind: Kind,
        read: impl FnOnce(&Path) -> io::Result<T>,
        hash: impl FnOnce(&T) -> Fingerprint,
    ) -> io::Result<T> {
        let (absolute, now) = (self.absolute(path), SystemTime::now());
        // Taken first, so that a write during the read leaves a stamp that no longer matches.
        let stamp = Stamp::of(&absolute).filter(|stamp| stamp.is_settled(now));
        let result = read(&absolute);
        let content = result.as_ref().map_or(Fingerprint::ABSENT, hash);
        self.record(path, kind, Observation { stamp, content });
        result
    }

    fn record(&self, path: Name, kind: Kind, observation: Observation) {
        let first = *locked(&self.observed).entry((path, kind)).or_insert(observation);
        if first.content != observation.content {
            self.disturbed.store(true, Ordering::SeqCst);
        }
    }
}

fn list_folder(folder: &Path) -> io::Result<Listing> {
    let mut listing = Listing::default();
    for entry in WalkDir::new(folder).max_depth(1).sort_by_file_name() {
        let entry = entry?;
        let is_folder = entry.file_type().is_dir() || (entry.path_is_symlink() && entry.path().is_dir());
        match entry.file_name().to_str() {
            _ if entry.depth() == 0 && !is_folder => return Err(io::ErrorKind::NotADirectory.into()),
            Some(name) if entry.depth() == 1 && !name.starts_with('.') && name != crate::OUTPUT_FOLDER => {
                if is_folder { &mut listing.folders } else { &mut listing.files }.push(name.to_owned());
            }
            _ => {}
        }
    }
    Ok(listing)
}

pub(crate) fn unreadable(path: Name, error: &io::Error) -> Diagnostic {
    Diagnostic::error(Span::default(), format!("Cannot read {path}: {error}."))
}

/// `relative` as seen from `folder`, with `.` and `..` resolved by their spelling. The root is the empty path.
pub fn join(folder: &str, relative: &str) -> Name {
    let whole = if relative.starts_with('/') || folder.is_empty() { relative } else { &format!("{folder}/{relative}") };
    let mut parts = Vec::new();
    for part in whole.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    Name::from(&format!("{}{}", if whole.starts_with('/') { "/" } else { "" }, parts.join("/")))
}

/// A relative path like this one that cannot lead out of the folder that it is joined to.
pub fn confined(path: &str) -> String {
    path.split('/').map(|part| if matches!(part, ".." | "." | "") { "_" } else { part }).collect::<Vec<_>>().join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_joined_by_their_spelling() {
        assert_eq!(join("", "."), "");
        assert_eq!(join("a/b", "../c/./d/"), "a/c/d");
        assert_eq!(join("..", "../x"), "../../x");
        assert_eq!(join("a", "/b/../c"), "/c");
    }

    #[test]
    fn a_write_within_a_tick_is_noticed() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("a.ml"), "1").unwrap();
        let first = Files::new(folder.path(), &Vec::new());
        first.read_file("a.ml".into()).unwrap();
        first.list("".into()).unwrap();
        assert!(Files::new(folder.path(), &first.observations()).are_unchanged());
        fs::write(folder.path().join("a.ml"), "2").unwrap();
        assert!(!Files::new(folder.path(), &first.observations()).are_unchanged());
    }

    #[test]
    fn a_file_saved_between_hashing_and_reading_disturbs_the_build() {
        let folder = tempfile::tempdir().unwrap();
        let (path, name) = (folder.path().join("a.ml"), Name::from("a.ml"));
        fs::write(&path, "1").unwrap();
        let observation = Observation { stamp: Stamp::of(&path), content: Fingerprint::of_bytes(b"1") };
        let files = Files::new(folder.path(), &vec![((name, Kind::File), observation)]);
        assert_eq!(files.fingerprint_file(name).unwrap(), observation.content);
        fs::write(&path, "2").unwrap();
        files.read_file(name).unwrap();
        assert!(files.is_disturbed());
    }

    #[test]
    fn a_file_that_appears_is_a_change() {
        let folder = tempfile::tempdir().unwrap();
        let first = Files::new(folder.path(), &Vec::new());
        assert!(first.read_file("a.ml".into()).is_err());
        fs::write(folder.path().join("a.ml"), "").unwrap();
        assert!(!Files::new(folder.path(), &first.observations()).are_unchanged());
    }
}
