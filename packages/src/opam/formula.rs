//! Formulas over packages, such as a `depends` field, once their filters are decided.

use std::fmt;

use super::{Relation, Value, Variables, Version};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Constraint {
    Bound(Relation, Version),
    /// With no parts, it allows any version.
    All(Vec<Constraint>),
    Any(Vec<Constraint>),
    Not(Box<Constraint>),
}

impl Constraint {
    pub const FREE: Self = Self::All(Vec::new());

    pub fn allows(&self, version: &Version) -> bool {
        match self {
            Self::Bound(relation, bound) => relation.holds(version.cmp(bound)),
            Self::All(parts) => parts.iter().all(|part| part.allows(version)),
            Self::Any(parts) => parts.iter().any(|part| part.allows(version)),
            Self::Not(inner) => !inner.allows(version),
        }
    }

    /// What stands in a package's braces. Gives nothing if its filters leave the package out.
    fn of(value: &Value, variables: &Variables) -> Option<Self> {
        let one_or =
            |mut parts: Vec<Self>, join: fn(_) -> _| if parts.len() == 1 { parts.remove(0) } else { join(parts) };
        match value {
            Value::Bound(relation, bound) => Some(Self::Bound(*relation, variables.evaluate(bound)?.as_str().into())),
            Value::All(parts) | Value::Group(parts) => {
                let mut parts = parts.iter().map(|part| Self::of(part, variables)).collect::<Option<Vec<_>>>()?;
                parts.retain(|part| *part != Self::FREE);
                Some(one_or(parts, Self::All))
            }
            Value::Any(parts) => match parts.iter().filter_map(|part| Self::of(part, variables)).collect::<Vec<_>>() {
                parts if parts.is_empty() => None,
                parts if parts.contains(&Self::FREE) => Some(Self::FREE),
                parts => Some(one_or(parts, Self::Any)),
            },
            Value::Not(inner) if has_bound(inner) => match Self::of(inner, variables) {
                None => Some(Self::FREE),
                Some(inner) => (inner != Self::FREE).then(|| Self::Not(inner.into())),
            },
            filter => variables.hold(std::slice::from_ref(filter)).then_some(Self::FREE),
        }
    }
}

fn has_bound(value: &Value) -> bool {
    match value {
        Value::All(parts) | Value::Any(parts) | Value::Group(parts) => parts.iter().any(has_bound),
        Value::Not(inner) => has_bound(inner),
        value => matches!(value, Value::Bound(..)),
    }
}

/// A package, in one of some versions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Need {
    pub name: String,
    pub constraint: Constraint,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Formula {
    Need(Need),
    All(Vec<Formula>),
    Any(Vec<Formula>),
}

impl Formula {
    /// The items of a field that their filters keep.
    pub fn each(items: &[Value], variables: &Variables) -> Vec<Self> {
        items.iter().filter_map(|item| Self::of(item, variables)).collect()
    }

    fn of(value: &Value, variables: &Variables) -> Option<Self> {
        let joined = |parts, join: fn(_) -> _| match Self::each(parts, variables) {
            mut parts if parts.len() <= 1 => parts.pop(),
            parts => Some(join(parts)),
        };
        match value.unfiltered() {
            (Value::String(name), filters) => {
                let constraint = Constraint::of(&Value::All(filters.to_vec()), variables)?;
                Some(Self::Need(Need { name: name.clone(), constraint }))
            }
            (Value::All(parts) | Value::Group(parts) | Value::List(parts), _) => joined(parts, Self::All),
            (Value::Any(parts), _) => joined(parts, Self::Any),
            _ => None,
        }
    }

    /// Every package that it names.
    pub fn needs(&self) -> Vec<&Need> {
        match self {
            Self::Need(need) => vec![need],
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::needs).collect(),
        }
    }

    pub fn holds(&self, is_met: &impl Fn(&Need) -> bool) -> bool {
        match self {
            Self::Need(need) => is_met(need),
            Self::All(parts) => parts.iter().all(|part| part.holds(is_met)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(is_met)),
        }
    }
}

fn joined<T: fmt::Display>(parts: &[T], between: &str, is_compound: fn(&T) -> bool) -> String {
    let shown = |part: &T| if is_compound(part) { format!("({part})") } else { part.to_string() };
    parts.iter().map(shown).collect::<Vec<_>>().join(between)
}

impl fmt::Display for Constraint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bound(relation, bound) => write!(f, "{} {bound}", relation.symbol()),
            Self::All(parts) => f.write_str(&joined(parts, " & ", |part| matches!(part, Self::Any(_)))),
            Self::Any(parts) => f.write_str(&joined(parts, " | ", |_| false)),
            Self::Not(inner) => write!(f, "!({inner})"),
        }
    }
}

impl fmt::Display for Need {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, constraint } = self;
        if *constraint == Constraint::FREE { f.write_str(name) } else { write!(f, "{name} {constraint}") }
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_compound = |part: &Self| !matches!(part, Self::Need(_));
        match self {
            Self::Need(need) => need.fmt(f),
            Self::All(parts) => f.write_str(&joined(parts, " and ", is_compound)),
            Self::Any(parts) => f.write_str(&joined(parts, " or ", is_compound)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::opam::Machine;

    #[test]
    fn filters_leave_packages_out_and_bounds_in() {
        let depends = r#"["a" {build & >= "1" & (< "2" | > "3")} "b" {with-test} "c" {= version}
            ("d" {os = "win32"} | "e" {with-test & = "1" | !(= "2")}) "f" | "g" & "h" "i" {!unknown}]"#;
        let (depends, machine) = (Value::parse(depends).unwrap(), Machine::default());
        let kept = Formula::All(Formula::each(depends.items(), &Variables::new(&machine, "x", "7")));
        assert_eq!(kept.to_string(), "a >= 1 & (< 2 | > 3) and c = 7 and e !(= 2) and (f or (g and h))");
    }
}
