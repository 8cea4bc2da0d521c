(* Libraries bind the primitives of the libraries unix and threads by name. *)

external pipe : ?cloexec:bool -> unit -> Unix.file_descr * Unix.file_descr = "caml_unix_pipe"
external write : Unix.file_descr -> bytes -> int -> int -> int = "caml_unix_write"
external read : Unix.file_descr -> bytes -> int -> int -> int = "caml_unix_read"
external stat : string -> Unix.LargeFile.stats = "caml_unix_stat_64"
external option : int -> Unix.file_descr -> Unix.socket_int_option -> int = "caml_unix_getsockopt"
external spawn : string -> string array -> string array option -> bool -> Unix.file_descr array -> int = "caml_unix_spawn"
external wait : unit -> int * Unix.process_status = "caml_unix_wait"
external fork : unit -> int = "caml_unix_fork"
external leave : int -> 'a = "caml_unix_exit"
external self : unit -> Thread.t = "caml_thread_self" [@@noalloc]

let show_end () = match wait () with _, WEXITED code -> Printf.printf "exit %d\n%!" code | _ -> ()

let () =
  let reading, writing = pipe () and data = Bytes.make 5 '.' in
  ignore (write writing (Bytes.of_string "piped") 1 3);
  ignore (read reading data 1 4);
  print_endline (Bytes.to_string data);
  (try ignore (stat "absent") with e -> print_endline (Printexc.to_string e));
  Printf.printf "%d %d\n%!" (option 1 (Unix.socket PF_UNIX SOCK_DGRAM 0) SO_TYPE) (Thread.id (self ()));
  ignore (spawn "sh" [| "sh"; "-c"; "exit $CODE" |] (Some [| "CODE=3" |]) true Unix.[| stdin; stdout; stderr |]);
  show_end ();
  if fork () = 0 then leave 4 else show_end ()
