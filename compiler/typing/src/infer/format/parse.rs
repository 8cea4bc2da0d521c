//! Reads the text of a format into its pieces.

use pannier_base::deep;

use super::conversion::{Conversion, INTEGERS, Size, Spec, Subject};
use crate::types::Predefined;

pub enum Piece<'t> {
    Text(&'t [u8]),
    /// `%!`
    Flush,
    Conversion(Conversion<'t>),
    Directive(Directive<'t>),
    /// `@[` or `@{`. The description has its angle brackets.
    Opening {
        is_box: bool,
        description: Vec<Piece<'t>>,
        written: &'t [u8],
    },
}

/// An `@` directive that takes no arguments.
pub enum Directive<'t> {
    CloseBox,
    CloseTag,
    Flush,
    Newline,
    FlushLine,
    At,
    Percent,
    Break {
        written: &'t [u8],
        spaces: i64,
        offset: i64,
    },
    /// `@<n>`
    Width {
        written: &'t [u8],
        columns: i64,
    },
    Other(u8),
}

pub struct Fault {
    pub position: usize,
    pub reason: String,
}

type Result<T> = std::result::Result<T, Fault>;

/// The longest string, and so the greatest width.
const GREATEST_SIZE: i64 = (1 << 57) - 9;

/// Unless `strict`, flags that mean nothing to their conversion are dropped.
pub fn pieces(text: &[u8], strict: bool) -> Result<Vec<Piece<'_>>> {
    Reader { text, position: 0, strict }.pieces()
}

/// A nested format is read from a start of the same text, so that positions stay the same.
#[derive(Clone, Copy)]
struct Reader<'t> {
    text: &'t [u8],
    position: usize,
    strict: bool,
}

impl<'t> Reader<'t> {
    fn fault<T>(&self, reason: impl Into<String>) -> Result<T> {
        Err(Fault { position: self.position, reason: reason.into() })
    }

    fn peek(&self) -> Option<u8> {
        self.text.get(self.position).copied()
    }

    fn eat_any(&mut self, bytes: &[u8]) -> Option<u8> {
        self.peek().filter(|byte| bytes.contains(byte)).inspect(|_| self.position += 1)
    }

    fn eat(&mut self, byte: u8) -> bool {
        self.eat_any(&[byte]).is_some()
    }

    fn next(&mut self) -> Result<u8> {
        let Some(byte) = self.peek() else { return self.fault("it ends inside a conversion") };
        self.position += 1;
        Ok(byte)
    }

