//! What a `dune-project` file, and the opam files beside it, say.

use std::collections::BTreeMap;

use pannier_base::{Diagnostic, Name, SourcePath, Span};

use super::PROJECT_FILE;
use super::sexp::{self, Sexp};
use super::stanza::Fields;
use crate::files::{self, Files, Filter};

/// The latest version of dune's language that pannier reads.
pub const LANGUAGE: (u32, u32) = (3, 22);

#[derive(Debug, Default)]
pub struct Project {
    pub root: SourcePath,
    /// The version of dune's language, on which some defaults depend.
    pub language: (u32, u32),
    pub version: Option<Name>,
    /// Each with its version.
    pub packages: BTreeMap<Name, Option<Name>>,
    pub dialects: Vec<Dialect>,
    pub fields: Fields,
}

/// Sources with an extension of their own.
#[derive(Debug)]
pub struct Dialect {
    pub extension: Name,
    pub is_interface: bool,
    /// What turns one into OCaml.
    pub action: Option<Sexp>,
}

/// A version such as `3.0`. dune ignores what follows the second number.
fn numbers(version: &Sexp) -> Option<(u32, u32)> {
    let (major, rest) = version.literal()?.split_once('.')?;
    Some((major.parse().ok()?, rest.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok()?))
}

impl Project {
    /// That of a package's folder with no `dune-project`.
    pub fn implied(root: SourcePath) -> Self {
        Self { root, language: (1, 0), ..Self::default() }
    }

    pub fn read(files: &Files, root: SourcePath) -> Result<Self, Diagnostic> {
        let path = root.join(PROJECT_FILE);
        let stanzas = sexp::parse(path, &files.read(path).map_err(|cause| files::unreadable(path, &cause))?)?;
        let fields = Fields::unchecked(Span::start_of(path), &stanzas);
        let language = fields.items("lang").get(1).and_then(numbers);
        let language = language.ok_or_else(|| {
            Diagnostic::error(fields.span, "This file must start with a line such as (lang dune 3.0).")
        })?;
        let version = fields.literal("version").map(Name::from);
        let mut packages = BTreeMap::new();
        for (written, arguments) in fields.each("package") {
            let package = Fields::unchecked(written.span, arguments);
            packages
                .insert(package.required("name")?.word()?.text, package.literal("version").map(Name::from).or(version));
        }
        let opam_folder =
            if fields.literal("opam_file_location") == Some("inside_opam_directory") { "opam" } else { "" };
        for file in files.files(root.join(opam_folder), Filter::new("?*.opam")).unwrap_or_default() {
            let file = root.join(opam_folder).join(&file);
            packages.entry(file.stem_and_extension().0.into()).or_insert_with(|| opam_version(files, file).or(version));
        }
        let dialects = fields.each("dialect").flat_map(|(written, arguments)| dialects(written, arguments)).collect();
        Ok(Self { root, language, version, packages, dialects, fields })
    }

    /// A setting that is on by default from some version of the language.
    fn setting(&self, name: &str, since: (u32, u32)) -> bool {
        self.fields.flag(name).unwrap_or(self.language >= since)
    }

    /// An executable's entry module has an empty interface unless it has an `.mli`.
    pub fn hides_main(&self) -> bool {
        self.setting("executables_implicit_empty_intf", (3, 0))
    }

    pub fn wraps_executables(&self) -> bool {
        self.setting("wrapped_executables", (2, 0))
    }

    pub fn has_cram(&self) -> bool {
        self.setting("cram", (3, 0))
    }

    /// Whether `:standard` holds the flags that OCaml gives the C compiler. Otherwise they are always given.
    pub fn has_standard_c_flags(&self) -> bool {
        self.setting("use_standard_c_and_cxx_flags", (3, 0))
    }

    pub fn hides_inherited(&self) -> bool {
        self.fields.literal("implicit_transitive_deps").is_some_and(|setting| setting.starts_with("false"))
    }

    pub fn accepts_other_file_name(&self) -> bool {
        self.fields.flag("accept_alternative_dune_file_name") == Some(true)
    }

    /// Where it asks for opam files to be written.
    pub fn generates_opam_files(&self) -> Option<Span> {
        let written = self.fields.each("generate_opam_files").next()?.0;
        self.fields.flag("generate_opam_files")?.then_some(written.span)
    }

    pub fn uses(&self, extension: &str) -> bool {
        self.extension(extension).is_some()
    }

    /// The version in `(using NAME VERSION)`.
    pub fn extension(&self, name: &str) -> Option<(u32, u32)> {
        self.fields.each("using").find_map(|(_, arguments)| match arguments {
            [used, version] if used.literal() == Some(name) => numbers(version),
            _ => None,
        })
    }

    /// The package of a stanza that is installed and does not name one.
    pub fn only_package(&self, place: Span) -> Result<Name, Diagnostic> {
        match self.packages.keys().collect::<Vec<_>>()[..] {
            [&package] => Ok(package),
            [] => Err(Diagnostic::error(place, "This is installed, and its project has no package.")
                .note("Add (package (name NAME)) to dune-project.")),
            _ => Err(Diagnostic::error(place, "This is installed, and its project has several packages.")
                .note("Name one in a package field.")),
        }
    }
}

fn opam_version(files: &Files, path: SourcePath) -> Option<Name> {
    let text = files.read(path).ok()?;
    let text = String::from_utf8_lossy(&text);
    text.lines()
        .find_map(|line| line.strip_prefix("version")?.trim_start().strip_prefix(':')?.split('"').nth(1))
        .map(Name::from)
}

fn dialects(written: &Sexp, arguments: &[Sexp]) -> impl Iterator<Item = Dialect> + use<> {
    let dialect = Fields::unchecked(written.span, arguments);
    ["implementation", "interface"].into_iter().filter_map(move |part| {
        let fields = Fields::unchecked(dialect.span, dialect.get(part)?);
        let (extension, action) = (fields.literal("extension")?.into(), fields.items("preprocess").first().cloned());
        Some(Dialect { extension, is_interface: part == "interface", action })
    })
}
