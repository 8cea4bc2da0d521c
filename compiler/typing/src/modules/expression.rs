//! Module expressions: paths, functors, applications and constraints.

use pannier_base::{Diagnostic, Name, Span, deep};
use pannier_syntax::Warning;
use pannier_syntax::ast::{self, FunctorParameter, ModuleExprKind as Written};

use super::alias::{folder_copy, is_aliasable};
use super::signature::module_type;
use super::{package, structure};
use crate::Result;
use crate::context::Context;
use crate::declaration::About;
use crate::definitions::Substitution;
use crate::env::{Scoped, Site};
use crate::module_types::application::{functor_of, result, types_given, wrong_argument};
use crate::module_types::inclusion::{Inclusion, Misfit, Source, code_of_path, coerced};
use crate::module_types::strengthen::type_of_path;
use crate::signature::{ItemKind, ModuleDeclaration, ModuleType, Parameter};
use crate::tree::{ModuleExpr, ModuleExprKind};
use crate::types::{Path, Types};
use crate::uses::Subject;

/// Where a module expression stands.
#[derive(Clone, Copy, Default)]
pub struct Setting {
    /// In the body of an applicative functor, which may not create fresh types.
    pub applicative: bool,
    /// The recursive module, or the part of one, that it defines.
    pub anchor: Option<Path>,
    /// What the anchor itself is part of, if its `module rec` is inside another.
    pub outer_anchor: Option<Path>,
}

impl Setting {
    /// Outside every recursive module.
    pub fn new(applicative: bool) -> Self {
        Self { applicative, ..Self::default() }
    }
}

/// A checked module expression. One that has a path is not expanded until its use says how much of it is needed.
pub struct Module {
    pub(super) source: Source,
    /// Nothing for a name.
    code: Option<ModuleExpr>,
    /// The path under a constraint, by which the module is still known as a functor's argument.
    constrained: Option<Path>,
    span: Span,
}

impl Module {
    pub fn new(kind: ModuleExprKind, ty: ModuleType, span: Span) -> Self {
        Self { source: Source::Type(ty), code: Some(ModuleExpr { kind, span }), constrained: None, span }
    }

    pub(super) fn named(path: Path, span: Span) -> Self {
        Self { source: Source::Path(path), code: None, constrained: None, span }
    }

    /// Its path, if it is a name rather than an application.
    pub(super) fn name(&self) -> Option<Path> {
        self.path().filter(|_| self.code.is_none())
    }

    pub(super) fn path(&self) -> Option<Path> {
        if let Source::Path(path) = self.source { Some(path) } else { None }
    }

    pub(super) fn ty(&self, cx: &Context) -> ModuleType {
        match &self.source {
            &Source::Path(path) => type_of_path(cx.types, path, is_aliasable(cx, path) && !cx.types.is_applied(path)),
            Source::Type(ty) => ty.clone(),
        }
    }

    pub(super) fn with_type(self, types: &Types, ty: ModuleType) -> Self {
        Self { source: Source::Type(ty), constrained: None, span: self.span, code: Some(self.into_code(types)) }
    }

    pub fn into_code(self, types: &Types) -> ModuleExpr {
        match (self.code, self.source) {
            (Some(code), _) => code,
            (None, Source::Path(path)) => code_of_path(types, path, self.span),
            (None, Source::Type(_)) => unreachable!("only a name has no code"),
        }
    }

    pub(super) fn coerce(self, cx: &Context, wanted: &ModuleType) -> std::result::Result<ModuleExpr, Misfit> {
        let inclusion = Inclusion::new(cx.types, Some(&cx.uses), self.span);
        if let Some(path) = self.name() {
            return inclusion.path(path, wanted);
        }
        let coercion = inclusion.module(&self.source, wanted)?;
        Ok(coerced(self.into_code(cx.types), coercion))
    }

    /// The module in the layout of `wanted`, or an error that starts with `headline`.
    pub fn seal(self, cx: &Context, wanted: &ModuleType, headline: &str) -> Result<ModuleExpr> {
        let span = self.span;
        self.coerce(cx, wanted).map_err(|misfit| misfit.diagnostic(span, headline))
    }
}

