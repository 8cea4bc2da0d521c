//! The primitives on integers, words and floats.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I16, I32, I64};
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Type, Value};
use pannier_middle::ir::{Access, Atom, Comparison, FloatOp, IntOp, Primitive, ShadowOp, Width};
use pannier_runtime::layout::symbol;

use super::calls;
use super::clif::Clif;
use super::frame::{Frame, Held};
use crate::machine::Amendment;

/// Emits a primitive, unless it is one that touches memory.
pub fn compute(frame: &mut Frame, primitive: Primitive, operands: &[Atom]) -> Option<Held> {
    let test = |value| Held::Test { value, negated: false };
    Some(match primitive {
        Primitive::Int(op) => integer(frame, op, operands[0], operands[1]),
        Primitive::Word(op, width) => Held::Plain(word(frame, op, width, operands[0], operands[1])),
        Primitive::IntCompare(comparison) | Primitive::WordCompare(comparison) => {
            let [a, b] = comparable(frame, operands);
            test(frame.clif.ins().icmp(int_condition(comparison), a, b))
        }
        Primitive::IntOrder | Primitive::WordOrder => {
            let [a, b] = comparable(frame, operands);
            let signs = [IntCC::SignedGreaterThan, IntCC::SignedLessThan].map(|cc| frame.clif.ins().icmp(cc, a, b));
            let order = frame.clif.ins().isub(signs[0], signs[1]);
            Held::Untagged(frame.clif.ins().sextend(I64, order))
        }
        Primitive::Not => match frame.held(operands[0]) {
            Held::Test { value, negated } => Held::Test { value, negated: !negated },
            Held::Untagged(value) | Held::Doubled(value) => test(frame.clif.ins().icmp_imm_s(IntCC::Equal, value, 0)),
            held => {
                let value = frame.plain(held);
                test(frame.clif.ins().icmp_imm_s(IntCC::Equal, value, 1))
            }
        },
        Primitive::Select => {
            let [yes, no] = [frame.value(operands[1]), frame.value(operands[2])];
            let (test, negated) = frame.test(operands[0]);
            let [yes, no] = if negated { [no, yes] } else { [yes, no] };
            Held::Plain(frame.clif.ins().select(test, yes, no))
        }
        Primitive::IsInt => {
            let value = frame.value(operands[0]);
            Held::Untagged(frame.clif.ins().band_imm_u(value, 1))
        }
        Primitive::SwapBytes(access) => swap_bytes(frame, access, operands[0]),
        Primitive::UntagInt => Held::Plain(frame.untagged(operands[0])),
        Primitive::Opaque | Primitive::Shadow(ShadowOp::Make | ShadowOp::Get, _) => frame.held(operands[0]),
        Primitive::FloatCompare(comparison) => {
            let [a, b] = [frame.value(operands[0]), frame.value(operands[1])];
            test(frame.clif.ins().fcmp(float_condition(comparison), a, b))
        }
        Primitive::FloatOrder => {
            let [a, b] = [frame.value(operands[0]), frame.value(operands[1])];
            Held::Untagged(float_order(&mut frame.clif, a, b))
        }
        Primitive::Float(op) => {
            let [a, b] = [frame.value(operands[0]), frame.value(operands[1])];
            // Only the second operand can be read from memory. The order tells only between two NaNs.
            let is_number = matches!(operands[0], Atom::Float(bits) if !f64::from_bits(bits).is_nan());
            let [a, b] = if is_number && matches!(op, FloatOp::Add | FloatOp::Mul) { [b, a] } else { [a, b] };
            let ins = frame.clif.ins();
            Held::Plain(match op {
                FloatOp::Add => ins.fadd(a, b),
                FloatOp::Sub => ins.fsub(a, b),
                FloatOp::Mul => ins.fmul(a, b),
                FloatOp::Div => ins.fdiv(a, b),
            })
        }
        _ => Held::Plain(unary(primitive)?(frame.value(operands[0]), frame)),
    })
}

