//! The vocabulary that every stage of the compiler shares: names, places, fingerprints and diagnostics.

mod diagnostic;
mod fingerprint;
mod name;
mod path;
mod platform;
mod span;
mod unit;

pub use diagnostic::{Diagnostic, Label, Severity, nearest};
pub use fingerprint::Fingerprint;
pub use name::Name;
pub use path::SourcePath;
pub use platform::Platform;
pub use span::{Extent, Span};
pub use unit::{ItemKey, Namespace, UnitPath};

/// Runs `work`, first moving to a fresh stack segment if this one is nearly used up. Every recursion whose depth
/// follows the user's input goes through here.
#[inline]
pub fn deep<R>(work: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(256 << 10, 16 << 20, work)
}
