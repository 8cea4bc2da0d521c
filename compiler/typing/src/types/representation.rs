//! How values of a type are represented, as far as the type says.

use pannier_base::Name;
use rustc_hash::FxHashMap;

use super::{Kind, Path, PathKind, Predefined, Type, Types};
use crate::declaration::{Definition, Primitive, RecordLayout, Tag, TypeDeclaration};
use crate::tree::{BigarrayElement, BigarrayLayout, ElementKind, Kinds, ParameterModule, ParameterType, ValueKind};

/// An unboxed type may be recursive, so unwrapping gives up after this many.
const MAX_WRAPPERS: usize = 100;

/// The types whose kinds are worth reading declarations for, once inference has finished with them.
#[derive(Default)]
pub(super) struct Wanted {
    values: Vec<Type>,
    primitives: Vec<(Type, usize)>,
    /// The types at which `%identity` is used.
    identities: Vec<Type>,
}

/// Numbers the types of parameters as they are met.
#[derive(Default)]
struct Numbering {
    numbers: FxHashMap<Path, Option<u16>>,
    all: Vec<ParameterType>,
    is_off: bool,
}

impl Numbering {
    /// The optimiser has the other half of the numbers for its copies.
    const MOST: usize = i16::MAX as usize;

    fn number(&mut self, types: &Types, ty: Type) -> Option<u16> {
        let Kind::Named(path, _) = types.kind(ty) else { return None };
        *self.numbers.entry(path).or_insert_with(|| {
            let (parameter, name) = types.in_parameter(path).filter(|_| !self.is_off && self.all.len() < Self::MOST)?;
            self.all.push(ParameterType { parameter, name });
            Some(self.all.len() as u16 - 1)
        })
    }

    /// [`Types::value_kind`], with the types of parameters told apart.
    fn kind(&mut self, types: &Types, ty: Type) -> ValueKind {
        let ty = types.unwrapped(ty);
        match (types.value_kind(ty), types.kind(ty)) {
            (ValueKind::Any, _) => self.number(types, ty).map_or(ValueKind::Any, ValueKind::Parameter),
            (ValueKind::Array(ElementKind::Any), Kind::Named(_, element)) => {
                let number = self.number(types, types.unwrapped(element[0]));
                ValueKind::Array(number.map_or(ElementKind::Any, ElementKind::Parameter))
            }
            (kind, _) => kind,
        }
    }
}

