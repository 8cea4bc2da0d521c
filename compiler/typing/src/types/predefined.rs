//! The names of the types and exceptions that exist before any unit does.

use serde::{Deserialize, Serialize};

macro_rules! named {
    ($(#[$doc:meta])* $enum:ident { $($variant:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum $enum { $($variant,)* }

        impl $enum {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }
    };
}

named! {
    /// A built-in type constructor.
    Predefined {
        Int = "int",
        Char = "char",
        String = "string",
        Bytes = "bytes",
        Float = "float",
        Bool = "bool",
        Unit = "unit",
        Exn = "exn",
        Effect = "eff",
        Continuation = "continuation",
        Array = "array",
        FloatArray = "floatarray",
        List = "list",
        Option = "option",
        Int32 = "int32",
        Int64 = "int64",
        Nativeint = "nativeint",
        Lazy = "lazy_t",
        ExtensionConstructor = "extension_constructor",
        Erroneous = "<unknown>",
    }
}

named! {
    /// A built-in exception, in the order of their identifiers at run time: the first is -1.
    PredefinedException {
        OutOfMemory = "Out_of_memory",
        SysError = "Sys_error",
        Failure = "Failure",
        InvalidArgument = "Invalid_argument",
        EndOfFile = "End_of_file",
        DivisionByZero = "Division_by_zero",
        NotFound = "Not_found",
        MatchFailure = "Match_failure",
        StackOverflow = "Stack_overflow",
        SysBlockedIo = "Sys_blocked_io",
        AssertFailure = "Assert_failure",
        UndefinedRecursiveModule = "Undefined_recursive_module",
    }
}
