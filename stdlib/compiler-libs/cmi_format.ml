(* After the magic number come a line with the module's name, and the text of its interface. *)

type pers_flags = Rectypes | Alerts of Misc.alerts | Opaque

type cmi_infos = {
  cmi_name : Misc.modname;
  cmi_sign : Types.signature_item list;
  cmi_crcs : Misc.crcs;
  cmi_flags : pers_flags list;
}

type error =
  | Not_an_interface of Misc.filepath
  | Wrong_version_interface of Misc.filepath * string
  | Corrupted_interface of Misc.filepath

exception Error of error

let input_cmi input =
  let cmi_name = input_line input in
  let text = In_channel.input_all input in
  let cmi_sign = Printtyp__interface.read ~name:cmi_name text in
  { cmi_name; cmi_sign; cmi_crcs = [ (cmi_name, Some (Digest.string text)) ]; cmi_flags = [] }

let read_cmi file =
  In_channel.with_open_bin file @@ fun input ->
  if Pparse__binary.magic_number input <> Config.cmi_magic_number then raise (Error (Not_an_interface file));
  try input_cmi input with End_of_file | Syntaxerr.Error _ | Lexer.Error _ -> raise (Error (Corrupted_interface file))

let output_cmi _ output { cmi_name; cmi_sign; _ } =
  let text = Format.asprintf "%a@." Pprintast.signature cmi_sign in
  Printf.fprintf output "%s%s\n%s%!" Config.cmi_magic_number cmi_name text;
  Digest.string text

let report_error_doc out (Not_an_interface file | Wrong_version_interface (file, _) | Corrupted_interface file) =
  Format_doc.fprintf out "%a is no interface of pannier's toolchain folder." Location.Doc.quoted_filename file

let report_error = Format_doc.compat report_error_doc

let () =
  Location.register_error_of_exn (function
    | Error error -> Some (Location.error_of_printer_file report_error_doc error)
    | _ -> None)
