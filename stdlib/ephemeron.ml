(* The three families differ only in how their key is cut into the list of an ephemeron's keys. *)

module Cell = Obj.Ephemeron

module type S = sig
  type key
  type !'a t

  val create : int -> 'a t
  val clear : 'a t -> unit
  val reset : 'a t -> unit
  val copy : 'a t -> 'a t
  val add : 'a t -> key -> 'a -> unit
  val remove : 'a t -> key -> unit
  val find : 'a t -> key -> 'a
  val find_opt : 'a t -> key -> 'a option
  val find_all : 'a t -> key -> 'a list
  val replace : 'a t -> key -> 'a -> unit
  val mem : 'a t -> key -> bool
  val length : 'a t -> int
  val stats : 'a t -> Hashtbl.statistics
  val add_seq : 'a t -> (key * 'a) Seq.t -> unit
  val replace_seq : 'a t -> (key * 'a) Seq.t -> unit
  val of_seq : (key * 'a) Seq.t -> 'a t
  val clean : 'a t -> unit
  val stats_alive : 'a t -> Hashtbl.statistics
end

module type SeededS = sig
  type key
  type !'a t

  val create : ?random:bool -> int -> 'a t
  val clear : 'a t -> unit
  val reset : 'a t -> unit
  val copy : 'a t -> 'a t
  val add : 'a t -> key -> 'a -> unit
  val remove : 'a t -> key -> unit
  val find : 'a t -> key -> 'a
  val find_opt : 'a t -> key -> 'a option
  val find_all : 'a t -> key -> 'a list
  val replace : 'a t -> key -> 'a -> unit
  val mem : 'a t -> key -> bool
  val length : 'a t -> int
  val stats : 'a t -> Hashtbl.statistics
  val add_seq : 'a t -> (key * 'a) Seq.t -> unit
  val replace_seq : 'a t -> (key * 'a) Seq.t -> unit
  val of_seq : (key * 'a) Seq.t -> 'a t
  val clean : 'a t -> unit
  val stats_alive : 'a t -> Hashtbl.statistics
end

let cell parts data =
  let e = Cell.create (List.length parts) in
  List.iteri (Cell.set_key e) parts;
  Cell.set_data e (Obj.repr data);
  e

let data_of e = Option.map Obj.obj (Cell.get_data e)
let parts_of e = List.filter_map (Cell.get_key e) (List.init (Cell.length e) (fun i -> i))
let has_parts parts e = Cell.length e = List.length parts && List.equal ( == ) parts (parts_of e)
let query parts e = if has_parts parts e then data_of e else None

module Buckets = struct
  let make () = ref []
  let add bucket parts data = bucket := cell parts data :: !bucket
  let find bucket parts = List.find_map (query parts) !bucket
  let length bucket = List.length !bucket
  let clear bucket = bucket := []

  let remove bucket parts =
    let without found = bucket := List.filter (fun e -> e != found) !bucket in
    Option.iter without (List.find_opt (has_parts parts) !bucket)
end

module type Key = sig
  include Hashtbl.SeededHashedType

  val cut : t -> Obj.t list
  val assemble : Obj.t list -> t
end

(* An ordinary table from each hash to its ephemerons, newest first. The dead ones go whenever the count doubles. *)
module Table (K : Key) = struct
  type key = K.t
  type 'a t = { cells : (int, Cell.t list) Hashtbl.t; seed : int; mutable count : int; mutable clean_at : int }

  let create ?(random = Hashtbl.is_randomized ()) hint =
    let seed = if random then Random.State.bits (Random.State.make_self_init ()) else 0 in
    { cells = Hashtbl.create ~random:false hint; seed; count = 0; clean_at = 32 }

  let clear t =
    Hashtbl.clear t.cells;
    t.count <- 0

  let reset t =
    Hashtbl.reset t.cells;
    t.count <- 0

  let copy t = { t with cells = Hashtbl.copy t.cells }
  let length t = t.count
  let stats t = { (Hashtbl.stats t.cells) with num_bindings = t.count }

  let clean t =
    let survivors _ cells = match List.filter Cell.check_data cells with [] -> None | alive -> Some alive in
    Hashtbl.filter_map_inplace survivors t.cells;
    t.count <- Hashtbl.fold (fun _ cells count -> count + List.length cells) t.cells 0;
    t.clean_at <- max 32 (2 * t.count)

  let stats_alive t =
    let alive = copy t in
    clean alive;
    stats alive

  let matches key e =
    let parts = parts_of e in
    List.length parts = Cell.length e && K.equal key (K.assemble parts)

  let with_hash t hash = Option.value (Hashtbl.find_opt t.cells hash) ~default:[]

  let add t key data =
    if t.count >= t.clean_at then clean t;
    let hash = K.seeded_hash t.seed key in
    Hashtbl.replace t.cells hash (cell (K.cut key) data :: with_hash t hash);
    t.count <- t.count + 1

  let remove t key =
    let hash = K.seeded_hash t.seed key in
    let rec search passed = function
      | [] -> ()
      | e :: rest when not (matches key e) -> search (e :: passed) rest
      | _ :: rest ->
        t.count <- t.count - 1;
        (match List.rev_append passed rest with
         | [] -> Hashtbl.remove t.cells hash
         | others -> Hashtbl.replace t.cells hash others)
    in
    search [] (with_hash t hash)

  let candidates t key = with_hash t (K.seeded_hash t.seed key)
  let data_for key e = if matches key e then data_of e else None
  let find_all t key = List.filter_map (data_for key) (candidates t key)
  let find_opt t key = List.find_map (data_for key) (candidates t key)
  let find t key = match find_opt t key with Some data -> data | None -> raise Not_found
  let mem t key = find_opt t key != None

  let replace t key data =
    remove t key;
    add t key data

  let add_seq t seq = Seq.iter (fun (key, data) -> add t key data) seq
  let replace_seq t seq = Seq.iter (fun (key, data) -> replace t key data) seq

  let of_seq seq =
    let t = create 16 in
    replace_seq t seq;
    t
end

module Unseeded (T : SeededS) = struct
  include T

  let create hint = create ~random:false hint
end

module Ignore_seed (H : Hashtbl.HashedType) = struct
  include H

  let seeded_hash _ key = hash key
end

module K1 = struct
  type ('k, 'd) t = Cell.t

  let cut key = [ Obj.repr key ]
  let make key data = cell (cut key) data
  let query e key = query (cut key) e

  module MakeSeeded (H : Hashtbl.SeededHashedType) = Table (struct
    include H

    let cut = cut
    let assemble parts = Obj.obj (List.hd parts)
  end)

  module Make (H : Hashtbl.HashedType) = Unseeded (MakeSeeded (Ignore_seed (H)))

  module Bucket = struct
    include Buckets

    type ('k, 'd) t = Cell.t list ref

    let add bucket key data = add bucket (cut key) data
    let remove bucket key = remove bucket (cut key)
    let find bucket key = find bucket (cut key)
  end
end

module K2 = struct
  type ('k1, 'k2, 'd) t = Cell.t

  let cut first second = [ Obj.repr first; Obj.repr second ]
  let make first second data = cell (cut first second) data
  let query e first second = query (cut first second) e

  module MakeSeeded (H1 : Hashtbl.SeededHashedType) (H2 : Hashtbl.SeededHashedType) = Table (struct
    type t = H1.t * H2.t

    let equal (a1, a2) (b1, b2) = H1.equal a1 b1 && H2.equal a2 b2
    let seeded_hash seed (k1, k2) = (31 * H1.seeded_hash seed k1) + H2.seeded_hash seed k2
    let cut (first, second) = cut first second
    let assemble parts = (Obj.obj (List.hd parts), Obj.obj (List.nth parts 1))
  end)

  module Make (H1 : Hashtbl.HashedType) (H2 : Hashtbl.HashedType) =
    Unseeded (MakeSeeded (Ignore_seed (H1)) (Ignore_seed (H2)))

  module Bucket = struct
    include Buckets

    type ('k1, 'k2, 'd) t = Cell.t list ref

    let add bucket first second data = add bucket (cut first second) data
    let remove bucket first second = remove bucket (cut first second)
    let find bucket first second = find bucket (cut first second)
  end
end

module Kn = struct
  type ('k, 'd) t = Cell.t

  let cut keys = List.map Obj.repr (Array.to_list keys)
  let make keys data = cell (cut keys) data
  let query e keys = query (cut keys) e

  module MakeSeeded (H : Hashtbl.SeededHashedType) = Table (struct
    type t = H.t array

    let equal a b = Array.length a = Array.length b && Array.for_all2 H.equal a b
    let seeded_hash seed keys = Array.fold_left (fun sum k -> (31 * sum) + H.seeded_hash seed k) 0 keys
    let cut = cut
    let assemble parts = Array.of_list (List.map Obj.obj parts)
  end)

  module Make (H : Hashtbl.HashedType) = Unseeded (MakeSeeded (Ignore_seed (H)))

  module Bucket = struct
    include Buckets

    type ('k, 'd) t = Cell.t list ref

    let add bucket keys data = add bucket (cut keys) data
    let remove bucket keys = remove bucket (cut keys)
    let find bucket keys = find bucket (cut keys)
  end
end
