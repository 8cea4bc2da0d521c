(** The folders in which a tool looks for compiled files. *)

(** A folder, with the files that it had when it was added. *)
module Dir : sig
  type t

  val create : hidden:bool -> string -> t
  (** Lists a folder. One that cannot be read is empty. *)

  val path : t -> string
  (** Where it is. *)

  val files : t -> string list
  (** The names in it. *)

  val hidden : t -> bool
  (** Whether it came from [-H]. *)

  val find : t -> string -> string option
  (** The path of the file of this name. *)

  val find_normalized : t -> string -> string option
  (** As {!find}, whatever the case of the first letter. *)
end

(** Looks for a file that the path lacks, with the given way to search a folder. It may raise [Not_found]. *)
type auto_include_callback = (Dir.t -> string -> string option) -> string -> string

type paths = { visible : string list; hidden : string list }
type visibility = Visible | Hidden

val no_auto_include : auto_include_callback
(** Finds nothing. *)

val init : auto_include:auto_include_callback -> visible:string list -> hidden:string list -> unit
(** Replaces the path. *)

val reset : unit -> unit
(** Empties the path. *)

val add_dir : hidden:bool -> string -> unit
(** Adds a folder to search last. *)

val append_dir : Dir.t -> unit
(** As {!add_dir}. *)

val prepend_dir : Dir.t -> unit
(** Adds a folder to search first. *)

val remove_dir : string -> unit
(** Takes a folder out of the path. *)

val get_paths : unit -> paths
(** The folders of each kind, in the order of search. *)

val get_path_list : unit -> string list
(** The visible folders, then the hidden ones. *)

val get_visible : unit -> Dir.t list
(** The visible folders. *)

val find : string -> string
(** The path of the first file of this name. Raises [Not_found]. *)

val find_normalized : string -> string
(** As {!find}, whatever the case of the first letter. *)

val find_normalized_with_visibility : string -> string * visibility
(** As {!find_normalized}, with the kind of its folder. *)
