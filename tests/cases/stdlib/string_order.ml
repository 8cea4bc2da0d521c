(* Strings are ordered by their bytes, whatever their lengths, zeros and high bytes. *)

let by_bytes a b = List.compare Char.compare (List.of_seq (String.to_seq a)) (List.of_seq (String.to_seq b))
let sign n = compare n 0

let texts =
  let of_length n =
    let plain = String.make n '\000' in
    let marked at c = String.mapi (fun i old -> if i = at then c else old) plain in
    [ plain; marked 0 'a'; marked (n / 2) '\255'; marked (n - 1) '\001'; marked (n - 1) '\255' ]
  in
  List.concat (List.init 58 of_length)

let () =
  let wrong = ref 0 in
  let check a b =
    let wanted = sign (by_bytes a b) and generic = Sys.opaque_identity compare in
    if String.compare a b <> wanted || generic (Some a) (Some b) <> wanted || a < b <> (wanted < 0) then incr wrong
  in
  List.iter (fun a -> List.iter (check a) texts) texts;
  Printf.printf "%d texts, %d wrong\n" (List.length texts) !wrong
