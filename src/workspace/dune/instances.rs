//! Libraries with `parameters`, as functor packs.
//!
//! In dune, equal instantiations are one instance, whereas each application of a pack is a new one. So a pack never
//! applies another: every instance that it needs is a further parameter, whose signature is the type of that
//! application. Each instance with no parameter left in it is one small library that applies the pack.

use pannier_base::{Diagnostic, Fingerprint, Name};

use super::definitions::{Id, Sort};
use super::libraries::Entry;
use super::{Reader, Result, memo};
use crate::workspace::{Word, module_name};

/// A library with an argument for each of its parameters. A parameter, or a library that has none, has no arguments.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Instance {
    pub library: Id,
    pub arguments: Vec<Instance>,
}

impl Instance {
    fn plain(library: Id) -> Self {
        Self { library, arguments: Vec::new() }
    }

    fn substitute(&self, parameters: &[Id], arguments: &[Instance]) -> Self {
        match parameters.iter().position(|&parameter| parameter == self.library) {
            Some(index) => arguments[index].clone(),
            None => {
                let arguments = self.arguments.iter().map(|it| it.substitute(parameters, arguments)).collect();
                Self { library: self.library, arguments }
            }
        }
    }
}

impl Reader<'_> {
    pub fn parameters(&self, library: Id) -> Result<Vec<Id>> {
        let parameters = self.named_by(library, "parameters")?;
        match parameters
            .iter()
            .zip(self[library].fields.items("parameters"))
            .find(|it| self[*it.0].sort != Sort::Parameter)
        {
            Some((_, written)) => {
                Err(written.error("This is a library, where a library_parameter is expected.").into())
            }
            None => Ok(parameters),
        }
    }

    /// The instances in a definition's `libraries`, each with the module name under which its code sees it.
    pub fn instances_used(&self, user: Id) -> Result<Vec<(Name, Instance)>> {
        let mut used: Vec<(Name, Instance)> = Vec::new();
        for entry in self.entries(user)?.iter() {
            let &Entry::Own { library, word, ref arguments, alias, .. } = entry else { continue };
            let instance = self.instantiate(user, (library, word), arguments)?;
            let name = module_name(&alias.map_or(self[library].name.text, |alias| alias.text)).unwrap_or_default();
            if used.iter().any(|(other, _)| *other == name) {
                let error = Diagnostic::error(word.span, format!("Two instances are called {name}."));
                return Err(error.note("Give one another name, with :as.").into());
            }
            used.extend((!instance.arguments.is_empty() || alias.is_some()).then_some((name, instance)));
        }
        Ok(used)
    }

    /// A parameter for which nothing is given is inherited from the user.
    fn instantiate(&self, user: Id, (library, word): (Id, Word), given: &[(Id, Word)]) -> Result<Instance> {
        let (parameters, inherited) = (self.parameters(library)?, self.parameters(user)?);
        let mut arguments = vec![None; parameters.len()];
        for &(argument, word) in given {
            let implemented = self.named_by(argument, "implements")?.pop().unwrap_or(argument);
            let error = |problem: &str| Diagnostic::error(word.span, format!("{} implements {problem}.", word.text));
            let index = parameters.iter().position(|&parameter| parameter == implemented);
            let index = index.ok_or_else(|| error(&format!("no parameter of {}", self[library].name.text)))?;
            if arguments[index].replace(self.instantiate(user, (argument, word), &[])?).is_some() {
                return Err(error("a parameter that already has its argument").into());
            }
        }
        let complete = |(argument, &parameter): (Option<Instance>, &Id)| {
            argument.or(inherited.contains(&parameter).then(|| Instance::plain(parameter))).ok_or_else(|| {
                let name = self[parameter].name.text;
                Diagnostic::error(word.span, format!("{} lacks an argument for its parameter {name}.", word.text))
                    .note(format!("Write (instantiate {} IMPLEMENTATION), or list {name} in parameters.", word.text))
            })
        };
        Ok(Instance {
            library,
            arguments: arguments.into_iter().zip(&parameters).map(complete).collect::<Result<_, _>>()?,
        })
    }

    /// Every instance that a definition needs, each after those that it is made from.
    pub fn instances_needed(&self, user: Id) -> Result<Vec<Instance>> {
        let work = move |reader: &Reader| {
            let mut needed = Vec::new();
            reader.instances_used(user)?.iter().try_for_each(|(_, used)| reader.require(used, &mut needed))?;
            Ok(needed)
        };
        let Word { text: name, span } = self[user].name;
        Ok(memo(&self.known.instances, user, || self.defer(name, span, work)).get(self.outputs)?.to_vec())
    }

    fn require(&self, instance: &Instance, needed: &mut Vec<Instance>) -> Result<()> {
        if !instance.arguments.is_empty() && !needed.contains(instance) {
            self.operands(instance)?.iter().try_for_each(|operand| self.require(operand, needed))?;
            needed.push(instance.clone());
        }
        Ok(())
    }

    /// What the instance's pack is applied to.
    pub fn operands(&self, instance: &Instance) -> Result<Vec<Instance>> {
        let (parameters, needed) = (self.parameters(instance.library)?, self.instances_needed(instance.library)?);
        let needed = needed.iter().map(|needed| needed.substitute(&parameters, &instance.arguments));
        Ok(instance.arguments.iter().cloned().chain(needed).collect())
    }

    /// The name of the target that a library with parameters becomes.
    pub fn pack_name(&self, library: Id) -> Name {
        Name::from(&format!("{}__pack", self[library].name.text))
    }

    /// The name of an instance's library, or of the parameter that stands for it.
    pub fn instance_name(&self, instance: &Instance) -> Name {
        let name = self[instance.library].name.text;
        if instance.arguments.is_empty() {
            return name;
        }
        let arguments: Vec<Name> = instance.arguments.iter().map(|argument| self.instance_name(argument)).collect();
        Name::from(&format!("{name}__{}", &crate::store::hex(Fingerprint::of(&arguments))[..8]))
    }

    pub fn instance_module(&self, instance: &Instance) -> Name {
        module_name(&self.instance_name(instance)).unwrap_or_default()
    }

    /// `Pack (A) (B)`
    pub fn application(&self, instance: &Instance) -> Result<String> {
        let pack = module_name(&self.pack_name(instance.library)).unwrap_or_default().to_string();
        Ok(self
            .operands(instance)?
            .iter()
            .fold(pack, |text, operand| format!("{text} ({})", self.instance_module(operand))))
    }
}
