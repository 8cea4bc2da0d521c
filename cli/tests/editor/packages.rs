//! Files that go through a ppx, the sources of packages, and formatting by a stand-in for ocamlformat.

use std::fs;

use serde_json::json;

use crate::client::{Editor, edited, list, places, sandbox};
use crate::common::{self, Sandbox};
use crate::{MAIN, PROGRAM};

/// Runs commands that have the functions of the cases' scripts.
fn script(sandbox: &Sandbox, commands: &str) {
    let prelude = common::repository().join("tests/cases/prelude.sh");
    let ended = common::run(sandbox.command("bash").env("BASH_ENV", prelude).args(["-ec", commands]));
    assert_eq!(ended.code, Some(0), "{}", ended.stderr);
}

#[test]
fn a_file_with_a_ppx_is_expanded_even_while_it_does_not_parse() {
    let manifest = "[dependencies]\nkit = { path = \"kit\" }\n[executable.app]\npreprocess = [\"kit.facts\"]\n";
    let sandbox =
        sandbox(&[("pannier.toml", manifest), (MAIN, "let word = [%loud \"a\"]\nlet size = String.length word\n")]);
    sandbox.copy(&common::repository().join("tests/cases/preprocessors/rewriters_in_a_manifest/kit"), "kit");
    let mut editor = Editor::start_in(sandbox, json!({}));
    assert_eq!(editor.ask("hover", MAIN, "let §word")["contents"]["value"], "```ocaml\nstring\n```");
    assert_eq!(places(&editor.ask("references", MAIN, "let §word")), "main.ml:1:25");
    let offers = editor.ask_with("completion", MAIN, "let word = [%loud \"a\"]\nlet f () = (wor§\nlet words = 1");
    assert_eq!([&offers[0]["label"], &offers[0]["detail"]], ["word", "string"]);
    editor.show(MAIN, "let word = [%loud \"a\"]\nlet size = word + 1\n");
    assert_eq!(editor.diagnostics(MAIN)[0]["range"]["start"], json!({ "line": 1, "character": 11 }));
}

#[test]
fn a_package_can_be_browsed_at_either_end_of_its_link() {
    let sandbox = sandbox(&[PROGRAM, &[(MAIN, "let _ = Outer.about\n")]].concat());
    script(&sandbox, "release inner 1.0 ''; release outer 1.0 inner 'depends: \"inner\"'; pannier add outer");
    let mut editor = Editor::start_in(sandbox, json!({}));
    let actions = editor.ask("codeAction", MAIN, "§Outer");
    editor.apply(&list(&actions).iter().find(|it| it["title"] == "Add outer to the libraries of app").unwrap()["edit"]);

    let linked = editor.ask("definition", MAIN, "§about")["uri"].as_str().unwrap().to_owned();
    let real = fs::canonicalize(linked.strip_prefix("file://").unwrap()).unwrap();
    let character = fs::read_to_string(&real).unwrap().rfind("about").unwrap();
    for uri in [linked, format!("file://{}", real.display())] {
        let place = json!({ "textDocument": { "uri": uri }, "position": { "line": 0, "character": character } });
        assert_eq!(places(&editor.request("textDocument/definition", place)["result"]), "inner.ml:0:4");
    }
}

/// It squeezes blanks, and refuses a text with `!`.
const FORMATTER: &str = r#"
let file = Sys.argv.(Array.length Sys.argv - 1)
let text = In_channel.input_all (if file = "-" then stdin else open_in file)
let () = if String.contains text '!' then (prerr_endline "no bangs"; exit 1)
let () = print_string (String.concat " " (List.filter (( <> ) "") (String.split_on_char ' ' text)))
"#;

#[test]
fn formatting_runs_the_version_that_the_settings_name() {
    let sandbox = sandbox(&[
        ("work/dune-project", "(lang dune 3.0)"),
        ("work/dune", "(library (name a))\n(vendored_dirs theirs)"),
        ("work/a.ml", "let  a =   1\n"),
        ("work/a.mli", "val a : int\n"),
        ("work/theirs/b.ml", "let  b = 2\n"),
        ("tool/dune-project", "(lang dune 3.0)\n(package (name ocamlformat))"),
        ("tool/dune", "(executable (name main) (public_name ocamlformat))"),
        ("tool/main.ml", FORMATTER),
    ]);
    script(&sandbox, "publish tool ocamlformat 0.1; put tool/main.ml 'let () = exit 3'; publish tool ocamlformat 0.2");
    let fmt = |flags: &[&str]| {
        common::run(sandbox.command("pannier").current_dir(sandbox.path("work")).arg("fmt").args(flags))
    };
    assert!(fmt(&[]).stderr.contains("There is no .ocamlformat"));
    sandbox.write("work/.ocamlformat", "profile = default\nversion = 0.1 # the old one\n");
    let checked = fmt(&["--check"]);
    assert_eq!((checked.code, &*checked.stdout), (Some(1), "a.ml\n"), "{}", checked.stderr);
    assert_eq!([fmt(&[]).code, fmt(&["--check"]).code], [Some(0); 2]);
    sandbox.write("work/c.ml", "!");
    assert!(fmt(&["c.ml"]).stderr.contains("no bangs"));

    let mut editor = Editor::start_in(sandbox, json!({}));
    assert_eq!([editor.read("work/a.ml"), editor.read("work/theirs/b.ml")], ["let a = 1\n", "let  b = 2\n"]);
    let text = "let a = 1\nlet  é =  2\n";
    assert_eq!(edited(text, &editor.ask_with("formatting", "work/a.ml", text)), "let a = 1\nlet é = 2\n");
}
