//! opam's variables, and the filters and `%{...}%` texts that are written with them.

use std::collections::BTreeMap;

use pannier_base::Platform;

use super::version::compare;
use super::{Value, Version};
use crate::provided;

/// The system that packages are chosen for.
#[derive(Clone, Debug, Default)]
pub struct Machine {
    pub platform: Platform,
    pub distribution: String,
    pub family: String,
    pub version: String,
}

impl Machine {
    /// opam's name for the processor.
    pub fn architecture(&self) -> &'static str {
        match self.platform {
            Platform::X86_64Linux => "x86_64",
            Platform::Aarch64Linux => "arm64",
        }
    }
}

/// What never changes, by the full name.
const CONSTANTS: &[(&str, &str)] = &[
    ("os", "linux"),
    ("opam-version", "2.5.0"),
    ("make", "make"),
    ("jobs", "1"),
    ("exe", ""),
    ("build", "true"),
    ("post", "true"),
    ("with-doc", "false"),
    ("with-dev-setup", "false"),
    ("prefix", PREFIX),
    ("ocaml:version", provided::OCAML),
    ("ocaml:native", "true"),
    ("ocaml:native-tools", "true"),
    ("ocaml:native-dynlink", "false"),
    ("ocaml:preinstalled", "false"),
];

/// No package is installed anywhere, but some write the places of their files into their sources.
const PREFIX: &str = "/usr/local";

/// What one package's file sees.
#[derive(Clone, Copy)]
pub struct Variables<'a> {
    pub machine: &'a Machine,
    pub name: &'a str,
    pub version: &'a str,
    pub with_test: bool,
    /// It is taken from a working copy, and not from a release.
    pub is_dev: bool,
    /// The packages that it is built among, once those are known.
    pub installed: Option<&'a BTreeMap<String, Version>>,
}

impl<'a> Variables<'a> {
    pub fn new(machine: &'a Machine, name: &'a str, version: &'a str) -> Self {
        Self { machine, name, version, with_test: false, is_dev: false, installed: None }
    }

    fn get(&self, name: &str) -> Option<String> {
        if let Some((_, value)) = CONSTANTS.iter().find(|constant| constant.0 == name) {
            return Some((*value).to_owned());
        }
        match (name, name.split_once(':')) {
            (_, Some((packages, variable))) => self.of_packages(packages, variable),
            ("arch", _) => Some(self.machine.architecture().to_owned()),
            ("os-distribution", _) => Some(self.machine.distribution.clone()),
            ("os-family", _) => Some(self.machine.family.clone()),
            ("os-version", _) => Some(self.machine.version.clone()),
            ("with-test", _) => Some(self.with_test.to_string()),
            ("bin" | "sbin" | "lib" | "share" | "etc" | "doc" | "man", _) => Some(format!("{PREFIX}/{name}")),
            ("stublibs" | "toplevel", _) => Some(format!("{PREFIX}/lib/{name}")),
            _ => self.of_package(self.name, name),
        }
    }

    /// `a+b:x` holds if `a:x` and `b:x` do.
    fn of_packages(&self, packages: &str, variable: &str) -> Option<String> {
        if variable == "enable" {
            let are_there = self.of_packages(packages, "installed")? == "true";
            return Some(if are_there { "enable" } else { "disable" }.to_owned());
        }
        let mut values =
            packages.split('+').map(|it| self.of_package(if it == "_" { self.name } else { it }, variable));
        match packages.contains('+') {
            true => all(values.map(|value| value?.parse().ok())).map(|holds| holds.to_string()),
            false => values.next()?,
        }
    }

    fn of_package(&self, package: &str, variable: &str) -> Option<String> {
        let is_own = package == self.name;
        match variable {
            "name" => Some(package.to_owned()),
            "version" if is_own => Some(self.version.to_owned()),
            "version" => Some(self.installed?.get(package)?.to_string()),
            "installed" => Some(self.installed?.contains_key(package).to_string()),
            "dev" | "pinned" => Some((is_own && self.is_dev).to_string()),
            "bin" | "sbin" | "man" => Some(format!("{PREFIX}/{variable}")),
            "lib" | "share" | "etc" | "doc" => Some(format!("{PREFIX}/{variable}/{package}")),
            _ => None,
        }
    }

