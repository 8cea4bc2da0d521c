//! Integer and floating-point literals, and their values.

use super::{Kind, Lexer, Result, is_identifier_byte};
use crate::ast::Constant;

impl Lexer<'_> {
    pub(super) fn number(&mut self) -> Result<Kind> {
        let start = self.at;
        let radix = match self.source[start..] {
            [b'0', b'x' | b'X', digit, ..] if digit.is_ascii_hexdigit() => 16,
            [b'0', b'o' | b'O', b'0'..=b'7', ..] => 8,
            [b'0', b'b' | b'B', b'0' | b'1', ..] => 2,
            _ => 10,
        };
        let digits = if radix == 10 { start } else { start + 2 };
        let whole_end = self.digits_end(digits, radix);
        let end = if radix >= 10 { self.fraction_end(whole_end, radix) } else { whole_end };
        self.at = self.skip(end, is_identifier_byte);

        let text = &self.source[digits..end];
        let checked = |bits, ty| integer(text, radix, bits).ok_or(ty);
        let constant = match (&self.source[end..self.at], end == whole_end) {
            (b"", true) => checked(63, "int").map(Constant::Int),
            (b"l", true) => checked(32, "int32").map(|value| Constant::Int32(value as i32)),
            (b"L", true) => checked(64, "int64").map(Constant::Int64),
            (b"n", true) => checked(64, "nativeint").map(Constant::Nativeint),
            (b"", false) => Ok(Constant::Float(float(text, radix))),
            _ => {
                let literal = String::from_utf8_lossy(&self.source[start..self.at]);
                return self.error(start, self.at, format!("{literal} is neither a number nor a name"));
            }
        };
        let constant = constant.or_else(|ty| {
            let message = format!("This number does not fit in the type {ty}");
            self.error(start, self.at, message)
        })?;
        self.out.constants.push(constant);
        Ok(Kind::Number)
    }

    fn digits_end(&self, start: usize, radix: u32) -> usize {
        self.skip(start, |byte| byte == b'_' || char::from(byte).is_digit(radix))
    }

    /// The end of the fraction and the exponent, where there are any.
    fn fraction_end(&self, mut end: usize, radix: u32) -> usize {
        if self.byte(end) == b'.' {
            end = self.digits_end(end + 1, radix);
        }
        let marker = if radix == 16 { b'p' } else { b'e' };
        let exponent = end + 1 + usize::from(matches!(self.byte(end + 1), b'+' | b'-'));
        if self.byte(end).to_ascii_lowercase() == marker && self.byte(exponent).is_ascii_digit() {
            end = self.digits_end(exponent, 10);
        }
        end
    }
}

/// A decimal literal may reach the magnitude of the least integer; other bases may fill all the bits. Both wrap.
fn integer(digits: &[u8], radix: u32, bits: u32) -> Option<i64> {
    let mut values = digits.iter().filter_map(|digit| char::from(*digit).to_digit(radix));
    let value = values.try_fold(0_u64, |value, digit| value.checked_mul(radix.into())?.checked_add(digit.into()))?;
    let spare = 64 - bits;
    let limit = if radix == 10 { 1 << (bits - 1) } else { u64::MAX >> spare };
    (value <= limit).then_some((value << spare) as i64 >> spare)
}

fn float(text: &[u8], radix: u32) -> f64 {
    let text: String = text.iter().filter(|byte| **byte != b'_').map(|byte| char::from(*byte)).collect();
    if radix == 16 { hexadecimal_float(&text) } else { text.parse().expect("the lexer matched a decimal number") }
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
