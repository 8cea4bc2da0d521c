//! What stands behind a target's `external` declarations.

use std::collections::BTreeMap;
use std::sync::Arc;

use pannier_base::SourcePath;

use super::{File, Maker, Want, Word};
use crate::files::Bytes;

/// What a manifest's C files are compiled with. Stubs are written for compilers that let integers wrap and pointers
/// alias.
pub const C_FLAGS: &[&str] = &["-O2", "-g", "-fwrapv", "-fno-strict-aliasing"];

/// Paths start at the workspace's root.
#[derive(Clone, Debug, Default)]
pub struct Foreign {
    pub crates: Vec<Word<SourcePath>>,
    pub stubs: Vec<Arc<Stub>>,
    /// The stubs form an archive, so that only those that are needed are linked.
    pub is_archived: bool,
    /// Objects and archives that are linked as they are.
    pub objects: Vec<Arc<File>>,
    pub link_flags: Vec<Word>,
    /// What the link flags name. If there is any, the linker runs in the tree.
    pub link_inputs: Vec<Want>,
    /// The files behind all these paths, if a `.pack` holds them.
    pub carried: Option<Arc<BTreeMap<SourcePath, Bytes>>>,
}

impl Foreign {
    pub fn has_code(&self) -> bool {
        !(self.crates.is_empty() && self.stubs.is_empty() && self.objects.is_empty() && self.link_flags.is_empty())
    }
}

/// One C or C++ file.
#[derive(Debug)]
pub struct Stub {
    pub file: Arc<File>,
    /// Where the compiler runs.
    pub folder: SourcePath,
    pub flags: Arc<[Word]>,
    /// The files that it may include and that are not among the sources.
    pub made: Arc<[Arc<File>]>,
}

impl Stub {
    /// A file that is compiled at the workspace's root, with its target's folder on the include path.
    pub fn of_target(file: Word<SourcePath>, folder: SourcePath, flags: &[Word]) -> Self {
        let search = format!("-I{}", folder.seen_from(SourcePath::default()));
        let usual = C_FLAGS.iter().copied().chain([&*search]).map(Word::implied);
        let flags = usual.chain(flags.iter().copied()).collect();
        Self { file: File::new(file, Maker::Source), folder: SourcePath::default(), flags, made: Arc::default() }
    }
}

/// A static library of stubs and ready objects.
#[derive(Debug, Default)]
pub struct Archive {
    pub stubs: Vec<Arc<Stub>>,
    pub objects: Vec<Arc<File>>,
}
