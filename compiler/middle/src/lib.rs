//! Lowering, packs, optimisation and closure conversion.
