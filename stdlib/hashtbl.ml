(* Separate chaining over a power of two of buckets. Programs see the order of iteration, which
   follows from three rules: a new binding goes first in its chain, the table doubles when it has
   more than two bindings a bucket, and doubling keeps the order within each chain. *)

type ('a, 'b) chain = End | Link of { mutable key : 'a; mutable value : 'b; mutable next : ('a, 'b) chain }

(* [first_width] is negated during a traversal, when links must stay in their chains. It has both
   jobs so that a marshalled table has the four fields that other compilers' programs expect. *)
type ('a, 'b) t = {
  mutable count : int;
  mutable buckets : ('a, 'b) chain array;
  seed : int;
  mutable first_width : int;
}

type statistics = {
  num_bindings : int;
  num_buckets : int;
  max_bucket_length : int;
  bucket_histogram : int array;
}

external random_seed : unit -> int array = "caml_sys_random_seed"
external randomized_by_environment : unit -> bool = "caml_sys_randomizes_tables"

(* As under ocamlopt, a program that uses this module has [Printexc] word its uncaught exceptions. *)
let () = ignore Printexc.to_string
let hash = Hashing.hash
let seeded_hash = Hashing.seeded_hash
let hash_param meaningful total x = Hashing.mix meaningful total 0 x
let seeded_hash_param meaningful total seed x = Hashing.mix meaningful total seed x
let randomized = ref (randomized_by_environment ())
let randomize () = randomized := true
let is_randomized () = !randomized
let fresh_seed () = Hashing.mix 100 100 0 (random_seed ())

let create ?(random = !randomized) hint =
  let width = Bucketing.width_for hint in
  let seed = if random then fresh_seed () else 0 in
  { count = 0; buckets = Array.make width End; seed; first_width = width }

let length t = t.count
let[@inline] width t = Array.length t.buckets

let clear t =
  if t.count > 0 then Array.fill t.buckets 0 (width t) End;
  t.count <- 0

let reset t =
  if width t <> abs t.first_width then begin
    t.buckets <- Array.make (abs t.first_width) End;
    t.count <- 0
  end
  else clear t

let[@tail_mod_cons] rec copy_chain = function
  | End -> End
  | Link { key; value; next } -> Link { key; value; next = copy_chain next }

let copy t = { t with buckets = Array.map copy_chain t.buckets; first_width = abs t.first_width }

(* Changes. Nothing here compares keys, so every kind of table shares this code. *)

(* Makes [chain] follow the link [previous], or start bucket [i] if that is [End]. *)
let[@inline] attach buckets i previous chain =
  match previous with
  | Link link -> if link.next != chain then link.next <- chain
  | End -> buckets.(i) <- chain

(* Shares an old chain between the buckets [low] and [low + half] of a doubled array. *)
let rec deal hash seed buckets low half last_low last_high = function
  | End ->
    attach buckets low last_low End;
    attach buckets (low + half) last_high End
  | Link { key; next; _ } as link ->
    if hash seed key land half = 0 then begin
      attach buckets low last_low link;
      deal hash seed buckets low half link last_high next
    end
    else begin
      attach buckets (low + half) last_high link;
      deal hash seed buckets low half last_low link next
    end

let double hash t =
  let old = if t.first_width < 0 then Array.map copy_chain t.buckets else t.buckets in
  let half = Array.length old in
  let buckets = Array.make (2 * half) End in
  t.buckets <- buckets;
  for low = 0 to half - 1 do
    deal hash t.seed buckets low half End End (Array.unsafe_get old low)
  done

(* Another thread may replace the array, so an unchecked access reads the field once. *)
let[@inline] chain_of { buckets; _ } code = Array.unsafe_get buckets (code land (Array.length buckets - 1))

let insert hash t code key value =
  let buckets = t.buckets in
  let i = code land (Array.length buckets - 1) in
  Array.unsafe_set buckets i (Link { key; value; next = Array.unsafe_get buckets i });
  t.count <- t.count + 1;
  if t.count > 2 * width t then double hash t

let[@inline] overwrite hash t code key value = function
  | End -> insert hash t code key value
  | Link link ->
    if link.key != key then link.key <- key;
    link.value <- value

let rec before target previous = function
  | Link { next; _ } as link when link != target -> before target link next
  | _ -> previous

let unlink t code = function
  | End -> ()
  | Link { next; _ } as link ->
    attach t.buckets (code land (width t - 1)) (before link End (chain_of t code)) next;
    t.count <- t.count - 1

let[@inline] value_of = function Link { value; _ } -> value | End -> raise Not_found
let[@inline] value_opt = function Link { value; _ } -> Some value | End -> None

let[@tail_mod_cons] rec values_of seek key chain =
  match seek key chain with End -> [] | Link { value; next; _ } -> value :: values_of seek key next

(* Traversal *)

let traverse t visit =
  let outside = t.first_width in
  t.first_width <- -abs outside;
  match visit t.buckets with
  | result ->
    t.first_width <- outside;
    result
  | exception e ->
    t.first_width <- outside;
    raise e

let rec iter_chain f = function
  | End -> ()
  | Link { key; value; next } ->
    f key value;
    iter_chain f next

let rec fold_chain f acc = function
  | End -> acc
  | Link { key; value; next } -> fold_chain f (f key value acc) next

let iter f t = traverse t (fun buckets -> Array.iter (fun chain -> iter_chain f chain) buckets)

let fold f t acc =
  traverse t (fun buckets -> Array.fold_left (fun acc chain -> fold_chain f acc chain) acc buckets)

let rec sift f t buckets i kept = function
  | End -> ()
  | Link ({ key; value; next } as fields) as link -> (
    match f key value with
    | Some value ->
      fields.value <- value;
      sift f t buckets i link next
    | None ->
      attach buckets i kept next;
      t.count <- t.count - 1;
      sift f t buckets i kept next)

let filter_map_inplace f t =
  traverse t (fun buckets -> Array.iteri (fun i chain -> sift f t buckets i End chain) buckets)

let stats t =
  let bucket_histogram = Bucketing.histogram (Array.map (fold_chain (fun _ _ n -> n + 1) 0) t.buckets) in
  let max_bucket_length = Array.length bucket_histogram - 1 in
  { num_bindings = t.count; num_buckets = width t; max_bucket_length; bucket_histogram }

let rec items f buckets i chain () =
  match chain with
  | Link { key; value; next } -> Seq.Cons (f key value, items f buckets i next)
  | End -> if i = Array.length buckets then Seq.Nil else items f buckets (i + 1) buckets.(i) ()

let to_seq t = items (fun key value -> (key, value)) t.buckets 0 End
let to_seq_keys t = items (fun key _ -> key) t.buckets 0 End
let to_seq_values t = items (fun _ value -> value) t.buckets 0 End

let rec store_all store t seq =
  match seq () with
  | Seq.Nil -> ()
  | Seq.Cons ((key, value), rest) ->
    store t key value;
    store_all store t rest

let filled store t seq =
  store_all store t seq;
  t

(* Tables with their own equality *)

module type HashedType = sig
  type t

  val equal : t -> t -> bool
  val hash : t -> int
end

module type SeededHashedType = sig
  type t

  val equal : t -> t -> bool
  val seeded_hash : int -> t -> int
end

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
  val iter : (key -> 'a -> unit) -> 'a t -> unit
  val filter_map_inplace : (key -> 'a -> 'a option) -> 'a t -> unit
  val fold : (key -> 'a -> 'acc -> 'acc) -> 'a t -> 'acc -> 'acc
  val length : 'a t -> int
  val stats : 'a t -> statistics
  val to_seq : 'a t -> (key * 'a) Seq.t
  val to_seq_keys : 'a t -> key Seq.t
  val to_seq_values : 'a t -> 'a Seq.t
  val add_seq : 'a t -> (key * 'a) Seq.t -> unit
  val replace_seq : 'a t -> (key * 'a) Seq.t -> unit
  val of_seq : (key * 'a) Seq.t -> 'a t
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
  val iter : (key -> 'a -> unit) -> 'a t -> unit
  val filter_map_inplace : (key -> 'a -> 'a option) -> 'a t -> unit
  val fold : (key -> 'a -> 'acc -> 'acc) -> 'a t -> 'acc -> 'acc
  val length : 'a t -> int
  val stats : 'a t -> statistics
  val to_seq : 'a t -> (key * 'a) Seq.t
  val to_seq_keys : 'a t -> key Seq.t
  val to_seq_values : 'a t -> 'a Seq.t
  val add_seq : 'a t -> (key * 'a) Seq.t -> unit
  val replace_seq : 'a t -> (key * 'a) Seq.t -> unit
  val of_seq : (key * 'a) Seq.t -> 'a t
end

module MakeSeeded (H : SeededHashedType) = struct
  type key = H.t
  type nonrec 'a t = (key, 'a) t

  let rec seek wanted = function
    | Link { key; next; _ } when not (H.equal wanted key) -> seek wanted next
    | chain -> chain

  let[@inline] locate t key = seek key (chain_of t (H.seeded_hash t.seed key))
  let find t key = value_of (locate t key)
  let find_opt t key = value_opt (locate t key)
  let mem t key = locate t key != End
  let find_all t key = values_of seek key (chain_of t (H.seeded_hash t.seed key))
  let add t key value = insert H.seeded_hash t (H.seeded_hash t.seed key) key value

  let replace t key value =
    let code = H.seeded_hash t.seed key in
    overwrite H.seeded_hash t code key value (seek key (chain_of t code))

  let remove t key =
    let code = H.seeded_hash t.seed key in
    unlink t code (seek key (chain_of t code))

  let add_seq t seq = store_all add t seq
  let replace_seq t seq = store_all replace t seq
  let of_seq seq = filled replace (create 16) seq
  let create = create
  let clear = clear
  let reset = reset
  let copy = copy
  let length = length
  let iter = iter
  let fold = fold
  let filter_map_inplace = filter_map_inplace
  let stats = stats
  let to_seq = to_seq
  let to_seq_keys = to_seq_keys
  let to_seq_values = to_seq_values
