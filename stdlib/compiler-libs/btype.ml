open Asttypes

(* A polynomial in 223 over the bytes, of which 31 bits are kept, with their sign. *)
let hash_variant name =
  let spare = Sys.int_size - 31 in
  (String.fold_left (fun sum letter -> (223 * sum) + Char.code letter) 0 name lsl spare) asr spare

let is_optional = function Optional _ -> true | Nolabel | Labelled _ -> false
let label_name = function Nolabel -> "" | Labelled name | Optional name -> name
let prefixed_label_name = function Labelled name -> "~" ^ name | label -> string_of_label label
