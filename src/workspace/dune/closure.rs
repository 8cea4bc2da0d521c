//! All the targets that one library or program needs.
//!
//! A virtual library takes in the modules of the implementation that the program chooses, since those and its own may
//! use each other. Programs that choose differently are therefore planned apart.

use std::collections::{BTreeMap, BTreeSet};

use pannier_base::{Diagnostic, Name};

use super::definitions::{Id, Sort, Use};
use super::instances::Instance;
use super::targets::Draft;
use super::{Fault, Reader, Result};
use crate::workspace::{Foreign, Group, Module, Namespace, Origin, Parameter, Target, TargetKind, Word, module_name};

/// What a target is made from. Two targets of one name are the same only if this is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Identity {
    Definition { id: Id, implementation: Option<Id> },
    Instance(Instance),
}

pub type Closure = Vec<(Identity, Target)>;

impl Reader<'_> {
    /// The root's target comes first.
    pub fn closure(&self, root: Id) -> Result<Closure> {
        let mut reached = Vec::new();
        self.reach(root, &mut reached)?;
        let implementations = self.choose_implementations(root, &mut reached)?;
        let mut identities = Vec::new();
        let mut instances = BTreeSet::new();
        for &id in reached.iter().filter(|&&id| self[id].sort != Sort::Parameter) {
            identities.push(Identity::Definition { id, implementation: implementations.get(&id).copied() });
            let needed = self.instances_needed(id)?;
            if self.parameters(id)?.is_empty() {
                instances.extend(needed);
            }
        }
        identities.extend(instances.into_iter().map(Identity::Instance));
        identities.into_iter().map(|identity| Ok((identity.clone(), self.target(identity)?))).collect()
    }

    fn reach(&self, id: Id, reached: &mut Vec<Id>) -> Result<()> {
        if reached.contains(&id) {
            return Ok(());
        }
        reached.push(id);
        self.require_supported(id)?;
        let mut next = [self.named_by(id, "implements")?, self.parameters(id)?].concat();
        for entry in self.uses(id)? {
            if let Use::Own { library, arguments, .. } = entry {
                next.extend(arguments.iter().map(|argument| argument.0).chain([library]));
            }
        }
        next.into_iter().try_for_each(|next| self.reach(next, reached))
    }

    fn implements(&self, implementation: Id, library: Id) -> bool {
        self[library].fields.has("virtual_modules")
            && self.named_by(implementation, "implements").is_ok_and(|it| it == [library])
    }

    /// A library that is built for its own sake takes any implementation, so that all of its code is checked.
    fn choose_implementations(&self, root: Id, reached: &mut Vec<Id>) -> Result<BTreeMap<Id, Id>> {
        let mut chosen = BTreeMap::new();
        while let Some(&library) =
            reached.iter().find(|id| self[**id].fields.has("virtual_modules") && !chosen.contains_key(*id))
        {
            let mut listed = reached.iter().copied().filter(|&it| self.implements(it, library));
            let (first, name) = (listed.next(), self[library].name.text);
            let error = |problem: &str| {
                Diagnostic::error(self[root].name.span, format!("{} {problem} of {name}.", self[root].name.text))
            };
            if listed.next().is_some() {
                return Err(error("uses two implementations").into());
            }
            let any = self.find(|it| it.fields.has("implements")).find(|&it| self.implements(it, library));
            let implementation = first.or(self.named_by(library, "default_implementation")?.pop());
            let implementation = match (implementation, self[root].is_program()) {
                (Some(implementation), _) => implementation,
                (None, true) => return Err(error("needs an implementation").note("Add one to its libraries.").into()),
                (None, false) => {
                    any.ok_or_else(|| Fault::Unsupported(error("cannot be compiled without an implementation")))?
                }
            };
            chosen.insert(library, implementation);
            self.reach(implementation, reached)?;
        }
        Ok(chosen)
    }

    fn target(&self, identity: Identity) -> Result<Target> {
        if let Some(known) = self.targets.borrow().get(&identity) {
            return Ok(known.clone());
        }
        let target = match &identity {
            Identity::Definition { id, implementation } => self.defined(*id, *implementation)?,
            Identity::Instance(instance) => self.applied(instance)?,
        };
        self.targets.borrow_mut().insert(identity, target.clone());
        Ok(target)
    }

    fn defined(&self, id: Id, implementation: Option<Id>) -> Result<Target> {
        if let Some(&library) = self.named_by(id, "implements")?.first().filter(|&&it| self.implements(id, it)) {
            return Ok(wrapper(self[id].name, self[id].folder, vec![self[library].name], None));
        }
        let mut draft = self.connected(id)?;
        if let Some(implementation) = implementation {
            self.merge(&mut draft, id, implementation)?;
        }
        let mut target = self.finish(id, draft)?;
        if !self.parameters(id)?.is_empty() {
            self.parameterise(id, &mut target)?;
        }
        Ok(target)
    }

    /// The targets that hold what a definition's `libraries` name.
    fn libraries(&self, id: Id) -> Result<Vec<Word>> {
        let mut words = Vec::new();
        for entry in self.uses(id)? {
            match entry {
                Use::Bundled(word) => words.push(word),
                Use::Own { library, word, arguments, .. } => {
                    for library in arguments.iter().map(|argument| argument.0).chain([library]) {
                        words.extend(self.target_name(library)?.map(|text| Word { text, ..word }));
                    }
                }
            }
        }
        Ok(words)
    }

    /// A parameter has no target.
    fn target_name(&self, library: Id) -> Result<Option<Name>> {
        let name = if self.parameters(library)?.is_empty() { self[library].name.text } else { self.pack_name(library) };
        Ok((self[library].sort != Sort::Parameter).then_some(name))
    }

    /// A draft with its libraries, and with a module for each instance that it names.
    fn connected(&self, id: Id) -> Result<Draft> {
        let mut draft = self.draft(id)?;
        draft.target.libraries = self.libraries(id)?;
        let parameters = self.parameters(id)?;
        for &parameter in &parameters {
            draft.target.libraries.extend(self.libraries(parameter)?);
        }
        for (name, instance) in self.instances_used(id)? {
            let text = format!("include {}", self.instance_module(&instance));
            let path = format!("{}/{}.instances/{name}.ml", self[id].folder, self[id].name.text);
            let implementation = Some(self.generated(path.trim_start_matches('/'), &text));
            draft.group.members.insert(name, Module { implementation, ..Module::default() });
            draft.target.libraries.extend(parameters.is_empty().then(|| Word::implied(&self.instance_name(&instance))));
        }
        Ok(draft)
    }

    fn merge(&self, draft: &mut Draft, library: Id, implementation: Id) -> Result<()> {
        let Draft { target, group } = self.connected(implementation)?;
        for (name, module) in group.members {
            let own = draft.group.members.entry(name).or_insert(Module { is_private: true, ..Module::default() });
            if own.implementation.is_some() {
                let message =
                    format!("{} already has the module {name}, which is not virtual.", self[library].name.text);
                return Err(Diagnostic::error(target.name.span, message).into());
            }
            (own.implementation, own.group) = (module.implementation, module.group);
            own.interface = own.interface.take().or(module.interface);
        }
        let scope = super::expand::Scope::new(self, self.folder_of(library));
        let is_missing = |word: &Word| draft.group.members.get(&word.text).is_none_or(|it| it.implementation.is_none());
        if let Some(missing) =
            scope.modules(self[library].fields.items("virtual_modules"), &[])?.into_iter().find(is_missing)
        {
            let error =
                Diagnostic::error(target.name.span, format!("This library does not implement {}.", missing.text));
            return Err(error.label(missing.span, "the virtual module").into());
        }
        let own = &mut draft.target;
        own.libraries.extend(target.libraries.into_iter().filter(|word| word.text != own.name.text));
        own.flags.extend(target.flags);
        own.foreign.c_sources.extend(target.foreign.c_sources);
        own.foreign.c_flags.extend(target.foreign.c_flags);
        own.foreign.link_flags.extend(target.foreign.link_flags);
        Ok(())
    }

    fn parameterise(&self, id: Id, target: &mut Target) -> Result<()> {
        let Some(group) = target.module.group.as_mut().filter(|group| group.namespace != Namespace::Flat) else {
            return Err(Fault::Unsupported(Diagnostic::error(
                target.name.span,
                "A library with parameters must be wrapped.",
            )));
        };
        group.namespace = Namespace::Pack;
        target.name.text = self.pack_name(id);
        for parameter in self.parameters(id)? {
            let name = module_name(&self[parameter].name.text).unwrap_or_default();
            let interfaces = self.draft(parameter)?.group.members.into_values().filter_map(|module| module.interface);
            target.module.parameters.extend(interfaces.map(|interface| Parameter::Named { name, interface }));
        }
        for instance in self.instances_needed(id)? {
            let name = self.instance_module(&instance);
            let text = format!("include module type of struct include {} end", self.application(&instance)?);
            let interface = self.generated(&format!("{}.instances/{name}.mli", self[id].name.text), &text);
            target.module.parameters.push(Parameter::Named { name, interface });
        }
        Ok(())
    }

    fn applied(&self, instance: &Instance) -> Result<Target> {
        let name = self.instance_name(instance);
        let face = self.generated(&format!("{name}.ml"), &format!("include {}", self.application(instance)?));
        let operands = self.operands(instance)?;
        let libraries =
            operands.iter().map(|operand| self.instance_name(operand)).chain([self.pack_name(instance.library)]);
        let libraries = libraries.map(|name| Word::implied(&name)).collect();
        Ok(wrapper(
            Word { text: name, ..self[instance.library].name },
            self[instance.library].folder,
            libraries,
            Some(face),
        ))
    }
}

/// A library with no members. With no face either, it only passes its libraries on.
pub fn wrapper(name: Word, folder: Name, libraries: Vec<Word>, face: Option<crate::files::Source>) -> Target {
    let namespace = if face.is_some() { Namespace::Alias } else { Namespace::Flat };
    let module =
        Module { implementation: face, group: Some(Group { namespace, ..Group::default() }), ..Module::default() };
    let (flags, foreign) = (Vec::new(), Foreign::default());
    Target { name, kind: TargetKind::Library, origin: Origin::Dependency, folder, libraries, flags, module, foreign }
}
