//! Object files from the IR, through Cranelift.
