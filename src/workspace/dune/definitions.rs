//! The libraries and programs that a workspace defines, and their names.

use std::sync::Arc;

use pannier_base::{Diagnostic, Name, SourcePath};
use rustc_hash::FxHashMap;

use super::expand::Scope;
use super::sexp::Sexp;
use super::stanza::{self, Fields};
use super::tree::Folder;
use super::{Reader, Result};
use crate::workspace::{Word, module_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Library,
    Parameter,
    Executable,
    Test,
}

/// An index into the workspace's definitions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(usize);

pub struct Definition {
    pub sort: Sort,
    pub name: Word,
    pub public_name: Option<Name>,
    pub folder: SourcePath,
    pub fields: Arc<Fields>,
    /// The first program of its stanza, if that is another.
    pub first: Option<Id>,
    /// A rule wrote its stanza.
    pub is_dynamic: bool,
}

impl Definition {
    pub fn is_program(&self) -> bool {
        matches!(self.sort, Sort::Executable | Sort::Test)
    }

    /// Tells it from every other.
    pub fn place(&self) -> String {
        self.folder.join(&self.name.text).confined().to_string()
    }

    /// Whether some of its modules depend on the program that it is part of.
    pub fn is_open(&self) -> bool {
        self.fields.has("virtual_modules") || self.build_info().is_some()
    }

    /// The file of a program in the tree.
    pub fn executable(&self) -> Word<SourcePath> {
        Word { text: self.folder.join(&format!("{}.exe", self.name.text)), span: self.name.span }
    }
}

#[derive(Default)]
pub struct Definitions {
    all: boxcar::Vec<Definition>,
    /// Those of the dune files themselves, under each of their names.
    by_name: FxHashMap<Name, Vec<Id>>,
    by_folder: FxHashMap<SourcePath, Vec<Id>>,
    /// From `deprecated_library_name` stanzas.
    pub renamed: FxHashMap<Name, Name>,
    pub has_open_library: bool,
}

impl Definitions {
    pub fn of<'a>(folders: impl Iterator<Item = &'a Folder>) -> Result<Self, Diagnostic> {
        let mut found = Self::default();
        for folder in folders {
            for id in
                folder.stanzas.iter().map(|it| found.add(folder, it, false)).collect::<Result<Vec<_>, _>>()?.concat()
            {
                let Definition { name, public_name, .. } = &found.all[id.0];
                for name in public_name.filter(|&public| public != name.text).into_iter().chain([name.text]) {
                    found.by_name.entry(name).or_default().push(id);
                }
                found.by_folder.entry(folder.path).or_default().push(id);
                found.has_open_library |= found.all[id.0].is_open();
            }
            for (stanza, arguments) in folder.each("deprecated_library_name") {
                let fields = Fields::unchecked(stanza.span, arguments);
                let [old, new] = ["old_public_name", "new_public_name"].map(|name| fields.required(name)?.word());
                found.renamed.insert(old?.text, new?.text);
            }
        }
        Ok(found)
    }

    /// Adds what a stanza defines, if anything.
    pub fn add(&self, folder: &Folder, stanza: &Sexp, is_dynamic: bool) -> Result<Vec<Id>, Diagnostic> {
        let (sort, schema, arguments) = match stanza.form() {
            Some(("library", arguments)) => (Sort::Library, stanza::LIBRARY, arguments),
            Some(("library_parameter", arguments)) => (Sort::Parameter, stanza::LIBRARY, arguments),
            Some(("executable" | "executables", arguments)) => (Sort::Executable, stanza::PROGRAM, arguments),
            Some(("test" | "tests", arguments)) => (Sort::Test, stanza::PROGRAM, arguments),
            _ => return Ok(Vec::new()),
        };
        let fields = Arc::new(Fields::new(stanza.span, arguments, schema)?);
        if (sort == Sort::Parameter || fields.has("parameters")) && !folder.project.uses("oxcaml") {
            return Err(stanza.error("Library parameters need (using oxcaml 0.1) in dune-project."));
        }
        let words = |one, several| fields.items(one).iter().chain(fields.items(several)).map(Sexp::word).collect();
        let (names, public): (Result<Vec<Word>, _>, Result<Vec<Word>, _>) =
            (words("name", "names"), words("public_name", "public_names"));
        let (names, public, mut ids) = (names?, public?, Vec::new());
        if names.is_empty() && public.is_empty() {
            return Err(stanza.error("The field name is missing."));
        }
        if is_dynamic && (matches!(sort, Sort::Library | Sort::Parameter) || !public.is_empty()) {
            return Err(stanza.error("A file that dynamic_include reads can define no library and no public program."));
        }
        for (index, &name) in if names.is_empty() { &public } else { &names }.iter().enumerate() {
            if module_name(&name.text).is_none()
                && (matches!(sort, Sort::Library | Sort::Parameter) || name.text.contains('/'))
            {
                return Err(Diagnostic::error(name.span, format!("The name {} is not that of a module.", name.text)));
            }
            let public_name = public.get(index).map(|word| word.text).filter(|name| name != "-");
            let (folder, fields, first) = (folder.path, fields.clone(), ids.first().copied());
            ids.push(Id(self.all.push(Definition { sort, name, public_name, folder, fields, first, is_dynamic })));
        }
        Ok(ids)
    }

    pub fn called(&self, name: Name) -> impl Iterator<Item = Id> {
        self.by_name.get(&name).into_iter().flatten().copied()
    }

    pub fn in_folder(&self, folder: SourcePath) -> &[Id] {
        self.by_folder.get(&folder).map_or(&[], |ids| ids)
    }

    /// Those of the dune files themselves.
    pub fn written(&self) -> impl Iterator<Item = (Id, &Definition)> {
        self.all.iter().filter(|(_, definition)| !definition.is_dynamic).map(|(index, it)| (Id(index), it))
    }
}

