(* Prints the binary tree on standard input as source text, without the note that a compiler leaves for rewriters. *)
open Parsetree

let is_shown (attribute : attribute) = attribute.attr_name.txt <> "ocaml.ppx.context"

let () =
  let magic = really_input_string stdin (String.length Config.ast_impl_magic_number) in
  let (_ : string) = input_value stdin in
  if magic = Config.ast_impl_magic_number then
    input_value stdin
    |> List.filter (fun item -> match item.pstr_desc with Pstr_attribute it -> is_shown it | _ -> true)
    |> Format.printf "%a@." Pprintast.structure
  else
    input_value stdin
    |> List.filter (fun item -> match item.psig_desc with Psig_attribute it -> is_shown it | _ -> true)
    |> Format.printf "%a@." Pprintast.signature
