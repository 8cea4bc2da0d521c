(* Calls of the C library, and its data. A string is passed as a pointer to its bytes, which end
   in a zero, so the structures that calls read and fill are byte sequences. *)

type error =
  | E2BIG | EACCES | EAGAIN | EBADF | EBUSY | ECHILD | EDEADLK | EDOM | EEXIST | EFAULT | EFBIG | EINTR | EINVAL | EIO
  | EISDIR | EMFILE | EMLINK | ENAMETOOLONG | ENFILE | ENODEV | ENOENT | ENOEXEC | ENOLCK | ENOMEM | ENOSPC | ENOSYS
  | ENOTDIR | ENOTEMPTY | ENOTTY | ENXIO | EPERM | EPIPE | ERANGE | EROFS | ESPIPE | ESRCH | EXDEV | EWOULDBLOCK
  | EINPROGRESS | EALREADY | ENOTSOCK | EDESTADDRREQ | EMSGSIZE | EPROTOTYPE | ENOPROTOOPT | EPROTONOSUPPORT
  | ESOCKTNOSUPPORT | EOPNOTSUPP | EPFNOSUPPORT | EAFNOSUPPORT | EADDRINUSE | EADDRNOTAVAIL | ENETDOWN | ENETUNREACH
  | ENETRESET | ECONNABORTED | ECONNRESET | ENOBUFS | EISCONN | ENOTCONN | ESHUTDOWN | ETOOMANYREFS | ETIMEDOUT
  | ECONNREFUSED | EHOSTDOWN | EHOSTUNREACH | ELOOP | EOVERFLOW | EUNKNOWNERR of int

exception Unix_error of error * string * string

(* Programs and C stubs know the exception by its public name. *)
let () =
  let name = "Unix.Unix_error" and constructor = Obj.repr [%extension_constructor Unix_error] in
  Obj.set_field constructor 0 (Obj.repr name);
  Callback.register name constructor

(* In the order of the constructors. *)
let names =
  [|
    "E2BIG"; "EACCES"; "EAGAIN"; "EBADF"; "EBUSY"; "ECHILD"; "EDEADLK"; "EDOM"; "EEXIST"; "EFAULT"; "EFBIG"; "EINTR";
    "EINVAL"; "EIO"; "EISDIR"; "EMFILE"; "EMLINK"; "ENAMETOOLONG"; "ENFILE"; "ENODEV"; "ENOENT"; "ENOEXEC"; "ENOLCK";
    "ENOMEM"; "ENOSPC"; "ENOSYS"; "ENOTDIR"; "ENOTEMPTY"; "ENOTTY"; "ENXIO"; "EPERM"; "EPIPE"; "ERANGE"; "EROFS";
    "ESPIPE"; "ESRCH"; "EXDEV"; "EWOULDBLOCK"; "EINPROGRESS"; "EALREADY"; "ENOTSOCK"; "EDESTADDRREQ"; "EMSGSIZE";
    "EPROTOTYPE"; "ENOPROTOOPT"; "EPROTONOSUPPORT"; "ESOCKTNOSUPPORT"; "EOPNOTSUPP"; "EPFNOSUPPORT"; "EAFNOSUPPORT";
    "EADDRINUSE"; "EADDRNOTAVAIL"; "ENETDOWN"; "ENETUNREACH"; "ENETRESET"; "ECONNABORTED"; "ECONNRESET"; "ENOBUFS";
    "EISCONN"; "ENOTCONN"; "ESHUTDOWN"; "ETOOMANYREFS"; "ETIMEDOUT"; "ECONNREFUSED"; "EHOSTDOWN"; "EHOSTUNREACH";
    "ELOOP"; "EOVERFLOW";
  |]

external error_of_code : (int[@untagged]) -> error = "unused" "caml_unix_error_of_code"
external c_code_of_error : error -> (int32[@unboxed]) = "unused" "caml_unix_code_of_unix_error" [@@noalloc]

let code_of_error error = Int32.to_int (c_code_of_error error)

let () =
  let name = function
    | EUNKNOWNERR code -> "EUNKNOWNERR " ^ string_of_int code
    | error -> names.(Obj.magic error)
  in
  let quoted text = "\"" ^ String.escaped text ^ "\"" in
  Printexc.register_printer (function
    | Unix_error (error, call, argument) ->
        Some ("Unix.Unix_error(Unix." ^ String.concat ", " [ name error; quoted call; quoted argument ] ^ ")")
    | _ -> None)

type word = Obj.t

external int : int -> word = "%identity"
external buffer : bytes -> word = "%identity"
external libc : string -> word array -> int = "caml_unix_call"
external errno : unit -> int = "caml_unix_errno" [@@noalloc]

let fail ?(on = "") call error = raise (Unix_error (error, call, on))
let checked ?on call result = if result < 0 && result > -4096 then fail ?on call (error_of_code (-result)) else result
let call ?on ?via name arguments = checked ?on name (libc (Option.value via ~default:name) arguments)
let run ?on ?via name arguments = ignore (call ?on ?via name arguments)
let shared_state = Mutex.create ()
let exclusively work = Mutex.protect shared_state work
let fail_with_errno ?on call = fail ?on call (error_of_code (errno ()))
let c_string ?(error = ENOENT) call text = if String.contains text '\000' then fail ~on:text call error else text
let path call text = Obj.repr (c_string call text)
let flags bits list = List.fold_left (fun set flag -> set lor bits flag) 0 list
let zeroes size = Bytes.make size '\000'
let get32 data at = Int32.to_int (Bytes.get_int32_le data at)
let get_unsigned32 data at = get32 data at land 0xffff_ffff
let get64 data at = Int64.to_int (Bytes.get_int64_le data at)
let set32 data at n = Bytes.set_int32_le data at (Int32.of_int n)
let set64 data at n = Bytes.set_int64_le data at (Int64.of_int n)

let packed size set values =
  let data = zeroes (size * List.length values) in
  List.iteri (fun index value -> set data (size * index) value) values;
  data

let ints32 = packed 4 set32
let ints64 = packed 8 set64

let split_seconds ~per_second seconds =
  let whole = Float.floor seconds in
  [ int_of_float whole; min (per_second - 1) (int_of_float (Float.round ((seconds -. whole) *. float per_second))) ]

let get_seconds ~per_second data at = float (get64 data at) +. (float (get64 data (at + 8)) /. float per_second)
let timeval = split_seconds ~per_second:1_000_000
let get_timeval = get_seconds ~per_second:1_000_000

let text_in ?(from = 0) data =
  let stop = Option.value (Bytes.index_from_opt data from '\000') ~default:(Bytes.length data) in
  Bytes.sub_string data from (stop - from)

type address = int

external peek : address -> int -> bytes = "caml_unix_peek"
external length_at : (address[@untagged]) -> (int[@untagged]) = "strlen" "strlen" [@@noalloc]

let text_at address = if address = 0 then "" else Bytes.unsafe_to_string (peek address (length_at address))

let vector_at element address =
  let rec from address found =
    match get64 (peek address 8) 0 with 0 -> List.rev found | item -> from (address + 8) (element item :: found)
  in
  Array.of_list (from address [])

let key name = if String.contains name '\000' then raise Not_found else name

let entry address size =
  if address = 0 then raise Not_found;
  let data = peek address size in
  (data, fun at -> text_at (get64 data at))
