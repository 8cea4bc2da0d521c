//! From type expressions to types, and the scopes of the type variables that they name.

use pannier_base::{Diagnostic, Name, Span, deep};
use pannier_syntax::ast::{self, LongName, TypeKind};

use crate::Result;
use crate::declaration::Mapper;
use crate::env::{Env, Site, with_type_variables};
use crate::module_types::package::check_package;
use crate::types::{Copier, Kind, Path, Predefined, Type};

/// Whether a type expression may bring in variables.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Variables {
    Free,
    /// Only those that are already named, as in the body of a declaration.
    Declared,
}

pub fn annotation(cx: &mut Env, written: &ast::Type) -> Result<Type> {
    translate(cx, written, Variables::Free)
}

/// The type of a public method in a class type, which binds each variable that nothing else has named.
pub fn implicitly_polymorphic(cx: &mut Env, written: &ast::Type) -> Result<Type> {
    let types = cx.types;
    let body = types.deeper(|| Translator::new(cx, Variables::Free).ty(written))?;
    let mut own = types.variables(&[body]);
    own.retain(|&variable| types.level_of(variable) > types.level());
    Ok(types.quantify(&own, body))
}

pub(super) fn translate(cx: &mut Env, written: &ast::Type, variables: Variables) -> Result<Type> {
    Translator::run(cx, variables, |translator| translator.ty(written))
}

/// The type of a `val`, whose variables are its own and generic.
pub fn scheme(cx: &mut Env, written: &ast::Type) -> Result<Type> {
    let types = cx.types;
    let ty = types.deeper(|| {
        with_type_variables(cx, |cx| match &written.kind {
            TypeKind::Poly(..) => Ok(types.open_poly(translate(cx, written, Variables::Declared)?).1),
            _ => annotation(cx, written),
        })
    })?;
    types.generalize(ty);
    Ok(ty)
}

pub(super) fn name_variable(cx: &mut Env, name: Name) -> Type {
    let variable = cx.types.make_at(cx.type_variables.level, Kind::Variable(Some(name)));
    cx.type_variables.named.insert(name, variable);
    variable
}

pub fn type_parameter(cx: &mut Env, written: &ast::TypeParameter) -> Result<Type> {
    let Some(name) = written.name else { return Ok(cx.types.variable()) };
    check_name(name, written.span)?;
    if cx.type_variables.named.contains_key(&name) {
        return Err(Diagnostic::error(written.span, format!("Two parameters are named '{name}")));
    }
    Ok(name_variable(cx, name))
}

fn check_name(name: Name, span: Span) -> Result<()> {
    if name.starts_with('_') {
        return Err(Diagnostic::error(
            span,
            format!("Names like '{name} are kept for weak variables. Remove the underscore."),
        ));
    }
    Ok(())
}

/// Moves a named type out to its item's level. One that has a universal variable or a local type cannot go.
fn leaves_expression(cx: &Env, name: Name, ty: Type) -> bool {
    let types = cx.types;
    let outer = types.make_at(cx.type_variables.level, Kind::Variable(Some(name)));
    types.free_universal(ty).is_none() && types.attempt(|| types.unify(outer, ty)).is_ok()
}

pub(super) struct Translator<'c, 'a> {
    pub cx: &'c mut Env<'a>,
    variables: Variables,
    /// Those of the enclosing `'a.`, innermost last.
    universals: Vec<(Name, Type)>,
    /// The variables that this expression is the first to name.
    fresh: Vec<(Name, Type, Span)>,
}

impl<'c, 'a> Translator<'c, 'a> {
    fn new(cx: &'c mut Env<'a>, variables: Variables) -> Self {
        Self { cx, variables, universals: Vec::new(), fresh: Vec::new() }
    }

    fn run(cx: &'c mut Env<'a>, variables: Variables, work: impl FnOnce(&mut Self) -> Result<Type>) -> Result<Type> {
        let mut translator = Self::new(cx, variables);
        let ty = work(&mut translator)?;
        let Self { cx, fresh, .. } = translator;
        let types = cx.types;
        for (name, variable, span) in fresh {
            if variables == Variables::Declared && types.is_variable(variable) {
                let error = Diagnostic::error(
                    span,
                    format!(
                        "Nothing introduces '{name} here. Add it to the parameters, or to the variables before the dot."
                    ),
                );
                return Err(error.suggest(&name, cx.type_variables.named.keys().map(Name::as_str)));
            }
            if leaves_expression(cx, name, variable) {
                cx.type_variables.named.insert(name, variable);
            }
        }
        Ok(ty)
    }

