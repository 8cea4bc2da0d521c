//! Every read of the machine: files, folders, variables and the `PATH`. Each is recorded, so that the next build can
//! tell, mostly from metadata, that nothing has changed.

mod forms;
mod probe;
mod stamp;
pub mod watch;
mod write;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;
use std::{env, fs};

use pannier_base::{Diagnostic, Fingerprint, Name, SourcePath};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub use self::forms::Forms;
use self::probe::Listing;
pub use self::probe::{Contents, Entry, Filter, Probe, Sort};
pub use self::stamp::Stamp;
pub use self::write::{copy, exchange, remove, replace, unwritable, write};
use crate::{OUTPUT_FOLDER, embedded, error, locked};

pub type Bytes = Arc<[u8]>;

/// A probe's answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Observation {
    /// Absent where equal metadata would not prove an equal answer.
    stamp: Option<Stamp>,
    /// For anything but a file, `bytes` is the hash of the answer.
    answer: Contents,
}

pub type Observations = Vec<(Probe, Observation)>;

/// Where the text of a source is, if not at its path.
#[derive(Clone)]
pub enum Held {
    Bytes(Bytes),
    At(PathBuf),
}

type StampedListing = (Option<Stamp>, Arc<Listing>);

/// The machine as one build sees it: a probe has the same answer however often it is asked.
pub struct Files {
    root: PathBuf,
    earlier: FxHashMap<Probe, Observation>,
    /// Each with the time at which it was complete.
    observed: Mutex<FxHashMap<Probe, (Observation, SystemTime)>>,
    buffers: Mutex<FxHashMap<SourcePath, Bytes>>,
    listings: Mutex<FxHashMap<SourcePath, StampedListing>>,
    folder_stamps: Mutex<FxHashMap<SourcePath, Option<Stamp>>>,
    overlay: BTreeMap<SourcePath, Bytes>,
    held: Mutex<FxHashMap<SourcePath, Vec<Held>>>,
    disturbed: AtomicBool,
}

fn hashed(answer: &impl Serialize) -> Contents {
    Contents { bytes: Fingerprint::of(answer), is_executable: false }
}

impl Files {
    /// `earlier` is what the last build observed, which saves hashing.
    pub fn new(root: &Path, earlier: &[(Probe, Observation)]) -> Self {
        let (observed, buffers, listings, folder_stamps, overlay, held, disturbed) = Default::default();
        let earlier = earlier.iter().copied().collect();
        Self { root: root.to_owned(), earlier, observed, buffers, listings, folder_stamps, overlay, held, disturbed }
    }

