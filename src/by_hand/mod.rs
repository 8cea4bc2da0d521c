//! `pannier opt` and `pannier dep`: one step at a time, with ocamlopt's flags and file names, for a Makefile.
//!
//! Nothing here is cached but the bundled libraries. A compiled file records the digest of each whole interface and
//! summary that it was made from, and is stale when one of those has changed.

mod arguments;
mod compile;
mod compiled;
mod dep;
mod link;
mod pack;
mod position;
mod search;
mod stubs;

use std::path::PathBuf;

use pannier_base::Diagnostic;
use pannier_middle::Profile;

use self::arguments::{Input, Kind, Mode};
pub use self::arguments::{Invocation, Usage};
pub use self::dep::Dependencies;
use crate::engine::{Engine, Goal, Objects};
use crate::files::Files;
use crate::session::{Memory, Outcome, Request, Session};
use crate::stages::{self, Staged, Stop};
use crate::store::Local;
use crate::workspace::{
    Foreign, Group, Module, Namespace, Origin, Subject, Target, TargetKind, Word, Workspace, bundled,
};

/// ocamlopt always optimises, and one program cannot mix profiles.
const PROFILE: Profile = Profile::Release;

/// What a command has to say.
#[derive(Default)]
pub struct Said {
    /// For standard output.
    pub text: String,
    pub outcome: Outcome,
}

/// The errors that end a command.
type Failed = Vec<Diagnostic>;

/// One run of `pannier opt`.
struct Command<'a> {
    invocation: &'a Invocation,
    /// Builds the bundled libraries on demand.
    bundled: &'a Engine<'a>,
    warnings: Vec<Diagnostic>,
    text: String,
}

impl Invocation {
    pub fn run(&self, cache: &Local) -> Said {
        let (root, mut said) = (PathBuf::from("."), Said::default());
        let files = &Files::new(&root, &Vec::new());
        let workspace = match bundled_libraries(files) {
            Ok(workspace) => workspace,
            Err(error) => {
                said.outcome.report(files, [error]);
                return said;
            }
        };
        let (subject, goal) = (Subject::Everything, Goal::Objects);
        let request = &Request { root, subject, goal, profile: PROFILE, deny_warnings: false, jobs: None };
        let session = Session { request, files, cache, objects: &Objects::default(), observer: &() };
        let done = session.compile(&workspace, &mut Memory::default(), &mut said.outcome, |bundled| {
            let mut command = Command { invocation: self, bundled, warnings: Vec::new(), text: String::new() };
            let errors = match stages::guarded(|| command.perform()) {
                Ok(result) => result.err().unwrap_or_default(),
                Err(Stop::Abandoned) => bundled.diagnostics(),
                Err(Stop::Panicked(detail)) => vec![crate::error(format!("Internal error: {detail}"))],
            };
            Ok((command.text, [command.warnings, errors].concat()))
        });
        if let Some((text, diagnostics)) = done {
            said.text = text;
            said.outcome.report(files, diagnostics);
        }
        said
    }
}

/// A workspace with an empty library that uses all the bundled ones.
fn bundled_libraries(files: &Files) -> Result<Workspace, Diagnostic> {
    let mut targets = bundled::libraries(files)?;
    let user = Target {
        name: Word::implied("opt"),
        kind: TargetKind::Library,
        origin: Origin::Own,
        folder: "".into(),
        libraries: targets.iter().map(|library| library.name).collect(),
        flags: Vec::new(),
        module: Module::of_group(None, Group { namespace: Namespace::Flat, ..Group::default() }, Vec::new())?,
        foreign: Foreign::default(),
    };
    targets.insert(0, user);
    Ok(Workspace { targets, ..Workspace::default() })
}

impl Command<'_> {
    fn perform(&mut self) -> Result<(), Failed> {
        let invocation = self.invocation;
        let mut compiled = Vec::new();
        compile::recursive_interfaces(self)?;
        for input in &invocation.inputs {
            match input.kind {
                Kind::Interface => compile::interface(self, input.path)?,
                Kind::Implementation => {
                    compiled.push(Input { path: compile::implementation(self, input.path)?, kind: Kind::Unit })
                }
                Kind::C => compiled.push(Input {
                    path: stubs::compile(invocation, input.path).map_err(|error| vec![error])?,
                    kind: Kind::Foreign,
                }),
                _ => compiled.push(*input),
            }
        }
        match invocation.mode {
            Mode::Compile | Mode::PrintInterface => Ok(()),
            Mode::Link if compiled.is_empty() => Ok(()),
            Mode::Pack { recursive } => pack::pack(self, &compiled, recursive),
            Mode::Archive => link::archive(self, &compiled).map_err(|error| vec![error]),
            Mode::Link => link::program(self, &compiled).map_err(|error| vec![error]),
        }
    }

    /// Keeps a stage's warnings, and gives its result.
    fn accept<T>(&mut self, staged: Staged<T>) -> Result<T, Failed> {
        let (result, warnings) = staged?;
        self.warnings.extend(warnings);
        Ok(result)
    }
}
