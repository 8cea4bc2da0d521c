//! What the flags, sizes and letter of a `%` conversion mean, and which of them go together.

use super::parse::Piece;
use crate::types::Predefined;

pub const INTEGERS: &[u8] = b"diuxXo";
const FLOATS: &[u8] = b"feEgGFhH";
const WORDS: &[u8] = b"sSbB";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Size {
    Absent,
    Written(i64),
    /// `*`
    Argument,
}

impl Size {
    pub fn is_argument(self) -> bool {
        self == Self::Argument
    }
}

/// `%[_][flags][width][.precision][l|n|L]letter`, as it is written.
pub struct Spec {
    pub skipped: bool,
    pub flags: Vec<u8>,
    pub width: Size,
    /// The precision has a minus sign.
    pub is_negative: bool,
    pub precision: Size,
    /// The type that an `l`, `n` or `L` before an integer's letter selects.
    pub integer: Predefined,
    pub letter: u8,
}

/// A conversion without what it ignores.
pub struct Conversion<'t> {
    /// `%_`: scanned and dropped.
    pub skipped: bool,
    pub width: Width,
    pub precision: Size,
    pub subject: Subject<'t>,
}

#[derive(Clone, Copy)]
pub struct Width {
    pub size: Size,
    pub side: Side,
}

pub enum Subject<'t> {
    Char,
    QuotedChar,
    /// `%0c`
    NextChar,
    String,
    QuotedString,
    Bool,
    Integer(Predefined, IntegerStyle),
    Float(Sign, FloatStyle),
    Counter(Counter),
    Printer,
    Action,
    Reader,
    /// One bit for each character.
    Set([u8; 32]),
    Format(Vec<Piece<'t>>),
    Substitution(Vec<Piece<'t>>),
}

/// In the order of `padty`.
#[derive(Clone, Copy)]
pub enum Side {
    Left,
    Right,
    Zeros,
}

/// In the order of `int_conv`.
#[derive(Clone, Copy)]
pub enum IntegerStyle {
    D,
    PlusD,
    SpaceD,
    I,
    PlusI,
    SpaceI,
    Hex,
    PrefixedHex,
    UpperHex,
    PrefixedUpperHex,
    Octal,
    PrefixedOctal,
    Unsigned,
    GroupedD,
    GroupedI,
    GroupedUnsigned,
}

/// In the order of `float_flag_conv`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    Nothing,
    Plus,
    Space,
}

/// In the order of `float_kind_conv`.
#[derive(Clone, Copy)]
pub enum FloatStyle {
    Fixed,
    Exponent,
    UpperExponent,
    Shortest,
    UpperShortest,
    Literal,
    Hex,
    UpperHex,
    HexLiteral,
}

/// In the order of `counter`.
#[derive(Clone, Copy)]
pub enum Counter {
    Lines,
    Characters,
    Tokens,
}

impl Spec {
    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    fn is(&self, letters: &[u8]) -> bool {
        letters.contains(&self.letter)
    }

    /// The one size of a string or a boolean. A precision stands for a missing width.
    fn only_size(&self) -> Size {
        if self.width == Size::Absent { self.precision } else { self.width }
    }

