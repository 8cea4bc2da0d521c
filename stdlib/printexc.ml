type t = exn = ..
type raw_backtrace_entry = private int
type raw_backtrace = raw_backtrace_entry array
type raw_backtrace_slot = raw_backtrace_entry

external raise_with_backtrace : exn -> raw_backtrace -> 'a = "%raise_with_backtrace"
external get_callstack : int -> raw_backtrace = "caml_get_current_callstack"
external record_backtrace : bool -> unit = "caml_record_backtrace"
external backtrace_status : unit -> bool = "caml_backtrace_status"
external get_raw_backtrace : unit -> raw_backtrace = "caml_get_exception_raw_backtrace"
external register : string -> 'a -> unit = "caml_register_named_value"
external array_length : 'a array -> int = "%array_length"
external array_get : 'a array -> int -> 'a = "%array_safe_get"

(* Wording exceptions *)

let quoted s = "\"" ^ Bytes.(unsafe_to_string (unsafe_escape (unsafe_of_string s))) ^ "\""

let argument x =
  if Obj.is_int x then string_of_int (Obj.obj x)
  else if Obj.tag x = Obj.string_tag then quoted (Obj.obj x)
  else if Obj.tag x = Obj.double_tag then string_of_float (Obj.obj x)
  else "_"

let rec arguments x i =
  argument (Obj.field x i) ^ if i + 1 = Obj.size x then ")" else ", " ^ arguments x (i + 1)

let constructor x : extension_constructor = Obj.obj (if Obj.tag x = 0 then Obj.field x 0 else x)
let exn_slot_id (e : exn) = Obj.Extension_constructor.id (constructor (Obj.repr e))
let exn_slot_name (e : exn) = Obj.Extension_constructor.name (constructor (Obj.repr e))

let string_of_extension_constructor x =
  let name = Obj.Extension_constructor.name (constructor x) in
  if Obj.tag x = 0 && Obj.size x > 1 then name ^ "(" ^ arguments x 1 else name

let characters first last = ", characters " ^ string_of_int first ^ "-" ^ string_of_int last

let located (file, line, column) width what =
  "File \"" ^ file ^ "\", line " ^ string_of_int line ^ characters column (column + width) ^ ": " ^ what

let to_string_default = function
  | Out_of_memory -> "Out of memory"
  | Stack_overflow -> "Stack overflow"
  | Match_failure place -> located place 5 "Pattern matching failed"
  | Assert_failure place -> located place 6 "Assertion failed"
  | Undefined_recursive_module place -> located place 6 "Undefined recursive module"
  | e -> string_of_extension_constructor (Obj.repr e)

let printers = Atomic.make []

let rec register_printer printer =
  let older = Atomic.get printers in
  if not (Atomic.compare_and_set printers older (printer :: older)) then register_printer printer

let rec first_answer e = function
  | [] -> None
  | printer :: older -> ( match printer e with None | (exception _) -> first_answer e older | text -> text)

let use_printers e = first_answer e (Atomic.get printers)
let to_string e = match use_printers e with Some text -> text | None -> to_string_default e

let print f x =
  try f x
  with e ->
    prerr_endline ("Uncaught exception: " ^ to_string e);
    raise e

let catch f x =
  try f x
  with e ->
    flush stdout;
    prerr_endline ("Uncaught exception: " ^ to_string e);
    exit 2

(* Backtraces *)

(* The runtime builds these. [end_offset] counts from the start of the first line. *)
type backtrace_slot =
  | Known of {
      is_raise : bool;
      file : string;
      start_line : int;
      start_char : int;
      end_offset : int;
      end_line : int;
      end_char : int;
      is_inline : bool;
      name : string;
    }
  | Unknown of { is_raise : bool }
[@@warning "-unused-constructor"]

type location = {
  filename : string;
  line_number : int;
  start_char : int;
  end_char : int;
  end_line : int;
  end_col : int;
}

