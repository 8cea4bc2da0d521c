//! A whole unit: a section for each item of a static one, or the function that makes an instance.

use pannier_base::{Diagnostic, Name, Span};
use pannier_typing::tree::{Implementation, Item, Linkage, ModuleExpr, ModuleExprKind};

use super::module::{self, Module, Path};
use super::{Context, cases};
use crate::ir::{Exports, Initialiser, Op, Section, Statement, closed};
use crate::pack::{self, Conversion, PackUse};
use crate::{Options, Origin, Summaries};

pub struct Lowered {
    pub initialiser: Initialiser,
    /// For an instance unit or a pack.
    pub conversion: Option<Conversion>,
    pub pack_use: PackUse,
    pub scopes: Vec<closed::Scope>,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn unit(typed: &Implementation, origin: &Origin<'_>, options: &Options, summaries: &dyn Summaries) -> Lowered {
    let cx = &mut Context::new(typed, origin, *options, summaries);
    cx.ir.span = typed.module.span;
    cx.record_scope();
    let (path, mut sections) = (origin.printed_path(typed.unit), Vec::new());
    let (exports, conversion) = match typed.linkage {
        Linkage::Static => {
            let module = top_level(cx, &typed.module, path.as_deref(), &mut sections);
            let items = section(cx, "_".into(), &mut sections, |cx| {
                let members = cx.pack_members.map(|members| (pack::members_item(), members));
                let items = typed.exports.iter().enumerate().map(|(index, &key)| (key, module.field(cx, index)));
                items.chain(members).collect()
            });
            (Exports::Items(items), cx.pack.take().map(Conversion::of_static_pack))
        }
        Linkage::Instance => {
            let convert = |cx: &mut _| pack::convert(cx, path.as_deref());
            let (instantiator, conversion) = section(cx, typed.unit.name(), &mut sections, convert);
            (
                Exports::Instance { instantiator, fields: typed.exports.iter().map(|key| key.name).collect() },
                Some(conversion),
            )
        }
    };
    // After an error, the code may use variables that nothing binds.
    let failed = cx.diagnostics.iter().any(Diagnostic::is_fatal);
    let (sections, exports) = if failed { (Vec::new(), Exports::Items(Vec::new())) } else { (sections, exports) };
    let initialiser = Initialiser { sections, exports, supply: std::mem::take(&mut cx.ir.supply) };
    let pack_use =
        std::mem::take(&mut cx.pack_use).finish((typed.linkage == Linkage::Instance).then_some(&typed.module));
    let scopes = std::mem::take(&mut cx.entered);
    Lowered { initialiser, conversion, pack_use, scopes, diagnostics: std::mem::take(&mut cx.diagnostics) }
}

fn top_level<'t>(
    cx: &mut Context<'t>,
    module: &'t ModuleExpr,
    path: Path<'_>,
    sections: &mut Vec<Section>,
) -> Module<'t> {
    match &module.kind {
        ModuleExprKind::Structure(items, fields) => {
            for item in items {
                section(cx, item_name(cx, item), sections, |cx| module::item(cx, item, path));
            }
            module::structure(cx, fields)
        }
        ModuleExprKind::Coerce(inner, coercion) => {
            let inner = top_level(cx, inner, path, sections);
            section(cx, "_".into(), sections, |cx| module::coerce(cx, inner, coercion))
        }
        _ => section(cx, "_".into(), sections, |cx| module::evaluate(cx, module, path)),
    }
}

fn section<'t, R>(
    cx: &mut Context<'t>,
    name: Name,
    sections: &mut Vec<Section>,
    write: impl FnOnce(&mut Context<'t>) -> R,
) -> R {
    cx.item_start = cx.ir.supply.bound();
    let (own, result) = cx.detached(write);
    // What is hoisted gets slots, so that the functions which use it stay static.
    let hoisted: Vec<_> = cx.hoisted.iter().flat_map(|statement| statement.results.clone()).collect();
    let slots = hoisted.iter().map(|&var| Statement::new(&[], Op::Define("table".into(), var.into()), Span::default()));
    let statements = if hoisted.is_empty() { own } else { cx.hoisted.drain(..).chain(slots).chain(own).collect() };
    if !statements.is_empty() {
        sections.push(Section { name, statements });
    }
    result
}

fn item_name(cx: &Context<'_>, item: &Item) -> Name {
    let variable = match item {
        Item::Evaluate(_) | Item::Include(..) | Item::Open(..) => None,
        Item::Values(bindings) => bindings.bindings.iter().find_map(|binding| cases::name_of(&binding.pattern)),
        Item::Extension(variable) | Item::Rebind(variable, _) => Some(*variable),
        Item::Module(variable, _) => *variable,
        Item::RecursiveModules(modules) => modules.first().map(|module| module.variable),
        Item::Classes(classes) => classes.first().map(|class| class.variable),
    };
    variable.map_or_else(|| "_".into(), |variable| cx.name(variable))
}
