//! Reads and prints the syntax that all of opam's files share.

use std::cmp::Ordering;
use std::fmt::{self, Write};

use pannier_base::{Diagnostic, SourcePath, Span};

use crate::Result;

/// No real file nests nearly this deeply, and everything that reads a value recurses.
const MAX_DEPTH: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Equal,
    Unequal,
    AtMost,
    Less,
    AtLeast,
    Greater,
}

/// Each before those that it starts with.
const RELATIONS: [(&str, Relation); 6] = [
    ("=", Relation::Equal),
    ("!=", Relation::Unequal),
    ("<=", Relation::AtMost),
    ("<", Relation::Less),
    (">=", Relation::AtLeast),
    (">", Relation::Greater),
];

const UPDATES: [&str; 5] = ["=+=", "+=", "=+", ":=", "=:"];

impl Relation {
    /// The relation that a text starts with, and the rest.
    pub fn strip(text: &str) -> Option<(Self, &str)> {
        RELATIONS.iter().find_map(|&(symbol, relation)| Some((relation, text.strip_prefix(symbol)?)))
    }

    pub fn symbol(self) -> &'static str {
        RELATIONS[self as usize].0
    }

    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::AtMost => order.is_le(),
            Self::Less => order.is_lt(),
            Self::AtLeast => order.is_ge(),
            Self::Greater => order.is_gt(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    String(String),
    /// A variable, a flag, a number, `true` or `false`.
    Word(String),
    Compare(Box<Value>, Relation, Box<Value>),
    /// A bound on a version, such as `>= "1.0"`.
    Bound(Relation, Box<Value>),
    All(Vec<Value>),
    Any(Vec<Value>),
    Not(Box<Value>),
    IsDefined(Box<Value>),
    /// In brackets.
    List(Vec<Value>),
    /// In parentheses.
    Group(Vec<Value>),
    /// With what follows it in braces.
    Filtered(Box<Value>, Vec<Value>),
    /// Of an environment variable, such as `PATH += "bin"`.
    Update(Box<Value>, &'static str, Box<Value>),
}

impl Value {
    /// The items of a list. The brackets around one item may be left out.
    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { std::slice::from_ref(self) }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::String(text) | Self::Word(text) = self { Some(text) } else { None }
    }

    /// The value without its braces, and what they hold.
    pub fn unfiltered(&self) -> (&Self, &[Self]) {
        if let Self::Filtered(value, filters) = self { (value, filters) } else { (self, &[]) }
    }

    /// Puts `false` for a variable in a formula's filters.
    pub fn assume_false(&mut self, variable: &str) {
        match self {
            Self::Word(word) if word == variable => "false".clone_into(word),
            Self::All(parts) | Self::Any(parts) | Self::Group(parts) | Self::Filtered(_, parts) => {
                parts.iter_mut().for_each(|part| part.assume_false(variable));
            }
            Self::Not(inner) => inner.assume_false(variable),
            _ => {}
        }
    }

    /// Reads one value that no file holds.
    pub fn parse(text: &str) -> Result<Self> {
        let mut parser = Parser { path: SourcePath::default(), bytes: text.as_bytes(), at: 0, depth: 0 };
        let value = parser.value()?;
        parser.end().map(|()| value)
    }
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub value: Value,
    /// Of the value.
    pub span: Span,
    /// Of each item, if the value is a list.
    pub item_spans: Vec<Span>,
}

#[derive(Clone, Debug)]
pub struct Section {
    pub kind: String,
    pub label: Option<String>,
    pub body: File,
}

/// A whole file, or the inside of a section.
#[derive(Clone, Debug, Default)]
pub struct File {
    pub fields: Vec<Field>,
    pub sections: Vec<Section>,
}

