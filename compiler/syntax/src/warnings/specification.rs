//! Reads the arguments of `-w`, `-warn-error` and `-alert`.

use std::fmt;

use super::Warning;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BadSpecification {
    Warnings(String),
    Alerts(String),
}

impl fmt::Display for BadSpecification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Warnings(text) => write!(f, "{text:?} is no list of warnings: write it as in \"+a-4-32..42\""),
            Self::Alerts(text) => write!(f, "{text:?} is no list of alerts: write it as in \"+all-deprecated\""),
        }
    }
}

impl std::error::Error for BadSpecification {}

#[derive(Clone, Copy)]
pub(super) enum Change {
    Set,
    Clear,
    EnabledAndFatal,
}

#[derive(Clone, Copy)]
pub(super) enum AlertChange {
    Enabled(bool),
    Fatal(bool),
    EnabledAndFatal,
}

/// The steps of a list of warnings, each with the set of warnings that it concerns.
pub(super) fn warning_changes(specification: &str) -> Result<Vec<(Change, u128)>, BadSpecification> {
    let (change, name) = split_sign(specification);
    if let Some(warning) = Warning::from_name(name) {
        return Ok(vec![(change.unwrap_or(Change::Set), 1 << warning.number())]);
    }
    let mut changes = Vec::new();
    let mut rest = specification;
    while !rest.is_empty() {
        let (step, after) = split_step(rest).ok_or_else(|| BadSpecification::Warnings(specification.to_owned()))?;
        changes.push(step);
        rest = after;
    }
    Ok(changes)
}

fn split_step(text: &str) -> Option<((Change, u128), &str)> {
    let (change, text) = split_sign(text);
    let first = text.bytes().next()?;
    if first.is_ascii_alphabetic() {
        let by_case = if first.is_ascii_uppercase() { Change::Set } else { Change::Clear };
        return Some(((change.unwrap_or(by_case), letter(first.to_ascii_lowercase())), &text[1..]));
    }
    let (low, text) = split_number(text)?;
    let (high, text) = text.strip_prefix("..").map_or(Some((low, text)), split_number)?;
    (low <= high).then_some(((change?, range(low, high)), text))
}

fn split_sign(text: &str) -> (Option<Change>, &str) {
    match text.split_at_checked(1) {
        Some(("+", rest)) => (Some(Change::Set), rest),
        Some(("-", rest)) => (Some(Change::Clear), rest),
        Some(("@", rest)) => (Some(Change::EnabledAndFatal), rest),
        _ => (None, text),
    }
}

fn split_number(text: &str) -> Option<(u32, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse().ok()?, rest))
}

fn range(low: u32, high: u32) -> u128 {
    (low..=high.min(127)).fold(0, |set, number| set | 1 << number)
}

fn letter(letter: u8) -> u128 {
    match letter {
        b'a' => u128::MAX,
        b'c' => range(1, 2),
        b'd' => 1 << 3,
        b'e' => 1 << 4,
        b'f' => 1 << 5,
        b'k' => range(32, 39),
        b'l' => 1 << 6,
        b'm' => 1 << 7,
        b'p' => 1 << 8,
        b'r' => 1 << 9,
        b's' => 1 << 10,
        b'u' => range(11, 12),
        b'v' => 1 << 13,
        b'x' => range(14, 24) | 1 << 30,
        b'y' => 1 << 26,
        b'z' => 1 << 27,
        _ => 0,
    }
}

/// The steps of a list of alerts, each with the alert that it concerns.
pub(super) fn alert_changes(specification: &str) -> Result<Vec<(AlertChange, &str)>, BadSpecification> {
    const SIGNS: [(&str, AlertChange); 5] = [
        ("++", AlertChange::Fatal(true)),
        ("--", AlertChange::Fatal(false)),
        ("+", AlertChange::Enabled(true)),
        ("-", AlertChange::Enabled(false)),
        ("@", AlertChange::EnabledAndFatal),
    ];
    let bad = || BadSpecification::Alerts(specification.to_owned());
    let mut changes = Vec::new();
    let mut rest = specification;
    while !rest.is_empty() {
        let signed = SIGNS.iter().find_map(|(sign, change)| Some((*change, rest.strip_prefix(sign)?)));
        let (change, text) = signed.ok_or_else(bad)?;
        let length = text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"_'".contains(byte)).count();
        if length == 0 {
            return Err(bad());
        }
        changes.push((change, &text[..length]));
        rest = &text[length..];
    }
    Ok(changes)
}
