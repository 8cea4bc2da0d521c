//! Spans as messages and compiled programs show them.

use pannier_base::{Diagnostic, Extent, Span};

use crate::LineTable;

impl LineTable {
    /// Where users and programs are told that a span is.
    pub fn extent(&self, span: Span) -> Extent {
        let [start, end] = self.lexing_positions(span);
        Extent {
            file: start.file,
            line: start.line,
            column: start.offset.wrapping_sub(start.line_start),
            end_line: end.line,
            end_column: end.offset.wrapping_sub(end.line_start),
            end_offset: end.offset.wrapping_sub(start.line_start),
        }
    }

    /// Writes into a diagnostic any place of it that only this table knows, so that it can be shown without the table.
    pub fn settle(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        if self.stated(diagnostic.span).is_some() {
            diagnostic.stated = Some(Box::new(self.extent(diagnostic.span)));
        }
        for label in diagnostic.labels.extract_if(.., |label| self.stated(label.span).is_some()) {
            diagnostic.notes.push(format!("{}: {}", self.extent(label.span), label.text));
        }
        diagnostic
    }

    /// `File "a.ml", line 3, characters 14-19`, or `lines 3-5` for a span over several.
    pub fn describe(&self, span: Span) -> String {
        self.extent(span).to_string()
    }
}
