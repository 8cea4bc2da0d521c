//! Reads an `.mll` file.

use pannier_base::{Diagnostic, Name, SourcePath, Span, deep};
use pannier_syntax::ast::{Constant, Ident};
use rustc_hash::FxHashMap;

use super::regex::{END_OF_INPUT, Form, RegexId, Regexes, Symbols};
use crate::Result;
use crate::reader::{Comments, Reader};

/// The most nodes in the expressions of one rule, with names written out.
const MAX_RULE_SIZE: usize = 1 << 20;

const MAX_NESTING: usize = 10_000;

const KEYWORDS: [&str; 7] = ["and", "as", "let", "parse", "refill", "rule", "shortest"];

pub struct Definition {
    pub header: Option<Span>,
    pub refill: Option<Span>,
    pub rules: Vec<Rule>,
    pub trailer: Option<Span>,
    pub regexes: Regexes,
}

pub struct Rule {
    pub name: Ident,
    pub parameters: Vec<Ident>,
    pub shortest: bool,
    pub clauses: Vec<Clause>,
}

pub struct Clause {
    pub regex: RegexId,
    pub action: Span,
}

pub fn parse(file: SourcePath, source: &[u8]) -> Result<Definition> {
    let reader = Reader::new(file, source, Comments::OCaml)?;
    Parser { reader, regexes: Regexes::default(), named: FxHashMap::default(), depth: 0 }.definition()
}

struct Parser<'s> {
    reader: Reader<'s>,
    regexes: Regexes,
    named: FxHashMap<Name, RegexId>,
    depth: usize,
}

