open CamlinternalFormatBasics

type ('b, 'c, 'e, 'f) some_format = Fmt_EBB : ('a, 'b, 'c, 'd, 'e, 'f) fmt -> ('b, 'c, 'e, 'f) some_format

(* A nested format is read from the same text, with an earlier [stop]. *)
type reader = { text : string; strict : bool; stop : int; mutable at : int }

let fault r position complaint =
  let place = ": at character number " ^ string_of_int position in
  failwith ("invalid format " ^ Conversion.quoted r.text ^ place ^ ", " ^ complaint)

let ends_early r = fault r r.stop "unexpected end of format"
let peek r = if r.at < r.stop then Some r.text.[r.at] else None
let ahead r p = r.at < r.stop && p r.text.[r.at]
let among letters c = String.contains letters c
let since r start = String.sub r.text start (r.at - start)

let next r =
  if r.at >= r.stop then ends_early r;
  r.at <- r.at + 1;
  r.text.[r.at - 1]

let eat r c = ahead r (Char.equal c) && next r = c

(* Reads on to [stop], and gives a reader for what was passed. *)
let nested r stop =
  let inner = { r with stop } in
  r.at <- stop;
  inner

(* The flags and sizes of a conversion *)

type size = Absent | Written of int | Argument

(* [%][_][flags][width][.precision][l|n|L]letter *)
type spec = {
  skipped : bool;
  flags : string;
  width : size;
  precision : size;
  precision_sign : char option;
  modifier : char option;
  letter : char;
}

let has spec flag = among spec.flags flag
let integers = "diuxXo"
let floats = "feEgGFhH"

let rec flags r found =
  match peek r with
  | Some (('0' | '-' | '+' | ' ' | '#') as flag) ->
    if r.strict && among found flag then fault r r.at ("the flag " ^ Conversion.quoted_char flag ^ " is repeated");
    flags r (found ^ String.make 1 (next r))
  | _ -> found

let size r =
  let rec digits n =
    if n > Sys.max_string_length then fault r r.at ("a size can be at most " ^ string_of_int Sys.max_string_length);
    match peek r with Some '0' .. '9' -> digits ((10 * n) + Char.code (next r) - Char.code '0') | _ -> Written n
  in
  match peek r with Some '0' .. '9' -> digits 0 | _ -> if eat r '*' then Argument else Absent

let precision r =
  if not (eat r '.') then (None, Absent)
  else
    let sign = if (not r.strict) && ahead r (among "+-") then Some (next r) else None in
    match size r with
    | Absent when r.at >= r.stop -> ends_early r
    | Absent when r.strict -> fault r r.at "a precision must follow the '.'"
    | Absent -> (sign, Written 0)
    | Argument when sign <> None -> fault r (r.at - 1) "a sign cannot precede '*'"
    | size -> (sign, size)

let spec r =
  let skipped = eat r '_' in
  let flags = flags r "" in
  let width = size r in
  if r.strict && among flags '-' && (width = Absent || among flags '0') then
    fault r r.at "the flag '-' needs a width, and excludes the flag '0'";
  let flags, width =
    if width = Absent && among flags '0' && not (among flags '-') then
      (String.concat "" (String.split_on_char '0' flags), Written 0)
    else (flags, width)
  in
  let precision_sign, precision = precision r in
  let letter = next r in
  let is_sized = among "lnL" letter && ahead r (among integers) in
  let modifier, letter = if is_sized then (Some letter, next r) else (None, letter) in
  { skipped; flags; width; precision; precision_sign; modifier; letter }

(* The one size of a string or a boolean. A precision stands for a missing width. *)
let only_size spec = if spec.width = Absent then spec.precision else spec.width

