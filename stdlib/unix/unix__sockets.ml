(* Internet addresses and sockets. *)

open Unix__kernel
open Unix__files

(* Four or sixteen bytes, in network order. *)
type inet_addr = string
type socket_domain = PF_UNIX | PF_INET | PF_INET6
type socket_type = SOCK_STREAM | SOCK_DGRAM | SOCK_RAW | SOCK_SEQPACKET
type sockaddr = ADDR_UNIX of string | ADDR_INET of inet_addr * int

external inet_pton : (int[@untagged]) -> string -> bytes -> (int32[@unboxed]) = "inet_pton" "inet_pton" [@@noalloc]

external inet_ntop : (int[@untagged]) -> string -> bytes -> (int[@untagged]) -> (address[@untagged])
  = "inet_ntop" "inet_ntop"
[@@noalloc]

let family = function PF_UNIX -> 1 | PF_INET -> 2 | PF_INET6 -> 10
let domain_of_family = function 1 -> PF_UNIX | 10 -> PF_INET6 | _ -> PF_INET
let socket_kind = function SOCK_STREAM -> 1 | SOCK_DGRAM -> 2 | SOCK_RAW -> 3 | SOCK_SEQPACKET -> 5
let is_inet6_addr address = String.length address = 16
let domain_of_inet_addr address = if is_inet6_addr address then PF_INET6 else PF_INET
let domain_of_sockaddr = function ADDR_UNIX _ -> PF_UNIX | ADDR_INET (address, _) -> domain_of_inet_addr address

let inet_addr_of_string text =
  let parse (domain, size) =
    let data = zeroes size in
    if String.contains text '\000' || inet_pton (family domain) text data <> 1l then None
    else Some (Bytes.to_string data)
  in
  match List.find_map parse [ (PF_INET, 4); (PF_INET6, 16) ] with
  | Some address -> address
  | None -> failwith "inet_addr_of_string"

let string_of_inet_addr address =
  let text = zeroes 64 in
  ignore (inet_ntop (family (domain_of_inet_addr address)) address text 64);
  text_in text

let inet_addr_any = "\000\000\000\000"
let inet_addr_loopback = "\127\000\000\001"
let inet6_addr_any = String.make 16 '\000'
let inet6_addr_loopback = String.make 15 '\000' ^ "\001"

external c_encode : sockaddr -> bytes -> bytes -> (int[@untagged]) = "unused" "caml_unix_get_sockaddr"
external c_decode : bytes -> (int[@untagged]) -> (int[@untagged]) -> sockaddr = "unused" "caml_unix_alloc_sockaddr"

let encode address =
  let data = Bytes.create 128 and size = Bytes.create 4 in
  ignore (c_encode address data size);
  Bytes.sub data 0 (get32 size 0)

let decode data = c_decode data (Bytes.length data) (-1)
let with_size data = [| buffer data; int (Bytes.length data) |]

(* Runs a call that fills in an address and its size. *)
let receiving_address call =
  let data = zeroes 128 and size = ints32 [ 128 ] in
  let result = call (buffer data) (buffer size) in
  (result, decode (Bytes.sub data 0 (get32 size 0)))

let creation cloexec domain kind protocol =
  [| int (family domain); int (socket_kind kind lor cloexec_bit cloexec); int protocol |]

let socket ?cloexec domain kind protocol = call "socket" (creation cloexec domain kind protocol)

let socketpair ?cloexec domain kind protocol =
  let ends = zeroes 8 in
  run "socketpair" (Array.append (creation cloexec domain kind protocol) [| buffer ends |]);
  (get32 ends 0, get32 ends 4)

let accept ?cloexec fd =
  receiving_address (fun data size -> call ~via:"accept4" "accept" [| int fd; data; size; int (cloexec_bit cloexec) |])

let at_address name fd address = run name (Array.append [| int fd |] (with_size (encode address)))
let bind = at_address "bind"
let connect = at_address "connect"
let listen fd backlog = run "listen" [| int fd; int backlog |]
let address_of name fd = snd (receiving_address (fun data size -> run name [| int fd; data; size |]))
let getsockname = address_of "getsockname"
let getpeername = address_of "getpeername"

type shutdown_command = SHUTDOWN_RECEIVE | SHUTDOWN_SEND | SHUTDOWN_ALL

let shutdown fd how =
  run "shutdown" [| int fd; int (match how with SHUTDOWN_RECEIVE -> 0 | SHUTDOWN_SEND -> 1 | SHUTDOWN_ALL -> 2) |]

(* Messages *)

type msg_flag = MSG_OOB | MSG_DONTROUTE | MSG_PEEK

let message ~via name fd chunk options rest =
  let options = flags (function MSG_OOB -> 1 | MSG_PEEK -> 2 | MSG_DONTROUTE -> 4) options in
  call ~via name (Array.concat [ [| int fd |]; with_size chunk; [| int options |]; rest ])

let receive name fd data at count options sender =
  check_range name (Bytes.length data) at count;
  let chunk = Bytes.create (min count largest_single_transfer) in
  let received = message ~via:"recvfrom" name fd chunk options sender in
  Bytes.blit chunk 0 data at received;
  received

