//! Arithmetic on constants, with the results that the machine would give.

use std::cmp::Ordering;

use crate::ir::{Atom, Comparison, FloatOp, IntOp, Primitive, Width};

/// The result of an arithmetic primitive, if its operands decide it.
pub(super) fn evaluate(primitive: Primitive, operands: &[Atom]) -> Option<Atom> {
    use Atom::{Float, Int, Word};
    let float = f64::from_bits;
    Some(match (primitive, operands) {
        (Primitive::Int(op), &[Int(a), Int(b)]) => Int(integer(op, a, b, 63)?),
        (Primitive::Int(op), &[a, Int(b)]) if is_neutral(op, b) => a,
        (Primitive::Int(IntOp::Add), &[Int(0), b]) | (Primitive::Int(IntOp::Mul), &[Int(1), b]) => b,
        (Primitive::Word(op, Width::Bits32), &[Word(a), Word(b)]) => Word(integer(op, a, b, 32)?),
        (Primitive::Word(op, Width::Bits64), &[Word(a), Word(b)]) => Word(integer(op, a, b, 64)?),
        (Primitive::IntCompare(test) | Primitive::WordCompare(test), &[Int(a), Int(b)] | &[Word(a), Word(b)]) => {
            Atom::bool(holds(test, Some(a.cmp(&b))))
        }
        (Primitive::IntOrder | Primitive::WordOrder, &[Int(a), Int(b)] | &[Word(a), Word(b)]) => Int(a.cmp(&b) as i64),
        (Primitive::Not, &[Int(a)]) => Atom::bool(a == 0),
        (Primitive::Extend32, &[Word(a)]) => Word(wrap(a, 32)),
        (Primitive::TagInt, &[Word(a)]) => Int(wrap(a, 63)),
        (Primitive::UntagInt, &[Int(a)]) => Word(a),
        (Primitive::WordToFloat, &[Word(a)]) => Atom::float(a as f64),
        (Primitive::FloatToBits, &[Float(a)]) => Word(a as i64),
        (Primitive::BitsToFloat, &[Word(a)]) => Float(a as u64),
        (Primitive::FloatNegate, &[Float(a)]) => Atom::float(-float(a)),
        (Primitive::FloatAbs, &[Float(a)]) => Atom::float(float(a).abs()),
        (Primitive::FloatCompare(test), &[Float(a), Float(b)]) => {
            Atom::bool(holds(test, float(a).partial_cmp(&float(b))))
        }
        (Primitive::Float(op), &[Float(a), Float(b)]) => {
            let (a, b) = (float(a), float(b));
            let result = match op {
                FloatOp::Add => a + b,
                FloatOp::Sub => a - b,
                FloatOp::Mul => a * b,
                FloatOp::Div => a / b,
            };
            // The sign and payload of a NaN are the target's to choose.
            Atom::float(Some(result).filter(|result| !result.is_nan())?)
        }
        (Primitive::CheckBound, &[Int(index), Int(length)]) if (0..length).contains(&index) => Atom::UNIT,
        _ => return None,
    })
}

fn is_neutral(op: IntOp, right: i64) -> bool {
    match op {
        IntOp::Mul | IntOp::Div => right == 1,
        IntOp::And => right == -1,
        IntOp::Rem => false,
        _ => right == 0,
    }
}

/// Sign-extends the low `bits` bits.
fn wrap(value: i64, bits: u32) -> i64 {
    value << (64 - bits) >> (64 - bits)
}

/// `None` where the operation raises, or shifts by a count for which the result is unspecified.
fn integer(op: IntOp, a: i64, b: i64, bits: u32) -> Option<i64> {
    let divisor = Some(b).filter(|&b| b != 0);
    let count = u32::try_from(b).ok().filter(|&count| count < bits);
    let result = match op {
        IntOp::Add => a.wrapping_add(b),
        IntOp::Sub => a.wrapping_sub(b),
        IntOp::Mul => a.wrapping_mul(b),
        IntOp::Div => a.wrapping_div(divisor?),
        IntOp::Rem => a.wrapping_rem(divisor?),
        IntOp::And => a & b,
        IntOp::Or => a | b,
        IntOp::Xor => a ^ b,
        IntOp::ShiftLeft => a << count?,
        IntOp::ShiftRight => a >> count?,
        IntOp::ShiftRightUnsigned => ((a as u64 & (u64::MAX >> (64 - bits))) >> count?) as i64,
    };
    Some(wrap(result, bits))
}

fn holds(test: Comparison, order: Option<Ordering>) -> bool {
    match test {
        Comparison::Equal => order.is_some_and(Ordering::is_eq),
        Comparison::NotEqual => order.is_none_or(Ordering::is_ne),
        Comparison::Less => order.is_some_and(Ordering::is_lt),
        Comparison::LessEqual => order.is_some_and(Ordering::is_le),
        Comparison::Greater => order.is_some_and(Ordering::is_gt),
        Comparison::GreaterEqual => order.is_some_and(Ordering::is_ge),
    }
}

/// That of a power of two. Multiplying by it rounds just as dividing does.
pub(super) fn exact_reciprocal(x: f64) -> Option<f64> {
    let has_no_fraction = x.to_bits().trailing_zeros() >= f64::MANTISSA_DIGITS - 1;
    Some(x.recip()).filter(|reciprocal| has_no_fraction && reciprocal.is_normal())
}

#[cfg(test)]
mod tests {
    use super::*;

    const MAX_INT: i64 = (1 << 62) - 1;

    fn int(op: IntOp, a: i64, b: i64) -> Option<Atom> {
        evaluate(Primitive::Int(op), &[Atom::Int(a), Atom::Int(b)])
    }

    #[test]
    fn integers_have_63_bits() {
        assert_eq!(int(IntOp::Add, MAX_INT, 1), Some(Atom::Int(-MAX_INT - 1)));
        assert_eq!(int(IntOp::ShiftRightUnsigned, -1, 1), Some(Atom::Int(MAX_INT)));
        assert_eq!(int(IntOp::Div, -MAX_INT - 1, -1), Some(Atom::Int(-MAX_INT - 1)));
    }

    #[test]
    fn what_raises_or_is_unspecified_is_left_to_run() {
        assert_eq!(int(IntOp::Rem, 1, 0), None);
        assert_eq!(int(IntOp::ShiftLeft, 1, 64), None);
        assert_eq!(evaluate(Primitive::Float(FloatOp::Div), &[Atom::float(0.), Atom::float(0.)]), None);
    }

    #[test]
    fn only_a_power_of_two_has_an_exact_reciprocal() {
        assert_eq!([2., -0.25, 1.].map(exact_reciprocal), [0.5, -4., 1.].map(Some));
        let others = [3., 0.1, 0., -0., f64::INFINITY, f64::NAN, 2f64.powi(1023), f64::from_bits(1)];
        assert_eq!(others.map(exact_reciprocal), [None; 8]);
    }

    #[test]
    fn an_int32_stays_sign_extended() {
        let shift = Primitive::Word(IntOp::ShiftRightUnsigned, Width::Bits32);
        assert_eq!(evaluate(shift, &[Atom::Word(-1), Atom::Word(0)]), Some(Atom::Word(-1)));
        assert_eq!(evaluate(shift, &[Atom::Word(-1), Atom::Word(1)]), Some(Atom::Word(i32::MAX.into())));
    }
}