/// A module expression that becomes part of a structure or a functor's result.
pub(super) fn kept_module(cx: &mut Context, written: &ast::ModuleExpr, setting: Setting) -> Result<Module> {
    let module = module_expr(cx, written, setting)?;
    match module.name().and_then(|path| folder_copy(cx, path)) {
        Some(ty) => {
            Ok(Module::new(module.seal(cx, &ty, "This module does not fit its signature:")?.kind, ty, written.span))
        }
        None => Ok(module),
    }
}

pub(super) fn module_expr(cx: &mut Context, written: &ast::ModuleExpr, setting: Setting) -> Result<Module> {
    module_at(cx, written, setting, Site::Plain)
}

/// `site` says whether it is applied.
fn module_at(cx: &mut Context, written: &ast::ModuleExpr, setting: Setting, site: Site) -> Result<Module> {
    let span = written.span;
    let own_site = match written.kind {
        Written::Functor(..) | Written::Constraint(..) => Site::Function,
        _ => Site::Plain,
    };
    let check = |cx: &mut Context| match &written.kind {
        Written::Path(path) => Ok(Module::named(cx.module(path)?, span)),
        Written::Structure(items) => {
            let (kind, items) = structure(cx, items, setting)?;
            Ok(Module::new(kind, ModuleType::signature(items), span))
        }
        Written::Functor(parameter, body) => cx.scoped(|cx| functor(cx, parameter, body, span)),
        Written::Apply(functor, argument) => application(cx, functor, argument.as_deref(), setting, span),
        Written::Constraint(inner, wanted) => {
            // The module has this type for its users, whatever is wrong inside it.
            let inner = cx.recover(span, |cx| module_expr(cx, inner, setting));
            let wanted = module_type(cx, wanted)?;
            let constrained = inner.as_ref().and_then(|it| it.path().or(it.constrained));
            let code = inner
                .and_then(|it| cx.recover(span, |cx| it.seal(cx, &wanted, "This module does not fit its signature:")));
            let kind = code.map_or(ModuleExprKind::Structure(Vec::new(), Vec::new()), |it| it.kind);
            Ok(Module { constrained, ..Module::new(kind, wanted, span) })
        }
        Written::Unpack(expression) => {
            let (kind, ty) = package::unpack(cx, expression, span)?;
            check_no_fresh_types(cx.types, &ty, setting, span)?;
            Ok(Module::new(kind, ty, span))
        }
        Written::Extension(extension) => Err(extension.error()),
    };
    cx.with_attributes(&written.attributes, |cx| {
        cx.check_attributes(&written.attributes, &[site, own_site]);
        deep(|| check(cx)).inspect(|_| cx.report_dropped_alerts())
    })
}

/// Declares and binds a functor's parameter.
pub(super) fn parameter(
    cx: &mut Context,
    written: &FunctorParameter,
    translate: impl FnOnce(&mut Context, &ast::ModuleType) -> Result<ModuleType>,
) -> Result<Option<Parameter>> {
    let FunctorParameter::Named(name, ty) = written else { return Ok(None) };
    let module = ModuleDeclaration::new(translate(cx, ty)?, About::at(name.span));
    let ident = cx.types.paths.ident(name.name.unwrap_or_else(|| Name::from("_")), cx.types.open_scope());
    let parameter = Parameter { ident, module };
    cx.types.declare_parameter(&parameter);
    name.name.into_iter().for_each(|name| cx.bind_module(name, ident, None));
    Ok(Some(parameter))
}

fn functor(cx: &mut Context, written: &FunctorParameter, body: &ast::ModuleExpr, span: Span) -> Result<Module> {
    let types = cx.types;
    let parameter = parameter(cx, written, module_type)?;
    let variable = parameter.as_ref().map(|it| {
        let (name, span) = (types.paths.name(it.ident.path()), it.module.about.span);
        let variable = cx.variable(name, span);
        types.place_module(it.ident, variable);
        cx.watch(Subject::Parameter { of_type: false }, name, span);
        variable
    });
    let body = kept_module(cx, body, Setting::new(parameter.is_some()))?;
    let ty = ModuleType::functor(parameter, body.ty(cx));
    Ok(Module::new(ModuleExprKind::Functor(variable, Box::new(body.into_code(types))), ty, span))
}

