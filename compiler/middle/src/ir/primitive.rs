//! The operations that compile to a few instructions, with their signatures and effects.

use serde::{Deserialize, Serialize};

use super::{Arity, Number, Repr, TypeVar, Unboxing};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum IntOp {
    Add,
    Sub,
    Mul,
    /// `Div` and `Rem` raise `Division_by_zero`, and wrap on `min_int / -1`.
    Div,
    Rem,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum FloatOp {
    Add,
    Sub,
    Mul,
    Div,
}

/// Signed on integers. On floats only `NotEqual` holds of a NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Width {
    Bits32,
    Bits64,
}

/// The size of an access to bytes. Results of 8 and 16 bits are unsigned `Int`s, and the others are `Word`s.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Access {
    Bits8,
    Bits16,
    Bits32,
    Bits64,
}

impl Access {
    pub fn scalar(self) -> Scalar {
        match self {
            Self::Bits8 => Scalar::U8,
            Self::Bits16 => Scalar::U16,
            Self::Bits32 => Scalar::I32,
            Self::Bits64 => Scalar::I64,
        }
    }
}

/// A number as bytes or a bigarray store it. Loaded, it is an `Int` if it is short, and else a `Word` or a `Float`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    I64,
    F32,
    F64,
}

impl Scalar {
    pub fn is_short(self) -> bool {
        self.bytes() <= 2
    }

