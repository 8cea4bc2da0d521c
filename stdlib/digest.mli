(** Short fingerprints of data. The functions outside the submodules use MD5, which does not resist
    attack. *)

type t = string

val compare : t -> t -> int
(** The order of strings. *)

val equal : t -> t -> bool
(** Whether two digests are the same. *)

val string : string -> t
(** The digest of a string. *)

val bytes : bytes -> t
(** The digest of bytes. *)

val substring : string -> int -> int -> t
(** [substring s pos len] is the digest of a range. *)

val subbytes : bytes -> int -> int -> t
(** Like [substring], from bytes. *)

val channel : in_channel -> int -> t
(** The digest of this many bytes of input, or of all if negative; raises [End_of_file]. *)

val file : string -> t
(** The digest of a file's contents. *)

val output : out_channel -> t -> unit
(** Writes a digest's bytes. *)

val input : in_channel -> t
(** Reads a digest's bytes. *)

val to_hex : t -> string
(** Writes in hexadecimal. *)

val of_hex : string -> t
(** Reads hexadecimal; raises [Invalid_argument]. *)

val from_hex : string -> t
(** Another name for [of_hex]. *)

(** One hash function. *)
module type S = sig
  type t = string

  val hash_length : int
  (** The number of bytes in a digest. *)

  val compare : t -> t -> int
  (** The order of strings. *)

  val equal : t -> t -> bool
  (** Whether two digests are the same. *)

  val string : string -> t
  (** The digest of a string. *)

  val bytes : bytes -> t
  (** The digest of bytes. *)

  val substring : string -> int -> int -> t
  (** [substring s pos len] is the digest of a range. *)

  val subbytes : bytes -> int -> int -> t
  (** Like [substring], from bytes. *)

  val channel : in_channel -> int -> t
  (** The digest of this many bytes of input, or of all if negative; raises [End_of_file]. *)

  val file : string -> t
  (** The digest of a file's contents. *)

  val output : out_channel -> t -> unit
  (** Writes a digest's bytes. *)

  val input : in_channel -> t
  (** Reads a digest's bytes. *)

  val to_hex : t -> string
  (** Writes in hexadecimal. *)

  val of_hex : string -> t
  (** Reads hexadecimal; raises [Invalid_argument]. *)
end

(** BLAKE2b, with 16 bytes. *)
module BLAKE128 : S

(** BLAKE2b, with 32 bytes. *)
module BLAKE256 : S

(** BLAKE2b, with 64 bytes. *)
module BLAKE512 : S

(** MD5, with 16 bytes. *)
module MD5 : S
