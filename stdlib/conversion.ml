type spec = { flags : int; width : int; precision : int; size : char; letter : char; next : int }

external length : string -> int = "%string_length"
external char_at : string -> int -> char = "%string_safe_get"
external unsafe_char_at : string -> int -> char = "%string_unsafe_get"
external cast : 'a -> 'b = "%identity"

let left = 1
let zeros = 2
let plus = 4
let space = 8
let alternate = 16
let skipped = 32
let absent = -1
let star = -2
let[@inline] has spec flag = spec.flags land flag <> 0
let part s start stop = Bytes.sub_string (Bytes.unsafe_of_string s) start (stop - start)
let repeated n c = Bytes.unsafe_to_string (Bytes.make n c)
let quoted s = "\"" ^ Bytes.(unsafe_to_string (unsafe_escape (unsafe_of_string s))) ^ "\""

(* Syntax *)

let rec number_end s i = match char_at s i with '0' .. '9' -> number_end s (i + 1) | _ -> i
let amount_end s i = if char_at s i = '*' then i + 1 else number_end s i

let rec decimal s i stop n =
  if i = stop then n else decimal s (i + 1) stop ((10 * n) + int_of_char (char_at s i) - 48)

let amount s i stop = if char_at s i = '*' then star else decimal s i stop 0

let ending s i flags width precision =
  match (char_at s i, if i + 1 < length s then unsafe_char_at s (i + 1) else ' ') with
  | (('l' | 'L' | 'n') as size), (('d' | 'i' | 'u' | 'x' | 'X' | 'o') as letter) ->
    { flags; width; precision; size; letter; next = i + 2 }
  | letter, _ -> { flags; width; precision; size = ' '; letter; next = i + 1 }

let after_width s i flags width =
  if char_at s i <> '.' then ending s i flags width absent
  else
    let sign = char_at s (i + 1) in
    let start = if sign = '-' || sign = '+' then i + 2 else i + 1 in
    let stop = amount_end s start in
    ending s stop (if sign = '-' then flags lor left else flags) width (amount s start stop)

let rec after_flags s i flags =
  match char_at s i with
  | '-' -> after_flags s (i + 1) (flags lor left)
  | '0' -> after_flags s (i + 1) (flags lor zeros)
  | '+' -> after_flags s (i + 1) (flags lor plus)
  | ' ' -> after_flags s (i + 1) (flags lor space)
  | '#' -> after_flags s (i + 1) (flags lor alternate)
  | '_' -> after_flags s (i + 1) (flags lor skipped)
  | '*' | '1' .. '9' ->
    let stop = amount_end s i in
    after_width s stop flags (amount s i stop)
  | _ -> after_width s i flags (if flags land zeros = 0 then absent else 0)

let parse s i = after_flags s i 0
let rec percent_before stop s i = if i >= stop || unsafe_char_at s i = '%' then i else percent_before stop s (i + 1)
let next_percent s i = percent_before (length s) s i

(* The first member of a set may be a bracket. *)
let set_end s i =
  Bytes.index_from (Bytes.unsafe_of_string s) (if char_at s i = '^' then i + 2 else i + 1) ']'

let rec closer s i =
  let percent = next_percent s i in
  let spec = parse s (percent + 1) in
  if spec.letter = ')' || spec.letter = '}' then percent else closer s (after s spec)

and after s spec =
  match spec.letter with
  | '(' | '{' -> closer s spec.next + 2
  | '[' -> set_end s spec.next + 1
  | _ -> spec.next

let inner s spec = part s spec.next (closer s spec.next)
let stars spec = (if spec.width = star then 1 else 0) + if spec.precision = star then 1 else 0

let malformed s position complaint =
  failwith ("invalid format " ^ quoted s ^ ": at character number " ^ string_of_int position ^ ", " ^ complaint)

