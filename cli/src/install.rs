//! `install`.

use std::env;
use std::path::PathBuf;

use clap::Args;
use pannier::actions::Goal;
use pannier::packages::Addition;
use pannier::session::Request;
use pannier::workspace::Subject;
use pannier::{Profile, error};

use crate::{Exit, build, terminal};

#[derive(Args)]
pub struct Install {
    /// A package, alone or as in menhir@20240715 [default: the workspace]
    #[arg(conflicts_with_all = ["watch", "packages", "locked"])]
    package: Option<String>,
    /// The folder that gets bin, share and the rest [default for a package: ~/.local]
    #[arg(long, value_name = "DIR", required_unless_present = "package")]
    prefix: Option<PathBuf>,
    #[command(flatten)]
    options: build::Options,
}

impl Install {
    pub fn run(self) -> Exit {
        let prefix = self.prefix.or_else(|| Some(env::home_dir()?.join(".local")));
        let prefix =
            build::current_folder()?.join(prefix.ok_or_else(|| error("There is no home folder. Use --prefix."))?);
        let Some(package) = self.package.as_deref().map(Addition::parse) else {
            let request = self.options.request(Subject::Installed, Goal::Programs)?;
            return self.options.build(Request { prefix: Some(prefix), ..request }, build::exit_code);
        };
        let (workspace, subject) =
            (package.workspace(build::cache()?.folder(), &[])?, Subject::Package((&*package.name).into()));
        let mut request = Request::new(workspace.path().to_owned(), subject, Goal::Programs, Profile::Release);
        request.options.target = pannier::target_from_environment()?;
        let request = self.options.applied(request);
        self.options.build(Request { prefix: Some(prefix.clone()), ..request }, |outcome| {
            if outcome.is_success() {
                terminal::say(&format!("Installed {} in {}.", package.name, prefix.join("bin").display()));
            }
            build::exit_code(outcome)
        })
    }
}
