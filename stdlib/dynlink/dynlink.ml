type linking_error =
  | Undefined_global of string
  | Unavailable_primitive of string
  | Uninitialized_global of string

type error =
  | Not_a_bytecode_file of string
  | Inconsistent_import of string
  | Unavailable_unit of string
  | Unsafe_file
  | Linking_error of string * linking_error
  | Corrupted_interface of string
  | Cannot_open_dynamic_library of exn
  | Library's_module_initializers_failed of exn
  | Inconsistent_implementation of string
  | Module_already_loaded of string
  | Private_library_cannot_implement_interface of string

exception Error of error

let is_native = true
let unsupported what = Failure (what ^ " is unsupported by pannier")
let loadfile file = raise (Error (Cannot_open_dynamic_library (unsupported ("Loading " ^ file))))
let loadfile_private = loadfile
let adapt_filename file = Filename.chop_extension file ^ ".cmxs"
let set_allowed_units _ = ()
let allow_only _ = ()
let prohibit _ = ()
let allow_unsafe_modules _ = ()
let main_program_units () = raise (unsupported "Dynlink.main_program_units")
let all_units () = raise (unsupported "Dynlink.all_units")
let public_dynamically_loaded_units () = []
let unsafe_get_global_value ~bytecode_or_asm_symbol:_ = raise (unsupported "Dynlink.unsafe_get_global_value")

(* The type is private, so [loadfile] makes its only values. *)
let error_message = function Cannot_open_dynamic_library (Failure message) -> message | _ -> assert false

let () = Printexc.register_printer (function Error error -> Some ("Dynlink.Error: " ^ error_message error) | _ -> None)
