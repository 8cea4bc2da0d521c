//! The folder in which builds of one profile and target leave their files, and the lock that keeps two builds apart.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use pannier_base::{Diagnostic, Platform, SourcePath};
use pannier_middle::Profile;
use tempfile::TempDir;

use super::Observer;
use crate::files::{self, Contents};
use crate::{OUTPUT_FOLDER, error, store};

/// Holds what the editor and the commands that only look need of rules, so that they disturb no build.
const ASIDE: &str = ".aside";

/// Lists the promoted files that `clean` removes, each after its hash.
const PROMOTED: &str = "promoted";

pub struct Folder {
    root: PathBuf,
    /// From the workspace's root.
    pub path: SourcePath,
    pub is_aside: bool,
    observer: Arc<dyn Observer>,
    lock: OnceLock<Result<File, Diagnostic>>,
}

impl Folder {
    pub fn new(
        root: &Path,
        profile: Profile,
        target: Option<Platform>,
        is_aside: bool,
        observer: Arc<dyn Observer>,
    ) -> Self {
        let path = SourcePath::from(OUTPUT_FOLDER).join(if is_aside { ASIDE } else { "" });
        let path = path.join(target.map_or("", Platform::triple));
        let path = path.join(if profile == Profile::Dev { "dev" } else { "release" });
        Self { root: root.to_owned(), path, is_aside, observer, lock: OnceLock::new() }
    }

    /// A file that is no concern of the user's.
    pub fn internal(&self, name: &str) -> SourcePath {
        format!("{}/{}", self.path, crate::out_of_sight(name)).into()
    }

    /// Where a path of the workspace is in the tree that rules work in. An absolute path stays as it is.
    pub fn in_tree(&self, path: SourcePath) -> SourcePath {
        if path.is_absolute() { path } else { self.path.join("_build").join(&path.confined()) }
    }

    /// Takes the lock, until this is dropped. Call it before writing anything here.
    pub fn lock(&self) -> Result<(), Diagnostic> {
        let path = self.root.join(&*self.internal("lock"));
        let unwritable = |cause| error(format!("Cannot write in {}: {cause}.", self.root.join(&*self.path).display()));
        self.lock.get_or_init(|| self.take(&path).map_err(unwritable)).as_ref().map(drop).map_err(Clone::clone)
    }

    fn take(&self, path: &Path) -> io::Result<File> {
        loop {
            let create = || File::options().append(true).create(true).open(path);
            let lock =
                create().or_else(|_| path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| create()))?;
            if let Err(TryLockError::WouldBlock) = lock.try_lock() {
                self.observer.waiting();
                lock.lock()?;
            }
            // `clean` may have removed the file meanwhile.
            if fs::metadata(path).is_ok_and(|now| lock.metadata().is_ok_and(|held| held.ino() == now.ino())) {
                files::remove(&self.root.join(&*self.internal("scratch")))?;
                return Ok(lock);
            }
        }
    }

    /// A new folder, which goes when the result is dropped or, after a kill, with the next build.
    pub fn scratch(&self) -> Result<TempDir, Diagnostic> {
        let all = self.root.join(&*self.internal("scratch"));
        self.lock()?;
        fs::create_dir_all(&all)
            .and_then(|()| tempfile::Builder::new().prefix("s").tempdir_in(&all))
            .map_err(files::unwritable(&all))
    }

    /// Has `clean` remove a promoted file, unless the user has changed it by then.
    pub fn remove_on_clean(&self, file: SourcePath, contents: Contents) -> Result<(), Diagnostic> {
        let (path, line) =
            (self.root.join(&*self.internal(PROMOTED)), format!("{} {file}\n", store::hex(contents.bytes)));
        if fs::read_to_string(&path).is_ok_and(|listed| listed.contains(&line)) {
            return Ok(());
        }
        let append = || File::options().append(true).create(true).open(&path)?.write_all(line.as_bytes());
        append().map_err(files::unwritable(&path))
    }
}

/// Removes all that builds have left in a workspace, once none is running.
pub fn clean(root: &Path, observer: Arc<dyn Observer>) -> Result<(), Diagnostic> {
    let each = [false, true].into_iter().flat_map(|is_aside| [Profile::Dev, Profile::Release].map(|it| (it, is_aside)));
    let each = each.flat_map(|it| Platform::ALL.map(Some).into_iter().chain([None]).map(move |target| (it, target)));
    let folders =
        each.map(|((profile, is_aside), target)| Folder::new(root, profile, target, is_aside, observer.clone()));
    let folders: Vec<_> = folders.filter(|folder| root.join(&*folder.path).is_dir()).collect();
    let remove =
        |path: &Path| files::remove(path).map_err(|cause| error(format!("Cannot remove {}: {cause}.", path.display())));
    for folder in &folders {
        folder.lock()?;
        let listed = fs::read_to_string(root.join(&*folder.internal(PROMOTED))).unwrap_or_default();
        for (hash, file) in listed.lines().filter_map(|line| line.split_once(' ')) {
            if Contents::of(&root.join(file)).is_ok_and(|contents| store::hex(contents.bytes) == hash) {
                remove(&root.join(file))?;
            }
        }
    }
    // A build that waits starts afresh as soon as its folder has gone, so the folder goes in one step.
    let (all, gone) = (root.join(OUTPUT_FOLDER), root.join(format!("{OUTPUT_FOLDER}.removed")));
    remove(&gone)?;
    remove(if fs::rename(&all, &gone).is_ok() { &gone } else { &all })
}
