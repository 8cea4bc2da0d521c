//! The items of structures and signatures.

use super::attribute::{
    Decorations, and_group, decorations, extension, final_attributes, floating_attribute, item_attributes,
};
use super::cursor::{Cursor, Mark, error};
use super::declaration::{self, TypeItem};
use super::docs::{self, Items};
use super::name::{self, Applications};
use super::{binding, class, class_type, expression, module};
use crate::ast::{
    Attribute, Attributes, Bindings, Expr, ExprKind, Extension, ModuleBinding, ModuleDeclaration, ModuleType,
    ModuleTypeDeclaration, ModuleTypeKind, Open, Payload, Signature, SignatureItem, SignatureItemKind, Structure,
    StructureItem, StructureItemKind,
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

/// What `item` reads, up to the first token that starts none. It is told whether an expression may come, which is only
/// first or after `;;`.
pub(super) fn items<T>(
    p: &mut Cursor,
    of_text: fn(Attribute) -> T,
    item: fn(&mut Cursor, bool) -> Result<Option<T>>,
) -> Result<Vec<T>> {
    let (mut items, mut may_evaluate) = (Items::new(p, of_text), true);
    loop {
        let start = p.mark();
        if p.eat(Kind::SemiSemi) {
            items.reach(p, start);
            may_evaluate = true;
        } else if let Some(item) = next_item(p, item, std::mem::take(&mut may_evaluate))? {
            items.push(p, start, item);
        } else {
            return Ok(items.finish(p));
        }
    }
}

#[inline]
fn next_item<T>(
    p: &mut Cursor,
    item: fn(&mut Cursor, bool) -> Result<Option<T>>,
    may_evaluate: bool,
) -> Result<Option<T>> {
    #[cfg(not(in_programs))]
    if p.mode != super::cursor::Mode::Strict {
        return super::recovery::next_item(p, item, may_evaluate);
    }
    item(p, may_evaluate)
}

pub(super) fn structure(p: &mut Cursor) -> Result<Structure> {
    items(p, of_text, structure_item)
}

pub(super) fn of_text(text: Attribute) -> StructureItem {
    StructureItem { span: text.span, kind: StructureItemKind::Attribute(Box::new(text)) }
}

/// The item that is next, if one is.
pub(super) fn structure_item(p: &mut Cursor, may_evaluate: bool) -> Result<Option<StructureItem>> {
    let start = p.mark();
    let defines = p.at(Kind::Let) && !matches!(p.ahead(1), Kind::Module | Kind::Open | Kind::Exception);
    let kind = match p.peek() {
        Kind::OpenFloatingAttribute => StructureItemKind::Attribute(Box::new(floating_attribute(p)?)),
        Kind::OpenItemExtension | Kind::QuotedItemExtension => item_extension(p, StructureItemKind::Extension)?,
        next if may_evaluate && !defines && expression::starts_expr(next) => {
            let expr = expression::sequence(p)?;
            return evaluation(p, expr).map(Some);
        }
        _ => return head(p).map(|head| decorated_definition(p, start, head, may_evaluate)).transpose(),
    };
    Ok(Some(StructureItem { kind, span: p.since(start) }))
}

fn evaluation(p: &mut Cursor, expr: Expr) -> Result<StructureItem> {
    let (span, attributes) = (expr.span, final_attributes(p, Attributes::default())?);
    Ok(StructureItem { kind: StructureItemKind::Eval(Box::new(expr), attributes), span })
}

fn item_extension<Item>(p: &mut Cursor, make: fn(Box<Extension>, Attributes) -> Item) -> Result<Item> {
    let start = p.mark();
    Ok(make(Box::new(extension(p)?), item_attributes(p, start, Attributes::default())?))
}

fn decorated_definition(p: &mut Cursor, start: Mark, head: Head, may_evaluate: bool) -> Result<StructureItem> {
    let Decorations { extension, attributes } = decorations(p)?;
    let mut kind = definition(p, start, head, attributes, extension.is_some())?;
    match kind {
        StructureItemKind::Let(_) if p.at(Kind::In) && !may_evaluate => {
            let hint = "An expression at the top level needs ';;' before it, or write: let () = ...";
            return Err(Box::new(p.unexpected("a definition").note(hint)));
        }
        StructureItemKind::Let(bindings) if p.at(Kind::In) => {
            let expr = Expr::new(ExprKind::Let(Box::new(bindings), expression::let_body(p, start)?), p.since(start));
            return evaluation(p, Decorations { extension, ..Decorations::default() }.apply(expr));
        }
        StructureItemKind::Let(Bindings { ref mut bindings, .. }) => {
            for (position, binding) in bindings.iter_mut().enumerate() {
                let document = if position == 0 { docs::document_item } else { docs::document_joined };
                document(p, binding.span, &mut binding.attributes);
            }
        }
        _ => {}
    }
    let span = p.since(start);
    let Some(name) = extension else { return Ok(StructureItem { kind, span }) };
    let extension = Box::new(Extension { name, payload: Payload::Structure(vec![StructureItem { kind, span }]) });
    Ok(StructureItem { kind: StructureItemKind::Extension(extension, Attributes::default()), span: span.as_ghost() })
}

fn definition(
    p: &mut Cursor,
    start: Mark,
    head: Head,
    leading: Attributes,
    extended: bool,
) -> Result<StructureItemKind> {
    use StructureItemKind as Item;
    Ok(match head {
        Head::Let => Item::Let(binding::bindings(p, start, leading, extended)?),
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

pub(super) fn signature(p: &mut Cursor) -> Result<Signature> {
    let of_text =
        |text: Attribute| SignatureItem { span: text.span, kind: SignatureItemKind::Attribute(Box::new(text)) };
    items(p, of_text, |p, _| signature_item(p))
}

fn signature_item(p: &mut Cursor) -> Result<Option<SignatureItem>> {
    let start = p.mark();
    let kind = match p.peek() {
        Kind::OpenFloatingAttribute => SignatureItemKind::Attribute(Box::new(floating_attribute(p)?)),
        Kind::OpenItemExtension | Kind::QuotedItemExtension => item_extension(p, SignatureItemKind::Extension)?,
        _ => return head(p).map(|head| decorated_specification(p, start, head)).transpose(),
    };
    Ok(Some(SignatureItem { kind, span: p.since(start) }))
}

fn decorated_specification(p: &mut Cursor, start: Mark, head: Head) -> Result<SignatureItem> {
    let Decorations { extension, attributes } = decorations(p)?;
    let (kind, span) = (specification(p, start, head, attributes)?, p.since(start));
    let Some(name) = extension else { return Ok(SignatureItem { kind, span }) };
    let extension = Box::new(Extension { name, payload: Payload::Signature(vec![SignatureItem { kind, span }]) });
    Ok(SignatureItem { kind: SignatureItemKind::Extension(extension, Attributes::default()), span: span.as_ghost() })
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
            let exception = declaration::exception(p, start, leading)?;
            declaration::forbid_rebinding(&exception.constructor)?;
            Item::Exception(exception)
        }
        Head::Module if p.eat(Kind::Rec) => {
            let first = recursive_module_declaration(p, start, leading)?;
            Item::RecursiveModules(and_group(p, first, recursive_module_declaration)?)
        }
        Head::Module if substitutes => {
            let name = p.ident(Kind::Upper)?;
            p.bump();
            let path = name::module_path(p, Applications::Allowed)?;
            Item::ModuleSubstitution(name, Box::new(path), item_attributes(p, start, leading)?)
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
