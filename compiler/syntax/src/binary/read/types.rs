//! Reads type expressions, and the declarations of types, constructors and values.

use pannier_base::{Name, Span, deep};

use super::{NOTHING, Read, Reader, Result, Simple, Value, at_least, ill_formed, require};
use crate::ast::*;
use crate::binary::tags::{FirstMeansYes, Pcstr, Pext, Pfield, Ptyp, Ptype};

impl Read for Type {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        let (kind, span, inner_spans, attributes) = r.fields(value)?;
        // Rewriters quantify over no variables where the parser leaves the quantifier out.
        if let Some([NOTHING, body]) = r.arguments(kind, Ptyp::Poly) {
            let mut body: Self = deep(|| r.get(body))?;
            body.attributes.append(attributes);
            return Ok(body);
        }
        let kind = if kind == NOTHING { TypeKind::Any } else { deep(|| type_kind(r, kind, span))? };
        Ok(Self { kind, span, inner_spans, attributes })
    }
}

fn type_kind(r: &mut Reader, it: Value, span: Span) -> Result<TypeKind> {
    use TypeKind as T;
    match r.tag(it)? {
        Ptyp::Var => r.only(it).map(T::Variable),
        Ptyp::Arrow => r.fields(it).map(|(label, parameter, result)| T::Arrow(label, parameter, result)),
        Ptyp::Tuple => at_least(2, r.only(it)?, span, "a tuple of fewer than two components").map(T::Tuple),
        Ptyp::Constr => r.fields(it).map(|(name, arguments)| T::Named(name, arguments)),
        Ptyp::Object => r.fields(it).map(|(fields, open)| T::Object { fields, open }),
        Ptyp::Class => r.fields(it).map(|(name, arguments)| T::Class(name, arguments)),
        Ptyp::Alias => r.fields(it).map(|(inner, name)| T::Alias(inner, name)),
        Ptyp::Variant => {
            let (fields, open, present): (_, _, Option<Vec<Name>>) = r.fields(it)?;
            let bound = match (open, present) {
                (true, _) => RowBound::AtLeast,
                (false, None) => RowBound::Exactly,
                (false, Some(tags)) => RowBound::AtMost(tags.into_iter().map(|name| Ident { name, span }).collect()),
            };
            Ok(T::Variant(fields, bound))
        }
        Ptyp::Poly => r.fields(it).map(|(variables, body)| T::Poly(variables, body)),
        Ptyp::Package => r.only(it).map(|(name, constraints): (_, Vec<_>)| {
            let constraints = constraints.into_iter().map(|(Simple(name), ty)| (name, ty)).collect();
            T::Package(Box::new(PackageType { name, constraints, span }))
        }),
        Ptyp::Open => r.fields(it).map(|(path, inner)| T::Open(path, inner)),
        Ptyp::Extension => r.only(it).map(T::Extension),
    }
}

fn inherited(r: &mut Reader, kind: Value, span: Span, attributes: &Attributes) -> Result<Type> {
    require(attributes.is_empty(), span, "attributes on a row that is inherited")?;
    r.only(kind)
}

impl Read for ObjectField {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        let (kind, span, attributes) = r.fields(value)?;
        match r.tag(kind)? {
            Pfield::Tag => r.fields(kind).map(|(name, ty)| Self::Method { name, ty, span, attributes }),
            Pfield::Inherit => Ok(Self::Inherit(inherited(r, kind, span, &attributes)?, span)),
        }
    }
}

impl Read for RowField {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        let (kind, span, attributes) = r.fields(value)?;
        match r.tag(kind)? {
            Pfield::Tag => {
                let (name, constant, arguments): (_, bool, _) = r.fields(kind)?;
                let arguments = at_least(usize::from(!constant), arguments, span, "a tag whose argument has no type")?;
                Ok(Self::Tag(RowTag { name, constant, arguments, span, attributes }))
            }
            Pfield::Inherit => Ok(Self::Inherit(inherited(r, kind, span, &attributes)?, span)),
        }
    }
}

impl Read for TypeParameter {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        let (ty, (variance, FirstMeansYes(injective))): (Type, (i32, _)) = r.fields(value)?;
        let name = match ty.kind {
            TypeKind::Any => None,
            TypeKind::Variable(name) => Some(name),
            _ => return Err(ill_formed(ty.span, "a type parameter that is not a variable")),
        };
        let variance = match variance {
            0 => Variance::Covariant,
            1 => Variance::Contravariant,
            _ => Variance::Unspecified,
        };
        Ok(Self { name, variance, injective, span: ty.span })
    }
}

impl Read for TypeEquation {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        r.fields(value).map(|(left, right, span)| Self { left, right, span })
    }
}

impl Read for TypeDeclaration {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        let (name, parameters, constraints, kind, FirstMeansYes(private), manifest, attributes, span) =
            r.fields(value)?;
        let representation = match kind {
            NOTHING => Representation::Abstract,
            Value::Int(_) => Representation::Extensible,
            _ => match r.tag(kind)? {
                Ptype::Variant => Representation::Variant(r.only(kind)?),
                Ptype::Record => Representation::Record(at_least(1, r.only(kind)?, span, "a record without fields")?),
            },
        };
        Ok(Self { name, parameters, manifest, private, representation, constraints, span, attributes })
    }
}

impl Read for FieldDeclaration {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        r.fields(value).map(|(name, mutable, ty, span, attributes)| Self { name, mutable, ty, span, attributes })
    }
}

impl Read for ConstructorDeclaration {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        let (name, variables, arguments, result, span, attributes) = r.fields(value)?;
        Ok(Self { name, signature: ConstructorSignature { variables, arguments, result }, span, attributes })
    }
}

impl Read for ConstructorArguments {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        match r.tag(value)? {
            Pcstr::Tuple => r.only(value).map(Self::Tuple),
            Pcstr::Record => at_least(1, r.only(value)?, r.latest, "a record without fields").map(Self::Record),
        }
    }
}

/// The extension that the item at `span` holds.
pub(super) fn type_extension(r: &mut Reader, item: Value, span: Span) -> Result<Box<TypeExtension>> {
    let (name, parameters, constructors, FirstMeansYes(private), _, attributes): (_, _, _, _, Value, _) =
        r.only(item)?;
    let constructors = at_least(1, constructors, span, "a type extension without constructors")?;
    Ok(Box::new(TypeExtension { name, parameters, private, constructors, span, attributes }))
}

impl Read for ExceptionDeclaration {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        r.fields(value).map(|(constructor, _, attributes): (_, Value, _)| Self { constructor, attributes })
    }
}

impl Read for ExtensionConstructor {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        let (name, kind, span, attributes) = r.fields(value)?;
        let definition = match r.tag(kind)? {
            Pext::Decl => r.fields(kind).map(|(variables, arguments, result)| {
                ExtensionDefinition::New(ConstructorSignature { variables, arguments, result })
            }),
            Pext::Rebind => r.only(kind).map(|Simple(other)| ExtensionDefinition::Rebind(other)),
        }?;
        Ok(Self { name, definition, span, attributes })
    }
}

impl Read for ValueDeclaration {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        r.fields(value).map(|(name, ty, primitive, attributes, span)| Self { name, ty, primitive, span, attributes })
    }
}
