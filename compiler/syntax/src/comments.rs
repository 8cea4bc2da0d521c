//! The documentation comments of a source, found by the place of what they describe.

use pannier_base::{Span, deep};

use crate::ast::*;

#[derive(Default)]
pub struct Comments {
    /// Every declaration, outer ones first, with its comment.
    declarations: Vec<(Span, Option<String>)>,
    /// The comments that describe no declaration, each with the span of the declaration around it.
    floating: Vec<(Span, Option<Span>, String)>,
    enclosing: Option<Span>,
}

impl Comments {
    /// The text of `(**/**)`, which hides the declarations after it, or shows them again.
    pub const STOP: &str = "/*";

    pub fn of_interface(items: &[SignatureItem]) -> Self {
        let mut comments = Self::default();
        comments.signature(items);
        comments
    }

    pub fn of_implementation(items: &[StructureItem]) -> Self {
        let mut comments = Self::default();
        comments.structure(items);
        comments
    }

    fn innermost(&self, place: Span) -> Option<&(Span, Option<String>)> {
        let earlier = &self.declarations[..self.declarations.partition_point(|it| it.0.start <= place.start)];
        earlier.iter().rev().find(|it| place.end <= it.0.end)
    }

    /// The comment of the innermost declaration that holds a place.
    pub fn of(&self, place: Span) -> Option<&str> {
        self.innermost(place)?.1.as_deref()
    }

    /// The comments that stand alone beside the declaration at `place`, or at the top of the file, with their offsets.
    pub fn beside(&self, place: Option<Span>) -> impl Iterator<Item = (u32, &str)> {
        let own = place.and_then(|place| self.innermost(place)).map(|it| it.0);
        let holds = |outer: &&(Span, _)| {
            own.is_some_and(|it| outer.0 != it && outer.0.start <= it.start && it.end <= outer.0.end)
        };
        let around = self.declarations.iter().rev().find(holds).map(|it| it.0);
        self.floating.iter().filter(move |it| it.1 == around).map(|it| (it.0.start, &*it.2))
    }

    fn add(&mut self, span: Span, attributes: &Attributes) {
        self.declarations.push((span, attributes.doc()));
    }

    fn within(&mut self, span: Span, attributes: &Attributes, contents: impl FnOnce(&mut Self)) {
        self.add(span, attributes);
        let outer = self.enclosing.replace(span);
        deep(|| contents(self));
        self.enclosing = outer;
    }

    fn float(&mut self, attribute: &Attribute) {
        let text = attribute.string().filter(|_| attribute.short_name() == "text");
        self.floating.extend(text.map(|text| (attribute.span, self.enclosing, text)));
    }

    fn types(&mut self, group: &[TypeDeclaration]) {
        for declaration in group {
            self.add(declaration.span, &declaration.attributes);
            match &declaration.representation {
                Representation::Variant(all) => all.iter().for_each(|it| self.add(it.span, &it.attributes)),
                Representation::Record(all) => all.iter().for_each(|it| self.add(it.span, &it.attributes)),
                Representation::Abstract | Representation::Extensible => {}
            }
        }
    }

    fn extension(&mut self, extension: &TypeExtension) {
        let comment = |it: &ExtensionConstructor| (it.span, it.attributes.doc().or_else(|| extension.attributes.doc()));
        self.declarations.extend(extension.constructors.iter().map(comment));
    }

    fn module_type_declaration(&mut self, it: &ModuleTypeDeclaration) {
        self.within(it.span, &it.attributes, |this| it.definition.iter().for_each(|ty| this.module_type(ty)));
    }

    fn module_declaration(&mut self, it: &ModuleDeclaration) {
        self.within(it.span, &it.attributes, |this| this.module_type(&it.ty));
    }

    fn module_binding(&mut self, it: &ModuleBinding) {
        self.within(it.span, &it.attributes, |this| this.module(&it.body));
    }

    fn signature(&mut self, items: &[SignatureItem]) {
        use SignatureItemKind::*;
        for item in items {
            match &item.kind {
                Value(it) => self.add(item.span, &it.attributes),
                Types(group) => self.types(&group.declarations),
                TypeExtension(it) => self.extension(it),
                Exception(it) => self.add(item.span, &it.constructor.attributes),
                Module(it) => self.module_declaration(it),
                RecursiveModules(group) => group.iter().for_each(|it| self.module_declaration(it)),
                ModuleType(it) | ModuleTypeSubstitution(it) => self.module_type_declaration(it),
                Include(ty, _) => deep(|| self.module_type(ty)),
                Classes(group) | ClassTypes(group) => group.iter().for_each(|it| self.add(it.span, &it.attributes)),
                Attribute(it) => self.float(it),
                TypeSubstitutions(_) | ModuleSubstitution(..) | Open(_) | Extension(..) => {}
            }
        }
    }

    fn structure(&mut self, items: &[StructureItem]) {
        use StructureItemKind::*;
        for item in items {
            match &item.kind {
                Let(group) => group.bindings.iter().for_each(|it| self.add(it.span, &it.attributes)),
                External(it) => self.add(item.span, &it.attributes),
                Types(group) => self.types(&group.declarations),
                TypeExtension(it) => self.extension(it),
                Exception(it) => self.add(item.span, &it.constructor.attributes),
                Module(it) => self.module_binding(it),
                RecursiveModules(group) => group.iter().for_each(|it| self.module_binding(it)),
                ModuleType(it) => self.module_type_declaration(it),
                Include(module, _) => deep(|| self.module(module)),
                Classes(group) => group.iter().for_each(|it| self.add(it.span, &it.attributes)),
                ClassTypes(group) => group.iter().for_each(|it| self.add(it.span, &it.attributes)),
                Attribute(it) => self.float(it),
                Eval(..) | Open(_) | Extension(..) => {}
            }
        }
    }

    fn parameter(&mut self, parameter: &FunctorParameter) {
        if let FunctorParameter::Named(name, ty) = parameter {
            self.within(name.span.to(ty.span), &Attributes::default(), |this| this.module_type(ty));
        }
    }

    fn module_type(&mut self, ty: &ModuleType) {
        deep(|| match &ty.kind {
            ModuleTypeKind::Signature(items) => self.signature(items),
            ModuleTypeKind::Functor(parameter, result) => {
                self.parameter(parameter);
                self.module_type(result);
            }
            ModuleTypeKind::With(body, _) => self.module_type(body),
            ModuleTypeKind::TypeOf(module) => self.module(module),
            ModuleTypeKind::Named(_) | ModuleTypeKind::Alias(_) | ModuleTypeKind::Extension(_) => {}
        });
    }

    fn module(&mut self, module: &ModuleExpr) {
        deep(|| match &module.kind {
            ModuleExprKind::Structure(items) => self.structure(items),
            ModuleExprKind::Functor(parameter, body) => {
                self.parameter(parameter);
                self.module(body);
            }
            ModuleExprKind::Constraint(_, ty) => self.module_type(ty),
            _ => {}
        });
    }
}
