(** What compiled code calls to make classes and objects. *)

(** The hash of a public method's name. *)
type tag

val public_method_label : string -> tag

(** An object of any type. *)
type obj

(** A method, or anything else that is known here only as a value. *)
type code

(** A shallow copy with an identity of its own. *)
val copy : (< .. > as 'a) -> 'a

(** The method that the object has under this tag. It takes the object first. *)
val public_method : obj -> tag -> code

(** {1 Tables} *)

(** The layout and the methods of the objects of one class, to which the class and its ancestors add. *)
type table

(** A table with no members. *)
val table : unit -> table

(** The index in an object of the instance variable of this name, which is added if it is new. *)
val slot : table -> string -> int

(** A new index in an object, which no name reaches. *)
val hidden_slot : table -> int

(** The index among the methods of the one of this name, which is added if it is new. *)
val entry : table -> string -> int

(** The method that has this name so far. *)
val definition : table -> string -> code

(** Defines or overrides the method at this index. *)
val set_method : table -> int -> code -> unit

(** Adds what runs on each new object, after the initializers that were added before. *)
val add_initializer : table -> (obj -> unit) -> unit

(** What the names of members mean. *)
type scope

(** Hides all but these variables and methods, until the scope that it gives is restored. *)
val narrow : table -> string list -> string list -> scope

(** Undoes {!narrow}. *)
val restore : table -> scope -> unit

(** Completes a table, whose public methods have these names. *)
val seal : table -> string list -> unit

(** {1 Objects} *)

(** [start table given] is [given] if that is an object, and a new one if it is unit. *)
val start : table -> obj -> obj

(** [finish table given made] runs the initializers of [made], if [given] is unit. *)
val finish : table -> obj -> obj -> obj

(** {1 Classes} *)

type definition

(** Adds a class to a table, and gives the function that initialises its part of an object. *)
val extend : table -> definition -> code

(** Fills in a class from its public methods and from what {!extend} is to do. *)
val define : definition -> string list -> (table -> code) -> unit

(** {1 For compilers of OCaml} *)

(** A method's code. *)
type closure

(** The shapes of simple methods, in OCaml's order. A compiler that targets OCaml's runtime writes their
    numbers into its output. Nothing here uses them. *)
type impl =
  | GetConst | GetVar | GetEnv | GetMeth | SetVar
  | AppConst | AppVar | AppEnv | AppMeth
  | AppConstConst | AppConstVar | AppConstEnv | AppConstMeth
  | AppVarConst | AppEnvConst | AppMethConst
  | MethAppConst | MethAppVar | MethAppEnv | MethAppMeth
  | SendConst | SendVar | SendEnv | SendMeth
  | Closure of closure
