//! The foreign code of a library, a program or a `foreign_library`.

use std::sync::Arc;

use pannier_base::{Diagnostic, SourcePath};

use super::configuration::{C_DEFINITIONS, C_FLAGS};
use super::definitions::Id;
use super::expand::Scope;
use super::sexp::Sexp;
use super::stanza::{self, Fields};
use super::tree::MAX_INCLUDES;
use super::{Reader, Result};
use crate::files::Filter;
use crate::workspace::{Archive, File, Foreign, Stub, Want, Word};

const HEADERS: &str = "*.h/*.hh/*.hpp/*.hxx";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    C,
    Cxx,
}

impl Scope<'_> {
    /// All that the compiler gets for a stanza whose `flags` are `own`.
    pub fn compiler_flags(&self, language: Language, own: Option<&[Sexp]>) -> Result<Vec<Word>> {
        let usual: Vec<_> = C_FLAGS.split(' ').collect();
        let (always, standard) = match (language, self.folder.project.has_standard_c_flags()) {
            (Language::C, true) => (Vec::new(), [&usual[..], &[C_DEFINITIONS, "-Wall"]].concat()),
            (Language::C, false) => ([&usual[..], &[C_DEFINITIONS]].concat(), usual),
            (Language::Cxx, true) => (Vec::new(), [&["-x", "c++", "-std=gnu++11"], &usual[..], &["-Wall"]].concat()),
            (Language::Cxx, false) => (Vec::new(), usual),
        };
        let flags =
            self.inherited_set(own, if language == Language::C { "c_flags" } else { "cxx_flags" }, &standard)?;
        Ok(always.into_iter().map(Word::implied).chain(flags).collect())
    }

    pub fn archive(&self, fields: &Fields) -> Result<Archive> {
        let stubs = self.stubs(language(fields)?, fields.get("names"), fields.get("flags"), fields, &[])?;
        Ok(Archive { stubs, objects: self.objects(fields.items("extra_objects"), |name| format!("{name}.o"))? })
    }

    fn objects(&self, names: &[Sexp], file_name: impl Fn(&str) -> String) -> Result<Vec<Arc<File>>> {
        let file = |word: Word| {
            let path = word.from(self.base);
            self.reader.file(Word { text: path.text.parent().join(&file_name(path.text.file_name())), ..path })
        };
        self.set_of(names, &[])?.into_iter().map(file).collect()
    }

    /// The folders that an `include_dirs` field names.
    fn include_folders(&self, items: &[Sexp], depth: usize) -> Result<Vec<SourcePath>> {
        let mut folders = Vec::new();
        for item in items {
            match (item.form(), item.list()) {
                (Some(("lib", [name])), _) => {
                    folders.push(self.reader[self.reader.required_library(self.folder, name.word()?)?].folder)
                }
                (Some(("include", [file])), _) if depth < MAX_INCLUDES => {
                    folders.extend(self.include_folders(&self.included(file)?, depth + 1)?)
                }
                (_, Some(inner)) if depth > 0 => folders.extend(self.include_folders(inner, depth)?),
                _ => folders.extend(self.values(item)?.iter().map(|value| self.resolve(value))),
            }
        }
        Ok(folders)
    }

    /// The stubs of one language. `libraries` are the folders of the libraries whose headers they see.
    fn stubs(
        &self,
        language: Language,
        names: Option<&[Sexp]>,
        flags: Option<&[Sexp]>,
        fields: &Fields,
        libraries: &[SourcePath],
    ) -> Result<Vec<Arc<Stub>>> {
        let (reader, mut scope) = (self.reader, Scope::new(self.reader, self.folder));
        let own: Vec<_> = reader.included(self.folder).into_iter().map(|(folder, _)| folder.path).collect();
        let listed = |folders: &[SourcePath], patterns| {
            folders
                .iter()
                .map(|&it| reader.listing(it, Filter::new(patterns)))
                .collect::<Result<Vec<_>>>()
                .map(|it| it.concat())
        };
        let candidates = listed(&own, if language == Language::C { "*.c" } else { "*.cpp/*.cc/*.cxx" })?;
        let all: Vec<Word> = candidates
            .iter()
            .map(|path| Word { text: path.stem_and_extension().0.into(), span: fields.span })
            .collect();
        let names = names.map_or(Ok(all.clone()), |names| scope.set_of(names, &all))?;

        let included = scope.include_folders(fields.items("include_dirs"), 0)?;
        let mut flags = scope.compiler_flags(language, flags)?;
        let searched = libraries.iter().chain(&included).map(|folder| format!("-I{}", folder.seen_from(self.base)));
        flags.extend(searched.map(|flag| Word::implied(&flag)));
        scope.declare(fields.items("extra_deps"))?;
        let below = included.iter().filter(|it| !it.is_absolute()).flat_map(|&folder| reader.source_folders(folder));
        for text in listed(&own.iter().chain(libraries).copied().chain(below).collect::<Vec<_>>(), HEADERS)? {
            scope.depend(Word { text, span: fields.span })?;
        }
        for &text in &included {
            scope.inputs.borrow_mut().extend(reader.made_folder(Word { text, span: fields.span })?.map(Want::File));
        }
        let made = |input| if let Want::File(file) = input { Some(file).filter(|it| !it.is_source()) } else { None };
        let (flags, made): (Arc<[_]>, Arc<[_]>) =
            (flags.into(), scope.inputs.take().into_iter().filter_map(made).collect());

        let stub = |name: Word| {
            let is_it =
                |path: &&SourcePath| path.stem_and_extension().0 == name.text.rsplit('/').next().unwrap_or_default();
            let missing =
                || Diagnostic::error(name.span, format!("There is no source file for the stub {}.", name.text));
            let file =
                reader.file(Word { text: *candidates.iter().find(is_it).ok_or_else(missing)?, span: name.span })?;
            Ok(Arc::new(Stub { file, folder: self.folder.path, flags: flags.clone(), made: made.clone() }))
        };
        names.into_iter().map(stub).collect()
    }
}

