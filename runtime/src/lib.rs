//! The collector and primitives that compiled programs link with.
