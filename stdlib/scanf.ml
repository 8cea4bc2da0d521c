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
let ahead field p = field.room > 0 && next_is field.input p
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

let format_like input model =
  let field = { input; room = max_int } in
  string_literal field;
  let text = token field in
  if Conversion.signature text = Conversion.signature model then text
  else failwith (Printf.sprintf "bad input: format type mismatch between %S and %S" text model)

(* Formats *)

let rec in_set text i stop c =
  if i >= stop then false
  else if i + 2 < stop && text.[i + 1] = '-' && text.[i] <> '%' then
    let last = if text.[i + 2] = '%' then i + 3 else i + 2 in
    (text.[i] <= c && c <= text.[last]) || in_set text (last + 1) stop c
  else if text.[i] = '%' && i + 1 < stop then
    if i + 3 < stop && text.[i + 2] = '-' then in_set text (i + 1) stop c
    else c = text.[i + 1] || in_set text (i + 2) stop c
  else c = text.[i] || in_set text (i + 1) stop c

(* The character of the [@] directive at [i], if there is one, and the index that follows that. *)
let terminator text i =
  let at k = if i + k < String.length text then Some text.[i + k] else None in
  match (at 0, at 1, at 2) with
  | Some '@', Some '%', Some '%' -> (Some '%', i + 3)
  | Some '@', Some c, _ when c <> '%' -> (Some c, i + 2)
  | _ -> (None, i)

let word field text (spec : Conversion.spec) stop_at =
  if spec.letter = 's' then begin
    keep_while field (fun c -> match stop_at with Some stop -> c <> stop | None -> not (is_blank c));
    if ahead field (fun c -> Some c = stop_at) then drop field
  end
  else begin
    let negated = text.[spec.next] = '^' and stop = Conversion.set_end text spec.next in
    let start = if negated then spec.next + 1 else spec.next in
    keep_while field (fun c -> Some c <> stop_at && in_set text start stop c <> negated);
    Option.iter (fun c -> if not (end_of_input field.input) then expect_exactly field.input c) stop_at
  end;
  token field

let value field (spec : Conversion.spec) =
  let input = field.input in
  let precision = if spec.precision = Conversion.absent then max_int else spec.precision in
  let float scan =
    scan field precision;
    Obj.repr (float_of_string (token field))
  in
  match (spec.letter, spec.size) with
  | 'c', _ when spec.width = 0 -> Obj.repr (required input)
  | 'c', _ -> keep field; Obj.repr (token field).[0]
  | 'C', _ -> char_literal field; Obj.repr (token field).[0]
  | 'S', _ -> string_literal field; Obj.repr (token field)
  | ('b' | 'B'), _ -> Obj.repr (boolean field)
  | ('f' | 'e' | 'E' | 'g' | 'G'), _ -> float plain_float
  | ('h' | 'H'), _ -> float hexadecimal_float
  | 'F', _ -> float float_literal
  | 'n', _ -> Obj.repr (consumed input)
  | 'l', _ -> Obj.repr input.lines
  | ('N' | 'L'), _ -> Obj.repr input.tokens
  | (('a' | 't') as letter), _ -> invalid_arg (Printf.sprintf "scanf: bad conversion \"%%%c\"" letter)
  | letter, 'l' -> Obj.repr (Int32.of_string (integer field letter))
  | letter, 'L' -> Obj.repr (Int64.of_string (integer field letter))
  | letter, 'n' -> Obj.repr (Nativeint.of_string (integer field letter))
  | letter, _ -> Obj.repr (int_of_string (integer field letter))

(* Matches a format from the index [i], and adds what it reads to [found], the latest first. *)
let rec scan input next_reader text i found =
  if i = String.length text then found
  else if text.[i] <> '%' then begin
    expect input text.[i];
    scan input next_reader text (i + 1) found
  end
  else
    let spec = Conversion.parse text (i + 1) in
    let next = Conversion.after text spec in
    let resume next found = scan input next_reader text next found in
    let with_result x = if spec.flags land Conversion.skipped = 0 then x :: found else found in
    if spec.width = Conversion.star || spec.precision = Conversion.star then
      invalid_arg "scanf: bad conversion \"%*\"";
    let field = { input; room = (if spec.width = Conversion.absent then max_int else spec.width) } in
    match spec.letter with
    | ',' -> resume next found
    | '!' -> if end_of_input input then resume next found else fail "end of input not found"
    | ('%' | '@') as c ->
      expect input c;
      resume next found
    | 's' | '[' ->
      let stop_at, next = terminator text next in
      resume next (with_result (Obj.repr (word field text spec stop_at)))
    | 'r' -> resume next (with_result (next_reader () input))
    | '{' | '(' ->
      let format = format_like input (Conversion.inner text spec) in
      let found = with_result (Obj.repr format) in
      resume next (if spec.letter = '(' then scan input next_reader format 0 found else found)
    | _ -> resume next (with_result (value field spec))

let rec count_readers text i =
  let percent = Conversion.next_percent text i in
  if percent = String.length text then 0
  else
    let spec = Conversion.parse text (percent + 1) in
    let next = if spec.letter = '(' then spec.next else Conversion.after text spec in
    (if spec.letter = 'r' then 1 else 0) + count_readers text next

let rec gather missing readers finish =
  if missing = 0 then Obj.repr (finish (List.rev readers))
  else Obj.repr (fun reader -> gather (missing - 1) (reader :: readers) finish)

(* The type checker has matched the format with the readers and the receiver. *)
let scanner input ~failed ~succeeded (format : (_, _, _, 'readers, _, _) format6) : 'readers =
  let text = string_of_format format in
  let apply x receiver = (Obj.obj receiver : Obj.t -> Obj.t) x in
  let run readers receiver =
    let supply = Seq.to_dispenser (List.to_seq readers) in
    Buffer.clear input.token;
    match scan input (fun () -> Option.get (supply ())) text 0 [] with
    | found -> succeeded (Obj.obj (List.fold_right apply found receiver))
    | exception ((Scan_failure _ | Failure _ | End_of_file) as e) -> failed input e
    | exception Invalid_argument message -> invalid_arg (Printf.sprintf "%s in format %S" message text)
  in
  Obj.obj (gather (count_readers text 0) [] (fun readers -> run readers))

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

let bscanf_format input model receiver =
  match format_like input (string_of_format model) with
  | text -> receiver (Obj.magic text)
  | exception Failure message -> raise (Scan_failure message)

let sscanf_format s model receiver = bscanf_format (from_string s) model receiver
let format_from_string s model = sscanf_format (Printf.sprintf "%S" s) model (fun format -> format)
let unescaped s = sscanf ("\"" ^ s ^ "\"") "%S%!" (fun text -> text)
