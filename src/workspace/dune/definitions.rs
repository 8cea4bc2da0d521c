//! The libraries and programs that a workspace defines, and how one finds another by name.

use std::rc::Rc;

use pannier_base::{Diagnostic, Name};

use super::expand::Scope;
use super::sexp::Sexp;
use super::stanza::{self, Fields};
use super::tree::Folder;
use super::{Fault, Reader, Result};
use crate::files;
use crate::workspace::{Word, bundled, module_name};

/// Packages that bring to old compilers what the standard library now has.
const COMPATIBILITY: &[&str] = &["stdlib", "bytes", "seq", "stdlib-shims", "uchar", "bigarray", "either"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Library,
    Parameter,
    Executable,
    Test,
}

/// An index into the workspace's definitions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Id(pub usize);

pub struct Definition {
    pub sort: Sort,
    pub name: Word,
    pub public_name: Option<Name>,
    pub folder: Name,
    pub fields: Rc<Fields>,
}

impl Definition {
    pub fn is_program(&self) -> bool {
        matches!(self.sort, Sort::Executable | Sort::Test)
    }

    pub fn is_called(&self, name: Name) -> bool {
        self.name.text == name || self.public_name == Some(name)
    }
}

/// One entry of a `libraries` field.
#[derive(Clone, Debug)]
pub enum Use {
    Bundled(Word),
    Own { library: Id, word: Word, arguments: Vec<(Id, Word)>, alias: Option<Word> },
}

pub fn definitions_in(folder: &Folder) -> Result<Vec<Definition>, Diagnostic> {
    let mut all = Vec::new();
    for stanza in &folder.stanzas {
        let (sort, schema, arguments) = match stanza.form() {
            Some(("library", arguments)) => (Sort::Library, stanza::LIBRARY, arguments),
            Some(("library_parameter", arguments)) => (Sort::Parameter, stanza::LIBRARY, arguments),
            Some(("executable" | "executables", arguments)) => (Sort::Executable, stanza::PROGRAM, arguments),
            Some(("test" | "tests", arguments)) => (Sort::Test, stanza::PROGRAM, arguments),
            _ => continue,
        };
        let fields = Rc::new(Fields::new(stanza.span, arguments, schema)?);
        if (sort == Sort::Parameter || fields.has("parameters")) && !folder.project.has_parameters {
            return Err(stanza.error("Library parameters need (using oxcaml 0.1) in dune-project."));
        }
        let words = |one, several| fields.items(one).iter().chain(fields.items(several)).map(Sexp::word).collect();
        let (names, public): (Result<Vec<Word>, _>, Result<Vec<Word>, _>) =
            (words("name", "names"), words("public_name", "public_names"));
        let (names, public) = (names?, public?);
        if names.is_empty() && public.is_empty() {
            return Err(stanza.error("The field name is missing."));
        }
        for (index, &name) in if names.is_empty() { &public } else { &names }.iter().enumerate() {
            if module_name(&name.text).is_none() {
                return Err(Diagnostic::error(name.span, format!("The name {} is not that of a module.", name.text)));
            }
            let public_name = public.get(index).map(|word| word.text).filter(|name| name != "-");
            all.push(Definition { sort, name, public_name, folder: folder.path, fields: fields.clone() });
        }
    }
    Ok(all)
}

impl std::ops::Index<Id> for Reader<'_> {
    type Output = Definition;

    fn index(&self, id: Id) -> &Definition {
        &self.definitions[id.0]
    }
}

