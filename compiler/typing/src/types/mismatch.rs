//! Why two types could not be related, and how that is worded.

use pannier_base::{Diagnostic, Name, Span};

use super::{Kind, Path, Printer, Type, Types};

#[derive(Clone, Copy, Debug)]
pub struct Mismatch {
    pub found: Type,
    pub expected: Type,
    /// The innermost parts that differ.
    pub parts: (Type, Type),
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Found,
    Expected,
}

#[derive(Clone, Copy, Debug)]
pub enum Reason {
    Different,
    /// A variable, and the type that contains it.
    Occurs(Type, Type),
    Escapes(Path),
    /// The type relies on a local equation, and would leave its case.
    Ambiguous(Type),
    UniversalEscapes(Type),
    /// A weak variable would have to be polymorphic.
    Weak,
    NoMethod(Side, Name),
    ClosesSelf,
    SelfEscapes,
    NoTag(Side, Name),
    TagNotCertain(Side, Name),
    TagArguments(Name),
    NoCommonTag,
    SameHash(Name, Name),
    /// This side's row is rigid and has no upper bound.
    Unbounded(Side),
    /// The rows have the same fields, but at least one stands for unknown further ones.
    Rests,
}

impl Reason {
    pub(super) fn of_rests(self) -> Self {
        if matches!(self, Reason::Different) { Reason::Rests } else { self }
    }
}

impl Side {
    fn word(self) -> &'static str {
        match self {
            Side::Found => "first",
            Side::Expected => "second",
        }
    }
}

/// Two types fit on the message's line if they are no longer than this together.
const ONE_LINE: usize = 60;

impl Mismatch {
    pub fn new(found: Type, expected: Type, reason: Reason) -> Self {
        Self { found, expected, parts: (found, expected), reason }
    }

    /// The same mismatch, as part of a comparison of larger types.
    #[must_use]
    pub fn within(self, found: Type, expected: Type) -> Self {
        Self { found, expected, ..self }
    }

    /// Refers to abbreviations rather than to their expansions, where those are what differ.
    pub(super) fn renamed(self, expansions: (Type, Type), written: (Type, Type)) -> Self {
        if self.parts == expansions { Self { parts: written, ..self } } else { self }
    }

    /// An error that reads `{has} FOUND {but} EXPECTED`, with the differing parts marked and the reason as a note.
    pub fn diagnostic(&self, types: &Types, span: Span, has: &str, but: &str) -> Diagnostic {
        let mut printer = Printer::new(types, &[self.found, self.expected]);
        let is_whole = types.same(self.parts.0, self.found) && types.same(self.parts.1, self.expected);
        let mut show = |ty, part| printer.marked(ty, (!is_whole).then_some(part));
        let (found, expected) = (show(self.found, self.parts.0), show(self.expected, self.parts.1));
        let is_marked = found.1.is_some() && expected.1.is_some();
        let message = if !is_marked && found.0.len() + expected.0.len() <= ONE_LINE {
            format!("{has} {} {but} {}", found.0, expected.0)
        } else {
            format!("{has}\n{}\n{but}\n{}", underlined(found), underlined(expected))
        };
        let mut diagnostic = Diagnostic::error(span, message);
        if !is_whole && !is_marked {
            let (a, b) = (printer.ty(self.parts.0), printer.ty(self.parts.1));
            diagnostic.notes.push(format!("They differ where one has {a} and the other {b}."));
        }
        diagnostic.notes.extend(self.notes(types, &mut printer));
        diagnostic
    }

    /// What the abbreviations that differ stand for, and the reason.
    pub fn notes(&self, types: &Types, printer: &mut Printer) -> Vec<String> {
        let mut notes = Vec::new();
        for part in [self.parts.0, self.parts.1] {
            let (written, meant) = (printer.ty(part), printer.ty(types.expand(part)));
            if written != meant && matches!(types.kind(part), Kind::Named(..)) {
                notes.push(format!("{written} stands for {meant}."));
            }
        }
        notes.extend(self.reason.explain(types, printer));
        notes
    }
}

fn underlined((text, mark): (String, Option<std::ops::Range<usize>>)) -> String {
    let Some(mark) = mark else { return format!("  {text}") };
    let (before, marked) = (text[..mark.start].chars().count(), text[mark].chars().count());
    format!("  {text}\n  {}{}", " ".repeat(before), "^".repeat(marked))
}

impl Reason {
    pub fn explain(self, types: &Types, printer: &mut Printer) -> Option<String> {
        Some(match self {
            Reason::Different => return None,
            Reason::Occurs(variable, ty) => {
                format!("{} would have to be {}, which contains it.", printer.ty(variable), printer.ty(ty))
            }
            Reason::Escapes(path) => format!("The type {} would be used outside its scope.", types.paths.show(path)),
            Reason::Ambiguous(ty) => format!(
                "This {} relies on an equation that ends with its case. Annotate the result of \
                 the match.",
                printer.ty(ty)
            ),
            Reason::UniversalEscapes(ty) => {
                format!("{} would be used outside the polymorphic type that binds it.", printer.ty(ty))
            }
            Reason::Weak => "A weak type variable stands for one type, and cannot be made polymorphic. If the value \
                                is a function, give its definition a parameter."
                .to_owned(),
            Reason::NoMethod(side, name) => format!("The {} lacks the method {name}.", side.word()),
            Reason::ClosesSelf => {
                "An heir may add methods, so the type of self must stay open.".to_owned()
            }
            Reason::SelfEscapes => {
                "Self has another type in each subclass, so nothing outside its class can have that type. Coerce it: (self :> c).".to_owned()
            }
            Reason::NoTag(side, name) => format!("The {} has no room for the tag `{name}.", side.word()),
            Reason::TagNotCertain(side, name) => format!("The {} variant type may lack the tag `{name}.", side.word()),
            Reason::TagArguments(name) => format!("The tag `{name} is used with different numbers of arguments."),
            Reason::NoCommonTag => "No tag is in both.".to_owned(),
            Reason::SameHash(a, b) => format!("{a} and {b} share a hash, by which they are told apart. Rename either."),
            Reason::Unbounded(side) => format!("The {} variant type may have other tags.", side.word()),
            Reason::Rests => {
                "One of the two has an abstract row, which may hold more than the other allows.".to_owned()
            }
        })
    }
}
