exception Scan_failure of string

module Scanning = struct
  type in_channel = {
    name : string;
    source : unit -> char;  (** Raises [End_of_file] at the end. *)
    close : unit -> unit;
    mutable ahead : char option;  (** A character that has been read, but not consumed. *)
    mutable characters : int;
    mutable lines : int;
    mutable tokens : int;
    token : Buffer.t;
  }

  type scanbuf = in_channel
  type file_name = string

  let make name close source =
    let token = Buffer.create 63 in
    { name; source; close; ahead = None; characters = 0; lines = 0; tokens = 0; token }

  let from_function source = make "unnamed function" ignore source

  let from_string s =
    let used = ref 0 in
    make "unnamed character string" ignore (fun () ->
        if !used = String.length s then raise End_of_file;
        incr used;
        s.[!used - 1])

  let reading name ic ~at_end =
    let chunk = Bytes.create 1024 and used = ref 0 and filled = ref 0 and ended = ref false in
    make name
      (fun () -> close_in ic)
      (fun () ->
        if !used = !filled && not !ended then begin
          filled := input ic chunk 0 (Bytes.length chunk);
          used := 0;
          ended := !filled = 0;
          if !ended then at_end ic
        end;
        if !ended then raise End_of_file;
        incr used;
        Bytes.get chunk (!used - 1))

  let from_channel ic = reading "unnamed Stdlib input channel" ic ~at_end:ignore
  let stdin = reading "-" stdin ~at_end:ignore
  let open_in name = if name = "-" then stdin else reading name (open_in name) ~at_end:close_in
  let open_in_bin = open_in
  let from_file = open_in
  let from_file_bin = open_in
  let close_in input = input.close ()
  let name_of_input input = input.name
  let beginning_of_input input = input.characters = 0

  let peek input =
    (if input.ahead == None then
       match input.source () with
       | exception End_of_file -> ()
       | c ->
         input.ahead <- Some c;
         input.characters <- input.characters + 1;
         if c = '\n' then input.lines <- input.lines + 1);
    input.ahead

  let end_of_input input = peek input == None
  let consumed input = input.characters - if input.ahead == None then 0 else 1
end

open Scanning

type ('a, 'b, 'c, 'd) scanner = ('a, Scanning.in_channel, 'b, 'c, 'a -> 'd, 'd) format6 -> 'c

type ('a, 'b, 'c, 'd) scanner_opt =
  ('a, Scanning.in_channel, 'b, 'c, 'a -> 'd option, 'd) format6 -> 'c

(* Characters *)

let fail format = Printf.ksprintf (fun message -> raise (Scan_failure message)) format
let mismatch wanted found = fail "looking for %C, found %C" wanted found
let skip input = input.ahead <- None
let required input = match peek input with Some c -> c | None -> raise End_of_file
let is_blank c = c = ' ' || c = '\t' || c = '\n' || c = '\r'
let next_is input p = match peek input with Some c -> p c | None -> false
let expect_exactly input c = if required input = c then skip input else mismatch c (required input)

let expect input = function
  | ' ' ->
    while next_is input is_blank do
      skip input
    done
  | '\n' ->
    if required input = '\r' then skip input;
    expect_exactly input '\n'
  | c -> expect_exactly input c

(* Tokens. A field is the input, and how many more characters the present conversion may consume. *)

type field = { input : Scanning.in_channel; mutable room : int }

let drop field =
  skip field.input;
  field.room <- field.room - 1

let keep_as field c =
  Buffer.add_char field.input.token c;
  drop field

let keep field = keep_as field (required field.input)
let ahead field p = field.room <> 0 && next_is field.input p
let among set c = String.contains set c
let accept field p = ahead field p && (keep field; true)

let keep_while field p =
  while accept field p do
    ()
  done

let token field =
  let text = Buffer.contents field.input.token in
  Buffer.clear field.input.token;
  field.input.tokens <- field.input.tokens + 1;
  text

let need_room field what =
  if field.room = 0 then
    fail "scanning of %s failed: the specified length was too short for token" what

(* The next character, which the token cannot do without. *)
let demanded field what =
  need_room field what;
  match peek field.input with
  | Some c -> c
  | None -> fail "scanning of %s failed: premature end of file occurred before end of token" what

(* Numbers *)

let is_decimal c = c >= '0' && c <= '9'
let is_hexadecimal c = is_decimal c || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F')

let rec more_digits field is_digit =
  keep_while field is_digit;
  if ahead field (( = ) '_') then begin
    drop field;
    more_digits field is_digit
  end

