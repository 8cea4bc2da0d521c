//! Source text for an editor to insert: the patterns of a type, and definitions that a signature asks for.

use pannier_base::deep;

use crate::declaration::{Constructor, Definition};
use crate::interface::{print_item, value_name};
use crate::signature::{Grouping, Item, ItemKind, ModuleType};
use crate::types::{ArgumentLabel, Kind, Path, PathKind, Type, Types};

/// The body of a case or a function that the user has yet to write.
pub const UNWRITTEN: &str = "failwith \"TODO\"";

/// What must stand before a constructor or a field of a type, such as `Unix.`.
pub(crate) fn qualifier(types: &Types, owner: Path) -> String {
    let PathKind::Dot(module, _) = types.paths.kind(owner) else { return String::new() };
    let shown = types.paths.show(module);
    // No pattern can name an application, but the type at hand is enough to find its constructors.
    if shown == "Stdlib" || shown.contains('(') { String::new() } else { shown + "." }
}

fn wildcards(count: usize) -> String {
    format!("({})", vec!["_"; count].join(", "))
}

/// A pattern for each form that the values of a type take, or none if the type does not say.
pub(super) fn forms(types: &Types, ty: Type) -> Vec<String> {
    let ty = types.expand(ty);
    match types.kind(ty) {
        Kind::Tuple(parts) => vec![wildcards(parts.len())],
        Kind::Variant(row) => {
            let tag = |&(name, tag): &(_, Type)| match types.kind(tag) {
                Kind::Present(argument) => Some((name, argument.is_some())),
                Kind::Possible(it) => Some((name, !it.constant)),
                _ => None,
            };
            let row = types.whole_row(&row);
            let tags = row.tags.iter().filter_map(tag);
            tags.map(|(name, has_argument)| format!("`{name}{}", if has_argument { " _" } else { "" })).collect()
        }
        Kind::Named(path, _) => match types.declaration(path).as_ref().map(|it| &it.definition) {
            Some(Definition::Variant(all)) => {
                let possible = all.iter().filter(|it| may_build(types, it, ty));
                possible.map(|it| constructor(&qualifier(types, path), it)).collect()
            }
            Some(Definition::Record(all)) => {
                let fields: Vec<&str> = all.iter().map(|it| it.name.as_str()).collect();
                vec![format!("{{ {}{} }}", qualifier(types, path), fields.join("; "))]
            }
            _ => Vec::new(),
        },
        _ => Vec::new(),
    }
}

/// Whether a constructor of a GADT can give a value of this type.
pub(super) fn may_build(types: &Types, constructor: &Constructor, ty: Type) -> bool {
    let equations = types.equation_count();
    let refines = || types.could_refine(types.instance(constructor.result), types.instance(ty), types.level());
    let is_possible = !constructor.generalized || types.probe(refines);
    types.take_equations(equations);
    is_possible
}

fn constructor(qualifier: &str, constructor: &Constructor) -> String {
    match (constructor.name.as_str(), constructor.arguments.len()) {
        ("::", 2) => "_ :: _".to_owned(),
        ("[]", 0) => "[]".to_owned(),
        (name, 0) => format!("{qualifier}{name}"),
        (name, 1) => format!("{qualifier}{name} _"),
        (name, count) => format!("{qualifier}{name} {}", wildcards(count)),
    }
}

/// A definition that a structure could give for an item of a signature. Only classes have none.
pub(super) fn definition(types: &Types, item: &Item) -> Option<String> {
    match &item.kind {
        _ if item.grouping == Grouping::Implied => None,
        ItemKind::Value(value) if value.primitive.is_none() => {
            let parameter = |label| match label {
                ArgumentLabel::None => "_ ".to_owned(),
                ArgumentLabel::Named(name) => format!("~{name}:_ "),
                ArgumentLabel::Optional(name) => format!("?{name}:_ "),
            };
            let parameters: String = types.arrows(value.ty).0.into_iter().map(|it| parameter(it.label)).collect();
            // Unlike a call, an assertion leaves the type polymorphic.
            let body = match parameters.is_empty() {
                true => "assert false".to_owned(),
                false => format!("fun {parameters}-> {UNWRITTEN}"),
            };
            Some(format!("let {} : {} = {body}", value_name(item.name), types.show(value.ty)))
        }
        ItemKind::Module(module) if !matches!(module.ty, ModuleType::Alias(_)) => {
            let ModuleType::Signature(signature) = types.expand_module_type(&module.ty) else {
                return Some(format!("module {} = struct end", item.name));
            };
            let items = signature.items.iter().filter_map(|item| deep(|| definition(types, item)));
            let body: String = items.map(|item| format!("  {}\n", item.replace('\n', "\n  "))).collect();
            Some(format!("module {} = struct\n{body}end", item.name))
        }
        ItemKind::Class(_) => None,
        _ => Some(print_item(types, item)),
    }
}
