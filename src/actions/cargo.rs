//! Builds a program's crates as one static library, since two would each carry `std`.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use cargo_metadata::{Message, Metadata, MetadataCommand};
use pannier_base::{Diagnostic, Fingerprint, SourcePath, Span};
use pannier_middle::Profile;
use serde::{Deserialize, Serialize};

use super::Build;
use super::step::{Run, Step};
use crate::engine::{Action, Failure};
use crate::exec::{Ended, Spawn};
use crate::files::{self, Contents, Filter, Probe};
use crate::link::prerequisites;
use crate::{Platform, store};

/// Those of cargo's and rustc's own variables that change what they make. A crate or a build script declares others.
const VARIABLES: &str = "RUSTFLAGS RUSTC RUSTC_WRAPPER RUSTC_WORKSPACE_WRAPPER RUSTUP_TOOLCHAIN RUSTUP_HOME CARGO_HOME \
    CARGO_ENCODED_RUSTFLAGS CARGO_BUILD_RUSTFLAGS CARGO_BUILD_RUSTC";
const PROFILE_SETTINGS: &str = "OPT_LEVEL DEBUG DEBUG_ASSERTIONS OVERFLOW_CHECKS PANIC LTO CODEGEN_UNITS";

/// What cargo and rustup look for in the folder that they start in, and in each above it.
const CONFIGURATION: &[&str] = &[".cargo/config.toml", ".cargo/config", "rust-toolchain.toml", "rust-toolchain"];

/// The folders of the crates, sorted, each with where it is asked for.
#[derive(Clone)]
pub struct Crates(pub Vec<(SourcePath, Span)>, pub Platform);

#[derive(Serialize, Deserialize)]
pub struct Library {
    pub path: SourcePath,
    pub contents: Fingerprint,
    /// What the linker needs after it.
    pub link_flags: Vec<String>,
}

impl Crates {
    fn folders(&self) -> Vec<SourcePath> {
        self.0.iter().map(|(folder, _)| *folder).collect()
    }
}

impl PartialEq for Crates {
    fn eq(&self, other: &Self) -> bool {
        (self.folders(), self.1) == (other.folders(), other.1)
    }
}

impl Eq for Crates {}

impl std::hash::Hash for Crates {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (self.folders(), self.1).hash(state);
    }
}

impl Action<Build> for Crates {
    type Output = Library;

    fn perform(&self, build: &Build) -> Result<Library, Failure> {
        let names: Vec<_> = self.0.iter().map(|(folder, _)| folder.as_str()).collect();
        let subject = names.join(", ");
        let (program, tool) = build.tool("cargo", &format!("Compiling {subject}"))?;
        let name = format!("crates_{}", &store::hex(Fingerprint::of(&(&names, self.1)))[..16]);
        let cargo =
            Cargo { build, program, subject: &subject, span: self.0[0].1, name: &name, triple: self.1.triple() };
        // The generated manifest holds absolute paths, so a workspace that has moved starts again.
        Step::new(format!("Cargo {subject}"), &name, &(tool, build.files.root()))
            .run(build, |run| cargo.build(run, &self.0))
    }
}

struct Cargo<'a> {
    build: &'a Build,
    program: SourcePath,
    subject: &'a str,
    span: Span,
    /// Of the package that depends on all the crates.
    name: &'a str,
    triple: &'a str,
}

