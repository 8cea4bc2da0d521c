(* Files, descriptors and folders. *)

open Unix__kernel

type file_descr = int
type file_perm = int

type open_flag =
  | O_RDONLY | O_WRONLY | O_RDWR | O_NONBLOCK | O_APPEND | O_CREAT | O_TRUNC | O_EXCL | O_NOCTTY | O_DSYNC | O_SYNC
  | O_RSYNC | O_SHARE_DELETE | O_CLOEXEC | O_KEEPEXEC

let stdin = 0
let stdout = 1
let stderr = 2

let open_bits = function
  | O_RDONLY | O_SHARE_DELETE | O_KEEPEXEC -> 0
  | O_WRONLY -> 1
  | O_RDWR -> 2
  | O_CREAT -> 0o100
  | O_EXCL -> 0o200
  | O_NOCTTY -> 0o400
  | O_TRUNC -> 0o1000
  | O_APPEND -> 0o2000
  | O_NONBLOCK -> 0o4000
  | O_DSYNC -> 0o10000
  | O_SYNC | O_RSYNC -> 0o4010000
  | O_CLOEXEC -> 0o2000000

external closes_on_exec : bool option -> (int32[@unboxed]) = "unused" "caml_unix_cloexec_p" [@@noalloc]

let cloexec_bit cloexec = if closes_on_exec cloexec <> 0l then open_bits O_CLOEXEC else 0
let on_path name file rest = run ~on:file name (Array.append [| path name file |] rest)
let openfile file how perm = call ~on:file "open" [| path "open" file; int (flags open_bits how); int perm |]
let close fd = run "close" [| int fd |]
let fsync fd = run "fsync" [| int fd |]

(* Reading and writing *)

external transfer : writes:bool -> file_descr -> Obj.t -> int -> int -> int = "caml_unix_transfer"

let check_range name size at count = if at < 0 || count < 0 || at > size - count then invalid_arg ("Unix." ^ name)
let largest_single_transfer = 65536

let once name ~writes size fd data at count =
  check_range name size at count;
  checked name (transfer ~writes fd (Obj.repr data) at count)

let write_all name size fd data at count =
  check_range name size at count;
  let rec from written =
    if written = count then written
    else
      match checked name (transfer ~writes:true fd (Obj.repr data) (at + written) (count - written)) with
      | more -> from (written + more)
      | exception Unix_error ((EAGAIN | EWOULDBLOCK), _, _) when written > 0 -> written
  in
  from 0

let read fd data at count = once "read" ~writes:false (Bytes.length data) fd data at count

let single_write fd data at count =
  check_range "single_write" (Bytes.length data) at count;
  if count = 0 then 0 else once "single_write" ~writes:true (Bytes.length data) fd data at count

let write fd data at count = write_all "write" (Bytes.length data) fd data at count
let write_substring fd text at count = write fd (Bytes.unsafe_of_string text) at count
let single_write_substring fd text at count = single_write fd (Bytes.unsafe_of_string text) at count

