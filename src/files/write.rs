//! Every write of a whole file.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use pannier_base::Diagnostic;
use rustix::fs::{CWD, RenameFlags, renameat_with};

use crate::{error, exec};

pub fn unwritable(path: &Path) -> impl Fn(io::Error) -> Diagnostic {
    move |cause| error(format!("Cannot write {}: {cause}.", path.display()))
}

/// Replaces one of the user's files, so that a kill or a full disk leaves the old one. A symbolic link is followed, and
/// with no word on `is_executable` the mode stays.
pub fn replace(path: &Path, bytes: &[u8], is_executable: Option<bool>) -> Result<(), Diagnostic> {
    let attempt = || {
        let path = &fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let _writing = exec::while_writing();
        let mut file = AtomicWriteFile::open(path)?;
        file.write_all(bytes)?;
        if let Some(is_executable) = is_executable {
            file.set_permissions(Permissions::from_mode(if is_executable { 0o755 } else { 0o644 }))?;
        }
        file.commit()
    };
    attempt().map_err(unwritable(path))
}

/// Writes one of pannier's own files. Half of one does no harm, since nothing trusts it before its stamp is recorded.
pub fn write(path: &Path, bytes: &[u8], is_executable: bool) -> Result<(), Diagnostic> {
    fill(path, is_executable, |file| file.write_all(bytes)).map_err(unwritable(path))
}

/// Copies one of pannier's own files to another.
pub fn copy(from: &Path, to: &Path) -> io::Result<()> {
    let (mut source, is_executable) = super::probe::open(from)?;
    fill(to, is_executable, |file| io::copy(&mut source, file).map(drop))
}

/// Makes a new file, and never writes into one that a running program or a link may share.
fn fill(path: &Path, is_executable: bool, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let _writing = is_executable.then(exec::while_writing);
    let create =
        || File::options().write(true).create_new(true).mode(if is_executable { 0o777 } else { 0o666 }).open(path);
    let mut file = create().or_else(|_| {
        remove(path)?;
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        create()
    })?;
    write(&mut file)
}

/// Puts one of pannier's own files in the place of another, which goes to `from` if the file system allows. Before it
/// renames a file over another, ext4 starts to write it out, which takes longer than a small build.
pub fn exchange(from: &Path, to: &Path) -> io::Result<()> {
    renameat_with(CWD, from, CWD, to, RenameFlags::EXCHANGE).or_else(|_| fs::rename(from, to))
}

/// Removes a file or a folder, if there is one.
pub fn remove(path: &Path) -> io::Result<()> {
    match fs::symlink_metadata(path) {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}
