(* Reads what generators read of an installed OCaml. *)

let units archive =
  In_channel.with_open_bin (Filename.concat Sys.argv.(1) archive) @@ fun input ->
  assert (really_input_string input 12 = Config.cma_magic_number);
  seek_in input (input_binary_int input);
  List.map (fun { Cmo_format.cu_name = Compunit name; _ } -> name) (input_value input : Cmo_format.library).lib_units

let has archive unit = Printf.printf "%s in %s: %b\n" unit archive (List.mem unit (units archive))

(* The lines that begin in one of these ways, of what is printed with no margin. *)
let show prefixes print =
  let buffer = Buffer.create 80 in
  let out = Format.formatter_of_buffer buffer in
  Format.pp_set_margin out max_int;
  Format.fprintf out "%t@." print;
  let is_wanted line = List.exists (fun prefix -> String.starts_with ~prefix line) prefixes in
  List.iter print_endline (List.filter is_wanted (String.split_on_char '\n' (Buffer.contents buffer)))

let () =
  has "compiler-libs/ocamlcommon.cma" "Ast_mapper";
  has "compiler-libs/ocamlcommon.cma" "Toploop";
  has "compiler-libs/ocamltoplevel.cma" "Toploop";
  has "stdlib.cma" "Stdlib__List";
  let interface = Cmi_format.read_cmi Sys.argv.(2) in
  print_endline interface.cmi_name;
  show [ "val failwith"; "external ( + )"; "type fpclass" ] (fun out -> Printtyp.signature out interface.cmi_sign);
  Toploop.initialize_toplevel_env ();
  let phrase = !Toploop.parse_toplevel_phrase (Lexing.from_string "include Either;;") in
  show [ "type" ] (fun out -> assert (Toploop.execute_phrase true out phrase))
