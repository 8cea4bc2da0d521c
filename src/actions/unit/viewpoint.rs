//! All that it takes to check one source again and again, kept from one build to the next. As long as no other file
//! changes, an editor's text is checked from here with no build at all.

use std::cell::RefCell;
use std::sync::Arc;

use pannier_base::{Diagnostic, Name, SourcePath, Span, UnitPath};
use pannier_typing::index::{Index, Question};
use pannier_typing::{Imports, Interface, Query, Role, unbound_module};
use rustc_hash::FxHashMap;

use super::index::Shelf;
use super::run;
use crate::actions::expand::Expander;
use crate::actions::{Build, Described};
use crate::engine::{Failure, abandon};
use crate::plan::{Plan, UnitId};
use crate::stages::{self, Draft, Input, Part, Setting};
use crate::workspace::{Content, Origin, Source, Target};

pub struct Viewpoint {
    described: Arc<Described>,
    pub unit: UnitId,
    file: SourcePath,
    part: Part,
    setting: Setting,
    role: Role,
    preprocessing: Preprocessing,
    /// What has been asked for so far.
    pub(super) names: RefCell<FxHashMap<Name, Option<UnitPath>>>,
    pub(super) interfaces: RefCell<FxHashMap<UnitPath, Option<Arc<Interface>>>>,
}

enum Preprocessing {
    None,
    /// Nothing but ppx rewriters, which can be given any tree.
    Rewriters(Box<Expander>),
    /// Only a build can do it.
    Other,
}

/// A viewpoint as the checker sees it. With no shelf, it abandons the check for an interface that it has not kept.
struct Seen<'a> {
    viewpoint: &'a Viewpoint,
    shelf: Option<&'a Shelf<'a>>,
}

impl Imports for Seen<'_> {
    fn resolve(&self, name: Name) -> Option<UnitPath> {
        let (plan, unit) = (self.viewpoint.plan(), self.viewpoint.unit);
        *self.viewpoint.names.borrow_mut().entry(name).or_insert_with(|| Some(plan[plan.resolve(unit, name)?].path))
    }

    fn read(&self, path: UnitPath, _: Query) -> Option<Arc<Interface>> {
        let Viewpoint { interfaces, unit, .. } = self.viewpoint;
        if let Some(kept) = interfaces.borrow().get(&path) {
            return kept.clone();
        }
        let shelf = self.shelf.unwrap_or_else(|| abandon(Failure::REPORTED));
        let found = self.viewpoint.plan().find(unit.target, path).and_then(|unit| shelf.interface(unit));
        interfaces.borrow_mut().insert(path, found.clone());
        found
    }

    fn visible(&self) -> Vec<Name> {
        self.viewpoint.plan().visible(self.viewpoint.unit)
    }
}

impl Viewpoint {
    /// That of a unit's source. Any other file sees what the unit does, and has no interface to keep to.
    pub fn new(build: &Build, unit: UnitId, file: SourcePath, part: Part) -> Self {
        let preprocessing = match build.plan()[unit].source(part) {
            Some(source) if let Some(expander) = Expander::of(build, source) => {
                Preprocessing::Rewriters(expander.into())
            }
            Some(Source { content: Content::Preprocessed { .. }, .. }) => Preprocessing::Other,
            _ => Preprocessing::None,
        };
        let (setting, role, described) = (run::setting(build, unit), run::role(build, unit), build.described.clone());
        let (names, interfaces) = Default::default();
        Self { described, unit, file, part, setting, role, preprocessing, names, interfaces }
    }

    /// Takes over the interfaces that an earlier viewpoint of the file has read, since nothing else has changed.
    pub fn inherit(&mut self, earlier: Self) {
        self.interfaces = earlier.interfaces;
    }

    pub fn plan(&self) -> &Plan {
        &self.described.plan
    }

    pub fn target(&self) -> &Target {
        self.plan().target_of(self.unit)
    }

    pub fn is_of_source(&self) -> bool {
        self.source().is_some()
    }

    /// The unit's source, if that is this file.
    fn source(&self) -> Option<&Source> {
        self.plan()[self.unit].source(self.part).filter(|source| source.path == self.file)
    }

