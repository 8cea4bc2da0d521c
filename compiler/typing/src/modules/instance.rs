//! The generated unit of an instance that a manifest asks for. In types it is only another name for the application, so
//! equal applications have equal types wherever they are written.

use pannier_base::{Diagnostic, Name, Namespace, Span, UnitPath};

use super::alias::module_item;
use super::expression::Module;
use super::pack::only_item;
use crate::context::Context;
use crate::declaration::About;
use crate::definitions::Substitution;
use crate::module_types::application::{functor_of, result, wrong_argument};
use crate::module_types::inclusion::{Source, code_of_path};
use crate::signature::{Item, ModuleDeclaration, ModuleType, key};
use crate::tree::{self, Linkage, ModuleExpr, ModuleExprKind};
use crate::types::{Path, PathKind, Types};
use crate::{Imports, Result};

#[derive(serde::Serialize)]
pub struct InstanceShape {
    pub pack: UnitPath,
    /// Each is a unit and a path inside it. Nothing stands for `()`.
    pub arguments: Vec<Option<(UnitPath, Vec<Name>)>>,
    /// The instances that the pack's family consists of, for these arguments.
    pub relatives: Vec<UnitPath>,
}

/// The code of the instance's unit, and its one item. Errors have no place.
pub fn generate_instance(cx: &mut Context, shape: &InstanceShape) -> Result<(ModuleExpr, Item)> {
    let (types, span, name) = (cx.types, Span::default(), cx.unit.path.name());
    let (mut made, mut arguments) = (Source::Path(types.paths.unit(shape.pack)), Vec::new());
    for argument in &shape.arguments {
        let functor = functor_of(types, &made).expect("the plan has counted the arguments");
        let (Some(parameter), Some((unit, fields))) = (&functor.parameter, argument) else {
            made = Source::Type(Substitution::default().module_type(types, &functor.result));
            arguments.push(None);
            continue;
        };
        let path = path_of(types, *unit, fields)?;
        let code = Module::named(path, span).coerce(cx, &parameter.module.ty).map_err(|misfit| {
            let subject = format!("The argument {}", types.paths.show(types.canonical_module(path)));
            wrong_argument(types, misfit, [&subject, &shape.pack.to_string()], parameter, span)
        })?;
        arguments.push(Some(code));
        let applied = if let Source::Path(applied) = made { Some(applied) } else { None };
        made = result(types, applied, &functor, parameter, Source::Path(path), span)?;
    }
    let ty = match made {
        Source::Path(path) => ModuleType::Alias(path),
        Source::Type(ty) => ty,
    };
    let relative = |&unit: &UnitPath| (unit, code_of_path(types, types.paths.unit(unit), span));
    let (relatives, spelling) = (shape.relatives.iter().map(relative).collect(), UnitPath::new(&name).to_string());
    let instance = tree::Instance { pack: shape.pack, arguments, relatives, spelling };
    let code = ModuleExpr { kind: ModuleExprKind::Instance(Box::new(instance)), span };
    let item = module_item(types, name, ModuleDeclaration::new(ty, About::default()));
    Ok((if cx.unit.linkage == Linkage::Static { only_item(cx, code) } else { code }, item))
}

fn path_of(types: &Types, unit: UnitPath, fields: &[Name]) -> Result<Path> {
    fields.iter().try_fold(types.paths.unit(unit), |parent, &name| {
        let path = types.paths.dot(parent, name);
        types.component(parent, key(Namespace::Module, name)).map(|_| path).ok_or_else(|| {
            Diagnostic::error(Span::default(), format!("There is no module {}.", types.paths.show(path)))
                .suggest(&name, types.names(parent, Namespace::Module))
        })
    })
}

/// The module at a path inside a unit, by its own name if the path leads through aliases.
pub fn resolve_module(unit: UnitPath, fields: &[Name], imports: &dyn Imports) -> Result<(UnitPath, Vec<Name>)> {
    let types = Types::new(imports);
    let (mut path, mut inner) = (types.canonical_module(path_of(&types, unit, fields)?), Vec::new());
    loop {
        match types.paths.kind(path) {
            PathKind::Unit(root) => return Ok((root, inner.into_iter().rev().collect())),
            PathKind::Dot(parent, name) => {
                path = parent;
                inner.push(name);
            }
            _ => return Ok((unit, fields.to_vec())),
        }
    }
}
