//! Gathers a workspace from its manifest, its members' manifests and its dependencies.

mod preprocess;
mod rules;
mod targets;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pannier_base::{Diagnostic, Fingerprint, Name, SourcePath};

use super::bundled::{self, Bundled};
use super::discover::Discovery;
use super::manifest::{self, DependencyEntry, Manifest, Section};
use super::{
    Content, Declared, Origin, Outputs, PACKED, Package, Source, Subject, Target, Word, Workspace, archive, dune,
};
use crate::engine::Failure;
use crate::files::{self, Files, Filter, Sort};
use crate::packages;

pub const MANIFEST: &str = "pannier.toml";

/// The root of the workspace that holds `start`: the nearest folder with a manifest, or a folder further up whose
/// `members` include that one. If a dune project is nearer, it is the outermost one below that folder, as for dune.
pub fn find_root(start: &Path) -> Result<PathBuf, Diagnostic> {
    let has_manifest = |folder: &&Path| folder.join(MANIFEST).is_file();
    let outermost =
        |file| start.ancestors().take_while(|it| !has_manifest(it)).filter(|it| it.join(file).is_file()).last();
    if let Some(root) = outermost(dune::WORKSPACE_FILE).or_else(|| outermost(dune::PROJECT_FILE)) {
        return Ok(root.to_owned());
    }
    let mut folders = start.ancestors().filter(has_manifest);
    let mut root = folders.next().ok_or_else(|| {
        crate::error(format!("There is no {MANIFEST} or dune-project in this folder or above it."))
            .note("Start a workspace with `pannier new NAME`, or name a file: `pannier run FILE.ml`.")
    })?;
    for outer in folders {
        let (files, top) = (Files::new(outer, &[]), SourcePath::default());
        let members = read_manifest(&files, top).and_then(|found| members(&files, top, &found));
        if members.is_ok_and(|members| members.iter().any(|&member| files.absolute(member) == root)) {
            root = outer;
        }
    }
    Ok(root.to_owned())
}

/// What a workspace is read with.
#[derive(Clone, Copy)]
pub struct Loading<'a> {
    pub files: &'a Arc<Files>,
    pub bundled: &'a Arc<Bundled>,
    pub settings: &'a dune::Settings,
    pub outputs: &'a dyn Outputs,
}

impl Workspace {
    pub fn load(loading: Loading, subject: &Subject) -> Result<Self, Failure> {
        let mut loader = Loader { loading, workspace: Self::default(), visited: BTreeSet::new(), requests: Vec::new() };
        let top = SourcePath::default();
        match *subject {
            Subject::File(path) => loader.add(targets::lone_file(loading, path)?)?,
            _ if is_dune(loading.files, top) => {
                let description = dune::Description::of_workspace(loading)?;
                loader.workspace.version = description.version();
                loader.workspace.dune.push(description);
            }
            _ => {
                let others = loader.describe_packages()?;
                loader.workspace(top, Origin::Own)?;
                others.into_iter().try_for_each(|package| loader.package(package))?;
            }
        }
        loader.finish()
    }
}

pub(super) fn is_dune(files: &Files, folder: SourcePath) -> bool {
    let has = |file| files.is_file(folder.join(file));
    !has(MANIFEST) && (has(dune::PROJECT_FILE) || has(dune::WORKSPACE_FILE))
}

/// A folder as seen from the workspace's root, since only a relative path has a place in the tree.
pub(super) fn place_in_tree(files: &Files, folder: SourcePath) -> SourcePath {
    let from_top = |path: &str| SourcePath::from(path.trim_start_matches('/'));
    let way = || from_top(&folder).seen_from(from_top(&files.root().to_string_lossy())).into();
    if folder.is_absolute() { way() } else { folder }
}

struct Loader<'a> {
    loading: Loading<'a>,
    workspace: Workspace,
    /// The real paths of the workspaces and members read so far.
    visited: BTreeSet<PathBuf>,
    requests: Vec<preprocess::Request>,
}

