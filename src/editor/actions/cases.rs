//! The actions that write the cases of a match.

use pannier_base::Span;
use pannier_syntax::Warning;
use pannier_typing::index::{Match, Sort, UNWRITTEN};

use super::{Action, Purpose, touch};
use crate::editor::analysis::Analysis;
use crate::editor::text::Text;
use crate::editor::{Edit, Problem, encloses};

/// What parts a new case from the one with this pattern: a line of its own if that has one.
fn separator(text: &Text, pattern: Span) -> String {
    let first = text.within(pattern).start;
    let has_bar = text.before(first, 1) == "|";
    let start = if has_bar { text.span(first - 1).start } else { pattern.start };
    match text.indentation(start) {
        _ if !text.starts_line(start) => " | ".to_owned(),
        blanks if has_bar => format!("\n{blanks}| "),
        blanks => format!("\n{}| ", blanks.strip_suffix("  ").unwrap_or(blanks)),
    }
}

/// Whether a case after this body would be taken for one of a match inside it.
fn takes_cases(text: &Text, body: Span) -> bool {
    let mut depth = 0;
    text.within(body).any(|token| {
        depth += text.nesting(token);
        depth == 0 && matches!(text.token(token), "match" | "function" | "try")
    })
}

/// For the innermost match at the selection that lacks any.
pub fn add_missing(analysis: &Analysis, selection: Span, problems: &[Problem]) -> Option<Action> {
    let lacking = analysis.index.matches.iter().filter(|it| !it.missing.is_empty() && touch(it.span, selection));
    let Match { span, cases, missing } =
        lacking.min_by_key(|it| (!encloses(it.span, selection), it.span.end - it.span.start))?;
    let (text, &(pattern, body)) = (&analysis.text, cases.last()?);
    let separator = separator(text, pattern);
    let added: String = missing.iter().map(|pattern| format!("{separator}{pattern} -> {UNWRITTEN}")).collect();
    let edits = match takes_cases(text, body) {
        true => vec![Edit::insert(text.file, body.start, "("), Edit::insert(text.file, body.end, format!("){added}"))],
        false => vec![Edit::insert(text.file, body.end, added)],
    };
    let problem = problems.iter().find(|it| it.code == Some(Warning::PartialMatch as u8) && touch(it.span, *span));
    Some(Action::new("Add the missing cases", Purpose::Fix(problem.cloned()), edits))
}

/// Takes the variable or the wildcard at the selection apart, by the forms of its type.
pub fn destruct(analysis: &Analysis, selection: Span) -> Option<Action> {
    let text = &analysis.text;
    let name = analysis.name_at(selection.start).filter(|name| name.sort == Sort::Value);
    let is_wildcard = |&token: &usize| text.token(token) == "_" && touch(text.span(token), selection);
    let around = Span { start: selection.start.saturating_sub(1), end: selection.start + 1, ..selection };
    let token = name.map(|name| name.token).or_else(|| text.within(around).find(is_wildcard))?;
    let (span, ty) = analysis.index.type_at(text.span(token).start)?;
    let written = text.token(token);
    // The label or the field of a pun would go with it.
    let is_pun = matches!(text.before(token, 1), "~" | "?")
        || matches!(text.before(token, 2), "~" | "?")
        || analysis.index.puns.iter().any(|pun| encloses(*pun, span));
    if ty.forms.is_empty() || is_pun {
        return None;
    }
    let edits = match name {
        Some(name) if !name.is_declaration => vec![match_on(text, span, &ty.forms)],
        _ => vec![split_pattern(analysis, token, &ty.forms)?],
    };
    Some(Action::new(format!("Destruct {written}"), Purpose::Rewrite, edits))
}

fn match_on(text: &Text, subject: Span, forms: &[String]) -> Edit {
    let (tokens, blanks) = (text.within(subject), text.indentation(subject.start));
    let cases =
        |blanks: &str| forms.iter().map(|form| format!("\n{blanks}| {form} -> {UNWRITTEN}")).collect::<String>();
    // `match x with` may be waiting for its first case.
    let (with, next) = (text.span(tokens.end), text.token(tokens.end + 1));
    let is_last = matches!(next, "" | ")" | "end" | "in" | ";;" | "let" | "and" | "type" | "module" | "open");
    if text.before(tokens.start, 1) == "match" && text.slice(with) == "with" && is_last {
        return Edit::insert(text.file, with.end, cases(blanks));
    }
    let blanks = format!("{blanks}{}", if text.starts_line(subject.start) { " " } else { "  " });
    Edit::new(subject, format!("(match {} with{})", text.slice(subject), cases(&blanks)))
}

/// A case becomes one for each form. Elsewhere, only a type with one form can be spelled out.
fn split_pattern(analysis: &Analysis, token: usize, forms: &[String]) -> Option<Edit> {
    let (text, span) = (&analysis.text, analysis.text.span(token));
    let (previous, next) = (text.before(token, 1), text.token(token + 1));
    if matches!(previous, "as" | "rec" | "for") || previous == "let" && next != "=" {
        return None;
    }
    let declared = analysis.names.iter().find(|it| it.token == token).map(|it| it.declared);
    let is_used = analysis.names.iter().any(|it| Some(it.declared) == declared && !it.is_declaration);
    let spelled = |form: &str, is_whole: bool| {
        let is_atom = form.starts_with(['(', '{']) || !form.contains(' ');
        match (is_used, is_whole || is_atom) {
            (true, _) if is_whole => format!("{form} as {}", text.slice(span)),
            (true, _) => format!("({form} as {})", text.slice(span)),
            (false, true) => form.to_owned(),
            (false, false) => format!("({form})"),
        }
    };
    let mut cases = analysis.index.matches.iter().flat_map(|it| &it.cases);
    let (pattern, body) = match (forms, cases.find(|(pattern, _)| encloses(*pattern, span))) {
        ([only], _) => return Some(Edit::new(span, spelled(only, false))),
        (_, case) => *case?,
    };
    let between = |start, end| text.slice(Span::new(text.file, start, end));
    let (open, close) = if takes_cases(text, body) { ("(", ")") } else { ("", "") };
    let case = |form: &String| {
        let (before, after) = (between(pattern.start, span.start), between(span.end, body.start));
        format!("{before}{}{after}{open}{}{close}", spelled(form, pattern == span), text.slice(body))
    };
    let cases: Vec<String> = forms.iter().map(case).collect();
    Some(Edit::new(pattern.to(body), cases.join(&separator(text, pattern)).replace("\r\n", "\n")))
}
