let add a = Sys.opaque_identity (fun b c -> a + b + c)

let () =
  let rec cycle = 1 :: cycle in
  Inspect.print ("a", [| 0.5 |], cycle, add (Sys.opaque_identity 7));
  Printf.printf "%d\n" (Inspect.arity (fun (a, b) -> a + b))