impl Loader<'_> {
    fn workspace(&mut self, root: SourcePath, origin: Origin) -> Result<(), Failure> {
        let mut manifests = Vec::new();
        self.manifests(root, &[], &mut manifests)?;
        if origin == Origin::Own {
            self.workspace.version = manifests.first().and_then(|(_, top)| top.version).map(|word| word.text);
        }
        let (Loading { files, outputs, .. }, packages) = (self.loading, self.workspace.dune.first());
        let program = |name| packages.map_or(Ok(None), |packages| packages.program(name, outputs));
        let mut generators = rules::add(files, &manifests, origin, &program, &mut self.workspace.listed)?;
        let entries =
            || manifests.iter().flat_map(|(at, found)| found.targets.iter().map(move |entry| (*at, found, entry)));
        generators.extend(entries().flat_map(|(_, _, entry)| &entry.preprocess_inputs).map(|word| word.text));
        let taken = entries().map(|(folder, _, entry)| folder.join(&entry.path.text)).collect();
        let mut discovery = Discovery::new(self.loading.files, &self.workspace.listed, taken);
        let mut found = Vec::new();
        for (folder, manifest, entry) in entries() {
            if origin == Origin::Own || entry.section == Section::Library || generators.contains(&entry.name.text) {
                let mut target = targets::target(&mut discovery, folder, &manifest.flags, entry, origin)?;
                // A library that arrives twice is preprocessed once.
                let is_new = discovery.listed.get(!target.is_library(), target.name.text).is_none();
                self.requests.extend(preprocess::Request::of(&mut target, folder, entry)?.filter(|_| is_new));
                found.push(target);
            }
        }
        found.into_iter().try_for_each(|target| self.add(target))?;
        for (folder, manifest) in &manifests {
            for dependency in &manifest.dependencies {
                self.dependency(*folder, dependency)?;
            }
        }
        Ok(())
    }

    fn is_new(&mut self, folder: SourcePath) -> bool {
        let absolute = self.loading.files.absolute(folder);
        self.visited.insert(fs::canonicalize(&absolute).unwrap_or(absolute))
    }

    /// Collects the manifest in `folder` and its members', each with the flags that it inherits before its own.
    fn manifests(
        &mut self,
        folder: SourcePath,
        flags: &[Word],
        all: &mut Vec<(SourcePath, Manifest)>,
    ) -> Result<(), Diagnostic> {
        let mut manifest = read_manifest(self.loading.files, folder)?;
        if !self.is_new(folder) {
            return Ok(());
        }
        manifest.flags.splice(0..0, flags.iter().copied());
        let (members, flags) = (members(self.loading.files, folder, &manifest)?, manifest.flags.clone());
        all.push((folder, manifest));
        members.into_iter().try_for_each(|member| self.manifests(member, &flags, all))
    }

    fn dependency(&mut self, folder: SourcePath, entry: &DependencyEntry) -> Result<(), Failure> {
        let (files, path) = (self.loading.files, folder.join(&entry.path.text));
        let error = |message: String| Diagnostic::error(entry.path.span, message);
        if packages::home(folder).is_some_and(|home| path.within(home).is_none()) {
            return Err(error("A package cannot depend on a path outside itself.".to_owned()).into());
        }
        if files.entry(path).sort != Sort::Folder {
            let bytes =
                files.read(path).map_err(|found| error(format!("Cannot read the dependency {path}: {found}.")))?;
            return Ok(self.pack(path, &bytes, entry)?);
        }
        if entry.blake3.is_some() {
            return Err(error(format!("{path} is a folder, and blake3 pins a file.")).into());
        }
        if files.is_file(path.join(MANIFEST)) {
            return self.workspace(path, Origin::Dependency);
        }
        if !is_dune(files, path) {
            return Err(error(format!("The dependency {path} has neither a {MANIFEST} nor a dune-project.")).into());
        }
        let root = place_in_tree(files, path);
        if self.is_new(path) && !self.workspace.dune.iter().any(|description| description.guests.contains(&root)) {
            self.workspace.dune.push(dune::Description::of_dependency(self.loading, root)?);
        }
        Ok(())
    }

    /// Reads the packages that dune files describe, if the build has any. The dune workspaces that are dependencies are
    /// read as one with them, so that each can use the others' libraries. Gives the remaining packages.
    fn describe_packages(&mut self) -> Result<Vec<Package>, Failure> {
        let (Loading { files, outputs, .. }, declared) = (self.loading, Declared::read(self.loading)?);
        let guests = declared.dune_folders.clone();
        let Some(packages) = outputs.packages(declared)? else { return Ok(Vec::new()) };
        let is_ours = |package: &Package| [MANIFEST, PACKED].iter().any(|file| files.is_file(package.top.join(file)));
        let (ours, described): (_, Vec<_>) = packages.into_iter().partition(is_ours);
        self.workspace.dune.push(dune::Description::of_packages(self.loading, &guests, &described)?);
        Ok(ours)
    }

    /// Adds a package that is a pannier workspace or a `.pack` file.
    fn package(&mut self, Package { top, .. }: Package) -> Result<(), Failure> {
        match self.loading.files.is_file(top.join(MANIFEST)) {
            true => self.workspace(top, Origin::Dependency),
            false => self.dependency(top, &DependencyEntry { path: Word::implied(PACKED), blake3: None }),
        }
    }

    fn pack(&mut self, path: SourcePath, bytes: &[u8], entry: &DependencyEntry) -> Result<(), Diagnostic> {
        if let Some(pin) = entry.blake3 {
            let found = blake3::hash(bytes).to_hex();
            if !pin.text.eq_ignore_ascii_case(&found) {
                return Err(Diagnostic::error(pin.span, format!("{path} is not the file that is pinned here."))
                    .note(format!("Its BLAKE3 hash is {found}. If you trust it, pin that.")));
            }
        }
        let contents = archive::read(self.loading.files, bytes, entry.path.span)
            .map_err(|fault| fault.describe(path, entry.path.span))?;
        Arc::make_mut(&mut self.workspace.compiled).push(contents.compiled);
        contents.libraries.into_iter().try_for_each(|library| self.add(library))
    }

    /// Adds a target, unless it is a library that has already arrived.
    fn add(&mut self, target: Target) -> Result<(), Diagnostic> {
        let (is_program, name) = (!target.is_library(), target.name.text);
        match self.workspace.listed.get(is_program, name).and_then(|other| other.known()) {
            Some(other) => self.require_same(&target, other),
            None => {
                self.workspace.listed.add(is_program, name, target.defer());
                Ok(())
            }
        }
    }

    fn require_same(&self, target: &Target, other: &Target) -> Result<(), Diagnostic> {
        let name = target.name.text;
        let message = if !target.is_library() {
            format!("Two programs are called {name}.")
        } else if self.contents(other)? == self.contents(target)? {
            return Ok(());
        } else {
            format!("Two libraries are called {name}, and their sources differ.")
        };
        Err(Diagnostic::error(target.name.span, message)
            .label(other.name.span, "the other comes from here")
            .note("Rename one of them, or make both come from one place."))
    }

    /// What makes two libraries the same: their files' names within the library, and the bytes of those that no rule
    /// makes.
    fn contents(&self, library: &Target) -> Result<Vec<(&'static str, Option<Fingerprint>)>, Diagnostic> {
        let describe = |source: Source| {
            let bytes = match &source.content {
                Content::Disk => self.loading.files.read(source.path).map_err(|it| files::unreadable(source.path, &it)),
                Content::Memory(bytes) => Ok(bytes.clone()),
                Content::Declaration(_, text) => return Ok((text.as_str(), None)),
                _ => return Ok((source.path.file_name(), None)),
            };
            Ok((source.path.within(library.folder).unwrap_or_default(), Some(Fingerprint::of_bytes(&bytes?))))
        };
        let stubs = library.foreign.stubs.iter().map(|stub| {
            match library.foreign.carried.as_ref().and_then(|carried| carried.get(&stub.file.path)) {
                Some(bytes) => Source::in_memory(stub.file.path, bytes),
                None => Source::of(&stub.file),
            }
        });
        library.module.sources().into_iter().cloned().chain(stubs).map(describe).collect()
    }

    /// Adds the libraries that the manifests want from dune workspaces, and the bundled ones whose names are free.
    fn finish(mut self) -> Result<Workspace, Failure> {
        let users = self.workspace.listed.targets.iter().filter_map(|target| target.known());
        let rewriters = self.requests.iter().flat_map(preprocess::Request::libraries);
        let used = users.flat_map(|user| &user.libraries).map(|used| used.name);
        let wanted: BTreeSet<Name> = used.chain(rewriters).map(|word| word.text).collect();
        for description in self.workspace.dune.clone() {
            for &name in &wanted {
                // The workspace's own library wins over a package's.
                let is_free = self.workspace.listed.get(false, name).is_none();
                let Some(library) = description.library(name, is_free, self.loading.outputs)? else { continue };
                match self.workspace.listed.get(false, name) {
                    Some(other) => {
                        let outputs = self.loading.outputs;
                        self.require_same(&*library.get(outputs)?, &*other.get(outputs)?)?;
                    }
                    None => self.workspace.listed.add(false, name, library),
                }
            }
        }
        for (&name, library) in &self.loading.bundled.libraries {
            match self.workspace.listed.get(false, name) {
                None => self.workspace.listed.add(false, name, library.clone()),
                Some(own) if name == bundled::STANDARD => {
                    let error = Diagnostic::error(own.label().span, "The name stdlib is the standard library's.");
                    return Err(error.note("Give this library another name.").into());
                }
                Some(_) => {}
            }
        }
        let mut drivers = preprocess::Drivers::new();
        std::mem::take(&mut self.requests).iter().try_for_each(|request| self.preprocess(request, &mut drivers))?;
        Ok(self.workspace)
    }
}

