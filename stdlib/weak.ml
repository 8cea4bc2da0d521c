type !'a t

external allocate : int -> 'a t = "caml_weak_create"
external store : 'a t -> int -> 'a option -> unit = "caml_weak_set"
external load : 'a t -> int -> 'a option = "caml_weak_get"
external load_copy : 'a t -> int -> 'a option = "caml_weak_get_copy"
external is_set : 'a t -> int -> bool = "caml_weak_check"
external copy_range : 'a t -> int -> 'a t -> int -> int -> unit = "caml_weak_blit"

let length (w : 'a t) = Obj.Ephemeron.length (Obj.magic w)
let refuse name = invalid_arg ("Weak." ^ name)
let within w pos len = pos >= 0 && len >= 0 && pos <= length w - len
let index name w i = if within w i 1 then i else refuse name
let create n = if n < 0 || n > Obj.Ephemeron.max_ephe_length then refuse "create" else allocate n
let set w i x = store w (index "set" w i) x
let get w i = load w (index "get" w i)
let get_copy w i = load_copy w (index "get_copy" w i)
let check w i = is_set w (index "check" w i)

let fill w pos len x =
  if not (within w pos len) then refuse "fill";
  for i = pos to pos + len - 1 do
    store w i x
  done

let blit src src_pos dst dst_pos len =
  if not (within src src_pos len && within dst dst_pos len) then refuse "blit"
  else if len > 0 then copy_range src src_pos dst dst_pos len

module type S = sig
  type data
  type t

  val create : int -> t
  val clear : t -> unit
  val merge : t -> data -> data
  val add : t -> data -> unit
  val remove : t -> data -> unit
  val find : t -> data -> data
  val find_opt : t -> data -> data option
  val find_all : t -> data -> data list
  val mem : t -> data -> bool
  val iter : (data -> unit) -> t -> unit
  val fold : (data -> 'acc -> 'acc) -> t -> 'acc -> 'acc
  val count : t -> int
  val stats : t -> int * int * int * int * int * int
end

(* The members lie in one weak array, in order of arrival. Each bucket is a chain of indices into it.
   When the array is full, the survivors move to one of twice their number. *)
module Make (H : Hashtbl.HashedType) = struct
  type data = H.t

  type nonrec t = {
    mutable members : data t;
    mutable hashes : int array;
    mutable next : int array;
    mutable heads : int array;
    mutable used : int;
  }

  let nowhere = -1

  let create hint =
    let room = max 7 hint lor 1 in
    let table () = Array.make room nowhere in
    { members = allocate room; hashes = table (); next = table (); heads = table (); used = 0 }

  let bucket t hash = (hash land max_int) mod Array.length t.heads

  (* Ends with [fresh] the chain that [links.(at)] leads to, and drops its empty places. *)
  let rec append t links at fresh =
    let i = links.(at) in
    if i = nowhere then links.(at) <- fresh
    else if is_set t.members i then append t t.next i fresh
    else begin
      links.(at) <- t.next.(i);
      append t links at fresh
    end

  let claim t hash =
    let i = t.used in
    t.used <- i + 1;
    t.hashes.(i) <- hash;
    append t t.heads (bucket t hash) i;
    i

  let renew t room =
    let fresh = create room in
    t.members <- fresh.members;
    t.hashes <- fresh.hashes;
    t.next <- fresh.next;
    t.heads <- fresh.heads;
    t.used <- 0

  let clear t = renew t 0
  let rec count_from t i n = if i = t.used then n else count_from t (i + 1) (if is_set t.members i then n + 1 else n)
  let count t = count_from t 0 0

  let compact t =
    let { members; hashes; used; _ } = t in
    let survivors = count t in
    renew t (2 * survivors);
    for i = 0 to used - 1 do
      if is_set members i then copy_range members i t.members (claim t hashes.(i)) 1
    done

  let insert t hash x =
    if t.used = length t.members then compact t;
    store t.members (claim t hash) (Some x)

  (* The first equal member in the chain from [i], with its index. *)
  let rec seek t hash x i =
    if i = nowhere then None
    else
      match if t.hashes.(i) = hash then load t.members i else None with
      | Some member when H.equal member x -> Some (i, member)
      | _ -> seek t hash x t.next.(i)

  let locate t hash x = seek t hash x t.heads.(bucket t hash)
  let add t x = insert t (H.hash x) x
  let find_opt t x = Option.map snd (locate t (H.hash x) x)
  let find t x = match find_opt t x with Some member -> member | None -> raise Not_found
  let mem t x = locate t (H.hash x) x != None
  let remove t x = Option.iter (fun (i, _) -> store t.members i None) (locate t (H.hash x) x)

  let merge t x =
    let hash = H.hash x in
    match locate t hash x with
    | Some (_, member) -> member
    | None ->
      insert t hash x;
      x

  let find_all t x =
    let hash = H.hash x in
    let rec gather found = function
      | None -> found
      | Some (i, member) -> gather (member :: found) (seek t hash x t.next.(i))
    in
    gather [] (locate t hash x)

  let fold f { members; used; _ } acc =
    let acc = ref acc in
    for i = 0 to used - 1 do
      Option.iter (fun member -> acc := f member !acc) (load members i)
    done;
    !acc

  let iter f t = fold (fun member () -> f member) t ()

  let stats t =
    let rec chain_length i = if i = nowhere then 0 else 1 + chain_length t.next.(i) in
    let lengths = Array.map chain_length t.heads in
    let buckets = Array.length lengths in
    Array.sort Int.compare lengths;
    (buckets, count t, t.used, lengths.(0), lengths.(buckets / 2), lengths.(buckets - 1))
end
