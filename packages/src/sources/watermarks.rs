//! The marks, such as `%%VERSION%%`, that `dune subst` fills in when a package is built from a git repository.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::Folder;
use crate::Result;
use crate::opam::File;

/// What each mark stands for, by its name.
pub type Watermarks = BTreeMap<String, String>;

const EDGE: &str = "%%";

/// The marks that come from a field of the opam file, with what stands between that field's items.
const FIELDS: [(&str, &str, &str); 7] = [
    ("PKG_MAINTAINER", "maintainer", ", "),
    ("PKG_AUTHORS", "authors", ", "),
    ("PKG_HOMEPAGE", "homepage", " "),
    ("PKG_ISSUES", "bug-reports", " "),
    ("PKG_DOC", "doc", " "),
    ("PKG_LICENSE", "license", ", "),
    ("PKG_REPO", "dev-repo", " "),
];

/// The values of the marks that a commit's files hold. `describe` gives the commit's version, and is asked only if that
/// is among them.
pub fn find(
    folder: &Folder,
    project: &str,
    opam: &File,
    commit: &str,
    describe: impl FnOnce() -> Result<String>,
) -> Result<Watermarks> {
    let mut used = BTreeSet::new();
    for (_, text, _) in marked(folder) {
        used.extend(text.split(EDGE).filter(|it| it.len() < 20).map(str::to_owned));
    }
    let mut all = vec![("NAME", project.to_owned()), ("VCS_COMMIT_ID", commit.to_owned())];
    let stated = FIELDS.iter().filter(|(_, field, _)| opam.field(field).is_some());
    all.extend(stated.map(|&(mark, field, between)| (mark, Vec::from_iter(opam.texts(field)).join(between))));
    if used.contains("VERSION") || used.contains("VERSION_NUM") {
        let version = describe()?;
        all.push(("VERSION_NUM", version.strip_prefix(['v', 'V']).unwrap_or(&version).to_owned()));
        all.push(("VERSION", version));
    }
    Ok(all.into_iter().filter(|(mark, _)| used.contains(*mark)).map(|(mark, it)| (mark.to_owned(), it)).collect())
}

/// Fills in the marks of every text in a folder.
pub fn apply(folder: &Folder, marks: &Watermarks) -> Result<()> {
    if marks.is_empty() {
        return Ok(());
    }
    marked(folder).try_for_each(|(name, text, is_executable)| {
        folder.write(&name, filled(&text, marks).as_bytes(), is_executable).map(drop)
    })
}

/// The texts that may hold a mark, each with its name and whether it is executable.
fn marked(folder: &Folder) -> impl Iterator<Item = (PathBuf, String, bool)> {
    folder.files().into_iter().filter(|name| !folder.path().join(name).is_symlink()).filter_map(|name| {
        let (bytes, is_executable) = folder.read(&name).ok()?;
        let text = String::from_utf8(bytes).ok().filter(|text| text.contains(EDGE))?;
        Some((name, text, is_executable))
    })
}

fn filled(mut rest: &str, marks: &Watermarks) -> String {
    let mut text = String::new();
    while let Some(start) = rest.find(EDGE) {
        let known =
            rest[start + EDGE.len()..].split_once(EDGE).and_then(|(name, after)| Some((marks.get(name)?, after)));
        let (value, after) = known.map_or(("%", &rest[start + 1..]), |(value, after)| (value.as_str(), after));
        text.extend([&rest[..start], value]);
        rest = after;
    }
    text + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_marks_are_filled_and_only_once() {
        let marks = Watermarks::from([("NAME".to_owned(), "%%NAME%%!".to_owned())]);
        assert_eq!(filled("100%% %%%NAME%%%%NAME%% %%OTHER%% %%", &marks), "100%% %%%NAME%%!%%NAME%%! %%OTHER%% %%");
    }
}
