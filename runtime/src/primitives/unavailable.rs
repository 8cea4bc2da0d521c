//! The primitives of OCaml's runtime that cannot work here. A program may name one, and calling it raises `Failure`.

use crate::fail;

macro_rules! unavailable {
    ($($reason:literal: $($name:ident)*;)*) => {$($(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name() -> ! {
            fail::failure(concat!(stringify!($name), " is unsupported: ", $reason))
        }
    )*)*};
}

unavailable! {
    "it is for bytecode":
        caml_dynlink_add_primitive caml_dynlink_close_lib caml_dynlink_get_bytecode_sections
        caml_dynlink_get_current_libs caml_dynlink_lookup_symbol caml_dynlink_open_lib caml_get_global_data
        caml_invoke_traced_function caml_realloc_global caml_reify_bytecode caml_static_release_bytecode
        caml_unix_map_file_bytecode caml_unix_sendto;
    "programs cannot load code":
        caml_natdynlink_getmap caml_natdynlink_globals_inited caml_natdynlink_loadsym caml_natdynlink_open
        caml_natdynlink_register caml_natdynlink_run caml_natdynlink_run_toplevel;
    "closures have another layout here": caml_alloc_dummy_infix;
    "fibers have another layout here, so use Effect":
        caml_alloc_stack caml_continuation_use caml_continuation_use_and_update_handler_noexc
        caml_continuation_use_noexc;
    "use Domain.spawn": caml_domain_spawn;
    "use Gc.Memprof": caml_memprof_discard caml_memprof_start caml_memprof_stop;
    "use Parsing": caml_parse_engine caml_set_parser_trace;
    "the runtime records no events":
        caml_ml_runtime_events_start caml_runtime_events_start caml_runtime_events_user_register
        caml_runtime_events_user_write;
}
