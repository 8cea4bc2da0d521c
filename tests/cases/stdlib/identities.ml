(* Locks have identities, and weak tables keep their bindings in order. *)

let () =
  let m = Mutex.create () and n = Mutex.create () and names = Hashtbl.create 1 in
  List.iter (fun key -> Hashtbl.replace names key ()) [ m; n; m ];
  Mutex.lock m;
  Printf.printf "%b %d %b\n" (m = n) (Hashtbl.length names) (Hashtbl.mem names m);
  Printf.printf "%b %b\n" (Condition.create () = Condition.create ()) Semaphore.Counting.(make 1 = make 1)

module Key = struct
  type t = int * string

  let equal (a, _) (b, _) = if a = 0 || b = 0 then raise Exit else a = b
  let hash _ = 0
end

module Members = Weak.Make (Key)
module Table = Ephemeron.K1.Make (Key)

let () =
  let set = Members.create 1 in
  List.iter (Members.add set) [ (1, "first"); (2, "other"); (1, "second"); (1, "third") ];
  Members.remove set (1, "");
  Members.add set (3, "last");
  print_endline (snd (Members.merge set (1, "")));
  Printf.printf "%d %d\n" (Members.count set) (List.length (Members.find_all set (1, "")))

let () =
  let table = Table.create 1 in
  List.iter (fun key -> Table.add table key (snd key)) [ (1, "a"); (2, "b"); (1, "c"); (3, "d") ];
  (try Table.remove table (0, "") with Exit -> ());
  Table.remove table (1, "");
  Printf.printf "%d %s %s\n" (Table.length table) (Table.find table (1, "")) (Table.find table (3, ""))
