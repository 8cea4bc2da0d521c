//! Classes and class types as OCaml text.

use pannier_base::Name;

use crate::declaration::ClassDeclaration;
use crate::types::{Printer, Types};

/// `class name : ...` or `class type name = ...`, on one line.
pub fn print(types: &Types, printer: &mut Printer, name: Name, class: &ClassDeclaration, is_type: bool) -> String {
    let flag = |set, word: &'static str| if set { word } else { "" };
    let mut text = format!("class {}{}", flag(is_type, "type "), flag(class.is_virtual, "virtual "));
    let mut constraints = Vec::new();
    if !class.parameters.is_empty() {
        let names: Vec<String> = class.parameters.iter().map(|&parameter| printer.name(parameter)).collect();
        text += &format!("[{}] ", names.join(", "));
        constraints.extend(names.into_iter().zip(&class.parameters).filter(|(_, ty)| !types.is_variable(**ty)));
    }
    text += &format!("{name} {} ", if is_type { "=" } else { ":" });
    for &(label, ty) in &class.arguments {
        text += &format!("{} -> ", printer.argument(label, ty));
    }
    text += "object";
    let body = &class.body;
    let self_type = types.expand(body.self_type);
    if body.variables.iter().chain(&body.methods).any(|member| types.contains(member.ty, self_type)) {
        text += &format!(" ({})", printer.abbreviate(self_type));
    }
    for (name, &ty) in constraints {
        text += &format!(" constraint {name} = {}", printer.ty(ty));
        printer.abbreviate(ty);
    }
    for (keyword, members) in [("val", &body.variables), ("method", &body.methods)] {
        for it in members {
            let flags = [flag(it.mutable, "mutable "), flag(it.private, "private "), flag(it.is_virtual, "virtual ")];
            text += &format!(" {keyword} {}{} : {}", flags.concat(), it.name, printer.ty(it.ty));
        }
    }
    text + " end"
}
