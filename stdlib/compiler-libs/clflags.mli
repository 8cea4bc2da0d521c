(** The compiler's flags, as references that a tool may set. Those that steer code generation are absent. *)

val absname : bool ref
(** [-absname] *)

val annotations : bool ref
(** [-annot] *)

val applicative_functors : bool ref
(** False under [-no-app-funct]. *)

val binary_annotations : bool ref
(** [-bin-annot] *)

val classic : bool ref
(** [-nolabels] *)

val compile_only : bool ref
(** [-c] *)

val debug : bool ref
(** [-g] *)

val dont_write_files : bool ref
(** Whether the tool writes no files. *)

val dump_parsetree : bool ref
(** [-dparsetree] *)

val dump_source : bool ref
(** [-dsource] *)

val dump_typedtree : bool ref
(** [-dtypedtree] *)

val keep_docs : bool ref
(** [-keep-docs] *)

val keep_locs : bool ref
(** False under [-no-keep-locs]. *)

val link_everything : bool ref
(** [-linkall] *)

val locations : bool ref
(** False under [-dno-locations]. *)

val native_code : bool ref
(** Whether the tool stands for ocamlopt. *)

val no_std_include : bool ref
(** [-nostdlib] *)

val no_cwd : bool ref
(** [-nocwd] *)

val noassert : bool ref
(** [-noassert] *)

val noinit : bool ref
(** [-noinit] *)

val nopervasives : bool ref
(** [-nopervasives] *)

val noprompt : bool ref
(** [-noprompt] *)

val noversion : bool ref
(** [-no-version] *)

val opaque : bool ref
(** [-opaque] *)

val principal : bool ref
(** [-principal] *)

val print_types : bool ref
(** [-i] *)

val real_paths : bool ref
(** False under [-short-paths]. *)

val recursive_types : bool ref
(** [-rectypes] *)

val strict_formats : bool ref
(** False under [-no-strict-formats]. *)

val strict_sequence : bool ref
(** [-strict-sequence] *)

val transparent_modules : bool ref
(** [-no-alias-deps] *)

val unboxed_types : bool ref
(** [-unboxed-types] *)

val unique_ids : bool ref
(** False under [-dno-unique-ids]. *)

val unsafe : bool ref
(** [-unsafe] *)

val use_threads : bool ref
(** [-thread] *)

val verbose : bool ref
(** [-verbose] *)

val all_ppx : string list ref
(** The arguments of [-ppx], the last first. *)

val hidden_include_dirs : string list ref
(** The arguments of [-H], the last first. *)

val include_dirs : string list ref
(** The arguments of [-I], the last first. *)

val open_modules : string list ref
(** The arguments of [-open], the last first. *)

val for_package : string option ref
(** [-for-pack] *)

val keyword_edition : string option ref
(** [-keywords] *)

val output_name : string option ref
(** [-o] *)

val preprocessor : string option ref
(** [-pp] *)

val error_size : int ref
(** [-error-size] *)

val color : Misc.Color.setting option ref
(** [-color] *)

val error_style : Misc.Error_style.setting option ref
(** [-error-style] *)

val parse_keyword_edition : string -> (int * int) option * string list
(** Reads the argument of [-keywords], such as [5.2+effect]: a version, and further keywords. Raises [Arg.Bad]. *)

(** How a setting is read from a variable of the environment. *)
type 'a env_reader = { parse : string -> 'a option; print : 'a -> string; usage : string; env_var : string }

val color_reader : Misc.Color.setting env_reader
(** For [OCAML_COLOR]. *)

val error_style_reader : Misc.Error_style.setting env_reader
(** For [OCAML_ERROR_STYLE]. *)
