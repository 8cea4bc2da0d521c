//! Trees in binary form that no parser wrote: damaged, ill-formed, or with places that are not in the text.

use pannier_base::{Diagnostic, SourcePath, Span};
use pannier_syntax::ast::*;
use pannier_syntax::binary::{self, PpxContext};
use pannier_syntax::{ParseOptions, Parsed, parse_implementation};

const MAGIC: &[u8] = b"Caml1999M035";

fn file() -> SourcePath {
    SourcePath::from("a.ml")
}

fn written(source: &str) -> Vec<u8> {
    binary::write_implementation(file(), source.as_bytes(), ParseOptions::default(), &PpxContext::default())
        .unwrap()
        .tree
}

fn read(source: &str, tree: &[u8]) -> Result<Parsed<Structure>, Diagnostic> {
    binary::read_implementation(file(), source.as_bytes(), tree, ParseOptions::default())
}

fn refusal(tree: &[u8]) -> String {
    read("", tree).map(drop).unwrap_err().message
}

/// A file whose tree is encoded as `data`, under the header that `Marshal` has for large values.
fn framed(data: &[u8]) -> Vec<u8> {
    let value = |data: &[u8]| {
        [&[0x84, 0x95, 0xA6, 0xBF, 0, 0, 0, 0], &(data.len() as u64).to_be_bytes(), &[0; 16][..], data].concat()
    };
    [MAGIC, &value(b"\x24a.ml"), &value(data)].concat()
}

#[test]
fn the_context_is_written_and_not_read() {
    let tree = written("let x = 1");
    assert!(binary::is_binary_tree(&tree) && !binary::is_binary_tree(b"Caml1999.x"));
    assert_eq!(binary::source_name(&tree), Some(file()));
    assert!(tree.windows(17).any(|it| it == b"ocaml.ppx.context"));
    assert!(matches!(
        read("let x = 1", &tree).unwrap().tree[..],
        [StructureItem { kind: StructureItemKind::Let(_), .. }]
    ));
}

#[test]
fn other_files_are_refused() {
    assert!(read("", &framed(&[0x03, 0, 0, 0, 0, 0, 0, 0, 0])).unwrap().tree.is_empty());
    // Each level is a pair of the one before: the first written out, the second shared.
    let doubling =
        [vec![0xA0; 60], b"\x21a".to_vec(), (1..=60).flat_map(|distance| [0x04, distance]).collect()].concat();
    for (tree, reason) in [
        (b"let x = 1".to_vec(), "magic number"),
        (b"Caml1999M031".to_vec(), "another version"),
        (b"Caml1999N035".to_vec(), "is an interface"),
        (framed(&[0xA0, 0x40, 0x04, 1]), "holds itself"),
        (framed(&[0x04, 1]), "does not have"),
        (framed(&[0x0C; 9]), "neither an integer"),
        (framed(&[0x13, 0x7F, 0, 0, 0, 0, 0, 0, 0]), "ends too early"),
        (framed(&[0xA0, 0x41, 0x40]), "type of one"),
        (framed(&doubling), "too large"),
    ] {
        assert!(refusal(&tree).contains(reason), "{reason}: {}", refusal(&tree));
    }
}

#[test]
fn a_truncated_or_damaged_tree_does_not_panic() {
    let source = include_str!("sources/grammar.ml");
    let tree = written(source);
    for at in (0..tree.len()).step_by(499) {
        assert!(read(source, &tree[..at]).is_err());
        let mut damaged = tree.clone();
        damaged[at] ^= 1 << (at % 8);
        if let Err(error) = read(source, &damaged) {
            assert!(error.span.end as usize <= source.len());
        }
    }
}

#[test]
fn ill_formed_trees_are_refused_at_their_place() {
    let source = "let x = 1 in x";
    let unit = || Box::new(Expr::new(ExprKind::Array(Vec::new()), Span::default()));
    let body = FunctionBody::Expr(*unit());
    for (kind, reason) in [
        (ExprKind::Tuple(vec![*unit()]), "a tuple"),
        (ExprKind::Let(Box::new(Bindings { recursive: false, bindings: Vec::new() }), unit()), "a let"),
        (ExprKind::Unreachable, "a refutation"),
        (ExprKind::Apply(unit(), Vec::new()), "an application"),
        (ExprKind::Record { fields: Vec::new(), base: None }, "a record"),
        (ExprKind::Function(Box::new(Function { parameters: Vec::new(), result: None, body })), "a function"),
    ] {
        let mut parsed = parse_implementation(file(), source.as_bytes(), ParseOptions::default()).unwrap();
        let StructureItemKind::Eval(expr, _) = &mut parsed.tree[0].kind else { panic!("not an expression") };
        expr.kind = kind;
        let error =
            read(source, &binary::encode_implementation(&parsed.tree, &parsed.lines, None)).map(drop).unwrap_err();
        assert!(error.message.contains(reason), "{}", error.message);
        assert_eq!(error.span.plain(), Span::new(file(), 0, 14));
    }
}

#[test]
fn places_outside_the_text_are_kept() {
    let source = "let a = 1\n# 40 \"b.ml\"\nlet b =\n  2";
    let place = "File \"b.ml\", lines 40-41, characters 0-3";
    let tree = written(source);
    let (within, without) = (read(source, &tree).unwrap(), read("let a = 1", &tree).unwrap());
    assert_eq!(within.tree[1].span.plain(), Span::new(file(), 22, 33));
    assert_eq!(without.tree[1].span.plain(), Span::start_of(file()));
    for (parsed, stated) in [(within, None), (without, Some(place))] {
        assert_eq!(parsed.lines.describe(parsed.tree[1].span), place);
        let settled = parsed.lines.settle(Diagnostic::error(parsed.tree[1].span, ""));
        assert_eq!(settled.stated.map(|it| it.to_string()).as_deref(), stated);
    }
}

#[test]
fn long_and_deep_trees_need_no_large_stack() {
    const COUNT: usize = 8_000;
    for source in [
        format!("[{}]", "1; ".repeat(COUNT)),
        format!("function {}A -> ()", "A | ".repeat(COUNT)),
        "a; ".repeat(COUNT),
        format!("{}[]", "1 :: ".repeat(COUNT)),
        format!("{}{}", "[@@@a ".repeat(COUNT), "]".repeat(COUNT)),
    ] {
        let tree = written(&source);
        let again = read(&source, &tree).unwrap();
        let again = binary::encode_implementation(&again.tree, &again.lines, Some(&PpxContext::default()));
        assert_eq!(binary::first_difference(&again, &tree), None);
    }
}
