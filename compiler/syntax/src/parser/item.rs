//! The items of structures and signatures.

use super::attribute::{Decorations, and_group, attribute, decorations, extension, item_attributes};
use super::cursor::{Cursor, Mark, error};
use super::declaration::{self, TypeItem};
use super::name::{self, Applications};
use super::{binding, class, class_type, expression, module};
use crate::ast::{
    Attributes, Expr, ExprKind, Extension, ModuleBinding, ModuleDeclaration, ModuleType, ModuleTypeDeclaration,
    ModuleTypeKind, Open, Payload, Signature, SignatureItem, SignatureItemKind, Structure, StructureItem,
    StructureItemKind,
};
use crate::lexer::{Kind, Result};

/// The keywords that open an item, before its decorations.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Head {
    Let,
    Val,
    External,
    Type,
    Exception,
    Module,
    ModuleType,
    Open { overriding: bool },
    Include,
    Class,
    ClassType,
}

fn head(p: &mut Cursor) -> Option<Head> {
    let (head, length) = match (p.peek(), p.ahead(1)) {
        (Kind::Let, _) => (Head::Let, 1),
        (Kind::Val, _) => (Head::Val, 1),
        (Kind::External, _) => (Head::External, 1),
        (Kind::Type, _) => (Head::Type, 1),
        (Kind::Exception, _) => (Head::Exception, 1),
        (Kind::Module, Kind::Type) => (Head::ModuleType, 2),
        (Kind::Module, _) => (Head::Module, 1),
        (Kind::Open, Kind::Bang) => (Head::Open { overriding: true }, 2),
        (Kind::Open, _) => (Head::Open { overriding: false }, 1),
        (Kind::Include, _) => (Head::Include, 1),
        (Kind::Class, Kind::Type) => (Head::ClassType, 2),
        (Kind::Class, _) => (Head::Class, 1),
        _ => return None,
    };
    for _ in 0..length {
        p.bump();
    }
    Some(head)
}

/// Items, up to the first token that starts none. An expression may only come first or after `;;`.
pub(super) fn structure(p: &mut Cursor) -> Result<Structure> {
    let mut items = Vec::new();
    loop {
        let mut may_evaluate = items.is_empty();
        while p.eat(Kind::SemiSemi) {
            may_evaluate = true;
        }
        let start = p.mark();
        let defines = p.at(Kind::Let) && !matches!(p.ahead(1), Kind::Module | Kind::Open | Kind::Exception);
        let kind = match p.peek() {
            Kind::OpenFloatingAttribute => StructureItemKind::Attribute(Box::new(attribute(p)?)),
            Kind::OpenItemExtension | Kind::QuotedItemExtension => StructureItemKind::Extension(item_extension(p)?),
            next if may_evaluate && !defines && expression::starts_expr(next) => {
                let expr = expression::sequence(p)?;
                evaluation(p, start, expr)?
            }
            _ => match head(p) {
                Some(head) => decorated_definition(p, start, head, may_evaluate)?,
                None => return Ok(items),
            },
        };
        items.push(StructureItem { kind, span: p.since(start) });
    }
}

fn evaluation(p: &mut Cursor, start: Mark, expr: Expr) -> Result<StructureItemKind> {
    Ok(StructureItemKind::Eval(Box::new(expr), item_attributes(p, start, Attributes::default())?))
}

fn item_extension(p: &mut Cursor) -> Result<Box<Extension>> {
    let start = p.mark();
    let extension = extension(p)?;
    item_attributes(p, start, Attributes::default())?;
    Ok(Box::new(extension))
}