    /// Reads these bytes in place of the files' own, as an editor's unsaved text requires.
    #[must_use]
    pub fn with_overlay(self, overlay: BTreeMap<SourcePath, Bytes>) -> Self {
        Self { overlay, ..self }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn absolute(&self, path: SourcePath) -> PathBuf {
        self.root.join(path.as_str())
    }

    /// A path that a tool has reported, from the workspace's root if it lies there. Its `..` stay, since one may
    /// follow a symbolic link.
    pub fn name(&self, path: &Path) -> SourcePath {
        let path: PathBuf = path.strip_prefix(&self.root).unwrap_or(path).components().collect();
        path.to_string_lossy().as_ref().into()
    }

    pub fn contents(&self, path: SourcePath) -> io::Result<Contents> {
        if let Some(bytes) = self.overlay.get(&path) {
            return Ok(Contents { bytes: Fingerprint::of_bytes(bytes), is_executable: false });
        }
        match self.known(Probe::File(path)) {
            Some(contents) if contents != Contents::ABSENT => Ok(contents),
            _ => self.hash(path),
        }
    }

    fn hash(&self, path: SourcePath) -> io::Result<Contents> {
        self.observe(Probe::File(path), Contents::of, |&contents| contents)
    }

    pub fn read(&self, path: SourcePath) -> io::Result<Bytes> {
        if let Some(bytes) = self.overlay.get(&path).cloned().or_else(|| locked(&self.buffers).get(&path).cloned()) {
            return Ok(bytes);
        }
        let read = |path: &Path| {
            let ((mut file, is_executable), mut bytes) = (probe::open(path)?, Vec::new());
            file.read_to_end(&mut bytes).map(|_| (bytes, is_executable))
        };
        let hash = |(bytes, is_executable): &(Vec<u8>, bool)| Contents {
            bytes: Fingerprint::of_bytes(bytes),
            is_executable: *is_executable,
        };
        let (bytes, _) = self.observe(Probe::File(path), read, hash)?;
        Ok(locked(&self.buffers).entry(path).or_insert_with(|| bytes.into()).clone())
    }

    /// The editor's text for a file, if that has not been saved.
    pub fn unsaved(&self, path: SourcePath) -> Option<Bytes> {
        self.overlay.get(&path).cloned()
    }

    pub fn entry(&self, path: SourcePath) -> Entry {
        let sealed = Some(Probe::Entry(path)).filter(|probe| probe.is_sealed()).and_then(|probe| self.known(probe));
        let plain = [Sort::File, Sort::Folder, Sort::Absent].map(|sort| Entry { sort, link: None });
        if let Some(entry) = sealed.and_then(|answer| plain.into_iter().find(|entry| hashed(entry) == answer)) {
            return entry;
        }
        let entry = Entry::of(&self.absolute(path));
        self.record_first(Probe::Entry(path), Observation { stamp: None, answer: hashed(&entry) });
        entry
    }

    pub fn is_file(&self, path: SourcePath) -> bool {
        self.entry(path).sort == Sort::File
    }

    /// The names of the files in a folder that pass a filter, sorted.
    pub fn files(&self, folder: SourcePath, filter: Filter) -> io::Result<Vec<String>> {
        self.list(Probe::Files(folder, filter), folder, filter, |listing| &listing.files)
    }

    pub fn folders(&self, folder: SourcePath, filter: Filter) -> io::Result<Vec<String>> {
        self.list(Probe::Folders(folder, filter), folder, filter, |listing| &listing.folders)
    }

    /// A folder and those under it that pass one filter, and the files in them that pass another. It enters a symbolic
    /// link unless that leads back up.
    pub fn walk(&self, top: SourcePath, folders: Filter, files: Filter) -> (Vec<SourcePath>, Vec<SourcePath>) {
        let (mut found, mut pending) = ((Vec::new(), Vec::new()), vec![(top, Vec::new())]);
        while let Some((folder, mut above)) = pending.pop() {
            let (real, names) = (fs::canonicalize(self.absolute(folder)).ok(), self.files(folder, files));
            let Some(names) = names.ok().filter(|_| !above.contains(&real)) else { continue };
            above.push(real);
            let inside = |name: &String| self.name(&Path::new(&*folder).join(name));
            found.0.push(folder);
            found.1.extend(names.iter().map(inside).filter(|&file| self.is_file(file)));
            pending.extend(self.folders(folder, folders).iter().flatten().rev().map(|it| (inside(it), above.clone())));
        }
        found
    }

    fn list(
        &self,
        probe: Probe,
        folder: SourcePath,
        filter: Filter,
        part: fn(&Listing) -> &Vec<String>,
    ) -> io::Result<Vec<String>> {
        let known = locked(&self.listings).get(&folder).cloned();
        let found = known.map(Ok).unwrap_or_else(|| {
            let read = (self.stamp(folder), Arc::new(Listing::of(&self.absolute(folder))?));
            Ok(locked(&self.listings).entry(folder).or_insert(read).clone())
        });
        let (stamp, matches) = (found.as_ref().ok().and_then(|found| found.0), filter.matcher());
        let names = found.map(|(_, listing)| part(&listing).iter().filter(|name| matches(name)).cloned().collect());
        self.record_first(probe, Observation { stamp, answer: names.as_ref().map_or(Contents::ABSENT, hashed) });
        names
    }

    pub fn variable(&self, name: Name) -> Option<OsString> {
        let value = env::var_os(name.as_str());
        self.record(Probe::Variable(name), Observation { stamp: None, answer: hashed(&value) });
        value
    }

    /// The program of this name on the `PATH`.
    pub fn tool(&self, name: &str) -> Option<SourcePath> {
        let found = which::which(name).ok().and_then(|path| std::path::absolute(path).ok());
        let path = found.map(|path| SourcePath::from(&*path.to_string_lossy()));
        self.record(Probe::Tool(name.into()), Observation { stamp: None, answer: hashed(&path) });
        path
    }

    /// The fingerprint of a probe's answer.
    pub fn answer(&self, probe: Probe) -> Fingerprint {
        self.ask(probe).fingerprint()
    }

    fn ask(&self, probe: Probe) -> Contents {
        match probe {
            // What actions make changes during a build, and has its own records.
            Probe::File(path) if is_output(path) => Contents::of(&self.absolute(path)).ok(),
            Probe::Entry(path) if is_output(path) => Some(hashed(&Entry::of(&self.absolute(path)))),
            Probe::File(path) if self.overlay.contains_key(&path) => self.contents(path).ok(),
            _ if let Some(known) = self.known(probe) => Some(known),
            Probe::File(path) => self.hash(path).ok(),
            Probe::Entry(path) => Some(hashed(&self.entry(path))),
            Probe::Files(folder, filter) => self.files(folder, filter).ok().as_ref().map(hashed),
            Probe::Folders(folder, filter) => self.folders(folder, filter).ok().as_ref().map(hashed),
            Probe::Variable(name) => Some(hashed(&self.variable(name))),
            Probe::Tool(name) => Some(hashed(&self.tool(&name))),
        }
        .unwrap_or(Contents::ABSENT)
    }

    /// Whether a tool that started at `start`, and has ended, saw the file with the contents that this build has for
    /// it. If that is in doubt, running the tool again settles it.
    pub fn was_steady(&self, path: SourcePath, start: SystemTime) -> bool {
        if is_output(path) {
            return true;
        }
        let (probe, answer) = (Probe::File(path), self.ask(Probe::File(path)));
        let Some((first, time)) = locked(&self.observed).get(&probe).copied() else { return true };
        match Stamp::of(&self.absolute(path)) {
            Some(stamp) if Some(stamp) == first.stamp => time < start || stamp.is_settled(start),
            _ => self.hash(path).unwrap_or(Contents::ABSENT) == answer && time < start,
        }
    }

    /// Takes note of what a copy of a file turned out to hold.
    pub fn confirm(&self, path: SourcePath, contents: Contents) {
        self.record(Probe::File(path), Observation { stamp: None, answer: contents });
    }

    /// Says where the text behind a source's places is: in the first of these that is no binary tree, or else at its
    /// path. A source that is on its way through preprocessors does not take the place of what they make of it.
    pub fn hold(&self, path: SourcePath, steps: Vec<Held>) {
        let mut held = locked(&self.held);
        let known = held.entry(path).or_default();
        if steps.len() >= known.len() {
            *known = steps;
        }
    }

    /// The text that a span's offsets refer to, if it can be found.
    pub fn text(&self, path: SourcePath) -> Option<Bytes> {
        let steps = locked(&self.held).get(&path).cloned().unwrap_or_default();
        let bytes = |held| match held {
            Held::Bytes(bytes) => Some(bytes),
            Held::At(path) => fs::read(path).ok().map(Bytes::from),
        };
        let held = Forms::among(steps.into_iter().filter_map(bytes)).text;
        held.or_else(|| embedded::text(&path).map(Bytes::from)).or_else(|| self.read(path).ok())
    }

    /// Whether every probe of the last build has the same answer.
    pub fn are_unchanged(&self) -> bool {
        let mut earlier: Vec<_> = self.earlier.iter().collect();
        // The file that was saved last is the likeliest to have been saved again.
        earlier.sort_unstable_by_key(|(probe, it)| {
            Reverse(matches!(probe, Probe::File(_)).then(|| it.stamp.map_or(i64::MAX, |stamp| stamp.changed)))
        });
        earlier.into_iter().all(|(&probe, earlier)| self.ask(probe) == earlier.answer)
    }

    /// Whether a file turned out to differ from the hash that was given for it. Nothing computed since may be kept.
    pub fn is_disturbed(&self) -> bool {
        self.disturbed.load(Ordering::SeqCst)
    }

    pub fn observations(&self) -> Observations {
        locked(&self.observed).iter().map(|(&probe, &(observation, _))| (probe, observation)).collect()
    }

    /// Gives observations that change whenever these do, and are quicker to check. Every C object lists the system's
    /// folders of headers for other names, and one whole listing of a folder stands for all of those.
    pub fn condensed(&self, observations: &Observations) -> Observations {
        let covering = |&(probe, seen): &(Probe, Observation)| {
            let whole = match probe {
                Probe::Files(folder, _) if folder.starts_with('/') => Probe::Files(folder, Filter::all()),
                Probe::Folders(folder, _) if folder.starts_with('/') => Probe::Folders(folder, Filter::all()),
                _ => return None,
            };
            self.ask(whole);
            let (now, _) = *locked(&self.observed).get(&whole)?;
            let are_absent = [seen.answer, now.answer] == [Contents::ABSENT; 2];
            (are_absent || (seen.stamp.is_some() && seen.stamp == now.stamp)).then_some((whole, now))
        };
        let all: BTreeMap<_, _> = observations.iter().map(|it| covering(it).unwrap_or(*it)).collect();
        all.into_iter().collect()
    }

    /// The answer of this build, or that of the last if the metadata is the same.
    fn known(&self, probe: Probe) -> Option<Contents> {
        if let Some((observation, _)) = locked(&self.observed).get(&probe) {
            return Some(observation.answer);
        }
        let earlier = *self.earlier.get(&probe)?;
        let is_same = match probe {
            _ if probe.is_sealed() && earlier.answer != Contents::ABSENT => true,
            Probe::Files(folder, _) | Probe::Folders(folder, _) => match self.folder_stamp(folder) {
                None => earlier.answer == Contents::ABSENT,
                stamp => stamp == earlier.stamp,
            },
            _ => earlier.stamp? == Stamp::of(&self.absolute(probe.stamped()?))?,
        };
        is_same.then(|| self.record_first(probe, earlier))
    }

    /// Every C object asks about the same few folders, each for other names.
    fn folder_stamp(&self, folder: SourcePath) -> Option<Stamp> {
        *locked(&self.folder_stamps).entry(folder).or_insert_with(|| Stamp::of(&self.absolute(folder)))
    }

    /// Call it before reading, so that a write during the read leaves a stamp that no longer matches.
    fn stamp(&self, path: SourcePath) -> Option<Stamp> {
        let now = SystemTime::now();
        Stamp::of(&self.absolute(path)).filter(|stamp| stamp.is_settled(now))
    }

    fn observe<T>(
        &self,
        probe: Probe,
        read: impl FnOnce(&Path) -> io::Result<T>,
        hash: impl FnOnce(&T) -> Contents,
    ) -> io::Result<T> {
        let path = probe.stamped().unwrap_or_default();
        let stamp = self.stamp(path);
        let result = read(&self.absolute(path));
        self.record(probe, Observation { stamp, answer: result.as_ref().map_or(Contents::ABSENT, hash) });
        result
    }

    fn record(&self, probe: Probe, observation: Observation) {
        if self.record_first(probe, observation) != observation.answer {
            self.disturbed.store(true, Ordering::SeqCst);
        }
    }

    /// Keeps only a probe's first answer. If a later one differs, so does the next build's.
    fn record_first(&self, probe: Probe, observation: Observation) -> Contents {
        locked(&self.observed).entry(probe).or_insert_with(|| (observation, SystemTime::now())).0.answer
    }
}

pub fn is_output(path: SourcePath) -> bool {
    path.split('/').any(|step| step == OUTPUT_FOLDER) && crate::packages::home(path).is_none()
}

pub(crate) fn unreadable(path: SourcePath, cause: &io::Error) -> Diagnostic {
    error(format!("Cannot read {path}: {cause}."))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether `change` makes a difference to a build that did `read`, in a folder with the file `a.ml`.
    fn is_noticed(read: impl FnOnce(&Files), change: impl FnOnce(&Path) -> io::Result<()>) -> bool {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("a.ml"), "1").unwrap();
        let first = Files::new(folder.path(), &[]);
        read(&first);
        assert!(Files::new(folder.path(), &first.observations()).are_unchanged());
        change(folder.path()).unwrap();
        !Files::new(folder.path(), &first.observations()).are_unchanged()
    }

