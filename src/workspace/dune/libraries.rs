//! The `libraries` field, and how a name in it finds a library.

use std::sync::Arc;

use pannier_base::{Diagnostic, Name};

use super::definitions::{Definition, Id};
use super::preprocess::rewriters;
use super::sexp::Sexp;
use super::tree::Folder;
use super::{Reader, Result, memo};
use crate::workspace::Word;

/// Packages that bring to old compilers what the standard library now has.
pub const COMPATIBILITY: &[&str] = &["stdlib", "bytes", "seq", "stdlib-shims", "uchar", "bigarray", "either"];

/// One entry of a `libraries` field.
#[derive(Clone, Debug)]
pub enum Entry {
    Bundled(Word),
    Own { library: Id, word: Word, arguments: Vec<(Id, Word)>, alias: Option<Word>, is_exported: bool },
}

impl Entry {
    pub fn word(&self) -> Word {
        let (Self::Bundled(word) | Self::Own { word, .. }) = *self;
        word
    }

    pub fn library(&self) -> Option<Id> {
        if let Self::Own { library, .. } = *self { Some(library) } else { None }
    }
}

/// `(select target from (libraries -> source)...)`, decided.
pub struct Selection {
    /// Absent if no case holds.
    pub source: Option<Word>,
    libraries: Vec<Word>,
}

