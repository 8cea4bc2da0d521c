(* The attribute [ocaml.ppx.context], whose payload is a record with the settings that a rewriter inherits. *)

open Parsetree
open Ast_helper
module Names = Misc.Stdlib.String.Map

let name = "ocaml.ppx.context"
let tool_name = ref "_none_"
let cookies : expression Names.t ref = ref Names.empty

(* How the values of a type are written as expressions. [read] raises [Malformed]. *)
type 'a codec = { write : 'a -> expression; read : expression -> 'a }

exception Malformed

let word text = Location.mknoloc (Longident.Lident text)
let construct name argument = Exp.construct (word name) argument

let constructed expression =
  match expression.pexp_desc with
  | Pexp_construct ({ txt = Lident name; _ }, argument) -> (name, argument)
  | _ -> raise Malformed

let string =
  let read = function
    | { pexp_desc = Pexp_constant { pconst_desc = Pconst_string (text, _, _); _ }; _ } -> text
    | _ -> raise Malformed
  in
  { write = (fun text -> Exp.constant (Const.string text)); read }

let bool =
  let read it = match constructed it with "true", None -> true | "false", None -> false | _ -> raise Malformed in
  { write = (fun truth -> construct (string_of_bool truth) None); read }

let pair first second =
  let read = function { pexp_desc = Pexp_tuple [ a; b ]; _ } -> (first.read a, second.read b) | _ -> raise Malformed in
  { write = (fun (a, b) -> Exp.tuple [ first.write a; second.write b ]); read }

let option inner =
  let write = function None -> construct "None" None | Some value -> construct "Some" (Some (inner.write value)) in
  let read it =
    match constructed it with
    | "None", None -> None
    | "Some", Some value -> Some (inner.read value)
    | _ -> raise Malformed
  in
  { write; read }

let list inner =
  let rec write = function
    | [] -> construct "[]" None
    | first :: rest -> construct "::" (Some (Exp.tuple [ inner.write first; write rest ]))
  in
  let rec read it =
    match constructed it with
    | "[]", None -> []
    | "::", Some { pexp_desc = Pexp_tuple [ first; rest ]; _ } -> inner.read first :: read rest
    | _ -> raise Malformed
  in
  { write; read }

type setting = { label : string; get : unit -> expression; set : expression -> unit }

let setting label codec get set =
  { label; get = (fun () -> codec.write (get ())); set = (fun it -> set (codec.read it)) }
let cell label codec cell = setting label codec (fun () -> !cell) (( := ) cell)
let obsolete label = setting label bool (Fun.const false) ignore

let all_cookies =
  let any = { write = Fun.id; read = Fun.id } in
  setting "cookies" (list (pair string any)) (fun () -> Names.bindings !cookies)
    (fun all -> cookies := Names.of_list all)

let load_path =
  let get () = match Load_path.get_paths () with { visible; hidden } -> (visible, hidden) in
  let set (visible, hidden) = Load_path.init ~auto_include:Load_path.no_auto_include ~visible ~hidden in
  setting "load_path" (pair (list string) (list string)) get set

let settings =
  [
    cell "tool_name" string tool_name;
    cell "include_dirs" (list string) Clflags.include_dirs;
    cell "hidden_include_dirs" (list string) Clflags.hidden_include_dirs;
    load_path;
    cell "open_modules" (list string) Clflags.open_modules;
    cell "for_package" (option string) Clflags.for_package;
    cell "debug" bool Clflags.debug;
    cell "use_threads" bool Clflags.use_threads;
    obsolete "use_vmthreads";
    cell "recursive_types" bool Clflags.recursive_types;
    cell "principal" bool Clflags.principal;
    cell "transparent_modules" bool Clflags.transparent_modules;
    cell "unboxed_types" bool Clflags.unboxed_types;
    obsolete "unsafe_string";
    all_cookies;
  ]

let field { label; get; _ } = (word label, get ())
let attribute fields = Attr.mk (Location.mknoloc name) (PStr [ Str.eval (Exp.record fields None) ])

let fields { attr_payload; attr_loc; _ } =
  match attr_payload with
  | PStr [ { pstr_desc = Pstr_eval ({ pexp_desc = Pexp_record (fields, None); _ }, _); _ } ] -> fields
  | _ -> Location.raise_errorf ~loc:attr_loc "The payload of %s must be a record." name

let is_for setting ((label : lid), _) = label.txt = Lident setting.label
let current ~tool = Misc.protect_refs [ R (tool_name, tool) ] (fun () -> attribute (List.map field settings))

let restore context =
  let restore_one setting (_, value) =
    try setting.set value
    with Malformed -> Location.raise_errorf ~loc:value.pexp_loc "The field %s of %s is malformed." setting.label name
  in
  List.iter (fun setting -> List.iter (restore_one setting) (List.filter (is_for setting) (fields context))) settings

(* The context for the next rewriter: what this one was given, with the cookies of now. *)
let passed_on given =
  let others = List.filter (Fun.negate (is_for all_cookies)) (Option.fold given ~none:[] ~some:fields) in
  attribute (others @ [ field all_cookies ])
