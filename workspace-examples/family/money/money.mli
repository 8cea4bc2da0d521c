(** Currencies. An amount is a whole number of a currency's smallest coin. *)

(** What the packs need to know of a currency. *)
module type S = sig
  (** The three letters by which banks know it. *)
  val code : string

  (** An amount as it is printed on a receipt. *)
  val show : int -> string
end

module Euro : S
module Yen : S
