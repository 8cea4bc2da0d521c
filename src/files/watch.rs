//! Waits for a build's inputs to change.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, fs};

use notify::{RecursiveMode, Watcher};
use pannier_base::Diagnostic;

use super::{Files, Observations, Probe};

/// An editor saves in several steps. A change counts once no event has come for this long.
const QUIET: Duration = Duration::from_millis(15);

/// Of symbolic links, as in Linux.
const LONGEST_CHAIN: usize = 40;

/// Returns once something that was observed is no longer so, which may be at once.
pub fn until_changed(root: &Path, observations: &Observations) -> Result<(), Diagnostic> {
    let failure = |error: notify::Error| crate::error(format!("Cannot watch for changes: {error}."));
    let (sender, events) = mpsc::channel();
    let forward = move |event: notify::Result<notify::Event>| {
        if !event.is_ok_and(|event| event.kind.is_access()) {
            let _ = sender.send(());
        }
    };
    let mut watcher = notify::recommended_watcher(forward).map_err(failure)?;
    loop {
        for folder in BTreeSet::from_iter(observations.iter().flat_map(|&(probe, _)| folders(root, probe))) {
            match watcher.watch(&folder, RecursiveMode::NonRecursive) {
                Err(error) if folder.exists() => return Err(failure(error)),
                _ => {}
            }
        }
        if !Files::new(root, observations).are_unchanged() {
            return Ok(());
        }
        events.recv().map_err(|_| crate::error("The watcher has stopped."))?;
        while events.recv_timeout(QUIET).is_ok() {}
    }
}

/// The folders in which something happens when a probe's answer changes. A path that does not exist yet is watched
/// through the nearest folder that does, and a symbolic link at both its ends.
fn folders(root: &Path, probe: Probe) -> Vec<PathBuf> {
    let (path, is_folder) = match probe {
        Probe::File(path) | Probe::Entry(path) => (root.join(&*path), false),
        Probe::Files(path, _) | Probe::Folders(path, _) => (root.join(&*path), true),
        Probe::Tool(_) => {
            return env::split_paths(&env::var_os("PATH").unwrap_or_default()).filter(|it| it.is_dir()).collect();
        }
        Probe::Variable(_) => return Vec::new(),
    };
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let nearest = |path: PathBuf| {
        path.ancestors().skip(usize::from(!is_folder)).find(|folder| folder.is_dir()).map(Path::to_owned)
    };
    std::iter::successors(Some(path), follow).take(LONGEST_CHAIN).filter_map(nearest).collect()
}
