open Unix

external round_trip : sockaddr -> sockaddr = "round_trip"
external next_error : error -> error = "next_error"
external close_from_c : file_descr -> unit = "close_from_c"
external last_word : string array -> string = "last_word"
external closes_on_exec : ?cloexec:bool -> file_descr -> bool = "closes_on_exec"
external open_folder : string -> dir_handle = "open_folder"
external is_open : dir_handle -> bool = "is_open"
external is_shared : (_, _, _) Bigarray.Genarray.t -> bool = "is_shared"

let show f x = print_endline (try f x with e -> Printexc.to_string e)

let () =
  let survives address = string_of_bool (round_trip address = address) in
  List.iter (show survives) [ ADDR_UNIX "a/b"; ADDR_UNIX "\000hidden"; ADDR_UNIX ""; ADDR_UNIX "a\000b" ];
  List.iter (show survives) [ ADDR_INET (inet_addr_loopback, 8080); ADDR_INET (inet6_addr_loopback, 65535) ];
  Printf.printf "%b %b\n" (next_error EPERM = ENOENT) (next_error (EUNKNOWNERR 500) = EUNKNOWNERR 501);
  List.iter (show last_word) [ [| "a"; "b" |]; [| "a\000" |] ];
  let fd = dup stdin in
  let marked = closes_on_exec ~cloexec:true fd in
  Printf.printf "%b %b\n" marked (closes_on_exec fd);
  List.iter (show (fun fd -> close_from_c fd; "closed")) [ fd; fd ]

let () =
  let folder = Filename.temp_dir "folder" "" in
  let dir = open_folder folder in
  print_endline (String.concat " " (List.sort compare (List.init 2 (fun _ -> readdir dir))));
  show readdir dir;
  closedir dir;
  Printf.printf "%b %b\n" (is_open dir) (is_open (opendir folder));
  let file = Filename.concat folder "data" in
  let array = map_file (openfile file [ O_RDWR; O_CREAT ] 0o600) ~pos:5L Bigarray.char Bigarray.c_layout true [| 10 |] in
  let alone = is_shared array in
  Printf.printf "%b %b\n" alone (is_shared (Bigarray.Genarray.sub_left array 1 2));
  unlink file;
  rmdir folder
