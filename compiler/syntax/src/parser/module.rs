//! Module expressions and module types.

use pannier_base::Span;

use super::attribute::{attributes, extension};
use super::cursor::{Cursor, Mark};
use super::name::{self, Applications};
use super::primary::constrain;
use super::{declaration, expression, item, types};
use crate::ast::{
    Attributes, FunctorParameter, Ident, ModuleExpr, ModuleExprKind, ModuleName, ModuleType, ModuleTypeKind,
    Representation, TypeDeclaration, WithConstraint, WithDefinition,
};
use crate::lexer::{Kind, Result};

/// Any number of `()` and `(X : S)`, each with its start.
fn functor_parameters(p: &mut Cursor) -> Result<Vec<(Mark, FunctorParameter)>> {
    let mut parameters = Vec::new();
    while p.at(Kind::OpenParen) {
        let start = p.bump();
        let parameter = if p.at(Kind::CloseParen) {
            FunctorParameter::Unit
        } else {
            let name = name::module_name(p)?;
            p.expect(Kind::Colon)?;
            FunctorParameter::Named(name, Box::new(module_type(p)?))
        };
        p.close(start, Kind::CloseParen)?;
        parameters.push((start, parameter));
    }
    Ok(parameters)
}

/// One parameter or more, and the arrow after them.
fn functor_head(p: &mut Cursor) -> Result<Vec<(Mark, FunctorParameter)>> {
    let parameters = functor_parameters(p)?;
    if parameters.is_empty() {
        return Err(p.unexpected("a parameter such as (X : S)"));
    }
    p.expect(Kind::Arrow)?;
    Ok(parameters)
}

fn functor_expr(p: &Cursor, parameters: Vec<(Mark, FunctorParameter)>, body: ModuleExpr) -> ModuleExpr {
    parameters.into_iter().rfold(body, |body, (start, parameter)| {
        ModuleExpr::new(ModuleExprKind::Functor(parameter, Box::new(body)), p.since(start))
    })
}

/// Each functor runs from its parameter to the end of `last`.
fn functor_type(p: &Cursor, parameters: Vec<(Mark, FunctorParameter)>, result: ModuleType, last: Span) -> ModuleType {
    parameters.into_iter().rfold(result, |result, (start, parameter)| {
        ModuleType::new(ModuleTypeKind::Functor(parameter, Box::new(result)), p.span_of(start).to(last))
    })
}

/// What follows the name in `module M (X : S) : T = body`.
pub(super) fn binding_body(p: &mut Cursor) -> Result<ModuleExpr> {
    let parameters = functor_parameters(p)?;
    let colon = p.mark();
    let ty = p.after(Kind::Colon, module_type)?;
    p.expect(Kind::Equal)?;
    let mut body = module_expr(p)?;
    if let Some(ty) = ty {
        body = ModuleExpr::new(ModuleExprKind::Constraint(Box::new(body), Box::new(ty)), p.since(colon));
    }
    Ok(functor_expr(p, parameters, body))
}

/// What follows the name in `module M (X : S) : T`.
pub(super) fn declaration_body(p: &mut Cursor) -> Result<ModuleType> {
    let parameters = functor_parameters(p)?;
    p.expect(Kind::Colon)?;
    let result = module_type(p)?;
    Ok(functor_type(p, parameters, result, p.omission()))
}

pub(super) fn module_expr(p: &mut Cursor) -> Result<ModuleExpr> {
    p.nested(|p| {
        let start = p.mark();
        let mut module = module_head(p)?;
        loop {
            module.attributes.append(attributes(p)?);
            let argument = match (p.peek(), p.ahead(1)) {
                (Kind::OpenParen, Kind::CloseParen) => {
                    p.bump();
                    p.bump();
                    None
                }
                (Kind::OpenParen, _) => Some(Box::new(parenthesised(p)?)),
                _ => return Ok(module),
            };
            module = ModuleExpr::new(ModuleExprKind::Apply(Box::new(module), argument), p.since(start));
        }
    })
}

fn module_head(p: &mut Cursor) -> Result<ModuleExpr> {
    let start = p.mark();
    let kind = match p.peek() {
        Kind::Upper => ModuleExprKind::Path(name::module_path(p, Applications::Forbidden)?),
        Kind::OpenParen => return parenthesised(p),
        Kind::Struct => {
            p.bump();
            let (attributes, items) = (attributes(p)?, item::structure(p)?);
            p.close_phrase(start, Kind::End)?;
            return Ok(ModuleExpr { kind: ModuleExprKind::Structure(items), span: p.since(start), attributes });
        }
        Kind::Functor => {
            p.bump();
            let (attributes, parameters, body) = (attributes(p)?, functor_head(p)?, module_expr(p)?);
            let mut functor = functor_expr(p, parameters, body);
            functor.attributes = attributes;
            return Ok(functor);
        }
        Kind::OpenExtension | Kind::QuotedExtension => ModuleExprKind::Extension(Box::new(extension(p)?)),
        _ => return p.missing("a module").map(|it| ModuleExpr::new(ModuleExprKind::Structure(Vec::new()), it.span)),
    };
    Ok(ModuleExpr::new(kind, p.since(start)))
}

