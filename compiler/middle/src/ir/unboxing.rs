//! The signature of a closure's second entry.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::closed::REGISTER_ARGUMENTS;
use super::{Number, Repr};

/// Which of a function's arguments, and whether its result, travel as numbers without their boxes.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Unboxing {
    arity: u8,
    /// A digit for each argument and, last, for the result: a position in [`KINDS`].
    digits: u16,
}

const KINDS: [Option<Number>; 5] =
    [None, Some(Number::Float), Some(Number::Int32), Some(Number::Int64), Some(Number::Nativeint)];

/// So many leave a register for the closure.
const MOST_ARGUMENTS: usize = REGISTER_ARGUMENTS - 1;

impl Unboxing {
    /// Unboxes all the numbers, if there are any.
    pub fn of(arguments: &[Repr], result: Repr) -> Option<Self> {
        let digit = |repr| KINDS.iter().position(|kind| kind.map(Repr::Boxed) == Some(repr)).unwrap_or(0);
        let all = (arguments.len() <= MOST_ARGUMENTS).then_some(arguments)?.iter().chain([&result]);
        let digits = all.fold(0, |digits, &repr| digits * KINDS.len() + digit(repr));
        (digits != 0).then_some(Self { arity: arguments.len() as u8, digits: digits as u16 })
    }

    pub fn arity(self) -> u8 {
        self.arity
    }

    /// Tells it from the others of its arity, and is not 0.
    pub fn code(self) -> u16 {
        self.digits
    }

    fn kind_from_end(self, position: u8) -> Option<Number> {
        KINDS[usize::from(self.digits) / KINDS.len().pow(position.into()) % KINDS.len()]
    }

    pub fn result(self) -> Option<Number> {
        self.kind_from_end(0)
    }
}

/// `Float -> _ -> Float`.
impl fmt::Debug for Unboxing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let show = |position| self.kind_from_end(position).map_or("_".to_owned(), |number| format!("{number:?}"));
        f.write_str(&(0..=self.arity).rev().map(show).collect::<Vec<_>>().join(" -> "))
    }
}
