//! What comes to light where a module is matched with a signature: which declarations answer to each other, and which
//! are lacking. They are told to the [`Imports`], so that the check of a generated unit can be listened to as well.

use std::cell::RefCell;
use std::sync::Arc;

use pannier_base::{Name, Span, UnitPath};
use serde::{Deserialize, Serialize};

use super::{Declared, Sort, stubs};
use crate::declaration::{Constructor, Definition, TypeDeclaration};
use crate::signature::{Item, ItemKind};
use crate::types::{ArgumentLabel, Types};
use crate::{Imports, Interface, Query};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Matchings {
    pub links: Vec<Link>,
    pub lacks: Vec<Lack>,
}

/// Two declarations that must have one name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    /// The one nearer to the code.
    pub given: Declared,
    pub wanted: Declared,
}

/// The items that a module lacks.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lack {
    /// Where it is matched.
    pub span: Span,
    pub home: Home,
    pub definitions: Vec<String>,
}

/// Where a module is written.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Home {
    /// A phrase that ends with its structure, or the start of a file that is its structure.
    At(Span),
    Unit(UnitPath),
}

/// The same imports, which also keep what they are told.
pub struct Listening<'a> {
    imports: &'a dyn Imports,
    heard: RefCell<Matchings>,
}

impl<'a> Listening<'a> {
    pub fn new(imports: &'a dyn Imports) -> Self {
        Self { imports, heard: RefCell::default() }
    }

    pub fn finish(self) -> Matchings {
        self.heard.into_inner()
    }
}

impl Imports for Listening<'_> {
    fn resolve(&self, name: Name) -> Option<UnitPath> {
        self.imports.resolve(name)
    }

    fn read(&self, unit: UnitPath, query: Query) -> Option<Arc<Interface>> {
        self.imports.read(unit, query)
    }

    fn is_awaited(&self, unit: UnitPath) -> bool {
        self.imports.is_awaited(unit)
    }

    fn visible(&self) -> Vec<Name> {
        self.imports.visible()
    }

    fn matchings(&self) -> Option<&RefCell<Matchings>> {
        Some(&self.heard)
    }
}

impl Types<'_> {
    pub fn is_listened_to(&self) -> bool {
        self.definitions.imports.matchings().is_some()
    }

    pub fn link_names(&self, sort: Sort, name: Name, given: Span, wanted: Span) {
        if let Some(heard) = self.definitions.imports.matchings()
            && given.plain() != wanted.plain()
            && !given.is_none()
            && !wanted.is_none()
        {
            let [given, wanted] = [given, wanted].map(|span| Declared::new(sort, name, span));
            heard.borrow_mut().links.push(Link { given, wanted });
        }
    }

    /// Links an item of a signature, with its parts and its labels, to what a module gives for it.
    pub fn link_item(&self, given: &ItemKind, wanted: &Item) {
        let (from, to) = (given.about().span, wanted.about().span);
        match (given, &wanted.kind) {
            (ItemKind::Extension(given), ItemKind::Extension(wanted)) => return self.link_constructors(given, wanted),
            (ItemKind::Type(given), ItemKind::Type(wanted)) => self.link_parts(given, wanted),
            (_, ItemKind::Value(value)) => {
                for arrow in self.arrows(value.ty).0 {
                    if let ArgumentLabel::Named(name) | ArgumentLabel::Optional(name) = arrow.label {
                        self.link_names(Sort::Label, name, from, to);
                    }
                }
            }
            _ => {}
        }
        self.link_names(wanted.key().namespace.into(), wanted.name, from, to);
    }

    pub(super) fn link_parts(&self, given: &TypeDeclaration, wanted: &TypeDeclaration) {
        match (&given.definition, &wanted.definition) {
            (Definition::Variant(given), Definition::Variant(wanted)) => {
                let pairs = given.iter().zip(wanted).filter(|(a, b)| a.name == b.name);
                pairs.for_each(|(a, b)| self.link_constructors(a, b));
            }
            (Definition::Record(given), Definition::Record(wanted)) => {
                let pairs = given.iter().zip(wanted).filter(|(a, b)| a.name == b.name);
                pairs.for_each(|(a, b)| self.link_names(Sort::Field, a.name, a.about.span, b.about.span));
            }
            _ => {}
        }
    }

    fn link_constructors(&self, given: &Constructor, wanted: &Constructor) {
        self.link_names(Sort::Constructor, given.name, given.about.span, wanted.about.span);
        given.inline_record.iter().zip(&wanted.inline_record).for_each(|(a, b)| self.link_parts(a, b));
    }

    /// Tells of the items that the module at `home` lacks, where it is matched at `span`.
    pub fn note_lack(&self, span: Span, home: Home, items: &[&Item]) {
        let definitions: Vec<_> = items.iter().filter_map(|item| stubs::definition(self, item)).collect();
        if let Some(heard) = self.definitions.imports.matchings().filter(|_| !definitions.is_empty()) {
            heard.borrow_mut().lacks.push(Lack { span, home, definitions });
        }
    }
}
