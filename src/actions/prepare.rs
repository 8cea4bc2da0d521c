//! Makes a folder of the tree that rules work in, and clears it of what earlier builds left and a clean one would not have.

use std::fs;

use pannier_base::SourcePath;

use super::Build;
use crate::engine::{Action, Failure};
use crate::files::{self, Stamp};
use crate::workspace::{FOR_PROBES, INSTALLED, PRIVATE};

#[derive(Clone, PartialEq, Eq, Hash)]
struct Prepare(SourcePath);

impl Action<Build> for Prepare {
    type Output = ();

    fn perform(&self, build: &Build) -> Result<(), Failure> {
        let (folder, place) = (self.0, build.files.absolute(build.folder.in_tree(self.0)));
        if !folder.is_empty() && !folder.starts_with("..") {
            build.prepare(folder.parent())?;
        }
        build.folder.lock()?;
        let Ok(entries) = fs::read_dir(&place) else {
            return Ok(files::remove(&place)
                .and_then(|()| fs::create_dir_all(&place))
                .map_err(files::unwritable(&place))?);
        };
        let is_private = folder.split('/').any(|step| [PRIVATE, INSTALLED, FOR_PROBES].contains(&step))
            && !folder.ends_with(&format!("{INSTALLED}/bin"));
        let Some(workspace) = build.workspace().filter(|_| !is_private) else { return Ok(()) };
        let names: Vec<_> = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect();
        for name in workspace.unmade(folder, names, build)? {
            let (copy, source) = (place.join(&name), build.files.absolute(folder.join(&name)));
            let is_current = match (Stamp::of(&source), Stamp::of(&copy)) {
                _ if copy.is_dir() => source.is_dir(),
                (Some(source), Some(copy)) => source.is_older_than(copy),
                _ => false,
            };
            if !is_current {
                files::remove(&copy).map_err(files::unwritable(&copy))?;
            }
        }
        Ok(())
    }
}

impl Build {
    pub(super) fn prepare(&self, folder: SourcePath) -> Result<(), Failure> {
        if folder.is_absolute() { Ok(()) } else { self.need(&Prepare(folder)).copied() }
    }
}
