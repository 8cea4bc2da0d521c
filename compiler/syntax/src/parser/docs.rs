//! Gives documentation comments to what they describe, as attributes, and warns of those that describe nothing.
//!
//! The comments between two tokens fall into three runs. Those that follow the first token with no blank line are
//! *trailing*, those that reach the second with none are *leading*, and those between *float*. With no blank line at
//! all, the same comments both trail and lead. `(**/**)` always floats.

use pannier_base::{Diagnostic, Name, Span};

use super::cursor::{Cursor, Mark};
use crate::ast::{Attribute, Attributes, Ident, LiteralKind, Payload, Text};
use crate::lexer::{Claim, DocComment, without_carriage_returns};
use crate::{Warning, Warnings};

/// The comments between two tokens.
struct Gap<'s> {
    trailing: &'s [DocComment],
    /// All that do not trail.
    detached: &'s [DocComment],
    floating: &'s [DocComment],
    leading: &'s [DocComment],
}

impl<'s> Gap<'s> {
    /// The gap whose comments `side` takes to `offset`.
    fn at(p: &Cursor<'s>, offset: u32, side: fn(&DocComment) -> u32) -> Self {
        let rest = &p.docs()[p.docs().partition_point(|doc| side(doc) < offset)..];
        let all = &rest[..rest.iter().take_while(|doc| side(doc) == offset).count()];
        let is_stop = |doc: &DocComment| p.slice(doc.span) == b"(**/**)";
        let (trailing, detached) =
            all.split_at(all.iter().take_while(|doc| !doc.blank_before && !is_stop(doc)).count());
        let reaching = all.iter().rev().take_while(|doc| !doc.blank_after && !is_stop(doc)).count();
        let floating = &detached[..detached.len().saturating_sub(reaching)];
        Self { trailing, detached, floating, leading: &all[all.len() - reaching..] }
    }

    fn before(p: &Cursor<'s>, token_start: u32) -> Self {
        Self::at(p, token_start, |doc| doc.next_start)
    }

    fn after(p: &Cursor<'s>, token_end: u32) -> Self {
        Self::at(p, token_end, |doc| doc.previous_end)
    }
}

/// `(**)` takes a place, so that another comment does not, and leaves no attribute.
fn attribute(p: &Cursor, doc: &DocComment, name: &str, claim: Claim) -> Option<Attribute> {
    doc.claim.set(claim);
    let (span, whole) = (doc.span, p.slice(doc.span));
    let bytes = without_carriage_returns(whole.get(3..whole.len() - 2).filter(|text| !text.is_empty())?);
    let payload = Payload::of_literal(LiteralKind::String(Text { bytes, span, delimiter: None }), span, span);
    Some(Attribute { name: Ident { name: Name::from(name), span: Span::default() }, payload, span })
}

fn is_free(doc: &&DocComment) -> bool {
    doc.claim.get() != Claim::Member
}

fn as_text(p: &Cursor, docs: &[DocComment]) -> Vec<Attribute> {
    docs.iter().filter(is_free).filter_map(|doc| attribute(p, doc, "ocaml.text", Claim::Item)).collect()
}

/// Notes that an item stands at `span`, and gives the comments that touch it from before and from after.
pub(super) fn touching<'s>(p: &Cursor<'s>, span: Span) -> [Option<&'s DocComment>; 2] {
    let (before, after) = (Gap::before(p, span.start).leading, Gap::after(p, span.end).trailing);
    for doc in before.iter().chain(after) {
        doc.neighbours.set(doc.neighbours.get().saturating_add(1));
    }
    [before.iter().rfind(is_free), after.iter().find(is_free)]
}

/// Puts the documentation of the item at `span` around its attributes.
pub(super) fn document_item(p: &Cursor, span: Span, attributes: &mut Attributes) {
    let [before, after] = touching(p, span).map(|doc| attribute(p, doc?, "ocaml.doc", Claim::Item));
    attributes.prepend(Vec::from_iter(before).into());
    attributes.append(Vec::from_iter(after).into());
}

/// A definition that starts with `and` also takes the comments that float before it, which cannot be items.
pub(super) fn document_joined(p: &Cursor, span: Span, attributes: &mut Attributes) {
    document_item(p, span, attributes);
    attributes.prepend(as_text(p, Gap::before(p, span.start).floating).into());
}

/// Gives a constructor, a field or a parameter's type the comment after the first of `ends` that has one.
pub(super) fn document_member(p: &Cursor, ends: &[u32], attributes: &mut Attributes) {
    if let Some(doc) = ends.iter().find_map(|&end| Gap::after(p, end).trailing.iter().find(is_free)) {
        attributes.append(Vec::from_iter(attribute(p, doc, "ocaml.doc", Claim::Member)).into());
    }
}

/// The items of a structure, a signature or an object, among which comments that describe no item become items.
pub(super) struct Items<T> {
    items: Vec<T>,
    start: Mark,
    of_text: fn(Attribute) -> T,
}

impl<T> Items<T> {
    pub fn new(p: &Cursor, of_text: fn(Attribute) -> T) -> Self {
        Self { items: Vec::new(), start: p.mark(), of_text }
    }

    fn add_text(&mut self, p: &Cursor, docs: &[DocComment]) {
        self.items.extend(as_text(p, docs).into_iter().map(self.of_text));
    }

    /// Takes in the comments before the token at `start`, which began an item or is `;;`.
    pub fn reach(&mut self, p: &Cursor, start: Mark) {
        let gap = Gap::before(p, p.span_of(start).start);
        if start == self.start && (gap.leading.is_empty() || !gap.detached.is_empty()) {
            self.add_text(p, gap.trailing);
        }
        self.add_text(p, gap.floating);
    }

    pub fn push(&mut self, p: &Cursor, start: Mark, item: T) {
        self.reach(p, start);
        self.items.push(item);
    }

    pub fn finish(mut self, p: &Cursor) -> Vec<T> {
        let gap = Gap::after(p, p.previous_end());
        if p.mark() == self.start {
            self.add_text(p, gap.trailing);
        }
        self.add_text(p, gap.detached);
        self.items
    }
}

/// Whether, once the whole file is parsed, a comment belongs to nothing or to two items.
pub(crate) fn is_misplaced(doc: &DocComment) -> bool {
    doc.claim.get() == Claim::None || doc.claim.get() == Claim::Item && doc.neighbours.get() > 1
}

pub(super) fn misplaced(docs: &[DocComment], warnings: Warnings) -> impl Iterator<Item = Diagnostic> {
    docs.iter().filter(|doc| is_misplaced(doc)).filter_map(move |doc| {
        let message = match doc.claim.get() {
            Claim::None => "this documentation comment belongs to nothing. Move it, or open it with one star.",
            _ => "this documentation comment touches two items. Put a blank line between it and one of them.",
        };
        warnings.report(Warning::UnexpectedDocstring, doc.span, message)
    })
}
