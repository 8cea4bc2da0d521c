//! Hover, and the ways from a name to its declaration, its implementation and its type.

use pannier_base::{SourcePath, Span, UnitPath};
use pannier_syntax::LineTable;
use pannier_typing::index::{Declared, Link, Sort};

use super::analysis::{Analysis, Spelled};
use super::outline::{self, Symbol};
use super::text::Text;
use super::{Project, Result, SavedIndex, encloses, twin_of};
use crate::stages::Part;

pub struct Hover {
    pub span: Span,
    /// A type or, for what has none, the text of its declaration.
    pub signature: String,
    pub doc: Option<String>,
    /// Inside a functor pack, the applications of it that the workspace makes.
    pub instances: Vec<String>,
}

/// A longer declaration is cut short in a hover.
const DECLARATION_LINES: usize = 20;

impl Project {
    /// The type of the smallest expression or pattern at a place. Lines count from 1, and columns are bytes from 0.
    pub fn type_at(&mut self, file: SourcePath, line: u32, column: u32) -> Result<Option<String>> {
        let text = self.text(file).unwrap_or_default();
        let saved = SavedIndex::beside(&self.session.request.root.join(file.as_str()), &text);
        let index = saved.map_or_else(|| self.analysis(file).map(|analysis| analysis.index.clone()), Ok)?;
        let offset = LineTable::new(file, &text).line_start(line).and_then(|start| start.checked_add(column));
        Ok(offset.and_then(|offset| index.type_at(offset)).map(|(_, ty)| ty.text.clone()))
    }

    pub fn symbols(&self, file: SourcePath) -> Result<Vec<Symbol>> {
        outline::of_source(file, &self.text(file).unwrap_or_default())
    }

    /// The symbol of a declaration that is not local. A constructor or a field has the span of its type.
    fn symbol(&self, declared: Declared) -> Option<Symbol> {
        let symbols = self.symbols(declared.span.file).ok()?;
        let mut trail =
            outline::trail(&symbols, &|it| it.name == declared.name && encloses(declared.span, it.name_span))?;
        let mut symbol = Symbol { children: Vec::new(), ..trail.pop()?.clone() };
        if let Some(owner) = trail.iter().rfind(|it| it.sort == Sort::Type) {
            (symbol.span, symbol.doc) = (owner.span, symbol.doc.or_else(|| owner.doc.clone()));
        }
        Some(symbol)
    }

    /// The doc comment of a declaration.
    pub fn doc(&self, declared: Declared) -> Option<String> {
        self.symbol(declared)?.doc
    }

    pub fn hover(&mut self, file: SourcePath, offset: u32) -> Result<Option<Hover>> {
        let analysis = self.analysis(file)?;
        let name = analysis.name_at(offset).filter(|name| analysis.text.span(name.token).end > offset);
        let symbol = name.filter(|name| !name.is_unit()).and_then(|name| self.symbol(name.declared));
        let typed = analysis.index.type_at(offset);
        let (span, signature) = match (name, &symbol, typed) {
            (Some(name @ Spelled { unit: Some(unit), .. }), None, _) => (name.span, self.summary(file, unit)?),
            (Some(name), Some(symbol), _) if name.sort != Sort::Value || typed.is_none() => {
                let text = self.text(symbol.span.file).unwrap_or_default();
                let source = text.get(symbol.span.start as usize..symbol.span.end as usize).unwrap_or_default();
                let source = String::from_utf8_lossy(source);
                (name.span, source.lines().take(DECLARATION_LINES).collect::<Vec<_>>().join("\n"))
            }
            (Some(name), ..) if name.sort == Sort::Module => (name.span, format!("module {}", name.declared.name)),
            (.., Some((span, ty))) => (span, ty.text.clone()),
            _ => return Ok(None),
        };
        // What the implementation leaves unsaid, the interface may say.
        let mut promised =
            analysis.index.matchings.links.iter().filter(|link| name.is_some_and(|it| it.declared == link.given));
        let doc = symbol.and_then(|it| it.doc).or_else(|| promised.find_map(|link| self.doc(link.wanted)));
        Ok(Some(Hover { span, signature, doc, instances: self.instances(file)? }))
    }

