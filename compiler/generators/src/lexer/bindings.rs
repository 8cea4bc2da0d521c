//! Decides the type of each `as` variable of a clause, and how its two ends are found.

use std::collections::BTreeSet;

use pannier_base::{Name, deep};
use pannier_syntax::ast::Ident;

use super::regex::{Form, RegexId, Regexes};

/// How one end of a variable's text is found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Offset {
    /// This many bytes after the start of the lexeme.
    AfterStart(usize),
    /// This many bytes before its end.
    BeforeEnd(usize),
    /// The automaton records it under this tag.
    Tagged(usize),
}

pub struct Variable {
    pub name: Ident,
    pub is_char: bool,
    /// Some choice binds it on one side and not on another.
    pub is_optional: bool,
    pub start: Offset,
    /// Nothing for a character.
    pub end: Option<Offset>,
}

/// How many bytes lie before and after a subexpression in every match, where that is fixed.
type Margins = (Option<usize>, Option<usize>);

struct Occurrence {
    name: Ident,
    length: Option<usize>,
    margins: Margins,
}

pub fn variables(regexes: &Regexes, regex: RegexId) -> Vec<Variable> {
    let mut walk = Walk { regexes, occurrences: Vec::new(), enclosing: Vec::new(), optional: BTreeSet::new() };
    walk.visit(regex, (Some(0), Some(0)));
    walk.occurrences.sort_by_key(|it| it.name.name);
    let groups = walk.occurrences.chunk_by(|a, b| a.name.name == b.name.name).enumerate();
    let variable = |(index, all): (usize, &[Occurrence])| {
        let Occurrence { name, length, margins } = all[0];
        let (before, after) = if all.len() == 1 { margins } else { (None, None) };
        let across = |margin: Option<usize>| Some(margin? + length?);
        let start = before.map(Offset::AfterStart).or(across(after).map(Offset::BeforeEnd));
        let end = after.map(Offset::BeforeEnd).or(across(before).map(Offset::AfterStart));
        let is_char = all.iter().all(|it| it.length == Some(1));
        Variable {
            name,
            is_char,
            is_optional: walk.optional.contains(&name.name),
            start: start.unwrap_or(Offset::Tagged(2 * index)),
            end: (!is_char).then_some(end.unwrap_or(Offset::Tagged(2 * index + 1))),
        }
    };
    groups.map(variable).collect()
}

struct Walk<'r> {
    regexes: &'r Regexes,
    occurrences: Vec<Occurrence>,
    /// A binding inside another of the same name is ignored.
    enclosing: Vec<Name>,
    optional: BTreeSet<Name>,
}

impl Walk<'_> {
    /// Notes the bindings in `regex`, and returns their names.
    fn visit(&mut self, regex: RegexId, margins: Margins) -> BTreeSet<Name> {
        let regex = &self.regexes[regex];
        deep(|| match &regex.form {
            Form::Repeat(inner) if regex.binds => self.visit(*inner, (None, None)),
            Form::Choice(sides) if regex.binds => {
                let sides: Vec<_> = sides.iter().map(|side| self.visit(*side, (None, None))).collect();
                self.optional.extend(sides.windows(2).flat_map(|pair| &pair[0] ^ &pair[1]));
                sides.into_iter().flatten().collect()
            }
            Form::Sequence(parts) if regex.binds => self.sequence(parts, margins),
            &Form::Bind(inner, name) if self.enclosing.contains(&name.name) => self.visit(inner, margins),
            &Form::Bind(inner, name) => {
                self.occurrences.push(Occurrence { name, length: regex.length, margins });
                self.enclosing.push(name.name);
                let mut names = self.visit(inner, margins);
                names.extend(self.enclosing.pop());
                names
            }
            _ => BTreeSet::new(),
        })
    }

    fn sequence(&mut self, parts: &[RegexId], (before, after): Margins) -> BTreeSet<Name> {
        let pass = |margin: &mut Option<usize>, part: &RegexId| {
            let beyond = margin.zip(self.regexes[*part].length).map(|(margin, length)| margin + length);
            Some(std::mem::replace(margin, beyond))
        };
        let befores: Vec<_> = parts.iter().scan(before, pass).collect();
        let afters: Vec<_> = parts.iter().rev().scan(after, pass).collect();
        let margins = befores.into_iter().zip(afters.into_iter().rev());
        parts.iter().zip(margins).flat_map(|(part, margins)| self.visit(*part, margins)).collect()
    }
}