    #[test]
    fn a_write_within_a_tick_is_noticed() {
        assert!(is_noticed(|files| drop(files.read("a.ml".into())), |root| fs::write(root.join("a.ml"), "2")));
    }

    #[test]
    fn a_file_that_appears_is_a_change() {
        assert!(is_noticed(|files| drop(files.read("b.ml".into())), |root| fs::write(root.join("b.ml"), "")));
    }

    #[test]
    fn a_listing_changes_only_with_the_names_that_it_asks_for() {
        let list = |files: &Files| drop(files.files("".into(), Filter::new("*.ml/*.mli")));
        assert!(is_noticed(list, |root| fs::write(root.join("a.mli"), "")));
        assert!(!is_noticed(list, |root| fs::write(root.join("a.log"), "")));
    }

    #[test]
    fn a_whole_listing_stands_for_many_unless_the_folder_has_changed_since() {
        let folder = tempfile::tempdir().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(50));
        let (files, path) = (Files::new("".as_ref(), &[]), SourcePath::from(&*folder.path().to_string_lossy()));
        for name in ["a.h", "b.h"] {
            files.files(path, Filter::new(name)).unwrap();
        }
        let seen = files.observations();
        let condensed = files.condensed(&seen);
        assert_eq!(condensed.len(), 1);
        assert!(Files::new("".as_ref(), &condensed).are_unchanged());