    fn since(&self, start: usize) -> &'t [u8] {
        &self.text[start..self.position]
    }

    fn pieces(mut self) -> Result<Vec<Piece<'t>>> {
        let mut pieces = Vec::new();
        while let Some(byte) = self.peek() {
            let start = self.position;
            self.position += 1;
            match byte {
                b'%' => pieces.extend(self.conversion(start)?),
                b'@' => pieces.push(self.directive(start)?),
                _ => {
                    self.position += self.text[self.position..].iter().take_while(|it| !b"%@".contains(it)).count();
                    pieces.push(Piece::Text(self.since(start)));
                }
            }
        }
        Ok(pieces)
    }

    /// The pieces from `start` up to `end`.
    fn nested(&self, start: usize, end: usize) -> Result<Vec<Piece<'t>>> {
        deep(|| Self { text: &self.text[..end], position: start, ..*self }.pieces())
    }

    fn conversion(&mut self, start: usize) -> Result<Option<Piece<'t>>> {
        let spec = self.spec()?;
        let (subject, after_letter) = (spec.subject(), self.position);
        if subject.is_none() && !b"%@!,[({".contains(&spec.letter) {
            let reason = format!("there is no conversion \"%{}\"", spec.letter.escape_ascii());
            return Err(Fault { position: after_letter - 1, reason });
        }
        if let Some(what) = spec.misfit(self.strict) {
            let reason = format!("{what} is not allowed in \"{}\"", self.since(start).escape_ascii());
            return Err(Fault { position: start, reason });
        }
        let subject = match (subject, spec.letter) {
            (Some(subject), _) => subject,
            (None, b'[') => Subject::Set(self.character_set()?),
            (None, b'{') => Subject::Format(self.enclosed(b'}')?),
            (None, b'(') => Subject::Substitution(self.enclosed(b')')?),
            (None, b'!') => return Ok(Some(Piece::Flush)),
            (None, b',') => return Ok(None),
            (None, _) => return Ok(Some(Piece::Text(self.since(after_letter - 1)))),
        };
        Ok(Some(Piece::Conversion(spec.conversion(subject))))
    }

    fn spec(&mut self) -> Result<Spec> {
        let skipped = self.eat(b'_');
        let mut flags = Vec::new();
        while let Some(flag @ (b'0' | b'-' | b'+' | b' ' | b'#')) = self.peek() {
            if !flags.contains(&flag) {
                flags.push(flag);
            } else if self.strict {
                return self.fault(format!("the flag '{}' is repeated", char::from(flag)));
            }
            self.position += 1;
        }
        let (mut width, is_left) = (self.size()?, flags.contains(&b'-'));
        if self.strict && is_left && (width == Size::Absent || flags.contains(&b'0')) {
            return self.fault("the flag '-' needs a width, and excludes the flag '0'");
        }
        if width == Size::Absent && flags.contains(&b'0') && !is_left {
            flags.retain(|&flag| flag != b'0');
            width = Size::Written(0);
        }
        let (is_negative, precision) = self.precision()?;
        let first = self.next()?;
        let selected = match first {
            b'l' => Some(Predefined::Int32),
            b'n' => Some(Predefined::Nativeint),
            b'L' => Some(Predefined::Int64),
            _ => None,
        };
        let sized = selected.and_then(|integer| Some((integer, self.eat_any(INTEGERS)?)));
        let (integer, letter) = sized.unwrap_or((Predefined::Int, first));
        Ok(Spec { skipped, flags, width, is_negative, precision, integer, letter })
    }

    fn size(&mut self) -> Result<Size> {
        if self.eat(b'*') {
            return Ok(Size::Argument);
        }
        Ok(self.natural()?.map_or(Size::Absent, Size::Written))
    }

    fn natural(&mut self) -> Result<Option<i64>> {
        let mut number = None;
        while let Some(digit @ b'0'..=b'9') = self.peek() {
            number = Some(number.unwrap_or(0) * 10 + i64::from(digit - b'0'));
            if number > Some(GREATEST_SIZE) {
                return self.fault(format!("a size can be at most {GREATEST_SIZE}"));
            }
            self.position += 1;
        }
        Ok(number)
    }

    /// Whether the precision has a minus sign, and its size.
    fn precision(&mut self) -> Result<(bool, Size)> {
        if !self.eat(b'.') {
            return Ok((false, Size::Absent));
        }
        let sign = if self.strict { None } else { self.eat_any(b"+-") };
        let size = match self.size()? {
            Size::Absent if self.strict => return self.fault("a precision must follow the '.'"),
            Size::Argument if sign.is_some() => return self.fault("a sign cannot precede '*'"),
            Size::Absent => Size::Written(0),
            size => size,
        };
        Ok((sign == Some(b'-'), size))
    }

    /// Reads past the `]` of `%[...]`. The first member may be a `]`, and a `-` that makes no range is itself.
    fn character_set(&mut self) -> Result<[u8; 32]> {
        let (is_negated, mut set) = (self.eat(b'^'), [0u8; 32]);
        let mut add = |first: u8, last: u8| (first..=last).for_each(|it| set[usize::from(it / 8)] |= 1 << (it % 8));
        let mut member = self.next()?;
        loop {
            match self.text[self.position..] {
                [b'-', b']', ..] | [b']', ..] | [] => add(member, member),
                [b'-', ..] => {
                    self.position += 1;
                    let last = self.next()?;
                    add(member, self.unescaped(last)?);
                }
                _ => {
                    let member = self.unescaped(member)?;
                    add(member, member);
                }
            }
            while self.eat(b'-') {
                add(b'-', b'-');
            }
            member = self.next()?;
            if member == b']' {
                return Ok(set.map(|bits| if is_negated { !bits } else { bits }));
            }
        }
    }

    /// The member of a set that starts with the byte just read.
    fn unescaped(&mut self, byte: u8) -> Result<u8> {
        let member = if byte == b'%' { self.eat_any(b"%@") } else { Some(byte) };
        member.map_or_else(|| self.fault("in a set of characters, a % is written %%"), Ok)
    }

    /// Reads a nested format, and the `%` and `closer` that end it.
    fn enclosed(&mut self, closer: u8) -> Result<Vec<Piece<'t>>> {
        let (start, mut closers) = (self.position, vec![closer]);
        while let Some(&closer) = closers.last() {
            if self.peek().is_none() {
                return self.fault(format!("a closing \"%{}\" is missing", char::from(closer)));
            }
            if self.next()? != b'%' {
                continue;
            }
            match (self.eat(b'_'), self.next()?) {
                (_, b'(') => closers.push(b')'),
                (_, b'{') => closers.push(b'}'),
                (false, found) if found == closer => closers.truncate(closers.len() - 1),
                (false, b')' | b'}') => {
                    let reason = format!("a closing \"%{}\" must come first", char::from(closer));
                    return Err(Fault { position: self.position - 1, reason });
                }
                _ => {}
            }
        }
        self.nested(start, self.position - 2)
    }

    /// What the `@` at `start` begins. Before a conversion, or at the end, it is only text.
    fn directive(&mut self, start: usize) -> Result<Piece<'t>> {
        if self.text[self.position..].starts_with(b"%%") {
            self.position += 2;
            return Ok(Piece::Directive(Directive::Percent));
        }
        if matches!(self.peek(), None | Some(b'%')) {
            return Ok(Piece::Text(self.since(start)));
        }
        let directive = match self.next()? {
            opener @ (b'[' | b'{') => return self.opening(opener == b'['),
            b']' => Directive::CloseBox,
            b'}' => Directive::CloseTag,
            b'?' => Directive::Flush,
            b'\n' => Directive::Newline,
            b'.' => Directive::FlushLine,
            b'@' => Directive::At,
            b',' => Directive::Break { written: self.since(start), spaces: 0, offset: 0 },
            b' ' => Directive::Break { written: self.since(start), spaces: 1, offset: 0 },
            b';' => {
                let sizes = self.bracketed(self.position, 2).unwrap_or(vec![1]);
                let (spaces, offset) = (sizes[0], sizes.get(1).copied().unwrap_or(0));
                Directive::Break { written: self.since(start), spaces, offset }
            }
            other => match self.bracketed(self.position - 1, 1) {
                Some(sizes) => Directive::Width { written: self.since(start), columns: sizes[0] },
                None => Directive::Other(other),
            },
        };
        Ok(Piece::Directive(directive))
    }

    fn opening(&mut self, is_box: bool) -> Result<Piece<'t>> {
        let (start, rest) = (self.position, &self.text[self.position..]);
        if rest.starts_with(b"<") {
            self.position += rest.iter().position(|&byte| byte == b'>').map_or(0, |closer| closer + 1);
        }
        Ok(Piece::Opening { is_box, description: self.nested(start, self.position)?, written: self.since(start) })
    }

    /// Reads past the angle brackets at `position`, if they hold from one to `most` integers and only spaces besides.
    fn bracketed(&mut self, position: usize, most: usize) -> Option<Vec<i64>> {
        let (mut inside, mut sizes) = (Self { position, ..*self }, Vec::new());
        inside.eat_any(b"<")?;
        while !inside.eat(b'>') {
            if !inside.eat(b' ') {
                let sign = if inside.eat(b'-') { -1 } else { 1 };
                sizes.push(sign * inside.natural().ok()??);
            }
        }
        (1..=most).contains(&sizes.len()).then(|| {
            *self = inside;
            sizes
        })
    }
}
