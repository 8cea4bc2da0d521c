(* MD5 and BLAKE2b around the ends of their blocks. *)

let () =
  List.iter
    (fun (module D : Digest.S) ->
      List.iter
        (fun n ->
          let digest = D.string (String.init n (fun i -> Char.chr (i land 255))) in
          assert (D.of_hex (D.to_hex digest) = digest);
          print_endline (D.to_hex digest))
        [ 0; 3; 55; 56; 64; 128; 129; 1000 ])
    Digest.[ (module MD5); (module BLAKE128); (module BLAKE256); (module BLAKE512) ]
