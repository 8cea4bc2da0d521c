//! Parses a program's tokens. They are laid out as a text again, of which each offset that a span can have stands for
//! one of the program's positions.

use pannier_base::{SourcePath, Span};

use super::INPUT;
use super::lexeme::{FAMILIES, Lexeme, family};
use crate::LineTable;
use crate::ast::{LiteralKind, Text};
use crate::binary::graph::Graph;
use crate::binary::read::Reader;
use crate::binary::tags::{Pdir, Preply, Ptop};
use crate::binary::write::{Write, Writer, record};
use crate::lexer::{Claim, Kind, Lexed, Token};
use crate::lines::LexingPosition;
use crate::parser::{DirectiveArgument, Entry, Fragment, Mistake, Phrase, is_misplaced, parse_fragment};

#[derive(Default)]
struct Layout {
    text: Vec<u8>,
    lexed: Lexed,
    /// In the order of their offsets.
    positions: Vec<(u32, LexingPosition)>,
}

/// The `Parser__engine.reply` to a `Parser__engine.request`, or nothing if the bytes are not one.
pub fn parse(request: &[u8]) -> Option<Vec<u8>> {
    let file = SourcePath::from(INPUT);
    let (graph, _) = Graph::decode(request).ok()?;
    let (entry, unchecked_indexing, lexemes): (u8, bool, Vec<(Lexeme, Vec<LexingPosition>)>) =
        Reader::new(&graph, file, LineTable::new(file, b"")).get(graph.root).ok()?;
    let mut layout = Layout::default();
    lexemes.into_iter().for_each(|(lexeme, positions)| layout.add(lexeme, positions));
    let last = *layout.lexed.tokens.last().filter(|last| matches!(last.kind, Kind::EndOfFile | Kind::Invalid))?;

    let place = |span: Span| [span.start, span.end].map(|offset| layout.position(offset));
    let mut writer = Writer::new(&place);
    let entry = *Entry::ALL.get(usize::from(entry))?;
    match parse_fragment(file, &layout.text, &layout.lexed, entry, unchecked_indexing) {
        Ok(fragment) => {
            let misplaced = layout.lexed.docs.all.iter().filter(|doc| is_misplaced(doc));
            let misplaced: Vec<_> = misplaced.map(|doc| (doc.span, doc.claim.get() == Claim::None)).collect();
            writer.block(Preply::Parsed, &[&fragment, &misplaced]);
        }
        Err((span, mistake)) => writer.block(Preply::Refused, &[&span, &(span.start == last.start), &mistake]),
    }
    Some(writer.finish())
}

impl Layout {
    /// Appends these parts of a lexeme, and gives the span of each. The ends of all take the `positions` in turn.
    fn append<const N: usize>(&mut self, parts: [&[u8]; N], positions: Vec<LexingPosition>) -> [Span; N] {
        let first = self.text.len() as u32;
        let spans = parts.map(|part| {
            let start = self.text.len() as u32;
            self.text.extend_from_slice(part);
            Span::new(SourcePath::from(INPUT), start, self.text.len() as u32)
        });
        self.positions.extend(std::iter::once(first).chain(spans.map(|span| span.end)).zip(positions));
        self.text.push(b' ');
        spans
    }

    fn add(&mut self, lexeme: Lexeme, positions: Vec<LexingPosition>) {
        let (start, index) = (self.text.len() as u32, self.lexed.literals.len() as u32);
        let mut word = |kind, text: &[u8]| {
            self.append([text], positions.clone());
            kind
        };
        let (kind, literal) = match lexeme {
            Lexeme::Newline => return self.lexed.docs.newline(),
            Lexeme::Comment(_) => return self.lexed.docs.comment(),
            Lexeme::Doc(text) => {
                let [span] = self.append([&[b"(**", &text[..], b"*)"].concat()], positions);
                return self.lexed.docs.doc_comment(span);
            }
            Lexeme::EndOfFile => (word(Kind::EndOfFile, b"."), None),
            Lexeme::Invalid | Lexeme::Directive(..) | Lexeme::Fault(..) => (word(Kind::Invalid, b"."), None),
            Lexeme::Fixed(text) => {
                let text = text.as_bytes();
                (word(Kind::keyword(text).or(Kind::symbol(text)).unwrap_or(Kind::Invalid), text), None)
            }
            Lexeme::Spelled(kind, name) => {
                let (_, before, after) = FAMILIES[family(kind).unwrap_or(0)];
                (word(kind, [before, &name, after].concat().as_bytes()), None)
            }
            Lexeme::Integer(number) => (word(Kind::Number, b"0"), Some(LiteralKind::Integer(number))),
            Lexeme::Float(number) => (word(Kind::Number, b"0"), Some(LiteralKind::Float(number))),
            Lexeme::Char(byte) => (word(Kind::Char, b"'.'"), Some(LiteralKind::Char(byte))),
            Lexeme::String(bytes, delimiter) => {
                let [_, span, _] = self.append([b"\"", b".", b"\""], positions);
                (Kind::String, Some(LiteralKind::String(Text { bytes, span, delimiter })))
            }
            Lexeme::Extension { is_item, name, contents: bytes, delimiter } => {
                let [.., span, _] = self.append([b"{%", name.as_bytes(), b"|", b".", b"|}"], positions);
                let kind = if is_item { Kind::QuotedItemExtension } else { Kind::QuotedExtension };
                (kind, Some(LiteralKind::String(Text { bytes, span, delimiter })))
            }
        };
        let end = self.text.len() as u32 - 1;
        self.lexed.literals.extend(literal);
        self.lexed.tokens.push(Token { kind, start, end, literal: index });
        self.lexed.docs.token(start, end);
    }

    fn position(&self, offset: u32) -> LexingPosition {
        let known = &self.positions[..self.positions.partition_point(|it| it.0 <= offset)];
        known.last().map_or_else(LexingPosition::none, |it| it.1)
    }
}

impl Write for Mistake {
    fn write(&self, w: &mut Writer) {
        let spelled = |kind: Kind| kind.spelling().unwrap_or_default();
        match *self {
            Self::Unclosed(span, opening, closing) => w.record(&[&span, &spelled(opening), &spelled(closing)]),
            Self::StringSet => w.out.int(0),
        }
    }
}

impl Write for Fragment {
    fn write(&self, w: &mut Writer) {
        match self {
            Self::Structure(it) => it.write(w),
            Self::Signature(it) => it.write(w),
            Self::Phrase(it) => it.write(w),
            Self::Phrases(it) => it.write(w),
            Self::Type(it) => it.write(w),
            Self::Expression(it) => it.write(w),
            Self::Pattern(it) => it.write(w),
            Self::ModuleType(it) => it.write(w),
            Self::ModuleExpr(it) => it.write(w),
            Self::Name(it) => it.write(w),
        }
    }
}

impl Write for Phrase {
    fn write(&self, w: &mut Writer) {
        match self {
            Self::Definitions(items) => w.block(Ptop::Definitions, &[items]),
            Self::Directive { name, argument, span } => w.block(Ptop::Directive, &[&record(&[name, argument, span])]),
        }
    }
}

impl Write for DirectiveArgument {
    fn write(&self, w: &mut Writer) {
        match self {
            Self::String(text) => w.block(Pdir::String, &[&&*text.bytes]),
            Self::Integer(number) => w.block(Pdir::Integer, &[&&*number.spelling, &number.suffix]),
            Self::Name(name) => w.block(Pdir::Ident, &[name]),
            Self::Bool(value) => w.block(Pdir::Bool, &[value]),
        }
    }
}
