//! OCaml source from .mll and .mly files.
