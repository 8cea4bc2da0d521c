//! `pack`, `diff` and `doc`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Args;
use pannier::actions::{Build, Goal};
use pannier::engine::Failure;
use pannier::exec::Spawn;
use pannier::report::ReportLevel;
use pannier::session::Session;
use pannier::workspace::Subject;
use pannier::{Diagnostic, Name, error, files, publish};

use crate::terminal::{self, Progress};
use crate::{Exit, build};

#[derive(Args)]
pub struct Pack {
    library: String,
    /// Where to write it [default: LIBRARY.pack, or the folder LIBRARY-opam]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Write an opam package with ordinary functors, which dune builds
    #[arg(long)]
    opam: bool,
}

#[derive(Args)]
pub struct Diff {
    /// An earlier release of one of the workspace's libraries
    #[arg(value_name = "OLD.pack")]
    release: PathBuf,
}

#[derive(Args)]
pub struct Doc {
    /// Show the pages in a browser
    #[arg(long)]
    open: bool,
}

/// Gives what `work` makes of the checked workspace, unless there are errors, which it shows.
fn checked<T: Send>(work: impl FnOnce(&Build) -> Result<T, Failure> + Send) -> Result<Option<T>, Diagnostic> {
    let mut session = Session::new(build::request(Subject::Default, Goal::Types, false)?, build::cache()?);
    let (result, outcome) = session.look(Arc::new(Progress::default()), BTreeMap::new(), work);
    terminal::show_notices(&outcome);
    outcome.reports.iter().filter(|report| report.level == ReportLevel::Error).for_each(terminal::show);
    Ok(result.filter(|_| outcome.is_success()))
}

impl Pack {
    pub fn run(self) -> Exit {
        let (name, suffix) = (Name::from(&self.library), if self.opam { "-opam" } else { ".pack" });
        let output = self.output.unwrap_or_else(|| format!("{name}{suffix}").into());
        if self.opam {
            if output.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
                return Err(
                    error(format!("{} is not empty.", output.display())).note("Remove it, or name another with -o.")
                );
            }
            let Some(package) = checked(|build| publish::opam::package(build, name))? else {
                return Ok(ExitCode::FAILURE);
            };
            package.iter().try_for_each(|(path, bytes)| files::replace(&output.join(path), bytes, None))?;
        } else {
            let request = build::request(Subject::Library(name), Goal::Code, false)?;
            let (bytes, outcome) = publish::archive(request, build::cache()?, Arc::new(Progress::default()));
            terminal::show_notices(&outcome);
            outcome.reports.iter().for_each(terminal::show);
            let Some(bytes) = bytes else { return Ok(ExitCode::FAILURE) };
            files::replace(&output, &bytes, None)?;
        }
        terminal::say(&format!("Wrote {}.", output.display()));
        Ok(ExitCode::SUCCESS)
    }
}

impl Diff {
    pub fn run(self) -> Exit {
        let release = build::current_folder()?.join(self.release);
        let compare = |build: &Build| publish::diff::compare(build, build.files.name(&release));
        let Some(comparison) = checked(compare)? else { return Ok(ExitCode::FAILURE) };
        terminal::print(comparison.to_string())?;
        Ok(if comparison.is_compatible() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

impl Doc {
    pub fn run(self) -> Exit {
        let Some(front) = checked(pannier::doc::write)? else { return Ok(ExitCode::FAILURE) };
        terminal::say(&format!("Wrote {}.", front.display()));
        if !self.open {
            return Ok(ExitCode::SUCCESS);
        }
        let browser = std::env::var_os("BROWSER").filter(|name| !name.is_empty()).unwrap_or_else(|| "xdg-open".into());
        let cause = Spawn::new(&browser, ".").with([front]).exec();
        Err(error(format!("Cannot start {}: {cause}.", browser.display()))
            .note("Name a browser in the variable BROWSER."))
    }
}
