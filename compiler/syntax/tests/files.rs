//! Whole files: their errors and warnings, the modules that they name, their lines and their documentation.

use pannier_base::{Diagnostic, Name, SourcePath, Span};
use pannier_syntax::ast::{Alert, SignatureItemKind};
use pannier_syntax::{
    LineTable, ParseOptions, Warning, Warnings, mentions_of_implementation, parse_implementation, parse_interface,
};

fn file() -> SourcePath {
    SourcePath::from("a.ml")
}

fn diagnostics(source: &[u8]) -> String {
    let lines = LineTable::new(file(), source);
    let show = |it: &Diagnostic| {
        let labels = it.labels.iter().map(|label| format!("\n   {}: {}", lines.describe(label.span), label.text));
        format!("=> {}: {}{}\n", lines.describe(it.span), it.message, labels.collect::<String>())
    };
    match parse_implementation(file(), source, ParseOptions::default()) {
        Ok(parsed) => parsed.warnings.iter().map(show).collect(),
        Err(error) => show(&error),
    }
}

#[test]
fn errors_and_warnings() {
    let sources: [&[u8]; 17] = [
        b"let x = (1 + 2",
        b"module M = struct\n  let x = [1; 2\nend",
        b"let x = 1\nlet y = 2 in y",
        b"let method = 1",
        b"let f = function 1 -> | 2 -> 3",
        b"type t = { a : int, b : int }",
        b"let x = ) \"never closed",
        b"let s = \"never closed",
        b"(* outer (* inner *)",
        b"(* a \" b *)",
        b"let c = '\\300'",
        b"let n = 12abc",
        b"let caf\xe9 = 1",
        b"let f ~in:x = x",
        b"# 40 \"b.mll\"\n\nlet = 1",
        b"let s = \"\\d\"",
        b"let f = (*) *) 1",
    ];
    let entry = |source: &[u8]| format!("{}\n{}\n", String::from_utf8_lossy(source), diagnostics(source));
    insta::assert_snapshot!(sources.map(entry).concat());
}

#[test]
fn free_module_names() {
    let source = "
        module L = Lib.Sub
        module Own = struct module Inner = struct end end
        open Opened
        open Own
        module F (P : Sigs.S) = struct let x = P.x end
        let a = L.Deep.x + Inner.y + (let module B = Own in B.z) + B.z
        let f (module U : S) : Make(Arg).t = U.x [@ignored Payload.x]";
    let parsed = parse_implementation(file(), source.as_bytes(), ParseOptions::default()).unwrap();
    let mentions = mentions_of_implementation(&parsed.tree);
    let shown = mentions
        .iter()
        .map(|it| format!("{:?} {}", it.role, it.path.iter().map(Name::as_str).collect::<Vec<_>>().join(".")));
    let expected = ["Alias Lib.Sub", "Open Opened", "Use Sigs", "Use Lib.Sub.Deep", "Use B", "Use Make", "Use Arg"];
    assert_eq!(shown.collect::<Vec<_>>(), expected);
}

#[test]
fn documentation_belongs_to_the_item_that_it_touches() {
    let source = b"(** File. *)\n\nval a : t\n(** After. *)\n\n(** Before. *)\nval b : t [@@deprecated \"Use a.\"]";
    let parsed = parse_interface(file(), source, ParseOptions::default()).unwrap();
    let [SignatureItemKind::Value(a), SignatureItemKind::Value(b)] = [1, 2].map(|it| &parsed.tree[it].kind) else {
        panic!("not two values");
    };
    assert_eq!([a, b].map(|it| it.attributes.doc().unwrap()), ["After.", "Before."]);
    assert_eq!(b.attributes.alerts().map(|alert| alert.message).collect::<Vec<_>>(), ["Use a."]);
}

#[test]
fn warning_specifications() {
    let mut warnings = Warnings::default();
    assert!(warnings.is_enabled(Warning::PartialMatch) && !warnings.is_enabled(Warning::UnusedOpen));
    warnings.set_warnings("-a+k-33@8..9").unwrap();
    warnings.set_warnings("+unused-var").unwrap();
    let enabled = Warning::ALL.iter().filter(|it| warnings.is_enabled(**it)).map(|it| it.number());
    assert_eq!(enabled.collect::<Vec<_>>(), [8, 9, 26, 32, 34, 35, 36, 37, 38, 39]);
    assert!(warnings.report(Warning::PartialMatch, Span::default(), "").unwrap().is_fatal());
    assert!(warnings.set_warnings("+9..8").is_err() && warnings.set_alerts("deprecated").is_err());

    let deprecated = Alert { kind: Name::from("deprecated"), message: String::new() };
    assert_eq!(warnings.report_alert(&deprecated, Span::default(), "f"), None);
    warnings.set_alerts("+all++deprecated").unwrap();
    assert!(warnings.report_alert(&deprecated, Span::default(), "f").unwrap().is_fatal());
}

/// Every construct of the grammar. The reference compiler parses it too.
const GRAMMAR: &[u8] = include_bytes!("sources/grammar.ml");

#[test]
fn the_whole_grammar_parses() {
    assert_eq!(diagnostics(GRAMMAR), "");
}

#[test]
fn a_truncated_file_is_faulted_within_its_bounds() {
    for length in (0..GRAMMAR.len()).step_by(7) {
        if let Err(error) = parse_implementation(file(), &GRAMMAR[..length], ParseOptions::default()) {
            assert!(error.span.start <= error.span.end && error.span.end as usize <= length, "{error:?}");
        }
    }
}

#[test]
fn unsafe_cannot_reach_a_binary_tree() {
    use pannier_syntax::binary::{PpxContext, read_implementation, write_implementation};
    let (file, source) = ("main.ml".into(), b"let first a = a.(0)");
    let tree = write_implementation(file, source, ParseOptions::default(), &PpxContext::default()).unwrap().tree;
    let warnings = |unchecked_indexing| {
        let options = ParseOptions { unchecked_indexing, ..ParseOptions::default() };
        let parsed = read_implementation(file, source, &tree, options).unwrap();
        parsed.warnings.into_iter().map(|it| it.message).collect::<Vec<_>>()
    };
    assert!(warnings(false).is_empty());
    assert_eq!(warnings(true), ["-unsafe does not reach a.(i) in this file, which a preprocessor has already parsed."]);
}
