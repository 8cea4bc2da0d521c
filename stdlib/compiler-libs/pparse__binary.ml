(* A tree in a file: a magic number, the marshalled name of the source, and the marshalled tree. *)

type tree = Implementation of Parsetree.structure | Interface of Parsetree.signature

let magic_number input =
  Option.value (In_channel.really_input_string input (String.length Config.ast_impl_magic_number)) ~default:""

(* Sets [Location.input_name]. Gives [None] for any other kind of file. *)
let read file =
  In_channel.with_open_bin file @@ fun input ->
  let rest () =
    Location.input_name := input_value input;
    input_value input
  in
  match magic_number input with
  | magic when magic = Config.ast_impl_magic_number -> Some (Implementation (rest ()))
  | magic when magic = Config.ast_intf_magic_number -> Some (Interface (rest ()))
  | _ -> None

let write file tree =
  Out_channel.with_open_bin file @@ fun output ->
  let emit magic items =
    output_string output magic;
    output_value output !Location.input_name;
    output_value output items
  in
  match tree with
  | Implementation items -> emit Config.ast_impl_magic_number items
  | Interface items -> emit Config.ast_intf_magic_number items
