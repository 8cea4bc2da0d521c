//! The questions that a build asks of the machine, and their answers.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::{fmt, io};

use glob::Pattern;
use pannier_base::{Fingerprint, Name, SourcePath};
use serde::{Deserialize, Serialize};

/// That nothing is there is an answer like any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Probe {
    /// The [`Contents`] of a file.
    File(SourcePath),
    /// The [`Entry`] at a path.
    Entry(SourcePath),
    /// The names of some of a folder's files.
    Files(SourcePath, Filter),
    /// The names of some of its subfolders.
    Folders(SourcePath, Filter),
    Variable(Name),
    /// Where the `PATH` has a program.
    Tool(Name),
}

impl Probe {
    /// Whether it asks about a package's files, and so has the same answer for ever.
    pub fn is_sealed(self) -> bool {
        match self {
            Self::File(path) | Self::Entry(path) | Self::Files(path, _) | Self::Folders(path, _) => {
                crate::packages::is_sealed(path)
            }
            Self::Variable(_) | Self::Tool(_) => false,
        }
    }

    /// The path whose metadata changes whenever the answer does.
    pub(super) fn stamped(self) -> Option<SourcePath> {
        match self {
            Self::File(path) | Self::Files(path, _) | Self::Folders(path, _) => Some(path),
            Self::Entry(_) | Self::Variable(_) | Self::Tool(_) => None,
        }
    }
}

impl fmt::Display for Probe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) | Self::Entry(path) => write!(f, "{path}"),
            Self::Files(folder, _) | Self::Folders(folder, _) => write!(f, "the folder {folder}"),
            Self::Variable(name) => write!(f, "the variable {name}"),
            Self::Tool(name) => write!(f, "the program {name}"),
        }
    }
}

/// Glob patterns for the names in a folder, with `/` between them. A listing asks only for the names that matter, so
/// that a stray file starts no build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Filter(Name);

impl Filter {
    pub fn new(patterns: &str) -> Self {
        Self(patterns.into())
    }

    pub fn all() -> Self {
        Self::new("*")
    }

    pub fn matcher(self) -> impl Fn(&str) -> bool {
        let patterns: Vec<_> = self.0.split('/').filter_map(|pattern| Pattern::new(pattern).ok()).collect();
        move |name| patterns.iter().any(|pattern| pattern.matches(name))
    }
}

/// A file's bytes, and the part of its mode that version control keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contents {
    pub bytes: Fingerprint,
    pub is_executable: bool,
}

impl Contents {
    pub(super) const ABSENT: Self = Self { bytes: Fingerprint::ABSENT, is_executable: false };

    pub fn of(path: &Path) -> io::Result<Self> {
        let (file, is_executable) = open(path)?;
        let mut bytes = [0; 16];
        blake3::Hasher::new().update_reader(file)?.finalize_xof().fill(&mut bytes);
        Ok(Self { bytes: Fingerprint(bytes), is_executable })
    }

    pub fn fingerprint(self) -> Fingerprint {
        Fingerprint::of(&self)
    }
}

/// Opens a regular file, and says whether it is executable. Reading a pipe or a device may never end.
pub(super) fn open(path: &Path) -> io::Result<(File, bool)> {
    match fs::metadata(path)? {
        found if found.is_file() => Ok((File::open(path)?, found.permissions().mode() & 0o100 != 0)),
        found if found.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        _ => Err(io::Error::other("it is not a regular file")),
    }
}

/// What stands at a path.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Entry {
    /// At the end of any symbolic links.
    pub sort: Sort,
    /// The text of the link, if the path is one.
    pub link: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Sort {
    Absent,
    File,
    Folder,
}

impl Entry {
    pub(super) fn of(path: &Path) -> Self {
        let own = fs::symlink_metadata(path).ok();
        let link = own.as_ref().filter(|own| own.is_symlink()).and_then(|_| fs::read_link(path).ok());
        let sort = match if link.is_some() { fs::metadata(path).ok() } else { own } {
            None => Sort::Absent,
            Some(found) if found.is_dir() => Sort::Folder,
            Some(_) => Sort::File,
        };
        Self { sort, link: link.map(|text| text.to_string_lossy().into_owned()) }
    }
}

/// The entries of a folder, sorted, without pannier's own output and names that are not UTF-8.
#[derive(Default)]
pub(super) struct Listing {
    pub files: Vec<String>,
    pub folders: Vec<String>,
}

impl Listing {
    pub fn of(folder: &Path) -> io::Result<Self> {
        let mut listing = Self::default();
        for entry in fs::read_dir(folder)? {
            let (entry, sort) = entry.and_then(|entry| entry.file_type().map(|sort| (entry, sort)))?;
            let is_folder = sort.is_dir() || (sort.is_symlink() && entry.path().is_dir());
            let name = entry.file_name().into_string().ok().filter(|name| name != crate::OUTPUT_FOLDER);
            if is_folder { &mut listing.folders } else { &mut listing.files }.extend(name);
        }
        listing.files.sort_unstable();
        listing.folders.sort_unstable();
        Ok(listing)
    }
}
