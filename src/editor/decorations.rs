//! What an editor paints on the text: the types of variables, and what each name stands for.

use pannier_base::{SourcePath, Span};
use pannier_syntax::LexemeClass;
use pannier_typing::index::{Sort, TypeFacts};
use rustc_hash::{FxHashMap, FxHashSet};

use super::analysis::Analysis;
use super::text::Text;
use super::{Project, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Of(Sort),
    Function,
    Parameter,
    Operator,
    TypeVariable,
}

pub struct Token {
    pub span: Span,
    pub meaning: Meaning,
    pub is_declaration: bool,
}

/// The type of each term, by where it ends. Of those that end together, the smallest is the name.
fn types_by_end(analysis: &Analysis) -> FxHashMap<u32, (Span, &TypeFacts)> {
    let mut types = FxHashMap::default();
    for (span, ty) in analysis.index.terms() {
        let known = types.entry(span.end).or_insert((span, ty));
        if (span.start, !span.ghost) > (known.0.start, !known.0.ghost) {
            *known = (span, ty);
        }
    }
    types
}

impl Project {
    /// The variables that have no annotation, each with its type. The name of a function has its parameters instead.
    pub fn hints(&mut self, file: SourcePath) -> Result<Vec<(Span, String)>> {
        let analysis = self.analysis(file)?;
        let (text, types) = (&analysis.text, types_by_end(&analysis));
        let variables = analysis.names.iter().filter(|it| it.is_declaration && it.sort == Sort::Value);
        let hints = variables.filter_map(|name| {
            let (span, ty) =
                types.get(&name.span.end).filter(|it| it.0.end - it.0.start == name.span.end - name.span.start)?;
            let (previous, next) = (text.before(name.token, 1), text.token(name.token + 1));
            let has_parameters = matches!(previous, "let" | "rec" | "and") && !matches!(next, "=" | "," | "::" | "as");
            let is_annotated =
                matches!(next, ":" | ":>") && matches!(previous, "(" | "let" | "rec" | "and" | "{" | ";");
            (!has_parameters && !is_annotated).then(|| (span.plain(), ty.written.clone()))
        });
        Ok(hints.collect())
    }

    /// The names of a file, in order.
    pub fn tokens(&mut self, file: SourcePath) -> Result<Vec<Token>> {
        let analysis = self.analysis(file)?;
        let (text, types) = (&analysis.text, types_by_end(&analysis));
        let parameters: FxHashSet<Span> = analysis.index.parameters.iter().copied().collect();
        let mut names = analysis.names.chunk_by(|a, b| a.token == b.token).map(|it| it[0]).peekable();
        let token = |token: usize| {
            let Some(name) = names.next_if(|it| it.token == token) else {
                return by_spelling(text, token).map(|meaning| Token {
                    span: text.name_span(token),
                    meaning,
                    is_declaration: false,
                });
            };
            let is_function = || match types.get(&name.span.end) {
                Some((_, ty)) => ty.is_function,
                None => text.within(name.declared.span).any(|it| name.is_declaration && text.token(it) == "->"),
            };
            let meaning = match (name.sort, text.lexemes[token].class) {
                (_, LexemeClass::Keyword | LexemeClass::Punctuation) => return None,
                (_, LexemeClass::Operator) => Meaning::Operator,
                (Sort::Value, _) if parameters.contains(&name.declared.span) => Meaning::Parameter,
                (Sort::Value, _) if is_function() => Meaning::Function,
                (sort, _) => Meaning::Of(sort),
            };
            Some(Token { span: name.span, meaning, is_declaration: name.is_declaration })
        };
        Ok((0..text.lexemes.len()).filter_map(token).collect())
    }
}

/// The meaning of a name that stands for no declaration.
fn by_spelling(text: &Text, token: usize) -> Option<Meaning> {
    let mut modifiers = (1..).map(|distance| text.before(token, distance));
    Some(match (text.lexemes[token].class, text.before(token, 1)) {
        (LexemeClass::Label, _) => Meaning::Of(Sort::Label),
        (LexemeClass::Lowercase | LexemeClass::Capitalised, "`") => Meaning::Of(Sort::Tag),
        (LexemeClass::Lowercase, "'") => Meaning::TypeVariable,
        (LexemeClass::Lowercase, "#") => Meaning::Of(Sort::Method),
        (LexemeClass::Lowercase, _)
            if modifiers.find(|it| !matches!(*it, "private" | "virtual" | "!")) == Some("method") =>
        {
            Meaning::Of(Sort::Method)
        }
        _ => return None,
    })
}
