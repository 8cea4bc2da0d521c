//! What else a program may ask the parser for than a file: one expression or name, or the phrases of a toplevel.

use pannier_base::{SourcePath, Span};

use super::cursor::{Cursor, Mistake, error};
use super::docs::Items;
use super::name::{self, Applications};
use super::{expression, item, module, pattern, types};
use crate::ast::*;
use crate::lexer::{Kind, Lexed, Result};

/// As `Parser__engine.entry` lists them.
#[derive(Clone, Copy)]
pub(crate) enum Entry {
    Implementation,
    Interface,
    Phrase,
    Phrases,
    Type,
    Expression,
    Pattern,
    ModuleType,
    ModuleExpr,
    AnyName,
    ValueName,
    ConstructorName,
    ModulePath,
    ExtendedModulePath,
    TypeName,
}

impl Entry {
    #[rustfmt::skip]
    pub const ALL: [Self; 15] = [
        Self::Implementation, Self::Interface, Self::Phrase, Self::Phrases, Self::Type, Self::Expression, Self::Pattern,
        Self::ModuleType, Self::ModuleExpr, Self::AnyName, Self::ValueName, Self::ConstructorName, Self::ModulePath,
        Self::ExtendedModulePath, Self::TypeName,
    ];
}

pub(crate) enum Fragment {
    Structure(Structure),
    Signature(Signature),
    Phrase(Phrase),
    Phrases(Vec<Phrase>),
    Type(Type),
    Expression(Expr),
    Pattern(Pattern),
    ModuleType(ModuleType),
    ModuleExpr(ModuleExpr),
    Name(ModulePathKind),
}

pub(crate) enum Phrase {
    Definitions(Structure),
    /// `#name argument`
    Directive {
        name: Ident,
        argument: Option<(DirectiveArgument, Span)>,
        span: Span,
    },
}

pub(crate) enum DirectiveArgument {
    String(Text),
    Integer(Number),
    Name(ModulePathKind),
    Bool(bool),
}

/// Parses all the tokens as one `entry`, or says where that fails.
pub(crate) fn parse_fragment(
    file: SourcePath,
    source: &[u8],
    lexed: &Lexed,
    entry: Entry,
    unchecked_indexing: bool,
) -> std::result::Result<Fragment, (Span, Option<Mistake>)> {
    let mut cursor = Cursor::new(file, source, lexed, unchecked_indexing);
    fragment(&mut cursor, entry).map_err(|error| (error.span, cursor.mistake))
}

fn fragment(p: &mut Cursor, entry: Entry) -> Result<Fragment> {
    let fragment = match entry {
        Entry::Implementation => Fragment::Structure(item::structure(p)?),
        Entry::Interface => Fragment::Signature(item::signature(p)?),
        Entry::Phrase => Fragment::Phrase(phrase(p)?),
        Entry::Phrases => Fragment::Phrases(phrases(p)?),
        Entry::Type => Fragment::Type(types::type_expr(p)?),
        Entry::Expression => Fragment::Expression(expression::sequence(p)?),
        Entry::Pattern => Fragment::Pattern(pattern::pattern(p)?),
        Entry::ModuleType => Fragment::ModuleType(module::module_type(p)?),
        Entry::ModuleExpr => Fragment::ModuleExpr(module::module_expr(p)?),
        Entry::AnyName => Fragment::Name(qualified(p, Applications::Allowed, value_or_constructor, true)?),
        Entry::ValueName => Fragment::Name(qualified(p, Applications::Forbidden, name::value_name, false)?),
        Entry::ConstructorName => Fragment::Name(as_path(name::constructor_path(p)?)),
        Entry::ModulePath => Fragment::Name(name::module_path(p, Applications::Forbidden)?.kind),
        Entry::ExtendedModulePath => Fragment::Name(name::module_path(p, Applications::Allowed)?.kind),
        Entry::TypeName => Fragment::Name(as_path(name::module_type_path(p)?)),
    };
    p.expect(Kind::EndOfFile)?;
    Ok(fragment)
}

fn as_path(name: LongName) -> ModulePathKind {
    match name.prefix {
        Some(prefix) => ModulePathKind::Dot(prefix, name.name),
        None => ModulePathKind::Root(name.name),
    }
}

fn value_or_constructor(p: &mut Cursor) -> Result<Ident> {
    if name::at_value_name(p) { name::value_name(p) } else { name::constructor_name(p) }
}

/// What `last` reads, perhaps after a module's path, or if `or_module` such a path alone.
fn qualified(
    p: &mut Cursor,
    applications: Applications,
    last: fn(&mut Cursor) -> Result<Ident>,
    or_module: bool,
) -> Result<ModulePathKind> {
    if !p.at(Kind::Upper) {
        return Ok(ModulePathKind::Root(last(p)?.name));
    }
    let path = name::module_path(p, applications)?;
    if or_module && !p.at(Kind::Dot) {
        return Ok(path.kind);
    }
    p.expect(Kind::Dot)?;
    Ok(ModulePathKind::Dot(Box::new(path), last(p)?.name))
}

/// A directive, an expression or any number of definitions, and then `;;`.
fn phrase(p: &mut Cursor) -> Result<Phrase> {
    let phrase = if p.at(Kind::Hash) {
        directive(p)?
    } else {
        let (mut items, first) = (Items::new(p, item::of_text), p.mark());
        while let (start, Some(item)) = (p.mark(), item::structure_item(p, p.mark() == first)?) {
            let is_expression = matches!(item.kind, StructureItemKind::Eval(..));
            items.push(p, start, item);
            if is_expression {
                break;
            }
        }
        Phrase::Definitions(items.finish(p))
    };
    p.expect(Kind::SemiSemi)?;
    Ok(phrase)
}

/// A script: a structure with directives among its items, each of which is a phrase.
fn phrases(p: &mut Cursor) -> Result<Vec<Phrase>> {
    item::items(
        p,
        |text| Phrase::Definitions(vec![item::of_text(text)]),
        |p, may_evaluate| match p.peek() {
            Kind::Hash => directive(p).map(Some),
            _ => Ok(item::structure_item(p, may_evaluate)?.map(|item| Phrase::Definitions(vec![item]))),
        },
    )
}

fn directive(p: &mut Cursor) -> Result<Phrase> {
    let start = p.bump();
    let (name, first) = (name::any_ident(p)?, p.mark());
    let argument = match p.peek() {
        Kind::True | Kind::False => Some(DirectiveArgument::Bool(p.take_ident().name == "true")),
        Kind::String | Kind::Number => match p.take_literal().kind {
            LiteralKind::String(text) => Some(DirectiveArgument::String(text)),
            LiteralKind::Integer(number) => Some(DirectiveArgument::Integer(number)),
            _ => return Err(error(p.since(first), "a directive takes no such argument")),
        },
        Kind::Lower | Kind::Upper | Kind::OpenParen => {
            Some(DirectiveArgument::Name(qualified(p, Applications::Forbidden, name::value_name, true)?))
        }
        _ => None,
    };
    Ok(Phrase::Directive { name, argument: argument.map(|it| (it, p.since(first))), span: p.since(start) })
}
