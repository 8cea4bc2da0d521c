//! `build`, `check`, `run` and `clean`.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitCode};
use std::time::Instant;
use std::{env, fs, io};

use clap::{Args, ValueEnum};
use pannier::engine::Goal;
use pannier::session::{Outcome, Request};
use pannier::store::Local;
use pannier::workspace::Subject;
use pannier::{Diagnostic, Name, OUTPUT_FOLDER, Profile, error, files, watch, workspace};
use serde_json::json;

use crate::Exit;
use crate::terminal::{self, Progress};

/// The flags of every command that builds.
#[derive(Args)]
pub struct Options {
    /// Optimise across units, into _pannier/release
    #[arg(long)]
    pub release: bool,
    /// The number of threads [default: one a core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Print each unit that is compiled, and why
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
    /// Start again whenever a source changes
    #[arg(long)]
    pub watch: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum MessageFormat {
    Human,
    Json,
}

#[derive(Args)]
pub struct Build {
    /// A target of the workspace, or a source file that needs no manifest
    #[arg(value_name = "TARGET|FILE.ml")]
    target: Option<String>,
    #[command(flatten)]
    options: Options,
}

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    build: Build,
    /// The program's own arguments
    #[arg(last = true, value_name = "ARGS")]
    arguments: Vec<OsString>,
}

pub fn current_folder() -> Result<PathBuf, Diagnostic> {
    env::current_dir().map_err(|found| error(format!("Cannot find the current folder: {found}.")))
}

pub fn cache() -> Result<Local, Diagnostic> {
    Local::from_environment().map_err(error)
}

/// A command's argument as a lone file, if it is spelled like one.
pub fn lone_file(argument: &str) -> Option<Subject> {
    let is_source = [".ml", ".mli", ".mll", ".mly"].iter().any(|extension| argument.ends_with(extension));
    is_source.then(|| Subject::File(files::join("", argument)))
}

/// A request about the workspace around the current folder, or about a file in it.
pub fn request(subject: Subject, goal: Goal, release: bool) -> Result<Request, Diagnostic> {
    let here = current_folder()?;
    let root = if matches!(subject, Subject::File(_)) { here } else { workspace::find_root(&here)? };
    let profile = if release { Profile::Release } else { Profile::Dev };
    Ok(Request { root, subject, goal, profile, deny_warnings: false, jobs: None })
}

impl Options {
    pub fn request(&self, subject: Subject, goal: Goal) -> Result<Request, Diagnostic> {
        Ok(Request { deny_warnings: self.deny_warnings, jobs: self.jobs, ..request(subject, goal, self.release)? })
    }

    /// Builds, shows the outcome and hands it to `then`: once or, with `--watch`, for ever.
    pub fn build(&self, request: &Request, mut then: impl FnMut(&mut Outcome) -> Exit) -> Exit {
        let cache = cache()?;
        loop {
            let start = Instant::now();
            let mut outcome = request.build(&cache, &Progress::default());
            self.show(request, &outcome)?;
            if self.timings {
                write_timings(request, &outcome, start)?;
            }
            if !self.watch || outcome.observations.is_empty() {
                return then(&mut outcome);
            }
            let result = if outcome.is_success() { "Finished" } else { "Failed" };
            terminal::say(&format!("{result} in {:.2} s. Watching for changes.", start.elapsed().as_secs_f64()));
            then(&mut outcome)?;
            watch::until_changed(&request.root, &outcome.observations)?;
        }
    }

    fn show(&self, request: &Request, outcome: &Outcome) -> Exit {
        terminal::show_notices(outcome);
        if self.message_format == MessageFormat::Json {
            return terminal::print(events(request, outcome).map(|event| format!("{event}\n")).collect::<String>());
        }
        outcome.reports.iter().for_each(terminal::show);
        let explained = outcome.explanations.iter().filter(|_| self.explain);
        terminal::print(explained.map(|unit| format!("{}: {}\n", unit.file, unit.reason)).collect::<String>())
    }
}

