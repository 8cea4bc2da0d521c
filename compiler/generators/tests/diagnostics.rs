//! What the generators say about faulty input, and that their output parses with the user's code in its place. The
//! end-to-end cases run what they generate.

use pannier_base::{Diagnostic, SourcePath};
use pannier_generators::{lexer_source, parser_source};
use pannier_syntax::{LineTable, ParseOptions, parse_implementation, parse_interface};

const TOKENS: &str = "%token A B\n%token <int> N\n%start main\n%type <int> main\n%%\n";

fn show(file: SourcePath, source: &[u8], diagnostic: &Diagnostic) -> String {
    format!("{}: {}\n", LineTable::new(file, source).describe(diagnostic.span), diagnostic.message)
}

/// The syntax error in generated code, if there is one.
fn parse_error(file: SourcePath, generated: &[u8]) -> String {
    let error = parse_implementation(file, generated, ParseOptions::default()).err();
    error.map_or_else(String::new, |error| show(file, generated, &error))
}

fn lexer(source: &str) -> String {
    let file = SourcePath::from("lexer.mll");
    match lexer_source(file, source.as_bytes()) {
        Ok(generated) => parse_error(file, &generated),
        Err(error) => show(file, source.as_bytes(), &error),
    }
}

fn parser(source: &str) -> String {
    let file = SourcePath::from("parser.mly");
    match parser_source(file, source.as_bytes()) {
        Ok(generated) => {
            assert!(parse_interface(file, &generated.interface, ParseOptions::default()).is_ok());
            let warnings = generated.warnings.iter().map(|warning| show(file, source.as_bytes(), warning));
            warnings.chain([parse_error(file, &generated.implementation)]).collect()
        }
        Err(error) => show(file, source.as_bytes(), &error),
    }
}

fn transcript(check: impl Fn(&str) -> String, sources: &[&str]) -> String {
    sources.iter().map(|source| format!("{source}\n=> {}\n", check(source))).collect()
}

#[test]
fn faulty_lexers() {
    let transcript = transcript(
        lexer,
        &[
            "let digit = ['0'-'9']\nrule t = parse digits { () }",
            "rule t = parse \"ab\" # 'a' { () }",
            "rule t = parse ('a' { () }",
            "rule t = parse 'a' { \"}\" ",
            "rule t = parse [] { () }",
            "rule t = 'a' { () }",
            "rule t = parse\n  | 'a' { 1 + }",
            "{ let x = }\nrule t = parse eof { () }",
        ],
    );
    insta::assert_snapshot!(transcript);
}

#[test]
fn faulty_grammars() {
    let transcript = transcript(
        |rules| parser(&format!("{TOKENS}{rules}")),
        &[
            "main: A { $1 }",
            "main: N { $2 }",
            "main: A",
            "main: items { 0 }",
            "main: A { 0 }; A: B { 0 }",
            "main: n = N { n }",
            "main: N { $1 } | main A main { 0 }",
            "main: A { 0 } | A { 1 }",
            "main: N { $1 + }",
        ],
    );
    insta::assert_snapshot!(transcript);
}

#[test]
fn braces_in_literals_and_comments_do_not_end_an_action() {
    assert_eq!(lexer("rule t = parse _ as c' { ignore ('}', \"}\", {|}|}, c', { a = 1 }) (* } *) }"), "");
    assert_eq!(parser(&format!("{TOKENS}main: A /* c */ N {{ ignore (\"$9\", '}}'); $2 }} // c")), "");
}

#[test]
fn lookaheads_are_finer_than_follow_sets() {
    let rules = "main: left A right { 0 } | right { 0 }; left: B right { 0 } | N { 0 }; right: left { 0 }";
    assert_eq!(parser(&format!("{TOKENS}{rules}")), "");
}

#[test]
fn precedences_settle_conflicts() {
    assert_eq!(
        parser(&format!("%left A\n%right B\n{TOKENS}main: N {{ 0 }} | main A main {{ 0 }} | main B main {{ 0 }}")),
        ""
    );
}

#[test]
fn an_expression_of_exponential_size_is_refused() {
    let doublings = "let a = a a\n".repeat(80);
    assert!(lexer(&format!("let a = 'a'\n{doublings}rule t = parse a {{ () }}")).contains("too large"));
}

#[test]
fn every_prefix_of_a_file_gets_an_answer() {
    let lexer_text =
        "{ } let d = ['0'-'9'] # '5' rule t x = parse (d+ as n) | \"\\n\" eof { n } and u = shortest _* { 0 }";
    let grammar_text = format!("%{{ %}} %left A {TOKENS}main: main A N %prec A {{ $3 }} | error {{ 0 }}; %% let x = 1");
    for (text, check) in [(lexer_text, lexer as fn(&str) -> String), (&grammar_text, parser)] {
        let answers: Vec<String> = (0..=text.len()).map(|length| check(&text[..length])).collect();
        assert!(!answers[0].is_empty() && answers[text.len()].is_empty(), "{answers:?}");
    }
}