external dimension : ('a, 'b, 'c) Bigarray.Array1.t -> int = "%caml_ba_dim_1"

let read_bigarray fd data at count = once "read_bigarray" ~writes:false (dimension data) fd data at count
let single_write_bigarray fd data at count = once "single_write_bigarray" ~writes:true (dimension data) fd data at count
let write_bigarray fd data at count = write_all "write_bigarray" (dimension data) fd data at count

external open_in_channel : file_descr -> in_channel = "caml_ml_open_descriptor_in"
external open_out_channel : file_descr -> out_channel = "caml_ml_open_descriptor_out"
external descr_of_in_channel : in_channel -> file_descr = "caml_channel_descriptor"
external descr_of_out_channel : out_channel -> file_descr = "caml_channel_descriptor"

type seek_command = SEEK_SET | SEEK_CUR | SEEK_END

let lseek fd offset whence =
  call "lseek" [| int fd; int offset; int (match whence with SEEK_SET -> 0 | SEEK_CUR -> 1 | SEEK_END -> 2) |]

let truncate file size = on_path "truncate" file [| int size |]
let ftruncate fd size = run "ftruncate" [| int fd; int size |]

(* Status *)

type file_kind = S_REG | S_DIR | S_CHR | S_BLK | S_LNK | S_FIFO | S_SOCK

type stats = {
  st_dev : int;
  st_ino : int;
  st_kind : file_kind;
  st_perm : file_perm;
  st_nlink : int;
  st_uid : int;
  st_gid : int;
  st_rdev : int;
  st_size : int;
  st_atime : float;
  st_mtime : float;
  st_ctime : float;
}

(* The fields between the inode and the size lie in one of two orders, by the processor. *)
external has_generic_stat : unit -> bool = "caml_unix_has_generic_stat" [@@noalloc]
external page_size : unit -> int = "caml_unix_page_size" [@@noalloc]

let status fill =
  let data = zeroes 144 in
  fill (buffer data);
  let mode_at, st_nlink, owners_at, device_at =
    if has_generic_stat () then (16, get_unsigned32 data 20, 24, 32) else (24, get64 data 16, 28, 40)
  in
  let mode = get32 data mode_at and time = get_seconds ~per_second:1_000_000_000 data in
  let st_kind =
    match mode lsr 12 with 1 -> S_FIFO | 2 -> S_CHR | 4 -> S_DIR | 6 -> S_BLK | 10 -> S_LNK | 12 -> S_SOCK | _ -> S_REG
  in
  {
    st_dev = get64 data 0;
    st_ino = get64 data 8;
    st_kind;
    st_perm = mode land 0o7777;
    st_nlink;
    st_uid = get_unsigned32 data owners_at;
    st_gid = get_unsigned32 data (owners_at + 4);
    st_rdev = get64 data device_at;
    st_size = get64 data 48;
    st_atime = time 72;
    st_mtime = time 88;
    st_ctime = time 104;
  }

let stat file = status (fun data -> on_path "stat" file [| data |])
let lstat file = status (fun data -> on_path "lstat" file [| data |])
let fstat fd = status (fun data -> run "fstat" [| int fd; data |])

external socket_option :
  string -> (int[@untagged]) -> level:(int[@untagged]) -> (int[@untagged]) -> file_descr -> 'a
  = "unused" "caml_unix_getsockopt_aux"

(* Only a stream of bytes makes a channel, and so a socket must be of the type SOCK_STREAM. *)
let stream name fd =
  match (status (fun data -> run ~via:"fstat" name [| int fd; data |])).st_kind with
  | S_REG | S_CHR | S_FIFO -> fd
  | S_SOCK when socket_option name 1 ~level:1 3 fd = 1 -> fd
  | S_SOCK | S_DIR | S_BLK | S_LNK -> fail name EINVAL

let in_channel_of_descr fd = open_in_channel (stream "in_channel_of_descr" fd)
let out_channel_of_descr fd = open_out_channel (stream "out_channel_of_descr" fd)

module LargeFile = struct
  type small = stats

  type stats = {
    st_dev : int;
    st_ino : int;
    st_kind : file_kind;
    st_perm : file_perm;
    st_nlink : int;
    st_uid : int;
    st_gid : int;
    st_rdev : int;
    st_size : int64;
    st_atime : float;
    st_mtime : float;
    st_ctime : float;
  }

  let widen (small : small) =
    let ({ st_dev; st_ino; st_kind; st_perm; st_nlink; st_uid; st_gid; st_rdev; _ } : small) = small in
    let st_size = Int64.of_int small.st_size and ({ st_atime; st_mtime; st_ctime; _ } : small) = small in
    { st_dev; st_ino; st_kind; st_perm; st_nlink; st_uid; st_gid; st_rdev; st_size; st_atime; st_mtime; st_ctime }

  let lseek fd offset whence = Int64.of_int (lseek fd (Int64.to_int offset) whence)
  let truncate file size = truncate file (Int64.to_int size)
  let ftruncate fd size = ftruncate fd (Int64.to_int size)
  let stat file = widen (stat file)
  let lstat file = widen (lstat file)
  let fstat fd = widen (fstat fd)
end

external of_mapping : int -> int array -> address -> ('a, 'b, 'c) Bigarray.Genarray.t = "caml_ba_of_mapping"

let map_file (type c) fd ?(pos = 0L) kind (layout : c Bigarray.layout) shared dimensions =
  let dimensions = Array.copy dimensions and pos = Int64.to_int pos and rank = Array.length dimensions in
  if rank < 1 || rank > 16 then invalid_arg "Unix.map_file: bad number of dimensions";
  let major = match layout with C_layout -> 0 | Fortran_layout -> rank - 1 in
  if Array.exists Fun.id (Array.mapi (fun index n -> n < if index = major then -1 else 0) dimensions) then
    invalid_arg "Unix.map_file: negative dimension";
  let size () = abs (Array.fold_left ( * ) (Bigarray.kind_size_in_bytes kind) dimensions) in
  let available = (status (fun data -> run ~via:"fstat" "map_file" [| int fd; data |])).st_size - pos in
  if dimensions.(major) < 0 then (
    if available < 0 then failwith "Unix.map_file: file position exceeds file size";
    if size () = 0 || available mod size () <> 0 then
      failwith "Unix.map_file: file size doesn't match array dimensions";
    dimensions.(major) <- available / size ())
  else if available < size () then run ~via:"ftruncate" "map_file" [| int fd; int (pos + size ()) |];
  let slack = pos mod page_size () and read_write = 3 and sharing = if shared then 1 else 2 in
  let length = size () + slack in
  if size () = 0 then Bigarray.Genarray.create kind layout dimensions
  else
    let address = call ~via:"mmap" "map_file" (Array.map int [| 0; length; read_write; sharing; fd; pos - slack |]) in
    of_mapping (Obj.magic kind lor (Obj.magic layout lsl 8)) dimensions (address + slack)

(* Names and permissions *)

let unlink file = on_path "unlink" file [||]
let rename file target = on_path "rename" file [| path "rename" target |]

let link ?follow file target =
  let here = int (-100) and follow = if follow = Some true then 0x400 else 0 in
  run ~on:target ~via:"linkat" "link" [| here; path "link" file; here; path "link" target; int follow |]

let symlink ?to_dir:_ file target = run ~on:target "symlink" [| path "symlink" file; path "symlink" target |]
let has_symlink () = true
let longest_path = 4096

let readlink file =
  let data = zeroes longest_path in
  Bytes.sub_string data 0 (call ~on:file "readlink" [| path "readlink" file; buffer data; int longest_path |])

let realpath file =
  let data = zeroes longest_path in
  on_path "realpath" file [| buffer data |];
  text_in data

type access_permission = R_OK | W_OK | X_OK | F_OK

let access file wanted =
  on_path "access" file [| int (flags (function R_OK -> 4 | W_OK -> 2 | X_OK -> 1 | F_OK -> 0) wanted) |]

let chmod file perm = on_path "chmod" file [| int perm |]
let fchmod fd perm = run "fchmod" [| int fd; int perm |]
let chown file user group = on_path "chown" file [| int user; int group |]
let fchown fd user group = run "fchown" [| int fd; int user; int group |]
let umask mask = call "umask" [| int mask |]
let mkfifo file perm = on_path "mkfifo" file [| int perm |]

let utimes file accessed modified =
  let times = if accessed = 0. && modified = 0. then int 0 else buffer (ints64 (timeval accessed @ timeval modified)) in
  on_path "utimes" file [| times |]

(* Descriptors *)

let control name fd command argument = call ~via:"fcntl" name [| int fd; int command; argument |]
let dup ?cloexec fd = control "dup" fd (if cloexec_bit cloexec <> 0 then 1030 else 0) (int 0)

let change_flags name ~get fd change =
  ignore (control name fd (get + 1) (int (change (control name fd get (int 0)))))

let set_nonblock fd = change_flags "set_nonblock" ~get:3 fd (( lor ) (open_bits O_NONBLOCK))
let clear_nonblock fd = change_flags "clear_nonblock" ~get:3 fd (( land ) (lnot (open_bits O_NONBLOCK)))
let set_close_on_exec fd = change_flags "set_close_on_exec" ~get:1 fd (( lor ) 1)
let clear_close_on_exec fd = change_flags "clear_close_on_exec" ~get:1 fd (( land ) (lnot 1))

let dup2 ?cloexec fd target =
  if fd <> target then run ~via:"dup3" "dup2" [| int fd; int target; int (cloexec_bit cloexec) |]
  else Option.iter (fun closes -> if closes then set_close_on_exec fd else clear_close_on_exec fd) cloexec

let pipe ?cloexec () =
  let ends = zeroes 8 in
  run ~via:"pipe2" "pipe" [| buffer ends; int (cloexec_bit cloexec) |];
  (get32 ends 0, get32 ends 4)

let select reading writing failing timeout =
  let set fds =
    let bits = zeroes 128 in
    let add fd =
      if fd < 0 || fd >= 1024 then fail "select" EINVAL;
      Bytes.set_uint8 bits (fd / 8) (Bytes.get_uint8 bits (fd / 8) lor (1 lsl (fd mod 8)))
    in
    List.iter add fds;
    let member fd = Bytes.get_uint8 bits (fd / 8) land (1 lsl (fd mod 8)) <> 0 in
    (buffer bits, fun () -> List.rev (List.filter member fds))
  in
  let r, readable = set reading and w, writable = set writing and e, failed = set failing in
  let count = 1 + List.fold_left max (-1) (reading @ writing @ failing) in
  run "select" [| int count; r; w; e; (if timeout < 0. then int 0 else buffer (ints64 (timeval timeout))) |];
  (readable (), writable (), failed ())

type lock_command = F_ULOCK | F_LOCK | F_TLOCK | F_TEST | F_RLOCK | F_TRLOCK

let lockf fd command size =
  let shared, exclusive, unlocked = (0, 1, 2) and test, try_set, wait_set = (5, 6, 7) and from_current = 1 lsl 16 in
  let kind, action =
    match command with
    | F_ULOCK -> (unlocked, try_set)
    | F_LOCK -> (exclusive, wait_set)
    | F_TLOCK -> (exclusive, try_set)
    | F_TEST -> (exclusive, test)
    | F_RLOCK -> (shared, wait_set)
    | F_TRLOCK -> (shared, try_set)
  in
  let lock = ints64 [ kind lor from_current; min size 0; abs size; 0 ] in
  ignore (control "lockf" fd action (buffer lock));
  if command = F_TEST && Bytes.get_uint16_le lock 0 <> unlocked then fail "lockf" EACCES

(* Folders *)

let mkdir folder perm = on_path "mkdir" folder [| int perm |]
let rmdir folder = on_path "rmdir" folder [||]
let chdir folder = on_path "chdir" folder [||]
let chroot folder = on_path "chroot" folder [||]

let getcwd () =
  let data = zeroes longest_path in
  run "getcwd" [| buffer data; int longest_path |];
  text_in data

(* An abstract block that holds the C library's stream, or a null once it is closed. C stubs make and read these too. *)
type dir_handle = Obj.t

let opendir folder =
  let stream = call ~on:folder "opendir" [| path "opendir" folder |] and dir = Obj.new_block Obj.abstract_tag 1 in
  Obj.set_raw_field dir 0 (Nativeint.of_int stream);
  dir

let stream_of name dir = match Obj.raw_field dir 0 with 0n -> fail name EBADF | stream -> int (Nativeint.to_int stream)

let readdir dir =
  let entry = libc "readdir" [| stream_of "readdir" dir |] and name_offset = 19 in
  if entry < 0 then raise End_of_file else text_at (entry + name_offset)

let rewinddir dir = run "rewinddir" [| stream_of "rewinddir" dir |]

let closedir dir =
  let stream = stream_of "closedir" dir in
  Obj.set_raw_field dir 0 0n;
  ignore (libc "closedir" [| stream |])
