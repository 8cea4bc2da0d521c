//! `add`, `remove`, `update`, `tree`, `fetch` and `vendor`. Those that change a workspace write nothing until packages
//! have been chosen for the result.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pannier_base::{Diagnostic, SourcePath, Span};
use pannier_packages::lock::{self, Lock};
use pannier_packages::request::Requirement;
use pannier_packages::solve::UNVERSIONED;
use pannier_packages::{manifest, provided};
use tempfile::TempDir;

use super::locking::Renewed;
use super::{Fetcher, Result, VENDORED, tree};
use crate::actions::Build;
use crate::engine::Failure;
use crate::error;
use crate::files::{self, Bytes, Files};
use crate::workspace::{Declared, Loading, MANIFEST, dune};

pub enum Command {
    Add {
        additions: Vec<Addition>,
        to: Option<String>,
    },
    Remove(Vec<String>),
    /// With no names, it is every package.
    Update(Vec<String>),
    Tree {
        why: Option<String>,
    },
    Fetch,
    Vendor,
}

#[derive(Clone)]
pub struct Addition {
    pub name: String,
    /// If absent, it becomes the version that is chosen, or any later one.
    pub constraint: Option<String>,
    pub is_for_tests: bool,
    pub place: Option<Place>,
}

/// Where a package comes from, if not from the repositories.
#[derive(Clone)]
pub enum Place {
    Git {
        address: String,
        rev: Option<String>,
    },
    /// From the workspace's root.
    Path(SourcePath),
}

impl Addition {
    /// Reads `NAME`, `NAME@VERSION` or opam's `NAME.VERSION`, or a name and a constraint, as in `NAME>=VERSION`.
    pub fn parse(word: &str) -> Self {
        let is_version = |text: &str| text.trim_start_matches('v').starts_with(|first: char| first.is_ascii_digit());
        let dot = word.find('.').filter(|&dot| is_version(&word[dot + 1..]));
        let (name, rest) = word.split_at(word.find(['<', '>', '=', '!', '@', ' ']).or(dot).unwrap_or(word.len()));
        let constraint = rest.strip_prefix(['@', '.']).map_or(rest.trim().to_owned(), |version| format!("= {version}"));
        Self {
            name: name.to_owned(),
            constraint: Some(constraint).filter(|it| !it.is_empty()),
            is_for_tests: false,
            place: None,
        }
    }

    /// The constraint as a manifest has it.
    fn written(&self) -> String {
        match (self.constraint.as_deref().filter(|&it| it != "*"), self.is_for_tests) {
            (None, false) => "*".to_owned(),
            (None, true) => "with-test".to_owned(),
            (Some(constraint), false) => constraint.to_owned(),
            (Some(constraint), true) if constraint.contains('|') => format!("with-test & ({constraint})"),
            (Some(constraint), true) => format!("with-test & {constraint}"),
        }
    }

    /// A workspace in the cache that depends on this alone, and goes when it is dropped. With no addresses, it has the
    /// usual repositories.
    pub fn workspace(&self, cache: &Path, repositories: &[String]) -> Result<TempDir> {
        let depends = format!("depends: [{}]\n", self.requirement()?.formula);
        let folder = super::scratch_in(&cache.join("installing"))?;
        files::write(&folder.path().join(dune::PROJECT_FILE), b"(lang dune 3.0)\n", false)?;
        if !repositories.is_empty() {
            let declare = |(number, url): (usize, &String)| {
                (format!("(repository (name r{number}) (url {}))\n", dune::edit::atom(url)), format!(" r{number}"))
            };
            let (stanzas, names): (String, String) = repositories.iter().enumerate().map(declare).collect();
            let text = format!("(lang dune 3.0)\n{stanzas}(lock_dir (repositories{names}))\n");
            files::write(&folder.path().join(dune::WORKSPACE_FILE), text.as_bytes(), false)?;
        }
        files::write(&folder.path().join("pannier-install.opam"), depends.as_bytes(), false).map(|()| folder)
    }

