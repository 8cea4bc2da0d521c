(** What the parts of [Unix] share: errors, calls of the C library, and its data. *)

type error =
  | E2BIG | EACCES | EAGAIN | EBADF | EBUSY | ECHILD | EDEADLK | EDOM | EEXIST | EFAULT | EFBIG | EINTR | EINVAL | EIO
  | EISDIR | EMFILE | EMLINK | ENAMETOOLONG | ENFILE | ENODEV | ENOENT | ENOEXEC | ENOLCK | ENOMEM | ENOSPC | ENOSYS
  | ENOTDIR | ENOTEMPTY | ENOTTY | ENXIO | EPERM | EPIPE | ERANGE | EROFS | ESPIPE | ESRCH | EXDEV | EWOULDBLOCK
  | EINPROGRESS | EALREADY | ENOTSOCK | EDESTADDRREQ | EMSGSIZE | EPROTOTYPE | ENOPROTOOPT | EPROTONOSUPPORT
  | ESOCKTNOSUPPORT | EOPNOTSUPP | EPFNOSUPPORT | EAFNOSUPPORT | EADDRINUSE | EADDRNOTAVAIL | ENETDOWN | ENETUNREACH
  | ENETRESET | ECONNABORTED | ECONNRESET | ENOBUFS | EISCONN | ENOTCONN | ESHUTDOWN | ETOOMANYREFS | ETIMEDOUT
  | ECONNREFUSED | EHOSTDOWN | EHOSTUNREACH | ELOOP | EOVERFLOW | EUNKNOWNERR of int

exception Unix_error of error * string * string

val error_of_code : int -> error
(** From a value of [errno]. *)

val code_of_error : error -> int
(** To a value of [errno]. *)

type word
(** An argument of a function of the C library. *)

external int : int -> word = "%identity"
(** A number, which is passed untagged. *)

external buffer : bytes -> word = "%identity"
(** The address of these bytes. *)

val c_string : ?error:error -> string -> string -> string
(** A string that holds no zero, or an error in the named function. *)

val path : string -> string -> word
(** A file name, checked as by [c_string]. *)

external libc : string -> word array -> int = "caml_unix_call"
(** Calls the function of this name, which the runtime must list, while other threads run. It gives the result or a
    negated error code, after running signal handlers. *)

val checked : ?on:string -> string -> int -> int
(** Raises for a negated error code, naming the function and what it was called [on]. *)

val call : ?on:string -> ?via:string -> string -> word array -> int
(** A checked call for the named function of [Unix], of the C function [via] or else of that of the same name. *)

val run : ?on:string -> ?via:string -> string -> word array -> unit
(** The same with no result. *)

val exclusively : (unit -> 'a) -> 'a
(** Runs what uses state that all threads share, such as the buffers in which the C library answers. *)

val fail : ?on:string -> string -> error -> 'a
(** Raises [Unix_error] for the named function. *)

val fail_with_errno : ?on:string -> string -> 'a
(** As [fail], with the C library's last error. *)

val flags : ('a -> int) -> 'a list -> int
(** The union of each flag's bits. *)

(** {1 Structures} *)

val zeroes : int -> bytes
(** A cleared structure of this size. *)

val get32 : bytes -> int -> int
(** The signed 32-bit field at this offset. *)

val get_unsigned32 : bytes -> int -> int
(** The same, unsigned. *)

val get64 : bytes -> int -> int
(** The 64-bit field at this offset. *)

val set32 : bytes -> int -> int -> unit
(** Writes the 32-bit field at this offset. *)

val ints32 : int list -> bytes
(** A structure of 32-bit fields. *)

val ints64 : int list -> bytes
(** A structure of 64-bit fields. *)

val split_seconds : per_second:int -> float -> int list
(** A time as two fields: whole seconds, and the rest in units of which a second has [per_second]. *)

val get_seconds : per_second:int -> bytes -> int -> float
(** The time that two such fields hold, from this offset. *)

val timeval : float -> int list
(** [split_seconds] in microseconds. *)

val get_timeval : bytes -> int -> float
(** [get_seconds] in microseconds. *)

val text_in : ?from:int -> bytes -> string
(** The bytes before the next zero. *)

(** {1 Memory that the C library owns} *)

type address = int

external peek : address -> int -> bytes = "caml_unix_peek"
(** A copy of this many bytes. *)

val text_at : address -> string
(** A C string, which is empty for the null pointer. *)

val vector_at : (address -> 'a) -> address -> 'a array
(** What each pointer stands for, in an array that the null pointer ends. *)

val key : string -> string
(** A name to look up in a database; raises [Not_found] if it holds a zero. *)

val entry : address -> int -> bytes * (int -> string)
(** A database's answer of this size, and the string that each offset points to; raises [Not_found] for null. *)
