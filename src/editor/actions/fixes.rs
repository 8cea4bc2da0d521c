//! The fixes that errors and warnings suggest in words.

use pannier_base::{Span, nearest};
use pannier_syntax::Warning;

use super::{Action, Purpose};
use crate::editor::text::Text;
use crate::editor::{Edit, Problem};

pub fn of(text: &Text, problem: &Problem) -> Vec<Action> {
    let from_hints = problem.hints.iter().filter_map(|hint| of_hint(text, problem.span, hint));
    let from_places = problem.related.iter().filter_map(|(span, remark)| of_remark(text, *span, remark));
    let from_warning = problem.code.and_then(Warning::from_number).and_then(|it| of_warning(text, problem.span, it));
    let action = |(title, edits): (String, Vec<Edit>)| Action::new(title, Purpose::Fix(Some(problem.clone())), edits);
    from_hints.chain(from_places).chain(from_warning).map(action).collect()
}

type Fix = (String, Vec<Edit>);

fn of_hint(text: &Text, span: Span, hint: &str) -> Option<Fix> {
    let around = |title: &str, before: &str, after: &str| {
        let edits = [(span.start, before), (span.end, after)].into_iter().filter(|it| !it.1.is_empty());
        Some((title.to_owned(), edits.map(|(offset, new)| Edit::insert(text.file, offset, new)).collect()))
    };
    match hint {
        "It is a function: call it with ()." => around("Call it with ()", "(", " ())"),
        "It is a reference: read it with !." if text.within(span).len() == 1 => around("Read it with !", "!", ""),
        "It is a reference: read it with !." => around("Read it with !", "!(", ")"),
        _ => respell(text, span, hint.strip_prefix("Did you mean ")?.strip_suffix('?')?),
    }
}

/// The misspelled name is the last in the span that is near to the right one. A label comes just before the span, and
/// a method just after it.
fn respell(text: &Text, span: Span, right: &str) -> Option<Fix> {
    let tokens = text.within(span);
    let mut candidates = tokens.clone().rev().chain([tokens.start.wrapping_sub(1), tokens.end + 1]);
    let token = candidates.find(|&token| nearest(text.slice(text.name_span(token)), [right]).is_some())?;
    let wrong = text.slice(text.name_span(token));
    let is_punned_label = matches!(text.before(token, 1), "~" | "?") && text.token(token + 1) != ":";
    let new = if is_punned_label { format!("{right}:{wrong}") } else { right.to_owned() };
    Some((format!("Replace {wrong} with {right}"), vec![Edit::new(text.name_span(token), new)]))
}

fn of_remark(text: &Text, span: Span, remark: &str) -> Option<Fix> {
    let first = text.within(span).start;
    let (title, word) = match remark {
        _ if span.file != text.file => return None,
        _ if remark.ends_with("needs `let rec`") && text.before(first, 1) == "let" => ("Add rec", "rec "),
        _ if remark.ends_with("without `mutable`") => ("Make the field mutable", "mutable "),
        _ => return None,
    };
    Some((title.to_owned(), vec![Edit::insert(text.file, span.start, word)]))
}

fn of_warning(text: &Text, span: Span, warning: Warning) -> Option<Fix> {
    let tokens = text.within(span);
    let (first, last) = (tokens.start, tokens.clone().next_back()?);
    let (title, edit) = match warning {
        Warning::UnusedVar | Warning::UnusedVarStrict if first == last => {
            let (name, is_last) = (text.token(first), matches!(text.token(first + 1), ";" | "}"));
            let new = match text.before(first, 1) {
                "~" | "?" => format!("{name}:_"),
                "(" if matches!(text.before(first, 2), "~" | "?") => return None,
                "{" | ";" if is_last && text.is_in_braces(first) => format!("{name} = _"),
                _ => format!("_{name}"),
            };
            (format!("Mark {name} as unused"), Edit::new(span, new))
        }
        Warning::UnusedOpen | Warning::UnusedOpenBang
            if text.token(first) == "open" && text.before(first, 1) != "let" =>
        {
            let line_end = text.bytes[span.end as usize..].iter().position(|byte| !matches!(byte, b' ' | b'\r'));
            let line_end = line_end.map(|it| span.end + it as u32).filter(|&it| text.bytes[it as usize] == b'\n');
            let line = line_end
                .filter(|_| text.starts_line(span.start))
                .map(|end| Span::new(text.file, text.line_start(span.start), end + 1));
            ("Remove the open".to_owned(), Edit::new(line.unwrap_or(span), ""))
        }
        Warning::UnusedRecFlag if text.before(first, 1) == "rec" => {
            ("Remove rec".to_owned(), Edit::new(Span { end: span.start, ..text.span(first - 1) }, ""))
        }
        Warning::MissingRecordFieldPattern => {
            let closing = tokens.rev().find(|&token| text.token(token) == "}")?;
            let new = if text.before(closing, 1) == ";" { " _" } else { "; _" };
            ("End the pattern with ; _".to_owned(), Edit::insert(text.file, text.span(closing - 1).end, new))
        }
        _ => return None,
    };
    Some((title, vec![edit]))
}
