//! dune's small languages of sets: ordered sets of words, and predicates on file names.

use std::iter::Peekable;
use std::str::Chars;

use glob::Pattern;
use pannier_base::{Diagnostic, deep};

use super::Result;
use super::sexp::Sexp;
use crate::files::Filter;
use crate::workspace::Word;

/// The items before the first `\`, and those after it.
fn split_at_difference(items: &[Sexp]) -> (&[Sexp], &[Sexp]) {
    let at = items.iter().position(|item| item.keyword() == Some("\\"));
    at.map_or((items, &[]), |at| (&items[..at], &items[at + 1..]))
}

/// The words of an ordered set. `element` gives those of a text, or of an `(:include file)`.
pub fn ordered(items: &[Sexp], standard: &[Word], element: &dyn Fn(&Sexp) -> Result<Vec<Word>>) -> Result<Vec<Word>> {
    let (kept, removed) = split_at_difference(items);
    let mut words = Vec::new();
    for item in kept {
        words.extend(match item.list() {
            Some(inner) if item.form().is_none_or(|form| form.0 != ":include") => ordered(inner, standard, element)?,
            _ if item.keyword() == Some(":standard") => standard.to_vec(),
            _ => element(item)?,
        });
    }
    if !removed.is_empty() {
        let removed = ordered(removed, standard, element)?;
        words.retain(|word| removed.iter().all(|removed| removed.text != word.text));
    }
    Ok(words)
}

/// Whether a name is in a set of globs. `standard` says whether it is in `:standard`.
pub fn holds(items: &[Sexp], name: &str, standard: bool) -> Result<bool, Diagnostic> {
    let (kept, removed) = split_at_difference(items);
    let each = |items: &[Sexp]| -> Result<Vec<bool>, Diagnostic> {
        items.iter().map(|item| holds(std::slice::from_ref(item), name, standard)).collect()
    };
    let mut found = false;
    for item in kept {
        found |= match (item.form(), item.list()) {
            (Some(("not", inner)), _) => !holds(inner, name, standard)?,
            (Some(("or", inner)), _) => each(inner)?.contains(&true),
            (Some(("and", inner)), _) => !each(inner)?.contains(&false),
            (_, Some(inner)) => holds(inner, name, standard)?,
            _ if item.keyword() == Some(":standard") => standard,
            _ => glob(item, &item.word()?.text)?.matcher()(name),
        };
    }
    Ok(found && (removed.is_empty() || !holds(removed, name, standard)?))
}

/// One of dune's globs, as patterns of the usual kind. They differ in that `{a,b}` is a choice, a set has no ranges,
/// and some stars stop at a dot.
pub fn glob(place: &Sexp, glob: &str) -> Result<Filter, Diagnostic> {
    let patterns = translate(&mut glob.chars().peekable(), true, false);
    let patterns =
        patterns.ok_or_else(|| place.error("This glob has a bracket that is not closed, or too many choices."))?;
    Ok(Filter::new(&patterns.join("/")))
}

/// No real glob has nearly this many ways through its choices.
const MOST_PATTERNS: usize = 4096;

/// Reads to the end or, inside a choice, to the end of one alternative.
fn translate(rest: &mut Peekable<Chars>, mut is_first: bool, is_inside: bool) -> Option<Vec<String>> {
    let mut patterns = vec![String::new()];
    while let Some(letter) = rest.next_if(|letter| !(is_inside && matches!(letter, ',' | '}'))) {
        let endings = match letter {
            '*' => match (rest.next_if_eq(&'*').is_some(), is_first) {
                (true, true) | (false, false) => vec!["*".to_owned()],
                (false, true) => vec!["[!.]*".to_owned()],
                (true, false) => vec![String::new(), "[!.]*".to_owned()],
            },
            '?' => vec!["?".to_owned()],
            '[' => {
                let negation = if rest.next_if_eq(&'!').is_some() { "!" } else { "" };
                let set: String = std::iter::from_fn(|| rest.next_if(|&letter| letter != ']')).collect();
                rest.next()?;
                vec![format!("[{negation}{}{}]", set.replace('-', ""), if set.contains('-') { "-" } else { "" })]
            }
            '{' => {
                let mut choices = deep(|| translate(rest, is_first, true))?;
                while rest.next()? == ',' {
                    choices.extend(translate(rest, is_first, true)?);
                }
                choices
            }
            '\\' => vec![Pattern::escape(&rest.next()?.to_string())],
            _ => vec![Pattern::escape(&letter.to_string())],
        };
        (patterns.len() * endings.len() <= MOST_PATTERNS).then_some(())?;
        patterns = patterns.iter().flat_map(|start| endings.iter().map(move |end| format!("{start}{end}"))).collect();
        is_first = false;
    }
    Some(patterns)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::workspace::dune::sexp::parse;

    #[test]
    fn an_ordered_set_keeps_its_order_and_repeats() {
        let items = parse("dune".into(), b"a (:standard \\ y) a (b \\ (b \\ b))").unwrap();
        let words = ordered(&items, &["x", "y"].map(Word::implied), &|item| Ok(vec![item.word()?])).unwrap();
        assert_eq!(words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>(), ["a", "x", "a", "b"]);
    }

    #[test]
    fn globs_are_those_of_dune() {
        let place = &parse("dune".into(), b"x").unwrap()[0];
        let matches = |(pattern, name)| glob(place, pattern).unwrap().matcher()(name);
        let matching =
            [("*.txt", "a.txt"), (".*", ".a"), ("**", ".a"), ("[a-c]", "-"), ("a.{ml,{c,h}}", "a.h"), ("\\*", "*")];
        let others = [("*.txt", ".a.txt"), ("a**", "a.ml"), ("[a-c]", "b"), ("[!ab]", "a"), ("\\*", "a")];
        assert_eq!((matching.map(matches), others.map(matches)), ([true; 6], [false; 5]));
        assert!(glob(place, "{a,b").is_err());
    }

    #[test]
    fn a_predicate_has_globs_and_differences() {
        let items = parse("dune".into(), b":standard _{a,b}* \\ test*").unwrap();
        let has = |name: &str| holds(&items, name, !name.starts_with('_')).unwrap();
        assert_eq!(["src", "_b1", "_c", "tests"].map(has), [true, true, false, false]);
    }
}
