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
mod preprocess;
mod question;
mod search;
mod stubs;

use std::collections::BTreeMap;
use std::sync::Arc;

use pannier_base::{Diagnostic, UnitPath};
use pannier_middle::Profile;

use self::arguments::{Input, InputKind, Mode};
pub use self::arguments::{Invocation, Usage};
pub use self::dep::Dependencies;
use crate::actions::{Build, Goal};
use crate::plan::{TargetId, UnitId};
use crate::report::Report;
use crate::session::{Request, Session};
use crate::stages::Staged;
use crate::store::Local;
use crate::workspace::{Subject, bundled};

/// ocamlopt always optimises, and one program cannot mix profiles.
const PROFILE: Profile = Profile::Release;

/// What a command prints.
#[derive(Default)]
pub struct Output {
    /// For standard output.
    pub text: String,
    pub reports: Vec<Report>,
}

/// The errors that end a command.
type Failed = Vec<Diagnostic>;

/// One run of `pannier opt`.
struct Command<'a> {
    invocation: &'a Invocation,
    bundled: Bundled<'a>,
    warnings: Vec<Diagnostic>,
    text: String,
}

/// The bundled libraries, which a build compiles on demand.
#[derive(Clone, Copy)]
struct Bundled<'a> {
    build: &'a Build,
    /// An empty library that uses all that the command sees.
    user: TargetId,
}

impl Bundled<'_> {
    fn find(self, path: UnitPath) -> Option<UnitId> {
        self.build.plan().find(self.user, path)
    }

    fn libraries(self) -> Vec<TargetId> {
        self.build.plan().closure([self.user])
    }
}

impl Invocation {
    pub fn run(&self, cache: Arc<Local>, target: Option<crate::Platform>) -> Output {
        let mut request = Request::new(".".into(), Subject::Everything, Goal::Code, PROFILE);
        request.options.target = target;
        if let Some(question) = self.question {
            return question.answer(cache.folder(), request.options.platform());
        }
        let mut session = Session::new(request, cache);
        let (text, outcome) = session.look(Arc::new(()), BTreeMap::new(), |build| {
            let user = build.bundled()?.user("opt", |it| self.sees_compiler_libs || !bundled::is_compiler_library(it));
            let bundled = Bundled { build, user: build.planned(&user.defer())? };
            let mut command = Command { invocation: self, bundled, warnings: Vec::new(), text: String::new() };
            let errors = command.perform().err().unwrap_or_default();
            build.warn(&[command.warnings, errors].concat());
            Ok(command.text)
        });
        Output { text: text.unwrap_or_default(), reports: outcome.reports }
    }
}

impl Command<'_> {
    fn perform(&mut self) -> Result<(), Failed> {
        let invocation = self.invocation;
        let mut compiled = Vec::new();
        compile::recursive_interfaces(self)?;
        for input in &invocation.inputs {
            match input.kind {
                InputKind::Interface => {
                    compile::interface(self, input.path).inspect_err(|_| compile::discard(self, *input))?
                }
                InputKind::Implementation => compiled.push(Input {
                    path: compile::implementation(self, input.path).inspect_err(|_| compile::discard(self, *input))?,
                    kind: InputKind::Unit,
                }),
                InputKind::C => compiled.push(Input {
                    path: stubs::compile(self, input.path)
                        .inspect_err(|_| compile::discard(self, *input))
                        .map_err(|error| vec![error])?,
                    kind: InputKind::Foreign,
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