end

module Make (H : HashedType) = struct
  include MakeSeeded (struct
    type t = H.t

    let equal = H.equal
    let seeded_hash _ key = H.hash key
  end)

  let create hint = create ~random:false hint
  let of_seq seq = filled replace (create 16) seq
end

(* Tables with structural equality *)

let rec seek wanted = function
  | Link { key; next; _ } when key != wanted && compare wanted key <> 0 -> seek wanted next
  | chain -> chain

let[@inline] code_of t key = Hashing.mix 10 100 t.seed key
let[@inline] locate t key = seek key (chain_of t (code_of t key))
let find t key = value_of (locate t key)
let find_opt t key = value_opt (locate t key)
let mem t key = locate t key != End
let find_all t key = values_of seek key (chain_of t (code_of t key))
let add t key value = insert seeded_hash t (code_of t key) key value

let replace t key value =
  let code = code_of t key in
  overwrite seeded_hash t code key value (seek key (chain_of t code))

let remove t key =
  let code = code_of t key in
  unlink t code (seek key (chain_of t code))

let add_seq t seq = store_all add t seq
let replace_seq t seq = store_all replace t seq
let of_seq seq = filled replace (create 16) seq

let rebuild ?(random = !randomized) t =
  let seed = if random then fresh_seed () else t.seed in
  let fresh = { count = 0; buckets = Array.make (width t) End; seed; first_width = abs t.first_width } in
  let rec add_oldest_first = function
    | End -> ()
    | Link { key; value; next } ->
      add_oldest_first next;
      add fresh key value
  in
  for i = width t - 1 downto 0 do
    add_oldest_first t.buckets.(i)
  done;
  fresh
