//! The `deps` field, and the globs and source trees in it.

use pannier_base::SourcePath;

use super::aliases::Alias;
use super::expand::{Scope, Value};
use super::sexp::Sexp;
use super::tree::{MAX_INCLUDES, USUAL_FOLDERS};
use super::{Reader, Result, sets};
use crate::files::Filter;
use crate::workspace::{Want, Word};

/// What a `deps` field asks for, beside inputs.
#[derive(Default)]
pub struct Declared {
    pub is_sandboxed: bool,
}

impl Scope<'_> {
    /// Reads a `deps` field, and binds `%{deps}` and the names that it gives.
    pub fn declare(&mut self, written: &[Sexp]) -> Result<Declared> {
        let mut declared = Declared::default();
        let all = self.dependencies(written, &mut declared, 0)?;
        self.named.insert("deps".to_owned(), all);
        Ok(declared)
    }

    fn dependencies(&mut self, written: &[Sexp], declared: &mut Declared, depth: usize) -> Result<Vec<Value>> {
        let (reader, mut all) = (self.reader, Vec::new());
        for item in written {
            let mut paths = Vec::new();
            match item.form() {
                None => paths = self.values(item)?.iter().map(|value| self.resolve(value)).collect(),
                Some(("file", [file])) => paths.push(self.path(file)?.text),
                Some((kind @ ("glob_files" | "glob_files_rec"), [glob])) => {
                    paths = self.glob(glob, kind == "glob_files_rec", false)?;
                }
                Some(("source_tree", [folder])) => {
                    for folder in reader.source_folders(self.path(folder)?.text) {
                        self.want(Want::Folder(folder));
                        paths.extend(reader.sources(folder, Filter::all())?);
                    }
                }
                Some((kind @ ("alias" | "alias_rec"), [name])) => {
                    let alias = Alias::at(self.path(name)?.text, kind == "alias_rec");
                    self.want(reader.existing_alias(alias, name.span)?);
                }
                Some(("package", [name])) => {
                    let name = Word { text: self.string(name)?.into(), span: name.span };
                    self.inputs.borrow_mut().extend(reader.package(self.folder, name)?);
                }
                // A package is built once, as opam would build it.
                Some(("universe" | "env_var", _)) if self.folder.released.is_some() => {}
                Some(("universe", [])) => self.want(Want::Universe),
                Some(("env_var", [name])) => self.want(Want::Variable(self.string(name)?.into())),
                Some(("sandbox", modes)) => {
                    declared.is_sandboxed = modes.iter().any(|it| it.keyword() == Some("always"))
                }
                Some(("include", [file])) if depth < MAX_INCLUDES => {
                    for list in self.included(file)? {
                        all.extend(self.dependencies(
                            list.list().unwrap_or(std::slice::from_ref(&list)),
                            declared,
                            depth + 1,
                        )?);
                    }
                }
                Some((name, inner)) if let Some(name) = name.strip_prefix(':') => {
                    let values = self.dependencies(inner, declared, depth)?;
                    all.extend(values.iter().cloned());
                    self.named.insert(name.to_owned(), values);
                }
                Some(_) => return Err(item.error("This is not a dependency that dune knows.").into()),
            }
            for text in paths {
                all.push(Value::Path(self.depend(Word { text, span: item.span })?));
            }
        }
        Ok(all)
    }

    /// The files that match a glob in its last step, with those in the folders below if `is_deep`.
    pub fn glob(&self, written: &Sexp, is_deep: bool, only_sources: bool) -> Result<Vec<SourcePath>> {
        let (reader, whole) = (self.reader, self.string(written)?);
        let (start, glob) =
            whole.rsplit_once('/').map_or((self.base, &*whole), |it| (self.base.join(&whole[..=it.0.len()]), it.1));
        let filter = sets::glob(written, glob)?;
        if let Some(folder) = reader.made_folder(Word { text: start, span: written.span })?.filter(|_| !only_sources) {
            let (mut files, matches) = (reader.outputs.list(&folder)?, filter.matcher());
            files.retain(|file| matches(file.file_name()) && (is_deep || file.parent() == start));
            return Ok(files);
        }
        let mut found = Vec::new();
        for folder in if is_deep { reader.source_folders(start) } else { vec![start] } {
            found.extend(if only_sources {
                reader.sources(folder, filter)?
            } else {
                reader.listing(folder, filter)?
            });
        }
        Ok(found)
    }
}

impl Reader<'_> {
    /// A folder and those below it that dune enters, each before its own.
    pub fn source_folders(&self, top: SourcePath) -> Vec<SourcePath> {
        let Some(folder) = self.folders.get(&top) else {
            return self.files.walk(top, Filter::new(USUAL_FOLDERS), Filter::new("")).0;
        };
        let mut inner = [&folder.children[..], &folder.data].concat();
        inner.sort_unstable();
        std::iter::once(top).chain(inner.into_iter().flat_map(|path| self.source_folders(path))).collect()
    }

    /// The source files in a folder that pass a filter, without those that editors leave.
    pub fn sources(&self, folder: SourcePath, filter: Filter) -> Result<Vec<SourcePath>> {
        let mut found = Vec::new();
        for name in self.files.files(folder, filter).unwrap_or_default() {
            let is_left = name.starts_with(".#") || name.ends_with('~') || name.ends_with(".swp");
            found.extend((!is_left && self.is_shown(folder, &name)?).then(|| folder.join(&name)));
        }
        Ok(found)
    }

    fn is_shown(&self, folder: SourcePath, name: &str) -> Result<bool> {
        let shown = self.folders.get(&folder).and_then(|folder| folder.shown.as_ref());
        Ok(shown.map_or(Ok(true), |set| sets::holds(set, name, true))?)
    }

    pub fn is_source(&self, path: SourcePath) -> Result<bool> {
        Ok(self.is_shown(path.parent(), path.file_name())? && self.files.is_file(path))
    }
}
