//! Recursive modules. Their signatures are translated against approximations of themselves, and each body is compared
//! with its signature after the group has been unrolled, so that what the bodies define is known.

use std::sync::Arc;

use pannier_base::{Diagnostic, Name, Span, deep};
use pannier_syntax::ast::{
    self, Attributes, ModuleExprKind as Written, ModuleName, ModuleTypeKind, SignatureItem, SignatureItemKind,
};

use super::expression::{Module, Setting, module_expr, parameter};
use super::items::{Items, Origin};
use super::signature::{declared_parameter, module_item, module_type};
use crate::context::Context;
use crate::declaration::{About, ClassBody, ClassDeclaration};
use crate::definitions::Substitution;
use crate::env::Scoped;
use crate::module_types::cycles::check_cycles;
use crate::module_types::edit::{Target, own_items, remove};
use crate::module_types::strengthen::strengthen;
use crate::modules::DeclaredClass;
use crate::signature::{Grouping, Item, ItemKind, ModuleDeclaration, ModuleType, Parameter};
use crate::tree::{self, ModuleExpr, Obstacle, RecursiveModule, Shape};
use crate::types::{Ident, Kind, Level, Path, Predefined, Types};
use crate::uses::Subject;
use crate::{Result, declare};

/// A module type with only its types, which are abstract, and the modules and module types that hold them.
fn approximate(cx: &mut Context, written: &ast::ModuleType) -> Result<ModuleType> {
    deep(|| match &written.kind {
        ModuleTypeKind::Signature(items) => approximate_signature(cx, items),
        ModuleTypeKind::Functor(written, result) => {
            cx.scoped(|cx| Ok(ModuleType::functor(parameter(cx, written, approximate)?, approximate(cx, result)?)))
        }
        ModuleTypeKind::With(body, constraints) => {
            let mut items = own_items(cx.types, &approximate(cx, body)?, body.span)?;
            for constraint in constraints {
                if let ast::WithDefinition::Module(module) = &constraint.definition {
                    cx.module(module)?;
                }
            }
            for constraint in constraints.iter().filter(|it| it.destructive) {
                Target::new(constraint, written.span).edit(cx.types, &mut items, |items, position| {
                    remove(items, position);
                    Ok(None)
                })?;
            }
            Ok(ModuleType::signature(items))
        }
        _ => module_type(cx, written),
    })
}

fn approximate_signature(cx: &mut Context, written: &[SignatureItem]) -> Result<ModuleType> {
    let mut items = Items::default();
    cx.scoped(|cx| written.iter().try_for_each(|item| approximate_item(cx, item, &mut items)))?;
    Ok(ModuleType::signature(items.finish(cx.types)?.0))
}

fn approximate_item(cx: &mut Context, written: &SignatureItem, items: &mut Items) -> Result<()> {
    let types = cx.types;
    let ident = |name| types.paths.ident(name, types.level());
    let declared: Vec<Item> = match &written.kind {
        SignatureItemKind::Types(group) => {
            let kind = |it| ItemKind::Type(Arc::new(declare::approximate_type(types, it)));
            group.declarations.iter().map(|it| Item::new(it.name.name, ident(it.name.name), kind(it))).collect()
        }
        SignatureItemKind::RecursiveModules(group) => {
            let named = group.iter().filter_map(|it| Some((it.name.name?, &it.ty)));
            let module = |(name, ty)| {
                Ok(Item::new(
                    name,
                    ident(name),
                    ItemKind::Module(ModuleDeclaration::new(approximate(cx, ty)?, About::default())),
                ))
            };
            named.map(module).collect::<Result<_>>()?
        }
        SignatureItemKind::Classes(group) | SignatureItemKind::ClassTypes(group) => {
            let class = |it: &ast::ClassDeclaration<ast::ClassType>| {
                let (ident, object) =
                    (ident(it.name.name), declare::abstract_type(types, it.parameters.len(), it.span));
                let declaration = ClassDeclaration {
                    parameters: object.parameters.clone(),
                    variance: object.variance.clone(),
                    arguments: Vec::new(),
                    body: types.at_level(Level::GENERIC, || ClassBody::empty(types)),
                    object: ident.path(),
                    is_virtual: it.is_virtual,
                    about: About::at(it.span),
                };
                DeclaredClass { ident, variable: None, declaration: Arc::new(declaration), object: Arc::new(object) }
            };
            return items.add_classes(cx, &group.iter().map(class).collect::<Vec<_>>(), false);
        }
        _ => return module_item(cx, written, items, approximate),
    };
    declared.into_iter().try_for_each(|item| items.add(cx, item, None, Origin::Included, written.span))
}

