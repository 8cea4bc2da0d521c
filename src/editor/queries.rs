//! Hover, definition, references, symbols and completion.

use std::rc::Rc;

use pannier_base::{Diagnostic, Name, Namespace, SourcePath, Span};
use pannier_syntax::LineTable;
use pannier_typing::index::{Member, Reference, Referent};

use super::outline::{Symbol, counterpart, trail};
use super::{Analysis, Looking, Project, SavedIndex, Shift, analyse, index, outline_of};
use crate::files::Bytes;
use crate::workspace::{Origin, Source};

pub struct Hover {
    pub span: Span,
    /// A type or, for what has none, the text of its declaration.
    pub signature: String,
    pub doc: Option<String>,
}

/// A longer declaration is cut short in a hover.
const DECLARATION_LINES: usize = 20;

/// A name that no module has. The checker is made to seek it, and so to list what a module does have.
const PLACEHOLDER: &[u8] = b"_'unfinished";

fn encloses(outer: Span, inner: Span) -> bool {
    outer.file == inner.file && outer.start <= inner.start && inner.end <= outer.end
}

/// A declaration, by its name and a span that covers at least the name.
#[derive(Clone, Copy)]
struct Declared {
    name: Name,
    span: Span,
}

impl Declared {
    fn of_reference(reference: &Reference) -> Option<Self> {
        let Referent::Declaration(span) = reference.target else { return None };
        Some(Self { name: reference.name, span })
    }

    fn of_symbol(symbol: &Symbol) -> Self {
        Self { name: symbol.name, span: symbol.name_span }
    }

    fn is(self, other: Self) -> bool {
        self.name == other.name && encloses(self.span, other.span)
    }

    /// Its symbol, after those that enclose it. A local declaration has none.
    fn trail(self, outline: &[Symbol]) -> Option<Vec<&Symbol>> {
        trail(outline, &|symbol| self.is(Self::of_symbol(symbol)))
    }
}

impl Analysis {
    /// What the name at an offset stands for, or declares.
    fn declared_at(&self, offset: u32) -> Option<Declared> {
        let holds = |span: Span| (span.start..span.end).contains(&offset);
        let declared = || trail(&self.outline, &|it| holds(it.name_span))?.pop().map(Declared::of_symbol);
        let local = || {
            let uses = self.index.references.iter().filter_map(|it| Some((it.span.file, Declared::of_reference(it)?)));
            let here = uses.filter(|(file, it)| it.span.file == *file && holds(it.span)).map(|it| it.1);
            here.min_by_key(|it| it.span.end - it.span.start)
        };
        self.index.reference_at(offset).and_then(Declared::of_reference).or_else(declared).or_else(local)
    }
}

/// A file as it last parsed, with the ways between that text and the present one.
struct View {
    file: SourcePath,
    analysis: Rc<Analysis>,
    to_analysed: Shift,
    to_present: Shift,
}

impl View {
    fn present(&self, span: Span) -> Span {
        if span.file == self.file { self.to_present.span(span) } else { span }
    }
}

impl Project {
    fn view(&mut self, file: SourcePath) -> Result<View, Diagnostic> {
        let analysis = self.analysis(file)?;
        let present = self.text(file).unwrap_or_default();
        let (to_analysed, to_present) =
            (Shift::between(&present, &analysis.text), Shift::between(&analysis.text, &present));
        Ok(View { file, analysis, to_analysed, to_present })
    }

    /// The text and the outline that the spans of a view's index refer to in `file`.
    fn outline(&self, view: &View, file: SourcePath) -> Option<(Bytes, Vec<Symbol>)> {
        if file == view.file {
            return Some((view.analysis.text.clone(), view.analysis.outline.clone()));
        }
        let text = self.text(file)?;
        outline_of(file, &text).ok().map(|outline| (text, outline))
    }

