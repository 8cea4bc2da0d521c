//! Expressions that use objects and classes: calls of methods, instance variables, `new` and `{< >}`.

use pannier_base::{Diagnostic, Name, Span};
use pannier_syntax::{Warning, ast};

use super::object::place;
use super::{Member, Role, members};
use crate::context::Context;
use crate::declaration::{ClassMember, find_member};
use crate::env::Place;
use crate::index::Sort;
use crate::tree::{Access, Expr, ExprKind, ObjectExpr, VarId};
use crate::types::{Kind, Predefined, Type, Types, field};
use crate::{Result, infer};

fn expr(kind: ObjectExpr, ty: Type, span: Span) -> Expr {
    Expr { kind: ExprKind::Object(Box::new(kind)), ty, span }
}

/// The type of a use of a member of self.
fn declared(types: &Types, ty: Type) -> Type {
    types.instance(types.as_declared(ty))
}

/// The member that an expression names, if it is a plain name of one.
fn named_member(cx: &mut Context, name: &ast::LongName) -> Result<Option<Member>> {
    if name.prefix.is_some() || cx.classes.objects.is_empty() {
        return Ok(None);
    }
    Ok(match cx.value(name)?.place {
        Place::Member(index) => Some(cx.classes.members[index as usize]),
        _ => None,
    })
}

/// The object that a member belongs to, in the method that encloses `span`.
fn owner(cx: &Context, member: Member, span: Span) -> Result<VarId> {
    cx.classes.objects[member.object].current.ok_or_else(|| {
        let message = format!("{} belongs to the object, which does not exist yet here.", member.name);
        Diagnostic::error(span, message).note("Use it in a method or in an `initializer`.")
    })
}

fn instance_variable(cx: &Context, object: usize, name: Name) -> Option<(VarId, ClassMember)> {
    let object = &cx.classes.objects[object];
    Some((place(&object.slots, name)?, *find_member(&object.body.variables, name)?))
}

fn not_a_variable(name: Name, span: Span) -> Diagnostic {
    Diagnostic::error(span, format!("{name} does not name an instance variable here."))
}

/// A name that stands for self, an ancestor or an instance variable.
pub fn member(cx: &mut Context, index: u32, span: Span) -> Result<Expr> {
    let member = cx.classes.members[index as usize];
    let object = owner(cx, member, span)?;
    match member.role {
        Role::Myself => {
            let ty = cx.classes.objects[member.object].body.self_type;
            Ok(Expr { kind: ExprKind::Value(Access::Local(object)), ty, span })
        }
        Role::Variable => {
            let (slot, variable) =
                instance_variable(cx, member.object, member.name).ok_or_else(|| not_a_variable(member.name, span))?;
            Ok(expr(ObjectExpr::Variable { object, slot }, declared(cx.types, variable.ty), span))
        }
        Role::Ancestor(_) => {
            let message = format!("The ancestor {0} can only be used to call a method, as in {0}#m.", member.name);
            Err(Diagnostic::error(span, message))
        }
    }
}

pub fn set_variable(cx: &mut Context, name: &ast::Ident, value: &ast::Expr, span: Span) -> Result<Expr> {
    let member = named_member(cx, &ast::LongName::from(*name))?.filter(|it| matches!(it.role, Role::Variable));
    let member = member.ok_or_else(|| not_a_variable(name.name, span).note("To assign to a reference, use `:=`."))?;
    let object = owner(cx, member, span)?;
    let (slot, variable) =
        instance_variable(cx, member.object, name.name).ok_or_else(|| not_a_variable(name.name, span))?;
    if !variable.mutable {
        return Err(Diagnostic::error(
            span,
            format!("{} is declared without `mutable`, so it cannot be assigned.", name.name),
        ));
    }
    let value = infer::check(cx, value, variable.ty)?;
    cx.types.want_kind(value.ty);
    Ok(expr(ObjectExpr::SetVariable { object, slot, value }, cx.types.predefined(Predefined::Unit, &[]), span))
}

