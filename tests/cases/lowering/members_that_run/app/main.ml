(* A member runs if code names one of its values, exceptions or C functions, whether or not that code runs. *)
open Lib
open Types
module Alias = Builtin
module Parser (_ : sig val parse : string -> int end) = struct end
module _ = Parser (Argument)

let () =
  if false then print_int (Dead.n + C_function.parse "1" + Nested.Inner.parse "2" + Alias.same 3);
  try ignore A with Caught.E -> ()
