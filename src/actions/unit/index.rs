//! The typed index of a source, made on request and kept in the local cache.

use pannier_base::{Diagnostic, Fingerprint, Name, SourcePath, UnitPath};
use pannier_typing::index::Index;
use serde::{Deserialize, Serialize};

use super::reads::Recorder;
use super::{Stage, Task, run};
use crate::COMPILER_IDENTITY;
use crate::actions::Build;
use crate::engine::trace::{decode, encode};
use crate::plan::UnitId;
use crate::stages::{self, Input, Part};

/// An index and what was read to make it. It holds places in other files, which the fingerprints of items leave out,
/// so it depends on every byte of those interfaces.
#[derive(Serialize, Deserialize)]
struct Entry {
    names: Vec<(Name, Option<UnitPath>)>,
    interfaces: Vec<(UnitPath, Fingerprint)>,
    index: Index,
}

impl Build {
    /// Indexes `text` as if it were this source of the unit.
    pub fn index(&self, unit: UnitId, file: SourcePath, part: Part, text: &[u8]) -> Result<Index, Diagnostic> {
        let setting = run::setting(self, unit);
        let preprocessed = self.plan()[unit].source(part).and_then(|source| self.input(source).ok());
        let input = preprocessed.filter(|input| *input.text == *text).unwrap_or_else(|| Input::of_text(text));
        let hashes = (Fingerprint::of_bytes(text), input.tree.as_deref().map(Fingerprint::of_bytes));
        let key = Fingerprint::of(&(COMPILER_IDENTITY, "index", &setting, file, hashes));
        let bytes_of = |path| {
            let interface = self.plan().find(unit.target, path).map(|read| self.interface(read));
            interface.map_or(Fingerprint::ABSENT, |it| Fingerprint::of_bytes(it.to_bytes()))
        };
        let holds = |entry: &Entry| {
            entry.names.iter().all(|&(name, before)| self.resolve(unit, name) == before)
                && entry.interfaces.iter().all(|&(path, before)| bytes_of(path) == before)
        };
        if let Some(entry) = self.store.local.get(key).and_then(|bytes| decode(&bytes)).filter(holds) {
            return Ok(entry.index);
        }
        let recorder = Recorder::new(self, Task { unit, stage: Stage::Check });
        let index = setting.index(&stages::parse(file, &input, part, &setting.flags)?, &recorder);
        let read = recorder.finish();
        let interfaces = read.units.into_iter().map(|path| (path, bytes_of(path))).collect();
        let entry = Entry { names: read.names, interfaces, index };
        self.store.local.put(key, &encode(&entry));
        Ok(entry.index)
    }
}