let rec signature_from s i =
  let percent = next_percent s i in
  if percent = length s then ""
  else
    let spec = parse s (percent + 1) in
    let invalid () = malformed s (spec.next - 1) ("invalid conversion \"%" ^ repeated 1 spec.letter ^ "\"") in
    let skippable own = if has spec skipped then "" else own in
    let padded own =
      if has spec skipped && stars spec > 0 then invalid ()
      else skippable (part "%i%i" 0 (2 * stars spec) ^ own)
    in
    let plain own = if stars spec > 0 then invalid () else own in
    let own =
      match spec.letter with
      | '!' | '%' | '@' | ',' -> plain ""
      | 'r' -> plain (if has spec skipped then "%_r" else "%r")
      | 'a' | 't' -> if has spec skipped then invalid () else plain ("%" ^ repeated 1 spec.letter)
      | '(' when has spec skipped -> plain (signature (inner s spec))
      | '(' -> plain ("%(" ^ signature (inner s spec) ^ "%)")
      | '{' -> plain (skippable ("%{" ^ signature (inner s spec) ^ "%}"))
      | 'c' | 'C' -> plain (skippable "%c")
      | 'b' | 'B' -> padded "%B"
      | 's' | 'S' | '[' -> padded "%s"
      | 'f' | 'F' | 'e' | 'E' | 'g' | 'G' | 'h' | 'H' -> padded "%f"
      | 'd' | 'i' | 'u' | 'x' | 'X' | 'o' | 'l' | 'n' | 'L' | 'N' ->
        padded (if spec.size = ' ' then "%i" else "%" ^ repeated 1 spec.size ^ "i")
      | _ -> invalid ()
    in
    own ^ signature_from s (after s spec)

and signature s =
  try signature_from s 0
  with Invalid_argument _ | Not_found -> malformed s (length s) "unexpected end of format"

(* Collecting arguments *)

type argument = Immediate | Block of argument
type cursor = { text : string; arguments : argument array; mutable used : int }

(* The conversions inside [%( %)] stand for those of the format that replaces it, so they count. *)
let rec arity s i count =
  let percent = next_percent s i in
  if percent = length s then count
  else
    match char_at s (percent + 1) with
    | 'd' | 's' -> arity s (percent + 2) (count + 1)
    | _ ->
      let spec = parse s (percent + 1) in
      let own =
        match spec.letter with
        | '!' | '%' | '@' | ',' | ')' -> 0
        | _ when has spec skipped -> 0
        | 'a' -> 2
        | _ -> 1 + stars spec
      in
      arity s (if spec.letter = '(' then spec.next else after s spec) (count + own)

external append : argument array -> argument array -> argument array = "caml_array_append"

(* Each function has the arity that a complete call supplies, which makes that call direct. *)
let rec gather missing (finish : argument array -> argument) : argument =
  match missing with
  | 0 -> finish [||]
  | 1 -> cast (fun a -> finish [| a |])
  | 2 -> cast (fun a b -> finish [| a; b |])
  | 3 -> cast (fun a b c -> finish [| a; b; c |])
  | 4 -> cast (fun a b c d -> finish [| a; b; c; d |])
  | 5 -> cast (fun a b c d e -> finish [| a; b; c; d; e |])
  | _ -> gather 5 (fun first -> gather (missing - 5) (fun rest -> finish (append first rest)))

let collect format finish =
  let text = string_of_format format in
  cast (gather (arity text 0 0) (fun arguments -> cast (finish { text; arguments; used = 0 })))

external argument_at : argument array -> int -> argument = "%array_safe_get"

let take cursor =
  cursor.used <- cursor.used + 1;
  argument_at cursor.arguments (cursor.used - 1)

let rewound cursor = { cursor with used = 0 }

let nest cursor text print =
  let nested = { cursor with text } in
  print nested;
  cursor.used <- nested.used

(* Rendering *)

external format_int : string -> int -> string = "caml_format_int"
external format_int32 : string -> int32 -> string = "caml_int32_format"
external format_int64 : string -> int64 -> string = "caml_int64_format"
external format_nativeint : string -> nativeint -> string = "caml_nativeint_format"
external format_float : string -> float -> string = "caml_format_float"
external format_hexadecimal : float -> int -> char -> string = "caml_hexstring_of_float"

let sign_flag spec = if has spec plus then "+" else if has spec space then " " else ""

