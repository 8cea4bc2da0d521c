//! Turns diagnostics into text: OCaml's two opening lines, which editors and CI matchers read, then the source.

use std::fmt::Write;
use std::ops::Range;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};
use pannier_base::{Diagnostic, Extent, Severity, Span};
use pannier_syntax::{LineTable, Warning};
use serde::{Deserialize, Serialize};

use crate::files::{Bytes, Files};

/// The most lines of one span that an excerpt shows.
const EXCERPT_LINES: usize = 12;

/// A diagnostic with its sources looked up, ready for a terminal or for JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    pub level: ReportLevel,
    /// A warning's number.
    pub code: Option<u8>,
    pub place: Option<Place>,
    pub message: String,
    pub hints: Vec<String>,
    pub related: Vec<Related>,
    /// The whole text, without colours.
    pub rendered: String,
    pub coloured: String,
}

/// Another place that bears on a report.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Related {
    pub place: Place,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ReportLevel {
    Error,
    Warning,
}

/// Lines count from 1, and columns are bytes from 0.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
}

impl From<Extent> for Place {
    fn from(it: Extent) -> Self {
        let [line, end_line] = [it.line, it.end_line].map(|line| line.max(1) as u32);
        let [column, end_column] = [it.column, it.end_column].map(|column| column.max(0) as u32);
        Self { file: it.file.to_string(), line, column, end_line, end_column }
    }
}

impl Report {
    pub fn new(diagnostic: &Diagnostic, files: &Files) -> Self {
        let primary = Excerpt::new(diagnostic.span, files).filter(|_| diagnostic.stated.is_none());
        let labels =
            diagnostic.labels.iter().filter_map(|label| Some((Excerpt::new(label.span, files)?, &*label.text)));
        let labels: Vec<_> = labels.collect();
        let render = |coloured| render(diagnostic, primary.as_ref(), &labels, coloured);
        Self {
            level: if diagnostic.is_fatal() { ReportLevel::Error } else { ReportLevel::Warning },
            code: if let Severity::Warning { number, .. } = diagnostic.severity { Some(number) } else { None },
            place: primary.as_ref().map(Excerpt::extent).or(diagnostic.stated.as_deref().copied()).map(Place::from),
            message: diagnostic.message.clone(),
            hints: diagnostic.notes.clone(),
            related: labels
                .iter()
                .map(|(excerpt, text)| Related { place: excerpt.extent().into(), text: (*text).to_owned() })
                .collect(),
            rendered: render(false),
            coloured: render(true),
        }
    }

    /// The report of a diagnostic that points into no workspace.
    pub fn unplaced(diagnostic: &Diagnostic) -> Self {
        Self::new(diagnostic, &Files::new("".as_ref(), &[]))
    }
}

fn heading(severity: Severity) -> String {
    match severity {
        Severity::Error => "Error".to_owned(),
        Severity::Warning { number, fatal } => {
            let name = Warning::from_number(number).map(|warning| format!(" [{}]", warning.name())).unwrap_or_default();
            if fatal { format!("Error (warning {number}{name})") } else { format!("Warning {number}{name}") }
        }
        Severity::Alert { kind, fatal: true } => format!("Error (alert {kind})"),
        Severity::Alert { kind, fatal: false } if kind == "zero_alloc" => "Warning [zero-alloc]".to_owned(),
        Severity::Alert { kind, fatal: false } if kind == crate::actions::C_WARNING => "Warning [cc]".to_owned(),
        Severity::Alert { kind, fatal: false } => format!("Alert {kind}"),
    }
}

