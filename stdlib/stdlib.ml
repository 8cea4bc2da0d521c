(* The face of the standard library, open in every file. Every program compiles and runs this unit,
   so of the other members it uses only [CamlinternalFormatBasics]. *)

type 'a ref = { mutable contents : 'a }
type ('a, 'b) result = Ok of 'a | Error of 'b
type fpclass = FP_normal | FP_subnormal | FP_zero | FP_infinite | FP_nan
type ('a, 'b, 'c, 'd, 'e, 'f) format6 = ('a, 'b, 'c, 'd, 'e, 'f) CamlinternalFormatBasics.format6
type ('a, 'b, 'c, 'd) format4 = ('a, 'b, 'c, 'c, 'c, 'd) format6
type ('a, 'b, 'c) format = ('a, 'b, 'c, 'c) format4

external raise : exn -> 'a = "%raise"
external raise_notrace : exn -> 'a = "%raise_notrace"
external ( = ) : 'a -> 'a -> bool = "%equal"
external ( <> ) : 'a -> 'a -> bool = "%notequal"
external ( < ) : 'a -> 'a -> bool = "%lessthan"
external ( > ) : 'a -> 'a -> bool = "%greaterthan"
external ( <= ) : 'a -> 'a -> bool = "%lessequal"
external ( >= ) : 'a -> 'a -> bool = "%greaterequal"
external compare : 'a -> 'a -> int = "%compare"
external ( == ) : 'a -> 'a -> bool = "%eq"
external ( != ) : 'a -> 'a -> bool = "%noteq"
external not : bool -> bool = "%boolnot"
external ( && ) : bool -> bool -> bool = "%sequand"
external ( || ) : bool -> bool -> bool = "%sequor"
external __LOC__ : string = "%loc_LOC"
external __FILE__ : string = "%loc_FILE"
external __LINE__ : int = "%loc_LINE"
external __MODULE__ : string = "%loc_MODULE"
external __POS__ : string * int * int * int = "%loc_POS"
external __FUNCTION__ : string = "%loc_FUNCTION"
external __LOC_OF__ : 'a -> string * 'a = "%loc_LOC"
external __LINE_OF__ : 'a -> int * 'a = "%loc_LINE"
external __POS_OF__ : 'a -> (string * int * int * int) * 'a = "%loc_POS"
external ( |> ) : 'a -> ('a -> 'b) -> 'b = "%revapply"
external ( @@ ) : ('a -> 'b) -> 'a -> 'b = "%apply"
external ( ~- ) : int -> int = "%negint"
external ( ~+ ) : int -> int = "%identity"
external succ : int -> int = "%succint"
external pred : int -> int = "%predint"
external ( + ) : int -> int -> int = "%addint"
external ( - ) : int -> int -> int = "%subint"
external ( * ) : int -> int -> int = "%mulint"
external ( / ) : int -> int -> int = "%divint"
external ( mod ) : int -> int -> int = "%modint"
external ( land ) : int -> int -> int = "%andint"
external ( lor ) : int -> int -> int = "%orint"
external ( lxor ) : int -> int -> int = "%xorint"
external ( lsl ) : int -> int -> int = "%lslint"
external ( lsr ) : int -> int -> int = "%lsrint"
external ( asr ) : int -> int -> int = "%asrint"
external ( ~-. ) : float -> float = "%negfloat"
external ( ~+. ) : float -> float = "%identity"
external ( +. ) : float -> float -> float = "%addfloat"
external ( -. ) : float -> float -> float = "%subfloat"
external ( *. ) : float -> float -> float = "%mulfloat"
external ( /. ) : float -> float -> float = "%divfloat"
external ( ** ) : float -> float -> float = "caml_power_float" "pow" [@@unboxed] [@@noalloc]
external sqrt : float -> float = "caml_sqrt_float" "sqrt" [@@unboxed] [@@noalloc]
external exp : float -> float = "caml_exp_float" "exp" [@@unboxed] [@@noalloc]
external log : float -> float = "caml_log_float" "log" [@@unboxed] [@@noalloc]
external log10 : float -> float = "caml_log10_float" "log10" [@@unboxed] [@@noalloc]
external expm1 : float -> float = "caml_expm1_float" "caml_expm1" [@@unboxed] [@@noalloc]
external log1p : float -> float = "caml_log1p_float" "caml_log1p" [@@unboxed] [@@noalloc]
external cos : float -> float = "caml_cos_float" "cos" [@@unboxed] [@@noalloc]
external sin : float -> float = "caml_sin_float" "sin" [@@unboxed] [@@noalloc]
external tan : float -> float = "caml_tan_float" "tan" [@@unboxed] [@@noalloc]
external acos : float -> float = "caml_acos_float" "acos" [@@unboxed] [@@noalloc]
external asin : float -> float = "caml_asin_float" "asin" [@@unboxed] [@@noalloc]
external atan : float -> float = "caml_atan_float" "atan" [@@unboxed] [@@noalloc]
external atan2 : float -> float -> float = "caml_atan2_float" "atan2" [@@unboxed] [@@noalloc]
external hypot : float -> float -> float = "caml_hypot_float" "caml_hypot" [@@unboxed] [@@noalloc]
external cosh : float -> float = "caml_cosh_float" "cosh" [@@unboxed] [@@noalloc]
external sinh : float -> float = "caml_sinh_float" "sinh" [@@unboxed] [@@noalloc]
external tanh : float -> float = "caml_tanh_float" "tanh" [@@unboxed] [@@noalloc]
external acosh : float -> float = "caml_acosh_float" "caml_acosh" [@@unboxed] [@@noalloc]
external asinh : float -> float = "caml_asinh_float" "caml_asinh" [@@unboxed] [@@noalloc]
external atanh : float -> float = "caml_atanh_float" "caml_atanh" [@@unboxed] [@@noalloc]
external ceil : float -> float = "caml_ceil_float" "ceil" [@@unboxed] [@@noalloc]
external floor : float -> float = "caml_floor_float" "floor" [@@unboxed] [@@noalloc]
external abs_float : float -> float = "%absfloat"
external copysign : float -> float -> float
  = "caml_copysign_float" "caml_copysign" [@@unboxed] [@@noalloc]
external mod_float : float -> float -> float = "caml_fmod_float" "fmod" [@@unboxed] [@@noalloc]
external frexp : float -> float * int = "caml_frexp_float"
external ldexp : (float [@unboxed]) -> (int [@untagged]) -> (float [@unboxed])
  = "caml_ldexp_float" "caml_ldexp_float_unboxed" [@@noalloc]
external modf : float -> float * float = "caml_modf_float"
external float : int -> float = "%floatofint"
external float_of_int : int -> float = "%floatofint"
external truncate : float -> int = "%intoffloat"
external int_of_float : float -> int = "%intoffloat"
external classify_float : (float [@unboxed]) -> fpclass
  = "caml_classify_float" "caml_classify_float_unboxed" [@@noalloc]
external int_of_char : char -> int = "%identity"
external ignore : 'a -> unit = "%ignore"
external int_of_string : string -> int = "caml_int_of_string"
external float_of_string : string -> float = "caml_float_of_string"
external fst : 'a * 'b -> 'a = "%field0"
external snd : 'a * 'b -> 'b = "%field1"
external ref : 'a -> 'a ref = "%makemutable"
external ( ! ) : 'a ref -> 'a = "%field0"
external ( := ) : 'a ref -> 'a -> unit = "%setfield0"
external incr : int ref -> unit = "%incr"
external decr : int ref -> unit = "%decr"
external format_of_string : ('a, 'b, 'c, 'd, 'e, 'f) format6 -> ('a, 'b, 'c, 'd, 'e, 'f) format6
  = "%identity"

exception Exit
exception Match_failure = Match_failure
exception Assert_failure = Assert_failure
exception Invalid_argument = Invalid_argument
exception Failure = Failure
exception Not_found = Not_found
exception Out_of_memory = Out_of_memory
exception Stack_overflow = Stack_overflow
exception Sys_error = Sys_error
exception End_of_file = End_of_file
exception Division_by_zero = Division_by_zero
exception Sys_blocked_io = Sys_blocked_io
exception Undefined_recursive_module = Undefined_recursive_module

let invalid_arg message = raise (Invalid_argument message)
let failwith message = raise (Failure message)

(* Numbers *)

let min a b = if a <= b then a else b
let max a b = if a >= b then a else b
let abs n = if n < 0 then -n else n
let max_int = 0x3FFF_FFFF_FFFF_FFFF
let min_int = -0x4000_0000_0000_0000
let lnot n = n lxor -1

external float_of_bits : int64 -> float
  = "caml_int64_float_of_bits" "caml_int64_float_of_bits_unboxed" [@@unboxed] [@@noalloc]

(* A literal that overflows denotes an infinity, and is a constant where a call would not be. *)
let infinity = 1e999
let neg_infinity = -1e999
let nan = float_of_bits 0x7FF8_0000_0000_0001L
let max_float = 1.7976931348623157e308
let min_float = 2.2250738585072014e-308
let epsilon_float = 2.220446049250313e-16

(* Text *)

external length : string -> int = "%string_length"
external char_at : string -> int -> char = "%string_unsafe_get"
external bytes_length : bytes -> int = "%bytes_length"
external bytes_create : int -> bytes = "caml_create_bytes"
external freeze : bytes -> string = "%bytes_to_string"
external unsafe_char : int -> char = "%identity"
external format_int : string -> int -> string = "caml_format_int"
external format_float : string -> float -> string = "caml_format_float"
external ( ^ ) : string -> string -> string = "caml_string_append"

let char_of_int n = if n land -256 = 0 then unsafe_char n else invalid_arg "char_of_int"
let string_of_bool b = if b then "true" else "false"
let bool_of_string_opt s = if s = "true" then Some true else if s = "false" then Some false else None

let bool_of_string s =
  match bool_of_string_opt s with Some b -> b | None -> invalid_arg "bool_of_string"

let string_of_int n = format_int "%d" n
let int_of_string_opt s = match int_of_string s with n -> Some n | exception Failure _ -> None
let float_of_string_opt s = match float_of_string s with x -> Some x | exception Failure _ -> None

let rec integral_from s i =
  i = length s || match char_at s i with '-' | '0' .. '9' -> integral_from s (i + 1) | _ -> false

let valid_float_lexem s = if integral_from s 0 then s ^ "." else s
let string_of_float x = valid_float_lexem (format_float "%.12g" x)

let[@tail_mod_cons] rec ( @ ) front back =
  match front with [] -> back | [ x ] -> x :: back | x :: y :: rest -> x :: y :: (rest @ back)

(* Channels *)

type in_channel
type out_channel

type open_flag =
  | Open_rdonly
  | Open_wronly
  | Open_append
  | Open_creat
  | Open_trunc
  | Open_excl
  | Open_binary
  | Open_text
  | Open_nonblock

external open_file : string -> open_flag list -> int -> int = "caml_sys_open"
external reader_of : int -> in_channel = "caml_ml_open_descriptor_in"
external writer_of : int -> out_channel = "caml_ml_open_descriptor_out"
external flush : out_channel -> unit = "caml_ml_flush"
external flush_all : unit -> unit = "caml_ml_flush_all"
external write : out_channel -> string -> int -> int -> unit = "caml_ml_output"
external output_char : out_channel -> char -> unit = "caml_ml_output_char"
external output_byte : out_channel -> int -> unit = "caml_ml_output_char"
external output_binary_int : out_channel -> int -> unit = "caml_ml_output_int"
external marshal : out_channel -> 'a -> unit list -> unit = "caml_output_value"
external seek_out : out_channel -> int -> unit = "caml_ml_seek_out"
external pos_out : out_channel -> int = "caml_ml_pos_out"
external out_channel_length : out_channel -> int = "caml_ml_channel_size"
external release : out_channel -> unit = "caml_ml_close_channel"
external read : in_channel -> bytes -> int -> int -> int = "caml_ml_input"
external input_char : in_channel -> char = "caml_ml_input_char"
external input_byte : in_channel -> int = "caml_ml_input_char"
external input_line : in_channel -> string = "caml_ml_input_line"
external input_binary_int : in_channel -> int = "caml_ml_input_int"
external input_value : in_channel -> 'a = "caml_input_value"
external seek_in : in_channel -> int -> unit = "caml_ml_seek_in"
external pos_in : in_channel -> int = "caml_ml_pos_in"
external in_channel_length : in_channel -> int = "caml_ml_channel_size"
external close_in : in_channel -> unit = "caml_ml_close_channel"

(* Text and binary modes are the same on Unix. *)
let set_binary_mode_out _ _ = ()
let set_binary_mode_in _ _ = ()
let stdin = reader_of 0
let stdout = writer_of 1
let stderr = writer_of 2
let within total pos len = pos >= 0 && len >= 0 && pos <= total - len
let open_out_gen flags perm name = writer_of (open_file name flags perm)
let open_out name = open_out_gen [ Open_wronly; Open_creat; Open_trunc; Open_text ] 0o666 name
let open_out_bin name = open_out_gen [ Open_wronly; Open_creat; Open_trunc; Open_binary ] 0o666 name
let output_string oc s = write oc s 0 (length s)
let output_bytes oc b = output_string oc (freeze b)
let output_value oc v = marshal oc v []

let output oc b pos len =
  if within (bytes_length b) pos len then write oc (freeze b) pos len else invalid_arg "output"

let output_substring oc s pos len =
  if within (length s) pos len then write oc s pos len else invalid_arg "output_substring"

let close_out oc =
  flush oc;
  release oc

let close_out_noerr oc =
  (try flush oc with _ -> ());
  try release oc with _ -> ()

let open_in_gen flags perm name = reader_of (open_file name flags perm)
let open_in name = open_in_gen [ Open_rdonly; Open_text ] 0 name
let open_in_bin name = open_in_gen [ Open_rdonly; Open_binary ] 0 name
let close_in_noerr ic = try close_in ic with _ -> ()

let input ic b pos len =
  if within (bytes_length b) pos len then read ic b pos len else invalid_arg "input"

let rec unsafe_really_input ic b pos len =
  if len > 0 then
    match read ic b pos len with
    | 0 -> raise End_of_file
    | got -> unsafe_really_input ic b (pos + got) (len - got)

let really_input ic b pos len =
  if within (bytes_length b) pos len then unsafe_really_input ic b pos len
  else invalid_arg "really_input"

let really_input_string ic len =
  let b = bytes_create len in
  unsafe_really_input ic b 0 len;
  freeze b

let end_line oc =
  output_char oc '\n';
  flush oc

let output_line oc s =
  output_string oc s;
  end_line oc

let print_char c = output_char stdout c
let print_string s = output_string stdout s
let print_bytes b = output_bytes stdout b
let print_int n = print_string (string_of_int n)
let print_float x = print_string (string_of_float x)
let print_endline s = output_line stdout s
let print_newline () = end_line stdout
let prerr_char c = output_char stderr c
let prerr_string s = output_string stderr s
let prerr_bytes b = output_bytes stderr b
let prerr_int n = prerr_string (string_of_int n)
let prerr_float x = prerr_string (string_of_float x)
let prerr_endline s = output_line stderr s
let prerr_newline () = end_line stderr

let read_line () =
  flush stdout;
  input_line stdin

let read_int () = int_of_string (read_line ())
let read_int_opt () = int_of_string_opt (read_line ())
let read_float () = float_of_string (read_line ())
let read_float_opt () = float_of_string_opt (read_line ())

module LargeFile = struct
  external seek_out : out_channel -> int64 -> unit = "caml_ml_seek_out_64"
  external pos_out : out_channel -> int64 = "caml_ml_pos_out_64"
  external out_channel_length : out_channel -> int64 = "caml_ml_channel_size_64"
  external seek_in : in_channel -> int64 -> unit = "caml_ml_seek_in_64"
  external pos_in : in_channel -> int64 = "caml_ml_pos_in_64"
  external in_channel_length : in_channel -> int64 = "caml_ml_channel_size_64"
end

(* Formats *)

let string_of_format (Format (_, text) : _ format6) = text

(* [%,] prints nothing, and keeps the end of one text from combining with the start of the next. *)
let ( ^^ ) (Format (front, front_text) : _ format6) (Format (back, back_text) : _ format6) : _ format6 =
  Format (CamlinternalFormatBasics.concat_fmt front back, front_text ^ "%," ^ back_text)

(* Termination *)

external register : string -> 'a -> unit = "caml_register_named_value"
external terminate : int -> 'a = "caml_sys_exit"

type exit_actions

external no_exit_actions : (unit -> unit) list -> exit_actions = "%makemutable"
external actions_in : exit_actions -> (unit -> unit) list = "%atomic_load"
external replace_actions : exit_actions -> (unit -> unit) list -> (unit -> unit) list -> bool = "%atomic_cas"

let exit_actions = no_exit_actions []
let do_domain_local_at_exit = ref (fun () -> ())

(* An action leaves the list before it runs, so that one which calls [exit] does not run again. *)
let rec run_exit_actions () =
  match actions_in exit_actions with
  | [] -> flush_all ()
  | action :: rest as actions ->
    if replace_actions exit_actions actions rest then action ();
    run_exit_actions ()

let do_at_exit () =
  !do_domain_local_at_exit ();
  run_exit_actions ()

let rec at_exit action =
  register "Pervasives.do_at_exit" do_at_exit;
  let earlier = actions_in exit_actions in
  if not (replace_actions exit_actions earlier (action :: earlier)) then at_exit action

let exit code =
  do_at_exit ();
  terminate code

module Arg = Arg
module Array = Array
module ArrayLabels = ArrayLabels
module Atomic = Atomic
module Bigarray = Bigarray
module Bool = Bool
module Buffer = Buffer
module Bytes = Bytes
module BytesLabels = BytesLabels
module Callback = Callback
module Char = Char
module Complex = Complex
module Condition = Condition
module Digest = Digest
module Domain = Domain
module Dynarray = Dynarray
module Effect = Effect
module Either = Either
module Ephemeron = Ephemeron
module Filename = Filename
module Float = Float
module Format = Format
module Fun = Fun
module Gc = Gc
module Hashtbl = Hashtbl
module In_channel = In_channel
module Int = Int
module Int32 = Int32
module Int64 = Int64
module Lazy = Lazy
module Lexing = Lexing
module List = List
module ListLabels = ListLabels
module Map = Map
module Marshal = Marshal
module MoreLabels = MoreLabels
module Mutex = Mutex
module Nativeint = Nativeint
module Obj = Obj
module Oo = Oo
module Option = Option
module Out_channel = Out_channel
module Parsing = Parsing
module Printexc = Printexc
module Printf = Printf
module Queue = Queue
module Random = Random
module Result = Result
module Scanf = Scanf
module Semaphore = Semaphore
module Seq = Seq
module Set = Set
module Stack = Stack
module StdLabels = StdLabels
module String = String
module StringLabels = StringLabels
module Sys = Sys
module Type = Type
module Uchar = Uchar
module Unit = Unit
module Weak = Weak
module CamlinternalEffect = CamlinternalEffect
module CamlinternalFormat = CamlinternalFormat
module CamlinternalFormatBasics = CamlinternalFormatBasics
module CamlinternalLazy = CamlinternalLazy
module CamlinternalMod = CamlinternalMod
module CamlinternalOO = CamlinternalOO
