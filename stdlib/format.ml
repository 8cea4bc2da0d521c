type stag = ..
type tag = string
type stag += String_tag of tag
type geometry = { max_indent : int; margin : int }

type formatter_out_functions = Page.device = {
  out_string : string -> int -> int -> unit;
  out_flush : unit -> unit;
  out_newline : unit -> unit;
  out_spaces : int -> unit;
  out_indent : int -> unit;
}

type formatter_stag_functions = {
  mark_open_stag : stag -> string;
  mark_close_stag : stag -> string;
  print_open_stag : stag -> unit;
  print_close_stag : stag -> unit;
}

type formatter = {
  engine : Layout.t;
  page : Page.t;
  limit : Layout.limit;
  mutable reserve : int;  (** The distance from [max_indent] to the margin, when it was last set. *)
  mutable prints_tags : bool;
  mutable marks_tags : bool;
  mutable tag_functions : formatter_stag_functions;
  mutable open_tags : stag list;
}

external length : string -> int = "%string_length"
external char_at : string -> int -> char = "%string_safe_get"

let substring s pos len = Bytes.sub_string (Bytes.unsafe_of_string s) pos len
let single c = Bytes.unsafe_to_string (Bytes.make 1 c)

(* Items *)

let add ppf item = Layout.add ppf.engine item
let pp_open_box ppf indent = add ppf (Open_box (Structural, indent))
let pp_open_hbox ppf () = add ppf (Open_box (Horizontal, 0))
let pp_open_vbox ppf indent = add ppf (Open_box (Vertical, indent))
let pp_open_hvbox ppf indent = add ppf (Open_box (Consistent, indent))
let pp_open_hovbox ppf indent = add ppf (Open_box (Packed, indent))
let pp_close_box ppf () = add ppf Close_box
let pp_print_as ppf width s = Layout.text ppf.engine width s
let pp_print_string ppf s = pp_print_as ppf (length s) s
let pp_print_substring_as ~pos ~len ppf width s = pp_print_as ppf width (substring s pos len)
let pp_print_substring ~pos ~len ppf s = pp_print_substring_as ~pos ~len ppf len s
let pp_print_bytes ppf b = pp_print_string ppf (Bytes.to_string b)
let pp_print_int ppf n = pp_print_string ppf (string_of_int n)
let pp_print_float ppf x = pp_print_string ppf (string_of_float x)
let pp_print_bool ppf b = pp_print_string ppf (string_of_bool b)
let pp_print_char ppf c = pp_print_string ppf (single c)
let pp_print_nothing _ () = ()
let pp_print_custom_break ppf ~fits ~breaks = add ppf (Break { fits; splits = breaks })

let pp_print_break ppf spaces offset =
  pp_print_custom_break ppf ~fits:("", spaces, "") ~breaks:("", offset, "")

let pp_print_space ppf () = add ppf (Break { fits = ("", 1, ""); splits = ("", 0, "") })
let pp_print_cut ppf () = add ppf (Break { fits = ("", 0, ""); splits = ("", 0, "") })
let pp_force_newline ppf () = add ppf Newline
let pp_print_if_newline ppf () = add ppf Only_after_split
let pp_open_tbox ppf () = add ppf Open_table
let pp_close_tbox ppf () = add ppf Close_table
let pp_set_tab ppf () = add ppf Set_tab
let pp_print_tbreak ppf spaces offset = add ppf (Tab { spaces; offset })
let pp_print_tab ppf () = pp_print_tbreak ppf 0 0

(* Tags *)

let pp_open_stag ppf tag =
  if ppf.prints_tags then begin
    ppf.open_tags <- tag :: ppf.open_tags;
    ppf.tag_functions.print_open_stag tag
  end;
  if ppf.marks_tags then begin
    let write mark = ppf.page.device.out_string mark 0 (length mark) in
    let opener () = write (ppf.tag_functions.mark_open_stag tag) in
    let closer () = write (ppf.tag_functions.mark_close_stag tag) in
    add ppf (Open_mark (opener, closer))
  end