fn render(diagnostic: &Diagnostic, primary: Option<&Excerpt>, labels: &[(Excerpt, &str)], coloured: bool) -> String {
    let (level, colour) = if diagnostic.is_fatal() { (Level::ERROR, "1;91") } else { (Level::WARNING, "1;33") };
    let paint = |text: String, style: &str| if coloured { format!("\x1b[{style}m{text}\x1b[0m") } else { text };
    let mut text = String::new();
    // A warning about a whole file names no characters.
    match primary.filter(|it| it.span.end > 0 || !matches!(diagnostic.severity, Severity::Warning { .. })) {
        Some(Excerpt { lines, span, .. }) => {
            // An error may concern a whole structure or class, so its header names the line where that starts.
            let span = if diagnostic.severity == Severity::Error { lines.first_line(*span) } else { *span };
            let _ = writeln!(text, "{}:", paint(lines.describe(span), "1"));
        }
        None if let Some(stated) = &diagnostic.stated => drop(writeln!(text, "{}:", paint(stated.to_string(), "1"))),
        None if diagnostic.span.is_none() => {}
        None => drop(writeln!(text, "File \"{}\", line 1:", diagnostic.span.file)),
    }
    let message = diagnostic.message.replace('\n', "\n       ");
    let _ = writeln!(text, "{}: {message}", paint(heading(diagnostic.severity), colour));

    let renderer = if coloured { Renderer::styled() } else { Renderer::plain() };
    for snippet in snippets(primary.filter(|excerpt| excerpt.span.end > 0), labels) {
        let _ = writeln!(text, "{}", renderer.render(&[Group::with_level(level.clone()).element(snippet)]));
    }
    for note in &diagnostic.notes {
        let _ = writeln!(text, "{}: {}", paint("Hint".to_owned(), "1;96"), note.replace('\n', "\n      "));
    }
    text
}

/// The primary excerpt with the labels that lie within its lines, then an excerpt for each other label.
fn snippets<'a>(primary: Option<&'a Excerpt>, labels: &'a [(Excerpt, &str)]) -> Vec<Snippet<'a, Annotation<'a>>> {
    let mut others: Vec<_> = labels.iter().collect();
    let first = primary.map(|primary| {
        let own = others.extract_if(.., |(excerpt, _)| excerpt.span == primary.span).last().map(|&(_, label)| label);
        let mut snippet = primary.snippet().annotation(AnnotationKind::Primary.span(primary.range.clone()).label(own));
        for (excerpt, label) in others.extract_if(.., |(excerpt, _)| primary.range_of(excerpt).is_some()) {
            snippet = snippet
                .annotations(primary.range_of(excerpt).map(|range| AnnotationKind::Context.span(range).label(*label)));
        }
        snippet
    });
    let apart = others.into_iter().map(|(excerpt, label)| {
        let annotation = AnnotationKind::Context.span(excerpt.range.clone()).label(*label);
        excerpt.snippet().path(excerpt.lines.position(excerpt.span.start).file.as_str()).annotation(annotation)
    });
    first.into_iter().chain(apart).collect()
}

/// The lines that a span covers.
struct Excerpt {
    span: Span,
    lines: LineTable,
    text: String,
    /// The span within `text`.
    range: Range<usize>,
    first_line: usize,
}

impl Excerpt {
    fn new(span: Span, files: &Files) -> Option<Self> {
        let source: Bytes = (!span.is_none()).then(|| files.text(span.file))??;
        let (start, end) = (span.start as usize, span.end as usize);
        let covered = source.get(start..end)?;
        let is_newline = |byte: &u8| *byte == b'\n';
        let covered = covered.split_inclusive(is_newline).take(EXCERPT_LINES).map(<[u8]>::len).sum::<usize>();
        let end = start + source[start..start + covered].trim_ascii_end().len();
        let from = source[..start].iter().rposition(is_newline).map_or(0, |newline| newline + 1);
        let to = source[end..].iter().position(is_newline).map_or(source.len(), |newline| end + newline);
        // Each part is decoded alone, so that the span keeps its place in a line that is not UTF-8.
        let [before, inside, after] =
            [from..start, start..end, end..to].map(|part| String::from_utf8_lossy(&source[part]));
        let lines = LineTable::new(span.file, &source);
        Some(Self {
            span,
            text: format!("{before}{inside}{}", after.trim_end()),
            range: before.len()..before.len() + inside.len(),
            first_line: lines.position(span.start).line as usize,
            lines,
        })
    }

    /// Where another excerpt's span is in this one's text, if this holds all its lines.
    fn range_of(&self, other: &Self) -> Option<Range<usize>> {
        let skipped = other.first_line.checked_sub(self.first_line).filter(|_| other.span.file == self.span.file)?;
        let start: usize = self.text.split_inclusive('\n').take(skipped).map(str::len).sum();
        (start < self.text.len() && self.text[start..].starts_with(&other.text))
            .then(|| start + other.range.start..start + other.range.end)
    }

    fn snippet<T: Clone>(&self) -> Snippet<'_, T> {
        Snippet::source(&*self.text).line_start(self.first_line)
    }

    fn extent(&self) -> Extent {
        self.lines.extent(self.span)
    }
}
