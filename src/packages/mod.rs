//! Gets the packages that a workspace declares: chooses them, downloads them, and lays each out in a folder of the cache.
//!
//! A package's folder is named after all that decides its contents, and never changes. A workspace sees those folders
//! through one link, so that their paths, and with them the keys of what is compiled, are the same in every workspace.

mod commands;
mod git;
mod locking;
mod prepare;
mod repositories;
mod supply;
mod surroundings;
mod tree;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, SystemTime};

use pannier_base::{Diagnostic, SourcePath};
use pannier_packages::opam::Machine;
use pannier_packages::repository::Index;
use pannier_packages::sources::{Archive, Client, Downloads, Source, local_path};
use rayon::prelude::*;
use serde::Serialize;
use tempfile::TempDir;

pub use self::commands::{Addition, Command, Place};
pub use self::supply::{Extent, Supply, Tests};
pub use self::surroundings::{VARIABLES, describing, environment};
use crate::actions::Observer;
use crate::error;
use crate::files::{self, Files};
use crate::workspace::dune;

/// The link, in a workspace, to the cache's folder of packages.
pub const FOLDER: &str = "_pannier/packages";

/// The folder, in the cache, of the programs that pannier builds from packages for its own use.
pub const TOOLS: &str = "tools";

/// The folder, in a workspace, of the downloads that it keeps itself.
const VENDORED: &str = "pannier.vendor";

/// How many packages are downloaded or unpacked at once.
const AT_ONCE: usize = 8;

/// A temporary file of this age belongs to a process that was killed.
const ABANDONED: Duration = Duration::from_secs(24 * 3600);

/// What no build has used for this long is removed when the cache is trimmed.
const UNUSED: Duration = Duration::from_secs(30 * 24 * 3600);

type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// What a command may not do.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Policy {
    /// Change the lock file.
    pub is_locked: bool,
    /// Connect to anything.
    pub is_offline: bool,
}

impl Policy {
    /// For an editor, and for whatever else must do nothing unasked.
    pub const FROZEN: Self = Self { is_locked: true, is_offline: true };
}

/// The folder of the package that a path lies in.
pub fn home(path: SourcePath) -> Option<SourcePath> {
    let name = path.strip_prefix(FOLDER)?.strip_prefix('/')?.split('/').next().filter(|it| !it.starts_with('.'))?;
    Some(path[..FOLDER.len() + 1 + name.len()].into())
}

/// Whether what stands at a path is part of a package, and so never changes.
pub fn is_sealed(path: SourcePath) -> bool {
    home(path).is_some() && (!path.contains("..") || home(SourcePath::default().join(&path)).is_some())
}

/// All that getting packages for one workspace takes.
pub struct Fetcher<'a> {
    files: &'a Files,
    cache: PathBuf,
    policy: Policy,
    machine: Machine,
    downloads: Downloads,
    observer: &'a dyn Observer,
    index: OnceLock<Result<Index>>,
}

impl<'a> Fetcher<'a> {
    pub fn new(
        files: &'a Files,
        cache: &Path,
        policy: Policy,
        platform: crate::Platform,
        observer: &'a dyn Observer,
    ) -> Self {
        let cache = std::path::absolute(cache).unwrap_or_else(|_| cache.to_owned());
        let release = fs::read_to_string("/etc/os-release").unwrap_or_default();
        let [distribution, family, version] =
            ["os_distribution", "os_family", "os_version"].map(|entry| dune::of_system(entry, &release));
        let (folder, vendored) = (cache.join("downloads"), files.root().join(VENDORED));
        let downloads = Downloads { client: Client::new(policy.is_offline), folder, vendored };
        let machine = Machine { platform, distribution, family, version };
        Self { files, cache, policy, machine, downloads, observer, index: Default::default() }
    }

    fn say(&self, line: &str) {
        self.observer.printed(format!("{line}\n").as_bytes());
    }

