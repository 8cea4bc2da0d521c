//! Writes classes, class types and the bodies of objects.

use pannier_base::deep;

use super::{By, Write, Writer, implicit, record};
use crate::ast::*;
use crate::binary::tags::{Cfk, FirstMeansYes, Pcf, Pcl, Pctf, Pcty, Pexp};

impl<Body: Write> Write for ClassDeclaration<Body> {
    fn write(&self, w: &mut Writer) {
        let Self { name, is_virtual, parameters, body, span, attributes } = self;
        w.record(&[&FirstMeansYes(*is_virtual), parameters, name, body, span, attributes]);
    }
}

impl Write for ClassExpr {
    fn write(&self, w: &mut Writer) {
        let kind = By(|w| match &self.kind {
            ClassExprKind::Named(name, arguments) => w.block(Pcl::Constr, &[name, arguments]),
            ClassExprKind::Object(body) => w.block(Pcl::Structure, &[body]),
            ClassExprKind::Function(it, body) => w.block(Pcl::Fun, &[&it.label, &it.default, &it.pattern, body]),
            ClassExprKind::Apply(class, arguments) => w.block(Pcl::Apply, &[class, arguments]),
            ClassExprKind::Let(it, body) => w.block(Pcl::Let, &[&it.recursive, &it.bindings, body]),
            ClassExprKind::Constraint(class, ty) => w.block(Pcl::Constraint, &[class, ty]),
            ClassExprKind::Open(open, body) => w.block(Pcl::Open, &[open, body]),
            ClassExprKind::Extension(extension) => w.block(Pcl::Extension, &[extension]),
        });
        deep(|| w.record(&[&kind, &self.span, &self.attributes]));
    }
}

impl Write for ClassBody {
    fn write(&self, w: &mut Writer) {
        w.record(&[&self.self_pattern, &self.fields]);
    }
}

impl Write for ClassField {
    fn write(&self, w: &mut Writer) {
        let kind = By(|w| match &self.kind {
            ClassFieldKind::Inherit { overriding, parent, alias } => {
                w.block(Pcf::Inherit, &[&FirstMeansYes(*overriding), parent, alias]);
            }
            ClassFieldKind::Variable { name, mutable, definition } => {
                w.block(Pcf::Val, &[&record(&[name, mutable, &member(definition, Pcf::Val)])]);
            }
            ClassFieldKind::Method { name, private, definition } => {
                w.block(Pcf::Method, &[&record(&[name, &FirstMeansYes(*private), &member(definition, Pcf::Method)])]);
            }
            ClassFieldKind::Constraint(it) => w.block(Pcf::Constraint, &[&(&it.left, &it.right)]),
            ClassFieldKind::Initializer(body) => w.block(Pcf::Initializer, &[body]),
            ClassFieldKind::Attribute(attribute) => w.block(Pcf::Attribute, &[attribute]),
            ClassFieldKind::Extension(extension) => w.block(Pcf::Extension, &[extension]),
        });
        w.record(&[&kind, &self.span, &self.attributes]);
    }
}

/// A method's body and annotation are one expression.
fn member(definition: &MemberDefinition, kind: Pcf) -> impl Write {
    By(move |w| match definition {
        MemberDefinition::Virtual(ty) => w.block(Cfk::Virtual, &[ty]),
        MemberDefinition::Concrete { overriding, annotation, body, span } => {
            let method = implicit(*span, |w| w.block(Pexp::Poly, &[body, annotation]));
            w.block(Cfk::Concrete, &[&FirstMeansYes(*overriding), if kind == Pcf::Method { &method } else { body }]);
        }
    })
}

impl Write for ClassType {
    fn write(&self, w: &mut Writer) {
        let kind = By(|w| match &self.kind {
            ClassTypeKind::Named(name, arguments) => w.block(Pcty::Constr, &[name, arguments]),
            ClassTypeKind::Object { self_type, fields } => w.block(Pcty::Signature, &[&(self_type, fields)]),
            ClassTypeKind::Arrow(label, parameter, result) => w.block(Pcty::Arrow, &[label, parameter, result]),
            ClassTypeKind::Open(open, body) => w.block(Pcty::Open, &[open, body]),
            ClassTypeKind::Extension(extension) => w.block(Pcty::Extension, &[extension]),
        });
        deep(|| w.record(&[&kind, &self.span, &self.attributes]));
    }
}

impl Write for ClassTypeField {
    fn write(&self, w: &mut Writer) {
        let kind = By(|w| match &self.kind {
            ClassTypeFieldKind::Inherit(parent) => w.block(Pctf::Inherit, &[parent]),
            ClassTypeFieldKind::Variable { name, mutable, is_virtual, ty } => {
                w.block(Pctf::Val, &[&record(&[name, mutable, &FirstMeansYes(*is_virtual), ty])]);
            }
            ClassTypeFieldKind::Method { name, private, is_virtual, ty } => {
                w.block(Pctf::Method, &[&record(&[name, &FirstMeansYes(*private), &FirstMeansYes(*is_virtual), ty])]);
            }
            ClassTypeFieldKind::Constraint(it) => w.block(Pctf::Constraint, &[&(&it.left, &it.right)]),
            ClassTypeFieldKind::Attribute(attribute) => w.block(Pctf::Attribute, &[attribute]),
            ClassTypeFieldKind::Extension(extension) => w.block(Pctf::Extension, &[extension]),
        });
        w.record(&[&kind, &self.span, &self.attributes]);
    }
}
