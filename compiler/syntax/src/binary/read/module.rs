//! Reads structures, signatures, module expressions and module types.

use pannier_base::{Span, deep};

use super::expression::bindings;
use super::types::type_extension;
use super::{NOTHING, Read, Reader, Result, Simple, Value, at_least, require};
use crate::ast::*;
use crate::binary::tags::{FirstMeansYes, Pmod, Pmty, Psig, Pstr, Pwith};

/// The definitions that `and` joins in the item at `span`.
fn group<T: Read>(r: &mut Reader, item: Value, span: Span) -> Result<Vec<T>> {
    at_least(1, r.only(item)?, span, "an item that defines nothing")
}

fn type_group(r: &mut Reader, item: Value, span: Span) -> Result<TypeDeclarations> {
    let (recursive, all) = r.fields(item)?;
    Ok(TypeDeclarations { recursive, declarations: at_least(1, all, span, "an item that defines nothing")? })
}

impl Read for StructureItem {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        use StructureItemKind::*;
        let (it, span) = r.fields(value)?;
        let kind = match r.tag(it)? {
            Pstr::Eval => r.fields(it).map(|(expr, attributes)| Eval(expr, attributes)),
            Pstr::Value => r.fields(it).and_then(|(recursive, all)| bindings(recursive, all, span)).map(Let),
            Pstr::Primitive => r.only(it).map(External),
            Pstr::Type => type_group(r, it, span).map(Types),
            Pstr::TypeExtension => type_extension(r, it, span).map(TypeExtension),
            Pstr::Exception => r.only(it).map(Exception),
            Pstr::Module => r.only(it).map(Module),
            Pstr::RecursiveModules => r.only(it).map(RecursiveModules),
            Pstr::ModuleType => r.only(it).map(ModuleType),
            Pstr::Open => r.only(it).map(Open),
            Pstr::Class => r.only(it).map(Classes),
            Pstr::ClassType => r.only(it).map(ClassTypes),
            Pstr::Include => r.only(it).map(|(module, _, attributes): (_, Value, _)| Include(module, attributes)),
            Pstr::Attribute => r.only(it).map(Attribute),
            Pstr::Extension => r.fields(it).map(|(extension, attributes)| Extension(extension, attributes)),
        }?;
        Ok(Self { kind, span })
    }
}

impl Read for SignatureItem {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        use SignatureItemKind as S;
        let (it, span) = r.fields(value)?;
        let kind = match r.tag(it)? {
            Psig::Value => r.only(it).map(S::Value),
            Psig::Type => type_group(r, it, span).map(S::Types),
            Psig::TypeSubstitution => group(r, it, span).map(S::TypeSubstitutions),
            Psig::TypeExtension => type_extension(r, it, span).map(S::TypeExtension),
            Psig::Exception => r.only(it).map(S::Exception),
            Psig::Module => r.only(it).map(S::Module),
            Psig::ModuleSubstitution => r
                .only(it)
                .map(|(name, path, attributes, _): (_, _, _, Value)| S::ModuleSubstitution(name, path, attributes)),
            Psig::RecursiveModules => r.only(it).map(S::RecursiveModules),
            Psig::ModuleType => r.only(it).map(S::ModuleType),
            Psig::ModuleTypeSubstitution => r.only(it).map(S::ModuleTypeSubstitution),
            Psig::Open => r.only(it).map(S::Open),
            Psig::Include => r.only(it).map(|(ty, _, attributes): (_, Value, _)| S::Include(ty, attributes)),
            Psig::Class => r.only(it).map(S::Classes),
            Psig::ClassType => r.only(it).map(S::ClassTypes),
            Psig::Attribute => r.only(it).map(S::Attribute),
            Psig::Extension => r.fields(it).map(|(extension, attributes)| S::Extension(extension, attributes)),
        }?;
        Ok(Self { kind, span })
    }
}

impl Read for ModuleBinding {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        r.fields(value).map(|(name, body, attributes, span)| Self { name, body, span, attributes })
    }
}

impl Read for ModuleDeclaration {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        r.fields(value).map(|(name, ty, attributes, span)| Self { name, ty, span, attributes })
    }
}

impl Read for ModuleTypeDeclaration {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        r.fields(value).map(|(name, definition, attributes, span)| Self { name, definition, span, attributes })
    }
}

impl<M: Read> Read for Open<M> {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        let (module, FirstMeansYes(overriding), span, attributes) = r.fields(value)?;
        Ok(Self { module, overriding, span, attributes })
    }
}

impl Read for ModuleExpr {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        use ModuleExprKind as M;
        let (it, span, attributes) = r.fields(value)?;
        let kind = deep(|| match r.tag(it)? {
            Pmod::Ident => r.only(it).map(|Simple(path)| M::Path(path)),
            Pmod::Structure => r.only(it).map(M::Structure),
            Pmod::Functor => r.fields(it).map(|(parameter, body)| M::Functor(parameter, body)),
            Pmod::Apply => r.fields(it).map(|(functor, argument)| M::Apply(functor, Some(argument))),
            Pmod::ApplyUnit => r.only(it).map(|functor| M::Apply(functor, None)),
            Pmod::Constraint => r.fields(it).map(|(module, ty)| M::Constraint(module, ty)),
            Pmod::Unpack => r.only(it).map(M::Unpack),
            Pmod::Extension => r.only(it).map(M::Extension),
        })?;
        Ok(Self { kind, span, attributes })
    }
}

impl Read for FunctorParameter {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        if value == NOTHING { Ok(Self::Unit) } else { r.fields(value).map(|(name, ty)| Self::Named(name, ty)) }
    }
}

impl Read for ModuleType {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        use ModuleTypeKind as M;
        let (it, span, attributes) = r.fields(value)?;
        let kind = deep(|| match r.tag(it)? {
            Pmty::Ident => r.only(it).map(M::Named),
            Pmty::Signature => r.only(it).map(M::Signature),
            Pmty::Functor => r.fields(it).map(|(parameter, result)| M::Functor(parameter, result)),
            Pmty::With => r.fields(it).map(|(base, constraints)| M::With(base, constraints)),
            Pmty::TypeOf => r.only(it).map(M::TypeOf),
            Pmty::Extension => r.only(it).map(M::Extension),
            Pmty::Alias => r.only(it).map(|Simple(path)| M::Alias(path)),
        })?;
        Ok(Self { kind, span, attributes })
    }
}

impl Read for WithConstraint {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        let tag = r.tag(value)?;
        let (Simple(target), it): (Simple<LongName>, _) = r.fields(value)?;
        let (span, definition) = match tag {
            Pwith::Type | Pwith::TypeSubstitution => {
                let declaration: Box<TypeDeclaration> = r.get(it)?;
                require(declaration.manifest.is_some(), declaration.span, "a 'with type' that gives no type")?;
                (declaration.span, WithDefinition::Type(declaration))
            }
            Pwith::Module | Pwith::ModuleSubstitution => {
                let path: ModulePath = r.get(it)?;
                (target.span.to(path.span), WithDefinition::Module(path))
            }
            Pwith::ModuleType | Pwith::ModuleTypeSubstitution => {
                let ty: ModuleType = r.get(it)?;
                (target.span.to(ty.span), WithDefinition::ModuleType(ty))
            }
        };
        let destructive = !matches!(tag, Pwith::Type | Pwith::Module | Pwith::ModuleType);
        Ok(Self { target, destructive, definition, span })
    }
}
