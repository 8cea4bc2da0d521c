//! Exceptions, and constructors that are added to extensible types.

use std::sync::Arc;

use pannier_base::{Diagnostic, Namespace};
use pannier_syntax::ast::{self, ExtensionConstructor, ExtensionDefinition, LongName, TypeParameter};

use super::constructors::{self, Head, Owner};
use super::types::check_bound;
use super::{type_parameter, variance};
use crate::Result;
use crate::declaration::{About, Constructor, Definition, Mapper, Tag};
use crate::env::{Env, with_type_variables};
use crate::signature::{Grouping, Item, ItemKind};
use crate::tree::Access;
use crate::types::{Copier, Path, PathKind, Predefined, Type, Variance};
use crate::uses::Usage;

pub struct DeclaredExtension {
    pub item: Item,
    /// The constructor that this one is another name for.
    pub original: Option<Access>,
}

pub fn exception(cx: &mut Env, written: &ExtensionConstructor) -> Result<DeclaredExtension> {
    extension(cx, Predefined::Exn.path(), &[], false, written)
}

/// A signature may declare constructors of a private type, which a structure may not `define`.
pub fn type_extension(cx: &mut Env, written: &ast::TypeExtension, define: bool) -> Result<Vec<DeclaredExtension>> {
    let (path, declaration) = cx.type_named(&written.name)?;
    let refuse = |span, why: &str| {
        let error = Diagnostic::error(span, format!("The type {} cannot be extended here: {why}.", written.name));
        Err(error.label(declaration.about.span, "its declaration"))
    };
    if !matches!(declaration.definition, Definition::Extensible) {
        return refuse(written.span, "it is not extensible");
    }
    let new = written.constructors.iter().find(|it| matches!(it.definition, ExtensionDefinition::New(_)));
    if let Some(new) = new.filter(|_| define && declaration.private) {
        return refuse(new.span, "it is private");
    }
    if written.parameters.len() != declaration.parameters.len() {
        return refuse(written.span, "it has another number of parameters");
    }
    variance::check_variance(&written.parameters, &declaration.variance, written.span)?;
    let inherited = |(parameter, variance): (&TypeParameter, &Variance)| {
        let variance = match (variance.positive, variance.negative) {
            (true, false) => ast::Variance::Covariant,
            (false, true) => ast::Variance::Contravariant,
            _ => ast::Variance::Unspecified,
        };
        TypeParameter { variance, ..parameter.clone() }
    };
    let parameters: Vec<_> = written.parameters.iter().zip(&declaration.variance).map(inherited).collect();
    let declare = |(position, constructor)| {
        let mut declared = extension(cx, path, &parameters, written.private, constructor)?;
        if let ItemKind::Extension(constructor) = &declared.item.kind {
            variance::check_constructor(cx.types, constructor, &parameters, written.span)?;
        }
        declared.item.grouping = Grouping::in_group(position);
        Ok(declared)
    };
    written.constructors.iter().enumerate().map(declare).collect()
}

fn extension(
    cx: &mut Env,
    path: Path,
    written_parameters: &[TypeParameter],
    private: bool,
    written: &ExtensionConstructor,
) -> Result<DeclaredExtension> {
    let types = cx.types;
    let ident = types.paths.ident(written.name.name, types.open_scope());
    let (constructor, original) = types.deeper(|| {
        with_type_variables(cx, |cx| {
            let parameters =
                written_parameters.iter().map(|it| type_parameter(cx, it)).collect::<Result<Vec<Type>>>()?;
            let constraints = types.declaration(path).map(|it| Copier::instances(types).types(&it.parameters));
            for (&parameter, constraint) in parameters.iter().zip(constraints.unwrap_or_default()) {
                let unified = types.unify(constraint, parameter);
                unified.map_err(|it| {
                    it.diagnostic(types, written.span, "The extended type has the parameter", "but here it is")
                })?;
            }
            let owner = Owner { path, parameters: &parameters, private };
            match &written.definition {
                ExtensionDefinition::New(signature) => {
                    let record = types.paths.intern(PathKind::ExtensionRecord(ident.path()));
                    let head = Head {
                        name: written.name,
                        attributes: &written.attributes,
                        span: written.span,
                        tag: Tag::Extension,
                        record,
                    };
                    Ok((constructors::constructor(cx, owner, head, signature)?, None))
                }
                ExtensionDefinition::Rebind(name) => rebind(cx, owner, written, name),
            }
        })
    })?;
    constructor.all_types().into_iter().for_each(|ty| types.generalize(ty));
    if !constructor.generalized {
        check_bound(types, &[constructor.result], &constructor.arguments, written.span)?;
    }

    Ok(DeclaredExtension {
        item: Item::new(written.name.name, ident, ItemKind::Extension(Arc::new(constructor))),
        original,
    })
}

fn rebind(
    cx: &mut Env,
    owner: Owner,
    written: &ExtensionConstructor,
    name: &LongName,
) -> Result<(Constructor, Option<Access>)> {
    let types = cx.types;
    let Some(found) = cx.constructors(name)?.into_iter().next() else {
        return Err(cx.unbound(Namespace::Constructor, name));
    };
    cx.chosen_constructor(&found, name.span, Usage::Build);
    let original = found.item.map(&mut Copier::instances(types));
    let result = match original.generalized {
        true => types.named(owner.path, &owner.parameters.iter().map(|_| types.variable()).collect::<Vec<_>>()),
        false => types.named(owner.path, owner.parameters),
    };
    let has = format!("The constructor {name} has type");
    types
        .unify(original.result, result)
        .map_err(|it| it.diagnostic(types, name.span, &has, "but this extends the type"))?;
    if found.identity.is_none() {
        return Err(Diagnostic::error(
            name.span,
            format!("The constructor {name} is only declared here, so it cannot be used."),
        ));
    }
    if original.private && !owner.private {
        return Err(Diagnostic::error(
            name.span,
            format!("{name} is private, so another name for it must be private too"),
        ));
    }
    let about = About::of(written.span, &written.attributes);
    Ok((
        Constructor { name: written.name.name, owner: owner.path, result, private: owner.private, about, ..original },
        found.identity,
    ))
}
