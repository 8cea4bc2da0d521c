(* Searching reads whole words, whatever the start, the length and the bytes beside the wanted one. *)
let plainly text start c =
  let rec from i = if i = String.length text then None else if text.[i] = c then Some i else from (i + 1) in
  from start

let () =
  let found = ref 0 in
  let beside wanted filler =
    for length = 0 to 26 do
      for place = 0 to length do
        let text = String.init length (fun i -> if i = place || i = place + 2 then wanted else filler) in
        for start = 0 to length do
          let result = String.index_from_opt text start wanted in
          assert (result = plainly text start wanted);
          if result <> None then incr found
        done
      done
    done
  in
  let bytes = [ '\000'; '\001'; 'a'; '\127'; '\128'; '\129'; '\255' ] in
  List.iter (fun wanted -> List.iter (beside wanted) bytes) bytes;
  Printf.printf "%d\n" !found
