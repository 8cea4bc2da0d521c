module Doc = struct
  type box_type = H | V | HV | HoV | B
  type stag = Format.stag

  type element =
    | Text of string
    | With_size of int
    | Open_box of { kind : box_type; indent : int }
    | Close_box
    | Open_tag of Format.stag
    | Close_tag
    | Open_tbox
    | Tab_break of { width : int; offset : int }
    | Set_tab
    | Close_tbox
    | Simple_break of { spaces : int; indent : int }
    | Break of { fits : string * int * string; breaks : string * int * string }
    | Flush of { newline : bool }
    | Newline
    | If_newline
    | Deprecated of (Format.formatter -> unit)

  (* The last element comes first. *)
  type t = element list
  type ('a, 'b) fmt = ('a, t, t, 'b) format4
  type printer0 = t -> t
  type 'a printer = 'a -> printer0

  let empty = []
  let fold step start document = List.fold_left step start (List.rev document)

  let perform out = function
    | Text text -> Format.pp_print_string out text
    | With_size _ -> ()
    | Open_box { kind = H; _ } -> Format.pp_open_hbox out ()
    | Open_box { kind = V; indent } -> Format.pp_open_vbox out indent
    | Open_box { kind = HV; indent } -> Format.pp_open_hvbox out indent
    | Open_box { kind = HoV; indent } -> Format.pp_open_hovbox out indent
    | Open_box { kind = B; indent } -> Format.pp_open_box out indent
    | Close_box -> Format.pp_close_box out ()
    | Open_tag tag -> Format.pp_open_stag out tag
    | Close_tag -> Format.pp_close_stag out ()
    | Open_tbox -> Format.pp_open_tbox out ()
    | Tab_break { width; offset } -> Format.pp_print_tbreak out width offset
    | Set_tab -> Format.pp_set_tab out ()
    | Close_tbox -> Format.pp_close_tbox out ()
    | Simple_break { spaces; indent } -> Format.pp_print_break out spaces indent
    | Break { fits; breaks } -> Format.pp_print_custom_break out ~fits ~breaks
    | Flush { newline } -> (if newline then Format.pp_print_newline else Format.pp_print_flush) out ()
    | Newline -> Format.pp_force_newline out ()
    | If_newline -> Format.pp_print_if_newline out ()
    | Deprecated print -> print out

  let format out document =
    let step previous element =
      (match (previous, element) with
      | Some (With_size width), Text text -> Format.pp_print_as out width text
      | _ -> perform out element);
      Some element
    in
    ignore (fold step None document)

  let add = List.cons
  let open_box kind indent = add (Open_box { kind; indent })
  let close_box = add Close_box
  let string text = add (Text text)
  let bytes text = string (Bytes.to_string text)
  let with_size width = add (With_size width)
  let int number = string (string_of_int number)
  let float number = string (string_of_float number)
  let char letter = string (String.make 1 letter)
  let bool truth = string (string_of_bool truth)
  let break ~spaces ~indent = add (Simple_break { spaces; indent })
  let space = break ~spaces:1 ~indent:0
  let cut = break ~spaces:0 ~indent:0
  let custom_break ~fits ~breaks = add (Break { fits; breaks })
  let force_newline = add Newline
  let if_newline = add If_newline
  let flush = add (Flush { newline = false })
  let force_stop = add (Flush { newline = true })
  let open_tbox = add Open_tbox
  let set_tab = add Set_tab
  let tab_break ~width ~offset = add (Tab_break { width; offset })
  let tab = tab_break ~width:0 ~offset:0
  let close_tbox = add Close_tbox
  let open_tag tag = add (Open_tag tag)
  let close_tag = add Close_tag

  let iter ?(sep = Fun.id) ~iter print collection document =
    let document = ref document and before = ref Fun.id in
    let one element =
      document := print element (!before !document);
      before := sep
    in
    iter one collection;
    !document

  let list ?sep print = iter ?sep ~iter:List.iter print
  let array ?sep print = iter ?sep ~iter:Array.iter print
  let seq ?sep print = iter ?sep ~iter:Seq.iter print
  let option ?(none = Fun.id) print = Option.fold ~none ~some:print
  let result ~ok ~error = Result.fold ~ok ~error
  let either ~left ~right = Either.fold ~left ~right

  let text words =
    let line text = list ~sep:space string (String.split_on_char ' ' text) in
    list ~sep:force_newline line (String.split_on_char '\n' words)

  let of_directive : CamlinternalFormatBasics.formatting_lit -> printer0 = function
    | Close_box -> close_box
    | Close_tag -> close_tag
    | Break (_, spaces, indent) -> break ~spaces ~indent
    | FFlush -> flush
    | Force_newline -> force_newline
    | Flush_newline -> force_stop
    | Magic_size (_, width) -> with_size width
    | Escaped_at -> char '@'
    | Escaped_percent -> char '%'
    | Scan_indic letter -> string (Printf.sprintf "@%c" letter)

  let box_of_description description =
    let indent, kind = CamlinternalFormat.open_box_of_string description in
    let kind =
      match kind with Pp_hbox -> H | Pp_vbox -> V | Pp_hvbox -> HV | Pp_hovbox -> HoV | Pp_box | Pp_fits -> B
    in
    open_box kind indent

  (* Adds what a format has gathered. [call] runs the printer of a [%a] or a [%t]. *)
  let rec add_gathered call (gathered : _ CamlinternalFormat.acc) document =
    let after earlier print = print (add_gathered call earlier document) in
    let between_angles inner =
      let gather text = function Text more -> text ^ more | _ -> text in
      let text = fold gather "" (add_gathered call inner empty) in
      if String.length text < 2 then text else String.sub text 1 (String.length text - 2)
    in
    match gathered with
    | End_of_acc -> document
    | Acc_string_literal (earlier, text) | Acc_data_string (earlier, text) -> after earlier (string text)
    | Acc_char_literal (earlier, letter) | Acc_data_char (earlier, letter) -> after earlier (char letter)
    | Acc_formatting_lit (earlier, directive) -> after earlier (of_directive directive)
    | Acc_formatting_gen (earlier, Acc_open_box inner) -> after earlier (box_of_description (between_angles inner))
    | Acc_formatting_gen (earlier, Acc_open_tag inner) ->
        after earlier (open_tag (Format.String_tag (between_angles inner)))
    | Acc_delay (earlier, print) -> after earlier (call print)
    | Acc_flush earlier -> after earlier flush
    | Acc_invalid_arg (_, message) -> invalid_arg message

  let interpret call finish (CamlinternalFormatBasics.Format (directives, _)) =
    CamlinternalFormat.make_printf (fun gathered -> finish (add_gathered call gathered)) End_of_acc directives

  let kmsg finish description = interpret Fun.id (fun print -> finish (print empty)) description
  let msg description = kmsg Fun.id description
  let kprintf finish description = interpret Fun.id (fun print document -> finish (print document)) description
  let printf description = kprintf Fun.id description
