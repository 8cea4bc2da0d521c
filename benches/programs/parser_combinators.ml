(* Monadic parser combinators reading JSON. *)

type 'a parser = string -> int -> ('a * int) option

let return x : _ parser = fun _ position -> Some (x, position)

let ( let* ) (p : 'a parser) (f : 'a -> 'b parser) : 'b parser =
 fun text position -> match p text position with Some (x, next) -> f x text next | None -> None

let ( <|> ) (p : 'a parser) (q : 'a parser) : 'a parser =
 fun text position -> match p text position with None -> q text position | found -> found

let map f p = let* x = p in return (f x)
let ( *> ) p q = let* _ = p in q
let ( <* ) p q = let* x = p in map (fun _ -> x) q

let satisfy wanted : char parser =
 fun text position ->
  if position < String.length text && wanted text.[position] then Some (text.[position], position + 1) else None

let rec many p = (let* x = p in map (List.cons x) (many p)) <|> return []
let some p = let* x = p in map (List.cons x) (many p)
let separated separator p = (let* x = p in map (List.cons x) (many (separator *> p))) <|> return []
let token c = satisfy (Char.equal c) <* many (satisfy (Char.equal ' '))

let fix f =
  let rec p text position = Lazy.force body text position and body = lazy (f p) in
  p

type json = Number of int | Text of string | List of json list | Object of (string * json) list

let number =
  let digit = satisfy (function '0' .. '9' -> true | _ -> false) in
  map (List.fold_left (fun n c -> (10 * n) + Char.code c - Char.code '0') 0) (some digit)

let text = map (fun chars -> String.of_seq (List.to_seq chars)) (token '"' *> many (satisfy (( <> ) '"')) <* token '"')

let json =
  fix (fun json ->
      let member = let* key = text <* token ':' in map (fun value -> (key, value)) json in
      map (fun n -> Number n) number
      <|> map (fun s -> Text s) text
      <|> map (fun items -> List items) (token '[' *> separated (token ',') json <* token ']')
      <|> map (fun members -> Object members) (token '{' *> separated (token ',') member <* token '}'))

let rec weight = function
  | Number n -> n
  | Text s -> String.length s
  | List items -> List.fold_left (fun total item -> total + weight item) 0 items
  | Object members -> List.fold_left (fun total (key, value) -> total + String.length key + weight value) 0 members

let rec document depth =
  if depth = 0 then {|[12, 345, "leaf", 6789]|}
  else Printf.sprintf {|{"left": %s, "depth": %d, "right": [%s]}|} (document (depth - 1)) depth (document (depth - 1))

let () =
  let input = document 9 and total = ref 0 in
  for _ = 1 to 600 do
    match json input 0 with Some (value, _) -> total := !total + weight value | None -> failwith "no parse"
  done;
  Printf.printf "%d\n" !total
