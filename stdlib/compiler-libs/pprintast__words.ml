(* What the printers share: names, literals, attributes and ways to combine printers. *)

open Asttypes
open Parsetree

type 'a printer = Format.formatter -> 'a -> unit

let print = Format.fprintf
let word = Format.pp_print_string

(* The separator is a format, so that it can hold a break. *)
let separated separator = Format.pp_print_list ~pp_sep:(fun out () -> print out separator)
let each around item out = List.iter (print out around item)
let optional around item out = Option.iter (print out around item)
let parenthesised_if needed item out value = if needed then print out "@[<1>(%a)@]" item value else item out value

(* Definitions joined by [and], one under the other. *)
let group first item out = function
  | [] -> ()
  | [ only ] -> item first out only
  | head :: rest -> print out "@[<v>%a%a@]" (item first) head (each "@,%a" (item "and")) rest

(* [opening ... end], on one line if it fits. *)
let block opening item out items = print out "@[<hv 2>%t%a@;<1 -2>end@]" opening (each "@ %a" item) items

(* A printer that a later module defines, since the parts of the language are recursive. *)
let later () : 'a printer ref = ref (fun _ _ -> assert false)

(* Names *)

let keywords =
  String.split_on_char ' '
    "and as asr assert begin class constraint do done downto effect else end exception external false for fun function \
     functor if in include inherit initializer land lazy let lor lsl lsr lxor match method mod module mutable new \
     nonrec object of open or private rec sig struct then to true try type val virtual when while with"

let is_keyword name = List.exists (String.equal name) keywords
let escaped name = if is_keyword name then "\\#" ^ name else name
let is_symbol = String.contains "!#$%&*+-./:<=>?@^|~"

(* The name of a binding operator, such as [let*], begins with letters. *)
let is_operator name =
  String.exists is_symbol name || List.mem name [ "asr"; "land"; "lor"; "lsl"; "lsr"; "lxor"; "mod"; "or" ]

let value_spelling name = if is_operator name then "( " ^ name ^ " )" else escaped name
let constructor_spelling name = if name = "::" then "(::)" else name

let rec path_spelling last : Longident.t -> string = function
  | Lident name -> last name
  | Ldot (prefix, name) -> path_spelling Fun.id prefix ^ "." ^ last name
  | Lapply (applied, argument) -> path_spelling Fun.id applied ^ "(" ^ path_spelling Fun.id argument ^ ")"

(* A quote, a letter and a quote would be read as a character. *)
let variable_spelling name =
  if name = "_" then name else if String.index_opt name '\'' = Some 1 then "' " ^ name else "'" ^ escaped name

let spelled spelling out { txt; _ } = word out (spelling txt)
let name = spelled escaped
let value_name = spelled value_spelling
let constructor_name = spelled constructor_spelling
let module_name = spelled (Option.value ~default:"_")
let path = spelled (path_spelling escaped)
let value_path = spelled (path_spelling value_spelling)
let constructor_path = spelled (path_spelling constructor_spelling)
let type_variable = spelled variable_spelling
let tag out label = print out "`%s" (escaped label)

(* Flags, each with the space that follows it *)

let rec_word = function Recursive -> "rec " | Nonrecursive -> ""
let private_word = function Private -> "private " | Public -> ""
let mutable_word = function Mutable -> "mutable " | Immutable -> ""
let virtual_word = function Virtual -> "virtual " | Concrete -> ""
let override_word = function Override -> "! " | Fresh -> " "

(* Literals *)

let contains part text = match Misc.search_substring part text 0 with _ -> true | exception Not_found -> false

let constant out { pconst_desc; _ } =
  match pconst_desc with
  | Pconst_integer (digits, suffix) | Pconst_float (digits, suffix) ->
      print out "%s%a" digits (optional "%a" Format.pp_print_char) suffix
  | Pconst_char letter -> print out "%C" letter
  | Pconst_string (text, _, Some delimiter) when not (contains ("|" ^ delimiter ^ "}") text) ->
      (* The lexer drops one carriage return before a line feed. *)
      print out "{%s|%s|%s}" delimiter (Misc.replace_substring ~before:"\r\n" ~after:"\r\r\n" text) delimiter
  | Pconst_string (text, _, _) -> print out "%S" text

let is_signed { pconst_desc; _ } =
  match pconst_desc with
  | Pconst_integer (digits, _) | Pconst_float (digits, _) -> digits <> "" && is_symbol digits.[0]
  | Pconst_char _ | Pconst_string _ -> false

(* Attributes and extension nodes *)

let payload : payload printer ref = later ()

let bracketed marks out ({ txt; _ }, contents) =
  let before, after =
    match contents with
    | PStr [] -> ("", "")
    | PStr [ { pstr_desc = Pstr_eval _; _ } ] -> (" ", "")
    | PPat _ -> ("", "")
    (* An object type's [>] and the closing bracket would be one token. *)
    | PStr _ -> (" ", " ")
    | PSig _ | PTyp _ -> ("", " ")
  in
  print out "@[<2>[%s%s%s%a%s]@]" marks txt before !payload contents after

let marked_attribute marks out { attr_name; attr_payload; _ } = bracketed marks out (attr_name, attr_payload)
let attributes = each "@ %a" (marked_attribute "@")
let item_attributes = each "@ %a" (marked_attribute "@@")
let floating_attribute = marked_attribute "@@@"
let extension = bracketed "%"
let item_extension = bracketed "%%"

(* A node with attributes is put in parentheses with them, so that they attach to nothing else. *)
let annotated bare out (node, its_attributes) = print out "@[<1>(%a%a)@]" bare node attributes its_attributes
