{
let refills = ref 0
let show = function None -> "-" | Some text -> text
}

let letter = ['a'-'z']
let consonant = letter # ['a' 'e' 'i' 'o' 'u']

refill { fun resume lexbuf -> incr refills; resume lexbuf }

rule words prefix = parse
  | ' '+ { words prefix lexbuf }
  | (consonant+ as head) '-' (letter+ as tail) { Some (prefix ^ tail ^ "-" ^ head) }
  | ((letter+ as key) '=' (['0'-'9']+ as value)? ';')+ { Some (key ^ ":" ^ show value) }
  | '#' (_ as first) [^ ' ']* (_ as last) '#' { Some (Printf.sprintf "%c..%c" first last) }
  | ''' ([^ '''] as quoted) ''' { Some (String.make 1 quoted) }
  | '<' { Some (tag lexbuf) }
  | eof { None }

and tag = shortest
  | (_* as inside) '>' { inside }

{
(* One byte at a time, so that every token spans refills. *)
let trickle text =
  let next = ref 0 in
  Lexing.from_function (fun buffer _ ->
      if !next = String.length text then 0 else (Bytes.set buffer 0 text.[!next]; incr next; 1))

let rec print_all lexbuf =
  match words "w:" lexbuf with
  | Some word -> Printf.printf "%s up to %d\n" word (Lexing.lexeme_end lexbuf); print_all lexbuf
  | None -> Printf.printf "%d refills\n" !refills
  | exception Failure message -> print_endline message

let () = List.iter (fun text -> print_all (trickle text)) [ "str-ing a=1;bc=23; d=; #xyz# <a><b>"; "'q' a-b" ]
}
