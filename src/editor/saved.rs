//! The `.cmt` and `.cmti` files that `pannier opt -bin-annot` writes.

use std::fs;
use std::path::Path;

use pannier_base::Fingerprint;
use pannier_typing::index::Index;
use serde::{Deserialize, Serialize};

use crate::COMPILER_IDENTITY;
use crate::engine::trace::{decode, encode};

/// A typed index, which only the same compiler reads, and only for the same source.
#[derive(Serialize, Deserialize)]
pub struct SavedIndex {
    key: Fingerprint,
    index: Index,
}

fn key(source: &[u8]) -> Fingerprint {
    Fingerprint::of(&(COMPILER_IDENTITY, source))
}

impl SavedIndex {
    pub fn bytes(index: Index, source: &[u8]) -> Vec<u8> {
        encode(&Self { key: key(source), index })
    }

    /// The index that lies beside the file at `path`, if it is of this text.
    pub(super) fn beside(path: &Path, source: &[u8]) -> Option<Index> {
        let extension = if path.extension()? == "mli" { "cmti" } else { "cmt" };
        let saved: Self = decode(&fs::read(path.with_extension(extension)).ok()?)?;
        (saved.key == key(source)).then_some(saved.index)
    }
}
