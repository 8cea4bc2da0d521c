(* The functions behind the C primitives of OCaml's library, such as [caml_unix_close]. A program has this module if one
   of its [external]s names such a primitive, or if it has foreign code. *)

open Unix

let spawn program arguments environment searches fds =
  let program = if searches || String.contains program '/' then program else "./" ^ program in
  let environment = match environment with Some given -> given | None -> Unix.environment () in
  create_process_env program arguments environment fds.(0) fds.(1) fds.(2)

(* The first argument is the number of the option's type. *)
let get_any_option kind fd option =
  match kind with
  | 0 -> Obj.repr (getsockopt fd (Obj.obj option))
  | 1 -> Obj.repr (getsockopt_int fd (Obj.obj option))
  | 2 -> Obj.repr (getsockopt_optint fd (Obj.obj option))
  | 3 -> Obj.repr (getsockopt_float fd (Obj.obj option))
  | _ -> Obj.repr (getsockopt_error fd)

let set_any_option kind fd option setting =
  match kind with
  | 0 -> setsockopt fd (Obj.obj option) (Obj.obj setting)
  | 1 -> setsockopt_int fd (Obj.obj option) (Obj.obj setting)
  | 2 -> setsockopt_optint fd (Obj.obj option) (Obj.obj setting)
  | 3 -> setsockopt_float fd (Obj.obj option) (Obj.obj setting)
  | _ -> raise (Unix_error (EINVAL, "setsockopt_error", ""))

let[@inline never] provide name implementation = Callback.register ("caml_unix_" ^ name) implementation

let () =
  provide "accept" accept;
  provide "access" access;
  provide "alarm" alarm;
  provide "bind" bind;
  provide "chdir" chdir;
  provide "chmod" chmod;
  provide "chown" chown;
  provide "chroot" chroot;
  provide "clear_close_on_exec" clear_close_on_exec;
  provide "clear_nonblock" clear_nonblock;
  provide "close" close;
  provide "closedir" closedir;
  provide "connect" connect;
  provide "dup" dup;
  provide "dup2" dup2;
  provide "environment" environment;
  provide "environment_unsafe" unsafe_environment;
  provide "error_message" error_message;
  provide "execv" execv;
  provide "execve" execve;
  provide "execvp" execvp;
  provide "execvpe" execvpe;
  provide "fchmod" fchmod;
  provide "fchown" fchown;
  provide "fork" fork;
  provide "fstat" fstat;
  provide "fstat_64" LargeFile.fstat;
  provide "fsync" fsync;
  provide "ftruncate" ftruncate;
  provide "ftruncate_64" LargeFile.ftruncate;
  provide "getaddrinfo" (fun node service options -> List.rev (getaddrinfo node service options));
  provide "getcwd" getcwd;
  provide "getgrgid" getgrgid;
  provide "getgrnam" getgrnam;
  provide "getgroups" getgroups;
  provide "gethostbyaddr" gethostbyaddr;
  provide "gethostbyname" gethostbyname;
  provide "gethostname" gethostname;
  provide "getitimer" getitimer;
  provide "getlogin" getlogin;
  provide "getnameinfo" getnameinfo;
  provide "getpeername" getpeername;
  provide "getprotobyname" getprotobyname;
  provide "getprotobynumber" getprotobynumber;
  provide "getpwnam" getpwnam;
  provide "getpwuid" getpwuid;
  provide "getservbyname" getservbyname;
  provide "getservbyport" getservbyport;
  provide "getsockname" getsockname;
  provide "getsockopt" get_any_option;
  provide "gmtime" gmtime;
  provide "has_symlink" has_symlink;
  provide "inchannel_of_filedescr" in_channel_of_descr;
  provide "inet_addr_of_string" inet_addr_of_string;
  provide "initgroups" initgroups;
  provide "kill" kill;
  provide "link" link;
  provide "listen" listen;
  provide "localtime" localtime;
  provide "lockf" lockf;
  provide "lseek" lseek;
  provide "lseek_64" LargeFile.lseek;
  provide "lstat" lstat;
  provide "lstat_64" LargeFile.lstat;
  provide "map_file" (fun fd kind layout shared dimensions pos -> map_file fd ~pos kind layout shared dimensions);
  provide "mkdir" mkdir;
  provide "mkfifo" mkfifo;
  provide "mktime" mktime;
  provide "nice" nice;
  provide "open" openfile;
  provide "opendir" opendir;
  provide "outchannel_of_filedescr" out_channel_of_descr;
  provide "pipe" pipe;
  provide "putenv" putenv;
  provide "read" read;
  provide "read_bigarray" read_bigarray;
  provide "readdir" readdir;
  provide "readlink" readlink;
  provide "realpath" realpath;
  provide "recv" recv;
  provide "recvfrom" recvfrom;
  provide "rename" rename;
  provide "rewinddir" rewinddir;
  provide "rmdir" rmdir;
  provide "select" select;
  provide "send" send;
  provide "sendto_native" sendto;
  provide "set_close_on_exec" set_close_on_exec;
  provide "set_nonblock" set_nonblock;
  provide "setgid" setgid;
  provide "setgroups" setgroups;
  provide "setitimer" setitimer;
  provide "setsid" setsid;
  provide "setsockopt" set_any_option;
  provide "setuid" setuid;
  provide "shutdown" shutdown;
  provide "sigpending" sigpending;
  provide "sigprocmask" sigprocmask;
  provide "sigsuspend" sigsuspend;
  provide "single_write" single_write;
  provide "sleep" sleepf;
  provide "socket" socket;
  provide "socketpair" socketpair;
  provide "spawn" spawn;
  provide "stat" stat;
  provide "stat_64" LargeFile.stat;
  provide "string_of_inet_addr" string_of_inet_addr;
  provide "symlink" symlink;
  provide "tcdrain" tcdrain;
  provide "tcflow" tcflow;
  provide "tcflush" tcflush;
  provide "tcgetattr" tcgetattr;
  provide "tcsendbreak" tcsendbreak;
  provide "tcsetattr" tcsetattr;
  provide "times" times;
  provide "truncate" truncate;
  provide "truncate_64" LargeFile.truncate;
  provide "umask" umask;
  provide "unlink" unlink;
  provide "utimes" utimes;
  provide "wait" wait;
  provide "waitpid" waitpid;
  provide "write" write;
  provide "write_bigarray" (fun fd data at count once ->
      (if once then single_write_bigarray else write_bigarray) fd data at count);
  Callback.register "caml_thread_sigmask" sigprocmask;
  Callback.register "caml_wait_signal" Unix__processes.wait_for_signal
