//! What code and data refer to, and the linker's name for it.

use std::borrow::Cow;

use pannier_middle::ir::{Arity, Atom, Number, Symbol, Unboxing};
use pannier_runtime::layout::{closure, symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Referent<S = Symbol> {
    /// A function's code, a static block or a slot.
    Item(S),
    /// The static closure of a function.
    Closure(S),
    /// Something in the runtime or in foreign code.
    Foreign(&'static str),
    /// The runtime's application of any closure to this many arguments.
    Apply(usize),
    /// The contents of the word at this offset in the thread's record.
    State(usize),
}

impl<S> Referent<S> {
    pub fn map<T>(self, rename: impl FnOnce(S) -> T) -> Referent<T> {
        match self {
            Self::Item(symbol) => Referent::Item(rename(symbol)),
            Self::Closure(code) => Referent::Closure(rename(code)),
            Self::Foreign(name) => Referent::Foreign(name),
            Self::Apply(count) => Referent::Apply(count),
            Self::State(offset) => Referent::State(offset),
        }
    }
}

impl Referent {
    pub fn symbol(self) -> Option<Symbol> {
        if let Self::Item(symbol) | Self::Closure(symbol) = self { Some(symbol) } else { None }
    }

    pub fn name(self) -> Cow<'static, str> {
        match self {
            Self::Item(symbol) => symbol.as_str().into(),
            Self::Closure(code) => format!("{}$closure", code.as_str()).into(),
            Self::Foreign(name) => name.into(),
            Self::State(_) => symbol::STATE.into(),
            Self::Apply(count) => format!("{}{count}", symbol::APPLY).into(),
        }
    }
}

/// A word that is known at link time.
#[derive(Clone, Copy, PartialEq)]
pub enum Constant {
    Bits(u64),
    Address(Referent),
}

impl Constant {
    pub fn of(atom: Atom) -> Option<Self> {
        Some(match atom {
            Atom::Int(n) => Self::Bits(tagged(n) as u64),
            Atom::Word(n) => Self::Bits(n as u64),
            Atom::Float(bits) => Self::Bits(bits),
            Atom::Data(symbol) => Self::Address(Referent::Item(symbol)),
            Atom::Closure(code) => Self::Address(Referent::Closure(code)),
            Atom::Var(_) | Atom::Slot(_) => return None,
        })
    }
}

pub fn tagged(n: i64) -> i64 {
    n << 1 | 1
}

/// The arity as a closure's info word holds it.
fn signed(arity: Arity) -> i8 {
    let byte = |count| i8::try_from(count).expect("the middle end splits a function of more parameters");
    match arity {
        Arity::Curried(count) => byte(count),
        Arity::Tupled(count) => -byte(count),
    }
}

/// The fields of a closure before its captures.
pub fn code_words(arity: Arity) -> usize {
    closure::code_words(signed(arity))
}

/// Those fields, for a closure whose first `unscanned` captures are not values.
pub fn closure_start(
    code: Symbol,
    arity: Arity,
    unboxing: Option<Unboxing>,
    unscanned: usize,
) -> impl Iterator<Item = Constant> {
    let unary = match arity {
        Arity::Curried(1) => Referent::Item(code),
        Arity::Curried(_) => Referent::Apply(1),
        Arity::Tupled(_) => Referent::Foreign(symbol::APPLY_TUPLE),
    };
    let info = closure::info(signed(arity), code_words(arity) + unscanned);
    let info = closure::with_second_entry(info, unboxing.map_or(0, Unboxing::code));
    [Constant::Address(unary), Constant::Bits(info as u64), Constant::Address(Referent::Item(code))]
        .into_iter()
        .take(code_words(arity))
}

/// The first field of a boxed integer, which is a custom block. A boxed float has none.
pub fn custom_operations(number: Number) -> Option<Referent> {
    match number {
        Number::Float => None,
        Number::Int32 => Some(Referent::Foreign("caml_int32_ops")),
        Number::Int64 => Some(Referent::Foreign("caml_int64_ops")),
        Number::Nativeint => Some(Referent::Foreign("caml_nativeint_ops")),
    }
}
