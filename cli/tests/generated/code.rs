//! Source text that remembers enough of its structure to be made smaller.

use std::fmt;

use crate::types::Type;

#[derive(Clone)]
pub enum Code {
    Text(String),
    Sequence(Vec<Code>),
    Expression(Type, Vec<Code>),
    /// A definition, a case or a statement, which may turn out not to be needed.
    Optional(Vec<Code>),
}

/// `template`, with `holes` in place of its `$` signs.
pub fn spliced(template: &str, holes: impl IntoIterator<Item = Code>) -> Vec<Code> {
    let mut holes = holes.into_iter();
    template.split('$').flat_map(|text| [Some(Code::Text(text.into())), holes.next()]).flatten().collect()
}

impl Code {
    pub fn expression(of: &Type, template: &str, holes: impl IntoIterator<Item = Code>) -> Self {
        Self::Expression(of.clone(), spliced(template, holes))
    }

    pub fn optional(template: &str, holes: impl IntoIterator<Item = Code>) -> Self {
        Self::Optional(spliced(template, holes))
    }

    fn parts(&self) -> &[Code] {
        match self {
            Self::Text(_) => &[],
            Self::Sequence(parts) | Self::Expression(_, parts) | Self::Optional(parts) => parts,
        }
    }

    /// The part that a list of indices leads to.
    pub fn at(&mut self, path: &[usize]) -> &mut Code {
        match (self, path) {
            (Self::Sequence(parts) | Self::Expression(_, parts) | Self::Optional(parts), [first, rest @ ..]) => {
                parts[*first].at(rest)
            }
            (code, _) => code,
        }
    }

    pub fn part_count(&self) -> usize {
        self.parts().len()
    }

    /// Shorter code to try in this place, the boldest first. It may name variables that are not bound there.
    pub fn simplifications(&self) -> Vec<Code> {
        let mut simpler = Vec::new();
        match self {
            Self::Optional(_) => simpler.push(Self::Text(String::new())),
            Self::Expression(of, parts) => {
                simpler.push(Self::Text(of.zero()));
                parts.iter().for_each(|part| part.outermost_of(of, &mut simpler));
            }
            Self::Text(_) | Self::Sequence(_) => {}
        }
        let length = self.to_string().len();
        simpler.retain(|code| code.to_string().len() < length);
        simpler
    }

    fn outermost_of(&self, wanted: &Type, found: &mut Vec<Code>) {
        match self {
            Self::Expression(of, _) if of == wanted => found.push(self.clone()),
            _ => self.parts().iter().for_each(|part| part.outermost_of(wanted, found)),
        }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            _ => self.parts().iter().try_for_each(|part| part.fmt(f)),
        }
    }
}

/// Makes `code` smaller for as long as it `still_fails`. Later parts go first, since they use the earlier ones.
pub fn shrink(code: &mut Code, still_fails: &mut impl FnMut(&Code) -> bool) {
    while shrink_at(code, &mut Vec::new(), still_fails) {}
}

fn shrink_at(code: &mut Code, path: &mut Vec<usize>, still_fails: &mut impl FnMut(&Code) -> bool) -> bool {
    for simpler in code.at(path).simplifications() {
        let original = std::mem::replace(code.at(path), simpler);
        if still_fails(code) {
            shrink_at(code, path, still_fails);
            return true;
        }
        *code.at(path) = original;
    }
    let mut shrank = false;
    for index in (0..code.at(path).part_count()).rev() {
        path.push(index);
        shrank |= shrink_at(code, path, still_fails);
        path.pop();
    }
    shrank
}