fn unary(primitive: Primitive) -> Option<fn(Value, &mut Frame) -> Value> {
    Some(match primitive {
        Primitive::TagInt => |x, frame| frame.tag(x),
        Primitive::Extend32 => |x, frame| extend32(&mut frame.clif, x),
        Primitive::FloatNegate => |x, frame| frame.clif.ins().fneg(x),
        Primitive::FloatAbs => |x, frame| frame.clif.ins().fabs(x),
        Primitive::FloatSqrt => |x, frame| frame.clif.ins().sqrt(x),
        Primitive::WordToFloat => |x, frame| frame.clif.ins().fcvt_from_sint(F64, x),
        Primitive::FloatToWord => |x, frame| truncate(&mut frame.clif, I64, x),
        Primitive::FloatToInt32 => |x, frame| {
            let narrow = truncate(&mut frame.clif, I32, x);
            frame.clif.ins().sextend(I64, narrow)
        },
        Primitive::FloatToBits => |x, frame| frame.clif.ins().bitcast(I64, MemFlagsData::new(), x),
        Primitive::BitsToFloat => |x, frame| frame.clif.ins().bitcast(F64, MemFlagsData::new(), x),
        _ => return None,
    })
}

fn int_condition(comparison: Comparison) -> IntCC {
    match comparison {
        Comparison::Equal => IntCC::Equal,
        Comparison::NotEqual => IntCC::NotEqual,
        Comparison::Less => IntCC::SignedLessThan,
        Comparison::LessEqual => IntCC::SignedLessThanOrEqual,
        Comparison::Greater => IntCC::SignedGreaterThan,
        Comparison::GreaterEqual => IntCC::SignedGreaterThanOrEqual,
    }
}

fn float_condition(comparison: Comparison) -> FloatCC {
    match comparison {
        Comparison::Equal => FloatCC::Equal,
        Comparison::NotEqual => FloatCC::NotEqual,
        Comparison::Less => FloatCC::LessThan,
        Comparison::LessEqual => FloatCC::LessThanOrEqual,
        Comparison::Greater => FloatCC::GreaterThan,
        Comparison::GreaterEqual => FloatCC::GreaterThanOrEqual,
    }
}

/// Two operands in one form. Tagging keeps order, so either will do.
pub fn comparable(frame: &mut Frame, operands: &[Atom]) -> [Value; 2] {
    let untagged = operands.iter().all(|&operand| frame.is_untagged(operand));
    [operands[0], operands[1]].map(|operand| if untagged { frame.untagged(operand) } else { frame.value(operand) })
}

/// With `a` and `b` tagged, as `2a + 1` and `2b + 1`.
fn integer(frame: &mut Frame, op: IntOp, a: Atom, b: Atom) -> Held {
    let commutes = matches!(op, IntOp::Add | IntOp::Mul | IntOp::And | IntOp::Or | IntOp::Xor);
    let (a, b) = if commutes && matches!(a, Atom::Int(_)) { (b, a) } else { (a, b) };
    if matches!(op, IntOp::Div | IntOp::Rem) {
        return integer_division(frame, op, a, b);
    }
    if op == IntOp::And && frame.is_untagged(a) && frame.is_untagged(b) {
        let [a, b] = [frame.untagged(a), frame.untagged(b)];
        return Held::Untagged(frame.clif.ins().band(a, b));
    }
    if matches!(op, IntOp::And | IntOp::Or | IntOp::Xor) {
        return bitwise(frame, op, a, b);
    }
    if let Atom::Int(n) = b
        && let Some(result) = integer_with_constant(frame, op, a, n)
    {
        return result;
    }
    if matches!(op, IntOp::Add | IntOp::Sub) && frame.is_untagged(a) && frame.is_untagged(b) {
        let [a, b] = [frame.untagged(a), frame.untagged(b)];
        let result = machine_operation(&mut frame.clif, op, a, b);
        return Held::Doubled(frame.clif.ins().iadd(result, result));
    }
    let (a, b) = if op == IntOp::Add && frame.lacks_tag(a) { (b, a) } else { (a, b) };
    let (a, b, finish): (_, _, fn(&mut Clif, Value) -> Held) = match op {
        IntOp::Add | IntOp::Sub if frame.lacks_tag(b) => (frame.value(a), frame.doubled(b), |_, x| Held::Plain(x)),
        IntOp::Add => (frame.value(a), frame.value(b), |clif, x| Held::Plain(clif.ins().iadd_imm_s(x, -1))),
        IntOp::Sub => (frame.value(a), frame.value(b), |_, x| Held::Doubled(x)),
        IntOp::Mul | IntOp::ShiftLeft => (frame.doubled(a), frame.untagged(b), |_, x| Held::Doubled(x)),
        _ => (with_any_tag(frame, a).0, frame.untagged(b), |_, x| Held::Loose(x)),
    };
    let result = machine_operation(&mut frame.clif, op, a, b);
    finish(&mut frame.clif, result)
}

