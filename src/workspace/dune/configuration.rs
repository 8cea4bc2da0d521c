//! What the compiler that pannier stands in for says of itself.

use pannier_base::Platform;

/// What OCaml gives the C compiler, before and after its preprocessor's flags.
pub const C_FLAGS: &str = "-O2 -fno-strict-aliasing -fwrapv -g -fPIC -pthread";
pub const C_DEFINITIONS: &str = "-D_FILE_OFFSET_BITS=64";

const C_LIBRARIES: &str = "-lm -ldl -lpthread";
const C_COMPILER: &str = "cc -O2 -fno-strict-aliasing -fwrapv -g -fPIC -pthread -D_FILE_OFFSET_BITS=64";

/// Stands in the tables for a value that [`for_platform`] gives.
const VARIES: &str = "";

/// The entries of `ocamlc -config`, apart from the place of the standard library.
const CONFIGURATION: &[(&str, &str)] = &[
    ("version", "5.3.0"),
    ("ccomp_type", "cc"),
    ("c_compiler", "cc"),
    ("bytecode_cflags", C_FLAGS),
    ("native_cflags", C_FLAGS),
    ("ocamlc_cflags", C_FLAGS),
    ("ocamlopt_cflags", C_FLAGS),
    ("bytecode_cppflags", C_DEFINITIONS),
    ("native_cppflags", C_DEFINITIONS),
    ("ocamlc_cppflags", C_DEFINITIONS),
    ("ocamlopt_cppflags", C_DEFINITIONS),
    ("bytecomp_c_compiler", C_COMPILER),
    ("native_c_compiler", C_COMPILER),
    ("bytecomp_c_libraries", C_LIBRARIES),
    ("native_c_libraries", C_LIBRARIES),
    ("cc_profile", ""),
    ("native_ldflags", ""),
    ("native_compiler", "true"),
    ("native_pack_linker", "ld -r -o"),
    ("architecture", VARIES),
    ("model", "default"),
    ("int_size", "63"),
    ("word_size", "64"),
    ("system", "linux"),
    ("asm", "as"),
    ("asm_cfi_supported", "true"),
    ("with_frame_pointers", "true"),
    ("ext_exe", ""),
    ("ext_obj", ".o"),
    ("ext_asm", ".s"),
    ("ext_lib", ".a"),
    ("ext_dll", ".so"),
    ("os_type", "Unix"),
    ("default_executable_name", "a.out"),
    ("systhread_supported", "true"),
    ("host", VARIES),
    ("target", VARIES),
    ("profiling", "false"),
    ("flambda", "false"),
    ("spacetime", "false"),
    ("safe_string", "true"),
    ("default_safe_string", "true"),
    ("flat_float_array", "true"),
    ("function_sections", "false"),
    ("afl_instrument", "false"),
    ("tsan", "false"),
    ("windows_unicode", "false"),
    ("natdynlink_supported", "false"),
    ("supports_shared_libraries", "false"),
    ("native_dynlink", "false"),
    ("naked_pointers", "false"),
    ("ox", "false"),
    ("exec_magic_number", "Caml1999X035"),
    ("cmi_magic_number", "Caml1999I035"),
    ("cmo_magic_number", "Caml1999O035"),
    ("cma_magic_number", "Caml1999A035"),
    ("cmx_magic_number", "Caml1999Y035"),
    ("cmxa_magic_number", "Caml1999Z035"),
    ("ast_impl_magic_number", "Caml1999M035"),
    ("ast_intf_magic_number", "Caml1999N035"),
    ("cmxs_magic_number", "Caml1999D035"),
    ("cmt_magic_number", "Caml1999T035"),
    ("linear_magic_number", "Caml1999L035"),
];

