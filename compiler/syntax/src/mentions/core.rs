//! Finds module names in types, patterns, expressions and classes.

use super::{MentionRole, Scan, Shape};
use crate::ast::*;

impl Scan {
    fn types<'t>(&mut self, types: impl IntoIterator<Item = &'t Type>) {
        types.into_iter().for_each(|ty| self.ty(ty));
    }

    pub(super) fn ty(&mut self, ty: &Type) {
        self.scoped(|scan| match &ty.kind {
            TypeKind::Any | TypeKind::Variable(_) | TypeKind::Extension(_) => {}
            TypeKind::Arrow(_, parameter, result) => scan.types([&**parameter, &**result]),
            TypeKind::Tuple(components) => scan.types(components),
            TypeKind::Named(name, arguments) | TypeKind::Class(name, arguments) => {
                scan.types(arguments);
                scan.name(name);
            }
            TypeKind::Object { fields, .. } => {
                scan.types(fields.iter().map(|(ObjectField::Method { ty, .. } | ObjectField::Inherit(ty, _))| ty));
            }
            TypeKind::Alias(inner, _) | TypeKind::Poly(_, inner) => scan.ty(inner),
            TypeKind::Variant(fields, _) => fields.iter().for_each(|field| match field {
                RowField::Tag(tag) => scan.types(&tag.arguments),
                RowField::Inherit(ty, _) => scan.ty(ty),
            }),
            TypeKind::Package(package) => scan.package(package),
            TypeKind::Open(path, inner) => {
                scan.open_path(path);
                scan.ty(inner);
            }
        });
    }

    fn package(&mut self, package: &PackageType) {
        self.name(&package.name);
        self.types(package.constraints.iter().map(|(_, ty)| ty));
    }

    fn equation(&mut self, equation: &TypeEquation) {
        self.types([&equation.left, &equation.right]);
    }

    pub(super) fn type_declaration(&mut self, declaration: &TypeDeclaration) {
        self.types(&declaration.manifest);
        match &declaration.representation {
            Representation::Abstract | Representation::Extensible => {}
            Representation::Variant(constructors) => constructors.iter().for_each(|c| self.constructor(&c.signature)),
            Representation::Record(fields) => self.types(fields.iter().map(|field| &field.ty)),
        }
        declaration.constraints.iter().for_each(|equation| self.equation(equation));
    }

    fn constructor(&mut self, signature: &ConstructorSignature) {
        match &signature.arguments {
            ConstructorArguments::Tuple(types) => self.types(types),
            ConstructorArguments::Record(fields) => self.types(fields.iter().map(|field| &field.ty)),
        }
        self.types(&signature.result);
    }

    pub(super) fn extension_constructor(&mut self, constructor: &ExtensionConstructor) {
        match &constructor.definition {
            ExtensionDefinition::New(signature) => self.constructor(signature),
            ExtensionDefinition::Rebind(other) => self.name(other),
        }
    }

    pub(super) fn type_extension(&mut self, extension: &TypeExtension) {
        self.name(&extension.name);
        extension.constructors.iter().for_each(|constructor| self.extension_constructor(constructor));
    }

    /// Scans a pattern, and binds the modules that it unpacks.
    fn pattern(&mut self, pattern: &Pattern) {
        let mut unpacked = Vec::new();
        self.subpattern(pattern, &mut unpacked);
        unpacked.into_iter().for_each(|module| self.bind(module.name, Shape::Opaque));
    }

    fn subpattern(&mut self, pattern: &Pattern, unpacked: &mut Vec<ModuleName>) {
        use PatternKind::*;
        self.scoped(|scan| match &pattern.kind {
            Any | Variable(_) | Constant(_) | Range(..) | Variant(_, None) | Extension(_) => {}
            Alias(inner, _) | Variant(_, Some(inner)) | Lazy(inner) | Exception(inner) | Effect(inner, _) => {
                scan.subpattern(inner, unpacked);
            }
            Tuple(parts) | List(parts, _) | Array(parts) | Or(parts) => {
                parts.iter().for_each(|part| scan.subpattern(part, unpacked));
            }
            Construct { constructor, argument, .. } => {
                scan.name(constructor);
                argument.iter().for_each(|argument| scan.subpattern(argument, unpacked));
            }
            Record { fields, .. } => fields.iter().for_each(|field| {
                scan.name(&field.label);
                scan.subpattern(&field.pattern, unpacked);
            }),
            Constraint(inner, ty) => {
                scan.subpattern(inner, unpacked);
                scan.ty(ty);
            }
            Tags(name) => scan.name(name),
            Unpack(name) => unpacked.push(*name),
            Open(path, inner) => {
                scan.open_path(path);
                scan.subpattern(inner, unpacked);
            }
        });
    }

    fn exprs<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) {
        exprs.into_iter().for_each(|expr| self.expr(expr));
    }

    pub(super) fn expr(&mut self, expr: &Expr) {
        self.scoped(|scan| scan.expr_kind(&expr.kind));
    }

    fn expr_kind(&mut self, kind: &ExprKind) {
        use ExprKind::*;
        match kind {
            Constant(_) | Unreachable | Variant(_, None) => {}
            Name(name) | New(name) | Construct(name, None) => self.name(name),
            Construct(name, Some(inner)) | Field(inner, name) => {
                self.name(name);
                self.expr(inner);
            }
            Variant(_, Some(inner)) | Send(inner, _) | SetInstanceVariable(_, inner) | Assert(inner) | Lazy(inner) => {
                self.expr(inner);
            }
            Tuple(parts) | List(parts, _) | Array(parts) | Sequence(parts, _) => self.exprs(parts),
            Apply(function, arguments) => {
                self.exprs([&**function].into_iter().chain(arguments.iter().map(|a| &a.value)))
            }
            If { condition, then, otherwise } => {
                self.exprs([&**condition, then].into_iter().chain(otherwise.as_deref()))
            }
            While { condition, body } => self.exprs([&**condition, body]),
            For(range) => self.exprs([&range.from, &range.to, &range.body]),
            Override(fields) => self.exprs(fields.iter().map(|(_, value)| value)),
            Function(function) => self.function(function),
            Object(body) => self.class_body(body),
            Match(subject, cases) | Try(subject, cases) => {
                self.expr(subject);
                self.cases(cases);
            }
            Record { fields, base } => {
                self.exprs(base.as_deref());
                fields.iter().for_each(|field| self.name(&field.label));
                self.exprs(fields.iter().map(|field| &field.value));
            }
            SetField(record, label, value) => {
                self.name(label);
                self.exprs([&**record, value]);
            }
            Constraint(inner, constraint) => {
                self.expr(inner);
                self.constraint(constraint);
            }
            Pack(module) => drop(self.module_expr(module, MentionRole::Use)),
            Extension(extension) => self.extension(extension),
            Let(_, body) | LetModule(_, _, body) | LetException(_, body) | LetOpen(_, body) | LetOperator(_, body) => {
                self.local_definition(kind);
                self.expr(body);
            }
        }
    }

    /// Scans and binds what precedes the `in` of any kind of `let`.
    fn local_definition(&mut self, kind: &ExprKind) {
        match kind {
            ExprKind::Let(bindings, _) => self.bindings(bindings),
            ExprKind::LetException(constructor, _) => self.extension_constructor(constructor),
            ExprKind::LetModule(name, module, _) => {
                let shape = self.module_expr(module, MentionRole::Alias);
                self.bind(name.name, shape);
            }
            ExprKind::LetOpen(open, _) => {
                let shape = self.module_expr(&open.module, MentionRole::Open);
                self.open(&shape);
            }
            ExprKind::LetOperator(bindings, _) => {
                self.exprs(bindings.iter().map(|binding| &binding.value));
                bindings.iter().for_each(|binding| self.pattern(&binding.pattern));
            }
            _ => {}
        }
    }

    /// The one extension that needs no rewriter names a constructor.
    fn extension(&mut self, extension: &Extension) {
        if let ("extension_constructor" | "ocaml.extension_constructor", Payload::Structure(items)) =
            (extension.name.name.as_str(), &extension.payload)
        {
            self.structure(items);
        }
    }

    fn constraint(&mut self, constraint: &Constraint) {
        match constraint {
            Constraint::Type(ty) => self.ty(ty),
            Constraint::Coerce { from, to } => self.types(from.iter().chain([to])),
        }
    }

    fn cases(&mut self, cases: &[Case]) {
        for case in cases {
            self.scoped(|scan| {
                scan.pattern(&case.pattern);
                scan.exprs(case.guard.as_deref().into_iter().chain([&case.body]));
            });
        }
    }

    fn parameter(&mut self, parameter: &ValueParameter) {
        self.exprs(parameter.default.as_deref());
        self.pattern(&parameter.pattern);
    }

    fn function(&mut self, function: &Function) {
        for parameter in &function.parameters {
            if let Parameter::Value(parameter) = parameter {
                self.parameter(parameter);
            }
        }
        function.result.iter().for_each(|constraint| self.constraint(constraint));
        match &function.body {
            FunctionBody::Expr(body) => self.expr(body),
            FunctionBody::Cases { cases, .. } => self.cases(cases),
        }
    }

    pub(super) fn bindings(&mut self, Bindings { bindings, .. }: &Bindings) {
        for binding in bindings {
            match binding.constraint.as_deref() {
                None => {}
                Some(BindingConstraint::Type(ty) | BindingConstraint::LocallyAbstract(_, ty)) => self.ty(ty),
                Some(BindingConstraint::Coerce { from, to }) => self.types(from.iter().chain([to])),
            }
            self.expr(&binding.value);
        }
        bindings.iter().for_each(|binding| self.pattern(&binding.pattern));
    }

    pub(super) fn class_expr(&mut self, class: &ClassExpr) {
        self.scoped(|scan| match &class.kind {
            ClassExprKind::Named(name, arguments) => {
                scan.types(arguments);
                scan.name(name);
            }
            ClassExprKind::Object(body) => scan.class_body(body),
            ClassExprKind::Function(parameter, body) => {
                scan.parameter(parameter);
                scan.class_expr(body);
            }
            ClassExprKind::Apply(class, arguments) => {
                scan.class_expr(class);
                scan.exprs(arguments.iter().map(|argument| &argument.value));
            }
            ClassExprKind::Let(bindings, body) => {
                scan.bindings(bindings);
                scan.class_expr(body);
            }
            ClassExprKind::Constraint(class, ty) => {
                scan.class_expr(class);
                scan.class_type(ty);
            }
            ClassExprKind::Open(open, body) => {
                scan.open_path(&open.module);
                scan.class_expr(body);
            }
            ClassExprKind::Extension(_) => {}
        });
    }

    fn class_body(&mut self, body: &ClassBody) {
        self.pattern(&body.self_pattern);
        for field in &body.fields {
            match &field.kind {
                ClassFieldKind::Inherit { parent, .. } => self.class_expr(parent),
                ClassFieldKind::Variable { definition, .. } | ClassFieldKind::Method { definition, .. } => {
                    match definition {
                        MemberDefinition::Virtual(ty) => self.ty(ty),
                        MemberDefinition::Concrete { annotation, body, .. } => {
                            self.types(annotation);
                            self.expr(body);
                        }
                    }
                }
                ClassFieldKind::Constraint(equation) => self.equation(equation),
                ClassFieldKind::Initializer(body) => self.expr(body),
                ClassFieldKind::Attribute(_) | ClassFieldKind::Extension(_) => {}
            }
        }
    }

    pub(super) fn class_type(&mut self, class: &ClassType) {
        self.scoped(|scan| match &class.kind {
            ClassTypeKind::Named(name, arguments) => {
                scan.types(arguments);
                scan.name(name);
            }
            ClassTypeKind::Object { self_type, fields } => {
                scan.ty(self_type);
                fields.iter().for_each(|field| scan.class_type_field(field));
            }
            ClassTypeKind::Arrow(_, parameter, result) => {
                scan.ty(parameter);
                scan.class_type(result);
            }
            ClassTypeKind::Open(open, body) => {
                scan.open_path(&open.module);
                scan.class_type(body);
            }
            ClassTypeKind::Extension(_) => {}
        });
    }

    fn class_type_field(&mut self, field: &ClassTypeField) {
        match &field.kind {
            ClassTypeFieldKind::Inherit(parent) => self.class_type(parent),
            ClassTypeFieldKind::Variable { ty, .. } | ClassTypeFieldKind::Method { ty, .. } => self.ty(ty),
            ClassTypeFieldKind::Constraint(equation) => self.equation(equation),
            ClassTypeFieldKind::Attribute(_) | ClassTypeFieldKind::Extension(_) => {}
        }
    }
}
