(* Users and groups. *)

open Unix__kernel

type passwd_entry = {
  pw_name : string;
  pw_passwd : string;
  pw_uid : int;
  pw_gid : int;
  pw_gecos : string;
  pw_dir : string;
  pw_shell : string;
}

type group_entry = { gr_name : string; gr_passwd : string; gr_gid : int; gr_mem : string array }

external c_getlogin : unit -> (address[@untagged]) = "getlogin" "getlogin" [@@noalloc]
external c_getpwnam : string -> (address[@untagged]) = "getpwnam" "getpwnam" [@@noalloc]
external c_getgrnam : string -> (address[@untagged]) = "getgrnam" "getgrnam" [@@noalloc]
external c_getpwuid : (int[@untagged]) -> (address[@untagged]) = "getpwuid" "getpwuid" [@@noalloc]
external c_getgrgid : (int[@untagged]) -> (address[@untagged]) = "getgrgid" "getgrgid" [@@noalloc]
external c_initgroups : string -> (int[@untagged]) -> (int32[@unboxed]) = "initgroups" "initgroups" [@@noalloc]

external getuid : unit -> int = "caml_unix_getuid" [@@noalloc]
external getgid : unit -> int = "caml_unix_getgid" [@@noalloc]
external geteuid : unit -> int = "caml_unix_geteuid" [@@noalloc]
external getegid : unit -> int = "caml_unix_getegid" [@@noalloc]

let setuid user = run "setuid" [| int user |]
let setgid group = run "setgid" [| int group |]

let getgroups () =
  let room = call "getgroups" [| int 0; int 0 |] in
  let data = zeroes (4 * room) in
  Array.init (call "getgroups" [| int room; buffer data |]) (fun index -> get_unsigned32 data (4 * index))

let setgroups groups = run "setgroups" [| int (Array.length groups); buffer (ints32 (Array.to_list groups)) |]

let initgroups user group =
  if c_initgroups (c_string ~error:EINVAL "initgroups" user) group < 0l then fail_with_errno "initgroups"

let getlogin () = exclusively (fun () -> match c_getlogin () with 0 -> fail "getlogin" ENOENT | name -> text_at name)

let user address =
  let data, text = entry address 48 in
  let pw_uid = get_unsigned32 data 16 and pw_gid = get_unsigned32 data 20 in
  { pw_name = text 0; pw_passwd = text 8; pw_uid; pw_gid; pw_gecos = text 24; pw_dir = text 32; pw_shell = text 40 }

let group address =
  let data, text = entry address 32 in
  { gr_name = text 0; gr_passwd = text 8; gr_gid = get_unsigned32 data 16; gr_mem = vector_at text_at (get64 data 24) }

let getpwnam name = exclusively (fun () -> user (c_getpwnam (key name)))
let getgrnam name = exclusively (fun () -> group (c_getgrnam (key name)))
let getpwuid id = exclusively (fun () -> user (c_getpwuid id))
let getgrgid id = exclusively (fun () -> group (c_getgrgid id))
