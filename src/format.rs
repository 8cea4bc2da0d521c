//! Formatting, by the ocamlformat that a `.ocamlformat` file names. It is built as a package, once, into the cache.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use pannier_base::{Diagnostic, Fingerprint, SourcePath};
use pannier_middle::Profile;

use crate::actions::{Goal, Observer};
use crate::exec::{self, Spawn, Streams};
use crate::files::{self, Files, Filter};
use crate::packages::{self, Addition, Policy};
use crate::report::Report;
use crate::session::{Request, Session};
use crate::store::{self, Local};
use crate::workspace::{Declared, Subject, dune};
use crate::{COMPILER_IDENTITY, error};

pub const SETTINGS: &str = ".ocamlformat";
const PACKAGE: &str = "ocamlformat";

/// What the settings of a file ask for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Version {
    Exactly(String),
    Any,
}

/// The version for a file, from the nearest settings that name one. A file with no settings is not to be formatted.
pub fn version(root: &Path, file: SourcePath) -> Option<Version> {
    let folders = Path::new(&*file).ancestors().skip(1);
    let settings: Vec<_> =
        folders.filter_map(|folder| fs::read_to_string(root.join(folder).join(SETTINGS)).ok()).collect();
    let named = |line: &str| {
        let (key, value) = line.split('#').next()?.split_once('=')?;
        (key.trim() == "version").then(|| Version::Exactly(value.trim().trim_matches('"').to_owned()))
    };
    (!settings.is_empty())
        .then(|| settings.iter().find_map(|text| text.lines().rev().find_map(named)).unwrap_or(Version::Any))
}

/// The OCaml sources under a folder, but for those that are hidden, built or vendored.
pub fn sources(root: &Path, top: SourcePath) -> Vec<SourcePath> {
    let files = Files::new(root, &[]);
    let (mut folders, mut sources) = files.walk(top, Filter::new("[!_.]*"), Filter::new("[!.]*.ml/[!.]*.mli"));
    folders.retain(|folder| {
        let description = folder.parent().join("dune");
        let is_foreign = |text: files::Bytes| dune::foreign_folders(description, &text).matcher()(folder.file_name());
        *folder != top && files.read(description).is_ok_and(is_foreign)
    });
    sources.retain(|source| folders.iter().all(|&foreign| source.within(foreign).is_none()));
    sources
}

pub struct Formatter {
    root: PathBuf,
    program: PathBuf,
}

impl Formatter {
    /// Builds it from the workspace's repositories, unless the cache has it.
    pub fn obtain(
        root: &Path,
        version: &Version,
        policy: Policy,
        (cache, observer): (Arc<Local>, Arc<dyn Observer>),
    ) -> Result<Self, Vec<Report>> {
        let unplaced = |error: Diagnostic| vec![Report::unplaced(&error)];
        let request = |root: &Path, subject| Request {
            policy,
            ..Request::new(root.to_owned(), subject, Goal::Programs, Profile::Release)
        };
        let (addresses, outcome) = Session::new(request(root, Subject::Default), cache.clone()).look(
            observer.clone(),
            Default::default(),
            |build| Ok(build.fetcher().addresses(&Declared::read(build.loading()?)?)),
        );
        let addresses = addresses.ok_or(outcome.reports)?;
        let constraint = if let Version::Exactly(version) = version { Some(format!("= {version}")) } else { None };
        let key = store::hex(Fingerprint::of(&(COMPILER_IDENTITY, &constraint, &addresses)));
        let tools = std::path::absolute(cache.folder().join(packages::TOOLS)).unwrap_or_default();
        let prefix = tools.join(format!("{PACKAGE}-{}", &key[..16]));
        let formatter = Self { root: root.to_owned(), program: prefix.join("bin").join(PACKAGE) };
        if packages::touch(&prefix) && formatter.program.is_file() {
            return Ok(formatter);
        }
        let package = Addition { constraint, ..Addition::parse(PACKAGE) };
        let workspace = package.workspace(cache.folder(), &addresses).map_err(unplaced)?;
        let request = Request { prefix: Some(prefix), ..request(workspace.path(), Subject::Package(PACKAGE.into())) };
        let outcome = Session::new(request, cache).build(observer);
        if outcome.is_success() { Ok(formatter) } else { Err(outcome.reports) }
    }

    /// The formatted text of a file. `unsaved` is an editor's text for it.
    pub fn format(&self, file: SourcePath, unsaved: Option<&[u8]>) -> Result<Vec<u8>, Diagnostic> {
        let kind = if file.ends_with(".mli") { "--intf" } else { "--impl" };
        let spawn = Spawn::new(&self.program, &self.root).with([kind]);
        let run = || -> io::Result<_> {
            let (mut input, output, errors) = (&tempfile::tempfile()?, &tempfile::tempfile()?, &tempfile::tempfile()?);
            let spawn = match unsaved {
                Some(text) => input
                    .write_all(text)
                    .and_then(|()| input.rewind())
                    .map(|()| spawn.with([&*format!("--name={file}"), "-"]))?,
                None => spawn.with([&*file]),
            };
            let status = spawn.run(Streams { input: Some(input), output, errors })?;
            Ok((status.is_some_and(|it| it.success()), exec::written(output)?, exec::written(errors)?))
        };
        match run().map_err(|cause| error(format!("Cannot run {}: {cause}.", self.program.display())))? {
            (true, text, _) => Ok(text),
            (false, _, complaint) => Err(error(format!(
                "{PACKAGE} cannot format {file}.\n{}",
                String::from_utf8_lossy(&complaint).trim_end()
            ))),
        }
    }
}
