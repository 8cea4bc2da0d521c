//! The packages that a workspace declares, gathered from its manifests, its dune projects and its `.pack` files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use pannier_base::{Diagnostic, Name, SourcePath, Span};
use pannier_packages::opam::{self, Value, Version};
use pannier_packages::request::{Pin, Request, Requirement};
use pannier_packages::sources::{Git, Source, local_path};

use super::load::{is_dune, members, place_in_tree, read_manifest};
use super::manifest::{PackageEntry, PackageSource};
use super::{Loading, MANIFEST, Word, archive, dune};
use crate::engine::Failure;
use crate::files::{Files, Sort};

/// What a downloaded `.pack` file is called in its package's folder.
pub const PACKED: &str = "package.pack";

/// A package whose sources are at hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Package {
    pub name: Name,
    pub version: Name,
    /// Its folder.
    pub top: SourcePath,
}

#[derive(Clone, Debug)]
pub enum Repository {
    Opam,
    Overlays,
    At(String),
}

#[derive(Debug, Default)]
pub struct Declared {
    pub request: Request,
    /// For some packages, a folder to lay over their sources.
    pub overlays: BTreeMap<String, Word<SourcePath>>,
    /// With none, they are the usual ones.
    pub repositories: Vec<Repository>,
    /// The dune workspaces that its manifests depend on.
    pub dune_folders: Vec<SourcePath>,
    /// A manifest or a `.pack` file names a package, which is then wanted whatever the build turns out to need.
    pub is_explicit: bool,
    /// What is wrong with the declarations of a dune project. It matters only once its packages are needed.
    pub fault: Option<Diagnostic>,
}

impl Declared {
    pub fn read(loading: Loading) -> Result<Self, Failure> {
        match is_dune(loading.files, SourcePath::default()) {
            true => dune::declared(loading),
            false => Ok(Self::of_manifest(loading.files, SourcePath::default())?),
        }
    }

    pub fn require_sound(&self) -> Result<(), Diagnostic> {
        self.fault.clone().map_or(Ok(()), Err)
    }

    pub(super) fn of_manifest(files: &Files, folder: SourcePath) -> Result<Self, Diagnostic> {
        let mut declared = Self::default();
        declared.add_manifest(files, folder, true, &mut BTreeSet::new()).map(|()| declared)
    }

    /// What is wrong with a dependency's path is left for the loader to say.
    fn add_manifest(
        &mut self,
        files: &Files,
        folder: SourcePath,
        is_own: bool,
        seen: &mut BTreeSet<PathBuf>,
    ) -> Result<(), Diagnostic> {
        let manifest = read_manifest(files, folder)?;
        let real = |folder| std::fs::canonicalize(files.absolute(folder)).unwrap_or_default();
        if !seen.insert(real(folder)) {
            return Ok(());
        }
        let start = self.request.depends.len();
        manifest.packages.iter().try_for_each(|entry| self.add_entry(folder, entry))?;
        if !is_own {
            self.request.forget_tests(start);
        }
        for member in members(files, folder, &manifest)? {
            self.add_manifest(files, member, is_own, seen)?;
        }
        for entry in &manifest.dependencies {
            let (path, start) = (folder.join(&entry.path.text), self.request.depends.len());
            if files.entry(path).sort != Sort::Folder {
                self.add_pack(files, path, entry.path.span)?;
            } else if files.is_file(path.join(MANIFEST)) {
                self.add_manifest(files, path, false, seen)?;
            } else if is_dune(files, path) && seen.insert(real(path)) {
                self.dune_folders.push(place_in_tree(files, path));
                let fault = dune::depends::add_folder(files, path, &mut self.request).err();
                self.fault = self.fault.take().or(fault);
                self.request.forget_tests(start);
            }
        }
        Ok(())
    }

    fn add_entry(&mut self, folder: SourcePath, entry: &PackageEntry) -> Result<(), Diagnostic> {
        let (name, span) = (entry.name.text.as_str(), entry.name.span);
        let constraint = entry.version.unwrap_or(Word { text: "*".into(), span });
        let placed = |span| move |error| Diagnostic { span, ..error };
        self.request.depends.push(Requirement::new(name, &constraint.text, span.to(constraint.span))?);
        self.overlays.extend(entry.overlay.map(|overlay| (name.to_owned(), overlay.from(folder))));
        self.is_explicit = true;
        let source = match entry.source {
            None => return Ok(()),
            Some(PackageSource::Git { address, rev }) => {
                let whole = from_folder(folder, address.text.strip_prefix("git+").unwrap_or(&address.text));
                Source::Git(Git::new(&whole, rev.map(|rev| rev.text.as_str())).map_err(placed(span))?)
            }
            Some(PackageSource::Url { address, blake3 }) => {
                let mut source = Source::at(&from_folder(folder, &address.text)).map_err(placed(address.span))?;
                if let (Source::Archive(archive), Some(hash)) = (&mut source, blake3) {
                    archive.checksums.push(format!("blake3={}", hash.text).parse().map_err(placed(hash.span))?);
                }
                source
            }
        };
        self.request.pin(name, Pin { source, version: None, span })
    }

    fn add_pack(&mut self, files: &Files, path: SourcePath, span: Span) -> Result<(), Diagnostic> {
        let needs = files.read(path).ok().and_then(|bytes| archive::needs(&bytes)).unwrap_or_default();
        for text in &needs.depends {
            let formula = Value::parse(text).map_err(|_| archive::Fault::Damaged.describe(path, span))?;
            self.request.depends.push(Requirement { formula, span });
            self.is_explicit = true;
        }
        for (name, source) in needs.pins {
            source.validate().map_err(|error| Diagnostic { span, ..error })?;
            self.request.pin(&name, Pin { source, version: None, span })?;
        }
        Ok(())
    }
}

/// An address in which a relative path starts at the workspace's root, where it started at `folder`.
pub(super) fn from_folder(folder: SourcePath, address: &str) -> String {
    match local_path(address) {
        Some(path) if !path.starts_with(['/', '-']) => folder.join(path).seen_from(SourcePath::default()),
        _ => address.to_owned(),
    }
}

/// What the sources of a pinned package say of it.
#[derive(Default)]
pub struct Definition {
    pub version: Option<Version>,
    /// As a repository would have it.
    pub file: opam::File,
    pub pins: BTreeMap<String, Pin>,
    /// The other packages of those sources.
    pub siblings: BTreeSet<String>,
}

impl Definition {
    pub fn read(files: &Files, top: SourcePath, name: &str) -> Result<Self, Diagnostic> {
        let (mut declared, mut version) = (Declared::default(), None);
        if files.is_file(top.join(MANIFEST)) {
            declared = Declared::of_manifest(files, top)?;
            declared.require_sound()?;
            version = read_manifest(files, top)?.version.map(|word| word.text.as_str().into());
        } else if files.is_file(top.join(PACKED)) {
            declared.add_pack(files, top.join(PACKED), Span::default())?;
        } else {
            return dune::depends::definition(files, top, name);
        }
        let Request { mut depends, pins, own, .. } = declared.request;
        depends.retain(|it| !it.names().iter().all(|&name| own.contains(name)));
        let mut file = opam::File::default();
        file.set("depends", depends.into_iter().map(|it| it.formula).collect());
        Ok(Self { version, file, pins, siblings: BTreeSet::new() })
    }
}