/// Declares the modules at `roots`. `translate` gives the type of one by its position, approximately or exactly.
fn settle(
    cx: &mut Context,
    roots: &[(Path, About)],
    mut translate: impl FnMut(&mut Context, usize, bool) -> Result<ModuleType>,
) -> Result<Vec<ModuleDeclaration>> {
    let types = cx.types;
    for (root, _) in roots {
        // Look-up knows this type as that of a module that cannot be used yet.
        types.declare_module(*root, ModuleDeclaration::new(ModuleType::Named(*root), About::default()));
        types.set_aliasable(*root, false);
    }
    let mut round = |cx: &mut Context, exact| {
        let declare = |(position, (_, about)): (usize, &(Path, About))| {
            Ok(ModuleDeclaration::new(translate(cx, position, exact)?, about.clone()))
        };
        let modules = roots.iter().enumerate().map(declare).collect::<Result<Vec<_>>>()?;
        roots.iter().zip(&modules).for_each(|((root, _), module)| types.declare_module(*root, module.clone()));
        let roots: Vec<_> = roots.iter().map(|(root, about)| (*root, about.span)).collect();
        check_cycles(types, &roots).map(|declared| (modules, declared))
    };
    cx.quietly(|cx| round(cx, false).and_then(|_| round(cx, true)))?;
    let (modules, declared) = round(cx, true)?;
    declared.into_iter().try_for_each(|(path, span)| declare::recheck_reexport(types, path, span))?;
    Ok(modules)
}

/// A pack's parameter, as its `.mli` or its entry in a manifest has it.
#[derive(Clone, Copy)]
pub struct WrittenParameter<'w> {
    pub name: Name,
    pub items: &'w [SignatureItem],
    /// The items are one declaration of the parameter, and not its contents.
    pub is_declaration: bool,
}

/// The type of a member of a recursive pack. With no parameters, it is a signature.
pub struct WrittenFunctor<'w> {
    /// Nothing stands for `()`.
    pub parameters: Vec<Option<WrittenParameter<'w>>>,
    pub result: &'w [SignatureItem],
}

impl WrittenFunctor<'_> {
    fn translate(&self, cx: &mut Context, exact: bool) -> Result<ModuleType> {
        let signature = |cx: &mut Context, written| {
            if !exact {
                return approximate_signature(cx, written);
            }
            let items = super::signature(cx, written)?;
            items.iter().for_each(|item| cx.uses.export(&item.kind, true));
            Ok(ModuleType::signature(items))
        };
        let mut parameters = Vec::new();
        for written in &self.parameters {
            let declare = |WrittenParameter { name, items, is_declaration }| {
                let ty = match is_declaration {
                    true => declared_parameter(cx, items, if exact { None } else { Some(approximate) }),
                    false => signature(cx, items),
                };
                let ident = cx.types.paths.ident(name, cx.types.open_scope());
                let parameter = Parameter { ident, module: ModuleDeclaration::new(ty?, About::default()) };
                cx.types.declare_parameter(&parameter);
                cx.bind_module(name, ident, None);
                Result::Ok(parameter)
            };
            parameters.push(written.map(declare).transpose()?);
        }
        Ok(parameters.into_iter().rev().fold(signature(cx, self.result)?, |result, it| ModuleType::functor(it, result)))
    }
}

