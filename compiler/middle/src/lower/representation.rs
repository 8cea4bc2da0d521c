//! What the typed tree's kinds and labels mean for the layout of values.

use pannier_typing::tree::{ElementKind, Label, RecordLayout, ValueKind};

use crate::ir::{ArrayKind, Holding, Mutability, Number, Repr, TypeVar};

pub const RUNNING_TAG: u8 = 244;
pub const LAZY_TAG: u8 = 246;
pub const OBJECT_TAG: u8 = 248;
pub const FORWARD_TAG: u8 = 250;

pub fn number(kind: ValueKind) -> Option<Number> {
    match kind {
        ValueKind::Float => Some(Number::Float),
        ValueKind::Int32 => Some(Number::Int32),
        ValueKind::Int64 => Some(Number::Int64),
        ValueKind::Nativeint => Some(Number::Nativeint),
        _ => None,
    }
}

pub fn holding(kind: ValueKind) -> Holding {
    match kind {
        ValueKind::Any => Holding::Unknown,
        ValueKind::Immediate => Holding::Immediate,
        ValueKind::String | ValueKind::Bytes => Holding::Text,
        ValueKind::Parameter(index) => Holding::Same(TypeVar(index)),
        _ => number(kind).map_or(Holding::Other, Holding::Number),
    }
}

pub fn repr(kind: ValueKind) -> Repr {
    holding(kind).repr()
}

/// The representation that all of these have. The branches of a match on a GADT may have several.
pub fn common(all: impl IntoIterator<Item = Repr>) -> Repr {
    all.into_iter().reduce(|one, other| if one == other { one } else { Repr::Value }).unwrap_or(Repr::Value)
}

pub fn array_kind(array: ValueKind) -> ArrayKind {
    match array {
        ValueKind::Array(ElementKind::Immediate) => ArrayKind::Int,
        ValueKind::Array(ElementKind::Float) => ArrayKind::Float,
        ValueKind::Array(ElementKind::NotFloat) => ArrayKind::Value,
        ValueKind::Array(ElementKind::Parameter(index)) => ArrayKind::Of(TypeVar(index)),
        _ => ArrayKind::Generic,
    }
}

pub fn mutability(label: &Label) -> Mutability {
    if label.mutable { Mutability::Mutable } else { Mutability::Immutable }
}

/// Where a field is in its block.
pub fn field_index(label: &Label) -> u32 {
    label.index + u32::from(label.layout == RecordLayout::Extension)
}