    /// The type of the smallest expression or pattern at a place. Lines count from 1, and columns are bytes from 0.
    pub fn type_at(&mut self, file: SourcePath, line: u32, column: u32) -> Result<Option<String>, Diagnostic> {
        let text = self.text(file).unwrap_or_default();
        let saved = SavedIndex::beside(&self.session.request.root.join(file.as_str()), &text);
        let index = saved.map_or_else(|| self.analysis(file).map(|analysis| analysis.index.clone()), Ok)?;
        let offset = LineTable::new(file, &text).line_start(line).and_then(|start| start.checked_add(column));
        Ok(offset.and_then(|offset| index.type_at(offset)).map(|(_, ty)| ty.to_owned()))
    }

    pub fn hover(&mut self, file: SourcePath, offset: u32) -> Result<Option<Hover>, Diagnostic> {
        let view = self.view(file)?;
        let offset = view.to_analysed.offset(offset);
        let index = &view.analysis.index;
        let declaration = view.analysis.declared_at(offset).and_then(|declared| {
            let (text, outline) = self.outline(&view, declared.span.file)?;
            let mut trail = declared.trail(&outline)?;
            let mut symbol = trail.pop()?.clone();
            // A constructor or a field is shown within its type.
            if let Some(owner) = trail.iter().rfind(|it| it.namespace == Namespace::Type) {
                (symbol.span, symbol.doc) = (owner.span, symbol.doc.or_else(|| owner.doc.clone()));
            }
            Some((text, symbol))
        });
        let doc = declaration.as_ref().and_then(|(_, symbol)| symbol.doc.clone());
        let written =
            declaration.filter(|(_, symbol)| symbol.namespace != Namespace::Value || index.type_at(offset).is_none());
        let (span, signature) = match (written, index.type_at(offset)) {
            (Some((text, symbol)), _) => {
                let source = String::from_utf8_lossy(&text[symbol.span.start as usize..symbol.span.end as usize]);
                let lines: Vec<&str> = source.lines().take(DECLARATION_LINES).collect();
                (index.reference_at(offset).map_or(symbol.name_span, |it| it.span), lines.join("\n"))
            }
            (None, Some((span, ty))) => (span, ty.to_owned()),
            (None, None) => return Ok(None),
        };
        Ok(Some(Hover { span: view.present(span), signature, doc }))
    }

    pub fn definition(&mut self, file: SourcePath, offset: u32) -> Result<Option<Span>, Diagnostic> {
        let view = self.view(file)?;
        let Some(declared) = view.analysis.declared_at(view.to_analysed.offset(offset)) else { return Ok(None) };
        let outline = self.outline(&view, declared.span.file).unwrap_or_default().1;
        let symbol = declared.trail(&outline).and_then(|mut trail| trail.pop());
        Ok(Some(view.present(symbol.map_or(declared.span, |symbol| symbol.name_span))))
    }

    /// The declarations of the name at an offset, in an implementation and in its interface, and then its uses.
    pub fn references(&mut self, file: SourcePath, offset: u32) -> Result<(Vec<Span>, Vec<Span>), Diagnostic> {
        let view = self.view(file)?;
        let Some(declared) = view.analysis.declared_at(view.to_analysed.offset(offset)) else {
            return Ok(Default::default());
        };
        let home = declared.span.file;
        let outline = self.outline(&view, home).unwrap_or_default().1;
        let (mut declarations, mut others) = (vec![declared], Vec::new());
        let trail = declared.trail(&outline);
        if let Some(trail) = &trail {
            let twin = SourcePath::from(home.strip_suffix('i').map_or_else(|| format!("{home}i"), str::to_owned));
            let twin = self.outline(&view, twin).unwrap_or_default().1;
            declarations =
                trail.last().copied().into_iter().chain(counterpart(&twin, trail)).map(Declared::of_symbol).collect();
        }
        if trail.is_some() || home != file {
            others = self.look(|looking| Ok(analyses_naming(looking, declared.name, file)))?;
        }
        let all = std::iter::once(&*view.analysis)
            .chain(&others)
            .flat_map(|analysis| analysis.index.references.iter().map(move |reference| (reference, &analysis.text)));
        let is_use = |it: &Reference| {
            Declared::of_reference(it).is_some_and(|it| declarations.iter().any(|&known| it.is(known)))
        };
        let mut uses: Vec<Span> =
            all.filter(|it| is_use(it.0)).map(|(it, text)| view.present(last_name(it, text))).collect();
        uses.sort_unstable();
        uses.dedup();
        Ok((declarations.iter().map(|it| view.present(it.span)).collect(), uses))
    }

