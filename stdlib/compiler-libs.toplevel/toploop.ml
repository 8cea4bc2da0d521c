(* The build writes [Toploop__interfaces] from the .mli files of the bundled modules. *)

open Parsetree

type input = Stdin | File of string | String of string

type directive_fun =
  | Directive_none of (unit -> unit)
  | Directive_string of (string -> unit)
  | Directive_int of (int -> unit)
  | Directive_ident of (Longident.t -> unit)
  | Directive_bool of (bool -> unit)

type directive_info = { section : string; doc : string }

let unsupported name = Env__unsupported.fail ("Toploop." ^ name)
let initialize_toplevel_env () = ()
let toplevel_env = ref Env.empty
let parse_toplevel_phrase = ref Parse.toplevel_phrase
let parse_use_file = ref Parse.use_file
let directive_table = Hashtbl.create 8
let directive_info_table = Hashtbl.create 8
let get_directive = Hashtbl.find_opt directive_table
let get_directive_info = Hashtbl.find_opt directive_info_table
let all_directive_names () = List.of_seq (Hashtbl.to_seq_keys directive_table)

let add_directive name action description =
  Hashtbl.replace directive_table name action;
  Hashtbl.replace directive_info_table name description

let preprocess_phrase _ = function
  | Ptop_def items -> Ptop_def (Pparse.apply_rewriters_str ~tool_name:"ocaml" items)
  | directive -> directive

let bundled : Longident.t -> Types.signature option = function
  | Lident name | Ldot (Lident "Stdlib", name) ->
      Option.map (Printtyp__interface.read ~name) (List.assoc_opt name Toploop__interfaces.entries)
  | _ -> None

let described phrase =
  match phrase with
  | Ptop_def [ { pstr_desc = Pstr_include { pincl_mod = { pmod_desc = Pmod_ident { txt; _ }; _ }; _ }; _ } ] ->
      Option.map (Printtyp__interface.strengthened txt) (bundled txt)
  | Ptop_dir { pdir_name; pdir_arg = Some { pdira_desc = Pdir_ident path; _ }; _ }
    when List.mem pdir_name.txt [ "show"; "show_module" ] ->
      let open Ast_helper in
      let declared items =
        [ Sig.module_ (Md.mk (Location.mknoloc (Some (Longident.last path))) (Mty.signature items)) ]
      in
      Option.map declared (bundled path)
  | _ -> None

let obey out name action argument =
  let performed () = true in
  match (action, Option.map (fun it -> it.pdira_desc) argument) with
  | Directive_none act, None -> performed (act ())
  | Directive_string act, Some (Pdir_string text) -> performed (act text)
  | Directive_int act, Some (Pdir_int (digits, None)) -> performed (act (Misc.Int_literal_converter.int digits))
  | Directive_ident act, Some (Pdir_ident path) -> performed (act path)
  | Directive_bool act, Some (Pdir_bool truth) -> performed (act truth)
  | _ ->
      Format.fprintf out "The directive #%s takes another kind of argument.@." name;
      false

let execute_phrase prints out phrase =
  match (phrase, described phrase) with
  | Ptop_dir { pdir_name = { txt; _ }; pdir_arg; _ }, _ when Hashtbl.mem directive_table txt ->
      obey out txt (Hashtbl.find directive_table txt) pdir_arg
  | Ptop_def _, Some _ when not prints -> true
  | _, Some items ->
      Format.fprintf out "%a@." Printtyp.signature items;
      true
  | _, None -> Env__unsupported.fail (Format.asprintf "Evaluating %a" Pprintast.toplevel_phrase phrase)

let print_location = Location.print_loc
let print_error = Location.print_report
let print_warning = Location.print_warning
let input_name = Location.input_name
let max_printer_depth = ref 100
let max_printer_steps = ref 300
let toplevel_startup_hook = ref ignore
let loop _ = unsupported "loop"
let run_script _ _ _ = unsupported "run_script"
let use_input _ _ = unsupported "use_input"
let use_silently _ _ = unsupported "use_silently"
let use_file _ _ = unsupported "use_file"
let load_file _ _ = unsupported "load_file"
let getvalue _ = unsupported "getvalue"
let setvalue _ _ = unsupported "setvalue"
