//! Archives and executables made of compiled files, which initialise in the order given.

use std::path::{Path, PathBuf};

use pannier_base::{Diagnostic, Fingerprint, Name, UnitPath};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Bundled;
use super::Command;
use super::arguments::{Input, InputKind};
use super::compile::digest;
use super::compiled::{self, ArchiveFile, Compiled, UnitFile, stem};
use crate::error;
use crate::link::{self, EmbeddedObject, Link};
use crate::plan::UnitId;
use crate::plan::graph::depth_first;
use crate::workspace::toolchain;

/// A compiled file, and the name by which messages know it.
type Part = (Name, UnitFile);

/// An input's path: as written, or else in the first `-I` folder that has it.
pub fn locate(command: &Command<'_>, path: Name) -> Name {
    let elsewhere = command.invocation.folders.iter().map(|folder| Path::new(&**folder).join(&*path));
    let found = std::iter::once(PathBuf::from(&*path)).chain(elsewhere).find(|candidate| candidate.is_file());
    found.map_or(path, |found| Name::from(&found.to_string_lossy()))
}

pub fn archive(command: &Command<'_>, inputs: &[Input]) -> Result<(), Diagnostic> {
    let invocation = command.invocation;
    let mut archive = ArchiveFile { members: Vec::new(), link_flags: Vec::new() };
    for input in inputs {
        let path = locate(command, input.path);
        match input.kind {
            InputKind::Unit => {
                let mut member = UnitFile::load(&path)?;
                member.link_always |= invocation.link_all;
                archive.members.push((path, member));
            }
            InputKind::Foreign => archive.link_flags.push(path),
            _ => return Err(error(format!("{path} cannot go into an archive, which is made of .cmx files."))),
        }
    }
    check_digests(&archive.members)?;
    archive.link_flags.extend(invocation.c_flags.iter().chain(&invocation.link_flags));
    let stem = stem(invocation.output.unwrap_or_default().as_str());
    // The code is in the `.cmxa`, but a Makefile may expect this file beside it.
    compiled::write(&format!("{stem}.a"), b"!<arch>\n")?;
    archive.save(stem).map(drop)
}

pub fn program(command: &Command<'_>, inputs: &[Input]) -> Result<(), Diagnostic> {
    let (invocation, bundled) = (command.invocation, command.bundled);
    let (parts, mut flags) = select(command, inputs)?;
    check_digests(&parts)?;
    let mut roots = check_order(&parts, bundled)?;
    // Foreign code may raise `Unix_error`, or call a primitive of `unix`, where no OCaml code names the library.
    let names_unix = inputs.iter().any(|input| input.kind == InputKind::Archive && stem(&input.path) == "unix");
    if names_unix && !(flags.is_empty() && invocation.link_flags.is_empty()) {
        roots.extend(bundled.find(pannier_middle::unix_primitives()));
    }
    let libraries = bundled_units(bundled, roots);
    let library_objects = bundled.build.objects_of(&libraries);

    let own = || parts.iter().flat_map(|(_, part)| &part.units);
    let paths: Vec<UnitPath> =
        libraries.iter().map(|&unit| bundled.build.plan()[unit].path).chain(own().map(|it| it.unit)).collect();
    let platform = bundled.build.platform();
    let startup = link::startup(&paths, platform, super::PROFILE)?;
    let objects = [&startup[..]].into_iter().chain(library_objects).chain(own().map(|unit| &unit.object[..]));
    let embedded = EmbeddedObject::needed_by(&paths).map(|embedded| embedded.input(platform));
    let inputs = objects.map(|object| Ok(link::in_memory("", object))).chain(embedded).collect::<Result<_, _>>()?;

    let output = PathBuf::from(&*invocation.output.unwrap_or("a.out".into()));
    let is_device = output.metadata().is_ok_and(|found| !found.is_file());
    let beside = if is_device { std::env::temp_dir() } else { Path::new(".").join(&output).with_file_name("") };
    let scratch = tempfile::tempdir_in(beside).map_err(crate::files::unwritable(&output))?;
    flags.extend(invocation.c_flags.iter().chain(&invocation.link_flags));
    flags.extend(invocation.folders.iter().map(|folder| Name::from(&format!("-L{folder}"))));
    let flags: Vec<_> = flags.iter().map(|flag| flag.as_str()).collect();
    let link =
        Link { platform, folder: Path::new("."), inputs, flags: &flags, output: &output, scratch: scratch.path() };
    if invocation.compiler.is_some() || !link.in_process(None, None)? {
        link.through(&invocation.compiler(platform))?;
    }
    Ok(())
}

