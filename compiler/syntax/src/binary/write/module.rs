//! Writes structures, signatures, module expressions and module types.

use pannier_base::deep;

use super::{By, Write, Writer, record};
use crate::ast::*;
use crate::binary::tags::{FirstMeansYes, Pmod, Pmty, Psig, Pstr, Pwith};

impl Write for StructureItem {
    fn write(&self, w: &mut Writer) {
        use StructureItemKind::*;
        let kind = By(|w| match &self.kind {
            Eval(expr, attributes) => w.block(Pstr::Eval, &[expr, attributes]),
            Let(it) => w.block(Pstr::Value, &[&it.recursive, &it.bindings]),
            External(value) => w.block(Pstr::Primitive, &[value]),
            Types(it) => w.block(Pstr::Type, &[&it.recursive, &it.declarations]),
            TypeExtension(extension) => w.block(Pstr::TypeExtension, &[extension]),
            Exception(exception) => w.block(Pstr::Exception, &[exception]),
            Module(binding) => w.block(Pstr::Module, &[binding]),
            RecursiveModules(bindings) => w.block(Pstr::RecursiveModules, &[bindings]),
            ModuleType(declaration) => w.block(Pstr::ModuleType, &[declaration]),
            Open(open) => w.block(Pstr::Open, &[open]),
            Include(module, attributes) => w.block(Pstr::Include, &[&record(&[module, &self.span, attributes])]),
            Classes(classes) => w.block(Pstr::Class, &[classes]),
            ClassTypes(classes) => w.block(Pstr::ClassType, &[classes]),
            Attribute(attribute) => w.block(Pstr::Attribute, &[attribute]),
            Extension(extension, attributes) => w.block(Pstr::Extension, &[extension, attributes]),
        });
        w.record(&[&kind, &self.span]);
    }
}

impl Write for SignatureItem {
    fn write(&self, w: &mut Writer) {
        use SignatureItemKind::*;
        let kind = By(|w| match &self.kind {
            Value(value) => w.block(Psig::Value, &[value]),
            Types(it) => w.block(Psig::Type, &[&it.recursive, &it.declarations]),
            TypeSubstitutions(declarations) => w.block(Psig::TypeSubstitution, &[declarations]),
            TypeExtension(extension) => w.block(Psig::TypeExtension, &[extension]),
            Exception(exception) => w.block(Psig::Exception, &[exception]),
            Module(declaration) => w.block(Psig::Module, &[declaration]),
            ModuleSubstitution(name, path, attributes) => {
                w.block(Psig::ModuleSubstitution, &[&record(&[name, path, attributes, &self.span])]);
            }
            RecursiveModules(declarations) => w.block(Psig::RecursiveModules, &[declarations]),
            ModuleType(declaration) => w.block(Psig::ModuleType, &[declaration]),
            ModuleTypeSubstitution(declaration) => w.block(Psig::ModuleTypeSubstitution, &[declaration]),
            Open(open) => w.block(Psig::Open, &[open]),
            Include(ty, attributes) => w.block(Psig::Include, &[&record(&[ty, &self.span, attributes])]),
            Classes(classes) => w.block(Psig::Class, &[classes]),
            ClassTypes(classes) => w.block(Psig::ClassType, &[classes]),
            Attribute(attribute) => w.block(Psig::Attribute, &[attribute]),
            Extension(extension, attributes) => w.block(Psig::Extension, &[extension, attributes]),
        });
        w.record(&[&kind, &self.span]);
    }
}

impl Write for ModuleBinding {
    fn write(&self, w: &mut Writer) {
        w.record(&[&self.name, &self.body, &self.attributes, &self.span]);
    }
}

impl Write for ModuleDeclaration {
    fn write(&self, w: &mut Writer) {
        w.record(&[&self.name, &self.ty, &self.attributes, &self.span]);
    }
}

impl Write for ModuleTypeDeclaration {
    fn write(&self, w: &mut Writer) {
        w.record(&[&self.name, &self.definition, &self.attributes, &self.span]);
    }
}

impl<M: Write> Write for Open<M> {
    fn write(&self, w: &mut Writer) {
        w.record(&[&self.module, &FirstMeansYes(self.overriding), &self.span, &self.attributes]);
    }
}

impl Write for ModuleExpr {
    fn write(&self, w: &mut Writer) {
        let kind = By(|w| match &self.kind {
            ModuleExprKind::Path(path) => w.block(Pmod::Ident, &[path]),
            ModuleExprKind::Structure(items) => w.block(Pmod::Structure, &[items]),
            ModuleExprKind::Functor(parameter, body) => w.block(Pmod::Functor, &[parameter, body]),
            ModuleExprKind::Apply(functor, Some(argument)) => w.block(Pmod::Apply, &[functor, argument]),
            ModuleExprKind::Apply(functor, None) => w.block(Pmod::ApplyUnit, &[functor]),
            ModuleExprKind::Constraint(module, ty) => w.block(Pmod::Constraint, &[module, ty]),
            ModuleExprKind::Unpack(package) => w.block(Pmod::Unpack, &[package]),
            ModuleExprKind::Extension(extension) => w.block(Pmod::Extension, &[extension]),
        });
        deep(|| w.record(&[&kind, &self.span, &self.attributes]));
    }
}

impl Write for FunctorParameter {
    fn write(&self, w: &mut Writer) {
        match self {
            Self::Unit => w.out.int(0),
            Self::Named(name, ty) => w.record(&[name, ty]),
        }
    }
}

impl Write for ModuleType {
    fn write(&self, w: &mut Writer) {
        let kind = By(|w| match &self.kind {
            ModuleTypeKind::Named(name) => w.block(Pmty::Ident, &[name]),
            ModuleTypeKind::Signature(items) => w.block(Pmty::Signature, &[items]),
            ModuleTypeKind::Functor(parameter, result) => w.block(Pmty::Functor, &[parameter, result]),
            ModuleTypeKind::With(base, constraints) => w.block(Pmty::With, &[base, constraints]),
            ModuleTypeKind::TypeOf(module) => w.block(Pmty::TypeOf, &[module]),
            ModuleTypeKind::Alias(path) => w.block(Pmty::Alias, &[path]),
            ModuleTypeKind::Extension(extension) => w.block(Pmty::Extension, &[extension]),
        });
        deep(|| w.record(&[&kind, &self.span, &self.attributes]));
    }
}

impl Write for WithConstraint {
    fn write(&self, w: &mut Writer) {
        let (tags, definition): (_, &dyn Write) = match &self.definition {
            WithDefinition::Type(declaration) => ([Pwith::Type, Pwith::TypeSubstitution], declaration),
            WithDefinition::Module(path) => ([Pwith::Module, Pwith::ModuleSubstitution], path),
            WithDefinition::ModuleType(ty) => ([Pwith::ModuleType, Pwith::ModuleTypeSubstitution], ty),
        };
        w.block(tags[usize::from(self.destructive)], &[&self.target, definition]);
    }
}