impl Cargo<'_> {
    fn start(&self, command: &[&str], manifest: &Path, more: &[&str]) -> Result<Ended, Diagnostic> {
        let spawn = Spawn::new(&*self.program, self.build.files.root())
            .with(command)
            .with(["--manifest-path".as_ref(), manifest]);
        spawn.with(more).capture().map_err(|cause| Diagnostic::error(self.span, format!("Cannot run cargo: {cause}.")))
    }

    /// Leaves out the dependencies of other platforms, which cargo would otherwise download.
    fn metadata(&self, manifest: &Path, more: &[&str]) -> Result<Metadata, Diagnostic> {
        let ended =
            self.start(&["metadata", "--format-version=1", "--filter-platform", self.triple], manifest, more)?;
        MetadataCommand::parse(String::from_utf8_lossy(&ended.output)).map_err(|_| {
            Diagnostic::error(self.span, format!("Cargo cannot read {}.\n{}", self.subject, ended.complaint()))
        })
    }

    fn build(&self, run: &mut Run, crates: &[(SourcePath, Span)]) -> Result<Library, Failure> {
        let (files, is_release) = (&self.build.files, self.build.options.profile == Profile::Release);
        let profile = if is_release { "release" } else { "dev" };
        let path = self.build.folder.internal(&format!("foreign/lib{}.a", self.name));
        let library = run.output(path)?;
        self.record_settings(run, profile);
        let manifest = self.generate(run, crates)?;
        let target = files.absolute(self.build.folder.internal("foreign/target"));
        let place = ["--profile", profile, "--target", self.triple, "--target-dir", &target.to_string_lossy()];

        // cargo goes by modification times, and would miss a file that has come back with an old one.
        let (mut stale, mut sources) = (vec!["clean", "--quiet"], Vec::new());
        let packages = self.metadata(&manifest, &[])?.packages;
        for package in packages.iter().filter(|package| package.source.is_none()) {
            stale.extend(["--package", &package.id.repr]);
            sources.extend(self.record_package(run, files.name(package.manifest_path.as_ref()).parent()));
        }
        let _alone = crate::locked(&self.build.cargo);
        self.start(&stale, &manifest, &place)?;
        let more = [&place[..], &["--", "--print=native-static-libs"]].concat();
        let ended = self.start(&["rustc", "--quiet", "--message-format=json"], &manifest, &more)?;
        let messages = Messages::read(&ended.output, self.name);
        sources.into_iter().for_each(|source| run.saw(source));
        messages.declarations.iter().for_each(|file| self.record_declared(run, file));
        let Some(made) = messages.library.filter(|_| ended.is_success()) else {
            let message = format!("Compiling {} failed.\n{}{}", self.subject, messages.errors, ended.complaint());
            return Err(Diagnostic::error(self.span, message.trim_end()).into());
        };
        for input in prerequisites(&fs::read_to_string(made.with_extension("d")).unwrap_or_default()) {
            let input = files.name(input.as_ref());
            if !files::is_output(input) {
                self.record_package(run, input).into_iter().chain([input]).for_each(|source| run.saw(source));
            }
        }
        let contents =
            files::copy(&made, &library).and_then(|()| Contents::of(&library)).map_err(files::unwritable(&library))?;
        Ok(Library { path, contents: contents.bytes, link_flags: messages.link_flags })
    }

    fn record_settings(&self, run: &mut Run, profile: &str) {
        let files = &self.build.files;
        let settings =
            PROFILE_SETTINGS.split(' ').map(|setting| format!("CARGO_PROFILE_{}_{setting}", profile.to_uppercase()));
        VARIABLES
            .split_whitespace()
            .map(str::to_owned)
            .chain(settings)
            .chain([format!("CARGO_TARGET_{}_RUSTFLAGS", self.triple.to_uppercase().replace('-', "_"))])
            .for_each(|name| run.read(Probe::Variable(name.into())));
        let home =
            |variable, usual| env::var_os(variable).map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(usual)));
        let mut paths: Vec<_> =
            files.root().ancestors().flat_map(|it| CONFIGURATION.iter().map(|name| it.join(name))).collect();
        paths.extend(home("CARGO_HOME", ".cargo").map(|home| home.join("config.toml")));
        paths.extend(home("RUSTUP_HOME", ".rustup").map(|home| home.join("settings.toml")));
        // What is on the `PATH` may only stand in for the real compiler, which an update replaces.
        let rustc =
            files.tool("rustc").and_then(|it| Spawn::new(&*it, files.root()).with(["--print=sysroot"]).capture().ok());
        paths.extend(rustc.map(|ended| Path::new(String::from_utf8_lossy(&ended.output).trim()).join("bin/rustc")));
        run.read(Probe::Tool("rustc".into()));
        paths.iter().for_each(|path| run.read(Probe::File(files.name(path))));
    }

    /// Records every file under a folder, since a build script may read any. Gives those files.
    fn record_package(&self, run: &mut Run, top: SourcePath) -> Vec<SourcePath> {
        let (files, shown) = (&self.build.files, Filter::new("[!.]*"));
        let (mut pending, mut found) = (Vec::from_iter((!files::is_output(top)).then_some(top)), Vec::new());
        while let Some(folder) = pending.pop() {
            // cargo makes the folder `target` itself.
            let inner = Filter::new("[!.t]*/t/t[!a]*/ta/ta[!r]*/tar/tar[!g]*/targ/targ[!e]*/targe/targe[!t]*/target?*");
            run.read(Probe::Files(folder, shown));
            run.read(Probe::Folders(folder, inner));
            found.extend(files.files(folder, shown).iter().flatten().map(|name| folder.join(name)));
            let below = files.folders(folder, inner).unwrap_or_default().into_iter().map(|name| folder.join(&name));
            pending.extend(below.filter(|&it| !files.absolute(it).is_symlink()));
        }
        found.iter().for_each(|&file| run.read(Probe::File(file)));
        found
    }

    /// Records the variables that rustc's dependency file, or a build script's output, says were read.
    fn record_declared(&self, run: &mut Run, file: &Path) {
        let text = fs::read_to_string(file).unwrap_or_default();
        let leads = ["# env-dep:", "cargo:rerun-if-env-changed=", "cargo::rerun-if-env-changed="];
        for rest in text.lines().filter_map(|line| leads.iter().find_map(|lead| line.strip_prefix(lead))) {
            run.read(Probe::Variable(rest.split('=').next().unwrap_or_default().into()));
        }
    }

    /// Writes the package that depends on all the crates, and gives its manifest.
    fn generate(&self, run: &mut Run, crates: &[(SourcePath, Span)]) -> Result<PathBuf, Failure> {
        let (files, name) = (&self.build.files, self.name);
        let mut manifest = format!(
            "[package]\nname = \"{name}\"\nedition = \"2021\"\n\n[lib]\npath = \"lib.rs\"\ncrate-type = [\"staticlib\"]\n\n\
             [workspace]\n\n[dependencies]\n"
        );
        let (mut root, mut lock) = (String::new(), None);
        for (index, &(folder, span)) in crates.iter().enumerate() {
            run.read(Probe::File(folder.join("Cargo.toml")));
            let (package, path, workspace) = self.locate(folder, span)?;
            let [package, path] = [package, path].map(toml::Value::from);
            let _ = writeln!(manifest, "crate{index} = {{ package = {package}, path = {path} }}");
            let _ = writeln!(root, "extern crate crate{index} as _;");
            ["Cargo.toml", "Cargo.lock"].into_iter().for_each(|file| run.read(Probe::File(workspace.join(file))));
            lock = lock.or(files.read(workspace.join("Cargo.lock")).ok());
        }
        let folder = files.absolute(self.build.folder.internal(&format!("foreign/{name}")));
        files::write(&folder.join("Cargo.toml"), manifest.as_bytes(), false)?;
        files::write(&folder.join("lib.rs"), root.as_bytes(), false)?;
        lock.map_or(Ok(()), |lock| files::write(&folder.join("Cargo.lock"), &lock, false))?;
        Ok(folder.join("Cargo.toml"))
    }

    /// The name of the package in a folder, that folder's absolute path, and the root of the package's Cargo workspace.
    fn locate(&self, folder: SourcePath, span: Span) -> Result<(String, String, SourcePath), Diagnostic> {
        let fault = |message: &str| Diagnostic::error(span, format!("The folder {folder} {message}."));
        let manifest = self.build.files.absolute(folder.join("Cargo.toml"));
        let real = manifest.canonicalize().map_err(|_| fault("has no Cargo.toml"))?;
        let found = self.metadata(&manifest, &["--no-deps"])?;
        let package = found.packages.iter().find(|it| it.manifest_path.canonicalize().is_ok_and(|path| path == real));
        let package =
            package.ok_or_else(|| fault("holds a Cargo workspace").note("Name the folder of one of its packages."))?;
        if !package.targets.iter().any(|target| target.is_lib() || target.is_rlib()) {
            return Err(fault("holds no Rust library")
                .note("Give it a src/lib.rs, and if it sets crate-type, include \"lib\"."));
        }
        let path = package.manifest_path.parent().map(ToString::to_string).unwrap_or_default();
        Ok((package.name.to_string(), path, self.build.files.name(found.workspace_root.as_ref())))
    }
}