    /// An address in which a relative path starts at the workspace's root.
    fn anchored(&self, address: &str) -> String {
        local_path(address).map_or(address.to_owned(), |path| self.files.root().join(path).display().to_string())
    }

    /// The checked file of an archive or a commit, or a folder itself, with the source as a lock file has it.
    fn obtain(&self, source: &Source, mirrors: &[String]) -> Result<(PathBuf, Source)> {
        match source {
            Source::Folder { path } => Ok((self.files.root().join(path), source.clone())),
            Source::Archive(archive) => {
                if let Some(path) = local_path(&archive.url).filter(|path| self.files.root().join(path).is_dir())
                    && archive.checksums.is_empty()
                {
                    return self.obtain(&Source::Folder { path: path.to_owned() }, mirrors);
                }
                let wanted = Archive { url: self.anchored(&archive.url), ..archive.clone() };
                let progress = |address: &str| self.say(&format!("Downloading {address}"));
                let (path, checksums) = self.downloads.get(&wanted, mirrors, &progress)?;
                touch(&self.downloads.folder.join(path.file_name().unwrap_or_default()));
                Ok((path, Source::Archive(Archive { checksums, ..archive.clone() })))
            }
            Source::Git(wanted) => self.commit(wanted).map(|(path, git)| (path, Source::Git(git))),
        }
    }

    fn scratch(&self, part: &str) -> Result<TempDir> {
        scratch_in(&self.cache.join(part))
    }
}

/// A new folder, which goes when it is dropped or, after a kill, a day later.
fn scratch_in(folder: &Path) -> Result<TempDir> {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_old = || Some(entry.metadata().ok()?.modified().ok()?.elapsed().ok()? > ABANDONED);
        if entry.file_name().as_encoded_bytes().starts_with(b".tmp") && is_old() == Some(true) {
            let _ = files::remove(&entry.path());
        }
    }
    let made = fs::create_dir_all(folder).and_then(|()| tempfile::tempdir_in(std::path::absolute(folder)?));
    made.map_err(files::unwritable(folder))
}

/// Marks a download or a folder of the cache as in use, if it is there.
pub fn touch(path: &Path) -> bool {
    let Ok(file) = fs::File::open(path) else { return false };
    if age(&file).is_some_and(|age| age > ABANDONED) {
        let _ = file.set_modified(SystemTime::now());
    }
    true
}

fn age(file: &fs::File) -> Option<Duration> {
    file.metadata().ok()?.modified().ok()?.elapsed().ok()
}

/// Removes the downloads, the packages, the lists of them and the tools that have not been used for long.
pub fn trim(cache: &Path) {
    for folder in ["downloads", "packages", "repositories", TOOLS].map(|part| cache.join(part)) {
        let all = fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path());
        for path in all.filter(|path| fs::File::open(path).is_ok_and(|file| age(&file).is_some_and(|age| age > UNUSED)))
        {
            // It goes in one step, so that no build finds half of it.
            let _ = scratch_in(&folder).map(|bin| fs::rename(path, bin.path().join("old")));
        }
    }
}

/// Does some work on each item, several at once. Of the errors, it gives that of the first item.
fn each<Item: Send, T: Send>(items: Vec<Item>, work: impl Fn(Item) -> Result<T> + Send + Sync) -> Result<Vec<T>> {
    if items.len() <= 1 {
        return items.into_iter().map(work).collect();
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(AT_ONCE).stack_size(crate::engine::STACK_SIZE).build();
    let pool = pool.map_err(|cause| error(format!("Cannot start the threads that get packages: {cause}.")))?;
    pool.install(|| items.into_par_iter().with_max_len(1).map(work).collect::<Vec<_>>()).into_iter().collect()
}

/// Puts a sentence in front of an error's message.
fn within(context: String) -> impl Fn(Diagnostic) -> Diagnostic {
    move |error| Diagnostic { message: format!("{context}\n{}", error.message), ..error }
}
