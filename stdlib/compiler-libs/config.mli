(** What [pannier opt -config] prints, and other constants of the compiler. *)

val version : string
(** The entry [version]. *)

val bindir : string
(** Empty: there is no folder of tools. *)

val standard_library : string
(** The value of [OCAMLLIB] or [CAMLLIB] as the program starts, or else empty. *)

val ccomp_type : string
(** The entry [ccomp_type]. *)

val c_compiler : string
(** The entry [c_compiler]. *)

val c_output_obj : string
(** What comes before the name of the C compiler's output. *)

val c_has_debug_prefix_map : bool
(** Whether the C compiler takes [-fdebug-prefix-map]. *)

val as_has_debug_prefix_map : bool
(** Whether the assembler takes [--debug-prefix-map]. *)

val bytecode_cflags : string
(** The entry [bytecode_cflags]. *)

val bytecode_cppflags : string
(** The entry [bytecode_cppflags]. *)

val native_cflags : string
(** The entry [native_cflags]. *)

val native_cppflags : string
(** The entry [native_cppflags]. *)

val bytecomp_c_libraries : string
(** The entry [bytecomp_c_libraries]. *)

val native_c_libraries : string
(** The entry [native_c_libraries]. *)

val native_ldflags : string
(** The entry [native_ldflags]. *)

val native_pack_linker : string
(** The entry [native_pack_linker]. *)

val mkdll : string
(** The command that links a shared library. *)

val mkexe : string
(** The command that links a program. *)

val mkmaindll : string
(** As {!mkdll}. *)

val default_rpath : string
(** What comes before a folder of a program's run-time path. *)

val mksharedlibrpath : string
(** As {!default_rpath}, for a shared library. *)

val ar : string
(** The archiver. *)

val interface_suffix : string ref
(** The extension of interfaces. *)

val exec_magic_number : string
(** The entry [exec_magic_number]. *)

val cmi_magic_number : string
(** The entry [cmi_magic_number]. *)

val cmo_magic_number : string
(** The entry [cmo_magic_number]. *)

val cma_magic_number : string
(** The entry [cma_magic_number]. *)

val cmx_magic_number : string
(** The entry [cmx_magic_number]. *)

val cmxa_magic_number : string
(** The entry [cmxa_magic_number]. *)

val ast_intf_magic_number : string
(** The entry [ast_intf_magic_number]. *)

val ast_impl_magic_number : string
(** The entry [ast_impl_magic_number]. *)

val cmxs_magic_number : string
(** The entry [cmxs_magic_number]. *)

val cmt_magic_number : string
(** The entry [cmt_magic_number]. *)

val linear_magic_number : string
(** The entry [linear_magic_number]. *)

val max_tag : int
(** The greatest tag of a constructor. *)

val lazy_tag : int
(** As [Obj.lazy_tag]. *)

val max_young_wosize : int
(** The most words of a block in the nursery. *)

val stack_threshold : int
(** A constant of OCaml's bytecode, in words. *)

val stack_safety_margin : int
(** A constant of OCaml's bytecode, in words. *)

val native_compiler : bool
(** The entry [native_compiler]. *)

val architecture : string
(** The entry [architecture]. *)

val model : string
(** The entry [model]. *)

val system : string
(** The entry [system]. *)

val asm : string
(** The entry [asm]. *)

val asm_cfi_supported : bool
(** The entry [asm_cfi_supported]. *)

val with_frame_pointers : bool
(** The entry [with_frame_pointers]. *)

val ext_obj : string
(** The entry [ext_obj]. *)

val ext_asm : string
(** The entry [ext_asm]. *)

val ext_lib : string
(** The entry [ext_lib]. *)

val ext_dll : string
(** The entry [ext_dll]. *)

val ext_exe : string
(** The entry [ext_exe]. *)

val default_executable_name : string
(** The entry [default_executable_name]. *)

val systhread_supported : bool
(** The entry [systhread_supported]. *)

val flexdll_dirs : string list
(** Empty: it is for Windows. *)

val host : string
(** The entry [host]. *)

val target : string
(** The entry [target]. *)

val flambda : bool
(** The entry [flambda]. *)

val with_flambda_invariants : bool
(** Always false. *)

val with_cmm_invariants : bool
(** Always false. *)

val reserved_header_bits : int
(** The bits of a block's header that are kept for profilers. *)

val flat_float_array : bool
(** The entry [flat_float_array]. *)

val function_sections : bool
(** The entry [function_sections]. *)

val windows_unicode : bool
(** The entry [windows_unicode]. *)

val naked_pointers : bool
(** The entry [naked_pointers]. *)

val supports_shared_libraries : bool
(** The entry [supports_shared_libraries]. *)

val native_dynlink : bool
(** The entry [native_dynlink]. *)

val afl_instrument : bool
(** The entry [afl_instrument]. *)

val ar_supports_response_files : bool
(** Whether the archiver takes [@FILE]. *)

val tsan : bool
(** The entry [tsan]. *)

val print_config : out_channel -> unit
(** Writes each entry on a line. *)

val config_var : string -> string option
(** The entry of this name. *)

val merlin : bool
(** Always false. *)
