//! One library or program as a target, before its libraries are tied in.

use pannier_base::{Diagnostic, Name};

use super::definitions::{Id, Sort};
use super::expand::Scope;
use super::preprocess::Preprocessor;
use super::stanza::Fields;
use super::{Reader, Result, configuration, memo};
use crate::workspace::{Foreign, Group, Module, Namespace, Origin, QUIET, Start, Target, TargetKind, Word};
use crate::workspace::{module_name, script_name};

/// A target whose modules are still one flat collection, so that an implementation's can join them.
#[derive(Clone)]
pub struct Draft {
    pub target: Target,
    pub group: Group,
}

impl Reader<'_> {
    /// Whether it is the user's own code.
    pub fn is_own(&self, id: Id) -> bool {
        !self.folder_of(id).vendored && !self.is_dependency
    }

    pub fn draft(&self, id: Id) -> Result<Draft> {
        let (first, Word { text: name, span }) = (self[id].first.unwrap_or(id), self[id].name);
        let shared = memo(&self.known.drafts, first, || self.defer(name, span, move |reader| reader.read_draft(first)));
        let mut draft = Draft::clone(&*shared.get(self.outputs)?);
        if self[id].is_program() {
            let main = script_name(&name);
            if draft.group.members.get(&main).is_none_or(|module| module.implementation.is_none()) {
                return Err(
                    Diagnostic::error(span, format!("The program's module {main} is not among its modules.")).into()
                );
            }
            (draft.target.name, draft.target.kind) =
                (Word { text: self.output_name(id)?, span }, TargetKind::Executable { main });
        }
        Ok(draft)
    }

    /// What the programs of one stanza have in common.
    fn read_draft(&self, id: Id) -> Result<Draft> {
        let (definition, project) = (&self[id], &self.folder_of(id).project);
        let (fields, mut scope) = (&*definition.fields, self.scope_of(id));
        fields.require_supported()?;
        // Every rule that may be a probe has what `configurator` asks for.
        let kinds = fields.items("special_builtin_support");
        if let Some(kind) =
            kinds.iter().find(|it| it.form().is_none_or(|form| !matches!(form.0, "configurator" | "build_info")))
        {
            return Err(kind.error("This kind of built-in support is unsupported.").into());
        }
        let standard = configuration::standard_flags(&self.profile_in(self.folder_of(id)), project.language);
        let mut flags = scope.inherited_set(fields.get("flags"), "flags", &standard)?;
        flags.extend(scope.inherited_set(fields.get("ocamlopt_flags"), "ocamlopt_flags", &[])?);
        flags.extend(QUIET.into_iter().filter(|_| !self.is_own(id)).map(Word::implied));
        let mut group = self.group(id, Preprocessor::new(id, &scope, &mut flags)?)?;
        check_interfaces(&scope, fields, &group, definition.sort)?;
        for word in scope.modules(fields.items("private_modules"), &[])? {
            group.members_mut().entry(word.text).and_modify(|member| member.is_private_to_project = true);
        }

        let mut foreign = self.foreign(id)?;
        scope.inputs.take();
        flags.extend(scope.set_of(fields.items("library_flags"), &[])?);
        if definition.is_program() {
            flags.extend(scope.inherited_set(fields.get("link_flags"), "link_flags", &[])?);
        }
        foreign.link_inputs.extend(std::mem::take(scope.inputs.get_mut()));
        let links_all = take_link_flags(&mut flags, &mut foreign);

        let is_wrapped = !definition.is_program() && self.is_wrapped(id)?;
        group.namespace = if is_wrapped { Namespace::Alias } else { Namespace::Flat };
        group.prefix = match definition.is_program() {
            true => project.wraps_executables().then(|| "Dune__exe".into()),
            false => module_name(&definition.name.text).filter(|_| is_wrapped),
        };
        (group.start, group.lone_interfaces) = (Start { links_all, backwards: !definition.is_program() }, true);
        let target = Target {
            folder: definition.folder,
            flags,
            foreign,
            project: project.root,
            hides_inherited: project.hides_inherited(),
            hides_main: project.hides_main(),
            offer: self.offer_to_manifests(id),
            ..Target::empty(definition.name, if self.is_own(id) { Origin::Own } else { Origin::Dependency })
        };
        Ok(Draft { target, group })
    }

    pub fn is_wrapped(&self, id: Id) -> Result<bool> {
        self[id]
            .fields
            .one("wrapped")?
            .filter(|it| it.list().is_none())
            .map_or(Ok(true), |it| self.scope_of(id).holds(it))
    }

    /// The names by which a library's users know its modules.
    pub fn outer_names(&self, library: Id) -> Result<Vec<Name>> {
        match self.is_wrapped(library)? {
            true => Ok(module_name(&self[library].name.text).into_iter().collect()),
            false => Ok(self.draft(library)?.group.members.keys().copied().collect()),
        }
    }
}

impl Draft {
    pub fn finish(self) -> Result<Target> {
        let face = module_name(&self.target.name.text).filter(|_| self.target.is_library());
        Ok(Target { module: Module::of_group(face, self.group, Vec::new())?, ..self.target })
    }
}

/// dune asks for each module that has no `.ml` to be declared so.
fn check_interfaces(scope: &Scope, fields: &Fields, group: &Group, sort: Sort) -> Result<()> {
    let mut declared = scope.modules(fields.items("modules_without_implementation"), &[])?;
    declared.extend(scope.modules(fields.items("virtual_modules"), &[])?);
    let has_code = |module: &Module| module.implementation.is_some() || module.group.is_some();
    if let Some(word) = declared.iter().find(|word| group.members.get(&word.text).is_some_and(has_code)) {
        return Err(Diagnostic::error(word.span, format!("The module {} has an implementation.", word.text)).into());
    }
    if sort == Sort::Parameter && group.members.values().map(has_code).ne([false]) {
        return Err(
            Diagnostic::error(fields.span, "A library parameter is one .mli file, with no implementation.").into()
        );
    }
    Ok(())
}

/// Moves what is meant for the C compiler and the linker out of ocamlopt's flags. Says whether `-linkall` was there.
pub fn take_link_flags(flags: &mut Vec<Word>, foreign: &mut Foreign) -> bool {
    let (mut words, mut links_all) = (std::mem::take(flags).into_iter(), false);
    while let Some(word) = words.next() {
        match word.text.as_str() {
            "-linkall" => links_all = true,
            // Only bytecode heeds these.
            "-custom" | "-output-complete-exe" => {}
            "-dllib" | "-dllpath" => drop(words.next()),
            "-cclib" | "-ccopt" => foreign.link_flags.extend(words.next().into_iter().flat_map(|argument| {
                argument.text.as_str().split_whitespace().map(move |text| Word { text: text.into(), ..argument })
            })),
            file if [".o", ".a", ".so"].iter().any(|it| file.ends_with(it)) && !file.starts_with('-') => {
                foreign.link_flags.push(word)
            }
            _ => flags.push(word),
        }
    }
    links_all
}
