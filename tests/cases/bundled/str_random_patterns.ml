(* Every function of Str, on random patterns and texts over a small alphabet. *)

let rounds = 150
let seed = ref 1

let draw bound =
  seed := ((!seed * 1103515245) + 12345) land 0x7FFFFFFF;
  (!seed lsr 8) mod bound

let pick choices = List.nth choices (draw (List.length choices))

let rec pattern depth =
  let part () = if depth = 0 || draw 3 > 0 then atom () else {|\(|} ^ pattern (depth - 1) ^ {|\)|} in
  let sequence () = String.concat "" (List.init (1 + draw 3) (fun _ -> let p = part () in p ^ pick [ ""; ""; ""; "*"; "+"; "?" ])) in
  let first = sequence () in
  if draw 4 = 0 then first ^ {|\||} ^ sequence () else first

and atom () = pick [ "a"; "a"; "b"; "B"; "."; "[ab]"; "[^a]"; " "; "^"; "$"; {|\b|}; {|\1|}; {|\.|} ]

let shown f = try f () with Not_found -> "-" | Failure message | Invalid_argument message -> message
let groups text = String.concat "/" (List.init 3 (fun n -> shown (fun () -> Str.matched_group n text)))
let piece = function Str.Text s -> s | Str.Delim s -> "<" ^ s ^ ">"

let () =
  for _ = 1 to rounds do
    let source = pattern 2 in
    let text = String.init (draw 8) (fun _ -> pick [ 'a'; 'a'; 'b'; 'B'; ' '; '\n'; '.' ]) in
    let regexp = if draw 4 = 0 then Str.regexp_case_fold source else Str.regexp source in
    let at = draw (String.length text + 1) and list = String.concat "," in
    let found search () = let start = search regexp text at in string_of_int start ^ groups text in
    Printf.printf "%s %S %d:" source text at;
    List.iter
      (fun f -> Printf.printf " %S" (shown f))
      [
        (fun () -> if Str.string_match regexp text at then groups text else "no");
        (fun () -> if Str.string_partial_match regexp text at then Str.matched_string text else "no");
        found Str.search_forward;
        found Str.search_backward;
        (fun () -> Str.global_replace regexp {|[\0]|} text);
        (fun () -> Str.replace_first regexp {|\1\\|} text);
        (fun () -> list (Str.split regexp text));
        (fun () -> list (Str.bounded_split_delim regexp text 3));
        (fun () -> list (List.map piece (Str.full_split regexp text)));
      ];
    print_newline ()
  done;
  List.iter (fun source -> print_endline (shown (fun () -> ignore (Str.regexp source); "fine"))) [ "[a"; {|\(a|}; {|a\)|}; "*"; {|a\|} ];
  print_endline (Str.quote {|a.b*[c]^$\+?(|})