    /// The type of a method, or an argument of a tag, under the attributes of that.
    pub fn field(&mut self, written: &ast::Type, attributes: &ast::Attributes) -> Result<Type> {
        let outer = self.cx.warnings;
        self.cx.apply_attributes(attributes);
        let ty = self.ty(written);
        self.cx.warnings = outer;
        ty
    }

    pub fn ty(&mut self, written: &ast::Type) -> Result<Type> {
        let outer = self.cx.warnings;
        self.cx.apply_attributes(&written.attributes);
        self.cx.check_attributes(&written.attributes, &[Site::TypeExpression]);
        let ty = deep(|| self.plain(written));
        self.cx.warnings = outer;
        if ty.is_err() && self.cx.index.is_tolerant() {
            self.cx.types.doubt();
            return Ok(self.cx.types.predefined(Predefined::Erroneous, &[]));
        }
        ty
    }

    fn plain(&mut self, written: &ast::Type) -> Result<Type> {
        let (types, span) = (self.cx.types, written.span);
        match &written.kind {
            TypeKind::Any if self.variables == Variables::Declared => {
                Err(Diagnostic::error(span, "A declaration has nothing to infer _ from. Write the type."))
            }
            TypeKind::Any => Ok(types.variable()),
            TypeKind::Variable(name) => self.variable(*name, span),
            TypeKind::Arrow(label, parameter, result) => {
                let parameter = self.ty(parameter)?;
                let parameter =
                    if label.is_optional() { types.predefined(Predefined::Option, &[parameter]) } else { parameter };
                Ok(types.arrow((*label).into(), parameter, self.ty(result)?))
            }
            TypeKind::Tuple(parts) => Ok(types.tuple(&self.all(parts)?)),
            TypeKind::Named(name, arguments) => self.named(name, arguments, span),
            TypeKind::Object { fields, open } => self.object(fields, *open),
            TypeKind::Class(name, written) => {
                let declared = self.cx.class_type(name)?.1;
                let class = declared.instance(types);
                self.tie_to_group(declared.object, &[class.body.self_type]);
                let arguments = self.arguments(name, written, class.parameters.len(), span)?;
                self.constrain(written, &arguments, &class.parameters)?;
                Ok(class.body.self_type)
            }
            TypeKind::Alias(body, alias) => self.alias(body, *alias),
            TypeKind::Variant(fields, bound) => self.variant(fields, bound, span),
            TypeKind::Poly(variables, body) => self.poly(variables, body, span),
            TypeKind::Package(package) => self.package(package, span),
            TypeKind::Open(module, body) => {
                let mark = self.cx.scope.mark();
                let ty = self.cx.open(module, false, span).and_then(|()| self.ty(body));
                self.cx.scope.restore(mark);
                ty
            }
            TypeKind::Extension(extension) => Err(extension.error()),
        }
    }

    pub fn all(&mut self, written: &[ast::Type]) -> Result<Vec<Type>> {
        written.iter().map(|it| self.ty(it)).collect()
    }

    /// What this expression itself has bound to a name.
    fn own_variable(&self, name: Name) -> Option<Type> {
        let universal = self.universals.iter().rev().find(|it| it.0 == name).map(|it| it.1);
        universal.or_else(|| self.fresh.iter().find(|it| it.0 == name).map(|it| it.1))
    }

    fn fresh_variable(&mut self, name: Name, span: Span) -> Type {
        let variable = self.cx.types.make(Kind::Variable(Some(name)));
        self.fresh.push((name, variable, span));
        variable
    }

    fn variable(&mut self, name: Name, span: Span) -> Result<Type> {
        check_name(name, span)?;
        let own = self.own_variable(name);
        if own.is_some_and(|ty| self.cx.types.free_universal(ty).is_some()) {
            let message = format!("The alias '{name} has a universal variable in it, which would escape its scope.");
            return Err(Diagnostic::error(span, message));
        }
        Ok(match own.or_else(|| self.cx.type_variables.named.get(&name).copied()) {
            // The variable of a finished inner item, such as a class, may have been generalised.
            Some(known) => self.cx.types.instance(known),
            None => self.fresh_variable(name, span),
        })
    }

    /// `body as 'alias`. It hides an outer variable of that name if the body cannot leave this expression.
    fn alias(&mut self, body: &ast::Type, alias: ast::Ident) -> Result<Type> {
        let (types, name, span) = (self.cx.types, alias.name, alias.span);
        let bind = |variable, ty| {
            types
                .unify(variable, ty)
                .map_err(|it| it.diagnostic(types, span, "Elsewhere this variable stands for", "but `as` makes it"))
        };
        let named = self.variable(name, span)?;
        let variable = self.own_variable(name).map_or_else(|| self.fresh_variable(name, span), |_| named);
        let ty = self.ty(body)?;
        bind(variable, ty)?;
        if variable != named {
            let universals = types.variables(&self.universals.iter().map(|it| it.1).collect::<Vec<_>>());
            if !types.variables(&[ty]).iter().any(|it| universals.contains(it)) && leaves_expression(self.cx, name, ty)
            {
                self.fresh.retain(|it| it.0 != name);
                bind(named, ty)?;
            }
        }
        Ok(ty)
    }

