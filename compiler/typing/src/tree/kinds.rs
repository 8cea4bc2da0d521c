//! What types say about the representation of values, kept after the types themselves are gone.

use pannier_base::{Name, UnitPath};
use rustc_hash::FxHashMap;

use super::{Type, VarId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ValueKind {
    /// Anything, a boxed float included.
    #[default]
    Any,
    /// Never a pointer.
    Immediate,
    Float,
    Int32,
    Int64,
    Nativeint,
    String,
    Bytes,
    Lazy,
    Array(ElementKind),
    /// A bigarray whose type gives its layout, and elements that a machine loads as they are.
    Bigarray(BigarrayElement, BigarrayLayout),
    Tuple,
    /// Anything, until a functor is applied: the type at this index of [`Kinds::parameter_types`].
    Parameter(u16),
    /// Anything but a float or a lazy value.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ElementKind {
    /// The array may or may not be flat.
    Any,
    Immediate,
    Float,
    NotFloat,
    Parameter(u16),
}

/// A type that a parameter of a functor or a pack declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ParameterType {
    pub parameter: ParameterModule,
    /// From the parameter on, such as `t` or `Key.t`.
    pub name: Name,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParameterModule {
    Local(VarId),
    Unit(UnitPath),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BigarrayElement {
    Float32,
    Float64,
    Signed8,
    Unsigned8,
    Signed16,
    Unsigned16,
    Int,
    Int32,
    Int64,
    Nativeint,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BigarrayLayout {
    C,
    Fortran,
}

#[derive(Debug, Default)]
pub struct Kinds {
    pub(crate) values: Vec<ValueKind>,
    pub(crate) primitives: FxHashMap<Type, Vec<ValueKind>>,
    /// Empty if the unit casts.
    pub parameter_types: Vec<ParameterType>,
    /// Whether the unit uses `Obj.magic` or the like. It may then keep any value where a parameter's type is declared.
    pub casts: bool,
}

impl Kinds {
    /// The kind of a type in the tree. Declarations were consulted only for arrays, the bodies of `lazy` and assigned
    /// fields: for the rest, a type that is not predefined is [`ValueKind::Any`], so that the unit does not depend on it.
    pub fn of(&self, ty: Type) -> ValueKind {
        self.values.get(ty.index()).copied().unwrap_or_default()
    }

    /// The kinds of the parameters, then of the result, of a `%` primitive that is used at the type `ty`.
    pub fn of_primitive(&self, ty: Type) -> &[ValueKind] {
        self.primitives.get(&ty).map_or(&[], Vec::as_slice)
    }
}
