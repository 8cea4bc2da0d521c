//! Hover, the ways from a name, symbols, hints and semantic tokens.

use serde_json::json;

use crate::client::{Editor, list, places};
use crate::{MAIN, PROGRAM, SHOP};

#[test]
fn names_lead_to_their_declarations_and_uses() {
    let mut editor = Editor::start(SHOP);
    let hover = editor.ask("hover", "shop/sale.ml", "Coin.z§ero");
    assert_eq!(hover["contents"]["value"], "```ocaml\nShop.Coin.t\n```\n\nNothing at all.");
    let mut definition = |file, marked| places(&editor.ask("definition", file, marked));
    assert_eq!(definition("shop/sale.ml", "Coin.z§ero"), "coin.mli:3:4");
    assert_eq!(definition("shop/sale.ml", "T§ill"), "till.ml:0:0");
    assert_eq!(definition("shop/till.ml", "t§ill.coins"), "till.ml:1:10");
    assert_eq!(definition("shop/till.ml", "till.coins§"), "till.ml:0:11");
    assert!(definition("shop/till.ml", "f§old_left").starts_with("list.mli:"));
    assert_eq!(places(&editor.ask("references", "shop/coin.mli", "z§ero")), "sale.ml:0:26 till.ml:1:46");
    assert_eq!(
        places(&editor.ask("references", "shop/sale.ml", "C§oin")),
        "sale.ml:0:21 till.ml:0:19 till.ml:1:32 till.ml:1:41"
    );
    assert_eq!(places(&editor.ask("typeDefinition", "shop/till.ml", "total §till")), "till.ml:0:5");
    assert_eq!(places(&editor.ask("typeDefinition", "shop/till.ml", "till.§coins")), "coin.mli:0:5");
}

#[test]
fn the_standard_library_can_be_browsed() {
    let mut editor = Editor::start(SHOP);
    let found = editor.ask("implementation", "shop/till.ml", "f§old_left");
    assert_eq!(found[0]["uri"], editor.uri("_pannier/stdlib/list.ml"));
    let place = json!({ "textDocument": { "uri": found[0]["uri"] }, "position": found[0]["range"]["start"] });
    let hover = editor.request("textDocument/hover", place);
    assert!(hover["result"]["contents"]["value"].as_str().unwrap().contains("-> 'a -> "), "{hover}");
}

const APP: &[(&str, &str)] = &[
    ("pannier.toml", "[library.shop]\nparameters = [\"Coin\"]\n[executable.app]\nlibraries = [\"shop\"]\n"),
    ("app/cents.mli", "type t\nval zero : t\nval add : t -> t -> t\n"),
    ("app/cents.ml", "type t = int\nlet add = ( + )\nlet zero = 0\n"),
    (
        MAIN,
        "module A = Shop (Cents)\nmodule B = Shop (struct type t = float let zero = 0. let add = ( +. ) end)\nlet _ = Cents.zero\n",
    ),
];

#[test]
fn a_parameter_leads_to_its_arguments() {
    let mut editor = Editor::start(&[SHOP, APP].concat());
    assert_eq!(places(&editor.ask("implementation", MAIN, "Cents.§zero")), "cents.ml:2:4");
    assert_eq!(places(&editor.ask("implementation", MAIN, "§Cents.zero")), "cents.ml:0:0");
    assert_eq!(places(&editor.ask("implementation", "shop/sale.ml", "§zero")), "cents.ml:2:4 main.ml:1:43");
    let hover = editor.ask("hover", "shop/sale.ml", "§Coin")["contents"]["value"].take();
    assert!(hover.as_str().unwrap().contains("- `A = Shop (Cents)` at app/main.ml:1\n- `B = Shop (struct"), "{hover}");
}

#[test]
fn places_follow_a_declaration_that_moves() {
    let files = [("app/inner.ml", "let x = 1\n"), ("app/outer.ml", "include Inner\n"), (MAIN, "let _ = Outer.x\n")];
    let mut editor = Editor::start(&[PROGRAM, &files].concat());
    assert_eq!(places(&editor.ask("definition", MAIN, "§x")), "inner.ml:0:4");
    editor.show("app/inner.ml", "\n\nlet x = 1\n");
    assert_eq!(places(&editor.ask("definition", MAIN, "§x")), "inner.ml:2:4");
}

#[test]
fn a_file_that_does_not_parse_is_answered() {
    let mut editor = Editor::start(SHOP);
    let text = format!("let x = (Coin.\n{}", editor.marked("shop/till.ml", "till.§coins"));
    assert_eq!(places(&editor.ask_with("definition", "shop/till.ml", &text)), "till.ml:1:11");
    let symbols = editor.ask_with("documentSymbol", "shop/till.ml", &text);
    assert_eq!([&symbols[0]["name"], &symbols[1]["children"][0]["name"], &symbols[2]["name"]], ["x", "coins", "total"]);
}

#[test]
fn symbols_are_found_by_some_of_their_letters() {
    let mut editor = Editor::start(&[SHOP, APP].concat());
    let mut search = |query| {
        let found = editor.request("workspace/symbol", json!({ "query": query }))["result"].take();
        let name = |it: &serde_json::Value| {
            format!("{}.{}", it["containerName"].as_str().unwrap(), it["name"].as_str().unwrap())
        };
        list(&found).iter().map(name).collect::<Vec<_>>()
    };
    assert_eq!(search("ttl"), ["Shop.Till.total"]);
    assert_eq!(search("coin"), ["Shop.Coin", "Shop.Till.t.coins"]);
    assert_eq!(search("Coin.zero"), ["Shop.Coin.zero"]);
}

#[test]
fn variables_without_annotations_get_hints() {
    let mut editor = Editor::start(SHOP);
    let mut params = editor
        .show("shop/sale.ml", "let f a (b : int) =\n  let c = Coin.add a a in\n  match [ b ] with d :: _ -> c, d\n§");
    params["range"]["start"] = json!({ "line": 0, "character": 0 });
    let hints = editor.request("textDocument/inlayHint", params)["result"].take();
    let show = |it: &serde_json::Value| {
        format!("{}:{}{}", it["position"]["line"], it["position"]["character"], it["label"].as_str().unwrap())
    };
    assert_eq!(list(&hints).iter().map(show).collect::<Vec<_>>(), ["0:7: Coin.t", "1:7: Coin.t", "2:20: int"]);
}

#[test]
fn names_are_coloured_by_what_they_stand_for() {
    let mut editor = Editor::start(PROGRAM);
    let text = "type 'a t = A of { n : 'a }\nlet (* \u{1F4B0} *) f p = match p with A { n = v } -> List.length v, `T";
    let data = editor.ask_with("semanticTokens/full", MAIN, text)["data"].take();
    let (numbers, mut line, mut column) = (list(&data).iter().map(|it| it.as_u64().unwrap() as usize), 0, 0);
    let legend = &editor.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"];
    let token = |it: &[usize]| {
        (line, column) = (line + it[0], it[1] + if it[0] == 0 { column } else { 0 });
        let units: Vec<u16> = text.lines().nth(line).unwrap().encode_utf16().skip(column).take(it[2]).collect();
        format!("{}:{}", String::from_utf16(&units).unwrap(), legend[it[3]].as_str().unwrap())
    };
    assert_eq!(
        numbers.collect::<Vec<_>>().chunks(5).map(token).collect::<Vec<_>>().join(" "),
        "a:typeParameter t:type A:enumMember n:property a:typeParameter f:function p:parameter p:parameter A:enumMember \
         n:property v:variable List:namespace length:function v:variable T:enumMember"
    );
}
