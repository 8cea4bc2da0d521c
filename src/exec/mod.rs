//! The one way to start a process.

mod confinement;
mod environment;
mod job;
mod runner;
mod signals;

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{PoisonError, RwLock, RwLockReadGuard};
use std::time::Duration;

use wait_timeout::ChildExt;

pub use self::confinement::Confinement;
pub use self::environment::Environment;
pub use self::job::{Input, Job, Libraries};
pub use self::runner::Runner;
use self::signals::Victim;

/// A process that is yet to start.
#[derive(Clone)]
pub struct Spawn {
    pub program: PathBuf,
    pub arguments: Vec<OsString>,
    pub folder: PathBuf,
    pub environment: Environment,
    pub timeout: Option<Duration>,
    pub confinement: Option<Confinement>,
}

/// Where a process reads and writes. Output goes to files, so that a process that it leaves behind cannot keep the
/// build waiting on a pipe.
#[derive(Clone, Copy)]
pub struct Streams<'a> {
    pub input: Option<&'a File>,
    pub output: &'a File,
    pub errors: &'a File,
}

/// How a process ended, and what it printed.
pub struct Ended {
    /// Absent if it ran out of time.
    pub status: Option<ExitStatus>,
    pub output: Vec<u8>,
    pub errors: Vec<u8>,
    /// Of a job, each of its outputs that it wrote.
    pub made: Vec<Option<Vec<u8>>>,
}

impl Ended {
    pub fn is_success(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }

    /// Its standard error, as text.
    pub fn complaint(&self) -> String {
        String::from_utf8_lossy(&self.errors).trim_end().to_owned()
    }
}

/// A child holds its parent's open files until it has started, and a file that is open for writing cannot be run. So
/// no process starts while a program is being written.
static STARTING: RwLock<()> = RwLock::new(());

pub fn while_writing() -> RwLockReadGuard<'static, ()> {
    STARTING.read().unwrap_or_else(PoisonError::into_inner)
}

impl Spawn {
    /// A process with pannier's own environment and no time limit.
    pub fn new(program: impl Into<PathBuf>, folder: impl Into<PathBuf>) -> Self {
        let (environment, (arguments, timeout, confinement)) = (Environment::inherited(), Default::default());
        Self { program: program.into(), arguments, folder: folder.into(), environment, timeout, confinement }
    }

    #[must_use]
    pub fn with(mut self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.arguments.extend(arguments.into_iter().map(|argument| argument.as_ref().to_owned()));
        self
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        self.environment.apply(command.args(&self.arguments).current_dir(&self.folder));
        command.envs(self.confinement.iter().flat_map(|it| ["HOME", "TMPDIR"].map(|name| (name, &it.scratch))));
        command
    }

    /// Runs it in a process group of its own, all of which ends at the timeout or when a signal ends pannier. Gives
    /// nothing if it ran out of time.
    pub fn run(&self, streams: Streams) -> io::Result<Option<ExitStatus>> {
        let mut command = self.command();
        command.stdin(streams.input.map_or(Ok(Stdio::null()), |file| file.try_clone().map(Stdio::from))?);
        command.stdout(streams.output.try_clone()?).stderr(streams.errors.try_clone()?).process_group(0);
        let (mut child, victim) = {
            let _starting = STARTING.write().unwrap_or_else(PoisonError::into_inner);
            match &self.confinement {
                // The thread ends at once, so the child can trace none of pannier's, nor read their memory.
                Some(confinement) => confinement.run(|| Victim::start(&mut command))??,
                None => Victim::start(&mut command)?,
            }
        };
        let status = match self.timeout {
            Some(timeout) => child.wait_timeout(timeout)?,
            None => Some(child.wait()?),
        };
        if status.is_none() {
            victim.kill();
            child.wait()?;
        }
        Ok(status)
    }

    pub fn capture(&self) -> io::Result<Ended> {
        let (output, errors) = (&tempfile::tempfile()?, &tempfile::tempfile()?);
        let status = self.run(Streams { input: None, output, errors })?;
        Ok(Ended { status, output: written(output)?, errors: written(errors)?, made: Vec::new() })
    }

    /// Lets it take this process's place, and so its terminal, signals and exit code.
    pub fn exec(&self) -> io::Error {
        self.command().exec()
    }

    /// Starts it on this process's terminal. It ends when the result is dropped.
    pub fn start(&self) -> io::Result<Running> {
        Victim::start(&mut self.command()).map(|(child, victim)| Running { child, victim })
    }
}

pub struct Running {
    child: Child,
    victim: Victim,
}

impl Drop for Running {
    fn drop(&mut self) {
        self.victim.kill();
        let _ = self.child.wait();
    }
}

/// All that has been written to a temporary file.
pub fn written(mut file: &File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind().and_then(|()| file.read_to_end(&mut bytes)).map(|_| bytes)
}
