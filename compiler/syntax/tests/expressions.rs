//! How expressions and patterns group, and what literals are worth.

use pannier_base::SourcePath;
use pannier_syntax::ast::*;
use pannier_syntax::{ParseOptions, parse_implementation};

fn parse(source: &str) -> Expr {
    let parsed = parse_implementation(SourcePath::from("a.ml"), source.as_bytes(), ParseOptions::default()).unwrap();
    match &parsed.tree[..] {
        [StructureItem { kind: StructureItemKind::Eval(expr, _), .. }] => (**expr).clone(),
        other => panic!("not one expression: {other:?}"),
    }
}

fn node(head: impl ToString, parts: impl IntoIterator<Item = String>) -> String {
    let parts: String = parts.into_iter().map(|part| format!(" {part}")).collect();
    if parts.is_empty() { head.to_string() } else { format!("({}{parts})", head.to_string()) }
}

fn pattern(shown: &Pattern) -> String {
    match &shown.kind {
        PatternKind::Variable(name) => name.name.to_string(),
        PatternKind::Alias(inner, name) => node("as", [pattern(inner), name.name.to_string()]),
        PatternKind::Tuple(parts) => node(",", parts.iter().map(pattern)),
        PatternKind::Or(parts) => node("|", parts.iter().map(pattern)),
        PatternKind::Construct { constructor, argument, .. } => node(constructor, argument.as_deref().map(pattern)),
        PatternKind::Exception(inner) => node("exception", [pattern(inner)]),
        other => format!("{other:?}"),
    }
}

fn case(case: &Case) -> String {
    node("->", [pattern(&case.pattern), expr(&case.body)])
}

fn expr(shown: &Expr) -> String {
    match &shown.kind {
        ExprKind::Name(name) => name.to_string(),
        ExprKind::Constant(literal) if let Ok(Constant::Int(value)) = literal.value() => value.to_string(),
        ExprKind::Apply(function, arguments) => node(expr(function), arguments.iter().map(|it| expr(&it.value))),
        ExprKind::Construct(name, argument) => node(name, argument.as_deref().map(expr)),
        ExprKind::Tuple(parts) => node(",", parts.iter().map(expr)),
        ExprKind::Array(parts) => node("array", parts.iter().map(expr)),
        ExprKind::Sequence(parts, _) => node(";", parts.iter().map(expr)),
        ExprKind::Field(record, label) => node(format!(".{label}"), [expr(record)]),
        ExprKind::SetField(record, label, value) => node(format!(".{label}<-"), [expr(record), expr(value)]),
        ExprKind::Send(object, method) => node(format!("#{}", method.name), [expr(object)]),
        ExprKind::If { condition, then, otherwise } => {
            node("if", [condition, then].into_iter().chain(otherwise).map(|it| expr(it)))
        }
        ExprKind::Let(_, body) => node("let", [expr(body)]),
        ExprKind::Match(_, cases) => node("match", cases.iter().map(case)),
        ExprKind::Function(function) => match &function.body {
            FunctionBody::Expr(body) => node(format!("fun/{}", function.parameters.len()), [expr(body)]),
            FunctionBody::Cases { cases, .. } => {
                node(format!("fun/{}", function.parameters.len()), cases.iter().map(case))
            }
        },
        other => format!("{other:?}"),
    }
}

