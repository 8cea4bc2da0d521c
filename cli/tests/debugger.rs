//! gdb on compiled programs.

pub mod common;

use common::{Sandbox, run};

#[test]
#[ignore = "needs gdb"]
fn gdb_breaks_steps_and_unwinds() {
    let sandbox = Sandbox::new();
    sandbox.write("pannier.toml", "[library.lib]\nparameters = [\"P\"]\n[executable.app]\nlibraries = [\"lib\"]\n");
    sandbox.write("lib/p.mli", "val name : string");
    let describe = "let[@inline never] describe n =\n  let number = string_of_int n in\n  print_string P.name;\n  print_string number;\n  n + 1\n";
    sandbox.write("lib/b.ml", describe);
    let main = "module L = Lib (struct let name = \"x\" end)\nlet () = Gc.finalise (fun r -> ignore (L.B.describe !r)) (ref 1)\nlet () = Gc.full_major ()\n";
    sandbox.write("app/main.ml", main);
    assert_eq!(sandbox.pannier(&["build"]).code, Some(0));

    let commands = ["break Lib.B.describe", "break lib/b.ml:3", "run", "continue", "next", "bt"];
    let mut gdb = sandbox.command("gdb");
    gdb.args(["-batch", "-iex", "set auto-load safe-path /"])
        .args(commands.iter().flat_map(|command| ["-ex", command]))
        .arg("_pannier/dev/app");
    let printed = run(&mut gdb).stdout;
    let frames = printed.lines().filter(|line| line.starts_with('#')).filter_map(|line| line.split_once(" at "));
    let places: Vec<_> = frames.map(|(_, place)| place).filter(|place| place.contains(".ml:")).collect();
    assert!(printed.contains("Breakpoint 1, Lib.B.describe (n=1) at lib/b.ml:2"), "{printed}");
    assert_eq!(places, ["lib/b.ml:4", "app/main.ml:2", "app/main.ml:3"], "{printed}");
}

#[test]
#[ignore = "needs gdb"]
fn gdb_unwinds_through_fibers() {
    let sandbox = Sandbox::new();
    sandbox.write("pannier.toml", "[executable.app]\n");
    let lines = [
        "type _ Effect.t += Ask : int Effect.t",
        "let[@inline never] report n = print_int n; n",
        "let[@inline never] body () = 1 + report (Effect.perform Ask)",
        "let[@inline never] answer k = 1 + Effect.Deep.continue k 7",
        "let () = exit (try body () with effect Ask, k -> answer k land 0)",
    ];
    sandbox.write("app/main.ml", lines.join("\n"));
    assert_eq!(sandbox.pannier(&["build"]).code, Some(0));

    let mut gdb = sandbox.command("gdb");
    gdb.args(["-batch", "-ex", "break app/main.ml:2", "-ex", "run", "-ex", "bt", "_pannier/dev/app"]);
    let printed = run(&mut gdb).stdout;
    let frames = printed.lines().filter(|line| line.starts_with('#'));
    let lines: Vec<_> = frames.filter_map(|line| Some(line.split_once(" at app/main.ml:")?.1)).collect();
    assert_eq!(lines, ["2", "3", "4", "5", "5"], "{printed}");
}

/// Builds the program `app`, and gives what gdb prints for the commands. `@N` stands for the line that ends in `(* N *)`.
fn session(sandbox: &Sandbox, profile: &str, source: &str, commands: &[&str]) -> String {
    sandbox.write("app/main.ml", source);
    let built = sandbox.pannier(if profile == "dev" { &["build"] } else { &["build", "--release"] });
    assert_eq!(built.code, Some(0), "{}", built.stderr);
    let mut gdb = sandbox.command("gdb");
    gdb.args(["-batch", "-iex", "set auto-load safe-path /", "-iex", "set print address off"]);
    for command in commands {
        let place = |(before, rest): (&str, &str)| {
            let (mark, after) = rest.split_once(' ').unwrap_or((rest, ""));
            let line = source.lines().position(|line| line.ends_with(&format!("(* {mark} *)"))).unwrap();
            format!("{before}app/main.ml:{} {after}", line + 1)
        };
        gdb.args(["-ex", &command.split_once('@').map_or_else(|| command.to_string(), place)]);
    }
    let printed = run(gdb.arg(format!("_pannier/{profile}/app"))).stdout;
    let is_answer = |line: &&str| line.starts_with('#') || line.split(' ').nth(1) == Some("=");
    printed.lines().filter(is_answer).map(|line| format!("{line}\n")).collect()
}

fn alone() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("pannier.toml", "[executable.app]\n");
    sandbox
}

