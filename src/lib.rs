//! The driver: the only code that touches files, processes and the network.
//!
//! A [`session`] gives the [`engine`] one root, and the [`actions`] find the rest: they read the [`workspace`], add its
//! targets to the [`plan`], take units through the compiler's [`stages`], [`exec`] tools and use the [`store`].

pub mod actions;
pub mod by_hand;
pub mod doc;
pub mod editor;
mod embedded;
pub mod engine;
pub mod exec;
pub mod files;
pub mod flags;
pub mod format;
pub mod inspect;
pub mod link;
pub mod packages;
pub mod plan;
pub mod publish;
pub mod report;
pub mod session;
pub mod stages;
pub mod store;
pub mod workspace;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use pannier_base::{Diagnostic, Name, Platform, SourcePath, Span, UnitPath};
pub use pannier_middle::Profile;

/// The folder, at the workspace's root, of everything that builds leave there.
pub const OUTPUT_FOLDER: &str = "_pannier";

/// Where, in a profile's folder, a file goes that is no concern of the user's. A program may have this as its name.
fn out_of_sight(name: &str) -> String {
    format!(".build/{name}")
}

/// Differs between any two builds of pannier that might compile a unit differently.
pub const COMPILER_IDENTITY: &str = concat!(env!("CARGO_PKG_VERSION"), "-", env!("PANNIER_COMPILER_HASH"));

/// Names the platform to build for, if no flag does.
pub const TARGET_VARIABLE: &str = "PANNIER_TARGET";

/// Differs with the runtime and the bundled libraries.
const BUNDLE_IDENTITY: &str = env!("PANNIER_BUNDLE_HASH");

/// Takes a lock. No lock here is held across code that may unwind halfway through a change.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The platform that the environment asks for, if it does.
pub fn target_from_environment() -> Result<Option<Platform>, Diagnostic> {
    let triple = std::env::var_os(TARGET_VARIABLE).filter(|triple| !triple.is_empty());
    let platform = triple.map(|triple| triple.to_string_lossy().parse()).transpose();
    platform.map_err(|fault| error(format!("{TARGET_VARIABLE} is wrong: {fault}.")))
}

/// An error about no place in particular.
pub fn error(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Span::default(), message)
}

/// A fault of pannier's own.
fn internal_error(subject: &str, detail: &str) -> Diagnostic {
    error(format!("Internal error in {subject}: {detail}"))
        .note("This is a bug in pannier. Please report it, with the source that shows it.")
}
