//! Long and deep programs build and run, and those past a limit are refused. `PANNIER_TEST_SIZE` sets how long and how
//! deep.

pub mod common;

use common::{Ended, Sandbox};

fn size() -> usize {
    std::env::var("PANNIER_TEST_SIZE").map_or(1000, |size| size.parse().unwrap())
}

fn joined(separator: &str, element: impl Fn(usize) -> String) -> String {
    (0..size()).map(element).collect::<Vec<_>>().join(separator)
}

fn pannier(command: &str, program: &str) -> Ended {
    let sandbox = Sandbox::new();
    sandbox.write("main.ml", program);
    sandbox.pannier(&[command, "main.ml"])
}

fn gives(definitions: &str, expression: &str, expected: usize) {
    let ended = pannier("run", &format!("{definitions}\nlet () = print_int ({expression})"));
    assert_eq!(ended.stdout, expected.to_string(), "{}", ended.stderr);
}

fn refused(program: &str, reason: &str) {
    let ended = pannier("check", program);
    assert!(ended.code == Some(1) && ended.stderr.contains(reason), "{ended:?}");
}

#[test]
fn long_list() {
    gives(&format!("let x = ref 1 let l = [{}]", joined(";", |i| format!("!x + {i}"))), "List.length l", size());
}

#[test]
fn long_sequence() {
    gives(
        &format!("let r = ref 0 let f () = {}", joined(";", |i| format!("r := !r + {}", i % 2))),
        "f (); !r",
        size() / 2,
    );
}

#[test]
fn long_match() {
    gives(&format!("let f = function {} | _ -> 0", joined("|", |i| format!("\"k{i}\" -> {i}"))), "f \"k7\"", 7);
}

#[test]
fn long_record() {
    let (fields, values) = (joined(";", |i| format!("f{i} : int")), joined(";", |i| format!("f{i} = {i}")));
    gives(&format!("type t = {{ {fields} }} let r = {{ {values} }}"), "r.f7", 7);
}

#[test]
fn long_variant() {
    let (constructors, cases) = (joined("|", |i| format!("C{i}")), joined("|", |i| format!("C{i} -> {i}")));
    gives(&format!("type t = {constructors} let f = function {cases}"), "f C7", 7);
}

#[test]
fn long_module() {
    let signature = joined(" ", |i| format!("val v{i} : int -> int"));
    let structure = joined(" ", |i| format!("let v{i} x = x + {i}"));
    gives(&format!("module M : sig {signature} end = struct {structure} end"), "M.v7 1", 8);
}

#[test]
fn deep_expressions_and_patterns() {
    let nested = |opening: &str, inner: &str| format!("{}{inner}{}", opening.repeat(size()), ")".repeat(size()));
    let lets = joined("", |_| "let x = x + 1 in ".to_owned());
    let definitions = format!("let f x = {lets} x let g = function {} -> 1 | _ -> 0", nested("Some (", "_"));
    gives(&definitions, &nested("succ (", "f (g None)"), 2 * size());
}

#[test]
fn higher_order_functions_that_call_one_another_are_not_copied_without_end() {
    let level = |i: usize| {
        let calls = (0..6).map(|case| format!("| {case} -> f{i} g {case} + 1")).collect::<String>();
        format!("let rec f{0} g n = match n with {calls} | _ -> g (f{0} g (n - 1))\n", i + 1)
    };
    let levels = (0..20).map(level).collect::<String>();
    let sandbox = Sandbox::new();
    sandbox
        .write("main.ml", format!("let f0 g n = g n\n{levels}let () = print_int (f20 succ (Array.length Sys.argv))"));
    let ended = sandbox.pannier(&["run", "--release", "main.ml"]);
    assert_eq!(ended.stdout, "22", "{}", ended.stderr);
}

#[test]
fn types_of_exponential_size_are_refused() {
    refused(&format!("let x = 1\n{}", "let x = (x, x)\n".repeat(60)), "which is the limit");
}

#[test]
fn endless_paths_are_refused() {
    refused(&format!("let x = {}x", "M.".repeat(2000)), "at most 1000 components");
}