/// Twice an integer plus whatever tag costs least, and that tag if it is known.
fn with_any_tag(frame: &mut Frame, operand: Atom) -> (Value, Option<bool>) {
    match frame.held(operand) {
        Held::Plain(value) => (value, Some(true)),
        Held::Loose(value) => (value, None),
        _ => (frame.doubled(operand), Some(false)),
    }
}

/// These treat the tag as any other bit, so it is put right only where a use needs that.
fn bitwise(frame: &mut Frame, op: IntOp, a: Atom, b: Atom) -> Held {
    let (a, tag_of_a) = with_any_tag(frame, a);
    let (b, tag_of_b) = match b {
        // A constant takes the tag that gives the result a known one, and 1 if it can.
        Atom::Int(n) => {
            let tag = tag_of_a.map_or(op != IntOp::And, |tag| op != IntOp::Xor || !tag);
            (frame.clif.word(n << 1 | i64::from(tag)), Some(tag))
        }
        _ => with_any_tag(frame, b),
    };
    let result = machine_operation(&mut frame.clif, op, a, b);
    let tag = match (op, tag_of_a, tag_of_b) {
        (IntOp::Xor, Some(a), Some(b)) => Some(a != b),
        (IntOp::Or, Some(true), _) | (IntOp::Or, _, Some(true)) => Some(true),
        (IntOp::And, Some(false), _) | (IntOp::And, _, Some(false)) => Some(false),
        (_, a, b) => a.filter(|_| a == b),
    };
    match tag {
        Some(true) => Held::Plain(result),
        Some(false) => Held::Doubled(result),
        None => Held::Loose(result),
    }
}

/// The operations in which a constant `n` absorbs the correction of the tag.
fn integer_with_constant(frame: &mut Frame, op: IntOp, a: Atom, n: i64) -> Option<Held> {
    let (op, n) = match op {
        IntOp::Add | IntOp::Mul => (op, n),
        IntOp::Sub => (IntOp::Add, n.wrapping_neg()),
        _ => return None,
    };
    let lacks_tag = frame.lacks_tag(a);
    let a = if lacks_tag { frame.doubled(a) } else { frame.value(a) };
    let clif = &mut frame.clif;
    let tag = i64::from(lacks_tag);
    Some(match op {
        IntOp::Add => Held::Plain(clif.add_constant(a, n << 1 | tag)),
        _ => {
            let product = multiply(clif, a, n);
            if lacks_tag {
                Held::Doubled(product)
            } else {
                Held::Plain(clif.ins().iadd_imm_s(product, 1i64.wrapping_sub(n)))
            }
        }
    })
}

fn multiply(clif: &mut Clif, a: Value, n: i64) -> Value {
    if n.count_ones() == 1 {
        clif.ins().ishl_imm_u(a, i64::from(n.trailing_zeros()))
    } else {
        clif.ins().imul_imm_s(a, n)
    }
}

fn machine_operation(clif: &mut Clif, op: IntOp, a: Value, b: Value) -> Value {
    let ins = clif.ins();
    match op {
        IntOp::Add => ins.iadd(a, b),
        IntOp::Sub => ins.isub(a, b),
        IntOp::Mul => ins.imul(a, b),
        IntOp::Div => ins.sdiv(a, b),
        IntOp::Rem => ins.srem(a, b),
        IntOp::And => ins.band(a, b),
        IntOp::Or => ins.bor(a, b),
        IntOp::Xor => ins.bxor(a, b),
        IntOp::ShiftLeft => ins.ishl(a, b),
        IntOp::ShiftRight => ins.sshr(a, b),
        IntOp::ShiftRightUnsigned => ins.ushr(a, b),
    }
}