let transmit name fd data at count options receiver =
  check_range name (Bytes.length data) at count;
  message ~via:"sendto" name fd (Bytes.sub data at (min count largest_single_transfer)) options receiver

let recv fd data at count options = receive "recv" fd data at count options [| int 0; int 0 |]
let send fd data at count options = transmit "send" fd data at count options [| int 0; int 0 |]

let recvfrom fd data at count options =
  receiving_address (fun sender size -> receive "recvfrom" fd data at count options [| sender; size |])

let sendto fd data at count options receiver =
  transmit "sendto" fd data at count options (with_size (encode receiver))

let send_substring fd text = send fd (Bytes.unsafe_of_string text)
let sendto_substring fd text = sendto fd (Bytes.unsafe_of_string text)

(* Options, each a level and a number *)

type socket_bool_option =
  | SO_DEBUG | SO_BROADCAST | SO_REUSEADDR | SO_KEEPALIVE | SO_DONTROUTE | SO_OOBINLINE | SO_ACCEPTCONN | TCP_NODELAY
  | IPV6_ONLY | SO_REUSEPORT

type socket_int_option = SO_SNDBUF | SO_RCVBUF | SO_ERROR | SO_TYPE | SO_RCVLOWAT | SO_SNDLOWAT
type socket_optint_option = SO_LINGER
type socket_float_option = SO_RCVTIMEO | SO_SNDTIMEO

let bool_option = function
  | SO_DEBUG -> (1, 1)
  | SO_REUSEADDR -> (1, 2)
  | SO_DONTROUTE -> (1, 5)
  | SO_BROADCAST -> (1, 6)
  | SO_KEEPALIVE -> (1, 9)
  | SO_OOBINLINE -> (1, 10)
  | SO_REUSEPORT -> (1, 15)
  | SO_ACCEPTCONN -> (1, 30)
  | TCP_NODELAY -> (6, 1)
  | IPV6_ONLY -> (41, 26)

let int_option option =
  match option with
  | SO_TYPE -> (1, 3)
  | SO_ERROR -> (1, 4)
  | SO_SNDBUF -> (1, 7)
  | SO_RCVBUF -> (1, 8)
  | SO_RCVLOWAT -> (1, 18)
  | SO_SNDLOWAT -> (1, 19)

let optint_option SO_LINGER = (1, 13)
let float_option = function SO_RCVTIMEO -> (1, 20) | SO_SNDTIMEO -> (1, 21)

external set_socket_option :
  string -> (int[@untagged]) -> level:(int[@untagged]) -> (int[@untagged]) -> file_descr -> 'a -> unit
  = "unused" "caml_unix_setsockopt_aux"

(* The runtime converts a setting, given the number of its type. *)
let as_bool, as_int, as_optint, as_float, as_error = (0, 1, 2, 3, 4)
let get_option name kind fd (level, number) = socket_option name kind ~level number fd
let set_option name kind fd (level, number) setting = set_socket_option name kind ~level number fd setting
let getsockopt fd option : bool = get_option "getsockopt" as_bool fd (bool_option option)
let setsockopt fd option (on : bool) = set_option "setsockopt" as_bool fd (bool_option option) on
let getsockopt_int fd option : int = get_option "getsockopt_int" as_int fd (int_option option)
let setsockopt_int fd option (n : int) = set_option "setsockopt_int" as_int fd (int_option option) n
let getsockopt_optint fd option : int option = get_option "getsockopt_optint" as_optint fd (optint_option option)
let setsockopt_optint fd option (n : int option) = set_option "setsockopt_optint" as_optint fd (optint_option option) n
let getsockopt_float fd option : float = get_option "getsockopt_float" as_float fd (float_option option)
let setsockopt_float fd option (x : float) = set_option "setsockopt_float" as_float fd (float_option option) x
let getsockopt_error fd : error option = get_option "getsockopt_error" as_error fd (int_option SO_ERROR)

(* Connections as channels *)

let open_connection address =
  let fd = socket ~cloexec:true (domain_of_sockaddr address) SOCK_STREAM 0 in
  match connect fd address with
  | () -> (in_channel_of_descr fd, out_channel_of_descr fd)
  | exception error ->
      close fd;
      raise error

let shutdown_connection channel = shutdown (descr_of_in_channel channel) SHUTDOWN_SEND

(* Each client is served by a grandchild, which nobody has to wait for. *)
let establish_server serve address =
  let open Unix__processes in
  let listener = socket ~cloexec:true (domain_of_sockaddr address) SOCK_STREAM 0 in
  setsockopt listener SO_REUSEADDR true;
  bind listener address;
  listen listener 5;
  while true do
    match accept ~cloexec:true listener with
    | exception Unix_error (EINTR, _, _) -> ()
    | client, _ -> (
        match fork () with
        | 0 ->
            if fork () <> 0 then _exit 0;
            close listener;
            serve (in_channel_of_descr client) (out_channel_of_descr client);
            exit 0
        | child ->
            close client;
            ignore (reap child))
  done
