open Ast_helper

let text text = Exp.constant (Const.string text)
let known = Option.value ~default:"unset"

let () =
  Host.rules :=
    [
      ("variable", fun _ name -> text (known (Sys.getenv_opt name)));
      ("option", fun _ name -> text (known (Hashtbl.find_opt Host.options name)));
      ("tool", fun _ _ -> text (Ast_mapper.tool_name ()));
      ( "file",
        fun loc path ->
          if Sys.file_exists path then text (In_channel.with_open_text path input_line)
          else Location.raise_errorf ~loc "%s is out of sight" path );
      ( "loud",
        fun _ word -> Exp.apply (Exp.ident (Location.mknoloc (Longident.Ldot (Lident "Words", "loud")))) [ (Nolabel, text word) ] );
      ( "correct",
        fun loc line ->
          let file = loc.loc_start.pos_fname in
          Out_channel.with_open_text (file ^ ".ppx-corrected") (fun out -> output_string out (line ^ "\n"));
          text "" );
    ]
