//! The wording of errors and warnings about expressions and patterns, with the source that each is about.

pub mod common;

use common::Sandbox;

fn messages(programs: &[&str]) -> String {
    let sandbox = Sandbox::new();
    let check = |program: &&str| {
        sandbox.write("main.ml", program);
        sandbox.pannier(&["check", "main.ml"]).stderr + "\n"
    };
    programs.iter().map(check).collect()
}

#[test]
fn mismatches_say_where_the_expectation_came_from() {
    let shown = messages(&[
        "let count : int = \"three\"",
        "let sign n =\n  if n < 0 then -1\n  else \"positive\"",
        "let name = function\n  | 0 -> \"zero\"\n  | n -> n",
        "let warn n = if n > 0 then n",
        "let total = List.fold_left ( + ) 0 [ 1; 2.5 ]",
        "let next counter = (counter : int ref) + 1",
        "let () = print_newline",
        "let f = function Some (a, b) -> a | Some 0 -> 0 | None -> 1",
    ]);
    insta::assert_snapshot!(shown);
}

#[test]
fn calls() {
    let shown = messages(&[
        "let length l = match l with [] -> 0 | _ :: rest -> 1 + length rest",
        "let () =\n  print_string \"a\"\n  print_newline ()",
        "let x = 2 (3 + 4)",
        "let pad ~width = width + 1\nlet x = pad ~widht:3",
        "let both f = f ~a:1 ~b:2 + f ~b:1 ~a:2",
        "let twice : int -> int = fun a b -> a + b",
        "let () = Printf.printf \"%-d\" 1",
    ]);
    insta::assert_snapshot!(shown);
}

#[test]
fn records_and_constructors() {
    let shown = messages(&[
        "type t = { width : int; height : int }\nlet x = { width = 1 }",
        "type t = { width : int }\nlet f (r : t) = r.widht",
        "type t = { width : int }\nlet f r = r.width <- 1",
        "type t = Point of int * int\nlet f pair = Point pair",
        "type t = Box of { width : int }\nlet f (Box r) = r",
        "let f = function Ok x | Error _ -> x",
    ]);
    insta::assert_snapshot!(shown);
}

#[test]
fn polymorphism_and_recursion() {
    let shown = messages(&[
        "let id : 'a. 'a -> 'a = fun x -> x + 1",
        "let any : type a. a -> _ = fun x -> x",
        "type t = Any : 'a -> t\nlet get (Any x) = x",
        "type _ t = Int : int t\nlet f (type a) (t : a t) (x : a) = match t with Int -> max x 0",
        "let rec ones = List.rev (1 :: ones)",
    ]);
    insta::assert_snapshot!(shown);
}

#[test]
fn warnings() {
    let shown = messages(&[
        "let f () = List.iter print_int; List.length []; raise Exit; let unused = 1 in failwith \"a\" \"b\"",
        "let f ~a ~b = a - b\nlet g ?(n = 1) ~m = f n m",
    ]);
    insta::assert_snapshot!(shown);
}

#[test]
fn long_programs_are_checked() {
    let repeat = |part: &str| part.repeat(5_000);
    let program = [
        format!("let list = [ {} ]", repeat("1; ")),
        format!("let sequence () = {} ()", repeat("print_int 1; ")),
        format!("let lets x = {} x", repeat("let x = x + 1 in ")),
        format!("let units () = {} ()", repeat("let () = () in ")),
        format!("let branches x = {} 0", repeat("if x then 1 else ")),
        format!("let conses = {} []", repeat("1 :: ")),
    ];
    assert_eq!(messages(&[&program.join("\n")]), "\n");
}

#[test]
fn an_alias_takes_no_universal_variable_out_of_its_binder() {
    let shown = messages(&[
        "let h (y : < m : 'a. ('a list as 'l) -> 'l; n : 'l >) = y#n",
        "type t = < m : 'a. ('a list as 'l) -> 'l; n : 'l >",
    ]);
    insta::assert_snapshot!(shown);
}

#[test]
fn a_type_that_keeps_doubling_is_refused() {
    let shown = messages(&[&format!("let x = 1\n{}", "let x = (x, x)\n".repeat(60))]);
    assert!(shown.contains("The type of x has more than 500000 parts"), "{shown}");
}

#[test]
fn each_independent_error_is_reported() {
    let shown = messages(&[
        "let a : int = \"one\"\nlet b = a + 1\nlet c x = (x + 1.5, succ true)",
        "type t = { x : missing }\nlet get r = r.x\nlet make () : t = { x = 1 }\nlet other = 1 2",
        "module M : sig val f : int end = struct let f = () end\nlet g = M.f ^ \"s\"",
        "let f = function Some (1, 2, 3) -> 1 | Nope x -> x.y | None -> \"two\"",
        "class c = object method a = nope method b = 1 + () end\nlet o = (new c)#b + 1",
    ]);
    insta::assert_snapshot!(shown);
}

#[test]
fn an_error_has_no_follow_on() {
    for program in [
        "let f x = nope x\nlet a = f 1 + 1\nlet b = f \"s\" ^ \"s\"",
        "type a = { x : int }\ntype b = { x : string }\nlet f r = nope r; r.x + 1",
        "module M = Missing\nlet a = M.x + Missing.y\ntype t = M.t\nlet f (v : t) = v.field",
        "open Missing\nlet a = its_value + 1",
        "let cell = ref nope",
        "let p = nope\nmodule M = (val p)\nlet x = M.y",
        "let (a, Nope b) = (1, 2)\nlet c = a + b",
        "exception E of missing\nlet f () = try raise (E 1) with E _ -> ()",
        "type _ t = I : int t\nlet f (type a) (t : a t) : a = match t with J -> 1",
    ] {
        let shown = messages(&[program]);
        assert_eq!(shown.matches("File \"").count(), 1, "{program}\n{shown}");
    }
}

#[test]
fn an_unsafe_cycle_names_its_values() {
    let shown = messages(&[
        "module rec A : sig val x : int end = struct let x = B.y end\nand B : sig val f : unit -> int val y : int end = struct let f () = 1 let y = A.x end",
    ]);
    insta::assert_snapshot!(shown);
}

#[test]
fn types_that_unfold_without_end_are_refused() {
    let program = "module type I = sig module type A module F : functor (X : sig module type A = A
          module F : functor (X : A) -> sig end end) -> sig end end
        module type J = sig module type A = I module F : functor (X : I) -> sig end end
        module Loop (X : J) = (X : I)";
    assert!(messages(&[program]).contains("keep unfolding"));
}
