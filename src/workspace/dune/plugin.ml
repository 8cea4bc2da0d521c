(* What a dune file in OCaml's syntax may use. The reader defines [entries] and [destination] in front of this. *)

module V1 : sig
  val context : string
  val ocaml_version : string
  val ocamlc_config : (string * string) list

  (** Makes this text the stanzas of the dune file. *)
  val send : string -> unit

  (** The lines that a shell command prints. It must exit with 0. *)
  val run_and_read_lines : string -> string list
end = struct
  let context = "default"
  let ocamlc_config = entries
  let ocaml_version = List.assoc "version" entries
  let send stanzas = Out_channel.with_open_bin (Sys.getenv destination) (fun file -> output_string file stanzas)

  let run_and_read_lines command =
    let printed = Unix.open_process_in command in
    let lines = In_channel.input_lines printed in
    match Unix.close_process_in printed with
    | WEXITED 0 -> lines
    | _ -> failwith ("This command failed: " ^ command)
end
