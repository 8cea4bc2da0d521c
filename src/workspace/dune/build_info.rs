//! The module that tells a program its version and its libraries' versions, for `dune-build-info`.

use std::fmt::Write;

use pannier_base::{Diagnostic, Name};

use super::definitions::{Definition, Id};
use super::stanza::Fields;
use super::targets::Draft;
use super::{Reader, Result};
use crate::workspace::preprocess::quoted;
use crate::workspace::{Source, script_name};

impl Definition {
    /// If it is the library with that module, the fields that name it.
    pub fn build_info(&self) -> Option<Fields> {
        let support = Fields::unchecked(self.fields.span, self.fields.items("special_builtin_support"));
        support.get("build_info").map(|fields| Fields::unchecked(support.span, fields))
    }
}

impl Reader<'_> {
    /// Gives the library that module, as `program` has it.
    pub fn add_build_info(&self, draft: &mut Draft, fields: &Fields, program: Id) -> Result<()> {
        let mut text = format!("let version = {}\nlet statically_linked_libraries = [\n", self.version(program)?);
        for id in self.reach(program)?.into_iter().filter(|&id| !self[id].is_program()) {
            let name = self[id].public_name.unwrap_or(self[id].name.text);
            let _ = writeln!(text, "  ({}, {});", quoted(&name), self.version(id)?);
        }
        let name = fields.required("data_module")?.word()?;
        let missing = || Diagnostic::error(name.span, format!("This library has no module {}.", name.text));
        let module = draft.group.members_mut().get_mut(&script_name(&name.text)).ok_or_else(missing)?;
        let path = format!("<{}>/{}.ml", self[program].place(), name.text);
        module.implementation = Some(Source::in_memory(path, text + "]\n"));
        Ok(())
    }

    /// That of its package, as an OCaml option.
    fn version(&self, id: Id) -> Result<String> {
        let project = &self.folder_of(id).project;
        let own = |package: Name| project.packages.get(&package).copied().flatten();
        let version = self.package_of(id)?.and_then(own);
        Ok(version.map_or("None".to_owned(), |version| format!("Some {}", quoted(&version))))
    }
}
