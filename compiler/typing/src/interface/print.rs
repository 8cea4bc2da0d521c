//! Signatures as OCaml text.

use std::sync::Arc;

use pannier_base::{Name, deep};

use super::{Interface, class};
use crate::Imports;
use crate::declaration::{Constructor, Definition, Label, Passing, Primitive, RecordLayout, Tag, TypeDeclaration};
use crate::signature::{Grouping, Item, ItemKind, ModuleType};
use crate::types::{Kind, Printer, Type, Types, Variance};

const WIDTH: usize = 80;

/// The unit's items, one a line. A functor pack or a recursive pack is shown as one module.
pub fn print_interface(interface: &Interface, imports: &dyn Imports) -> String {
    let types = Types::new(imports);
    print_signature(&types, &interface.signature(&types).items)
}

pub fn print_signature(types: &Types, items: &[Item]) -> String {
    print_items(types, items).iter().map(|item| format!("{item}\n")).collect()
}

fn print_items(types: &Types, items: &[Item]) -> Vec<String> {
    let written = items.iter().filter(|item| item.grouping != Grouping::Implied);
    written.map(|item| print_item(types, item)).collect()
}

pub fn print_item(types: &Types, item: &Item) -> String {
    let name = item.name;
    let mut printer = Printer::new(types, &item.kind.types()).schemes();
    let keyword = |first: &str| if item.grouping == Grouping::Next { "and".to_owned() } else { first.to_owned() };
    match &item.kind {
        ItemKind::Value(value) => match &value.primitive {
            Some(primitive) => {
                format!(
                    "external {} : {} = {}",
                    value_name(name),
                    primitive_type(types, &mut printer, value.ty, primitive),
                    primitive_names(primitive)
                )
            }
            None => format!("val {} : {}", value_name(name), printer.ty(value.ty)),
        },
        ItemKind::Type(declaration) => {
            let mut is_namesake = |path| path != item.ident.path() && types.paths.show(path) == name.as_str();
            let hides = item.grouping == Grouping::Alone
                && item.kind.types().into_iter().any(|ty| types.mentions(ty, &mut is_namesake));
            type_declaration(
                types,
                &mut printer,
                &keyword(if hides { "type nonrec" } else { "type" }),
                name,
                declaration,
            )
        }
        ItemKind::Extension(it) if it.is_exception() => format!("exception {}", constructor(types, &mut printer, it)),
        ItemKind::Extension(it) => {
            let arguments =
                if let Kind::Named(_, arguments) = types.kind(it.result) { arguments.to_vec() } else { Vec::new() };
            let parameters = arguments.iter().map(|&ty| if it.generalized { "_".to_owned() } else { printer.name(ty) });
            let head = applied(parameters.collect(), &types.paths.show(it.owner));
            format!(
                "type {head} += {}{}",
                if it.private { "private " } else { "" },
                constructor(types, &mut printer, it)
            )
        }
        ItemKind::Module(module) => {
            let keyword = keyword(if item.grouping == Grouping::First { "module rec" } else { "module" });
            match module.ty {
                ModuleType::Alias(target) => format!("{keyword} {name} = {}", types.paths.show(target)),
                _ => hang(&format!("{keyword} {name} :"), &module_type(types, &module.ty)),
            }
        }
        ItemKind::ModuleType(declaration) => match &declaration.definition {
            Some(ty) => hang(&format!("module type {name} ="), &module_type(types, ty)),
            None => format!("module type {name}"),
        },
        ItemKind::Class(class) => class::print(types, &mut printer, name, class, false),
        ItemKind::ClassType(class) => class::print(types, &mut printer, name, class, true),
    }
}

fn indent(text: &str) -> String {
    format!("  {}", text.replace('\n', "\n  "))
}

/// `body` after `head` if both fit on a line, and otherwise under it.
fn hang(head: &str, body: &str) -> String {
    let fits = head.len() + body.len() < WIDTH && !body.contains('\n');
    if fits { format!("{head} {body}") } else { format!("{head}\n{}", indent(body)) }
}

fn module_type(types: &Types, ty: &ModuleType) -> String {
    deep(|| match ty {
        ModuleType::Named(path) => types.paths.show(*path),
        ModuleType::Alias(path) => format!("(module {})", types.paths.show(*path)),
        ModuleType::Signature(signature) => {
            let items = print_items(types, &signature.items);
            match ["sig".to_owned()].iter().chain(&items).map(|it| format!("{it} ")).collect::<String>() + "end" {
                line if line.len() < WIDTH - 12 && !line.contains('\n') => line,
                _ => format!("sig\n{}\nend", indent(&items.join("\n"))),
            }
        }
        ModuleType::Functor(functor) => {
            let parameter = functor.parameter.as_ref().map_or("()".to_owned(), |it| {
                hang(&format!("({} :", types.paths.name(it.ident.path())), &module_type(types, &it.module.ty)) + ")"
            });
            hang(&format!("{parameter} ->"), &module_type(types, &functor.result))
        }
    })
}

/// Whether a name is no operator.
pub fn is_word(name: &str) -> bool {
    let is_infix = matches!(name, "or" | "mod" | "land" | "lor" | "lxor" | "lsl" | "lsr" | "asr");
    !is_infix && name.chars().all(|it| it.is_alphanumeric() || it == '_' || it == '\'')
}

pub fn value_name(name: Name) -> String {
    if is_word(&name) { name.to_string() } else { format!("( {name} )") }
}

