//! Compiles one source to its `.cmi`, or to its `.cmx` and `.o`.

use std::fs;
use std::path::Path;

use pannier_base::{Diagnostic, Fingerprint, ItemKey, Name, Namespace, Span, UnitPath};
use pannier_middle::{Audience, EnclosingPack};
use pannier_syntax::{MentionRole, Warning};
use pannier_typing::{Imports, Interface, Query, Role};

use super::arguments::{Input, InputKind, Invocation, Mode};
use super::compiled::{self, Compiled, CompiledInterface, CompiledUnit, InterfaceFile, Sort, UnitFile, stem};
use super::position::Position;
use super::search::Search;
use super::{Command, Failed, PROFILE, pack, preprocess};
use crate::editor::SavedIndex;
use crate::error;
use crate::files::Files;
use crate::stages::{self, Part, Setting, Tree, Typed};
use crate::workspace::{module_name, script_name};

/// A source's path and text.
pub type Text = (Name, Vec<u8>);

/// A unit that is being compiled, and its way to the others.
pub struct Job<'a> {
    pub setting: Setting,
    pub position: Position,
    pub search: Search<'a>,
    invocation: &'a Invocation,
    files: &'a Files,
}

pub fn read(path: Name) -> Result<Text, Failed> {
    Ok((path, fs::read(&*path).map_err(|found| vec![error(format!("Cannot read {path}: {found}."))])?))
}

/// The module that the files `STEM.*` hold.
pub fn name_of(stem: &str) -> Name {
    script_name(stem.rsplit('/').next().unwrap_or_default())
}

/// Gives a warning about files, and fails if it is fatal.
fn warn(command: &mut Command<'_>, warning: Warning, span: Span, message: String) -> Result<(), Failed> {
    let found = Vec::from_iter(command.invocation.flags.warnings.report(warning, span, message));
    command.accept(if found.iter().any(Diagnostic::is_fatal) { Err(found) } else { Ok(((), found)) })
}

/// The module that `source` is compiled to, as the files `STEM.*`.
fn checked_name(command: &mut Command<'_>, source: Name, stem: &str) -> Result<Name, Failed> {
    let (name, file) = (name_of(stem), stem.rsplit('/').next().unwrap_or_default());
    if module_name(file).is_none() {
        let message = format!("no module can be called {file}, so this one is called {name}.");
        warn(command, Warning::BadModuleName, Span::start_of(source.as_str().into()), message)?;
    }
    Ok(name)
}

impl<'a> Job<'a> {
    /// The job for the unit `name` at `position`. It sees the parameters that the position lists.
    pub fn new(command: &Command<'a>, position: &Position, name: Name) -> Result<Self, Failed> {
        let job = Self::bare(command, position, position.unit(name));
        parameters(command, position)?.into_iter().for_each(|(file, parameter)| job.search.add_named(file, parameter));
        Ok(job)
    }

    fn bare(command: &Command<'a>, position: &Position, path: UnitPath) -> Self {
        let invocation = command.invocation;
        let setting = Setting {
            after_opens: Vec::new(),
            path,
            packs: position.packs[..].into(),
            flags: invocation.flags.clone(),
            wrapped: false,
            sealed: false,
            lone_interfaces: false,
            spelling: None,
        };
        let search = Search::new(command.bundled, &invocation.folders, position, Some(path));
        Self { setting, position: position.clone(), search, invocation, files: &command.bundled.build.files }
    }

    /// The job for a parameter of the innermost pack, or of no pack in particular.
    fn of_parameter(command: &Command<'a>, position: &Position, name: Name) -> Self {
        let path = position.pack.map_or_else(|| UnitPath::qualified("parameter", &name), |pack| pack.child(&name));
        let mut job = Self::bare(command, position, path);
        let pack = EnclosingPack::new(position.pack.unwrap_or(path), vec![Some(path)], false);
        job.setting.packs = [pack].into();
        Self { search: job.search.for_parameter(), ..job }
    }

    pub fn parse(&self, (path, text): &Text, part: Part) -> Result<Tree, Failed> {
        let Invocation { flags, commands, aliases_ahead, .. } = self.invocation;
        let tree = preprocess::parse(self.files, (*path, text), part, flags, commands).map_err(|error| vec![error])?;
        if *aliases_ahead {
            self.expect_aliased(&tree);
        }
        Ok(tree)
    }

