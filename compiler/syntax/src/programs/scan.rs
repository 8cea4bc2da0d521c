//! Finds the next lexeme in a program's buffer.

use pannier_base::{Name, Severity, SourcePath, Span};

use super::INPUT;
use super::lexeme::{FAMILIES, Lexeme, family};
use crate::Warnings;
use crate::ast::{LiteralKind, Text};
use crate::binary::write::{Writer, each};
use crate::lexer::{Kind, Lexed, Piece, extension_name, first_piece, identifier_name, without_carriage_returns};
use crate::lines::LexingPosition;

/// The `Parser__engine.scanned` for the start of `text`.
pub fn scan(text: &[u8], starts_line: bool) -> Vec<u8> {
    let file = SourcePath::from(INPUT);
    let (piece, range, lexed) = first_piece(file, text, starts_line, Warnings::all());
    let mut span = Span::new(file, range.start as u32, range.end as u32);
    let (lexeme, parts) = match piece {
        // No rule has this token, and OCaml's lexer makes it all the same.
        Ok(Piece::Token(Kind::Greater)) if text.get(range.end) == Some(&b']') => {
            span.end += 1;
            (Lexeme::Fixed(Name::from(">]")), Vec::new())
        }
        Ok(piece) => lexeme(piece, &text[range], span, &lexed),
        Err(error) => {
            span = error.span;
            (Lexeme::Fault(lexed.fault.get(), error.message), error.labels.iter().map(|label| label.span).collect())
        }
    };
    let range = |span: &Span, w: &mut Writer| w.record(&[&(span.start as i32), &(span.end as i32)]);
    let warnings = each(&lexed.warnings, |warning, w| {
        let number = if let Severity::Warning { number, .. } = warning.severity { number } else { 0 };
        w.record(&[&number, &(warning.span.start as i32, warning.span.end as i32)]);
    });
    let mut writer = Writer::new(&|_| [LexingPosition::none(); 2]);
    writer.record(&[&lexeme, &(span.start as i32), &(span.end as i32), &each(&parts, range), &warnings]);
    writer.finish()
}

/// The lexeme that is spelled `text`, and those of its parts that have places of their own.
fn lexeme(piece: Piece, text: &[u8], span: Span, lexed: &Lexed) -> (Lexeme, Vec<Span>) {
    let inside = |before: usize, after: usize| text.get(before..text.len() - after).unwrap_or_default();
    let whole = match (piece, lexed.literals.first().cloned()) {
        (Piece::Newline, _) => Lexeme::Newline,
        (Piece::Comment, _) if lexed.docs.all.is_empty() => Lexeme::Comment(without_carriage_returns(inside(2, 2))),
        (Piece::Comment, _) => Lexeme::Doc(without_carriage_returns(inside(3, 2))),
        (Piece::Directive, _) => {
            Lexeme::Directive(lexed.directives[0].line as i32, Name::from(lexed.directives[0].file.as_str()))
        }
        (Piece::Token(Kind::EndOfFile), _) => Lexeme::EndOfFile,
        (Piece::Token(_), Some(LiteralKind::Integer(number))) => Lexeme::Integer(number),
        (Piece::Token(_), Some(LiteralKind::Float(number))) => Lexeme::Float(number),
        (Piece::Token(_), Some(LiteralKind::Char(byte))) => Lexeme::Char(byte),
        (Piece::Token(Kind::String), Some(LiteralKind::String(it))) => {
            return (Lexeme::String(it.bytes, it.delimiter), vec![it.span]);
        }
        (Piece::Token(kind), Some(LiteralKind::String(Text { bytes: contents, span: inner, delimiter }))) => {
            let (name, is_item) = (extension_name(text, span), kind == Kind::QuotedItemExtension);
            return (Lexeme::Extension { is_item, name: name.name, contents, delimiter }, vec![name.span, inner]);
        }
        (Piece::Token(kind), None) => match family(kind).map(|index| FAMILIES[index]) {
            Some((_, before, after)) => Lexeme::Spelled(kind, identifier_name(inside(before.len(), after.len()))),
            None => Lexeme::Fixed(identifier_name(text)),
        },
    };
    (whole, Vec::new())
}