/// What cargo says of a build.
#[derive(Default)]
struct Messages {
    errors: String,
    library: Option<PathBuf>,
    /// For the system libraries that the crates use.
    link_flags: Vec<String>,
    /// The files that list the variables that were read.
    declarations: BTreeSet<PathBuf>,
}

impl Messages {
    fn read(output: &[u8], name: &str) -> Self {
        let mut messages = Self::default();
        for message in Message::parse_stream(output).flatten() {
            match message {
                Message::CompilerMessage(compiler) => {
                    match compiler.message.message.strip_prefix("native-static-libs:") {
                        Some(libraries) => messages.link_flags.extend(libraries.split_whitespace().map(str::to_owned)),
                        None if compiler.message.level == cargo_metadata::diagnostic::DiagnosticLevel::Error => {
                            messages.errors.extend(compiler.message.rendered);
                        }
                        None => {}
                    }
                }
                Message::CompilerArtifact(artifact) if artifact.target.name == name => {
                    messages.library =
                        artifact.filenames.into_iter().find(|file| file.extension() == Some("a")).map(Into::into);
                }
                Message::CompilerArtifact(artifact) => {
                    let rule = |file: &cargo_metadata::camino::Utf8PathBuf| {
                        Some(file.with_file_name(format!("{}.d", file.file_stem()?.strip_prefix("lib")?)).into())
                    };
                    messages.declarations.extend(artifact.filenames.iter().filter_map(rule));
                }
                Message::BuildScriptExecuted(script) => {
                    // A search path may be written `KIND=PATH`.
                    let paths = script.linked_paths.iter().map(|path| path.as_str());
                    messages
                        .link_flags
                        .extend(paths.map(|path| format!("-L{}", path.split_once('=').map_or(path, |it| it.1))));
                    messages.declarations.insert(script.out_dir.with_file_name("output").into());
                }
                _ => {}
            }
        }
        messages
    }
}
