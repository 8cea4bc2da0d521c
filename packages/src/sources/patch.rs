//! Applies a patch in the unified format to a package's folder, as `patch -p1` does.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use diffy::patch_set::{FileMode, FileOperation, ParseOptions, PatchSet};
use diffy::{Hunk, Line};

use super::Folder;
use crate::{Result, error};

/// How many lines of context may differ, at each end of a hunk.
const MAX_FUZZ: usize = 2;

pub fn apply(folder: &Folder, patch: &[u8]) -> Result<()> {
    // A patch that was saved with CRLF has it on its headers too.
    let is_crlf = lines(patch).iter().any(|line| line.starts_with(b"+++ ") && line.ends_with(b"\r\n"));
    let plain =
        |line: &&[u8]| line.strip_suffix(b"\r\n").filter(|_| is_crlf).map_or(line.to_vec(), |it| [it, b"\n"].concat());
    let patch: Vec<u8> = lines(patch).iter().flat_map(plain).collect();
    let is_git = lines(&patch).iter().any(|line| line.starts_with(b"diff --git "));
    for part in PatchSet::parse_bytes(&patch, if is_git { ParseOptions::gitdiff() } else { ParseOptions::unidiff() }) {
        let part = part.map_err(|fault| error(format!("It is not a patch in the unified format: {fault}.")))?;
        let hunks =
            part.patch().as_text().ok_or_else(|| error("It changes a binary file, which is unsupported."))?.hunks();
        let exists = |name: &Path| folder.place(name).is_ok_and(|place| place.is_file());
        let (from, to, keeps_original) = match part.operation() {
            FileOperation::Create(name) => (None, Some(stripped(name)), false),
            FileOperation::Delete(name) => (Some(stripped(name)), None, false),
            FileOperation::Modify { original, modified } => {
                let existing = [stripped(modified), stripped(original)].into_iter().find(|name| exists(name));
                (existing, existing.or(Some(stripped(modified))), true)
            }
            FileOperation::Rename { from, to } => (Some(path(from)), Some(path(to)), false),
            FileOperation::Copy { from, to } => (Some(path(from)), Some(path(to)), true),
        };
        let (old, was_executable) = from.map(|name| folder.read(name)).transpose()?.unwrap_or_default();
        let name = to.or(from).unwrap_or(Path::new(""));
        folder.place(name)?;
        let new = patched(&old, hunks)
            .map_err(|number| error(format!("Its hunk {number} does not fit {}.", name.display())))?;
        from.filter(|_| !keeps_original).map(|name| folder.clear(name)).transpose()?;
        let is_executable = part.new_mode().map_or(was_executable, |mode| *mode == FileMode::Executable);
        to.map(|name| folder.write(name, &*new, is_executable)).transpose()?;
    }
    Ok(())
}

fn path(name: &[u8]) -> &Path {
    OsStr::from_bytes(name).as_ref()
}

/// A name without its first step.
fn stripped(name: &[u8]) -> &Path {
    let mut steps = path(name).components();
    if steps.clone().count() > 1 { steps.next().map_or(path(name), |_| steps.as_path()) } else { path(name) }
}

fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split_inclusive(|&byte| byte == b'\n').collect()
}

/// Gives the number of the first hunk that has no place. The library's own way to apply one allows no fuzz, which
/// published patches rely on.
fn patched(text: &[u8], hunks: &[Hunk<[u8]>]) -> Result<Vec<u8>, usize> {
    let (old, mut new, mut done) = (lines(text), Vec::new(), 0);
    for (index, hunk) in hunks.iter().enumerate() {
        let (start, changes) = (0..=MAX_FUZZ).find_map(|fuzz| place(&old, done, hunk, fuzz)).ok_or(index + 1)?;
        new.extend(old[done..start].concat());
        done = start;
        for change in changes {
            match change {
                Line::Context(_) => new.extend(old[done]),
                Line::Insert(line) => new.extend(*line),
                Line::Delete(_) => {}
            }
            done += usize::from(!matches!(change, Line::Insert(_)));
        }
    }
    Ok([new, old[done..].concat()].concat())
}

/// The line, from `first` on and nearest to where the hunk says, at which it fits without `fuzz` lines at each end.
fn place<'h>(old: &[&[u8]], first: usize, hunk: &'h Hunk<[u8]>, fuzz: usize) -> Option<(usize, &'h [Line<'h, [u8]>])> {
    let (all, is_context) = (hunk.lines(), |line: &&Line<[u8]>| matches!(line, Line::Context(_)));
    let before = all.iter().take(fuzz).take_while(is_context).count();
    let after = all[before..].iter().rev().take(fuzz).take_while(is_context).count();
    let changes = &all[before..all.len() - after];
    let text =
        |line: &Line<'h, [u8]>| if let Line::Context(text) | Line::Delete(text) = line { Some(*text) } else { None };
    let expected: Vec<_> = changes.iter().filter_map(text).map(<[u8]>::trim_ascii_end).collect();
    let fits = |&start: &usize| old[start..].iter().zip(&expected).all(|(line, it)| line.trim_ascii_end() == *it);
    let stated = (hunk.old_range().start() + before).saturating_sub(usize::from(!hunk.old_range().is_empty()));
    let start = (first..=old.len().checked_sub(expected.len())?).filter(fits).min_by_key(|it| it.abs_diff(stated))?;
    Some((start, changes))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What a patch makes of a folder with one file `a`.
    fn check(text: &str, patch: &str) -> String {
        let scratch = tempfile::tempdir().unwrap();
        let folder = Folder::new(&scratch.path().join("package")).unwrap();
        folder.write("a".as_ref(), text.as_bytes(), false).unwrap();
        let shown = |name: &std::path::PathBuf| {
            format!("{}: {}", name.display(), String::from_utf8_lossy(&folder.read(name).unwrap().0))
        };
        apply(&folder, patch.as_bytes())
            .map_or_else(|error| error.message, |()| folder.files().iter().map(shown).collect())
    }

    const CHANGE: &str = "--- x/a\n+++ y/a\n@@ -1,3 +1,3 @@\n 1\n-2\n+two\n 3\n";

    #[test]
    fn a_hunk_may_have_moved_and_lost_some_context() {
        assert_eq!(check("0\n0\n1\n2\n3\n", CHANGE), "a: 0\n0\n1\ntwo\n3\n");
        assert_eq!(check("one\n2\n3\n", &CHANGE.replace('\n', "\r\n")), "a: one\ntwo\n3\n");
        assert_eq!(check("1\n3\n", CHANGE), "Its hunk 1 does not fit a.");
    }

    #[test]
    fn files_come_and_go() {
        let patch = "--- /dev/null\n+++ b/new/b\n@@ -0,0 +1 @@\n+b\n--- a/a\n+++ /dev/null\n@@ -1 +0,0 @@\n-1\n";
        assert_eq!(check("1\n", patch), "new/b: b\n");
        assert_eq!(check("1\n", "diff --git a/a b/c\nsimilarity index 100%\nrename from a\nrename to c\n"), "c: 1\n");
    }

    #[test]
    fn a_patch_stays_in_its_folder() {
        let patch = "--- /dev/null\n+++ b/../b\n@@ -0,0 +1 @@\n+b\n";
        assert_eq!(check("", patch), "The path ../b leads out of the package's folder.");
    }
}
