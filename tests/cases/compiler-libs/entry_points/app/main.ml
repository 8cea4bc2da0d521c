(* Each entry point of the parser, and the errors that it raises. *)
open Parsetree

let rec name : Longident.t -> string = function
  | Lident it -> it
  | Ldot (path, it) -> name path ^ "/" ^ it
  | Lapply (f, x) -> name f ^ "(" ^ name x ^ ")"

let range (l : Location.t) = Printf.sprintf "%d-%d" l.loc_start.pos_cnum l.loc_end.pos_cnum

let phrase = function
  | Ptop_def items -> String.concat "+" (List.map (fun item -> range item.pstr_loc) items)
  | Ptop_dir { pdir_name; pdir_arg = Some { pdira_desc = Pdir_string it | Pdir_int (it, _); _ }; _ } -> pdir_name.txt ^ " " ^ it
  | Ptop_dir { pdir_name; pdir_arg = Some { pdira_desc = Pdir_ident it; _ }; _ } -> pdir_name.txt ^ " " ^ name it
  | Ptop_dir { pdir_name; _ } -> pdir_name.txt

let rec phrases lexbuf =
  match Parse.toplevel_phrase lexbuf with first -> first :: phrases lexbuf | exception End_of_file -> []

let each show all = String.concat ", " (List.map show all)

let attempt parse show text =
  Printf.printf "%s => %s\n" text
    (match parse (Lexing.from_string text) with
    | it -> show it
    | exception Syntaxerr.Error (Unclosed (opened, opening, at, closing)) ->
        Printf.sprintf "%s at %s wants %s at %s" opening (range opened) closing (range at)
    | exception Syntaxerr.Error (Removed_string_set at) -> "assignment to a string at " ^ range at
    | exception Syntaxerr.Error error -> "syntax error at " ^ range (Syntaxerr.location_of_error error)
    | exception Lexer.Error (_, at) -> "lexical error at " ^ range at)

let () =
  List.iter (attempt Parse.longident name) [ "F(X).t"; "M.( + )"; "M.(::)"; "true" ];
  List.iter (attempt Parse.val_ident name) [ "M.x"; "M.X" ];
  attempt Parse.constr_ident name "M.X";
  attempt Parse.simple_module_path name "F(X)";
  attempt Parse.extended_module_path name "F(X).Y";
  attempt Parse.type_ident name "F(X).t";
  attempt Parse.core_type (fun it -> range it.ptyp_loc) "(int list)";
  attempt Parse.pattern (fun it -> each range (it.ppat_loc :: it.ppat_loc_stack)) "((A | B))";
  attempt Parse.module_type (fun it -> range it.pmty_loc) " S with type t = u ";
  attempt Parse.module_expr (fun it -> range it.pmod_loc) "F (X)";
  attempt Parse.interface (each (fun it -> range it.psig_loc)) "(** Text. *)\n\nval x : t";
  attempt Parse.use_file (each phrase) "let a = 1 let b = 2;; 3;; #use \"f\" #show M.x #quit";
  attempt phrases (each phrase) "let a = 1 let b = 2;; 3;; #depth 4;;";
  List.iter
    (attempt Parse.expression (fun it -> range it.pexp_loc))
    [ "a; b"; "(a, b"; "begin a"; "(a : t"; "s.[0] <- c"; "a + ) \"open"; "a + \"open" ]
