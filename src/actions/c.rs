//! Compiles one C or C++ file against pannier's `caml/*.h`.

use std::ffi::OsString;
use std::hash::{Hash, Hasher};
use std::path::Path;
use std::sync::Arc;

use pannier_base::{Diagnostic, Fingerprint, Platform, Severity, SourcePath};
use serde::{Deserialize, Serialize};

use super::Build;
use super::file::Item;
use super::headers::{Headers, split_search_list};
use super::step::{Run, Step};
use super::want::Lacking;
use crate::engine::{Action, Failure};
use crate::exec::{Confinement, Environment, Spawn};
use crate::files::{self, Contents, Probe};
use crate::link::{C_COMPILER, prerequisites};
use crate::packages;
use crate::workspace::{Stub, Want, toolchain};

/// The kind of alert that holds the C compiler's warnings.
pub const C_WARNING: &str = "cc";

/// What compilers, and the scripts that Nix wraps them in, read from their environment.
const VARIABLES: &str = "CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH COMPILER_PATH GCC_EXEC_PREFIX SOURCE_DATE_EPOCH \
    NIX_CFLAGS_COMPILE NIX_CC_WRAPPER_TARGET_HOST_x86_64_unknown_linux_gnu \
    NIX_CC_WRAPPER_TARGET_HOST_aarch64_unknown_linux_gnu";

/// These let the linker drop what nothing reaches, and place the rest anywhere.
const ALWAYS: &[&str] = &["-fPIC", "-ffunction-sections", "-fdata-sections"];

const SEARCH_FLAGS: &[&str] = &["-I", "-isystem", "-iquote", "-idirafter"];

#[derive(Clone)]
pub struct Compile {
    stub: Arc<Stub>,
    /// The folder that stands for the workspace's root, if a `.pack` carried the file.
    base: Option<SourcePath>,
    is_own: bool,
    platform: Platform,
    identity: Fingerprint,
}

#[derive(Serialize, Deserialize)]
pub struct Object {
    pub path: SourcePath,
    pub contents: Contents,
    /// The file and the headers that it includes.
    pub included: Vec<SourcePath>,
}

impl Compile {
    pub fn new(stub: &Arc<Stub>, base: Option<SourcePath>, is_own: bool, platform: Platform) -> Self {
        let flags: Vec<_> = stub.flags.iter().map(|flag| flag.text).collect();
        Self {
            stub: stub.clone(),
            base,
            is_own,
            platform,
            identity: Fingerprint::of(&(stub.file.path, stub.folder, flags, base, is_own, platform)),
        }
    }

    fn placed(&self, path: SourcePath) -> SourcePath {
        self.base.map_or(path, |base| base.join(&path.confined()))
    }

    /// The flags. Where rules make some of the files, each folder that is searched is followed by its twin in the tree.
    fn arguments(&self, build: &Build) -> Vec<OsString> {
        let (stub, files) = (&self.stub, &build.files);
        let twin = |folder: SourcePath| OsString::from(files.absolute(build.folder.in_tree(folder)));
        let has_twins = !stub.made.is_empty() || !stub.file.is_source();
        let mut arguments: Vec<OsString> = ALWAYS.iter().map(Into::into).collect();
        arguments.push(format!("-ffile-prefix-map={}=.", files.root().display()).into());
        arguments.extend(["-isystem".into(), twin(toolchain::folder())]);
        if has_twins {
            let home = stub.file.path.parent();
            arguments.extend(["-iquote".into(), files.absolute(home).into(), "-iquote".into(), twin(home)]);
        }
        let mut words = stub.flags.iter().map(|word| word.text.as_str());
        while let Some(word) = words.next() {
            let Some((flag, rest)) = SEARCH_FLAGS.iter().find_map(|flag| Some((flag, word.strip_prefix(flag)?))) else {
                arguments.push(word.into());
                continue;
            };
            let written = if rest.is_empty() { words.next().unwrap_or_default() } else { rest };
            let folder = stub.folder.join(written);
            // A package's folder is behind a link, from where `..` does not lead back to the workspace.
            let leaves_packages = packages::home(stub.folder).is_some() && packages::home(folder).is_none();
            let is_moved = (self.base.is_some() || leaves_packages) && !folder.is_absolute();
            let moved = is_moved.then(|| files.absolute(self.placed(folder)).into());
            arguments.extend([flag.into(), moved.unwrap_or(written.into())]);
            if has_twins && !folder.is_absolute() {
                arguments.extend([flag.into(), twin(folder)]);
            }
        }
        arguments
    }

