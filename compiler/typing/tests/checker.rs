//! Checks units against the real standard library: snapshots of what is inferred or reported, and the stability of
//! the fingerprints on which rebuilds depend.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use pannier_base::{Diagnostic, Fingerprint, ItemKey, Name, Namespace, Severity, SourcePath, UnitPath};
use pannier_syntax::{ParseOptions, binary, parse_implementation, parse_interface};
use pannier_typing::tree::Linkage;
use pannier_typing::{
    Checked, Imports, Interface, Options, Query, Role, Unit, check_implementation, check_interface, print_interface,
};

/// The standard library, and the units that a test adds.
#[derive(Default)]
struct World {
    interfaces: RefCell<BTreeMap<UnitPath, Arc<Interface>>>,
    reads: RefCell<Vec<(UnitPath, Query)>>,
}

fn with_warnings(specification: &str) -> Options {
    let mut options = Options::default();
    options.warnings.set_warnings(specification).unwrap();
    options
}

fn unit(path: &str, options: Options) -> Unit {
    let sees_stdlib = !matches!(path, "Stdlib" | "Stdlib.CamlinternalFormatBasics");
    let opens = Vec::from_iter(sees_stdlib.then(|| Name::from("Stdlib")));
    let options = Options { opens, ..options };
    Unit { path: UnitPath::new(path), linkage: Linkage::Static, applicative: false, sealed: false, options }
}

fn stdlib_source(name: &str) -> Option<String> {
    let file = format!("../../stdlib/{}{}.mli", name[..1].to_lowercase(), &name[1..]);
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(file)).ok()
}

impl World {
    fn interface(&self, path: &str, source: &str) -> Arc<Interface> {
        let parsed = parse_interface(SourcePath::from(path), source.as_bytes(), ParseOptions::default()).unwrap();
        let checked = check_interface(&unit(path, with_warnings("-a")), &parsed.tree, Role::Implemented, self);
        assert_eq!(checked.diagnostics, []);
        let interface = Arc::new(Interface::from_bytes(checked.value.unwrap().to_bytes().to_vec()).unwrap());
        self.interfaces.borrow_mut().insert(UnitPath::new(path), interface.clone());
        interface
    }

    fn implementation(&self, source: &str, options: Options) -> Checked<Interface> {
        let parsed =
            parse_implementation(SourcePath::from("main.ml"), source.as_bytes(), ParseOptions::default()).unwrap();
        let Checked { value, diagnostics } = check_implementation(&unit("Main", options), &parsed.tree, None, self);
        Checked { value: value.and_then(|it| it.interface), diagnostics }
    }
}

impl Imports for World {
    fn resolve(&self, name: Name) -> Option<UnitPath> {
        let own = UnitPath::new(&name);
        let is_known = self.interfaces.borrow().contains_key(&own);
        if is_known { Some(own) } else { stdlib_source(&name).map(|_| UnitPath::new("Stdlib").child(&name)) }
    }

    fn read(&self, unit: UnitPath, query: Query) -> Option<Arc<Interface>> {
        self.reads.borrow_mut().push((unit, query));
        let known = self.interfaces.borrow().get(&unit).cloned();
        known.or_else(|| Some(self.interface(unit.as_str(), &stdlib_source(&unit.name())?)))
    }

    fn visible(&self) -> Vec<Name> {
        Vec::new()
    }
}

fn render(source: &str, diagnostic: &Diagnostic) -> String {
    let excerpt = |span: pannier_base::Span| match span.file.as_str() {
        "main.ml" => source[span.start as usize..span.end as usize].lines().next().unwrap_or_default().to_owned(),
        other => format!("in {other}"),
    };
    let kind = match diagnostic.severity {
        Severity::Error => "Error".to_owned(),
        Severity::Warning { number, .. } => format!("Warning {number}"),
        Severity::Alert { kind, .. } => format!("Alert {kind}"),
    };
    let labels = diagnostic.labels.iter().map(|label| format!("{} <{}>\n", label.text, excerpt(label.span)));
    let notes = diagnostic.notes.iter().map(|note| format!("{note}\n"));
    format!(
        "{kind} <{}>\n{}\n{}",
        excerpt(diagnostic.span),
        diagnostic.message,
        labels.chain(notes).collect::<String>()
    )
}