/// dune's own variables that no workspace changes.
const CONSTANTS: &[(&str, &str)] = &[
    ("ocaml_version", "5.3.0"),
    ("arch_sixtyfour", "true"),
    ("context_name", "default"),
    ("ext_plugin", ".cmxs"),
    ("null", "/dev/null"),
    ("ocaml", "ocaml"),
    ("ocamlc", "ocamlc"),
    ("ocamlopt", "ocamlopt"),
    ("make", "make"),
    ("oxcaml_supported", "true"),
    ("dune_version", "3.22.0"),
    ("toolchain", ""),
    ("os", "linux"),
    ("arch", VARIES),
    ("cpp", "cc -E"),
];

fn for_platform(&(name, value): &(&'static str, &str), platform: Platform) -> (&'static str, String) {
    let names = |platform| match platform {
        Platform::X86_64Linux => ["amd64", "x86_64", "x86_64-pc-linux-gnu"],
        Platform::Aarch64Linux => ["arm64", "arm64", "aarch64-unknown-linux-gnu"],
    };
    let ([for_ocaml, for_opam, target], [.., host]) = (names(platform), names(Platform::HOST));
    let value = match name {
        "architecture" => for_ocaml.to_owned(),
        "arch" => for_opam.to_owned(),
        "target" => target.to_owned(),
        "host" => host.to_owned(),
        "c_compiler" | "bytecomp_c_compiler" | "native_c_compiler" | "native_pack_linker" | "asm" | "cpp" => {
            let (tool, arguments) = value.split_at(value.find(' ').unwrap_or(value.len()));
            platform.tool(tool) + arguments
        }
        _ => value.to_owned(),
    };
    (name, value)
}

/// The entries of `ocamlc -config` for a platform, apart from the place of the standard library.
pub fn configuration(platform: Platform) -> Vec<(&'static str, String)> {
    CONFIGURATION.iter().map(|entry| for_platform(entry, platform)).collect()
}

/// The value of an entry or a constant. One that is a command line has several words.
pub fn value(name: &str, platform: Platform) -> Option<String> {
    Some(for_platform(CONFIGURATION.iter().chain(CONSTANTS).find(|entry| entry.0 == name)?, platform).1)
}

/// The entries as dune-configurator reads them: an S-expression in which each atom follows its length.
pub fn for_probes(headers: &str, platform: Platform) -> String {
    let atom = |text: &str| format!("{}:{text}", text.len());
    let entries = configuration(platform).into_iter().chain([("standard_library", headers.to_owned())]);
    let entries: Vec<_> = entries.map(|(name, value)| format!("({}{})", atom(name), atom(&value))).collect();
    format!("(({0}{0})({1}({2})))", atom("ocamlc"), atom("ocaml_config_vars"), entries.concat())
}

/// What opam calls `os-version`, `os-distribution` or `os-family`, from the text of `/etc/os-release`.
pub fn of_system(entry: &str, release: &str) -> String {
    let keys: &[&str] = match entry {
        "os_version" => &["VERSION_ID="],
        "os_family" => &["ID_LIKE=", "ID="],
        _ => &["ID="],
    };
    let value = keys.iter().find_map(|key| release.lines().find_map(|line| line.strip_prefix(key)));
    value.and_then(|value| value.trim_matches('"').split(' ').next()).unwrap_or("unknown").to_lowercase()
}

/// The flags of dune's `dev` profile up to version 3.20 of its language.
pub fn strict_warnings(language: (u32, u32)) -> [&'static str; 4] {
    let warnings = match language {
        _ if language >= (3, 13) => "@1..3@5..28@31..39@43@46..47@49..57@61..62@67@69-40",
        _ if language >= (3, 3) => "@1..3@5..28@30..39@43@46..47@49..57@61..62@67@69-40",
        _ => "@1..3@5..28@30..39@43@46..47@49..57@61..62-40",
    };
    ["-w", warnings, "-strict-sequence", "-strict-formats"]
}

/// What `:standard` is in a `flags` field, before any `env` stanza.
pub fn standard_flags(profile: &str, language: (u32, u32)) -> Vec<&'static str> {
    match (profile, language >= (3, 21)) {
        ("dev", true) => vec!["-warn-error", "+a"],
        ("dev", false) => strict_warnings(language).into(),
        (_, true) => Vec::new(),
        (_, false) => vec!["-w", "-40"],
    }
}