    pub fn symbols(&mut self, file: SourcePath) -> Result<Vec<Symbol>, Diagnostic> {
        fn shift(symbols: &mut [Symbol], view: &View) {
            for symbol in symbols {
                (symbol.span, symbol.name_span) = (view.present(symbol.span), view.present(symbol.name_span));
                shift(&mut symbol.children, view);
            }
        }
        let view = self.view(file)?;
        let mut symbols = view.analysis.outline.clone();
        shift(&mut symbols, &view);
        Ok(symbols)
    }

    /// The members of `Module`, where the text before an offset ends in `Module.` and perhaps the start of a name.
    pub fn completions(&mut self, file: SourcePath, offset: u32) -> Result<Vec<Member>, Diagnostic> {
        let text = self.text(file).unwrap_or_default();
        let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'\'');
        let (before, after) = text.split_at((offset as usize).min(text.len()));
        let head = &before[..before.len() - before.iter().rev().take_while(|it| is_word(it)).count()];
        let tail = &after[after.iter().take_while(|it| is_word(it)).count()..];
        let mut path = &head[head.len() - head.iter().rev().take_while(|&it| is_word(it) || *it == b'.').count()..];
        // In `record.Module.`, the path starts after the record.
        while path.first().is_some_and(|first| !first.is_ascii_uppercase()) {
            path = path.iter().position(|&it| it == b'.').map_or(&[], |dot| &path[dot + 1..]);
        }
        if path.is_empty() {
            return Ok(Vec::new());
        }
        // The place itself has the right scope. Failing that, the end of the last text that parsed has most of it.
        let item: &[u8] = if file.ends_with(".mli") { b"\n;; val it : " } else { b"\n;; " };
        let earlier = self.analyses.get(&file).map(|entry| entry.0.text.clone()).unwrap_or_default();
        let attempts = [
            [head, PLACEHOLDER, tail].concat(),
            [&earlier, item, path, PLACEHOLDER].concat(),
            [item, path, PLACEHOLDER].concat(),
        ];
        self.look(|looking| {
            let indexes = attempts.iter().filter_map(|attempt| index(looking, file, attempt).ok());
            let mut members = indexes.map(|index| index.members).filter(|members| !members.is_empty());
            Ok(members.next().unwrap_or_default())
        })
    }
}

/// Analyses the workspace's other sources that spell a name.
fn analyses_naming(looking: &Looking, name: Name, except: SourcePath) -> Vec<Analysis> {
    let (build, plan) = (looking.build, looking.build.plan());
    let own = build
        .plan_all(&looking.targets)
        .into_iter()
        .flat_map(|target| plan.units(target))
        .filter(|&unit| plan.origin(unit) == Origin::Own);
    let sources: Vec<_> =
        own.flat_map(|unit| plan[unit].interface().into_iter().chain(plan[unit].implementation())).collect();
    let analyse = |source: &Source| {
        let text = build.text(source).ok().filter(|text| String::from_utf8_lossy(text).contains(name.as_str()))?;
        analyse(looking, source.path, text).ok()
    };
    sources.into_iter().filter(|source| source.path != except).filter_map(analyse).collect()
}

/// The place of a reference without the modules before its name.
fn last_name(reference: &Reference, text: &[u8]) -> Span {
    let Reference { span, name, .. } = *reference;
    match text.get(..span.end as usize).is_some_and(|before| before.ends_with(name.as_bytes())) {
        true => Span { start: span.end - name.len() as u32, ..span },
        false => span,
    }
}
