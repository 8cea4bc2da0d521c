//! Renaming.

use serde_json::json;

use crate::client::{Editor, edited, sandbox};
use crate::{MAIN, PROGRAM, common};

/// Renames in the files on disk, or gives the refusal.
fn rename(editor: &mut Editor, file: &str, marked: &str, name: &str) -> Result<(), String> {
    let mut params = editor.show(file, &editor.marked(file, marked));
    params["newName"] = name.into();
    let reply = editor.request("textDocument/rename", params);
    editor.close(file);
    if let Some(why) = reply["error"]["message"].as_str() {
        return Err(why.to_owned());
    }
    editor.apply(&reply["result"]);
    Ok(())
}

#[test]
fn a_pun_keeps_its_other_meaning() {
    let record = "type r = { x : int; y : int }\n";
    let cases = [
        ("let f §x y = { x; y }", "let f z y = { x = z; y }"),
        ("let f { x; _ } = §x", "let f { x = z; _ } = z"),
        ("let f { x : int; _ } = §x", "let f { x : int = z; _ } = z"),
        ("let f { x; y } = { x; y }.§x", "let f { z = x; y } = { z = x; y }.z"),
        ("let f ~x ?y () = §x, y let _ = f ~x:1", "let f ~x:z ?y () = z, y let _ = f ~x:1"),
        ("let f ?(x = 1) () = §x", "let f ?x:(z = 1) () = z"),
        ("let f ~x = x let g §x = f ~x + f ~(x : int)", "let f ~x = x let g z = f ~x:z + f ~x:(z : int)"),
        ("let f ~x = x let g x = f ~x + f ~§x:1", "let f ~z:x = x let g x = f ~z:x + f ~z:1"),
        ("let ( let* ) = ( |> ) let f §x = let* x in x", "let ( let* ) = ( |> ) let f z = let* x = z in x"),
        ("let f = function `A §x | `B x -> x", "let f = function `A z | `B z -> z"),
        (
            "let o = object val mutable §v = 1 method m = v <- v end",
            "let o = object val mutable z = 1 method m = z <- z end",
        ),
        ("let x = 1 let f x = x let _ = §x", "let z = 1 let f x = x let _ = z"),
        (
            "module type S = sig type t end module type T = S with type §t = int",
            "module type S = sig type z end module type T = S with type z = int",
        ),
    ];
    let mut editor = Editor::start(PROGRAM);
    for (before, after) in cases {
        let mut params = editor.show(MAIN, &format!("{record}{before}"));
        params["newName"] = "z".into();
        let reply = editor.request("textDocument/rename", params);
        assert_eq!(reply.get("error"), None, "{before}");
        let text = edited(&format!("{record}{before}").replace('§', ""), &reply["result"]["changes"][editor.uri(MAIN)]);
        assert_eq!(text.lines().nth(1), Some(after));
    }
}

const STORE: &[(&str, &str)] = &[
    ("pannier.toml", "[library.store]\nparameters = [\"Key\"]\n[executable.app]\nlibraries = [\"store\"]\n"),
    ("store/key.mli", "type t\r\nval show : t -> string\r\n"),
    (
        "store/log.mli",
        "type entry = Line of { key : Key.t }\nmodule Text : sig val line : prefix:string -> entry -> string end\n",
    ),
    (
        "store/log.ml",
        "type entry = Line of { key : Key.t }\nmodule Text = struct let line ~prefix (Line { key }) = prefix ^ Key.show key end\n",
    ),
    ("app/word.ml", "type t = string\nlet show w = w\nlet compare = String.compare\n"),
    ("app/unreached.ml", "let _ = Word.show\nmodule Words = Set.Make (Word)\n"),
    ("app/lexer.mll", "rule next = parse eof { Word.show \"\" }\n"),
    (
        MAIN,
        "module S = Store (struct type t = int let show = string_of_int end)\nmodule W = Store (Word)\n\
         let show = S.Log.Text.line ~prefix:\"\u{1F4B0}\" (S.Log.Line { key = 4 })\nlet _ = Lexer.next\n",
    ),
];

#[test]
fn a_name_goes_through_interfaces_parameters_and_arguments() {
    let mut editor = Editor::start(STORE);
    let renames = [
        (
            "store/log.ml",
            "Key.§show",
            "text",
            &["store/key.mli", "app/word.ml", "app/unreached.ml", "app/lexer.mll", MAIN][..],
        ),
        (MAIN, "§key", "id", &["store/log.ml", "store/log.mli"]),
        (MAIN, "Log.§Line", "Row", &["store/log.ml", "store/log.mli"]),
        ("store/log.mli", "§prefix", "lead", &["store/log.ml", MAIN]),
        ("store/log.ml", "§Text", "Plain", &["store/log.mli", MAIN]),
        ("store/log.mli", "val §line", "row", &["store/log.ml", MAIN]),
        ("store/log.ml", "§entry", "item", &["store/log.mli"]),
    ];
    for (file, marked, name, others) in renames {
        assert_eq!(rename(&mut editor, file, marked, name), Ok(()));
        assert_eq!(others.iter().find(|other| !editor.read(other).contains(name)), None, "{name}");
        editor.assert_builds();
    }
    assert!(editor.read(MAIN).contains("let show = S.Log.Plain.row ~lead:\"\u{1F4B0}\" (S.Log.Row { id = 4 })"));
    assert_eq!(editor.read("store/key.mli"), "type t\r\nval text : t -> string\r\n");
}

#[test]
fn a_rename_that_would_do_harm_is_refused() {
    let mut editor =
        Editor::start(&[STORE, &[("app/local.ml", "let f a b = a + b\nlet g a = let c = 1 in a + c\n")]].concat());
    let mut refusal = |file, marked, name| rename(&mut editor, file, marked, name).unwrap_err();
    assert!(refusal("app/word.ml", "let §compare", "order").contains("must keep its name"));
    assert!(refusal(MAIN, "§string_of_int", "other").contains("must keep its name"));
    assert!(refusal(MAIN, "§Word", "Other").contains("named after its file"));
    assert!(refusal(MAIN, "§key", "Key").contains("lowercase"));
    assert!(refusal(MAIN, "§key", "match").contains("keyword"));
    assert!(refusal("app/local.ml", "let §c", "a").contains("another a is in scope"));
    assert!(refusal("app/local.ml", "g §a", "c").contains("another c is in scope"));
}

#[test]
fn a_name_goes_through_the_instances_that_a_manifest_makes() {
    let sandbox = sandbox(&[]);
    sandbox.copy(&common::repository().join("workspace-examples/family"), ".");
    let mut editor = Editor::start_in(sandbox, json!({}));
    let hover = editor.ask("hover", "ledger/book.ml", "let §posted")["contents"]["value"].take();
    for instance in ["`Ledger = Ledger(Currency)` in the libraries of sales", "`Ledger(Money.Euro)`, which"] {
        assert!(hover.as_str().unwrap().contains(instance), "{hover}");
    }
    for (file, marked, name) in
        [("money/money.mli", "val §show", "print"), ("money/money.mli", "module type §S", "Kind")]
    {
        assert_eq!(rename(&mut editor, file, marked, name), Ok(()));
        editor.assert_builds();
    }
    assert!(editor.read("pannier.toml").contains("Currency : Money.Kind"));
    assert!(editor.read("reports/statement.ml").contains("Currency.print"));
}
