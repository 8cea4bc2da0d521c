//! Structures, and the definitions that an expression can make locally.

use pannier_base::{Diagnostic, Name, Span};
use pannier_syntax::ast::{self, Attributes, ModuleName, Representation, StructureItem, StructureItemKind as Written};

use super::alias::{alias, is_aliasable};
use super::expression::{Setting, kept_module};
use super::items::{Items, Origin};
use super::{failed, open, recursive, signature};
use crate::context::Context;
use crate::declaration::About;
use crate::declare::{self, DeclaredExtension};
use crate::env::{Scoped, Site, TypeVariables, with_type_variables};
use crate::module_types::strengthen;
use crate::signature::{Item, ItemKind, ModuleDeclaration};
use crate::tree::{self, ModuleExpr, ModuleExprKind};
use crate::types::{Level, Path};
use crate::uses::Subject;
use crate::{Result, classes, infer};

/// The code of a structure, and the items that it exports.
pub fn structure(cx: &mut Context, written: &[StructureItem], setting: Setting) -> Result<(ModuleExprKind, Vec<Item>)> {
    let mut builder = Builder::new(setting);
    let outer = (cx.warnings, std::mem::replace(&mut cx.in_signature, false));
    let checked =
        with_type_variables(cx, |cx| cx.scoped(|cx| failed::check_all(cx, written, |cx, item| builder.item(cx, item))));
    (cx.warnings, cx.in_signature) = outer;
    checked?;
    let (items, fields) = builder.items.finish(cx.types)?;
    Ok((ModuleExprKind::Structure(builder.code, fields), items))
}

pub fn local_module(cx: &mut Context, name: ModuleName, body: &ast::ModuleExpr) -> Result<tree::Item> {
    let mut builder = Builder::new(Setting::default());
    builder.module(cx, name, body, &Attributes::default(), name.span)?;
    let nothing = ModuleExpr { kind: ModuleExprKind::Structure(Vec::new(), Vec::new()), span: body.span };
    Ok(builder.code.pop().unwrap_or(tree::Item::Module(None, nothing)))
}

pub fn local_exception(cx: &mut Context, written: &ast::ExtensionConstructor) -> Result<tree::Item> {
    let declared = declare::exception(cx, written)?;
    Builder::new(Setting::default()).extension(cx, declared)
}

struct Builder {
    setting: Setting,
    items: Items,
    code: Vec<tree::Item>,
}

impl Builder {
    fn new(setting: Setting) -> Self {
        Self { setting, items: Items::default(), code: Vec::new() }
    }

    fn item(&mut self, cx: &mut Context, written: &StructureItem) -> Result<()> {
        let span = written.span;
        // They belong to the item's outermost `let`, which is one level in.
        cx.type_variables = TypeVariables::at(Level(cx.types.level().0 + 1));
        let code = match &written.kind {
            Written::Eval(expression, attributes) => {
                cx.check_attributes(attributes, &[Site::Plain]);
                tree::Item::Evaluate(cx.with_attributes(attributes, |cx| infer::toplevel_expression(cx, expression))?)
            }
            Written::Let(bindings) => self.values(cx, bindings)?,
            Written::External(value) => return self.external(cx, value),
            Written::Types(group) => return self.types(cx, group),
            Written::TypeExtension(extension) => {
                return cx.with_attributes(&extension.attributes, |cx| {
                    for (declared, it) in
                        declare::type_extension(cx, extension, true)?.into_iter().zip(&extension.constructors)
                    {
                        let code = cx.with_attributes(&it.attributes, |cx| self.extension(cx, declared))?;
                        self.code.push(code);
                    }
                    Ok(())
                });
            }
            Written::Exception(exception) => cx.with_attributes(&exception.attributes, |cx| {
                cx.check_attributes(&exception.attributes, &[Site::Plain]);
                let declared = declare::exception(cx, &exception.constructor)?;
                cx.with_attributes(&exception.constructor.attributes, |cx| self.extension(cx, declared))
            })?,
            Written::Module(it) => {
                return cx
                    .with_attributes(&it.attributes, |cx| self.module(cx, it.name, &it.body, &it.attributes, it.span));
            }
            Written::RecursiveModules(group) => recursive::modules(cx, group, &mut self.items, self.setting)?,
            Written::ModuleType(declaration) => {
                let item = signature::module_type_item(cx, declaration, signature::module_type)?;
                return self.items.add(cx, item, None, Origin::Written, declaration.span);
            }
            Written::Open(open) => {
                self.code.extend(open::open(cx, open, &mut self.items, self.setting)?);
                return Ok(());
            }
            Written::Include(module, attributes) => cx.with_attributes(attributes, |cx| {
                cx.check_attributes(attributes, &[Site::Plain]);
                open::include(cx, module, &mut self.items, Origin::Included, self.setting, span)
            })?,
            Written::Classes(group) => {
                let (code, classes) = classes::declarations(cx, group)?;
                group.iter().for_each(|it| cx.watch_under(&it.attributes, Subject::Type, it.name.name, it.span));
                self.items.add_classes(cx, &classes, true)?;
                code
            }
            Written::ClassTypes(group) => {
                let classes = classes::class_types(cx, group)?;
                group.iter().for_each(|it| cx.watch_under(&it.attributes, Subject::Type, it.name.name, it.span));
                return self.items.add_classes(cx, &classes, false);
            }
            Written::Attribute(attribute) => {
                cx.floating_attribute(attribute);
                return Ok(());
            }
            // Where its rewriter could not run, an index takes `let%name` for `let`.
            Written::Extension(extension, _)
                if cx.index.is_tolerant()
                    && let ast::Payload::Structure(items) = &extension.payload =>
            {
                return pannier_base::deep(|| failed::check_all(cx, items, |cx, item| self.item(cx, item)));
            }
            Written::Extension(extension, _) => return Err(extension.error()),
        };
        self.code.push(code);
        Ok(())
    }

