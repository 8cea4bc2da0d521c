//! `object ... end`. A first pass declares every member; a second checks the methods, which can then call each other.

use pannier_base::{Diagnostic, Name, Span};
use pannier_syntax::Warning;
use pannier_syntax::ast::{self, ClassFieldKind, MemberDefinition, PatternKind};

use super::class_expr::{Position, class_expr};
use super::class_type::{constrain_self, equation, method_type};
use super::{Member, OpenObject, Role, members};
use crate::context::Context;
use crate::declaration::{About, ClassBody, ClassMember, ValueDeclaration, find_member};
use crate::declare::annotation;
use crate::env::{Place, Scoped};
use crate::tree::{ClassExpr, Expr, ExprKind, Method, ObjectBody, ObjectExpr, ObjectField, VarId};
use crate::types::{self, Predefined, Type};
use crate::uses::Subject;
use crate::{Result, infer};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Immediate,
    Class(Position),
}

/// A field after the first pass.
enum Declared<'w> {
    Inherit { class: ClassExpr, ancestor: usize, variables: Vec<Name>, alias: Option<Name> },
    Variable(ast::Ident, Option<Expr>),
    Method(Name, &'w ast::Expr),
    Initializer(&'w ast::Expr),
    Nothing,
}

/// An immediate object.
pub fn object(cx: &mut Context, written: &ast::ClassBody, span: Span) -> Result<Expr> {
    let (tree, body) = body(cx, written, Kind::Immediate, span)?;
    let kind = ExprKind::Object(Box::new(ObjectExpr::Immediate(tree, body.public_methods())));
    Ok(Expr { kind, ty: body.self_type, span })
}

pub(super) fn body(
    cx: &mut Context,
    written: &ast::ClassBody,
    kind: Kind,
    span: Span,
) -> Result<(ObjectBody, ClassBody)> {
    let (types, index) = (cx.types, cx.classes.objects.len());
    let body = ClassBody::empty(types);
    let open_selves = types.open_selves.borrow().len();
    types.open_selves.borrow_mut().extend((kind != Kind::Immediate).then_some((body.self_type, types.level())));
    let (slots, entries, ancestors) = Default::default();
    cx.classes.objects.push(OpenObject {
        body,
        immediate: kind == Kind::Immediate,
        slots,
        entries,
        ancestors,
        current: None,
    });
    let fields = Checker { cx, index, kind, span, defined: Vec::new() }.fields(written);
    types.open_selves.borrow_mut().truncate(open_selves);
    let object = cx.classes.objects.swap_remove(index);
    let has_state = object.body.variables.iter().any(|variable| variable.mutable);
    Ok((ObjectBody { variables: object.slots, methods: object.entries, fields: fields?, has_state }, object.body))
}

struct Checker<'c, 'a> {
    cx: &'c mut Context<'a>,
    index: usize,
    kind: Kind,
    span: Span,
    /// The members that this body itself defines, and whether each is a method.
    defined: Vec<(Name, bool)>,
}

impl Checker<'_, '_> {
    fn open(&mut self) -> &mut OpenObject {
        &mut self.cx.classes.objects[self.index]
    }

    /// Names the object itself.
    fn bind_self(&mut self, ast::Ident { name, span }: ast::Ident) {
        self.cx.watch(Subject::Variable, name, span);
        self.bind(name, Role::Myself, span);
    }

    /// Runs one pass over a field, under its attributes. A floating attribute holds for the rest of the pass.
    fn in_field<R>(&mut self, field: &ast::ClassField, work: impl FnOnce(&mut Self) -> R) -> R {
        if let ClassFieldKind::Attribute(attribute) = &field.kind {
            self.cx.apply_attributes(std::slice::from_ref(attribute));
        }
        let outer = self.cx.warnings;
        self.cx.apply_attributes(&field.attributes);
        let result = work(self);
        self.cx.warnings = outer;
        result
    }

    fn bind(&mut self, name: Name, role: Role, span: Span) {
        let place = Place::Member(self.cx.classes.members.len() as u32);
        self.cx.classes.members.push(Member { object: self.index, name, role });
        let ty = self.open().body.self_type;
        self.cx.bind_value_as(name, place, ValueDeclaration { ty, primitive: None, about: About::at(span) });
    }

    fn fields(&mut self, written: &ast::ClassBody) -> Result<Vec<ObjectField>> {
        let outside = self.cx.scope.mark();
        self.self_pattern(&written.self_pattern)?;
        let types = self.cx.types;
        self.open().body.absorb_row(types, written.self_pattern.span)?;
        let (with_self, warnings) = (self.cx.scope.mark(), self.cx.warnings);
        let mut declared = Vec::new();
        for field in &written.fields {
            let field = (self.in_field(field, |it| it.declare(field))?, field);
            self.bind_names(&field.0);
            declared.push(field);
        }
        self.cx.scope.restore(with_self);
        self.cx.warnings = warnings;
        self.complete_declarations()?;
        let mut fields = Vec::new();
        for (declared, written) in declared {
            self.bind_names(&declared);
            fields.extend(self.in_field(written, |it| it.define(declared, written))?);
        }
        self.cx.scope.restore(outside);
        self.cx.warnings = warnings;
        self.report_unused_ancestors(written);
        self.complete(&mut fields)?;
        Ok(fields.into_iter().map(|field| field.0).collect())
    }

    fn report_unused_ancestors(&mut self, written: &ast::ClassBody) {
        let parents = written.fields.iter().filter(|field| matches!(field.kind, ast::ClassFieldKind::Inherit { .. }));
        for (ancestor, field) in parents.enumerate() {
            if let ast::ClassFieldKind::Inherit { alias: Some(alias), .. } = field.kind
                && !alias.name.starts_with('_')
                && !field.span.ghost
                && self.open().ancestors[ancestor].1.is_empty()
            {
                let message = format!("no method is called through {}.", alias.name);
                self.cx.with_attributes(&field.attributes, |cx| cx.warn(Warning::UnusedAncestor, field.span, message));
            }
        }
    }

    fn self_pattern(&mut self, pattern: &ast::Pattern) -> Result<()> {
        match &pattern.kind {
            PatternKind::Any => {}
            PatternKind::Variable(name) => self.bind_self(name.bound_at(pattern.span)),
            PatternKind::Alias(inner, name) => {
                self.self_pattern(inner)?;
                self.bind_self(*name);
            }
            PatternKind::Constraint(inner, written) => {
                let ty = annotation(self.cx, written)?;
                constrain_self(self.cx, ty, &self.cx.classes.objects[self.index].body, pattern.span)?;
                self.self_pattern(inner)?;
            }
            _ => return Err(Diagnostic::error(pattern.span, "This pattern cannot match self, which is an object.")),
        }
        Ok(())
    }

    fn bind_names(&mut self, field: &Declared) {
        match field {
            Declared::Inherit { ancestor, variables, alias, .. } => {
                variables.iter().for_each(|&name| self.bind(name, Role::Variable, Span::default()));
                alias.iter().for_each(|&name| self.bind(name, Role::Ancestor(*ancestor), Span::default()));
            }
            Declared::Variable(name, _) => self.bind(name.name, Role::Variable, name.span),
            Declared::Method(..) | Declared::Initializer(_) | Declared::Nothing => {}
        }
    }

    fn declare<'w>(&mut self, field: &'w ast::ClassField) -> Result<Declared<'w>> {
        let (types, span) = (self.cx.types, field.span);
        Ok(match &field.kind {
            ClassFieldKind::Inherit { overriding, parent, alias } => self.inherit(parent, *overriding, *alias, span)?,
            ClassFieldKind::Variable { name, mutable, definition } => {
                let (ty, value) = match definition {
                    MemberDefinition::Virtual(ty) => (annotation(self.cx, ty)?, None),
                    MemberDefinition::Concrete { overriding, body, .. } => {
                        self.check_override(name.name, false, *overriding, field)?;
                        let outer = std::mem::replace(&mut self.cx.in_initial_value, true);
                        let value = infer::expression(self.cx, body);
                        self.cx.in_initial_value = outer;
                        let value = value?;
                        (value.ty, Some(value))
                    }
                };
                self.open().body.add_variable(
                    types,
                    members::variable(name.name, ty, *mutable, value.is_none()),
                    span,
                )?;
                Declared::Variable(*name, value)
            }
            ClassFieldKind::Method { name, private, definition: MemberDefinition::Virtual(ty) } => {
                let method = members::method(name.name, method_type(self.cx, ty)?, *private, true);
                self.open().body.add_method(types, method, span)?;
                Declared::Nothing
            }
            ClassFieldKind::Method {
                name,
                private,
                definition: MemberDefinition::Concrete { overriding, annotation, body, .. },
            } => {
                self.check_override(name.name, true, *overriding, field)?;
                self.declare_method(
                    members::method(name.name, types.variable(), *private, false),
                    annotation,
                    body,
                    span,
                )?;
                Declared::Method(name.name, body)
            }
            ClassFieldKind::Constraint(constraint) => {
                equation(self.cx, constraint, span).map(|()| Declared::Nothing)?
            }
            ClassFieldKind::Initializer(body) => Declared::Initializer(body),
            ClassFieldKind::Attribute(_) => Declared::Nothing,
            ClassFieldKind::Extension(extension) => return Err(extension.error()),
        })
    }

    fn declare_method(
        &mut self,
        mut method: ClassMember,
        written: &Option<ast::Type>,
        body: &ast::Expr,
        span: Span,
    ) -> Result<()> {
        let types = self.cx.types;
        if let Some(written) = written {
            method.ty = method_type(self.cx, written)?;
        }
        self.open().body.add_method(types, method, span)?;
        let is_known = matches!(types.kind(method.ty), types::Kind::Poly(..));
        if !is_known {
            method.ty = types.poly(&[], infer::approximate(self.cx, body));
            self.open().body.add_method(types, method, span)?;
        }
        Ok(())
    }

    fn inherit<'w>(
        &mut self,
        written: &ast::ClassExpr,
        overriding: bool,
        alias: Option<ast::Ident>,
        span: Span,
    ) -> Result<Declared<'w>> {
        let types = self.cx.types;
        let shared = if let Kind::Class(position) = self.kind { position.shared } else { None };
        let (class, parent) = class_expr(self.cx, written, Position { is_virtual: true, shared })?;
        if types.open_rest(types.expand(parent.body.self_type)).is_none() {
            let message =
                format!("The arguments of this parent fix its type of self as {}", types.show(parent.body.self_type));
            return Err(
                Diagnostic::error(written.span, message).note("An heir may add methods, so that type must stay open.")
            );
        }
        if !parent.arguments.is_empty() {
            let message = format!("This class needs {} more argument(s) to be inherited.", parent.arguments.len());
            return Err(Diagnostic::error(span, message));
        }
        let own = &self.open().body;
        let overridden = |own: &[ClassMember], inherited: &[ClassMember]| -> Vec<&str> {
            let twice =
                |it: &&ClassMember| !it.is_virtual && find_member(own, it.name).is_some_and(|own| !own.is_virtual);
            inherited.iter().filter(twice).map(|it| it.name.as_str()).collect()
        };
        let lists = [
            (Warning::MethodOverride, "methods", overridden(&own.methods, &parent.body.methods)),
            (
                Warning::InstanceVariableOverride,
                "instance variables",
                overridden(&own.variables, &parent.body.variables),
            ),
        ];
        if overriding && lists.iter().all(|list| list.2.is_empty()) {
            return Err(Diagnostic::error(
                span,
                "`inherit!` promises to override a member, and this parent overrides none.",
            ));
        }
        for (warning, kind, names) in lists.into_iter().filter(|list| !overriding && !list.2.is_empty()) {
            self.cx.warn(warning, span, format!("this parent overrides these {kind}: {}", names.join(" ")));
        }
        self.open().body.inherit(types, &parent.body, written.span)?;
        let variables = parent.body.variables.iter().map(|variable| variable.name).collect();
        self.open().ancestors.push((parent.body, Vec::new()));
        Ok(Declared::Inherit {
            class,
            ancestor: self.open().ancestors.len() - 1,
            variables,
            alias: alias.map(|it| it.name),
        })
    }

    fn check_override(&mut self, name: Name, is_method: bool, overriding: bool, field: &ast::ClassField) -> Result<()> {
        let body = &self.cx.classes.objects[self.index].body;
        let (kind, members, warning) = match is_method {
            true => ("method", &body.methods, Warning::MethodOverride),
            false => ("instance variable", &body.variables, Warning::InstanceVariableOverride),
        };
        let overrides = find_member(members, name).is_some_and(|member| !member.is_virtual);
        if overrides && self.defined.contains(&(name, is_method)) {
            return Err(Diagnostic::error(
                field.span,
                format!("The {kind} {name} has several definitions in this object."),
            ));
        }
        self.defined.push((name, is_method));
        if overriding && !overrides {
            return Err(Diagnostic::error(
                field.span,
                format!("The {kind} {name} has no earlier definition to override."),
            ));
        }
        if overrides && !overriding {
            let message =
                format!("this replaces the inherited {kind} {name}. If that is meant, put ! after the keyword.");
            let span = if let ast::ClassFieldKind::Variable { name, .. } = field.kind { name.span } else { field.span };
            self.cx.warn(warning, span, message);
        }
        Ok(())
    }

    /// Gives an immediate object its final type.
    fn close(&mut self) -> Result<()> {
        let (types, span) = (self.cx.types, self.span);
        if self.kind != Kind::Immediate {
            return Ok(());
        }
        let body = &self.open().body;
        let public = body.methods.iter().filter(|it| !it.private).map(|it| (it.name, it.ty)).collect();
        let unified = types.unify(body.self_type, types.object(public, types.make(types::Kind::End)));
        unified.map_err(|it| it.diagnostic(types, span, "In this object, self has type", "but the object's type is"))
    }

    /// Between the passes: names the place of each member.
    fn complete_declarations(&mut self) -> Result<()> {
        self.absorb_row()?;
        let body = self.open().body.clone();
        // A method may still make a private one public, by calling it on another object of this type.
        if !body.methods.iter().any(|it| it.private) {
            self.close()?;
        }
        let mut places = |members: &[ClassMember]| -> Vec<(Name, VarId)> {
            members.iter().map(|member| (member.name, self.cx.variable(member.name, self.span))).collect()
        };
        (self.open().slots, self.open().entries) = (places(&body.variables), places(&body.methods));
        Ok(())
    }

    fn absorb_row(&mut self) -> Result<()> {
        let (types, span) = (self.cx.types, self.span);
        let revealed = self.open().body.absorb_row(types, span)?;
        if !revealed.is_empty() {
            let names: Vec<&str> = revealed.iter().map(|name| name.as_str()).collect();
            let message = format!("the type of self makes these private methods public: {}.", names.join(" "));
            self.cx.warn(Warning::ImplicitPublicMethods, span, message);
        }
        match self.kind {
            Kind::Immediate => self.open().body.require_concrete("object", span),
            Kind::Class(Position { is_virtual: false, .. }) => self.open().body.require_concrete("class", span),
            Kind::Class(_) => Ok(()),
        }
    }

    /// The field, with the ancestor that it is.
    fn define(&mut self, field: Declared, written: &ast::ClassField) -> Result<Option<(ObjectField, Option<usize>)>> {
        let types = self.cx.types;
        let field = match field {
            Declared::Inherit { class, ancestor, .. } => {
                return Ok(Some((ObjectField::Inherit(class, Vec::new()), Some(ancestor))));
            }
            Declared::Variable(name, Some(value)) => {
                place(&self.open().slots, name.name).map(|it| ObjectField::Variable(it, value))
            }
            Declared::Method(name, body) => {
                let ty =
                    find_member(&self.open().body.methods, name).map_or_else(|| types.variable(), |method| method.ty);
                let method = self.method(body, ty, written)?;
                place(&self.open().entries, name).map(|entry| ObjectField::Method(entry, method))
            }
            Declared::Initializer(body) => {
                Some(ObjectField::Initializer(self.method(body, types.predefined(Predefined::Unit, &[]), written)?))
            }
            Declared::Variable(_, None) | Declared::Nothing => None,
        };
        Ok(field.map(|field| (field, None)))
    }

    fn method(&mut self, written: &ast::Expr, ty: Type, field: &ast::ClassField) -> Result<Method> {
        let types = self.cx.types;
        let object = self.cx.variable(Name::from("self"), field.span);
        self.open().current = Some(object);
        let (variables, body) = types.deeper(|| {
            let (variables, expected) = types.open_poly_to_check(ty);
            (variables, infer::check(self.cx, written, expected))
        });
        self.open().current = None;
        let body = body?;
        types.release(&variables);
        if !types.stayed_universal(&variables) {
            let (found, wanted) = (types.show(body.ty), types.show(ty));
            let message = format!("This method is declared as {wanted}, but its body only has type {found}.");
            return Err(Diagnostic::error(written.span, message));
        }
        Ok(Method { object, body })
    }

    fn complete(&mut self, fields: &mut [(ObjectField, Option<usize>)]) -> Result<()> {
        let types = self.cx.types;
        self.absorb_row()?;
        self.close()?;
        for method in self.open().body.methods.clone() {
            super::uses::entry(self.cx, self.index, method.name, self.span);
            if types.is_variable(method.ty) {
                types.link(method.ty, types.poly(&[], types.variable()));
            }
        }
        for (field, ancestor) in fields {
            if let (ObjectField::Inherit(_, called), Some(ancestor)) = (field, *ancestor) {
                *called = std::mem::take(&mut self.open().ancestors[ancestor].1);
            }
        }
        Ok(())
    }
}

pub(super) fn place(places: &[(Name, VarId)], name: Name) -> Option<VarId> {
    places.iter().find(|place| place.0 == name).map(|place| place.1)
}
