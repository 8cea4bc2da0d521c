//! Code actions.

use serde_json::{Value, json};

use crate::client::{Editor, list, sandbox};
use crate::{MAIN, PROGRAM, SHOP};

fn action(editor: &mut Editor, file: &str, text: &str, title: &str) -> Value {
    editor.sandbox.write(file, text.replace('§', ""));
    let actions = editor.ask_with("codeAction", file, text);
    editor.close(file);
    let found = list(&actions).iter().find(|it| it["title"].as_str().unwrap().starts_with(title));
    found.unwrap_or_else(|| panic!("no {title} in {text}: {actions}"))["edit"].clone()
}

/// Applies an action, which must leave the workspace with no error, and gives the file's new text.
fn act(editor: &mut Editor, file: &str, text: &str, title: &str) -> String {
    let edit = action(editor, file, text, title);
    editor.apply(&edit);
    editor.assert_builds();
    editor.read(file).replace("failwith \"TODO\"", "?")
}

fn check(title: &str, cases: &[(&str, &str)]) {
    let mut editor =
        Editor::start(&[PROGRAM, &[("app/shape.ml", "type t = Dot | Line of int | Box of int * int")]].concat());
    for (before, after) in cases {
        assert_eq!(act(&mut editor, MAIN, before, title), *after);
    }
}

#[test]
fn missing_cases_are_added() {
    check(
        "Add the missing cases",
        &[
            (
                "let f s =\r\n  §match s with\r\n  | Shape.Dot -> 0\r\n",
                "let f s =\r\n  match s with\r\n  | Shape.Dot -> 0\r\n  | Shape.Line _ -> ?\r\n  | Shape.Box (_, _) -> ?\r\n",
            ),
            ("let f = (function§ Some true -> 1)", "let f = (function Some true -> 1 | Some false -> ? | None -> ?)"),
            ("let f = §function 1 -> 1", "let f = function 1 -> 1 | _ -> ?"),
            (
                "let f a = §match a with [] -> match a with _ -> 1",
                "let f a = match a with [] -> (match a with _ -> 1) | _::_ -> ?",
            ),
            (
                "type _ e = I : int e | J : int e | B : bool e\nlet f : int e -> int = §function I -> 1",
                "type _ e = I : int e | J : int e | B : bool e\nlet f : int e -> int = function I -> 1 | J -> ?",
            ),
        ],
    );
}

#[test]
fn a_variable_is_taken_apart() {
    check(
        "Destruct",
        &[
            (
                "let f (o : int option) =\n  §o",
                "let f (o : int option) =\n  (match o with\n   | None -> ?\n   | Some _ -> ?)",
            ),
            (
                "let f (b : bool) =\n  match §b with",
                "let f (b : bool) =\n  match b with\n  | false -> ?\n  | true -> ?",
            ),
            (
                "let f : bool option -> int = function None -> 0 | Some §_ -> 1",
                "let f : bool option -> int = function None -> 0 | Some false -> 1 | Some true -> 1",
            ),
            (
                "let f : int list -> _ = function §l -> l",
                "let f : int list -> _ = function [] as l -> l | _ :: _ as l -> l",
            ),
            ("let f §p = fst p", "let f ((_, _) as p) = fst p"),
        ],
    );
}

#[test]
fn suggested_fixes_are_applied() {
    check(
        "",
        &[
            ("let _ = List.§lenght []", "let _ = List.length []"),
            ("let _ = §Lits.length []", "let _ = List.length []"),
            ("let _ = Shape.§Lnie 1", "let _ = Shape.Line 1"),
            ("let f ~count = count + 1 let _ = f ~cuont:§1", "let f ~count = count + 1 let _ = f ~count:1"),
            ("let loop n = §loop n", "let rec loop n = loop n"),
            ("let r = ref 1 let _ = §r + 1", "let r = ref 1 let _ = !r + 1"),
            ("let _ = let §unused = 1 in 2", "let _ = let _unused = 1 in 2"),
        ],
    );
}