fn decorated_definition(p: &mut Cursor, start: Mark, head: Head, may_evaluate: bool) -> Result<StructureItemKind> {
    let Decorations { extension, attributes } = decorations(p)?;
    let kind = match definition(p, start, head, attributes)? {
        StructureItemKind::Let(bindings) if p.at(Kind::In) => {
            if !may_evaluate {
                let hint = "An expression at the top level needs ';;' before it, or write: let () = ...";
                return Err(Box::new(p.unexpected("a definition").note(hint)));
            }
            let kind = ExprKind::Let(Box::new(bindings), expression::let_body(p, start)?);
            evaluation(p, start, Expr::new(kind, p.since(start)))?
        }
        kind => kind,
    };
    let (Some(name), span) = (extension, p.since(start)) else { return Ok(kind) };
    let payload = Payload::Structure(vec![StructureItem { kind, span }]);
    Ok(StructureItemKind::Extension(Box::new(Extension { name, payload, span })))
}

fn definition(p: &mut Cursor, start: Mark, head: Head, leading: Attributes) -> Result<StructureItemKind> {
    use StructureItemKind as Item;
    Ok(match head {
        Head::Let => Item::Let(binding::bindings(p, start, leading, false)?),
        Head::Val | Head::External => Item::External(declaration::value(p, start, leading, head == Head::External)?),
        Head::Type => match declaration::type_item(p, start, leading)? {
            TypeItem::Declarations(declarations) => Item::Types(declarations),
            TypeItem::Extension(extension) => Item::TypeExtension(extension),
            TypeItem::Substitutions(_) => {
                return Err(error(p.since(start), "only a signature can substitute a type with ':='"));
            }
        },
        Head::Exception => Item::Exception(declaration::exception(p, start, leading)?),
        Head::Module if p.eat(Kind::Rec) => {
            let first = module_binding(p, start, leading)?;
            Item::RecursiveModules(and_group(p, first, module_binding)?)
        }
        Head::Module => Item::Module(Box::new(module_binding(p, start, leading)?)),
        Head::ModuleType => Item::ModuleType(module_type_declaration(p, start, leading, Kind::Equal)?),
        Head::Open { overriding } => {
            let module = module::module_expr(p)?;
            Item::Open(open(p, start, leading, module, overriding)?)
        }
        Head::Include => Item::Include(Box::new(module::module_expr(p)?), item_attributes(p, start, leading)?),
        Head::Class => Item::Classes(class::declarations(p, start, leading, class::definition)?),
        Head::ClassType => Item::ClassTypes(class::declarations(p, start, leading, class_type::definition)?),
    })
}

fn open<M>(p: &mut Cursor, start: Mark, leading: Attributes, module: M, overriding: bool) -> Result<Box<Open<M>>> {
    let attributes = item_attributes(p, start, leading)?;
    Ok(Box::new(Open { module, overriding, span: p.since(start), attributes }))
}

fn module_binding(p: &mut Cursor, start: Mark, leading: Attributes) -> Result<ModuleBinding> {
    let (name, body) = (name::module_name(p)?, module::binding_body(p)?);
    let attributes = item_attributes(p, start, leading)?;
    Ok(ModuleBinding { name, body, span: p.since(start), attributes })
}

fn module_type_declaration(
    p: &mut Cursor,
    start: Mark,
    leading: Attributes,
    binder: Kind,
) -> Result<Box<ModuleTypeDeclaration>> {
    let (name, definition) = (name::any_ident(p)?, p.after(binder, module::module_type)?);
    let attributes = item_attributes(p, start, leading)?;
    Ok(Box::new(ModuleTypeDeclaration { name, definition, span: p.since(start), attributes }))
}

/// Items, up to the first token that starts none.
pub(super) fn signature(p: &mut Cursor) -> Result<Signature> {
    let mut items = Vec::new();
    loop {
        while p.eat(Kind::SemiSemi) {}
        let start = p.mark();
        let kind = match p.peek() {
            Kind::OpenFloatingAttribute => SignatureItemKind::Attribute(Box::new(attribute(p)?)),
            Kind::OpenItemExtension | Kind::QuotedItemExtension => SignatureItemKind::Extension(item_extension(p)?),
            _ => match head(p) {
                Some(head) => decorated_specification(p, start, head)?,
                None => return Ok(items),
            },
        };
        items.push(SignatureItem { kind, span: p.since(start) });
    }
}

