//! The C primitives that the standard library binds.
