//! Reads a findlib `META` file: the libraries of a package, with their archives and what they require.

use crate::{Result, error};

const MAX_DEPTH: usize = 20;

/// What holds for the code that pannier makes.
const PREDICATES: &[&str] = &["native", "mt", "mt_posix"];

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Library {
    /// With dots, as its users write it.
    pub name: String,
    pub requires: Vec<String>,
    /// The names of its `.cmxa` and `.cmx` files.
    pub archives: Vec<String>,
    pub link_options: Vec<String>,
}

#[derive(Debug, PartialEq, Eq)]
enum Token {
    Word(String),
    Text(String),
    Symbol(char),
}

fn tokens(text: &str) -> Vec<Token> {
    let (mut letters, mut tokens) = (text.trim_start_matches('\u{feff}').chars().peekable(), Vec::new());
    let is_in_word = |letter: &char| letter.is_alphanumeric() || "_.-".contains(*letter);
    while let Some(letter) = letters.next() {
        match letter {
            '#' => drop(letters.find(|&letter| letter == '\n')),
            '"' => {
                let mut text = String::new();
                while let Some(letter) = letters.next().filter(|&letter| letter != '"') {
                    text.extend(if letter == '\\' { letters.next() } else { Some(letter) });
                }
                tokens.push(Token::Text(text));
            }
            _ if is_in_word(&letter) => {
                let rest = std::iter::from_fn(|| letters.next_if(is_in_word));
                tokens.push(Token::Word(std::iter::once(letter).chain(rest).collect()));
            }
            _ if letter.is_whitespace() || letter == ',' => {}
            _ => tokens.push(Token::Symbol(letter)),
        }
    }
    tokens
}

/// A variable's value under some predicates, all of which hold.
struct Setting<'a> {
    variable: &'a str,
    predicates: usize,
    is_addition: bool,
    value: &'a str,
}

/// The package's own library, and then those inside it.
pub fn parse(package: &str, text: &str) -> Result<Vec<Library>> {
    let mut libraries = Vec::new();
    match read(package.to_owned(), &tokens(text), 0, &mut libraries) {
        Some([]) => Ok(libraries),
        _ => Err(error("Its META file is not in findlib's syntax.")),
    }
}

/// Reads one library up to its closing parenthesis, and gives the tokens from there on.
fn read<'a>(name: String, mut rest: &'a [Token], depth: usize, libraries: &mut Vec<Library>) -> Option<&'a [Token]> {
    use Token::{Symbol, Text, Word};
    let (place, mut settings) = (libraries.len(), Vec::new());
    libraries.push(Library::default());
    while let [Word(variable), after @ ..] = rest {
        if let ("package", [Text(inner), Symbol('('), body @ ..]) = (&**variable, after) {
            let after =
                read(format!("{name}.{inner}"), body, Some(depth + 1).filter(|&it| it < MAX_DEPTH)?, libraries)?;
            rest = after.strip_prefix(&[Symbol(')')])?;
            continue;
        }
        let (predicates, after) = match after {
            [Symbol('('), inside @ ..] => inside.split_at(inside.iter().position(|it| *it == Symbol(')'))? + 1),
            _ => (&[][..], after),
        };
        let (is_addition, after) = after.strip_prefix(&[Symbol('+')]).map_or((false, after), |after| (true, after));
        let [Symbol('='), Text(value), after @ ..] = after else { return None };
        let holds = |token: &Token| match token {
            Word(word) => word.strip_prefix('-').map_or(PREDICATES.contains(&&**word), |it| !PREDICATES.contains(&it)),
            _ => true,
        };
        let setting = Setting { variable, predicates: predicates.len(), is_addition, value };
        settings.extend(predicates.iter().all(holds).then_some(setting));
        rest = after;
    }
    // The assignment with most predicates counts, and then every addition.
    let words = |variable: &str, between: &[char]| -> Vec<String> {
        let all =
            |is_addition| settings.iter().filter(move |it| it.variable == variable && it.is_addition == is_addition);
        let chosen = all(false).rev().max_by_key(|setting| setting.predicates).into_iter().chain(all(true));
        let words = chosen.flat_map(|setting| setting.value.split_whitespace()).flat_map(|word| word.split(between));
        words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
    };
    let (requires, archives) = (words("requires", &[',']), words("archive", &[',']));
    libraries[place] = Library { name, requires, archives, link_options: words("linkopts", &[]) };
    Some(rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_native_settings_count() {
        let text = r#"# a
            requires = "a, b" requires(native) += "c" requires(toploop) += "d"
            archive(byte) = "p.cma" archive(native) = "p.cmxa" archive(native,plugin) = "p.cmxs"
            package "in" ( requires = "e" requires(-byte, mt) = "p" )"#;
        let libraries = parse("p", text).unwrap();
        let shown: Vec<_> =
            libraries.iter().map(|it| format!("{} {:?} {:?}", it.name, it.requires, it.archives)).collect();
        assert_eq!(shown, [r#"p ["a", "b", "c"] ["p.cmxa"]"#, r#"p.in ["p"] []"#]);
        assert!(parse("p", "package \"a\" (").is_err());
    }
}