let digits field letter =
  let is_digit, noun =
    match letter with
    | 'b' -> (among "01", "valid binary")
    | 'o' -> (among "01234567", "valid octal")
    | 'x' | 'X' -> (is_hexadecimal, "valid hexadecimal")
    | _ -> (is_decimal, "decimal")
  in
  need_room field (if noun = "decimal" then "decimal digits" else "digits");
  let first = required field.input in
  if is_digit first then more_digits field is_digit else fail "character %C is not a %s digit" first noun

let sign field = if among "+-" (required field.input) then keep field

let integer field letter =
  if letter = 'd' || letter = 'i' then sign field;
  if letter = 'i' && required field.input = '0' then begin
    keep field;
    if ahead field (among "xXob") then begin
      let radix = required field.input in
      keep field;
      digits field radix
    end
    else more_digits field is_decimal
  end
  else digits field letter;
  match letter with
  | 'd' | 'i' -> token field
  | _ -> Printf.sprintf "0%c%s" letter (token field)

let with_room field most read =
  let beyond = field.room - min field.room most in
  field.room <- field.room - beyond;
  read ();
  field.room <- field.room + beyond

let fraction field precision =
  if accept field (( = ) '.') then
    with_room field precision (fun () -> if ahead field is_decimal then more_digits field is_decimal)

let exponent_digits field =
  sign field;
  digits field 'd'

let exponent field = if accept field (among "eE") then exponent_digits field

let plain_float field precision =
  sign field;
  more_digits field is_decimal;
  fraction field precision;
  exponent field

let bad_hexadecimal () = fail "not a valid float in hexadecimal notation"
let ahead_other_than field set = ahead field (fun c -> not (among set c))

(* What follows the whole part. Unlike a decimal point, this one needs a digit or an exponent after
   it, unless the field ends there. *)
let hexadecimal_tail field precision =
  if accept field (( = ) '.') && ahead_other_than field "pP" then
    with_room field precision (fun () -> digits field 'x');
  if accept field (among "pP") then
    if ahead field (fun _ -> true) then exponent_digits field else bad_hexadecimal ()

let hexadecimal_float field precision =
  let word letters =
    let letter c = accept field (fun found -> Char.lowercase_ascii found = c) in
    if not (String.for_all letter letters) then bad_hexadecimal ()
  in
  if field.room > 0 && not (end_of_input field.input) then sign field;
  if ahead field (among "nN") then word "nan"
  else if ahead field (among "iI") then word "infinity"
  else begin
    word "0x";
    if ahead_other_than field ".pP" then digits field 'x';
    hexadecimal_tail field precision
  end

