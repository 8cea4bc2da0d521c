//! Packages, the files that they install, and the programs that an action can name.

use std::sync::Arc;

use pannier_base::{Diagnostic, Name, SourcePath};

use super::definitions::{Definition, Id};
use super::expand::Scope;
use super::modes::Modes;
use super::released::Share;
use super::sexp::Sexp;
use super::stanza::{self, Fields};
use super::tree::{Folder, MAX_INCLUDES};
use super::{Reader, Result};
use crate::files::Filter;
use crate::workspace::{File, INSTALLED, Maker, PRIVATE, Want, Word};

/// Each section, with its folder under the prefix, whether the package has a folder there, and whether its files are
/// executable.
const SECTIONS: &[(&str, &str, bool, bool)] = &[
    ("lib", "lib", true, false),
    ("lib_root", "lib", false, false),
    ("libexec", "lib", true, true),
    ("libexec_root", "lib", false, true),
    ("bin", "bin", false, true),
    ("sbin", "sbin", false, true),
    ("toplevel", "lib/toplevel", false, false),
    ("share", "share", true, false),
    ("share_root", "share", false, false),
    ("etc", "etc", true, false),
    ("stublibs", "lib/stublibs", false, true),
    ("doc", "doc", true, false),
    ("man", "man", false, false),
];

/// A file, and its path in its section.
type Placed = (Word<SourcePath>, String);

impl Scope<'_> {
    /// The entries of a `files`, `dirs` or `source_trees` field.
    fn placed(&self, field: &str, items: &[Sexp], depth: usize) -> Result<Vec<Placed>> {
        let (reader, mut found) = (self.reader, Vec::new());
        for item in items {
            let (written, name) = match item.list() {
                Some([written, word, name]) if word.keyword() == Some("as") => (written, Some(self.string(name)?)),
                _ => (item, None),
            };
            match written.form() {
                Some(("include", [file])) if depth < MAX_INCLUDES => {
                    for list in self.included(file)? {
                        found.extend(self.placed(field, list.list().unwrap_or_default(), depth + 1)?);
                    }
                }
                Some((kind @ ("glob_files" | "glob_files_rec"), [argument])) => {
                    let (glob, prefix) = match argument.list() {
                        Some([glob, _, prefix]) => (glob, Some(SourcePath::from(self.string(prefix)?))),
                        _ => (argument, None),
                    };
                    let start = self.path(glob)?.text.parent();
                    for text in self.glob(glob, kind == "glob_files_rec", false)? {
                        let name =
                            prefix.map_or(text.seen_from(self.base), |it| it.join(&text.seen_from(start)).to_string());
                        found.push((Word { text, span: glob.span }, name));
                    }
                }
                _ => {
                    for value in self.values(written)? {
                        let top = Word { text: self.resolve(&value), span: written.span };
                        let name = SourcePath::from(name.as_deref().unwrap_or(top.text.file_name()));
                        let inside = match reader.made_folder(top)? {
                            _ if field == "files" => vec![top.text],
                            Some(folder) => reader.outputs.list(&folder)?,
                            None => {
                                let folders = reader.source_folders(top.text).into_iter();
                                folders
                                    .map(|it| reader.sources(it, Filter::all()))
                                    .collect::<Result<Vec<_>>>()?
                                    .concat()
                            }
                        };
                        let place =
                            |text: SourcePath| (Word { text, ..top }, name.join(&text.seen_from(top.text)).to_string());
                        found.extend(inside.into_iter().map(place));
                    }
                }
            }
        }
        Ok(found)
    }

    /// The folders of the tree in which an action finds the workspace's programs, nearest first.
    pub fn program_folders(&self) -> Vec<SourcePath> {
        let named = self.folder.environments.iter().rev().filter(|(_, fields)| fields.has("binaries"));
        named.map(|(folder, _)| folder.join(PRIVATE).join("bin")).chain([self.reader.programs_folder()]).collect()
    }

    /// The program of this name: in the `binaries` of an enclosing `env`, installed by a package, or on the `PATH`.
    pub fn program(&self, name: Word) -> Result<Option<Arc<File>>> {
        for (folder, fields) in self.folder.environments.iter().rev() {
            let outer = Scope::new(self.reader, &self.reader.folders[folder]);
            for (file, called) in outer.placed("files", fields.items("binaries"), 0)? {
                if name.text == called.strip_suffix(".exe").unwrap_or(&called) {
                    return self.reader.copy(file, name.from(folder.join(PRIVATE).join("bin")), true).map(Some);
                }
            }
        }
        let installed =
            || self.reader.files.tool(&name.text).map(|text| File::new(Word { text, span: name.span }, Maker::Source));
        Ok(self.reader.public_program(name)?.or_else(installed))
    }

    pub fn required_program(&self, name: Word) -> Result<Arc<File>> {
        self.program(name)?.ok_or_else(|| self.reader.outputs.lacks(name.text, not_installed(name)).into())
    }

    /// A program on the `PATH`.
    pub fn tool(&self, name: Word) -> Result<SourcePath> {
        self.reader.files.tool(&name.text).ok_or_else(|| not_installed(name).into())
    }
}

