//! Reads an `.mly` file.

use pannier_base::{SourcePath, Span};
use pannier_syntax::ast::Ident;

use crate::Result;
use crate::reader::{Code, Comments, Reader};

#[derive(Default)]
pub struct Definition {
    pub headers: Vec<Span>,
    pub declarations: Vec<Declaration>,
    /// The first `%%`.
    pub separator: Span,
    pub productions: Vec<Production>,
    pub trailer: Option<Span>,
}

/// `%token <ty> A B`, or the like.
pub struct Declaration {
    pub kind: DeclarationKind,
    pub ty: Option<Span>,
    pub names: Vec<Ident>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DeclarationKind {
    Token,
    Start,
    Type,
    Precedence(Associativity),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Associativity {
    Left,
    Right,
    None,
}

pub struct Production {
    pub left: Ident,
    pub right: Vec<Ident>,
    pub precedence: Option<Ident>,
    pub action: Code,
    pub span: Span,
}

const DECLARATIONS: [(&str, DeclarationKind); 6] = [
    ("%token", DeclarationKind::Token),
    ("%start", DeclarationKind::Start),
    ("%type", DeclarationKind::Type),
    ("%left", DeclarationKind::Precedence(Associativity::Left)),
    ("%right", DeclarationKind::Precedence(Associativity::Right)),
    ("%nonassoc", DeclarationKind::Precedence(Associativity::None)),
];

const MENHIR: &str = "Grammars are read as ocamlyacc reads them. Menhir's extensions are unsupported.";

pub fn parse(file: SourcePath, source: &[u8]) -> Result<Definition> {
    let reader = &mut Reader::new(file, source, Comments::OCamlAndC)?;
    let mut definition = Definition::default();
    while !reader.at("%%") {
        if reader.at("%{") {
            definition.headers.push(reader.code("%{", "%}")?.span);
        } else {
            definition.declarations.push(declaration(reader)?);
        }
    }
    definition.separator = Span { end: reader.here().start + 2, ..reader.here() };
    reader.advance(2)?;
    while !reader.rest().is_empty() && !reader.at("%%") {
        rule(reader, &mut definition.productions)?;
    }
    definition.trailer = reader.at("%%").then(|| reader.rest_after(2));
    Ok(definition)
}

fn names(reader: &mut Reader, into: &mut Vec<Ident>) -> Result<()> {
    while !reader.word().is_empty() {
        into.push(reader.name()?);
        reader.eat(",")?;
    }
    Ok(())
}

fn declaration(reader: &mut Reader) -> Result<Declaration> {
    let Some(&(keyword, kind)) = DECLARATIONS.iter().find(|(keyword, _)| reader.at(keyword)) else {
        return Err(reader.expected("a declaration such as %token, or '%%' before the rules").note(MENHIR));
    };
    reader.advance(keyword.len())?;
    let ty = reader.at("<").then(|| reader.angled()).transpose()?;
    if ty.is_none() && kind == DeclarationKind::Type {
        return Err(reader.expected("a type between '<' and '>'"));
    }
    let mut declaration = Declaration { kind, ty, names: Vec::new() };
    names(reader, &mut declaration.names)?;
    Ok(declaration)
}

fn rule(reader: &mut Reader, productions: &mut Vec<Production>) -> Result<()> {
    let left = reader.name()?;
    reader.expect(":").map_err(|error| error.note(MENHIR))?;
    reader.eat("|")?;
    loop {
        productions.push(production(reader, left)?);
        while reader.eat(";")? {}
        if !reader.eat("|")? {
            return Ok(());
        }
    }
}

fn production(reader: &mut Reader, left: Ident) -> Result<Production> {
    let marked = |reader: &mut Reader| if reader.eat("%prec")? { reader.name().map(Some) } else { Ok(None) };
    let start = reader.here();
    let mut right = Vec::new();
    names(reader, &mut right)?;
    let precedence = marked(reader)?;
    names(reader, &mut right)?;
    if !reader.at("{") {
        return Err(reader.expected("a symbol, or the production's action in braces").note(MENHIR));
    }
    let action = reader.code("{", "}")?;
    let span = reader.since(start);
    Ok(Production { left, right, precedence: marked(reader)?.or(precedence), action, span })
}