#[test]
#[ignore = "needs gdb"]
fn values_are_printed_by_their_types() {
    let sandbox = Sandbox::new();
    sandbox.write("pannier.toml", "[library.lib]\n[executable.app]\nlibraries = [\"lib\"]\n");
    sandbox.write("lib/tree.ml", "type 'a t = Leaf | Node of 'a t * 'a * 'a t");
    sandbox.write("lib/secret.ml", "type t = { key : char }\nlet make () = { key = 'k' }");
    sandbox.write("lib/secret.mli", "type t\nval make : unit -> t");
    let source = r#"
type point = { x : float; y : float }
type shape = Dot | Line of int * int | Pair of (int * int) | Box of { w : int; tag : string option }
type id = Id of int [@@unboxed]
type _ term = Int : int -> int term | Both : 'a term * 'b term -> ('a * 'b) term
exception Failed of string * int
let limit = ref 7
let[@inline never] show ratio flag letter (any : 'a) =
  let half = ratio /. 2. and text = "a\"b\n\195\169" and nothing = () in
  let pair = (Some (-1), [ Some (Some 'x'); None ]) and point = { x = 1.; y = half } in
  let shapes = [| Dot; Line (1, 2); Pair (3, 4); Box { w = 5; tag = Some "t" } |] in
  let floats = [| 0.5; infinity |] and big = Int64.of_float ratio and small = -3l in
  let tags = [ `Red; `Grey 9 ] and id = Id 4 and term = Both (Int 1, Int 2) in
  let tree = Lib.Tree.(Node (Leaf, true, Leaf)) and secret = Lib.Secret.make () in
  let result = if flag then Ok 1.5 else Error "no" and failure = Failed ("f", 2) in
  let later = lazy (print_char letter) and action = succ and bytes = Bytes.make 2 'b' in
  let rec ring = 1 :: ring in
  print_string text (* 1 *)
let () = show (Sys.opaque_identity 5.) true '\'' ("s", 1)
"#;
    let commands = ["set print elements 8", "break @1", "run", "info args", "info locals", "print limit"];
    insta::assert_snapshot!(session(&sandbox, "dev", source, &commands));
}

#[test]
#[ignore = "needs gdb"]
fn variables_follow_scopes_loops_and_closures() {
    let source = r#"
let[@inline never] leaf n = print_int n (* 1 *)
let[@inline never] sum values =
  let total = ref 0 and mean = ref 0. in
  for i = 0 to Array.length values - 1 do
    total := !total + values.(i);
    mean := !mean +. 0.5;
    print_int i (* 2 *)
  done;
  !total + truncate !mean
let rec count acc = function
  | [] -> acc
  | head :: rest ->
    print_string head; (* 3 *)
    count (acc + 1) rest
let[@inline never] outer label =
  let x = 1 and step = 10 in
  let y = (let x = String.length label in x * x) in
  let helper z =
    leaf (z + y); x in
  let r = helper 2 in
  List.iter (fun item ->
    print_string label; (* 4 *)
    print_int (item + step)) [ r ];
  print_int r (* 5 *)
let () = outer "abc"; exit (sum [| 3; 4; 5 |] - count 0 [ "p"; "q" ] - 11)
"#;
    let commands = [
        ["break @1", "break @4", "break @5", "break @3 if acc == 1", "break @2 if i == 2"].as_slice(),
        &["run", "bt 3", "up", "info locals", "up", "info locals"],
        &["continue", "info args", "info locals", "continue", "print x"],
        &["continue", "info args", "info locals", "continue", "info locals"],
    ];
    insta::assert_snapshot!(session(&alone(), "dev", source, &commands.concat()));
}

#[test]
#[ignore = "needs gdb"]
fn a_collection_moves_live_variables_and_clears_the_others() {
    let source = r#"
let[@inline never] f n =
  let kept = [ n ] and dropped = [ n + 1 ] in
  print_int (List.length dropped); (* 1 *)
  Gc.full_major ();
  print_int (List.length kept) (* 2 *)
let () = f 1
"#;
    let printed = session(&alone(), "dev", source, &["break @2", "run", "print n", "print kept", "print dropped"]);
    assert_eq!(printed, "$1 = 1\n$2 = [1]\n$3 = <optimized out>\n");
}

#[test]
#[ignore = "needs gdb"]
fn inlined_calls_are_frames() {
    let source = r#"
let[@inline never] leaf n = print_int n; n
let[@inline] inner n =
  1 + leaf n
let[@inline] middle n =
  2 * inner n
let[@inline never] outer n = 3 + middle n
let () = exit (outer (Sys.opaque_identity 1) land 0)
"#;
    let printed = session(
        &alone(),
        "release",
        source,
        &["break Main.middle", "break Main.leaf", "run", "bt 1", "continue", "bt 4"],
    );
    insta::assert_snapshot!(printed);
}
