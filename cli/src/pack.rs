//! `pack`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Args;
use pannier::actions::Goal;
use pannier::workspace::Subject;
use pannier::{Name, files};

use crate::terminal::{self, Progress};
use crate::{Exit, build};

#[derive(Args)]
pub struct Publish {
    library: String,
    /// Where to write it [default: LIBRARY.pack]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Publish {
    pub fn run(self) -> Exit {
        let request = build::request(Subject::Library(Name::from(&self.library)), Goal::Code, false)?;
        let (bytes, outcome) = pannier::pack::archive(request, build::cache()?, Arc::new(Progress::default()));
        terminal::show_notices(&outcome);
        outcome.reports.iter().for_each(terminal::show);
        let Some(bytes) = bytes else { return Ok(ExitCode::FAILURE) };
        let output = self.output.unwrap_or_else(|| format!("{}.pack", self.library).into());
        files::replace(&output, &bytes, None)?;
        terminal::say(&format!("Wrote {}.", output.display()));
        Ok(ExitCode::SUCCESS)
    }
}
