type spec =
  | Unit of (unit -> unit)
  | Bool of (bool -> unit)
  | Set of bool ref
  | Clear of bool ref
  | String of (string -> unit)
  | Set_string of string ref
  | Int of (int -> unit)
  | Set_int of int ref
  | Float of (float -> unit)
  | Set_float of float ref
  | Tuple of spec list
  | Symbol of string list * (string -> unit)
  | Rest of (string -> unit)
  | Rest_all of (string list -> unit)
  | Expand of (string -> string array)

type key = string
type doc = string
type usage_msg = string
type anon_fun = string -> unit

exception Help of string
exception Bad of string

(* Help *)

exception Help_wanted

let is_help key = key = "-help" || key = "--help"

let with_help options =
  let missing key =
    if List.exists (fun (k, _, _) -> k = key) options then []
    else [ (key, Unit (fun () -> raise Help_wanted), " Display this list of options") ]
  in
  options @ missing "-help" @ missing "--help"

let choices separator opening closing = function
  | [] -> "<none>"
  | symbols -> opening ^ String.concat separator symbols ^ closing

let usage_string options heading =
  let line = function
    | _, _, "" -> ""
    | key, Symbol (symbols, _), doc -> "  " ^ key ^ " " ^ choices "|" "{" "}" symbols ^ doc ^ "\n"
    | key, _, doc -> "  " ^ key ^ " " ^ doc ^ "\n"
  in
  String.concat "" (heading :: "\n" :: List.map line (with_help options))

let usage options heading = prerr_string (usage_string options heading)

(* A description is the name of the option's argument, then a tab or else a space, then the text.
   This gives the index of the text. *)
let text_start doc =
  let rec skip i = if i < String.length doc && doc.[i] = ' ' then skip (i + 1) else i in
  match (String.index_opt doc '\t', String.index_opt doc ' ') with
  | Some gap, _ | None, Some gap -> skip (gap + 1)
  | None, None -> String.length doc

let align ?(limit = max_int) options =
  let options = with_help options in
  let lead = function
    | key, Symbol _, _ -> String.length key
    | key, _, doc -> String.length key + text_start doc
  in
  let column = min limit (List.fold_left (fun widest option -> max widest (lead option)) 0 options) in
  let pad ((key, spec, doc) as option) =
    let start = text_start doc and blanks n = String.make (max 0 n) ' ' in
    let doc =
      match String.index_opt doc '\t' with
      | Some tab -> String.mapi (fun i c -> if i = tab then ' ' else c) doc
      | None -> doc
    in
    match spec with
    | _ when doc = "" -> option
    | Symbol _ -> (key, spec, "\n" ^ blanks (max 0 (column - start) + 3) ^ doc)
    | _ ->
      let text = String.sub doc start (String.length doc - start) in
      (key, spec, String.sub doc 0 start ^ blanks (column - lead option) ^ text)
  in
  List.map pad options

(* Parsing *)

exception Rejected of string

let reject format = Printf.ksprintf (fun complaint -> raise (Rejected complaint)) format

(* [current] is the index of the last argument that has been consumed. *)
type line = { argv : string array ref; current : int ref; may_expand : bool }

let remaining line = Array.length !(line.argv) - !(line.current) - 1

