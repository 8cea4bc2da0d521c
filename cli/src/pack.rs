//! `pack`.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use pannier::engine::Goal;
use pannier::session::Outcome;
use pannier::workspace::Subject;
use pannier::{Name, error};

use crate::terminal::{self, Progress};
use crate::{Exit, build};

#[derive(Args)]
pub struct Pack {
    library: String,
    /// Where to write it [default: LIBRARY.pack]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Pack {
    pub fn run(self) -> Exit {
        let request = build::request(Subject::Library(Name::from(&self.library)), Goal::Objects, false)?;
        let mut outcome = Outcome::default();
        let bytes = pannier::pack::archive(&request, &build::cache()?, &Progress::default(), &mut outcome);
        outcome.notices.dedup();
        terminal::show_notices(&outcome);
        outcome.reports.iter().for_each(terminal::show);
        let Some(bytes) = bytes else { return Ok(ExitCode::FAILURE) };
        let output = self.output.unwrap_or_else(|| format!("{}.pack", self.library).into());
        fs::write(&output, bytes).map_err(|found| error(format!("Cannot write {}: {found}.", output.display())))?;
        terminal::say(&format!("Wrote {}.", output.display()));
        Ok(ExitCode::SUCCESS)
    }
}