/// Each of the programs, which blank lines separate, with its diagnostics or else the start of its signature.
fn transcript(programs: &str, options: Options) -> String {
    const SIGNATURE_LINES: usize = 12;
    let (world, mut text) = (World::default(), String::new());
    for source in programs.trim_end().split("\n\n") {
        let checked = world.implementation(source, options.clone());
        let mut outcome: String = checked.diagnostics.iter().map(|it| render(source, it)).collect();
        if let Some(interface) = checked.value.filter(|_| outcome.is_empty()) {
            outcome = print_interface(&interface, &world).split_inclusive('\n').take(SIGNATURE_LINES).collect();
        }
        writeln!(text, "{source}\n{}", outcome.lines().map(|line| format!("  > {line}\n")).collect::<String>())
            .unwrap();
    }
    text
}

#[test]
fn declarations() {
    insta::assert_snapshot!(transcript(include_str!("programs/declarations.txt"), Options::default()));
}

#[test]
fn modules() {
    insta::assert_snapshot!(transcript(include_str!("programs/modules.txt"), Options::default()));
}

#[test]
fn module_corners() {
    insta::assert_snapshot!(transcript(include_str!("programs/module_corners.txt"), Options::default()));
}

#[test]
fn unused() {
    insta::assert_snapshot!(transcript(include_str!("programs/unused.txt"), with_warnings("+a-4-40-41-42")));
}

#[test]
fn principality() {
    let options = Options { principal: true, ..with_warnings("-40") };
    insta::assert_snapshot!(transcript(include_str!("programs/principality.txt"), options));
}

fn item(namespace: Namespace, name: &str) -> Query {
    Query::Item(ItemKey { namespace, name: Name::from(name) })
}

#[test]
fn fingerprints_hold_no_positions() {
    let world = World::default();
    let plain = world.interface("A", "type t = X module M : sig val f : t end");
    let moved = world.interface("A", "\n(** A type. *)\ntype t =\n  | X\n\nmodule M : sig\n  val f : t\nend");
    assert_ne!(plain.to_bytes(), moved.to_bytes());
    assert_eq!(plain.fingerprint(Query::Whole), moved.fingerprint(Query::Whole));
}

#[test]
fn an_edit_changes_only_the_answers_that_it_touches() {
    let world = World::default();
    let before = world.interface("A", "type t = X val f : t val g : int");
    let after = world.interface("A", "val h : int type u = X type t = X val f : t val g : bool");
    let changed = |query| before.fingerprint(query) != after.fingerprint(query);
    assert_eq!(before.fingerprint(item(Namespace::Value, "h")), Fingerprint::ABSENT);
    for query in [Query::Form, item(Namespace::Type, "t"), item(Namespace::Value, "f")] {
        assert!(!changed(query), "{query:?}");
    }
    for query in
        [Query::Whole, item(Namespace::Value, "g"), item(Namespace::Value, "h"), item(Namespace::Constructor, "X")]
    {
        assert!(changed(query), "{query:?}");
    }
}

/// What checking `source` asks of the unit `A`.
fn queries(source: &str) -> Vec<Query> {
    let world = World::default();
    world.interface("A", "type t val compare : t -> t -> int val other : int");
    assert_eq!(world.implementation(source, Options::default()).diagnostics, []);
    let reads = world.reads.take().into_iter().filter(|read| read.0.as_str() == "A");
    reads.map(|read| read.1).filter(|&query| query != Query::Form).collect()
}

