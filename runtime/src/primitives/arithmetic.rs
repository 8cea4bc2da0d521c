//! Operations on numbers that generated code does in line, for `external`s that name their C functions.

use super::floats::total_order;
use super::integers::{int32, int64, nativeint};
use crate::c_interface::export;
use crate::value::Value;
use crate::{alloc, fail};

/// Exports functions as `caml_KIND_NAME`.
macro_rules! prefixed {
    ($kind:ident: $(fn $name:ident $parameters:tt -> $result:ty $body:block)*) => {
        const _: () = {$(
            #[unsafe(export_name = concat!("caml_", stringify!($kind), "_", stringify!($name)))]
            unsafe extern "C" fn $name $parameters -> $result $body
        )*};
    };
}

macro_rules! boxed_integers {
    ($($kind:ident: $signed:ty, $unsigned:ty;)*) => {$(
        const _: () = {
            use $kind::{get, new};

            unsafe fn divisor(boxed: Value) -> $signed {
                if get(boxed) == 0 { fail::division_by_zero() } else { get(boxed) }
            }

            prefixed! { $kind:
                fn neg(a: Value) -> Value { new(get(a).wrapping_neg()) }
                fn add(a: Value, b: Value) -> Value { new(get(a).wrapping_add(get(b))) }
                fn sub(a: Value, b: Value) -> Value { new(get(a).wrapping_sub(get(b))) }
                fn mul(a: Value, b: Value) -> Value { new(get(a).wrapping_mul(get(b))) }
                fn div(a: Value, b: Value) -> Value { new(get(a).wrapping_div(divisor(b))) }
                fn and(a: Value, b: Value) -> Value { new(get(a) & get(b)) }
                fn or(a: Value, b: Value) -> Value { new(get(a) | get(b)) }
                fn xor(a: Value, b: Value) -> Value { new(get(a) ^ get(b)) }
                fn shift_left(a: Value, n: Value) -> Value { new(get(a).wrapping_shl(n.as_int() as u32)) }
                fn shift_right(a: Value, n: Value) -> Value { new(get(a).wrapping_shr(n.as_int() as u32)) }
                fn shift_right_unsigned(a: Value, n: Value) -> Value {
                    new((get(a) as $unsigned).wrapping_shr(n.as_int() as u32) as $signed)
                }
                fn of_int(n: Value) -> Value { new(n.as_int() as $signed) }
                fn to_int(a: Value) -> Value { Value::int(get(a) as isize) }
                fn bswap(a: Value) -> Value { new(get(a).swap_bytes()) }
                fn direct_bswap(n: $signed) -> $signed { n.swap_bytes() }
                fn compare_unboxed(a: $signed, b: $signed) -> isize { a.cmp(&b) as isize }
            }

            #[unsafe(export_name = concat!("caml_", stringify!($kind), "_mod"))]
            unsafe extern "C" fn remainder(a: Value, b: Value) -> Value {
                new(get(a).wrapping_rem(divisor(b)))
            }
        };
    )*};
}

boxed_integers! {
    int32: i32, u32;
    int64: i64, u64;
    nativeint: isize, usize;
}

export! {
    fn caml_int64_of_int32(n: Value) -> Value { int64::new(int32::get(n).into()) }
    fn caml_int64_to_int32(n: Value) -> Value { int32::new(int64::get(n) as i32) }
    fn caml_int64_of_nativeint(n: Value) -> Value { int64::new(nativeint::get(n) as i64) }
    fn caml_int64_to_nativeint(n: Value) -> Value { nativeint::new(int64::get(n) as isize) }
    fn caml_nativeint_of_int32(n: Value) -> Value { nativeint::new(int32::get(n) as isize) }
    fn caml_nativeint_to_int32(n: Value) -> Value { int32::new(nativeint::get(n) as i32) }
    fn caml_bswap16(n: Value) -> Value { Value::int(caml_bswap16_direct(n.as_int())) }
    fn caml_bswap16_direct(n: isize) -> isize { (n as u16).swap_bytes() as isize }

    fn caml_neg_float(x: Value) -> Value { alloc::float(-x.as_float()) }
    fn caml_abs_float(x: Value) -> Value { alloc::float(x.as_float().abs()) }
    fn caml_add_float(x: Value, y: Value) -> Value { alloc::float(x.as_float() + y.as_float()) }
    fn caml_sub_float(x: Value, y: Value) -> Value { alloc::float(x.as_float() - y.as_float()) }
    fn caml_mul_float(x: Value, y: Value) -> Value { alloc::float(x.as_float() * y.as_float()) }
    fn caml_div_float(x: Value, y: Value) -> Value { alloc::float(x.as_float() / y.as_float()) }
    fn caml_eq_float(x: Value, y: Value) -> Value { Value::bool(x.as_float() == y.as_float()) }
    fn caml_neq_float(x: Value, y: Value) -> Value { Value::bool(x.as_float() != y.as_float()) }
    fn caml_lt_float(x: Value, y: Value) -> Value { Value::bool(x.as_float() < y.as_float()) }
    fn caml_le_float(x: Value, y: Value) -> Value { Value::bool(x.as_float() <= y.as_float()) }
    fn caml_gt_float(x: Value, y: Value) -> Value { Value::bool(x.as_float() > y.as_float()) }
    fn caml_ge_float(x: Value, y: Value) -> Value { Value::bool(x.as_float() >= y.as_float()) }
    fn caml_float_compare_unboxed(x: f64, y: f64) -> isize { total_order(x, y) as isize }
    fn caml_float_of_int(n: Value) -> Value { alloc::float(n.as_int() as f64) }
    fn caml_int_of_float(x: Value) -> Value { Value::int(nativeint::of_float_unboxed(x.as_float())) }
}
