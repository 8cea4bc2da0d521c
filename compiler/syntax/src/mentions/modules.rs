//! Finds module names in structures, signatures, module expressions and module types.

use std::rc::Rc;

use pannier_base::Name;
use rustc_hash::FxHashMap;

use super::{MentionRole, Scan, Shape};
use crate::ast::*;

/// The submodules that a structure or signature has defined so far.
type Members = FxHashMap<Name, Shape>;

impl Scan {
    fn define(&mut self, members: &mut Members, name: Option<Name>, shape: Shape) {
        members.extend(name.map(|name| (name, shape.clone())));
        self.bind(name, shape);
    }

    fn include(&mut self, members: &mut Members, shape: &Shape) {
        self.open(shape);
        if let Shape::Written(included) = shape {
            members.extend(included.iter().map(|(name, shape)| (*name, shape.clone())));
        }
    }

    pub(super) fn structure(&mut self, items: &[StructureItem]) -> Shape {
        let mut members = Members::default();
        self.scoped(|scan| items.iter().for_each(|item| scan.structure_item(&item.kind, &mut members)));
        Shape::Written(Rc::new(members))
    }

    fn structure_item(&mut self, item: &StructureItemKind, members: &mut Members) {
        use StructureItemKind::*;
        match item {
            Eval(expr, _) => self.expr(expr),
            Let(bindings) => self.bindings(bindings),
            External(value) => self.ty(&value.ty),
            Types(group) => group.declarations.iter().for_each(|declaration| self.type_declaration(declaration)),
            TypeExtension(extension) => self.type_extension(extension),
            Exception(exception) => self.extension_constructor(&exception.constructor),
            Module(binding) => {
                let shape = self.module_expr(&binding.body, MentionRole::Alias);
                self.define(members, binding.name.name, shape);
            }
            RecursiveModules(bindings) => {
                bindings.iter().for_each(|binding| self.define(members, binding.name.name, Shape::Opaque));
                for binding in bindings {
                    self.module_expr(&binding.body, MentionRole::Use);
                }
            }
            ModuleType(declaration) => self.module_type_declaration(declaration),
            Open(open) => {
                let shape = self.module_expr(&open.module, MentionRole::Open);
                self.open(&shape);
            }
            Include(module, _) => {
                let shape = self.module_expr(module, MentionRole::Open);
                self.include(members, &shape);
            }
            Classes(classes) => classes.iter().for_each(|class| self.class_expr(&class.body)),
            ClassTypes(classes) => classes.iter().for_each(|class| self.class_type(&class.body)),
            Attribute(_) | Extension(..) => {}
        }
    }

    pub(super) fn signature(&mut self, items: &[SignatureItem]) -> Shape {
        let mut members = Members::default();
        self.scoped(|scan| items.iter().for_each(|item| scan.signature_item(&item.kind, &mut members)));
        Shape::Written(Rc::new(members))
    }

    fn signature_item(&mut self, item: &SignatureItemKind, members: &mut Members) {
        use SignatureItemKind::*;
        match item {
            Value(value) => self.ty(&value.ty),
            Types(TypeDeclarations { declarations, .. }) | TypeSubstitutions(declarations) => {
                declarations.iter().for_each(|declaration| self.type_declaration(declaration));
            }
            TypeExtension(extension) => self.type_extension(extension),
            Exception(exception) => self.extension_constructor(&exception.constructor),
            Module(declaration) => {
                let shape = self.module_type(&declaration.ty);
                self.define(members, declaration.name.name, shape);
            }
            ModuleSubstitution(name, path, _) => {
                let shape = self.path(path, MentionRole::Use);
                self.bind(Some(name.name), shape);
            }
            RecursiveModules(declarations) => {
                declarations.iter().for_each(|declaration| self.define(members, declaration.name.name, Shape::Opaque));
                for declaration in declarations {
                    self.module_type(&declaration.ty);
                }
            }
            ModuleType(declaration) | ModuleTypeSubstitution(declaration) => self.module_type_declaration(declaration),
            Open(open) => self.open_path(&open.module),
            Include(ty, _) => {
                let shape = self.module_type(ty);
                self.include(members, &shape);
            }
            Classes(classes) | ClassTypes(classes) => classes.iter().for_each(|class| self.class_type(&class.body)),
            Attribute(_) | Extension(..) => {}
        }
    }

    fn module_type_declaration(&mut self, declaration: &ModuleTypeDeclaration) {
        if let Some(definition) = &declaration.definition {
            self.module_type(definition);
        }
    }

    fn functor_parameter(&mut self, parameter: &FunctorParameter) {
        if let FunctorParameter::Named(name, ty) = parameter {
            let shape = self.module_type(ty);
            self.bind(name.name, shape);
        }
    }

    /// `role` is what the expression is for, should it be a plain path.
    pub(super) fn module_expr(&mut self, module: &ModuleExpr, role: MentionRole) -> Shape {
        self.scoped(|scan| {
            match &module.kind {
                ModuleExprKind::Path(path) => return scan.path(path, role),
                ModuleExprKind::Structure(items) => return scan.structure(items),
                ModuleExprKind::Constraint(inner, ty) => {
                    scan.module_expr(inner, MentionRole::Use);
                    return scan.module_type(ty);
                }
                ModuleExprKind::Functor(parameter, body) => {
                    scan.functor_parameter(parameter);
                    scan.module_expr(body, MentionRole::Use);
                }
                ModuleExprKind::Apply(functor, argument) => {
                    for part in [functor].into_iter().chain(argument) {
                        scan.module_expr(part, MentionRole::Use);
                    }
                }
                ModuleExprKind::Unpack(expr) => scan.expr(expr),
                ModuleExprKind::Extension(_) => {}
            }
            Shape::Opaque
        })
    }

    fn module_type(&mut self, ty: &ModuleType) -> Shape {
        self.scoped(|scan| {
            match &ty.kind {
                ModuleTypeKind::Signature(items) => return scan.signature(items),
                ModuleTypeKind::Alias(path) => return scan.path(path, MentionRole::Alias),
                ModuleTypeKind::TypeOf(module) => return scan.module_expr(module, MentionRole::Use),
                ModuleTypeKind::Named(name) => scan.name(name),
                ModuleTypeKind::Functor(parameter, result) => {
                    scan.functor_parameter(parameter);
                    scan.module_type(result);
                }
                ModuleTypeKind::With(base, constraints) => {
                    scan.module_type(base);
                    constraints.iter().for_each(|constraint| scan.definition(&constraint.definition));
                }
                ModuleTypeKind::Extension(_) => {}
            }
            Shape::Opaque
        })
    }

    fn definition(&mut self, definition: &WithDefinition) {
        match definition {
            WithDefinition::Type(declaration) => self.type_declaration(declaration),
            WithDefinition::Module(path) => drop(self.path(path, MentionRole::Use)),
            WithDefinition::ModuleType(ty) => drop(self.module_type(ty)),
        }
    }
}
