//! An entry of `libraries` that applies a pack, such as `Words = intern(String)`.

use std::sync::Arc;

use pannier_base::{Diagnostic, Name};
use serde::{Deserialize, Serialize};

use super::{Use, Word, module_name};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Application {
    /// What the instance is called in the target that lists it.
    pub name: Name,
    /// Dotted module paths. Nothing stands for `()`.
    pub arguments: Vec<Option<Name>>,
}

impl Use {
    /// Reads an entry of a manifest's `libraries`.
    pub fn parse(entry: Word) -> Result<Self, Diagnostic> {
        let error = |problem: String| {
            Diagnostic::error(entry.span, problem)
                .note("An instance is written as in \"edges(A)(B)\" or \"Words = intern(String)\".")
        };
        let (name, applied) =
            entry.text.split_once('=').map_or((None, &*entry.text), |(name, it)| (Some(name.trim()), it));
        let Some((library, mut rest)) = applied.find('(').map(|at| applied.split_at(at)) else {
            return name
                .map_or(Ok(Self::named(entry)), |_| Err(error("Only an instance can be given a name.".to_owned())));
        };
        let (library, mut arguments) = (library.trim(), Vec::new());
        let is_module = |name: &str| module_name(name).is_some_and(|it| it == name);
        while !rest.is_empty() {
            let (argument, after) = (rest.strip_prefix('(').and_then(|it| it.split_once(')')))
                .ok_or_else(|| error(format!("Expected an argument in parentheses, but found {rest:?}.")))?;
            arguments.push(match argument.trim() {
                "" => None,
                path if path.split('.').all(is_module) => Some(Name::from(path)),
                other => return Err(error(format!("The argument {other:?} is not a module's path."))),
            });
            rest = after.trim_start();
        }
        let name = match name {
            Some(name) if is_module(name) => Name::from(name),
            Some(name) => return Err(error(format!("{name:?} is not a module's name."))),
            None => module_name(library).ok_or_else(|| error(format!("This instance of {library:?} needs a name.")))?,
        };
        let application = Some(Arc::new(Application { name, arguments }));
        Ok(Self { application, ..Self::named(Word { text: library.into(), ..entry }) })
    }
}
