//! A folder that is filled from untrusted names. No write leaves it, whatever the names and the links in it.

use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use crate::{Result, error, unreadable, unwritable};

pub struct Folder(PathBuf);

impl Folder {
    /// Makes the folder if need be.
    pub fn new(path: &Path) -> Result<Self> {
        fs::create_dir_all(path).and_then(|()| fs::canonicalize(path)).map(Self).map_err(unwritable(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Where a name is, if it neither climbs out nor passes through a link. Its last step may be a link.
    pub fn place(&self, name: &Path) -> Result<PathBuf> {
        let mut place = self.0.clone();
        for step in name.components() {
            match step {
                Component::CurDir => {}
                Component::Normal(_) if place.is_symlink() => {
                    return Err(error(format!("The path {} passes through a symbolic link.", name.display())));
                }
                Component::Normal(step) => place.push(step),
                _ => return Err(error(format!("The path {} leads out of the package's folder.", name.display()))),
            }
        }
        Ok(place)
    }

    /// The place of a name, with its folder made and no file or link there.
    pub fn clear(&self, name: &Path) -> Result<PathBuf> {
        let place = self.place(name)?;
        place.parent().map_or(Ok(()), fs::create_dir_all).map_err(unwritable(name))?;
        match fs::remove_file(&place) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(unwritable(name)(cause)),
            _ => Ok(place),
        }
    }

    /// Replaces a file, and gives its size.
    pub fn write(&self, name: &Path, mut bytes: impl Read, is_executable: bool) -> Result<u64> {
        let mode = if is_executable { 0o755 } else { 0o644 };
        let file = File::options().write(true).create_new(true).mode(mode).open(self.clear(name)?);
        file.and_then(|mut file| io::copy(&mut bytes, &mut file)).map_err(unwritable(name))
    }

    /// A file's bytes, and whether it is executable.
    pub fn read(&self, name: &Path) -> Result<(Vec<u8>, bool)> {
        let real = fs::canonicalize(self.place(name)?).map_err(unreadable(name))?;
        if !real.starts_with(&self.0) || !real.is_file() {
            return Err(error(format!("{} is not a file of the package.", name.display())));
        }
        let mode = fs::metadata(&real).map_err(unreadable(name))?.permissions().mode();
        Ok((fs::read(&real).map_err(unreadable(name))?, mode & 0o100 != 0))
    }

    /// The names of all its files, in order.
    pub fn files(&self) -> Vec<PathBuf> {
        let entries = WalkDir::new(&self.0).sort_by_file_name().into_iter().flatten();
        entries
            .filter(|it| it.path().is_file())
            .filter_map(|it| Some(it.path().strip_prefix(&self.0).ok()?.into()))
            .collect()
    }

    /// Removes the links that lead to nothing in the folder, and makes the files read-only.
    pub fn seal(&self) -> Result<()> {
        for entry in WalkDir::new(&self.0) {
            let entry = entry.map_err(|cause| unreadable(&self.0)(cause.into()))?;
            let path = entry.path();
            let stays_inside = || {
                fs::read_link(path).is_ok_and(|text| text.is_relative())
                    && fs::canonicalize(path).is_ok_and(|real| real.starts_with(&self.0))
            };
            let done = match entry.file_type() {
                sort if sort.is_dir() || (sort.is_symlink() && stays_inside()) => Ok(()),
                sort if sort.is_file() => fs::metadata(path).and_then(|found| {
                    fs::set_permissions(path, Permissions::from_mode(found.permissions().mode() & 0o555))
                }),
                _ => fs::remove_file(path),
            };
            done.map_err(unwritable(path))?;
        }
        Ok(())
    }
}
