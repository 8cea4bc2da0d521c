//! Writes type expressions, and the declarations of types, constructors and values.

use pannier_base::{Span, deep};

use super::{Block, By, NOTHING, Write, Writer, each};
use crate::ast::*;
use crate::binary::tags::{FirstMeansYes, Pcstr, Pext, Pfield, Ptyp, Ptype};

impl Write for Type {
    fn write(&self, w: &mut Writer) {
        deep(|| w.record(&[&self.kind, &self.span, &self.inner_spans, &self.attributes]));
    }
}

impl Write for TypeKind {
    fn write(&self, w: &mut Writer) {
        match self {
            Self::Any => w.out.int(0),
            Self::Variable(name) => w.block(Ptyp::Var, &[name]),
            Self::Arrow(label, parameter, result) => w.block(Ptyp::Arrow, &[label, parameter, result]),
            Self::Tuple(parts) => w.block(Ptyp::Tuple, &[parts]),
            Self::Named(name, arguments) => w.block(Ptyp::Constr, &[name, arguments]),
            Self::Object { fields, open } => w.block(Ptyp::Object, &[fields, open]),
            Self::Class(name, arguments) => w.block(Ptyp::Class, &[name, arguments]),
            Self::Alias(inner, name) => w.block(Ptyp::Alias, &[inner, name]),
            Self::Variant(fields, RowBound::AtMost(present)) => {
                w.block(Ptyp::Variant, &[fields, &false, &Some(each(present, |tag, w| tag.name.write(w)))]);
            }
            Self::Variant(fields, bound) => {
                w.block(Ptyp::Variant, &[fields, &matches!(bound, RowBound::AtLeast), NOTHING])
            }
            Self::Poly(variables, body) => w.block(Ptyp::Poly, &[variables, body]),
            Self::Package(package) => w.block(Ptyp::Package, &[&(&package.name, &package.constraints)]),
            Self::Open(path, inner) => w.block(Ptyp::Open, &[path, inner]),
            Self::Extension(extension) => w.block(Ptyp::Extension, &[extension]),
        }
    }
}

impl Write for ObjectField {
    fn write(&self, w: &mut Writer) {
        match self {
            Self::Method { name, ty, span, attributes } => {
                w.record(&[&Block(Pfield::Tag.into(), &[name, ty]), span, attributes]);
            }
            Self::Inherit(ty, span) => w.record(&[&Block(Pfield::Inherit.into(), &[ty]), span, NOTHING]),
        }
    }
}

impl Write for RowField {
    fn write(&self, w: &mut Writer) {
        match self {
            Self::Tag(RowTag { name, constant, arguments, span, attributes }) => {
                w.record(&[&Block(Pfield::Tag.into(), &[name, constant, arguments]), span, attributes]);
            }
            Self::Inherit(ty, span) => w.record(&[&Block(Pfield::Inherit.into(), &[ty]), span, NOTHING]),
        }
    }
}

impl Write for TypeParameter {
    fn write(&self, w: &mut Writer) {
        let ty = Type::new(self.name.map_or(TypeKind::Any, TypeKind::Variable), self.span);
        let variance = match self.variance {
            Variance::Covariant => 0,
            Variance::Contravariant => 1,
            Variance::Unspecified => 2,
        };
        w.record(&[&ty, &(variance, FirstMeansYes(self.injective))]);
    }
}

impl Write for TypeDeclaration {
    fn write(&self, w: &mut Writer) {
        let Self { name, parameters, manifest, private, representation, constraints, span, attributes } = self;
        let constraints = each(constraints, |it, w| w.record(&[&it.left, &it.right, &it.span]));
        w.record(&[
            name,
            parameters,
            &constraints,
            representation,
            &FirstMeansYes(*private),
            manifest,
            attributes,
            span,
        ]);
    }
}

impl Write for Representation {
    fn write(&self, w: &mut Writer) {
        match self {
            Self::Abstract => w.out.int(0),
            Self::Extensible => w.out.int(1),
            Self::Variant(constructors) => w.block(Ptype::Variant, &[constructors]),
            Self::Record(fields) => w.block(Ptype::Record, &[fields]),
        }
    }
}

impl Write for FieldDeclaration {
    fn write(&self, w: &mut Writer) {
        w.record(&[&self.name, &self.mutable, &self.ty, &self.span, &self.attributes]);
    }
}

impl Write for ConstructorDeclaration {
    fn write(&self, w: &mut Writer) {
        let ConstructorSignature { variables, arguments, result } = &self.signature;
        w.record(&[&self.name, variables, arguments, result, &self.span, &self.attributes]);
    }
}

impl Write for ConstructorArguments {
    fn write(&self, w: &mut Writer) {
        match self {
            Self::Tuple(types) => w.block(Pcstr::Tuple, &[types]),
            Self::Record(fields) => w.block(Pcstr::Record, &[fields]),
        }
    }
}

/// OCaml's parser gives no place to this or to an exception: the item has it.
impl Write for TypeExtension {
    fn write(&self, w: &mut Writer) {
        let Self { name, parameters, private, constructors, attributes, .. } = self;
        w.record(&[name, parameters, constructors, &FirstMeansYes(*private), &Span::default(), attributes]);
    }
}

impl Write for ExceptionDeclaration {
    fn write(&self, w: &mut Writer) {
        w.record(&[&self.constructor, &Span::default(), &self.attributes]);
    }
}

impl Write for ExtensionConstructor {
    fn write(&self, w: &mut Writer) {
        let kind = By(|w| match &self.definition {
            ExtensionDefinition::New(it) => w.block(Pext::Decl, &[&it.variables, &it.arguments, &it.result]),
            ExtensionDefinition::Rebind(other) => w.block(Pext::Rebind, &[other]),
        });
        w.record(&[&self.name, &kind, &self.span, &self.attributes]);
    }
}

impl Write for ValueDeclaration {
    fn write(&self, w: &mut Writer) {
        w.record(&[&self.name, &self.ty, &self.primitive, &self.attributes, &self.span]);
    }
}