    fn arguments(&mut self, name: &LongName, written: &[ast::Type], arity: usize, span: Span) -> Result<Vec<Type>> {
        match written {
            [any] if arity > 1 && matches!(any.kind, TypeKind::Any) => (0..arity).map(|_| self.ty(any)).collect(),
            _ if written.len() == arity => self.all(written),
            _ => {
                let given = written.len();
                let message =
                    format!("The type {name} takes {arity} argument{}, not {given}", if arity == 1 { "" } else { "s" });
                Err(Diagnostic::error(span, message))
            }
        }
    }

    fn constrain(&self, written: &[ast::Type], arguments: &[Type], parameters: &[Type]) -> Result<()> {
        let types = self.cx.types;
        for ((written, &argument), &parameter) in written.iter().cycle().zip(arguments).zip(parameters) {
            let unified = types.unify(argument, parameter);
            unified
                .map_err(|it| it.diagnostic(types, written.span, "This argument is", "but a constraint asks for"))?;
        }
        Ok(())
    }

    fn named(&mut self, name: &LongName, written: &[ast::Type], span: Span) -> Result<Type> {
        let types = self.cx.types;
        let (path, declaration) = self.cx.type_named(name)?;
        let arguments = self.arguments(name, written, declaration.parameters.len(), span)?;
        if declaration.is_constrained(types) {
            let parameters = Copier::instances(types).types(&declaration.parameters);
            let constrained = types.attempt(|| self.constrain(written, &arguments, &parameters));
            // The types of a group are abstract so far, and every application in it is checked again at its end.
            if self.cx.type_variables.applications.is_none() {
                constrained?;
            }
        }
        self.tie_to_group(path, &arguments);
        let ty = types.named(path, &arguments);
        if let Some(applications) = self.cx.type_variables.applications.as_mut().filter(|_| !arguments.is_empty()) {
            applications.push((ty, span));
        }
        Ok(ty)
    }

    /// A class is not polymorphic within its own group, so no binder there may take the variables of its uses.
    fn tie_to_group(&self, class: Path, used: &[Type]) {
        if let Some(&(_, level)) = self.cx.open_classes.iter().find(|it| it.0 == class) {
            used.iter().for_each(|&ty| _ = self.cx.types.lower(ty, level));
        }
    }

    fn poly(&mut self, names: &[ast::Ident], body: &ast::Type, span: Span) -> Result<Type> {
        let (types, outer) = (self.cx.types, self.universals.len());
        let body = types.deeper(|| {
            self.universals.extend(names.iter().map(|it| (it.name, types.make(Kind::Variable(Some(it.name))))));
            self.ty(body)
        })?;
        let mut variables = Vec::new();
        for (name, ty) in self.universals.split_off(outer) {
            // In `'a. (< .. > as 'a) -> t`, what is universal is the rest of the row.
            let variable = types.find(types.open_rest(ty).unwrap_or(ty));
            let fault = if !types.is_variable(variable) {
                format!("a constraint or an alias makes it {}", types.show(variable))
            } else if variables.contains(&variable) {
                "it must equal another of the variables".to_owned()
            } else if types.level_of(variable) <= types.level() {
                "a type from outside the binder depends on it".to_owned()
            } else {
                variables.push(variable);
                continue;
            };
            return Err(Diagnostic::error(span, format!("'{name} cannot stand for every type here, since {fault}")));
        }
        Ok(types.quantify(&variables, body))
    }

    fn package(&mut self, written: &ast::PackageType, span: Span) -> Result<Type> {
        let types = self.cx.types;
        let path = self.cx.module_type_named(&written.name)?;
        let mut constraints: Vec<(Name, Type)> = Vec::new();
        for (name, ty) in &written.constraints {
            let dotted = Name::from(&name.to_string());
            if constraints.iter().any(|it| it.0 == dotted) {
                return Err(Diagnostic::error(span, format!("This package constrains {name} twice")));
            }
            constraints.push((dotted, self.ty(ty)?));
        }
        constraints.sort_by_key(|it| it.0);
        check_package(types, path, &constraints, span)?;
        Ok(types.make(Kind::Package(path, constraints.into())))
    }
}