    /// Takes each unknown name that the source only aliases for a unit that will be compiled later.
    fn expect_aliased(&self, tree: &Tree) {
        let (aliased, used): (Vec<_>, Vec<_>) =
            tree.mentions().into_iter().partition(|it| it.role == MentionRole::Alias && it.path.len() == 1);
        let stdlib = self.search.read(UnitPath::new("Stdlib"), Query::Whole);
        let is_standard = |name| {
            stdlib.iter().flat_map(|it| it.keys()).any(|key| key == ItemKey { namespace: Namespace::Module, name })
        };
        for name in aliased.iter().map(|mention| mention.path[0]).filter(|&name| !is_standard(name)) {
            if used.iter().all(|mention| mention.path[0] != name) && self.search.resolve(name).is_none() {
                self.search.add_awaited(self.position.unit(name));
            }
        }
    }

    /// Records an interface of this unit, with what has been read so far.
    pub fn record(&self, interface: &Interface, sort: Sort, source: Option<Text>) -> CompiledInterface {
        let (unit, position, bytes) = (self.setting.path, self.position.clone(), interface.to_bytes().to_vec());
        let (digest, imports) = (interface.fingerprint(Query::Whole), self.search.interfaces_read());
        CompiledInterface { unit, position, sort, digest, imports, source, bytes, alone: None }
    }

    /// Checks an `.mli`, and gives its warnings too.
    pub fn check(&self, text: Text, role: Role, sort: Sort) -> Result<(CompiledInterface, Vec<Diagnostic>), Failed> {
        let tree = self.parse(&text, Part::Interface)?;
        let (interface, warnings) = self.search.conclude(self.setting.check_interface(&tree, role, &self.search))?;
        Ok((self.record(&interface, sort, Some(text)), warnings))
    }

    /// `-i`
    fn print(&self, command: &mut Command<'_>, source: Name, part: Part) -> Result<(), Failed> {
        let tree = self.parse(&read(source)?, part)?;
        let text = command.accept(self.search.conclude(self.setting.describe(&tree, &self.search)))?;
        command.text.push_str(&text);
        Ok(())
    }

    /// Writes the typed index of a source that has been checked, if that is asked for.
    fn save_index(&self, command: &Command<'_>, source: Name, part: Part) -> Result<(), Failed> {
        if !command.invocation.saves_index {
            return Ok(());
        }
        let text = read(source)?;
        let (tree, question) = (self.parse(&text, part)?, pannier_typing::index::Question::Types);
        let index = self.setting.index(&tree, (Role::Implemented, None), question, &self.search);
        let path = format!("{}.{}", output_stem(command, source), if part == Part::Interface { "cmti" } else { "cmt" });
        compiled::write(&path, &SavedIndex::bytes(index, &text.1)).map_err(|error| vec![error])
    }

    /// Takes a checked unit to its object.
    pub fn finish(
        &self,
        command: &mut Command<'_>,
        typed: &Typed,
        own: &CompiledInterface,
    ) -> Result<CompiledUnit, Failed> {
        let lowered = self.setting.lower(typed, PROFILE, Audience::ByHand, &self.search);
        let lowered = command.accept(self.search.conclude(lowered))?;
        for unit in self.search.take_units_without_code() {
            let message =
                format!("{unit} has no .cmx file on the search path, so its functions are called indirectly.");
            warn(command, Warning::NoCmxFile, Span::default(), message)?;
        }
        let mut interfaces = self.search.interfaces_read();
        interfaces.push((own.unit, own.digest));
        let (summaries, summary) = (self.search.summaries_read(), lowered.summary.to_bytes());
        let object = stages::emit(&lowered.code, PROFILE, command.bundled.build.platform(), &Default::default())
            .map_err(|error| vec![error])?;
        Ok(CompiledUnit { unit: own.unit, interfaces, summaries, uses: lowered.uses, summary, object })
    }
}

