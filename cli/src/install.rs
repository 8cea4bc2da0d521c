//! `install`.

use std::path::PathBuf;

use clap::Args;
use pannier::actions::Goal;
use pannier::session::Request;
use pannier::workspace::Subject;

use crate::{Exit, build};

#[derive(Args)]
pub struct Install {
    /// The folder that gets bin, share and the rest
    #[arg(long, value_name = "DIR")]
    prefix: PathBuf,
    #[command(flatten)]
    options: build::Options,
}

impl Install {
    pub fn run(self) -> Exit {
        let prefix = Some(build::current_folder()?.join(self.prefix));
        self.options
            .build(Request { prefix, ..self.options.request(Subject::Installed, Goal::Programs)? }, build::exit_code)
    }
}
