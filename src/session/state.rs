//! The one file in which a build leaves what the next needs, and the lock that keeps two builds apart.
//!
//! The file has two sections, each with its length and checksum in front. A build with nothing to do reads only the
//! first. A section that is missing, damaged or from another pannier counts as empty.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use pannier_base::{Fingerprint, Name};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::COMPILER_IDENTITY;
use crate::engine::{self, Made, Observer, Outlines};
use crate::files::{Observations, Stamp};
use crate::plan::Scans;
use crate::report::Report;

/// How the last build ended.
#[derive(Default, Serialize, Deserialize)]
pub struct Head {
    /// The hash of its request, if it succeeded.
    pub request: Option<Fingerprint>,
    pub observations: Observations,
    pub programs: Vec<(Name, Option<Stamp>)>,
    pub reports: Vec<Report>,
}

/// What builds have learnt about units.
#[derive(Default, Serialize, Deserialize)]
pub struct Memory {
    pub scans: Scans,
    pub outlines: Outlines,
    pub made: Made,
}

/// A locked folder with a state file.
pub struct State {
    path: PathBuf,
    /// At the start of the next section.
    file: Option<File>,
    _lock: File,
}

impl State {
    pub fn open(folder: &Path, observer: &dyn Observer) -> io::Result<Self> {
        let create = || File::options().append(true).create(true).open(folder.join("lock"));
        let lock = create().or_else(|_| fs::create_dir_all(folder).and_then(|()| create()))?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            observer.waiting();
            lock.lock()?;
        }
        let path = folder.join("state");
        Ok(Self { file: File::open(&path).ok(), path, _lock: lock })
    }

    /// Reads the next section.
    pub fn read<T: DeserializeOwned + Default>(&mut self) -> T {
        self.section().and_then(|bytes| engine::decode(&bytes)).unwrap_or_default()
    }

    fn section(&mut self) -> Option<Vec<u8>> {
        let mut file = self.file.take()?;
        let (mut length, mut sum) = ([0; 8], [0; 32]);
        file.read_exact(&mut length).and_then(|()| file.read_exact(&mut sum)).ok()?;
        let length = u64::from_le_bytes(length).min(file.metadata().ok()?.len());
        let mut bytes = vec![0; usize::try_from(length).ok()?];
        file.read_exact(&mut bytes).ok()?;
        self.file = Some(file);
        (checksum(&bytes) == sum).then_some(bytes)
    }

    pub fn write(&self, head: &Head, memory: &Memory) {
        self.write_sections([engine::encode(head), engine::encode(memory)]);
    }

    /// Replaces the first section, which must have been the last one read.
    pub fn write_head(&mut self, head: &Head) {
        let memory = self.section().unwrap_or_default();
        self.write_sections([engine::encode(head), memory]);
    }

    /// A failure leaves the old state, which is slower to start from and no less right.
    fn write_sections(&self, sections: [Vec<u8>; 2]) {
        let mut bytes = Vec::with_capacity(sections.iter().map(|section| section.len() + 40).sum());
        for section in sections {
            bytes.extend((section.len() as u64).to_le_bytes());
            bytes.extend(checksum(&section));
            bytes.extend(section);
        }
        let temporary = self.path.with_extension("new");
        let _ = fs::write(&temporary, bytes).and_then(|()| fs::rename(&temporary, &self.path));
    }
}

fn checksum(bytes: &[u8]) -> [u8; 32] {
    blake3::Hasher::new().update(bytes).update(COMPILER_IDENTITY.as_bytes()).finalize().into()
}
