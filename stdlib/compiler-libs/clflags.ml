let absname = ref false
let annotations = ref false
let applicative_functors = ref true
let binary_annotations = ref false
let classic = ref false
let compile_only = ref false
let debug = ref false
let dont_write_files = ref false
let dump_parsetree = ref false
let dump_source = ref false
let dump_typedtree = ref false
let keep_docs = ref false
let keep_locs = ref true
let link_everything = ref false
let locations = ref true
let native_code = ref false
let no_std_include = ref false
let no_cwd = ref false
let noassert = ref false
let noinit = ref false
let nopervasives = ref false
let noprompt = ref false
let noversion = ref false
let opaque = ref false
let principal = ref false
let print_types = ref false
let real_paths = ref true
let recursive_types = ref false
let strict_formats = ref true
let strict_sequence = ref false
let transparent_modules = ref false
let unboxed_types = ref false
let unique_ids = ref true
let unsafe = ref false
let use_threads = ref false
let verbose = ref false
let all_ppx = ref []
let hidden_include_dirs = ref []
let include_dirs = ref []
let open_modules = ref []
let for_package = ref None
let keyword_edition = ref None
let output_name = ref None
let preprocessor = ref None
let error_size = ref 500
let color = ref None
let error_style = ref None

let parse_keyword_edition text =
  let bad () = raise (Arg.Bad ("The argument of -keywords is a version, such as 5.2, then any +KEYWORD: " ^ text)) in
  let words = String.split_on_char '+' text in
  let version =
    match List.map int_of_string_opt (String.split_on_char '.' (List.hd words)) with
    | [ Some major; Some minor ] -> Some (major, minor)
    | _ -> if List.hd words = "" then None else bad ()
  in
  (version, List.tl words)

type 'a env_reader = { parse : string -> 'a option; print : 'a -> string; usage : string; env_var : string }

let reader env_var choices =
  {
    parse = (fun word -> List.assoc_opt word choices);
    print = (fun setting -> fst (List.find (fun (_, it) -> it = setting) choices));
    usage = "it may be one of " ^ String.concat ", " (List.map fst choices);
    env_var;
  }

let color_reader = reader "OCAML_COLOR" Misc.Color.[ ("auto", Auto); ("always", Always); ("never", Never) ]
let error_style_reader = reader "OCAML_ERROR_STYLE" Misc.Error_style.[ ("contextual", Contextual); ("short", Short) ]
