//! The one file in which a build leaves what the next needs.
//!
//! The file has two sections, each with its length and checksum in front. A build with nothing to do reads only the
//! first, which has nothing about the files of packages. A section that is missing, damaged or from another pannier counts as empty.

use std::fs::{self, File};
use std::io::Read;
use std::path::PathBuf;

use pannier_base::{Fingerprint, Name, SourcePath};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Outcome;
use crate::COMPILER_IDENTITY;
use crate::engine::trace::{self, Memory};
use crate::files::{Observations, Stamp};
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

/// The state file of a folder whose lock the caller holds.
pub struct State {
    path: PathBuf,
    /// At the start of the next section.
    file: Option<File>,
}

impl State {
    pub fn open(path: PathBuf) -> Self {
        Self { file: File::open(&path).ok(), path }
    }

    /// Reads the next section.
    pub fn read<T: DeserializeOwned + Default>(&mut self) -> T {
        self.section().and_then(|bytes| trace::decode(&bytes)).unwrap_or_default()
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

    /// `others` are the observations that the head leaves out, such as those of the files of packages.
    pub fn write(&self, head: &Head, memory: &Memory, others: &Observations) {
        self.write_sections([trace::encode(head), trace::encode(&(memory, others))]);
    }

    /// Replaces the first section, which must have been the last one read.
    pub fn write_head(&mut self, head: &Head) {
        let memory = self.section().unwrap_or_default();
        self.write_sections([trace::encode(head), memory]);
    }

    /// A failure leaves the old state, which is slower to start from and no less right. Nothing is flushed, since the
    /// checksums tell a file that a crash has cut short.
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
