(* A large bigarray is no reason to keep garbage. Its own pages are never touched, and so take no memory. *)
let megabytes field =
  let lines = In_channel.with_open_text "/proc/self/status" In_channel.input_lines in
  Scanf.sscanf (List.find (String.starts_with ~prefix:field) lines) "%_s %d" (fun k -> k / 1024)
open Bigarray
let table = Array1.create char c_layout (400 lsl 20)
let recent = Array.make 4 Bytes.empty
let () =
  Gc.full_major ();
  for i = 1 to 400 do recent.(i land 3) <- Bytes.make (1 lsl 20) 'x' done;
  Printf.printf "%b %d\n" (megabytes "VmHWM" < 150) (Array1.dim table lsr 20)
