//! What a project asks for, whichever files say so.

use std::collections::{BTreeMap, BTreeSet};

use pannier_base::{Diagnostic, Span};

use crate::opam::{Formula, Machine, Relation, Value, Variables, Version};
use crate::sources::Source;
use crate::{Result, is_package_name};

/// One item of a `depends` or a `conflicts` field.
#[derive(Clone, Debug)]
pub struct Requirement {
    pub formula: Value,
    pub span: Span,
}

impl Requirement {
    /// A package under a constraint as a manifest has it: opam's, with no need for quotes around versions, or `*`.
    pub fn new(name: &str, constraint: &str, span: Span) -> Result<Self> {
        if !is_package_name(name) {
            return Err(Diagnostic::error(span, format!("{name:?} cannot be the name of a package."))
                .note("Use letters, digits, _, - and +. The library a.b is in the package a."));
        }
        let package = Value::String(name.to_owned());
        let formula = match constraint.trim() {
            "*" => package,
            written => {
                let filter = Value::parse(&quote_versions(written)).ok().filter(is_constraint).ok_or_else(|| {
                    Diagnostic::error(span, format!("{written:?} is not a constraint on a version."))
                        .note("Write it as in \">= 2.0 & < 3\" or \"= 2.1\", or \"*\" for any version.")
                })?;
                Value::Filtered(package.into(), vec![filter])
            }
        };
        Ok(Self { formula, span })
    }

    /// What some requirements come to on a machine.
    pub fn formulas(all: &[Self], machine: &Machine, with_test: bool) -> Vec<Formula> {
        let variables = Variables { with_test, ..Variables::new(machine, "", crate::solve::UNVERSIONED) };
        all.iter().flat_map(|it| Formula::each(std::slice::from_ref(&it.formula), &variables)).collect()
    }

    /// The packages that it names, whatever its filters.
    pub fn names(&self) -> Vec<&str> {
        fn names(value: &Value) -> Vec<&str> {
            match value.unfiltered().0 {
                Value::All(parts) | Value::Any(parts) | Value::Group(parts) => parts.iter().flat_map(names).collect(),
                value => value.text().into_iter().collect(),
            }
        }
        names(&self.formula)
    }
}

/// Puts quotes around each bare word that follows a relation.
fn quote_versions(mut text: &str) -> String {
    let mut quoted = String::new();
    while let Some(first) = text.chars().next() {
        let Some((relation, rest)) = Relation::strip(text) else {
            quoted.push(first);
            text = &text[first.len_utf8()..];
            continue;
        };
        let rest = rest.trim_start();
        let (version, after) = rest.split_at(rest.find(|it: char| " &|()\"".contains(it)).unwrap_or(rest.len()));
        quoted.push_str(relation.symbol());
        text = match Version::from(version).is_valid() {
            true => {
                quoted.push_str(&format!("\"{version}\""));
                after
            }
            false => rest,
        };
    }
    quoted
}

/// A lone word is a filter to opam, and would silently leave the package out. Only the usual ones are taken for that.
fn is_constraint(value: &Value) -> bool {
    match value {
        Value::Bound(_, version) => matches!(**version, Value::String(_)),
        Value::Compare(variable, ..) => variable.text().is_some_and(|it| it.starts_with("os") || it == "arch"),
        Value::Word(word) => matches!(&**word, "with-test" | "with-doc" | "with-dev-setup" | "build" | "post" | "dev"),
        Value::All(parts) | Value::Any(parts) | Value::Group(parts) => parts.iter().all(is_constraint),
        Value::Not(inner) => is_constraint(inner),
        _ => false,
    }
}

/// A package that comes from a stated place, whatever the repositories have.
#[derive(Clone, Debug)]
pub struct Pin {
    pub source: Source,
    pub version: Option<Version>,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub depends: Vec<Requirement>,
    pub conflicts: Vec<Requirement>,
    /// These bound the versions of packages, and ask for none.
    pub constraints: Vec<Requirement>,
    /// The workspace's own packages and its vendored ones. They meet every need for their names.
    pub own: BTreeSet<String>,
    pub pins: BTreeMap<String, Pin>,
    /// The versions in another tool's lock file.
    pub preferred: BTreeMap<String, Version>,
}