(* OCaml's own syntax, in which a float has a point or an exponent. *)
let float_literal field precision =
  let insist p = if not (ahead field p) then fail "no dot or exponent part found in float token" in
  insist (fun _ -> true);
  sign field;
  insist is_decimal;
  if accept field (( = ) '0') && accept field (among "xX") then begin
    insist (fun _ -> true);
    digits field 'x';
    insist (among ".pP");
    hexadecimal_tail field precision
  end
  else begin
    more_digits field is_decimal;
    insist (among ".eE");
    fraction field precision;
    exponent field
  end

(* Literals *)

(* Reads what follows a backslash. *)
let escape field what =
  let code prefix is_digit =
    let next i =
      if i > 0 then skip field.input;
      let c = Option.value (peek field.input) ~default:'\000' in
      if not (is_digit c) then fail "illegal escape character %C" c;
      c
    in
    let digits = String.init (3 - (String.length prefix / 2)) next in
    let n = int_of_string (prefix ^ digits) in
    if n > 255 then fail "bad character decimal encoding \\%s" digits;
    keep_as field (Char.chr n);
    field.room <- field.room - 2
  in
  match demanded field what with
  | ('\\' | '\'' | '"') as c -> keep_as field c
  | 'n' -> keep_as field '\n'
  | 't' -> keep_as field '\t'
  | 'b' -> keep_as field '\b'
  | 'r' -> keep_as field '\r'
  | 'x' ->
    skip field.input;
    code "0x" is_hexadecimal
  | _ -> code "" is_decimal

let quote field c found = if found = c then drop field else mismatch c found

let char_literal field =
  quote field '\'' (required field.input);
  if demanded field "a Char" = '\\' then (drop field; escape field "a Char") else keep field;
  quote field '\'' (demanded field "a Char")

let string_literal field =
  let next () = demanded field "a String" in
  let continue_line () =
    drop field;
    while next () = ' ' do
      drop field
    done
  in
  quote field '"' (required field.input);
  while next () <> '"' do
    if next () <> '\\' then keep field
    else begin
      drop field;
      match next () with
      | '\n' -> continue_line ()
      | '\r' ->
        drop field;
        if next () = '\n' then continue_line () else keep_as field '\r'
      | _ -> escape field "a Char"
    end
  done;
  drop field

let boolean field =
  (match required field.input with
  | 't' -> field.room <- 4
  | 'f' -> field.room <- 5
  | c -> fail "the character %C cannot start a boolean" c);
  keep_while field (fun c -> not (is_blank c));
  match token field with
  | "true" -> true
  | "false" -> false
  | other -> fail "invalid boolean '%s'" other

(* Formats *)

open CamlinternalFormatBasics

let unsupported conversion = invalid_arg (Printf.sprintf "scanf: bad conversion %s" conversion)
let limited input limit = { input; room = Option.value limit ~default:max_int }

let field_of : type x y. Scanning.in_channel -> (x, y) padding -> field =
 fun input -> function
  | No_padding -> limited input None
  | Lit_padding ((Right | Zeros), room) -> { input; room }
  | Lit_padding (Left, _) -> unsupported {|"%-"|}
  | Arg_padding _ -> unsupported {|"%*"|}

let most_digits : type x y. (x, y) precision -> int = function
  | No_precision -> max_int
  | Lit_precision n -> n
  | Arg_precision -> unsupported {|"%*"|}

let integer_text input style width digits =
  let field = field_of input width in
  ignore (most_digits digits);
  integer field (Conversion.int_letter style)

let float input (_, letter) width digits =
  let field = field_of input width in
  (match letter with
  | Float_f | Float_e | Float_E | Float_g | Float_G -> plain_float
  | Float_h | Float_H -> hexadecimal_float
  | Float_F | Float_CF -> float_literal)
    field (most_digits digits);
  float_of_string (token field)

let counter input = function
  | Line_counter -> input.lines
  | Char_counter -> consumed input
  | Token_counter -> input.tokens

let token_after read field =
  read field;
  token field

let format_literal field ty ~model =
  let text = token_after string_literal field in
  try Format_parser.parse_as ty ~model text with Failure message -> raise (Scan_failure message)

let format_of_type input limit ty = format_literal (limited input limit) ty ~model:(Conversion.signature ty)

let word field stop_at =
  keep_while field (fun c -> match stop_at with Some stop -> c <> stop | None -> not (is_blank c));
  (match stop_at with Some stop when ahead field (Char.equal stop) -> drop field | _ -> ());
  token field

let span field set stop_at =
  keep_while field (fun c -> Char_set.mem set c && match stop_at with Some stop -> c <> stop | None -> true);
  Option.iter (fun c -> if not (end_of_input field.input) then expect_exactly field.input c) stop_at;
  token field

(* To a scanner a directive is plain text. *)
let spelled : type a b c d e f. (a, b, c, d, e, f) fmt -> (string * (a, b, c, d, e, f) fmt) option = function
  | Formatting_lit (directive, rest) -> Some (Conversion.directive directive, rest)
  | Formatting_gen (Open_box (Format (inner, _)), rest) -> Some ("@[", concat_fmt inner rest)
  | Formatting_gen (Open_tag (Format (inner, _)), rest) -> Some ("@{", concat_fmt inner rest)
  | _ -> None

(* After a string, the character that follows an [@] ends the string. *)
let terminator fmt =
  match spelled fmt with
  | Some (text, rest) -> (Some text.[1], String_literal (String.sub text 2 (String.length text - 2), rest))
  | None -> (None, fmt)

(* Matches a format, and adds what it reads to [found], the latest first. Unless [keep], the value of
   the first conversion is dropped. *)
let rec scan : type a b c d e f.
    Scanning.in_channel -> (unit -> Scanning.in_channel -> Obj.t) ->
    (a, b, c, d, e, f) fmt -> keep:bool -> Obj.t list -> Obj.t list =
 fun input next_reader fmt ~keep:is_kept found ->
  let skipping rest = scan input next_reader rest ~keep:true found in
  let giving x rest = scan input next_reader rest ~keep:true (if is_kept then Obj.repr x :: found else found) in
  match fmt with
  | End_of_format -> found
  | Char_literal (c, rest) ->
    expect input c;
    skipping rest
  | String_literal (text, rest) ->
    String.iter (expect input) text;
    skipping rest
  | Formatting_lit _ | Formatting_gen _ ->
    let text, rest = Option.get (spelled fmt) in
    skipping (String_literal (text, rest))
  | Flush rest -> if end_of_input input then skipping rest else fail "end of input not found"
  | Scan_next_char rest -> giving (required input) rest
  | Char rest -> giving (token_after keep (limited input None)).[0] rest
  | Caml_char rest -> giving (token_after char_literal (limited input None)).[0] rest
  | Caml_string (width, rest) -> giving (token_after string_literal (field_of input width)) rest
  | Bool (width, rest) -> giving (boolean (field_of input width)) rest
  | Int (style, width, digits, rest) -> giving (int_of_string (integer_text input style width digits)) rest
  | Int32 (style, width, digits, rest) -> giving (Int32.of_string (integer_text input style width digits)) rest
  | Int64 (style, width, digits, rest) -> giving (Int64.of_string (integer_text input style width digits)) rest
  | Nativeint (style, width, digits, rest) -> giving (Nativeint.of_string (integer_text input style width digits)) rest
  | Float (style, width, digits, rest) -> giving (float input style width digits) rest
  | Scan_get_counter (which, rest) -> giving (counter input which) rest
  | Reader rest -> giving (next_reader () input) rest
  | String (width, rest) ->
    let stop_at, rest = terminator rest in
    giving (word (field_of input width) stop_at) rest
  | Scan_char_set (limit, set, rest) ->
    let stop_at, rest = match rest with Formatting_lit _ -> terminator rest | _ -> (None, rest) in
    giving (span (limited input limit) set stop_at) rest
  | Format_arg (limit, ty, rest) -> giving (format_of_type input limit ty) rest
  | Format_subst (limit, relation, rest) ->
    let format = format_of_type input limit (erase_rel relation) in
    giving format (concat_fmt (Arguments.substitute format relation) rest)
  | Ignored_param (dropped, rest) ->
    let (Param_format_EBB fmt) = Format_type.unignored dropped rest in
    scan input next_reader fmt ~keep:false found
  | Alpha _ -> unsupported {|"%a"|}
  | Theta _ -> unsupported {|"%t"|}
  | Custom _ -> unsupported {|"%?" (custom converter)|}

let rec count_readers : type a b c d e f g h i j k l. (a, b, c, d, e, f, g, h, i, j, k, l) fmtty_rel -> int = function
  | End_of_fmtty -> 0
  | Reader_ty rest -> 1 + count_readers rest
  | Ignored_reader_ty rest -> 1 + count_readers rest
  | Format_subst_ty (inner, _, rest) -> count_readers inner + count_readers rest
  | Format_arg_ty (_, rest) -> count_readers rest
  | Char_ty rest -> count_readers rest
  | String_ty rest -> count_readers rest
  | Int_ty rest -> count_readers rest
  | Int32_ty rest -> count_readers rest
  | Nativeint_ty rest -> count_readers rest
  | Int64_ty rest -> count_readers rest
  | Float_ty rest -> count_readers rest
  | Bool_ty rest -> count_readers rest
  | Alpha_ty rest -> count_readers rest
  | Theta_ty rest -> count_readers rest
  | Any_ty rest -> count_readers rest

let rec gather missing readers finish =
  if missing = 0 then Obj.repr (finish (List.rev readers))
  else Obj.repr (fun reader -> gather (missing - 1) (reader :: readers) finish)

(* The type checker has matched the format with the readers and the receiver. *)
let scanner input ~failed ~succeeded (Format (fmt, text) : (_, _, _, 'readers, _, _) format6) : 'readers =
  let apply x receiver = (Obj.obj receiver : Obj.t -> Obj.t) x in
  let run readers receiver =
    let supply = Seq.to_dispenser (List.to_seq readers) in
    Buffer.clear input.token;
    match scan input (fun () -> Option.get (supply ())) fmt ~keep:true [] with
    | found -> succeeded (Obj.obj (List.fold_right apply found receiver))
    | exception ((Scan_failure _ | Failure _ | End_of_file) as e) -> failed input e
    | exception Invalid_argument message -> invalid_arg (Printf.sprintf "%s in format %S" message text)
  in
  Obj.obj (gather (count_readers (Format_type.of_format fmt)) [] (fun readers -> run readers))

let locate_failure input = function
  | Scan_failure message | Failure message ->
    fail "scanf: bad input at char number %i: %s" (consumed input) message
  | e -> raise e

let kscanf input failed format = scanner input ~failed ~succeeded:(fun x -> x) format
let bscanf input format = kscanf input locate_failure format
let bscanf_opt input format = scanner input ~failed:(fun _ _ -> None) ~succeeded:Option.some format
let ksscanf s failed format = kscanf (from_string s) failed format
let sscanf s format = bscanf (from_string s) format
let sscanf_opt s format = bscanf_opt (from_string s) format
let scanf format = bscanf stdin format
let scanf_opt format = bscanf_opt stdin format

let bscanf_format input (Format (fmt, model)) receiver =
  receiver (format_literal (limited input None) (Format_type.of_format fmt) ~model)

let sscanf_format s model receiver = bscanf_format (from_string s) model receiver
let format_from_string s model = sscanf_format (Printf.sprintf "%S" s) model (fun format -> format)
let unescaped s = sscanf ("\"" ^ s ^ "\"") "%S%!" (fun text -> text)
