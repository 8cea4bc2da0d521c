//! Edits of OCaml sources and their flags. The executables must have the same bytes.

use std::fs;

use crate::common::{Sandbox, run};
use crate::{Choice, pannier, update};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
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

use Edit::*;

/// Every file's text, or nothing for one that does not exist.
fn sources(chosen: &[Edit]) -> Vec<(&'static str, Option<String>)> {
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

impl Choice for Edit {
    const ALL: &[Self] = &[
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
    const SHOWS_EACH: bool = false;

    fn write(sandbox: &Sandbox, chosen: &[Self]) {
        sources(chosen).into_iter().for_each(|(path, text)| update(sandbox, path, text));
    }

    fn observe(sandbox: &Sandbox, _: &[Self], options: &[&str]) -> Vec<u8> {
        linked_afresh(sandbox, options).0
    }
}

/// Builds, and gives the program and what the build said.
pub fn linked_afresh(sandbox: &Sandbox, options: &[&str]) -> (Vec<u8>, String) {
    let profile = if options.contains(&"--release") { "release" } else { "dev" };
    let program = sandbox.path(&format!("_pannier/{profile}/app"));
    // A program that is there would be patched, and its bytes would then depend on its history.
    if profile == "dev" && program.exists() {
        fs::remove_file(&program).unwrap();
    }
    let ended = run(&mut pannier(sandbox, "build", options));
    assert_eq!(ended.code, Some(0), "{}", ended.stderr);
    (fs::read(program).unwrap(), ended.stderr)
}