impl Reader<'_> {
    /// A project's libraries know each other by either name, and those of other projects by the public one.
    pub fn library(&self, from: &Folder, name: Name) -> Result<Option<Id>> {
        let is_near = |it: &Definition| self.folders[&it.folder].project.root == from.project.root;
        // dune gives this library of its own an older name too.
        let newer = (name == "dune.configurator").then(|| "dune-configurator".into());
        for name in [name].into_iter().chain(self.definitions.renamed.get(&name).copied()).chain(newer) {
            let is_visible = |it: &Definition| {
                !it.is_program() && (is_near(it) || it.public_name == Some(name) || from.shares_sources(it))
            };
            match self.nearest(from, self.enabled(self.definitions.called(name), is_visible)?)[..] {
                [] => {}
                [library] => return Ok(Some(library)),
                [one, other, ..] => {
                    let error = Diagnostic::error(self[other].name.span, format!("Two libraries are called {name}."));
                    return Err(error.label(self[one].name.span, "the other").into());
                }
            }
        }
        Ok(None)
    }

    pub fn required_library(&self, from: &Folder, word: Word) -> Result<Id> {
        self.library(from, word.text)?.ok_or_else(|| {
            let libraries = self.definitions.written().map(|(_, it)| it).filter(|it| !it.is_program());
            let error = Diagnostic::error(word.span, format!("There is no library {} in this workspace.", word.text))
                .suggest(&word.text, libraries.map(|it| it.public_name.unwrap_or(it.name.text)));
            self.outputs.lacks(word.text, self.with_user(error, from, word)).into()
        })
    }

    /// Whether a library is there. An optional one is there only with all that it needs.
    pub fn is_available(&self, from: &Folder, name: Name) -> Result<bool> {
        self.is_there(from, name, false)
    }

    /// With `is_whole`, every library counts as optional. One whose presence depends on itself is absent.
    fn is_there(&self, from: &Folder, name: Name, is_whole: bool) -> Result<bool> {
        let decide = || match self.library(from, name)? {
            Some(id) if is_whole || self[id].fields.has("optional") => self.is_complete(id),
            Some(_) => Ok(true),
            None => Ok(self.bundled.library(Word::implied(&name)).is_some() || COMPATIBILITY.contains(&name.as_str())),
        };
        let question = if is_whole { format!("all of {name}").into() } else { name };
        self.unless_pending(question, decide).unwrap_or(Ok(false))
    }

    /// Whether all the libraries and rewriters that a definition needs, directly or not, are there.
    pub fn is_complete(&self, id: Id) -> Result<bool> {
        let (mut reached, mut next) = (vec![id], 0);
        while let Some(&user) = reached.get(next) {
            let (folder, fields) = (self.folder_of(user), &self[user].fields);
            let mut words: Vec<Word> = fields.items("preprocess").iter().flat_map(rewriters).collect();
            for entry in fields.items("libraries") {
                words.extend(self.names_in(user, entry)?);
            }
            for word in words {
                if !self.is_available(folder, word.text)? {
                    return Ok(false);
                }
                reached.extend(self.library(folder, word.text)?.filter(|library| !reached.contains(library)));
            }
            next += 1;
        }
        Ok(true)
    }

    /// Whether dune would build it unasked.
    pub fn is_wanted(&self, id: Id) -> Result<bool> {
        Ok(self.is_enabled(id)? && (!self[id].fields.has("optional") || self.is_complete(id)?))
    }

    pub fn select(&self, folder: &Folder, choice: &Sexp) -> Result<Selection> {
        let malformed = || choice.error("This must be (select FILE from (LIBRARIES -> FILE) ...).");
        let Some([_, _, _, cases @ ..]) = choice.list() else { return Err(malformed().into()) };
        for case in cases {
            let Some([conditions @ .., _, source]) = case.list() else { return Err(malformed().into()) };
            let (mut libraries, mut holds) = (Vec::new(), true);
            for condition in conditions {
                let word = condition.word()?;
                let absent = word.text.strip_prefix('!').map(Name::from);
                holds &= self.is_there(folder, absent.unwrap_or(word.text), true)? == absent.is_none();
                libraries.extend(absent.is_none().then_some(word));
            }
            if holds {
                return Ok(Selection { source: Some(source.word()?), libraries });
            }
        }
        Ok(Selection { source: None, libraries: Vec::new() })
    }

    /// The libraries that one item of a `libraries` field names.
    fn names_in(&self, user: Id, item: &Sexp) -> Result<Vec<Word>> {
        match item.form() {
            Some(("instantiate", [library, ..]) | ("re_export", [library])) => Ok(vec![library.word()?]),
            Some(("select", _)) => Ok(self.select(self.folder_of(user), item)?.libraries),
            _ => self.scope_of(user).set_of(std::slice::from_ref(item), &[]),
        }
    }

    pub fn entries(&self, id: Id) -> Result<Arc<Vec<Entry>>> {
        let id = self[id].first.unwrap_or(id);
        let Word { text: name, span } = self[id].name;
        memo(&self.known.entries, id, || self.defer(name, span, move |reader| reader.read_entries(id)))
            .get(self.outputs)
    }

    fn read_entries(&self, id: Id) -> Result<Vec<Entry>> {
        Ok([self.entries_in(id, self[id].fields.items("libraries"))?, self.runtime_libraries(id)?].concat())
    }

    /// The libraries that one of a definition's fields names.
    pub fn entries_in(&self, id: Id, items: &[Sexp]) -> Result<Vec<Entry>> {
        let (folder, mut entries) = (self.folder_of(id), Vec::new());
        for item in items {
            if let Some(("instantiate", [library, arguments @ ..])) = item.form() {
                entries.push(self.instantiation(folder, library.word()?, arguments)?);
                continue;
            }
            let is_exported = item.form().is_some_and(|form| form.0 == "re_export");
            for word in self.names_in(id, item)? {
                match self.library(folder, word.text)? {
                    None if COMPATIBILITY.contains(&word.text.as_str()) => {}
                    None if self.bundled.library(word).is_some() => entries.push(Entry::Bundled(word)),
                    _ => {
                        let library = self.required_library(folder, word)?;
                        entries.push(Entry::Own { library, word, arguments: Vec::new(), alias: None, is_exported });
                    }
                }
            }
        }
        Ok(entries)
    }

    fn instantiation(&self, folder: &Folder, word: Word, written: &[Sexp]) -> Result<Entry> {
        let (written, alias) = match written {
            [arguments @ .., keyword, alias] if keyword.keyword() == Some(":as") => (arguments, Some(alias.word()?)),
            arguments => (arguments, None),
        };
        let argument = |written: &Sexp| Ok((self.required_library(folder, written.word()?)?, written.word()?));
        let arguments = written.iter().map(argument).collect::<Result<_>>()?;
        Ok(Entry::Own { library: self.required_library(folder, word)?, word, arguments, alias, is_exported: false })
    }

    /// The libraries that a field such as `implements` or `parameters` names.
    pub fn named_by(&self, id: Id, field: &str) -> Result<Vec<Id>> {
        let names = self[id].fields.items(field).iter();
        names.map(|name| self.required_library(self.folder_of(id), name.word()?)).collect()
    }
}
