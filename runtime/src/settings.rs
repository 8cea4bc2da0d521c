//! What the environment asks of the runtime.

use std::env;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// A fixed size for the nursery, in place of one that adapts.
    pub nursery_words: Option<usize>,
    /// The garbage that the major heap may hold, as a percentage of its live data.
    pub space_overhead: Option<usize>,
    pub stack_words: Option<usize>,
    pub max_domains: Option<usize>,
    pub records_backtraces: bool,
    pub randomizes_tables: bool,
    pub verifies_heap: bool,
}

impl Settings {
    pub fn from_environment() -> Self {
        let parameters = env::var("OCAMLRUNPARAM").or_else(|_| env::var("CAMLRUNPARAM")).unwrap_or_default();
        let settings = Self::from_parameters(&parameters);
        Self {
            nursery_words: env::var("PANNIER_NURSERY_WORDS").ok().and_then(|n| number(&n)).or(settings.nursery_words),
            verifies_heap: env::var("PANNIER_VERIFY_HEAP").is_ok_and(|setting| setting != "0"),
            ..settings
        }
    }

    /// Reads `OCAMLRUNPARAM`. Letters that mean nothing to this runtime are ignored.
    fn from_parameters(parameters: &str) -> Self {
        let mut settings = Self::default();
        for parameter in parameters.split(',') {
            let (letter, value) =
                parameter.split_once('=').map_or((parameter, Some(1)), |(letter, n)| (letter, number(n)));
            match letter {
                "b" => settings.records_backtraces = value.is_some_and(|value| value != 0),
                "R" => settings.randomizes_tables = true,
                "d" => settings.max_domains = value,
                "l" => settings.stack_words = value,
                "o" => settings.space_overhead = value,
                "s" => settings.nursery_words = value,
                _ => {}
            }
        }
        settings
    }
}

/// A decimal or hexadecimal number, with an optional binary `k`, `M` or `G`.
fn number(text: &str) -> Option<usize> {
    let scaled = |(suffix, shift)| Some((text.strip_suffix(suffix)?, shift));
    let (digits, shift) = [('k', 10), ('M', 20), ('G', 30)].into_iter().find_map(scaled).unwrap_or((text, 0));
    let count = match digits.strip_prefix("0x") {
        Some(digits) => usize::from_str_radix(digits, 16),
        None => digits.parse(),
    };
    count.ok()?.checked_mul(1 << shift)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_parameters_and_skips_the_rest() {
        let expected = Settings {
            nursery_words: Some(4096),
            space_overhead: Some(32),
            records_backtraces: true,
            ..Settings::default()
        };
        assert_eq!(Settings::from_parameters("s=4k,v=0x400,b,o=0x20,l=lots"), expected);
        assert_eq!(Settings::from_parameters("b,b=0"), Settings::default());
    }
}
