(** Leads the file. *)

(** Floats. *)

(** Before a. *)
let a = 1
(** After a. *)

(** First of two. *)
(* plain *)
(** Second of two. *)
let b = 2
(** Between b and c. *)
let c = 3
(**)
let d = (** In an expression. *) 4

(** Floats before and. *)

(** Before e. *)
and e = let (** Local. *) f = 1 (** Local too. *) in f

(**/**)
(** After the stop. *)
let g = 5 (**/**) (** After another. *)

(*** Not documentation. *) (***)

(** Before an expression. *)
;; 6 (** After it. *) ;;

(** Between separators. *)

;;

(** Before an attribute. *)
[@@@a (** In a payload. *)]
(** After an attribute. *)

[%%e (** Leads a payload. *)

  let x = 1

  (** Ends it. *)] (** After an extension. *)

type t = A (** A. *) | B of int [@a] (** B. *)
(** The type. *)

and u = { x : int; (** x. *) y : int (** y. *); (** Spare. *) z : int [@a]; [@b] (** z. *) }

type v = [ `A (** Tag. *) | w (** Inherited. *) ] * < m : int (** m. *); n : int; (** n. *) .. >
type w = | C (** Taken by C. *)
type x += D (** D. *) | E = F (** E. *)
(** The extension. *)

(** Before the exception. *)
exception G [@a] [@@b] (** After it. *)

module Empty = struct (** Alone. *) end

module Spaced = struct
  (** Leads. *)

  let%e x = 1 (** x. *)

  (** Ends. *)
end
(** The module. *)

module rec M : sig (** Leads. *) val x : int end = N

(** Floats before and. *)

and N : S = M (** N. *)

(** The class. *)
class c = object (** Leads. *)

  (** v. *)
  val v = 1

  (** Floats. *)

  method m = 1 (** Between two. *)
  initializer ()

  (** Ends. *)
end

and d = let x = 1 (** Local. *) in object (** Alone. *) end

open M (** Open. *)

include M (** Include. *)

(** Ends the file. *)