(* What has no meaning for the conversion, if anything. *)
let misfit ~strict ({ skipped; width; precision; letter; _ } as spec) =
  let is letters = among letters letter and has = has spec in
  let is_number = is integers || is floats in
  let takes_width = is_number || is "sSbBc[({" and only_limits = is "c[({" || skipped in
  let never =
    [
      (skipped && is "at", "'_'");
      (width = Argument && takes_width && only_limits, "'*'");
      (skipped && ((precision = Argument && is floats) || (only_size spec = Argument && is "sSbB")), "'*'");
    ]
  and when_strict =
    [
      (skipped && is "%@!,", "'_'");
      (width <> Absent && not takes_width, "a width");
      (letter = 'c' && width <> Absent && width <> Written 0, "a width other than 0");
      (precision <> Absent && ((not is_number) || (skipped && is integers)), "a precision");
      (has '-' && only_limits, "'-'");
      (has '0' && ((not is_number) || skipped || (precision <> Absent && is integers)), "'0'");
      (has '+' && (skipped || (not (is "di" || is floats)) || has ' '), "'+'");
      (has ' ' && not (is "di" || is floats), "' '");
      (has '#' && not is_number, "'#'");
      (has '#' && is "di" && (has '+' || has ' '), "'#' with a sign");
    ]
  in
  List.assoc_opt true (if strict then never @ when_strict else never)

(* The same, as typed values *)

type 'a some_padding = Padding : ('x, 'a) padding -> 'a some_padding
type 'a some_sizes = Sizes : ('x, 'y) padding * ('y, 'a) precision -> 'a some_sizes

let padding side = function
  | Absent -> Padding No_padding
  | Written n -> Padding (Lit_padding (side, n))
  | Argument -> Padding (Arg_padding side)

let word_width spec =
  let is_left = has spec '-' || (spec.width = Absent && spec.precision_sign = Some '-') in
  padding (if is_left then Left else Right) (only_size spec)

let sizes spec =
  let fills = has spec '0' && (spec.precision = Absent || among floats spec.letter) in
  let side = if has spec '-' then Left else if fills then Zeros else Right in
  let with_width digits = match padding side spec.width with Padding width -> Sizes (width, digits) in
  match spec.precision with
  | Absent -> with_width No_precision
  | Written n -> with_width (Lit_precision n)
  | Argument -> with_width Arg_precision

let limit = function Written n -> Some n | Absent | Argument -> None

let int_style spec =
  let signed ~plus ~space ~grouped plain =
    if has spec '+' then plus else if has spec ' ' then space else if has spec '#' then grouped else plain
  and unsigned ~alternate plain = if has spec '#' then alternate else plain in
  match spec.letter with
  | 'd' -> signed Int_d ~plus:Int_pd ~space:Int_sd ~grouped:Int_Cd
  | 'i' -> signed Int_i ~plus:Int_pi ~space:Int_si ~grouped:Int_Ci
  | 'x' -> unsigned Int_x ~alternate:Int_Cx
  | 'X' -> unsigned Int_X ~alternate:Int_CX
  | 'o' -> unsigned Int_o ~alternate:Int_Co
  | _ -> signed Int_u ~plus:Int_u ~space:Int_u ~grouped:Int_Cu

let float_style spec =
  ( (if has spec '+' then Float_flag_p else if has spec ' ' then Float_flag_s else Float_flag_),
    match spec.letter with
    | 'f' -> Float_f
    | 'e' -> Float_e
    | 'E' -> Float_E
    | 'g' -> Float_g
    | 'G' -> Float_G
    | 'h' -> Float_h
    | 'H' -> Float_H
    | _ -> if has spec '#' then Float_CF else Float_F )

let counter spec = match spec.letter with 'l' -> Line_counter | 'n' -> Char_counter | _ -> Token_counter

(* What follows the letter *)

(* Reads past the closing bracket. The first member may be a bracket, and one that ends a range or
   stands last may be a dash. *)
let char_set r =
  let set = Char_set.create () and is_negated = eat r '^' in
  let escaped () = if ahead r (among "%@") then next r else fault r r.at "in a set of characters, a % is written %%" in
  let rec member c =
    if eat r '-' then
      match next r with
      | ']' -> List.iter (Char_set.add set) [ c; '-' ]
      | last ->
        for code = Char.code c to Char.code (if last = '%' then escaped () else last) do
          Char_set.add set (Char.chr code)
        done;
        members ()
    else begin
      if r.at >= r.stop then ends_early r;
      Char_set.add set (if c = '%' && peek r <> Some ']' then escaped () else c);
      members ()
    end
  and members () =
    match next r with
    | ']' -> ()
    | '-' ->
      Char_set.add set '-';
      members ()
    | c -> member c
  in
  member (next r);
  if is_negated then Char_set.complement (Bytes.to_string set) else Bytes.to_string set