end

type doc = Doc.t
type t = doc
type formatter = doc ref
type 'a printer = formatter -> 'a -> unit
type 'a format_printer = Format.formatter -> 'a -> unit

let formatter = Fun.id
let extend out print = out := print !out

let collect print document =
  let out = ref document in
  print out;
  !out

let doc_printer print value = collect (fun out -> print out value)
let compat print out value = Doc.format out (doc_printer print value Doc.empty)
let compat1 print first = compat (print first)
let compat2 print first second = compat (print first second)
let deprecated_printer print out = extend out Doc.(add (Deprecated print))
let deprecated print out value = deprecated_printer (fun out -> print out value) out
let deprecated1 print first = deprecated (print first)
let kdprintf finish description = Doc.interpret collect (fun print -> finish (fun out -> extend out print)) description
let dprintf description = kdprintf Fun.id description
let kdoc_printf finish description = Doc.interpret collect (fun print -> finish (print Doc.empty)) description
let doc_printf description = kdoc_printf Fun.id description
let kasprintf finish = kdoc_printf (fun document -> finish (Format.asprintf "%a" Doc.format document))
let asprintf description = kasprintf Fun.id description

let kfprintf finish out =
  kdprintf (fun print ->
      print out;
      finish out)

let fprintf out description = kfprintf ignore out description
let pp_doc out document = extend out (List.append document)
let pp_print_string out text = extend out (Doc.string text)
let pp_print_substring ~pos ~len out text = pp_print_string out (String.sub text pos len)
let pp_print_text out text = extend out (Doc.text text)
let pp_print_bytes out text = extend out (Doc.bytes text)
let pp_print_as out width text = extend out (fun document -> Doc.string text (Doc.with_size width document))
let pp_print_substring_as ~pos ~len out width text = pp_print_as out width (String.sub text pos len)
let pp_print_char out letter = extend out (Doc.char letter)
let pp_print_int out number = extend out (Doc.int number)
let pp_print_float out number = extend out (Doc.float number)
let pp_print_bool out truth = extend out (Doc.bool truth)
let pp_print_nothing _ () = ()
let pp_open_stag out tag = extend out (Doc.open_tag tag)
let pp_close_stag out () = extend out Doc.close_tag
let pp_open_box out indent = extend out (Doc.open_box B indent)
let pp_close_box out () = extend out Doc.close_box
let pp_print_space out () = extend out Doc.space
let pp_print_cut out () = extend out Doc.cut
let pp_print_break out spaces indent = extend out (Doc.break ~spaces ~indent)
let pp_print_custom_break out ~fits ~breaks = extend out (Doc.custom_break ~fits ~breaks)
let pp_open_tbox out () = extend out Doc.open_tbox
let pp_close_tbox out () = extend out Doc.close_tbox
let pp_set_tab out () = extend out Doc.set_tab
let pp_print_tab out () = extend out Doc.tab
let pp_print_tbreak out width offset = extend out (Doc.tab_break ~width ~offset)
let pp_print_if_newline out () = extend out Doc.if_newline
let pp_force_newline out () = extend out Doc.force_newline
let pp_print_flush out () = extend out Doc.flush
let pp_print_newline out () = extend out Doc.force_stop
let comma out () = fprintf out ",@ "

