//! opam repositories on disk. A package's files are read only when something asks about it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use pannier_base::SourcePath;

use crate::opam::{File, Release, Version};
use crate::{Result, error, is_package_name, unreadable};

/// The size of the largest opam file that is read.
const MAX_FILE_SIZE: u64 = 4 << 20;

/// Where a release of some repository is.
#[derive(Clone, Debug)]
pub struct Listing {
    pub version: Version,
    folder: PathBuf,
}

/// The newest dune port of a version, such as `1.14+dune2` for `1.14`.
pub fn port_among<'a>(listings: &'a [Listing], version: &Version) -> Option<&'a Listing> {
    listings.iter().rfind(|listing| {
        let rest = listing.version.as_str().strip_prefix(version.as_str()).and_then(|it| it.strip_prefix("+dune"));
        rest.is_some_and(|rest| rest.bytes().all(|it| it.is_ascii_digit()))
    })
}

impl Listing {
    pub fn read(&self, name: &str) -> Result<Release> {
        let file = read_file(&self.folder.join("opam"))?;
        Ok(Release { name: name.to_owned(), version: self.version.clone(), file, folder: Some(self.folder.clone()) })
    }
}

fn read_file(path: &Path) -> Result<File> {
    let mut bytes = Vec::new();
    let read = fs::File::open(path).and_then(|file| file.take(MAX_FILE_SIZE + 1).read_to_end(&mut bytes));
    if read.map_err(unreadable(path))? as u64 > MAX_FILE_SIZE {
        return Err(error(format!("{} is larger than {} MiB.", path.display(), MAX_FILE_SIZE >> 20)));
    }
    File::parse(SourcePath::from(&*path.to_string_lossy()), &bytes)
}

/// Several repositories as one. Of two that have a release, the first decides what it is.
#[derive(Clone, Debug, Default)]
pub struct Index {
    folders: Vec<PathBuf>,
    /// The addresses under which the repositories keep copies of archives, by their checksums.
    pub mirrors: Vec<String>,
}

fn names_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    fs::read_dir(folder).into_iter().flatten().filter_map(|entry| entry.ok()?.file_name().into_string().ok())
}

impl Index {
    /// Adds the repository in a folder. `address` is where it is served, if anywhere.
    pub fn add(&mut self, folder: &Path, address: Option<&str>) -> Result<()> {
        let description = folder.join("repo");
        if description.is_file() {
            let whole = |mirror: &str| match mirror.contains("://") {
                true => Some(mirror.to_owned()),
                false => Some(format!("{}/{mirror}", address?.trim_end_matches('/'))),
            };
            self.mirrors.extend(read_file(&description)?.texts("archive-mirrors").filter_map(whole));
        } else if !folder.join("packages").is_dir() {
            return Err(error(format!("There is no opam repository in {}.", folder.display()))
                .note("A repository has a file repo and a folder packages."));
        }
        self.folders.push(folder.join("packages"));
        Ok(())
    }

    pub fn names(&self) -> BTreeSet<String> {
        self.folders.iter().flat_map(|folder| names_in(folder)).filter(|name| is_package_name(name)).collect()
    }

    /// The releases of a package, oldest first.
    pub fn releases(&self, name: &str) -> Vec<Listing> {
        let mut found = BTreeMap::new();
        for folder in self.folders.iter().filter(|_| is_package_name(name)).map(|folder| folder.join(name)) {
            for entry in names_in(&folder).collect::<BTreeSet<_>>() {
                let version = entry.strip_prefix(name).and_then(|rest| rest.strip_prefix('.')).map(Version::from);
                if let Some(version) = version.filter(Version::is_valid) {
                    found.entry(version).or_insert_with(|| folder.join(&entry));
                }
            }
        }
        found.into_iter().map(|(version, folder)| Listing { version, folder }).collect()
    }

    /// The port of a release, if it may need one.
    pub fn port(&self, release: &Release) -> Option<Listing> {
        port_among(&self.releases(&release.name), &release.version).filter(|_| release.may_need_port()).cloned()
    }

    /// The package that most likely has a library or a program. Libraries are named after their packages, more or less.
    pub fn package_for(&self, library: &str) -> Option<String> {
        let plain = |name: &str| name.to_lowercase().replace('_', "-");
        let (names, stem) = (self.names(), library.split('.').next()?);
        let spellings = [plain(stem), format!("ocaml-{}", plain(stem)), format!("ocaml{}", plain(stem))];
        let alike = || spellings.iter().find_map(|spelling| names.iter().find(|name| plain(name) == *spelling));
        names.get(stem).or_else(alike).cloned()
    }
}