impl Reader<'_> {
    pub fn folder_of(&self, id: Id) -> &Folder {
        &self.folders[&self[id].folder]
    }

    pub fn is_enabled(&self, id: Id) -> Result<bool> {
        Scope::new(self, self.folder_of(id)).is_enabled(&self[id].fields)
    }

    /// The definitions that pass a test and are not turned off.
    pub fn find(&self, test: impl Fn(&Definition) -> bool) -> impl Iterator<Item = Id> {
        let ids = (0..self.definitions.len()).map(Id);
        ids.filter(move |&id| test(&self[id]) && self.is_enabled(id).unwrap_or(true))
    }

    /// A project's libraries know each other by either name, and those of other projects by the public one.
    pub fn library(&self, from: &Folder, name: Name) -> Option<Id> {
        let is_near = |it: &Definition| self.folders[&it.folder].project.root == from.project.root;
        let called = |name: Name| {
            let near = self.find(move |it| !it.is_program() && it.is_called(name) && is_near(it));
            near.chain(self.find(move |it| !it.is_program() && it.public_name == Some(name))).next()
        };
        called(name).or_else(|| called(self.renamed(name)?))
    }

    fn renamed(&self, old: Name) -> Option<Name> {
        let stanzas = self.folders.values().flat_map(|folder| &folder.stanzas).filter_map(Sexp::form);
        stanzas.filter(|form| form.0 == "deprecated_library_name").find_map(|(_, fields)| {
            let field = |name| fields.iter().filter_map(Sexp::form).find(|form| form.0 == name)?.1.first()?.literal();
            field("new_public_name").filter(|_| field("old_public_name") == Some(&old)).map(Name::from)
        })
    }

    pub fn required_library(&self, from: &Folder, word: Word) -> Result<Id> {
        self.library(from, word.text).ok_or_else(|| {
            let message = match word.text.starts_with("threads") {
                true => "Threads are unsupported.".to_owned(),
                false => format!("There is no library {} in this workspace.", word.text),
            };
            let known =
                self.definitions.iter().filter(|it| !it.is_program()).map(|it| it.public_name.unwrap_or(it.name.text));
            let error = Diagnostic::error(word.span, message).suggest(&word.text, known);
            Fault::Unsupported(
                error.note("pannier uses no installed packages. Put the library's sources in a subfolder."),
            )
        })
    }

    /// A library whose presence depends on itself is absent.
    pub fn is_available(&self, from: &Folder, name: Name) -> bool {
        if self.doubted.borrow().contains(&name) {
            return false;
        }
        self.doubted.borrow_mut().push(name);
        let is_complete = |id| !self[id].fields.has("optional") || self.uses(id).is_ok();
        let is_built_in = bundled::offers(&name) || COMPATIBILITY.contains(&name.as_str());
        let answer = self.library(from, name).map_or(is_built_in, is_complete);
        self.doubted.borrow_mut().pop();
        answer
    }

    /// The path of the executable that is installed under this name.
    pub fn public_program(&self, name: &str) -> Option<Name> {
        let program = &self[self.find(|it| it.is_program() && it.public_name.is_some_and(|it| it == name)).next()?];
        Some(files::join(&program.folder, &format!("{}.exe", program.name.text)))
    }

    pub fn program_at(&self, path: Name) -> Option<Id> {
        let stem = path.strip_suffix(".exe").or(path.strip_suffix(".bc"))?;
        self.find(|it| it.is_program() && files::join(&it.folder, &it.name.text) == stem).next()
    }

    /// `(select target from (libraries -> source)...)`: the target, and the first case whose libraries are there.
    pub fn select(&self, folder: &Folder, choice: &Sexp) -> Result<(Word, Option<Word>, Vec<Word>)> {
        let malformed = || choice.error("This must be (select FILE from (LIBRARIES -> FILE) ...).");
        let Some([_, target, _, cases @ ..]) = choice.list() else { return Err(malformed().into()) };
        for case in cases {
            let Some([conditions @ .., _, source]) = case.list() else { return Err(malformed().into()) };
            let conditions = conditions.iter().map(Sexp::word).collect::<Result<Vec<Word>, _>>()?;
            let holds = |word: &Word| match word.text.strip_prefix('!') {
                Some(absent) => !self.is_available(folder, absent.into()),
                None => self.is_available(folder, word.text),
            };
            if conditions.iter().all(holds) {
                let libraries = conditions.into_iter().filter(|word| !word.text.starts_with('!')).collect();
                return Ok((target.word()?, Some(source.word()?), libraries));
            }
        }
        Ok((target.word()?, None, Vec::new()))
    }

    pub fn uses(&self, id: Id) -> Result<Vec<Use>> {
        let (folder, mut uses) = (self.folder_of(id), Vec::new());
        for entry in self[id].fields.items("libraries") {
            let words = match entry.form() {
                Some(("instantiate", [library, arguments @ ..])) => {
                    uses.push(self.instantiation(folder, library.word()?, arguments)?);
                    continue;
                }
                Some(("select", _)) => self.select(folder, entry)?.2,
                Some(("re_export", [library])) => vec![library.word()?],
                _ => Scope::new(self, folder).set_of(std::slice::from_ref(entry), &[], &|text| Name::from(&text))?,
            };
            for word in words {
                match self.required_library(folder, word) {
                    Ok(library) => uses.push(Use::Own { library, word, arguments: Vec::new(), alias: None }),
                    Err(_) if bundled::offers(&word.text) => uses.push(Use::Bundled(word)),
                    Err(_) if COMPATIBILITY.contains(&word.text.as_str()) => {}
                    Err(fault) => return Err(fault),
                }
            }
        }
        Ok(uses)
    }

    fn instantiation(&self, folder: &Folder, word: Word, written: &[Sexp]) -> Result<Use> {
        let (written, alias) = match written {
            [arguments @ .., keyword, alias] if keyword.keyword() == Some(":as") => (arguments, Some(alias.word()?)),
            arguments => (arguments, None),
        };
        let argument = |written: &Sexp| Ok((self.required_library(folder, written.word()?)?, written.word()?));
        let arguments = written.iter().map(argument).collect::<Result<_>>()?;
        Ok(Use::Own { library: self.required_library(folder, word)?, word, arguments, alias })
    }

    /// The libraries that a field such as `implements` or `parameters` names.
    pub fn named_by(&self, id: Id, field: &str) -> Result<Vec<Id>> {
        self[id]
            .fields
            .items(field)
            .iter()
            .map(|name| self.required_library(self.folder_of(id), name.word()?))
            .collect()
    }
}