    fn values(&mut self, cx: &mut Context, written: &ast::Bindings) -> Result<tree::Item> {
        let (bindings, values) = infer::structure_bindings(cx, written)?;
        if written.recursive {
            cx.uses.close_group(values.iter().map(|it| it.declaration.about.span));
        }
        for value in values {
            let span = value.declaration.about.span;
            cx.watch_under(&written.bindings[value.binding].attributes, Subject::Binding, value.name, span);
            let ident = cx.types.paths.ident(value.name, cx.types.level());
            let item = Item::new(value.name, ident, ItemKind::Value(value.declaration));
            self.items.add(cx, item, Some(value.variable), Origin::Written, span)?;
        }
        Ok(tree::Item::Values(bindings))
    }

    fn external(&mut self, cx: &mut Context, written: &ast::ValueDeclaration) -> Result<()> {
        if written.primitive.is_empty() {
            return Err(Diagnostic::error(
                written.span,
                "A structure defines a value with let. val is for signatures.",
            ));
        }
        let item = signature::value(cx, written)?;
        cx.watch_under(&written.attributes, Subject::Value, item.name, written.span);
        self.items.add(cx, item, None, Origin::Written, written.span)
    }

    fn types(&mut self, cx: &mut Context, group: &ast::TypeDeclarations) -> Result<()> {
        let types = cx.types;
        let mut written = group.declarations.iter().peekable();
        let mut declared = declare::type_group(cx, &group.declarations, group.recursive)?;
        for item in &mut declared {
            if let ItemKind::Type(declaration) = &mut item.kind
                && let Some(written) = written.next_if(|it| it.name.name == item.name)
            {
                cx.watch_under(&written.attributes, Subject::Type, item.name, written.span);
                cx.with_attributes(&written.attributes, |cx| watch_parts(cx, written));
                // Inside a recursive module, its new types are the ones that its signature declares.
                if let Some(outside) = self.setting.anchor.map(|anchor| types.paths.dot(anchor, item.name))
                    && let Some(declared) = types.declaration(outside)
                    && declared.manifest.is_none_or(|it| {
                        let further_out = self.setting.outer_anchor.map(|anchor| types.paths.dot(anchor, item.name));
                        further_out.is_some() && types.kind(it).path() == further_out
                    })
                    && declaration.manifest.is_none()
                    && declared.parameters.len() == declaration.parameters.len()
                {
                    strengthen::equate(types, declaration, outside);
                }
            }
        }
        self.items.add_types(cx, declared)
    }

    fn extension(
        &mut self,
        cx: &mut Context,
        DeclaredExtension { item, original }: DeclaredExtension,
    ) -> Result<tree::Item> {
        let span = item.about().span;
        if let ItemKind::Extension(it) = &item.kind {
            // Values may be built under the original name.
            let private = it.private || original.is_some();
            cx.watch(Subject::Extension { exception: it.is_exception(), private }, it.name, span);
        }
        let variable = cx.variable(item.name, span);
        self.items.add(cx, item, Some(variable), Origin::Written, span)?;
        Ok(original.map_or(tree::Item::Extension(variable), |original| tree::Item::Rebind(variable, original)))
    }

    fn module(
        &mut self,
        cx: &mut Context,
        name: ModuleName,
        body: &ast::ModuleExpr,
        attributes: &Attributes,
        span: Span,
    ) -> Result<()> {
        let types = cx.types;
        let inner = |anchor: Option<Path>| anchor.zip(name.name).map(|(anchor, name)| types.paths.dot(anchor, name));
        let (anchor, outer_anchor) = (inner(self.setting.anchor), inner(self.setting.outer_anchor));
        let module = kept_module(cx, body, Setting { anchor, outer_anchor, ..self.setting })?;
        // The name comes after the body, so no weak variable of the body can come to mention it.
        let ident = types.paths.ident(name.name.unwrap_or_else(|| Name::from("_")), types.open_scope());
        let may_be_functor = !matches!(body.kind, ast::ModuleExprKind::Structure(_));
        cx.check_attributes(
            attributes,
            &[Site::Declaration, if may_be_functor { Site::Function } else { Site::Plain }],
        );
        let about = About::of(span, attributes);
        let declaration = match module.name().filter(|&path| is_aliasable(cx, path)) {
            Some(target) => alias(cx, target, about),
            None => ModuleDeclaration::new(module.ty(cx), about),
        };
        let variable = name.name.filter(|_| declaration.present).map(|it| cx.variable(it, name.span));
        if declaration.present {
            self.code.push(tree::Item::Module(variable, module.into_code(types)));
        }
        let Some(name) = name.name else { return Ok(()) };
        cx.watch(Subject::Module, name, span);
        self.items.add(cx, Item::new(name, ident, ItemKind::Module(declaration)), variable, Origin::Written, span)
    }
}

fn watch_parts(cx: &mut Context, written: &ast::TypeDeclaration) {
    let private = written.private;
    match &written.representation {
        // A definition that repeats another's has no choice of parts.
        _ if written.manifest.is_some() => {}
        _ if written.name.name.starts_with('_') => {}
        Representation::Variant(all) => {
            all.iter()
                .for_each(|it| cx.watch_under(&it.attributes, Subject::Constructor { private }, it.name.name, it.span));
        }
        Representation::Record(all) => all.iter().for_each(|it| {
            cx.watch_under(&it.attributes, Subject::Field { mutable: it.mutable, private }, it.name.name, it.span);
        }),
        Representation::Abstract | Representation::Extensible => {}
    }
}
