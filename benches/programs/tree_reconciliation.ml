(* Finds what differs between copies of a tree of files, as a synchroniser does: names, digests, and an archive that is
   marshalled between runs. *)

module Names = Map.Make (struct
  type t = string

  let compare a b = compare (String.lowercase_ascii a) (String.lowercase_ascii b)
end)

type entry = File of { size : int; changed : float; digest : Digest.t } | Folder of entry Names.t

let rec scan version depth path =
  if depth = 0 then
    let edits = if Hashtbl.hash (path, version) mod 50 = 0 then version else 0 in
    let contents = String.concat "\n" (List.init 6 (fun line -> Printf.sprintf "%s:%d:%d" path line edits)) in
    File { size = String.length contents; changed = float edits; digest = Digest.string contents }
  else
    let names = List.init 11 (fun i -> "Item-" ^ string_of_int (i * 37)) in
    let present = List.filter (fun name -> Hashtbl.hash (path, name, version) mod 97 <> 0) names in
    Folder (Names.of_list (List.map (fun name -> (name, scan version (depth - 1) (Filename.concat path name))) present))

let rec reconcile report path before after =
  let note what = Buffer.add_string report (what ^ " " ^ String.concat "/" (List.rev path) ^ "\n") in
  match (before, after) with
  | Some (Folder a), Some (Folder b) -> ignore (Names.merge (fun name a b -> reconcile report (name :: path) a b; None) a b)
  | None, _ -> note "new"
  | _, None -> note "gone"
  | a, b -> if a <> b then note "changed"

let () =
  let archive = ref (Marshal.to_string (scan 0 4 "") []) in
  for version = 1 to 20 do
    let now = scan version 4 "" and report = Buffer.create 80 in
    reconcile report [] (Some (Marshal.from_string !archive 0)) (Some now);
    archive := Marshal.to_string now [];
    print_endline (Digest.to_hex (Digest.string (Buffer.contents report)))
  done
