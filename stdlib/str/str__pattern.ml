type set = string

type t =
  | One of set
  | Sequence of t list
  | Either of t * t
  | Optional of t
  | Repeat of t
  | Group of int * t
  | Same_as of int
  | Line_start
  | Line_end
  | Word_boundary

let mem set c = String.unsafe_get set (Char.code c) <> '\000'
let set test = String.init 256 (fun code -> if test (Char.unsafe_chr code) then '\001' else '\000')

type parser = { text : string; fold : bool; mutable at : int; mutable groups : int; mutable referred : int }

let peek p offset = if p.at + offset < String.length p.text then Some p.text.[p.at + offset] else None

let skip p count result =
  p.at <- p.at + count;
  result

(* In Latin-1, the two cases of a letter differ in one bit. *)
let other_case c =
  match Char.chr (Char.code c lor 32) with
  | 'a' .. 'z' | '\224' .. '\246' | '\248' .. '\254' -> Char.chr (Char.code c lxor 32)
  | _ -> c

let folded p test = if p.fold then fun c -> test c || test (other_case c) else test

(* After the opening bracket. A closing one that comes first is a member. *)
let bracket p =
  let negated = peek p 0 = Some '^' && skip p 1 true in
  let rec ranges found =
    match (peek p 0, peek p 1, peek p 2) with
    | None, _, _ -> failwith "[ class not closed by ]"
    | Some ']', _, _ when found <> [] -> skip p 1 found
    | Some low, Some '-', Some high when high <> ']' -> ranges (skip p 3 ((low, high) :: found))
    | Some c, _, _ -> ranges (skip p 1 ((c, c) :: found))
  in
  let ranges = ranges [] in
  let listed = folded p (fun c -> List.exists (fun (low, high) -> low <= c && c <= high) ranges) in
  One (set (fun c -> listed c <> negated))

let rec alternatives p =
  let first = Sequence (sequence p []) in
  if peek p 0 = Some '\\' && peek p 1 = Some '|' then Either (first, alternatives (skip p 2 p)) else first

and sequence p earlier =
  match (peek p 0, peek p 1) with
  | None, _ | Some '\\', Some ('|' | ')') -> List.rev earlier
  | Some c, next -> sequence p (postfix p (atom p c next) :: earlier)

and postfix p pattern =
  match peek p 0 with
  | Some '?' -> postfix p (skip p 1 (Optional pattern))
  | Some '*' -> postfix p (skip p 1 (Repeat pattern))
  | Some '+' -> postfix p (skip p 1 (Sequence [ pattern; Repeat pattern ]))
  | _ -> pattern

and atom p c next =
  let literal c = One (set (folded p (Char.equal c))) in
  match (c, next) with
  | '\\', Some '(' -> group (skip p 2 p)
  | '\\', Some 'b' -> skip p 2 Word_boundary
  | '\\', Some ('1' .. '9' as digit) ->
      let number = Char.code digit - Char.code '0' in
      p.referred <- max p.referred number;
      skip p 2 (Same_as number)
  | '\\', Some c -> skip p 2 (literal c)
  | '[', _ -> bracket (skip p 1 p)
  | '.', _ -> skip p 1 (One (set (( <> ) '\n')))
  | '^', _ -> skip p 1 Line_start
  | '$', _ -> skip p 1 Line_end
  | c, _ -> skip p 1 (literal c)

and group p =
  let number = p.groups in
  p.groups <- number + 1;
  let inner = alternatives p in
  if peek p 0 = None then failwith "\\( group not closed by \\)";
  skip p 2 (Group (number, inner))

let parse ~fold text =
  let p = { text; fold; at = 0; groups = 1; referred = 0 } in
  let pattern = alternatives p in
  if p.at < String.length text then failwith "spurious \\) in regular expression";
  (pattern, max p.groups (p.referred + 1))
