//! Completion and signature help, in code that is half written.

use serde_json::{Value, json};

use crate::client::{Editor, list, sandbox};
use crate::{MAIN, PROGRAM};

const PRELUDE: &str = "type colour = Red | Green | Mix of colour * colour
type point = { px : int; py : int }
type other = { ox : int }
module Shape = struct type t = Round | Square let area _ = 1 module type S = sig end end
let origin = { px = 0; py = 0 }
let paint ?(gloss = false) ~colour ~coats (wall : point) = ignore (gloss, colour = Red, coats + 1, wall)
let mood : [ `Glad | `Sad of int ] -> int = function `Glad -> 0 | `Sad n -> n
let counter = object method count = 1 method reset = () end
";

/// Best first.
fn offers(editor: &mut Editor, file: &str, text: &str) -> Vec<String> {
    let mut items = list(&editor.ask_with("completion", file, text)).to_vec();
    items.sort_by_key(|item| item["sortText"].to_string());
    items.iter().map(|item| item["label"].as_str().unwrap().to_owned()).collect()
}

/// Each text is followed by more code, and then by the names that must come first, or with `.` be all.
fn check(cases: &[(&str, &str)]) {
    let mut editor = Editor::start(PROGRAM);
    let wrong = cases.iter().flat_map(|&case| ["", "\n\nlet later = 1\n"].map(|rest| (case, rest))).filter_map(
        |((text, first), rest)| {
            let found = offers(&mut editor, MAIN, &format!("{PRELUDE}{text}{rest}")).join(" ") + " .";
            (!found.trim().starts_with(first)).then(|| format!("{text:?} {rest:?}: {found:.80}"))
        },
    );
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn each_sort_of_name_is_offered_where_it_can_stand() {
    check(&[
        ("let f amount = 1 + amo§", "amount ."),
        ("let f = lat§", "."),
        ("let f (p : point) = p.§", "px py ."),
        ("let f p = p.o§", "ox ."),
        ("let f p = ignore p.§; p = origin", "px py ."),
        ("let p = { px = 1; §", "py ."),
        ("let p = { origin with §", "px py ."),
        ("let f { py; § } = 1", "px ."),
        ("let c = Gr§", "Green ."),
        ("let f (c : colour) = match c with Red -> 1 | §", "Red Green Mix"),
        ("let f : Shape.t -> int = function Shape.§", "Round Square ."),
        ("let f : colour option -> int = function Some §", "Red Green Mix"),
        ("let n = mood `§", "`Glad `Sad ."),
        ("let f (m : [ `On | `Off ]) = match m with `O§", "`Off `On ."),
        ("let t = `Gl§", "`Glad ."),
        ("let () = paint ~§", "~colour ~coats ~gloss ."),
        ("let () = paint ~coats:1 ~co§", "~colour ."),
        ("let () = paint ?§", "?gloss ."),
        ("let () = origin |> paint ~coa§:1", "~coats ."),
        ("let n = Sha§", "Shape ."),
        ("let n = Shape.§", "area Round Square"),
        ("let n = Shape.(ar§", "area ."),
        ("open Sha§", "Shape ."),
        ("module M = Stdlib.Has§", "Hashtbl ."),
        ("module M : Shape.§", "S ."),
        ("let f (x : poi§", "point ."),
        ("type u = { a : Shape.§", "t ."),
        ("type u = int lis§", "list ."),
        ("let n = counter#§", "count reset ."),
        ("class c = object (self) method private hid = 1 method m = self#h§", "hid ."),
        ("(* ori§ *)", "."),
        ("let s = \"ori§\"", "."),
    ]);
}

#[test]
fn scopes_survive_what_is_missing() {
    check(&[
        ("let f x =\n  let inner = 1 in\n  if inn§", "inner ."),
        ("let f x =\n  let inner = 1\n  let other = inn§", "inner ."),
        ("let f items =\n  List.iter (fun item ->\n    print_int ite§\n    if true then ()", "item items ."),
        ("let f = function\n  | Some found -> [ (fou§\n  | None -> []", "found ."),
        ("let f = function Unknown found -> fou§", "found ."),
        ("let f () = for index = 0 to 3 do print_int ind§", "index ."),
        ("module M = struct\n  let first = (\n  let second = fir§\nend", "first ."),
        ("let broken = \"open\nlet f = bro§", "broken ."),
        ("let f thing = ) } thi§", "thing ."),
        ("open Nowhere\nlet f = ori§", "origin ."),
        ("let f thing = let%bind found = thing in fou§", "found ."),
        ("let f thing = succ 1 2 thi§", "thing ."),
    ]);
}

#[test]
fn what_has_the_expected_type_comes_first() {
    check(&[
        ("let f (val_s : string) (val_i : int) val_any (val_f : float) = 1 + val_§", "val_i val_any"),
        (
            "let item_a () = \"a\" let item_b = 1 let item_c = \"c\" let item_d = 'd'\nlet () = print_string item_§",
            "item_c item_a",
        ),
        ("let () = paint ~colour:§", "Red Green Mix"),
        ("let s : Shape.t = §", "Round Square"),
        ("let n = mood §", "`Glad `Sad"),
        ("let n : int = String.l§", "length"),
    ]);
}

#[test]
fn a_module_that_has_errors_still_has_members() {
    let dep = "type t = { name : strin }\nlet good = 1\nlet bad = 1 + \"\"\nlet unfinished = (\nlet last = 2\n";
    let mut editor = Editor::start(&[PROGRAM, &[("app/dep.ml", dep)]].concat());
    assert_eq!(offers(&mut editor, MAIN, "let _ = Dep.§"), ["good", "bad", "unfinished", "last", "name", "t"]);
    assert_eq!(offers(&mut editor, "app/unsaved.ml", "let _ = Dep.go§"), ["good"]);
    assert_eq!(offers(&mut editor, "app/dep.mli", "val x : in_ch§"), ["in_channel"]);
}

#[test]
fn an_offer_has_its_type_and_then_its_doc_comment() {
    let mut editor = Editor::start(crate::SHOP);
    let item = editor.ask_with("completion", "shop/sale.ml", "let x = Coin.ze§")[0].take();
    assert_eq!(item["detail"], "Coin.t");
    assert_eq!(editor.request("completionItem/resolve", item)["result"]["documentation"]["value"], "Nothing at all.");
}

#[test]
fn signature_help_follows_the_arguments() {
    let parameters = json!({ "parameterInformation": { "labelOffsetSupport": true } });
    let capabilities = json!({ "textDocument": { "signatureHelp": { "signatureInformation": parameters } } });
    let mut editor = Editor::start_in(sandbox(PROGRAM), capabilities);
    let mut active = |text: &str| {
        let help: Value = editor.ask_with("signatureHelp", MAIN, &format!("{PRELUDE}let _ = {text}"));
        let signature = &help["signatures"][0];
        let range = &signature["parameters"][help["activeParameter"].as_u64()? as usize]["label"];
        let (label, start, end) = (signature["label"].as_str()?, range[0].as_u64()?, range[1].as_u64()?);
        Some(format!(
            "{}[{}]{}",
            &label[..start as usize],
            &label[start as usize..end as usize],
            &label[end as usize..]
        ))
    };
    assert_eq!(active("String.sub §").unwrap(), "String.sub : [string] -> int -> int -> string");
    assert_eq!(active("String.sub \"a\" (1 + §").unwrap(), "String.sub : string -> [int] -> int -> string");
    assert_eq!(active("String.sub \"a\" (succ §) 2").unwrap(), "succ : [int] -> int");
    assert_eq!(active("String.sub \"a\" 1 2§").unwrap(), "String.sub : string -> int -> [int] -> string");
    assert_eq!(
        active("paint ~coats:§").unwrap(),
        "paint : ?gloss:bool -> colour:colour -> [coats:int] -> point -> unit"
    );
    assert_eq!(
        active("paint ~coats:1 §").unwrap(),
        "paint : ?gloss:bool -> colour:colour -> coats:int -> [point] -> unit"
    );
    assert_eq!(active("1 + §"), None);
}
