//! The language server as an editor uses it, and `inspect type`.

mod actions;
mod client;
#[path = "../common/mod.rs"]
pub mod common;
mod completion;
mod navigation;
mod packages;
mod rename;
mod typing;

use client::{Editor, list, places, sandbox};
use serde_json::{Value, json};

const SHOP: &[(&str, &str)] = &[
    ("pannier.toml", "[library.shop]\nparameters = [\"Coin\"]\n"),
    ("shop/coin.mli", "type t\n\n(** Nothing at all. *)\nval zero : t\n\nval add : t -> t -> t\n"),
    (
        "shop/till.ml",
        "type t = { coins : Coin.t list }\nlet total till = List.fold_left Coin.add Coin.zero till.coins\n",
    ),
    ("shop/sale.ml", "let (* \u{1F4B0} *) none = (Coin.zero, Till.total)\n"),
];

/// One executable, whose `main.ml` is empty.
const PROGRAM: &[(&str, &str)] = &[("pannier.toml", "[executable.app]\n"), ("app/main.ml", "")];
const MAIN: &str = "app/main.ml";

fn messages(diagnostics: &Value) -> Vec<&str> {
    list(diagnostics).iter().map(|it| it["message"].as_str().unwrap().lines().next().unwrap()).collect()
}

#[test]
fn unsaved_text_gets_diagnostics_until_it_is_mended() {
    let mut editor = Editor::start(SHOP);
    editor.show("shop/sale.ml", "let (* \u{1F4B0} *) x = Coin.zeor");
    let found = editor.diagnostics("shop/sale.ml");
    assert_eq!(found[0]["message"], "Unbound value Coin.zeor\nDid you mean zero?");
    assert_eq!(found[0]["range"]["start"], json!({ "line": 0, "character": 17 }));
    let range = json!({ "start": { "line": 0, "character": 24 }, "end": { "line": 0, "character": 26 } });
    let changes = json!([{ "range": range, "text": "ro" }]);
    editor.tell(
        "textDocument/didChange",
        json!({ "textDocument": { "uri": editor.uri("shop/sale.ml") }, "contentChanges": changes }),
    );
    assert_eq!(editor.diagnostics("shop/sale.ml"), json!([]));
}

#[test]
fn an_edit_brings_the_diagnostics_of_other_files() {
    let mut editor = Editor::start(SHOP);
    editor.show("shop/till.ml", "let sum = 0");
    assert_eq!(messages(&editor.diagnostics("shop/sale.ml")), ["Unbound value Till.total"]);
    editor.close("shop/till.ml");
    assert_eq!(editor.diagnostics("shop/sale.ml"), json!([]));
}

#[test]
fn the_items_around_a_syntax_error_are_checked() {
    let mut editor = Editor::start(PROGRAM);
    editor.show(MAIN, "let a = (1 +\nlet b : int = 'b'\nlet c = a )\nlet d = b + c\n");
    let found = editor.diagnostics(MAIN);
    let lines: Vec<_> = list(&found).iter().map(|it| it["range"]["start"]["line"].clone()).collect();
    assert_eq!(lines, [1, 2, 2], "{found}");
    assert!(messages(&found)[0].starts_with("This has type char"), "{found}");
}

#[test]
fn a_change_on_disk_is_seen_without_a_word_from_the_editor() {
    let mut editor = Editor::start(&[PROGRAM, &[("app/dep.ml", "let x = 1")]].concat());
    let hover = |editor: &mut Editor| editor.ask_with("hover", MAIN, "let _ = Dep.§x + 1")["contents"]["value"].take();
    assert_eq!(hover(&mut editor), "```ocaml\nint\n```");
    editor.sandbox.write("app/dep.ml", "let x = 'x'");
    while editor.diagnostics(MAIN) == json!([]) {}
    assert_eq!(hover(&mut editor), "```ocaml\nchar\n```");
    editor.sandbox.write("app/fresh.ml", "let y = 1.0");
    assert_eq!(editor.ask_with("hover", MAIN, "let _ = Fresh.§y")["contents"]["value"], "```ocaml\nfloat\n```");
}

