//! Type inference, interfaces and the typed tree.
