//! The modules of a stanza: which of its folder's files they are.

use std::collections::BTreeMap;
use std::sync::Arc;

use pannier_base::{Diagnostic, Name, SourcePath, Span};

use super::definitions::Id;
use super::expand::Scope;
use super::preprocess::Preprocessor;
use super::sexp::Sexp;
use super::tree::{Folder, Subfolders};
use super::{Reader, Result, memo};
use crate::files::Filter;
use crate::stages::Part;
use crate::workspace::{Group, Module, Source, Word, module_name, script_name};

/// The `.ml` and the `.mli` of a module, which a rule may still have to make.
pub type Pair = [Option<SourcePath>; 2];
const PARTS: [Part; 2] = [Part::Implementation, Part::Interface];

/// The modules of a folder by their names. Each has the dotted paths of the files behind it, of which a qualified
/// subfolder has several.
pub type Available = BTreeMap<Name, BTreeMap<Name, Pair>>;

impl Scope<'_> {
    /// An ordered set of module names, which may be written in lower case.
    pub fn modules(&self, items: &[Sexp], standard: &[Word]) -> Result<Vec<Word>> {
        self.set_with(items, standard, &|text| module_name(text).unwrap_or_else(|| script_name(text)))
    }
}

impl Reader<'_> {
    /// A folder and the subfolders that its `include_subdirs` brings in, each with its modules' prefix.
    pub fn included<'f>(&'f self, top: &'f Folder) -> Vec<(&'f Folder, String)> {
        let (mode, mut found, mut next) = (top.subfolders.unwrap_or_default(), vec![(top, String::new())], 0);
        while let Some((folder, prefix)) = found.get(next).cloned().filter(|_| mode != Subfolders::Separate) {
            for child in folder.children.iter().map(|it| &self.folders[it]).filter(|it| it.subfolders.is_none()) {
                match module_name(child.path.file_name()) {
                    _ if mode == Subfolders::Unqualified => found.push((child, String::new())),
                    Some(name) => found.push((child, format!("{prefix}{name}."))),
                    None => {}
                }
            }
            next += 1;
        }
        found
    }

    fn read_available(&self, top: &Folder) -> Result<Available> {
        let dialects = top.project.dialects.iter().map(|dialect| (dialect.extension.as_str(), dialect.is_interface));
        let extensions: Vec<_> = dialects.chain([("ml", false), ("mli", true), ("re", false), ("rei", true)]).collect();
        let patterns: Vec<_> = extensions.iter().map(|(it, _)| format!("*.{}", glob::Pattern::escape(it))).collect();
        // The entry module of a program may have a name that is no module's.
        let programs = self.definitions.in_folder(top.path).iter().map(|&id| self[id].name.text);
        let odd: Vec<_> = programs.filter(|name| module_name(name).is_none()).collect();
        let mut found = Available::new();
        for (folder, prefix) in self.included(top) {
            for file in self.listing(folder.path, Filter::new(&patterns.join("/")))? {
                let Some((stem, extension)) = file.file_name().split_once('.') else { continue };
                let Some(&(_, is_interface)) = extensions.iter().find(|known| known.0 == extension) else { continue };
                let Some(name) = module_name(stem).or(odd.contains(&stem.into()).then(|| script_name(stem))) else {
                    continue;
                };
                let path = Name::from(&format!("{prefix}{name}"));
                let pair = found
                    .entry(path.split('.').next().unwrap_or_default().into())
                    .or_default()
                    .entry(path)
                    .or_default();
                if let Some(other) = pair[usize::from(is_interface)].replace(file) {
                    let error = Diagnostic::error(
                        Span::start_of(file),
                        format!("Both {other} and {file} define the module {name}."),
                    );
                    return Err(error.note("Remove or rename one of them.").into());
                }
            }
        }
        Ok(found)
    }

    /// The modules that a stanza's `modules` field chooses, by their dotted paths.
    pub fn chosen(&self, id: Id) -> Result<Vec<(Name, Pair)>> {
        let (scope, fields, folder) = (self.scope_of(id), &self[id].fields, self[id].folder);
        let work = move |reader: &Reader| reader.read_available(&reader.folders[&folder]);
        let available = memo(&self.known.modules, folder, || self.defer(folder.join("dune"), fields.span, work))
            .get(self.outputs)?;
        let all = || available.keys().map(|&text| Word { text, span: fields.span }).collect::<Vec<_>>();
        let chosen = match fields.get("modules") {
            None => all(),
            Some(items) if items.iter().all(|it| it.keyword().is_some_and(|word| word != ":standard")) => {
                scope.modules(items, &[])?
            }
            Some(items) => scope.modules(items, &all())?,
        };
        let mut modules = Vec::new();
        for (name, span) in chosen.into_iter().map(|word| (word.text, word.span)).collect::<BTreeMap<_, _>>() {
            let missing = || {
                Diagnostic::error(span, format!("There is no module {name} in this folder."))
                    .suggest(&name, available.keys())
            };
            modules.extend(available.get(&name).ok_or_else(missing)?.iter().map(|(&path, &pair)| (path, pair)));
        }
        Ok(modules)
    }

    /// Their files, each with its module's name.
    pub fn files_of(&self, id: Id) -> Result<Vec<(Name, Word<SourcePath>, Part)>> {
        let span = self[id].fields.span;
        let files = |(path, pair): (Name, Pair)| {
            pair.into_iter()
                .zip(PARTS)
                .filter_map(move |(file, part)| Some((last(path), Word { text: file?, span }, part)))
        };
        Ok(self.chosen(id)?.into_iter().flat_map(files).collect())
    }

    pub fn group(&self, id: Id, mut preprocessor: Preprocessor) -> Result<Group> {
        let (fields, mut modules) = (&self[id].fields, Vec::new());
        for (path, pair) in self.chosen(id)? {
            let [implementation, interface] = [0, 1].map(|side| {
                let file = pair[side].map(|text| Word { text, span: fields.span });
                file.map(|file| preprocessor.source(last(path), file, PARTS[side])).transpose()
            });
            let mut module = Module { implementation: implementation?, interface: interface?, ..Module::default() };
            if let (true, Some(source)) = (fields.has("empty_module_interface_if_absent"), &module.implementation) {
                module.interface.get_or_insert_with(|| Source::in_memory(format!("{}i", source.path), ""));
            }
            modules.push((path.as_str(), module));
        }
        nest(modules)
    }
}

fn last(path: Name) -> Name {
    path.rsplit('.').next().unwrap_or_default().into()
}

/// Makes each common prefix of dotted paths a nested module.
fn nest(modules: Vec<(&str, Module)>) -> Result<Group> {
    let (mut members, mut folders) = (BTreeMap::new(), BTreeMap::<&str, Vec<_>>::new());
    for (path, module) in modules {
        match path.split_once('.') {
            Some((folder, rest)) => folders.entry(folder).or_default().push((rest, module)),
            None => drop(members.insert(path.into(), module)),
        }
    }
    for (name, inner) in folders {
        if let Some(file) = members.insert(name.into(), Module::of_group(Some(name.into()), nest(inner)?, Vec::new())?)
        {
            let message = format!("Both this file and a folder define the module {name}.");
            return Err(Diagnostic::error(file.sources()[0].start(), message).into());
        }
    }
    Ok(Group { members: Arc::new(members), ..Group::default() })
}