    pub fn bytes(self) -> u8 {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::F32 => 4,
            Self::I64 | Self::F64 => 8,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Mutability {
    Immutable,
    Mutable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum BlockKind {
    /// May be shared or made static.
    Immutable,
    /// Has an identity, or is written to: also arrays, lazy values and the placeholders of `let rec`.
    Mutable,
    /// An immutable block that holds a structure. Summaries describe these in every profile.
    Module,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ArrayKind {
    /// May be a float array, as its tag tells. Elements travel as values, so reading may allocate a box.
    Generic,
    /// The same, until a copy of the enclosing functor learns the type of the elements.
    Of(TypeVar),
    /// Not a float array.
    Value,
    /// Holds immediates, so a write needs no barrier.
    Int,
    /// Elements travel unboxed.
    Float,
}

/// Each gives what the cell held, except that `CompareAndSet` gives whether it stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum AtomicOp {
    Load,
    Exchange,
    CompareAndSet,
    FetchAndAdd,
}

/// A shadow is a variable that the body of a `Try` may overwrite, for the handler to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ShadowOp {
    /// Just before the `Try`, from its first value.
    Make,
    /// In the body. Takes the shadow and the value.
    Set,
    /// In the handler.
    Get,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Primitive {
    /// On tagged integers.
    Int(IntOp),
    /// On tagged integers. `Equal` and `NotEqual` take any values, and are physical equality.
    IntCompare(Comparison),
    /// -1, 0 or 1, as `compare` gives.
    IntOrder,
    Not,
    /// Takes a test and two values, and gives the first unless the test is the integer 0.
    Select,
    /// On words, a shift's count included. A 32-bit result is sign-extended.
    Word(IntOp, Width),
    WordCompare(Comparison),
    WordOrder,
    /// Sign-extends the low 32 bits.
    Extend32,
    /// Reverses bytes: of an `Int` for 16 bits, and of a `Word` for 32 and 64.
    SwapBytes(Access),
    Float(FloatOp),
    FloatNegate,
    FloatAbs,
    FloatSqrt,
    FloatCompare(Comparison),
    /// As `compare`: a NaN equals itself and is below everything else.
    FloatOrder,

    /// From `Word` to `Int`.
    TagInt,
    UntagInt,
    WordToFloat,
    /// Truncates, and never traps.
    FloatToWord,
    /// Gives a sign-extended word. A float that does not fit may not give the low bits of `FloatToWord`.
    FloatToInt32,
    FloatToBits,
    BitsToFloat,
    Box(Number),
    Unbox(Number),

    /// A block of one or more values. With none, it is the shared empty block.
    Alloc(u8, BlockKind),
    /// A flat float record or array.
    AllocFloats(Mutability),
    Field(u32, Mutability),
    /// Takes the block and the value. It needs no write barrier if the flag says that the field holds immediates.
    SetField {
        index: u32,
        immediate: bool,
    },
    FloatField(u32, Mutability),
    SetFloatField(u32),
    /// On a block's first field, and sequentially consistent. It may reveal what other domains have written anywhere.
    Atomic(AtomicOp),
    IsInt,
    /// A block's tag, as an `Int`. That of a lazy value is `Mutable`.
    Tag(Mutability),

    /// A block's size in words, as an `Int`.
    ArrayLength,
    /// Takes the array and a tagged index, which is not checked.
    ArrayGet(ArrayKind),
    ArraySet(ArrayKind),
    BytesLength,
    /// Takes a string or bytes and a tagged offset, which is not checked. Little-endian.
    BytesGet(Access),
    BytesSet(Access),
    /// A bigarray's size in the dimension of this number, from 0.
    BigarrayDimension(u8),
    /// Takes a bigarray and a tagged index, which is not checked and counts steps of this many bytes. Gives that address.
    BigarrayAddress(u8),
    /// Takes a bigarray, such an address in it, and a further index. The bigarray only keeps that memory alive.
    BigarrayGet(Scalar, u8),
    BigarraySet(Scalar, u8),
    /// Takes a tagged index and length, and raises `Invalid_argument "index out of bounds"` unless
    /// `0 <= index < length`. The length is not negative.
    CheckBound,

    /// On a shadow that holds values, or these numbers without their boxes.
    Shadow(ShadowOp, Option<Number>),

    /// Whether a closure has a second entry with this signature.
    HasEntry(Unboxing),

    /// The identity, which the optimiser does not see through.
    Opaque,
    /// Closed form only. Reads that capture from the closure of a function of this arity. The result's variable
    /// gives the representation.
    Capture(Arity, u32),
}

/// What may be done with a primitive whose operands are known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// It may be shared or dropped.
    Pure,
    /// It allocates or reads mutable memory, and may be dropped.
    Reads,
    /// It writes or raises.
    Acts,
}

/// The operands and result of a primitive. The last operand's representation stands for any further ones.
#[derive(Clone, Copy, Debug)]
pub struct Signature {
    pub operands: &'static [Repr],
    pub result: Option<Repr>,
}

impl Signature {
    pub fn operand(self, index: usize) -> Repr {
        self.operands[index.min(self.operands.len() - 1)]
    }
}

impl Primitive {
    pub fn signature(self) -> Signature {
        use Repr::{Float, Int, Value, Word};
        let (operands, result): (&'static [Repr], _) = match self {
            Self::Int(_) | Self::IntOrder => (&[Int, Int], Some(Int)),
            Self::IntCompare(_) => (&[Value, Value], Some(Int)),
            Self::Not | Self::SwapBytes(Access::Bits8 | Access::Bits16) => (&[Int], Some(Int)),
            Self::Select => (&[Value, Value, Value], Some(Value)),
            Self::Word(..) => (&[Word, Word], Some(Word)),
            Self::WordCompare(_) | Self::WordOrder => (&[Word, Word], Some(Int)),
            Self::Extend32 | Self::SwapBytes(_) => (&[Word], Some(Word)),
            Self::Float(_) => (&[Float, Float], Some(Float)),
            Self::FloatNegate | Self::FloatAbs | Self::FloatSqrt => (&[Float], Some(Float)),
            Self::FloatCompare(_) | Self::FloatOrder => (&[Float, Float], Some(Int)),
            Self::TagInt => (&[Word], Some(Int)),
            Self::UntagInt => (&[Int], Some(Word)),
            Self::WordToFloat | Self::BitsToFloat => (&[Word], Some(Float)),
            Self::FloatToWord | Self::FloatToInt32 | Self::FloatToBits => (&[Float], Some(Word)),
            Self::Box(Number::Float) => (&[Float], Some(Repr::Boxed(Number::Float))),
            Self::Box(number) => (&[Word], Some(Repr::Boxed(number))),
            Self::Unbox(number) => (&[Value], Some(number.unboxed())),
            Self::Alloc(..) | Self::Field(..) | Self::Opaque | Self::Capture(..) => (&[Value], Some(Value)),
            Self::Atomic(AtomicOp::Load) => (&[Value], Some(Value)),
            Self::Atomic(AtomicOp::Exchange) => (&[Value, Value], Some(Value)),
            Self::Atomic(AtomicOp::CompareAndSet) => (&[Value, Value, Value], Some(Int)),
            Self::Atomic(AtomicOp::FetchAndAdd) => (&[Value, Int], Some(Int)),
            Self::AllocFloats(_) => (&[Float], Some(Value)),
            Self::SetField { .. } => (&[Value, Value], None),
            Self::FloatField(..) => (&[Value], Some(Float)),
            Self::SetFloatField(_) => (&[Value, Float], None),
            Self::IsInt | Self::Tag(_) | Self::ArrayLength | Self::BytesLength => (&[Value], Some(Int)),
            Self::ArrayGet(ArrayKind::Float) => (&[Value, Int], Some(Float)),
            Self::ArrayGet(ArrayKind::Int) | Self::BytesGet(Access::Bits8 | Access::Bits16) => {
                (&[Value, Int], Some(Int))
            }
            Self::ArrayGet(_) => (&[Value, Int], Some(Value)),
            Self::BytesGet(_) => (&[Value, Int], Some(Word)),
            Self::ArraySet(ArrayKind::Float) => (&[Value, Int, Float], None),
            Self::ArraySet(_) | Self::BytesSet(Access::Bits8 | Access::Bits16) => (&[Value, Int, Value], None),
            Self::BytesSet(_) => (&[Value, Int, Word], None),
            Self::BigarrayDimension(_) | Self::HasEntry(_) => (&[Value], Some(Int)),
            Self::BigarrayAddress(_) => (&[Value, Int], Some(Word)),
            Self::BigarrayGet(Scalar::F32 | Scalar::F64, _) => (&[Value, Word, Int], Some(Float)),
            Self::BigarrayGet(scalar, _) if scalar.is_short() => (&[Value, Word, Int], Some(Int)),
            Self::BigarrayGet(..) => (&[Value, Word, Int], Some(Word)),
            Self::BigarraySet(Scalar::F32 | Scalar::F64, _) => (&[Value, Word, Int, Float], None),
            Self::BigarraySet(..) => (&[Value, Word, Int, Word], None),
            Self::CheckBound => (&[Int, Int], None),
            Self::Shadow(op, number) => {
                let both: &[Repr] = match number {
                    None => &[Value, Value],
                    Some(Number::Float) => &[Float, Float],
                    Some(_) => &[Word, Word],
                };
                if op == ShadowOp::Set { (both, None) } else { (&both[..1], Some(both[0])) }
            }
        };
        Signature { operands, result }
    }

    pub fn effect(self) -> Effect {
        match self {
            Self::Int(IntOp::Div | IntOp::Rem)
            | Self::Word(IntOp::Div | IntOp::Rem, _)
            | Self::SetField { .. }
            | Self::SetFloatField(_)
            | Self::ArraySet(_)
            | Self::BytesSet(_)
            | Self::BigarraySet(..)
            | Self::CheckBound
            | Self::Atomic(_)
            | Self::Shadow(ShadowOp::Set, _)
            | Self::Opaque => Effect::Acts,
            Self::Box(_)
            | Self::Alloc(..)
            | Self::AllocFloats(_)
            | Self::Field(_, Mutability::Mutable)
            | Self::FloatField(_, Mutability::Mutable)
            | Self::Tag(Mutability::Mutable)
            | Self::ArrayGet(_)
            | Self::BytesGet(_)
            | Self::Shadow(..)
            | Self::BigarrayGet(..) => Effect::Reads,
            _ => Effect::Pure,
        }
    }
}
