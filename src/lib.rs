//! The driver: the only code that touches files, processes and the network.
//!
//! A build reads a [`workspace`], makes a [`plan`] of its units, has the [`engine`] take each through the compiler's
//! [`stages`] or restore it from the [`store`], and [`link`]s the programs. [`session`] does all of that in turn.

pub mod by_hand;
pub mod editor;
mod embedded;
pub mod engine;
pub mod files;
pub mod flags;
pub mod inspect;
pub mod link;
pub mod pack;
pub mod plan;
pub mod report;
pub mod session;
pub mod stages;
pub mod store;
pub mod testing;
pub mod watch;
pub mod workspace;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use pannier_base::{Diagnostic, Name, Span, UnitPath};
pub use pannier_middle::Profile;

/// The folder, at the workspace's root, of everything that builds leave there.
pub const OUTPUT_FOLDER: &str = "_pannier";

/// Differs between any two builds of pannier that might compile a unit differently.
pub const COMPILER_IDENTITY: &str = concat!(env!("CARGO_PKG_VERSION"), "-x86_64-linux-", env!("PANNIER_COMPILER_HASH"));

/// Differs with the runtime and the bundled libraries.
const BUNDLE_IDENTITY: &str = env!("PANNIER_BUNDLE_HASH");

/// Takes a lock. No lock here is held across code that may unwind halfway through a change.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// An error about no place in particular.
pub fn error(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Span::default(), message)
}