pub fn exit_code(outcome: &Outcome) -> Exit {
    Ok(if outcome.is_success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn events(request: &Request, outcome: &Outcome) -> impl Iterator<Item = serde_json::Value> {
    let compiled =
        outcome.explanations.iter().map(|unit| json!({"event": "compiled", "file": unit.file, "reason": unit.reason}));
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
        .chain(diagnostics)
        .chain(executables)
        .chain([json!({"event": "finished", "success": outcome.is_success()})])
}

fn write_timings(request: &Request, outcome: &Outcome, start: Instant) -> Result<(), Diagnostic> {
    let event = |timing: &pannier::engine::Timing| {
        let since = timing.start.duration_since(start).as_micros() as u64;
        json!({"name": timing.name, "ph": "X", "pid": 1, "tid": timing.thread, "ts": since, "dur": timing.duration.as_micros() as u64})
    };
    let trace = json!({"traceEvents": outcome.timings.iter().map(event).collect::<Vec<_>>()});
    let path = request.output_folder().join("timings.json");
    fs::create_dir_all(request.output_folder())
        .and_then(|()| fs::write(&path, trace.to_string()))
        .map_err(|found| error(format!("Cannot write {}: {found}.", path.display())))?;
    terminal::say(&format!("The timings are in {}.", path.display()));
    Ok(())
}

impl Build {
    pub fn run(self, goal: Goal) -> Exit {
        let subject = match &self.target {
            Some(target) if goal == Goal::Objects && target.ends_with(".mli") => return Err(not_a_program(target)),
            Some(target) => lone_file(target).unwrap_or(Subject::Named(Name::from(target))),
            None if goal == Goal::Types => Subject::Everything,
            None => Subject::Default,
        };
        self.options.build(&self.options.request(subject, goal)?, |outcome| exit_code(outcome))
    }
}

fn not_a_program(file: &str) -> Diagnostic {
    error(format!("{file} is an interface, and no program.")).note("Name an .ml file, or use `pannier check`.")
}

impl Run {
    pub fn run(self) -> Exit {
        let Build { target, options } = &self.build;
        let subject = match target.as_deref() {
            Some(target) if target.ends_with(".mli") => return Err(not_a_program(target)),
            target => target.and_then(lone_file).unwrap_or(Subject::Program(target.map(Name::from))),
        };
        let request = options.request(subject, Goal::Objects)?;
        let mut running: Option<Child> = None;
        options.build(&request, |outcome| {
            let Some(name) = outcome.programs.first() else { return exit_code(outcome) };
            let path = request.output_folder().join(name.as_str());
            let mut command = Command::new(&path);
            command.args(&self.arguments);
            let failure = |found: io::Error| error(format!("Cannot run {}: {found}.", path.display()));
            if !options.watch {
                // The program takes this process's place, and so its signals and exit code.
                return Err(failure(command.exec()));
            }
            if let Some(mut last) = running.take() {
                let _ = last.kill().and_then(|()| last.wait());
            }
            running = Some(command.spawn().map_err(failure)?);
            Ok(ExitCode::SUCCESS)
        })
    }
}

pub fn clean() -> Exit {
    let here = current_folder()?;
    // A lone file's build leaves its output where there is no workspace.
    let root = workspace::find_root(&here)
        .or_else(|error| if here.join(OUTPUT_FOLDER).exists() { Ok(here) } else { Err(error) })?;
    remove(&root.join(OUTPUT_FOLDER))
}

fn remove(folder: &Path) -> Exit {
    match fs::remove_dir_all(folder) {
        Err(found) if found.kind() != io::ErrorKind::NotFound => {
            Err(error(format!("Cannot remove {}: {found}.", folder.display())))
        }
        _ => Ok(ExitCode::SUCCESS),
    }
}
