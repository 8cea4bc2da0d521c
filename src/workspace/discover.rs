//! Finds a target's modules in its folder, and gives each the options that the manifest has for it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use pannier_base::{Diagnostic, Name, SourcePath};

use super::listed::Listed;
use super::manifest::{ModuleEntry, Section, TargetEntry};
use super::{Content, Group, MANIFEST, Module, Namespace, Parameter, Source, Word, module_name};
use crate::files::{self, Files, Filter, Sort};

pub(super) struct Discovery<'a> {
    files: &'a Files,
    pub listed: &'a Listed,
    /// The folders of all targets, none of which is a nested module of another.
    taken: BTreeSet<SourcePath>,
    /// The modules of each folder, as the programs there that have no options see them.
    plain: BTreeMap<SourcePath, Module>,
}

impl<'a> Discovery<'a> {
    pub fn new(files: &'a Files, listed: &'a Listed, taken: BTreeSet<SourcePath>) -> Self {
        Self { files, listed, taken, plain: BTreeMap::new() }
    }

    pub fn target(&mut self, entry: &TargetEntry, folder: SourcePath) -> Result<Module, Diagnostic> {
        let is_plain = entry.section != Section::Library && entry.options.modules.is_empty();
        if let Some(known) = self.plain.get(&folder).filter(|_| is_plain) {
            return Ok(known.clone());
        }
        if self.files.entry(folder).sort == Sort::Absent && !self.listed.makes(folder) {
            let (section, name) = (entry.section.key(), entry.name.text);
            let message = format!("The folder {folder} of the {section} {name} does not exist.");
            return Err(
                Diagnostic::error(entry.path.span, message).note("Create it, or name another with the key path.")
            );
        }
        let mut group = self.group(folder, &mut Vec::new())?;
        group.namespace = entry.namespace;
        let name = module_name(&entry.name.text).filter(|_| entry.section == Section::Library);
        let module = configure(name, group, &entry.options)?;
        self.plain.extend(is_plain.then(|| (folder, module.clone())));
        Ok(module)
    }

    /// The files and subfolders of a folder, with those that rules make.
    fn entries(&self, folder: SourcePath) -> Result<[BTreeSet<String>; 2], Diagnostic> {
        let files = self.files.files(folder, Filter::new("*.ml/*.ml[ily]/pannier.toml"));
        let [mut files, mut folders] = match (files, self.files.folders(folder, Filter::new("[A-Za-z]*"))) {
            (Ok(files), Ok(folders)) => [files, folders].map(BTreeSet::from_iter),
            _ if self.listed.makes(folder) => Default::default(),
            (Err(cause), _) | (_, Err(cause)) => return Err(files::unreadable(folder, &cause)),
        };
        for rest in self.listed.made_under(folder).filter_map(|path| path.within(folder)) {
            match rest.split_once('/') {
                Some((subfolder, _)) => folders.insert(subfolder.to_owned()),
                None => files.insert(rest.to_owned()),
            };
        }
        Ok([files, folders])
    }

    /// The files and subfolders of a folder, as they are before any option applies. `above` guards against symbolic
    /// links that lead back up.
    fn group(&self, folder: SourcePath, above: &mut Vec<PathBuf>) -> Result<Group, Diagnostic> {
        let ([files, folders], mut group) = (self.entries(folder)?, Group::default());
        if !above.is_empty() && files.contains(MANIFEST) {
            return Ok(group);
        }
        for file in &files {
            group.add(Source::of(&self.listed.file(Word::implied(&folder.join(file)))))?;
        }
        if folders.is_empty() {
            return Ok(group);
        }
        let absolute = self.files.absolute(folder);
        let real = fs::canonicalize(&absolute).unwrap_or(absolute);
        if above.contains(&real) {
            return Ok(Group::default());
        }
        above.push(real);
        for subfolder in &folders {
            let path = folder.join(subfolder);
            let Some(name) = module_name(subfolder).filter(|_| !self.taken.contains(&path)) else { continue };
            let inner = self.group(path, above)?;
            if inner.members.is_empty() {
                continue;
            }
            if let Some(other) = group.members_mut().insert(name, Module { group: Some(inner), ..Module::default() }) {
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
            group.members_mut().entry(word.text).and_modify(|member| member.parameters = list);
        }
    }
    for parameter in claimed {
        if let Parameter::Named { name, .. } = parameter {
            group.members_mut().remove(&name);
        }
    }
    let plain = ModuleEntry::default();
    let is_pack = group.namespace == Namespace::Pack;
    for (&name, member) in group.members_mut() {
        if let Some(mut inner) = member.group.take() {
            // A nested module has a name even where its parent has none.
            inner.namespace = if is_pack { Namespace::Pack } else { Namespace::Alias };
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
        let name_of = |word: &Word| Name::from(word.text.split(':').next().unwrap_or_default().trim());
        let name = name_of(word);
        if word.text == "()" {
            return Ok(Parameter::Generative);
        }
        let error = |message: String| Diagnostic::error(word.span, message);
        if module_name(&name) != Some(name) {
            return Err(error(format!("The parameter {:?} is not a module's name.", name.as_str()))
                .note("Start it with a capital letter, or write \"()\" for a generative parameter."));
        }
        if words[..index].iter().any(|earlier| name_of(earlier) == name) {
            return Err(error(format!("The parameter {name} is listed twice.")));
        }
        match group.members.get(&name) {
            Some(Module { implementation: Some(source), .. }) => {
                Err(error(format!("{name} is a parameter, but {} implements it.", source.path))
                    .note("A parameter has only an .mli; each application supplies the module."))
            }
            Some(module) if word.text.contains(':') => {
                let file = module.sources().first().map(|source| source.path).unwrap_or_default();
                Err(error(format!("The parameter {name} has a module type here, and another in {file}."))
                    .note("Remove one of them."))
            }
            None if word.text.contains(':') => {
                let quotes = (word.span.end - word.span.start).saturating_sub(word.text.len() as u32).min(6) / 2;
                let content = Content::Declaration(word.span.start + quotes, word.text);
                Ok(Parameter::Named { name, interface: Source { path: word.span.file, content } })
            }
            Some(Module { interface: Some(source), .. }) => Ok(Parameter::Named { name, interface: source.clone() }),
            _ => {
                let file = format!("{}{}.mli", name[..1].to_ascii_lowercase(), &name[1..]);
                Err(error(format!("The parameter {name} has no interface.")).suggest(&name, group.members.keys()).note(
                    format!(
                        "Write its signature in {file}, beside the sources that use it, or name one: \"{name} : S\"."
                    ),
                ))
            }
        }
    };
    words.iter().enumerate().map(parameter).collect()
}
