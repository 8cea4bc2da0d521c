//! The linker's names for code, static blocks and slots.

use std::fmt::{self, Write};

use pannier_base::{ItemKey, Name, Namespace, UnitPath};
use serde::{Deserialize, Serialize};

/// `Lib.A$f.loop`: a unit, then a path within it. The runtime's symbols have no unit.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Symbol(Name);

impl Symbol {
    /// A symbol that the runtime defines, such as `caml_exn_Not_found`.
    pub fn runtime(name: &str) -> Self {
        Self(Name::from(name))
    }

    /// The function that initialises a unit. Every unit has one.
    pub fn initialiser(unit: UnitPath) -> Self {
        Self(Name::from(&format!("{}$$init", unit.as_str())))
    }

    pub fn in_unit(unit: UnitPath, name: &str) -> Self {
        Self::escaped(format!("{}$", unit.as_str()), name)
    }

    /// Where importers find an item of which the summary does not give the value.
    pub fn item_slot(unit: UnitPath, item: ItemKey) -> Self {
        // No name starts with a digit, so no function has this symbol.
        let kind = match item.namespace {
            Namespace::Constructor => "0exception",
            Namespace::Module => "0module",
            Namespace::Class => "0class",
            _ => "0val",
        };
        Self::in_unit(unit, kind).child(&item.name)
    }

    pub fn child(self, name: &str) -> Self {
        Self::escaped(format!("{}.", self.0), name)
    }

    /// This symbol with a number that tells it from others of the same name.
    pub fn numbered(self, number: u32) -> Self {
        Self(Name::from(&format!("{}~{number}", self.0)))
    }

    /// Linkers give `@` a meaning, and `$`, `.` and `~` have one here, so operators are spelled in hexadecimal.
    fn escaped(mut text: String, name: &str) -> Self {
        for byte in name.bytes() {
            if byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'\'') {
                text.push(byte.into());
            } else {
                let _ = write!(text, "%{byte:02x}");
            }
        }
        Self(Name::from(&text))
    }

    pub fn unit(self) -> Option<UnitPath> {
        self.0.split_once('$').map(|(unit, _)| UnitPath::new(unit))
    }

    pub fn as_str(self) -> &'static str {
        self.0.as_str()
    }
}

/// As a user would write it: `Lib.A.f.loop`.
impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((unit, path)) = self.0.split_once('$') else { return f.write_str(&self.0) };
        write!(f, "{}.", UnitPath::new(unit))?;
        let mut pieces = path.trim_start_matches('$').split('%');
        let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
        for (code, rest) in pieces.filter_map(|piece| piece.split_at_checked(2)) {
            bytes.extend(u8::from_str_radix(code, 16));
            bytes.extend(rest.bytes());
        }
        f.write_str(&String::from_utf8_lossy(&bytes))
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}
