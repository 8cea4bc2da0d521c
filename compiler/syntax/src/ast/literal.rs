//! Literals as they are spelled, and their values.

use std::sync::Arc;

use pannier_base::{Diagnostic, Name, Span};

#[derive(Clone, Debug)]
pub struct Literal {
    pub kind: LiteralKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum LiteralKind {
    Integer(Number),
    Float(Number),
    Char(u8),
    String(Text),
}

/// `-0x1F` and `L`. A rewriter may give a meaning to any suffix and to a number of any size.
#[derive(Clone, Debug)]
pub struct Number {
    pub spelling: Arc<str>,
    pub suffix: Option<u8>,
}

#[derive(Clone, Debug)]
pub struct Text {
    pub bytes: Arc<[u8]>,
    /// What lies between the quotes.
    pub span: Span,
    /// The `id` of `{id|...|id}`.
    pub delimiter: Option<Name>,
}

/// The value of a literal.
#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    /// Within 63 bits.
    Int(i64),
    Int32(i32),
    Int64(i64),
    Nativeint(i64),
    Float(f64),
    Char(u8),
    String(Arc<[u8]>),
}

impl Literal {
    /// The bytes of a string.
    pub fn string(&self) -> Option<&[u8]> {
        if let LiteralKind::String(text) = &self.kind { Some(&text.bytes) } else { None }
    }

    pub fn value(&self) -> Result<Constant, Diagnostic> {
        let error = |message| Diagnostic::error(self.span, message);
        let checked = |number: &Number, bits, ty| {
            integer(&number.spelling, bits).ok_or_else(|| error(format!("This number does not fit in the type {ty}")))
        };
        match &self.kind {
            LiteralKind::Char(byte) => Ok(Constant::Char(*byte)),
            LiteralKind::String(text) => Ok(Constant::String(text.bytes.clone())),
            LiteralKind::Integer(it @ Number { suffix: None, .. }) => checked(it, 63, "int").map(Constant::Int),
            LiteralKind::Integer(it @ Number { suffix: Some(b'l'), .. }) => {
                checked(it, 32, "int32").map(|value| Constant::Int32(value as i32))
            }
            LiteralKind::Integer(it @ Number { suffix: Some(b'L'), .. }) => {
                checked(it, 64, "int64").map(Constant::Int64)
            }
            LiteralKind::Integer(it @ Number { suffix: Some(b'n'), .. }) => {
                checked(it, 64, "nativeint").map(Constant::Nativeint)
            }
            LiteralKind::Float(Number { spelling, suffix: None }) => {
                float(spelling).map(Constant::Float).ok_or_else(|| error(format!("{spelling} is not a number")))
            }
            LiteralKind::Integer(Number { spelling, suffix: Some(suffix) })
            | LiteralKind::Float(Number { spelling, suffix: Some(suffix) }) => {
                let suffix = suffix.escape_ascii();
                Err(error(format!("The suffix {suffix} of {spelling}{suffix} has no meaning"))
                    .note("An integer may end in l, L or n. Other suffixes are for ppx rewriters."))
            }
        }
    }
}

impl Number {
    #[must_use]
    pub fn negated(&self) -> Self {
        let spelling = self.spelling.strip_prefix('-').map_or_else(|| format!("-{}", self.spelling), str::to_owned);
        Self { spelling: spelling.into(), suffix: self.suffix }
    }
}

/// Whether a number is negative, its radix, and its digits.
fn parts(spelling: &str) -> (bool, u32, &str) {
    let magnitude = spelling.strip_prefix(['-', '+']).unwrap_or(spelling);
    let radix = match magnitude.as_bytes() {
        [b'0', b'x' | b'X', ..] => 16,
        [b'0', b'o' | b'O', ..] => 8,
        [b'0', b'b' | b'B', ..] => 2,
        _ => 10,
    };
    (spelling.starts_with('-'), radix, if radix == 10 { magnitude } else { &magnitude[2..] })
}

/// A decimal literal may reach the magnitude of the least integer; other bases may fill all the bits. Both wrap.
fn integer(spelling: &str, bits: u32) -> Option<i64> {
    let (negative, radix, digits) = parts(spelling);
    let push = |value: u64, digit: char| value.checked_mul(radix.into())?.checked_add(digit.to_digit(radix)?.into());
    let magnitude = digits.chars().filter(|digit| *digit != '_').try_fold(0, push)?;
    let spare = 64 - bits;
    let limit = if radix == 10 { 1 << (bits - 1) } else { u64::MAX >> spare };
    let value = if negative { magnitude.wrapping_neg() } else { magnitude };
    (magnitude <= limit && !digits.is_empty()).then_some((value << spare) as i64 >> spare)
}

fn float(spelling: &str) -> Option<f64> {
    let (negative, radix, digits) = parts(spelling);
    let digits = digits.replace('_', "");
    let magnitude = if radix == 16 { hexadecimal_float(&digits) } else { digits.parse().ok()? };
    Some(if negative { -magnitude } else { magnitude })
}

/// The double nearest to a literal such as `1.8p3`, with ties to even.
fn hexadecimal_float(text: &str) -> f64 {
    const FAR: i64 = 1 << 40;
    let (digits, power) = text.split_once(['p', 'P']).unwrap_or((text, "0"));
    let mut exponent = power.parse().unwrap_or(if power.starts_with('-') { -FAR } else { FAR }).clamp(-FAR, FAR);
    exponent -= digits.split_once('.').map_or(0, |(_, fraction)| 4 * fraction.len() as i64);

    // Digits past the first sixteen only matter for breaking a tie, so they fold into the lowest bit.
    let mut mantissa = 0_u64;
    for digit in digits.chars().filter_map(|digit| digit.to_digit(16)) {
        if mantissa >> 60 == 0 {
            mantissa = mantissa << 4 | u64::from(digit);
        } else {
            mantissa |= u64::from(digit != 0);
            exponent += 4;
        }
    }
    let magnitude = exponent + i64::from(64 - mantissa.leading_zeros());
    if mantissa == 0 || magnitude < -1074 {
        return 0.0;
    }
    if magnitude > 1024 {
        return f64::INFINITY;
    }
    // The result is `units` times two to the `unit`. A carry out of `units` rightly raises the stored exponent.
    let unit = (magnitude - 53).max(-1074);
    let scaled = u128::from(mantissa) << (64 + exponent - unit);
    let (units, rest) = ((scaled >> 64) as u64, scaled as u64);
    let round_up = rest > 1 << 63 || (rest == 1 << 63 && units & 1 == 1);
    f64::from_bits((((unit + 1074) as u64) << 52) + units + u64::from(round_up))
}
