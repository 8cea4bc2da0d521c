//! dune's small languages of sets: ordered sets of words, and predicates on file names.

use pannier_base::Diagnostic;

use super::Result;
use super::sexp::Sexp;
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
            _ => matches(item, &item.word()?.text, name)?,
        };
    }
    Ok(found && (removed.is_empty() || !holds(removed, name, standard)?))
}

/// Whether a name matches a glob, which may have `{a,b}` alternatives.
pub fn matches(place: &Sexp, glob: &str, name: &str) -> Result<bool, Diagnostic> {
    if let Some((opened, after)) = glob.split_once('}')
        && let Some((before, alternatives)) = opened.rsplit_once('{')
    {
        let mut each = alternatives.split(',').map(|middle| matches(place, &format!("{before}{middle}{after}"), name));
        return each.try_fold(false, |found, matched| Ok(found | matched?));
    }
    let pattern = glob::Pattern::new(&glob.replace("**", "*"));
    Ok(pattern.map_err(|error| place.error(format!("This is not a valid glob: {}.", error.msg)))?.matches(name))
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
    fn a_predicate_has_globs_and_differences() {
        let items = parse("dune".into(), b":standard _{a,b}* \\ test*").unwrap();
        let has = |name: &str| holds(&items, name, !name.starts_with('_')).unwrap();
        assert_eq!(["src", "_b1", "_c", "tests"].map(has), [true, true, false, false]);
    }
}
