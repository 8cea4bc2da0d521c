open CamlinternalFormatBasics

external length : string -> int = "%string_length"
external char_at : string -> int -> char = "%string_safe_get"
external format_int : string -> int -> string = "caml_format_int"
external format_int32 : string -> int32 -> string = "caml_int32_format"
external format_int64 : string -> int64 -> string = "caml_int64_format"
external format_nativeint : string -> nativeint -> string = "caml_nativeint_format"
external format_float : string -> float -> string = "caml_format_float"
external format_hexadecimal : float -> int -> char -> string = "caml_hexstring_of_float"

let part s start stop = Bytes.sub_string (Bytes.unsafe_of_string s) start (stop - start)
let quoted s = "\"" ^ Bytes.(unsafe_to_string (unsafe_escape (unsafe_of_string s))) ^ "\""
let quoted_char c = "'" ^ Char.escaped c ^ "'"

(* Widths *)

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

let pad side width s =
  let missing = abs width - length s in
  if missing <= 0 then s
  else
    match if width < 0 then Left else side with
    | Left -> widened s (length s) missing ' '
    | Right -> widened s 0 missing ' '
    | Zeros -> widened s (lead s) missing '0'

let with_digits count s = pad Zeros (abs count + lead s) s

(* Integers *)

let c_directive = function
  | Int_d | Int_i | Int_Cd | Int_Ci -> "%d"
  | Int_pd | Int_pi -> "%+d"
  | Int_sd | Int_si -> "% d"
  | Int_x -> "%x"
  | Int_Cx -> "%#x"
  | Int_X -> "%X"
  | Int_CX -> "%#X"
  | Int_o -> "%o"
  | Int_Co -> "%#o"
  | Int_u | Int_Cu -> "%u"

let int_letter = function
  | Int_i | Int_pi | Int_si | Int_Ci -> 'i'
  | style -> char_at (c_directive style) (length (c_directive style) - 1)

let rec in_threes s =
  let cut = length s - 3 in
  if cut <= lead s then s else in_threes (part s 0 cut) ^ "_" ^ part s cut (length s)

let[@inline] grouped style s = match style with Int_Cd | Int_Ci | Int_Cu -> in_threes s | _ -> s
let int style n = grouped style (format_int (c_directive style) n)
let int32 style n = grouped style (format_int32 (c_directive style) n)
let nativeint style n = grouped style (format_nativeint (c_directive style) n)
let int64 style n = grouped style (format_int64 (c_directive style) n)

(* Floats *)

let decimal sign letter usual precision x =
  let start = match sign with Float_flag_ -> "%." | Float_flag_p -> "%+." | Float_flag_s -> "% ." in
  let digits = match precision with Some n -> string_of_int (abs n) | None -> usual in
  format_float (start ^ digits ^ letter) x

let hexadecimal sign precision x =
  let positive = match sign with Float_flag_ -> '-' | Float_flag_p -> '+' | Float_flag_s -> ' ' in
  format_hexadecimal x (match precision with Some n -> n | None -> -1) positive

let float (sign, letter) precision x =
  match letter with
  | Float_f -> decimal sign "f" "6" precision x
  | Float_e -> decimal sign "e" "6" precision x
  | Float_E -> decimal sign "E" "6" precision x
  | Float_g -> decimal sign "g" "6" precision x
  | Float_G -> decimal sign "G" "6" precision x
  | (Float_F | Float_CF) when x <> x -> "nan"
  | (Float_F | Float_CF) when x -. x <> 0. -> if x > 0. then "infinity" else "neg_infinity"
  | Float_h | Float_CF -> hexadecimal sign precision x
  | Float_H -> Bytes.(unsafe_to_string (uppercase_ascii (unsafe_of_string (hexadecimal sign precision x))))
  | Float_F ->
    let s = decimal sign "g" "12" precision x in
    if Bytes.exists (fun c -> c = '.' || c = 'e') (Bytes.unsafe_of_string s) then s else s ^ "."

(* Syntax *)

let directive = function
  | Break (written, _, _) | Magic_size (written, _) -> written
  | Close_box -> "@]"
  | Close_tag -> "@}"
  | FFlush -> "@?"
  | Force_newline -> "@\n"
  | Flush_newline -> "@."
  | Escaped_at -> "@@"
  | Escaped_percent -> "@%"
  | Scan_indic c -> widened "@" 1 1 c

let rec signature : type a b c d e f g h i j k l. (a, b, c, d, e, f, g, h, i, j, k, l) fmtty_rel -> string = function
  | End_of_fmtty -> ""
  | Char_ty rest -> "%c" ^ signature rest
  | String_ty rest -> "%s" ^ signature rest
  | Int_ty rest -> "%i" ^ signature rest
  | Int32_ty rest -> "%li" ^ signature rest
  | Nativeint_ty rest -> "%ni" ^ signature rest
  | Int64_ty rest -> "%Li" ^ signature rest
  | Float_ty rest -> "%f" ^ signature rest
  | Bool_ty rest -> "%B" ^ signature rest
  | Alpha_ty rest -> "%a" ^ signature rest
  | Theta_ty rest -> "%t" ^ signature rest
  | Any_ty rest -> "%?" ^ signature rest
  | Reader_ty rest -> "%r" ^ signature rest
  | Ignored_reader_ty rest -> "%_r" ^ signature rest
  | Format_arg_ty (inner, rest) -> "%{" ^ signature inner ^ "%}" ^ signature rest
  | Format_subst_ty (inner, _, rest) -> "%(" ^ signature inner ^ "%)" ^ signature rest
