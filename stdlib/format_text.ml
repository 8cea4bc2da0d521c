open CamlinternalFormatBasics

let single = String.make 1
let literal text = String.concat "%%" (String.split_on_char '%' text)
let limit = function Some n -> string_of_int n | None -> ""
let side = function Left -> "-" | Right -> "" | Zeros -> "0"

let width : type x y. (x, y) padding -> string = function
  | No_padding -> ""
  | Lit_padding (where, n) -> side where ^ string_of_int n
  | Arg_padding where -> side where ^ "*"

let precision : type x y. (x, y) precision -> string = function
  | No_precision -> ""
  | Lit_precision n -> "." ^ string_of_int n
  | Arg_precision -> ".*"

let integer modifier style pad digits =
  let flag =
    match style with
    | Int_pd | Int_pi -> "+"
    | Int_sd | Int_si -> " "
    | Int_Cd | Int_Ci | Int_Cu | Int_Cx | Int_CX | Int_Co -> "#"
    | Int_d | Int_i | Int_u | Int_x | Int_X | Int_o -> ""
  in
  flag ^ width pad ^ precision digits ^ modifier ^ single (Conversion.int_letter style)

let float (sign, kind) pad digits =
  let sign = match sign with Float_flag_ -> "" | Float_flag_p -> "+" | Float_flag_s -> " " in
  let flag, letter =
    match kind with
    | Float_f -> ("", "f")
    | Float_e -> ("", "e")
    | Float_E -> ("", "E")
    | Float_g -> ("", "g")
    | Float_G -> ("", "G")
    | Float_h -> ("", "h")
    | Float_H -> ("", "H")
    | Float_F -> ("", "F")
    | Float_CF -> ("#", "F")
  in
  sign ^ flag ^ width pad ^ precision digits ^ letter

(* Unless a range covers them, a closing bracket stands first and a dash last, where they mean
   themselves. A set that has the character 0 is written as a complement. *)
let char_set set =
  let is_negated = Char_set.mem set '\000' in
  let has code = code < 256 && Char_set.mem set (Char.chr code) <> is_negated in
  let stands_alone code = String.contains "]-" (Char.chr code) && has code && not (has (code - 1) && has (code + 1)) in
  let is_listed code = has code && not (stands_alone code) in
  let member code = match Char.chr code with ('%' | '@') as c -> "%" ^ single c | c -> single c in
  let rec run_end code = if is_listed (code + 1) then run_end (code + 1) else code in
  let rec from code =
    if code > 255 then ""
    else if not (is_listed code) then from (code + 1)
    else
      let last = run_end code in
      if last - code < 2 then member code ^ from (code + 1) else member code ^ "-" ^ member last ^ from (last + 1)
  in
  let alone c = if stands_alone (Char.code c) then single c else "" in
  String.concat "" [ (if is_negated then "[^" else "["); alone ']'; from 0; alone '-'; "]" ]

let rec custom : type a x y. (a, x, y) custom_arity -> string = function
  | Custom_zero -> ""
  | Custom_succ arity -> "%?" ^ custom arity

(* [percent] starts the first conversion. *)
let rec write : type a b c d e f. Buffer.t -> percent:string -> (a, b, c, d, e, f) fmt -> unit =
 fun b ~percent fmt ->
  let text s rest =
    Buffer.add_string b s;
    write b ~percent:"%" rest
  in
  let conversion s rest = text (percent ^ s) rest in
  match fmt with
  | End_of_format -> ()
  | String_literal (s, rest) -> text (literal s) rest
  | Char_literal (c, rest) -> text (literal (single c)) rest
  | Formatting_lit (directive, rest) -> text (literal (Conversion.directive directive)) rest
  | Formatting_gen (Open_box (Format (_, description)), rest) -> text ("@[" ^ description) rest
  | Formatting_gen (Open_tag (Format (_, description)), rest) -> text ("@{" ^ description) rest
  | Custom (arity, _, rest) -> text (custom arity) rest
  | Flush rest -> conversion "!" rest
  | Char rest -> conversion "c" rest
  | Caml_char rest -> conversion "C" rest
  | Scan_next_char rest -> conversion "0c" rest
  | Alpha rest -> conversion "a" rest
  | Theta rest -> conversion "t" rest
  | Reader rest -> conversion "r" rest
  | Scan_get_counter (Line_counter, rest) -> conversion "l" rest
  | Scan_get_counter (Char_counter, rest) -> conversion "n" rest
  | Scan_get_counter (Token_counter, rest) -> conversion "N" rest
  | String (pad, rest) -> conversion (width pad ^ "s") rest
  | Caml_string (pad, rest) -> conversion (width pad ^ "S") rest
  | Bool (pad, rest) -> conversion (width pad ^ "B") rest
  | Int (style, pad, digits, rest) -> conversion (integer "" style pad digits) rest
  | Int32 (style, pad, digits, rest) -> conversion (integer "l" style pad digits) rest
  | Nativeint (style, pad, digits, rest) -> conversion (integer "n" style pad digits) rest
  | Int64 (style, pad, digits, rest) -> conversion (integer "L" style pad digits) rest
  | Float (style, pad, digits, rest) -> conversion (float style pad digits) rest
  | Scan_char_set (most, set, rest) -> conversion (limit most ^ char_set set) rest
  | Format_arg (most, ty, rest) -> conversion (limit most ^ "{" ^ Conversion.signature ty ^ "%}") rest
  | Format_subst (most, ty, rest) -> conversion (limit most ^ "(" ^ Conversion.signature ty ^ "%)") rest
  | Ignored_param (dropped, rest) ->
    let (Param_format_EBB fmt) = Format_type.unignored dropped rest in
    write b ~percent:"%_" fmt

let of_format fmt =
  let b = Buffer.create 63 in
  write b ~percent:"%" fmt;
  Buffer.contents b
