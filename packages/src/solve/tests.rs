//! The solver against small repositories, and against a search of every choice.

use std::fs;

use pannier_base::Span;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::opam::{Value, Variables};

/// A repository of releases, each `NAME.VERSION` with the text of its opam file.
fn repository(releases: &[(impl AsRef<str>, impl AsRef<str>)]) -> (tempfile::TempDir, Index) {
    let (folder, mut index) = (tempfile::tempdir().unwrap(), Index::default());
    for (release, text) in releases {
        let name = release.as_ref().split('.').next().unwrap();
        let place = folder.path().join(format!("packages/{name}/{}", release.as_ref()));
        fs::create_dir_all(&place).and_then(|()| fs::write(place.join("opam"), text.as_ref())).unwrap();
    }
    index.add(folder.path(), None).unwrap();
    (folder, index)
}

fn solve_in(index: &Index, depends: &str, preferred: &[(&str, &str)], updated: &[&str]) -> Result<Solution> {
    let requirement = |formula: &Value| Requirement { formula: formula.clone(), span: Span::default() };
    let depends = Value::parse(&format!("[{depends}]")).unwrap().items().iter().map(requirement).collect();
    solve(Problem {
        request: &Request { depends, own: ["mine".to_owned()].into(), ..Request::default() },
        index,
        pinned: &Pinned::new(),
        machine: &Machine::default(),
        preferred: &preferred.iter().map(|&(name, version)| (name.to_owned(), version.into())).collect(),
        updated: &updated.iter().map(|&name| name.to_owned()).collect(),
    })
}

fn shown(solution: Result<Solution>) -> String {
    let release = |(name, it): (&String, &Chosen)| {
        format!("{name}.{}{}", it.release.version, if it.is_for_tests { "(test)" } else { "" })
    };
    match solution {
        Ok(solution) => solution.iter().map(release).collect::<Vec<_>>().join(" "),
        Err(error) => [vec![error.message], error.notes].concat().join("\n"),
    }
}

fn check(releases: &[(&str, &str)], depends: &str) -> String {
    shown(solve_in(&repository(releases).1, depends, &[], &[]))
}

