(* Primitives as values, at several types, and with more or fewer arguments than they take. *)

external get16 : string -> int -> int = "%caml_string_get16"
external set32 : bytes -> int -> int32 -> unit = "%caml_bytes_set32"
external swap32 : int32 -> int32 = "%bswap_int32"
external word_size : unit -> int = "%word_size"
external second : 'a * 'b -> 'b = "%field1"

module type OPERATORS = sig
  val ( && ) : bool -> bool -> bool
  val raise : exn -> 'a
  val compare : float -> float -> int
  val ( |> ) : 'a -> ('a -> 'b) -> 'b
end

let checked work = try work () with Invalid_argument message -> print_string message

let () =
  let module O = (val Sys.opaque_identity (module Stdlib : OPERATORS)) in
  Printf.printf "%b %d %d %d\n" (O.( && ) true false) (try O.raise Exit with Exit -> 1) (O.compare nan nan) (O.( |> ) 1 succ);
  Printf.printf "%d %d %b %b\n" (fst (succ, 0) 1) (second (0, 3)) (List.fold_left ( || ) false [ false; true ]) (((&&) false) @@ (print_string "never"; true));
  Printf.printf "%b %b %b %b %d %d\n" (nan = nan) ("a" < "b") (1L >= 2L) (Some 1 <> None) (compare 1n 2n) (compare "b" "a");
  Printf.printf "%ld %ld %Ld %nd %d\n" (Int32.shift_right_logical (-1l) 4) (Int32.neg Int32.min_int) (Int64.of_int32 (-2l))
    (Nativeint.of_float 3.9) (Int32.to_int (Int64.to_int32 0x1_8000_0000L));
  let bytes = Bytes.make 4 '\000' in
  set32 bytes 0 (swap32 0x61626364l);
  Printf.printf "%s %d %d\n" (Bytes.to_string bytes) (get16 "ab" 0) (word_size ());
  checked (fun () -> ignore (get16 "ab" 1));
  checked (fun () -> set32 bytes (-1) 0l);
  print_newline ()

let () = Printf.printf "%b %b\n" (Sys.opaque_identity [||] == [||]) (Array.make 0 1. == [||])
