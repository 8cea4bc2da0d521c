//! The least that a pack needs of each parameter, found from what checking its members read.

use std::fmt::Write;

use pannier_base::{ItemKey, Name, Namespace};
use pannier_syntax::ast::{Representation, SignatureItem, SignatureItemKind, TypeDeclaration};
use pannier_typing::{Query, print_interface};
use rustc_hash::FxHashSet;

use crate::actions::Build;
use crate::engine::Failure;
use crate::plan::UnitId;
use crate::stages::{self, Input, Part};

pub fn show(build: &Build, packs: &[UnitId]) -> Result<String, Failure> {
    let mut text = String::new();
    for &pack in packs {
        for &parameter in build.plan()[pack].pack().iter().flat_map(|pack| &pack.parameters).flatten() {
            let _ = writeln!(text, "(* A parameter of {} *)", build.plan()[pack].path);
            text += &signature(build, pack, parameter)?;
        }
    }
    Ok(text)
}

/// The parameter's items as its `.mli` spells them, with those that nothing needs in comments.
fn signature(build: &Build, pack: UnitId, parameter: UnitId) -> Result<String, Failure> {
    let plan = build.plan();
    let Some(source) = plan[parameter].interface() else { return Ok(String::new()) };
    let input = match source.declaration() {
        Some(_) => Input::of_text(print_interface(&build.interface(parameter), &build.imports(parameter)).as_bytes()),
        None => build.input(source)?,
    };
    let (tree, bytes) = (stages::parse(source.path, &input, Part::Interface, &plan[parameter].flags)?, input.text);
    let spelling =
        |item: &SignatureItem| String::from_utf8_lossy(&bytes[item.span.start as usize..item.span.end as usize]);

    // The pack's own check reads each parameter whole, to state the functor's type.
    let readers = plan.units(pack.target).filter(|&unit| plan.ancestors(unit).skip(1).any(|ancestor| ancestor == pack));
    let queries: FxHashSet<Query> = readers.flat_map(|reader| build.queries(reader, parameter)).collect();
    let mut words = FxHashSet::default();
    if let Some(result) = plan[pack].interface() {
        words.extend(words_of(&String::from_utf8_lossy(&build.text(result)?)));
    }
    // An item can name only those before it, so one pass from the end finds what the needed ones depend on.
    let mut lines = Vec::new();
    for item in tree.signature().iter().rev().filter(|item| !matches!(item.kind, SignatureItemKind::Attribute(_))) {
        let is_wanted = |key: &ItemKey| {
            queries.contains(&Query::Item(*key)) || (key.namespace != Namespace::Value && words.contains(&key.name))
        };
        let text = spelling(item);
        if queries.contains(&Query::Whole) || declared(item).is_none_or(|keys| keys.iter().any(is_wanted)) {
            words.extend(words_of(&text));
            lines.push(format!("  {}\n", text.replace('\n', "\n  ")));
        } else {
            lines.push(format!("  (* unused: {} *)\n", text.replace('\n', "\n  ")));
        }
    }
    lines.reverse();
    Ok(format!("module {} : sig\n{}end\n", plan[parameter].path.name(), lines.concat()))
}

fn words_of(text: &str) -> impl Iterator<Item = Name> {
    text.split(|letter: char| !(letter.is_alphanumeric() || matches!(letter, '_' | '\''))).map(Name::from)
}

/// The names that an item declares, or nothing for one that is always kept, such as an `include`.
fn declared(item: &SignatureItem) -> Option<Vec<ItemKey>> {
    let key = |namespace, name| ItemKey { namespace, name };
    let of_type = |declaration: &TypeDeclaration| {
        let mut keys = match &declaration.representation {
            Representation::Variant(cases) => {
                cases.iter().map(|case| key(Namespace::Constructor, case.name.name)).collect()
            }
            Representation::Record(fields) => {
                fields.iter().map(|field| key(Namespace::Label, field.name.name)).collect()
            }
            Representation::Abstract | Representation::Extensible => Vec::new(),
        };
        keys.push(key(Namespace::Type, declaration.name.name));
        keys
    };
    Some(match &item.kind {
        SignatureItemKind::Value(value) => vec![key(Namespace::Value, value.name.name)],
        SignatureItemKind::Types(types) => types.declarations.iter().flat_map(of_type).collect(),
        SignatureItemKind::Exception(exception) => vec![key(Namespace::Constructor, exception.constructor.name.name)],
        SignatureItemKind::Module(module) => vec![key(Namespace::Module, module.name.name?)],
        SignatureItemKind::ModuleType(declaration) => vec![key(Namespace::ModuleType, declaration.name.name)],
        _ => return None,
    })
}