impl Types<'_> {
    /// Asks for an exact answer from [`Kinds::of`].
    pub fn want_kind(&self, ty: Type) {
        self.wanted.borrow_mut().values.push(ty);
    }

    /// Asks for an answer from [`Kinds::of_primitive`].
    pub fn want_primitive(&self, ty: Type, primitive: &Primitive) {
        let wanted = &mut *self.wanted.borrow_mut();
        wanted.primitives.push((ty, primitive.parameters.len()));
        wanted.identities.extend((primitive.name == "%identity").then_some(ty));
    }

    pub fn kinds(&self) -> Kinds {
        let wanted = self.wanted.take();
        let casts = wanted.identities.iter().any(|&ty| self.is_cast(ty));
        let numbering = &mut Numbering { is_off: casts, ..Numbering::default() };
        let exact: Vec<_> = wanted.values.into_iter().map(|ty| (ty, numbering.kind(self, ty))).collect();
        let primitives =
            wanted.primitives.into_iter().map(|(ty, arity)| (ty, self.signature_kinds(ty, arity, numbering)));
        let primitives = primitives.collect();
        let evident = |ty| match self.kind(ty) {
            Kind::Named(path, _) => match path.predefined() {
                Some(predefined) => predefined_kind(predefined),
                None => numbering.number(self, ty).map_or(ValueKind::Any, ValueKind::Parameter),
            },
            Kind::Arrow(_) => ValueKind::Other,
            Kind::Tuple(_) => ValueKind::Tuple,
            _ => ValueKind::Any,
        };
        let mut values: Vec<ValueKind> = self.all().map(evident).collect();
        exact.into_iter().for_each(|(ty, kind)| values[ty.index()] = kind);
        Kinds { values, primitives, parameter_types: std::mem::take(&mut numbering.all), casts }
    }

    /// Whether an identity of this type does more than `Fun.id` and `Char.code` do.
    fn is_cast(&self, identity: Type) -> bool {
        let Kind::Arrow(arrow) = self.head(identity) else { return true };
        let is_immediate = |ty| self.value_kind(ty) == ValueKind::Immediate;
        !(self.same(arrow.parameter, arrow.result) || (is_immediate(arrow.parameter) && is_immediate(arrow.result)))
    }

    /// The parameter that declares what is at a path, and the way from there.
    fn in_parameter(&self, path: Path) -> Option<(ParameterModule, Name)> {
        let PathKind::Dot(parent, name) = self.paths.kind(path) else { return None };
        self.parameter_module(parent).map(|parameter| (parameter, name)).or_else(|| {
            let (parameter, way) = self.in_parameter(parent)?;
            Some((parameter, format!("{way}.{name}").as_str().into()))
        })
    }

    fn signature_kinds(&self, mut ty: Type, arity: usize, numbering: &mut Numbering) -> Vec<ValueKind> {
        let mut kinds = Vec::with_capacity(arity + 1);
        while kinds.len() < arity
            && let Kind::Arrow(arrow) = self.head(ty)
        {
            kinds.push(numbering.kind(self, arrow.parameter));
            ty = arrow.result;
        }
        kinds.resize(arity, ValueKind::Any);
        kinds.push(numbering.kind(self, ty));
        kinds
    }

    /// The type inside all abbreviations, private or not, and `[@@unboxed]` wrappers.
    pub fn unwrapped(&self, mut ty: Type) -> Type {
        for _ in 0..MAX_WRAPPERS {
            ty = self.reveal(ty);
            ty = match self.kind(ty) {
                Kind::Poly(_, body) => body,
                Kind::Named(path, arguments) if path.predefined().is_none() => {
                    let Some(declaration) = self.declaration(path) else { break };
                    let Some(content) = unboxed_content(&declaration) else { break };
                    self.apply(path, &declaration.parameters, content, &arguments, self.level_of(ty))
                }
                _ => break,
            };
        }
        ty
    }

    pub fn value_kind(&self, ty: Type) -> ValueKind {
        let ty = self.unwrapped(ty);
        match self.kind(ty) {
            Kind::Named(path, arguments) if path == Predefined::Array.path() => {
                ValueKind::Array(match self.element_kind(arguments[0]) {
                    ValueKind::Any => ElementKind::Any,
                    ValueKind::Immediate => ElementKind::Immediate,
                    ValueKind::Float => ElementKind::Float,
                    _ => ElementKind::NotFloat,
                })
            }
            Kind::Named(path, arguments)
                if let [_, element, layout] = arguments[..]
                    && self.is_bigarray_type(path) =>
            {
                self.bigarray_kind(element, layout).unwrap_or_default()
            }
            _ => self.element_kind(ty),
        }
    }

    fn is_bigarray_type(&self, path: Path) -> bool {
        matches!(self.paths.kind(self.paths.root(path)), PathKind::Unit(unit) if unit.as_str() == "Stdlib.Bigarray")
    }

    fn bigarray_kind(&self, element: Type, layout: Type) -> Option<ValueKind> {
        let name = |ty| match self.head(ty) {
            Kind::Named(path, _) if self.is_bigarray_type(path) => Some(self.paths.name(path).as_str()),
            _ => None,
        };
        let element = match name(element)? {
            "float32_elt" => BigarrayElement::Float32,
            "float64_elt" => BigarrayElement::Float64,
            "int8_signed_elt" => BigarrayElement::Signed8,
            "int8_unsigned_elt" => BigarrayElement::Unsigned8,
            "int16_signed_elt" => BigarrayElement::Signed16,
            "int16_unsigned_elt" => BigarrayElement::Unsigned16,
            "int_elt" => BigarrayElement::Int,
            "int32_elt" => BigarrayElement::Int32,
            "int64_elt" => BigarrayElement::Int64,
            "nativeint_elt" => BigarrayElement::Nativeint,
            _ => return None,
        };
        let layout = match name(layout)? {
            "c_layout" => BigarrayLayout::C,
            "fortran_layout" => BigarrayLayout::Fortran,
            _ => return None,
        };
        Some(ValueKind::Bigarray(element, layout))
    }

    /// A type's kind, with nothing said about the elements of an array.
    fn element_kind(&self, ty: Type) -> ValueKind {
        let ty = self.unwrapped(ty);
        match self.kind(ty) {
            Kind::Named(path, _) => match path.predefined() {
                Some(predefined) => predefined_kind(predefined),
                None => self.declaration(path).map_or(ValueKind::Any, |declaration| declared_kind(&declaration)),
            },
            Kind::Variant(row) => {
                let row = self.whole_row(&row);
                let is_constant = |tag| match self.kind(tag) {
                    Kind::Present(argument) => argument.is_none(),
                    Kind::Possible(possible) => possible.arguments.is_empty(),
                    _ => true,
                };
                let immediate = row.closed && row.tags.iter().all(|tag| is_constant(tag.1));
                if immediate { ValueKind::Immediate } else { ValueKind::Other }
            }
            Kind::Arrow(_) | Kind::Tuple(_) | Kind::Object(..) | Kind::Package(..) => ValueKind::Other,
            _ => ValueKind::Any,
        }
    }
}

fn unboxed_content(declaration: &TypeDeclaration) -> Option<Type> {
    match &declaration.definition {
        Definition::Variant(constructors) => {
            let only = constructors.first().filter(|it| it.tag == Tag::Unboxed)?;
            only.arguments.first().copied()
        }
        Definition::Record(labels) => labels.first().filter(|it| it.layout == RecordLayout::Unboxed).map(|it| it.ty),
        _ => None,
    }
}

fn declared_kind(declaration: &TypeDeclaration) -> ValueKind {
    match declaration.definition {
        _ if declaration.immediate => ValueKind::Immediate,
        Definition::Abstract | Definition::LocallyAbstract => ValueKind::Any,
        _ if unboxed_content(declaration).is_some() => ValueKind::Any,
        Definition::Variant(_) | Definition::Record(_) | Definition::Extensible => ValueKind::Other,
    }
}

fn predefined_kind(predefined: Predefined) -> ValueKind {
    match predefined {
        Predefined::Int | Predefined::Char | Predefined::Bool | Predefined::Unit => ValueKind::Immediate,
        Predefined::Float => ValueKind::Float,
        Predefined::Int32 => ValueKind::Int32,
        Predefined::Int64 => ValueKind::Int64,
        Predefined::Nativeint => ValueKind::Nativeint,
        Predefined::String => ValueKind::String,
        Predefined::Bytes => ValueKind::Bytes,
        Predefined::Lazy => ValueKind::Lazy,
        Predefined::Array => ValueKind::Array(ElementKind::Any),
        Predefined::FloatArray => ValueKind::Array(ElementKind::Float),
        _ => ValueKind::Other,
    }
}
