type t = Warnings.loc = { loc_start : Lexing.position; loc_end : Lexing.position; loc_ghost : bool }
type 'a loc = { txt : 'a; loc : t }

let in_file = Warnings.ghost_loc_in_file
let none = in_file "_none_"
let is_none place = place = none
let between loc_start loc_end = { loc_start; loc_end; loc_ghost = false }
let init (buffer : Lexing.lexbuf) pos_fname =
  buffer.lex_curr_p <- { pos_fname; pos_lnum = 1; pos_bol = 0; pos_cnum = 0 }
let curr (buffer : Lexing.lexbuf) = between buffer.lex_start_p buffer.lex_curr_p
let symbol_rloc () = between (Parsing.symbol_start_pos ()) (Parsing.symbol_end_pos ())
let symbol_gloc () = { (symbol_rloc ()) with loc_ghost = true }
let rhs_interval first last = between (Parsing.rhs_start_pos first) (Parsing.rhs_end_pos last)
let rhs_loc symbol = rhs_interval symbol symbol
let get_pos_info (at : Lexing.position) = (at.pos_fname, at.pos_lnum, at.pos_cnum - at.pos_bol)
let mkloc txt loc = { txt; loc }
let mknoloc txt = mkloc txt none
let input_name = ref "_none_"
let input_lexbuf = ref None
let input_phrase_buffer = ref None
let has_reported = ref false
let reset () = has_reported := false
let echo_eof () = print_newline ()

(* Paths *)

let rewritings path =
  Build_path_prefix_map.rewrite_all (Option.value (Misc.get_build_path_prefix_map ()) ~default:[]) path

let rewritings_or_itself path = match rewritings path with [] -> [ path ] | paths -> paths
let rewrite_absolute_path path = List.hd (rewritings_or_itself path)
let rewrite_find_first_existing path = List.find_opt Sys.file_exists (rewritings_or_itself path)

let rewrite_find_all_existing_dirs path =
  let folders = List.filter (fun path -> Sys.file_exists path && Sys.is_directory path) (rewritings_or_itself path) in
  if folders = [] && rewritings path <> [] then raise Not_found else folders

let absolute_path path =
  let path = rewrite_absolute_path (if Filename.is_relative path then Filename.concat (Sys.getcwd ()) path else path) in
  let step above = function "" | "." -> above | ".." -> List.drop 1 above | name -> name :: above in
  let steps = List.rev (List.fold_left step [] (String.split_on_char '/' path)) in
  (if Filename.is_relative path then "" else "/") ^ String.concat "/" steps

let show_filename name = if !Clflags.absname then absolute_path name else name

module Doc = struct
  open Format_doc

  let separate_new_message out () = if !has_reported then pp_print_newline out ()
  let filename out name = pp_print_string out (show_filename name)
  let quoted_filename = Misc.Style.as_inline_code filename

  let loc out { loc_start; loc_end; _ } =
    let file, first, start = get_pos_info loc_start and _, last, stop = get_pos_info loc_end in
    let file = if file = "" then !input_name else file and first = max 1 first in
    let parts =
      (if file = "" || file = "//toplevel//" then [] else [ Printf.sprintf "file \"%s\"" (show_filename file) ])
      @ [ (if last > first then Printf.sprintf "lines %d-%d" first last else Printf.sprintf "line %d" first) ]
      @ if start < 0 || stop < 0 then [] else [ Printf.sprintf "characters %d-%d" start stop ]
    in
    fprintf out "@{<loc>%s@}" (String.capitalize_ascii (String.concat ", " parts))

  let locs = pp_print_list ~pp_sep:comma loc
end

let print_filename = Format_doc.compat Doc.filename
let print_loc = Format_doc.compat Doc.loc
let print_locs = Format_doc.compat Doc.locs
let separate_new_message out = Format_doc.compat Doc.separate_new_message out ()

