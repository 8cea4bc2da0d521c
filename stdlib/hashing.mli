(** The structural hash, which many modules offer at their own type. Private to the library. *)

external mix : int -> int -> int -> 'a -> int = "caml_hash" [@@noalloc]
(** [mix meaningful total seed x] reads at most [meaningful] leaves among [total] nodes of [x]. *)

val seeded_hash : int -> 'a -> int
(** [mix] with the usual limits. *)

val hash : 'a -> int
(** [seeded_hash] with the seed 0. *)
