type regexp = Str__matcher.t
type split_result = Text of string | Delim of string

let between text start stop = String.sub text start (stop - start)
let string_before text at = between text 0 at
let string_after text at = between text at (String.length text)
let first_chars = string_before
let last_chars text count = string_after text (String.length text - count)
let regexp = Str__matcher.compile ~fold:false
let regexp_case_fold = Str__matcher.compile ~fold:true

let quote text =
  let quoted = Buffer.create (String.length text) in
  let add c =
    if String.contains "$^\\.*+?[]" c then Buffer.add_char quoted '\\';
    Buffer.add_char quoted c
  in
  String.iter add text;
  Buffer.contents quoted

let regexp_string text = regexp (quote text)
let regexp_string_case_fold text = regexp_case_fold (quote text)

(* Matching *)

let latest = Domain.DLS.new_key (fun () -> [||])
let groups () = Domain.DLS.get latest

let find caller ?(partial = false) regexp text ~from ~until =
  if from < 0 || from > String.length text then invalid_arg caller;
  Domain.DLS.set latest (Str__matcher.search regexp ~partial text ~from ~until);
  Array.length (groups ()) > 0

let string_match regexp text at = find "Str.string_match" regexp text ~from:at ~until:at
let string_partial_match regexp text at = find "Str.string_partial_match" ~partial:true regexp text ~from:at ~until:at
let find_from regexp text from = find "Str.search_forward" regexp text ~from ~until:(String.length text)
let search_forward regexp text from = if find_from regexp text from then (groups ()).(0) else raise Not_found

let search_backward regexp text from =
  if find "Str.search_backward" regexp text ~from ~until:0 then (groups ()).(0) else raise Not_found

let bounds caller group =
  if group < 0 || 2 * group >= Array.length (groups ()) then invalid_arg caller;
  let start = (groups ()).(2 * group) and stop = (groups ()).((2 * group) + 1) in
  if start < 0 || stop < 0 then raise Not_found else (start, stop)

let group_beginning group = fst (bounds "Str.group_beginning" group)
let group_end group = snd (bounds "Str.group_end" group)

let matched_group group text =
  let start, stop = bounds "Str.matched_group" group in
  between text start stop

let match_beginning () = group_beginning 0
let match_end () = group_end 0
let matched_string text = matched_group 0 text

(* Replacing *)

let replace_matched template text =
  let result = Buffer.create 16 and length = String.length template in
  let rec fill at =
    if at < length then
      if template.[at] <> '\\' then (
        Buffer.add_char result template.[at];
        fill (at + 1))
      else if at + 1 = length then failwith "Str.replace: illegal backslash sequence"
      else (
        (match template.[at + 1] with
        | '0' .. '9' as digit -> (
            try Buffer.add_string result (matched_group (Char.code digit - Char.code '0') text)
            with Not_found | Invalid_argument _ -> failwith "Str.replace: reference to unmatched group")
        | '\\' -> Buffer.add_char result '\\'
        | _ -> Buffer.add_substring result template at 2);
        fill (at + 2))
  in
  fill 0;
  Buffer.contents result

let substitute ~all regexp replacement text =
  let result = Buffer.create (String.length text) in
  let rec continue ~copied from =
    if from <= String.length text && find_from regexp text from then (
      let start, stop = bounds "" 0 in
      Buffer.add_substring result text copied (start - copied);
      Buffer.add_string result (replacement text);
      if all then continue ~copied:stop (if start = stop then stop + 1 else stop) else stop)
    else copied
  in
  let copied = continue ~copied:0 0 in
  Buffer.contents result ^ string_after text copied

let global_substitute = substitute ~all:true
let substitute_first = substitute ~all:false
let global_replace regexp template = global_substitute regexp (replace_matched template)
let replace_first regexp template = substitute_first regexp (replace_matched template)

(* Splitting *)

(* The next match that ends after [from]. *)
let next_delimiter regexp text from =
  let found from = from <= String.length text && find_from regexp text from in
  if found from && (match_end () > from || found (from + 1)) then Some (bounds "" 0) else None

(* Each part from [from] on with the delimiter after it, latest first, and where the last part begins. *)
let cut regexp text ~from limit =
  let rec more parts from limit =
    match if limit = 1 then None else next_delimiter regexp text from with
    | Some (start, stop) -> more ((between text from start, between text start stop) :: parts) stop (limit - 1)
    | None -> (parts, string_after text from)
  in
  more [] from limit

let texts parts last = List.fold_left (fun later (part, _) -> part :: later) last parts

let bounded_split regexp text limit =
  let parts, last = cut regexp text ~from:(if string_match regexp text 0 then match_end () else 0) limit in
  texts parts (if last = "" then [] else [ last ])

let bounded_split_delim regexp text limit =
  let parts, last = cut regexp text ~from:0 limit in
  if text = "" then [] else texts parts [ last ]

let bounded_full_split regexp text limit =
  let parts, last = cut regexp text ~from:0 limit in
  let with_text part later = if part = "" then later else Text part :: later in
  List.fold_left (fun later (part, delimiter) -> with_text part (Delim delimiter :: later)) (with_text last []) parts

let split regexp text = bounded_split regexp text 0
let split_delim regexp text = bounded_split_delim regexp text 0
let full_split regexp text = bounded_full_split regexp text 0
