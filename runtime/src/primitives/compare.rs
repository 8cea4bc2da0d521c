//! Structural comparison.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::ffi::c_int;

use super::{floats, strings};
use crate::fail;
use crate::layout::tag;
use crate::state::state;
use crate::value::Value;

/// Under a `TOTAL` order a NaN equals itself. Otherwise it makes the two values unordered, which is `None`.
///
/// It recurs on every field but the last, so only the depth of a value costs stack, and not the length of a list.
unsafe fn order<const TOTAL: bool>(mut a: Value, mut b: Value) -> Option<Ordering> {
    loop {
        if TOTAL && a == b {
            return Some(Equal);
        }
        if a.is_int() && b.is_int() {
            return Some(a.as_int().cmp(&b.as_int()));
        }
        if a.is_block() && b.is_block() && a.tag() == tag::STRING && b.tag() == tag::STRING {
            return Some(strings::order(a, b));
        }
        if a.is_int() || b.is_int() || a.tag() != b.tag() || a.tag() >= tag::FORCING {
            match (forwarded(a), forwarded(b)) {
                (None, None) => return order_specially::<TOTAL>(a, b),
                (next_a, next_b) => (a, b) = (next_a.unwrap_or(a), next_b.unwrap_or(b)),
            }
            continue;
        }
        let size = a.size();
        if size != b.size() || size == 0 {
            return Some(size.cmp(&b.size()));
        }
        for index in 0..size - 1 {
            match order_field::<TOTAL>(a.field(index), b.field(index)) {
                Some(Equal) => {}
                decided => return decided,
            }
        }
        (a, b) = (a.field(size - 1), b.field(size - 1));
    }
}

#[inline(always)]
unsafe fn order_field<const TOTAL: bool>(a: Value, b: Value) -> Option<Ordering> {
    if a.is_int() && b.is_int() { Some((a.0 as isize).cmp(&(b.0 as isize))) } else { order::<TOTAL>(a, b) }
}

/// The result of a lazy value that has been computed.
pub unsafe fn forwarded(value: Value) -> Option<Value> {
    (value.is_block() && value.changing_tag() == tag::FORWARD).then(|| value.field(0))
}

/// Orders two values, at least one a block, that are not plain blocks of one tag.
unsafe fn order_specially<const TOTAL: bool>(a: Value, b: Value) -> Option<Ordering> {
    if a.is_int() || b.is_int() {
        let block = if a.is_int() { b } else { a };
        let with_integer = (block.tag() == tag::CUSTOM).then(|| block.custom_operations().compare_ext).flatten();
        return with_integer.map_or(Some(if a.is_int() { Less } else { Greater }), |f| order_by::<TOTAL>(f, a, b));
    }
    let order_floats = |index| {
        let (x, y) = (a.float_field(index), b.float_field(index));
        if TOTAL { Some(floats::total_order(x, y)) } else { x.partial_cmp(&y) }
    };
    match a.tag() {
        kind if kind != b.tag() => Some(kind.cmp(&b.tag())),
        tag::DOUBLE => order_floats(0),
        tag::DOUBLE_ARRAY if a.size() != b.size() => Some(a.size().cmp(&b.size())),
        tag::DOUBLE_ARRAY => {
            let unequal = (0..a.size()).filter(|&index| a.float_field(index) != b.float_field(index));
            unequal.map(order_floats).find(|&order| order != Some(Equal)).unwrap_or(Some(Equal))
        }
        tag::OBJECT => Some(a.field(1).as_int().cmp(&b.field(1).as_int())),
        tag::CUSTOM => order_custom::<TOTAL>(a, b),
        tag::ABSTRACT => fail::invalid_argument("compare: abstract value"),
        tag::CONTINUATION => fail::invalid_argument("compare: continuation value"),
        // A lazy value that has not been computed holds a function.
        _ => fail::invalid_argument("compare: functional value"),
    }
}

unsafe fn order_custom<const TOTAL: bool>(a: Value, b: Value) -> Option<Ordering> {
    let (of_a, of_b) = (a.custom_operations(), b.custom_operations());
    if !std::ptr::eq(of_a, of_b) && of_a.identifier() != of_b.identifier() {
        return Some(of_a.identifier().cmp(of_b.identifier()));
    }
    order_by::<TOTAL>(of_a.compare.unwrap_or_else(|| fail::invalid_argument("compare: abstract value")), a, b)
}

unsafe fn order_by<const TOTAL: bool>(
    compare: unsafe extern "C" fn(Value, Value) -> c_int,
    a: Value,
    b: Value,
) -> Option<Ordering> {
    state().met_nan.set(0);
    let order = compare(a, b).cmp(&0);
    (TOTAL || state().met_nan.get() == 0).then_some(order)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_compare(a: Value, b: Value) -> Value {
    Value::int(order_field::<true>(a, b).map_or(0, |order| order as isize))
}

macro_rules! predicates {
    ($($name:ident = $holds:pat,)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name(a: Value, b: Value) -> Value {
            Value::bool(matches!(order_field::<false>(a, b), $holds))
        }
    )*};
}

predicates! {
    caml_equal = Some(Equal),
    caml_notequal = Some(Less | Greater) | None,
    caml_lessthan = Some(Less),
    caml_lessequal = Some(Less | Equal),
    caml_greaterthan = Some(Greater),
    caml_greaterequal = Some(Greater | Equal),
}
