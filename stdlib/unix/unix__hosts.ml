(* The databases of hosts, protocols and services. *)

open Unix__kernel
open Unix__sockets

type host_entry = {
  h_name : string;
  h_aliases : string array;
  h_addrtype : socket_domain;
  h_addr_list : inet_addr array;
}

type protocol_entry = { p_name : string; p_aliases : string array; p_proto : int }
type service_entry = { s_name : string; s_aliases : string array; s_port : int; s_proto : string }

external c_getprotobyname : string -> (address[@untagged]) = "getprotobyname" "getprotobyname" [@@noalloc]
external c_getprotobynumber : (int[@untagged]) -> (address[@untagged])
  = "getprotobynumber" "getprotobynumber"
[@@noalloc]

external c_getservbyname : string -> string -> (address[@untagged]) = "getservbyname" "getservbyname" [@@noalloc]
external c_getservbyport : (int[@untagged]) -> string -> (address[@untagged])
  = "getservbyport" "getservbyport"
[@@noalloc]

external swap16 : int -> int = "%bswap16"

let gethostname () =
  let name = zeroes 256 in
  run "gethostname" [| buffer name; int 255 |];
  text_in name

let aliases data = vector_at text_at (get64 data 8)

let host address =
  let data, text = entry address 32 in
  let h_addr_list = vector_at (fun address -> Bytes.to_string (peek address (get32 data 20))) (get64 data 24) in
  { h_name = text 0; h_aliases = aliases data; h_addrtype = domain_of_family (get32 data 16); h_addr_list }

let protocol address =
  let data, text = entry address 20 in
  { p_name = text 0; p_aliases = aliases data; p_proto = get32 data 16 }

let service address =
  let data, text = entry address 32 in
  { s_name = text 0; s_aliases = aliases data; s_port = Bytes.get_uint16_be data 16; s_proto = text 24 }

(* The C library answers each of these in one buffer for all threads. *)
let find_host by arguments = exclusively (fun () -> host (max 0 (libc by arguments)))
let text s = buffer (Bytes.of_string s)
let gethostbyname name = find_host "gethostbyname" [| text (key name) |]

let gethostbyaddr address =
  find_host "gethostbyaddr" [| text address; int (String.length address); int (family (domain_of_inet_addr address)) |]

let getprotobyname name = exclusively (fun () -> protocol (c_getprotobyname (key name)))
let getprotobynumber number = exclusively (fun () -> protocol (c_getprotobynumber number))
let getservbyname name protocol = exclusively (fun () -> service (c_getservbyname (key name) (key protocol)))
let getservbyport port protocol = exclusively (fun () -> service (c_getservbyport (swap16 port) (key protocol)))

type addr_info = {
  ai_family : socket_domain;
  ai_socktype : socket_type;
  ai_protocol : int;
  ai_addr : sockaddr;
  ai_canonname : string;
}

type getaddrinfo_option =
  | AI_FAMILY of socket_domain
  | AI_SOCKTYPE of socket_type
  | AI_PROTOCOL of int
  | AI_NUMERICHOST
  | AI_CANONNAME
  | AI_PASSIVE

external c_freeaddrinfo : (address[@untagged]) -> (int32[@unboxed]) = "freeaddrinfo" "freeaddrinfo" [@@noalloc]

let getaddrinfo node service options =
  let hints = zeroes 48 in
  let add_flag bit = set32 hints 0 (get32 hints 0 lor bit) in
  let add = function
    | AI_PASSIVE -> add_flag 1
    | AI_CANONNAME -> add_flag 2
    | AI_NUMERICHOST -> add_flag 4
    | AI_FAMILY domain -> set32 hints 4 (family domain)
    | AI_SOCKTYPE kind -> set32 hints 8 (socket_kind kind)
    | AI_PROTOCOL number -> set32 hints 12 number
  in
  let rec answers address =
    if address = 0 then []
    else
      let data, text = entry address 48 in
      let is_kind kind = socket_kind kind = get32 data 8 in
      let ai_socktype =
        Option.value (List.find_opt is_kind [ SOCK_DGRAM; SOCK_RAW; SOCK_SEQPACKET ]) ~default:SOCK_STREAM
      in
      let ai_addr = decode (peek (get64 data 24) (get32 data 16)) and ai_protocol = get32 data 12 in
      { ai_family = domain_of_family (get32 data 4); ai_socktype; ai_protocol; ai_addr; ai_canonname = text 32 }
      :: answers (get64 data 40)
  in
  List.iter add options;
  let optional s = if s = "" then int 0 else text s and answer = zeroes 8 in
  let ask () = libc "getaddrinfo" [| optional node; optional service; buffer hints; buffer answer |] in
  let first = if String.contains (node ^ service) '\000' || ask () <> 0 then 0 else get64 answer 0 in
  let found = answers first in
  ignore (c_freeaddrinfo first);
  found

type name_info = { ni_hostname : string; ni_service : string }
type getnameinfo_option = NI_NOFQDN | NI_NUMERICHOST | NI_NAMEREQD | NI_NUMERICSERV | NI_DGRAM

let getnameinfo address options =
  let bits = function NI_NUMERICHOST -> 1 | NI_NUMERICSERV -> 2 | NI_NOFQDN -> 4 | NI_NAMEREQD -> 8 | NI_DGRAM -> 16 in
  let data = encode address and room = 1025 in
  let host = zeroes room and service = zeroes room in
  let arguments = Array.concat [ with_size data; with_size host; with_size service; [| int (flags bits options) |] ] in
  if libc "getnameinfo" arguments <> 0 then raise Not_found;
  { ni_hostname = text_in host; ni_service = text_in service }
