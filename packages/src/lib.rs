//! Packages, as far as they need nothing of a build.
//!
//! A project's [`Request`](request::Request) and the [`opam`] files of some [`repository`] go to [`solve`], whose answer
//! is kept in a [`lock`] file. From that alone, [`sources`] makes each package's folder. [`findlib`] describes a package
//! that has no dune files. Nothing here starts a process.

pub mod findlib;
pub mod lock;
pub mod manifest;
pub mod opam;
pub mod provided;
pub mod repository;
pub mod request;
pub mod solve;
pub mod sources;

use std::io;
use std::path::Path;

use pannier_base::{Diagnostic, Span};

type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// An error about no place in particular.
fn error(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Span::default(), message)
}

fn unreadable(path: &Path) -> impl Fn(io::Error) -> Diagnostic {
    move |cause| error(format!("Cannot read {}: {cause}.", path.display()))
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> Diagnostic {
    move |cause| error(format!("Cannot write {}: {cause}.", path.display()))
}

/// Whether a text can be a package's name. Such a name is safe as a file's name, and is no option of a command.
pub fn is_package_name(name: &str) -> bool {
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '-' | '+');
    name.chars().all(is_allowed) && name.contains(|letter: char| letter.is_ascii_alphabetic()) && !name.starts_with('-')
}
