(** With
two lines. *)
val f : int (** Parameter. *) -> x:int (** Labelled. *) -> int (** f. *)

(** Floats. *)

;;
type t := int (** t. *)

module M := N (** M. *)

exception E (** E. *)

class c : int (** Parameter. *) -> object (** Leads. *)

  method m : int (** m. *)

  (** Floats. *)

  [@@@a]
end
(** c. *)
