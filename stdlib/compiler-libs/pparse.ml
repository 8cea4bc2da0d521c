module Binary = Pparse__binary

type error = CannotRun of string | WrongMagic of string

exception Error of error

type 'a ast_kind = Structure : Parsetree.structure ast_kind | Signature : Parsetree.signature ast_kind

let report_error_doc out = function
  | CannotRun command -> Format_doc.fprintf out "This preprocessor failed: %s" command
  | WrongMagic command -> Format_doc.fprintf out "This rewriter wrote no tree of the kind that it read: %s" command

let report_error = Format_doc.compat report_error_doc

let () =
  Location.register_error_of_exn (function
    | Error error -> Some (Location.error_of_printer_file report_error_doc error)
    | _ -> None)

let run command = if Sys.command command <> 0 then raise (Error (CannotRun command))

let call_external_preprocessor source command =
  let output = Filename.temp_file "ocamlpp" "" in
  let line = Printf.sprintf "%s %s > %s" command (Filename.quote source) (Filename.quote output) in
  Misc.try_finally (fun () -> run line) ~exceptionally:(fun () -> Misc.remove_file output);
  output

let preprocess source = Option.fold !Clflags.preprocessor ~none:source ~some:(call_external_preprocessor source)
let remove_preprocessed file = if !Clflags.preprocessor <> None then Misc.remove_file file

let open_and_check_magic file magic =
  let input = open_in_bin file in
  let is_tree = Binary.magic_number input = magic in
  if not is_tree then seek_in input 0;
  (input, is_tree)

let read_if_tree (type a) (kind : a ast_kind) file : a option =
  match (kind, Binary.read file) with
  | Structure, Some (Implementation tree) -> Some tree
  | Signature, Some (Interface tree) -> Some tree
  | _ -> None

let read_ast kind file =
  match read_if_tree kind file with Some tree -> tree | None -> failwith (file ^ " holds no parse tree of that kind")

let write_ast (type a) (kind : a ast_kind) file (tree : a) =
  Binary.write file (match kind with Structure -> Implementation tree | Signature -> Interface tree)

let with_temporary work =
  let file = Filename.temp_file "camlppx" "" in
  Misc.try_finally (fun () -> work file) ~always:(fun () -> Misc.remove_file file)

let rewrite kind command tree =
  with_temporary @@ fun input ->
  with_temporary @@ fun output ->
  let line = String.concat " " [ command; Filename.quote input; Filename.quote output ] in
  write_ast kind input tree;
  run line;
  match read_if_tree kind output with Some tree -> tree | None -> raise (Error (WrongMagic line))

let through_rewriters kind ~add ~drop ~check tree =
  if !Clflags.all_ppx = [] then tree
  else begin
    let tree = drop (List.fold_right (rewrite kind) !Clflags.all_ppx (add tree)) in
    check tree;
    tree
  end

let apply_rewriters_str ?(restore = true) ~tool_name tree =
  through_rewriters Structure tree ~check:Ast_invariants.structure
    ~add:(Ast_mapper.add_ppx_context_str ~tool_name)
    ~drop:(Ast_mapper.drop_ppx_context_str ~restore)

let apply_rewriters_sig ?(restore = true) ~tool_name tree =
  through_rewriters Signature tree ~check:Ast_invariants.signature
    ~add:(Ast_mapper.add_ppx_context_sig ~tool_name)
    ~drop:(Ast_mapper.drop_ppx_context_sig ~restore)

let apply_rewriters ?restore ~tool_name (type a) (kind : a ast_kind) (tree : a) : a =
  match kind with
  | Structure -> apply_rewriters_str ?restore ~tool_name tree
  | Signature -> apply_rewriters_sig ?restore ~tool_name tree

(* Places name [source], of which [file] is the preprocessed form. *)
let read ~tool_name ~source file parse kind =
  let from_text () =
    let buffer = Lexing.from_string (In_channel.with_open_bin file In_channel.input_all) in
    Location.init buffer source;
    Location.input_lexbuf := Some buffer;
    parse buffer
  in
  let tree = match read_if_tree kind file with Some tree -> tree | None -> from_text () in
  apply_rewriters ~restore:false ~tool_name kind tree

let file ~tool_name name parse kind = read ~tool_name ~source:name name parse kind

let parse_source ~tool_name parse kind source =
  Location.input_name := source;
  let file = preprocess source in
  Misc.try_finally (fun () -> read ~tool_name ~source file parse kind) ~always:(fun () -> remove_preprocessed file)

let parse_implementation ~tool_name = parse_source ~tool_name Parse.implementation Structure
let parse_interface ~tool_name = parse_source ~tool_name Parse.interface Signature
