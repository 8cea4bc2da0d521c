//! The types of format strings: the conversions of `Printf`, `Format` and `Scanf`, read into the six parameters of
//! `format6`. Pretty-printing directives take no argument, so only what follows a `%` matters here.

use pannier_base::{Diagnostic, Span, deep};

use crate::types::{ArgumentLabel, Graph, Predefined, Type};

/// The type of the format `text`. Unless `strict`, flags that mean nothing to their conversion are let through.
pub(super) fn format_type(graph: &Graph, text: &[u8], strict: bool, span: Span) -> Result<Type, Diagnostic> {
    let mut reader = Reader { graph, text, position: 0, strict };
    match reader.holes(None) {
        Ok(holes) => Ok(type_of_holes(graph, &holes)),
        Err(Fault { position, reason }) => {
            let text = text.escape_ascii();
            Err(Diagnostic::error(span, format!("The format \"{text}\" is wrong at byte {position}: {reason}")))
        }
    }
}

/// What a format asks of its user.
#[derive(Clone, Copy)]
enum Hole {
    Value(Type),
    /// `%a`: a printer of this type, then a value.
    Printer(Type),
    /// `%t`
    Action,
    /// `%r`: a reader of this type.
    Reader(Type),
}

fn type_of_holes(graph: &Graph, holes: &[Hole]) -> Type {
    let function = |parameter, result| graph.arrow(ArgumentLabel::None, parameter, result);
    let [channel, printed, after_readers, result] = [(); 4].map(|()| graph.variable());
    let (mut arguments, mut readers) = (result, after_readers);
    for &hole in holes.iter().rev() {
        match hole {
            Hole::Value(ty) => arguments = function(ty, arguments),
            Hole::Printer(ty) => {
                arguments = function(function(channel, function(ty, printed)), function(ty, arguments));
            }
            Hole::Action => arguments = function(function(channel, printed), arguments),
            Hole::Reader(ty) => readers = function(function(channel, ty), readers),
        }
    }
    graph.predefined(Predefined::Format6, &[arguments, channel, printed, readers, after_readers, result])
}

struct Fault {
    position: usize,
    reason: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Size {
    Absent,
    Written(u64),
    /// `*`
    Argument,
}

/// `%[_][flags][width][.precision]letter`
struct Conversion {
    start: usize,
    /// `%_`: scanned and dropped.
    skipped: bool,
    flags: Vec<u8>,
    width: Size,
    precision: Size,
    letter: u8,
    /// The type that an `l`, `n` or `L` before an integer's letter selects.
    integer: Predefined,
}

/// The longest string, and so the greatest width.
const GREATEST_SIZE: u64 = (1 << 57) - 9;

struct Reader<'a> {
    graph: &'a Graph,
    text: &'a [u8],
    position: usize,
    strict: bool,
}

