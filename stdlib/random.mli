(** Pseudo-random numbers, which are not fit for secrets. An empty range raises
    [Invalid_argument]. *)

val init : int -> unit
(** Restarts the default generator from a seed. *)

val full_init : int array -> unit
(** Restarts the default generator from several seeds. *)

val self_init : unit -> unit
(** Restarts the default generator from a seed that the system chooses. *)

val bits : unit -> int
(** 30 random bits. *)

val int : int -> int
(** A number from 0 to just below a bound, which is less than 2{^ 30}. *)

val full_int : int -> int
(** Like [int], for any positive bound. *)

val int_in_range : min:int -> max:int -> int
(** A number from [min] to [max], both included. *)

val int32 : Int32.t -> Int32.t
(** [full_int] for [int32]. *)

val int32_in_range : min:int32 -> max:int32 -> int32
(** [int_in_range] for [int32]. *)

val nativeint : Nativeint.t -> Nativeint.t
(** [full_int] for [nativeint]. *)

val nativeint_in_range : min:nativeint -> max:nativeint -> nativeint
(** [int_in_range] for [nativeint]. *)

val int64 : Int64.t -> Int64.t
(** [full_int] for [int64]. *)

val int64_in_range : min:int64 -> max:int64 -> int64
(** [int_in_range] for [int64]. *)

val float : float -> float
(** A float between 0 and a bound. *)

val bool : unit -> bool
(** True or false, with equal odds. *)

val bits32 : unit -> Int32.t
(** 32 random bits. *)

val bits64 : unit -> Int64.t
(** 64 random bits. *)

val nativebits : unit -> Nativeint.t
(** A word of random bits. *)

(** Generators other than the default one. *)
module State : sig
  type t

  val make : int array -> t
  (** A generator, from seeds. *)

  val make_self_init : unit -> t
  (** A generator, from a seed that the system chooses. *)

  val copy : t -> t
  (** A generator that will give the same numbers. *)

  val split : t -> t
  (** An independent generator, drawn from this one. *)

  val to_binary_string : t -> string
  (** A generator's state as a string. *)

  val of_binary_string : string -> t
  (** The inverse of [to_binary_string]; raises [Failure]. *)

  val bits : t -> int
  (** 30 random bits. *)

  val int : t -> int -> int
  (** A number from 0 to just below a bound, which is less than 2{^ 30}. *)

  val full_int : t -> int -> int
  (** Like [int], for any positive bound. *)

  val int_in_range : t -> min:int -> max:int -> int
  (** A number from [min] to [max], both included. *)

  val int32 : t -> Int32.t -> Int32.t
  (** [full_int] for [int32]. *)

  val int32_in_range : t -> min:int32 -> max:int32 -> int32
  (** [int_in_range] for [int32]. *)

  val nativeint : t -> Nativeint.t -> Nativeint.t
  (** [full_int] for [nativeint]. *)

  val nativeint_in_range : t -> min:nativeint -> max:nativeint -> nativeint
  (** [int_in_range] for [nativeint]. *)

  val int64 : t -> Int64.t -> Int64.t
  (** [full_int] for [int64]. *)

  val int64_in_range : t -> min:int64 -> max:int64 -> int64
  (** [int_in_range] for [int64]. *)

  val float : t -> float -> float
  (** A float between 0 and a bound. *)

  val bool : t -> bool
  (** True or false, with equal odds. *)

  val bits32 : t -> Int32.t
  (** 32 random bits. *)

  val bits64 : t -> Int64.t
  (** 64 random bits. *)

  val nativebits : t -> Nativeint.t
  (** A word of random bits. *)
end

val get_state : unit -> State.t
(** A copy of the default generator. *)

val set_state : State.t -> unit
(** Makes the default generator a copy of this one. *)

val split : unit -> State.t
(** An independent generator, drawn from the default one. *)