fn integer_division(frame: &mut Frame, op: IntOp, a: Atom, b: Atom) -> Held {
    if let Atom::Int(divisor @ 3..) = b
        && divisor.count_ones() > 1
    {
        let (doubled, (multiplier, shift)) = (frame.doubled(a), short_reciprocal(divisor));
        let clif = &mut frame.clif;
        let (multiplier, sign) = (clif.word(multiplier), clif.ins().sshr_imm_u(doubled, 63));
        let high = clif.ins().smulhi(doubled, multiplier);
        let floor = clif.ins().sshr_imm_u(high, shift);
        let quotient = clif.ins().isub(floor, sign);
        if op == IntOp::Div {
            return Held::Untagged(quotient);
        }
        let multiple = clif.ins().imul_imm_s(quotient, 2 * divisor);
        return Held::Doubled(clif.ins().isub(doubled, multiple));
    }
    let a = frame.untagged(a);
    if let Atom::Int(divisor @ 2..) = b {
        return Held::Untagged(divide_by_constant(&mut frame.clif, op, a, divisor));
    }
    let b = frame.untagged(b);
    calls::check(frame, b, symbol::RAISE_DIVISION);
    // 63-bit operands cannot overflow the machine's division, but `min_int / -1` needs the wrapping of a tag.
    let result = machine_operation(&mut frame.clif, op, a, b);
    if op == IntOp::Rem { Held::Untagged(result) } else { Held::Plain(frame.tag(result)) }
}

fn word(frame: &mut Frame, op: IntOp, width: Width, a: Atom, b: Atom) -> Value {
    let mut a = frame.value(a);
    let result = match (op, b) {
        (IntOp::Div | IntOp::Rem, Atom::Word(divisor @ 2..)) => divide_by_constant(&mut frame.clif, op, a, divisor),
        (IntOp::Div | IntOp::Rem, _) => {
            let b = frame.value(b);
            calls::check(frame, b, symbol::RAISE_DIVISION);
            // The machine traps on the least word over -1, so that case is the negation over 1.
            let clif = &mut frame.clif;
            let is_minus_one = clif.ins().icmp_imm_s(IntCC::Equal, b, -1);
            let [a, b] = [a, b].map(|operand| {
                let negated = clif.ins().ineg(operand);
                clif.ins().select(is_minus_one, negated, operand)
            });
            machine_operation(clif, op, a, b)
        }
        (IntOp::Mul, Atom::Word(n)) => multiply(&mut frame.clif, a, n),
        _ => {
            if (op, width) == (IntOp::ShiftRightUnsigned, Width::Bits32) {
                let low = frame.clif.ins().ireduce(I32, a);
                a = frame.clif.ins().uextend(I64, low);
            }
            let b = frame.value(b);
            machine_operation(&mut frame.clif, op, a, b)
        }
    };
    let keeps_sign_extension = matches!(op, IntOp::And | IntOp::Or | IntOp::Xor | IntOp::ShiftRight | IntOp::Rem);
    if width == Width::Bits32 && !keeps_sign_extension { extend32(&mut frame.clif, result) } else { result }
}

/// For a divisor of 2 or more that is not a power of two: the multiplier, less 2^64, and the shift with which
/// Granlund and Montgomery divide signed words.
fn reciprocal(divisor: i64) -> (i64, i64) {
    let bits = divisor.ilog2() + 1;
    (((1u128 << (63 + bits)) / divisor as u128 + 1) as i64, i64::from(bits - 1))
}

/// The same for twice an `int`, which has a bit less. This multiplier fits in a signed word, so nothing is added.
fn short_reciprocal(divisor: i64) -> (i64, i64) {
    let bits = divisor.ilog2() + 1;
    (((1u128 << (62 + bits)) / divisor as u128 + 1) as i64, i64::from(bits - 1))
}

fn divide_by_constant(clif: &mut Clif, op: IntOp, a: Value, divisor: i64) -> Value {
    let sign = clif.ins().sshr_imm_u(a, 63);
    let quotient = if divisor.count_ones() == 1 {
        let shift = i64::from(divisor.trailing_zeros());
        let towards_zero = clif.ins().ushr_imm_u(if shift == 1 { a } else { sign }, 64 - shift);
        let adjusted = clif.ins().iadd(a, towards_zero);
        clif.ins().sshr_imm_u(adjusted, shift)
    } else {
        let (multiplier, shift) = reciprocal(divisor);
        let multiplier = clif.word(multiplier);
        let high = clif.ins().smulhi(a, multiplier);
        let scaled = clif.ins().iadd(high, a);
        let floor = clif.ins().sshr_imm_u(scaled, shift);
        clif.ins().isub(floor, sign)
    };
    if op == IntOp::Div {
        return quotient;
    }
    let multiple = multiply(clif, quotient, divisor);
    clif.ins().isub(a, multiple)
}

