(* A hand-written scanner whose states are top-level functions. *)

let rec between text at words total =
  if at = String.length text then (words, total)
  else
    match text.[at] with
    | 'a' .. 'z' -> word text (at + 1) words total
    | '0' .. '9' -> number text at 0 words total
    | '"' -> quoted text (at + 1) words total
    | _ -> between text (at + 1) words total

and word text at words total =
  match if at < String.length text then text.[at] else ' ' with
  | 'a' .. 'z' | '_' -> word text (at + 1) words total
  | _ -> between text at (words + 1) total

and number text at value words total =
  match if at < String.length text then text.[at] else ' ' with
  | '0' .. '9' as digit -> number text (at + 1) ((10 * value) + Char.code digit - Char.code '0') words total
  | _ -> between text at words (total + value)

and quoted text at words total =
  if at = String.length text then (words, total)
  else if text.[at] = '"' then between text (at + 1) words total
  else quoted text (at + 1) words total

let () =
  let token i = [| "let"; "x_y"; string_of_int (i * i); "\"a b\""; "+"; "length" |].(i * 7 mod 11 mod 6) in
  let text = String.concat " " (List.init 3000 token) and sum = ref 0 in
  for _ = 1 to 15_000 do
    let words, total = between text 0 0 0 in
    sum := !sum + words + total
  done;
  Printf.printf "%d\n" !sum
