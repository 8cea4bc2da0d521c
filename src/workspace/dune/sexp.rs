//! The S-expressions of dune's files, with their places and the `%{...}` variables in their text.

use pannier_base::{Diagnostic, SourcePath, Span};

use crate::workspace::Word;

/// No real file nests nearly this deeply, and everything that reads the tree recurses.
const MAX_DEPTH: usize = 500;

#[derive(Clone, Debug)]
pub struct Sexp {
    pub shape: Shape,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Shape {
    Text { pieces: Vec<Piece>, quoted: bool },
    List(Vec<Sexp>),
}

#[derive(Clone, Debug)]
pub enum Piece {
    Literal(Vec<u8>),
    /// What stands between `%{` and `}`.
    Variable(String),
}

impl Sexp {
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.span, message)
    }

    /// The text, if this is no list and has no variable.
    pub fn literal(&self) -> Option<&str> {
        match &self.shape {
            Shape::Text { pieces, .. } => match &pieces[..] {
                [] => Some(""),
                [Piece::Literal(text)] => str::from_utf8(text).ok(),
                _ => None,
            },
            Shape::List(_) => None,
        }
    }

    /// The text, if it has no quotes either, and so may be a keyword.
    pub fn keyword(&self) -> Option<&str> {
        self.literal().filter(|_| matches!(self.shape, Shape::Text { quoted: false, .. }))
    }

    pub fn word(&self) -> Result<Word, Diagnostic> {
        let text = self.literal().ok_or_else(|| self.error("A plain name is expected here."))?;
        Ok(Word { text: text.into(), span: self.span })
    }

    pub fn list(&self) -> Option<&[Sexp]> {
        if let Shape::List(items) = &self.shape { Some(items) } else { None }
    }

    /// Whether expanding this text could run a rule.
    pub fn reads_file(&self) -> bool {
        self.list().is_none() && self.has_variable(&|name| name.starts_with("read"))
    }

    /// Whether a variable whose name passes a test stands anywhere in it.
    pub fn has_variable(&self, test: &dyn Fn(&str) -> bool) -> bool {
        match &self.shape {
            Shape::Text { pieces, .. } => pieces.iter().any(|it| matches!(it, Piece::Variable(name) if test(name))),
            Shape::List(items) => items.iter().any(|item| item.has_variable(test)),
        }
    }

    /// `(keyword arguments...)`
    pub fn form(&self) -> Option<(&str, &[Sexp])> {
        let (head, arguments) = self.list()?.split_first()?;
        Some((head.keyword()?, arguments))
    }
}

pub fn parse(file: SourcePath, bytes: &[u8]) -> Result<Vec<Sexp>, Diagnostic> {
    let mut reader = Reader { file, bytes, at: if bytes.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 } };
    let items = reader.items(0)?;
    match reader.peek(0) {
        None => Ok(items),
        Some(_) => Err(reader.error(reader.at, "This parenthesis closes nothing.")),
    }
}

struct Reader<'a> {
    file: SourcePath,
    bytes: &'a [u8],
    at: usize,
}

/// The pieces of a text so far, and the literal bytes that follow them.
#[derive(Default)]
struct Pieces(Vec<Piece>, Vec<u8>);

impl Pieces {
    fn flush(&mut self) {
        if !self.1.is_empty() {
            self.0.push(Piece::Literal(std::mem::take(&mut self.1)));
        }
    }

    fn finish(mut self, quoted: bool) -> Shape {
        self.flush();
        Shape::Text { pieces: self.0, quoted }
    }
}

