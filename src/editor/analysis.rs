//! A source with its typed index, and the token of each name in it.

use std::rc::Rc;

use pannier_base::{SourcePath, Span, UnitPath};
use pannier_typing::index::{Declared, Index, Occurrence, Question, Sort};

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
        let Occurrence { span, is_declaration, sort, mut declared, unit } = *occurrence;
        let token = match sort {
            _ if span.file != text.file => None,
            _ if is_declaration || sort == Sort::Label => text.declaring(span, &declared.name),
            // The field of a pun is a ghost.
            _ if span.ghost && sort != Sort::Field => None,
            _ => text.using(span, &declared.name),
        }?;
        // An alias that only passes a unit on under its own name is that unit, which no phrase declares.
        if let Some(unit) = unit.filter(|unit| unit.name() == declared.name) {
            declared.span = Span::start_of(unit.as_str().into());
        }
        Some(Self { token, span: text.name_span(token), is_declaration, sort, declared, unit })
    }

    pub fn is_unit(&self) -> bool {
        self.unit.is_some_and(|unit| unit.name() == self.declared.name)
    }
}

impl Analysis {
    pub fn new(text: Text, mut index: Index) -> Self {
        let occurrences = std::mem::take(&mut index.occurrences);
        let mut names: Vec<_> = occurrences.iter().filter_map(|it| Spelled::of(&text, it)).collect();
        names.sort_by_key(|it| (it.token, !it.is_declaration, it.sort, it.declared));
        names.dedup_by_key(|it| (it.token, it.declared));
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
