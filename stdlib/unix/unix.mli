(** The operating system: files, processes, signals, time, users, sockets and terminals. A function that fails raises
    [Unix_error] with the error, the function's name and its string argument. *)

(** {1 Errors} *)

type error =
  | E2BIG | EACCES | EAGAIN | EBADF | EBUSY | ECHILD | EDEADLK | EDOM | EEXIST | EFAULT | EFBIG | EINTR | EINVAL | EIO
  | EISDIR | EMFILE | EMLINK | ENAMETOOLONG | ENFILE | ENODEV | ENOENT | ENOEXEC | ENOLCK | ENOMEM | ENOSPC | ENOSYS
  | ENOTDIR | ENOTEMPTY | ENOTTY | ENXIO | EPERM | EPIPE | ERANGE | EROFS | ESPIPE | ESRCH | EXDEV | EWOULDBLOCK
  | EINPROGRESS | EALREADY | ENOTSOCK | EDESTADDRREQ | EMSGSIZE | EPROTOTYPE | ENOPROTOOPT | EPROTONOSUPPORT
  | ESOCKTNOSUPPORT | EOPNOTSUPP | EPFNOSUPPORT | EAFNOSUPPORT | EADDRINUSE | EADDRNOTAVAIL | ENETDOWN | ENETUNREACH
  | ENETRESET | ECONNABORTED | ECONNRESET | ENOBUFS | EISCONN | ENOTCONN | ESHUTDOWN | ETOOMANYREFS | ETIMEDOUT
  | ECONNREFUSED | EHOSTDOWN | EHOSTUNREACH | ELOOP | EOVERFLOW | EUNKNOWNERR of int

exception Unix_error of error * string * string

val error_message : error -> string
(** The system's description of an error. *)

val handle_unix_error : ('a -> 'b) -> 'a -> 'b
(** Applies a function; if it raises [Unix_error], prints the error and exits with 2. *)

(** {1 The environment} *)

val environment : unit -> string array
(** Every variable, as [NAME=value]. *)

val unsafe_environment : unit -> string array
(** The same as [environment]. *)

val getenv : string -> string
(** A variable's value; raises [Not_found]. *)

val unsafe_getenv : string -> string
(** The same as [getenv]. *)

val putenv : string -> string -> unit
(** Sets a variable. *)

(** {1 Processes} *)

type process_status = WEXITED of int | WSIGNALED of int | WSTOPPED of int

type wait_flag = WNOHANG | WUNTRACED

val execv : string -> string array -> 'a
(** Replaces this process by a program with these arguments. *)

val execve : string -> string array -> string array -> 'a
(** Like [execv], with this environment. *)

val execvp : string -> string array -> 'a
(** Like [execv], searching [PATH]. *)

val execvpe : string -> string array -> string array -> 'a
(** Like [execvp], with this environment. *)

val fork : unit -> int
(** Copies this process; gives 0 in the child and the child's id in the parent. *)

val wait : unit -> int * process_status
(** Waits for any child to end. *)

val waitpid : wait_flag list -> int -> int * process_status
(** Waits for a child, or for any if the id is -1. *)

val system : string -> process_status
(** Runs a command with [/bin/sh] and waits for it. *)

val _exit : int -> 'a
(** Ends the process at once, flushing nothing. *)

val getpid : unit -> int
(** This process's id. *)

val getppid : unit -> int
(** The parent's id. *)

val nice : int -> int
(** Adds to this process's niceness, and gives the new one. *)

(** {1 Reading and writing} *)

type file_descr

val stdin : file_descr
(** Standard input. *)

val stdout : file_descr
(** Standard output. *)

val stderr : file_descr
(** Standard error. *)

type open_flag =
  | O_RDONLY | O_WRONLY | O_RDWR | O_NONBLOCK | O_APPEND | O_CREAT | O_TRUNC | O_EXCL | O_NOCTTY | O_DSYNC | O_SYNC
  | O_RSYNC | O_SHARE_DELETE | O_CLOEXEC | O_KEEPEXEC

type file_perm = int

val openfile : string -> open_flag list -> file_perm -> file_descr
(** Opens a file; the permissions apply if it is created. *)

val close : file_descr -> unit
(** Closes a descriptor. *)

val fsync : file_descr -> unit
(** Waits until a file's data is on its device. *)

val read : file_descr -> bytes -> int -> int -> int
(** Reads at most this many bytes to a position, and gives how many came. *)

val read_bigarray : file_descr -> ('a, Bigarray.int8_unsigned_elt, Bigarray.c_layout) Bigarray.Array1.t -> int -> int ->
  int
(** Like [read], into a bigarray. *)

val write : file_descr -> bytes -> int -> int -> int
(** Writes a whole range, or as much as a descriptor that does not block takes. *)

val write_bigarray : file_descr -> ('a, Bigarray.int8_unsigned_elt, Bigarray.c_layout) Bigarray.Array1.t -> int ->
  int -> int
(** Like [write], from a bigarray. *)

val single_write : file_descr -> bytes -> int -> int -> int
(** Writes once, and gives how many bytes went. *)

val write_substring : file_descr -> string -> int -> int -> int
(** Like [write], from a string. *)

val single_write_substring : file_descr -> string -> int -> int -> int
(** Like [single_write], from a string. *)

val single_write_bigarray : file_descr -> ('a, Bigarray.int8_unsigned_elt, Bigarray.c_layout) Bigarray.Array1.t ->
  int -> int -> int
(** Like [single_write], from a bigarray. *)

val in_channel_of_descr : file_descr -> in_channel
(** A channel that reads from a descriptor. *)

val out_channel_of_descr : file_descr -> out_channel
(** A channel that writes to a descriptor. *)

val descr_of_in_channel : in_channel -> file_descr
(** The descriptor behind a channel. *)

val descr_of_out_channel : out_channel -> file_descr
(** The descriptor behind a channel. *)

type seek_command = SEEK_SET | SEEK_CUR | SEEK_END

val lseek : file_descr -> int -> seek_command -> int
(** Moves the position in a file, and gives the new one. *)

val truncate : string -> int -> unit
(** Sets a file's size. *)

val ftruncate : file_descr -> int -> unit
(** Sets an open file's size. *)

(** {1 Files} *)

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

val stat : string -> stats
(** Describes a file. *)

val lstat : string -> stats
(** Describes a file, or the link itself if it is one. *)

val fstat : file_descr -> stats
(** Describes an open file. *)

val isatty : file_descr -> bool
(** Whether a descriptor is a terminal. *)

(** The functions of the same names, with 64-bit sizes and positions. *)
module LargeFile : sig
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

  val lseek : file_descr -> int64 -> seek_command -> int64
  (** Moves the offset, and gives the new one. *)

  val truncate : string -> int64 -> unit
  (** Cuts or extends a named file to this size. *)

  val ftruncate : file_descr -> int64 -> unit
  (** The same, for an open file. *)

  val stat : string -> stats
  (** What is known of a named file. *)

  val lstat : string -> stats
  (** The same, without following a last symbolic link. *)

  val fstat : file_descr -> stats
  (** The same, for an open file. *)
end

val map_file : file_descr -> ?pos:int64 -> ('a, 'b) Bigarray.kind -> 'c Bigarray.layout -> bool -> int array ->
  ('a, 'b, 'c) Bigarray.Genarray.t
(** Maps a file as a bigarray, shared or private. A major dimension of -1 comes from the file's size. *)

val unlink : string -> unit
(** Removes a name. *)

val rename : string -> string -> unit
(** Moves a file, replacing the target. *)

val link : ?follow:bool -> string -> string -> unit
(** Gives a file a second name. *)

val realpath : string -> string
(** The absolute path with no link in it. *)

type access_permission = R_OK | W_OK | X_OK | F_OK

val chmod : string -> file_perm -> unit
(** Sets a file's permissions. *)

val fchmod : file_descr -> file_perm -> unit
(** Sets an open file's permissions. *)

val chown : string -> int -> int -> unit
(** Sets a file's user and group. *)

val fchown : file_descr -> int -> int -> unit
(** Sets an open file's user and group. *)

val umask : file_perm -> file_perm
(** Sets the permissions that new files lack, and gives the old ones. *)

val access : string -> access_permission list -> unit
(** Raises unless this process may use a file in these ways. *)

val dup : ?cloexec:bool -> file_descr -> file_descr
(** A new descriptor for the same file. *)

val dup2 : ?cloexec:bool -> file_descr -> file_descr -> unit
(** Makes the second descriptor a copy of the first. *)

val set_nonblock : file_descr -> unit
(** Makes reads and writes fail with [EAGAIN] rather than wait. *)

val clear_nonblock : file_descr -> unit
(** Makes reads and writes wait. *)

val set_close_on_exec : file_descr -> unit
(** Keeps a descriptor from the programs that this process runs. *)

val clear_close_on_exec : file_descr -> unit
(** Passes a descriptor to the programs that this process runs. *)

(** {1 Folders} *)

val mkdir : string -> file_perm -> unit
(** Creates a folder. *)

val rmdir : string -> unit
(** Removes an empty folder. *)

val chdir : string -> unit
(** Changes the current folder. *)

val getcwd : unit -> string
(** The current folder. *)

val chroot : string -> unit
(** Changes this process's root folder. *)

type dir_handle

val opendir : string -> dir_handle
(** Starts listing a folder. *)

val readdir : dir_handle -> string
(** The next name; raises [End_of_file]. *)

val rewinddir : dir_handle -> unit
(** Starts the listing again. *)

val closedir : dir_handle -> unit
(** Ends a listing. *)

(** {1 Pipes and other programs} *)

val pipe : ?cloexec:bool -> unit -> file_descr * file_descr
(** The reading end and the writing end of a new pipe. *)

val mkfifo : string -> file_perm -> unit
(** Creates a named pipe. *)

val create_process : string -> string array -> file_descr -> file_descr -> file_descr -> int
(** Starts a program from [PATH] with these standard descriptors, and gives its id. *)

val create_process_env : string -> string array -> string array -> file_descr -> file_descr -> file_descr -> int
(** Like [create_process], with this environment. *)

val open_process_in : string -> in_channel
(** Starts a shell command, and gives its output. *)

val open_process_out : string -> out_channel
(** Starts a shell command, and gives its input. *)

val open_process : string -> in_channel * out_channel
(** Starts a shell command, and gives its output and input. *)

val open_process_full : string -> string array -> in_channel * out_channel * in_channel
(** Starts a shell command in an environment, and gives its output, input and errors. *)

val open_process_args : string -> string array -> in_channel * out_channel
(** Like [open_process], with no shell. *)

val open_process_args_in : string -> string array -> in_channel
(** Like [open_process_in], with no shell. *)

val open_process_args_out : string -> string array -> out_channel
(** Like [open_process_out], with no shell. *)

val open_process_args_full : string -> string array -> string array -> in_channel * out_channel * in_channel
(** Like [open_process_full], with no shell. *)

val process_in_pid : in_channel -> int
(** The id of a process from [open_process_in]. *)

val process_out_pid : out_channel -> int
(** The id of a process from [open_process_out]. *)

val process_pid : in_channel * out_channel -> int
(** The id of a process from [open_process]. *)

val process_full_pid : in_channel * out_channel * in_channel -> int
(** The id of a process from [open_process_full]. *)

val close_process_in : in_channel -> process_status
(** Closes the channel from [open_process_in], and waits for the process. *)

val close_process_out : out_channel -> process_status
(** Closes the channel from [open_process_out], and waits for the process. *)

val close_process : in_channel * out_channel -> process_status
(** Closes the channels from [open_process], and waits for the process. *)

val close_process_full : in_channel * out_channel * in_channel -> process_status
(** Closes the channels from [open_process_full], and waits for the process. *)

(** {1 Links, waiting and locks} *)

val symlink : ?to_dir:bool -> string -> string -> unit
(** Makes the second name a symbolic link to the first. *)

val has_symlink : unit -> bool
(** Whether symbolic links can be made, which they can. *)

val readlink : string -> string
(** What a symbolic link holds. *)

val select : file_descr list -> file_descr list -> file_descr list -> float -> file_descr list * file_descr list *
  file_descr list
(** Those that are ready to read, to write, or in error, within a time; a negative one is no limit. *)

type lock_command = F_ULOCK | F_LOCK | F_TLOCK | F_TEST | F_RLOCK | F_TRLOCK

val lockf : file_descr -> lock_command -> int -> unit
(** Locks, unlocks or tests this many bytes from the current position; 0 is all the rest. *)

(** {1 Signals} *)

val kill : int -> int -> unit
(** Sends a signal to a process. *)

type sigprocmask_command = SIG_SETMASK | SIG_BLOCK | SIG_UNBLOCK

val sigprocmask : sigprocmask_command -> int list -> int list
(** Changes the blocked signals, and gives those that were. *)

val sigpending : unit -> int list
(** The blocked signals that have arrived. *)

val sigsuspend : int list -> unit
(** Waits for a signal with only these blocked. *)

val pause : unit -> unit
(** Waits for a signal. *)

(** {1 Time} *)

type process_times = { tms_utime : float; tms_stime : float; tms_cutime : float; tms_cstime : float }

type tm = {
  tm_sec : int;
  tm_min : int;
  tm_hour : int;
  tm_mday : int;
  tm_mon : int;
  tm_year : int;
  tm_wday : int;
  tm_yday : int;
  tm_isdst : bool;
}

val time : unit -> float
(** Whole seconds since 1970. *)

val gettimeofday : unit -> float
(** Seconds since 1970, to the microsecond. *)

val gmtime : float -> tm
(** A moment's date and time in UTC. *)

val localtime : float -> tm
(** A moment's date and time in the local zone. *)

val mktime : tm -> float * tm
(** The moment of a local date and time, and its normal form. *)

val alarm : int -> int
(** Asks for [Sys.sigalrm] after some seconds, and gives what was left of the last alarm. *)

val sleep : int -> unit
(** Waits for whole seconds. *)

val sleepf : float -> unit
(** Waits for some seconds. *)

val times : unit -> process_times
(** The processor time of this process and of its ended children. *)

val utimes : string -> float -> float -> unit
(** Sets when a file was read and changed; two zeroes mean now. *)

type interval_timer = ITIMER_REAL | ITIMER_VIRTUAL | ITIMER_PROF

type interval_timer_status = { it_interval : float; it_value : float }

val getitimer : interval_timer -> interval_timer_status
(** A timer's period and remaining time. *)

val setitimer : interval_timer -> interval_timer_status -> interval_timer_status
(** Sets a timer, and gives its old state. *)

(** {1 Users} *)

val getuid : unit -> int
(** The real user. *)

val geteuid : unit -> int
(** The effective user. *)

val setuid : int -> unit
(** Sets the user. *)

val getgid : unit -> int
(** The real group. *)

val getegid : unit -> int
(** The effective group. *)

val setgid : int -> unit
(** Sets the group. *)

val getgroups : unit -> int array
(** The supplementary groups. *)

val setgroups : int array -> unit
(** Sets the supplementary groups. *)

val initgroups : string -> int -> unit
(** Sets the supplementary groups to a user's and one more. *)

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

val getlogin : unit -> string
(** The name of the user who logged in. *)

val getpwnam : string -> passwd_entry
(** The user of this name; raises [Not_found]. *)

val getgrnam : string -> group_entry
(** The group of this name; raises [Not_found]. *)

val getpwuid : int -> passwd_entry
(** The user with this id; raises [Not_found]. *)

val getgrgid : int -> group_entry
(** The group with this id; raises [Not_found]. *)

(** {1 Internet addresses} *)

type inet_addr

val inet_addr_of_string : string -> inet_addr
(** Reads a numeric IPv4 or IPv6 address; raises [Failure]. *)

val string_of_inet_addr : inet_addr -> string
(** An address in numeric form. *)

val inet_addr_any : inet_addr
(** Every IPv4 address of this host. *)

val inet_addr_loopback : inet_addr
(** This host, in IPv4. *)

val inet6_addr_any : inet_addr
(** Every IPv6 address of this host. *)

val inet6_addr_loopback : inet_addr
(** This host, in IPv6. *)

val is_inet6_addr : inet_addr -> bool
(** Whether an address is IPv6. *)

(** {1 Sockets} *)

type socket_domain = PF_UNIX | PF_INET | PF_INET6

type socket_type = SOCK_STREAM | SOCK_DGRAM | SOCK_RAW | SOCK_SEQPACKET

type sockaddr = ADDR_UNIX of string | ADDR_INET of inet_addr * int

val socket : ?cloexec:bool -> socket_domain -> socket_type -> int -> file_descr
(** A new socket; protocol 0 is the usual one. *)

val domain_of_sockaddr : sockaddr -> socket_domain
(** The domain to which an address belongs. *)

val socketpair : ?cloexec:bool -> socket_domain -> socket_type -> int -> file_descr * file_descr
(** Two sockets connected to each other. *)

val accept : ?cloexec:bool -> file_descr -> file_descr * sockaddr
(** Waits for a client, and gives its socket and address. *)

val bind : file_descr -> sockaddr -> unit
(** Gives a socket its address. *)

val connect : file_descr -> sockaddr -> unit
(** Connects a socket to an address. *)

val listen : file_descr -> int -> unit
(** Lets this many clients wait on a socket. *)

type shutdown_command = SHUTDOWN_RECEIVE | SHUTDOWN_SEND | SHUTDOWN_ALL

val shutdown : file_descr -> shutdown_command -> unit
(** Ends one direction of a connection, or both. *)

val getsockname : file_descr -> sockaddr
(** A socket's own address. *)

val getpeername : file_descr -> sockaddr
(** The address at the other end. *)

type msg_flag = MSG_OOB | MSG_DONTROUTE | MSG_PEEK

val recv : file_descr -> bytes -> int -> int -> msg_flag list -> int
(** Receives into a range, and gives how many bytes came. *)

val recvfrom : file_descr -> bytes -> int -> int -> msg_flag list -> int * sockaddr
(** Like [recv], with the sender's address. *)

val send : file_descr -> bytes -> int -> int -> msg_flag list -> int
(** Sends a range, and gives how many bytes went. *)

val send_substring : file_descr -> string -> int -> int -> msg_flag list -> int
(** Like [send], from a string. *)

val sendto : file_descr -> bytes -> int -> int -> msg_flag list -> sockaddr -> int
(** Like [send], to an address. *)

val sendto_substring : file_descr -> string -> int -> int -> msg_flag list -> sockaddr -> int
(** Like [sendto], from a string. *)

type socket_bool_option =
  | SO_DEBUG | SO_BROADCAST | SO_REUSEADDR | SO_KEEPALIVE | SO_DONTROUTE | SO_OOBINLINE | SO_ACCEPTCONN | TCP_NODELAY
  | IPV6_ONLY | SO_REUSEPORT

type socket_int_option = SO_SNDBUF | SO_RCVBUF | SO_ERROR | SO_TYPE | SO_RCVLOWAT | SO_SNDLOWAT

type socket_optint_option = SO_LINGER

type socket_float_option = SO_RCVTIMEO | SO_SNDTIMEO

val getsockopt : file_descr -> socket_bool_option -> bool
(** Reads a switch. *)

val setsockopt : file_descr -> socket_bool_option -> bool -> unit
(** Sets a switch. *)

val getsockopt_int : file_descr -> socket_int_option -> int
(** Reads a number. *)

val setsockopt_int : file_descr -> socket_int_option -> int -> unit
(** Sets a number. *)

val getsockopt_optint : file_descr -> socket_optint_option -> int option
(** Reads a number that can be off. *)

val setsockopt_optint : file_descr -> socket_optint_option -> int option -> unit
(** Sets a number that can be off. *)

val getsockopt_float : file_descr -> socket_float_option -> float
(** Reads a time limit. *)

val setsockopt_float : file_descr -> socket_float_option -> float -> unit
(** Sets a time limit. *)

val getsockopt_error : file_descr -> error option
(** Takes a socket's pending error. *)

val open_connection : sockaddr -> in_channel * out_channel
(** Connects to a server; the two channels share one socket. *)

val shutdown_connection : in_channel -> unit
(** Tells the server that nothing more will be sent. *)

val establish_server : (in_channel -> out_channel -> unit) -> sockaddr -> unit
(** Serves each client in a process of its own, for ever. *)

(** {1 Hosts, protocols and services} *)

type host_entry = {
  h_name : string;
  h_aliases : string array;
  h_addrtype : socket_domain;
  h_addr_list : inet_addr array;
}

type protocol_entry = { p_name : string; p_aliases : string array; p_proto : int }

type service_entry = { s_name : string; s_aliases : string array; s_port : int; s_proto : string }

val gethostname : unit -> string
(** This host's name. *)

val gethostbyname : string -> host_entry
(** The host of this name; raises [Not_found]. *)

val gethostbyaddr : inet_addr -> host_entry
(** The host at this address; raises [Not_found]. *)

val getprotobyname : string -> protocol_entry
(** The protocol of this name; raises [Not_found]. *)

val getprotobynumber : int -> protocol_entry
(** The protocol of this number; raises [Not_found]. *)

val getservbyname : string -> string -> service_entry
(** The service of this name and protocol; raises [Not_found]. *)

val getservbyport : int -> string -> service_entry
(** The service at this port and protocol; raises [Not_found]. *)

type addr_info = {
  ai_family : socket_domain;
  ai_socktype : socket_type;
  ai_protocol : int;
  ai_addr : sockaddr;
  ai_canonname : string;
}

type getaddrinfo_option =
  | AI_FAMILY of socket_domain | AI_SOCKTYPE of socket_type | AI_PROTOCOL of int | AI_NUMERICHOST | AI_CANONNAME
  | AI_PASSIVE

val getaddrinfo : string -> string -> getaddrinfo_option list -> addr_info list
(** The ways to reach a host and a service; either may be empty. *)

type name_info = { ni_hostname : string; ni_service : string }

type getnameinfo_option = NI_NOFQDN | NI_NUMERICHOST | NI_NAMEREQD | NI_NUMERICSERV | NI_DGRAM

val getnameinfo : sockaddr -> getnameinfo_option list -> name_info
(** The host and the service at an address; raises [Not_found]. *)

(** {1 Terminals} *)

type terminal_io = {
  mutable c_ignbrk : bool;
  mutable c_brkint : bool;
  mutable c_ignpar : bool;
  mutable c_parmrk : bool;
  mutable c_inpck : bool;
  mutable c_istrip : bool;
  mutable c_inlcr : bool;
  mutable c_igncr : bool;
  mutable c_icrnl : bool;
  mutable c_ixon : bool;
  mutable c_ixoff : bool;
  mutable c_opost : bool;
  mutable c_obaud : int;
  mutable c_ibaud : int;
  mutable c_csize : int;
  mutable c_cstopb : int;
  mutable c_cread : bool;
  mutable c_parenb : bool;
  mutable c_parodd : bool;
  mutable c_hupcl : bool;
  mutable c_clocal : bool;
  mutable c_isig : bool;
  mutable c_icanon : bool;
  mutable c_noflsh : bool;
  mutable c_echo : bool;
  mutable c_echoe : bool;
  mutable c_echok : bool;
  mutable c_echonl : bool;
  mutable c_vintr : char;
  mutable c_vquit : char;
  mutable c_verase : char;
  mutable c_vkill : char;
  mutable c_veof : char;
  mutable c_veol : char;
  mutable c_vmin : int;
  mutable c_vtime : int;
  mutable c_vstart : char;
  mutable c_vstop : char;
}

val tcgetattr : file_descr -> terminal_io
(** A terminal's settings. *)

type setattr_when = TCSANOW | TCSADRAIN | TCSAFLUSH

val tcsetattr : file_descr -> setattr_when -> terminal_io -> unit
(** Changes a terminal's settings. *)

val tcsendbreak : file_descr -> int -> unit
(** Sends a break. *)

val tcdrain : file_descr -> unit
(** Waits until all output is sent. *)

type flush_queue = TCIFLUSH | TCOFLUSH | TCIOFLUSH

val tcflush : file_descr -> flush_queue -> unit
(** Discards what is queued. *)

type flow_action = TCOOFF | TCOON | TCIOFF | TCION

val tcflow : file_descr -> flow_action -> unit
(** Suspends or resumes a direction. *)

val setsid : unit -> int
(** Starts a session with no terminal, and gives its id. *)
