//! Versions, in the order that opam takes from Debian.

use std::cmp::Ordering;
use std::fmt;

use serde::{Deserialize, Serialize};

/// Two spellings may be one version, as `1.0` and `1.00` are.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Version(String);

impl Version {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether opam would accept it. It is then safe in a file's name.
    pub fn is_valid(&self) -> bool {
        !self.0.is_empty() && self.0.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_+.~".contains(letter))
    }

    /// The release that this is a dune port of, if it is spelled like one: `1.14` for `1.14+dune2`.
    pub fn ported(&self) -> Option<Self> {
        self.0.split_once("+dune").map(|(original, _)| original.into())
    }
}

/// Compares what precedes the last `-`, and then what follows it.
pub fn compare(left: &str, right: &str) -> Ordering {
    let (left, right) = (left.rsplit_once('-').unwrap_or((left, "")), right.rsplit_once('-').unwrap_or((right, "")));
    compare_part(left.0.as_bytes(), right.0.as_bytes())
        .then_with(|| compare_part(left.1.as_bytes(), right.1.as_bytes()))
}

/// Compares runs of other characters and runs of digits, in turn.
fn compare_part(mut left: &[u8], mut right: &[u8]) -> Ordering {
    fn take<'a>(text: &mut &'a [u8], belongs: fn(&u8) -> bool) -> &'a [u8] {
        let (run, rest) = text.split_at(text.iter().take_while(|&byte| belongs(byte)).count());
        *text = rest;
        run
    }
    fn word(text: &mut &[u8]) -> impl Iterator<Item = i32> {
        let weight = |&byte: &u8| match byte {
            b'~' => -1,
            _ if byte.is_ascii_alphabetic() => i32::from(byte),
            _ => i32::from(byte) + 256,
        };
        // The end of a run sorts after a tilde, and before everything else.
        take(text, |byte| !byte.is_ascii_digit()).iter().map(weight).chain([0])
    }
    fn number<'a>(text: &mut &'a [u8]) -> (usize, &'a [u8]) {
        take(text, |&byte| byte == b'0');
        let digits = take(text, u8::is_ascii_digit);
        (digits.len(), digits)
    }
    let mut order = Ordering::Equal;
    while order.is_eq() && !(left.is_empty() && right.is_empty()) {
        order = word(&mut left).cmp(word(&mut right));
        order = order.then(number(&mut left).cmp(&number(&mut right)));
    }
    order
}

impl Ord for Version {
    fn cmp(&self, other: &Self) -> Ordering {
        compare(&self.0, &other.0)
    }
}

impl PartialOrd for Version {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Version {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Version {}

impl From<&str> for Version {
    fn from(text: &str) -> Self {
        Self(text.to_owned())
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_ordered_as_opam_orders_them() {
        let rising = "~~ ~ 0.1 1.0~beta 1.0~beta2 1.0~beta10 1.0 1.0-1 1.0-2 1.0a 1.0+dune 1.0.1 1.9 1.10 \
            99999999999999999999 dev v0.9.0 v0.17.0";
        let rising: Vec<_> = rising.split(' ').collect();
        for (one, left) in rising.iter().enumerate() {
            for (other, right) in rising.iter().enumerate() {
                assert_eq!(compare(left, right), one.cmp(&other), "{left} and {right}");
            }
        }
        assert_eq!(Version::from("1.00"), Version::from("1.0"));
    }
}