#[test]
fn a_document_is_answered_in_its_own_spelling() {
    let mut editor = Editor::start(SHOP);
    std::os::unix::fs::symlink(".", editor.sandbox.path("link")).unwrap();
    for uri in [editor.uri("shop/%73ale.ml").replace("///", "//localhost/"), editor.uri("link/shop/../shop/sale.ml")] {
        editor.tell(
            "textDocument/didOpen",
            json!({ "textDocument": { "uri": uri, "text": "let a = 1\r\nlet b = a\r\n" } }),
        );
        let place = json!({ "textDocument": { "uri": uri }, "position": { "line": 1, "character": 8 } });
        let found = editor.request("textDocument/definition", place)["result"].take();
        assert_eq!((&found["uri"], &found["range"]["start"]), (&json!(uri), &json!({ "line": 0, "character": 4 })));
    }
}

#[test]
fn bad_requests_get_errors_and_the_server_goes_on() {
    let mut editor = Editor::start(SHOP);
    editor.send(&["{ not json".to_owned()]);
    assert_eq!(editor.reply()["error"]["code"], -32700);
    assert_eq!(editor.request("textDocument/hover", json!(3))["error"]["code"], -32602);
    assert_eq!(editor.request("unheard/of", json!({}))["error"]["code"], -32601);
    let elsewhere = sandbox(&[]);
    let outside = json!({ "textDocument": { "uri": format!("file://{}", elsewhere.path("a.ml").display()) } });
    let refusal = editor.request("textDocument/documentSymbol", outside);
    assert!(refusal["error"]["message"].as_str().unwrap().ends_with("is outside any workspace."));
    let beyond =
        json!({ "textDocument": { "uri": editor.uri("shop/till.ml") }, "position": { "line": 900, "character": 900 } });
    assert_eq!(editor.request("textDocument/hover", beyond)["result"], Value::Null);
}

#[test]
fn a_request_that_is_taken_back_while_it_waits_is_not_done() {
    let mut editor = Editor::start(SHOP);
    let place = editor.show("shop/sale.ml", "let x = Coin.§zero");
    let request =
        |id| json!({ "jsonrpc": "2.0", "id": id, "method": "textDocument/references", "params": place }).to_string();
    let cancel = json!({ "jsonrpc": "2.0", "method": "$/cancelRequest", "params": { "id": 3 } }).to_string();
    editor.send(&[request(2), request(3), cancel]);
    assert_eq!(places(&editor.reply()["result"]), "sale.ml:0:13 till.ml:1:46");
    assert_eq!(editor.reply()["error"]["code"], -32800);
}

#[test]
#[ignore = "needs Neovim 0.11 or later on the path"]
fn neovim_shows_diagnostics_hovers_completes_and_renames() {
    let sandbox = sandbox(&[SHOP, &[("session.lua", include_str!("neovim.lua"))]].concat());
    let mut neovim = sandbox.command("nvim");
    let ended =
        common::run(neovim.env("XDG_STATE_HOME", sandbox.path(".state")).args(["--clean", "-l", "session.lua"]));
    let expected =
        "Unbound value Coin.zeor\n```ocaml\nShop.Coin.t\n```\n\nNothing at all.\nzero add t\nlet none = Coin.nil\n";
    assert_eq!(ended.stdout, expected, "{}", ended.stderr);
    assert!(std::fs::read_to_string(sandbox.path("shop/coin.mli")).unwrap().contains("val nil : t"));
    assert_eq!(sandbox.pannier(&["check"]).code, Some(0));
}

#[test]
fn inspect_type_reads_a_workspace_or_a_saved_index() {
    assert_eq!(sandbox(SHOP).pannier(&["inspect", "type", "shop/till.ml:2:5"]).stdout, "t -> Shop.Coin.t\n");

    let sandbox = sandbox(&[("a.ml", "let words = [ \"a\" ]"), ("b.ml", "let count = List.length A.words")]);
    assert_eq!(sandbox.pannier(&["opt", "-bin-annot", "-c", "a.ml", "b.ml"]).code, Some(0));
    assert_eq!(sandbox.pannier(&["inspect", "type", "b.ml:1:26"]).stdout, "string list\n");
    assert_eq!(sandbox.pannier(&["inspect", "type", "b.ml:7:0"]).code, Some(1));
}