/// The interfaces of a recursive pack's members, each with the path of its unit. `prepare` sets the scope up for one.
pub fn recursive_signatures(
    cx: &mut Context,
    members: &[(Path, &WrittenFunctor)],
    prepare: impl Fn(&mut Context, usize) -> Result<()>,
) -> Result<Vec<ModuleType>> {
    let place = |written: &WrittenFunctor| About::at(written.result.first().map(|it| it.span).unwrap_or_default());
    let roots: Vec<_> = members.iter().map(|(root, written)| (*root, place(written))).collect();
    let modules = settle(cx, &roots, |cx, position, exact| {
        cx.scoped(|cx| prepare(cx, position).and_then(|()| members[position].1.translate(cx, exact)))
    })?;
    Ok(modules.into_iter().map(|it| it.ty).collect())
}

struct Head<'h> {
    name: ModuleName,
    ty: &'h ast::ModuleType,
    attributes: &'h Attributes,
    span: Span,
}

/// Declares and binds a group. An item without a name is called `_`.
fn group(cx: &mut Context, heads: &[Head]) -> Result<Vec<Item>> {
    let types = cx.types;
    let scope = types.open_scope();
    let names = heads.iter().map(|it| it.name.name.unwrap_or_else(|| Name::from("_")));
    let idents: Vec<(Name, Ident)> = names.map(|name| (name, types.paths.ident(name, scope))).collect();
    idents.iter().for_each(|&(name, ident)| cx.bind_module(name, ident, None));
    let roots: Vec<_> =
        idents.iter().zip(heads).map(|(it, head)| (it.1.path(), About::of(head.span, head.attributes))).collect();
    let modules = settle(cx, &roots, |cx, position, exact| {
        let head = &heads[position];
        cx.with_attributes(
            head.attributes,
            |cx| if exact { module_type(cx, head.ty) } else { approximate(cx, head.ty) },
        )
    })?;
    let subject = if cx.in_signature { Subject::Parameter { of_type: true } } else { Subject::Module };
    idents.iter().zip(heads).for_each(|(it, head)| cx.watch_under(head.attributes, subject, it.0, head.span));
    let item = |(position, ((name, ident), module))| Item {
        name,
        ident,
        grouping: Grouping::in_group(position),
        kind: ItemKind::Module(module),
    };
    Ok(idents.into_iter().zip(modules).enumerate().map(item).collect())
}

/// `module rec` in a signature.
pub(super) fn declarations(cx: &mut Context, written: &[ast::ModuleDeclaration]) -> Result<Vec<Item>> {
    let heads: Vec<_> = written
        .iter()
        .map(|it| Head { name: it.name, ty: &it.ty, attributes: &it.attributes, span: it.span })
        .collect();
    let mut items = group(cx, &heads)?;
    items.iter().for_each(|item| cx.types.set_aliasable(item.ident.path(), true));
    items.retain(|item| item.name != "_");
    Ok(items)
}

/// `module rec` in a structure.
pub(super) fn modules(
    cx: &mut Context,
    written: &[ast::ModuleBinding],
    items: &mut Items,
    setting: Setting,
) -> Result<tree::Item> {
    let types = cx.types;
    let (mut heads, mut bodies) = (Vec::new(), Vec::new());
    for it in written {
        let Written::Constraint(body, ty) = &it.body.kind else {
            return Err(Diagnostic::error(
                it.body.span,
                "A recursive module needs its type written out: module rec M : S = ...",
            ));
        };
        heads.push(Head { name: it.name, ty, attributes: &it.attributes, span: it.span });
        bodies.push(&**body);
    }
    let declared = group(cx, &heads)?;
    let variables: Vec<_> =
        declared.iter().zip(written).map(|(item, it)| cx.variable(item.name, it.name.span)).collect();
    declared.iter().zip(&variables).for_each(|(item, &variable)| types.place_module(item.ident, variable));
    let mut members = Vec::new();
    for ((item, head), body) in declared.iter().zip(&heads).zip(bodies) {
        let root = item.ident.path();
        let outer_anchor = setting.anchor.map(|outer| types.paths.dot(outer, item.name));
        let setting = Setting { anchor: Some(root), outer_anchor, ..setting };
        let module = cx.with_attributes(head.attributes, |cx| module_expr(cx, body, setting))?;
        members.extend(types.module(root).map(|it| Member { root, module, declared: it.ty }));
    }
    let shapes: Vec<_> = members
        .iter()
        .zip(written)
        .map(|(it, written)| match written.name.name {
            Some(name) => shape(types, &it.declared, &name, written.span),
            None => Err(Obstacle { description: "a module with no name".to_owned(), span: written.span }),
        })
        .collect();
    let sealed = seal(cx, members, "This module does not fit its signature:")?;
    for (item, &variable) in declared.into_iter().zip(&variables).filter(|it| it.0.name != "_") {
        types.set_aliasable(item.ident.path(), true);
        let span = item.about().span;
        items.add(cx, item, Some(variable), Origin::Written, span)?;
    }
    cx.deferred.needs_trial = true;
    let all = variables.into_iter().zip(shapes).zip(sealed);
    Ok(tree::Item::RecursiveModules(
        all.map(|((variable, shape), module)| RecursiveModule { variable, shape, span: module.span, module }).collect(),
    ))
}