fn primitive_names(primitive: &Primitive) -> String {
    let mut text = format!("{:?}", primitive.name.as_str());
    if primitive.native_name != primitive.name {
        text += &format!(" {:?}", primitive.native_name.as_str());
    }
    if primitive.noalloc { text + " [@@noalloc]" } else { text }
}

fn primitive_type(types: &Types, printer: &mut Printer, mut ty: Type, primitive: &Primitive) -> String {
    let passed = |text: String, passing| match passing {
        Passing::Value => text,
        Passing::Untagged => format!("({text} [@untagged])"),
        _ => format!("({text} [@unboxed])"),
    };
    let mut text = String::new();
    for &passing in &primitive.parameters {
        let Kind::Arrow(arrow) = types.kind(ty) else { break };
        text += &(passed(printer.argument(arrow.label, arrow.parameter), passing) + " -> ");
        ty = arrow.result;
    }
    text + &passed(printer.ty(ty), primitive.result)
}

fn applied(parameters: Vec<String>, name: &str) -> String {
    match parameters.as_slice() {
        [] => name.to_owned(),
        [only] => format!("{only} {name}"),
        all => format!("({}) {name}", all.join(", ")),
    }
}

fn type_declaration(
    types: &Types,
    printer: &mut Printer,
    keyword: &str,
    name: Name,
    declaration: &TypeDeclaration,
) -> String {
    let is_abstract = matches!(declaration.definition, Definition::Abstract);
    let annotated = declaration.manifest.is_none()
        && (is_abstract || matches!(declaration.definition, Definition::Extensible))
        || declaration.private
        || matches!(&declaration.definition, Definition::Variant(all) if all.iter().any(|it| it.generalized));
    let mut constraints = String::new();
    let parameter = |(&ty, variance): (&Type, &Variance)| {
        let shape = (!types.is_variable(ty)).then(|| printer.ty(ty));
        let name = match types.kind(ty) {
            Kind::Variable(None) if declaration.manifest.is_none() => "_".to_owned(),
            Kind::Variable(_) => printer.name(ty),
            _ => printer.abbreviate(ty),
        };
        constraints.extend(shape.map(|shape| format!(" constraint {name} = {shape}")));
        let sign = match (variance.positive, variance.negative) {
            (true, false) if annotated => "+",
            (false, true) if annotated => "-",
            _ => "",
        };
        let injective = variance.injective && is_abstract && declaration.manifest.is_none();
        format!("{sign}{}{name}", if injective { "!" } else { "" })
    };
    let parameters = declaration.parameters.iter().zip(&declaration.variance).map(parameter).collect();
    let mut text = format!("{keyword} {}", applied(parameters, &name));
    let equals = if declaration.private { " = private" } else { " =" };
    if let Some(manifest) = declaration.manifest {
        text += &format!("{} {}", if is_abstract { equals } else { " =" }, printer.ty(manifest));
    }
    let (body, unboxed) = match &declaration.definition {
        Definition::Abstract | Definition::LocallyAbstract => (None, false),
        Definition::Extensible => (Some("..".to_owned()), false),
        Definition::Record(all) => {
            (Some(fields(printer, all)), all.iter().any(|it| it.layout == RecordLayout::Unboxed))
        }
        Definition::Variant(all) => {
            let cases: Vec<String> = all.iter().map(|it| constructor(types, printer, it)).collect();
            let body = match cases.join(" | ") {
                line if line.is_empty() => "|".to_owned(),
                line if text.len() + line.len() < WIDTH - 4 => line,
                _ => format!("  {}", cases.join("\n| ")),
            };
            (Some(body), all.iter().any(|it| it.tag == Tag::Unboxed))
        }
    };
    text = body.map_or(text.clone(), |body| hang(&(text + equals), &body)) + &constraints;
    let attributes = [(unboxed, " [@@unboxed]"), (is_abstract && declaration.immediate, " [@@immediate]")];
    attributes.iter().filter(|it| it.0).fold(text, |text, it| text + it.1)
}

fn fields(printer: &mut Printer, all: &[Arc<Label>]) -> String {
    let field =
        |it: &Arc<Label>| format!("{}{} : {};", if it.mutable { "mutable " } else { "" }, it.name, printer.ty(it.ty));
    let fields: Vec<String> = all.iter().map(field).collect();
    match fields.join(" ") {
        line if line.len() < WIDTH - 12 => format!("{{ {line} }}"),
        _ => format!("{{\n{}\n}}", indent(&fields.join("\n"))),
    }
}

fn constructor(types: &Types, printer: &mut Printer, constructor: &Constructor) -> String {
    // A constructor with a result type has variables of its own.
    let mut own = Printer::new(types, &constructor.all_types());
    let arguments = |printer: &mut Printer| match constructor.inline_record.as_ref().map(|it| &it.definition) {
        Some(Definition::Record(all)) => fields(printer, all),
        _ => constructor.arguments.iter().map(|&ty| printer.atom(ty)).collect::<Vec<_>>().join(" * "),
    };
    let name = if constructor.name == "::" { "(::)" } else { constructor.name.as_str() };
    match (constructor.generalized, constructor.arguments.is_empty()) {
        (false, true) => name.to_owned(),
        (false, false) => format!("{name} of {}", arguments(printer)),
        (true, true) => format!("{name} : {}", own.ty(constructor.result)),
        (true, false) => format!("{name} : {} -> {}", arguments(&mut own), own.ty(constructor.result)),
    }
}
