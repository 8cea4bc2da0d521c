(** The run-time representation of values. Nothing here is checked, and misuse crashes the
    program. *)

type t
(** Any value. *)

type raw_data = nativeint
(** The bits of a field. *)

external repr : 'a -> t = "%identity"
(** Forgets a value's type. *)

external obj : t -> 'a = "%identity"
(** Asserts a value's type. *)

external magic : 'a -> 'b = "%identity"
(** Changes a value's type. *)

val is_block : t -> bool
(** Whether it is a pointer to a block. *)

external is_int : t -> bool = "%obj_is_int"
(** Whether it is an immediate. *)

external tag : t -> int = "caml_obj_tag" [@@noalloc]
(** A block's tag, or [int_tag]. *)

external size : t -> int = "%obj_size"
(** A block's number of words. *)

external reachable_words : t -> int = "caml_obj_reachable_words"
(** The words, headers included, of the heap blocks that can be reached from a value. *)

external field : t -> int -> t = "%obj_field"
(** A block's field. *)

external set_field : t -> int -> t -> unit = "%obj_set_field"
(** Replaces a block's field. *)

val double_field : t -> int -> float
(** A field of a flat block of floats. *)

val set_double_field : t -> int -> float -> unit
(** Replaces a field of a flat block of floats. *)

external raw_field : t -> int -> raw_data = "caml_obj_raw_field"
(** A field's bits. *)

external set_raw_field : t -> int -> raw_data -> unit = "caml_obj_set_raw_field"
(** Replaces a field's bits. *)

external new_block : int -> int -> t = "caml_obj_block"
(** [new_block tag size] allocates a block. *)

external dup : t -> t = "caml_obj_dup"
(** A shallow copy. *)

external add_offset : t -> Int32.t -> t = "caml_obj_add_offset"
(** Adds a number of bytes to a pointer. *)

external with_tag : int -> t -> t = "caml_obj_with_tag"
(** A shallow copy with another tag. *)

val first_non_constant_constructor_tag : int
(** The tag of a variant's first constructor with arguments. *)

val last_non_constant_constructor_tag : int
(** The greatest tag that a constructor can have. *)

val forcing_tag : int
(** The tag of a lazy value that is being computed. *)

val cont_tag : int
(** The tag reserved for continuations. *)

val lazy_tag : int
(** The tag of a lazy value that has not been computed. *)

val closure_tag : int
(** The tag of functions. *)

val object_tag : int
(** The tag of objects and of extension constructors. *)

val infix_tag : int
(** The tag reserved for functions inside another's block. *)

val forward_tag : int
(** The tag of a lazy value that has been computed. *)

val no_scan_tag : int
(** The least tag of blocks whose fields are not values. *)

val abstract_tag : int
(** The tag of opaque data. *)

val string_tag : int
(** The tag of strings and bytes. *)

val double_tag : int
(** The tag of boxed floats. *)

val double_array_tag : int
(** The tag of flat arrays and records of floats. *)

val custom_tag : int
(** The tag of blocks with their own operations. *)

val int_tag : int
(** What [tag] gives for an immediate. *)

val out_of_heap_tag : int
(** What [tag] gives for a null pointer. *)

val unaligned_tag : int
(** What [tag] gives for a pointer that is not aligned. *)

(** The constructors of exceptions and other extensible types. *)
module Extension_constructor : sig
  type t = extension_constructor

  val of_val : 'a -> t
  (** The constructor of a value; raises [Invalid_argument] if its type is not extensible. *)

  val name : t -> string
  (** The constructor's path. *)

  val id : t -> int
  (** A number that no other constructor has. *)
end

(** Weak keys, with data that lives only while all of them do. *)
module Ephemeron : sig
  type obj_t = t
  type t

  val create : int -> t
  (** An ephemeron with this many keys, all unset. *)

  val length : t -> int
  (** The number of keys. *)

  val get_key : t -> int -> obj_t option
  (** The key at an index, if it is set and alive. *)

  val get_key_copy : t -> int -> obj_t option
  (** Like [get_key], giving a shallow copy. *)

  val set_key : t -> int -> obj_t -> unit
  (** Sets the key at an index. *)

  val unset_key : t -> int -> unit
  (** Unsets the key at an index. *)

  val check_key : t -> int -> bool
  (** Whether the key at an index is set and alive. *)

  val blit_key : t -> int -> t -> int -> int -> unit
  (** Copies a range of keys, as [Array.blit] does. *)

  val get_data : t -> obj_t option
  (** The data, if it is set and no key has died. *)

  val get_data_copy : t -> obj_t option
  (** Like [get_data], giving a shallow copy. *)

  val set_data : t -> obj_t -> unit
  (** Sets the data. *)

  val unset_data : t -> unit
  (** Unsets the data. *)

  val check_data : t -> bool
  (** Whether [get_data] would give something. *)

  val blit_data : t -> t -> unit
  (** Copies the first ephemeron's data to the second. *)

  val max_ephe_length : int
  (** The greatest number of keys. *)
end
