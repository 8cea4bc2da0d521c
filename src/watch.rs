//! Waits for a build's inputs to change.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;

use notify::{RecursiveMode, Watcher};
use pannier_base::Diagnostic;

use crate::files::{Files, Kind, Observations};

/// An editor saves in several steps. A change counts once no event has come for this long.
const QUIET: Duration = Duration::from_millis(15);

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
        // A path that does not exist yet is watched through the nearest folder that does.
        let mut folders = BTreeSet::new();
        for ((path, kind), _) in observations {
            let path = root.join(path.as_str());
            let mut candidates = path.ancestors().skip(usize::from(*kind == Kind::File));
            folders.extend(candidates.find(|folder| folder.is_dir()).map(Path::to_owned));
        }
        for folder in folders {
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