fn parenthesised(p: &mut Cursor) -> Result<ModuleExpr> {
    let start = p.bump();
    if p.eat(Kind::Val) {
        let (attributes, inside) = (attributes(p)?, p.mark());
        let packed = constrain(
            expression::expression(p)?,
            expression::constraint_of(p, types::package)?,
            p.since(inside).as_ghost(),
        );
        p.close_phrase(start, Kind::CloseParen)?;
        return Ok(ModuleExpr { kind: ModuleExprKind::Unpack(Box::new(packed)), span: p.since(start), attributes });
    }
    let inner = module_expr(p)?;
    let ty = p.after(Kind::Colon, module_type)?;
    p.close_phrase(start, Kind::CloseParen)?;
    Ok(match ty {
        Some(ty) => ModuleExpr::new(ModuleExprKind::Constraint(Box::new(inner), Box::new(ty)), p.since(start)),
        None => inner,
    })
}

pub(super) fn module_type(p: &mut Cursor) -> Result<ModuleType> {
    p.nested(|p| {
        let start = p.mark();
        let mut ty = module_type_head(p)?;
        loop {
            ty.attributes.append(attributes(p)?);
            let kind = if p.eat(Kind::With) {
                ModuleTypeKind::With(Box::new(ty), p.separated(Kind::And, with_constraint)?)
            } else if p.eat(Kind::Arrow) {
                let parameter = FunctorParameter::Named(ModuleName { name: None, span: Span::default() }, Box::new(ty));
                ModuleTypeKind::Functor(parameter, Box::new(module_type(p)?))
            } else {
                return Ok(ty);
            };
            ty = ModuleType::new(kind, p.since(start));
        }
    })
}

fn module_type_head(p: &mut Cursor) -> Result<ModuleType> {
    let start = p.mark();
    let at_parameter = p.at(Kind::OpenParen) && (p.ahead(1) == Kind::CloseParen || p.ahead(2) == Kind::Colon);
    let mut own = Attributes::default();
    let kind = match p.peek() {
        Kind::Upper | Kind::Lower => ModuleTypeKind::Named(name::module_type_path(p)?),
        Kind::Sig => {
            p.bump();
            own = attributes(p)?;
            let items = item::signature(p)?;
            p.close_phrase(start, Kind::End)?;
            ModuleTypeKind::Signature(items)
        }
        kind if kind == Kind::Functor || at_parameter => {
            p.eat(Kind::Functor);
            let (attributes, parameters, result) = (attributes(p)?, functor_head(p)?, module_type(p)?);
            let last = result.span;
            let mut functor = functor_type(p, parameters, result, last);
            functor.attributes = attributes;
            return Ok(functor);
        }
        Kind::OpenParen => {
            p.bump();
            let inner = module_type(p)?;
            p.close_phrase(start, Kind::CloseParen)?;
            return Ok(inner);
        }
        Kind::Module => {
            p.bump();
            p.expect(Kind::Type)?;
            p.expect(Kind::Of)?;
            own = attributes(p)?;
            ModuleTypeKind::TypeOf(Box::new(module_expr(p)?))
        }
        Kind::OpenExtension | Kind::QuotedExtension => ModuleTypeKind::Extension(Box::new(extension(p)?)),
        _ => return p.missing("a module type").map(|it| ModuleType::new(ModuleTypeKind::Named(it.into()), it.span)),
    };
    Ok(ModuleType { kind, span: p.since(start), attributes: own })
}

/// Reads `=` or `:=`, and tells whether it is the second.
fn binder(p: &mut Cursor) -> Result<bool> {
    match p.peek() {
        Kind::Equal | Kind::ColonEqual => Ok(!p.eat(Kind::Equal) && p.eat(Kind::ColonEqual)),
        _ => Err(p.unexpected("'=' or ':='")),
    }
}

fn with_constraint(p: &mut Cursor) -> Result<WithConstraint> {
    let start = p.mark();
    if p.eat(Kind::Type) {
        return type_constraint(p, start);
    }
    if !p.eat(Kind::Module) {
        return Err(p.unexpected("'type' or 'module'"));
    }
    let (target, destructive, definition) = if p.eat(Kind::Type) {
        (name::module_type_path(p)?, binder(p)?, WithDefinition::ModuleType(module_type(p)?))
    } else {
        let target = name::split_last(name::module_path(p, Applications::Forbidden)?)?;
        (target, binder(p)?, WithDefinition::Module(name::module_path(p, Applications::Allowed)?))
    };
    Ok(WithConstraint { target, destructive, definition, span: p.since(start) })
}

fn type_constraint(p: &mut Cursor, start: Mark) -> Result<WithConstraint> {
    let parameters = declaration::type_parameters(p)?;
    let target = name::lowercase_path(p, Applications::Forbidden)?;
    let destructive = binder(p)?;
    let private = !destructive && p.eat(Kind::Private);
    let manifest = Some(types::without_attributes(p)?);
    let constraints = if destructive { Vec::new() } else { declaration::constraints(p)? };
    let span = p.since(start);
    let declaration = TypeDeclaration {
        name: Ident { name: target.name, span: target.span },
        parameters,
        manifest,
        private,
        representation: Representation::Abstract,
        constraints,
        span,
        attributes: Attributes::default(),
    };
    Ok(WithConstraint { target, destructive, definition: WithDefinition::Type(Box::new(declaration)), span })
}
