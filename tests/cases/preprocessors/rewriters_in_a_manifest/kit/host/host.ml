(* Replaces [%NAME "argument"] by what the rule of that name gives. *)
let rules : (string * (Location.t -> string -> Parsetree.expression)) list ref = ref []
let options = Hashtbl.create 4

let expr self (e : Parsetree.expression) =
  match e.pexp_desc with
  | Pexp_extension ({ txt; _ }, PStr [ { pstr_desc = Pstr_eval ({ pexp_desc = Pexp_constant text; _ }, _); _ } ]) -> (
      Ast_helper.default_loc := e.pexp_loc;
      match text.pconst_desc with Pconst_string (text, _, _) -> List.assoc txt !rules e.pexp_loc text | _ -> e)
  | _ -> Ast_mapper.default_mapper.expr self e

let mapper = { Ast_mapper.default_mapper with expr }

let rewrite magic parse map file output =
  let lexbuf = Lexing.from_string (In_channel.with_open_bin file In_channel.input_all) in
  Location.init lexbuf file;
  let tree = map mapper mapper (parse lexbuf) in
  Out_channel.with_open_bin output (fun out ->
      output_string out magic;
      output_value out file;
      output_value out tree)

let rec run = function
  | [ "-o"; output; "--impl"; file ] ->
      rewrite Config.ast_impl_magic_number Parse.implementation (fun m -> m.structure) file output
  | [ "-o"; output; "--intf"; file ] ->
      rewrite Config.ast_intf_magic_number Parse.interface (fun m -> m.signature) file output
  | [ source; target ] -> Ast_mapper.apply ~source ~target mapper
  | "--cookie" :: setting :: rest ->
      Scanf.sscanf setting "%[^=]=%S" (Hashtbl.replace options);
      run rest
  | flag :: rest ->
      Hashtbl.replace options flag "given";
      run rest
  | [] -> failwith "no file"

let main () =
  try run (List.tl (Array.to_list Sys.argv))
  with error ->
    Location.report_exception Format.err_formatter error;
    exit 1