fn decorated_specification(p: &mut Cursor, start: Mark, head: Head) -> Result<SignatureItemKind> {
    let Decorations { extension, attributes } = decorations(p)?;
    let kind = specification(p, start, head, attributes)?;
    let (Some(name), span) = (extension, p.since(start)) else { return Ok(kind) };
    let payload = Payload::Signature(vec![SignatureItem { kind, span }]);
    Ok(SignatureItemKind::Extension(Box::new(Extension { name, payload, span })))
}

fn specification(p: &mut Cursor, start: Mark, head: Head, leading: Attributes) -> Result<SignatureItemKind> {
    use SignatureItemKind as Item;
    let substitutes = p.ahead(1) == Kind::ColonEqual;
    Ok(match head {
        Head::Let => return Err(error(p.span_of(start), "a signature declares a value with 'val', not 'let'")),
        Head::Val | Head::External => Item::Value(declaration::value(p, start, leading, head == Head::External)?),
        Head::Type => match declaration::type_item(p, start, leading)? {
            TypeItem::Declarations(declarations) => Item::Types(declarations),
            TypeItem::Substitutions(declarations) => Item::TypeSubstitutions(declarations),
            TypeItem::Extension(extension) => {
                extension.constructors.iter().try_for_each(declaration::forbid_rebinding)?;
                Item::TypeExtension(extension)
            }
        },
        Head::Exception => {
            let constructor = declaration::exception(p, start, leading)?;
            declaration::forbid_rebinding(&constructor)?;
            Item::Exception(constructor)
        }
        Head::Module if p.eat(Kind::Rec) => {
            let first = recursive_module_declaration(p, start, leading)?;
            Item::RecursiveModules(and_group(p, first, recursive_module_declaration)?)
        }
        Head::Module if substitutes => {
            let name = p.ident(Kind::Upper)?;
            p.bump();
            let path = name::module_path(p, Applications::Allowed)?;
            item_attributes(p, start, leading)?;
            Item::ModuleSubstitution(name, path)
        }
        Head::Module => Item::Module(Box::new(module_declaration(p, start, leading)?)),
        Head::ModuleType if substitutes => {
            Item::ModuleTypeSubstitution(module_type_declaration(p, start, leading, Kind::ColonEqual)?)
        }
        Head::ModuleType => Item::ModuleType(module_type_declaration(p, start, leading, Kind::Equal)?),
        Head::Open { overriding } => {
            let path = name::module_path(p, Applications::Allowed)?;
            Item::Open(open(p, start, leading, path, overriding)?)
        }
        Head::Include => Item::Include(Box::new(module::module_type(p)?), item_attributes(p, start, leading)?),
        Head::Class => Item::Classes(class::declarations(p, start, leading, class_type::specification)?),
        Head::ClassType => Item::ClassTypes(class::declarations(p, start, leading, class_type::definition)?),
    })
}

fn module_declaration(p: &mut Cursor, start: Mark, leading: Attributes) -> Result<ModuleDeclaration> {
    let name = name::module_name(p)?;
    let ty = match p.after(Kind::Equal, |p| name::module_path(p, Applications::Forbidden))? {
        Some(path) => {
            let span = path.span;
            ModuleType::new(ModuleTypeKind::Alias(path), span)
        }
        None => module::declaration_body(p)?,
    };
    let attributes = item_attributes(p, start, leading)?;
    Ok(ModuleDeclaration { name, ty, span: p.since(start), attributes })
}

fn recursive_module_declaration(p: &mut Cursor, start: Mark, leading: Attributes) -> Result<ModuleDeclaration> {
    if p.ahead(1) != Kind::Colon {
        name::module_name(p)?;
        return Err(p.unexpected("':'"));
    }
    module_declaration(p, start, leading)
}
