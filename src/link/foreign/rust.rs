//! Builds a program's crates as one static library, since two would each carry `std`.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use cargo_metadata::{Message, Metadata, MetadataCommand};
use pannier_base::{Diagnostic, Name};
use pannier_middle::Profile;

use super::{Made, Product, Workshop, short_hash};
use crate::files;
use crate::workspace::Word;

pub(super) fn build(
    workshop: &Workshop,
    profile: Profile,
    program: Name,
    crates: &[Word],
) -> Result<Product, Diagnostic> {
    let mut crates = crates.to_vec();
    crates.sort_by_key(|folder| folder.text);
    crates.dedup_by_key(|folder| folder.text);
    let folders: Vec<_> = crates.iter().map(|folder| folder.text).collect();
    let name = format!("crates_{}", short_hash(&folders));
    let (cargo_profile, outputs) = if profile == Profile::Release { ("release", "release") } else { ("dev", "debug") };
    let target = workshop.folder.join("target");

    // The generated manifest holds absolute paths, so a workspace that has moved starts again.
    workshop.refresh(target.join(outputs).join(format!("lib{name}.a")), &workshop.files.root(), |library| {
        let (manifest, mut inputs) = generate(workshop, &name, &crates)?;
        let mut command = Command::new("cargo");
        command.args(["rustc", "--quiet", "--message-format=json", "--profile", cargo_profile]);
        command.arg("--manifest-path").arg(&manifest).arg("--target-dir").arg(&target);
        command.args(["--", "--print=native-static-libs"]);
        let subject = format!("the crates of {program}");
        let done = workshop.run(&mut command, &subject, crates[0].span)?;
        let (errors, link_flags) = read_messages(&done.stdout);
        if !done.status.success() {
            let printed = errors + &String::from_utf8_lossy(&done.stderr);
            return Err(Diagnostic::error(
                crates[0].span,
                format!("Compiling {subject} failed.\n{}", printed.trim_end()),
            ));
        }
        let packages = metadata(workshop, &manifest, crates[0], &[])?.packages;
        let local = packages.iter().filter(|package| package.source.is_none());
        inputs.extend(local.map(|package| workshop.name(package.manifest_path.as_ref())));
        inputs.extend(workshop.prerequisites(&library.with_extension("d"))?);
        Ok(Made { inputs, link_flags })
    })
}

fn metadata(workshop: &Workshop, manifest: &Path, folder: Word, options: &[String]) -> Result<Metadata, Diagnostic> {
    let mut command =
        MetadataCommand::new().cargo_path("cargo").manifest_path(manifest).other_options(options).cargo_command();
    let done = workshop.run(&mut command, &folder.text, folder.span)?;
    MetadataCommand::parse(String::from_utf8_lossy(&done.stdout)).map_err(|_| {
        let printed = String::from_utf8_lossy(&done.stderr);
        Diagnostic::error(
            folder.span,
            format!("Cargo cannot read the package {}.\n{}", folder.text, printed.trim_end()),
        )
    })
}

/// Writes the package that depends on all the crates. Gives its manifest, and the files that it was made from.
fn generate(workshop: &Workshop, name: &str, crates: &[Word]) -> Result<(PathBuf, Vec<Name>), Diagnostic> {
    let mut manifest = format!(
        "[package]\nname = \"{name}\"\nedition = \"2021\"\n\n[lib]\npath = \"lib.rs\"\ncrate-type = [\"staticlib\"]\n\n\
         [workspace]\n\n[dependencies]\n"
    );
    let (mut root, mut inputs, mut lock) = (String::new(), Vec::new(), None);
    for (index, &folder) in crates.iter().enumerate() {
        let (package, path, cargo_workspace) = locate(workshop, folder)?;
        let [package, path] = [package, path].map(toml::Value::from);
        let _ = writeln!(manifest, "crate{index} = {{ package = {package}, path = {path} }}");
        let _ = writeln!(root, "extern crate crate{index} as _;");
        let [shared_manifest, lock_file] = ["Cargo.toml", "Cargo.lock"].map(|file| files::join(&cargo_workspace, file));
        lock = lock.or(workshop.files.read_file(lock_file).ok());
        inputs.extend([shared_manifest, lock_file]);
    }
    let folder = workshop.folder.join(name);
    workshop.write(&folder.join("Cargo.toml"), manifest.as_bytes())?;
    workshop.write(&folder.join("lib.rs"), root.as_bytes())?;
    if let Some(lock) = lock {
        workshop.write(&folder.join("Cargo.lock"), &lock)?;
    }
    Ok((folder.join("Cargo.toml"), inputs))
}

/// The name of the package in a folder, that folder's absolute path, and the root of the package's Cargo workspace.
fn locate(workshop: &Workshop, folder: Word) -> Result<(String, String, Name), Diagnostic> {
    let fault = |message: &str| Diagnostic::error(folder.span, format!("The folder {} {message}.", folder.text));
    let manifest = files::join(&folder.text, "Cargo.toml");
    workshop.files.fingerprint_file(manifest).map_err(|_| fault("has no Cargo.toml"))?;
    let manifest = workshop.files.absolute(manifest);
    let found = metadata(workshop, &manifest, folder, &["--no-deps".to_owned()])?;
    let is_it = |path: &Path| path.canonicalize().ok() == manifest.canonicalize().ok();
    let package = found.packages.iter().find(|package| is_it(package.manifest_path.as_ref()));
    let package =
        package.ok_or_else(|| fault("holds a Cargo workspace").note("Name the folder of one of its packages."))?;
    if !package.targets.iter().any(|target| target.is_lib() || target.is_rlib()) {
        return Err(
            fault("holds no Rust library").note("Give it a src/lib.rs, and if it sets crate-type, include \"lib\".")
        );
    }
    let path = package.manifest_path.parent().map(ToString::to_string).unwrap_or_default();
    Ok((package.name.to_string(), path, workshop.name(found.workspace_root.as_ref())))
}

/// The compiler's errors, and the flags for the system libraries that the crates use.
fn read_messages(output: &[u8]) -> (String, Vec<String>) {
    let (mut errors, mut flags) = (String::new(), Vec::new());
    for message in Message::parse_stream(output).flatten() {
        match message {
            Message::CompilerMessage(compiler) => match compiler.message.message.strip_prefix("native-static-libs:") {
                Some(libraries) => flags.extend(libraries.split_whitespace().map(str::to_owned)),
                None if compiler.message.level == cargo_metadata::diagnostic::DiagnosticLevel::Error => {
                    errors.extend(compiler.message.rendered);
                }
                None => {}
            },
            Message::BuildScriptExecuted(script) => {
                // A search path may be written `KIND=PATH`.
                let paths = script.linked_paths.iter().map(|path| path.as_str());
                flags.extend(paths.map(|path| format!("-L{}", path.split_once('=').map_or(path, |(_, path)| path))));
            }
            _ => {}
        }
    }
    (errors, flags)
}