pub fn copy(cx: &mut Context, written: &[(ast::Ident, ast::Expr)], span: Span) -> Result<Expr> {
    let innermost = cx.classes.objects.iter().enumerate().rev().find_map(|(index, it)| Some((index, it.current?)));
    let (index, object) =
        innermost.ok_or_else(|| Diagnostic::error(span, "This copy of self is outside any method."))?;
    let mut changes: Vec<(VarId, Expr)> = Vec::new();
    for (name, value) in written {
        let Some((slot, variable)) = instance_variable(cx, index, name.name) else {
            let known = cx.classes.objects[index].slots.iter().map(|slot| slot.0);
            return Err(Diagnostic::error(span, format!("This object has no instance variable {}.", name.name))
                .suggest(&name.name, known));
        };
        if changes.iter().any(|change| change.0 == slot) {
            return Err(Diagnostic::error(span, format!("The instance variable {} is given twice.", name.name)));
        }
        changes.push((slot, infer::check(cx, value, variable.ty)?));
    }
    Ok(expr(ObjectExpr::Copy { object, changes }, cx.classes.objects[index].body.self_type, span))
}

pub fn new(cx: &mut Context, name: &ast::LongName, span: Span) -> Result<Expr> {
    let types = cx.types;
    let (_, class, access) = cx.class(name)?;
    if class.is_virtual {
        return Err(Diagnostic::error(
            span,
            format!("The class {name} is virtual, so `new` cannot make an object of it."),
        ));
    }
    let class = class.instance(types);
    let object = types.named(class.object, &class.parameters);
    let ty = class.arguments.iter().rev().fold(object, |result, &(label, ty)| types.arrow(label, ty, result));
    if types.open_rest(types.expand(class.body.self_type)).is_some_and(|rest| types.contains(ty, rest)) {
        types.unify(class.body.self_type, object).map_err(|mismatch| {
            mismatch.diagnostic(types, span, "In this class, self has type", "but its objects have type")
        })?;
    }
    Ok(expr(ObjectExpr::New(access), ty, span))
}

pub fn send(cx: &mut Context, receiver: &ast::Expr, method: &ast::Ident, span: Span) -> Result<Expr> {
    let (types, name) = (cx.types, method.name);
    let member = match &receiver.kind {
        ast::ExprKind::Name(receiver) => named_member(cx, receiver)?,
        _ => None,
    };
    if cx.index.prefix_for(name).is_some() {
        let object = receiver_type(cx, receiver, member)?;
        cx.index.offer_members(Sort::Method, name, object);
        return Err(cx.follow_on());
    }
    let (kind, ty) = match member.map(|member| (member, member.role)) {
        Some((member, Role::Myself)) => send_to_self(cx, member, name, receiver.span, span)?,
        Some((member, Role::Ancestor(ancestor))) => send_to_ancestor(cx, member, ancestor, name, receiver.span)?,
        _ => {
            let mut object = types.apart(|| infer::expression(cx, receiver))?;
            let ty = types.apart(|| public_method(types, object.ty, name, receiver.span))?;
            if matches!(types.kind(ty), Kind::Poly(variables, _) if !variables.is_empty()) {
                infer::Reliance::PolymorphicMethod.on(cx, ty, span);
            }
            object.ty = types.bring_down(object.ty);
            types.force_level(ty, types.level());
            (ObjectExpr::Send(object, name), ty)
        }
    };
    if types.is_variable(ty) {
        let level = types.level_of(ty);
        types.link(ty, types.at_level(level, || types.poly(&[], types.variable())));
    }
    let ty = types.open_poly(ty).1;
    let ty = if matches!(kind, ObjectExpr::Send(..)) { ty } else { declared(types, ty) };
    Ok(expr(kind, ty, span))
}

/// An object type with every method that can be called on a receiver, which for self includes the private ones.
fn receiver_type(cx: &mut Context, receiver: &ast::Expr, member: Option<Member>) -> Result<Type> {
    let body = match member.map(|member| (&cx.classes.objects[member.object], member.role)) {
        Some((object, Role::Myself)) => &object.body,
        Some((object, Role::Ancestor(ancestor))) => &object.ancestors[ancestor].0,
        _ => return Ok(infer::expression(cx, receiver)?.ty),
    };
    Ok(cx.types.object(body.methods.iter().map(|it| (it.name, it.ty)).collect(), cx.types.variable()))
}