(* The length of a number's sign or radix, which zeros must follow. *)
let lead s =
  match if length s = 0 then '0' else char_at s 0 with
  | '-' | '+' | ' ' -> 1
  | '0' when length s > 1 && (char_at s 1 = 'x' || char_at s 1 = 'X') -> 2
  | _ -> 0

(* Inserts [n] copies of a character at the index [at]. *)
let widened s at n c =
  let result = Bytes.make (length s + n) c in
  Bytes.unsafe_blit_string s 0 result 0 at;
  Bytes.unsafe_blit_string s at result (at + n) (length s - at);
  Bytes.unsafe_to_string result

let with_zeros n s = if n <= 0 then s else widened s (lead s) n '0'

let pad spec ~fill_zeros width s =
  let missing = abs width - length s in
  if missing <= 0 then s
  else if width < 0 || has spec left then widened s (length s) missing ' '
  else if fill_zeros && has spec zeros then with_zeros missing s
  else widened s 0 missing ' '

let rec grouped s =
  let cut = length s - 3 in
  if cut <= lead s then s else grouped (part s 0 cut) ^ "_" ^ part s cut (length s)

let integer spec precision (n : argument) =
  let directive =
    match spec.letter with
    | 'd' | 'i' -> if has spec plus then "%+d" else if has spec space then "% d" else "%d"
    | 'x' -> if has spec alternate then "%#x" else "%x"
    | 'X' -> if has spec alternate then "%#X" else "%X"
    | 'o' -> if has spec alternate then "%#o" else "%o"
    | _ -> "%u"
  in
  let digits =
    match spec.size with
    | 'l' -> format_int32 directive (cast n)
    | 'L' -> format_int64 directive (cast n)
    | 'n' -> format_nativeint directive (cast n)
    | _ -> format_int directive (cast n)
  in
  let is_decimal = spec.letter = 'd' || spec.letter = 'i' || spec.letter = 'u' in
  let digits = if is_decimal && has spec alternate then grouped digits else digits in
  with_zeros (abs precision - (length digits - lead digits)) digits

let decimal_float spec letter digits x =
  format_float ("%" ^ sign_flag spec ^ "." ^ string_of_int (abs digits) ^ repeated 1 letter) x

let float spec precision x =
  let digits default = if spec.precision = absent then default else precision in
  let hexadecimal () = format_hexadecimal x (digits (-1)) (char_at (sign_flag spec ^ "-") 0) in
  match spec.letter with
  | 'h' -> hexadecimal ()
  | 'H' -> Bytes.(unsafe_to_string (uppercase_ascii (unsafe_of_string (hexadecimal ()))))
  | 'F' when x <> x -> "nan"
  | 'F' when x -. x <> 0. -> if x > 0. then "infinity" else "neg_infinity"
  | 'F' when has spec alternate -> hexadecimal ()
  | 'F' ->
    let s = decimal_float spec 'g' (digits 12) x in
    if Bytes.exists (fun c -> c = '.' || c = 'e') (Bytes.unsafe_of_string s) then s else s ^ "."
  | letter -> decimal_float spec letter (digits 6) x

let render cursor spec =
  let resolve n : int = if n = star then cast (take cursor) else if n = absent then 0 else n in
  let width = resolve spec.width in
  let precision = resolve spec.precision in
  let x = take cursor in
  let pad_text s = pad spec ~fill_zeros:false (if spec.width = absent then precision else width) s in
  match spec.letter with
  | 's' -> pad_text (cast x)
  | 'S' -> pad_text (quoted (cast x))
  | 'b' | 'B' -> pad_text (string_of_bool (cast x))
  | 'c' -> repeated 1 (cast x)
  | 'C' -> "'" ^ Char.escaped (cast x) ^ "'"
  | '{' -> signature (inner cursor.text spec)
  | 'f' | 'F' | 'e' | 'E' | 'g' | 'G' | 'h' | 'H' ->
    pad spec ~fill_zeros:true width (float spec precision (cast x))
  | _ -> pad spec ~fill_zeros:(spec.precision = absent) width (integer spec precision x)

type ('out, 'result) step =
  | Nothing
  | Flush
  | Text of string
  | Call of ('out -> 'result)
  | Nested of string

let step cursor spec =
  let plain = spec.flags = 0 && spec.width = absent && spec.precision = absent && spec.size = ' ' in
  match spec.letter with
  | 's' when plain -> Text (cast (take cursor))
  | 'd' when plain -> Text (string_of_int (cast (take cursor)))
  | _ when has spec skipped -> invalid_arg "Printf: bad conversion %_"
  | ('[' | 'r') as letter -> invalid_arg ("Printf: bad conversion %" ^ repeated 1 letter)
  | ',' -> Nothing
  | '!' -> Flush
  | '%' -> Text "%"
  | '@' -> Text "@"
  | 't' -> Call (cast (take cursor))
  | 'a' ->
    let print = take cursor in
    let x = take cursor in
    Call (fun out -> (cast print : _ -> argument -> _) out x)
  | '(' -> Nested (cast (take cursor))
  | _ -> Text (render cursor spec)