    fn compile(&self, build: &Build, run: &mut Run, compiler: Spawn, path: SourcePath) -> Result<Object, Failure> {
        let (files, file) = (&build.files, &self.stub.file);
        let (object, scratch) = (run.output(path)?, build.folder.scratch()?);
        let (made, rule) = (scratch.path().join("made.o"), scratch.path().join("made.d"));
        let source = match file.is_source() && compiler.folder == files.absolute(self.placed(self.stub.folder)) {
            true => Path::new(".").join(self.placed(file.path).seen_from(self.placed(self.stub.folder))),
            false if file.is_source() => files.absolute(file.path),
            false => files.absolute(build.folder.in_tree(file.path)),
        };
        let confinement = packages::home(self.stub.folder)
            .map(|_| Confinement { scratch: scratch.path().to_owned(), writable: Vec::new() });
        let compiler = Spawn { confinement, ..compiler };
        let start = |mode: &[&Path]| {
            let spawn = compiler.clone().with(mode).with([Path::new("-MF"), &rule, &source]);
            spawn
                .capture()
                .map_err(|cause| Diagnostic::error(file.span, format!("Cannot run cc on {}: {cause}.", file.path)))
        };
        let ended = start(&["-Wp,-v".as_ref(), "-MD".as_ref(), "-c".as_ref(), "-o".as_ref(), &made])?;
        let (searched, printed) = split_search_list(&ended.complaint());
        if !ended.is_success() {
            // It may have stopped before naming the headers, and `--watch` has to know them.
            start(&["-M".as_ref(), "-MG".as_ref()])?;
        }
        let listed = prerequisites(&std::fs::read_to_string(&rule).unwrap_or_default());
        let included = Headers { build, folder: &compiler.folder, searched }.record(run, &listed);
        if !ended.is_success() {
            return Err(Diagnostic::error(file.span, format!("Compiling {} failed.\n{printed}", file.path)).into());
        }
        if self.is_own && !printed.is_empty() {
            let severity = Severity::Alert { kind: C_WARNING.into(), fatal: false };
            run.warnings.push(Diagnostic::new(severity, Default::default(), format!("In {}:\n{printed}", file.path)));
        }
        let contents =
            files::copy(&made, &object).and_then(|()| Contents::of(&object)).map_err(files::unwritable(&object))?;
        Ok(Object { path, contents, included })
    }
}

impl PartialEq for Compile {
    fn eq(&self, other: &Self) -> bool {
        self.identity == other.identity
    }
}

impl Eq for Compile {}

impl Hash for Compile {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity.hash(state);
    }
}

impl Action<Build> for Compile {
    type Output = Object;

    fn perform(&self, build: &Build) -> Result<Object, Failure> {
        let (stub, files) = (&self.stub, &build.files);
        let own = Some(stub.file.clone()).filter(|file| !file.is_source());
        let made: Vec<_> = toolchain::headers().chain(stub.made.iter().cloned()).chain(own).map(Want::File).collect();
        let mut inputs: Vec<_> = build.satisfy(&made, Lacking::IsSkipped)?.iter().map(Item::state).collect();
        if stub.file.is_source() && self.base.is_none() {
            let unreadable = |cause| {
                Diagnostic::error(stub.file.span, format!("Cannot read the C source {}: {cause}.", stub.file.path))
            };
            inputs.push((stub.file.path, files.contents(stub.file.path).map_err(unreadable)?.bytes));
        }
        let (program, state) = build.tool(&self.platform.tool(C_COMPILER), &format!("Compiling {}", stub.file.path))?;
        inputs.push((C_COMPILER.into(), state));

        let mut folder = files.absolute(self.placed(stub.folder));
        if !folder.is_dir() {
            build.prepare(stub.folder)?;
            folder = files.absolute(build.folder.in_tree(stub.folder));
        }
        let environment = Environment::shared(files, VARIABLES.split_whitespace());
        let name = &crate::store::hex(self.identity)[..16];
        let path = build.folder.internal(&format!("foreign/{}-{name}.o", stub.file.path.stem_and_extension().0));
        let step = Step::new(format!("Compile {}", stub.file.path), &path, &environment).inputs(inputs).shared();
        let compiler = Spawn { environment, ..Spawn::new(&*program, folder) }.with(self.arguments(build));
        step.run(build, |run| self.compile(build, run, compiler.clone(), path))
    }
}

impl Build {
    /// A program on the `PATH` that `purpose` needs, with the hash of its file.
    pub(super) fn tool(&self, name: &str, purpose: &str) -> Result<(SourcePath, Fingerprint), Diagnostic> {
        let path = self.files.tool(name).ok_or_else(|| crate::link::missing_tool(name, purpose))?;
        Ok((path, self.files.answer(Probe::File(path))))
    }
}