fn extend32(clif: &mut Clif, word: Value) -> Value {
    let low = clif.ins().ireduce(I32, word);
    clif.ins().sextend(I64, low)
}

fn swap_bytes(frame: &mut Frame, access: Access, operand: Atom) -> Held {
    let mut swapped = |ty, value: fn(&mut Frame, Atom) -> Value| {
        let value = value(frame, operand);
        let narrow = if ty == I64 { value } else { frame.clif.ins().ireduce(ty, value) };
        frame.clif.ins().bswap(narrow)
    };
    match access {
        Access::Bits8 => frame.held(operand),
        Access::Bits16 => {
            let swapped = swapped(I16, |frame, operand| frame.untagged(operand));
            Held::Untagged(frame.clif.ins().uextend(I64, swapped))
        }
        Access::Bits32 => {
            let swapped = swapped(I32, |frame, operand| frame.value(operand));
            Held::Plain(frame.clif.ins().sextend(I64, swapped))
        }
        Access::Bits64 => Held::Plain(swapped(I64, |frame, operand| frame.value(operand))),
    }
}

/// `(a > b) - (a < b) + (a is a number) - (b is a number)`.
fn float_order(clif: &mut Clif, a: Value, b: Value) -> Value {
    let tests =
        [(FloatCC::GreaterThan, a, b), (FloatCC::LessThan, a, b), (FloatCC::Ordered, a, a), (FloatCC::Ordered, b, b)];
    let [above, below, a_is_number, b_is_number] = tests.map(|(condition, x, y)| clif.ins().fcmp(condition, x, y));
    let [numbers, nans] = [clif.ins().isub(above, below), clif.ins().isub(a_is_number, b_is_number)];
    let order = clif.ins().iadd(numbers, nans);
    clif.ins().sextend(I64, order)
}

/// As the processor converts for ocamlopt, also when the float is a NaN or out of range.
fn truncate(clif: &mut Clif, ty: Type, x: Value) -> Value {
    let convert = |clif: &mut Clif| clif.ins().fcvt_to_sint_sat(ty, x);
    if clif.machine.conversions_saturate { convert(clif) } else { clif.amended(Amendment::PlainConversion, convert) }
}

#[cfg(test)]
mod tests {
    use super::{reciprocal, short_reciprocal};

    #[test]
    fn short_reciprocals_divide_every_int_exactly() {
        let (least, most) = (i64::MIN / 2, i64::MAX / 2);
        for divisor in [3, 5, 6, 7, 10, 641, 1_000_000_007, (1 << 32) + 1, (1 << 61) + 1, most] {
            let (multiplier, shift) = short_reciprocal(divisor);
            let near = [0, divisor, -divisor, most / divisor * divisor, least / divisor * divisor, least, most];
            for a in near.into_iter().flat_map(|n| [n - 1, n, n + 1]).filter(|a| (least..=most).contains(a)) {
                let high = ((i128::from(2 * a) * i128::from(multiplier)) >> 64) as i64;
                assert_eq!((high >> shift) - (a >> 63), a / divisor, "{a} / {divisor}");
            }
        }
    }

    #[test]
    fn reciprocals_divide_exactly() {
        for divisor in [3, 5, 6, 7, 10, 641, 1_000_000_007, (1 << 32) + 1, (1 << 62) - 1, i64::MAX] {
            let (multiplier, shift) = reciprocal(divisor);
            let near =
                [0, divisor, -divisor, i64::MAX / divisor * divisor, i64::MIN / divisor * divisor, i64::MIN, i64::MAX];
            for a in near.into_iter().flat_map(|n| [n.saturating_sub(1), n, n.saturating_add(1)]) {
                let high = ((i128::from(a) * i128::from(multiplier)) >> 64) as i64;
                assert_eq!((high.wrapping_add(a) >> shift) - (a >> 63), a / divisor, "{a} / {divisor}");
            }
        }
    }
}
