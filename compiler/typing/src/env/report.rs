//! Errors, warnings and alerts, as they are found and as they are shown.

use pannier_base::{Diagnostic, Name, Severity, Span};
use pannier_syntax::Warning;
use pannier_syntax::ast::{Alert, Attribute};

use super::{Env, unbound_module};
use crate::declaration::DEPRECATED_MUTABLE;
use crate::uses::Subject;

impl Env<'_> {
    /// Adds an error. A missing module is reported at its first use only.
    pub fn report(&mut self, error: Diagnostic) {
        let is_missing = unbound_module(&error).is_some();
        if !self.diagnostics.iter().any(|it| *it == error || is_missing && it.message == error.message) {
            self.diagnostics.push(error);
        }
    }

    /// Ends the check of something that an earlier error makes pointless. It is never shown.
    pub fn follow_on(&self) -> Diagnostic {
        self.types.doubt();
        Diagnostic::error(Span::default(), "This depends on a definition that has an error")
    }

    pub fn warn(&mut self, warning: Warning, span: Span, message: impl Into<String>) {
        self.diagnostics.extend(self.warnings.report(warning, span, message));
    }

    pub fn apply_attributes(&mut self, attributes: &[Attribute]) {
        self.warnings.apply_attributes(attributes, &mut self.diagnostics);
    }

    /// Reports the alerts of a declaration that is used at `span`. The alert `unsupported` is always an error.
    pub fn alert(&mut self, alerts: &[(Name, String)], span: Span, subject: &dyn std::fmt::Display) {
        for (kind, message) in alerts {
            if kind == "unsupported" {
                let error = Diagnostic::error(span, format!("{subject} is unsupported."));
                self.report(if message.is_empty() { error } else { error.note(message) });
            } else if kind != DEPRECATED_MUTABLE {
                let alert = Alert { kind: *kind, message: message.clone() };
                self.diagnostics.extend(self.warnings.report_alert(&alert, span, &subject.to_string()));
            }
        }
    }

    /// Reports the alerts that matching modules with signatures has dropped since the last time.
    pub fn report_dropped_alerts(&mut self) {
        for (alert, name, span) in self.uses.take_dropped_alerts() {
            self.alert(&[alert], span, &name);
        }
    }

    pub fn watch(&mut self, subject: Subject, name: Name, span: Span) {
        self.uses.watch(subject, name, span, self.warnings);
    }

    /// Like [`Env::watch`], for a declaration whose attributes have already been checked.
    pub fn watch_under(&mut self, attributes: &[Attribute], subject: Subject, name: Name, span: Span) {
        let mut warnings = self.warnings;
        warnings.apply_attributes(attributes, &mut Vec::new());
        self.uses.watch(subject, name, span, warnings);
    }

    /// The warnings in the order of the source, and then the errors in the order of their finding. A warning that was
    /// found after an error is left out, since it may follow from it.
    pub fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        let is_error = |it: &Diagnostic| it.severity == Severity::Error;
        let mut warnings = std::mem::take(&mut self.diagnostics);
        let errors = warnings.split_off(warnings.iter().position(is_error).unwrap_or(warnings.len()));
        if errors.is_empty() {
            warnings.extend(self.uses.warnings());
        }
        // Some source is checked twice, and some warnings wait for the end of the unit.
        warnings.sort_by_key(|it| it.span.start);
        warnings.dedup();
        warnings.extend(errors.into_iter().filter(is_error));
        warnings
    }
}