        fs::write(folder.path().join("b.h"), "").unwrap();
        assert!(!Files::new("".as_ref(), &condensed).are_unchanged());
        let late = Files::new("".as_ref(), &[]).condensed(&seen);
        assert!(!Files::new("".as_ref(), &late).are_unchanged());
    }

    #[test]
    fn a_file_saved_between_hashing_and_reading_disturbs_the_build() {
        let folder = tempfile::tempdir().unwrap();
        let (files, path) = (Files::new(folder.path(), &[]), folder.path().join("a.ml"));
        fs::write(&path, "1").unwrap();
        assert_eq!(files.contents("a.ml".into()).unwrap().bytes, Fingerprint::of_bytes(b"1"));
        fs::write(&path, "2").unwrap();
        files.read("a.ml".into()).unwrap();
        assert!(files.is_disturbed());
    }

    #[test]
    fn a_file_saved_while_a_tool_ran_is_in_doubt_until_it_runs_again() {
        let folder = tempfile::tempdir().unwrap();
        let (files, start) = (Files::new(folder.path(), &[]), SystemTime::now());
        fs::write(folder.path().join("a.h"), "1").unwrap();
        assert!(!files.was_steady("a.h".into(), start));
        assert!(files.was_steady("a.h".into(), SystemTime::now()));
    }
}
