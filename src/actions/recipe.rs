//! Carries out the recipe of a rule.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{env, thread};

use pannier_base::{Diagnostic, SourcePath};
use pannier_syntax::LineTable;

use super::{Build, cram, difference, file};
use crate::exec::{self, Confinement, Environment, Spawn};
use crate::files::{self, Bytes};
use crate::workspace::{Comparison, Program, Recipe, Rule, Streams, dune};
use crate::{locked, stages};

pub enum Fault {
    Failed(String),
    TimedOut,
}

impl From<io::Error> for Fault {
    fn from(cause: io::Error) -> Self {
        Self::Failed(format!("{cause}."))
    }
}

impl From<Diagnostic> for Fault {
    fn from(error: Diagnostic) -> Self {
        Self::Failed(error.message)
    }
}

pub struct Ended {
    pub result: Result<(), Fault>,
    /// The output that the recipe sent to no file.
    pub printed: Vec<u8>,
    pub corrections: Vec<(SourcePath, Bytes)>,
}

/// What one part of a recipe runs in.
#[derive(Clone)]
pub struct Context<'a> {
    build: &'a Build,
    /// The tree, or a sandbox.
    root: &'a Path,
    tested: Option<SourcePath>,
    pub streams: exec::Streams<'a>,
    pub environment: Environment,
    accepted: &'a [i32],
    deadline: Option<Instant>,
    confinement: Option<&'a Confinement>,
    corrections: &'a Mutex<Vec<(SourcePath, Bytes)>>,
}

pub fn run(build: &Build, rule: &Rule, root: &Path, timeout: Option<Duration>) -> Ended {
    let (corrections, mut printed) = (Mutex::default(), Vec::new());
    let mut attempt = || {
        let log = &tempfile::tempfile()?;
        let (streams, deadline) = (
            exec::Streams { input: None, output: log, errors: log },
            timeout.and_then(|it| Instant::now().checked_add(it)),
        );
        let (around, confined) = (&rule.surroundings, build.confine(rule, root)?);
        let confinement = confined.as_ref().map(|confined| &confined.confinement);
        let mut environment = confined.as_ref().map_or_else(Environment::inherited, |it| it.environment.clone());
        environment.variables.extend(build.target_variables());
        environment.variables.extend(around.variables.iter().cloned());
        let mut context = Context {
            build,
            root,
            tested: around.tested,
            streams,
            environment,
            accepted: &[0],
            deadline,
            confinement,
            corrections: &corrections,
        };
        let inherited = context.environment.get("PATH").unwrap_or_default();
        let search = around.search.iter().map(|&folder| context.place(folder)).chain(env::split_paths(&inherited));
        let search = env::join_paths(search).unwrap_or_else(|_| inherited.clone());
        context.environment.set("PATH", search);
        for &(name, path) in &around.places {
            context.environment.set(name, context.place(path));
        }
        let perform = || context.perform(&rule.recipe);
        let result = confinement.map_or_else(|| Ok(perform()), |confinement| confinement.run(perform))?;
        printed = exec::written(log)?;
        result
    };
    Ended { result: attempt(), printed, corrections: std::mem::take(&mut locked(&corrections)) }
}

