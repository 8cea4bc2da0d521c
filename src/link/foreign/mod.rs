//! The C files and Rust crates behind a program's `external` declarations.
//!
//! Their compilers say which files they read. A [`Record`] beside each output keeps that list, so that neither starts
//! again until one of those files changes.

mod c;
mod rust;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use pannier_base::{Diagnostic, Fingerprint, Name, Span};
use pannier_middle::Profile;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use self::c::FLAGS as C_FLAGS;
use crate::files::{self, Bytes, Files, Stamp};
use crate::workspace::{Target, Word};
use crate::{BUNDLE_IDENTITY, error};

/// An object file or a static library.
pub struct Product {
    pub path: PathBuf,
    /// Changes whenever the file may have.
    pub key: Fingerprint,
    /// What the linker needs after it.
    pub link_flags: Vec<String>,
}

/// Where foreign code is built.
struct Workshop<'a> {
    files: &'a Files,
    folder: PathBuf,
}

/// Builds the foreign code of the targets that make up the program `name`, in `folder`.
pub fn build(
    files: &Files,
    folder: PathBuf,
    profile: Profile,
    name: Name,
    targets: &[&Target],
) -> Result<Vec<Product>, Diagnostic> {
    let workshop = Workshop { files, folder };
    let (mut c_sources, mut crates) = (Vec::new(), Vec::new());
    for &target in targets {
        let place = workshop.unpack(target)?;
        let placed = |word: &Word| Word { text: place(word.text), ..*word };
        let (folder, flags) = (place(target.folder), &target.foreign.c_flags[..]);
        c_sources.extend(target.foreign.c_sources.iter().map(|word| c::Source { file: placed(word), folder, flags }));
        crates.extend(target.foreign.crates.iter().map(placed));
    }
    let objects: Vec<_> = c_sources.par_iter().map(|source| c::compile(&workshop, source)).collect();
    let library = (!crates.is_empty()).then(|| rust::build(&workshop, profile, name, &crates));
    objects.into_iter().chain(library).collect()
}

/// The files that a `.pack` must carry for a library's foreign code: its C files, the headers under its folder and
/// theirs, and its crates' folders.
pub fn carried_files(files: &Files, library: &Target) -> Result<BTreeMap<Name, Bytes>, Diagnostic> {
    let foreign = &library.foreign;
    if !foreign.carried.is_empty() {
        return Ok(foreign.carried.clone());
    }
    let mut paths = Vec::new();
    for source in &foreign.c_sources {
        for folder in [library.folder, files::join(&source.text, "..")] {
            paths.extend(files_under(files, folder)?.into_iter().filter(|path| path.ends_with(".h")));
        }
        paths.push(source.text);
    }
    for folder in &foreign.crates {
        paths.extend(files_under(files, folder.text)?);
    }
    let read = |path| Ok((path, files.read_file(path).map_err(|found| files::unreadable(path, &found))?));
    paths.into_iter().map(read).collect()
}

/// Every file at any depth, apart from what cargo and dune have built.
fn files_under(files: &Files, folder: Name) -> Result<Vec<Name>, Diagnostic> {
    let (mut found, mut unlisted) = (Vec::new(), vec![folder]);
    while let Some(folder) = unlisted.pop() {
        let listing = files.list(folder).map_err(|found| files::unreadable(folder, &found))?;
        found.extend(listing.files.iter().map(|name| files::join(&folder, name)));
        let sources = listing.folders.iter().filter(|name| !matches!(name.as_str(), "target" | "_build"));
        unlisted.extend(sources.map(|name| files::join(&folder, name)));
    }
    Ok(found)
}

/// What an output was last made from.
#[derive(Serialize, Deserialize)]
struct Record {
    key: Fingerprint,
    /// The output's, just after.
    stamp: Option<Stamp>,
    made: Made,
}

/// What a compiler reports.
#[derive(Serialize, Deserialize)]
struct Made {
    inputs: Vec<Name>,
    link_flags: Vec<String>,
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> Diagnostic {
    move |found| error(format!("Cannot write {}: {found}.", path.display()))
}

impl Workshop<'_> {
    /// A path as builds name it: from the workspace's root if it lies there.
    fn name(&self, path: &Path) -> Name {
        files::join("", &path.strip_prefix(self.files.root()).unwrap_or(path).to_string_lossy())
    }

