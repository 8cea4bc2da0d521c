(* Unix's files, directories, descriptors and calendar. *)

open Unix

let attempt name f =
  match f () with
  | text -> Printf.printf "%s: %s\n%!" name text
  | exception e -> Printf.printf "%s raises %s\n%!" name (Printexc.to_string e)

let succeeds name f = attempt name (fun () -> ignore (f ()); "done")

let kind path = match (lstat path).st_kind with S_REG -> "file" | S_DIR -> "dir" | S_LNK -> "link" | S_FIFO -> "fifo" | _ -> "other"

let read_some fd =
  let b = Bytes.create 20 in
  Bytes.sub_string b 0 (read fd b 0 20)

let () =
  let root = Filename.temp_dir "unix" "" in
  chdir root;
  ignore (umask 0o027);
  let fd = openfile "f" [ O_RDWR; O_CREAT; O_EXCL; O_CLOEXEC ] 0o666 in
  attempt "write" (fun () -> string_of_int (write fd (Bytes.make 100_000 'x') 0 100_000));
  attempt "single" (fun () -> string_of_int (single_write fd (Bytes.make 100_000 'y') 0 100_000));
  ftruncate fd 5;
  attempt "seek" (fun () -> Int64.to_string (LargeFile.lseek fd (-2L) SEEK_END));
  attempt "read" (fun () -> read_some fd);
  succeeds "range" (fun () -> read fd Bytes.empty 0 1);
  link "f" "g";
  symlink "f" "s";
  mkdir "d" 0o777;
  mkfifo "p" 0o600;
  utimes "f" 1000.5 2000.25;
  attempt "stat" (fun () -> let s = stat "s" in Printf.sprintf "%o %d %d %g %g" s.st_perm s.st_nlink s.st_size s.st_atime s.st_mtime);
  attempt "kinds" (fun () -> String.concat " " (readlink "s" :: Filename.basename (realpath "s") :: List.map kind [ "f"; "s"; "d"; "p" ]));
  let dir = opendir "." in
  let rec names () = match readdir dir with name -> name :: names () | exception End_of_file -> [] in
  attempt "readdir" (fun () -> String.concat " " (List.sort compare (names ())));
  rewinddir dir;
  attempt "again" (fun () -> string_of_int (List.length (names ())));
  closedir dir;
  succeeds "closed directory" (fun () -> readdir dir);
  let mapped = Bigarray.array1_of_genarray (map_file fd Bigarray.char Bigarray.c_layout true [| -1 |]) in
  mapped.{1} <- '!';
  ignore (lseek fd 0 SEEK_SET);
  attempt "mapped" (fun () -> input_line (in_channel_of_descr (dup fd)));
  succeeds "lock" (fun () -> lockf fd F_TLOCK 0);
  close fd;
  succeeds "close twice" (fun () -> close fd);
  succeeds "absent" (fun () -> stat "absent");
  succeeds "exists" (fun () -> mkdir "d" 0);
  succeeds "not a directory" (fun () -> rename "d" "f");
  succeeds "access" (fun () -> access "f" [ X_OK ]);
  succeeds "zero byte" (fun () -> unlink "a\000b");
  List.iter unlink [ "f"; "g"; "s"; "p" ];
  List.iter rmdir [ "d"; root ];
  print_endline (error_message ENOTEMPTY)

let () =
  let out, into = pipe () in
  set_nonblock out;
  attempt "empty pipe" (fun () -> read_some out);
  attempt "empty channel" (fun () -> input_line (in_channel_of_descr out));
  ignore (write_substring into "abc" 1 2);
  attempt "select" (fun () -> let r, w, e = select [ out ] [ into ] [ out ] 5. in string_of_bool (r = [ out ] && w = [ into ] && e = []));
  attempt "pipe" (fun () -> read_some out ^ string_of_bool (isatty out))

let () =
  putenv "TZ" "ABC-2";
  let show t = Printf.sprintf "%d-%d-%d %d:%d:%d %d %d %b" t.tm_year t.tm_mon t.tm_mday t.tm_hour t.tm_min t.tm_sec t.tm_wday t.tm_yday t.tm_isdst in
  List.iter (fun time -> print_endline (show (gmtime time))) [ 0.; -1.; 951_782_400.9 ];
  let time, normal = mktime { (gmtime 0.) with tm_mday = 65 } in
  Printf.printf "%.0f %s %s %s\n" time (show normal) (show (localtime 0.)) (getenv "TZ");
  Printf.printf "%b %b\n" (Float.abs (gettimeofday () -. Unix.time ()) < 5.) ((getpwuid 0).pw_uid = 0)