impl Request {
    /// Pins a package, unless an earlier pin has.
    pub fn pin(&mut self, name: &str, pin: Pin) -> Result<()> {
        Requirement::new(name, "*", pin.span)?;
        if let Some(version) = pin.version.as_ref().filter(|version| !version.is_valid()) {
            return Err(Diagnostic::error(pin.span, format!("{:?} cannot be a version.", version.as_str())));
        }
        self.pins.entry(name.to_owned()).or_insert(pin);
        Ok(())
    }

    /// Whether one of its [`lines`](Self::lines) only asks for packages, and says nothing about what they may be.
    pub fn is_need(line: &str) -> bool {
        !["conflict ", "constraint ", "pin ", "own "].iter().any(|prefix| line.starts_with(prefix))
    }

    /// All that a solution depends on, one fact a line. A lock file is current if it has the same lines.
    pub fn lines(&self) -> BTreeSet<String> {
        let is_outside = |it: &&Requirement| it.names().iter().any(|&name| !self.own.contains(name));
        let lines = |prefix: &str, all: &[Requirement]| -> Vec<String> {
            all.iter().filter(is_outside).map(|it| format!("{prefix}{}", it.formula).replace('"', "")).collect()
        };
        let pin = |(name, pin): (&String, &Pin)| match &pin.version {
            Some(version) => format!("pin {name}.{version} {}", pin.source),
            None => format!("pin {name} {}", pin.source),
        };
        let own = self.own.iter().map(|name| format!("own {name}"));
        [lines("", &self.depends), lines("conflict ", &self.conflicts), lines("constraint ", &self.constraints)]
            .into_iter()
            .flatten()
            .chain(self.pins.iter().map(pin))
            .chain(own)
            .collect()
    }

    /// Whether the workspace or pannier has a package.
    pub fn is_supplied(&self, name: &str) -> bool {
        self.own.contains(name) || crate::provided::version(name).is_some()
    }

    /// The other packages that it asks for, with those of its tests.
    pub fn wanted(&self, machine: &Machine) -> BTreeSet<String> {
        let each = [true, false].map(|with_test| Requirement::formulas(&self.depends, machine, with_test)).concat();
        let names = each.iter().flat_map(Formula::needs).map(|need| need.name.clone());
        names.filter(|name| !self.is_supplied(name)).collect()
    }

    /// The packages that it leads to, each with whether only tests do. `needs` gives what a package needs, if it is there.
    pub fn reached(
        &self,
        machine: &Machine,
        needs: impl Fn(&str) -> Option<BTreeSet<String>>,
    ) -> BTreeMap<String, bool> {
        let mut reached = BTreeMap::new();
        for with_test in [false, true] {
            let formulas = Requirement::formulas(&self.depends, machine, with_test);
            let mut pending: Vec<_> = formulas.iter().flat_map(Formula::needs).map(|need| need.name.clone()).collect();
            while let Some(name) = pending.pop() {
                if !reached.contains_key(&name)
                    && let Some(needed) = needs(&name)
                {
                    pending.extend(needed);
                    reached.insert(name, with_test);
                }
            }
        }
        reached
    }

    /// Takes the requirements from `start` on for those of a dependency, whose tests are never built.
    pub fn forget_tests(&mut self, start: usize) {
        self.depends[start..].iter_mut().for_each(|requirement| requirement.formula.assume_false("with-test"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_manifest_needs_no_quotes_around_versions() {
        let read = |text| Requirement::new("a", text, Span::default()).map(|it| it.formula.to_string()).ok();
        assert_eq!(read("*").as_deref(), Some(r#""a""#));
        assert_eq!(
            read(r#">=v0.17~x&(<3|!= "4")&with-test"#).as_deref(),
            Some(r#""a" {>= "v0.17~x" & (< "3" | != "4") & with-test}"#)
        );
        for wrong in ["2.0", "2", "^1", "latest", "", ">=", ">= 1, < 2", "== 1"] {
            assert_eq!(read(wrong), None, "{wrong}");
        }
    }
}
