//! As much of `pannier-base` as the lexer and the parser use, written with `std` alone, since `build.rs` has no other
//! crate to compile against. The real one documents these types.

#[path = "stack.rs"]
mod stack;

use std::collections::HashSet;
use std::fmt;
use std::ops::Deref;
use std::sync::{LazyLock, Mutex};

pub use stack::deep;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Name(&'static str);

pub type SourcePath = Name;

impl Name {
    pub fn from(text: &str) -> Self {
        static ALL: LazyLock<Mutex<HashSet<&'static str>>> = LazyLock::new(Mutex::default);
        let mut all = ALL.lock().unwrap();
        Self(all.get(text).copied().unwrap_or_else(|| {
            let kept = String::leak(text.to_owned());
            all.insert(kept);
            kept
        }))
    }

    pub fn as_str(&self) -> &'static str {
        self.0
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        self.0
    }
}

impl PartialEq<&str> for Name {
    fn eq(&self, other: &&str) -> bool {
        self.0 == *other
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub file: SourcePath,
    pub start: u32,
    pub end: u32,
    pub ghost: bool,
    pub serial: u32,
}

impl Span {
    pub fn new(file: SourcePath, start: u32, end: u32) -> Self {
        Self { file, start, end, ..Self::default() }
    }

    pub fn start_of(file: SourcePath) -> Self {
        Self::new(file, 0, 0)
    }

    pub fn to(self, last: Span) -> Span {
        Span { end: last.end.max(self.start), ..self }
    }

    pub fn as_ghost(self) -> Span {
        Span { ghost: true, ..self }
    }

    pub fn is_none(self) -> bool {
        self.file.is_empty()
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Severity {
    Error,
    Warning { number: u8, fatal: bool },
    Alert { kind: Name, fatal: bool },
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    pub labels: Vec<Label>,
}

#[derive(Clone, Debug)]
pub struct Label {
    pub span: Span,
}

impl Diagnostic {
    pub fn new(severity: Severity, span: Span, message: impl Into<String>) -> Self {
        Self { severity, span, message: message.into(), labels: Vec::new() }
    }

    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, span, message)
    }

    pub fn label(mut self, span: Span, _text: impl Into<String>) -> Self {
        self.labels.push(Label { span });
        self
    }

    pub fn note(self, _text: impl Into<String>) -> Self {
        self
    }
}
