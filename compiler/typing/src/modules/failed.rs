//! Going on after an item that has an error. Its names are bound as failed, so that their uses report nothing more.

use pannier_base::{ItemKey, Name, Namespace, Span};
use pannier_syntax::ast::{self, ConstructorArguments, PatternKind, Representation};

use crate::Result;
use crate::context::Context;
use crate::env::Scoped;
use crate::signature::key;

/// An item of a structure or a signature.
pub(super) trait Definition {
    fn span(&self) -> Span;

    /// What it would bind, unless only checking it could tell.
    fn names(&self) -> Option<Vec<ItemKey>>;
}

/// Checks as many items as can be. If one fails, so does the whole, whose signature would lack something,
/// unless this is for an index.
pub(super) fn check_all<T: Definition>(
    cx: &mut Context,
    items: &[T],
    mut check: impl FnMut(&mut Context, &T) -> Result<()>,
) -> Result<()> {
    let mut is_whole = true;
    for item in items {
        if cx.index.is_answered() {
            break;
        }
        if cx.recover(item.span(), |cx| check(cx, item)).is_none() {
            is_whole = false;
            let Some(names) = item.names().or_else(|| cx.index.is_tolerant().then(Vec::new)) else { break };
            names.into_iter().for_each(|name| cx.bind_failed(name));
        }
    }
    if is_whole || cx.index.is_tolerant() { Ok(()) } else { Err(cx.follow_on()) }
}

impl Definition for ast::StructureItem {
    fn span(&self) -> Span {
        self.span
    }

    fn names(&self) -> Option<Vec<ItemKey>> {
        use ast::StructureItemKind::*;
        Some(match &self.kind {
            Let(group) => group.bindings.iter().flat_map(|it| it.pattern.parts()).filter_map(variable).collect(),
            External(it) => all(Namespace::Value, [it.name.name]),
            Types(group) => types(&group.declarations),
            TypeExtension(it) => all(Namespace::Constructor, it.constructors.iter().map(|it| it.name.name)),
            Exception(it) => all(Namespace::Constructor, [it.constructor.name.name]),
            Module(it) => all(Namespace::Module, it.name.name),
            RecursiveModules(group) => all(Namespace::Module, group.iter().filter_map(|it| it.name.name)),
            ModuleType(it) => all(Namespace::ModuleType, [it.name.name]),
            Classes(group) => classes(group),
            ClassTypes(group) => classes(group),
            Eval(..) | Attribute(_) => Vec::new(),
            Open(_) | Include(..) | Extension(..) => return None,
        })
    }
}

impl Definition for ast::SignatureItem {
    fn span(&self) -> Span {
        self.span
    }

    fn names(&self) -> Option<Vec<ItemKey>> {
        use ast::SignatureItemKind::*;
        Some(match &self.kind {
            Types(group) => types(&group.declarations),
            TypeSubstitutions(group) => types(group),
            Module(it) => all(Namespace::Module, it.name.name),
            ModuleSubstitution(name, ..) => all(Namespace::Module, [name.name]),
            RecursiveModules(group) => all(Namespace::Module, group.iter().filter_map(|it| it.name.name)),
            ModuleType(it) | ModuleTypeSubstitution(it) => all(Namespace::ModuleType, [it.name.name]),
            Classes(group) | ClassTypes(group) => classes(group),
            Value(_) | TypeExtension(_) | Exception(_) | Attribute(_) => Vec::new(),
            Open(_) | Include(..) | Extension(..) => return None,
        })
    }
}

fn all(namespace: Namespace, names: impl IntoIterator<Item = Name>) -> Vec<ItemKey> {
    names.into_iter().map(|name| key(namespace, name)).collect()
}

fn variable(pattern: &ast::Pattern) -> Option<ItemKey> {
    match &pattern.kind {
        PatternKind::Unpack(module) => module.name.map(|name| key(Namespace::Module, name)),
        _ => pattern.variable().map(|name| key(Namespace::Value, name)),
    }
}

fn types(group: &[ast::TypeDeclaration]) -> Vec<ItemKey> {
    let labels = |fields: &[ast::FieldDeclaration]| all(Namespace::Label, fields.iter().map(|it| it.name.name));
    let mut names = all(Namespace::Type, group.iter().map(|it| it.name.name));
    for declaration in group {
        match &declaration.representation {
            Representation::Variant(constructors) => {
                names.extend(all(Namespace::Constructor, constructors.iter().map(|it| it.name.name)));
                for constructor in constructors {
                    if let ConstructorArguments::Record(fields) = &constructor.signature.arguments {
                        names.extend(labels(fields));
                    }
                }
            }
            Representation::Record(fields) => names.extend(labels(fields)),
            Representation::Abstract | Representation::Extensible => {}
        }
    }
    names
}

fn classes<Body>(group: &[ast::ClassDeclaration<Body>]) -> Vec<ItemKey> {
    let namespaces = [Namespace::Class, Namespace::ClassType, Namespace::Type];
    namespaces.into_iter().flat_map(|namespace| all(namespace, group.iter().map(|it| it.name.name))).collect()
}
