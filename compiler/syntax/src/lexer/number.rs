//! Integer and floating-point literals.

use super::{Fault, Kind, Lexer, Result, is_identifier_byte};
use crate::ast::{LiteralKind, Number};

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

        let suffix = match self.source[end..self.at] {
            [] => None,
            [suffix @ (b'g'..=b'z' | b'G'..=b'Z')] => Some(suffix),
            _ => {
                let literal = String::from_utf8_lossy(&self.source[start..self.at]);
                return self.error(Fault::Literal, start, self.at, format!("{literal} is neither a number nor a name"));
            }
        };
        let number = Number { spelling: String::from_utf8_lossy(&self.source[start..end]).into(), suffix };
        self.out.literals.push(if end == whole_end {
            LiteralKind::Integer(number)
        } else {
            LiteralKind::Float(number)
        });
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