external convert : raw_backtrace -> backtrace_slot array = "caml_convert_raw_backtrace"

external convert_raw_backtrace_slot : raw_backtrace_slot -> backtrace_slot
  = "caml_convert_raw_backtrace_slot"

module Slot = struct
  type t = backtrace_slot

  let is_raise = function Known { is_raise; _ } | Unknown { is_raise } -> is_raise
  let is_inline = function Known { is_inline; _ } -> is_inline | Unknown _ -> false
  let name = function Known { name; _ } when name <> "" -> Some name | _ -> None

  let location = function
    | Unknown _ -> None
    | Known { file; start_line; start_char; end_offset; end_line; end_char; _ } ->
      Some
        {
          filename = file;
          line_number = start_line;
          start_char;
          end_char = end_offset;
          end_line;
          end_col = end_char;
        }

  let format position slot =
    let event =
      if is_raise slot then if position = 0 then "Raised at" else "Re-raised at"
      else if position = 0 then "Raised by primitive operation at"
      else "Called from"
    in
    match slot with
    | Unknown { is_raise } -> if is_raise then None else Some (event ^ " unknown location")
    | Known { file; start_line; start_char; end_line; end_char; is_inline; name; _ } ->
      let lines =
        if start_line = end_line then ", line " ^ string_of_int start_line
        else ", lines " ^ string_of_int start_line ^ "-" ^ string_of_int end_line
      in
      let inlined = if is_inline then " (inlined)" else "" in
      Some (event ^ " " ^ name ^ " in file \"" ^ file ^ "\"" ^ inlined ^ lines ^ characters start_char end_char)
end

let raw_backtrace_entries backtrace = backtrace
let raw_backtrace_length (backtrace : raw_backtrace) = array_length backtrace

external get_raw_backtrace_next_slot : raw_backtrace_slot -> raw_backtrace_slot option
  = "caml_raw_backtrace_next_slot"

let get_raw_backtrace_slot backtrace i =
  if i >= 0 && i < raw_backtrace_length backtrace then array_get backtrace i
  else invalid_arg "Printexc.get_raw_backtrace_slot: index out of bounds"

let backtrace_slots backtrace =
  let slots = convert backtrace in
  let rec any_known i = i >= 0 && (Slot.location (array_get slots i) != None || any_known (i - 1)) in
  if any_known (array_length slots - 1) then Some slots else None

let backtrace_slots_of_raw_entry entry = backtrace_slots [| entry |]

let raw_backtrace_to_string backtrace =
  let slots = convert backtrace and lines = ref [] in
  for i = array_length slots - 1 downto 0 do
    match Slot.format i (array_get slots i) with
    | Some line -> lines := Bytes.unsafe_of_string (line ^ "\n") :: !lines
    | None -> ()
  done;
  Bytes.(unsafe_to_string (concat empty !lines))

let print_raw_backtrace oc backtrace = output_string oc (raw_backtrace_to_string backtrace)
let print_backtrace oc = print_raw_backtrace oc (get_raw_backtrace ())
let get_backtrace () = raw_backtrace_to_string (get_raw_backtrace ())

(* Uncaught exceptions *)

let report heading e backtrace =
  prerr_endline (heading ^ ": exception " ^ to_string e);
  print_raw_backtrace stderr backtrace;
  flush stderr

let default_uncaught_exception_handler e backtrace = report "Fatal error" e backtrace
let handler = ref default_uncaught_exception_handler
let set_uncaught_exception_handler f = handler := f

let handle_uncaught e (_in_debugger : bool) =
  let backtrace = get_raw_backtrace () in
  (try do_at_exit () with _ -> ());
  try !handler e backtrace
  with second ->
    let second_backtrace = get_raw_backtrace () in
    default_uncaught_exception_handler e backtrace;
    report "Fatal error in uncaught exception handler" second second_backtrace

let () = register "Printexc.handle_uncaught_exception" handle_uncaught