fn language(fields: &Fields) -> Result<Language, Diagnostic> {
    match fields.required("language")? {
        written if written.keyword() == Some("c") => Ok(Language::C),
        written if written.keyword() == Some("cxx") => Ok(Language::Cxx),
        written => Err(written.error("This must be c or cxx.")),
    }
}

impl Reader<'_> {
    pub fn foreign(&self, id: Id) -> Result<Foreign> {
        let (mut scope, fields) = (self.scope_of(id), &self[id].fields);
        let mut groups = Vec::new();
        for (names, flags, language) in [("c_names", "c_flags", Language::C), ("cxx_names", "cxx_flags", Language::Cxx)]
        {
            groups.extend(fields.has(names).then(|| (language, (**fields).clone(), names, flags)));
        }
        for (written, arguments) in fields.each("foreign_stubs") {
            let stubs = Fields::new(written.span, arguments, stanza::STUBS)?;
            groups.extend((stubs.literal("mode") != Some("byte")).then_some((
                language(&stubs)?,
                stubs,
                "names",
                "flags",
            )));
        }
        let mut foreign = Foreign { is_archived: !self[id].is_program(), ..Foreign::default() };
        foreign.link_flags = scope.set_of(fields.items("c_library_flags"), &[])?;
        let used = if groups.is_empty() { Vec::new() } else { self.reach(id)? };
        let libraries: Vec<_> = used.into_iter().filter(|&other| other != id).map(|other| self[other].folder).collect();
        for (language, stubs, names, flags) in &groups {
            foreign.stubs.extend(scope.stubs(*language, stubs.get(names), stubs.get(flags), stubs, &libraries)?);
        }
        if groups.iter().any(|group| group.0 == Language::Cxx) && scope.folder.project.has_standard_c_flags() {
            foreign.link_flags.push(Word::implied("-lstdc++"));
        }
        foreign.objects = [
            scope.objects(fields.items("extra_objects"), |name| format!("{name}.o"))?,
            scope.objects(fields.items("foreign_archives"), |name| format!("lib{name}.a"))?,
            scope.objects(fields.items("self_build_stubs_archive"), |name| format!("lib{name}_stubs.a"))?,
        ]
        .concat();
        scope.declare(fields.items("link_deps"))?;
        foreign.link_inputs = scope.inputs.take();
        Ok(foreign)
    }
}