    /// A unit, with the first lines of the declarations in its `.mli`.
    fn summary(&mut self, from: SourcePath, unit: UnitPath) -> Result<String> {
        let file = self.place_of_unit(from, unit, Part::Interface)?.unwrap_or_default().file;
        let Some(bytes) = self.text(file).filter(|_| file.ends_with(".mli")) else {
            return Ok(format!("module {unit}"));
        };
        let (symbols, text) = (self.symbols(file)?, Text::new(file, bytes));
        let mut lines = symbols.iter().flat_map(|symbol| text.slice(symbol.span).lines());
        let shown: String = lines.by_ref().take(DECLARATION_LINES).map(|line| format!("  {line}\n")).collect();
        Ok(format!("module {unit} : sig\n{shown}{}end", if lines.next().is_some() { "  ...\n" } else { "" }))
    }

    /// Where a declaration has its name.
    fn place(&self, declared: Declared) -> Option<Span> {
        let Declared { span, name, .. } = declared;
        let text = Text::new(span.file, self.text(span.file).filter(|_| !span.is_none())?);
        Some(text.declaring(span, &name).map_or(span, |token| text.name_span(token)))
    }

    fn place_of_unit(&mut self, from: SourcePath, unit: UnitPath, preferred: Part) -> Result<Option<Span>> {
        self.at(from, |viewpoint, _| viewpoint.place_of(unit, preferred))
    }

    /// The declaration that the file can see.
    pub fn definition(&mut self, file: SourcePath, offset: u32) -> Result<Option<Span>> {
        let Some(name) = self.analysis(file)?.name_at(offset) else { return Ok(None) };
        match name.unit {
            Some(unit) => self.place_of_unit(file, unit, Part::Interface),
            None if name.sort == Sort::Label => {
                let Ok(home) = self.analysis(name.declared.span.file) else { return Ok(None) };
                Ok(home.names.iter().find(|it| it.is_declaration && it.declared == name.declared).map(|it| it.span))
            }
            None => Ok(self.place(name.declared)),
        }
    }

    pub fn type_definition(&mut self, file: SourcePath, offset: u32) -> Result<Option<Span>> {
        let analysis = self.analysis(file)?;
        let name = analysis.name_at(offset);
        if name.is_some_and(|name| name.declared.sort == Sort::Type) {
            return self.definition(file, offset);
        }
        let typed = analysis.index.type_at(name.map_or(offset, |name| name.span.start));
        Ok(typed.and_then(|(_, ty)| self.place(ty.declaration?)))
    }

    /// The definitions that stand behind a name. What a signature declares may have many, as a parameter's items do.
    pub fn implementations(&mut self, file: SourcePath, offset: u32) -> Result<Vec<Span>> {
        let Some(name) = self.analysis(file)?.name_at(offset) else { return Ok(Vec::new()) };
        if let Some(unit) = name.unit {
            return Ok(Vec::from_iter(self.place_of_unit(file, unit, Part::Implementation)?));
        }
        let (mut pending, mut seen, mut found) = (vec![name.declared], vec![name.declared], Vec::new());
        while let Some(declared) = pending.pop() {
            let given = self.givers(declared)?;
            if given.is_empty() {
                found.extend(self.place(declared));
            }
            for next in given {
                if !seen.contains(&next) {
                    seen.push(next);
                    pending.push(next);
                }
            }
        }
        found.sort_unstable();
        Ok(found)
    }

    /// What modules give for a declaration of a signature. Its own implementation is asked before the workspace.
    fn givers(&mut self, declared: Declared) -> Result<Vec<Declared>> {
        let given =
            |links: &[Link]| links.iter().filter(|it| it.wanted == declared).map(|it| it.given).collect::<Vec<_>>();
        let home = declared.span.file;
        let implementation = if home.ends_with(".mli") { twin_of(home) } else { home };
        let of_own = |analysis: &Analysis| {
            // The items of a module type are matched both ways, and are no implementation of each other.
            let links = &analysis.index.matchings.links;
            let mut found = given(links);
            found.retain(|&it| !links.contains(&Link { given: declared, wanted: it }));
            found
        };
        let own = self.analysis(implementation).map(|analysis| of_own(&analysis)).unwrap_or_default();
        let is_definition = |text: Text| {
            let keyword = text.token(text.within(declared.span).start);
            implementation == home && declared.sort == Sort::Value && keyword != "val"
        };
        if !own.is_empty() && implementation != home
            || self.text(home).is_none_or(|it| is_definition(Text::new(home, it)))
        {
            return Ok(own);
        }
        Ok([own, given(&self.survey()?.links)].concat())
    }
}
