(* Growable arrays, queues, stacks and the weak structures. *)

let attempt name f =
  match f () with
  | text -> Printf.printf "%s: %s\n" name text
  | exception e -> Printf.printf "%s raises %s\n" name (Printexc.to_string e)

let ints list = String.concat "," (List.map string_of_int list)

let () =
  let open Dynarray in
  let a = init 5 Fun.id in
  append_list a [ 7; 8 ];
  blit ~src:a ~src_pos:0 ~dst:a ~dst_pos:6 ~len:3;
  Printf.printf "%s %d\n" (ints (to_list (filter (( < ) 0) a))) (capacity a);
  truncate a 2;
  Printf.printf "%s\n" (ints (List.of_seq (to_seq_rev a)));
  attempt "get" (fun () -> string_of_int (get a 3));
  attempt "set" (fun () -> set a (-1) 0; "");
  attempt "grow" (fun () -> iter (add_last a) a; "");
  let floats = map float a in
  add_last floats 0.5;
  Printf.printf "%g\n" (Array.fold_left ( +. ) 0. (to_array floats))

let () =
  let q = Queue.of_seq (List.to_seq [ 1; 2 ]) and s = Stack.of_seq (List.to_seq [ 1; 2 ]) in
  let other = Queue.copy q in
  Queue.transfer other q;
  Queue.drop q;
  print_endline (ints (List.of_seq (Seq.append (Queue.to_seq q) (Stack.to_seq s))));
  attempt "queue" (fun () -> string_of_int (Queue.pop other))

module Strings = Weak.Make (String)
module Table = Ephemeron.K1.Make (String)

let () =
  let set = Strings.create 1 and table = Table.create 1 in
  let remember i =
    let key = string_of_int i in
    Table.replace table key (key, i);
    Strings.merge set key
  in
  let kept = List.filteri (fun i _ -> i mod 10 = 0) (List.init 200 remember) in
  Gc.full_major ();
  Table.clean table;
  Printf.printf "%d %d %b %b %d\n" (Strings.count set) (Table.length table) (Strings.mem set "11") (Table.mem table "11")
    (snd (Table.find table "20"));
  Printf.printf "%b\n" (List.for_all (fun key -> Strings.find set (key ^ "") == key) kept)
