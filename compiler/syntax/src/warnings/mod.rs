//! Which warnings and alerts are on, and which are fatal, as flags and attributes set them.

mod catalogue;
mod specification;

pub use catalogue::Warning;
use pannier_base::{Diagnostic, Name, Severity, Span};
pub use specification::BadSpecification;
use specification::{AlertChange, Change, alert_changes, warning_changes};

use crate::ast::{Alert, Attribute};

/// The settings in force at one place. The default is ocamlopt's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(not(in_programs), derive(serde::Serialize, serde::Deserialize))]
pub struct Warnings {
    /// Bit `n` stands for warning `n`.
    enabled: u128,
    fatal: u128,
    /// Every alert specification so far, joined. Alerts are rare, so each one reads it again.
    alerts: Name,
}

/// The warning number that stands for the alert `deprecated`.
const DEPRECATED: u128 = 1 << 3;

impl Default for Warnings {
    fn default() -> Self {
        let off = [4, 7, 9, 27, 29, 30, 44, 45, 48, 50, 60, 74].into_iter().chain(32..=42).chain(66..=70);
        let enabled = off.fold(u128::MAX, |set, number| set & !(1 << number));
        Self { enabled, fatal: 0, alerts: Name::from("-unstable-unsynchronized_access") }
    }
}

impl Warnings {
    /// No warning and no alert.
    pub fn silent() -> Self {
        Self { enabled: 0, fatal: 0, alerts: Name::from("-all") }
    }

    pub(crate) fn all() -> Self {
        Self { enabled: u128::MAX, ..Self::silent() }
    }

    pub fn is_enabled(&self, warning: Warning) -> bool {
        self.enabled >> warning.number() & 1 == 1
    }

    /// The diagnostic for `warning`, if it is enabled. The message is what follows `Warning 8 [partial-match]: `.
    pub fn report(&self, warning: Warning, span: Span, message: impl Into<String>) -> Option<Diagnostic> {
        let number = warning.number();
        let severity = Severity::Warning { number, fatal: self.fatal >> number & 1 == 1 };
        self.is_enabled(warning).then(|| Diagnostic::new(severity, span, message))
    }

    /// The diagnostic for a use of `subject`, whose declaration carries `alert`, if that alert is enabled.
    pub fn report_alert(&self, alert: &Alert, span: Span, subject: &str) -> Option<Diagnostic> {
        let (mut enabled, mut fatal) = (true, false);
        for (change, kind) in alert_changes(&self.alerts).unwrap_or_default() {
            if kind == "all" || kind == alert.kind.as_str() {
                match change {
                    AlertChange::Enabled(on) => enabled = on,
                    AlertChange::Fatal(on) => fatal = on,
                    AlertChange::EnabledAndFatal => (enabled, fatal) = (true, true),
                }
            }
        }
        let message = format!("{subject}\n{}", alert.message);
        enabled.then(|| Diagnostic::new(Severity::Alert { kind: alert.kind, fatal }, span, message.trim_end()))
    }

    /// Applies the argument of `-w`.
    pub fn set_warnings(&mut self, specification: &str) -> Result<(), BadSpecification> {
        self.apply(specification, |state| &mut state.enabled, ["+deprecated", "-deprecated"])
    }

    /// Applies the argument of `-warn-error`.
    pub fn set_errors(&mut self, specification: &str) -> Result<(), BadSpecification> {
        self.apply(specification, |state| &mut state.fatal, ["++deprecated", "--deprecated"])
    }

    /// Applies the argument of `-alert`.
    pub fn set_alerts(&mut self, specification: &str) -> Result<(), BadSpecification> {
        alert_changes(specification)?;
        self.alerts = Name::from(&format!("{}{specification}", self.alerts));
        Ok(())
    }

    fn apply(
        &mut self,
        specification: &str,
        bits: fn(&mut Self) -> &mut u128,
        [alert_on, alert_off]: [&str; 2],
    ) -> Result<(), BadSpecification> {
        for (change, set) in warning_changes(specification)? {
            let alert = match change {
                Change::Set => {
                    *bits(self) |= set;
                    alert_on
                }
                Change::Clear => {
                    *bits(self) &= !set;
                    alert_off
                }
                Change::EnabledAndFatal => {
                    self.enabled |= set;
                    self.fatal |= set;
                    "@deprecated"
                }
            };
            if set & DEPRECATED != 0 {
                self.set_alerts(alert)?;
            }
        }
        Ok(())
    }

    /// Applies `[@warning "..."]`, `[@warnerror "..."]` and `[@alert "..."]`, and reports `[@ppwarning "..."]`. A
    /// malformed one changes nothing and adds warning 47 to `diagnostics`.
    pub fn apply_attributes(&mut self, attributes: &[Attribute], diagnostics: &mut Vec<Diagnostic>) {
        // The first has the last word.
        for attribute in attributes.iter().rev() {
            let name = attribute.short_name();
            let set = match name {
                "warning" => Self::set_warnings,
                "warnerror" => Self::set_errors,
                "alert" if attribute.alert().is_none() => Self::set_alerts,
                "ppwarning" => {
                    diagnostics.extend(match attribute.string().zip(attribute.expression()) {
                        Some((text, payload)) => self.report(Warning::Preprocessor, payload.span, text),
                        None => {
                            self.report(Warning::AttributePayload, attribute.span, "[@ppwarning] takes one string.")
                        }
                    });
                    continue;
                }
                _ => continue,
            };
            let fault = match attribute.string() {
                Some(specification) => set(self, &specification).err().map(|error| error.to_string()),
                None => Some("It takes one string".to_owned()),
            };
            if let Some(fault) = fault {
                let message = format!("this [@{name}] is ignored.\n{fault}");
                diagnostics.extend(self.report(Warning::AttributePayload, attribute.span, message));
            }
        }
    }
}
