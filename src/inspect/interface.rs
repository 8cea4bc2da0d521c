//! A module's signature, with a namespace's members written out in place of their aliases.

use std::fmt::Write;

use crate::engine::Engine;
use crate::plan::{Form, UnitId};

pub fn show(engine: &Engine, modules: &[UnitId]) -> String {
    modules.iter().map(|&module| declaration(engine, module)).collect()
}

fn declaration(engine: &Engine, unit: UnitId) -> String {
    let planned = &engine.plan[unit];
    let body = match planned.form {
        Form::Namespace if engine.order.members(unit).is_empty() => show(engine, &planned.members),
        Form::Namespace => show(engine, engine.order.members(unit)),
        _ => pannier_typing::print_interface(&engine.interface(unit), &engine.imports(unit)),
    };
    // The interface of a functor or a recursive pack has the module as its one item.
    if planned.pack().is_some_and(|pack| pack.is_instantiated() && !pack.is_recursive_member) {
        return format!("{}\n", body.trim_end());
    }
    let mut text = format!("module {} : sig\n", planned.path.name());
    for line in body.lines() {
        let _ = writeln!(text, "{}", format!("  {line}").trim_end());
    }
    text + "end\n"
}
