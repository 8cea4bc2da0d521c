//! An action's inputs, and its results, which are cached by the action and those inputs.

use std::collections::BTreeMap;

use pannier_base::{Diagnostic, Fingerprint, Name, Span};

use super::action::{Action, Program};
use super::expand::{Scope, Value};
use super::sexp::Sexp;
use super::{Fault, Reader, Result, run};
use crate::files::{self, Bytes, Stamp};
use crate::workspace::Word;

impl Reader<'_> {
    /// Reads a `deps` field, and binds `%{deps}` and the names that it gives.
    pub fn declare_dependencies(&self, scope: &mut Scope, written: &[Sexp]) -> Result<Vec<Value>> {
        let mut all = Vec::new();
        for item in written {
            let paths = match item.form() {
                None => scope.values(item)?.iter().map(|value| scope.resolve(value)).collect(),
                Some(("file", [file])) => vec![scope.path(file)?],
                Some((kind @ ("glob_files" | "glob_files_rec"), [glob])) => {
                    self.glob(scope, glob, kind != "glob_files")?
                }
                Some(("source_tree", [folder])) => self.source_tree(scope.path(folder)?),
                Some(("env_var", [name])) => {
                    let value = self.files.variable(Name::from(&scope.text(name)?)).unwrap_or_default();
                    scope.named.entry(VARIABLES.to_owned()).or_default().push(Value::Text(value));
                    Vec::new()
                }
                Some(("sandbox", _)) => Vec::new(),
                Some((name, inner)) if let Some(name) = name.strip_prefix(':') => {
                    let values = self.declare_dependencies(scope, inner)?;
                    all.extend(values.iter().cloned());
                    scope.named.insert(name.to_owned(), values);
                    Vec::new()
                }
                Some((name, _)) => {
                    return Err(Fault::Unsupported(
                        item.error(format!("A dependency on ({name} ...) is unsupported.")),
                    ));
                }
            };
            all.extend(paths.into_iter().map(|path| Value::Path(scope.depend(path, item))));
        }
        scope.named.insert("deps".to_owned(), all.clone());
        Ok(all)
    }

    fn source_tree(&self, folder: Name) -> Vec<Name> {
        let listing = self.files.list(folder).unwrap_or_default();
        let folders = listing.folders.iter().map(|name| files::join(&folder, name));
        let inner =
            folders.filter(|&path| !self.files.absolute(path).is_symlink()).flat_map(|path| self.source_tree(path));
        listing.files.iter().map(|name| files::join(&folder, name)).chain(inner).collect()
    }

    /// The contents of the targets, from the cache if this action has run on these inputs.
    pub fn perform(&self, scope: &Scope, mut action: Action, targets: &[Name], place: Span) -> Result<Vec<Bytes>> {
        for (name, value) in scope.variables()?.into_iter().rev() {
            action = Action::SetVariable(name, value, Box::new(action));
        }
        let (mut inputs, mut outside) = (BTreeMap::new(), Vec::new());
        for &dependency in scope.dependencies.borrow().iter().filter(|it| !targets.contains(&it.text)) {
            match dependency.text {
                // Reading a device may never end.
                path if path.starts_with("/dev/") => {}
                path if path.starts_with('/') => outside.push(self.files.fingerprint_file(path).ok()),
                path => _ = inputs.insert(path, self.bytes(dependency)?),
            }
        }
        let mut tools = Vec::new();
        for program in action.programs() {
            match program {
                Program::Script(script) => {
                    let text = self.bytes(Word { text: *script, span: place })?;
                    inputs.insert(run::script_program(*script), self.script(*script, &text)?);
                }
                Program::External(name) => tools.push(run::on_path(name).and_then(|path| Stamp::of(&path))),
                Program::Own(_) => {}
            }
        }
        let contents: Vec<_> = inputs.iter().map(|(path, bytes)| (path, Fingerprint::of_bytes(bytes))).collect();
        let variables: Vec<_> =
            scope.named.get(VARIABLES).into_iter().flatten().map(|value| scope.show(value)).collect();
        let key = Fingerprint::of(&("dune rule", &action, targets, contents, outside, tools, variables));
        let cache = self.toolchain.cache();
        let outputs: Vec<Vec<u8>> = match cache.get(key).and_then(|bytes| postcard::from_bytes(&bytes).ok()) {
            Some(outputs) => outputs,
            None => run::run(&action, &inputs, targets)
                .inspect(|outputs| postcard::to_stdvec(outputs).into_iter().for_each(|bytes| cache.put(key, &bytes)))
                .map_err(|output| Diagnostic::error(place, format!("This rule failed. {output}")))?,
        };
        Ok(outputs.into_iter().map(Bytes::from).collect())
    }
}

/// Holds the values of the declared environment variables among a scope's names. No variable can have this name.
const VARIABLES: &str = "}";