let pp_close_stag ppf () =
  if ppf.marks_tags then add ppf Close_mark;
  match ppf.open_tags with
  | tag :: outer when ppf.prints_tags ->
    ppf.open_tags <- outer;
    ppf.tag_functions.print_close_stag tag
  | _ -> ()

let pp_set_print_tags ppf enabled = ppf.prints_tags <- enabled
let pp_set_mark_tags ppf enabled = ppf.marks_tags <- enabled
let pp_get_print_tags ppf () = ppf.prints_tags
let pp_get_mark_tags ppf () = ppf.marks_tags
let pp_set_formatter_stag_functions ppf functions = ppf.tag_functions <- functions
let pp_get_formatter_stag_functions ppf () = ppf.tag_functions

let pp_set_tags ppf enabled =
  pp_set_print_tags ppf enabled;
  pp_set_mark_tags ppf enabled

(* Flushing *)

let rec close_tags ppf = function
  | [] -> ppf.open_tags <- []
  | _ :: outer ->
    pp_close_stag ppf ();
    close_tags ppf outer

let finish ppf ~newline =
  close_tags ppf ppf.open_tags;
  Layout.finish ppf.engine ~newline

let flush_device ppf ~newline =
  finish ppf ~newline;
  ppf.page.device.out_flush ()

let pp_print_flush ppf () = flush_device ppf ~newline:false
let pp_print_newline ppf () = flush_device ppf ~newline:true

(* Geometry *)

let pp_infinity = Layout.unbounded
let bounded n = min n (pp_infinity - 1)
let pp_get_margin ppf () = ppf.page.margin
let pp_get_max_indent ppf () = ppf.page.max_indent
let pp_get_geometry ppf () = { margin = ppf.page.margin; max_indent = ppf.page.max_indent }

let pp_set_max_indent ppf n =
  if n > 1 && n < ppf.page.margin then begin
    ppf.reserve <- ppf.page.margin - n;
    ppf.page.max_indent <- n;
    ppf.open_tags <- [];
    Layout.restart ppf.engine
  end

let pp_set_margin ppf n =
  if n >= 1 then begin
    let margin = bounded n and max_indent = ppf.page.max_indent in
    Layout.set_margin ppf.engine margin;
    pp_set_max_indent ppf
      (if max_indent <= margin then max_indent else max (margin - ppf.reserve) (margin / 2))
  end

let fault { max_indent; margin } =
  if max_indent < 2 then Some "max_indent < 2"
  else if margin <= max_indent then Some "margin <= max_indent"
  else if margin >= pp_infinity then Some "margin >= pp_infinity"
  else None

let check_geometry geometry = fault geometry == None

let apply_geometry ppf { max_indent; margin } =
  pp_set_margin ppf margin;
  pp_set_max_indent ppf max_indent

let pp_set_geometry ppf ~max_indent ~margin =
  match fault { max_indent; margin } with
  | Some reason -> invalid_arg ("Format.pp_set_geometry: " ^ reason)
  | None -> apply_geometry ppf { max_indent; margin }

let pp_safe_set_geometry ppf ~max_indent ~margin =
  if check_geometry { max_indent; margin } then apply_geometry ppf { max_indent; margin }

let pp_update_geometry ppf update = apply_geometry ppf (update (pp_get_geometry ppf ()))
let pp_set_max_boxes ppf n = if n > 1 then ppf.limit.max_depth <- n
let pp_get_max_boxes ppf () = ppf.limit.max_depth
let pp_over_max_boxes ppf () = Layout.too_deep ppf.engine
let pp_set_ellipsis_text ppf s = ppf.limit.ellipsis <- s
let pp_get_ellipsis_text ppf () = ppf.limit.ellipsis

(* Devices *)

let pp_set_formatter_out_functions ppf device = ppf.page.device <- device
let pp_get_formatter_out_functions ppf () = ppf.page.device

let pp_set_formatter_output_functions ppf out_string out_flush =
  ppf.page.device <- { ppf.page.device with out_string; out_flush }

