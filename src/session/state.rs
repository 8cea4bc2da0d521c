//! The files in which a build leaves what the next needs.
//!
//! Each is a series of sections, with their lengths and checksums in front. A section that is missing, damaged or from
//! another pannier counts as empty, and so do those after it. Nothing is flushed, and a write that fails is ignored: an old
//! state is slower to start from and no less right.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use bytes::Bytes;
use pannier_base::{Fingerprint, Name, SourcePath};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Outcome;
use crate::COMPILER_IDENTITY;
use crate::engine::trace::{self, Arriving, Memory};
use crate::files::{self, Observations, Stamp};
use crate::report::Report;

/// How the last build ended.
#[derive(Default, Serialize, Deserialize)]
pub struct Head {
    pub request: Option<Fingerprint>,
    /// The same request has nothing to do until an observation or a product changes.
    pub is_final: bool,
    /// It had the packages that only tests need.
    pub had_test_packages: bool,
    pub observations: Observations,
    pub products: Vec<(SourcePath, Option<Stamp>)>,
    programs: Vec<Name>,
    reports: Vec<Report>,
    not_built: Vec<String>,
}

impl Head {
    pub fn new(
        request: Option<Fingerprint>,
        is_final: bool,
        outcome: &Outcome,
        products: Vec<(SourcePath, Option<Stamp>)>,
    ) -> Self {
        let (observations, programs) = (outcome.observations.clone(), outcome.programs.clone());
        let (reports, not_built) = (outcome.reports.clone(), outcome.not_built.clone());
        Self { request, is_final, had_test_packages: false, observations, products, programs, reports, not_built }
    }
}

impl From<Head> for Outcome {
    fn from(Head { observations, programs, reports, not_built, .. }: Head) -> Self {
        Self { observations, programs, reports, not_built, ..Self::default() }
    }
}

/// The file of a folder whose lock the caller holds. It has the [`Head`], and then the observations that the head leaves
/// out, such as those of the files of packages. A build with nothing to do reads only the head.
pub struct State {
    path: PathBuf,
    sections: Sections,
}

impl State {
    pub fn open(path: PathBuf) -> Self {
        Self { sections: Sections::of(&path), path }
    }

    /// Reads the next section.
    pub fn read<T: DeserializeOwned + Default>(&mut self) -> T {
        self.sections.next().and_then(|bytes| trace::decode(&bytes)).unwrap_or_default()
    }

    pub fn write(&self, head: &Head, others: &Observations) {
        replace(&self.path, &[&trace::encode(head), &trace::encode(others)]);
    }

    /// Replaces the first section, which must have been the last one read.
    pub fn write_head(&mut self, head: &Head) {
        replace(&self.path, &[&trace::encode(head), &self.sections.next().unwrap_or_default()]);
    }
}

/// The file that holds a [`Memory`]: the whole of it as some build left it, and what each later build changed.
#[derive(Clone)]
pub struct Journal(pub PathBuf);

impl Journal {
    /// A build describes its workspace meanwhile.
    pub fn start_reading(&self) -> Arriving {
        let (journal, (sender, receiver)) = (self.clone(), mpsc::channel());
        rayon::spawn(move || _ = sender.send(journal.read()));
        Arriving::new(Box::new(move || receiver.recv().unwrap_or_default()))
    }

    fn read(&self) -> Memory {
        let (mut sections, mut memory, mut room) = (Sections::of(&self.0), Memory::default(), None);
        for section in &mut sections {
            room = Some(room.map_or(section.len() / 4, |room: usize| room.saturating_sub(FRONT + section.len())));
            memory.amend(&Bytes::from(section));
        }
        memory.room = room.filter(|_| sections.unread == 0).unwrap_or(0);
        memory
    }

    /// `memory` is what has become of the one that was read.
    pub fn write(&self, memory: &Memory) {
        match (memory.room > 0).then(|| memory.changes()).filter(|changes| changes.len() < memory.room) {
            Some(changes) => _ = File::options().append(true).open(&self.0).and_then(|it| add(&it, &changes)),
            None => replace(&self.0, &[&memory.whole()]),
        }
    }
}

/// The size of a section's length and checksum.
const FRONT: usize = 8 + 32;

struct Sections {
    /// At the start of the next.
    file: Option<File>,
    unread: u64,
}

impl Sections {
    fn of(path: &Path) -> Self {
        let file = File::open(path).ok();
        Self { unread: file.as_ref().and_then(|file| file.metadata().ok()).map_or(0, |it| it.len()), file }
    }
}

impl Iterator for Sections {
    type Item = Vec<u8>;

    fn next(&mut self) -> Option<Vec<u8>> {
        let (mut file, mut front) = (self.file.take()?, [0; FRONT]);
        file.read_exact(&mut front).ok()?;
        let (length, sum) = front.split_first_chunk()?;
        let length = u64::from_le_bytes(*length);
        let rest = self.unread.checked_sub(length)?.checked_sub(FRONT as u64)?;
        let mut bytes = Vec::with_capacity(usize::try_from(length).ok()?);
        (&file).take(length).read_to_end(&mut bytes).ok().filter(|_| checksum(&bytes) == sum)?;
        (self.file, self.unread) = (Some(file), rest);
        Some(bytes)
    }
}

fn add(mut file: &File, section: &[u8]) -> std::io::Result<()> {
    file.write_all(&[&(section.len() as u64).to_le_bytes()[..], &checksum(section)].concat())?;
    file.write_all(section)
}

fn replace(path: &Path, sections: &[&[u8]]) {
    let temporary = path.with_extension("new");
    let written = File::create(&temporary).and_then(|file| sections.iter().try_for_each(|it| add(&file, it)));
    let _ = written.and_then(|()| files::exchange(&temporary, path)).and_then(|()| fs::remove_file(&temporary));
}

fn checksum(bytes: &[u8]) -> [u8; 32] {
    blake3::Hasher::new().update(bytes).update(COMPILER_IDENTITY.as_bytes()).finalize().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sections_end_at_the_first_that_is_cut_short() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("traces");
        replace(&path, &[b"old"]);
        replace(&path, &[b"one", b"two"]);
        assert_eq!(Sections::of(&path).collect::<Vec<_>>(), [b"one", b"two"]);
        let whole = fs::read(&path).unwrap();
        for length in FRONT + 3..whole.len() {
            fs::write(&path, &whole[..length]).unwrap();
            assert_eq!(Sections::of(&path).collect::<Vec<_>>(), [b"one"]);
        }
        // What is added after the damage would never be read.
        assert_eq!(Journal(path).read().room, 0);
    }
}