/// The interfaces of the parameters that a position lists, with their files.
pub fn parameters(command: &Command<'_>, position: &Position) -> Result<Vec<(Name, CompiledInterface)>, Failed> {
    let mut found: Vec<(Name, CompiledInterface)> = Vec::new();
    for unit in position.parameters() {
        let owner = Position { pack: unit.parent(), packs: Vec::new() };
        let job = Job::of_parameter(command, &owner, unit.name());
        let files = job.search.interface_files(unit.name());
        job.search.conclude(Ok(((), Vec::new())))?;
        let mut files = files.into_iter().map(|(file, contents)| (file, contents.own));
        let suits =
            |it: &CompiledInterface| it.sort == Sort::FreeParameter || it.sort == Sort::Parameter && it.unit == unit;
        let Some((file, interface)) = files.clone().find(|(_, interface)| suits(interface)) else {
            return Err(vec![not_a_parameter(unit, files.next())]);
        };
        let interface = match interface.source.clone().filter(|_| interface.sort == Sort::FreeParameter) {
            Some(text) => {
                found.iter().for_each(|(file, earlier)| job.search.add_named(*file, earlier.clone()));
                job.check(text, Role::Parameter, Sort::Parameter)?.0
            }
            None => interface,
        };
        found.push((file, interface));
    }
    Ok(found)
}

fn not_a_parameter(wanted: UnitPath, namesake: Option<(Name, CompiledInterface)>) -> Diagnostic {
    let (name, pack) = (wanted.name(), wanted.parent().unwrap_or(wanted));
    let problem = match namesake {
        Some((file, CompiledInterface { sort: Sort::Parameter, unit, .. })) => {
            format!("{name} ({file}) is a parameter of {}, not of {pack}.", unit.parent().unwrap_or(unit))
        }
        Some((file, _)) => format!("{file} was not compiled as a parameter of {pack}."),
        None => format!("There is no .cmi file for the parameter {name} of {pack} on the search path."),
    };
    error(problem).note(format!("Compile its .mli with -parameter-of {pack}."))
}

