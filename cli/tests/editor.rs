//! The language server as an editor uses it, and `inspect type`.

pub mod common;

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use common::Sandbox;
use serde_json::{Value, json};

const MANIFEST: &str = "[library.shop]\nparameters = [\"Coin\"]\n";
const COIN: &str = "type t\n\n(** Nothing at all. *)\nval zero : t\n\nval add : t -> t -> t\n";
const TILL: &str = "type t = { coins : Coin.t list }\nlet total till = List.fold_left Coin.add Coin.zero till.coins\n";
const SALE: &str = "let (* \u{1F4B0} *) none = (Coin.zero, Till.total)\n";

fn shop() -> Sandbox {
    let sandbox = Sandbox::new();
    let files = [("pannier.toml", MANIFEST), ("shop/coin.mli", COIN), ("shop/till.ml", TILL), ("shop/sale.ml", SALE)];
    files.into_iter().for_each(|(path, text)| sandbox.write(path, text));
    sandbox
}

struct Editor {
    sandbox: Sandbox,
    server: Child,
    output: BufReader<ChildStdout>,
}

impl Editor {
    fn start() -> Self {
        let sandbox = shop();
        let mut server =
            sandbox.command("pannier").arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Self { sandbox, server, output };
        assert_eq!(editor.request("initialize", json!({}))["result"]["capabilities"]["hoverProvider"], true);
        editor
    }

    fn uri(&self, file: &str) -> String {
        format!("file://{}", self.sandbox.path(file).display())
    }

    fn send(&mut self, body: &str) {
        write!(self.server.stdin.as_mut().unwrap(), "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }

    fn receive(&mut self, is_awaited: impl Fn(&Value) -> bool) -> Value {
        loop {
            let mut headers = self.output.by_ref().lines().map(Result::unwrap);
            let length = headers.next().unwrap().strip_prefix("Content-Length: ").unwrap().parse().unwrap();
            headers.next();
            let mut body = vec![0; length];
            self.output.read_exact(&mut body).unwrap();
            let message = serde_json::from_slice(&body).unwrap();
            if is_awaited(&message) {
                return message;
            }
        }
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(&json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }).to_string());
        self.receive(|message| message["id"] == 1)
    }

    fn ask(&mut self, method: &str, file: &str, line: u32, character: u32) -> Value {
        let (document, position) = (json!({ "uri": self.uri(file) }), json!({ "line": line, "character": character }));
        self.request(&format!("textDocument/{method}"), json!({ "textDocument": document, "position": position }))["result"].take()
    }

    /// Replaces a file's text, and gives its diagnostics.
    fn edit(&mut self, file: &str, text: &str) -> Value {
        let uri = self.uri(file);
        let params = json!({ "textDocument": { "uri": uri, "text": text } });
        self.send(&json!({ "jsonrpc": "2.0", "method": "textDocument/didOpen", "params": params }).to_string());
        self.receive(|message| message["params"]["uri"] == uri)["params"]["diagnostics"].take()
    }

