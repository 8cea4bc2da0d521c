//! What a source declares, from its syntax alone: each name with its place and its documentation.

use pannier_base::{Name, SourcePath, Span, deep};
use pannier_syntax::ParseOptions;
use pannier_syntax::ast::{
    self, Attributes, Ident, ModuleExprKind, ModuleTypeKind, SignatureItemKind, StructureItemKind,
};
use pannier_typing::index::Sort;

use super::{Result, part_of};
use crate::stages::Part;

#[derive(Clone, Debug)]
pub struct Symbol {
    pub name: Name,
    pub sort: Sort,
    pub is_function: bool,
    pub name_span: Span,
    /// The whole declaration.
    pub span: Span,
    pub doc: Option<String>,
    pub children: Vec<Symbol>,
}

impl Symbol {
    fn new(name: Ident, sort: Sort, span: Span, attributes: &Attributes) -> Self {
        Self {
            name: name.name,
            sort,
            is_function: false,
            name_span: name.span,
            span,
            doc: attributes.doc(),
            children: Vec::new(),
        }
    }

    fn holding(self, children: Vec<Symbol>) -> Self {
        Self { children, ..self }
    }
}

/// The first symbol for which `is_wanted` holds, after those that enclose it.
pub fn trail<'a>(symbols: &'a [Symbol], is_wanted: &impl Fn(&Symbol) -> bool) -> Option<Vec<&'a Symbol>> {
    symbols.iter().find_map(|symbol| {
        let mut found = if is_wanted(symbol) { Vec::new() } else { deep(|| trail(&symbol.children, is_wanted))? };
        found.insert(0, symbol);
        Some(found)
    })
}

/// A source that does not parse has the symbols that can be made out.
pub fn of_source(file: SourcePath, text: &[u8]) -> Result<Vec<Symbol>> {
    fn drop_unnamed(symbols: &mut Vec<Symbol>) {
        symbols.retain(|symbol| symbol.name != pannier_syntax::MISSING);
        symbols.iter_mut().for_each(|symbol| deep(|| drop_unnamed(&mut symbol.children)));
    }
    let options = ParseOptions::default();
    let mut symbols = match part_of(file)? {
        Part::Interface => of_signature(&pannier_syntax::recover_interface(file, text, options).parsed.tree),
        Part::Implementation => of_structure(&pannier_syntax::recover_implementation(file, text, options).parsed.tree),
    };
    drop_unnamed(&mut symbols);
    Ok(symbols)
}

fn of_structure(items: &[ast::StructureItem]) -> Vec<Symbol> {
    let module = |it: &ast::ModuleBinding| module(it.name, it.span, &it.attributes, of_module(&it.body));
    let mut symbols = Vec::new();
    for item in items {
        match &item.kind {
            StructureItemKind::Let(group) => group.bindings.iter().for_each(|it| bound(&it.pattern, it, &mut symbols)),
            StructureItemKind::External(it) => symbols.push(value(it)),
            StructureItemKind::Types(group) => symbols.extend(group.declarations.iter().map(of_type)),
            StructureItemKind::TypeExtension(it) => symbols.extend(it.constructors.iter().map(extension)),
            StructureItemKind::Exception(it) => symbols.push(extension(&it.constructor)),
            StructureItemKind::Module(it) => symbols.extend(module(it)),
            StructureItemKind::RecursiveModules(all) => symbols.extend(all.iter().filter_map(module)),
            StructureItemKind::ModuleType(it) => symbols.push(module_type(it)),
            StructureItemKind::Include(it, _) => symbols.extend(of_module(it)),
            StructureItemKind::Classes(all) => symbols.extend(classes(all, Sort::Class)),
            StructureItemKind::ClassTypes(all) => symbols.extend(classes(all, Sort::ClassType)),
            StructureItemKind::Extension(it, _) if let ast::Payload::Structure(items) = &it.payload => {
                symbols.extend(deep(|| of_structure(items)));
            }
            StructureItemKind::Eval(..)
            | StructureItemKind::Open(_)
            | StructureItemKind::Attribute(_)
            | StructureItemKind::Extension(..) => {}
        }
    }
    symbols
}

