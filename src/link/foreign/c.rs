//! Compiles one C file, against pannier's `caml/*.h`.

use std::process::Command;

use pannier_base::{Diagnostic, Name};

use super::{Made, Product, Workshop, short_hash};
use crate::workspace::Word;

/// Stubs are written for compilers that let integers wrap and pointers alias.
pub const FLAGS: &[&str] =
    &["-O2", "-g", "-fPIC", "-fwrapv", "-fno-strict-aliasing", "-ffunction-sections", "-fdata-sections"];

pub struct Source<'a> {
    pub file: Word,
    /// Its target's folder, which is searched for headers.
    pub folder: Name,
    pub flags: &'a [Word],
}

pub(super) fn compile(workshop: &Workshop, source: &Source) -> Result<Product, Diagnostic> {
    let Word { text: file, span } = source.file;
    if let Err(found) = workshop.files.fingerprint_file(file) {
        return Err(Diagnostic::error(span, format!("Cannot read the C source {file}: {found}.")));
    }
    let flags: Vec<_> = source.flags.iter().map(|flag| flag.text.as_str()).collect();
    let settings = (file, source.folder, &flags);
    workshop.refresh(workshop.folder.join(format!("{}.o", short_hash(&settings))), &settings, |object| {
        let (headers, rule) = (workshop.folder.join("include"), object.with_extension("d"));
        for (path, text) in pannier_runtime::HEADERS {
            workshop.write(&headers.join(path), text.as_bytes())?;
        }
        // Starting with `./` keeps a path from looking like an option.
        let path = |name: Name| std::path::Path::new(".").join(name.as_str());
        let mut command = Command::new("cc");
        command.args(FLAGS).arg(format!("-ffile-prefix-map={}=.", workshop.files.root().display()));
        command.arg("-isystem").arg(path(workshop.name(&headers))).arg("-I").arg(path(source.folder)).args(&flags);
        command.args(["-MMD", "-MF"]).arg(&rule).arg("-o").arg(object).arg("-c").arg(path(file));
        let done = workshop.run(&mut command, &file, span)?;
        if !done.status.success() {
            let printed = String::from_utf8_lossy(&done.stderr);
            return Err(Diagnostic::error(span, format!("Compiling {file} failed.\n{}", printed.trim_end())));
        }
        Ok(Made { inputs: workshop.prerequisites(&rule)?, link_flags: Vec::new() })
    })
}
