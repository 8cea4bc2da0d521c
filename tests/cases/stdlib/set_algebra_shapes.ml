(* Operations on two seeded random sets or maps. Each line is a digest of the shapes of the results,
   of which equal key they keep, of what they share with the operands, and of the calls back. *)

module Key = struct
  type t = int * char

  let compare (a, _) (b, _) = Int.compare a b
end

module S = Set.Make (Key)
module M = Map.Make (Key)

let int = Random.int
let trace = Buffer.create 4096
let record x = Buffer.add_string trace (Marshal.to_string x [ No_sharing ])

let keys size side =
  let count = int (size + 1) in
  let spread = 1 + int (3 * size) in
  let start = if int 3 = 0 then int size else 0 in
  List.init count (fun _ -> (start + int spread, side))

let set size side = if int 2 = 0 then S.of_list (keys size side) else S.of_seq (List.to_seq (keys size side))
let map size side = M.of_list (List.map (fun key -> (key, int 100)) (keys size side))

let sets size =
  let a = set size 'a' in
  let b =
    match int 6 with
    | 0 -> List.fold_right S.add (keys 3 'b') a
    | 1 -> S.filter (fun _ -> int 10 > 0) a
    | 2 -> set 4 'b'
    | _ -> set size 'b'
  in
  let both a b =
    List.iter (fun op -> let c = op a b in record (c, c == a, c == b)) [ S.union; S.inter; S.diff ];
    record (S.subset a b, S.disjoint a b, S.subset (S.inter a b) b, S.disjoint (S.diff a b) b)
  in
  both a b;
  both b a;
  both a a;
  record (S.split (int size, 'c') a)

let maps size =
  let a = map size 'a' in
  let b = map (if int 4 = 0 then 4 else size) 'b' in
  let combine key x y =
    record (key, x, y);
    if int 4 = 0 then None else Some (int 100)
  in
  let both a b =
    record (M.merge combine a b);
    let c = M.union combine a b in
    record (c, c == a, c == b)
  in
  both a b;
  both b a;
  record (M.split (int size, 'c') a)

let () =
  Random.init 1962;
  [ ("sets", sets); ("maps", maps) ]
  |> List.iter (fun (name, round) ->
         [ 1; 3; 8; 30; 100; 1000 ]
         |> List.iter (fun size ->
                Buffer.clear trace;
                for _ = 1 to 20_000 / (size + 20) do
                  round size
                done;
                Printf.printf "%s %d %s\n" name size (Digest.to_hex (Digest.string (Buffer.contents trace)))))
