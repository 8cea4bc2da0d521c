//! `__LOC__` and its family.

use pannier_base::Extent;

use crate::ir::Atom;
use crate::lower::Context;

#[derive(Clone, Copy)]
pub enum Location {
    Text,
    File,
    Line,
    Position,
    Module,
    Function,
}

impl Location {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "LOC" => Self::Text,
            "FILE" => Self::File,
            "LINE" => Self::Line,
            "POS" => Self::Position,
            "MODULE" => Self::Module,
            "FUNCTION" => Self::Function,
            _ => return None,
        })
    }

    /// Describes the current place. Both columns count from the start of its first line.
    pub fn value(self, cx: &mut Context<'_>) -> Atom {
        let Extent { file, line, column: first, end_offset: last, .. } = cx.origin.lines.extent(cx.ir.span);
        let text = match self {
            Self::Line => return Atom::Int(line.into()),
            Self::Position => {
                let file = cx.ir.string(file.as_bytes());
                return cx
                    .ir
                    .block(0, &[file, Atom::Int(line.into()), Atom::Int(first.into()), Atom::Int(last.into())]);
            }
            Self::Text => format!("File \"{file}\", line {line}, characters {first}-{last}"),
            Self::File => file.to_string(),
            Self::Module => cx.origin.spelling.map_or(cx.typed.unit.name(), |it| it.name).to_string(),
            Self::Function => cx.scope_name(),
        };
        cx.ir.string(text.as_bytes())
    }
}
