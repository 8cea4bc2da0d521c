//! `-pack`: one module made of compiled members. Its files hold all of theirs, which are not needed afterwards.

use std::path::Path;

use pannier_base::{Diagnostic, Name, Span, UnitPath};
use pannier_typing::{Interface, Role};

use super::arguments::{Input, InputKind};
use super::compile::{self, Job, name_of};
use super::compiled::{Compiled, InterfaceFile, Sort, UnitFile, stem};
use super::link::{check_digests, locate};
use super::position::Position;
use super::{Command, Failed};
use crate::error;
use crate::stages::{PackMembers, Part};

/// A member, and the file that it came from.
type Member = (Name, UnitFile);

/// What a pack is made of.
struct Parts {
    name: Name,
    /// The position of the members.
    inside: Position,
    /// The one member of a functor unit is its face.
    members: Vec<Member>,
    has_face: bool,
    /// The `.mli` of the result.
    signature: Option<Name>,
    /// Where errors about the whole pack go.
    span: Span,
}

pub fn pack(command: &mut Command<'_>, inputs: &[Input], recursive: bool) -> Result<(), Failed> {
    let stem = stem(command.invocation.output.unwrap_or_default().as_str());
    let name = name_of(stem);
    let inside = command.invocation.inside(name, recursive);
    let members: Result<Vec<_>, _> = inputs.iter().map(|input| load(command, input)).collect();
    let mut members = members.map_err(|error| vec![error])?;
    for index in (0..inputs.len()).filter(|&index| inputs[index].kind == InputKind::CompiledInterface) {
        members[index].1 = alone(command, &members, index, &inside)?;
    }
    if recursive {
        members.sort_by_key(|(_, member)| member.interface.own.unit);
    }
    check_members(&members, &inside).and_then(|()| check_digests(&members)).map_err(|error| vec![error])?;
    let signature = Some(Name::from(&format!("{stem}.mli"))).filter(|path| Path::new(&**path).is_file());
    let span = signature.map_or_else(Span::default, |file| Span::start_of(file.as_str().into()));
    let mut file = assemble(command, Parts { name, inside, members, has_face: false, signature, span })?;

    // Other units may have been compiled against the `.mli` alone, and its `.cmi` describes the same module.
    let declared = signature.and_then(|_| InterfaceFile::load(&format!("{stem}.cmi")).ok());
    let declared = declared.filter(|it| it.own.source.is_some() && it.own.unit == file.interface.own.unit);
    let is_new = match declared
        .filter(|_| command.invocation.parameters.is_empty() && !recursive && file.instances.is_empty())
    {
        Some(InterfaceFile { own, .. }) => {
            let recorded = file.units.iter_mut().flat_map(|unit| &mut unit.interfaces);
            recorded.filter(|(unit, _)| *unit == own.unit).for_each(|(_, digest)| *digest = own.digest);
            file.interface.own = own;
            false
        }
        None => true,
    };
    compile::save(&file, stem, is_new).map(drop)
}

/// A functor unit is a pack whose face is its source.
pub fn functor_unit(command: &mut Command<'_>, name: Name, source: Name, face: UnitFile) -> Result<UnitFile, Failed> {
    let (inside, span) = (command.invocation.inside(name, false), Span::start_of(source.as_str().into()));
    assemble(command, Parts { name, inside, members: vec![(source, face)], has_face: true, signature: None, span })
}

fn load(command: &Command<'_>, input: &Input) -> Result<Member, Diagnostic> {
    let path = locate(command, input.path);
    match input.kind {
        InputKind::Unit => Ok((path, UnitFile::load(&path)?)),
        InputKind::CompiledInterface => match InterfaceFile::load(&path)? {
            InterfaceFile { own, inner }
                if own.source.is_some() && matches!(own.sort, Sort::Ordinary | Sort::Opaque) =>
            {
                Ok((path, UnitFile::of(own, inner)))
            }
            _ => Err(error(format!("{path} is not the interface of a member that has only an .mli."))
                .note("Give the .cmx of a member that has an implementation, and -parameter for a parameter.")),
        },
        _ => Err(error(format!("{path} cannot be a member of a pack, which is made of .cmx and .cmi files."))),
    }
}

/// What a member that has only an `.mli` becomes, now that it is known to have no implementation.
fn alone(command: &Command<'_>, members: &[Member], index: usize, inside: &Position) -> Result<UnitFile, Failed> {
    let (file, InterfaceFile { mut own, mut inner }) = (members[index].0, members[index].1.interface.clone());
    // Without -for-pack its types are outside the pack. If siblings know them so, the pack can only alias it.
    let stays_outside = own.position != *inside && members.iter().any(|(_, other)| other.relies_on(own.unit));
    let has_moved = |used: UnitPath| {
        used.parent().is_none() && members.iter().any(|(_, it)| it.interface.own.unit == inside.unit(used.name()))
    };
    if stays_outside && (!inside.packs.is_empty() || own.imports.iter().any(|&(used, _)| has_moved(used))) {
        return Err(vec![misplaced(file, &own.position, inside)]);
    }
    match own.alone.take().filter(|_| stays_outside || own.position == *inside) {
        Some(alone) => own.bytes = alone,
        None if inside.is_recursive() => {
            let error = error(format!("{file} cannot be a member of {inside} without an implementation."));
            return Err(vec![error.note("Give its .cmx file.")]);
        }
        // This moves it into the pack, or else reports what it declares beyond types.
        None => {
            let job = Job::new(command, inside, own.unit.name())?;
            for (file, member) in &members[..index] {
                job.search.add_name(member.interface.own.unit);
                job.search.add_interfaces(*file, member.interface.all().cloned());
            }
            let text = own.source.clone().expect("a member that has only an .mli keeps its text");
            inner.push(std::mem::replace(&mut own, job.check(text, Role::Alone, Sort::Ordinary)?.0));
        }
    }
    Ok(UnitFile::of(own, inner))
}