#[test]
fn alternatives_classes_and_optional_packages() {
    let releases = [
        ("a.1", r#"depends: [("b" | "c") "mine" {> "9"} "f" {post}] depopts: ["d"] conflicts: ["d" {>= "2"}]"#),
        ("b.1", r#"conflict-class: "k""#),
        ("c.1", ""),
        ("d.1", ""),
        ("d.2", ""),
        ("e.1", r#"conflict-class: "k""#),
        ("f.1", r#"depends: "a""#),
    ];
    assert_eq!(check(&releases, r#""a""#), "a.1 b.1 f.1");
    assert_eq!(check(&releases, r#""a" "e" "d" {with-test}"#), "a.1 c.1 d.1(test) e.1 f.1");
}

#[test]
fn an_avoided_version_is_the_last_resort() {
    let releases =
        [("a.1", ""), ("a.1+dune", ""), ("a.2", r#"depends: "b""#), ("b.1", "flags: avoid-version"), ("a.3", "[")];
    assert_eq!(check(&releases, r#""a""#), "a.1");
    assert_eq!(check(&releases, r#""a" {>= "2"}"#), "a.2 b.1");
}

#[test]
fn an_update_moves_only_what_it_must() {
    let releases =
        [("a.1", ""), ("a.2", r#"depends: "b" {> "1"}"#), ("b.1", ""), ("b.2", ""), ("c.1", ""), ("c.2", "")];
    let ((_folder, index), kept) = (repository(&releases), [("b", "1"), ("c", "1")]);
    assert_eq!(shown(solve_in(&index, r#""a" "b" "c""#, &kept, &[])), "a.1 b.1 c.1");
    assert_eq!(shown(solve_in(&index, r#""a" "b" "c""#, &kept, &["a"])), "a.2 b.2 c.1");
}

#[test]
fn failures_explain_themselves() {
    let releases = [
        ("glyph.1", ""),
        ("glyph.2", ""),
        ("ink.1", r#"conflicts: "glyph""#),
        ("new.1", r#"depends: "ocaml" {>= "5.4"}"#),
        ("page.1", r#"depends: "glyph" {>= "2"}"#),
        ("page.2", r#"depends: "glyph" {>= "2"}"#),
        ("win.1", r#"available: os = "win32""#),
    ];
    let requests =
        [r#""page" "glyph" {< "2"}"#, r#""page" "ink""#, r#""new" | "win""#, r#""glpyh""#, r#""page" {> "7"}"#];
    insta::assert_snapshot!(requests.map(|request| format!("{request}\n{}\n", check(&releases, request))).join("\n"));
}

const NAMES: [&str; 4] = ["a", "b", "c", "d"];

fn atom() -> impl Strategy<Value = String> {
    let relation = proptest::sample::select(&[">=", "<", "=", "!="][..]);
    (0..NAMES.len(), relation, 1..4)
        .prop_map(|(name, relation, bound)| format!("{:?} {{{relation} \"{bound}\"}}", NAMES[name]))
}

fn formula() -> impl Strategy<Value = String> {
    prop_oneof![3 => atom(), 1 => (atom(), atom(), atom()).prop_map(|(a, b, c)| format!("({a} | {b} & {c})"))]
}

fn opam_file() -> impl Strategy<Value = String> {
    let parts = (proptest::collection::vec(formula(), 0..2), proptest::option::weighted(0.3, atom()), 0..6);
    parts.prop_map(|(depends, conflict, extra)| {
        let extra = ["conflict-class: \"k\"", "flags: avoid-version"].get(extra as usize).unwrap_or(&"");
        format!("depends: [{}] conflicts: [{}] {extra}", depends.join(" "), conflict.unwrap_or_default())
    })
}

/// Whether these releases meet a request and one another's needs.
fn fits(chosen: &[Release], depends: &str) -> bool {
    let machine = Machine::default();
    let is_met = |need: &Need| chosen.iter().any(|it| it.name == need.name && need.constraint.allows(&it.version));
    let asked = Value::parse(&format!("[{depends}]")).unwrap();
    let is_content = |release: &Release| {
        release.formulas("depends", &machine).iter().all(|it| it.holds(&is_met))
            && !release
                .formulas("conflicts", &machine)
                .iter()
                .any(|it| it.holds(&|it| it.name != release.name && is_met(it)))
    };
    Formula::each(asked.items(), &Variables::new(&machine, "", "")).iter().all(|it| it.holds(&is_met))
        && chosen.iter().all(is_content)
        && chosen.iter().filter(|it| it.file.field("conflict-class").is_some()).count() <= 1
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_solution_is_found_exactly_when_there_is_one(
        files in proptest::collection::vec(opam_file(), NAMES.len() * 3),
        depends in proptest::collection::vec(formula(), 1..4),
    ) {
        let named = |(place, text): (usize, String)| (format!("{}.{}", NAMES[place / 3], place % 3 + 1), text);
        let releases: Vec<_> = files.into_iter().enumerate().map(named).collect();
        let ((_folder, index), depends) = (repository(&releases), depends.join(" "));
        match solve_in(&index, &depends, &[], &[]) {
            Ok(solution) => prop_assert!(fits(&solution.into_values().map(|it| it.release).collect::<Vec<_>>(), &depends)),
            Err(_) => {
                let all = NAMES.map(|name| index.releases(name).iter().map(|it| it.read(name).unwrap()).collect::<Vec<_>>());
                for digits in 0..4_usize.pow(NAMES.len() as u32) {
                    let pick = |(place, all): (usize, &Vec<Release>)| all.get(digits >> (2 * place) & 3).cloned();
                    prop_assert!(!fits(&all.iter().enumerate().filter_map(pick).collect::<Vec<_>>(), &depends));
                }
            }
        }
    }
}
