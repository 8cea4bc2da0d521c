(** Evidence about types. *)

type (_, _) eq = Equal : ('a, 'a) eq
(** A proof that two types are the same. *)

(** Tokens that stand for a type. *)
module Id : sig
  type !'a t

  val make : unit -> 'a t
  (** A token that differs from every other. *)

  val uid : 'a t -> int
  (** A token's number. *)

  val provably_equal : 'a t -> 'b t -> ('a, 'b) eq option
  (** A proof that the types are the same, if the tokens are. *)
end