fn application(
    cx: &mut Context,
    written_functor: &ast::ModuleExpr,
    written_argument: Option<&ast::ModuleExpr>,
    setting: Setting,
    span: Span,
) -> Result<Module> {
    let (types, inner) = (cx.types, Setting::new(setting.applicative));
    let argument = written_argument.map(|it| module_expr(cx, it, inner)).transpose()?;
    let module = module_at(cx, written_functor, inner, Site::Callee)?;
    cx.index.application(types, module.path(), written_functor.span, span);
    let name = module.path().map_or_else(|| "this functor".to_owned(), |path| types.paths.show(path));
    let functor = functor_of(types, &module.source)
        .ok_or_else(|| Diagnostic::error(span, "This module is given an argument, but it is no functor"))?;
    let mut given_types = Vec::new();
    let (source, argument) = match (&functor.parameter, argument) {
        (None, argument) => {
            match written_argument.map(|it| (&it.kind, it)) {
                Some((Written::Structure(items), it)) if items.is_empty() => {
                    let message = "this functor is generative, so write () for its argument.";
                    cx.with_attributes(&it.attributes, |cx| {
                        cx.warn(Warning::GenerativeApplicationExpectsUnit, it.span, message)
                    });
                }
                _ if argument.is_none() => {}
                _ => {
                    return Err(Diagnostic::error(written_functor.span, "This functor takes (), and no module"));
                }
            }
            check_no_fresh_types(types, &functor.result, setting, span)?;
            (Source::Type(Substitution::default().module_type(types, &functor.result)), None)
        }
        (Some(_), None) => {
            return Err(Diagnostic::error(
                span,
                "This functor takes a module, and not (). An empty one is struct end.",
            ));
        }
        (Some(parameter), Some(argument)) => {
            let given = argument.constrained.map_or_else(|| argument.source.clone(), Source::Path);
            let code = argument
                .coerce(cx, &parameter.module.ty)
                .map_err(|it| wrong_argument(types, it, ["The argument", &name], parameter, span))?;
            given_types = types_given(types, &given, &parameter.module.ty);
            (result(types, module.path(), &functor, parameter, given, span)?, Some(Box::new(code)))
        }
    };
    let kind = ModuleExprKind::Apply(Box::new(module.into_code(types)), argument, given_types);
    Ok(Module { source, code: Some(ModuleExpr { kind, span }), constrained: None, span })
}

fn check_no_fresh_types(types: &Types, ty: &ModuleType, setting: Setting, span: Span) -> Result<()> {
    if setting.applicative && has_own_types(types, ty) {
        let error = Diagnostic::error(
            span,
            "This makes new types each time it runs, but equal arguments must give this functor equal types",
        );
        return Err(error.note("Make the functor or the pack generative, with a last parameter ()."));
    }
    Ok(())
}

fn has_own_types(types: &Types, ty: &ModuleType) -> bool {
    if matches!(ty, ModuleType::Alias(_)) {
        return false;
    }
    deep(|| match types.expand_module_type(ty) {
        ModuleType::Signature(signature) => signature.items.iter().any(|item| match &item.kind {
            ItemKind::Type(it) => types.public_manifest(it).is_none(),
            ItemKind::Module(it) => has_own_types(types, &it.ty),
            ItemKind::ModuleType(_) => true,
            ItemKind::Extension(it) => it.inline_record.is_some(),
            ItemKind::Value(_) | ItemKind::Class(_) | ItemKind::ClassType(_) => false,
        }),
        ModuleType::Functor(functor) => has_own_types(types, &functor.result),
        ModuleType::Named(_) | ModuleType::Alias(_) => true,
    })
}
