//! Records documentation comments, with the blank lines around them that decide what they describe.

use std::cell::Cell;

use pannier_base::Span;

pub(crate) struct DocComment {
    pub span: Span,
    /// The end of the token before it, or zero, and the start of the token after it.
    pub previous_end: u32,
    pub next_start: u32,
    /// Whether a blank line parts it from the token or documentation comment on that side.
    pub blank_before: bool,
    pub blank_after: bool,
    pub claim: Cell<Claim>,
    /// How many items it touches.
    pub neighbours: Cell<u8>,
}

/// What the parser has given a comment to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Claim {
    None,
    Item,
    /// A constructor or a field, which shares it with nothing.
    Member,
}

/// Is told of all that a file holds, in order.
#[derive(Default)]
pub(crate) struct DocComments {
    pub all: Vec<DocComment>,
    /// How many of them a token has followed.
    closed: usize,
    previous_end: u32,
    /// Since the last token or comment. Two make a blank line, which an ordinary comment does not undo.
    newlines: u8,
}

impl DocComments {
    #[inline]
    pub fn newline(&mut self) {
        self.newlines = self.newlines.saturating_add(1);
    }

    pub fn comment(&mut self) {
        if self.newlines == 1 {
            self.newlines = 0;
        }
    }

    pub fn doc_comment(&mut self, span: Span) {
        let blank_before = std::mem::take(&mut self.newlines) > 1;
        if let Some(previous) = self.all[self.closed..].last_mut() {
            previous.blank_after = blank_before;
        }
        self.all.push(DocComment {
            span,
            previous_end: self.previous_end,
            next_start: u32::MAX,
            blank_before,
            blank_after: false,
            claim: Cell::new(Claim::None),
            neighbours: Cell::new(0),
        });
    }

    #[inline]
    pub fn token(&mut self, start: u32, end: u32) {
        if let Some(last) = self.all[self.closed..].last_mut() {
            last.blank_after = self.newlines > 1;
            self.all[self.closed..].iter_mut().for_each(|doc| doc.next_start = start);
            self.closed = self.all.len();
        }
        (self.previous_end, self.newlines) = (end, 0);
    }
}