    /// What has no meaning for the conversion, if anything.
    pub fn misfit(&self, strict: bool) -> Option<&'static str> {
        let &Self { skipped, width, precision, letter, .. } = self;
        let (is, has) = (|letters: &[u8]| self.is(letters), |flag| self.has(flag));
        let (is_number, is_signed) = (is(INTEGERS) || is(FLOATS), is(b"di") || is(FLOATS));
        let takes_width = is_number || is(WORDS) || is(b"c[({");
        let only_limits = is(b"c[({") || skipped;
        let never = [
            (skipped && is(b"at"), "'_'"),
            (width.is_argument() && takes_width && only_limits, "'*'"),
            (skipped && (precision.is_argument() && is(FLOATS) || self.only_size().is_argument() && is(WORDS)), "'*'"),
        ];
        let when_strict = [
            (skipped && is(b"%@!,"), "'_'"),
            (width != Size::Absent && !takes_width, "a width"),
            (letter == b'c' && matches!(width, Size::Written(1..)), "a width other than 0"),
            (precision != Size::Absent && (!is_number || skipped && is(INTEGERS)), "a precision"),
            (has(b'-') && only_limits, "'-'"),
            (has(b'0') && (!is_number || skipped || precision != Size::Absent && is(INTEGERS)), "'0'"),
            (has(b'+') && (skipped || !is_signed || has(b' ')), "'+'"),
            (has(b' ') && !is_signed, "' '"),
            (has(b'#') && !is_number, "'#'"),
            (has(b'#') && is(b"di") && (has(b'+') || has(b' ')), "'#' with a sign"),
        ];
        never.iter().chain(when_strict.iter().filter(|_| strict)).find(|rule| rule.0).map(|rule| rule.1)
    }

    /// The subject of a conversion that ends with its letter.
    pub fn subject(&self) -> Option<Subject<'static>> {
        let float = |style| Subject::Float(self.sign(), style);
        Some(match self.letter {
            b'c' if self.width == Size::Written(0) => Subject::NextChar,
            b'c' => Subject::Char,
            b'C' => Subject::QuotedChar,
            b's' => Subject::String,
            b'S' => Subject::QuotedString,
            b'b' | b'B' => Subject::Bool,
            b'a' => Subject::Printer,
            b't' => Subject::Action,
            b'r' => Subject::Reader,
            b'l' => Subject::Counter(Counter::Lines),
            b'n' => Subject::Counter(Counter::Characters),
            b'L' | b'N' => Subject::Counter(Counter::Tokens),
            b'f' => float(FloatStyle::Fixed),
            b'e' => float(FloatStyle::Exponent),
            b'E' => float(FloatStyle::UpperExponent),
            b'g' => float(FloatStyle::Shortest),
            b'G' => float(FloatStyle::UpperShortest),
            b'h' => float(FloatStyle::Hex),
            b'H' => float(FloatStyle::UpperHex),
            b'F' => float(if self.has(b'#') { FloatStyle::HexLiteral } else { FloatStyle::Literal }),
            _ => Subject::Integer(self.integer, self.integer_style()?),
        })
    }

    fn sign(&self) -> Sign {
        match (self.has(b'+'), self.has(b' ')) {
            (true, _) => Sign::Plus,
            (false, true) => Sign::Space,
            (false, false) => Sign::Nothing,
        }
    }

    fn integer_style(&self) -> Option<IntegerStyle> {
        use IntegerStyle::*;
        Some(match (self.letter, self.sign(), self.has(b'#')) {
            (b'd', Sign::Plus, _) => PlusD,
            (b'd', Sign::Space, _) => SpaceD,
            (b'd', _, true) => GroupedD,
            (b'd', _, false) => D,
            (b'i', Sign::Plus, _) => PlusI,
            (b'i', Sign::Space, _) => SpaceI,
            (b'i', _, true) => GroupedI,
            (b'i', _, false) => I,
            (b'u', Sign::Nothing, true) => GroupedUnsigned,
            (b'u', ..) => Unsigned,
            (b'x', _, true) => PrefixedHex,
            (b'x', _, false) => Hex,
            (b'X', _, true) => PrefixedUpperHex,
            (b'X', _, false) => UpperHex,
            (b'o', _, true) => PrefixedOctal,
            (b'o', _, false) => Octal,
            _ => return None,
        })
    }

    /// Keeps the sizes that mean something to `subject`.
    pub fn conversion<'t>(&self, subject: Subject<'t>) -> Conversion<'t> {
        let aligned = |is_left| if is_left { Side::Left } else { Side::Right };
        let (size, side, precision) = match subject {
            Subject::String | Subject::QuotedString | Subject::Bool => {
                let is_left = self.has(b'-') || self.width == Size::Absent && self.is_negative;
                (self.only_size(), aligned(is_left), Size::Absent)
            }
            Subject::Integer(..) | Subject::Float(..) => {
                let fills = self.has(b'0') && !self.has(b'-') && (self.precision == Size::Absent || self.is(FLOATS));
                (self.width, if fills { Side::Zeros } else { aligned(self.has(b'-')) }, self.precision)
            }
            Subject::Set(_) | Subject::Format(_) | Subject::Substitution(_) => (self.width, Side::Right, Size::Absent),
            _ => (Size::Absent, Side::Right, Size::Absent),
        };
        Conversion { skipped: self.skipped, width: Width { size, side }, precision, subject }
    }
}