impl Parser<'_> {
    fn definition(mut self) -> Result<Definition> {
        let header = self.optional_code()?;
        while self.reader.eat("let")? {
            let name = self.name()?.name;
            self.reader.expect("=")?;
            let regex = self.regex()?;
            self.named.insert(name, regex);
        }
        let refill = if self.reader.eat("refill")? { Some(self.code()?) } else { None };
        self.reader.expect("rule")?;
        let mut rules = vec![self.rule()?];
        while self.reader.eat("and")? {
            rules.push(self.rule()?);
        }
        let trailer = self.optional_code()?;
        if !self.reader.rest().is_empty() {
            return Err(self.reader.expected("'|', 'and' or the end of the file"));
        }
        Ok(Definition { header, refill, rules, trailer, regexes: self.regexes })
    }

    fn code(&mut self) -> Result<Span> {
        Ok(self.reader.code("{", "}")?.span)
    }

    fn optional_code(&mut self) -> Result<Option<Span>> {
        self.reader.at("{").then(|| self.code()).transpose()
    }

    fn at_name(&self) -> bool {
        !self.reader.word().is_empty() && !KEYWORDS.iter().any(|keyword| self.reader.at(keyword))
    }

    fn name(&mut self) -> Result<Ident> {
        if self.at_name() { self.reader.name() } else { Err(self.reader.expected("a name")) }
    }

    fn rule(&mut self) -> Result<Rule> {
        let name = self.name()?;
        let mut parameters = Vec::new();
        while self.at_name() {
            parameters.push(self.reader.name()?);
        }
        self.reader.expect("=")?;
        let shortest = self.reader.eat("shortest")?;
        if !shortest {
            self.reader.expect("parse")?;
        }
        let mut clauses = Vec::new();
        while self.reader.eat("|")? || clauses.is_empty() {
            clauses.push(Clause { regex: self.regex()?, action: self.code()? });
        }
        if clauses.iter().fold(0, |size, it| self.regexes[it.regex].size.saturating_add(size)) > MAX_RULE_SIZE {
            let message =
                format!("The expressions of the rule {} are too large once written out. Split it.", name.name);
            return Err(Diagnostic::error(name.span, message));
        }
        Ok(Rule { name, parameters, shortest, clauses })
    }

    /// `as` binds loosest, and yet the expression may go on after it.
    fn regex(&mut self) -> Result<RegexId> {
        let mut first = self.atom()?;
        loop {
            let mut sides = vec![self.sequence(first)?];
            while self.reader.eat("|")? {
                let first = self.atom()?;
                sides.push(self.sequence(first)?);
            }
            let choice = self.regexes.choice(sides);
            if !self.reader.eat("as")? {
                return Ok(choice);
            }
            let name = self.name()?;
            first = self.regexes.add(Form::Bind(choice, name));
        }
    }

    fn sequence(&mut self, first: RegexId) -> Result<RegexId> {
        let mut parts = vec![self.postfix(first)?];
        while self.at_name() || matches!(self.reader.rest(), [b'\'' | b'"' | b'[' | b'(', ..]) {
            let atom = self.atom()?;
            parts.push(self.postfix(atom)?);
        }
        Ok(self.regexes.sequence(parts))
    }

    fn postfix(&mut self, mut regex: RegexId) -> Result<RegexId> {
        loop {
            let operator = self.reader.here();
            regex = if self.reader.eat("+")? {
                self.regexes.add(Form::Repeat(regex))
            } else if self.reader.eat("*")? {
                let repeated = self.regexes.add(Form::Repeat(regex));
                self.regexes.optional(repeated)
            } else if self.reader.eat("?")? {
                self.regexes.optional(regex)
            } else if self.reader.eat("#")? {
                let removed = self.atom()?;
                let (Some(all), Some(removed)) = (self.regexes.bytes(regex), self.regexes.bytes(removed)) else {
                    return Err(Diagnostic::error(operator, "Both sides of '#' must be sets of characters"));
                };
                self.regexes.add(Form::One(all.without(removed)))
            } else {
                return Ok(regex);
            };
        }
    }

    fn atom(&mut self) -> Result<RegexId> {
        let start = self.reader.here();
        let symbols = if self.reader.eat("_")? {
            Symbols::any_byte()
        } else if self.reader.eat("eof")? {
            Symbols::from_iter([END_OF_INPUT])
        } else if self.reader.eat("[")? {
            self.set()?
        } else if self.reader.eat("(")? {
            return self.group(start);
        } else if self.at_name() {
            let Ident { name, span } = self.reader.name()?;
            let unbound = || Diagnostic::error(span, format!("Reference to unbound regexp name {name}"));
            return self.named.get(&name).copied().ok_or_else(|| unbound().suggest(&name, self.named.keys()));
        } else {
            match self.reader.literal()? {
                Some(Constant::Char(byte)) => Symbols::from_iter([byte.into()]),
                Some(Constant::String(text)) => {
                    let one = |byte: &u8| self.regexes.add(Form::One(Symbols::from_iter([usize::from(*byte)])));
                    let parts = text.iter().map(one).collect();
                    return Ok(self.regexes.sequence(parts));
                }
                _ => return Err(self.reader.expected("a regular expression")),
            }
        };
        Ok(self.regexes.add(Form::One(symbols)))
    }

    fn group(&mut self, opening: Span) -> Result<RegexId> {
        if self.depth == MAX_NESTING {
            return Err(Diagnostic::error(opening, format!("This is nested more than {MAX_NESTING} levels deep")));
        }
        self.depth += 1;
        let inner = deep(|| self.regex())?;
        self.depth -= 1;
        self.reader.expect(")").map_err(|error| error.label(opening, "This '(' is perhaps never closed"))?;
        Ok(inner)
    }

    fn character(&mut self) -> Result<usize> {
        let missing = self.reader.expected("a character");
        if let Some(Constant::Char(byte)) = self.reader.literal()? { Ok(byte.into()) } else { Err(missing) }
    }

    /// What follows `[`.
    fn set(&mut self) -> Result<Symbols> {
        let negated = self.reader.eat("^")?;
        let mut members = Vec::new();
        while members.is_empty() || !self.reader.eat("]")? {
            let first = self.character()?;
            let last = if self.reader.eat("-")? { self.character()? } else { first };
            members.push(first.min(last)..=first.max(last));
        }
        let symbols = members.into_iter().flatten().collect();
        Ok(if negated { Symbols::any_byte().without(symbols) } else { symbols })
    }
}