/// The files to link, and the words for the linker. An archive gives the members that what comes after it needs.
fn select(command: &Command<'_>, inputs: &[Input]) -> Result<(Vec<Part>, Vec<Name>), Diagnostic> {
    let (mut offered, mut flags) = (Vec::new(), Vec::new());
    for input in inputs {
        let path = locate(command, input.path);
        let is_bundled = || {
            let (plan, name) = (command.bundled.build.plan(), stem(path.rsplit('/').next().unwrap_or_default()));
            toolchain::is_empty_archive(name)
                || command
                    .bundled
                    .libraries()
                    .iter()
                    .any(|&it| toolchain::archive_name(&plan[it].target.name.text) == name)
        };
        match input.kind {
            InputKind::Unit => offered.push((path, UnitFile { link_always: true, ..UnitFile::load(&path)? })),
            InputKind::Archive if is_bundled() && !Path::new(&*path).exists() => {}
            InputKind::Archive => {
                let archive = ArchiveFile::load(&path)?;
                offered.extend(
                    archive.members.into_iter().map(|(file, member)| (format!("{path}({file})").into(), member)),
                );
                flags.extend(archive.link_flags.into_iter().filter(|_| !command.invocation.ignores_archives_flags));
            }
            InputKind::Foreign => flags.push(path),
            _ => return Err(error(format!("{path} has no code to link. Only -pack takes a .cmi file."))),
        }
    }
    let (mut needed, mut chosen) = (FxHashSet::<UnitPath>::default(), Vec::new());
    for (file, part) in offered.into_iter().rev() {
        if part.link_always || command.invocation.link_all || part.units.iter().any(|unit| needed.contains(&unit.unit))
        {
            needed.extend(part.units.iter().flat_map(|unit| &unit.uses));
            for unit in &part.units {
                needed.remove(&unit.unit);
            }
            chosen.push((file, part));
        }
    }
    chosen.reverse();
    Ok((chosen, flags))
}

pub fn check_digests(parts: &[Part]) -> Result<(), Diagnostic> {
    let mut seen = FxHashMap::<(&str, UnitPath), (Fingerprint, Name)>::default();
    for (file, unit) in parts.iter().flat_map(|(file, part)| part.units.iter().map(move |unit| (*file, unit))) {
        let own = (unit.unit, digest(unit));
        let interfaces = unit.interfaces.iter().map(|assumed| ("interface", assumed));
        for (what, &(of, digest)) in
            interfaces.chain(unit.summaries.iter().chain([&own]).map(|it| ("implementation", it)))
        {
            let (earlier, other) = *seen.entry((what, of)).or_insert((digest, file));
            if earlier != digest {
                return Err(compiled::inconsistent(what, of, &other, &file));
            }
        }
    }
    Ok(())
}

/// Sees that each unit comes once, after those that it uses. Gives the bundled units that are used.
fn check_order(parts: &[Part], bundled: Bundled<'_>) -> Result<Vec<UnitId>, Diagnostic> {
    let (mut linked, mut libraries) = (FxHashMap::<UnitPath, Name>::default(), Vec::new());
    for (file, part) in parts {
        let own = &part.interface.own;
        if !part.instances.is_empty() {
            let error =
                error(format!("{file} was compiled with {}, and cannot run outside that pack.", own.position.flag()));
            return Err(error.note("Link the .cmx file that -pack makes."));
        }
        for unit in &part.units {
            for &used in unit.uses.iter().filter(|used| !linked.contains_key(used)) {
                libraries.push(bundled.find(used).ok_or_else(|| missing(parts, *file, used))?);
            }
            if let Some(other) = linked.insert(unit.unit, *file) {
                return Err(error(format!("The files {other} and {file} both define the module {}.", unit.unit)));
            }
        }
    }
    Ok(libraries)
}

fn missing(parts: &[Part], user: Name, used: UnitPath) -> Diagnostic {
    match parts.iter().find(|(_, part)| part.units.iter().any(|unit| unit.unit == used)) {
        Some((later, _)) => error(format!("Wrong link order: {user} uses {used}, which comes after it."))
            .note(format!("Give {later} first.")),
        None => error(format!("No implementation is provided for {used}, which {user} uses."))
            .note(format!("Give its .cmx or .cmxa file before {user}.")),
    }
}

/// The standard library's face, these units and all that they use, each after what it uses.
fn bundled_units(bundled: Bundled<'_>, roots: Vec<UnitId>) -> Vec<UnitId> {
    let has_code = |unit: &UnitId| bundled.build.summary(*unit).is_some();
    let roots = bundled.build.plan().standard_library(bundled.user).into_iter().chain(roots).filter(has_code);
    depth_first(roots, |unit| bundled.build.uses(unit).into_iter().filter(has_code)).order
}
