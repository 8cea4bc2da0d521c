//! A source with its typed index, and the token of each name in it.

use std::rc::Rc;

use pannier_base::{SourcePath, Span, UnitPath};
use pannier_typing::index::{Declared, Index, Occurrence, Question, Sort};

use rustc_hash::FxHashSet;

use super::text::Text;
use super::{Project, Result};

pub struct Analysis {
    pub text: Text,
    pub index: Index,
    /// In the order of the text. A pun is there twice.
    pub names: Vec<Spelled>,
}

/// A name that the user has written.
#[derive(Clone, Copy)]
pub struct Spelled {
    pub token: usize,
    pub span: Span,
    pub is_declaration: bool,
    pub sort: Sort,
    pub declared: Declared,
    pub unit: Option<UnitPath>,
}

impl Spelled {
    /// Nothing for a name that the parser or a rewriter has made up.
    fn of(text: &Text, occurrence: &Occurrence) -> Option<Self> {
        let Occurrence { span, is_declaration, sort, declared, unit } = *occurrence;
        let token = match sort {
            _ if span.file != text.file => None,
            // The field of a pun is a ghost, and so may be a whole declaration.
            Sort::Value | Sort::Label if span.ghost => None,
            _ if span.ghost && !is_declaration && sort != Sort::Field => None,
            _ if is_declaration || sort == Sort::Label => text.declaring(span, &declared.name),
            _ => text.using(span, &declared.name),
        }?;
        // An alias that only passes a unit on under its own name is that unit, which no phrase declares.
        let mut spelled = Self { token, span: text.name_span(token), is_declaration, sort, declared, unit };
        if let Some(unit) = unit.filter(|_| spelled.is_unit()) {
            spelled.declared.span = Span::start_of(unit.as_str().into());
        }
        Some(spelled)
    }

    pub fn is_unit(&self) -> bool {
        self.unit.is_some_and(|unit| unit.name() == self.declared.name || unit.is_application())
    }
}

impl Analysis {
    pub fn new(text: Text, mut index: Index) -> Self {
        let occurrences = std::mem::take(&mut index.occurrences);
        let mut names: Vec<_> = occurrences.iter().filter_map(|it| Spelled::of(&text, it)).collect();
        names.sort_by_key(|it| (it.token, !it.is_declaration, it.sort, it.declared));
        names.dedup_by_key(|it| (it.token, it.declared));
        // A rewriter that derives code from a type puts its own names at the places of the type's parts.
        let is_part =
            |it: &&Spelled| it.is_declaration && matches!(it.sort, Sort::Field | Sort::Constructor | Sort::Type);
        let parts: FxHashSet<usize> = names.iter().filter(is_part).map(|it| it.token).collect();
        names.retain(|it| !parts.contains(&it.token) || !matches!(it.sort, Sort::Value | Sort::Label));
        index.puns.retain(|&pun| !parts.contains(&text.within(pun).start));
        Self { text, index, names }
    }

    /// The name at an offset, or else the one that ends there. A pun is taken for its variable.
    pub fn name_at(&self, offset: u32) -> Option<Spelled> {
        let touching = self.names.iter().filter(|it| {
            let whole = self.text.span(it.token);
            (whole.start..=whole.end).contains(&offset)
        });
        touching
            .min_by_key(|it| {
                (self.text.span(it.token).end == offset, it.sort == Sort::Label, !it.is_declaration, it.sort)
            })
            .copied()
    }
}

impl Project {
    pub(super) fn analysis(&mut self, file: SourcePath) -> Result<Rc<Analysis>> {
        if let Some(known) = self.analyses.get(&file) {
            return Ok(known.clone());
        }
        let bytes = self.required_text(file)?;
        let index = self.at(file, |viewpoint, shelf| viewpoint.index(shelf, &bytes, Question::Types))?;
        let analysis = Rc::new(Analysis::new(Text::new(file, bytes), index));
        self.analyses.insert(file, analysis.clone());
        Ok(analysis)
    }
}
