//! Files, the rules that make them, and the other things that a command or a rule can ask for.
//!
//! Rules work in the *tree*: a folder of the build's that mirrors the workspace, with copies of the sources that they
//! need and all that they make. So one path names a file both there and among the sources.

use std::ffi::OsString;
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::time::Duration;

use pannier_base::{Diagnostic, Name, SourcePath, Span};
use serde::Serialize;

use super::preprocess::Expansion;
use super::{Archive, Deferred, Target, Use, Word};
use crate::files::Bytes;
use crate::flags::Flags;
use crate::stages::Part;

/// A folder of the tree, at a workspace's root, that is laid out as `pannier install` leaves its prefix.
pub const INSTALLED: &str = ".install";

/// A folder of the tree, at a workspace's root, for files that no user names.
pub const PRIVATE: &str = ".pannier";

/// A folder of the tree, at a dune workspace's root, where its programs look for facts about the compiler.
pub const FOR_PROBES: &str = ".dune";

#[derive(Clone, Debug)]
pub enum Want {
    /// That a target is compiled and, if it is a program, linked.
    Target(Deferred<Target>),
    /// That a manifest's test passes.
    Test(Deferred<Target>),
    File(Arc<File>),
    /// That a folder of the tree exists.
    Folder(SourcePath),
    /// That a rule has run.
    Rule(Deferred<Rule>),
    /// Such as a dune alias.
    Group(Deferred<Vec<Want>>),
    /// That the program at this path, if it is among the inputs, can run on the host.
    Runnable(SourcePath),
    Variable(Name),
    /// An input that is never the same twice.
    Universe,
    /// What only another tool can build. The word says what it is.
    NotBuilt(Word),
    /// A test that only another tool can run, with the reason.
    NotRun(Word, String),
    /// What dune would do and pannier cannot.
    Unsupported(Box<Diagnostic>),
}

/// Two files with one path are the same file.
#[derive(Clone, Debug)]
pub struct File {
    pub path: SourcePath,
    /// Where it is asked for.
    pub span: Span,
    pub maker: Maker,
    pub promotion: Option<Promotion>,
}

#[derive(Clone, Debug)]
pub enum Maker {
    Source,
    /// The file is an output of the rule, or lies inside one.
    Rule(Deferred<Rule>),
    /// With no word on `is_executable`, the mode is the original's.
    Copy {
        original: Arc<File>,
        is_executable: Option<bool>,
    },
    /// From an `.mll` or an `.mly` file.
    Generator(Arc<File>),
    /// From a source, by ppx rewriters.
    Expansion(Expansion),
    Program(Use),
    /// The inferred interface of a program's entry module.
    Interface(Use),
    Archive(Deferred<Archive>),
    Text(Bytes),
    /// The compiler's configuration, which names the folder of its headers.
    Toolchain,
    /// Only another tool makes it. The word says what it is.
    NotBuilt(Word),
}

impl File {
    pub fn new(Word { text: path, span }: Word<SourcePath>, maker: Maker) -> Arc<Self> {
        Arc::new(Self { path, span, maker, promotion: None })
    }

    pub fn is_source(&self) -> bool {
        matches!(self.maker, Maker::Source)
    }
}

impl PartialEq for File {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path
    }
}

impl Eq for File {}

impl Hash for File {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.path.hash(state);
    }
}

/// A copy of an output that is kept among the sources.
#[derive(Clone, Copy, Debug)]
pub struct Promotion {
    pub to: SourcePath,
    /// `pannier clean` removes it.
    pub until_clean: bool,
}

#[derive(Debug, Default)]
pub struct Rule {
    /// What `pannier test` calls it, if not by its place.
    pub name: Option<Name>,
    pub inputs: Vec<Want>,
    /// A rule with none is a check, which `pannier test` counts as a test.
    pub outputs: Vec<Output>,
    pub recipe: Recipe,
    pub surroundings: Surroundings,
    /// Two rules that name the same lock never run at once.
    pub locks: Vec<SourcePath>,
    pub timeout: Option<Duration>,
}

#[derive(Clone, Debug)]
pub struct Output {
    pub path: SourcePath,
    pub is_folder: bool,
    pub promotion: Option<Promotion>,
}

impl Output {
    pub fn file(path: SourcePath) -> Self {
        Self { path, is_folder: false, promotion: None }
    }
}