impl std::ops::Index<Id> for Reader<'_> {
    type Output = Definition;

    fn index(&self, id: Id) -> &Definition {
        &self.definitions.all[id.0]
    }
}

impl Reader<'_> {
    pub fn folder_of(&self, id: Id) -> &Folder {
        &self.folders[&self[id].folder]
    }

    pub fn scope_of(&self, id: Id) -> Scope<'_> {
        Scope::new(self, self.folder_of(id))
    }

    /// Whether it can be built. The `enabled_if` of a test says only whether it is run.
    pub fn is_enabled(&self, id: Id) -> Result<bool> {
        self.scope_of(id)
            .condition(&self[id].fields, if self[id].sort == Sort::Test { "build_if" } else { "enabled_if" })
    }

    /// Those of these definitions that pass a test and are not turned off.
    pub fn enabled(&self, ids: impl Iterator<Item = Id>, test: impl Fn(&Definition) -> bool) -> Result<Vec<Id>> {
        let mut found = Vec::new();
        for id in ids.filter(|&id| test(&self[id])) {
            found.extend(self.is_enabled(id)?.then_some(id));
        }
        Ok(found)
    }

    /// The name of a program's executable: its own, after its folder if another program has that name too.
    pub fn output_name(&self, id: Id) -> Result<Name> {
        let Definition { name, folder, is_dynamic, .. } = &self[id];
        let is_namesake = |other: &Definition| {
            other.is_program()
                && other.name.text == name.text
                && other.folder != *folder
                && (self.folder_of(id).vendored || !self.folders[&other.folder].vendored)
        };
        let is_alone = !is_dynamic && self.enabled(self.definitions.called(name.text), is_namesake)?.is_empty();
        Ok(match *folder {
            _ if !self[id].is_program() => name.text,
            folder if self.is_dependency || self.folder_of(id).released.is_some() => {
                crate::out_of_sight(&format!("{}-{}", folder.confined().replace('/', "-"), name.text)).into()
            }
            folder if is_alone || folder.is_empty() => name.text,
            folder => format!("{}-{}", folder.replace('/', "-"), name.text).into(),
        })
    }

    /// The package that a library or a program belongs to.
    pub fn package_of(&self, id: Id) -> Result<Option<Name>> {
        let definition = &self[id];
        Ok(match (definition.fields.literal("package"), definition.public_name) {
            (Some(package), _) => Some(package.into()),
            (None, Some(_)) if definition.is_program() => {
                Some(self.folder_of(id).project.only_package(definition.name.span)?)
            }
            (None, public) => public.and_then(|name| name.split('.').next().map(Name::from)),
        })
    }
}