    /// Leaves a file that already holds `bytes` untouched, since cargo goes by modification times. Another thread may
    /// be reading it, so it is replaced whole.
    fn write(&self, path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
        if fs::read(path).is_ok_and(|old| old == bytes) {
            return Ok(());
        }
        let replace = || {
            let folder = path.parent().unwrap_or(&self.folder);
            fs::create_dir_all(folder)?;
            let temporary = tempfile::NamedTempFile::new_in(folder)?;
            fs::write(&temporary, bytes)?;
            temporary.persist(path).map(drop).map_err(io::Error::from)
        };
        replace().map_err(unwritable(path))
    }

    /// Writes out the files that a target carries, if it has any, and gives the map from its paths to theirs.
    fn unpack(&self, target: &Target) -> Result<impl Fn(Name) -> Name + use<>, Diagnostic> {
        let carried = &target.foreign.carried;
        let contents: Vec<_> = carried.iter().map(|(path, bytes)| (path, Fingerprint::of_bytes(bytes))).collect();
        let base = (!carried.is_empty()).then(|| self.name(&self.folder.join(short_hash(&contents))));
        let place = move |path: Name| base.map_or(path, |base| files::join(&base, &files::confined(&path)));
        for (&path, bytes) in carried {
            self.write(&self.files.absolute(place(path)), bytes)?;
        }
        Ok(place)
    }

    /// Calls `make`, unless `output` was made with these `settings` from inputs that have not changed.
    fn refresh(
        &self,
        output: PathBuf,
        settings: &impl Serialize,
        make: impl FnOnce(&Path) -> Result<Made, Diagnostic>,
    ) -> Result<Product, Diagnostic> {
        let key = |made: &Made| {
            let contents: Vec<_> = made.inputs.iter().map(|&input| self.files.fingerprint_file(input).ok()).collect();
            Fingerprint::of(&(BUNDLE_IDENTITY, settings, &made.inputs, contents))
        };
        // Programs are linked in parallel, and may share the output.
        let path = output.with_extension("record");
        let open = || {
            fs::create_dir_all(output.parent().unwrap_or(&self.folder))?;
            let lock = File::options().create(true).append(true).open(&path)?;
            lock.lock().map(|()| lock)
        };
        let _lock = open().map_err(unwritable(&path))?;

        let last = fs::read(&path).ok().and_then(|bytes| postcard::from_bytes::<Record>(&bytes).ok());
        let record = match last
            .filter(|last| last.stamp.is_some() && last.stamp == Stamp::of(&output) && last.key == key(&last.made))
        {
            Some(record) => record,
            None => {
                fs::write(&path, "").map_err(unwritable(&path))?;
                let made = make(&output)?;
                let record = Record { key: key(&made), stamp: Stamp::of(&output), made };
                fs::write(&path, postcard::to_stdvec(&record).unwrap_or_default()).map_err(unwritable(&path))?;
                record
            }
        };
        Ok(Product { path: output, key: record.key, link_flags: record.made.link_flags })
    }

    /// The prerequisites in a dependency file of `make`'s syntax.
    fn prerequisites(&self, file: &Path) -> Result<Vec<Name>, Diagnostic> {
        let text = fs::read_to_string(file).map_err(|found| files::unreadable(self.name(file), &found))?;
        Ok(prerequisites(&text).iter().map(|path| self.name(path.as_ref())).collect())
    }

    /// Runs a compiler at the workspace's root. `subject` is what it compiles, and `span` where that is asked for.
    fn run(&self, command: &mut Command, subject: &str, span: Span) -> Result<std::process::Output, Diagnostic> {
        let program = command.get_program().to_string_lossy().into_owned();
        command.current_dir(self.files.root()).stdin(Stdio::null()).output().map_err(|found| {
            Diagnostic::error(
                span,
                format!("Compiling {subject} needs the program {program}, which did not start: {found}."),
            )
            .note("Install it, and see that it is on the PATH.")
        })
    }
}

fn short_hash(value: &impl Serialize) -> String {
    crate::store::hex(Fingerprint::of(value))[..16].to_owned()
}

fn prerequisites(rule: &str) -> Vec<String> {
    let joined = rule.replace("\\\n", " ");
    let (_, list) = joined.lines().next().and_then(|line| line.split_once(": ")).unwrap_or_default();
    let unescape = |path: &str| path.replace('\0', " ").replace("\\#", "#").replace("$$", "$");
    list.replace("\\ ", "\0").split_whitespace().map(unescape).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn reads_continued_and_escaped_prerequisites() {
        let rule = "a\\ b.o: my\\ lib/a.c x$$.h \\\n  y\\#.h\n\nx$$.h:\n";
        assert_eq!(super::prerequisites(rule), ["my lib/a.c", "x$.h", "y#.h"]);
    }
}
