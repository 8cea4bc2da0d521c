(** Finds the compilation units that a tree may refer to, from its syntax alone. *)

module String = Misc.Stdlib.String

(** What is known of a module: the units that naming it refers to, and its submodules. *)
type map_tree = Node of String.Set.t * bound_map

(** The modules that are in scope, by name. *)
and bound_map = map_tree String.Map.t

val make_leaf : string -> map_tree
(** A module that stands for this unit. *)

val make_node : bound_map -> map_tree
(** A module with these submodules. *)

val weaken_map : String.Set.t -> map_tree -> map_tree
(** Makes a module, and each one inside it, refer to these units too. *)

val free_structure_names : String.Set.t ref
(** The units that the functions below have found so far. *)

val pp_deps : string list ref
(** For a tool to keep the files that its preprocessors read. *)

val open_module : bound_map -> Longident.t -> bound_map
(** The scope after an [open]. *)

val add_implementation : bound_map -> Parsetree.structure -> unit
(** Adds the units that an implementation names to {!free_structure_names}. *)

val add_signature : bound_map -> Parsetree.signature -> unit
(** Likewise for an interface. *)

val add_use_file : bound_map -> Parsetree.toplevel_phrase list -> unit
(** Likewise for a script. *)

val add_implementation_binding : bound_map -> Parsetree.structure -> bound_map
(** As {!add_implementation}, and gives the modules that it defines. Under [Clflags.transparent_modules], the target
    of an alias counts only when the alias is used. *)

val add_signature_binding : bound_map -> Parsetree.signature -> bound_map
(** Likewise for an interface. *)
