//! Families of packs. A library's pack is closure-converted over the instances of other packs that it uses, its
//! *relatives*. It exports two functions: one from its parameters and relatives to its members, and the ordinary functor,
//! which makes new relatives and calls the first. An instance that a manifest asks for calls the first directly.
//!
//! Members call the functions of a relative directly, so a pack's own code must be given relatives that run their own
//! code too. A static instance may run a specialised copy, and whatever is made from one is therefore copied as well.

use pannier_base::{ItemKey, Namespace, UnitPath};
use pannier_typing::tree::{Access, Instance};

use crate::ir::{Atom, Call, Inline, Op, Repr};
use crate::lower::{Context, call, module};

/// The item of a pack's unit that takes its parameters and then its relatives. No source can name it.
pub fn members_item() -> ItemKey {
    ItemKey { namespace: Namespace::Module, name: "members#".into() }
}

pub fn apply_to_relatives<'t>(cx: &mut Context<'t>, instance: &'t Instance) -> Atom {
    let (unit, is_static) = (cx.typed.unit, cx.origin.packs.is_empty());
    let given = instance.arguments.iter().map(Option::as_ref).chain(instance.relatives.iter().map(|it| Some(&it.1)));
    let arguments: Vec<Atom> = given.map(|it| it.map_or(Atom::UNIT, |it| module::block(cx, it, None))).collect();
    let relatives: Vec<UnitPath> = instance.relatives.iter().map(|it| it.0).collect();
    // Nothing binds such an instance to the pack's own code, so the optimiser decides, as for any functor.
    let is_free = is_static && relatives.is_empty();
    cx.application = Some((instance.spelling.clone(), relatives));
    let key =
        if is_free { ItemKey { namespace: Namespace::Module, name: instance.pack.name() } } else { members_item() };
    let function = cx.access(&Access::Item(instance.pack, key));
    let inline = if is_free || cx.origin.is_exact(unit) { Inline::Default } else { Inline::Always };
    let call = Call { inline, ..call::last_call(cx, function, &arguments) };
    cx.ir.bind(Repr::Value, Op::Call(call))
}