    /// The value of a filter or an argument, unless it is undefined.
    pub fn evaluate(&self, value: &Value) -> Option<String> {
        let truth = match value {
            Value::String(text) => return Some(self.interpolate(text)),
            Value::Word(word) if word == "true" || word == "false" || word.parse::<i64>().is_ok() => {
                return Some(word.clone());
            }
            Value::Word(name) => return self.get(name),
            Value::Group(parts) | Value::List(parts) if parts.len() == 1 => return self.evaluate(&parts[0]),
            Value::Group(parts) | Value::List(parts) | Value::All(parts) => all(parts.iter().map(|it| self.truth(it)))?,
            Value::Any(parts) => !all(parts.iter().map(|part| self.truth(part).map(|holds| !holds)))?,
            Value::Compare(left, relation, right) => {
                relation.holds(compare(&self.evaluate(left)?, &self.evaluate(right)?))
            }
            Value::Not(inner) => !self.truth(inner)?,
            Value::IsDefined(inner) => self.evaluate(inner).is_some(),
            Value::Bound(..) | Value::Filtered(..) | Value::Update(..) => return None,
        };
        Some(truth.to_string())
    }

    fn truth(&self, filter: &Value) -> Option<bool> {
        self.evaluate(filter)?.parse().ok()
    }

    /// A filter that is undefined does not hold.
    pub fn hold(&self, filters: &[Value]) -> bool {
        filters.iter().all(|filter| self.truth(filter) == Some(true))
    }

    /// Those of these values whose filters hold, without the filters.
    pub fn kept<'v>(&self, values: &'v [Value]) -> impl Iterator<Item = &'v Value> {
        values.iter().map(Value::unfiltered).filter(|(_, filters)| self.hold(filters)).map(|(value, _)| value)
    }

    pub fn interpolate(&self, text: &str) -> String {
        String::from_utf8_lossy(&self.substitute(text.as_bytes())).into_owned()
    }

    /// Replaces each `%{name}%` and `%{name?yes:no}%`, and `%%` by `%`. What is undefined is empty.
    pub fn substitute(&self, mut text: &[u8]) -> Vec<u8> {
        let mut result = Vec::with_capacity(text.len());
        while let [first, rest @ ..] = text {
            let inside = text.strip_prefix(b"%{").and_then(|rest| {
                let length = rest.iter().position(|byte| matches!(byte, b'}' | b'\n'))?;
                Some((str::from_utf8(&rest[..length]).ok()?, rest[length..].strip_prefix(b"}%")?))
            });
            text = match inside {
                Some((written, after)) => {
                    result.extend(self.expand(written).into_bytes());
                    after
                }
                None => {
                    result.push(*first);
                    text.strip_prefix(b"%%").unwrap_or(rest)
                }
            };
        }
        result
    }

    fn expand(&self, written: &str) -> String {
        let Some((name, choices)) = written.split_once('?') else { return self.get(written).unwrap_or_default() };
        let (yes, no) = choices.split_once(':').unwrap_or((choices, ""));
        if self.get(name).is_some_and(|value| value == "true") { yes } else { no }.to_owned()
    }
}

/// A conjunction, which is false if a part is, even where another is undefined.
fn all(parts: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let parts: Vec<_> = parts.collect();
    if parts.contains(&Some(false)) { Some(false) } else { (!parts.contains(&None)).then_some(true) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn evaluate(text: &str) -> Option<String> {
        let (machine, installed) = (Machine::default(), [("ink".to_owned(), "2.0".into())].into());
        Variables { installed: Some(&installed), ..Variables::new(&machine, "tick", "1.10") }
            .evaluate(&Value::parse(text).unwrap())
    }

    #[test]
    fn what_is_undefined_spreads_unless_the_other_side_decides() {
        for (filter, expected) in [
            ("!unknown", None),
            ("unknown = \"a\" | os = \"macos\"", None),
            ("unknown | os = \"linux\"", Some("true")),
            ("unknown & with-doc", Some("false")),
            ("?unknown", Some("false")),
            ("version > \"1.9\"", Some("true")),
        ] {
            assert_eq!(evaluate(filter).as_deref(), expected, "{filter}");
        }
    }

    #[test]
    fn texts_take_variables() {
        let text = r#""%{_:name}% %{ink:version}% %{ink+pen:enable}% %{ink:installed?a:b}%%{unknown}% 5%% %{""#;
        assert_eq!(evaluate(text).as_deref(), Some("tick 2.0 disable a 5% %{"));
    }
}
