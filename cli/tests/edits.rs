//! After any sequence of edits, an incremental build gives the same bytes as a clean one.

pub mod common;

use std::fs;

use common::{Sandbox, repository, run};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// Each choice is one way in which the sources can differ, and an edit flips one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Choice {
    Body,
    Comment,
    FieldType,
    ConstructorOrder,
    FieldOrder,
    Arity,
    ShadowThroughOpen,
    ShadowingFile,
    Interface,
    Flags,
    Parameter,
    ParameterOrder,
    Captures,
}

use Choice::*;

const CHOICES: &[Choice] = &[
    Body,
    Comment,
    FieldType,
    ConstructorOrder,
    FieldOrder,
    Arity,
    ShadowThroughOpen,
    ShadowingFile,
    Interface,
    Flags,
    Parameter,
    ParameterOrder,
    Captures,
];

/// Every file's text, or nothing for one that does not exist.
fn sources(chosen: &[Choice]) -> Vec<(&'static str, Option<String>)> {
    let has = |choice| chosen.contains(&choice);
    let pick = |choice, with: &'static str, without: &'static str| if has(choice) { with } else { without };
    let (number, one) = (pick(FieldType, "float", "int"), pick(FieldType, "1.", "1"));
    let types = format!(
        "type colour = {}\ntype point = {{ {} }}\ntype size = {{ amount : {number} }}\n",
        pick(ConstructorOrder, "Blue of int | Green | Red", "Red | Green | Blue of int"),
        pick(FieldOrder, "y : int; x : int", "x : int; y : int"),
    );
    let (limit, limit_type) =
        (pick(ShadowThroughOpen, "let limit = 9", ""), pick(ShadowThroughOpen, "val limit : int", ""));
    let base = format!(
        "{}{types}let size = {{ amount = {one} }}\nlet add {} x + y + {}\n{limit}\n",
        pick(Comment, "(* Moves every line. *)\n", ""),
        pick(Arity, "x = print_char '.'; fun y ->", "x y ="),
        pick(Body, "100", "0"),
    );
    let user = "let limit = 1\nopen Base\n\
        let rank = function Red -> limit | Green -> add 1 2 | Blue n -> n + List.length [ n ]\n\
        let place p = assert (p.x > 0); p.x - p.y + compare size.amount size.amount\n";
    let manifest = format!(
        "[library.lib]\nflags = [{}]\n[library.pack]\nlibraries = [\"lib\"]\nparameters = [\"P\"{}]\n\
         [executable.app]\nlibraries = [\"pack\"]\n",
        pick(Flags, "\"-noassert\"", ""),
        pick(Parameter, ", \"()\"", ""),
    );
    let main = format!(
        "module M = Pack (struct let a = 2 let b = 5 end) {}\n\
         let () = List.iter print_int [ M.Second.go (Blue 4); M.Second.go Red; Lib.User.place {{ x = 7; y = 3 }} ]\n",
        pick(Parameter, "()", ""),
    );
    let first = pick(Captures, "let cell = ref P.b\nlet scale n = n * P.a + !cell", "let scale n = n * P.a - P.b");
    vec![
        ("pannier.toml", Some(manifest)),
        ("lib/base.ml", Some(base)),
        (
            "lib/base.mli",
            has(Interface).then(|| format!("{types}val size : size\nval add : int -> int -> int\n{limit_type}")),
        ),
        ("lib/list.ml", has(ShadowingFile).then(|| "let length _ = 50".to_owned())),
        ("lib/user.ml", Some(user.to_owned())),
        ("pack/p.mli", Some(pick(ParameterOrder, "val b : int val a : int", "val a : int val b : int").to_owned())),
        ("pack/first.ml", Some(first.to_owned())),
        ("pack/second.ml", Some("let go colour = First.scale (Lib.User.rank colour + Lib.User.rank Green)".to_owned())),
        ("app/main.ml", Some(main)),
    ]
}

fn write(sandbox: &Sandbox, chosen: &[Choice]) {
    for (path, text) in sources(chosen) {
        match text {
            _ if fs::read_to_string(sandbox.path(path)).ok() == text => {}
            Some(text) => sandbox.write(path, text),
            None => fs::remove_file(sandbox.path(path)).unwrap(),
        }
    }
}

/// Builds with the sandbox's own cache, and gives the executable.
fn build(sandbox: &Sandbox, profile: &str, jobs: &str) -> Vec<u8> {
    let mut command = sandbox.command("pannier");
    command.args(["build", "-j", jobs]).args((profile == "release").then_some("--release"));
    let ended = run(command.env("PANNIER_CACHE_DIR", sandbox.path(".cache")));
    assert_eq!(ended.code, Some(0), "{}", ended.stderr);
    fs::read(sandbox.path(&format!("_pannier/{profile}/app"))).unwrap()
}

fn check(edits: &[Choice], profile: &str) {
    // The clean builds start from a cache that holds the standard library and nothing of this workspace.
    let seed = Sandbox::new();
    seed.copy(&repository().join("workspace-examples/hello"), ".");
    build(&seed, profile, "2");
    let seeded = || {
        let sandbox = Sandbox::new();
        sandbox.copy(&seed.path(".cache"), ".cache");
        sandbox
    };
    let (edited, mut chosen) = (seeded(), Vec::new());
    write(&edited, &chosen);
    build(&edited, profile, "2");
    for &edit in edits {
        match chosen.iter().position(|&choice| choice == edit) {
            Some(index) => drop(chosen.remove(index)),
            None => chosen.push(edit),
        }
        let clean = seeded();
        write(&edited, &chosen);
        write(&clean, &chosen);
        assert!(
            build(&edited, profile, "3") == build(&clean, profile, "1"),
            "{profile} differs after {edit:?}, with {chosen:?}"
        );
    }
}

proptest! {
    #![proptest_config(Config {
        cases: std::env::var("PROPTEST_CASES").map_or(1, |cases| cases.parse().unwrap()),
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    })]

    #[test]
    fn dev_builds_do_not_depend_on_history(edits in edits()) {
        check(&edits, "dev");
    }

    #[test]
    fn release_builds_do_not_depend_on_history(edits in edits()) {
        check(&edits, "release");
    }
}

/// Every edit once and a few twice, in any order.
fn edits() -> impl Strategy<Value = Vec<Choice>> {
    prop::sample::subsequence(CHOICES, 3).prop_flat_map(|again| Just([CHOICES, &again].concat()).prop_shuffle())
}
