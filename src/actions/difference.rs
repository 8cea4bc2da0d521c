//! Says how an output differs from what was expected.

use std::fmt::Write;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag};

use crate::workspace::Comparison;

/// How many lines are shown of each side of one change, and how many changes.
const MOST_LINES: usize = 10;
const MOST_CHANGES: usize = 10;

/// After this long, a coarser difference will do.
const PATIENCE: Duration = Duration::from_secs(1);

pub fn describe(comparison: &Comparison, expected: &[u8], actual: &[u8]) -> String {
    let (path, advice) =
        (comparison.expected, if comparison.is_promotable { " To accept it, use --promote." } else { "" });
    if !comparison.is_text {
        return format!("{} differs from {path}.{advice}", comparison.actual);
    }
    let [expected, actual]: [Vec<&[u8]>; 2] =
        [expected, actual].map(|it| it.split_inclusive(|&byte| byte == b'\n').collect());
    let steps =
        similar::capture_diff_slices_deadline(Algorithm::Myers, &expected, &actual, Some(Instant::now() + PATIENCE));
    let changes: Vec<_> =
        steps.iter().map(|step| step.as_tag_tuple()).filter(|step| step.0 != DiffTag::Equal).collect();
    let mut text = String::new();
    for (index, (_, old, new)) in changes.iter().take(MOST_CHANGES).enumerate() {
        let _ = match (index, old.start + 1) {
            (0, line) => write!(text, "Its output differs from {path} at line {line}.{advice}"),
            (_, line) => write!(text, "\nAt line {line}:"),
        };
        for (sign, lines) in [('-', &expected[old.clone()]), ('+', &actual[new.clone()])] {
            for line in lines.iter().take(MOST_LINES).map(|line| String::from_utf8_lossy(line)) {
                let _ = match (line.strip_suffix("\r\n"), line.strip_suffix('\n')) {
                    (Some(line), _) => write!(text, "\n{sign} {line} (CRLF)"),
                    (_, Some(line)) => write!(text, "\n{sign} {}", line.replace('\u{feff}', "(byte-order mark)")),
                    _ => write!(text, "\n{sign} {line} (no newline)"),
                };
            }
            if lines.len() > MOST_LINES {
                let _ = write!(text, "\n{sign} ... and {} more lines", lines.len() - MOST_LINES);
            }
        }
    }
    if changes.len() > MOST_CHANGES {
        let _ = write!(text, "\n... and {} more changes", changes.len() - MOST_CHANGES);
    }
    text
}
