module type Thing = sig
  type t

  include Hashtbl.HashedType with type t := t
  include Map.OrderedType with type t := t

  val output : out_channel -> t -> unit
  val print : Format.formatter -> t -> unit
end

module type Set = sig
  module T : Set.OrderedType
  include Set.S with type elt = T.t and type t = Set.Make(T).t

  val output : out_channel -> t -> unit
  val print : Format.formatter -> t -> unit
  val to_string : t -> string
  val of_list : elt list -> t
  val map : (elt -> elt) -> t -> t
end

module type Map = sig
  module T : Map.OrderedType
  include Map.S with type key = T.t and type 'a t = 'a Map.Make(T).t

  val of_list : (key * 'a) list -> 'a t
  val disjoint_union : ?eq:('a -> 'a -> bool) -> ?print:(Format.formatter -> 'a -> unit) -> 'a t -> 'a t -> 'a t
  val union_right : 'a t -> 'a t -> 'a t
  val union_left : 'a t -> 'a t -> 'a t
  val union_merge : ('a -> 'a -> 'a) -> 'a t -> 'a t -> 'a t
  val rename : key t -> key -> key
  val map_keys : (key -> key) -> 'a t -> 'a t
  val keys : 'a t -> Set.Make(T).t
  val data : 'a t -> 'a list
  val of_set : (key -> 'a) -> Set.Make(T).t -> 'a t
  val transpose_keys_and_data : key t -> key t
  val transpose_keys_and_data_set : key t -> Set.Make(T).t t
  val print : (Format.formatter -> 'a -> unit) -> Format.formatter -> 'a t -> unit
end

module type Tbl = sig
  module T : sig
    type t

    include Map.OrderedType with type t := t
    include Hashtbl.HashedType with type t := t
  end

  include Hashtbl.S with type key = T.t and type 'a t = 'a Hashtbl.Make(T).t

  val to_list : 'a t -> (T.t * 'a) list
  val of_list : (T.t * 'a) list -> 'a t
  val to_map : 'a t -> 'a Map.Make(T).t
  val of_map : 'a Map.Make(T).t -> 'a t
  val memoize : 'a t -> (key -> 'a) -> key -> 'a
  val map : 'a t -> ('a -> 'b) -> 'b t
end

module type S = sig
  type t

  module T : Thing with type t = t
  include Thing with type t := T.t
  module Set : Set with module T := T
  module Map : Map with module T := T
  module Tbl : Tbl with module T := T
end

module Pair (A : Thing) (B : Thing) = struct
  type t = A.t * B.t

  let equal (a, b) (c, d) = A.equal a c && B.equal b d
  let compare (a, b) (c, d) = match A.compare a c with 0 -> B.compare b d | order -> order
  let hash (a, b) = Hashtbl.hash (A.hash a, B.hash b)
  let output out (a, b) = Printf.fprintf out "(%a, %a)" A.output a B.output b
  let print out (a, b) = Format.fprintf out "@[<1>(%a,@ %a)@]" A.print a B.print b
end

let between_braces print out =
  Format.fprintf out "@[<2>{%a }@]" (fun out -> List.iter (Format.fprintf out "@ %a" print))

module Make (T : Thing) = struct
  module T = T
  include T

  module Set = struct
    include Set.Make (T)

    let print out set = between_braces T.print out (to_list set)
    let to_string = Format.asprintf "%a" print
    let output out set = output_string out (to_string set)
  end

  module Map = struct
    include Map.Make (T)

    let union_merge merge = union (fun _ left right -> Some (merge left right))
    let union_left left = union_merge Fun.const left
    let union_right left right = union_left right left

    let disjoint_union ?(eq = fun _ _ -> false) ?(print = fun out _ -> Format.pp_print_string out "a value") =
      union (fun key left right ->
          if eq left right then Some left
          else Misc.fatal_errorf "Both maps have the key %a, with %a and %a" T.print key print left print right)

    let rename map key = Option.value (find_opt key map) ~default:key
    let map_keys change map = fold (fun key -> add (change key)) map empty
    let keys map = Set.of_seq (Seq.map fst (to_seq map))
    let data map = List.map snd (bindings map)
    let of_set value set = Set.fold (fun key -> add key (value key)) set empty
    let transpose_keys_and_data map = fold (Fun.flip add) map empty
    let transpose_keys_and_data_set all = map Set.of_list (fold (Fun.flip add_to_list) all empty)

    let print value out map =
      between_braces (fun out (key, it) -> Format.fprintf out "@[<1>(%a@ %a)@]" T.print key value it) out (bindings map)
  end

  module Tbl = struct
    include Hashtbl.Make (T)

    let to_list table = List.of_seq (to_seq table)
    let of_list bindings = of_seq (List.to_seq bindings)
    let to_map table = Map.of_seq (to_seq table)
    let of_map map = of_seq (Map.to_seq map)
    let map table change = of_map (Map.map change (to_map table))

    let memoize table compute key =
      if not (mem table key) then replace table key (compute key);
      find table key
  end
end