fn public_method(types: &Types, object: Type, name: Name, span: Span) -> Result<Type> {
    let expanded = types.expand(object);
    let known = types.methods(expanded);
    if let Some(ty) = known.as_ref().and_then(|known| field(&known.methods, name)) {
        // If the object is one only through an equation, unification sees that its type stays inside the case.
        if types.scope_of(expanded) > types.scope_of(object) {
            let called = types.object(vec![(name, ty)], types.variable());
            types
                .unify(object, called)
                .map_err(|it| it.diagnostic(types, span, "This has type", "but the call needs"))?;
        }
        return Ok(ty);
    }
    let ty = types.variable();
    if types.attempt(|| types.unify(object, types.object(vec![(name, ty)], types.variable()))).is_ok() {
        return Ok(ty);
    }
    let shown = types.show(object);
    Err(match known {
        Some(known) => Diagnostic::error(span, format!("This has type {shown}, which has no method {name}."))
            .suggest(&name, known.methods.iter().map(|method| method.0)),
        None => Diagnostic::error(span, format!("A method is called on this, but its type is {shown}.")),
    })
}

/// The variable for a method's entry in the table of an enclosing object.
pub(super) fn entry(cx: &mut Context, object: usize, name: Name, span: Span) -> VarId {
    place(&cx.classes.objects[object].entries, name).unwrap_or_else(|| {
        let entry = cx.variable(name, span);
        cx.classes.objects[object].entries.push((name, entry));
        entry
    })
}

fn send_to_self(
    cx: &mut Context,
    member: Member,
    name: Name,
    receiver: Span,
    span: Span,
) -> Result<(ObjectExpr, Type)> {
    let types = cx.types;
    let object = owner(cx, member, receiver)?;
    let open = &mut cx.classes.objects[member.object];
    let ty = match find_member(&open.body.methods, name) {
        Some(method) => method.ty,
        None if open.immediate => {
            let known = open.body.methods.iter().map(|method| method.name);
            return Err(Diagnostic::error(receiver, format!("This object has no method {name}")).suggest(&name, known));
        }
        None => {
            let ty = types.make_at(types.level_of(open.body.self_type), Kind::Variable(None));
            open.body.add_method(types, members::method(name, ty, true, true), span)?;
            cx.warn(
                Warning::UndeclaredVirtualMethod,
                span,
                format!("nothing declares {name}, so this call adds it as a virtual method."),
            );
            ty
        }
    };
    Ok((ObjectExpr::SendSelf { object, entry: entry(cx, member.object, name, span) }, ty))
}

fn send_to_ancestor(
    cx: &mut Context,
    member: Member,
    ancestor: usize,
    name: Name,
    span: Span,
) -> Result<(ObjectExpr, Type)> {
    let object = owner(cx, member, span)?;
    let (parent, called) = &cx.classes.objects[member.object].ancestors[ancestor];
    let Some(&ClassMember { ty, .. }) = find_member(&parent.methods, name).filter(|method| !method.is_virtual) else {
        let known = parent.methods.iter().filter(|method| !method.is_virtual).map(|method| method.name);
        return Err(Diagnostic::error(span, format!("This ancestor defines no method {name}")).suggest(&name, known));
    };
    let definition = place(called, name).unwrap_or_else(|| {
        let definition = cx.variable(name, span);
        cx.classes.objects[member.object].ancestors[ancestor].1.push((name, definition));
        definition
    });
    Ok((ObjectExpr::SendAncestor { object, definition }, ty))
}

/// Whether this is `(self :> c)` inside the class `c`, which can be checked only when the class is complete.
pub fn is_self_coercion(cx: &mut Context, subject: &Expr, target: Type, span: Span) -> bool {
    let ExprKind::Value(Access::Local(variable)) = subject.kind else { return false };
    let is_self = cx.classes.objects.iter().any(|object| object.current == Some(variable) && !object.immediate);
    let path = cx.types.kind(target).path();
    let class = cx.classes.defining.last_mut().filter(|class| is_self && Some(class.object) == path);
    class.map(|class| class.self_coercions.push(span)).is_some()
}