struct Member {
    root: Path,
    module: Module,
    declared: ModuleType,
}

/// Checks the body of one member of a recursive pack, which sees the others only through their interfaces.
pub fn seal_recursive_member(
    cx: &Context,
    root: Path,
    module: Module,
    declared: ModuleType,
    headline: &str,
) -> Result<ModuleExpr> {
    Ok(seal(cx, vec![Member { root, module, declared }], headline)?.remove(0))
}

/// Each round names the bodies afresh, with their references to the group turned into the previous round's names. A
/// type can pass through every member once, so there are as many rounds as members.
fn seal(cx: &Context, members: Vec<Member>, headline: &str) -> Result<Vec<ModuleExpr>> {
    let types = cx.types;
    let actual: Vec<ModuleType> = members.iter().map(|it| it.module.ty(cx)).collect();
    let mut names: Vec<Path> = members.iter().map(|it| it.root).collect();
    let renaming =
        |names: &[Path]| members.iter().map(|it| it.root).zip(names.iter().copied()).collect::<Substitution>();
    let known_as = |renaming: &Substitution, ty, name| strengthen(types, &renaming.module_type(types, ty), name, false);
    for round in 0..members.len() {
        let previous = renaming(&names);
        for (name, ty) in names.iter_mut().zip(&actual) {
            let ty = if round == 0 { ty.clone() } else { known_as(&previous, ty, *name) };
            *name = types.paths.ident(types.paths.name(*name), types.paths.scope(*name)).path();
            types.declare_module(*name, ModuleDeclaration::new(ty, About::default()));
        }
    }
    let last = renaming(&names);
    let check = |((member, actual), name): ((Member, _), Path)| {
        member.module.with_type(types, known_as(&last, actual, name)).seal(
            cx,
            &last.module_type(types, &member.declared),
            headline,
        )
    };
    members.into_iter().zip(&actual).zip(names).map(check).collect()
}

/// What can stand in for the module `name` of this type until it is initialised.
pub(super) fn shape(types: &Types, ty: &ModuleType, name: &str, span: Span) -> std::result::Result<Shape, Obstacle> {
    let signature = match types.expand_module_type(ty) {
        ModuleType::Signature(signature) => signature,
        ModuleType::Functor(_) => return Err(Obstacle { description: format!("the functor {name}"), span }),
        _ => return Err(Obstacle { description: format!("the abstract module {name}"), span }),
    };
    let field = |item: &Item| {
        let (name, span) = (|| format!("{name}.{}", item.name), item.about().span);
        let obstacle = |noun| Err(Obstacle { description: format!("the {noun} {}", name()), span });
        match &item.kind {
            ItemKind::Value(value) => match types.head(value.ty) {
                Kind::Arrow(_) => Ok(Shape::Function),
                Kind::Named(path, _) if path == Predefined::Lazy.path() => Ok(Shape::Lazy),
                _ => obstacle("value"),
            },
            // Code reaches an alias's target directly, so the field is never read.
            ItemKind::Module(ModuleDeclaration { ty: ModuleType::Alias(_), .. }) => Ok(Shape::Module(Vec::new())),
            ItemKind::Module(module) => deep(|| shape(types, &module.ty, &name(), span)),
            ItemKind::Class(_) => Ok(Shape::Class),
            _ => obstacle("constructor"),
        }
    };
    signature.fields().map(field).collect::<std::result::Result<_, _>>().map(Shape::Module)
}
