(* Unix's processes and signals, and sockets whose two ends are both here. *)

open Unix

let attempt name f =
  match f () with
  | text -> Printf.printf "%s: %s\n%!" name text
  | exception e -> Printf.printf "%s raises %s\n%!" name (Printexc.to_string e)

let succeeds name f = attempt name (fun () -> ignore (f ()); "done")

let status = function
  | WEXITED code -> "exited " ^ string_of_int code
  | WSIGNALED signal -> "killed by " ^ string_of_int signal
  | WSTOPPED signal -> "stopped by " ^ string_of_int signal

let () =
  attempt "system" (fun () -> status (system "exit 3"));
  attempt "signalled" (fun () -> status (system "kill -TERM $$"));
  attempt "fork" (fun () -> match fork () with 0 -> _exit 7 | child -> status (snd (waitpid [] child)));
  attempt "exec" (fun () -> match fork () with 0 -> execvp "sh" [| "sh"; "-c"; "echo replaced" |] | _ -> status (snd (wait ())));
  succeeds "no child" wait;
  succeeds "no program" (fun () -> create_process "/absent" [| "absent" |] stdin stdout stderr);
  attempt "three pipes" (fun () ->
      let ((out, into, errors) as process) = open_process_full "cat; echo $WORD >&2" [| "WORD=word" |] in
      output_string into "text";
      close_out into;
      let text = In_channel.input_all out in
      let text = text ^ " " ^ input_line errors in
      text ^ " " ^ status (close_process_full process));
  attempt "arguments" (fun () ->
      let out = open_process_args_in "echo" [| "echo"; "a b" |] in
      let line = input_line out in
      line ^ " " ^ status (close_process_in out));
  succeeds "not a process" (fun () -> close_process_in Stdlib.stdin)

let () =
  Sys.set_signal Sys.sigusr1 (Signal_handle (fun signal -> Printf.printf "handled %d\n" signal));
  let before = sigprocmask SIG_BLOCK [ Sys.sigusr1 ] in
  kill (getpid ()) Sys.sigusr1;
  Printf.printf "pending %b\n" (sigpending () = [ Sys.sigusr1 ]);
  ignore (sigprocmask SIG_SETMASK before);
  Sys.set_signal Sys.sigalrm (Signal_handle (fun _ -> raise Exit));
  let out, _into = pipe () in
  attempt "interrupted" (fun () ->
      ignore (setitimer ITIMER_REAL { it_value = 0.02; it_interval = 0. });
      input_line (in_channel_of_descr out))

let () =
  let b = Bytes.create 10 in
  let received fd flags = Bytes.sub_string b 0 (recv fd b 0 10 flags) in
  let listener = socket PF_INET SOCK_STREAM 0 in
  setsockopt listener SO_REUSEADDR true;
  setsockopt_optint listener SO_LINGER (Some 2);
  setsockopt_float listener SO_RCVTIMEO 30.;
  bind listener (ADDR_INET (inet_addr_loopback, 0));
  listen listener 1;
  Printf.printf "%b %b %g\n" (getsockopt listener SO_ACCEPTCONN) (getsockopt_optint listener SO_LINGER = Some 2) (getsockopt_float listener SO_RCVTIMEO);
  let replies, requests = open_connection (getsockname listener) in
  let server, client = accept listener in
  output_string requests "ping";
  flush requests;
  attempt "peek" (fun () -> received server [ MSG_PEEK ]);
  attempt "receive" (fun () -> received server []);
  ignore (send_substring server "pong" 0 4 []);
  shutdown server SHUTDOWN_SEND;
  Printf.printf "%s %b %b\n" (input_line replies) (client = getpeername server) (getsockopt_error server = None);
  let path = Filename.temp_file "unix" ".socket" in
  unlink path;
  let datagrams = socket PF_UNIX SOCK_DGRAM 0 in
  bind datagrams (ADDR_UNIX path);
  ignore (sendto_substring datagrams "self" 0 4 [] (ADDR_UNIX path));
  Printf.printf "%b\n" (recvfrom datagrams b 0 10 [] = (4, ADDR_UNIX path));
  unlink path;
  List.iter (fun text -> attempt text (fun () -> string_of_inet_addr (inet_addr_of_string text))) [ "127.0.0.1"; "0:0::1"; "1.2.3" ];
  match getaddrinfo "127.0.0.1" "80" [ AI_NUMERICHOST; AI_SOCKTYPE SOCK_STREAM ] with
  | [ { ai_addr; _ } ] -> print_endline (getnameinfo ai_addr [ NI_NUMERICHOST; NI_NUMERICSERV ]).ni_service
  | _ -> print_endline "not one answer"