#[test]
fn an_interface_is_written() {
    let text = "type t = A\nlet §f A = 1\n";
    let mut editor = Editor::start(&[PROGRAM, &[(MAIN, "let _ = Dep.f")]].concat());
    act(&mut editor, "app/dep.ml", text, "Write dep.mli");
    assert_eq!(editor.read("app/dep.mli"), "type t = A\nval f : t -> int\n");
    assert_eq!(act(&mut editor, "app/dep.mli", "type t\n§", "Write the declarations"), "type t\n\nval f : t -> int\n");

    let capabilities = json!({ "workspace": { "workspaceEdit": { "resourceOperations": ["create"] } } });
    let edit = action(&mut Editor::start_in(sandbox(PROGRAM), capabilities), MAIN, text, "Write main.mli");
    assert_eq!(edit["documentChanges"][0]["kind"], "create");
}

#[test]
fn an_argument_gets_the_items_that_it_lacks() {
    let manifest = "[library.shop]\nparameters = [\"Coin\"]\n[executable.app]\nlibraries = [\"shop\"]\n";
    let mut editor =
        Editor::start(&[SHOP, &[("pannier.toml", manifest), ("app/cents.ml", "let zero = 0\ntype t = int")]].concat());
    let mut write = |text| act(&mut editor, MAIN, text, "Write the missing items");
    assert_eq!(
        write("module S = §Shop (struct type t = int end)"),
        "module S = Shop (struct type t = int\n  let zero : t = assert false\n  let add : t -> t -> t = fun _ _ -> ?\nend)"
    );
    assert!(
        write("module C = struct\nend\nmodule S = Shop (§C)").starts_with("module C = struct\n  type t\n  let zero")
    );
    write("module S = Shop (§Cents)");
    assert!(editor.read("app/cents.ml").ends_with("int\n\nlet add : t -> t -> t = fun _ _ -> failwith \"TODO\"\n"));
}

#[test]
fn so_does_that_of_an_instance_in_the_manifest() {
    let manifest = "[library.shop]\nparameters = [\"Coin\"]\n[library.cents]\n\
                    [executable.app]\nlibraries = [\"cents\", \"sho§p(Cents)\"]\n";
    let mut editor = Editor::start(&[SHOP, &[("cents/cents.ml", "type t = int\n"), (MAIN, "")]].concat());
    editor.sandbox.write("pannier.toml", manifest.replace('§', ""));
    editor.tell("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    assert_ne!(editor.diagnostics("pannier.toml"), json!([]));
    act(&mut editor, "pannier.toml", manifest, "Write the missing items");
    assert!(editor.read("cents/cents.ml").contains("let zero"));
}

#[test]
fn a_missing_library_is_listed() {
    let manifest = "[library.util]\n\n[executable.app] # the program\n";
    let mut editor = Editor::start(&[("pannier.toml", manifest), ("util/a.ml", "let x = 1")]);
    act(&mut editor, MAIN, "let _ = §Util.A.x", "Add util");
    act(&mut editor, MAIN, "let _ = §Unix.time", "Add unix");
    assert_eq!(editor.read("pannier.toml"), format!("{manifest}libraries = [\"util\", \"unix\"]\n"));

    let files = [
        ("dune-project", "(lang dune 3.0)"),
        ("util/dune", "(library (name tools) (wrapped false))"),
        ("util/a.ml", "let x = 1"),
    ];
    let mut editor = Editor::start(&[&files[..], &[("app/dune", "(executable\n (name main))\n")]].concat());
    act(&mut editor, MAIN, "let _ = §A.x", "Add tools");
    act(&mut editor, MAIN, "let _ = §Thread.self", "Add threads");
    assert_eq!(editor.read("app/dune"), "(executable\n (name main)\n (libraries tools threads))\n");
}