#[test]
fn a_unit_reads_only_what_it_needs() {
    assert_eq!(queries("module B = A"), []);
    assert_eq!(queries("let x = A.other"), [item(Namespace::Value, "other")]);
    assert_eq!(queries("module S = Set.Make (A)"), [item(Namespace::Type, "t"), item(Namespace::Value, "compare")]);
    assert!(queries("open A let x = max_int").contains(&item(Namespace::Value, "max_int")));
    assert!(queries("include A").contains(&Query::Whole));
}

#[test]
fn a_truncated_interface_is_refused() {
    let bytes = World::default().interface("A", "type t = X val f : t").to_bytes().to_vec();
    assert!((0..bytes.len()).all(|length| Interface::from_bytes(bytes[..length].to_vec()).is_none()));
}

/// The programs whose diagnostics the snapshots above hold.
fn programs_with_diagnostics() -> impl Iterator<Item = &'static str> {
    let all = [
        include_str!("programs/declarations.txt"),
        include_str!("programs/modules.txt"),
        include_str!("programs/unused.txt"),
    ];
    all.into_iter().flat_map(|programs| programs.trim_end().split("\n\n"))
}

fn binary_tree(source: &str) -> Vec<u8> {
    let context = binary::PpxContext::default();
    binary::write_implementation("main.ml".into(), source.as_bytes(), ParseOptions::default(), &context).unwrap().tree
}

/// Without its text, every span of a tree is the same empty range. So this fails if the checker tells nodes apart, or
/// orders them, by their offsets, which a rewriter is free to choose.
#[test]
fn a_tree_has_the_same_diagnostics_without_its_text() {
    let (world, unit, file) = (World::default(), unit("Main", with_warnings("+a")), SourcePath::from("main.ml"));
    let shown = |parsed: pannier_syntax::Parsed<_>| {
        let tree: Vec<_> = parsed.tree;
        let found = check_implementation(&unit, &tree, None, &world).diagnostics;
        let line = |it: &Diagnostic| {
            if it.span.serial == 0 && it.span.end == 0 { 1 } else { parsed.lines.extent(it.span).line }
        };
        let mut all: Vec<_> = found.iter().map(|it| (line(it), it.message.clone())).collect();
        all.sort();
        all
    };
    for source in programs_with_diagnostics() {
        let parsed = parse_implementation(file, source.as_bytes(), ParseOptions::default()).unwrap();
        let read = binary::read_implementation(file, b"", &binary_tree(source), ParseOptions::default()).unwrap();
        assert_eq!(shown(read), shown(parsed), "{source}");
    }
}

#[test]
fn a_damaged_tree_that_can_be_read_can_be_checked() {
    let rounds = std::env::var("PANNIER_ROUNDS").map_or(10, |it| it.parse().unwrap());
    let (world, unit, mut seed) = (World::default(), unit("Main", with_warnings("+a")), 1_u64);
    let mut random = |bound: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) as usize % bound
    };
    let mut checked = 0;
    for source in programs_with_diagnostics() {
        let parsed = parse_implementation("main.ml".into(), source.as_bytes(), ParseOptions::default()).unwrap();
        let tree = binary::encode_implementation(&parsed.tree, &parsed.lines, None);
        for _ in 0..rounds {
            let mut damaged = tree.clone();
            damaged[random(tree.len())] ^= 1 << random(4);
            if let Ok(read) =
                binary::read_implementation("main.ml".into(), source.as_bytes(), &damaged, ParseOptions::default())
            {
                let Checked { value, diagnostics } = check_implementation(&unit, &read.tree, None, &world);
                assert!(value.is_some() || diagnostics.iter().any(Diagnostic::is_fatal), "{source}");
                checked += 1;
            }
        }
    }
    assert!(checked > 100);
}

#[test]
fn messages_of_rewriters() {
    insta::assert_snapshot!(transcript(include_str!("programs/rewriters.txt"), Options::default()));
}
