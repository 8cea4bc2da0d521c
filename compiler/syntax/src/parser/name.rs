//! Names: operators in parentheses, constructors, qualified names and module paths.

use pannier_base::{Name, Span};

use super::MAX_PATH_LENGTH;
use super::cursor::{Cursor, Mark, error};
use crate::ast::{Ident, LongName, ModuleName, ModulePath, ModulePathKind};
use crate::lexer::{Kind, Result};

/// Whether a path may hold functor applications.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Applications {
    Allowed,
    Forbidden,
}

fn is_operator(kind: Kind) -> bool {
    use Kind::*;
    matches!(
        kind,
        Prefix
            | Comparison
            | Concatenation
            | Sum
            | Product
            | Power
            | HashOperator
            | LetOperator
            | AndOperator
            | Bang
            | Plus
            | PlusDot
            | PlusEqual
            | Minus
            | MinusDot
            | Star
            | Percent
            | Equal
            | Less
            | Greater
            | Or
            | BarBar
            | Ampersand
            | AmpersandAmpersand
            | ColonEqual
    )
}

/// Whether an operator in parentheses is next.
pub(super) fn at_operator_name(p: &Cursor) -> bool {
    use Kind::*;
    p.at(OpenParen)
        && match p.ahead(1) {
            Prefix | Bang | Plus | PlusDot | Minus | MinusDot | LetOperator => p.ahead(2) == CloseParen,
            next => next == DotOperator || is_operator(next),
        }
}

pub(super) fn at_value_name(p: &Cursor) -> bool {
    p.at(Kind::Lower) || at_operator_name(p)
}

/// The token that closes an index, and how the brackets are spelled in the name of an indexing operator.
pub(super) fn index_brackets(p: &Cursor) -> Result<(Kind, char, char)> {
    match p.peek() {
        Kind::OpenParen => Ok((Kind::CloseParen, '(', ')')),
        Kind::OpenBracket => Ok((Kind::CloseBracket, '[', ']')),
        Kind::OpenBrace => Ok((Kind::CloseBrace, '{', '}')),
        _ => Err(p.unexpected("'(', '[' or '{'")),
    }
}

/// The name of an indexing operator, such as `.%(;..)<-`.
pub(super) fn index_operator_name(dot: Name, (open, close): (char, char), several: bool, assigns: bool) -> Name {
    let (indices, arrow) = (if several { ";.." } else { "" }, if assigns { "<-" } else { "" });
    Name::from(&format!("{dot}{open}{indices}{close}{arrow}"))
}

/// `x` or `( + )`
pub(super) fn value_name(p: &mut Cursor) -> Result<Ident> {
    if !p.at(Kind::OpenParen) {
        return p.ident(Kind::Lower);
    }
    let start = p.bump();
    let name = if p.at(Kind::DotOperator) {
        let dot = p.take_ident().name;
        let (closing, open, close) = index_brackets(p)?;
        p.bump();
        let several = p.after(Kind::Semi, |p| p.expect(Kind::DotDot))?.is_some();
        p.expect(closing)?;
        index_operator_name(dot, (open, close), several, p.eat(Kind::LeftArrow))
    } else if is_operator(p.peek()) {
        p.take_ident().name
    } else {
        return Err(p.unexpected("an operator"));
    };
    p.close_phrase(start, Kind::CloseParen)?;
    Ok(Ident { name, span: p.since(start) })
}

/// The name and length in tokens of `()`, `[]`, `(::)`, `true` or `false`, if one is next.
pub(super) fn special_constructor(p: &Cursor) -> Option<(&'static str, usize)> {
    match (p.peek(), p.ahead(1)) {
        (Kind::True, _) => Some(("true", 1)),
        (Kind::False, _) => Some(("false", 1)),
        (Kind::OpenParen, Kind::CloseParen) => Some(("()", 2)),
        (Kind::OpenBracket, Kind::CloseBracket) => Some(("[]", 2)),
        (Kind::OpenParen, Kind::ColonColon) if p.ahead(2) == Kind::CloseParen => Some(("::", 3)),
        _ => None,
    }
}

pub(super) fn constructor_name(p: &mut Cursor) -> Result<Ident> {
    let Some((name, length)) = special_constructor(p) else {
        return if p.at(Kind::Upper) { Ok(p.take_ident()) } else { p.missing("a constructor") };
    };
    let start = p.mark();
    for _ in 0..length {
        p.bump();
    }
    Ok(Ident { name: Name::from(name), span: p.since(start) })
}

