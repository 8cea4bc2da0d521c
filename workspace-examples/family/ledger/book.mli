(** The record of all money that came in or went out. *)

type entry = private {
  reason : string;  (** What it was for. *)
  amount : int;  (** Negative for money that went out. *)
}

(** Raised by {!post}. *)
exception Overdrawn

(** [post reason amount] adds an entry.

    @raise Overdrawn if the {!balance} would fall below zero. *)
val post : string -> int -> entry

(** {1 Reading} *)

(** All entries, the oldest first. *)
val entries : unit -> entry list

(** The sum of all amounts. *)
val balance : unit -> int