let highlight_terminfo buffer out places =
  let quote = Location__excerpt.(print (of_lexbuf buffer)) in
  Format.fprintf out "@[<v>%a@]" (Format.pp_print_list ~pp_sep:Format.pp_print_nothing quote) places

(* Reports *)

type msg = Format_doc.t loc

let msg ?(loc = none) description = Format_doc.kdoc_printf (fun txt -> { txt; loc }) description

type report_kind =
  | Report_error
  | Report_warning of string
  | Report_warning_as_error of string
  | Report_alert of string
  | Report_alert_as_error of string

type report = { kind : report_kind; main : msg; sub : msg list; footnote : Format_doc.t option }

type report_printer = {
  pp : report_printer -> Format.formatter -> report -> unit;
  pp_report_kind : report_printer -> report -> Format.formatter -> report_kind -> unit;
  pp_main_loc : report_printer -> report -> Format.formatter -> t -> unit;
  pp_main_txt : report_printer -> report -> Format.formatter -> Format_doc.t -> unit;
  pp_submsgs : report_printer -> report -> Format.formatter -> msg list -> unit;
  pp_submsg : report_printer -> report -> Format.formatter -> msg -> unit;
  pp_submsg_loc : report_printer -> report -> Format.formatter -> t -> unit;
  pp_submsg_txt : report_printer -> report -> Format.formatter -> Format_doc.t -> unit;
}

let source_at_hand place =
  match (!input_phrase_buffer, !input_lexbuf) with
  | _ when !Clflags.error_style = Some Short || place.loc_start.pos_fname <> !input_name -> None
  | Some phrase, _ when !input_name = "//toplevel//" ->
      Some { Location__excerpt.text = Buffer.contents phrase; origin = 0 }
  | _, buffer -> Option.map Location__excerpt.of_lexbuf buffer

let printer_quoting source_of =
  let open Format in
  let place _ _ out loc =
    let quote out = Option.iter (fun source -> Location__excerpt.print source out loc) (source_of loc) in
    fprintf out "@[<v>%a:@,%t@]" print_loc loc quote
  in
  let text _ _ out = fprintf out "@[%a@]" Format_doc.Doc.format in
  let pp_report_kind _ _ out = function
    | Report_error -> fprintf out "@{<error>Error@}"
    | Report_warning id -> fprintf out "@{<warning>Warning@} %s" id
    | Report_warning_as_error id -> fprintf out "@{<error>Error@} (warning %s)" id
    | Report_alert kind -> fprintf out "@{<warning>Alert@} %s" kind
    | Report_alert_as_error kind -> fprintf out "@{<error>Error@} (alert %s)" kind
  in
  let pp self out ({ kind; main; sub; footnote } as report) =
    Misc.Style.setup !Clflags.color;
    separate_new_message out;
    has_reported := true;
    fprintf out "@[<v>%a%a: " (self.pp_main_loc self report) main.loc (self.pp_report_kind self report) kind;
    self.pp_main_txt self report out main.txt;
    self.pp_submsgs self report out sub;
    Option.iter (fprintf out "@,%a" (text self report)) footnote;
    fprintf out "@]@."
  in
  let pp_submsg self report out { txt; loc } =
    fprintf out "@[%a  %a@]" (self.pp_submsg_loc self report) loc (self.pp_submsg_txt self report) txt
  in
  {
    pp;
    pp_report_kind;
    pp_main_loc = place;
    pp_main_txt = text;
    pp_submsgs = (fun self report out -> List.iter (fprintf out "@,%a" (self.pp_submsg self report)));
    pp_submsg;
    pp_submsg_loc = (fun self report out loc -> if not loc.loc_ghost then place self report out loc);
    pp_submsg_txt = text;
  }

let batch_mode_printer = printer_quoting source_at_hand
let terminfo_toplevel_printer buffer = printer_quoting (fun _ -> Some (Location__excerpt.of_lexbuf buffer))
let default_report_printer () = batch_mode_printer
let best_toplevel_printer = default_report_printer
let report_printer = ref default_report_printer

