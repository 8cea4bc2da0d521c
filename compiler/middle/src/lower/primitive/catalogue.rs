//! What each primitive's name means, and how many arguments it takes.

use super::location::Location;
use crate::ir::{Access, ArrayKind, AtomicOp, BlockKind, Comparison, FloatOp, IntOp, Number, Primitive, Trace, Width};

#[derive(Clone, Copy)]
pub enum Operation {
    Identity,
    Constant(i64),
    /// One instruction, whose words are boxed as this number.
    Instruction(Primitive, Number),
    /// An integer operation whose second operand is this constant.
    WithConstant(IntOp, i64),
    Negate,
    Boxed(Number, BoxedOp),
    /// Adds to the content of a reference.
    Step(i64),
    /// Polymorphic, unless the type says better. Nothing stands for `compare`.
    Compare(Option<Comparison>),
    SetField(u32),
    /// The kind of array, if the name fixes it.
    Element(Direction, Bounds, Option<ArrayKind>),
    Bytes(Direction, Bounds, Access),
    Perform,
    Apply {
        function: usize,
    },
    Raise(Trace),
    Force,
    Location(Location),
    /// A function of the runtime.
    Runtime(&'static str),
    BigarrayElement(Direction, Bounds),
    /// Several bytes of a bigarray of bytes.
    BigarrayBytes(Direction, Bounds, Access),
    Unsupported(&'static str),
}

#[derive(Clone, Copy)]
pub enum BoxedOp {
    Arithmetic(IntOp),
    Negate,
    OfInt,
    ToInt,
    OfFloat,
    ToFloat,
    /// From this other boxed integer.
    From(Number),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Get,
    Set,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bounds {
    Checked,
    Unchecked,
}

type Entry = Option<(Operation, usize)>;

pub fn width(number: Number) -> Width {
    if number == Number::Int32 { Width::Bits32 } else { Width::Bits64 }
}

fn instruction(primitive: Primitive, arity: usize) -> Entry {
    Some((Operation::Instruction(primitive, Number::Int64), arity))
}

/// The primitive `%name`.
pub fn builtin(name: &str) -> Entry {
    let families: [fn(&str) -> Entry; 7] = [general, arithmetic, comparison, indexing, boxed_integer, bigarray, system];
    families.into_iter().find_map(|family| family(name))
}

fn general(name: &str) -> Entry {
    use crate::ir::Mutability::Mutable;
    Some(match name {
        "identity" | "bytes_to_string" | "bytes_of_string" => (Operation::Identity, 1),
        "ignore" => (Operation::Constant(0), 1),
        "opaque" => return instruction(Primitive::Opaque, 1),
        "apply" => (Operation::Apply { function: 0 }, 2),
        "revapply" => (Operation::Apply { function: 1 }, 2),
        "raise" => (Operation::Raise(Trace::Start), 1),
        "reraise" => (Operation::Raise(Trace::Continue), 1),
        "raise_notrace" => (Operation::Raise(Trace::Keep), 1),
        "raise_with_backtrace" => (Operation::Raise(Trace::Continue), 2),
        "lazy_force" => (Operation::Force, 1),
        "field0" => return instruction(Primitive::Field(0, Mutable), 1),
        "field1" => return instruction(Primitive::Field(1, Mutable), 1),
        "setfield0" => (Operation::SetField(0), 2),
        "setfield1" => (Operation::SetField(1), 2),
        "makeblock" => return instruction(Primitive::Alloc(0, BlockKind::Immutable), 1),
        "makemutable" => return instruction(Primitive::Alloc(0, BlockKind::Mutable), 1),
        "incr" => (Operation::Step(1), 1),
        "decr" => (Operation::Step(-1), 1),
        "obj_is_int" => return instruction(Primitive::IsInt, 1),
        "atomic_load" => return instruction(Primitive::Atomic(AtomicOp::Load), 1),
        "atomic_exchange" => return instruction(Primitive::Atomic(AtomicOp::Exchange), 2),
        "atomic_cas" => return instruction(Primitive::Atomic(AtomicOp::CompareAndSet), 3),
        "atomic_fetch_add" => return instruction(Primitive::Atomic(AtomicOp::FetchAndAdd), 2),
        "perform" => (Operation::Perform, 1),
        _ => (Operation::Location(Location::named(name.strip_prefix("loc_")?)?), 0),
    })
}

fn system(name: &str) -> Entry {
    Some(match name {
        "big_endian" | "ostype_win32" | "ostype_cygwin" | "backend_type" => (Operation::Constant(0), 1),
        "ostype_unix" | "frame_pointers" => (Operation::Constant(1), 1),
        "word_size" => (Operation::Constant(64), 1),
        "int_size" => (Operation::Constant(63), 1),
        "max_wosize" => (Operation::Constant((1 << 54) - 1), 1),
        "sys_argv" => (Operation::Runtime("caml_sys_argv"), 0),
        "poll" => (Operation::Runtime("caml_poll"), 1),
        "dls_get" => (Operation::Runtime("caml_domain_dls_get"), 1),
        "reperform" | "resume" | "runstack" => (Operation::Unsupported("OCaml's layout of fibers"), 0),
        "int_as_pointer" => (Operation::Runtime("caml_int_as_pointer"), 1),
        "send" | "sendself" | "sendcache" => (Operation::Unsupported("OCaml's layout of method tables"), 0),
        _ => return None,
    })
}

fn integer_op(name: &str) -> Option<IntOp> {
    Some(match name {
        "add" => IntOp::Add,
        "sub" => IntOp::Sub,
        "mul" => IntOp::Mul,
        "div" => IntOp::Div,
        "mod" => IntOp::Rem,
        "and" => IntOp::And,
        "or" => IntOp::Or,
        "xor" => IntOp::Xor,
        "lsl" => IntOp::ShiftLeft,
        "lsr" => IntOp::ShiftRightUnsigned,
        "asr" => IntOp::ShiftRight,
        _ => return None,
    })
}

fn arithmetic(name: &str) -> Entry {
    let swap = |access, number| Some((Operation::Instruction(Primitive::SwapBytes(access), number), 1));
    match name {
        "negint" => Some((Operation::Negate, 1)),
        "succint" => Some((Operation::WithConstant(IntOp::Add, 1), 1)),
        "predint" => Some((Operation::WithConstant(IntOp::Sub, 1), 1)),
        "boolnot" => instruction(Primitive::Not, 1),
        "sequand" => instruction(Primitive::Int(IntOp::And), 2),
        "sequor" => instruction(Primitive::Int(IntOp::Or), 2),
        "addfloat" => instruction(Primitive::Float(FloatOp::Add), 2),
        "subfloat" => instruction(Primitive::Float(FloatOp::Sub), 2),
        "mulfloat" => instruction(Primitive::Float(FloatOp::Mul), 2),
        "divfloat" => instruction(Primitive::Float(FloatOp::Div), 2),
        "negfloat" => instruction(Primitive::FloatNegate, 1),
        "absfloat" => instruction(Primitive::FloatAbs, 1),
        "floatofint" => Some((Operation::Boxed(Number::Float, BoxedOp::OfInt), 1)),
        "intoffloat" => Some((Operation::Boxed(Number::Float, BoxedOp::ToInt), 1)),
        "bswap16" => swap(Access::Bits16, Number::Int64),
        "bswap_int32" => swap(Access::Bits32, Number::Int32),
        "bswap_int64" => swap(Access::Bits64, Number::Int64),
        "bswap_native" => swap(Access::Bits64, Number::Nativeint),
        _ => instruction(Primitive::Int(integer_op(name.strip_suffix("int")?)?), 2),
    }
}

fn comparison(name: &str) -> Entry {
    use Comparison::{Equal, Greater, GreaterEqual, Less, LessEqual, NotEqual};
    let short = |name: &str| {
        let all = [
            ("eq", Equal),
            ("noteq", NotEqual),
            ("lt", Less),
            ("le", LessEqual),
            ("gt", Greater),
            ("ge", GreaterEqual),
        ];
        all.into_iter().find(|&(short, _)| short == name).map(|(_, comparison)| comparison)
    };
    let polymorphic = match name {
        "compare" => None,
        "equal" => Some(Equal),
        "notequal" => Some(NotEqual),
        "lessthan" => Some(Less),
        "lessequal" => Some(LessEqual),
        "greaterthan" => Some(Greater),
        "greaterequal" => Some(GreaterEqual),
        "eq" | "noteq" => return instruction(Primitive::IntCompare(short(name)?), 2),
        _ if let Some(name) = name.strip_suffix("float") => {
            return instruction(Primitive::FloatCompare(short(name)?), 2);
        }
        _ => return instruction(Primitive::IntCompare(short(name.strip_suffix("int")?)?), 2),
    };
    Some((Operation::Compare(polymorphic), 2))
}

fn direction(name: &str) -> Option<(Direction, usize)> {
    match name {
        "get" | "ref" => Some((Direction::Get, 2)),
        "set" => Some((Direction::Set, 3)),
        _ => None,
    }
}

/// `get16`, `set64u` and the like.
fn wide_access(name: &str) -> Option<(Direction, usize, Bounds, Access)> {
    let (verb, size) = name.split_at_checked(3)?;
    let (size, bounds) = size.strip_suffix('u').map_or((size, Bounds::Checked), |size| (size, Bounds::Unchecked));
    let access = match size {
        "16" => Access::Bits16,
        "32" => Access::Bits32,
        "64" => Access::Bits64,
        _ => return None,
    };
    direction(verb).map(|(direction, arity)| (direction, arity, bounds, access))
}

fn indexing(name: &str) -> Entry {
    if let Some(rest) = name.strip_prefix("caml_string_").or_else(|| name.strip_prefix("caml_bytes_")) {
        let (direction, arity, bounds, access) = wide_access(rest)?;
        return Some((Operation::Bytes(direction, bounds, access), arity));
    }
    let (container, rest) = name.split_once('_')?;
    let (bounds, verb) = match (container, rest) {
        ("array" | "floatarray", "length") | ("obj", "size") => return instruction(Primitive::ArrayLength, 1),
        ("string" | "bytes", "length") => return instruction(Primitive::BytesLength, 1),
        ("obj", "field") => (Bounds::Unchecked, "get"),
        ("obj", "set_field") => (Bounds::Unchecked, "set"),
        _ if let Some(verb) = rest.strip_prefix("safe_") => (Bounds::Checked, verb),
        _ => (Bounds::Unchecked, rest.strip_prefix("unsafe_")?),
    };
    let (direction, arity) = direction(verb)?;
    let operation = match container {
        "array" => Operation::Element(direction, bounds, None),
        "floatarray" => Operation::Element(direction, bounds, Some(ArrayKind::Float)),
        "obj" => Operation::Element(direction, bounds, Some(ArrayKind::Generic)),
        "string" | "bytes" => Operation::Bytes(direction, bounds, Access::Bits8),
        _ => return None,
    };
    Some((operation, arity))
}

fn boxed_kind(name: &str) -> Option<Number> {
    match name {
        "int32" => Some(Number::Int32),
        "int64" => Some(Number::Int64),
        "nativeint" => Some(Number::Nativeint),
        _ => None,
    }
}

fn boxed_integer(name: &str) -> Entry {
    let (number, rest) = name.split_once('_')?;
    let number = boxed_kind(number)?;
    let unary = match rest {
        "neg" => Operation::Boxed(number, BoxedOp::Negate),
        "of_int" => Operation::Boxed(number, BoxedOp::OfInt),
        "to_int" => Operation::Boxed(number, BoxedOp::ToInt),
        _ if let Some(other) = rest.strip_prefix("of_") => Operation::Boxed(number, BoxedOp::From(boxed_kind(other)?)),
        _ if let Some(other) = rest.strip_prefix("to_") => Operation::Boxed(boxed_kind(other)?, BoxedOp::From(number)),
        _ => return Some((Operation::Boxed(number, BoxedOp::Arithmetic(integer_op(rest)?)), 2)),
    };
    Some((unary, 1))
}

fn bigarray(name: &str) -> Entry {
    if let Some(rest) = name.strip_prefix("caml_bigstring_") {
        let (direction, arity, bounds, access) = wide_access(rest)?;
        return Some((Operation::BigarrayBytes(direction, bounds, access), arity));
    }
    let rest = name.strip_prefix("caml_ba_")?;
    let (rest, bounds) = rest.strip_prefix("unsafe_").map_or((rest, Bounds::Checked), |rest| (rest, Bounds::Unchecked));
    let (verb, rank) = rest.split_once('_')?;
    let last = ["1", "2", "3"].into_iter().position(|known| known == rank)?;
    if verb == "dim" {
        return instruction(Primitive::BigarrayDimension(last as u8), 1);
    }
    let (direction, arity) = direction(verb)?;
    Some((Operation::BigarrayElement(direction, bounds), arity + last))
}

/// The C functions that are one instruction.
pub fn foreign(name: &str) -> Entry {
    match name.strip_prefix("caml_")? {
        "sqrt_float" => instruction(Primitive::FloatSqrt, 1),
        "int64_bits_of_float" => instruction(Primitive::FloatToBits, 1),
        "int64_float_of_bits" => instruction(Primitive::BitsToFloat, 1),
        "int_compare" => instruction(Primitive::IntOrder, 2),
        "float_compare" => instruction(Primitive::FloatOrder, 2),
        other => {
            let (number, rest) = other.split_once('_')?;
            let number = boxed_kind(number)?;
            match rest {
                "of_float" => Some((Operation::Boxed(number, BoxedOp::OfFloat), 1)),
                "to_float" => Some((Operation::Boxed(number, BoxedOp::ToFloat), 1)),
                "compare" => Some((Operation::Instruction(Primitive::WordOrder, number), 2)),
                _ => None,
            }
        }
    }
}
