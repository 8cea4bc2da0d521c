(* The kinds of pattern that the generated matches of the property test leave out. *)

let each show f values = List.iter (fun value -> print_string (show (f value) ^ " ")) values; print_newline ()
let ints f = each string_of_int f

let word = function
  | "" -> 0 | "a" -> 1 | "ab" | "ba" -> 2 | "abc" -> 3 | "\255\254\253\252" -> 4 | "seven.." -> 5 | "eight..." -> 6
  | "more than eight" -> 7 | "more than eighT" -> 8 | "More than eight" -> 9 | "b" | "c" | "d" | "e" -> 10 | _ -> -1

let () =
  ints word [ ""; "a"; "ba"; "abc"; "abd"; "\255\254\253\252"; "seven.."; "eight..."; "more than eighT"; "More than eight"; "e"; "f"; "\000" ];
  ints (function 'a' .. 'z' | '_' -> 1 | '0' .. '9' -> 2 | '\200' .. '\255' -> 3 | _ -> 0) [ 'a'; 'z'; '{'; '_'; '5'; '/'; '\255'; '\199' ];
  ints (function '\000' .. '\127' -> 1 | '\128' .. '\255' -> 2) [ '\000'; '\127'; '\128'; '\255' ];
  ints (function 0. -> 0 | -1.5 -> 1 | 2. -> 2 | 1e100 -> 3 | -3. -> 4 | _ -> 5) [ -0.; -1.5; 2.; 1e100; -3.; nan; 7. ];
  ints (function 0l -> 0 | -1l -> 1 | 0x7fffffffl -> 2 | 5l -> 3 | _ -> 4) [ 0l; -1l; Int32.max_int; 5l; 6l ];
  ints (function -4611686018427387904 -> 0 | 4611686018427387903 -> 1 | 0 -> 2 | _ -> 3) [ min_int; max_int; 0; 1 ];
  ints (function [||] -> 0 | [| 1.; x |] -> truncate x | [| _; _ |] -> 2 | _ -> 3) [ [||]; [| 1.; 9. |]; [| 2.; 9. |]; [| 1. |] ];
  ints (function `A -> 0 | `B 1 -> 1 | `B n | `C (_, n) -> n | _ -> -1) [ `A; `B 1; `B 7; `C (0, 8); `D; `E 1 ]

exception Original of int
exception Renamed = Original
exception Inline of { code : int; mutable seen : bool }

let () =
  ints
    (function Original 1 -> 1 | Renamed 2 -> 2 | Original n -> -n | Inline ({ code; _ } as r) -> r.seen <- true; code | Exit | Not_found -> 0 | _ -> 99)
    [ Renamed 1; Original 2; Renamed 3; Inline { code = 4; seen = false }; Not_found; Failure "" ];
  ints
    (fun work -> match work () with 0 | (exception Not_found) -> 0 | n | (exception Original n) -> n)
    [ (fun () -> 0); (fun () -> raise Not_found); (fun () -> 5); (fun () -> raise (Original 6)) ]

let noisy text value = lazy (print_string text; value)

let () =
  ints (function lazy 1, _ -> 1 | _, lazy 2 -> 2 | _ -> 3) [ (noisy "a" 1, noisy "b" 0); (noisy "c" 0, noisy "d" 2) ];
  ints (function (x, _ | _, x) when print_int x; x > 1 -> x | _ -> 0) [ (1, 2); (3, 4) ]

type _ kind = Int : int kind | Float : float kind | Text : string kind

let size : type a. a kind * a -> int = function
  | Int, 0 -> -1 | Int, n -> n | Float, 0.5 -> -2 | Float, x -> truncate x | Text, "" -> -3 | Text, s -> String.length s

type cell = { flag : bool; mutable content : int option }

let () =
  ints Fun.id [ size (Int, 0); size (Int, 4); size (Float, 0.5); size (Float, 6.5); size (Text, ""); size (Text, "ab") ];
  let cell = { flag = true; content = Some 1 } in
  ints (function { content; _ } when cell.content <- None; content = None -> 0 | { content = Some n; _ } -> n | _ -> 2) [ cell ]