let pp_print_iter ?(pp_sep = pp_print_cut) iter print out collection =
  extend out (Doc.iter ~sep:(doc_printer pp_sep ()) ~iter (doc_printer print) collection)

let pp_print_list ?pp_sep print = pp_print_iter ?pp_sep List.iter print
let pp_print_array ?pp_sep print = pp_print_iter ?pp_sep Array.iter print
let pp_print_seq ?pp_sep print = pp_print_iter ?pp_sep Seq.iter print
let pp_print_option ?(none = pp_print_nothing) print out = function None -> none out () | Some value -> print out value
let pp_print_result ~ok ~error out = Result.fold ~ok:(ok out) ~error:(error out)
let pp_print_either ~left ~right out = Either.fold ~left:(left out) ~right:(right out)

let pp_two_columns ?(sep = "|") ?(max_lines = max_int) out rows =
  let width = List.fold_left (fun width (left, _) -> max width (String.length left)) 0 rows in
  let lines = List.map (fun (left, right) -> Printf.sprintf "%*s %s %s" width left sep right) rows in
  let count = List.length lines and kept = max_lines - 1 in
  let shown =
    if count <= max_lines then lines
    else List.take (kept - (kept / 2)) lines @ ("..." :: List.drop (count - (kept / 2)) lines)
  in
  fprintf out "@[<v>%a@]" (pp_print_list pp_print_string) shown;
  pp_print_cut out ()
