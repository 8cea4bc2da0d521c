//! Ties a library or a program to the targets that it needs.
//!
//! A virtual library takes in the modules of the implementation that the program chooses, since those and its own may
//! use each other. So it, and each library above it, is one target for each choice. The same goes for a library with a
//! module that describes the program.

use std::collections::BTreeMap;
use std::sync::Arc;

use pannier_base::{Diagnostic, Fingerprint, Name};

use super::definitions::{Id, Sort};
use super::instances::Instance;
use super::libraries::Entry;
use super::targets::Draft;
use super::{Reader, Result, memo};
use crate::plan::graph::depth_first;
use crate::workspace::{
    Application, Deferred, Group, Module, Namespace, Origin, Parameter, Source, Target, Use, Word, module_name,
};

/// For each open library, what completes it, if anything: an implementation, or the program that it describes.
type Choices = BTreeMap<Id, Option<Id>>;

/// What a target is made from.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Identity {
    part: Part,
    choices: Choices,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Definition(Id),
    /// The old names of a library that is `(wrapped (transition ...))`.
    Transition(Id),
}

impl Reader<'_> {
    /// The target of a program, or of a library that is built for its own sake.
    pub fn root_target(&self, id: Id) -> Result<Deferred<Target>> {
        self.target(Part::Definition(id), &self.choices(self[id].name, &[id], self[id].is_program())?)
    }

    /// The target that has a definition's modules. For an implementation, that is its virtual library.
    pub fn holder(&self, id: Id) -> Result<Deferred<Target>> {
        let choices = self.choices(self[id].name, &[id], self[id].is_program())?;
        self.target(Part::Definition(self.implemented(id)?.unwrap_or(id)), &choices)
    }

    /// The libraries of a program that no stanza defines.
    pub fn linked(&self, program: Word, entries: &[Entry]) -> Result<Vec<Use>> {
        let roots: Vec<_> = entries.iter().filter_map(Entry::library).collect();
        self.libraries(entries, &self.choices(program, &roots, true)?)
    }

    /// A library as a manifest sees it, under the name that the manifest uses.
    pub fn for_manifest(&self, id: Id, name: Word) -> Result<Deferred<Target>> {
        let library = self.root_target(id)?;
        if self[id].name.text == name.text {
            return Ok(library);
        }
        let (libraries, folder) = (vec![Use::of(self[id].name, library)], self[id].folder);
        Ok(Target { libraries, folder, ..Target::empty(name, Origin::Dependency) }.defer())
    }

    /// The definitions that one names.
    fn needs(&self, id: Id) -> Result<Vec<Id>> {
        let mut next = [self.named_by(id, "implements")?, self.parameters(id)?].concat();
        for entry in self.entries(id)?.iter() {
            if let Entry::Own { library, arguments, .. } = entry {
                next.extend(arguments.iter().map(|argument| argument.0).chain([*library]));
            }
        }
        Ok(next)
    }

    /// A definition and all that it needs.
    pub fn reach(&self, id: Id) -> Result<Vec<Id>> {
        self.reach_all(&[id])
    }

    pub fn reach_all(&self, roots: &[Id]) -> Result<Vec<Id>> {
        self.reach_with(roots, &Choices::new())
    }

    fn reach_with(&self, roots: &[Id], choices: &Choices) -> Result<Vec<Id>> {
        let failure = std::cell::Cell::new(None);
        let needs = |id| {
            let named = self.needs(id).map_err(|found| failure.set(Some(found))).unwrap_or_default();
            named.into_iter().chain(choices.get(&id).copied().flatten().filter(|_| self[id].build_info().is_none()))
        };
        let order = depth_first(roots.iter().copied(), needs).order;
        failure.take().map_or(Ok(order), Err)
    }

    fn implements(&self, implementation: Id, library: Id) -> bool {
        self[library].fields.has("virtual_modules")
            && self.named_by(implementation, "implements").is_ok_and(|it| it == [library])
    }

    /// The virtual library that a definition implements, if any.
    fn implemented(&self, id: Id) -> Result<Option<Id>> {
        Ok(self.named_by(id, "implements")?.first().copied().filter(|&it| self.implements(id, it)))
    }

    /// A library that is built for its own sake takes any implementation, so that all of its code is compiled.
    fn choices(&self, root: Word, roots: &[Id], is_program: bool) -> Result<Choices> {
        let mut chosen = Choices::new();
        loop {
            let reached = if self.definitions.has_open_library { self.reach_with(roots, &chosen)? } else { Vec::new() };
            let is_open = |id: &&Id| self[**id].is_open() && !chosen.contains_key(*id);
            let Some(&library) = reached.iter().rev().find(is_open) else { return Ok(chosen) };
            if self[library].build_info().is_some() {
                chosen.insert(library, Some(if is_program { roots[0] } else { library }));
                continue;
            }
            let mut listed = reached.iter().copied().filter(|&it| self.implements(it, library));
            let (first, name) = (listed.next(), self[library].name.text);
            let error = |problem: &str| Diagnostic::error(root.span, format!("{} {problem} of {name}.", root.text));
            if listed.next().is_some() {
                return Err(error("uses two implementations").into());
            }
            let mut implementation = first.or(self.named_by(library, "default_implementation")?.pop());
            if implementation.is_none() && is_program {
                return Err(error("needs an implementation").note("Add one to its libraries.").into());
            }
            for (id, _) in self.definitions.written().filter(|&(id, _)| self.implements(id, library)) {
                if implementation.is_none() && self.is_enabled(id)? && self.is_complete(id)? {
                    implementation = Some(id);
                }
            }
            chosen.insert(library, implementation);
        }
    }

    fn target(&self, part: Part, choices: &Choices) -> Result<Deferred<Target>> {
        let (Part::Definition(id) | Part::Transition(id)) = part;
        let (name, mut choices) = (self.output_name(id)?, choices.clone());
        if !choices.is_empty() {
            let reached = self.reach_with(&[id], &choices)?;
            choices.retain(|library, _| reached.contains(library));
        }
        let identity = Identity { part, choices };
        let own = identity.clone();
        Ok(memo(&self.known.targets, identity, || {
            self.defer(name, self[id].name.span, move |reader| reader.read_target(id, &own))
        }))
    }

    fn read_target(&self, id: Id, Identity { part, choices }: &Identity) -> Result<Target> {
        let mut target = match part {
            Part::Definition(_) => self.defined(id, choices)?,
            Part::Transition(_) => self.transition(id, choices)?,
        };
        let is_namesake = |other| other != id && !self[other].is_program();
        let is_foreign = self.is_dependency || self.folder_of(id).released.is_some();
        let has_namesake = is_foreign || self.definitions.called(self[id].name.text).any(is_namesake);
        if target.is_library() && (has_namesake || !choices.is_empty()) {
            let chosen: Vec<_> = choices.values().flatten().map(|&it| (self[it].folder, self[it].name.text)).collect();
            target.variant = Some(crate::store::hex(Fingerprint::of(&(self[id].folder, chosen)))[..8].into());
        }
        target.is_abstract = choices.values().any(Option::is_none);
        Ok(target)
    }

    fn using(&self, name: Word, part: Part, choices: &Choices) -> Result<Use> {
        Ok(Use::of(name, self.target(part, choices)?))
    }

    fn defined(&self, id: Id, choices: &Choices) -> Result<Target> {
        if let Some(library) = self.implemented(id)? {
            let used = Use { is_exported: true, ..self.using(self[library].name, Part::Definition(library), choices)? };
            return Ok(Target { libraries: vec![used], ..Target::empty(self[id].name, Origin::Dependency) });
        }
        for forbidden in self[id].fields.items("forbidden_libraries") {
            let library = self.library(self.folder_of(id), forbidden.word()?.text)?;
            if library
                .is_some_and(|library| self.reach_with(&[id], choices).is_ok_and(|reached| reached.contains(&library)))
            {
                return Err(forbidden
                    .error(format!("{} uses this library, which it forbids.", self[id].name.text))
                    .into());
            }
        }
        let mut draft = self.connected(id, choices)?;
        match (choices.get(&id).copied().flatten(), self[id].build_info()) {
            (Some(program), Some(fields)) => self.add_build_info(&mut draft, &fields, program)?,
            (Some(implementation), None) => self.merge(&mut draft, id, implementation, choices)?,
            (None, _) => {}
        }
        let mut target = draft.finish()?;
        if !self.parameters(id)?.is_empty() {
            self.parameterise(id, &mut target)?;
        }
        Ok(target)
    }

    /// The targets that hold what these entries name.
    fn libraries(&self, entries: &[Entry], choices: &Choices) -> Result<Vec<Use>> {
        let mut uses = Vec::new();
        for entry in entries {
            match *entry {
                Entry::Bundled(word) => uses.extend(self.bundled.library(word)),
                Entry::Own { library, word, ref arguments, is_exported, .. } => {
                    let libraries = arguments.iter().map(|argument| argument.0).chain([library]);
                    // A parameter has no target.
                    for library in libraries.filter(|&library| self[library].sort != Sort::Parameter) {
                        let text = self[library].name.text;
                        uses.push(Use {
                            is_exported,
                            ..self.using(Word { text, ..word }, Part::Definition(library), choices)?
                        });
                        if self[library].fields.one("wrapped")?.is_some_and(|wrapped| wrapped.list().is_some()) {
                            let name = Word { text: transition_name(text), ..word };
                            uses.push(Use { is_exported, ..self.using(name, Part::Transition(library), choices)? });
                        }
                    }
                }
            }
        }
        Ok(uses)
    }

    /// A draft with its libraries and the instances that it names.
    fn connected(&self, id: Id, choices: &Choices) -> Result<Draft> {
        let (mut draft, parameters) = (self.draft(id)?, self.parameters(id)?);
        for &user in [id].iter().chain(&parameters) {
            draft.target.libraries.extend(self.libraries(&self.entries(user)?, choices)?);
        }
        // OCaml 5 finds these by itself.
        draft
            .target
            .libraries
            .extend(["unix", "str"].into_iter().filter_map(|name| self.bundled.library(Word::implied(name))));
        let generated = |name: Name, text: String| {
            let path = self[id].folder.join(&format!("{}.generated/{name}.ml", self[id].name.text));
            Module { implementation: Some(Source::in_memory(path, text)), ..Module::default() }
        };
        for (name, instance) in self.instances_used(id)? {
            if instance.arguments.is_empty() {
                let text = format!("include {}", self.instance_name(&instance));
                draft.group.members_mut().insert(name, generated(name, text));
            } else {
                self.apply(&mut draft.target, name, &instance, choices)?;
            }
        }
        if let Some(root) = self.scope_of(id).modules(self[id].fields.items("root_module"), &[])?.pop() {
            let mut text = String::new();
            for entry in self.entries(id)?.iter() {
                let names = match *entry {
                    Entry::Own { library, .. } if self.parameters(library)?.is_empty() => self.outer_names(library)?,
                    Entry::Own { .. } => Vec::new(),
                    Entry::Bundled(word) => self.bundled.modules(word),
                };
                text.extend(names.iter().map(|name| format!("module {name} = {name}\n")));
            }
            draft
                .group
                .members_mut()
                .insert(root.text, Module { sees_past_siblings: true, ..generated(root.text, text) });
        }
        Ok(draft)
    }

    fn merge(&self, draft: &mut Draft, library: Id, implementation: Id, choices: &Choices) -> Result<()> {
        let Draft { target, group } = self.connected(implementation, choices)?;
        let flags = Some(Arc::from(target.flags));
        for (name, module) in Arc::unwrap_or_clone(group.members) {
            let own = draft.group.members_mut().entry(name).or_insert(Module { is_private: true, ..Module::default() });
            if own.implementation.is_some() {
                let message =
                    format!("{} already has the module {name}, which is not virtual.", self[library].name.text);
                return Err(Diagnostic::error(target.name.span, message).into());
            }
            (own.implementation, own.group, own.flags) = (module.implementation, module.group, flags.clone());
            own.interface = own.interface.take().or(module.interface);
        }
        let is_missing = |word: &Word| draft.group.members.get(&word.text).is_none_or(|it| it.implementation.is_none());
        if let Some(missing) = self
            .scope_of(library)
            .modules(self[library].fields.items("virtual_modules"), &[])?
            .into_iter()
            .find(is_missing)
        {
            let error =
                Diagnostic::error(target.name.span, format!("This library does not implement {}.", missing.text));
            return Err(error.label(missing.span, "the virtual module").into());
        }
        let own = &mut draft.target;
        own.libraries.extend(target.libraries.into_iter().filter(|used| used.name.text != own.name.text));
        own.foreign.stubs.extend(target.foreign.stubs);
        own.foreign.objects.extend(target.foreign.objects);
        own.foreign.link_flags.extend(target.foreign.link_flags);
        own.foreign.link_inputs.extend(target.foreign.link_inputs);
        Ok(())
    }

    /// A flat library of deprecated modules, each of which includes a member of the real one.
    fn transition(&self, id: Id, choices: &Choices) -> Result<Target> {
        let (name, Draft { group, .. }) = (self[id].name, self.draft(id)?);
        let written = self[id].fields.required("wrapped")?;
        let Some(("transition", [message])) = written.form() else {
            return Err(written.error("This must be true, false or (transition MESSAGE).").into());
        };
        let (library, message) = (module_name(&name.text).unwrap_or_default(), self.scope_of(id).string(message)?);
        let old = |&member: &Name| {
            let advice =
                format!("{message}. Use {library}.{member} instead.").replace('\\', "\\\\").replace('"', "\\\"");
            let text = format!("[@@@deprecated \"{advice}\"] include {library}__{member}");
            let path = self[id].folder.join(&format!("{}.generated/{member}.ml", transition_name(name.text)));
            (member, Module { implementation: Some(Source::in_memory(path, text)), ..Module::default() })
        };
        let members = Arc::new(group.members.keys().filter(|&&member| member != library).map(old).collect());
        Ok(Target {
            libraries: vec![self.using(name, Part::Definition(id), choices)?],
            module: Module::of_group(
                None,
                Group { namespace: Namespace::Flat, members, ..Group::default() },
                Vec::new(),
            )?,
            project: self.folder_of(id).project.root,
            ..Target::empty(Word { text: transition_name(name.text), ..name }, Origin::Dependency)
        })
    }

    fn parameterise(&self, id: Id, target: &mut Target) -> Result<()> {
        let Some(group) = target.module.group.as_mut().filter(|group| group.namespace != Namespace::Flat) else {
            return Err(Diagnostic::error(target.name.span, "A library with parameters must be wrapped.").into());
        };
        (group.namespace, group.prefix) = (Namespace::Pack, None);
        for parameter in self.parameters(id)? {
            let (name, draft) = (module_name(&self[parameter].name.text).unwrap_or_default(), self.draft(parameter)?);
            let interfaces = draft.group.members.values().filter_map(|module| module.interface.clone());
            target.module.parameters.extend(interfaces.map(|interface| Parameter::Named { name, interface }));
        }
        Ok(())
    }

    /// Lists an instance among a target's libraries, after the instances that are its arguments.
    fn apply(&self, user: &mut Target, name: Name, instance: &Instance, choices: &Choices) -> Result<()> {
        let is_listed = |it: &Use| it.application.as_ref().is_some_and(|it| it.name == name);
        if user.libraries.iter().any(is_listed) {
            return Ok(());
        }
        for argument in instance.arguments.iter().filter(|argument| !argument.arguments.is_empty()) {
            self.apply(user, self.instance_name(argument), argument, choices)?;
        }
        let arguments = instance.arguments.iter().map(|argument| Some(self.instance_name(argument))).collect();
        let library = Word { text: self[instance.library].name.text, ..user.name };
        let application = Some(Arc::new(Application { name, arguments }));
        user.libraries.push(Use { application, ..self.using(library, Part::Definition(instance.library), choices)? });
        Ok(())
    }
}

fn transition_name(library: Name) -> Name {
    format!("{library}__transition").into()
}
