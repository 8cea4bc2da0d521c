//! Gathers a workspace from its manifest, its members' manifests and its dependencies.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use pannier_base::{Diagnostic, Fingerprint, Name, Span};

use super::discover::Discovery;
use super::dune::{self, Toolchain};
use super::manifest::{self, DependencyEntry, Manifest, Section, TargetEntry};
use super::{
    Foreign, Group, Module, Namespace, Origin, Subject, Target, TargetKind, Trial, Word, Workspace, archive, bundled,
    script_name,
};
use crate::files::{self, Files, Source};

pub const MANIFEST: &str = "pannier.toml";

/// The root of the workspace that holds `start`: the nearest folder with a manifest, or a folder further up whose
/// `members` include that one. With no manifest it is the outermost dune project, as for dune.
pub fn find_root(start: &Path) -> Result<PathBuf, Diagnostic> {
    let mut folders = start.ancestors().filter(|folder| folder.join(MANIFEST).is_file());
    let Some(mut root) = folders.next() else {
        let holding = |file| start.ancestors().filter(move |folder| folder.join(file).is_file());
        if let Some(root) = holding(dune::WORKSPACE_FILE).last().or_else(|| holding(dune::PROJECT_FILE).last()) {
            return Ok(root.to_owned());
        }
        return Err(Diagnostic::error(
            Span::default(),
            format!("There is no {MANIFEST} or dune-project in this folder or above it."),
        )
        .note("Start a workspace with `pannier new NAME`, or name a file: `pannier run FILE.ml`."));
    };
    for outer in folders {
        let files = Files::new(outer, &Vec::new());
        let members = read_manifest(&files, Name::default()).and_then(|found| members(&files, Name::default(), &found));
        if members.is_ok_and(|members| members.iter().any(|&member| files.absolute(member) == root)) {
            root = outer;
        }
    }
    Ok(root.to_owned())
}

/// The workspace at the root of `files`. Of a dune workspace, only what the subject needs is read.
pub fn load(files: &Files, toolchain: &dyn Toolchain, subject: &Subject) -> Result<Workspace, Diagnostic> {
    if is_dune(files, Name::default()) {
        return dune::load(files, toolchain, subject);
    }
    let mut loader = Loader { files, toolchain, workspace: Workspace::default(), visited: BTreeSet::new() };
    loader.workspace(Name::default(), Origin::Own)?;
    let mut workspace = loader.workspace;
    bundled::add_to(&mut workspace, files)?;
    Ok(workspace)
}

fn is_dune(files: &Files, folder: Name) -> bool {
    let has = |file| files.fingerprint_file(files::join(&folder, file)).is_ok();
    !has(MANIFEST) && (has(dune::PROJECT_FILE) || has(dune::WORKSPACE_FILE))
}

/// A workspace of one executable, made of one file and the `.mli` beside it, that sees every bundled library.
pub fn lone_file(files: &Files, path: Name) -> Result<Workspace, Diagnostic> {
    lone_source(files, Source::on_disk(path))
}

pub(super) fn lone_source(files: &Files, source: Source) -> Result<Workspace, Diagnostic> {
    let path = source.path;
    files.fingerprint(&source)?;
    let (stem, extension) = source.stem_and_extension();
    let main = script_name(stem);
    let beside = Source::on_disk(Name::from(&format!("{path}i")));
    let (implementation, interface) = match extension {
        "mli" => (None, Some(source)),
        "mly" => (Some(source.clone()), Some(source)),
        _ => (Some(source), files.fingerprint(&beside).is_ok().then_some(beside)),
    };
    let members = [(main, Module { implementation, interface, ..Module::default() })].into();
    let mut targets = bundled::libraries(files)?;
    let program = Target {
        name: Word::implied(stem),
        kind: TargetKind::Executable { main },
        origin: Origin::Own,
        folder: files::join(&path, ".."),
        libraries: targets.iter().map(|library| library.name).collect(),
        flags: Vec::new(),
        module: Module::of_group(None, Group { namespace: Namespace::Flat, members, ..Group::default() }, Vec::new())?,
        foreign: Foreign::default(),
    };
    targets.insert(0, program);
    Ok(Workspace { targets, ..Workspace::default() })
}

struct Loader<'a> {
    files: &'a Files,
    toolchain: &'a dyn Toolchain,
    workspace: Workspace,
    /// The real paths of the workspaces and members read so far.
    visited: BTreeSet<PathBuf>,
}

