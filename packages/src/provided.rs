//! The packages that pannier stands in for. They are never downloaded.

use crate::opam::{Machine, Version};

pub const OCAML: &str = "5.3.0";

/// The newest dune whose language pannier reads.
const DUNE: &str = "3.22.2";

/// The compiler, and what comes with it or brings to older ones what it has. Each has this one version.
const COMPILER: &[(&str, &str)] = &[
    ("ocaml", OCAML),
    ("ocaml-base-compiler", OCAML),
    ("ocaml-compiler", OCAML),
    ("ocaml-config", "3"),
    ("ocaml-options-vanilla", "1"),
    ("host-arch-arm64", "1"),
    ("host-arch-x86_64", "1"),
    ("host-system-other", "1"),
    ("base-bigarray", "base"),
    ("base-bytes", "base"),
    ("base-domains", "base"),
    ("base-effects", "base"),
    ("base-nnp", "base"),
    ("base-threads", "base"),
    ("base-unix", "base"),
    ("seq", "base"),
    ("stdlib-shims", "0.3.0"),
    ("uchar", "0.0.2"),
];

/// The builders. Each has the versions that the repositories list, or this one if they list none.
const BUILDERS: &[(&str, &str)] =
    &[("dune", DUNE), ("ocamlbuild", "0.16.1"), ("ocamlfind", "1.9.8"), ("topkg", "1.1.1")];

fn find(table: &[(&str, &str)], name: &str) -> Option<Version> {
    table.iter().find(|entry| entry.0 == name).map(|entry| entry.1.into())
}

/// The version that pannier has of a package, if it stands in for it.
pub fn version(name: &str) -> Option<Version> {
    find(COMPILER, name).or_else(|| find(BUILDERS, name))
}

/// Whether pannier also stands in for a release that a repository lists.
pub fn covers(name: &str, version: &Version) -> bool {
    find(BUILDERS, name).is_some() && version.ported().is_none() && (name != "dune" || *version <= DUNE.into())
}

/// Whether a package does not stand for another processor.
pub fn suits(name: &str, machine: &Machine) -> bool {
    name.strip_prefix("host-arch-").is_none_or(|architecture| architecture == machine.architecture())
}

/// The packages that every solution has, as every opam switch of this compiler does.
pub fn always_present(machine: &Machine) -> impl Iterator<Item = (&'static str, Version)> {
    let is_optional = |name: &str| matches!(name, "seq" | "stdlib-shims" | "uchar" | "base-bytes");
    let present = COMPILER.iter().filter(move |entry| !is_optional(entry.0) && suits(entry.0, machine));
    present.map(|&(name, version)| (name, version.into()))
}