(* Reads past the [%] and [closer] that end a nested format, and gives a reader for that format. *)
let rec enclosed r closer =
  let start = r.at in
  let rec search () =
    if r.at >= r.stop then fault r r.stop ("a closing \"%" ^ String.make 1 closer ^ "\" is missing");
    if next r <> '%' then search ()
    else
      let skipped = eat r '_' in
      match next r with
      | ('(' | '{') as opener ->
        ignore (enclosed r (if opener = '(' then ')' else '}'));
        search ()
      | (')' | '}') as found when not skipped ->
        if found <> closer then fault r (r.at - 1) ("a closing \"%" ^ String.make 1 closer ^ "\" must come first")
      | _ -> search ()
  in
  search ();
  { r with at = start; stop = r.at - 2 }

let directive r =
  let start = r.at - 1 in
  let past next = r.at <- next; since r start in
  match next r with
  | ']' -> Close_box
  | '}' -> Close_tag
  | ',' -> Break ("@,", 0, 0)
  | ' ' -> Break ("@ ", 1, 0)
  | '?' -> FFlush
  | '\n' -> Force_newline
  | '.' -> Flush_newline
  | '@' -> Escaped_at
  | '%' ->
    r.at <- r.at + 1;
    Escaped_percent
  | ';' -> (
    match Directive.sizes r.text r.at r.stop with
    | Some ([ spaces ], next) -> Break (past next, spaces, 0)
    | Some ([ spaces; offset ], next) -> Break (past next, spaces, offset)
    | _ -> Break ("@;", 1, 0))
  | c -> (
    match Directive.sizes r.text (r.at - 1) r.stop with
    | Some ([ width ], next) -> Magic_size (past next, width)
    | _ -> Scan_indic c)

(* A reader for the description of a box or a tag, with its brackets. *)
let description r =
  match if peek r = Some '<' then String.index_from_opt r.text r.at '>' else None with
  | Some closer when closer < r.stop -> nested r (closer + 1)
  | _ -> nested r r.at

(* Formats *)

(* An [@] before a conversion, or at the end, is only text. *)
let is_directive r = r.at < r.stop && (r.text.[r.at] <> '%' || (r.at + 1 < r.stop && r.text.[r.at + 1] = '%'))

(* A conversion that ends with its letter, followed by a format. *)
let kept spec rest =
  match (spec.letter, spec.modifier) with
  | ',', _ -> Fmt_EBB rest
  | '!', _ -> Fmt_EBB (Flush rest)
  | ('%' | '@'), _ -> Fmt_EBB (Char_literal (spec.letter, rest))
  | 'a', _ -> Fmt_EBB (Alpha rest)
  | 't', _ -> Fmt_EBB (Theta rest)
  | 'r', _ -> Fmt_EBB (Reader rest)
  | 'c', _ -> Fmt_EBB (if spec.width = Written 0 then Scan_next_char rest else Char rest)
  | 'C', _ -> Fmt_EBB (Caml_char rest)
  | ('l' | 'n' | 'L' | 'N'), _ -> Fmt_EBB (Scan_get_counter (counter spec, rest))
  | 's', _ -> ( match word_width spec with Padding width -> Fmt_EBB (String (width, rest)))
  | 'S', _ -> ( match word_width spec with Padding width -> Fmt_EBB (Caml_string (width, rest)))
  | ('b' | 'B'), _ -> ( match word_width spec with Padding width -> Fmt_EBB (Bool (width, rest)))
  | letter, _ when among floats letter -> (
    match sizes spec with Sizes (width, digits) -> Fmt_EBB (Float (float_style spec, width, digits, rest)))
  | _, None -> (
    match sizes spec with Sizes (width, digits) -> Fmt_EBB (Int (int_style spec, width, digits, rest)))
  | _, Some 'l' -> (
    match sizes spec with Sizes (width, digits) -> Fmt_EBB (Int32 (int_style spec, width, digits, rest)))
  | _, Some 'n' -> (
    match sizes spec with Sizes (width, digits) -> Fmt_EBB (Nativeint (int_style spec, width, digits, rest)))
  | _, Some _ -> (
    match sizes spec with Sizes (width, digits) -> Fmt_EBB (Int64 (int_style spec, width, digits, rest)))