impl Context<'_> {
    pub fn place(&self, path: SourcePath) -> PathBuf {
        if path.is_absolute() { PathBuf::from(&*path) } else { self.root.join(path.confined()).components().collect() }
    }

    pub fn read(&self, path: SourcePath) -> Result<Vec<u8>, Fault> {
        Ok(fs::read(self.place(path)).map_err(|cause| files::unreadable(path, &cause))?)
    }

    fn open(&self, path: SourcePath) -> Result<File, Fault> {
        Ok(File::open(self.place(path)).map_err(|cause| files::unreadable(path, &cause))?)
    }

    fn perform(&self, recipe: &Recipe) -> Result<(), Fault> {
        let mut output = self.streams.output;
        match recipe {
            &Recipe::Run { program, ref arguments, folder } => {
                let path = match program {
                    // As under dune, a program sees itself named from the folder that it runs in.
                    Program::Own(path) if !folder.is_absolute() => match path.seen_from(folder) {
                        way if way.starts_with("../") => way.into(),
                        way => Path::new(".").join(way),
                    },
                    Program::Own(path) | Program::Installed(path) => self.place(path),
                    Program::Pannier => env::current_exe()?,
                };
                let spawn = Spawn::new(path, self.place(folder)).with(arguments);
                let is_tested = matches!(program, Program::Own(path) if Some(path) == self.tested);
                self.spawn(if is_tested { self.build.runner()?.wrap(spawn) } else { spawn })
            }
            &Recipe::RunInSources { program, folder } => {
                self.spawn(Spawn::new(self.place(program), self.build.files.absolute(folder)))
            }
            Recipe::Sequence(parts) => parts.iter().try_for_each(|part| self.perform(part)),
            Recipe::Concurrent(parts) => thread::scope(|scope| {
                let started: Vec<_> = parts.iter().map(|part| scope.spawn(|| self.perform(part))).collect();
                let ended = started
                    .into_iter()
                    .map(|it| it.join().unwrap_or_else(|payload| std::panic::resume_unwind(payload)));
                ended.collect::<Vec<_>>().into_iter().collect()
            }),
            Recipe::Pipe(streams, parts) => self.pipe(*streams, parts),
            Recipe::Echo(text) => Ok(output.write_all(text.as_bytes())?),
            &Recipe::Cat(path) => Ok(io::copy(&mut self.open(path)?, &mut output).map(drop)?),
            &Recipe::Copy { from, to } => files::copy(&self.place(from), &self.place(to))
                .map_err(|cause| Fault::Failed(format!("Cannot copy {from} to {to}: {cause}."))),
            &Recipe::Generate { from, to } => {
                Ok(files::write(&self.place(to), &file::generated(from, &self.read(from)?, to)?, false)?)
            }
            &Recipe::Parse { name, part, ref flags, from, to } => {
                let text = self.read(from)?;
                let placed = |error: Diagnostic| {
                    Fault::Failed(format!("{}: {}", LineTable::new(name, &text).describe(error.span), error.message))
                };
                Ok(files::write(
                    &self.place(to),
                    &stages::binary_tree(name, &text, part, flags).map_err(placed)?,
                    false,
                )?)
            }
            &Recipe::Format { from, to } => {
                Ok(files::write(&self.place(to), &dune::layout::format(from, &self.read(from)?)?, false)?)
            }
            &Recipe::MakeFolder(path) => Ok(fs::create_dir_all(self.place(path))?),
            Recipe::Redirect(streams, path, inner) => {
                let place = path.map_or(PathBuf::from("/dev/null"), |path| self.place(path));
                self.redirected(*streams, &File::create(&place).map_err(files::unwritable(&place))?).perform(inner)
            }
            Recipe::Input(path, inner) => {
                let input = Some(&self.open(*path)?);
                Context { streams: exec::Streams { input, ..self.streams }, ..self.clone() }.perform(inner)
            }
            Recipe::SetVariable(name, value, inner) => {
                let mut context = self.clone();
                context.environment.set(name, value);
                context.perform(inner)
            }
            Recipe::Accept(accepted, inner) => Context { accepted, ..self.clone() }.perform(inner),
            Recipe::Compare(comparison) => self.compare(comparison),
            Recipe::Cram(test) => cram::run(self, test),
        }
    }

    fn redirected<'b>(&'b self, which: Streams, file: &'b File) -> Context<'b> {
        let pick = |other, usual| if which == other { usual } else { file };
        let (output, errors) = (pick(Streams::Errors, self.streams.output), pick(Streams::Output, self.streams.errors));
        Context { streams: exec::Streams { output, errors, ..self.streams }, ..self.clone() }
    }

    /// Each part runs to its end before the next, as under dune.
    fn pipe(&self, which: Streams, parts: &[Recipe]) -> Result<(), Fault> {
        let [first, rest @ ..] = parts else { return Ok(()) };
        if rest.is_empty() {
            return self.perform(first);
        }
        let mut between = &self.confinement.map_or_else(tempfile::tempfile, |it| tempfile::tempfile_in(&it.scratch))?;
        self.redirected(which, between).perform(first)?;
        between.rewind()?;
        Context { streams: exec::Streams { input: Some(between), ..self.streams }, ..self.clone() }.pipe(which, rest)
    }

    /// Runs a process to its end, within what is left of the rule's time.
    pub fn wait(&self, spawn: Spawn) -> Result<std::process::ExitStatus, Fault> {
        let timeout = self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        let mut spawn =
            Spawn { environment: self.environment.clone(), timeout, confinement: self.confinement.cloned(), ..spawn };
        spawn.environment.set("PWD", OsString::from(&spawn.folder));
        let unstarted = |cause| Fault::Failed(format!("Cannot run {}: {cause}.", spawn.program.display()));
        spawn.run(self.streams).map_err(unstarted)?.ok_or(Fault::TimedOut)
    }

    fn spawn(&self, spawn: Spawn) -> Result<(), Fault> {
        let name = spawn.program.file_name().unwrap_or_default().display().to_string();
        match self.wait(spawn)? {
            status if status.code().is_some_and(|code| self.accepted.contains(&code)) => Ok(()),
            status => Err(Fault::Failed(format!("{name} ended with {status}."))),
        }
    }

    fn compare(&self, comparison: &Comparison) -> Result<(), Fault> {
        let actual = match self.read(comparison.actual) {
            Err(_) if comparison.is_optional && !self.place(comparison.actual).exists() => return Ok(()),
            actual => actual?,
        };
        if comparison.is_optional {
            files::remove(&self.place(comparison.actual))?;
        }
        let expected =
            if self.place(comparison.expected).exists() { self.read(comparison.expected)? } else { Vec::new() };
        self.judge(comparison, &expected, actual)
    }

    /// Fails if two files differ, unless the difference is to be promoted.
    pub fn judge(&self, comparison: &Comparison, expected: &[u8], actual: Vec<u8>) -> Result<(), Fault> {
        if expected == actual {
            return Ok(());
        }
        if comparison.is_promotable && self.build.options.promotes {
            locked(self.corrections).push((comparison.expected, actual.into()));
            return Ok(());
        }
        Err(Fault::Failed(difference::describe(comparison, expected, &actual)))
    }
}
