//! The stanzas of a dune file, and the fields that each may have.

use pannier_base::{Diagnostic, Span};

use super::sexp::Sexp;

/// What pannier does with the fields of one kind of stanza. Each is a list of names.
pub struct Schema {
    read: &'static str,
    /// These change nothing in native code, in a rule's outputs or in a test's verdict.
    idle: &'static str,
    unsupported: &'static str,
}

const fn only(read: &'static str) -> Schema {
    Schema { read, idle: "", unsupported: "" }
}

const BUILDABLE: Schema = Schema {
    read: "modules modules_without_implementation libraries flags ocamlopt_flags enabled_if preprocess preprocessor_deps \
        foreign_stubs foreign_archives extra_objects optional modes package root_module lint \
        empty_module_interface_if_absent c_library_flags",
    idle: "synopsis ocamlc_flags js_of_ocaml wasm_of_ocaml instrumentation allow_overlapping_dependencies \
        allow_unused_libraries melange.compile_flags melange.preprocess melange.preprocessor_deps melange.libraries \
        melange.modules",
    unsupported: "stdlib",
};

pub const LIBRARY: &[Schema] = &[
    Schema {
        read: "name public_name wrapped private_modules virtual_modules implements default_implementation parameters \
            library_flags c_names c_flags cxx_names cxx_flags self_build_stubs_archive \
            install_c_headers public_headers inline_tests special_builtin_support kind ppx_runtime_libraries \
            ppx.driver inline_tests.backend",
        idle: "no_dynlink virtual_deps instrumentation.backend no_keep_locs melange.runtime_deps",
        unsupported: "variant",
    },
    BUILDABLE,
];

pub const PROGRAM: &[Schema] = &[
    Schema {
        read: "name names public_name public_names link_flags link_deps promote forbidden_libraries deps action \
            build_if locks",
        idle: "link_executables embed_in_plugin_libraries",
        unsupported: "variants bootstrap_info",
    },
    BUILDABLE,
];

pub const RULE: &[Schema] = &[only("target targets deps action mode fallback enabled_if alias aliases locks package")];
pub const ALIAS: &[Schema] = &[only("name deps action enabled_if locks package")];
pub const COPY: &[Schema] = &[only("files enabled_if only_sources alias mode")];
pub const GENERATOR: &[Schema] = &[only("modules enabled_if mode")];
pub const MENHIR: &[Schema] = &[only("modules merge_into flags infer explain enabled_if mode")];
pub const INSTALL: &[Schema] = &[only("section files dirs source_trees package enabled_if")];
pub const CRAM: &[Schema] = &[only(
    "deps applies_to enabled_if alias locks package runtest_alias timeout conflict_markers setup_scripts shell",
)];

pub const DRIVER: &[Schema] = &[only("main flags as_ppx_flags lint_flags replaces")];
pub const BACK_END: &[Schema] = &[only("runner_libraries generate_runner flags list_partitions_flags extends")];
pub const INLINE_TESTS: &[Schema] =
    &[Schema { read: "backend libraries flags deps modes executable enabled_if", idle: "", unsupported: "arguments" }];
pub const INLINE_PROGRAM: &[Schema] =
    &[Schema { read: "flags ocamlopt_flags link_flags", idle: "ocamlc_flags", unsupported: "" }];

pub const CTYPES: &[Schema] = &[only(
    "external_library_name build_flags_resolver headers deps type_description function_description generated_types \
    generated_entry_point",
)];
pub const CTYPES_DESCRIPTION: &[Schema] = &[only("instance functor concurrency errno_policy")];
pub const CTYPES_VENDORED: &[Schema] = &[only("c_flags c_library_flags")];

const FOREIGN: Schema = only("language names flags include_dirs extra_deps");
pub const STUBS: &[Schema] = &[FOREIGN, only("mode")];
pub const FOREIGN_LIBRARY: &[Schema] = &[FOREIGN, only("archive_name enabled_if extra_objects")];

