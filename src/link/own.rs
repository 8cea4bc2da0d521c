//! Links in this process, by patching a copy of the last program if its map is at hand.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use bytes::Bytes;
use pannier_base::{Diagnostic, Platform};
use pannier_link::{Error, Fit, Map};

use super::{CHOICE, Link};
use crate::files::{self, Stamp};
use crate::{COMPILER_IDENTITY, exec};

/// Flags for the parts of the C library, which every program has.
const C_LIBRARY: &[&str] = &["-pthread", "-lpthread", "-lc", "-lm", "-ldl", "-lrt", "-lutil"];

impl Link<'_> {
    /// Gives `false` if it takes `cc`. With a file for its `map`, the program has room for the next link to patch it.
    pub fn in_process(&self, map: Option<&Path>) -> Result<bool, Diagnostic> {
        let all_flags = |test: fn(&&str) -> bool| self.flags.iter().all(test);
        let names_no_library = all_flags(|flag| C_LIBRARY.contains(flag)) || all_flags(|flag| flag.starts_with("-L"));
        let is_native = self.platform == Platform::X86_64Linux && Platform::HOST == Platform::X86_64Linux;
        if !is_native || !names_no_library || std::env::var_os(CHOICE).is_some() {
            return Ok(false);
        }
        let patched = map.and_then(|map| self.last_map(map)).and_then(|stored| {
            self.write_draft(|draft| {
                let copy = || io::copy(&mut File::open(self.output)?, &mut &*draft);
                let (copied, last) = rayon::join(copy, || postcard::from_bytes::<Map>(&stored));
                copied?;
                last.map_err(io::Error::other)?.patch(&self.inputs, draft)
            })
            .ok()
        });
        let fit = if map.is_some() { Fit::Roomy } else { Fit::Tight };
        let new = match patched.map_or_else(|| self.write_draft(|it| pannier_link::link(&self.inputs, fit, it)), Ok) {
            Ok(new) => new,
            Err(Error::Declined(_)) => return Ok(false),
            Err(Error::Io(cause)) => return Err(files::unwritable(self.output)(cause)),
        };
        self.place_draft()?;
        let store = |map| {
            let stored = postcard::to_stdvec(&(COMPILER_IDENTITY, Stamp::of(self.output), &new));
            files::write(map, &stored.expect("a map is plain data"), false)
        };
        // The draft is now the last program, which takes about as long to remove.
        rayon::join(|| map.map_or(Ok(()), store), || files::remove(&self.draft())).0?;
        Ok(true)
    }

    /// The bytes of the output's map, if nothing has touched the output since.
    fn last_map(&self, path: &Path) -> Option<Bytes> {
        let bytes = Bytes::from(fs::read(path).ok()?);
        let (head, rest) = postcard::take_from_bytes::<(&str, Option<Stamp>)>(&bytes).ok()?;
        (head == (COMPILER_IDENTITY, Some(Stamp::of(self.output)?))).then(|| bytes.slice_ref(rest))
    }

    fn write_draft(&self, write: impl FnOnce(&File) -> Result<Map, Error>) -> Result<Map, Error> {
        let _writing = exec::while_writing();
        files::remove(&self.draft())?;
        write(&File::options().write(true).create_new(true).mode(0o777).open(self.draft())?)
    }
}