fn misplaced(file: Name, actual: &Position, inside: &Position) -> Diagnostic {
    let actual = actual.pack.map_or_else(|| "for no pack".to_owned(), |_| format!("with {}", actual.flag()));
    error(format!("{file} was compiled {actual}, and so cannot be a member of {inside}."))
        .note(format!("Compile it with {}.", inside.flag()))
}

fn check_members(members: &[Member], inside: &Position) -> Result<(), Diagnostic> {
    let Some(pack) = inside.pack else { return Ok(()) };
    for (index, (file, member)) in members.iter().enumerate() {
        let own = &member.interface.own;
        let is_aliased = own.source.is_some() && member.units.is_empty();
        if own.position != *inside && !is_aliased {
            return Err(misplaced(*file, &own.position, inside));
        }
        if own.unit.name() == pack.name() {
            return Err(error(format!("The pack {pack} has a member that is also called {}.", pack.name()))
                .note("Rename the member."));
        }
        if members[..index].iter().any(|(_, earlier)| earlier.interface.own.unit == own.unit) {
            return Err(error(format!("{pack} is given its member {} twice.", own.unit.name())));
        }
        let by_types = member.units.iter().flat_map(|unit| &unit.interfaces).filter(|_| !inside.packs.is_empty());
        let needs = member.units.iter().flat_map(|unit| &unit.uses).chain(by_types.map(|(unit, _)| unit));
        let siblings = needs.filter_map(|&needed| member_holding(needed, pack));
        for needed in siblings.filter(|&needed| needed != own.unit && inside.parameters().all(|it| it != needed)) {
            let (user, used) = (own.unit.name(), needed.name());
            match members.iter().position(|(_, other)| other.interface.own.unit == needed) {
                Some(place) if place < index || inside.is_recursive() || members[place].1.units.is_empty() => {}
                Some(place) => {
                    let error = error(format!("{user} uses {used}, which comes after it among the members of {pack}."));
                    return Err(error.note(format!("Give {} before {file}.", members[place].0)));
                }
                None => {
                    return Err(error(format!("{user} uses {used}, which is not among the members given for {pack}.")));
                }
            }
        }
    }
    Ok(())
}

/// The member of `pack` that is `unit` or holds it.
fn member_holding(unit: UnitPath, pack: UnitPath) -> Option<UnitPath> {
    std::iter::successors(Some(unit), |inner| inner.parent()).find(|holder| holder.parent() == Some(pack))
}

fn assemble(command: &mut Command<'_>, parts: Parts) -> Result<UnitFile, Failed> {
    let Parts { name, inside, members, has_face, signature, span } = parts;
    let job = Job::new(command, &command.invocation.position, name)?;
    let (mut inner, mut units, mut instances, mut shown) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let own_pack = inside.packs.last().filter(|pack| pack.unit == job.setting.path);
    for (file, parameter) in compile::parameters(command, &inside)? {
        if parameter.unit.parent() == inside.pack {
            job.search.add_named(file, parameter.clone());
            job.search.assume(file, &[(parameter.unit, parameter.digest)]);
            inner.push(parameter);
        }
    }
    let link_always = command.invocation.link_all || members.iter().any(|(_, member)| member.link_always);
    for (file, member) in members {
        job.search.add_interfaces(file, member.interface.all().cloned());
        job.search.add_summaries(&member);
        // As with ocamlopt, the `.mli` of a plain pack may name the members.
        if own_pack.is_none() {
            job.search.add_name(member.interface.own.unit);
        }
        member.units.iter().for_each(|unit| job.search.assume(file, &unit.interfaces));
        shown.push((member.interface.own.unit.name(), member.interface.own.unit));
        inner.extend(std::iter::once(member.interface.own).chain(member.interface.inner));
        units.extend(member.units);
        instances.extend(member.instances);
    }
    if own_pack.is_none() && signature.is_none() {
        let aliases = job.search.conclude(Ok((Interface::namespace(job.setting.path, &shown), Vec::new())))?.0;
        let own = job.record(&aliases, Sort::Ordinary, None);
        return Ok(UnitFile { interface: InterfaceFile { own, inner }, units, instances, link_always });
    }
    let face = if has_face { shown.pop().map(|(_, face)| face) } else { None };
    let (parameters, recursive) = own_pack.map(|pack| (pack.parameters.clone(), pack.recursive)).unwrap_or_default();
    let result = signature.map(|path| job.parse(&compile::read(path)?, Part::Interface)).transpose()?;
    let shape = PackMembers { parameters, recursive, family: Vec::new(), members: shown, instances, face };
    let checked = job.setting.check_pack(shape, result.as_ref(), span, &job.search);
    let (interface, typed) = command.accept(job.search.conclude(checked))?;
    let own = job.record(&interface.expect("a pack's interface is inferred"), Sort::Ordinary, None);
    // A functor unit has no code while only its `.mli` is compiled.
    if !(has_face && units.is_empty()) {
        units.push(job.finish(command, &typed, &own)?);
    }
    Ok(UnitFile { units, link_always, ..UnitFile::of(own, inner) })
}