pub const ENVIRONMENT: &[Schema] = &[Schema {
    read: "flags ocamlopt_flags c_flags cxx_flags link_flags env-vars binaries inline_tests menhir \
        menhir_flags",
    idle: "ocamlc_flags js_of_ocaml wasm_of_ocaml odoc coq rocq formatting bin_annot bin_annot_cms \
        melange.compile_flags",
    unsupported: "",
}];

pub const CONTEXT: &[Schema] = &[Schema {
    read: "name profile env",
    idle: "merlin generate_merlin_rules lock_dir disable_dynamically_linked_foreign_archives",
    unsupported: "toolchain host targets paths fdo instrument_with",
}];

/// Stanzas that shape the tree of folders.
pub const STRUCTURAL: &str =
    "include subdir dirs files data_only_dirs ignored_subdirs vendored_dirs include_subdirs env jbuild_version";

/// Stanzas that define targets, files and aliases.
pub const DEFINING: &str = "library library_parameter deprecated_library_name executable executables test tests rule \
    alias ocamllex ocamlyacc menhir copy_files copy_files# foreign_library install cram dynamic_include \
    generate_sites_module";

/// Stanzas for other back ends and for documentation. The tests are among them.
pub const FOR_OTHER_TOOLS: &str = "documentation toplevel plugin melange.emit coq.theory coq.extraction coq.pp \
    rocq.theory rocq.extraction rocq.pp external_variant mdx cinaps";
pub const TESTS_FOR_OTHER_TOOLS: &str = "mdx cinaps";

pub fn is_among(names: &str, name: &str) -> bool {
    names.split_whitespace().any(|known| known == name)
}

/// The `(name arguments...)` lists of one stanza.
#[derive(Clone, Debug, Default)]
pub struct Fields {
    pub span: Span,
    all: Vec<Sexp>,
    unsupported: Option<Sexp>,
}

impl Fields {
    pub fn new(span: Span, fields: &[Sexp], schema: &[Schema]) -> Result<Self, Diagnostic> {
        let known =
            || schema.iter().flat_map(|part| [part.read, part.idle, part.unsupported]).flat_map(str::split_whitespace);
        let mut result = Self { span, ..Self::default() };
        for field in fields {
            let (name, _) = field.form().ok_or_else(|| field.error("A field is expected here, as in (name value)."))?;
            if !known().any(|known| known == name) {
                return Err(field.error(format!("Unknown field {name}.")).suggest(name, known()));
            }
            if !matches!(name, "foreign_stubs" | "instrumentation" | "function_description") && result.has(name) {
                return Err(field.error(format!("The field {name} is given twice.")));
            }
            if schema.iter().any(|part| part.unsupported.split_whitespace().any(|it| it == name)) {
                result.unsupported = Some(field.clone());
            }
            result.all.push(field.clone());
        }
        Ok(result)
    }

    /// Fields of which nothing is checked.
    pub fn unchecked(span: Span, fields: &[Sexp]) -> Self {
        Self { span, all: fields.to_vec(), unsupported: None }
    }

    /// Fails if a field asks for something that pannier cannot do.
    pub fn require_supported(&self) -> Result<(), Diagnostic> {
        let Some((field, (name, _))) = self.unsupported.as_ref().and_then(|it| Some((it, it.form()?))) else {
            return Ok(());
        };
        Err(field.error(format!("The field {name} is unsupported.")))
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

    /// A field that is true if it has no argument.
    pub fn flag(&self, name: &str) -> Option<bool> {
        self.get(name).map(|arguments| !matches!(arguments.first().and_then(Sexp::literal), Some("false" | "disable")))
    }

    /// The plain text of a field's first argument.
    pub fn literal(&self, name: &str) -> Option<&str> {
        self.items(name).first()?.literal()
    }

    pub fn required(&self, name: &str) -> Result<&Sexp, Diagnostic> {
        self.one(name)?.ok_or_else(|| Diagnostic::error(self.span, format!("The field {name} is missing.")))
    }
}