(* Likewise, with the flag [_]. *)
let dropped spec rest =
  let plain conversion = Fmt_EBB (Ignored_param (conversion, rest)) and width = limit spec.width in
  match (spec.letter, spec.modifier) with
  | 'r', _ -> Fmt_EBB (Ignored_param (Ignored_reader, rest))
  | 'c', _ -> plain (if width = Some 0 then Ignored_scan_next_char else Ignored_char)
  | 'C', _ -> plain Ignored_caml_char
  | ('l' | 'n' | 'L' | 'N'), _ -> plain (Ignored_scan_get_counter (counter spec))
  | 's', _ -> plain (Ignored_string (limit (only_size spec)))
  | 'S', _ -> plain (Ignored_caml_string (limit (only_size spec)))
  | ('b' | 'B'), _ -> plain (Ignored_bool (limit (only_size spec)))
  | letter, _ when among floats letter -> plain (Ignored_float (width, limit spec.precision))
  | _, None -> plain (Ignored_int (int_style spec, width))
  | _, Some 'l' -> plain (Ignored_int32 (int_style spec, width))
  | _, Some 'n' -> plain (Ignored_nativeint (int_style spec, width))
  | _, Some _ -> plain (Ignored_int64 (int_style spec, width))

let rec pieces : type b c e f. reader -> (b, c, e, f) some_format =
 fun r ->
  let start = r.at in
  if r.at >= r.stop then Fmt_EBB End_of_format
  else
    match next r with
    | '%' -> conversion r
    | '@' when ahead r (among "[{") ->
      let opener = next r in
      let inner = description r in
      let text = since r inner.at in
      let (Fmt_EBB rest) = pieces r in
      let (Fmt_EBB fmt) = pieces inner in
      let described = Format (fmt, text) in
      Fmt_EBB (Formatting_gen ((if opener = '[' then Open_box described else Open_tag described), rest))
    | '@' when is_directive r ->
      let directive = directive r in
      let (Fmt_EBB rest) = pieces r in
      Fmt_EBB (Formatting_lit (directive, rest))
    | c ->
      while c <> '@' && ahead r (fun c -> c <> '%' && c <> '@') do
        r.at <- r.at + 1
      done;
      let text = since r start in
      let (Fmt_EBB rest) = pieces r in
      Fmt_EBB (if String.length text = 1 then Char_literal (c, rest) else String_literal (text, rest))

and conversion : type b c e f. reader -> (b, c, e, f) some_format =
 fun r ->
  let start = r.at - 1 in
  let spec = spec r in
  if not (among (integers ^ floats ^ "sSbBcClnLNatr[({%@!,") spec.letter) then
    fault r (r.at - 1) ("invalid conversion \"%" ^ String.make 1 spec.letter ^ "\"");
  Option.iter
    (fun what -> fault r start (what ^ " is not allowed in " ^ Conversion.quoted (since r start)))
    (misfit ~strict:r.strict spec);
  let limit = limit spec.width in
  match spec.letter with
  | '[' ->
    let set = char_set r in
    let (Fmt_EBB rest) = pieces r in
    if spec.skipped then Fmt_EBB (Ignored_param (Ignored_scan_char_set (limit, set), rest))
    else Fmt_EBB (Scan_char_set (limit, set, rest))
  | '{' ->
    let (Fmt_EBB inner) = pieces (enclosed r '}') in
    let (Fmt_EBB rest) = pieces r in
    let ty = Format_type.of_format inner in
    if spec.skipped then Fmt_EBB (Ignored_param (Ignored_format_arg (limit, ty), rest))
    else Fmt_EBB (Format_arg (limit, ty, rest))
  | '(' ->
    let inner = enclosed r ')' in
    let (Fmt_EBB rest) = pieces r in
    let (Fmt_EBB inner) = pieces inner in
    let ty = Format_type.of_format inner in
    if spec.skipped then Fmt_EBB (Ignored_param (Ignored_format_subst (limit, ty), rest))
    else Fmt_EBB (Format_subst (limit, ty, rest))
  | _ ->
    let (Fmt_EBB rest) = pieces r in
    if spec.skipped && not (among "%@!," spec.letter) then dropped spec rest else kept spec rest

let parse ~strict text = pieces { text; strict; stop = String.length text; at = 0 }

let parse_as ty ~model text =
  let (Fmt_EBB fmt) = parse ~strict:false text in
  match Format_type.check fmt ty with
  | Some fmt -> Format (fmt, text)
  | None ->
    failwith ("bad input: format type mismatch between " ^ Conversion.quoted text ^ " and " ^ Conversion.quoted model)