impl Reader<'_> {
    fn fault<T>(&self, reason: impl Into<String>) -> Result<T, Fault> {
        Err(Fault { position: self.position, reason: reason.into() })
    }

    fn peek(&self) -> Option<u8> {
        self.text.get(self.position).copied()
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.position += usize::from(found);
        found
    }

    fn next(&mut self) -> Result<u8, Fault> {
        let Some(byte) = self.peek() else { return self.fault("it ends inside a conversion") };
        self.position += 1;
        Ok(byte)
    }

    /// Reads to the end of the text, or past `%` and `closer`.
    fn holes(&mut self, closer: Option<u8>) -> Result<Vec<Hole>, Fault> {
        let mut holes = Vec::new();
        while self.peek().is_some() {
            if self.next()? != b'%' {
                continue;
            }
            if closer.is_some_and(|closer| self.eat(closer)) {
                return Ok(holes);
            }
            let conversion = self.conversion()?;
            self.check_flags(&conversion)?;
            self.add_holes(&conversion, &mut holes)?;
        }
        match closer {
            Some(closer) => self.fault(format!("a closing \"%{}\" is missing", char::from(closer))),
            None => Ok(holes),
        }
    }

    fn conversion(&mut self) -> Result<Conversion, Fault> {
        let start = self.position - 1;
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
        let mut width = self.size()?;
        if self.strict && flags.contains(&b'-') && (width == Size::Absent || flags.contains(&b'0')) {
            return self.fault("the flag '-' needs a width, and excludes the flag '0'");
        }
        if width == Size::Absent && flags.contains(&b'0') {
            flags.retain(|&flag| flag != b'0');
            width = Size::Written(0);
        }
        let precision = self.precision()?;
        let mut letter = self.next()?;
        let mut integer = Predefined::Int;
        if matches!(letter, b'l' | b'n' | b'L') && self.peek().is_some_and(|next| b"diuxXo".contains(&next)) {
            integer = match letter {
                b'l' => Predefined::Int32,
                b'n' => Predefined::Nativeint,
                _ => Predefined::Int64,
            };
            letter = self.next()?;
        }
        Ok(Conversion { start, skipped, flags, width, precision, letter, integer })
    }

    fn size(&mut self) -> Result<Size, Fault> {
        if self.eat(b'*') {
            return Ok(Size::Argument);
        }
        let mut size = None;
        while let Some(digit @ b'0'..=b'9') = self.peek() {
            size = Some(size.unwrap_or(0) * 10 + u64::from(digit - b'0'));
            if size > Some(GREATEST_SIZE) {
                return self.fault(format!("a size can be at most {GREATEST_SIZE}"));
            }
            self.position += 1;
        }
        Ok(size.map_or(Size::Absent, Size::Written))
    }

    fn precision(&mut self) -> Result<Size, Fault> {
        if !self.eat(b'.') {
            return Ok(Size::Absent);
        }
        if !self.strict && !self.eat(b'+') {
            self.eat(b'-');
        }
        match self.size()? {
            Size::Absent if self.strict => self.fault("a precision must follow the '.'"),
            Size::Absent => Ok(Size::Written(0)),
            size => Ok(size),
        }
    }

    /// Rejects the flags and sizes that have no meaning for the conversion.
    fn check_flags(&self, conversion: &Conversion) -> Result<(), Fault> {
        let &Conversion { start, skipped, ref flags, width, precision, letter, .. } = conversion;
        let among = |letters: &[u8]| letters.contains(&letter);
        let has = |flag| flags.contains(&flag);
        let is_number = among(b"diuxXofeEgGFhH");
        let takes_width = is_number || among(b"sSbBc[({");
        let only_limits = among(b"c[({") || skipped;
        let never = [
            (skipped && among(b"at"), "'_'"),
            (width == Size::Argument && takes_width && only_limits, "'*'"),
            (precision == Size::Argument && skipped && among(b"feEgGFhH"), "'*'"),
        ];
        let when_strict = [
            (skipped && among(b"%@!,"), "'_'"),
            (width != Size::Absent && !takes_width, "a width"),
            (letter == b'c' && matches!(width, Size::Written(1..)), "a width other than 0"),
            (precision != Size::Absent && (!is_number || skipped && among(b"diuxXo")), "a precision"),
            (has(b'-') && only_limits, "'-'"),
            (has(b'0') && (!is_number || skipped || precision != Size::Absent && among(b"diuxXo")), "'0'"),
            (has(b'+') && (skipped || !among(b"difeEgGFhH") || has(b' ')), "'+'"),
            (has(b' ') && (skipped || !among(b"difeEgGFhH")), "' '"),
            (has(b'#') && !is_number, "'#'"),
            (has(b'#') && among(b"di") && (has(b'+') || has(b' ')), "'#' with a sign"),
        ];
        match never.iter().chain(when_strict.iter().filter(|_| self.strict)).find(|rule| rule.0) {
            Some((_, what)) => {
                let written = self.text[start..self.position].escape_ascii();
                Err(Fault { position: start, reason: format!("{what} is not allowed in \"{written}\"") })
            }
            None => Ok(()),
        }
    }

    fn add_holes(&mut self, conversion: &Conversion, holes: &mut Vec<Hole>) -> Result<(), Fault> {
        let graph = self.graph;
        let simple = |predefined| graph.predefined(predefined, &[]);
        let starred = |size| usize::from(size == Size::Argument);
        let (width, precision) = (starred(conversion.width), starred(conversion.precision));
        // A string or a boolean has one size. Where a precision is let through, it stands for a missing width.
        let one_size = if conversion.width == Size::Absent { precision } else { width };
        let mut substituted = Vec::new();
        let (sizes, hole) = match conversion.letter {
            b'%' | b'@' | b'!' | b',' => return Ok(()),
            b'd' | b'i' | b'u' | b'x' | b'X' | b'o' => (width + precision, Hole::Value(simple(conversion.integer))),
            b'f' | b'e' | b'E' | b'g' | b'G' | b'F' | b'h' | b'H' => {
                (width + precision, Hole::Value(simple(Predefined::Float)))
            }
            b's' | b'S' => (one_size, Hole::Value(simple(Predefined::String))),
            b'b' | b'B' => (one_size, Hole::Value(simple(Predefined::Bool))),
            b'c' | b'C' => (0, Hole::Value(simple(Predefined::Char))),
            b'l' | b'n' | b'L' | b'N' => (0, Hole::Value(simple(Predefined::Int))),
            b'a' => (0, Hole::Printer(graph.variable())),
            b't' => (0, Hole::Action),
            b'r' => {
                let read = graph.variable();
                holes.push(Hole::Reader(read));
                (0, Hole::Value(read))
            }
            b'[' => {
                self.character_set()?;
                (0, Hole::Value(simple(Predefined::String)))
            }
            b'{' => (0, Hole::Value(type_of_holes(graph, &deep(|| self.holes(Some(b'}')))?))),
            b'(' => {
                substituted = deep(|| self.holes(Some(b')')))?;
                (0, Hole::Value(type_of_holes(graph, &substituted)))
            }
            other => {
                let reason = format!("there is no conversion \"%{}\"", other.escape_ascii());
                return Err(Fault { position: self.position - 1, reason });
            }
        };
        if !conversion.skipped {
            holes.extend((0..sizes).map(|_| Hole::Value(simple(Predefined::Int))));
            holes.push(hole);
        }
        holes.append(&mut substituted);
        Ok(())
    }

    /// Reads past the `]` of `%[...]`. The first character of the set may be a `]`.
    fn character_set(&mut self) -> Result<(), Fault> {
        self.eat(b'^');
        let mut character = self.next()?;
        loop {
            let escaped = character != b'%' || self.eat(b'%') || self.eat(b'@');
            if !escaped && !matches!(self.peek(), Some(b']' | b'-') | None) {
                return self.fault("in a set of characters, a % is written %%");
            }
            character = self.next()?;
            if character == b']' {
                return Ok(());
            }
        }
    }
}
