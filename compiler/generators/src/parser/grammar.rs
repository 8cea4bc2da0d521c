//! A checked grammar with numbered symbols, and the productions that join its entry points.

use pannier_base::{Diagnostic, Name, Span};
use pannier_syntax::ast::Ident;
use rustc_hash::{FxHashMap, FxHashSet};

use super::definition::{self, Associativity, DeclarationKind, Definition};
use crate::Result;

pub type SymbolId = usize;

/// The end of the input.
pub const END: SymbolId = 0;
pub const ERROR: SymbolId = 1;
/// Its one production, the first, is an entry and then [`END`].
pub const ACCEPT: SymbolId = 2;
/// Derives each entry point after a terminal of its own, which the caller supplies.
pub const ENTRY: SymbolId = 3;

/// The code by which `Parsing` knows `error`. Entry points have the codes below it, and tokens those above.
const ERROR_CODE: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Precedence {
    pub level: usize,
    pub associativity: Associativity,
}

pub struct Symbol {
    pub name: Name,
    /// The code of a terminal.
    pub code: Option<usize>,
    pub ty: Option<Span>,
    pub precedence: Option<Precedence>,
    pub productions: Vec<usize>,
}

pub struct Production<'d> {
    pub left: SymbolId,
    pub right: Vec<SymbolId>,
    pub precedence: Option<Precedence>,
    /// Nothing for those of [`ACCEPT`] and [`ENTRY`].
    pub written: Option<&'d definition::Production>,
}

#[derive(Default)]
pub struct Grammar<'d> {
    pub symbols: Vec<Symbol>,
    pub productions: Vec<Production<'d>>,
    /// The constructors of the type `token`, in order.
    pub tokens: Vec<(Ident, SymbolId)>,
    /// The code of each is one more than its index.
    pub entries: Vec<(Ident, SymbolId)>,
    by_name: FxHashMap<Name, SymbolId>,
}

fn error<T>(name: Ident, predicate: &str) -> Result<T> {
    Err(Diagnostic::error(name.span, format!("The symbol {} {predicate}", name.name)))
}

pub fn resolve(definition: &Definition) -> Result<Grammar<'_>> {
    let mut grammar = Grammar::default();
    for (name, code) in [("$end", Some(0)), ("error", Some(ERROR_CODE)), ("$accept", None), ("$entry", None)] {
        grammar.declare(Name::from(name), code);
    }
    grammar.add(Production { left: ACCEPT, right: vec![ENTRY, END], precedence: None, written: None });
    grammar.declare_terminals(definition)?;
    for production in &definition.productions {
        let left = grammar.declare(production.left.name, None);
        if grammar.is_terminal(left) {
            return error(production.left, "is a token, so it cannot have productions");
        }
    }
    grammar.declare_types(definition)?;
    for production in &definition.productions {
        let production = grammar.production(production)?;
        grammar.add(production);
    }
    grammar.declare_entries(definition)?;
    Ok(grammar)
}

impl<'d> Grammar<'d> {
    pub fn is_terminal(&self, symbol: SymbolId) -> bool {
        self.symbols[symbol].code.is_some()
    }

    /// The symbol of this name, which is new if there was none.
    fn declare(&mut self, name: Name, code: Option<usize>) -> SymbolId {
        *self.by_name.entry(name).or_insert_with(|| {
            self.symbols.push(Symbol { name, code, ty: None, precedence: None, productions: Vec::new() });
            self.symbols.len() - 1
        })
    }

    fn find(&self, Ident { name, span }: Ident) -> Result<SymbolId> {
        self.by_name.get(&name).copied().ok_or_else(|| {
            Diagnostic::error(span, format!("The symbol {name} is undefined")).suggest(&name, self.by_name.keys())
        })
    }

    fn add(&mut self, production: Production<'d>) {
        self.symbols[production.left].productions.push(self.productions.len());
        self.productions.push(production);
    }

    fn declare_terminals(&mut self, definition: &Definition) -> Result<()> {
        let mut declared = FxHashSet::default();
        for (level, declaration) in definition.declarations.iter().enumerate() {
            for &name in &declaration.names {
                // Recovery stops discarding tokens at the code 0, which by convention is that of `EOF`.
                let code = if name.name == "EOF" { 0 } else { ERROR_CODE + self.symbols.len() };
                match declaration.kind {
                    DeclarationKind::Token if !name.name.starts_with(char::is_uppercase) => {
                        return error(name, "is a token, so it must start with a capital letter");
                    }
                    DeclarationKind::Token => {
                        let symbol = self.declare(name.name, Some(code));
                        self.tokens.extend(declared.insert(symbol).then_some((name, symbol)));
                    }
                    DeclarationKind::Precedence(associativity) => {
                        let symbol = self.declare(name.name, Some(code));
                        self.symbols[symbol].precedence = Some(Precedence { level, associativity });
                    }
                    DeclarationKind::Start | DeclarationKind::Type => {}
                }
            }
        }
        Ok(())
    }

    fn declare_types(&mut self, definition: &Definition) -> Result<()> {
        for declaration in definition.declarations.iter().filter(|it| it.ty.is_some()) {
            for &name in &declaration.names {
                let symbol = self.find(name)?;
                self.symbols[symbol].ty = declaration.ty;
            }
        }
        Ok(())
    }

    fn production(&self, written: &'d definition::Production) -> Result<Production<'d>> {
        let right = written.right.iter().map(|name| self.find(*name)).collect::<Result<Vec<_>>>()?;
        for &(number, span) in &written.action.references {
            let fault = match right.get(number.wrapping_sub(1)).map(|symbol| &self.symbols[*symbol]) {
                None => format!("is unbound, since the length of the production is {}", right.len()),
                Some(Symbol { name, code: Some(_), ty: None, .. }) => {
                    format!("refers to {name}, which has no argument")
                }
                Some(_) => continue,
            };
            return Err(Diagnostic::error(span, format!("${number} {fault}")));
        }
        let decisive = match written.precedence {
            Some(name) => Some(self.find(name)?),
            None => right.iter().copied().rfind(|symbol| self.is_terminal(*symbol)),
        };
        let precedence = decisive.and_then(|symbol| self.symbols[symbol].precedence);
        Ok(Production { left: self.find(written.left)?, right, precedence, written: Some(written) })
    }

    fn declare_entries(&mut self, definition: &Definition) -> Result<()> {
        let starts = definition.declarations.iter().filter(|it| it.kind == DeclarationKind::Start);
        for &name in starts.flat_map(|declaration| &declaration.names) {
            let (symbol, code) = (self.find(name)?, self.entries.len() + 1);
            match &self.symbols[symbol] {
                _ if self.entries.iter().any(|entry| entry.1 == symbol) => continue,
                _ if code == ERROR_CODE => return error(name, "is one start symbol too many: the limit is 255"),
                Symbol { code: Some(_), .. } => return error(name, "is a token, so it cannot be a start symbol"),
                Symbol { ty: None, .. } => return error(name, "is a start symbol, so it needs a %type declaration"),
                _ => self.entries.push((name, symbol)),
            }
            let marker = self.declare(Name::from(&format!("$start{code}")), Some(code));
            self.add(Production { left: ENTRY, right: vec![marker, symbol], precedence: None, written: None });
        }
        if self.entries.is_empty() {
            return Err(Diagnostic::error(
                definition.separator,
                "The grammar has no entry point. Declare one with %start.",
            ));
        }
        Ok(())
    }
}