/// Where a source's compiled files go, without their extension.
fn output_stem(command: &Command<'_>, source: Name) -> &'static str {
    stem(command.invocation.output.filter(|_| command.invocation.mode == Mode::Compile).unwrap_or(source).as_str())
}

/// Removes what an earlier compilation of a source left, so that `make` does not take it for this one's.
pub fn discard(command: &Command<'_>, Input { path, kind }: Input) {
    let (output, has_interface) = (output_stem(command, path), Path::new(&format!("{}.mli", stem(&path))).exists());
    let extensions: &[_] = match kind {
        _ if command.invocation.mode == Mode::PrintInterface => &[],
        InputKind::Interface => &["cmi", "cmti"],
        InputKind::Implementation if has_interface => &["cmx", "o", "cmt"],
        InputKind::Implementation => &["cmi", "cmx", "o", "cmt"],
        _ => return drop(fs::remove_file(&*super::stubs::object_of(command.invocation, path))),
    };
    extensions.iter().for_each(|extension| drop(fs::remove_file(format!("{output}.{extension}"))));
}

/// The position of a source's own code: inside the unit, if that is a functor unit.
fn position_of_code(command: &Command<'_>, name: Name) -> Position {
    let invocation = command.invocation;
    match invocation.mode {
        Mode::Pack { recursive } => invocation
            .output
            .map_or_else(Position::default, |output| invocation.inside(name_of(stem(&output)), recursive)),
        _ if invocation.parameters.is_empty() => invocation.position.clone(),
        _ => invocation.inside(name, false),
    }
}

fn sort(command: &Command<'_>, position: &Position) -> Sort {
    if command.invocation.opaque && position.packs.is_empty() { Sort::Opaque } else { Sort::Ordinary }
}

pub fn interface(command: &mut Command<'_>, source: Name) -> Result<(), Failed> {
    let (invocation, stem) = (command.invocation, output_stem(command, source));
    let name = checked_name(command, source, stem)?;
    let position = position_of_code(command, name);
    let (job, role, sort) = match (invocation.is_parameter, position.pack) {
        (true, None) => (Job::of_parameter(command, &position, name), Role::Parameter, Sort::FreeParameter),
        (true, Some(pack)) => {
            let job = Job::of_parameter(command, &position, name);
            let mut outer = position.clone();
            outer.packs.retain(|it| it.unit != pack);
            parameters(command, &outer)?
                .into_iter()
                .for_each(|(file, parameter)| job.search.add_named(file, parameter));
            (job, Role::Parameter, Sort::Parameter)
        }
        (false, _) if position.is_recursive() => return Ok(()),
        (false, _) => {
            let job = Job::new(command, &position, name)?;
            (Job { search: job.search.for_interface(), ..job }, Role::Implemented, sort(command, &position))
        }
    };
    if invocation.mode == Mode::PrintInterface {
        return job.print(command, source, Part::Interface);
    }
    let mut own = command.accept(job.check(read(source)?, role, sort))?;
    if !invocation.is_parameter && may_be_alone(source) {
        own.alone = job.check(read(source)?, Role::Alone, sort).ok().map(|(alone, _)| alone.bytes);
    }
    job.save_index(command, source, Part::Interface)?;
    let mut file = UnitFile::of(own, Vec::new());
    if is_functor_unit(command) && !invocation.is_parameter {
        file = pack::functor_unit(command, name, source, file)?;
    }
    file.interface.save(stem).map(drop).map_err(|error| vec![error])
}

/// Whether an `.mli` has no `.ml` yet.
fn may_be_alone(interface: Name) -> bool {
    !Path::new(&*interface).with_extension("ml").exists()
}

fn is_functor_unit(command: &Command<'_>) -> bool {
    !command.invocation.parameters.is_empty() && !matches!(command.invocation.mode, Mode::Pack { .. })
}

/// Checks the `.mli` files of a recursive pack's members together: those that are given, and those beside them that
/// they name. It writes the `.cmi` files of the given ones.
pub fn recursive_interfaces(command: &mut Command<'_>) -> Result<(), Failed> {
    let (invocation, position) = (command.invocation, position_of_code(command, Name::default()));
    let given = invocation.inputs.iter().filter(|input| input.kind == InputKind::Interface).map(|input| input.path);
    let mut paths: Vec<Name> = given.collect();
    if paths.is_empty() || invocation.is_parameter || !position.is_recursive() {
        return Ok(());
    }
    let (wanted, job) = (paths.len(), Job::new(command, &position, Name::default())?);
    let mut names: Vec<_> = paths.iter().map(|path| name_of(stem(path))).collect();
    let (mut members, mut texts) = (Vec::new(), Vec::new());
    while let Some(&path) = paths.get(members.len()) {
        let (text, unit) = (read(path)?, position.unit(names[members.len()]));
        let tree = job.parse(&text, Part::Interface)?;
        let folder = Name::from(path.rsplit_once('/').map_or("", |(folder, _)| folder));
        for name in tree.mentions().iter().map(|mention| mention.path[0]) {
            let is_outsider = |(_, file): &(Name, InterfaceFile)| file.own.position != position;
            let beside = compiled::candidates(&[folder], &name, "mli").into_iter().next();
            if let Some(beside) =
                beside.filter(|_| !names.contains(&name) && !job.search.interface_files(name).iter().any(is_outsider))
            {
                names.push(name);
                paths.push(beside.into());
            }
        }
        job.search.add_name(unit);
        let setting = Setting { path: unit, ..job.setting.clone() };
        members.push(stages::RecursiveMember { setting, parameters: Vec::new(), tree, role: Role::Implemented });
        texts.push(text);
    }
    let interfaces = command.accept(job.search.conclude(stages::check_recursive_interfaces(&members, &job.search)))?;
    for (index, (interface, text)) in interfaces.iter().zip(texts).take(wanted).enumerate() {
        let (stem, mut alone) = (output_stem(command, text.0), None);
        if may_be_alone(text.0) {
            members[index].role = Role::Alone;
            let checked = stages::check_recursive_interfaces(&members, &job.search).ok();
            alone = checked.map(|(interfaces, _)| interfaces[index].to_bytes().to_vec());
            members[index].role = Role::Implemented;
        }
        let own =
            CompiledInterface { unit: interface.unit(), alone, ..job.record(interface, Sort::Ordinary, Some(text)) };
        InterfaceFile { own, inner: Vec::new() }.save(stem).map_err(|error| vec![error])?;
    }
    Ok(())
}

/// The interface that an implementation must have, if it has an `.mli`. The flag says that its file must be written.
fn declared(
    command: &Command<'_>,
    job: &Job<'_>,
    source: Name,
    output: &str,
) -> Result<Option<(CompiledInterface, bool)>, Failed> {
    let mli = format!("{}.mli", stem(&source));
    let at_source = |message: String| Diagnostic::error(Span::start_of(source.as_str().into()), message);
    if !Path::new(&mli).is_file() {
        let unsigned = at_source(format!("{source} is a member of a recursive pack, and so needs an .mli."));
        return if job.position.is_recursive() { Err(vec![unsigned]) } else { Ok(None) };
    }
    let beside =
        [output, stem(&source)].map(|stem| format!("{stem}.cmi")).into_iter().filter(|path| Path::new(path).is_file());
    let Some(file) =
        beside.chain(compiled::candidates(&command.invocation.folders, &job.setting.path.name(), "cmi")).next()
    else {
        return Err(vec![
            at_source(format!("Could not find the .cmi file for interface {mli}."))
                .note(format!("Compile {mli} first.")),
        ]);
    };
    let own = InterfaceFile::load(&file).map_err(|error| vec![error])?.own;
    match own.sort {
        Sort::Parameter | Sort::FreeParameter => {
            let error = at_source(format!("{} is a parameter, and so cannot have an implementation.", own.unit.name()));
            Err(vec![error.note("Its implementations are the arguments to which the pack is applied.")])
        }
        _ if own.unit == job.setting.path && own.position == job.position => {
            job.search.assume(file.into(), &own.imports);
            Ok(Some((own, false)))
        }
        _ if job.position.is_recursive() => {
            Err(vec![at_source(format!("{file} was not compiled with {}.", job.position.flag()))])
        }
        // ocamlopt needs -for-pack only for the implementation, but here it decides the interface's path.
        _ => Ok(Some((job.check(read(mli.into())?, Role::Implemented, sort(command, &job.position))?.0, true))),
    }
}

/// Gives the name of the `.cmx` file.
pub fn implementation(command: &mut Command<'_>, source: Name) -> Result<Name, Failed> {
    let (invocation, stem) = (command.invocation, output_stem(command, source));
    if invocation.is_parameter {
        return Err(vec![error(format!("A parameter has only an .mli, so {source} cannot be compiled as one."))]);
    }
    let name = checked_name(command, source, stem)?;
    let job = Job::new(command, &position_of_code(command, name), name)?;
    if invocation.mode == Mode::PrintInterface {
        return job.print(command, source, Part::Implementation).map(|()| source);
    }
    let tree = job.parse(&read(source)?, Part::Implementation)?;
    let declared = declared(command, &job, source, stem)?;
    let expected = declared.as_ref().and_then(|(own, _)| Interface::from_bytes(own.bytes.clone()));
    let checked = job.setting.check_implementation(&tree, expected.as_ref(), &job.search);
    let (inferred, typed) = command.accept(job.search.conclude(checked))?;
    let inferred = inferred.map(|interface| (job.record(&interface, sort(command, &job.position), None), true));
    let (own, is_new) = declared.or(inferred).expect("an implementation has a declared or an inferred interface");
    let units = vec![job.finish(command, &typed, &own)?];
    job.save_index(command, source, Part::Implementation)?;
    let file = UnitFile { units, link_always: invocation.link_all, ..UnitFile::of(own, Vec::new()) };
    if is_functor_unit(command) {
        save(&pack::functor_unit(command, name, source, file)?, stem, true)
    } else {
        save(&file, stem, is_new)
    }
}

/// Writes a `.cmx`, its `.cmi` if that `is_new`, and a copy of the last unit's object for other tools to read.
pub fn save(file: &UnitFile, stem: &str, is_new: bool) -> Result<Name, Failed> {
    let write = || {
        if is_new {
            file.interface.save(stem)?;
        }
        compiled::write(&format!("{stem}.o"), file.units.last().map_or(&[], |unit| &unit.object))?;
        file.save(stem)
    };
    write().map_err(|error| vec![error])
}

/// The digest of a summary.
pub fn digest(unit: &CompiledUnit) -> Fingerprint {
    Fingerprint::of_bytes(&unit.summary)
}
