//! Paths of files and folders, interned so that every span can hold one.

use std::fmt;
use std::ops::Deref;

use serde::{Deserialize, Serialize};

use crate::Name;

/// A path from the workspace's root, which is the empty path, or an absolute one. Outside a workspace it is as the
/// user wrote it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SourcePath(Name);

impl SourcePath {
    pub fn as_str(self) -> &'static str {
        self.0.as_str()
    }

    pub fn is_absolute(self) -> bool {
        self.starts_with('/')
    }

    /// `relative` as seen from this folder, with `.` and `..` resolved by their spelling.
    #[must_use]
    pub fn join(self, relative: &str) -> Self {
        let start = if relative.starts_with('/') { "" } else { self.as_str() };
        let mut steps = Vec::new();
        for step in start.split('/').chain(relative.split('/')) {
            match step {
                "" | "." => {}
                ".." if steps.last().is_some_and(|last| *last != "..") => drop(steps.pop()),
                _ => steps.push(step),
            }
        }
        let root = if self.is_absolute() || relative.starts_with('/') { "/" } else { "" };
        format!("{root}{}", steps.join("/")).into()
    }

    #[must_use]
    pub fn parent(self) -> Self {
        self.join("..")
    }

    /// The last step.
    pub fn file_name(self) -> &'static str {
        self.as_str().rsplit('/').next().unwrap_or_default()
    }

    /// The last step before its last dot, and after it.
    pub fn stem_and_extension(self) -> (&'static str, &'static str) {
        self.file_name().rsplit_once('.').unwrap_or((self.file_name(), ""))
    }

    /// The rest of this path after `folder`, if it is that folder or lies inside it.
    pub fn within(self, folder: Self) -> Option<&'static str> {
        match self.as_str().strip_prefix(folder.as_str())? {
            rest if folder.is_empty() => (!self.is_absolute() && self.steps().next() != Some("..")).then_some(rest),
            "" => Some(""),
            rest => rest.strip_prefix('/'),
        }
    }

    /// The way to this path from `folder`.
    pub fn seen_from(self, folder: Self) -> String {
        if self.is_absolute() {
            return self.to_string();
        }
        let shared = folder.steps().zip(self.steps()).take_while(|(one, other)| one == other).count();
        let way: Vec<_> = folder.steps().skip(shared).map(|_| "..").chain(self.steps().skip(shared)).collect();
        if way.is_empty() { ".".to_owned() } else { way.join("/") }
    }

    /// A relative path like this one that cannot lead out of a folder that it is joined to.
    pub fn confined(self) -> String {
        let steps = self.split('/').map(|step| if matches!(step, ".." | "." | "") { "_" } else { step });
        if self.is_empty() { String::new() } else { steps.collect::<Vec<_>>().join("/") }
    }

    fn steps(self) -> impl Iterator<Item = &'static str> {
        self.as_str().split('/').filter(|step| !step.is_empty())
    }
}

impl From<&str> for SourcePath {
    fn from(path: &str) -> Self {
        Self(Name::from(path))
    }
}

impl From<String> for SourcePath {
    fn from(path: String) -> Self {
        Self(Name::from(&path))
    }
}

impl Deref for SourcePath {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl fmt::Display for SourcePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self)
    }
}

impl fmt::Debug for SourcePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path(text: &str) -> SourcePath {
        text.into()
    }

    #[test]
    fn paths_are_joined_by_their_spelling() {
        assert_eq!(path("").join("."), path(""));
        assert_eq!(path("a/b").join("../c/./d/"), path("a/c/d"));
        assert_eq!(path("..").join("../x"), path("../../x"));
        assert_eq!(path("a").join("/b/../c"), path("/c"));
    }

    #[test]
    fn a_path_is_seen_from_a_folder() {
        assert_eq!(path("a/b/c").seen_from(path("a/d")), "../b/c");
        assert_eq!(path("a").seen_from(path("a")), ".");
        assert_eq!(["a/b", "ab", "a"].map(|it| path(it).within(path("a"))), [Some("b"), None, Some("")]);
        assert_eq!(path("../a").within(path("")), None);
    }
}
