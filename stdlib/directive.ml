open CamlinternalFormatBasics

external char_at : string -> int -> char = "%string_safe_get"

let largest = 0x1FF_FFFF_FFFF_FFF7
let[@inline] peek s i stop = if i < stop then char_at s i else '\000'
let[@inline] is_digit c = c >= '0' && c <= '9'
let rec after_spaces s i stop = if peek s i stop = ' ' then after_spaces s (i + 1) stop else i

let rec after_blanks s i stop =
  match peek s i stop with ' ' | '\t' -> after_blanks s (i + 1) stop | _ -> i

let rec digits s i stop ~limit n =
  if not (is_digit (peek s i stop)) then Some (n, i)
  else
    let digit = int_of_char (char_at s i) - int_of_char '0' in
    if n > (limit - digit) / 10 then None else digits s (i + 1) stop ~limit ((10 * n) + digit)

(* The integer at [i], and the index that follows it. *)
let integer s i stop ~limit =
  match peek s i stop with
  | '0' .. '9' -> digits s i stop ~limit 0
  | '-' when is_digit (peek s (i + 1) stop) -> (
    match digits s (i + 1) stop ~limit 0 with Some (n, next) -> Some (-n, next) | None -> None)
  | _ -> None

let sizes s i stop =
  let rec from i =
    let i = after_spaces s i stop in
    if peek s i stop = '>' then Some ([], i + 1)
    else
      match integer s i stop ~limit:largest with
      | None -> None
      | Some (n, next) -> ( match from next with Some (others, next) -> Some (n :: others, next) | None -> None)
  in
  if peek s i stop = '<' then from (i + 1) else None

let invalid_box s start stop =
  let description = Bytes.sub_string (Bytes.unsafe_of_string s) start (stop - start) in
  failwith ("invalid box description " ^ Conversion.quoted description)

let box s start stop =
  let i = after_blanks s start stop in
  let kind, letters =
    match (peek s i stop, peek s (i + 1) stop, peek s (i + 2) stop) with
    | 'h', 'o', 'v' -> (Pp_hovbox, 3)
    | 'h', 'v', _ -> (Pp_hvbox, 2)
    | 'h', _, _ -> (Pp_hbox, 1)
    | 'v', _, _ -> (Pp_vbox, 1)
    | 'b', _, _ -> (Pp_box, 1)
    | _ -> (Pp_box, 0)
  in
  let i = after_blanks s (i + letters) stop in
  if i = stop then (0, kind)
  else
    match integer s i stop ~limit:max_int with
    | Some (indent, next) when after_blanks s next stop = stop -> (indent, kind)
    | _ -> invalid_box s start stop
