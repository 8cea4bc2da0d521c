//! What the words of a command line mean in a dune workspace.

use pannier_base::{Diagnostic, Name, SourcePath, Span};

use super::aliases::{Alias, Attachment};
use super::definitions::{Definition, Id, Sort};
use super::expand::Scope;
use super::modes::Modes;
use super::sexp::Sexp;
use super::{Reader, Result};
use crate::error;
use crate::workspace::subject::only_executable;
use crate::workspace::{Deferred, INSTALLED, Maker, Subject, Target, Want, Word};

impl Reader<'_> {
    pub fn roots(&self, subject: &Subject, here: SourcePath) -> Result<Vec<Want>> {
        for &package in &self.settings.packages {
            self.version_of(&self.folders[&self.root], Word::implied(&package))?;
        }
        let at_root =
            |name: &str, is_recursive| self.alias(Alias { folder: self.root, name: name.into(), is_recursive });
        let each = |words: &[Name], read: &dyn Fn(Name) -> Result<Vec<Want>>| {
            Ok(words.iter().copied().map(read).collect::<Result<Vec<_>>>()?.concat())
        };
        match subject {
            Subject::Default if self.settings.packages.is_empty() => Ok(vec![at_root("default", false)]),
            Subject::Default | Subject::Installed => Ok(vec![at_root("install", true)]),
            &Subject::Package(name) => self.programs_of(name),
            Subject::Everything | Subject::File(_) => Ok(vec![at_root("check", true)]),
            Subject::Tests(words) if words.is_empty() => Ok(vec![at_root("runtest", true)]),
            Subject::Tests(words) => each(words, &|word| self.tests(word, here)),
            Subject::Named(words) => each(words, &|word| self.named(word, here)),
            &Subject::Library(name) => self.targets(name, "library", |it| !it.is_program()),
            &Subject::Program(Some(name)) => {
                let path = here.join(&name);
                let is_at = |it: &Definition| it.executable().text == path && it.is_program();
                match self.enabled(self.definitions.called(path.stem_and_extension().0.into()), is_at)?[..] {
                    [program] => Ok(vec![Want::Target(self.root_target(program)?)]),
                    _ if self.known_as(name, Definition::is_program)?.is_empty()
                        && let Some(program) = self.installed_as(name)? =>
                    {
                        Ok(vec![Want::Target(program)])
                    }
                    _ => self.targets(name, "executable", Definition::is_program),
                }
            }
            Subject::Program(None) => Ok(vec![Want::Target(self.root_target(self.only_executable()?)?)]),
        }
    }

    /// The program that an `install` stanza puts in `bin` under this name.
    fn installed_as(&self, name: Name) -> Result<Option<Deferred<Target>>> {
        let Some(file) = self.public_program(Word::implied(&name))? else { return Ok(None) };
        let Maker::Copy { original, .. } = &file.maker else { return Ok(None) };
        Ok(if let Maker::Program(program) = &original.maker { program.target.clone() } else { None })
    }

    /// What a package installs, without its libraries and its documents.
    fn programs_of(&self, package: Name) -> Result<Vec<Want>> {
        let is_in = |want: &Want, sections: &[&str]| {
            let is_inside =
                |path: SourcePath| sections.iter().any(|it| path.within(self.root.join(INSTALLED).join(it)).is_some());
            matches!(want, Want::File(file) if is_inside(file.path))
        };
        let mut wants = self.package(&self.folders[&self.root], Word::implied(&package))?;
        if !wants.iter().any(|want| is_in(want, &["bin", "sbin"])) {
            let error = error(format!("The package {package} has no program that pannier can build."));
            return Err(error
                .note(format!("To use its libraries, run `pannier add {package}` in a workspace."))
                .into());
        }
        wants.retain(|want| is_in(want, &["bin", "sbin", "share", "etc", "man"]));
        Ok(wants)
    }

    /// The definitions that go by a name: the user's own if there are any, and else the vendored ones.
    fn known_as(&self, name: Name, accepts: fn(&Definition) -> bool) -> Result<Vec<Id>> {
        let ends = name.match_indices('-').map(|(at, _)| Name::from(&name[at + 1..]));
        let mut candidates: Vec<_> = ends.chain([name]).flat_map(|it| self.definitions.called(it)).collect();
        for folder in self.folders.values().filter(|folder| folder.each("dynamic_include").next().is_some()) {
            if candidates.iter().all(|&id| self[id].name.text != name && self[id].public_name != Some(name)) {
                candidates.extend(self.products(folder.path)?.definitions.iter().filter(|&&id| self[id].is_dynamic));
            }
        }
        let mut found = Vec::new();
        for id in self.enabled(candidates.into_iter(), |it| accepts(it) && it.sort != Sort::Parameter)? {
            let is_plain = self[id].is_dynamic && self[id].name.text == name;
            let is_it = is_plain || self.output_name(id)? == name || self[id].public_name == Some(name);
            found.extend((is_it && !found.contains(&id)).then_some(id));
        }
        if found.iter().any(|&id| self.is_own(id)) {
            found.retain(|&id| self.is_own(id));
        }
        Ok(found)
    }

    fn unknown(&self, name: Name, what: &str, accepts: fn(&Definition) -> bool) -> Result<Diagnostic> {
        let own = self.definitions.written().map(|(id, _)| id).filter(|&id| self.is_own(id));
        let names = self.enabled(own, accepts)?.into_iter().map(|id| Ok(self.output_name(id)?.as_str()));
        let names = names.collect::<Result<Vec<_>>>()?;
        let unknown = error(format!("There is no {what} called {name}.")).suggest(&name, &names);
        Ok(if names.is_empty() { unknown } else { unknown.note(format!("This workspace has {}.", names.join(", "))) })
    }

    fn targets(&self, name: Name, what: &str, accepts: fn(&Definition) -> bool) -> Result<Vec<Want>> {
        match self.known_as(name, accepts)? {
            found if found.is_empty() => Err(self.unknown(name, what, accepts)?.into()),
            found => found.into_iter().map(|id| self.root_target(id).map(Want::Target)).collect(),
        }
    }

    /// An alias, a target, a file or a folder.
    fn named(&self, word: Name, here: SourcePath) -> Result<Vec<Want>> {
        let bare = word.trim_start_matches('@');
        let path = here.join(bare.strip_prefix("_build/default/").unwrap_or(bare));
        if word.starts_with('@') {
            return Ok(vec![self.existing_alias(Alias::at(path, !word.starts_with("@@")), Span::default())?]);
        }
        if word.contains('/') || self.known_as(word, |_| true)?.is_empty() {
            if self.folders.contains_key(&path) {
                return Ok(vec![self.alias(Alias { folder: path, name: "default".into(), is_recursive: false })]);
            }
            let input = self.input(Word::implied(&path))?;
            if !matches!(&input, Some(Want::File(file)) if file.is_source()) || self.is_source(path)? {
                return Ok(input.into_iter().collect());
            }
            if word.contains(['/', '.']) {
                return Err(error(format!("No rule makes {path}.")).into());
            }
        }
        self.targets(word, "target", |_| true)
    }

    /// A test, a folder of tests, a cram test, or the source or executable of a test.
    fn tests(&self, word: Name, here: SourcePath) -> Result<Vec<Want>> {
        let path = here.join(&word);
        let is_test: fn(&Definition) -> bool = |it| it.sort == Sort::Test || it.fields.has("inline_tests");
        let alias = |folder, name: String, is_recursive| self.alias(Alias { folder, name: name.into(), is_recursive });
        let mut tests = self.known_as(word, is_test)?;
        let (stem, extension) = path.stem_and_extension();
        if tests.is_empty() && matches!(extension, "ml" | "exe") {
            tests =
                self.enabled(self.definitions.called(stem.into()), |it| is_test(it) && it.folder == path.parent())?;
        }
        let mut wants: Vec<_> =
            tests.iter().map(|&id| alias(self[id].folder, format!("runtest-{}", self[id].name.text), false)).collect();
        wants.extend(self.folders.contains_key(&path).then(|| alias(path, "runtest".to_owned(), true)));
        let cram = if path.file_name() == "run.t" && path.parent().ends_with(".t") { path.parent() } else { path };
        if extension == "t" && self.folders.contains_key(&cram.parent()) {
            let products = self.products(cram.parent())?;
            for (_, attachment) in products.aliases.get(&cram.stem_and_extension().0.into()).into_iter().flatten() {
                if let Attachment::Want(want @ Want::Rule(rule)) = attachment
                    && rule.label().name == *cram
                {
                    wants.push(want.clone());
                }
            }
        }
        if wants.is_empty() { Err(self.unknown(word, "test", is_test)?.into()) } else { Ok(wants) }
    }

    /// The one executable, leaving out those that make files unless there is no other.
    fn only_executable(&self) -> Result<Id> {
        let own = self.definitions.written().map(|(id, _)| id).filter(|&id| self.is_own(id));
        let mut all = self.enabled(own, |it| it.sort == Sort::Executable && Modes::of(&it.fields).is_native)?;
        let generators = if all.len() > 1 { self.generators() } else { Vec::new() };
        let is_generator = |id: &Id| {
            generators
                .iter()
                .any(|&it| it == self[*id].executable().text || Some(it.file_name().into()) == self[*id].public_name)
        };
        if !all.iter().all(is_generator) {
            all.retain(|id| !is_generator(id));
        }
        let named = all.into_iter().map(|id| Ok((id, self.output_name(id)?))).collect::<Result<Vec<_>>>()?;
        Ok(only_executable(named, |(_, name)| name.as_str(), "Add an executable stanza to a dune file.")?.0)
    }

    /// The paths that are named in a rule that has no alias, in a preprocessing action, or among `binaries`.
    fn generators(&self) -> Vec<SourcePath> {
        let mut found = Vec::new();
        for folder in self.folders.values().filter(|folder| folder.released.is_none()) {
            let is_field = |item: &Sexp, names: &[&str]| item.form().is_some_and(|form| names.contains(&form.0));
            let mut pending: Vec<&Sexp> = folder
                .environments
                .iter()
                .filter(|it| it.0 == folder.path)
                .flat_map(|it| it.1.items("binaries"))
                .collect();
            for (name, arguments) in folder.stanzas.iter().filter_map(Sexp::form) {
                let makes_files = name == "rule" && !arguments.iter().any(|it| is_field(it, &["alias", "aliases"]));
                pending.extend(arguments.iter().filter(|field| makes_files || is_field(field, &["preprocess"])));
            }
            while let Some(item) = pending.pop() {
                pending.extend(item.list().unwrap_or_default());
                let scope = Scope::new(self, folder);
                found.extend(
                    Some(item).filter(|it| !it.reads_file()).and_then(|it| scope.path(it).ok()).map(|it| it.text),
                );
                found.extend(
                    scope
                        .inputs
                        .take()
                        .iter()
                        .filter_map(|it| if let Want::File(file) = it { Some(file.path) } else { None }),
                );
            }
        }
        found
    }
}
