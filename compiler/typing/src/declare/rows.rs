//! The type expressions of objects and polymorphic variants.

use pannier_base::{Diagnostic, Name, Span};
use pannier_syntax::ast::{self, ObjectField, RowBound, RowField};
use rustc_hash::FxHashMap;

use super::expression::Translator;
use crate::Result;
use crate::types::{Kind, Possible, Type, Types, tag_hash};

/// The methods or tags so far, by the hash that stands for each at run time.
struct Collected<'t> {
    types: &'t Types<'t>,
    noun: &'static str,
    fields: FxHashMap<i32, (Name, Type)>,
}

impl<'t> Collected<'t> {
    fn new(types: &'t Types<'t>, noun: &'static str) -> Self {
        Self { types, noun, fields: FxHashMap::default() }
    }

    fn add(&mut self, name: Name, ty: Type, span: Span) -> Result<()> {
        let (types, noun) = (self.types, self.noun);
        let (other, earlier) = *self.fields.entry(tag_hash(&name)).or_insert((name, ty));
        if other != name {
            let message = format!("{other} and {name} share a hash, by which {noun}s are told apart");
            return Err(Diagnostic::error(span, message).note("Rename either."));
        }
        let agree = |&a: &Type, &b: &Type| types.equal(a, b) || types.unify(a, b).is_ok();
        let same = match (types.kind(earlier), types.kind(ty)) {
            _ if earlier == ty => true,
            (Kind::Present(a), Kind::Present(b)) => {
                a.is_some() == b.is_some() && a.iter().zip(&b).all(|(a, b)| agree(a, b))
            }
            (Kind::Possible(a), Kind::Possible(b)) => {
                (a.constant, a.arguments.len()) == (b.constant, b.arguments.len())
                    && a.arguments.iter().zip(b.arguments.iter()).all(|(a, b)| agree(a, b))
            }
            _ => agree(&earlier, &ty),
        };
        if !same {
            return Err(Diagnostic::error(span, format!("The {noun} {name} is given twice, with different types.")));
        }
        Ok(())
    }

    fn finish(self) -> Vec<(Name, Type)> {
        self.fields.into_values().collect()
    }
}

fn not_inheritable(types: &Types, ty: Type, span: Span, wanted: &str) -> Diagnostic {
    Diagnostic::error(span, format!("Only {wanted} can be included here, and {} is none", types.show(ty)))
        .note("Its definition must be complete and visible here.")
}

impl Translator<'_, '_> {
    /// A type whose methods or tags are included. What a variable stands for depends on the order of inference.
    fn included(&mut self, written: &ast::Type) -> Result<Type> {
        match written.kind {
            ast::TypeKind::Variable(name) => {
                Err(Diagnostic::error(written.span, format!("The variable '{name} cannot be included in a row"))
                    .note("Write the name of a type."))
            }
            _ => self.ty(written),
        }
    }
    pub fn object(&mut self, fields: &[ObjectField], open: bool) -> Result<Type> {
        let types = self.cx.types;
        let mut methods = Collected::new(types, "method");
        for field in fields {
            match field {
                ObjectField::Method { name, ty: written, attributes, .. } => {
                    let ty = self.field(written, attributes)?;
                    let poly = if matches!(types.kind(ty), Kind::Poly(..)) { ty } else { types.poly(&[], ty) };
                    methods.add(name.name, poly, written.span)?;
                }
                ObjectField::Inherit(written, _) => {
                    let ty = self.included(written)?;
                    let object = types.methods(types.expand(ty)).filter(|it| matches!(types.kind(it.rest), Kind::End));
                    let object =
                        object.ok_or_else(|| not_inheritable(types, ty, written.span, "a closed object type"))?;
                    object.methods.iter().try_for_each(|&(name, ty)| methods.add(name, ty, written.span))?;
                }
            }
        }
        Ok(types.object(methods.finish(), if open { types.variable() } else { types.make(Kind::End) }))
    }

    pub fn variant(&mut self, fields: &[RowField], bound: &RowBound, span: Span) -> Result<Type> {
        let types = self.cx.types;
        let certain: &[ast::Ident] = if let RowBound::AtMost(certain) = bound { certain } else { &[] };
        let is_certain = |name| !matches!(bound, RowBound::AtMost(_)) || certain.iter().any(|it| it.name == name);
        let presence = |name, constant, arguments: &[Type]| match is_certain(name) {
            true => types.make(Kind::Present(arguments.first().copied())),
            false => {
                types.make(Kind::Possible(Possible { constant, arguments: types.list(arguments), matched: false }))
            }
        };
        let mut tags = Collected::new(types, "tag");
        for field in fields {
            match field {
                RowField::Tag(tag) => {
                    let arguments = tag.arguments.iter().map(|it| self.field(it, &tag.attributes));
                    let (name, arguments) = (tag.name.name, arguments.collect::<Result<Vec<_>>>()?);
                    if is_certain(name) && arguments.len() + usize::from(tag.constant) > 1 {
                        return Err(Diagnostic::error(
                            span,
                            format!("The type certainly has the tag `{name}, so & cannot give that several arguments"),
                        ));
                    }
                    tags.add(name, presence(name, tag.constant, &arguments), span)?;
                }
                RowField::Inherit(written, _) => {
                    let ty = self.included(written)?;
                    let row = types.row(types.expand(ty)).filter(|row| types.is_settled(row));
                    let row =
                        row.ok_or_else(|| not_inheritable(types, ty, written.span, "a polymorphic variant type"))?;
                    for &(name, tag) in row.tags.iter() {
                        if let Kind::Present(argument) = types.kind(tag) {
                            tags.add(name, presence(name, argument.is_none(), argument.as_slice()), written.span)?;
                        }
                    }
                }
            }
        }
        let tags = tags.finish();
        if let Some(missing) = certain.iter().find(|it| tags.iter().all(|tag| tag.0 != it.name)) {
            let message =
                format!("The tag `{} is in the lower bound of this type, but not in its upper bound.", missing.name);
            return Err(Diagnostic::error(span, message));
        }
        let closed = !matches!(bound, RowBound::AtLeast);
        let settled = closed && tags.iter().all(|tag| is_certain(tag.0));
        Ok(types.variant(tags, if settled { types.make(Kind::End) } else { types.variable() }, closed))
    }
}
