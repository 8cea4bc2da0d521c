open CamlinternalFormatBasics
open Arguments

type ('out, 'b, 'c) sink = {
  literal : 'out -> string -> 'out;
  literal_char : 'out -> char -> 'out;
  data : 'out -> string -> 'out;
  data_char : 'out -> char -> 'out;
  call : 'out -> ('b -> 'c) -> 'out;
  flush : 'out -> 'out;
  directive : 'out -> formatting_lit -> 'out;
  opening :
    'a 'd 'e 'f 'r.
    'out -> ('a, 'b, 'c, 'd, 'e, 'f) formatting_gen -> ('a, 'r) Arguments.t -> 'out * ('f, 'r) Arguments.t;
  refuse : 'out -> string -> 'out;
}

(* The arguments were collected for the same format, so each is there when it is wanted. *)
let[@inline] first : type x a r. (x -> a, r) Arguments.t -> x = function Next (x, _) -> x | _ -> assert false

let[@inline] others : type x a r. (x -> a, r) Arguments.t -> (a, r) Arguments.t = function
  | Next (_, more) -> more
  | _ -> assert false

let[@inline] after_width : type x y r. (x, y) padding -> (x, r) Arguments.t -> (y, r) Arguments.t =
 fun width given -> match width with No_padding -> given | Lit_padding _ -> given | Arg_padding _ -> others given

let padded : type x y r. (x, y) padding -> (x, r) Arguments.t -> string -> string =
 fun width given text ->
  match width with
  | No_padding -> text
  | Lit_padding (side, n) -> Conversion.pad side n text
  | Arg_padding side -> Conversion.pad side (first given) text

(* The precision, if any, and the arguments that follow it. *)
let precision : type x y r. (x, y) precision -> (x, r) Arguments.t -> int option * (y, r) Arguments.t =
 fun digits given ->
  match digits with
  | No_precision -> (None, given)
  | Lit_precision n -> (Some n, given)
  | Arg_precision -> (Some (first given), others given)

let integer show style digits n =
  match digits with None -> show style n | Some count -> Conversion.with_digits count (show style n)

let rec shown : type a x y r. (a, x, y) custom_arity -> (y, r) Arguments.t -> string * (a, r) Arguments.t =
 fun arity given ->
  match (arity, given) with
  | Custom_succ arity, _ -> shown arity (others given)
  | Custom_zero, Shown (text, more) -> (text, more)
  | Custom_zero, _ -> assert false

let rec run : type o a b c d e f r.
    (o, b, c) sink -> o -> (a, b, c, d, e, f) fmt -> (a, r) Arguments.t -> o * (f, r) Arguments.t =
 fun sink out fmt given ->
  match fmt with
  | End_of_format -> (out, given)
  | String_literal (text, rest) -> run sink (sink.literal out text) rest given
  | Char_literal (c, rest) -> run sink (sink.literal_char out c) rest given
  | Flush rest -> run sink (sink.flush out) rest given
  | Formatting_lit (directive, rest) -> run sink (sink.directive out directive) rest given
  | Formatting_gen (opening, rest) ->
    let out, given = sink.opening out opening given in
    run sink out rest given
  | String (No_padding, rest) -> data sink out (first given) rest given
  | Int (style, No_padding, No_precision, rest) -> data sink out (Conversion.int style (first given)) rest given
  | String (width, rest) -> word sink out (fun s -> s) width rest given
  | Caml_string (width, rest) -> word sink out Conversion.quoted width rest given
  | Bool (width, rest) -> word sink out string_of_bool width rest given
  | Int (style, width, digits, rest) -> number sink out (integer Conversion.int style) width digits rest given
  | Int32 (style, width, digits, rest) -> number sink out (integer Conversion.int32 style) width digits rest given
  | Int64 (style, width, digits, rest) -> number sink out (integer Conversion.int64 style) width digits rest given
  | Nativeint (style, width, digits, rest) ->
    number sink out (integer Conversion.nativeint style) width digits rest given
  | Float (style, width, digits, rest) -> number sink out (Conversion.float style) width digits rest given
  | Char rest -> run sink (sink.data_char out (first given)) rest (others given)
  | Scan_next_char rest -> run sink (sink.data_char out (first given)) rest (others given)
  | Caml_char rest -> data sink out (Conversion.quoted_char (first given)) rest given
  | Scan_get_counter (_, rest) -> data sink out (Conversion.int Int_u (first given)) rest given
  | Format_arg (_, ty, rest) -> data sink out (Conversion.signature ty) rest given
  | Theta rest -> run sink (sink.call out (first given)) rest (others given)
  | Alpha rest ->
    let print = first given and x = first (others given) in
    run sink (sink.call out (fun target -> print target x)) rest (others (others given))
  | Format_subst (_, relation, rest) ->
    let out, given = run sink out (substitute (first given) relation) (others given) in
    run sink out rest given
  | Custom (arity, _, rest) ->
    let text, given = shown arity given in
    run sink (sink.data out text) rest given
  | Scan_char_set (_, _, rest) -> run sink (sink.refuse out "Printf: bad conversion %[") rest (others given)
  | Reader rest -> run sink (sink.refuse out "Printf: bad conversion %r") rest (others given)
  | Ignored_param (dropped, rest) ->
    run sink (sink.refuse out "Printf: bad conversion %_") rest (after_ignored dropped given)

(* Prints this text for the first argument. *)
and data : type o x a b c d e f r.
    (o, b, c) sink -> o -> string -> (a, b, c, d, e, f) fmt -> (x -> a, r) Arguments.t -> o * (f, r) Arguments.t =
 fun sink out text rest given -> run sink (sink.data out text) rest (others given)

and word : type o v x a b c d e f r.
    (o, b, c) sink -> o -> (v -> string) -> (x, v -> a) padding ->
    (a, b, c, d, e, f) fmt -> (x, r) Arguments.t -> o * (f, r) Arguments.t =
 fun sink out show width rest given ->
  let own = after_width width given in
  data sink out (padded width given (show (first own))) rest own

and number : type o v x y a b c d e f r.
    (o, b, c) sink -> o -> (int option -> v -> string) -> (x, y) padding -> (y, v -> a) precision ->
    (a, b, c, d, e, f) fmt -> (x, r) Arguments.t -> o * (f, r) Arguments.t =
 fun sink out show width digits rest given ->
  let digits, own = precision digits (after_width width given) in
  data sink out (padded width given (show digits (first own))) rest own

let plain ~text ~char ~call ~flush =
  let rec sink =
    {
      literal = text;
      literal_char = char;
      data = text;
      data_char = char;
      call;
      flush;
      directive = (fun out directive -> text out (Conversion.directive directive));
      opening =
        (fun out opening given ->
          match opening with
          | Open_box (Format (inner, _)) -> run sink (text out "@[") inner given
          | Open_tag (Format (inner, _)) -> run sink (text out "@{") inner given);
      refuse = (fun _ message -> invalid_arg message);
    }
  in
  sink