/// The variable that a field's name stands for when it is written alone. The field's own span becomes a ghost.
pub(super) fn pun(name: Name, field: &mut Span) -> Ident {
    Ident { name, span: std::mem::replace(field, field.as_ghost()) }
}

/// A name of either case, as for tags, type variables and module types.
pub(super) fn any_ident(p: &mut Cursor) -> Result<Ident> {
    if matches!(p.peek(), Kind::Lower | Kind::Upper) { Ok(p.take_ident()) } else { p.missing("a name") }
}

/// `` `Tag`` or `'a`, whose span includes the sigil.
pub(super) fn after_sigil(p: &mut Cursor, sigil: Kind) -> Result<Ident> {
    let start = p.expect(sigil)?;
    Ok(Ident { name: any_ident(p)?.name, span: p.since(start) })
}

pub(super) fn module_name(p: &mut Cursor) -> Result<ModuleName> {
    let span = p.here();
    let name = if p.eat(Kind::Underscore) { None } else { Some(p.ident(Kind::Upper)?.name) };
    Ok(ModuleName { name, span })
}

/// `A.B.C`, stopping before a dot that no capitalised name follows.
pub(super) fn module_path(p: &mut Cursor, applications: Applications) -> Result<ModulePath> {
    let start = p.mark();
    let root = p.ident(Kind::Upper)?;
    let mut path = ModulePath { kind: ModulePathKind::Root(root.name), span: root.span };
    for _ in 0..MAX_PATH_LENGTH {
        let kind = if p.at_all(&[Kind::Dot, Kind::Upper]) {
            p.bump();
            ModulePathKind::Dot(Box::new(path), p.take_ident().name)
        } else if applications == Applications::Allowed && p.at(Kind::OpenParen) {
            let opening = p.bump();
            let argument = p.nested(|p| module_path(p, applications))?;
            p.close(opening, Kind::CloseParen)?;
            ModulePathKind::Apply(Box::new(path), Box::new(argument))
        } else {
            return Ok(path);
        };
        path = ModulePath { kind, span: p.since(start) };
    }
    Err(error(path.span, format!("a module path may have at most {MAX_PATH_LENGTH} components")))
}

/// Reads the last component of a path as the name of something else, such as a constructor.
pub(super) fn split_last(ModulePath { kind, span }: ModulePath) -> Result<LongName> {
    match kind {
        ModulePathKind::Root(name) => Ok(LongName { prefix: None, name, span }),
        ModulePathKind::Dot(prefix, name) => Ok(LongName { prefix: Some(prefix), name, span }),
        ModulePathKind::Apply(..) => Err(error(span, "a functor application must be followed by '.' and a name")),
    }
}

/// The name `last`, just consumed, under the path `prefix`, which began at `start`.
pub(super) fn qualify(p: &Cursor, start: Mark, prefix: ModulePath, last: Ident) -> LongName {
    LongName { prefix: Some(Box::new(prefix)), name: last.name, span: p.since(start) }
}

/// `M.x`: a field, a class or a type.
pub(super) fn lowercase_path(p: &mut Cursor, applications: Applications) -> Result<LongName> {
    if !p.at(Kind::Upper) {
        return p.ident(Kind::Lower).map(LongName::from);
    }
    let start = p.mark();
    let prefix = module_path(p, applications)?;
    p.expect(Kind::Dot)?;
    let last = p.ident(Kind::Lower)?;
    Ok(qualify(p, start, prefix, last))
}

pub(super) fn constructor_path(p: &mut Cursor) -> Result<LongName> {
    if !p.at(Kind::Upper) {
        return constructor_name(p).map(LongName::from);
    }
    let start = p.mark();
    let path = module_path(p, Applications::Forbidden)?;
    match p.after(Kind::Dot, constructor_name)? {
        Some(last) => Ok(qualify(p, start, path, last)),
        None => split_last(path),
    }
}

/// `M.S` or `M.s`
pub(super) fn module_type_path(p: &mut Cursor) -> Result<LongName> {
    if !p.at(Kind::Upper) {
        return any_ident(p).map(LongName::from);
    }
    let start = p.mark();
    let path = module_path(p, Applications::Allowed)?;
    match p.after(Kind::Dot, any_ident)? {
        Some(last) => Ok(qualify(p, start, path, last)),
        None => split_last(path),
    }
}