impl Loader<'_> {
    fn workspace(&mut self, root: Name, origin: Origin) -> Result<(), Diagnostic> {
        let mut manifests = Vec::new();
        self.manifests(root, &[], &mut manifests)?;
        if origin == Origin::Own {
            self.workspace.version = manifests.first().and_then(|(_, top)| top.version).map(|word| word.text);
        }
        let entries =
            || manifests.iter().flat_map(|(at, found)| found.targets.iter().map(move |entry| (*at, found, entry)));
        let taken = entries().map(|(folder, _, entry)| files::join(&folder, &entry.path.text)).collect();
        let discovery = Discovery { files: self.files, taken: &taken };
        for (folder, manifest, entry) in entries() {
            if origin == Origin::Own || entry.section == Section::Library {
                self.add(target(&discovery, folder, &manifest.flags, entry, origin)?)?;
            }
        }
        for (folder, manifest) in &manifests {
            for dependency in &manifest.dependencies {
                self.dependency(*folder, dependency)?;
            }
        }
        Ok(())
    }

    /// Collects the manifest in `folder` and its members', each with the flags that it inherits before its own.
    fn manifests(&mut self, folder: Name, flags: &[Word], all: &mut Vec<(Name, Manifest)>) -> Result<(), Diagnostic> {
        let mut manifest = read_manifest(self.files, folder)?;
        let absolute = self.files.absolute(folder);
        if !self.visited.insert(fs::canonicalize(&absolute).unwrap_or(absolute)) {
            return Ok(());
        }
        manifest.flags.splice(0..0, flags.iter().copied());
        let (members, flags) = (members(self.files, folder, &manifest)?, manifest.flags.clone());
        all.push((folder, manifest));
        members.into_iter().try_for_each(|member| self.manifests(member, &flags, all))
    }

    fn dependency(&mut self, folder: Name, entry: &DependencyEntry) -> Result<(), Diagnostic> {
        let path = files::join(&folder, &entry.path.text);
        let error = |message: String| Diagnostic::error(entry.path.span, message);
        let bytes = match self.files.read_file(path) {
            Ok(bytes) => bytes,
            Err(found) if found.kind() != io::ErrorKind::IsADirectory => {
                return Err(error(format!("Cannot read the dependency {path}: {found}.")));
            }
            Err(_) if entry.blake3.is_some() => {
                return Err(error(format!("{path} is a folder, and blake3 pins a file.")));
            }
            Err(_) if is_dune(self.files, path) => {
                let wanted: Vec<Word> =
                    self.workspace.targets.iter().flat_map(|user| &user.libraries).copied().collect();
                let libraries = dune::libraries(self.files, self.toolchain, path, &wanted)?;
                return libraries.into_iter().try_for_each(|library| self.add(library));
            }
            Err(_) if self.files.read_file(files::join(&path, MANIFEST)).is_err() => {
                return Err(error(format!("The dependency {path} has neither a {MANIFEST} nor a dune-project.")));
            }
            Err(_) => return self.workspace(path, Origin::Dependency),
        };
        if let Some(pin) = entry.blake3 {
            let found = blake3::hash(&bytes).to_hex();
            if !pin.text.eq_ignore_ascii_case(&found) {
                return Err(Diagnostic::error(pin.span, format!("{path} is not the file that is pinned here."))
                    .note(format!("Its BLAKE3 hash is {found}. If you trust it, pin that.")));
            }
        }
        let contents = archive::read(self.files, &bytes, entry.path.span)
            .map_err(|fault| fault.describe(path, entry.path.span))?;
        self.workspace.compiled.push(contents.compiled);
        contents.libraries.into_iter().try_for_each(|library| self.add(library))
    }

    /// Adds a target, unless it is a library that has already arrived.
    fn add(&mut self, target: Target) -> Result<(), Diagnostic> {
        let is_namesake =
            |other: &&Target| other.name.text == target.name.text && other.is_library() == target.is_library();
        let Some(other) = self.workspace.targets.iter().find(is_namesake) else {
            self.workspace.targets.push(target);
            return Ok(());
        };
        let name = target.name.text;
        let message = if !target.is_library() {
            format!("Two programs are called {name}.")
        } else if self.contents(other)? == self.contents(&target)? {
            return Ok(());
        } else {
            format!("Two libraries are called {name}, and their sources differ.")
        };
        Err(Diagnostic::error(target.name.span, message)
            .label(other.name.span, "the other comes from here")
            .note("Rename one of them, or make both come from one place."))
    }

    /// What makes two libraries the same: their files' names within the library, and their bytes.
    fn contents(&self, library: &Target) -> Result<Vec<(&'static str, Fingerprint)>, Diagnostic> {
        let describe = |source: &Source| {
            let name = source.path.as_str().strip_prefix(library.folder.as_str()).unwrap_or(source.path.as_str());
            Ok((name.trim_start_matches('/'), self.files.fingerprint(source)?))
        };
        let stubs = library.foreign.c_sources.iter().map(|file| match library.foreign.carried.get(&file.text) {
            Some(bytes) => Ok(("", Fingerprint::of_bytes(bytes))),
            None => Ok(("", self.files.fingerprint(&Source::on_disk(file.text))?)),
        });
        library.module.sources().into_iter().map(describe).chain(stubs).collect()
    }
}