let pp_get_formatter_output_functions ppf () =
  (ppf.page.device.out_string, ppf.page.device.out_flush)

let blanks = "                                                                                "

let rec write_blanks ppf n =
  if n > 0 then begin
    ppf.page.device.out_string blanks 0 (if n < length blanks then n else length blanks);
    write_blanks ppf (n - length blanks)
  end

(* Blanks and newlines go through whichever [out_string] the formatter has when they are written. *)
let use_plain_device ppf out_string out_flush =
  let out_spaces n = write_blanks ppf n in
  let out_newline () = ppf.page.device.out_string "\n" 0 1 in
  ppf.page.device <- { out_string; out_flush; out_newline; out_spaces; out_indent = out_spaces }

let pp_set_formatter_out_channel ppf oc =
  use_plain_device ppf (fun s pos len -> output_substring oc s pos len) (fun () -> flush oc)

let angle_brackets =
  {
    mark_open_stag = (function String_tag name -> "<" ^ name ^ ">" | _ -> "");
    mark_close_stag = (function String_tag name -> "</" ^ name ^ ">" | _ -> "");
    print_open_stag = ignore;
    print_close_stag = ignore;
  }

let formatter_of_out_functions device =
  let page = Page.create device and limit = { Layout.max_depth = max_int; ellipsis = "." } in
  {
    engine = Layout.create page limit;
    page;
    limit;
    reserve = 10;
    prints_tags = false;
    marks_tags = false;
    tag_functions = angle_brackets;
    open_tags = [];
  }

let make_formatter out_string out_flush =
  let ppf =
    formatter_of_out_functions
      { out_string; out_flush; out_newline = ignore; out_spaces = ignore; out_indent = ignore }
  in
  use_plain_device ppf out_string out_flush;
  ppf

let formatter_of_out_channel oc =
  make_formatter (fun s pos len -> output_substring oc s pos len) (fun () -> flush oc)

let formatter_of_buffer b = make_formatter (fun s pos len -> Buffer.add_substring b s pos len) ignore