#[test]
fn grouping() {
    for (source, expected) in [
        ("a + b * c ** d ** e - f", "(- (+ a (* b (** c (** d e)))) f)"),
        ("a = b && c || d && e", "(|| (&& (= a b) c) (&& d e))"),
        ("a @ b :: c ^ d", "(@ a (^ (:: (, b c)) d))"),
        ("a := b, c := d", "(:= a (:= (, b c) d))"),
        ("-a ** b", "(** (~- a) b)"),
        ("- f x", "(~- (f x))"),
        ("f -1 - (-1)", "(- (- f 1) -1)"),
        ("f !a.b c#m.d", "(f (.b (! a)) (.d (#m c)))"),
        ("a ## b.c # m", "(#m (## a (.c b)))"),
        ("a + r.x <- b := c", "(+ a (.x<- r (:= b c)))"),
        ("if a then b := c; d", "(; (if a (:= b c)) d)"),
        ("if a then if b then c else d", "(if a (if b c d))"),
        ("a + let x = y in b; c", "(+ a (let (; b c)))"),
        ("match x with A -> match y with B -> b | C -> c", "(match (-> A (match (-> B b) (-> C c))))"),
        ("a.[i].(j) <- v", "(Array.set (String.get a i) j v)"),
        ("a.{i, j}", "(Bigarray.Array2.get a i j)"),
        ("a.M.%[i; j] <- v", "(M..%[;..]<- a (array i j) v)"),
        ("fun a b -> function C -> c", "(fun/2 (-> C c))"),
        ("fun a -> (function C -> c)", "(fun/1 (fun/0 (-> C c)))"),
        ("function A a :: b, c | d as e -> x", "(fun/0 (-> (as (| (, (:: (, (A a) b)) c) d) e) x))"),
        ("function a as b, c | exception A | B -> x", "(fun/0 (-> (| (, (as a b) c) (exception A) B) x))"),
        ("\\#let + e\u{301}", "(+ let é)"),
        ("\u{feff}a (* \"*)\" '\"' (* don't *) {|*)|} *)\r\nb", "(a b)"),
    ] {
        assert_eq!(expr(&parse(source)), expected, "{source}");
    }
}

#[test]
fn literals() {
    let string = |text: &[u8]| Constant::String(text.into());
    for (source, expected) in [
        ("1_000", Constant::Int(1000)),
        ("-4611686018427387904", Constant::Int(-1 << 62)),
        ("0x7FFF_FFFF_FFFF_FFFF", Constant::Int(-1)),
        ("0xFFFF_FFFFl", Constant::Int32(-1)),
        ("-9223372036854775808L", Constant::Int64(i64::MIN)),
        ("0o17n", Constant::Nativeint(15)),
        ("-. 1.e2", Constant::Float(-100.0)),
        ("0x1.8p1", Constant::Float(3.0)),
        ("0x1p-1074", Constant::Float(f64::from_bits(1))),
        ("0x1.fffffffffffffp1023", Constant::Float(f64::MAX)),
        ("0x1.00000000000008p0", Constant::Float(1.0)),
        ("0x1.000000000000080000001p0", Constant::Float(1.0 + f64::EPSILON)),
        ("'\\o101'", Constant::Char(b'A')),
        ("\"\\065\\x42\\u{e9}\\\n   \\ !\"", string("ABé !".as_bytes())),
        ("\"a\r\nb\"", string(b"a\nb")),
        ("{id|\\n|}|id}", string(b"\\n|}")),
    ] {
        assert!(matches!(&parse(source).kind, ExprKind::Constant(it) if it.value() == Ok(expected)), "{source}");
    }
}

#[test]
fn long_and_deep_expressions_need_no_large_stack() {
    const COUNT: usize = 100_000;
    for source in [
        format!("[{}]", "1; ".repeat(COUNT)),
        "a; ".repeat(COUNT),
        format!("{}1", "1 + ".repeat(COUNT)),
        format!("{}[]", "1 :: ".repeat(COUNT / 10)),
        format!("{}x", "let x = 1 in ".repeat(COUNT / 10)),
        format!("{}x{}", "f (".repeat(COUNT / 10), ")".repeat(COUNT / 10)),
    ] {
        let parsed =
            parse_implementation(SourcePath::from("a.ml"), source.as_bytes(), ParseOptions::default()).unwrap();
        assert_eq!(parsed.tree[0].span.end as usize, source.trim_end().len());
        assert_eq!(pannier_syntax::mentions_of_implementation(&parsed.tree), []);
    }
}
