//! `build`, `check`, `run` and `clean`.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;
use std::{env, io};

use clap::{Args, ValueEnum};
use pannier::actions::{self, Explanation, Goal, Timing};
use pannier::exec::{Runner, Spawn};
use pannier::files::{self, Files, watch};
use pannier::packages::Policy;
use pannier::session::{Outcome, Request, Session};
use pannier::store::Local;
use pannier::workspace::Subject;
use pannier::{Diagnostic, Name, OUTPUT_FOLDER, Platform, Profile, SourcePath, error, workspace};
use serde_json::json;

use crate::Exit;
use crate::packages::Limits;
use crate::terminal::{self, Progress};

/// The flags of every command that builds.
#[derive(Args)]
pub struct Options {
    /// Optimise across units, into _pannier/release
    #[arg(long)]
    pub release: bool,
    /// Build for this platform, into _pannier/TRIPLE [default: PANNIER_TARGET, or this machine's]
    #[arg(long = "target", value_name = "TRIPLE")]
    pub platform: Option<Platform>,
    /// Build only these dune packages, as for their release
    #[arg(short, long = "for-release-of-packages", value_name = "PACKAGES", value_delimiter = ',')]
    pub packages: Vec<String>,
    /// Accept each output that differs from the file that it is expected to match
    #[arg(long)]
    pub promote: bool,
    /// The number of threads [default: one a core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Print each file that is compiled and each other action that runs, and why
    #[arg(long)]
    pub explain: bool,
    /// Fail on a warning in the workspace's own code
    #[arg(long)]
    pub deny_warnings: bool,
    /// Write a Chrome trace to _pannier/PROFILE/timings.json
    #[arg(long)]
    pub timings: bool,
    /// With json, print one event a line on standard output
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    pub message_format: MessageFormat,
    /// Start again whenever an input changes
    #[arg(long)]
    pub watch: bool,
    #[command(flatten)]
    pub limits: Limits,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum MessageFormat {
    Human,
    Json,
}

#[derive(Args)]
pub struct Build {
    /// A target, a file that a rule makes, a dune @alias, or a source file that needs no manifest
    #[arg(value_name = "TARGET")]
    targets: Vec<String>,
    #[command(flatten)]
    options: Options,
}

#[derive(Args)]
pub struct Run {
    /// An executable of the workspace, or a source file that needs no manifest
    #[arg(value_name = "TARGET|FILE.ml")]
    target: Option<String>,
    #[command(flatten)]
    options: Options,
    /// The program's own arguments
    #[arg(last = true, value_name = "ARGS")]
    arguments: Vec<OsString>,
}

pub fn current_folder() -> Result<PathBuf, Diagnostic> {
    env::current_dir().map_err(|found| error(format!("Cannot find the current folder: {found}.")))
}

pub fn cache() -> Result<Arc<Local>, Diagnostic> {
    Local::from_environment().map(Arc::new).map_err(error)
}

/// A path as the user wrote it. Its `..` stay, since one may follow a symbolic link.
pub fn written_path(argument: &str) -> SourcePath {
    Files::new("".as_ref(), &[]).name(argument.strip_prefix("./").unwrap_or(argument).as_ref())
}

/// A command's argument as a lone file, if it is spelled like one and no rule of the workspace makes it.
fn lone_file(argument: &str, goal: Goal) -> Result<Option<Subject>, Diagnostic> {
    let is_source = [".ml", ".mli", ".mll", ".mly"].iter().any(|extension| argument.ends_with(extension));
    let is_made = || {
        let request = Request { policy: Policy::FROZEN, ..request(Subject::Default, Goal::Types, false).ok()? };
        let path = request.here.join(argument);
        Some(Session::new(request, cache().ok()?).makes(path))
    };
    match is_source && is_made() != Some(true) {
        true if goal > Goal::Types && argument.ends_with(".mli") => {
            Err(error(format!("{argument} is an interface, and no program."))
                .note("Name an .ml file, or use `pannier check`."))
        }
        is_lone => Ok(is_lone.then(|| Subject::File(written_path(argument)))),
    }
}

/// A request about the workspace around the current folder, or about a file in it.
pub fn request(subject: Subject, goal: Goal, release: bool) -> Result<Request, Diagnostic> {
    let current = current_folder()?;
    let root = if matches!(subject, Subject::File(_)) { current.clone() } else { workspace::find_root(&current)? };
    let here = Files::new(&root, &[]).name(&current);
    let mut request = Request::new(root, subject, goal, if release { Profile::Release } else { Profile::Dev });
    request.options.target = pannier::target_from_environment()?;
    Ok(Request { here, policy: Policy::default(), ..request })
}

impl Options {
    pub fn request(&self, subject: Subject, goal: Goal) -> Result<Request, Diagnostic> {
        request(subject, goal, self.release || !self.packages.is_empty()).map(|request| self.applied(request))
    }

    pub fn applied(&self, mut request: Request) -> Request {
        request.policy = self.limits.policy();
        request.options.target = self.platform.or(request.options.target);
        (request.deny_warnings, request.jobs, request.options.promotes) = (self.deny_warnings, self.jobs, self.promote);
        Request { packages: self.packages.iter().map(Name::from).collect(), ..request }
    }