    pub(super) fn imports<'a>(&'a self, shelf: Option<&'a Shelf<'a>>) -> impl Imports {
        Seen { viewpoint: self, shelf }
    }

    /// The tree that a build would check, as far as the text allows. The error is one that lacks its preprocessing.
    fn draft(&self, shelf: Option<&Shelf>, text: &[u8]) -> Result<Draft, Box<Draft>> {
        let (Self { file, part, .. }, flags) = (self, &self.setting.flags);
        let parse = |input: &Input| stages::parse(*file, input, *part, flags).ok();
        let plain = || Draft::parse(*file, text, *part, flags);
        let as_built = |shelf: &Shelf| {
            let source = self.source().filter(|source| shelf.text(source).is_some_and(|it| *it == *text))?;
            parse(&shelf.build.input(source).ok().filter(|input| *input.text == *text)?)
        };
        let tree = match &self.preprocessing {
            Preprocessing::None if matches!(file.stem_and_extension().1, "ml" | "mli") => return Ok(plain()),
            Preprocessing::None => parse(&Input::of_text(text)),
            Preprocessing::Other => as_built(shelf.unwrap_or_else(|| abandon(Failure::REPORTED))),
            Preprocessing::Rewriters(expander) => {
                let plain = plain();
                let expand = |given: &[u8], parses| {
                    parse(&Input::of_text(text).then(expander.run(given, parses, flags)?.into()))
                };
                let tree = match plain.syntax_errors.is_empty() {
                    true => shelf.and_then(as_built).or_else(|| expand(text, true)),
                    // Not every driver takes a tree, nor every rewriter one that is mended.
                    false => {
                        expand(text, false).or_else(|| Some(plain.restored(expand(&plain.without_mended(text), true)?)))
                    }
                };
                return match tree {
                    Some(tree) => Ok(Draft { tree, ..plain }),
                    None => Err(plain.into()),
                };
            }
        };
        tree.map(Draft::from).ok_or_else(|| plain().into())
    }

    fn own_interface(&self, imports: &dyn Imports) -> Option<Arc<Interface>> {
        let unit = &self.plan()[self.unit];
        let has_one = self.part == Part::Implementation && self.source().is_some() && unit.interface().is_some();
        has_one.then(|| imports.read(unit.path, Query::Whole)).flatten()
    }

    pub fn index(&self, shelf: Option<&Shelf>, text: &[u8], question: Question) -> Index {
        let (draft, imports) = (self.draft(shelf, text).unwrap_or_else(|plain| *plain), self.imports(shelf));
        let interface = matches!(question, Question::Names | Question::Types).then(|| self.own_interface(&imports));
        self.setting.index(&draft.tree, (self.role, interface.flatten().as_deref()), question, &imports)
    }

    /// The errors and warnings of a text, unless only a build can tell them.
    pub fn diagnose(&self, shelf: Option<&Shelf>, text: &[u8]) -> Option<Vec<Diagnostic>> {
        let plan = self.plan();
        let is_checked_with_others = plan[self.unit].pack().is_some() || plan.recursive_group(self.unit).is_some();
        if self.part == Part::Interface && is_checked_with_others || plan.origin(self.unit) != Origin::Own {
            return None;
        }
        let (draft, imports) = (self.draft(shelf, text).ok()?, self.imports(shelf));
        let mut found = self.setting.diagnose(draft, (self.role, self.own_interface(&imports).as_deref()), &imports);
        for error in &mut found {
            if let Some(name) = unbound_module(error).filter(|name| self.names.borrow().get(name) == Some(&None)) {
                error.notes.extend(plan.why_hidden(self.unit, name, self.described.known_libraries()));
            }
        }
        Some(found)
    }

    /// The text of an `.mli` for an implementation that has no error.
    pub fn describe(&self, shelf: Option<&Shelf>, text: &[u8]) -> Option<String> {
        let draft = self.draft(shelf, text).ok().filter(|draft| draft.syntax_errors.is_empty())?;
        let mut setting = self.setting.clone();
        setting.flags.warnings = pannier_syntax::Warnings::silent();
        Some(setting.describe(&draft.tree, &self.imports(shelf)).ok()?.0)
    }

    pub fn place_of(&self, path: UnitPath, preferred: Part) -> Option<Span> {
        self.plan().place_of(self.plan().find(self.unit.target, path)?, preferred)
    }

    /// The functor packs around the unit, innermost first.
    pub fn functors(&self) -> Vec<UnitPath> {
        let plan = self.plan();
        let is_functor = |unit: &UnitId| plan[*unit].pack().is_some_and(|pack| !pack.parameters.is_empty());
        plan.ancestors(self.unit).filter(is_functor).map(|unit| plan[unit].path).collect()
    }
}
