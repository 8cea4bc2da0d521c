//! Libraries with `parameters`, and their instances. dune matches an argument to a parameter by what it implements, and
//! lets a library pass its own parameters on unsaid. This spells each application out as a manifest would.

use pannier_base::{Diagnostic, Name};

use super::definitions::{Id, Sort};
use super::libraries::Entry;
use super::{Reader, Result};
use crate::workspace::{Word, module_name};

/// A library with an argument for each of its parameters. A parameter, or a library that has none, has no arguments.
#[derive(Clone)]
pub struct Instance {
    pub library: Id,
    pub arguments: Vec<Instance>,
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
            argument
                .or(inherited.contains(&parameter).then(|| Instance { library: parameter, arguments: Vec::new() }))
                .ok_or_else(|| {
                    let name = self[parameter].name.text;
                    Diagnostic::error(word.span, format!("{} lacks an argument for its parameter {name}.", word.text))
                        .note(format!(
                            "Write (instantiate {} IMPLEMENTATION), or list {name} in parameters.",
                            word.text
                        ))
                })
        };
        Ok(Instance {
            library,
            arguments: arguments.into_iter().zip(&parameters).map(complete).collect::<Result<_, _>>()?,
        })
    }

    /// What an instance is called where it is only another's argument. No source can name that.
    pub fn instance_name(&self, instance: &Instance) -> Name {
        let own = module_name(&self[instance.library].name.text).unwrap_or_default().to_string();
        instance.arguments.iter().fold(own, |text, it| format!("{text}({})", self.instance_name(it))).into()
    }
}
