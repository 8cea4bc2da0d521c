//! Links in this process, by patching a copy of the last program if its map is at hand.

use std::fs::{self, File};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use pannier_base::{Diagnostic, Platform};
use pannier_link::{Error, Fit, Map};

use super::{CHOICE, Link};
use crate::files::{self, Stamp};
use crate::{COMPILER_IDENTITY, exec};

/// Flags for the parts of the C library, which every program has.
const C_LIBRARY: &[&str] = &["-pthread", "-lpthread", "-lc", "-lm", "-ldl", "-lrt", "-lutil"];

/// The map of a copy of the last program, which is now the draft.
pub struct Copied(Map);

impl Link<'_> {
    fn may_be_own(&self) -> bool {
        let all_flags = |test: fn(&&str) -> bool| self.flags.iter().all(test);
        let names_no_library = all_flags(|flag| C_LIBRARY.contains(flag)) || all_flags(|flag| flag.starts_with("-L"));
        let is_native = self.platform == Platform::X86_64Linux && Platform::HOST == Platform::X86_64Linux;
        is_native && names_no_library && std::env::var_os(CHOICE).is_none()
    }

    /// Prepares for a patch, if nothing has touched the output since its map was written. It reads no input.
    pub fn copy_last(&self, map: &Path) -> Option<Copied> {
        let bytes = self.may_be_own().then(|| fs::read(map))?.ok()?;
        let (head, stored) = postcard::take_from_bytes::<(&str, Option<Stamp>)>(&bytes).ok()?;
        (head == (COMPILER_IDENTITY, Some(Stamp::of(self.output)?))).then_some(())?;
        let (copied, last) = rayon::join(|| files::copy(self.output, &self.draft()), || postcard::from_bytes(stored));
        copied.ok().and(last.ok()).map(Copied)
    }

    /// Gives `false` if it takes `cc`. With a file for its `map`, the program has room for the next link to patch it.
    pub fn in_process(&self, map: Option<&Path>, last: Option<Copied>) -> Result<bool, Diagnostic> {
        if !self.may_be_own() {
            return Ok(false);
        }
        let patched = last.and_then(|Copied(last)| self.write_draft(false, |it| last.patch(&self.inputs, it)).ok());
        let fit = if map.is_some() { Fit::Roomy } else { Fit::Tight };
        let afresh = || self.write_draft(true, |it| pannier_link::link(&self.inputs, fit, it));
        let new = match patched.map_or_else(afresh, Ok) {
            Ok(new) => new,
            Err(Error::Declined(_)) => return Ok(false),
            Err(Error::Io(cause)) => return Err(files::unwritable(self.output)(cause)),
        };
        self.place_draft()?;
        // The draft is now the last program. Freeing its pages takes milliseconds, and falls to whoever closes it last.
        let last = File::open(self.draft());
        let _ = files::remove(&self.draft());
        rayon::spawn(move || drop(last));
        if let Some(map) = map {
            let stored = postcard::to_stdvec(&(COMPILER_IDENTITY, Stamp::of(self.output), &new));
            files::write(map, &stored.expect("a map is plain data"), false)?;
        }
        Ok(true)
    }

    fn write_draft(&self, is_new: bool, write: impl FnOnce(&File) -> Result<Map, Error>) -> Result<Map, Error> {
        let _writing = exec::while_writing();
        if is_new {
            files::remove(&self.draft())?;
        }
        write(&File::options().write(true).create_new(is_new).mode(0o777).open(self.draft())?)
    }
}
