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

  (* The key that an ephemeron holds, if all its parts are alive. *)
  val read : Cell.t -> t option
end

(* The ephemerons whose hashes end alike, newest first. *)
type chain = End | Link of { hash : int; cell : Cell.t; next : chain }

let rec fold_chain f so_far = function
  | End -> so_far
  | Link { hash; cell; next } -> fold_chain f (f so_far hash cell) next

let link next hash cell = Link { hash; cell; next }
let chain_length chain = fold_chain (fun length _ _ -> length + 1) 0 chain

(* At two ephemerons for each chain the dead ones go, and the table doubles unless that leaves it half empty. *)
module Table (K : Key) = struct
  type key = K.t
  type 'a t = { mutable chains : chain array; first_size : int; seed : int; mutable count : int }

  let create ?(random = Hashtbl.is_randomized ()) hint =
    let seed = if random then Random.State.bits (Random.State.make_self_init ()) else 0 in
    let first_size = Bucketing.width_for hint in
    { chains = Array.make first_size End; first_size; seed; count = 0 }

  let restart t size =
    t.chains <- Array.make size End;
    t.count <- 0

  let clear t = if t.count > 0 then restart t (Array.length t.chains)
  let reset t = restart t t.first_size
  let copy t = { t with chains = Array.copy t.chains }
  let length t = t.count
  let place t hash = hash land (Array.length t.chains - 1)

  let push t hash cell =
    let i = place t hash in
    t.chains.(i) <- link t.chains.(i) hash cell;
    t.count <- t.count + 1

  let stats t =
    let bucket_histogram = Bucketing.histogram (Array.map chain_length t.chains) in
    let max_bucket_length = Array.length bucket_histogram - 1 in
    { Hashtbl.num_bindings = t.count; num_buckets = Array.length t.chains; max_bucket_length; bucket_histogram }

  let rebuild t size =
    let old = t.chains in
    restart t size;
    let if_alive kept hash cell = if Cell.check_data cell then link kept hash cell else kept in
    Array.iter (fun chain -> fold_chain (fun () -> push t) () (fold_chain if_alive End chain)) old

  let clean t = rebuild t (Array.length t.chains)

  let stats_alive t =
    let alive = copy t in
    clean alive;
    stats alive

  let matches key e = match K.read e with Some held -> K.equal key held | None -> false

  let add t key data =
    let size = Array.length t.chains in
    if t.count >= 2 * size then begin
      let count_alive count _ cell = if Cell.check_data cell then count + 1 else count in
      let alive = Array.fold_left (fold_chain count_alive) 0 t.chains in
      rebuild t (if alive > size then 2 * size else size)
    end;
    push t (K.seeded_hash t.seed key) (cell (K.cut key) data)

  let remove t key =
    let wanted = K.seeded_hash t.seed key in
    let i = place t wanted in
    let rec search passed = function
      | End -> ()
      | Link { hash; cell; next } when hash = wanted && matches key cell ->
        t.chains.(i) <- fold_chain link next passed;
        t.count <- t.count - 1
      | Link { hash; cell; next } -> search (link passed hash cell) next
    in
    search End t.chains.(i)

  let data_for key wanted hash cell = if Int.equal hash wanted && matches key cell then data_of cell else None

  let find_all t key =
    let wanted = K.seeded_hash t.seed key in
    let gather found hash cell = match data_for key wanted hash cell with Some data -> data :: found | None -> found in
    List.rev (fold_chain gather [] t.chains.(place t wanted))

  let find_opt t key =
    let wanted = K.seeded_hash t.seed key in
    let rec search = function
      | End -> None
      | Link { hash; cell; next } -> (match data_for key wanted hash cell with None -> search next | found -> found)
    in
    search t.chains.(place t wanted)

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
    let read e = Option.map Obj.obj (Cell.get_key e 0)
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

    let read e =
      match (Cell.get_key e 0, Cell.get_key e 1) with
      | Some first, Some second -> Some (Obj.obj first, Obj.obj second)
      | _ -> None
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

    let read e =
      let parts = parts_of e in
      if List.length parts = Cell.length e then Some (Array.of_list (List.map Obj.obj parts)) else None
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
