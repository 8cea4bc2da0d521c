//! The stanzas of a dune file, and the fields that each may have.

use pannier_base::{Diagnostic, Span};

use super::sexp::Sexp;
use super::{Fault, Result};

/// What pannier does with the fields of one kind of stanza.
pub struct Schema {
    read: &'static [&'static str],
    /// These concern installation, documentation, other back ends or dune's own scheduling.
    idle: &'static [&'static str],
    unsupported: &'static [&'static str],
}

const BUILDABLE: Schema = Schema {
    read: &[
        "modules",
        "modules_without_implementation",
        "libraries",
        "flags",
        "ocamlopt_flags",
        "enabled_if",
        "preprocess",
        "preprocessor_deps",
        "foreign_stubs",
        "extra_objects",
        "optional",
        "modes",
    ],
    idle: &[
        "package",
        "synopsis",
        "ocamlc_flags",
        "js_of_ocaml",
        "wasm_of_ocaml",
        "lint",
        "instrumentation",
        "allow_overlapping_dependencies",
        "melange.compile_flags",
        "unused_libraries",
    ],
    unsupported: &["foreign_archives", "ctypes", "root_module", "stdlib"],
};

pub const LIBRARY: &[Schema] = &[
    Schema {
        read: &[
            "name",
            "public_name",
            "wrapped",
            "private_modules",
            "virtual_modules",
            "implements",
            "default_implementation",
            "parameters",
            "c_library_flags",
            "library_flags",
            "c_names",
            "c_flags",
        ],
        idle: &[
            "empty_module_interface_if_absent",
            "kind",
            "no_dynlink",
            "install_c_headers",
            "public_headers",
            "virtual_deps",
            "ppx_runtime_libraries",
            "inline_tests",
            "special_builtin_support",
            "ppx.driver",
            "inline_tests.backend",
            "instrumentation.backend",
            "no_keep_locs",
            "melange.runtime_deps",
        ],
        unsupported: &["cxx_names", "cxx_flags", "self_build_stubs_archive", "variant"],
    },
    BUILDABLE,
];

pub const PROGRAM: &[Schema] = &[
    Schema {
        read: &["name", "names", "public_name", "public_names", "link_flags", "deps", "action", "build_if"],
        idle: &["locks", "promote", "link_deps", "forbidden_libraries", "bootstrap_info"],
        unsupported: &["embed_in_plugin_libraries", "variants"],
    },
    BUILDABLE,
];

pub const RULE: &[Schema] = &[Schema {
    read: &["target", "targets", "deps", "action", "mode", "fallback", "enabled_if"],
    idle: &["alias", "aliases", "locks", "package"],
    unsupported: &[],
}];

pub const COPY: &[Schema] =
    &[Schema { read: &["files", "enabled_if", "only_sources"], idle: &["alias", "mode"], unsupported: &[] }];

pub const GENERATOR: &[Schema] = &[Schema { read: &["modules", "enabled_if"], idle: &["mode"], unsupported: &[] }];

pub const STUBS: &[Schema] = &[Schema {
    read: &["language", "names", "flags", "include_dirs", "mode"],
    idle: &["extra_deps"],
    unsupported: &[],
}];

pub const ENVIRONMENT: &[Schema] = &[Schema {
    read: &["flags", "ocamlopt_flags", "c_flags", "link_flags", "env-vars", "binaries"],
    idle: &[
        "ocamlc_flags",
        "cxx_flags",
        "js_of_ocaml",
        "wasm_of_ocaml",
        "odoc",
        "coq",
        "rocq",
        "formatting",
        "inline_tests",
        "menhir",
        "menhir_flags",
        "bin_annot",
        "melange.compile_flags",
    ],
    unsupported: &[],
}];

/// Stanzas that make nothing that an executable could need.
pub const IDLE_STANZAS: &[&str] = &[
    "install",
    "documentation",
    "alias",
    "cram",
    "mdx",
    "toplevel",
    "plugin",
    "cinaps",
    "melange.emit",
    "jbuild_version",
    "generate_sites_module",
    "foreign_library",
    "coq.theory",
    "coq.extraction",
    "coq.pp",
    "rocq.theory",
    "files",
    "external_variant",
];

/// The `(name arguments...)` lists of one stanza.
#[derive(Clone, Debug, Default)]
pub struct Fields {
    pub span: Span,
    all: Vec<Sexp>,
    unsupported: Option<Sexp>,
}

impl Fields {
    pub fn new(span: Span, fields: &[Sexp], schema: &[Schema]) -> Result<Self, Diagnostic> {
        let known = || schema.iter().flat_map(|part| [part.read, part.idle, part.unsupported]).flatten();
        let mut result = Self { span, ..Self::default() };
        for field in fields {
            let (name, _) = field.form().ok_or_else(|| field.error("A field is expected here, as in (name value)."))?;
            if !known().any(|known| *known == name) {
                return Err(field.error(format!("Unknown field {name}.")).suggest(name, known()));
            }
            if !matches!(name, "foreign_stubs" | "instrumentation") && result.has(name) {
                return Err(field.error(format!("The field {name} is given twice.")));
            }
            if schema.iter().any(|part| part.unsupported.contains(&name)) {
                result.unsupported = Some(field.clone());
            }
            result.all.push(field.clone());
        }
        Ok(result)
    }

    /// Fails if a field asks for something that pannier cannot do.
    pub fn require_supported(&self) -> Result<()> {
        let Some((field, (name, _))) = self.unsupported.as_ref().and_then(|it| Some((it, it.form()?))) else {
            return Ok(());
        };
        Err(Fault::Unsupported(field.error(format!("The field {name} is unsupported."))))
    }

    /// Each field of this name, with its arguments.
    pub fn each(&self, name: &str) -> impl Iterator<Item = (&Sexp, &[Sexp])> {
        self.all.iter().filter_map(move |field| field.form().filter(|form| form.0 == name).map(|form| (field, form.1)))
    }

    pub fn get(&self, name: &str) -> Option<&[Sexp]> {
        self.each(name).next().map(|field| field.1)
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// A field's arguments, or none.
    pub fn items(&self, name: &str) -> &[Sexp] {
        self.get(name).unwrap_or_default()
    }

    /// The argument of a field that takes exactly one.
    pub fn one(&self, name: &str) -> Result<Option<&Sexp>, Diagnostic> {
        match self.each(name).next() {
            None => Ok(None),
            Some((_, [argument])) => Ok(Some(argument)),
            Some((field, _)) => Err(field.error(format!("The field {name} takes one argument."))),
        }
    }

    pub fn required(&self, name: &str) -> Result<&Sexp, Diagnostic> {
        self.one(name)?.ok_or_else(|| Diagnostic::error(self.span, format!("The field {name} is missing.")))
    }
}
