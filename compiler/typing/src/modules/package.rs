//! First-class modules.

use pannier_base::{Diagnostic, Name, Span};
use pannier_syntax::ast;

use super::expression::{Setting, module_expr};
use crate::context::Context;
use crate::declaration::About;
use crate::module_types::package::{module_type, path_within};
use crate::signature::{ModuleDeclaration, ModuleType};
use crate::tree::{ModuleExpr, ModuleExprKind, VarId};
use crate::types::{Fields, Kind, Path, Type, Types};
use crate::uses::Subject;
use crate::{Result, infer};

fn unpacked_type(types: &Types, package: Type, span: Span) -> Result<ModuleType> {
    match types.head(package) {
        Kind::Package(path, constraints) if constraints.iter().all(|it| types.variables(&[it.1]).is_empty()) => {
            module_type(types, path, &constraints, span)
        }
        Kind::Package(..) => {
            let message = format!(
                "A module's types cannot be variables, so this cannot be unpacked at the type {}",
                types.show(package)
            );
            Err(Diagnostic::error(span, message).note("Name them with (type a)."))
        }
        Kind::Variable(_) => {
            let error = Diagnostic::error(span, "Nothing says which signature this package has");
            Err(error.note("Annotate it: (val e : S) or (module M : S)."))
        }
        _ => Err(Diagnostic::error(
            span,
            format!("Only a package can be unpacked, and this has type {}", types.show(package)),
        )),
    }
}

/// `(val e)`
pub(super) fn unpack(cx: &mut Context, written: &ast::Expr, span: Span) -> Result<(ModuleExprKind, ModuleType)> {
    let types = cx.types;
    let mut expression = types.apart(|| infer::expression(cx, written))?;
    infer::Reliance::Unpack.on(cx, expression.ty, span);
    expression.ty = types.bring_down(expression.ty);
    let ty = unpacked_type(cx.types, expression.ty, span)?;
    Ok((ModuleExprKind::Unpack(Box::new(expression)), ty))
}

/// Binds the module of a `(module M)` pattern.
pub fn bind_unpacked(cx: &mut Context, name: Name, span: Span, variable: VarId, package: Type) -> Result<()> {
    let types = cx.types;
    let declaration = ModuleDeclaration::new(unpacked_type(types, package, span)?, About::at(span));
    let ident = types.paths.ident(name, types.open_scope());
    types.declare_module(ident.path(), declaration);
    cx.bind_module(name, ident, Some(variable));
    cx.watch(Subject::Module, name, span);
    Ok(())
}

/// `(module M)`, as a package of the module type at `path` that constrains these types. Gives the package's type.
pub fn pack(
    cx: &mut Context,
    written: &ast::ModuleExpr,
    path: Path,
    constraints: &Fields,
) -> Result<(ModuleExpr, Type)> {
    let (types, span) = (cx.types, written.span);
    let outside: Fields = constraints.iter().map(|&(name, _)| (name, types.variable())).collect();
    let code = types.deeper(|| {
        let module = module_expr(cx, written, Setting::default())?;
        if constraints.is_empty() {
            return module.seal(cx, &ModuleType::Named(path), "This module does not fit its signature:");
        }
        let own = module.path().unwrap_or_else(|| {
            let ident = types.paths.ident(Name::from("M"), types.open_scope());
            types.declare_module(ident.path(), ModuleDeclaration::new(module.ty(cx), About::default()));
            ident.path()
        });
        let code = module.seal(cx, &ModuleType::Named(path), "This module does not fit its signature:")?;
        for &(name, variable) in outside.iter() {
            let inside = types.named(types.canonical(path_within(types, own, name)), &[]);
            types.unify(inside, variable).map_err(|_| {
                Diagnostic::error(
                    span,
                    format!("The type {name} of this module cannot be exported, since it is defined inside it."),
                )
            })?;
        }
        Ok(code)
    })?;
    Ok((code, types.make(Kind::Package(path, outside))))
}
