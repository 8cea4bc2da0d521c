//! Finds a target's modules in its folder, and gives each the options that the manifest has for it.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use pannier_base::{Diagnostic, Name};

use super::manifest::{ModuleEntry, Section, TargetEntry};
use super::{Group, MANIFEST, Module, Namespace, Parameter, Word, module_name};
use crate::files::{self, Files, Source};

pub(super) struct Discovery<'a> {
    pub files: &'a Files,
    /// The folders of all targets, none of which is a nested module of another.
    pub taken: &'a BTreeSet<Name>,
}

impl Discovery<'_> {
    pub fn target(&self, entry: &TargetEntry, folder: Name) -> Result<Module, Diagnostic> {
        if let Err(error) = self.files.list(folder) {
            let (section, name) = (entry.section.key(), entry.name.text);
            let message = match error.kind() {
                std::io::ErrorKind::NotFound => format!("The folder {folder} of the {section} {name} does not exist."),
                _ => format!("Cannot read the folder {folder} of the {section} {name}: {error}."),
            };
            return Err(
                Diagnostic::error(entry.path.span, message).note("Create it, or name another with the key path.")
            );
        }
        let mut group = self.group(folder, &mut Vec::new())?;
        group.namespace = entry.namespace;
        let name = module_name(&entry.name.text).filter(|_| entry.section == Section::Library);
        configure(name, group, &entry.options)
    }

    /// The files and subfolders of a folder, as they are before any option applies. `above` guards against symbolic
    /// links that lead back up.
    fn group(&self, folder: Name, above: &mut Vec<PathBuf>) -> Result<Group, Diagnostic> {
        let listing = self.files.list(folder).map_err(|error| files::unreadable(folder, &error))?;
        let mut group = Group::default();
        if !above.is_empty() && listing.files.iter().any(|file| file == MANIFEST) {
            return Ok(group);
        }
        for file in &listing.files {
            group.add(Source::on_disk(files::join(&folder, file)))?;
        }
        if listing.folders.is_empty() {
            return Ok(group);
        }
        let real = fs::canonicalize(self.files.absolute(folder)).map_err(|error| files::unreadable(folder, &error))?;
        if above.contains(&real) {
            return Ok(Group::default());
        }
        above.push(real);
        for subfolder in &listing.folders {
            let path = files::join(&folder, subfolder);
            let Some(name) = module_name(subfolder).filter(|_| !self.taken.contains(&path)) else { continue };
            let inner = self.group(path, above)?;
            if inner.members.is_empty() {
                continue;
            }
            if let Some(other) = group.members.insert(name, Module { group: Some(inner), ..Module::default() }) {
                let other = other.sources()[0];
                let message = format!("Both {} and the folder {path} define the module {name}.", other.path);
                return Err(Diagnostic::error(other.start(), message)
                    .note("Rename one of them. A folder's face and result signature go inside it."));
            }
        }
        above.pop();
        Ok(group)
    }
}

/// Applies a group's options, then its members'.
fn configure(name: Option<Name>, mut group: Group, options: &ModuleEntry) -> Result<Module, Diagnostic> {
    group.recursive = options.recursive.is_some();
    if options.is_instantiated() {
        group.namespace = Namespace::Pack;
    }
    let own = parameters(&options.parameters, &group)?;
    let mut claimed = own.clone();
    for (word, inner) in &options.modules {
        let Some(member) = group.members.get(&word.text) else {
            return Err(Diagnostic::error(word.span, format!("There is no module {} in this folder.", word.text))
                .suggest(&word.text, group.members.keys()));
        };
        if member.group.is_none() {
            let list = functor_unit(*word, member, inner, &group)?;
            claimed.extend_from_slice(&list);
            group.members.entry(word.text).and_modify(|member| member.parameters = list);
        }
    }
    for parameter in claimed {
        if let Parameter::Named { name, .. } = parameter {
            group.members.remove(&name);
        }
    }
    let plain = ModuleEntry::default();
    for (&name, member) in &mut group.members {
        if let Some(mut inner) = member.group.take() {
            // A nested module has a name even where its parent has none.
            inner.namespace = if group.namespace == Namespace::Pack { Namespace::Pack } else { Namespace::Alias };
            let options = options.modules.iter().find(|(word, _)| word.text == name).map_or(&plain, |entry| &entry.1);
            *member = configure(Some(name), inner, options)?;
        }
    }
    Module::of_group(name, group, own)
}

/// The parameters of a member that is one file.
fn functor_unit(
    name: Word,
    member: &Module,
    options: &ModuleEntry,
    group: &Group,
) -> Result<Vec<Parameter>, Diagnostic> {
    if let Some(span) = options.recursive.or(options.modules.first().map(|(word, _)| word.span)) {
        return Err(Diagnostic::error(span, format!("{} is one file, and has no members.", name.text))
            .note("The keys recursive and module apply to a folder."));
    }
    if member.implementation.is_none() && !options.parameters.is_empty() {
        return Err(Diagnostic::error(name.span, format!("{} has parameters, and so needs an .ml file.", name.text)));
    }
    parameters(&options.parameters, group)
}

fn parameters(words: &[Word], group: &Group) -> Result<Vec<Parameter>, Diagnostic> {
    let parameter = |(index, word): (usize, &Word)| {
        let name = word.text;
        if name == "()" {
            return Ok(Parameter::Generative);
        }
        let error = |message: String| Diagnostic::error(word.span, message);
        if module_name(&name) != Some(name) {
            return Err(error(format!("The parameter {:?} is not a module's name.", name.as_str()))
                .note("Start it with a capital letter, or write \"()\" for a generative parameter."));
        }
        if words[..index].iter().any(|earlier| earlier.text == name) {
            return Err(error(format!("The parameter {name} is listed twice.")));
        }
        match group.members.get(&name) {
            Some(Module { implementation: Some(source), .. }) => {
                Err(error(format!("{name} is a parameter, but {} implements it.", source.path))
                    .note("A parameter has only an .mli; each application supplies the module."))
            }
            Some(Module { interface: Some(source), .. }) => Ok(Parameter::Named { name, interface: source.clone() }),
            _ => {
                let file = format!("{}{}.mli", name[..1].to_ascii_lowercase(), &name[1..]);
                Err(error(format!("The parameter {name} has no interface."))
                    .suggest(&name, group.members.keys())
                    .note(format!("Write its signature in {file}, beside the sources that use it.")))
            }
        }
    };
    words.iter().enumerate().map(parameter).collect()
}