impl Reader<'_> {
    fn peek(&self, offset: usize) -> Option<u8> {
        self.bytes.get(self.at + offset).copied()
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.bytes[self.at..].starts_with(text.as_bytes());
        self.at += if found { text.len() } else { 0 };
        found
    }

    fn skip_while(&mut self, test: impl Fn(u8) -> bool) {
        while self.peek(0).is_some_and(&test) {
            self.at += 1;
        }
    }

    fn error(&self, at: usize, message: &str) -> Diagnostic {
        let end = (at + 1).min(self.bytes.len());
        Diagnostic::error(Span::new(self.file, at as u32, end as u32), message)
    }

    fn items(&mut self, depth: usize) -> Result<Vec<Sexp>, Diagnostic> {
        let mut items = Vec::new();
        loop {
            self.skip_while(|byte| byte.is_ascii_whitespace());
            let start = self.at;
            let shape = match self.peek(0) {
                None | Some(b')') => return Ok(items),
                Some(b';') => {
                    self.skip_while(|byte| !matches!(byte, b'\n' | b'\r'));
                    continue;
                }
                Some(b'(') if depth == MAX_DEPTH => return Err(self.error(start, "This list is nested too deeply.")),
                Some(b'(') => {
                    self.at += 1;
                    let inner = self.items(depth + 1)?;
                    self.eat(")")
                        .then_some(Shape::List(inner))
                        .ok_or_else(|| self.error(start, "This list is not closed."))?
                }
                Some(b'"') if matches!((self.peek(1), self.peek(2)), (Some(b'\\'), Some(b'|' | b'>'))) => {
                    self.lines()?
                }
                Some(b'"') => self.quoted()?,
                Some(_) => self.atom()?,
            };
            items.push(Sexp { shape, span: Span::new(self.file, start as u32, self.at as u32) });
        }
    }

    /// Takes one variable or one byte.
    fn piece(&mut self, pieces: &mut Pieces) -> Result<(), Diagnostic> {
        let start = self.at;
        if !self.eat("%{") {
            pieces.1.push(self.bytes[start]);
            self.at += 1;
            return Ok(());
        }
        self.skip_while(|byte| !matches!(byte, b'}' | b'\n' | b'"'));
        let name = String::from_utf8_lossy(&self.bytes[start + 2..self.at]).into_owned();
        pieces.flush();
        pieces.0.push(Piece::Variable(name));
        if self.eat("}") { Ok(()) } else { Err(self.error(start, "This variable is not closed.")) }
    }

    fn atom(&mut self) -> Result<Shape, Diagnostic> {
        let mut pieces = Pieces::default();
        while self.peek(0).is_some_and(|byte| !byte.is_ascii_whitespace() && !b"();\"".contains(&byte)) {
            self.piece(&mut pieces)?;
        }
        Ok(pieces.finish(false))
    }

    fn quoted(&mut self) -> Result<Shape, Diagnostic> {
        let (start, mut pieces) = (self.at, Pieces::default());
        self.at += 1;
        while !self.eat("\"") {
            match self.peek(0) {
                None => return Err(self.error(start, "This string is not closed.")),
                Some(b'\\') => self.escape(&mut pieces)?,
                Some(_) => self.piece(&mut pieces)?,
            }
        }
        Ok(pieces.finish(true))
    }

    /// Lines that each start with `"\|`, or with `"\>` to be taken as they are.
    fn lines(&mut self) -> Result<Shape, Diagnostic> {
        let mut pieces = Pieces::default();
        loop {
            let is_raw = self.eat("\"\\>");
            if !is_raw && !self.eat("\"\\|") {
                return Ok(pieces.finish(true));
            }
            self.eat(" ");
            let mut is_joined = false;
            while let Some(byte) = self.peek(0).filter(|_| !is_joined && !self.eat("\n") && !self.eat("\r\n")) {
                match (byte, is_raw) {
                    (b'\\', false) if self.eat("\\\n") || self.eat("\\\r\n") => is_joined = true,
                    (_, true) => {
                        pieces.1.push(byte);
                        self.at += 1;
                    }
                    (b'\\', false) => self.escape(&mut pieces)?,
                    _ => self.piece(&mut pieces)?,
                }
            }
            pieces.1.extend((!is_joined).then_some(b'\n'));
            self.skip_while(|byte| matches!(byte, b' ' | b'\t'));
        }
    }

    fn escape(&mut self, pieces: &mut Pieces) -> Result<(), Diagnostic> {
        let start = self.at;
        if self.eat("\\\n") || self.eat("\\\r\n") {
            self.skip_while(|byte| matches!(byte, b' ' | b'\t'));
            return Ok(());
        }
        let number = |from: usize, radix| {
            u8::from_str_radix(str::from_utf8(self.bytes.get(start + from..start + 4)?).ok()?, radix).ok()
        };
        let (byte, length) = match self.peek(1) {
            Some(b'n') => (Some(b'\n'), 2),
            Some(b'r') => (Some(b'\r'), 2),
            Some(b't') => (Some(b'\t'), 2),
            Some(b'b') => (Some(8), 2),
            Some(byte @ (b'\\' | b'"' | b'%')) => (Some(byte), 2),
            Some(b'x') => (number(2, 16), 4),
            _ => (number(1, 10), 4),
        };
        pieces.1.push(byte.ok_or_else(|| self.error(start, "This escape sequence is not one that dune knows."))?);
        self.at += length;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(source: &str) -> Vec<String> {
        let show = |piece: &Piece| match piece {
            Piece::Literal(text) => String::from_utf8_lossy(text).into_owned(),
            Piece::Variable(name) => format!("<{name}>"),
        };
        let text = |item: &Sexp| match &item.shape {
            Shape::Text { pieces, .. } => pieces.iter().map(show).collect(),
            Shape::List(items) => format!("{} items", items.len()),
        };
        parse("dune".into(), source.as_bytes()).unwrap().iter().map(text).collect()
    }

    #[test]
    fn texts_have_escapes_and_variables() {
        let source = "\u{feff}a%{b}c ; note\r\n(x (y)) \"\\%{d}\\065\\x42 \\\n  e\" \"\\| f%{g}\n \"\\> \\n%{h}\n";
        assert_eq!(texts(source), ["a<b>c", "2 items", "%{d}AB e", "f<g>\n\\n%{h}\n"]);
    }

    #[test]
    fn what_is_left_open_is_an_error_at_its_start() {
        for (source, start) in [("a (b (c)", 2), ("(\"a)", 1), ("a%{b", 1), ("a)", 1), ("\"\\q\"", 1)] {
            assert_eq!(parse("dune".into(), source.as_bytes()).unwrap_err().span.start, start, "{source}");
        }
    }
}
