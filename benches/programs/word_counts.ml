(* Splitting text, and counting words and pairs of words in tables keyed by strings. *)

let text =
  let state = ref 1 and buffer = Buffer.create 16 in
  let next bound =
    state := ((!state * 1103515245) + 12345) land 0x3fffffff;
    (!state lsr 8) mod bound
  in
  let vocabulary = Array.init 20_000 (fun _ -> String.init (3 + next 8) (fun _ -> Char.chr (Char.code 'a' + next 26))) in
  for position = 1 to 200_000 do
    Buffer.add_string buffer vocabulary.(next (1 + next 20_000));
    Buffer.add_char buffer (if position mod 12 = 0 then '\n' else ' ')
  done;
  Buffer.contents buffer

let count table key = Hashtbl.replace table key (1 + Option.value (Hashtbl.find_opt table key) ~default:0)

let commonest table =
  Hashtbl.fold (fun word n best -> max (n, word) best) table (0, "")

let () =
  for _ = 1 to 4 do
    let words = Hashtbl.create 16 and pairs = Hashtbl.create 16 in
    let visit previous word =
      count words word;
      count pairs (String.uppercase_ascii previous ^ " " ^ word);
      word
    in
    String.split_on_char '\n' text |> List.iter (fun line -> ignore (List.fold_left visit "" (String.split_on_char ' ' line)));
    let n, word = commonest words in
    Printf.printf "%d words, %d pairs, %s %d times\n" (Hashtbl.length words) (Hashtbl.length pairs) word n
  done
