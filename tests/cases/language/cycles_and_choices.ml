(* Top-level functions that tail-call one another, and calls whose target is one of a few. *)
let rec blank text at words = if at = String.length text then words else if text.[at] = ' ' then blank text (at + 1) words else word text at (at + 1) words

and word text start at words =
  if at < String.length text && text.[at] <> ' ' then word text start (at + 1) words
  else blank text at ((fun () -> String.sub text start (at - start)) :: words)

let rec ping a b n = if n = 0 then a - b else pong b a (n - 1)
and pong a b n = if n = 0 then a * b else if n land 7 = 0 then pong a (b + 1) (n - 1) else ping a b (n - 1)

let rec first (n, total) = if n <= 0 then total else second (n - 1) (total +. 0.5)
and second n total = if n land 1 = 0 then first (n, total) else 1. +. first (n - 1, total)

let[@inline never] meaning = function '+' -> ( + ) | '-' -> ( - ) | '*' -> ( * ) | _ -> invalid_arg "meaning"
let[@inline never] staged n = if n > 0 then fun a b -> a + b else fun a -> print_string "!"; fun b -> a - b
let chosen = if Sys.opaque_identity true then succ else pred

let () =
  List.iter (fun word -> print_endline (word ())) (blank " one  two three" 0 [] @ word "a b" 0 1 []);
  Printf.printf "%d %d %d\n" (ping 3 5 20_000_001) (pong 3 5 100) (ping 3 5 0);
  Printf.printf "%g %g\n" (first (1000, 0.)) (second 7 0.);
  String.iter (fun sign -> Printf.printf "%d\n" (meaning sign 7 (chosen 2))) "+-*";
  List.iter (fun n -> let partly = staged n 10 in Printf.printf "%d %d\n" (partly 1) (staged n 2 3)) [ 1; 0 ];
  let f = ref succ in
  for i = 1 to 4 do
    Printf.printf "%d\n" (!f i);
    f := if i land 1 = 0 then abs else ( ~- )
  done
