//! Completion and signature help. Both check the text with a name that nothing declares at the cursor.

use pannier_base::{SourcePath, Span};
use pannier_typing::index::{CAPITALISED_CURSOR, Call, Declared, LOWERCASE_CURSOR, Offer, Question, Sort};

use super::text::{Text, is_word_byte};
use super::{Project, Result};

#[derive(Default)]
pub struct Completions {
    /// What has been typed of the name, with its sigil.
    pub typed: Span,
    /// A colon follows the name, as it does a label.
    pub has_colon: bool,
    /// Best first.
    pub offers: Vec<Offer>,
}

impl Project {
    pub fn completions(&mut self, file: SourcePath, offset: u32) -> Result<Completions> {
        let text = self.required_text(file)?;
        let (before, after) = text.split_at((offset as usize).min(text.len()));
        let (head, prefix) =
            before.split_at(before.len() - before.iter().rev().take_while(|&&it| is_word_byte(it)).count());
        let tail = &after[after.iter().take_while(|&&it| is_word_byte(it)).count()..];
        let prefix = String::from_utf8_lossy(prefix);
        let cursors: &[&str] = match prefix.chars().next() {
            None => &[LOWERCASE_CURSOR, CAPITALISED_CURSOR],
            Some(first) if first.is_uppercase() => &[CAPITALISED_CURSOR],
            Some(first) if first.is_alphabetic() || first == '_' => &[LOWERCASE_CURSOR],
            Some(_) => &[],
        };
        let found = self.at(file, |viewpoint, shelf| {
            let question = || Question::Completion(prefix.to_string());
            cursors
                .iter()
                .find_map(|it| viewpoint.index(shelf, &[head, it.as_bytes(), tail].concat(), question()).offers)
        })?;
        let Some(mut offers) = found else { return Ok(Completions::default()) };
        if head.ends_with(b"`") && offers.is_empty() {
            offers = written_tags(&Text::new(file, text.clone()), &prefix, head.len() as u32);
        }
        let has_sigil =
            offers.iter().any(|it| matches!(it.sort, Sort::Label | Sort::Tag) && head.ends_with(it.lead.as_bytes()));
        Ok(Completions {
            typed: Span::new(file, head.len() as u32 - u32::from(has_sigil), before.len() as u32),
            has_colon: tail.starts_with(b":"),
            offers,
        })
    }

    /// The call that the cursor is giving an argument to, and the text of its function.
    pub fn call(&mut self, file: SourcePath, offset: u32) -> Result<Option<(String, Call)>> {
        let text = self.required_text(file)?;
        let (before, after) = text.split_at((offset as usize).min(text.len()));
        let is_between = before.last().is_some_and(|it| it.is_ascii_whitespace() || b"(~?:".contains(it))
            && after.first().is_none_or(|it| it.is_ascii_whitespace() || b")]};,".contains(it));
        let argument = if is_between { LOWERCASE_CURSOR } else { "" };
        let text = [before, argument.as_bytes(), after].concat();
        let call = self.at(file, |viewpoint, shelf| viewpoint.index(shelf, &text, Question::Call(offset)).call)?;
        Ok(call.map(|call| {
            let function = text.get(call.function.start as usize..call.function.end as usize).unwrap_or_default();
            let is_short = !function.contains(&b'\n');
            (if is_short { String::from_utf8_lossy(function).into_owned() } else { "_".to_owned() }, call)
        }))
    }
}

/// Where no type lists any tags, those that the file has elsewhere.
fn written_tags(text: &Text, prefix: &str, cursor: u32) -> Vec<Offer> {
    let is_tag = |&token: &usize| text.before(token, 1) == "`" && text.span(token).start != cursor;
    let mut names: Vec<&str> = (0..text.lexemes.len()).filter(is_tag).map(|token| text.token(token)).collect();
    names.retain(|name| name.starts_with(prefix) && name.bytes().all(is_word_byte));
    names.sort_unstable();
    names.dedup();
    let offer = |name: &str| Offer {
        declared: Declared::new(Sort::Tag, name.into(), Span::default()),
        sort: Sort::Tag,
        lead: "`".to_owned(),
        detail: String::new(),
        is_function: false,
    };
    names.into_iter().map(offer).collect()
}
