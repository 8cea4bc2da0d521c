type t =
  | Item of Layout.item
  | Open_box
  | Open_tag
  | Close_tag
  | Flush
  | Flush_line
  | Width of int
  | Lone_at
  | Unknown of char

external length : string -> int = "%string_length"
external char_at : string -> int -> char = "%string_safe_get"

let peek s i = if i < length s then char_at s i else '\000'
let part s start stop = Bytes.sub_string (Bytes.unsafe_of_string s) start (stop - start)
let rec skip p s i = if i < length s && p (char_at s i) then skip p s (i + 1) else i
let skip_blanks s i = skip (fun c -> c = ' ' || c = '\t') s i

let rec literal_end s i stop =
  if i = stop || char_at s i = '%' || char_at s i = '@' then i else literal_end s (i + 1) stop

(* The integers from [i], among blanks, and the index that follows them. *)
let rec integers s i =
  let start = skip_blanks s i in
  let first_digit = if peek s start = '-' then start + 1 else start in
  let stop = skip (fun c -> c >= '0' && c <= '9') s first_digit in
  match if stop > first_digit then int_of_string_opt (part s start stop) else None with
  | None -> ([], start)
  | Some n ->
    let others, next = integers s stop in
    (n :: others, next)

(* The integers between the angle brackets at [i], and the index that follows the brackets. *)
let bracketed s i =
  if peek s i <> '<' then ([], i)
  else
    let numbers, next = integers s (i + 1) in
    if peek s next = '>' then (numbers, next + 1) else ([], i)

let description_end s i stop =
  if peek s i <> '<' then i
  else
    let closer = skip (fun c -> c <> '>') s i in
    if closer < stop then closer + 1 else i

let[@inline] break spaces offset = Item (Break { fits = ("", spaces, ""); splits = ("", offset, "") })

let parse s i stop =
  match if i < stop then char_at s i else '%' with
  | '[' -> (Open_box, description_end s (i + 1) stop)
  | '{' -> (Open_tag, description_end s (i + 1) stop)
  | ']' -> (Item Close_box, i + 1)
  | '}' -> (Close_tag, i + 1)
  | ',' -> (break 0 0, i + 1)
  | ' ' -> (break 1 0, i + 1)
  | '?' -> (Flush, i + 1)
  | '.' -> (Flush_line, i + 1)
  | '\n' -> (Item Newline, i + 1)
  | '@' -> (Item (Text "@"), i + 1)
  | '%' -> if peek s (i + 1) = '%' then (Item (Text "%"), i + 2) else (Lone_at, i)
  | ';' -> (
    match bracketed s (i + 1) with
    | [ spaces ], next -> (break spaces 0, next)
    | [ spaces; offset ], next -> (break spaces offset, next)
    | _ -> (break 1 0, i + 1))
  | '<' -> ( match bracketed s i with [ n ], next -> (Width n, next) | _ -> (Unknown '<', i + 1))
  | c -> (Unknown c, i + 1)

let box description : Layout.item =
  let invalid () =
    let escaped = Bytes.(unsafe_to_string (escaped (unsafe_of_string description))) in
    failwith ("invalid box description \"" ^ escaped ^ "\"")
  in
  let start = skip_blanks description 0 in
  let stop = skip (fun c -> c >= 'a' && c <= 'z') description start in
  let style : Layout.style =
    match part description start stop with
    | "" | "b" -> Structural
    | "h" -> Horizontal
    | "v" -> Vertical
    | "hv" -> Consistent
    | "hov" -> Packed
    | _ -> invalid ()
  in
  match integers description stop with
  | [], next when next = length description -> Open_box (style, 0)
  | [ indent ], next when next = length description -> Open_box (style, indent)
  | _ -> invalid ()