(* It holds its text until it is flushed, so that domains do not write in the middle of one another's. *)
let holding_formatter out_string out_flush =
  let held = Buffer.create 512 in
  let release () =
    out_string (Buffer.contents held) 0 (Buffer.length held);
    Buffer.clear held;
    out_flush ()
  in
  make_formatter (Buffer.add_substring held) release

let make_synchronized_formatter out_string out_flush =
  Domain.DLS.new_key (fun () -> holding_formatter out_string out_flush)

let synchronized_formatter_of_out_channel oc =
  make_synchronized_formatter (output_substring oc) (fun () -> flush oc)

let stdbuf = Buffer.create 512
let std_formatter = formatter_of_out_channel stdout
let err_formatter = formatter_of_out_channel stderr
let str_formatter = formatter_of_buffer stdbuf

(* Gives [main] in the main domain, and in each other domain what [other] makes for it. *)
let for_each_domain main other =
  let key = Domain.DLS.new_key (fun () -> if Domain.is_main_domain () then main else other ()) in
  fun () -> Domain.DLS.get key

let until_domain_exits oc () =
  let ppf = holding_formatter (output_substring oc) (fun () -> flush oc) in
  Domain.at_exit (pp_print_flush ppf);
  ppf

let get_stdbuf = for_each_domain stdbuf (fun () -> Buffer.create 512)
let get_std_formatter = for_each_domain std_formatter (until_domain_exits stdout)
let get_err_formatter = for_each_domain err_formatter (until_domain_exits stderr)
let get_str_formatter = for_each_domain str_formatter (fun () -> formatter_of_buffer (get_stdbuf ()))

let flush_str_formatter () =
  finish (get_str_formatter ()) ~newline:false;
  let text = Buffer.contents (get_stdbuf ()) in
  Buffer.reset (get_stdbuf ());
  text

let () =
  at_exit (fun () ->
      pp_print_flush (get_std_formatter ()) ();
      pp_print_flush (get_err_formatter ()) ())

type symbolic_output_item =
  | Output_flush
  | Output_newline
  | Output_string of string
  | Output_spaces of int
  | Output_indent of int

type symbolic_output_buffer = { mutable latest_first : symbolic_output_item list }

let rec reverse onto = function [] -> onto | x :: rest -> reverse (x :: onto) rest
let make_symbolic_output_buffer () = { latest_first = [] }
let clear_symbolic_output_buffer b = b.latest_first <- []
let get_symbolic_output_buffer b = reverse [] b.latest_first
let add_symbolic_output_item b item = b.latest_first <- item :: b.latest_first

let flush_symbolic_output_buffer b =
  let items = get_symbolic_output_buffer b in
  clear_symbolic_output_buffer b;
  items

let formatter_of_symbolic_output_buffer b =
  let record = add_symbolic_output_item b in
  formatter_of_out_functions
    {
      out_string = (fun s pos len -> record (Output_string (substring s pos len)));
      out_flush = (fun () -> record Output_flush);
      out_newline = (fun () -> record Output_newline);
      out_spaces = (fun n -> record (Output_spaces n));
      out_indent = (fun n -> record (Output_indent n));
    }

(* Printers of containers *)

let pp_print_iter ?(pp_sep = pp_print_cut) iter print ppf container =
  let started = ref false in
  let element x =
    if !started then pp_sep ppf () else started := true;
    print ppf x
  in
  iter element container

let pp_print_list ?pp_sep print ppf list = pp_print_iter ?pp_sep List.iter print ppf list
let pp_print_array ?pp_sep print ppf array = pp_print_iter ?pp_sep Array.iter print ppf array

let rec iter_seq f seq =
  match seq () with
  | Seq.Nil -> ()
  | Seq.Cons (x, rest) ->
    f x;
    iter_seq f rest

let pp_print_seq ?pp_sep print ppf seq = pp_print_iter ?pp_sep iter_seq print ppf seq
let pp_print_option ?(none = pp_print_nothing) print ppf = function Some x -> print ppf x | None -> none ppf ()
let pp_print_result ~ok ~error ppf = function Ok x -> ok ppf x | Error e -> error ppf e
let pp_print_either ~left ~right ppf = function Either.Left x -> left ppf x | Right x -> right ppf x

let pp_print_text ppf s =
  let start = ref 0 in
  for i = 0 to length s - 1 do
    let c = char_at s i in
    if c = ' ' || c = '\n' then begin
      pp_print_substring ~pos:!start ~len:(i - !start) ppf s;
      if c = ' ' then pp_print_space ppf () else pp_force_newline ppf ();
      start := i + 1
    end
  done;
  if !start < length s then pp_print_substring ~pos:!start ~len:(length s - !start) ppf s

(* Formats *)

module Syntax = CamlinternalFormatBasics

let printed_by print =
  let b = Buffer.create 63 in
  let ppf = formatter_of_buffer b in
  let result = print ppf in
  finish ppf ~newline:false;
  (Buffer.contents b, result)

(* A formatter, and how many columns the next text counts as if an [@<n>] has just said so. *)
type target = { ppf : formatter; width : int option }

let[@inline] unsized target = if target.width == None then target else { target with width = None }

let text target s =
  pp_print_as target.ppf (match target.width with Some n -> n | None -> length s) s;
  unsized target

let char target c = text target (single c)

let obey ppf : Syntax.formatting_lit -> unit = function
  | Close_box -> pp_close_box ppf ()
  | Close_tag -> pp_close_stag ppf ()
  | Break (_, 1, 0) -> pp_print_space ppf ()
  | Break (_, spaces, offset) -> pp_print_break ppf spaces offset
  | FFlush -> pp_print_flush ppf ()
  | Force_newline -> pp_force_newline ppf ()
  | Flush_newline -> pp_print_newline ppf ()
  | Magic_size _ -> ()
  | Escaped_at -> pp_print_char ppf '@'
  | Escaped_percent -> pp_print_char ppf '%'
  | Scan_indic c ->
    pp_print_char ppf '@';
    pp_print_char ppf c

let directive target : Syntax.formatting_lit -> target = function
  | Magic_size (_, n) -> { target with width = Some n }
  | other ->
    obey target.ppf other;
    unsized target

(* A description has its angle brackets, unless it is too short for them. *)
let bracket description = if length description < 2 then 0 else 1

let open_described_box ppf description =
  let indent, kind = Directive.box description (bracket description) (length description - bracket description) in
  let style : Layout.style =
    match kind with
    | Pp_hbox -> Horizontal
    | Pp_vbox -> Vertical
    | Pp_hvbox -> Consistent
    | Pp_hovbox -> Packed
    | Pp_box | Pp_fits -> Structural
  in
  add ppf (Open_box (style, indent))

let open_described_tag ppf description =
  let skipped = bracket description in
  pp_open_stag ppf (String_tag (substring description skipped (length description - (2 * skipped))))

let describe : type a b c d e f r.
    (target, b, c) Printing.sink -> (a, b, c, d, e, f) format6 -> (a, r) Arguments.t -> string * (f, r) Arguments.t =
 fun sink (Format (fmt, _)) given ->
  match fmt with
  | End_of_format -> ("", given)
  | String_literal (description, End_of_format) -> (description, given)
  | _ -> printed_by (fun ppf -> snd (Printing.run sink { ppf; width = None } fmt given))

(* [call] runs a [%a] or [%t] function. *)
let sink_with call =
  let rec sink : _ Printing.sink =
    {
      literal = text;
      literal_char = char;
      data = text;
      data_char = char;
      call;
      flush = (fun target -> directive target FFlush);
      directive;
      opening =
        (fun target opening given ->
          let start, description =
            match opening with Open_box it -> (open_described_box, it) | Open_tag it -> (open_described_tag, it)
          in
          let description, given = describe sink description given in
          start target.ppf description;
          (unsized target, given));
      refuse = (fun _ message -> invalid_arg message);
    }
  in
  sink

let to_formatter = sink_with (fun target print -> print target.ppf; unsized target)
let to_string = sink_with (fun target show -> text target (show ()))
let print sink fmt given ppf = ignore (Printing.run sink { ppf; width = None } fmt given)

let kfprintf k ppf (Syntax.Format (fmt, _)) =
  Arguments.collect fmt (fun given ->
      print to_formatter fmt given ppf;
      k ppf)

let print_to_string sink k (Syntax.Format (fmt, _)) =
  Arguments.collect fmt (fun given -> k (fst (printed_by (fun ppf -> print sink fmt given ppf))))

(* The formatter is that of the domain which supplies the last argument. *)
let print_to_standard get (Syntax.Format (fmt, _)) =
  Arguments.collect fmt (fun given -> print to_formatter fmt given (get ()))

let kasprintf k format = print_to_string to_formatter k format
let ksprintf k format = print_to_string to_string k format
let ikfprintf k ppf (Syntax.Format (fmt, _)) = Arguments.discard fmt k ppf
let kdprintf k (Syntax.Format (fmt, _)) = Arguments.collect fmt (fun given -> k (print to_formatter fmt given))
let fprintf ppf format = kfprintf ignore ppf format
let ifprintf ppf format = ikfprintf ignore ppf format
let printf format = print_to_standard get_std_formatter format
let eprintf format = print_to_standard get_err_formatter format
let sprintf format = ksprintf (fun s -> s) format
let asprintf format = kasprintf (fun s -> s) format
let dprintf format = kdprintf (fun print -> print) format

(* The same operations on the standard formatter *)

let open_box n = pp_open_box (get_std_formatter ()) n
let close_box () = pp_close_box (get_std_formatter ()) ()
let open_hbox () = pp_open_hbox (get_std_formatter ()) ()
let open_vbox n = pp_open_vbox (get_std_formatter ()) n
let open_hvbox n = pp_open_hvbox (get_std_formatter ()) n
let open_hovbox n = pp_open_hovbox (get_std_formatter ()) n
let print_string s = pp_print_string (get_std_formatter ()) s
let print_substring ~pos ~len s = pp_print_substring ~pos ~len (get_std_formatter ()) s
let print_bytes b = pp_print_bytes (get_std_formatter ()) b
let print_as width s = pp_print_as (get_std_formatter ()) width s
let print_substring_as ~pos ~len n s = pp_print_substring_as ~pos ~len (get_std_formatter ()) n s
let print_int n = pp_print_int (get_std_formatter ()) n
let print_float x = pp_print_float (get_std_formatter ()) x
let print_char c = pp_print_char (get_std_formatter ()) c
let print_bool b = pp_print_bool (get_std_formatter ()) b
let print_space () = pp_print_space (get_std_formatter ()) ()
let print_cut () = pp_print_cut (get_std_formatter ()) ()
let print_break spaces offset = pp_print_break (get_std_formatter ()) spaces offset
let force_newline () = pp_force_newline (get_std_formatter ()) ()
let print_if_newline () = pp_print_if_newline (get_std_formatter ()) ()
let print_flush () = pp_print_flush (get_std_formatter ()) ()
let print_newline () = pp_print_newline (get_std_formatter ()) ()
let set_margin n = pp_set_margin (get_std_formatter ()) n
let get_margin () = pp_get_margin (get_std_formatter ()) ()
let set_max_indent n = pp_set_max_indent (get_std_formatter ()) n
let get_max_indent () = pp_get_max_indent (get_std_formatter ()) ()
let set_geometry ~max_indent ~margin = pp_set_geometry (get_std_formatter ()) ~max_indent ~margin
let safe_set_geometry ~max_indent ~margin = pp_safe_set_geometry (get_std_formatter ()) ~max_indent ~margin
let update_geometry x = pp_update_geometry (get_std_formatter ()) x
let get_geometry () = pp_get_geometry (get_std_formatter ()) ()
let set_max_boxes n = pp_set_max_boxes (get_std_formatter ()) n
let get_max_boxes () = pp_get_max_boxes (get_std_formatter ()) ()
let over_max_boxes () = pp_over_max_boxes (get_std_formatter ()) ()
let open_tbox () = pp_open_tbox (get_std_formatter ()) ()
let close_tbox () = pp_close_tbox (get_std_formatter ()) ()
let set_tab () = pp_set_tab (get_std_formatter ()) ()
let print_tab () = pp_print_tab (get_std_formatter ()) ()
let print_tbreak spaces offset = pp_print_tbreak (get_std_formatter ()) spaces offset
let set_ellipsis_text s = pp_set_ellipsis_text (get_std_formatter ()) s
let get_ellipsis_text () = pp_get_ellipsis_text (get_std_formatter ()) ()
let open_stag tag = pp_open_stag (get_std_formatter ()) tag
let close_stag () = pp_close_stag (get_std_formatter ()) ()
let set_tags b = pp_set_tags (get_std_formatter ()) b
let set_print_tags b = pp_set_print_tags (get_std_formatter ()) b
let set_mark_tags b = pp_set_mark_tags (get_std_formatter ()) b
let get_print_tags () = pp_get_print_tags (get_std_formatter ()) ()
let get_mark_tags () = pp_get_mark_tags (get_std_formatter ()) ()
let set_formatter_out_channel oc = pp_set_formatter_out_channel (get_std_formatter ()) oc
let set_formatter_output_functions out flush = pp_set_formatter_output_functions (get_std_formatter ()) out flush
let get_formatter_output_functions () = pp_get_formatter_output_functions (get_std_formatter ()) ()
let set_formatter_out_functions x = pp_set_formatter_out_functions (get_std_formatter ()) x
let get_formatter_out_functions () = pp_get_formatter_out_functions (get_std_formatter ()) ()
let set_formatter_stag_functions x = pp_set_formatter_stag_functions (get_std_formatter ()) x
let get_formatter_stag_functions () = pp_get_formatter_stag_functions (get_std_formatter ()) ()