fn not_installed(name: Word) -> Diagnostic {
    Diagnostic::error(name.span, format!("The program {} is neither in this workspace nor installed.", name.text))
}

impl Reader<'_> {
    pub fn programs_folder(&self) -> SourcePath {
        self.root.join(INSTALLED).join("bin")
    }

    fn copy(&self, original: Word<SourcePath>, to: Word<SourcePath>, is_executable: bool) -> Result<Arc<File>> {
        Ok(File::new(to, Maker::Copy { original: self.file(original)?, is_executable: Some(is_executable) }))
    }

    /// The program that a package installs under this name.
    pub fn public_program(&self, name: Word) -> Result<Option<Arc<File>>> {
        let path = name.from(self.programs_folder());
        let is_it = |it: &Definition| it.is_program() && it.public_name == Some(name.text);
        let mut programs = self.enabled(self.definitions.called(name.text), is_it)?;
        programs.sort_by_key(|&id| self.folder_of(id).released.map(|it| it.share == Share::Hidden));
        for id in programs {
            if self.is_wanted(id)? {
                return self.copy(self[id].executable(), path, true).map(Some);
            }
        }
        for folder in self.folders.values() {
            for (stanza, arguments) in folder.each("install") {
                let (fields, scope) = (Fields::new(stanza.span, arguments, stanza::INSTALL)?, Scope::new(self, folder));
                if fields.literal("section") == Some("bin")
                    && let Some((file, _)) =
                        scope.placed("files", fields.items("files"), 0)?.into_iter().find(|it| it.1 == *name.text)
                    && scope.condition(&fields, "enabled_if")?
                {
                    return self.copy(file, path, true).map(Some);
                }
            }
        }
        Ok(None)
    }

    /// What the stanzas of a folder install for some packages.
    pub fn installed(&self, folder: &Folder, is_wanted: &dyn Fn(Name) -> bool) -> Result<Vec<Want>> {
        let (scope, products, mut wants) = (Scope::new(self, folder), self.products(folder.path)?, Vec::new());
        let prefix = self.root.join(INSTALLED);
        let mut add = |(file, name): Placed, section: &str, is_executable| {
            let to = Word { text: prefix.join(section).join(&name), span: file.span };
            if to.text.within(prefix).is_none() {
                return Err(
                    Diagnostic::error(file.span, format!("{name} would be installed outside the prefix.")).into()
                );
            }
            self.copy(file, to, is_executable).map(|copy| wants.push(Want::File(copy)))
        };
        let mut libraries = Vec::new();
        for &id in &products.definitions {
            let Some(public) = self[id].public_name.filter(|_| Modes::of(&self[id].fields).is_native) else { continue };
            if !self.package_of(id)?.is_some_and(is_wanted) || !self.is_wanted(id)? {
                continue;
            }
            if self[id].is_program() {
                add((self[id].executable(), public.to_string()), "bin", true)?;
            } else {
                libraries.extend((self[id].sort == super::definitions::Sort::Library).then_some(id));
                self.public_headers(id)?
                    .into_iter()
                    .try_for_each(|it| add(it, &format!("lib/{}", public.replace('.', "/")), false))?;
            }
        }
        for stanza in &products.stanzas {
            let Some(("install", arguments)) = stanza.form() else { continue };
            let fields = Fields::new(stanza.span, arguments, stanza::INSTALL)?;
            let package = fields
                .literal("package")
                .map_or_else(|| folder.project.only_package(stanza.span), |it| Ok(it.into()))?;
            if !is_wanted(package) || !scope.condition(&fields, "enabled_if")? {
                continue;
            }
            let written = fields.required("section")?;
            let section = SECTIONS.iter().find(|section| written.keyword() == Some(section.0));
            let &(name, place, has_folder, is_executable) =
                section.ok_or_else(|| written.error("This section is unknown or unsupported."))?;
            for field in ["files", "dirs", "source_trees"] {
                for placed in scope.placed(field, fields.items(field), 0)? {
                    let page = placed.1.rsplit_once('.').filter(|_| name == "man" && !placed.1.contains('/'));
                    let inner = page.map_or(if has_folder { package.to_string() } else { String::new() }, |it| {
                        format!("man{}", it.1)
                    });
                    add(placed, &format!("{place}/{inner}"), is_executable)?;
                }
            }
        }
        for &package in
            folder.project.packages.keys().filter(|&&it| folder.path == folder.project.root && is_wanted(it))
        {
            for path in self.listing(folder.path, Filter::new("README*/CHANGE*/HISTORY*/LICENSE*"))? {
                add((Word::implied(&path), path.file_name().to_owned()), &format!("doc/{package}"), false)?;
            }
        }
        for id in libraries {
            wants.push(Want::Target(self.root_target(id)?));
        }
        Ok(wants)
    }

    /// The headers that a library offers to those that use it.
    pub fn public_headers(&self, id: Id) -> Result<Vec<Placed>> {
        let (scope, fields) = (self.scope_of(id), &self[id].fields);
        let named = |word: &Word| (Word { text: format!("{}.h", word.text).into(), ..*word }).from(scope.base);
        let mut headers: Vec<_> = scope.set_of(fields.items("install_c_headers"), &[])?.iter().map(named).collect();
        headers.extend(scope.placed("files", fields.items("public_headers"), 0)?.into_iter().map(|(file, _)| file));
        Ok(headers.into_iter().map(|file| (file, file.text.seen_from(scope.base))).collect())
    }

    /// The root of the project that has a package, which is the nearest one if that does.
    fn home_of<'f>(&'f self, from: &'f Folder, package: Word) -> Result<&'f Folder> {
        let folders = std::iter::once(from).chain(self.folders.values());
        let homes = folders.filter(|folder| folder.project.packages.contains_key(&package.text));
        let found = homes.min_by_key(|it| (it.masks(package.text), it.home() != from.home(), it.released.is_some()));
        let missing = || {
            let error = format!("There is no package {} in this workspace.", package.text);
            self.outputs.lacks(package.text, Diagnostic::error(package.span, error))
        };
        Ok(&self.folders[&found.ok_or_else(missing)?.project.root])
    }

    pub fn version_of(&self, from: &Folder, package: Word) -> Result<Option<Name>> {
        Ok(self.home_of(from, package)?.project.packages[&package.text])
    }

    /// All that a package installs. A bundled library is always there.
    pub fn package(&self, from: &Folder, name: Word) -> Result<Vec<Want>> {
        let is_built_in =
            pannier_packages::provided::version(&name.text).is_some() || self.bundled.library(name).is_some();
        if is_built_in && !self.folders.values().any(|folder| folder.project.packages.contains_key(&name.text)) {
            return Ok(Vec::new());
        }
        let home = self.home_of(from, name)?;
        let folders = self.folders.values().filter(|folder| folder.project.root == home.path);
        Ok(folders.map(|it| self.installed(it, &|package| package == name.text)).collect::<Result<Vec<_>>>()?.concat())
    }

    /// `%{lib:LIBRARY:FILE}`: a file in the library's folder, or one that its package installs beside it.
    pub fn file_of_library(&self, from: &Folder, library: Word, name: &str) -> Result<Arc<File>> {
        if self.bundled.library(library).is_some() && self.library(from, library.text)?.is_none() {
            let missing = || {
                Diagnostic::error(library.span, format!("pannier has no file {name} of the library {}.", library.text))
            };
            return Ok(crate::workspace::toolchain::file_of_library(&library.text, name).ok_or_else(missing)?);
        }
        let definition = &self[self.required_library(from, library)?];
        let own = Word { text: definition.folder.join(name), span: library.span };
        if let Some(public) =
            definition.public_name.filter(|_| !self.is_made(own.text).unwrap_or(true) && !self.files.is_file(own.text))
        {
            let path = self.root.join(INSTALLED).join(&format!("lib/{}/{name}", public.replace('.', "/")));
            for want in
                self.package(from, Word { text: public.split('.').next().unwrap_or_default().into(), ..library })?
            {
                if let Want::File(file) = want
                    && file.path == path
                {
                    return Ok(file);
                }
            }
        }
        self.file(own)
    }
}