    /// Builds, shows the outcome and hands it to `then`: once or, with `--watch`, for ever.
    pub fn build(&self, request: Request, mut then: impl FnMut(&Outcome) -> Exit) -> Exit {
        let mut session = Session::new(request, cache()?);
        loop {
            let start = Instant::now();
            let outcome = session.build(Arc::new(Progress::default()));
            self.show(&session.request, &outcome)?;
            if self.timings {
                write_timings(&session.request, &outcome, start)?;
            }
            if !self.watch || outcome.observations.is_empty() {
                let exit = then(&outcome);
                // The process is about to end, and freeing a large plan takes a while.
                std::mem::forget((session, outcome));
                return exit;
            }
            let result = if outcome.is_success() { "Finished" } else { "Failed" };
            terminal::say(&format!("{result} in {:.2} s. Watching for changes.", start.elapsed().as_secs_f64()));
            then(&outcome)?;
            watch::until_changed(&session.request.root, &outcome.observations)?;
        }
    }

    fn show(&self, request: &Request, outcome: &Outcome) -> Exit {
        terminal::show_notices(outcome);
        if self.message_format == MessageFormat::Json {
            return terminal::print(events(request, outcome).map(|event| format!("{event}\n")).collect::<String>());
        }
        outcome.reports.iter().for_each(terminal::show);
        let line = |it: &Explanation| format!("{}: {}", it.subject, it.reason);
        outcome.ran.iter().filter(|_| self.explain).for_each(|action| terminal::say(&line(action)));
        terminal::print(
            outcome.compiled.iter().filter(|_| self.explain).map(|file| line(file) + "\n").collect::<String>(),
        )
    }
}

pub fn exit_code(outcome: &Outcome) -> Exit {
    Ok(if outcome.is_success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn events(request: &Request, outcome: &Outcome) -> impl Iterator<Item = serde_json::Value> {
    let compiled =
        outcome.compiled.iter().map(|file| json!({"event": "compiled", "file": file.subject, "reason": file.reason}));
    let ran =
        outcome.ran.iter().map(|action| json!({"event": "ran", "action": action.subject, "reason": action.reason}));
    let diagnostics = outcome.reports.iter().map(|report| {
        json!({
            "event": "diagnostic", "level": report.level, "code": report.code, "place": report.place,
            "message": report.message, "hints": report.hints, "related": report.related, "rendered": report.rendered,
        })
    });
    let executables = outcome.programs.iter().map(|name| {
        json!({"event": "executable", "name": name, "path": request.output_folder().join(name.as_str()).to_string_lossy()})
    });
    compiled
        .chain(ran)
        .chain(diagnostics)
        .chain(executables)
        .chain([json!({"event": "finished", "success": outcome.is_success()})])
}

fn write_timings(request: &Request, outcome: &Outcome, start: Instant) -> Result<(), Diagnostic> {
    let event = |timing: &Timing| {
        let since = timing.start.duration_since(start).as_micros() as u64;
        json!({"name": timing.name, "ph": "X", "pid": 1, "tid": timing.thread, "ts": since, "dur": timing.duration.as_micros() as u64})
    };
    let trace = json!({"traceEvents": outcome.timings.iter().map(event).collect::<Vec<_>>()});
    let path = request.output_folder().join("timings.json");
    files::write(&path, trace.to_string().as_bytes(), false)?;
    terminal::say(&format!("The timings are in {}.", path.display()));
    Ok(())
}

impl Build {
    pub fn run(self, goal: Goal) -> Exit {
        let subject = match &self.targets[..] {
            [] if goal == Goal::Types => Subject::Everything,
            [] => Subject::Default,
            [only] if let Some(file) = lone_file(only, goal)? => file,
            words => Subject::Named(words.iter().map(Name::from).collect()),
        };
        self.options.build(self.options.request(subject, goal)?, exit_code)
    }
}

impl Run {
    pub fn run(self) -> Exit {
        let (target, options) = (self.target.as_deref(), &self.options);
        let file = target.map_or(Ok(None), |target| lone_file(target, Goal::Programs))?;
        let request = options.request(file.unwrap_or(Subject::Program(target.map(Name::from))), Goal::Programs)?;
        let (folder, platform, mut running) = (request.output_folder(), request.options.platform(), None);
        options.build(request, |outcome| {
            let Some(name) = outcome.programs.first().filter(|_| outcome.is_success()) else {
                return Ok(ExitCode::FAILURE);
            };
            let runner = Runner::new(platform, || env::var_os(Runner::VARIABLE))?;
            let spawn = runner.wrap(Spawn::new(folder.join(name.as_str()), ".").with(&self.arguments));
            let failure = |found: io::Error| error(format!("Cannot run {}: {found}.", spawn.program.display()));
            if !options.watch {
                return Err(failure(spawn.exec()));
            }
            drop(running.take());
            running = Some(spawn.start().map_err(failure)?);
            Ok(ExitCode::SUCCESS)
        })
    }
}

pub fn clean() -> Exit {
    let here = current_folder()?;
    // A lone file's build leaves its output where there is no workspace.
    let root = workspace::find_root(&here)
        .or_else(|error| if here.join(OUTPUT_FOLDER).exists() { Ok(here) } else { Err(error) })?;
    actions::clean(&root, Arc::new(Progress::default())).map(|()| ExitCode::SUCCESS)
}
