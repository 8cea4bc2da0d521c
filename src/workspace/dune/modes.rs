//! The `modes` field.

use pannier_base::{Diagnostic, Name};

use super::sexp::Sexp;
use super::stanza::Fields;
use crate::workspace::{Want, Word};

/// How the `modes` of a library or a program divide between back ends.
pub struct Modes {
    pub is_native: bool,
    /// The other back ends that it names.
    pub others: Vec<Word>,
    /// A kind of native output that pannier does not make.
    pub unsupported: Option<Diagnostic>,
}

impl Modes {
    pub fn of(fields: &Fields) -> Self {
        let mut modes = Self { is_native: !fields.has("modes"), others: Vec::new(), unsupported: None };
        for mode in fields.items("modes") {
            let other = |name: &str| Word { text: name.into(), span: mode.span };
            let words = mode.list().unwrap_or(std::slice::from_ref(mode));
            match words.iter().rev().find_map(Sexp::keyword).unwrap_or_default() {
                "js" => modes.others.push(other("js_of_ocaml")),
                "wasm" => modes.others.push(other("wasm_of_ocaml")),
                "melange" => modes.others.push(other("Melange")),
                kind @ ("object" | "shared_object" | "plugin" | "c") => {
                    modes.unsupported =
                        Some(mode.error(format!("The mode {kind} is unsupported. pannier links only executables.")));
                }
                _ => modes.is_native = true,
            }
        }
        modes
    }

    /// A test of this name, for each of the other back ends.
    pub fn not_run(&self, test: Name) -> impl Iterator<Item = Want> {
        self.others.iter().map(move |&Word { text: tool, span }| {
            Want::NotRun(Word { text: format!("{test} ({tool})").into(), span }, format!("It needs {tool}."))
        })
    }
}