    fn stop(mut self) {
        self.request("shutdown", Value::Null);
        self.send(r#"{"jsonrpc":"2.0","method":"exit"}"#);
        assert!(self.server.wait().unwrap().success());
    }
}

/// A location as `file:line:character`.
fn place(location: &Value) -> String {
    let (file, start) = (location["uri"].as_str().unwrap().rsplit('/').next().unwrap(), &location["range"]["start"]);
    format!("{file}:{}:{}", start["line"], start["character"])
}

#[test]
fn unsaved_text_gets_diagnostics_until_it_is_mended() {
    let mut editor = Editor::start();
    let found = editor.edit("shop/sale.ml", "let (* \u{1F4B0} *) x = Coin.zeor");
    assert_eq!(found[0]["message"], "Unbound value Coin.zeor\nDid you mean zero?");
    assert_eq!(found[0]["range"]["start"], json!({ "line": 0, "character": 17 }));
    assert_eq!(editor.edit("shop/sale.ml", SALE), json!([]));
    editor.stop();
}

#[test]
fn names_lead_to_their_declarations_and_uses() {
    let mut editor = Editor::start();
    let hover = editor.ask("hover", "shop/sale.ml", 0, 27);
    assert_eq!(hover["contents"]["value"], "```ocaml\nShop.Coin.t\n```\n\nNothing at all.");
    assert_eq!(place(&editor.ask("definition", "shop/sale.ml", 0, 27)), "coin.mli:3:4");
    assert_eq!(place(&editor.ask("definition", "shop/sale.ml", 0, 33)), "till.ml:0:0");
    assert_eq!(place(&editor.ask("definition", "shop/till.ml", 1, 52)), "till.ml:1:10");
    assert_eq!(place(&editor.ask("definition", "shop/till.ml", 1, 57)), "till.ml:0:11");
    assert!(place(&editor.ask("definition", "shop/till.ml", 1, 25)).starts_with("list.mli:"));
    let uses = editor.ask("references", "shop/coin.mli", 3, 5);
    assert_eq!(uses.as_array().unwrap().iter().map(place).collect::<Vec<_>>(), ["sale.ml:0:26", "till.ml:1:46"]);
    let symbols = editor.ask("documentSymbol", "shop/till.ml", 0, 0);
    assert_eq!([&symbols[0]["children"][0]["name"], &symbols[1]["name"]], ["coins", "total"]);
    editor.stop();
}

#[test]
fn a_definition_follows_a_declaration_that_moves() {
    let mut editor = Editor::start();
    assert_eq!(place(&editor.ask("definition", "shop/sale.ml", 0, 27)), "coin.mli:3:4");
    editor.edit("shop/coin.mli", &format!("\n\n{COIN}"));
    assert_eq!(place(&editor.ask("definition", "shop/sale.ml", 0, 27)), "coin.mli:5:4");
    editor.stop();
}

#[test]
#[ignore = "needs Neovim 0.11 or later on the path"]
fn neovim_shows_diagnostics_and_hovers() {
    let sandbox = shop();
    sandbox.write("session.lua", include_str!("neovim.lua"));
    let mut neovim = sandbox.command("nvim");
    let ended =
        common::run(neovim.env("XDG_STATE_HOME", sandbox.path(".state")).args(["--clean", "-l", "session.lua"]));
    assert_eq!(
        ended.stdout, "Unbound value Coin.zeor\n```ocaml\nShop.Coin.t\n```\n\nNothing at all.",
        "{}",
        ended.stderr
    );
}

#[test]
fn a_file_that_does_not_parse_is_answered_from_its_last_good_state() {
    let mut editor = Editor::start();
    editor.edit("shop/till.ml", TILL);
    assert_eq!(editor.edit("shop/till.ml", &format!("let x = (Coin.\n{TILL}"))[0]["severity"], 1);
    assert_eq!(place(&editor.ask("definition", "shop/till.ml", 2, 57)), "till.ml:1:11");
    let members = editor.ask("completion", "shop/till.ml", 0, 14);
    let labels: Vec<&Value> = members.as_array().unwrap().iter().map(|it| &it["label"]).collect();
    assert_eq!(labels, ["zero", "add", "t"]);
    editor.stop();
}

#[test]
fn bad_requests_get_errors_and_the_server_goes_on() {
    let mut editor = Editor::start();
    editor.send("{ not json");
    assert_eq!(editor.receive(|message| message["id"].is_null())["error"]["code"], -32700);
    assert_eq!(editor.request("textDocument/hover", json!(3))["error"]["code"], -32602);
    assert_eq!(editor.request("unheard/of", json!({}))["error"]["code"], -32601);
    let elsewhere = Sandbox::new();
    let outside = json!({ "textDocument": { "uri": format!("file://{}", elsewhere.path("a.ml").display()) } });
    let refusal = editor.request("textDocument/documentSymbol", outside);
    assert!(refusal["error"]["message"].as_str().unwrap().ends_with("is outside any workspace."));
    assert_eq!(editor.ask("hover", "shop/till.ml", 900, 900), Value::Null);
    editor.stop();
}

#[test]
fn inspect_type_reads_a_workspace_or_a_saved_index() {
    assert_eq!(shop().pannier(&["inspect", "type", "shop/till.ml:2:5"]).stdout, "t -> Shop.Coin.t\n");
    let sandbox = Sandbox::new();
    sandbox.write("a.ml", "let words = [ \"a\" ]");
    sandbox.write("b.ml", "let count = List.length A.words");
    assert_eq!(sandbox.pannier(&["opt", "-bin-annot", "-c", "a.ml", "b.ml"]).code, Some(0));
    assert_eq!(sandbox.pannier(&["inspect", "type", "b.ml:1:26"]).stdout, "string list\n");
    assert_eq!(sandbox.pannier(&["inspect", "type", "b.ml:7:0"]).code, Some(1));
}