(* Acts on the option [name], which was written as [name=value] if [attached] is [Some value]. *)
let rec obey line name attached spec =
  let wrong text expected = reject "wrong argument '%s'; option '%s' expects %s" text name expected in
  let no_argument () = Option.iter (fun text -> wrong text "no argument") attached in
  let with_argument read expected action =
    let text =
      match attached with
      | Some text -> text
      | None when remaining line > 0 -> !(line.argv).(!(line.current) + 1)
      | None -> reject "option '%s' needs an argument" name
    in
    (match read text with Some x -> action x | None -> wrong text expected);
    if attached = None then incr line.current
  in
  let again spec = obey line name attached spec in
  match spec with
  | Unit action -> no_argument (); action ()
  | Set flag -> again (Unit (fun () -> flag := true))
  | Clear flag -> again (Unit (fun () -> flag := false))
  | Bool action -> with_argument bool_of_string_opt "a boolean" action
  | Int action -> with_argument int_of_string_opt "an integer" action
  | Float action -> with_argument float_of_string_opt "a float" action
  | String action -> with_argument Option.some "a string" action
  | Set_int cell -> again (Int (( := ) cell))
  | Set_float cell -> again (Float (( := ) cell))
  | Set_string cell -> again (String (( := ) cell))
  | Symbol (symbols, action) ->
    let known text = List.find_opt (String.equal text) symbols in
    with_argument known ("one of: " ^ choices " " "" "" symbols) action
  | Tuple specs -> no_argument (); List.iter again specs
  | Rest action ->
    no_argument ();
    while remaining line > 0 do
      again (String action)
    done
  | Rest_all action ->
    let latest_first = ref [] in
    again (Rest (fun text -> latest_first := text :: !latest_first));
    action (List.rev !latest_first)
  | Expand expand ->
    if not line.may_expand then
      invalid_arg "Arg.Expand is is only allowed with Arg.parse_and_expand_argv_dynamic";
    let inserted = ref [||] in
    again (String (fun text -> inserted := expand text));
    let argv = !(line.argv) and next = !(line.current) + 1 in
    line.argv := Array.concat [ Array.sub argv 0 next; !inserted; Array.sub argv next (remaining line) ]

let dispatch line options anonymous word =
  let find key = List.find_map (fun (k, spec, _) -> if k = key then Some spec else None) options in
  let unknown () = if is_help word then raise Help_wanted else reject "unknown option '%s'" word in
  if not (String.starts_with ~prefix:"-" word) then anonymous word
  else
    match (find word, String.index_opt word '=') with
    | Some spec, _ -> obey line word None spec
    | None, None -> unknown ()
    | None, Some i -> (
      match find (String.sub word 0 i) with
      | Some spec -> obey line word (Some (String.sub word (i + 1) (String.length word - i - 1))) spec
      | None -> unknown ())

let run line options anonymous heading =
  let program = if remaining line >= 0 then !(line.argv).(!(line.current)) else "(?)" in
  incr line.current;
  while remaining line >= 0 do
    (try dispatch line !options anonymous !(line.argv).(!(line.current)) with
    | Help_wanted -> raise (Help (usage_string !options heading))
    | Bad complaint | Rejected complaint ->
      raise (Bad (program ^ ": " ^ complaint ^ ".\n" ^ usage_string !options heading)));
    incr line.current
  done

let current = ref 0

let parse_and_expand_argv_dynamic current argv options anonymous heading =
  run { argv; current; may_expand = true } options anonymous heading

let parse_argv_dynamic ?(current = current) argv options anonymous heading =
  run { argv = ref argv; current; may_expand = false } options anonymous heading

let parse_argv ?current argv options anonymous heading =
  parse_argv_dynamic ?current argv (ref options) anonymous heading

let or_exit parse heading =
  try parse heading with
  | Bad message -> prerr_string message; exit 2
  | Help message -> print_string message; exit 0

let parse_dynamic options anonymous heading = or_exit (parse_argv_dynamic Sys.argv options anonymous) heading
let parse options anonymous heading = parse_dynamic (ref options) anonymous heading

let parse_expand options anonymous heading =
  or_exit (parse_and_expand_argv_dynamic (ref !current) (ref Sys.argv) (ref options) anonymous) heading

(* Files of arguments *)

let read_fields terminator name =
  let fields = String.split_on_char terminator (In_channel.with_open_bin name In_channel.input_all) in
  Array.of_list (List.rev (match List.rev fields with "" :: earlier -> earlier | all -> all))

let write_fields terminator name fields =
  Out_channel.with_open_bin name (fun oc -> Array.iter (fun s -> output_string oc (s ^ terminator)) fields)

let without_return s = if String.ends_with ~suffix:"\r" s then String.sub s 0 (String.length s - 1) else s
let read_arg name = Array.map without_return (read_fields '\n' name)
let read_arg0 name = read_fields '\000' name
let write_arg name fields = write_fields "\n" name fields
let write_arg0 name fields = write_fields "\000" name fields