let print_report out report =
  let printer = !report_printer () in
  printer.pp printer out report

(* Warnings and alerts *)

let plain loc text = msg ~loc "%s" text

let report_of_information loc ~fatal ~mild = function
  | `Inactive -> None
  | `Active { Warnings.id; message; is_error; sub_locs } ->
      let sub = List.map (fun (loc, text) -> plain loc text) sub_locs in
      Some { kind = (if is_error then fatal id else mild id); main = plain loc message; sub; footnote = None }

let default_warning_reporter loc warning =
  report_of_information loc (Warnings.report warning)
    ~fatal:(fun id -> Report_warning_as_error id)
    ~mild:(fun id -> Report_warning id)

let default_alert_reporter loc alert =
  report_of_information loc (Warnings.report_alert alert)
    ~fatal:(fun id -> Report_alert_as_error id)
    ~mild:(fun id -> Report_alert id)

let warning_reporter = ref default_warning_reporter
let alert_reporter = ref default_alert_reporter
let formatter_for_warnings = ref Format.err_formatter
let report_warning loc warning = !warning_reporter loc warning
let report_alert loc alert = !alert_reporter loc alert
let print_warning loc out warning = Option.iter (print_report out) (report_warning loc warning)
let print_alert loc out alert = Option.iter (print_report out) (report_alert loc alert)
let prerr_warning loc warning = print_warning loc !formatter_for_warnings warning
let prerr_alert loc alert = print_alert loc !formatter_for_warnings alert
let alert ?(def = none) ?(use = none) ~kind loc message = prerr_alert loc { kind; message; def; use }
let deprecated ?def ?use loc message = alert ?def ?use ~kind:"deprecated" loc message

let auto_include_alert library =
  alert ~kind:"ocaml_deprecated_auto_include" none (Printf.sprintf "Name the library's folder, with -I +%s." library)

let deprecated_script_alert program =
  alert ~kind:"ocaml_deprecated_cli" none (Printf.sprintf "Give %s a script with its folder or its extension." program)

(* Errors *)

type error = report
type delayed_msg = unit -> Format_doc.t option

exception Error of error
exception Already_displayed_error = Warnings.Errors

let with_error finish ?(loc = none) ?(sub = []) ?(footnote = Fun.const None) description =
  let report txt = { kind = Report_error; main = { txt; loc }; sub; footnote = footnote () } in
  Format_doc.kdoc_printf (fun txt -> finish (report txt)) description

let errorf ?loc ?sub ?footnote description = with_error Fun.id ?loc ?sub ?footnote description
let raise_errorf ?loc ?sub ?footnote description =
  with_error (fun error -> raise (Error error)) ?loc ?sub ?footnote description
let error ?loc ?sub ?footnote message = errorf ?loc ?sub ?footnote "%s" message
let error_of_printer ?loc ?sub ?footnote print value = errorf ?loc ?sub ?footnote "%a" print value
let error_of_printer_file print value = error_of_printer ~loc:(in_file !input_name) print value

let built_in = function
  | Error error -> Some error
  | Sys_error message -> Some (errorf ~loc:(in_file !input_name) "I/O error: %s" message)
  | _ -> None

let explainers = ref [ built_in ]
let register_error_of_exn explain = explainers := explain :: !explainers

let error_of_exn = function
  | Already_displayed_error -> Some `Already_displayed
  | raised -> Option.map (fun error -> `Ok error) (List.find_map (fun explain -> explain raised) !explainers)

(* Making a report may itself raise an exception that has one. *)
let report_exception out raised =
  let rec attempt ~left raised =
    match error_of_exn raised with
    | None -> Misc.reraise_preserving_backtrace raised ignore
    | Some `Already_displayed -> ()
    | Some (`Ok error) -> print_report out error
    | exception another when left > 0 -> attempt ~left:(left - 1) another
  in
  attempt ~left:3 raised
