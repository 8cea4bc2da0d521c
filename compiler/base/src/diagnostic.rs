//! Errors and warnings as data. Stages word them; the driver renders them with their source.

use serde::{Deserialize, Serialize};

use crate::{Extent, Name, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Severity {
    Error,
    /// One of OCaml's numbered warnings. `-warn-error` makes it fatal.
    Warning {
        number: u8,
        fatal: bool,
    },
    /// An alert such as `deprecated`.
    Alert {
        kind: Name,
        fatal: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic {
    pub severity: Severity,
    pub span: Span,
    /// The place that a rewriter gave to what is at fault, if that is not in the span's file.
    pub stated: Option<Box<Extent>>,
    /// What follows `Error: `. It may have several lines.
    pub message: String,
    /// Related places, in this file or another.
    pub labels: Vec<Label>,
    /// Explanations and fixes, shown after the excerpts.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Label {
    pub span: Span,
    pub text: String,
}

impl Diagnostic {
    pub fn new(severity: Severity, span: Span, message: impl Into<String>) -> Self {
        Self { severity, span, stated: None, message: message.into(), labels: Vec::new(), notes: Vec::new() }
    }

    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, span, message)
    }

    /// Points at a related place, if there is one.
    #[must_use]
    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        if !span.is_none() {
            self.labels.push(Label { span, text: text.into() });
        }
        self
    }

    #[must_use]
    pub fn note(mut self, text: impl Into<String>) -> Self {
        self.notes.push(text.into());
        self
    }

    /// Adds "Did you mean ...?" if one of the candidates is spelled nearly like `written`.
    #[must_use]
    pub fn suggest<S: AsRef<str>>(self, written: &str, candidates: impl IntoIterator<Item = S>) -> Self {
        match nearest(written, candidates) {
            Some(name) => self.note(format!("Did you mean {}?", name.as_ref())),
            None => self,
        }
    }

    /// Whether this fails the build.
    pub fn is_fatal(&self) -> bool {
        match self.severity {
            Severity::Error => true,
            Severity::Warning { fatal, .. } | Severity::Alert { fatal, .. } => fatal,
        }
    }
}

/// The candidate that `written` most likely misspells. Ties go to the first in alphabetical order.
pub fn nearest<S: AsRef<str>>(written: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    let tolerance = (written.len() / 3).min(3);
    candidates
        .into_iter()
        .map(|candidate| (strsim::osa_distance(written, candidate.as_ref()), candidate))
        .filter(|(distance, _)| (1..=tolerance).contains(distance))
        .min_by(|a, b| (a.0, a.1.as_ref()).cmp(&(b.0, b.1.as_ref())))
        .map(|(_, candidate)| candidate)
}
