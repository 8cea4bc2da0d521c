(* Reports written with Printf, Buffer and Format. *)

type term = Atom of string | Apply of string * term list

let rec term depth = if depth = 0 then Atom "x" else Apply ("f" ^ string_of_int depth, List.init 3 (fun _ -> term (depth - 1)))

let rec print formatter = function
  | Atom name -> Format.pp_print_string formatter name
  | Apply (name, arguments) ->
      let comma formatter () = Format.fprintf formatter ",@ " in
      Format.fprintf formatter "@[<hov 2>%s(%a)@]" name (Format.pp_print_list ~pp_sep:comma print) arguments

let () =
  let buffer = Buffer.create 1024 in
  for row = 1 to 400_000 do
    Printf.bprintf buffer "%6d | %-10s | %x | %.3f\n" row (if row land 1 = 0 then "even" else "odd") row (float row /. 7.);
    Buffer.add_string buffer (String.concat "," [ string_of_int row; Printf.sprintf "%s=%d" "key" (row * row) ]);
    Buffer.add_char buffer '\n';
    if row mod 10_000 = 0 then begin
      print_endline (Digest.to_hex (Digest.string (Buffer.contents buffer)));
      Buffer.clear buffer
    end
  done;
  for _ = 1 to 10 do
    Printf.printf "%d\n" (String.length (Format.asprintf "%a" print (term 9)))
  done;
  for line = 1 to 300_000 do
    Printf.printf "line %d of %s\n" line "the report"
  done
