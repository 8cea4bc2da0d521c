(* A tree of any type as words with children, and the outlines of the types that the parse tree builds on. *)

open Asttypes

type t = Word of string | Node of string list * t list

(* The words among a node's parts go on its own line. *)
let node name parts =
  let words, children = List.partition_map (function Word word -> Left word | child -> Right child) parts in
  Node (name :: List.filter (( <> ) "") words, children)

let rec print depth out outline =
  let words, children = match outline with Word word -> ([ word ], []) | Node (words, children) -> (words, children) in
  Format.fprintf out "%s%s@\n" (String.make (2 * depth) ' ') (String.concat " " words);
  List.iter (print (depth + 1) out) children

let tuple = node "*"
let list outline = function [] -> Word "[]" | parts -> Node ([ "list" ], List.map outline parts)
let option outline = function None -> Word "None" | Some part -> outline part
let string text = Word (Printf.sprintf "%S" text)
let label = string
let char letter = Word (Printf.sprintf "%C" letter)
let bool truth = Word (string_of_bool truth)
let longident name = string (Format.asprintf "%a" Pprintast.longident name)

let location ({ loc_start; loc_end; loc_ghost } : Location.t) =
  let point at = match Location.get_pos_info at with _, line, column -> Printf.sprintf "%d:%d" line column in
  let place = Printf.sprintf "(%s %s-%s%s)" loc_start.pos_fname (point loc_start) (point loc_end) in
  Word (if !Clflags.locations then place (if loc_ghost then " ghost" else "") else "")

let loc outline { txt; loc } =
  match (outline txt, location loc) with
  | Word name, Word place -> Word (name ^ place)
  | inner, place -> tuple [ inner; place ]

let rec_flag flag = Word (match flag with Nonrecursive -> "Nonrecursive" | Recursive -> "Recursive")
let direction_flag flag = Word (match flag with Upto -> "Upto" | Downto -> "Downto")
let private_flag flag = Word (match flag with Private -> "Private" | Public -> "Public")
let mutable_flag flag = Word (match flag with Immutable -> "Immutable" | Mutable -> "Mutable")
let virtual_flag flag = Word (match flag with Virtual -> "Virtual" | Concrete -> "Concrete")
let override_flag flag = Word (match flag with Override -> "Override" | Fresh -> "Fresh")
let closed_flag flag = Word (match flag with Closed -> "Closed" | Open -> "Open")
let injectivity flag = Word (match flag with Injective -> "Injective" | NoInjectivity -> "NoInjectivity")
let variance flag = Word (match flag with Covariant -> "+" | Contravariant -> "-" | NoVariance -> "NoVariance")
let arg_label = function Nolabel -> Word "Nolabel" | label -> Word (Btype.prefixed_label_name label)
