//! Floats: the mathematical library in boxed and unboxed forms, and conversion to and from text.

use std::ffi::{c_char, c_int};
use std::num::FpCategory;
use std::ptr;

use super::integers::{int32, int64, printed, snprintf};
use crate::value::Value;
use crate::{alloc, fail, roots};

/// Binds a function of C's library, and exports it on boxed floats and, if it has a second name, on unboxed ones.
macro_rules! mathematics {
    ($($function:ident $parameters:tt = $boxed:ident $($unboxed:ident)?;)*) => {$(
        mathematics!(@boxed $function $parameters $boxed);
        $(mathematics!(@unboxed $function $parameters $unboxed);)?
    )*};
    (@boxed $function:ident ($($x:ident),*) $name:ident) => {
        unsafe extern "C" {
            safe fn $function($($x: f64),*) -> f64;
        }

        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($x: Value),*) -> Value {
            alloc::float($function($($x.as_float()),*))
        }
    };
    (@unboxed $function:ident ($($x:ident),*) $name:ident) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($x: f64),*) -> f64 {
            $function($($x),*)
        }
    };
}

mathematics! {
    acos(x) = caml_acos_float;
    asin(x) = caml_asin_float;
    atan(x) = caml_atan_float;
    ceil(x) = caml_ceil_float;
    cos(x) = caml_cos_float;
    cosh(x) = caml_cosh_float;
    exp(x) = caml_exp_float;
    floor(x) = caml_floor_float;
    log(x) = caml_log_float;
    log10(x) = caml_log10_float;
    sin(x) = caml_sin_float;
    sinh(x) = caml_sinh_float;
    sqrt(x) = caml_sqrt_float;
    tan(x) = caml_tan_float;
    tanh(x) = caml_tanh_float;
    acosh(x) = caml_acosh_float caml_acosh;
    asinh(x) = caml_asinh_float caml_asinh;
    atanh(x) = caml_atanh_float caml_atanh;
    cbrt(x) = caml_cbrt_float caml_cbrt;
    erf(x) = caml_erf_float caml_erf;
    erfc(x) = caml_erfc_float caml_erfc;
    exp2(x) = caml_exp2_float caml_exp2;
    expm1(x) = caml_expm1_float caml_expm1;
    log1p(x) = caml_log1p_float caml_log1p;
    log2(x) = caml_log2_float caml_log2;
    round(x) = caml_round_float caml_round;
    trunc(x) = caml_trunc_float caml_trunc;
    atan2(y, x) = caml_atan2_float;
    fmod(x, y) = caml_fmod_float;
    pow(x, y) = caml_power_float;
    copysign(x, y) = caml_copysign_float caml_copysign;
    hypot(x, y) = caml_hypot_float caml_hypot;
    nextafter(x, y) = caml_nextafter_float caml_nextafter;
    fma(x, y, z) = caml_fma_float caml_fma;
}