    fn requirement(&self) -> Result<Requirement> {
        Requirement::new(&self.name, &self.written(), Span::default())
    }
}

/// New texts for some of the workspace's files.
type Edits = BTreeMap<SourcePath, Bytes>;

struct Work<'a> {
    loading: Loading<'a>,
    fetcher: Fetcher<'a>,
}

impl Command {
    /// Gives what it has to print.
    pub fn run(&self, build: &Build) -> Result<String, Failure> {
        let work = Work { loading: build.loading()?, fetcher: build.fetcher() };
        let Work { fetcher, .. } = &work;
        match self {
            Self::Add { additions, to } => work.add(additions, to.as_deref())?,
            Self::Remove(names) => work.remove(names)?,
            Self::Update(names) => work.update(names)?,
            Self::Tree { why } => {
                let declared = work.declared(&Edits::new())?;
                let direct = declared.request.depends.iter().flat_map(Requirement::names).collect();
                return Ok(tree::draw(&fetcher.lock(&declared)?, &direct, why.as_deref())?);
            }
            Self::Fetch => drop(work.fetch()?),
            Self::Vendor => work.vendor()?,
        }
        Ok(String::new())
    }
}

impl Work<'_> {
    fn edited(&self, edits: &Edits) -> Files {
        Files::new(self.loading.files.root(), &[]).with_overlay(edits.clone())
    }

    fn declared(&self, edits: &Edits) -> Result<Declared, Failure> {
        Declared::read(Loading { files: &Arc::new(self.edited(edits)), ..self.loading })
    }

    /// The manifest's text after some edits, unless this is a dune workspace.
    fn manifest(&self, edits: &Edits) -> Option<String> {
        Some(String::from_utf8_lossy(&self.edited(edits).read(MANIFEST.into()).ok()?).into_owned())
    }

    /// Chooses packages for the workspace as it would be. An error has no place in a text that is not on disk.
    fn choose(&self, edits: &Edits, old: Option<&Lock>, renewed: &Renewed) -> Result<Lock, Failure> {
        let unplaced = |error: Diagnostic| match edits.contains_key(&error.span.file) {
            true => Diagnostic { span: Span::default(), ..error },
            false => error,
        };
        let lock = self.declared(edits).and_then(|declared| Ok(self.fetcher.choose(&declared, old, renewed)?));
        lock.map_err(|failure| Failure::Errors(failure.into_errors().into_iter().map(unplaced).collect()))
    }

    fn save(&self, edits: &Edits, old: Option<&Lock>, new: &Lock) -> Result<(), Failure> {
        edits.iter().try_for_each(|(&path, bytes)| files::replace(&self.loading.files.absolute(path), bytes, None))?;
        Ok(self.fetcher.write_lock(old, new)?)
    }

    fn with(&self, additions: &[Addition], to: Option<&str>) -> Result<Edits> {
        let mut edits = Edits::new();
        for addition in additions {
            let (requirement, constraint) = (addition.requirement()?, addition.written());
            let Some(text) = self.manifest(&edits) else {
                edits.extend(dune::edit::add(&self.edited(&edits), to, &requirement, addition.place.as_ref())?);
                continue;
            };
            let mut keys =
                Vec::from_iter((constraint != "*" || addition.place.is_none()).then_some(("version", &*constraint)));
            match &addition.place {
                Some(Place::Git { address, rev }) => {
                    keys.extend([("git", &**address)].into_iter().chain(rev.as_deref().map(|it| ("rev", it))))
                }
                Some(Place::Path(path)) => keys.push(("path", path)),
                None => {}
            }
            edits.insert(MANIFEST.into(), manifest::set(&text, &addition.name, &keys)?.into_bytes().into());
        }
        Ok(edits)
    }

    fn add(&self, additions: &[Addition], to: Option<&str>) -> Result<(), Failure> {
        self.fetcher.require_unlocked()?;
        self.declared(&Edits::new())?;
        let old = self.fetcher.read_lock()?;
        let first = self.choose(&self.with(additions, to)?, old.as_ref(), &Renewed::NONE)?;
        let bounded = |addition: &Addition| {
            let package = first
                .packages
                .get(&addition.name)
                .filter(|it| !it.pinned && provided::version(&addition.name).is_none());
            let version = package.map(|it| &it.release.version).filter(|it| it.as_str() != UNVERSIONED);
            Addition {
                constraint: addition.constraint.clone().or(version.map(|it| format!(">= {it}"))),
                ..addition.clone()
            }
        };
        let edits = self.with(&additions.iter().map(bounded).collect::<Vec<_>>(), to)?;
        // The new bounds allow what has been chosen.
        let new = Lock::new(self.declared(&edits)?.request.lines(), first.mirrors, first.packages);
        self.save(&edits, old.as_ref(), &new)
    }

    fn remove(&self, names: &[String]) -> Result<(), Failure> {
        self.fetcher.require_unlocked()?;
        self.declared(&Edits::new())?;
        let mut edits = Edits::new();
        for name in names {
            match self.manifest(&edits) {
                Some(text) => drop(edits.insert(MANIFEST.into(), manifest::remove(&text, name)?.into_bytes().into())),
                None => edits.extend(dune::edit::remove(&self.edited(&edits), name)?),
            }
        }
        let old = self.fetcher.read_lock()?;
        self.save(&edits, old.as_ref(), &self.choose(&edits, old.as_ref(), &Renewed::NONE)?)
    }

    fn update(&self, names: &[String]) -> Result<(), Failure> {
        let renewed = if names.is_empty() { Renewed::All } else { Renewed::These(names.iter().cloned().collect()) };
        let old = self.fetcher.read_lock()?;
        let new = self.choose(&Edits::new(), old.as_ref(), &renewed)?;
        let known: BTreeSet<_> = old.iter().chain([&new]).flat_map(|lock| lock.packages.keys()).collect();
        if let Some(name) = names.iter().find(|name| !known.contains(name)) {
            return Err(error(format!("The workspace does not depend on {name}.")).suggest(name, known).into());
        }
        if old.as_ref() == Some(&new) {
            self.fetcher.say(&format!("{} already has the newest versions that fit.", lock::FILE));
        }
        self.save(&Edits::new(), old.as_ref(), &new)
    }

    /// Downloads all that any build of the workspace may need. Gives the files.
    fn fetch(&self) -> Result<Vec<PathBuf>, Failure> {
        let lock = self.fetcher.lock(&self.declared(&Edits::new())?)?;
        let recipes = lock.packages.iter().flat_map(|(name, package)| package.recipes().map(move |it| (&**name, it)));
        Ok(self.fetcher.download_all(recipes, &lock.mirrors)?)
    }

    fn vendor(&self) -> Result<(), Failure> {
        let (downloads, folder) = (self.fetch()?, self.loading.files.absolute(VENDORED.into()));
        let kept: BTreeSet<_> =
            downloads.iter().filter_map(|file| file.file_name()).map(|it| folder.join(it)).collect();
        for file in downloads.iter().filter(|&file| !kept.contains(file)) {
            let bytes = fs::read(file).map_err(|cause| files::unreadable(self.loading.files.name(file), &cause))?;
            files::replace(&folder.join(file.file_name().unwrap_or_default()), &bytes, None)?;
        }
        for entry in fs::read_dir(&folder).into_iter().flatten().flatten().filter(|it| !kept.contains(&it.path())) {
            // Only what is named like a download is ours to remove.
            if entry
                .file_name()
                .to_string_lossy()
                .replacen('-', "=", 1)
                .parse::<pannier_packages::sources::Checksum>()
                .is_ok()
            {
                files::remove(&entry.path()).map_err(files::unwritable(&entry.path()))?;
            }
        }
        self.fetcher.say(&format!("{VENDORED} has all that the workspace downloads: {} files.", kept.len()));
        Ok(())
    }
}
