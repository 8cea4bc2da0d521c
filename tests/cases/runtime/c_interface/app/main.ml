type ticket

external keep : string list -> unit = "keep"
external recall : unit -> string list = "recall"
external gather : 'a -> 'a -> 'a -> 'a -> 'a -> 'a -> 'a -> 'a -> 'a array = "unused" "gather"

external weigh :
  (int[@untagged]) -> (float[@unboxed]) -> (float[@unboxed]) -> (float[@unboxed]) -> (float[@unboxed]) ->
  (float[@unboxed]) -> (float[@unboxed]) -> (float[@unboxed]) -> (float[@unboxed]) -> (float[@unboxed]) ->
  (int32[@unboxed]) -> (float[@unboxed]) = "unused" "weigh"

external attempt : (string -> string -> string -> string -> string -> string -> string -> string) -> string = "attempt"
external variant : string -> [ `Apple | `Pomegranate ] = "variant"
external squares : int -> (int32, Bigarray.int32_elt, Bigarray.c_layout) Bigarray.Array1.t = "squares"
external ticket : int -> ticket = "ticket"
external ticket_number : ticket -> int = "ticket_number" [@@noalloc]
external enter : string -> unit = "enter"

exception Wrapped of exn

let () =
  Callback.register_exception "wrapped" (Wrapped Exit);
  keep (List.init 3 string_of_int);
  Gc.compact ();
  print_endline (String.concat " " (recall ()));
  let s = string_of_int in
  print_endline (String.concat "" (Array.to_list (gather (s 1) (s 2) (s 3) (s 4) (s 5) (s 6) (s 7) (s 8))));
  Printf.printf "%g\n" (weigh 1 1. 1. 1. 1. 1. 1. 1. 1. 2. (-3l));
  print_endline (attempt (fun a b c -> Gc.minor (); fun d e f g -> a ^ b ^ c ^ d ^ e ^ f ^ g));
  for _ = 1 to 2 do
    try ignore (attempt (fun a _ _ _ _ _ g -> failwith (a ^ g))) with Wrapped (Failure text) -> Gc.minor (); print_endline text
  done;
  Printf.printf "%b %ld\n" (variant "Pomegranate" = `Pomegranate) (squares 10).{7};
  Printf.printf "%d\n" (ticket_number (Marshal.from_string (Marshal.to_string (ticket (-9)) []) 0));
  try enter "absent" with Unix.Unix_error (ENOENT, call, on) -> Printf.printf "%s %s\n" call on
