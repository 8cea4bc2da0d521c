(** [Unix], with labels on the arguments. *)

include module type of struct
    include Unix
  end
  with module LargeFile := Unix.LargeFile

val execv : prog:string -> args:string array -> 'a
(** See [Unix.execv]. *)

val execve : prog:string -> args:string array -> env:string array -> 'a
(** See [Unix.execve]. *)

val execvp : prog:string -> args:string array -> 'a
(** See [Unix.execvp]. *)

val execvpe : prog:string -> args:string array -> env:string array -> 'a
(** See [Unix.execvpe]. *)

val waitpid : mode:wait_flag list -> int -> int * process_status
(** See [Unix.waitpid]. *)

val openfile : string -> mode:open_flag list -> perm:file_perm -> file_descr
(** See [Unix.openfile]. *)

val read : file_descr -> buf:bytes -> pos:int -> len:int -> int
(** See [Unix.read]. *)

val read_bigarray : file_descr -> buf:('a, Bigarray.int8_unsigned_elt, Bigarray.c_layout) Bigarray.Array1.t ->
  pos:int -> len:int -> int
(** See [Unix.read_bigarray]. *)

val write : file_descr -> buf:bytes -> pos:int -> len:int -> int
(** See [Unix.write]. *)

val write_bigarray : file_descr -> buf:('a, Bigarray.int8_unsigned_elt, Bigarray.c_layout) Bigarray.Array1.t ->
  pos:int -> len:int -> int
(** See [Unix.write_bigarray]. *)

val single_write : file_descr -> buf:bytes -> pos:int -> len:int -> int
(** See [Unix.single_write]. *)

val write_substring : file_descr -> buf:string -> pos:int -> len:int -> int
(** See [Unix.write_substring]. *)

val single_write_substring : file_descr -> buf:string -> pos:int -> len:int -> int
(** See [Unix.single_write_substring]. *)

val single_write_bigarray : file_descr -> buf:('a, Bigarray.int8_unsigned_elt, Bigarray.c_layout) Bigarray.Array1.t ->
  pos:int -> len:int -> int
(** See [Unix.single_write_bigarray]. *)

val lseek : file_descr -> int -> mode:seek_command -> int
(** See [Unix.lseek]. *)

val truncate : string -> len:int -> unit
(** See [Unix.truncate]. *)

val ftruncate : file_descr -> len:int -> unit
(** See [Unix.ftruncate]. *)

val map_file : file_descr -> ?pos:int64 -> kind:('a, 'b) Bigarray.kind -> layout:'c Bigarray.layout -> shared:bool ->
  dims:int array -> ('a, 'b, 'c) Bigarray.Genarray.t
(** See [Unix.map_file]. *)

val rename : src:string -> dst:string -> unit
(** See [Unix.rename]. *)

val link : ?follow:bool -> src:string -> dst:string -> unit
(** See [Unix.link]. *)

val chmod : string -> perm:file_perm -> unit
(** See [Unix.chmod]. *)

val fchmod : file_descr -> perm:file_perm -> unit
(** See [Unix.fchmod]. *)

val chown : string -> uid:int -> gid:int -> unit
(** See [Unix.chown]. *)

val fchown : file_descr -> uid:int -> gid:int -> unit
(** See [Unix.fchown]. *)

val access : string -> perm:access_permission list -> unit
(** See [Unix.access]. *)

val dup2 : ?cloexec:bool -> src:file_descr -> dst:file_descr -> unit
(** See [Unix.dup2]. *)

val mkdir : string -> perm:file_perm -> unit
(** See [Unix.mkdir]. *)

val mkfifo : string -> perm:file_perm -> unit
(** See [Unix.mkfifo]. *)

val create_process : prog:string -> args:string array -> stdin:file_descr -> stdout:file_descr -> stderr:file_descr ->
  int
(** See [Unix.create_process]. *)

val create_process_env : prog:string -> args:string array -> env:string array -> stdin:file_descr ->
  stdout:file_descr -> stderr:file_descr -> int
(** See [Unix.create_process_env]. *)

val open_process_full : string -> env:string array -> in_channel * out_channel * in_channel
(** See [Unix.open_process_full]. *)

val symlink : ?to_dir:bool -> src:string -> dst:string -> unit
(** See [Unix.symlink]. *)

val select : read:file_descr list -> write:file_descr list -> except:file_descr list -> timeout:float -> file_descr list
  * file_descr list * file_descr list
(** See [Unix.select]. *)

val lockf : file_descr -> mode:lock_command -> len:int -> unit
(** See [Unix.lockf]. *)

val kill : pid:int -> signal:int -> unit
(** See [Unix.kill]. *)

val sigprocmask : mode:sigprocmask_command -> int list -> int list
(** See [Unix.sigprocmask]. *)

val utimes : string -> access:float -> modif:float -> unit
(** See [Unix.utimes]. *)

val socket : ?cloexec:bool -> domain:socket_domain -> kind:socket_type -> protocol:int -> file_descr
(** See [Unix.socket]. *)

val socketpair : ?cloexec:bool -> domain:socket_domain -> kind:socket_type -> protocol:int -> file_descr * file_descr
(** See [Unix.socketpair]. *)

val bind : file_descr -> addr:sockaddr -> unit
(** See [Unix.bind]. *)

val connect : file_descr -> addr:sockaddr -> unit
(** See [Unix.connect]. *)

val listen : file_descr -> max:int -> unit
(** See [Unix.listen]. *)

val shutdown : file_descr -> mode:shutdown_command -> unit
(** See [Unix.shutdown]. *)

val recv : file_descr -> buf:bytes -> pos:int -> len:int -> mode:msg_flag list -> int
(** See [Unix.recv]. *)

val recvfrom : file_descr -> buf:bytes -> pos:int -> len:int -> mode:msg_flag list -> int * sockaddr
(** See [Unix.recvfrom]. *)

val send : file_descr -> buf:bytes -> pos:int -> len:int -> mode:msg_flag list -> int
(** See [Unix.send]. *)

val send_substring : file_descr -> buf:string -> pos:int -> len:int -> mode:msg_flag list -> int
(** See [Unix.send_substring]. *)

val sendto : file_descr -> buf:bytes -> pos:int -> len:int -> mode:msg_flag list -> addr:sockaddr -> int
(** See [Unix.sendto]. *)

val sendto_substring : file_descr -> buf:string -> pos:int -> len:int -> mode:msg_flag list -> sockaddr -> int
(** See [Unix.sendto_substring]. *)

val establish_server : (in_channel -> out_channel -> unit) -> addr:sockaddr -> unit
(** See [Unix.establish_server]. *)

val getservbyname : string -> protocol:string -> service_entry
(** See [Unix.getservbyname]. *)

val getservbyport : int -> protocol:string -> service_entry
(** See [Unix.getservbyport]. *)

val tcsetattr : file_descr -> mode:setattr_when -> terminal_io -> unit
(** See [Unix.tcsetattr]. *)

val tcsendbreak : file_descr -> duration:int -> unit
(** See [Unix.tcsendbreak]. *)

val tcflush : file_descr -> mode:flush_queue -> unit
(** See [Unix.tcflush]. *)

val tcflow : file_descr -> mode:flow_action -> unit
(** See [Unix.tcflow]. *)

(** [Unix.LargeFile], with labels. *)
module LargeFile : sig
  include module type of struct
    include Unix.LargeFile
  end

  val lseek : file_descr -> int64 -> mode:seek_command -> int64
  val truncate : string -> len:int64 -> unit
  val ftruncate : file_descr -> len:int64 -> unit
end
