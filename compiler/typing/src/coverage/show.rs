//! Prints an example as a pattern that could be pasted into the match.

use pannier_base::deep;

use crate::index::qualifier;
use crate::tree::{Constant, Pattern, PatternKind};
use crate::types::{Path, Types};

pub(super) fn show(pattern: &Pattern) -> String {
    let mut text = Text::default();
    text.pattern(pattern);
    text.0
}

/// With each constructor and record after the module that has it.
pub(super) fn as_source(types: &Types, pattern: &Pattern) -> String {
    let mut text = Text(String::new(), Some(types));
    text.pattern(pattern);
    text.0
}

#[derive(Default)]
struct Text<'t>(String, Option<&'t Types<'t>>);

fn is_cons(pattern: &Pattern) -> bool {
    matches!(&pattern.kind, PatternKind::Construct(used, parts) if used.constructor.name == "::" && parts.len() == 2)
}

impl Text<'_> {
    fn qualify(&mut self, owner: Path) {
        self.0.extend(self.1.map(|types| qualifier(types, owner)));
    }

    fn list(&mut self, [open, separator, close]: [&str; 3], patterns: &[Pattern]) {
        self.0 += open;
        for (index, pattern) in patterns.iter().enumerate() {
            self.0 += if index == 0 { "" } else { separator };
            self.pattern(pattern);
        }
        self.0 += close;
    }

    fn parenthesised_if(&mut self, needed: bool, pattern: &Pattern) {
        self.list(if needed { ["(", "", ")"] } else { [""; 3] }, std::slice::from_ref(pattern));
    }

    fn argument(&mut self, pattern: &Pattern) {
        let applied = match &pattern.kind {
            PatternKind::Construct(_, arguments) => !arguments.is_empty(),
            PatternKind::Variant(_, argument) => argument.is_some(),
            kind => matches!(kind, PatternKind::Lazy(_)),
        };
        self.0 += " ";
        self.parenthesised_if(applied, pattern);
    }

    fn pattern(&mut self, pattern: &Pattern) {
        deep(|| match &pattern.kind {
            PatternKind::Any | PatternKind::Variable(_) => self.0 += "_",
            PatternKind::Alias(inner, _) => self.pattern(inner),
            PatternKind::Constant(constant) => self.0 += &show_constant(constant),
            PatternKind::Range(low, high) => {
                self.0 += &format!("{}..{}", quoted(&[*low], '\''), quoted(&[*high], '\''))
            }
            PatternKind::Tuple(parts) => self.list(["(", ", ", ")"], parts),
            PatternKind::Or(sides) => self.list(["(", "|", ")"], sides),
            PatternKind::Array(elements) => self.list(["[| ", " ; ", " |]"], elements),
            PatternKind::Construct(_, parts) if is_cons(pattern) => {
                self.parenthesised_if(is_cons(&parts[0]), &parts[0]);
                self.0 += "::";
                self.pattern(&parts[1]);
            }
            PatternKind::Construct(used, arguments) => {
                self.qualify(used.constructor.owner);
                self.0 += &used.constructor.name;
                match &arguments[..] {
                    [] => {}
                    [argument] => self.argument(argument),
                    _ => self.list([" (", ", ", ")"], arguments),
                }
            }
            PatternKind::Variant(name, argument) => {
                self.0 += &format!("`{name}");
                argument.iter().for_each(|argument| self.argument(argument));
            }
            PatternKind::Lazy(inner) => {
                self.0 += "lazy";
                self.argument(inner);
            }
            PatternKind::Record(fields) => {
                let shown: Vec<_> = fields.iter().filter(|field| !matches!(field.1.kind, PatternKind::Any)).collect();
                for (index, (label, field)) in shown.iter().enumerate() {
                    self.0 += if index == 0 { "{" } else { "; " };
                    self.qualify(label.owner);
                    self.0 += &format!("{}=", label.name);
                    self.pattern(field);
                }
                self.0 += match shown.first() {
                    None => "_",
                    Some((label, _)) if label.count as usize > shown.len() => "; _ }",
                    Some(_) => "}",
                };
            }
        });
    }
}

fn show_constant(constant: &Constant) -> String {
    match constant {
        Constant::Int(value) => value.to_string(),
        Constant::Int32(value) => format!("{value}l"),
        Constant::Int64(value) => format!("{value}L"),
        Constant::Nativeint(value) => format!("{value}n"),
        Constant::Float(value) if value.fract() == 0.0 => format!("{value}."),
        Constant::Float(value) => value.to_string(),
        Constant::Char(byte) => quoted(&[*byte], '\''),
        Constant::String(text) => quoted(text, '"'),
    }
}

fn quoted(bytes: &[u8], quote: char) -> String {
    let escape = |&byte: &u8| match char::from(byte) {
        '\n' | '\t' | '\r' | '\\' => byte.escape_ascii().to_string(),
        same if same == quote => format!("\\{quote}"),
        plain @ ' '..='~' => plain.to_string(),
        _ => format!("\\{byte:03}"),
    };
    format!("{quote}{}{quote}", bytes.iter().map(escape).collect::<String>())
}