unsafe extern "C" {
    safe fn frexp(x: f64, exponent: &mut c_int) -> f64;
    safe fn ldexp(x: f64, exponent: c_int) -> f64;
    safe fn modf(x: f64, whole: &mut f64) -> f64;
    fn strtod(text: *const c_char, end: &mut *const c_char) -> f64;
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_frexp_float(x: Value) -> Value {
    let mut exponent = 0;
    let fraction = alloc::float(frexp(x.as_float(), &mut exponent));
    alloc::tuple([fraction, Value::int(exponent as isize)])
}

#[unsafe(no_mangle)]
extern "C" fn caml_ldexp_float_unboxed(x: f64, exponent: isize) -> f64 {
    ldexp(x, exponent as c_int)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ldexp_float(x: Value, exponent: Value) -> Value {
    alloc::float(caml_ldexp_float_unboxed(x.as_float(), exponent.as_int()))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_modf_float(x: Value) -> Value {
    let mut whole = 0.0;
    let mut fraction = [alloc::float(modf(x.as_float(), &mut whole))];
    let whole = roots::protect(&mut fraction, || alloc::float(whole));
    alloc::tuple([fraction[0], whole])
}

#[unsafe(no_mangle)]
extern "C" fn caml_classify_float_unboxed(x: f64) -> Value {
    Value::int(match x.classify() {
        FpCategory::Normal => 0,
        FpCategory::Subnormal => 1,
        FpCategory::Zero => 2,
        FpCategory::Infinite => 3,
        FpCategory::Nan => 4,
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_classify_float(x: Value) -> Value {
    caml_classify_float_unboxed(x.as_float())
}

#[unsafe(no_mangle)]
extern "C" fn caml_signbit(x: f64) -> Value {
    Value::bool(x.is_sign_negative())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_signbit_float(x: Value) -> Value {
    caml_signbit(x.as_float())
}

/// The order of `compare`, in which a NaN equals itself and is least.
pub fn total_order(a: f64, b: f64) -> std::cmp::Ordering {
    a.partial_cmp(&b).unwrap_or_else(|| b.is_nan().cmp(&a.is_nan()))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_float_compare(a: Value, b: Value) -> Value {
    Value::int(total_order(a.as_float(), b.as_float()) as isize)
}

macro_rules! encodings {
    ($($boxed:ident, $unboxed:ident = $unbox:path => |$x:ident: $from:ty| -> $to:ty $body:block => $box:path;)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $unboxed($x: $from) -> $to $body

        #[unsafe(no_mangle)]
        unsafe extern "C" fn $boxed(argument: Value) -> Value {
            $box($unboxed($unbox(argument)))
        }
    )*};
}

encodings! {
    caml_int32_bits_of_float, caml_int32_bits_of_float_unboxed =
        Value::as_float => |x: f64| -> i32 { (x as f32).to_bits() as i32 } => int32::new;
    caml_int32_float_of_bits, caml_int32_float_of_bits_unboxed =
        int32::get => |bits: i32| -> f64 { f32::from_bits(bits as u32).into() } => alloc::float;
    caml_int64_bits_of_float, caml_int64_bits_of_float_unboxed =
        Value::as_float => |x: f64| -> i64 { x.to_bits() as i64 } => int64::new;
    caml_int64_float_of_bits, caml_int64_float_of_bits_unboxed =
        int64::get => |bits: i64| -> f64 { f64::from_bits(bits as u64) } => alloc::float;
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_format_float(directive: Value, x: Value) -> Value {
    // SAFETY: the directive takes one `double`, by the crate's contract, and nothing moves until printing is over.
    printed(|buffer, size| unsafe { snprintf(buffer, size, directive.as_c_string(), x.as_float()) })
}

/// A negative `precision` asks for every digit. `sign` is what precedes a positive number, or `-` for nothing.
#[unsafe(no_mangle)]
unsafe extern "C" fn caml_hexstring_of_float(x: Value, precision: Value, sign: Value) -> Value {
    let (x, precision) = (x.as_float(), precision.as_int() as c_int);
    let sign = match sign.as_int() as u8 {
        _ if x.is_sign_negative() => c"-",
        b'+' => c"+",
        b' ' => c" ",
        _ => c"",
    };
    if !x.is_finite() {
        return alloc::string([sign.to_bytes(), if x.is_nan() { b"nan" } else { b"infinity" }].concat());
    }
    // SAFETY: the arguments match the directive.
    printed(|buffer, size| unsafe { snprintf(buffer, size, c"%s%.*a".as_ptr(), sign.as_ptr(), precision, x.abs()) })
}

fn parse(text: &[u8]) -> Option<f64> {
    // Rust reads plain decimals as `strtod` does, and faster.
    let decimal = str::from_utf8(text).ok().filter(|text| text.ends_with(|last: char| last.is_ascii_digit()));
    if let Some(x) = decimal.and_then(|text| text.parse().ok()) {
        return Some(x);
    }
    let digits: Vec<u8> = text.iter().copied().filter(|&byte| byte != b'_').chain([0]).collect();
    let mut end = ptr::null();
    // SAFETY: the text ends with a zero.
    let x = unsafe { strtod(digits.as_ptr().cast(), &mut end) };
    (digits.len() > 1 && ptr::eq(end.cast(), &digits[digits.len() - 1])).then_some(x)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_float_of_string(text: Value) -> Value {
    alloc::float(parse(text.bytes()).unwrap_or_else(|| fail::failure("float_of_string")))
}