pub(super) fn read_manifest(files: &Files, folder: SourcePath) -> Result<Manifest, Diagnostic> {
    let path = folder.join(MANIFEST);
    manifest::parse(path, &files.read(path).map_err(|cause| files::unreadable(path, &cause))?)
}

/// The folders that a manifest's `members` match and that have a manifest.
pub(super) fn members(files: &Files, folder: SourcePath, manifest: &Manifest) -> Result<Vec<SourcePath>, Diagnostic> {
    let mut all = Vec::new();
    for word in &manifest.members {
        let subfolders = |folder: SourcePath| files.folders(folder, Filter::new("[!.]*")).unwrap_or_default();
        let mut matches = vec![folder];
        for part in word.text.split('/') {
            let pattern = glob::Pattern::new(part)
                .map_err(|error| Diagnostic::error(word.span, format!("This is not a valid glob: {}.", error.msg)))?;
            let children = |parent: SourcePath| -> Vec<SourcePath> {
                let names = subfolders(parent).into_iter().filter(|name| pattern.matches(name));
                names.map(|name| parent.join(&name)).collect()
            };
            if part == "**" {
                let mut next = 0;
                while let Some(&parent) = matches.get(next) {
                    matches.extend(children(parent).into_iter().filter(|&child| !files.absolute(child).is_symlink()));
                    next += 1;
                }
            } else if part.contains(['*', '?', '[']) {
                matches = matches.into_iter().flat_map(children).collect();
            } else {
                matches = matches.into_iter().map(|parent| parent.join(part)).collect();
            }
        }
        matches.retain(|member| files.is_file(member.join(MANIFEST)));
        if matches.is_empty() {
            return Err(Diagnostic::error(word.span, format!("No folder with a {MANIFEST} matches {}.", word.text)));
        }
        all.extend(matches);
    }
    Ok(all)
}
