//! Identifiers beyond ASCII. OCaml 5.3 allows the letters of Latin-9, in UTF-8, whether composed or not.

use pannier_base::Name;

use super::Fault;

/// Each combining mark, the letters that it may follow, and what they become.
const COMPOSITIONS: [(char, &str, &str); 8] = [
    ('\u{300}', "AEIOUaeiou", "ÀÈÌÒÙàèìòù"),
    ('\u{301}', "AEIOUYaeiouy", "ÁÉÍÓÚÝáéíóúý"),
    ('\u{302}', "AEIOUaeiou", "ÂÊÎÔÛâêîôû"),
    ('\u{303}', "ANOano", "ÃÑÕãñõ"),
    ('\u{308}', "AEIOUYaeiouy", "ÄËÏÖÜŸäëïöüÿ"),
    ('\u{30a}', "Aa", "Åå"),
    ('\u{30c}', "SZsz", "ŠŽšž"),
    ('\u{327}', "Cc", "Çç"),
];

fn compose(text: &str) -> String {
    let mut composed = String::with_capacity(text.len());
    for letter in text.chars() {
        let merged = COMPOSITIONS
            .iter()
            .find(|(mark, ..)| *mark == letter)
            .and_then(|(_, plain, accented)| accented.chars().nth(plain.find(composed.chars().next_back()?)?));
        if merged.is_some() {
            composed.pop();
        }
        composed.push(merged.unwrap_or(letter));
    }
    composed
}

fn is_allowed(letter: char) -> bool {
    letter.is_ascii()
        || matches!(letter, 'À'..='Ö' | 'Ø'..='ö' | 'ø'..='ÿ' | 'Œ' | 'œ' | 'Š' | 'š' | 'Ž' | 'ž' | 'Ÿ' | 'ẞ')
}

/// Whether an identifier starts with a capital, or why it is not an identifier.
pub(super) fn is_capitalised(identifier: &[u8]) -> Result<bool, (Fault, String)> {
    if identifier.is_ascii() {
        return Ok(identifier[0].is_ascii_uppercase());
    }
    let Ok(text) = str::from_utf8(identifier) else {
        let message =
            format!("The name {} is not valid UTF-8. Save the file in that encoding.", identifier.escape_ascii());
        return Err((Fault::Encoding, message));
    };
    let text = compose(text);
    match text.chars().find(|letter| !is_allowed(*letter)) {
        Some(letter) => {
            let code = u32::from(letter);
            Err((
                Fault::Letter,
                format!("A name cannot have the character U+{code:04X}: its letters must be those of Latin-9"),
            ))
        }
        None => Ok(text.starts_with(char::is_uppercase)),
    }
}

/// The name that an identifier or operator stands for.
pub(crate) fn identifier_name(spelling: &[u8]) -> Name {
    let spelling = spelling.strip_prefix(b"\\#").unwrap_or(spelling);
    match str::from_utf8(spelling) {
        Ok(text) if text.is_ascii() => Name::from(text),
        _ => Name::from(&compose(&String::from_utf8_lossy(spelling))),
    }
}

/// Whether a word has only small letters that an identifier may have, and underscores.
pub(super) fn is_lowercase(word: &[u8]) -> bool {
    str::from_utf8(word).is_ok_and(|text| compose(text).chars().all(|it| is_allowed(it) && !it.is_uppercase()))
}