/// Where a recipe runs.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Surroundings {
    pub folder: SourcePath,
    /// In a copy of the tree that holds only its inputs.
    pub is_sandboxed: bool,
    pub variables: Vec<(OsString, OsString)>,
    /// Variables that hold the absolute name of a place in the tree.
    pub places: Vec<(&'static str, SourcePath)>,
    /// Folders of the tree that go in front of the `PATH`.
    pub search: Vec<SourcePath>,
    /// The program that it tests. In a cross build, that one is the target's, and any other that it runs the host's.
    pub tested: Option<SourcePath>,
}

/// All that decides what running a rule gives, but for the contents of its inputs.
#[derive(Debug, Serialize)]
pub enum Recipe {
    Run {
        program: Program,
        arguments: Vec<OsString>,
        folder: SourcePath,
    },
    /// Runs a program of the tree in a folder of the sources.
    RunInSources {
        program: SourcePath,
        folder: SourcePath,
    },
    Sequence(Vec<Recipe>),
    Concurrent(Vec<Recipe>),
    Pipe(Streams, Vec<Recipe>),
    Echo(OsString),
    Cat(SourcePath),
    Copy {
        from: SourcePath,
        to: SourcePath,
    },
    /// Runs the lexer or parser generator.
    Generate {
        from: SourcePath,
        to: SourcePath,
    },
    /// Writes the binary tree that a `-ppx` command reads, of a source that is called `name` there.
    Parse {
        name: SourcePath,
        part: Part,
        flags: Box<Flags>,
        from: SourcePath,
        to: SourcePath,
    },
    /// Lays out a file of S-expressions.
    Format {
        from: SourcePath,
        to: SourcePath,
    },
    MakeFolder(SourcePath),
    /// Nothing in place of the file discards the output.
    Redirect(Streams, Option<SourcePath>, Box<Recipe>),
    Input(SourcePath, Box<Recipe>),
    SetVariable(OsString, OsString, Box<Recipe>),
    /// Lets its programs end with these exit codes, and no others.
    Accept(Vec<i32>, Box<Recipe>),
    Compare(Comparison),
    Cram(Cram),
}

impl Default for Recipe {
    fn default() -> Self {
        Self::Sequence(Vec::new())
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
pub enum Program {
    /// A file of the tree.
    Own(SourcePath),
    /// An absolute path.
    Installed(SourcePath),
    /// pannier itself.
    Pannier,
}

impl Program {
    pub fn at(path: SourcePath) -> Self {
        if path.is_absolute() { Self::Installed(path) } else { Self::Own(path) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Streams {
    Output,
    Errors,
    Both,
}

#[derive(Debug, Serialize)]
pub struct Comparison {
    /// If there is no such file, it counts as empty.
    pub expected: SourcePath,
    pub actual: SourcePath,
    pub is_text: bool,
    /// The actual file is a correction, which is absent if there is nothing to correct.
    pub is_optional: bool,
    /// Whether `--promote` may replace the expected file among the sources.
    pub is_promotable: bool,
}

/// A shell session that must go as its file says.
#[derive(Debug, Serialize)]
pub struct Cram {
    pub file: SourcePath,
    pub shell: SourcePath,
    /// Scripts that the shell reads first.
    pub setup: Vec<SourcePath>,
    pub refuses_conflicts: bool,
}

impl Recipe {
    /// Its parts that have none of their own.
    fn steps(&self) -> Vec<&Self> {
        match self {
            Self::Sequence(parts) | Self::Concurrent(parts) | Self::Pipe(_, parts) => {
                parts.iter().flat_map(Self::steps).collect()
            }
            Self::Redirect(_, _, inner) | Self::Input(_, inner) | Self::SetVariable(_, _, inner) => inner.steps(),
            Self::Accept(_, inner) => inner.steps(),
            step => vec![step],
        }
    }

    /// Every program from outside the workspace that it starts.
    pub fn tools(&self) -> Vec<SourcePath> {
        let tool = |step: &Self| match step {
            Self::Run { program: Program::Installed(path), .. } => Some(*path),
            Self::Cram(cram) => Some(cram.shell),
            _ => None,
        };
        self.steps().into_iter().filter_map(tool).collect()
    }

    /// Whether it starts a file of the tree, or is a shell session that may.
    pub fn may_run(&self, path: SourcePath) -> bool {
        self.steps().into_iter().any(|step| match *step {
            Self::Run { program: Program::Own(program), .. } | Self::RunInSources { program, .. } => program == path,
            _ => matches!(step, Self::Cram(_)),
        })
    }
}
