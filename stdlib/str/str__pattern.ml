type set = string

type t =
  | Byte of char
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

let singleton c =
  let set = Bytes.make 256 '\000' in
  Bytes.set set (Char.code c) '\001';
  Bytes.unsafe_to_string set

let union a b =
  let set = Bytes.create 256 in
  for word = 0 to 31 do
    let at = 8 * word in
    Bytes.set_int64_ne set at (Int64.logor (String.get_int64_ne a at) (String.get_int64_ne b at))
  done;
  Bytes.unsafe_to_string set

type parser = { text : string; fold : bool; mutable at : int; mutable groups : int; mutable referred : int }

let[@inline] peek p offset = if p.at + offset < String.length p.text then Some p.text.[p.at + offset] else None

let skip p count result =
  p.at <- p.at + count;
  result

(* In Latin-1, the two cases of a letter differ in one bit. *)
let other_case c =
  match Char.chr (Char.code c lor 32) with
  | 'a' .. 'z' | '\224' .. '\246' | '\248' .. '\254' -> Char.chr (Char.code c lxor 32)
  | _ -> c

(* The bytes in some ranges, or the others. *)
let among ~fold ~negated ranges =
  let set = Bytes.make 256 (if negated then '\001' else '\000') and mark = if negated then '\000' else '\001' in
  let add (low, high) =
    for code = Char.code low to Char.code high do
      Bytes.set set code mark;
      if fold then Bytes.set set (Char.code (other_case (Char.unsafe_chr code))) mark
    done
  in
  List.iter add ranges;
  One (Bytes.unsafe_to_string set)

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
  among ~fold:p.fold ~negated (ranges [])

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
  let literal c = if p.fold && other_case c <> c then among ~fold:true ~negated:false [ (c, c) ] else Byte c in
  match (c, next) with
  | '\\', Some '(' -> group (skip p 2 p)
  | '\\', Some 'b' -> skip p 2 Word_boundary
  | '\\', Some ('1' .. '9' as digit) ->
      let number = Char.code digit - Char.code '0' in
      p.referred <- max p.referred number;
      skip p 2 (Same_as number)
  | '\\', Some c -> skip p 2 (literal c)
  | '[', _ -> bracket (skip p 1 p)
  | '.', _ -> skip p 1 (among ~fold:false ~negated:true [ ('\n', '\n') ])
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