impl File {
    pub fn parse(path: SourcePath, bytes: &[u8]) -> Result<Self> {
        let at = if bytes.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
        let mut parser = Parser { path, bytes, at, depth: 0 };
        let file = parser.body()?;
        parser.end().map(|()| file)
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    pub fn set(&mut self, name: &str, items: Vec<Value>) {
        self.fields.retain(|field| field.name != name);
        self.fields.push(Field {
            name: name.into(),
            value: Value::List(items),
            span: Span::default(),
            item_spans: Vec::new(),
        });
    }

    /// The items of a field, or none.
    pub fn items(&self, name: &str) -> &[Value] {
        self.field(name).map_or(&[], |field| field.value.items())
    }

    pub fn texts(&self, name: &str) -> impl Iterator<Item = &str> {
        self.items(name).iter().filter_map(Value::text)
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.items(name).first()?.text()
    }
}

struct Parser<'a> {
    path: SourcePath,
    bytes: &'a [u8],
    at: usize,
    depth: usize,
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}

impl Parser<'_> {
    fn since(&self, start: usize) -> Span {
        Span { start: start as u32, end: self.at as u32, ..Span::start_of(self.path) }
    }

    fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.since(self.at), message)
    }

    fn rest(&self) -> &[u8] {
        &self.bytes[self.at..]
    }

    fn eat_here(&mut self, text: &str) -> bool {
        let is_there = self.rest().starts_with(text.as_bytes());
        self.at += if is_there { text.len() } else { 0 };
        is_there
    }

    /// Takes a symbol if it is next. Otherwise it takes nothing, so that a span never ends in a blank.
    fn eat(&mut self, text: &str) -> Result<bool> {
        let start = self.at;
        self.skip_blanks()?;
        let is_there = self.eat_here(text);
        self.at = if is_there { self.at } else { start };
        Ok(is_there)
    }

    fn skip_while(&mut self, belongs: impl Fn(u8) -> bool) {
        self.at += self.rest().iter().take_while(|&&byte| belongs(byte)).count();
    }

    fn skip_blanks(&mut self) -> Result<()> {
        loop {
            self.skip_while(|byte| byte.is_ascii_whitespace());
            let start = self.at;
            if self.eat_here("#") {
                self.skip_while(|byte| byte != b'\n');
                continue;
            }
            let mut open = usize::from(self.eat_here("(*"));
            if open == 0 {
                return Ok(());
            }
            while open > 0 {
                match () {
                    () if self.eat_here("(*") => open += 1,
                    () if self.eat_here("*)") => open -= 1,
                    () if !self.rest().is_empty() => self.at += 1,
                    () => return Err(Diagnostic::error(self.since(start), "This comment does not end.")),
                }
            }
        }
    }

    fn end(&mut self) -> Result<()> {
        self.skip_blanks()?;
        if self.rest().is_empty() { Ok(()) } else { Err(self.error("This is not in opam's syntax.")) }
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            return Err(self.error(format!("This is nested more than {MAX_DEPTH} deep.")));
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    fn body(&mut self) -> Result<File> {
        let mut file = File::default();
        loop {
            self.skip_blanks()?;
            let start = self.at;
            self.skip_while(is_in_word);
            let (name, place) = (String::from_utf8_lossy(&self.bytes[start..self.at]).into_owned(), self.since(start));
            if name.is_empty() {
                return Ok(file);
            }
            if self.eat(":")? {
                // Fields for other tools start with `x-`, and published files repeat some.
                if file.field(&name).is_some() && !name.starts_with("x-") {
                    return Err(Diagnostic::error(place, format!("The field {name} is given twice.")));
                }
                file.fields.push(self.field(name)?);
                continue;
            }
            let label = if self.eat("\"")? { Some(self.string()?) } else { None };
            if !self.eat("{")? {
                return Err(self.error(format!("A colon is expected after {name}.")));
            }
            let body = self.nested(Self::body)?;
            if !self.eat("}")? {
                return Err(Diagnostic::error(place, format!("The section {name} does not end.")));
            }
            file.sections.push(Section { kind: name, label, body });
        }
    }

    fn field(&mut self, name: String) -> Result<Field> {
        self.skip_blanks()?;
        let (start, mut item_spans) = (self.at, Vec::new());
        let value = match self.eat_here("[") {
            true => self.until("]", &mut item_spans).map(Value::List).and_then(|list| self.filters(list))?,
            false => self.value()?,
        };
        Ok(Field { name, value, span: self.since(start), item_spans })
    }

    fn until(&mut self, closing: &str, spans: &mut Vec<Span>) -> Result<Vec<Value>> {
        let (opening, mut values) = (self.since(self.at - 1), Vec::new());
        while !self.eat(closing)? {
            self.skip_blanks()?;
            if self.rest().is_empty() {
                return Err(Diagnostic::error(opening, format!("This has no closing {closing}.")));
            }
            let start = self.at;
            values.push(self.value()?);
            spans.push(self.since(start));
        }
        Ok(values)
    }

    fn value(&mut self) -> Result<Value> {
        self.nested(|parser| parser.chain("|", Value::Any, |parser| parser.chain("&", Value::All, Self::prefixed)))
    }

    fn chain(
        &mut self,
        symbol: &str,
        join: fn(Vec<Value>) -> Value,
        operand: fn(&mut Self) -> Result<Value>,
    ) -> Result<Value> {
        let mut operands = vec![operand(self)?];
        while self.eat(symbol)? {
            operands.push(operand(self)?);
        }
        Ok(if operands.len() == 1 { operands.remove(0) } else { join(operands) })
    }

    fn symbol<T: Copy>(&mut self, table: impl IntoIterator<Item = (&'static str, T)>) -> Result<Option<T>> {
        let start = self.at;
        self.skip_blanks()?;
        let found = table.into_iter().find(|(symbol, _)| self.eat_here(symbol));
        self.at = if found.is_some() { self.at } else { start };
        Ok(found.map(|(_, meaning)| meaning))
    }

    fn prefixed(&mut self) -> Result<Value> {
        if let Some(relation) = self.symbol(RELATIONS)? {
            return Ok(Value::Bound(relation, self.atom()?.into()));
        }
        if let Some(apply) = self.symbol([("!", Value::Not as fn(_) -> _), ("?", Value::IsDefined)])? {
            return Ok(apply(self.nested(Self::prefixed)?.into()));
        }
        let value = if self.eat("[")? {
            Value::List(self.until("]", &mut Vec::new())?)
        } else if self.eat("(")? {
            Value::Group(self.until(")", &mut Vec::new())?)
        } else {
            let left = self.atom()?;
            if let Some(update) = self.symbol(UPDATES.map(|symbol| (symbol, symbol)))? {
                Value::Update(left.into(), update, self.atom()?.into())
            } else if let Some(relation) = self.symbol(RELATIONS)? {
                Value::Compare(left.into(), relation, self.atom()?.into())
            } else {
                left
            }
        };
        self.filters(value)
    }

    fn filters(&mut self, value: Value) -> Result<Value> {
        Ok(if self.eat("{")? { Value::Filtered(value.into(), self.until("}", &mut Vec::new())?) } else { value })
    }

    fn atom(&mut self) -> Result<Value> {
        self.skip_blanks()?;
        if self.eat_here("\"") {
            return self.string().map(Value::String);
        }
        let start = self.at;
        self.skip_while(is_in_word);
        while self.at > start && matches!(*self.rest(), [b'+' | b':', next, ..] if is_in_word(next)) {
            self.at += 1;
            self.skip_while(is_in_word);
        }
        match &self.bytes[start..self.at] {
            [] => Err(self.error("A value is expected here.")),
            word => Ok(Value::Word(String::from_utf8_lossy(word).into_owned())),
        }
    }

    /// The rest of a string, after its first quote.
    fn string(&mut self) -> Result<String> {
        let (opening, mut text) = (self.since(self.at - 1), Vec::new());
        let closing = if self.eat_here("\"\"") { "\"\"\"" } else { "\"" };
        while !self.eat_here(closing) {
            let &byte = self.rest().first().ok_or_else(|| Diagnostic::error(opening, "This string does not end."))?;
            self.at += 1;
            match byte {
                b'\\' => text.extend(self.escape()?),
                b'\r' if self.rest().starts_with(b"\n") => {}
                _ => text.push(byte),
            }
        }
        // What is not UTF-8 is taken for Latin-1.
        Ok(String::from_utf8(text).unwrap_or_else(|text| text.as_bytes().iter().copied().map(char::from).collect()))
    }

    fn escape(&mut self) -> Result<Option<u8>> {
        if self.eat_here("\n") || self.eat_here("\r\n") {
            self.skip_while(|byte| matches!(byte, b' ' | b'\t'));
            return Ok(None);
        }
        let number = |digits: &[u8], radix| u8::from_str_radix(str::from_utf8(digits).ok()?, radix).ok();
        let (byte, length) = match *self.rest() {
            [b'n', ..] => (Some(b'\n'), 1),
            [b'r', ..] => (Some(b'\r'), 1),
            [b't', ..] => (Some(b'\t'), 1),
            [b'b', ..] => (Some(8), 1),
            [byte @ (b'\\' | b'"' | b'\'' | b' '), ..] => (Some(byte), 1),
            [b'x', high, low, ..] => (number(&[high, low], 16), 3),
            [hundreds, tens, units, ..] => (number(&[hundreds, tens, units], 10), 3),
            _ => (None, 0),
        };
        let byte = byte.ok_or_else(|| self.error("opam has no such escape."))?;
        self.at += length;
        Ok(Some(byte))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let joined = |values: &[Self], between| values.iter().map(Self::to_string).collect::<Vec<_>>().join(between);
        match self {
            Self::String(text) => {
                f.write_char('"')?;
                for letter in text.chars() {
                    match letter {
                        '"' | '\\' => write!(f, "\\{letter}")?,
                        '\n' => f.write_str("\\n")?,
                        _ if letter.is_ascii_control() => write!(f, "\\{:03}", u32::from(letter))?,
                        _ => f.write_char(letter)?,
                    }
                }
                f.write_char('"')
            }
            Self::Word(word) => f.write_str(word),
            Self::Compare(left, relation, right) => write!(f, "{left} {} {right}", relation.symbol()),
            Self::Bound(relation, bound) => write!(f, "{} {bound}", relation.symbol()),
            Self::All(parts) => f.write_str(&joined(parts, " & ")),
            Self::Any(parts) => f.write_str(&joined(parts, " | ")),
            Self::Not(inner) => write!(f, "!{inner}"),
            Self::IsDefined(inner) => write!(f, "?{inner}"),
            Self::List(items) => write!(f, "[{}]", joined(items, " ")),
            Self::Group(items) => write!(f, "({})", joined(items, " ")),
            Self::Filtered(value, filters) => write!(f, "{value} {{{}}}", joined(filters, " ")),
            Self::Update(name, symbol, value) => write!(f, "{name} {symbol} {value}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn printed(text: &str) -> String {
        Value::parse(text).map_or_else(|error| error.message, |value| value.to_string())
    }

    #[test]
    fn a_value_is_printed_as_it_is_read() {
        for text in [
            r#"["a" {>= "1" & (< "2" | with-test)} ("b" | "c" {!(?x:y)}) [make "-j" jobs] {os != "win32"}]"#,
            r#"[[PATH += "a\"b\\c\n"] [a+b:installed] -1]"#,
        ] {
            assert_eq!(printed(text), text);
        }
    }

    #[test]
    fn and_binds_tighter_than_or() {
        let word = |text: &str| Value::Word(text.into());
        let expected = Value::Any(vec![word("a"), Value::All(vec![Value::Not(word("b").into()), word("c")])]);
        assert_eq!(Value::parse("a|!b&c"), Ok(expected));
    }

    #[test]
    fn a_file_may_have_a_mark_and_any_line_ends_and_encoding() {
        let text = b"\xef\xbb\xbf# x\r\na: \"\"\"b \"c\"\r\n\xe9\\\r\n  \\x41\"\"\" (* (* *) *)\r\nurl { src:\"\" }";
        let file = File::parse("opam".into(), text).unwrap();
        assert_eq!((file.text("a"), file.sections[0].body.text("src")), (Some("b \"c\"\néA"), Some("")));
    }

    #[test]
    fn faults_are_named() {
        assert_eq!(printed("[a"), "This has no closing ].");
        assert_eq!(printed("\"a"), "This string does not end.");
        assert_eq!(printed("a &"), "A value is expected here.");
        assert_eq!(printed(&"[".repeat(100_000)), "This is nested more than 100 deep.");
    }
}
