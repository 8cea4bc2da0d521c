(** The values that every file sees without a prefix, and the modules of the standard library. *)

(** {1 Exceptions} *)

external raise : exn -> 'a = "%raise"
(** Raises an exception. *)

external raise_notrace : exn -> 'a = "%raise_notrace"
(** Raises an exception without recording a backtrace. *)

val invalid_arg : string -> 'a
(** Raises [Invalid_argument] with this message. *)

val failwith : string -> 'a
(** Raises [Failure] with this message. *)

exception Exit
(** Free for programs to leave a loop with; the library never raises it. *)

exception Match_failure of (string * int * int)
(** No case applied, in the match at this file, line and column. *)

exception Assert_failure of (string * int * int)
(** The assertion at this file, line and column was false. *)

exception Invalid_argument of string
(** A caller broke a function's precondition. *)

exception Failure of string
(** A function has no result for its argument. *)

exception Not_found
(** A search found nothing. *)

exception Out_of_memory
(** The heap cannot grow. *)

exception Stack_overflow
(** A recursion was too deep. *)

exception Sys_error of string
(** The operating system refused an operation. *)

exception End_of_file
(** A channel has no more input. *)

exception Division_by_zero
(** An integer was divided by zero. *)

exception Sys_blocked_io
(** A non-blocking channel was not ready. *)

exception Undefined_recursive_module of (string * int * int)
(** A recursive module was used before it was initialised. *)

(** {1 Comparison} *)

external ( = ) : 'a -> 'a -> bool = "%equal"
(** Structural equality; raises [Invalid_argument] on functions, and is false of [nan]. *)

external ( <> ) : 'a -> 'a -> bool = "%notequal"
(** The negation of [( = )]. *)

external ( < ) : 'a -> 'a -> bool = "%lessthan"
(** Structurally less than. *)

external ( > ) : 'a -> 'a -> bool = "%greaterthan"
(** Structurally greater than. *)

external ( <= ) : 'a -> 'a -> bool = "%lessequal"
(** Structurally less than or equal. *)

external ( >= ) : 'a -> 'a -> bool = "%greaterequal"
(** Structurally greater than or equal. *)

external compare : 'a -> 'a -> int = "%compare"
(** A total structural order: -1, 0 or 1. [nan] equals itself and is below other floats. *)

val min : 'a -> 'a -> 'a
(** The first argument if it is [<=] the second, and otherwise the second. *)

val max : 'a -> 'a -> 'a
(** The first argument if it is [>=] the second, and otherwise the second. *)

external ( == ) : 'a -> 'a -> bool = "%eq"
(** Physical equality. *)

external ( != ) : 'a -> 'a -> bool = "%noteq"
(** The negation of [( == )]. *)

(** {1 Booleans} *)

external not : bool -> bool = "%boolnot"
(** Negation. *)

external ( && ) : bool -> bool -> bool = "%sequand"
(** Conjunction; evaluates the right side only if the left is true. *)

external ( || ) : bool -> bool -> bool = "%sequor"
(** Disjunction; evaluates the right side only if the left is false. *)

(** {1 Source positions} *)

external __LOC__ : string = "%loc_LOC"
(** This place, worded as in a diagnostic. *)

external __FILE__ : string = "%loc_FILE"
(** The name of this file. *)

external __LINE__ : int = "%loc_LINE"
(** The number of this line. *)

external __MODULE__ : string = "%loc_MODULE"
(** The name of this file's module. *)

external __POS__ : string * int * int * int = "%loc_POS"
(** This place: file, line, first column and last column. *)

external __FUNCTION__ : string = "%loc_FUNCTION"
(** The path of the enclosing function. *)

external __LOC_OF__ : 'a -> string * 'a = "%loc_LOC"
(** Pairs an expression with its [__LOC__]. *)

external __LINE_OF__ : 'a -> int * 'a = "%loc_LINE"
(** Pairs an expression with its [__LINE__]. *)

external __POS_OF__ : 'a -> (string * int * int * int) * 'a = "%loc_POS"
(** Pairs an expression with its [__POS__]. *)

(** {1 Application} *)

external ( |> ) : 'a -> ('a -> 'b) -> 'b = "%revapply"
(** [x |> f] is [f x]. *)

external ( @@ ) : ('a -> 'b) -> 'a -> 'b = "%apply"
(** [f @@ x] is [f x]. *)

(** {1 Integers, of 63 bits, which wrap around} *)

external ( ~- ) : int -> int = "%negint"
(** Negation. *)

external ( ~+ ) : int -> int = "%identity"
(** The identity. *)

external succ : int -> int = "%succint"
(** Adds one. *)

external pred : int -> int = "%predint"
(** Subtracts one. *)

external ( + ) : int -> int -> int = "%addint"
(** Addition. *)

external ( - ) : int -> int -> int = "%subint"
(** Subtraction. *)

external ( * ) : int -> int -> int = "%mulint"
(** Multiplication. *)

external ( / ) : int -> int -> int = "%divint"
(** Division, rounding towards zero; raises [Division_by_zero]. *)

external ( mod ) : int -> int -> int = "%modint"
(** The remainder of [( / )], with the sign of the dividend. *)

val abs : int -> int
(** The magnitude; [abs min_int] is [min_int]. *)

val max_int : int
(** The greatest integer. *)

val min_int : int
(** The least integer. *)

external ( land ) : int -> int -> int = "%andint"
(** Bitwise and. *)

external ( lor ) : int -> int -> int = "%orint"
(** Bitwise or. *)

external ( lxor ) : int -> int -> int = "%xorint"
(** Bitwise exclusive or. *)

val lnot : int -> int
(** Bitwise complement. *)

external ( lsl ) : int -> int -> int = "%lslint"
(** Shifts left. *)

external ( lsr ) : int -> int -> int = "%lsrint"
(** Shifts right, filling with zeros. *)

external ( asr ) : int -> int -> int = "%asrint"
(** Shifts right, keeping the sign. *)

(** {1 Floats, in IEEE 754 double precision} *)

external ( ~-. ) : float -> float = "%negfloat"
(** Negation. *)

external ( ~+. ) : float -> float = "%identity"
(** The identity. *)

external ( +. ) : float -> float -> float = "%addfloat"
(** Addition. *)

external ( -. ) : float -> float -> float = "%subfloat"
(** Subtraction. *)

external ( *. ) : float -> float -> float = "%mulfloat"
(** Multiplication. *)

external ( /. ) : float -> float -> float = "%divfloat"
(** Division. *)

external ( ** ) : float -> float -> float = "caml_power_float" "pow" [@@unboxed] [@@noalloc]
(** Raises to a power. *)

external sqrt : float -> float = "caml_sqrt_float" "sqrt" [@@unboxed] [@@noalloc]
(** The square root. *)

external exp : float -> float = "caml_exp_float" "exp" [@@unboxed] [@@noalloc]
(** The exponential. *)

external log : float -> float = "caml_log_float" "log" [@@unboxed] [@@noalloc]
(** The natural logarithm. *)

external log10 : float -> float = "caml_log10_float" "log10" [@@unboxed] [@@noalloc]
(** The logarithm in base 10. *)

external expm1 : float -> float = "caml_expm1_float" "caml_expm1" [@@unboxed] [@@noalloc]
(** [exp x -. 1.], accurate near zero. *)

external log1p : float -> float = "caml_log1p_float" "caml_log1p" [@@unboxed] [@@noalloc]
(** [log (1. +. x)], accurate near zero. *)

external cos : float -> float = "caml_cos_float" "cos" [@@unboxed] [@@noalloc]
(** The cosine of an angle in radians. *)

external sin : float -> float = "caml_sin_float" "sin" [@@unboxed] [@@noalloc]
(** The sine of an angle in radians. *)

external tan : float -> float = "caml_tan_float" "tan" [@@unboxed] [@@noalloc]
(** The tangent of an angle in radians. *)

external acos : float -> float = "caml_acos_float" "acos" [@@unboxed] [@@noalloc]
(** The inverse of [cos]. *)

external asin : float -> float = "caml_asin_float" "asin" [@@unboxed] [@@noalloc]
(** The inverse of [sin]. *)

external atan : float -> float = "caml_atan_float" "atan" [@@unboxed] [@@noalloc]
(** The inverse of [tan]. *)

external atan2 : float -> float -> float = "caml_atan2_float" "atan2" [@@unboxed] [@@noalloc]
(** [atan2 y x] is the angle of the point [(x, y)]. *)

external hypot : float -> float -> float = "caml_hypot_float" "caml_hypot" [@@unboxed] [@@noalloc]
(** The distance of a point from the origin. *)

external cosh : float -> float = "caml_cosh_float" "cosh" [@@unboxed] [@@noalloc]
(** The hyperbolic cosine. *)

external sinh : float -> float = "caml_sinh_float" "sinh" [@@unboxed] [@@noalloc]
(** The hyperbolic sine. *)

external tanh : float -> float = "caml_tanh_float" "tanh" [@@unboxed] [@@noalloc]
(** The hyperbolic tangent. *)

external acosh : float -> float = "caml_acosh_float" "caml_acosh" [@@unboxed] [@@noalloc]
(** The inverse of [cosh]. *)

external asinh : float -> float = "caml_asinh_float" "caml_asinh" [@@unboxed] [@@noalloc]
(** The inverse of [sinh]. *)

external atanh : float -> float = "caml_atanh_float" "caml_atanh" [@@unboxed] [@@noalloc]
(** The inverse of [tanh]. *)

external ceil : float -> float = "caml_ceil_float" "ceil" [@@unboxed] [@@noalloc]
(** Rounds up to a whole number. *)

external floor : float -> float = "caml_floor_float" "floor" [@@unboxed] [@@noalloc]
(** Rounds down to a whole number. *)

external abs_float : float -> float = "%absfloat"
(** The magnitude. *)

external copysign : float -> float -> float
  = "caml_copysign_float" "caml_copysign" [@@unboxed] [@@noalloc]
(** The first argument's magnitude with the second's sign. *)

external mod_float : float -> float -> float = "caml_fmod_float" "fmod" [@@unboxed] [@@noalloc]
(** The remainder of a division that rounds towards zero. *)

external frexp : float -> float * int = "caml_frexp_float"
(** Splits into a fraction, of magnitude from 0.5 up to 1, and a power of two. *)

external ldexp : (float [@unboxed]) -> (int [@untagged]) -> (float [@unboxed])
  = "caml_ldexp_float" "caml_ldexp_float_unboxed" [@@noalloc]
(** Multiplies by a power of two. *)

external modf : float -> float * float = "caml_modf_float"
(** Splits into the fractional part and the whole part. *)

external float : int -> float = "%floatofint"
(** Another name for [float_of_int]. *)

external float_of_int : int -> float = "%floatofint"
(** The float nearest to an integer. *)

external truncate : float -> int = "%intoffloat"
(** Another name for [int_of_float]. *)

external int_of_float : float -> int = "%intoffloat"
(** Rounds towards zero; the result is arbitrary if it does not fit. *)

val infinity : float
(** Above every finite float. *)

val neg_infinity : float
(** Below every finite float. *)

val nan : float
(** A quiet not-a-number. *)

val max_float : float
(** The greatest finite float. *)

val min_float : float
(** The least positive normal float. *)

val epsilon_float : float
(** The gap between 1 and the next float. *)

type fpclass = FP_normal | FP_subnormal | FP_zero | FP_infinite | FP_nan
(** The five kinds of float. *)

external classify_float : (float [@unboxed]) -> fpclass
  = "caml_classify_float" "caml_classify_float_unboxed" [@@noalloc]
(** A float's kind. *)

(** {1 Text, pairs and lists} *)

val ( ^ ) : string -> string -> string
(** Joins two strings. *)

external int_of_char : char -> int = "%identity"
(** A character's code. *)

val char_of_int : int -> char
(** The character with this code; raises [Invalid_argument] outside 0 to 255. *)

external ignore : 'a -> unit = "%ignore"
(** Discards a value. *)

val string_of_bool : bool -> string
(** ["true"] or ["false"]. *)

val bool_of_string_opt : string -> bool option
(** Reads ["true"] or ["false"]. *)

val bool_of_string : string -> bool
(** Like [bool_of_string_opt], but raises [Invalid_argument]. *)

val string_of_int : int -> string
(** Writes in decimal. *)

val int_of_string_opt : string -> int option
(** Reads an integer literal, with an optional sign and [0x], [0o], [0b] or [0u] prefix. *)

external int_of_string : string -> int = "caml_int_of_string"
(** Like [int_of_string_opt], but raises [Failure]. *)

val string_of_float : float -> string
(** Writes up to twelve significant digits. *)

val float_of_string_opt : string -> float option
(** Reads a decimal or hexadecimal float. *)

external float_of_string : string -> float = "caml_float_of_string"
(** Like [float_of_string_opt], but raises [Failure]. *)

external fst : 'a * 'b -> 'a = "%field0"
(** A pair's first part. *)

external snd : 'a * 'b -> 'b = "%field1"
(** A pair's second part. *)

val ( @ ) : 'a list -> 'a list -> 'a list
(** Joins two lists. *)

(** {1 Channels, whose operations raise [Sys_error] when the system fails} *)

type in_channel
(** A buffered source of bytes. *)

type out_channel
(** A buffered destination for bytes. *)

val stdin : in_channel
(** The standard input. *)

val stdout : out_channel
(** The standard output. *)

val stderr : out_channel
(** The standard error. *)

val print_char : char -> unit
(** Writes a character to [stdout]. *)

val print_string : string -> unit
(** Writes a string to [stdout]. *)

val print_bytes : bytes -> unit
(** Writes bytes to [stdout]. *)

val print_int : int -> unit
(** Writes an integer to [stdout]. *)

val print_float : float -> unit
(** Writes a float to [stdout]. *)

val print_endline : string -> unit
(** Writes a string and a newline to [stdout], and flushes it. *)

val print_newline : unit -> unit
(** Writes a newline to [stdout], and flushes it. *)

val prerr_char : char -> unit
(** Writes a character to [stderr]. *)

val prerr_string : string -> unit
(** Writes a string to [stderr]. *)

val prerr_bytes : bytes -> unit
(** Writes bytes to [stderr]. *)

val prerr_int : int -> unit
(** Writes an integer to [stderr]. *)

val prerr_float : float -> unit
(** Writes a float to [stderr]. *)

val prerr_endline : string -> unit
(** Writes a string and a newline to [stderr], and flushes it. *)

val prerr_newline : unit -> unit
(** Writes a newline to [stderr], and flushes it. *)

val read_line : unit -> string
(** Flushes [stdout], and reads a line from [stdin]. *)

val read_int_opt : unit -> int option
(** [int_of_string_opt] of [read_line ()]. *)

val read_int : unit -> int
(** [int_of_string] of [read_line ()]. *)

val read_float_opt : unit -> float option
(** [float_of_string_opt] of [read_line ()]. *)

val read_float : unit -> float
(** [float_of_string] of [read_line ()]. *)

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
(** How a file is opened. *)

val open_out : string -> out_channel
(** Creates or empties a file, and opens it for writing. *)

val open_out_bin : string -> out_channel
(** Like [open_out], in binary mode. *)

val open_out_gen : open_flag list -> int -> string -> out_channel
(** Opens a file for writing with these flags, and these permissions if it is new. *)

val flush : out_channel -> unit
(** Hands the buffered output to the system. *)

val flush_all : unit -> unit
(** Flushes every open output channel, ignoring errors. *)

val output_char : out_channel -> char -> unit
(** Writes a character. *)

val output_string : out_channel -> string -> unit
(** Writes a string. *)

val output_bytes : out_channel -> bytes -> unit
(** Writes bytes. *)

val output : out_channel -> bytes -> int -> int -> unit
(** [output oc b pos len] writes [len] bytes of [b], from [pos]. *)

val output_substring : out_channel -> string -> int -> int -> unit
(** Like [output], from a string. *)

val output_byte : out_channel -> int -> unit
(** Writes an integer's low eight bits. *)

val output_binary_int : out_channel -> int -> unit
(** Writes an integer's low four bytes, most significant first. *)

val output_value : out_channel -> 'a -> unit
(** Writes a value in the format of [Marshal]. *)

val seek_out : out_channel -> int -> unit
(** Moves to an offset in the file. *)

val pos_out : out_channel -> int
(** The offset of the next byte to be written. *)

val out_channel_length : out_channel -> int
(** The size of the file. *)

val close_out : out_channel -> unit
(** Flushes and closes; a second call does nothing. *)

val close_out_noerr : out_channel -> unit
(** Like [close_out], ignoring errors. *)

val set_binary_mode_out : out_channel -> bool -> unit
(** Chooses binary or text mode, which behave alike on Unix. *)

val open_in : string -> in_channel
(** Opens a file for reading. *)

val open_in_bin : string -> in_channel
(** Like [open_in], in binary mode. *)

val open_in_gen : open_flag list -> int -> string -> in_channel
(** Opens a file for reading with these flags, and these permissions if it is new. *)

val input_char : in_channel -> char
(** Reads a character; raises [End_of_file]. *)

val input_line : in_channel -> string
(** Reads up to a newline, which it drops; raises [End_of_file] if nothing is left. *)

val input : in_channel -> bytes -> int -> int -> int
(** [input ic b pos len] reads at most [len] bytes into [b] and counts them; 0 means the end. *)

val really_input : in_channel -> bytes -> int -> int -> unit
(** Like [input], but reads exactly [len] bytes or raises [End_of_file]. *)

val really_input_string : in_channel -> int -> string
(** Reads exactly this many bytes, or raises [End_of_file]. *)

val input_byte : in_channel -> int
(** Reads a byte as an integer; raises [End_of_file]. *)

val input_binary_int : in_channel -> int
(** Reads what [output_binary_int] wrote, as a signed number. *)

val input_value : in_channel -> 'a
(** Reads what [output_value] wrote. Nothing checks its type. *)

val seek_in : in_channel -> int -> unit
(** Moves to an offset in the file. *)

val pos_in : in_channel -> int
(** The offset of the next byte to be read. *)

val in_channel_length : in_channel -> int
(** The size of the file. *)

val close_in : in_channel -> unit
(** Closes; a second call does nothing. *)

val close_in_noerr : in_channel -> unit
(** Like [close_in], ignoring errors. *)

val set_binary_mode_in : in_channel -> bool -> unit
(** Chooses binary or text mode, which behave alike on Unix. *)

(** Offsets and sizes as 64-bit integers. *)
module LargeFile : sig
  val seek_out : out_channel -> int64 -> unit
  (** Moves to an offset in the file. *)

  val pos_out : out_channel -> int64
  (** The offset of the next byte to be written. *)

  val out_channel_length : out_channel -> int64
  (** The size of the file. *)

  val seek_in : in_channel -> int64 -> unit
  (** Moves to an offset in the file. *)

  val pos_in : in_channel -> int64
  (** The offset of the next byte to be read. *)

  val in_channel_length : in_channel -> int64
  (** The size of the file. *)
end

(** {1 References and results} *)

type 'a ref = { mutable contents : 'a }
(** A mutable cell. *)

external ref : 'a -> 'a ref = "%makemutable"
(** A new cell. *)

external ( ! ) : 'a ref -> 'a = "%field0"
(** A cell's contents. *)

external ( := ) : 'a ref -> 'a -> unit = "%setfield0"
(** Replaces a cell's contents. *)

external incr : int ref -> unit = "%incr"
(** Adds one to a cell. *)

external decr : int ref -> unit = "%decr"
(** Subtracts one from a cell. *)

type ('a, 'b) result = Ok of 'a | Error of 'b
(** An answer, or the reason that there is none. *)

(** {1 Formats} *)

type ('a, 'b, 'c, 'd, 'e, 'f) format6 = ('a, 'b, 'c, 'd, 'e, 'f) CamlinternalFormatBasics.format6
(** A format string. The parameters are the type of its arguments, the first argument and the result
    of its [%a] printers, the type of its [%r] readers and their result, and the final result. *)

type ('a, 'b, 'c, 'd) format4 = ('a, 'b, 'c, 'c, 'c, 'd) format6
(** A format without readers. *)

type ('a, 'b, 'c) format = ('a, 'b, 'c, 'c) format4
(** A format whose final result is that of its printers. *)

val string_of_format : ('a, 'b, 'c, 'd, 'e, 'f) format6 -> string
(** A format's text. *)

external format_of_string : ('a, 'b, 'c, 'd, 'e, 'f) format6 -> ('a, 'b, 'c, 'd, 'e, 'f) format6
  = "%identity"
(** Makes a string literal a format. *)

val ( ^^ ) :
  ('a, 'b, 'c, 'd, 'e, 'f) format6 ->
  ('f, 'b, 'c, 'e, 'g, 'h) format6 ->
  ('a, 'b, 'c, 'd, 'g, 'h) format6
(** Joins two formats. *)

(** {1 Termination} *)

val exit : int -> 'a
(** Runs the [at_exit] actions, flushes every channel and ends the process with this code. *)

val at_exit : (unit -> unit) -> unit
(** Adds an action to run once when the program ends; the latest runs first. *)

(**/**)

val valid_float_lexem : string -> string
(** Adds a point to a number that would otherwise read as an integer. *)

val unsafe_really_input : in_channel -> bytes -> int -> int -> unit
(** [really_input] without the check of its range. *)

val do_at_exit : unit -> unit
(** Runs the pending [at_exit] actions, and flushes every channel. *)

val do_domain_local_at_exit : (unit -> unit) ref
(** What [do_at_exit] runs first, on behalf of [Domain]. *)

(**/**)

(** {1 Modules} *)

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