pub fn of_signature(items: &[ast::SignatureItem]) -> Vec<Symbol> {
    let module = |it: &ast::ModuleDeclaration| module(it.name, it.span, &it.attributes, of_module_type(&it.ty));
    let mut symbols = Vec::new();
    for item in items {
        match &item.kind {
            SignatureItemKind::Value(it) => symbols.push(value(it)),
            SignatureItemKind::Types(group) => symbols.extend(group.declarations.iter().map(of_type)),
            SignatureItemKind::TypeExtension(it) => symbols.extend(it.constructors.iter().map(extension)),
            SignatureItemKind::Exception(it) => symbols.push(extension(&it.constructor)),
            SignatureItemKind::Module(it) => symbols.extend(module(it)),
            SignatureItemKind::RecursiveModules(all) => symbols.extend(all.iter().filter_map(module)),
            SignatureItemKind::ModuleType(it) => symbols.push(module_type(it)),
            SignatureItemKind::Include(it, _) => symbols.extend(of_module_type(it)),
            SignatureItemKind::Classes(all) => symbols.extend(classes(all, Sort::Class)),
            SignatureItemKind::ClassTypes(all) => symbols.extend(classes(all, Sort::ClassType)),
            SignatureItemKind::TypeSubstitutions(_)
            | SignatureItemKind::ModuleSubstitution(..)
            | SignatureItemKind::ModuleTypeSubstitution(_)
            | SignatureItemKind::Open(_)
            | SignatureItemKind::Attribute(_)
            | SignatureItemKind::Extension(..) => {}
        }
    }
    symbols
}

fn of_module(module: &ast::ModuleExpr) -> Vec<Symbol> {
    deep(|| match &module.kind {
        ModuleExprKind::Structure(items) => of_structure(items),
        ModuleExprKind::Functor(_, body) => of_module(body),
        ModuleExprKind::Constraint(body, ty) => [of_module_type(ty), of_module(body)].concat(),
        _ => Vec::new(),
    })
}

fn of_module_type(ty: &ast::ModuleType) -> Vec<Symbol> {
    deep(|| match &ty.kind {
        ModuleTypeKind::Signature(items) => of_signature(items),
        ModuleTypeKind::Functor(_, inner) | ModuleTypeKind::With(inner, _) => of_module_type(inner),
        _ => Vec::new(),
    })
}

fn bound(pattern: &ast::Pattern, binding: &ast::Binding, symbols: &mut Vec<Symbol>) {
    use ast::PatternKind::{Alias, Constraint, Record, Tuple, Variable};
    deep(|| match &pattern.kind {
        Variable(name) | Alias(_, name) => {
            let is_function = matches!(binding.value.kind, ast::ExprKind::Function(_));
            symbols.push(Symbol { is_function, ..Symbol::new(*name, Sort::Value, binding.span, &binding.attributes) });
        }
        Constraint(inner, _) => bound(inner, binding, symbols),
        Tuple(parts) => parts.iter().for_each(|part| bound(part, binding, symbols)),
        Record { fields, .. } => fields.iter().for_each(|field| bound(&field.pattern, binding, symbols)),
        _ => {}
    });
}

fn value(it: &ast::ValueDeclaration) -> Symbol {
    let is_function = matches!(it.ty.kind, ast::TypeKind::Arrow(..));
    Symbol { is_function, ..Symbol::new(it.name, Sort::Value, it.span, &it.attributes) }
}

fn extension(it: &ast::ExtensionConstructor) -> Symbol {
    Symbol::new(it.name, Sort::Constructor, it.span, &it.attributes)
}

fn module(name: ast::ModuleName, span: Span, attributes: &Attributes, children: Vec<Symbol>) -> Option<Symbol> {
    Some(Symbol::new(Ident { name: name.name?, span: name.span }, Sort::Module, span, attributes).holding(children))
}

fn module_type(it: &ast::ModuleTypeDeclaration) -> Symbol {
    let children = it.definition.as_ref().map(of_module_type).unwrap_or_default();
    Symbol::new(it.name, Sort::ModuleType, it.span, &it.attributes).holding(children)
}

fn classes<Body>(all: &[ast::ClassDeclaration<Body>], sort: Sort) -> impl Iterator<Item = Symbol> {
    all.iter().map(move |it| Symbol::new(it.name, sort, it.span, &it.attributes))
}

fn of_type(declaration: &ast::TypeDeclaration) -> Symbol {
    let fields = |all: &[ast::FieldDeclaration]| {
        all.iter().map(|it| Symbol::new(it.name, Sort::Field, it.span, &it.attributes)).collect()
    };
    let constructor = |it: &ast::ConstructorDeclaration| {
        let symbol = Symbol::new(it.name, Sort::Constructor, it.span, &it.attributes);
        match &it.signature.arguments {
            ast::ConstructorArguments::Record(all) => symbol.holding(fields(all)),
            ast::ConstructorArguments::Tuple(_) => symbol,
        }
    };
    let children = match &declaration.representation {
        ast::Representation::Variant(all) => all.iter().map(constructor).collect(),
        ast::Representation::Record(all) => fields(all),
        ast::Representation::Abstract | ast::Representation::Extensible => Vec::new(),
    };
    Symbol::new(declaration.name, Sort::Type, declaration.span, &declaration.attributes).holding(children)
}