fn read_manifest(files: &Files, folder: Name) -> Result<Manifest, Diagnostic> {
    let path = files::join(&folder, MANIFEST);
    manifest::parse(path, &files.read(&Source::on_disk(path))?)
}

/// The folders that a manifest's `members` match and that have a manifest.
fn members(files: &Files, folder: Name, manifest: &Manifest) -> Result<Vec<Name>, Diagnostic> {
    let mut all = Vec::new();
    for word in &manifest.members {
        let subfolders = |folder: Name| files.list(folder).map(|listing| listing.folders).unwrap_or_default();
        let mut matches = vec![folder];
        for part in word.text.split('/') {
            let pattern = glob::Pattern::new(part)
                .map_err(|error| Diagnostic::error(word.span, format!("This is not a valid glob: {}.", error.msg)))?;
            let children = |parent: Name| -> Vec<Name> {
                let names = subfolders(parent).into_iter().filter(|name| pattern.matches(name));
                names.map(|name| files::join(&parent, &name)).collect()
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
                matches = matches.into_iter().map(|parent| files::join(&parent, part)).collect();
            }
        }
        matches.retain(|member| files.read_file(files::join(member, MANIFEST)).is_ok());
        if matches.is_empty() {
            return Err(Diagnostic::error(word.span, format!("No folder with a {MANIFEST} matches {}.", word.text)));
        }
        all.extend(matches);
    }
    Ok(all)
}

fn target(
    discovery: &Discovery,
    base: Name,
    flags: &[Word],
    entry: &TargetEntry,
    origin: Origin,
) -> Result<Target, Diagnostic> {
    let folder = files::join(&base, &entry.path.text);
    let module = discovery.target(entry, folder)?;
    let from = |folder: Name, words: &[Word]| -> Vec<Word> {
        words.iter().map(|word| Word { text: files::join(&folder, &word.text), ..*word }).collect()
    };
    let kind = match entry.section {
        Section::Library => TargetKind::Library,
        Section::Executable => TargetKind::Executable { main: main(entry, folder, &module)? },
        Section::Test => TargetKind::Test {
            main: main(entry, folder, &module)?,
            internals: entry.internals.clone(),
            trial: Trial::new(folder, entry.name.text, from(folder, &entry.data)),
        },
    };
    let foreign = Foreign {
        crates: from(base, &entry.crates),
        c_sources: from(folder, &entry.c_sources),
        link_flags: entry.link_flags.clone(),
        ..Foreign::default()
    };
    let (libraries, flags) = ([&*entry.libraries, &entry.internals].concat(), [flags, &entry.flags].concat());
    Ok(Target { name: entry.name, kind, origin, folder, libraries, flags, module, foreign })
}

/// The module of a program's entry file.
fn main(entry: &TargetEntry, folder: Name, module: &Module) -> Result<Name, Diagnostic> {
    let file = entry.main.unwrap_or(Word { text: "main.ml".into(), span: entry.name.span });
    let path = files::join(&folder, &file.text);
    let members = module.group.iter().flat_map(|group| &group.members).filter(|(_, member)| member.group.is_none());
    let candidates: Vec<_> =
        members.filter_map(|(name, member)| Some((*name, member.implementation.as_ref()?.path))).collect();
    // `main.mll` and `main.mly` stand for `main.ml`.
    let is_entry = |source: Name| matches!(source.strip_prefix(path.as_str()), Some("" | "l" | "y"));
    candidates.iter().find(|candidate| is_entry(candidate.1)).map(|candidate| candidate.0).ok_or_else(|| {
        Diagnostic::error(
            file.span,
            format!("The {} {} has no entry file {path}.", entry.section.key(), entry.name.text),
        )
        .suggest(&file.text, candidates.iter().filter_map(|candidate| candidate.1.as_str().rsplit('/').next()))
        .note("Create it, or name another .ml file of that folder with the key main.")
    })
}
