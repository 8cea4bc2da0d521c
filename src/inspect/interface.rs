//! A module's signature, with a namespace's members written out in place of their aliases.

use std::fmt::Write;

use crate::actions::Build;
use crate::plan::{Form, UnitId};

pub fn show(build: &Build, modules: &[UnitId]) -> String {
    modules.iter().map(|&module| declaration(build, module)).collect()
}

fn declaration(build: &Build, unit: UnitId) -> String {
    let planned = &build.plan()[unit];
    let body = match planned.form {
        Form::Namespace if build.order(unit.target).members(unit).is_empty() => show(build, &planned.members),
        Form::Namespace => show(build, build.order(unit.target).members(unit)),
        _ => pannier_typing::print_interface(&build.interface(unit), &build.imports(unit)),
    };
    // The interface of a functor or a recursive pack has the module as its one item.
    if planned.pack().is_some_and(|pack| pack.recursive && !pack.is_recursive_member || !pack.parameters.is_empty()) {
        return format!("{}\n", body.trim_end());
    }
    let mut text = format!("module {} : sig\n", planned.path.name());
    for line in body.lines() {
        let _ = writeln!(text, "{}", format!("  {line}").trim_end());
    }
    text + "end\n"
}
