open CamlinternalFormatBasics

type mutable_char_set = bytes

let is_in_char_set = Char_set.mem
let rev_char_set = Char_set.complement
let create_char_set = Char_set.create
let add_in_char_set = Char_set.add
let freeze_char_set = Bytes.to_string

type ('a, 'b, 'c, 'd, 'e, 'f) param_format_ebb = ('a, 'b, 'c, 'd, 'e, 'f) Format_type.with_value =
  | Param_format_EBB : ('x -> 'a, 'b, 'c, 'd, 'e, 'f) fmt -> ('a, 'b, 'c, 'd, 'e, 'f) param_format_ebb

let param_format_of_ignored_format = Format_type.unignored

type ('b, 'c) acc_formatting_gen = Acc_open_tag of ('b, 'c) acc | Acc_open_box of ('b, 'c) acc

and ('b, 'c) acc =
  | Acc_formatting_lit of ('b, 'c) acc * formatting_lit
  | Acc_formatting_gen of ('b, 'c) acc * ('b, 'c) acc_formatting_gen
  | Acc_string_literal of ('b, 'c) acc * string
  | Acc_char_literal of ('b, 'c) acc * char
  | Acc_data_string of ('b, 'c) acc * string
  | Acc_data_char of ('b, 'c) acc * char
  | Acc_delay of ('b, 'c) acc * ('b -> 'c)
  | Acc_flush of ('b, 'c) acc
  | Acc_invalid_arg of ('b, 'c) acc * string
  | End_of_acc

type ('a, 'b) heter_list = Cons : 'c * ('a, 'b) heter_list -> ('c -> 'a, 'b) heter_list | Nil : ('b, 'b) heter_list

type ('b, 'c, 'e, 'f) fmt_ebb = ('b, 'c, 'e, 'f) Format_parser.some_format =
  | Fmt_EBB : ('a, 'b, 'c, 'd, 'e, 'f) fmt -> ('b, 'c, 'e, 'f) fmt_ebb

(* Printing *)

let rec recorder : 'b 'c. (('b, 'c) acc, 'b, 'c) Printing.sink =
  {
    literal = (fun acc text -> Acc_string_literal (acc, text));
    literal_char = (fun acc c -> Acc_char_literal (acc, c));
    data = (fun acc text -> Acc_data_string (acc, text));
    data_char = (fun acc c -> Acc_data_char (acc, c));
    call = (fun acc print -> Acc_delay (acc, print));
    flush = (fun acc -> Acc_flush acc);
    directive = (fun acc directive -> Acc_formatting_lit (acc, directive));
    refuse = (fun acc message -> Acc_invalid_arg (acc, message));
    opening =
      (fun acc opening given ->
        let described (Format (fmt, _)) wrap =
          let description, given = Printing.run recorder End_of_acc fmt given in
          (Acc_formatting_gen (acc, wrap description), given)
        in
        match opening with
        | Open_box description -> described description (fun it -> Acc_open_box it)
        | Open_tag description -> described description (fun it -> Acc_open_tag it));
  }

let make_printf k acc fmt = Arguments.collect fmt (fun given -> k (fst (Printing.run recorder acc fmt given)))
let make_iprintf k state fmt = Arguments.discard fmt k state

let replay ~text ~call ~flush acc =
  let rec play acc =
    let after before action x =
      play before;
      action x
    in
    match acc with
    | End_of_acc -> ()
    | Acc_string_literal (before, s) | Acc_data_string (before, s) -> after before text s
    | Acc_char_literal (before, c) | Acc_data_char (before, c) -> after before text (String.make 1 c)
    | Acc_formatting_lit (before, directive) -> after before text (Conversion.directive directive)
    | Acc_formatting_gen (before, Acc_open_box inner) -> after (Acc_string_literal (before, "@[")) play inner
    | Acc_formatting_gen (before, Acc_open_tag inner) -> after (Acc_string_literal (before, "@{")) play inner
    | Acc_delay (before, print) -> after before call print
    | Acc_flush before -> after before flush ()
    | Acc_invalid_arg (before, message) -> after before invalid_arg message
  in
  play acc

let output_acc oc acc = replay acc ~text:(output_string oc) ~call:(fun print -> print oc) ~flush:(fun () -> flush oc)
let bufput_acc b acc = replay acc ~text:(Buffer.add_string b) ~call:(fun print -> print b) ~flush:ignore

let strput_acc b acc =
  replay acc ~text:(Buffer.add_string b) ~call:(fun show -> Buffer.add_string b (show ())) ~flush:ignore

(* Reading and checking *)

exception Type_mismatch

let type_format fmt ty = match Format_type.check fmt ty with Some fmt -> fmt | None -> raise Type_mismatch
let fmt_ebb_of_string ?(legacy_behavior = true) text = Format_parser.parse ~strict:(not legacy_behavior) text
let format_of_string_fmtty text ty = Format_parser.parse_as ty ~model:(Conversion.signature ty) text
let format_of_string_format text (Format (fmt, model)) = Format_parser.parse_as (Format_type.of_format fmt) ~model text

(* Text *)

let char_of_iconv = Conversion.int_letter
let string_of_formatting_lit = Conversion.directive
let string_of_fmtty = Conversion.signature
let string_of_fmt = Format_text.of_format
let open_box_of_string description = Directive.box description 0 (String.length description)

(* Related types. A list of conversions is the same value whichever types it is said to relate. *)

let symm relation = Obj.magic relation

let trans first second =
  if Conversion.signature first = Conversion.signature second then Obj.magic first else raise Type_mismatch

let recast fmt relation = type_format fmt (erase_rel (symm relation))
