//! `add`, `remove`, `update`, `tree`, `fetch` and `vendor`.

use std::collections::BTreeMap;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Args;
use pannier::actions::Goal;
use pannier::error;
use pannier::packages::{Addition, Command, Place, Policy};
use pannier::session::{Request, Session};
use pannier::workspace::Subject;

use crate::terminal::{self, Progress};
use crate::{Exit, build};

/// The flags of every command that may need packages.
#[derive(Args, Clone, Copy)]
pub struct Limits {
    /// Fail if pannier.lock would have to change
    #[arg(long)]
    locked: bool,
    /// Use only the packages, and the lists of them, that are on this machine
    #[arg(long)]
    offline: bool,
}

impl Limits {
    pub fn policy(self) -> Policy {
        Policy { is_locked: self.locked, is_offline: self.offline }
    }

    pub fn run(self, command: &Command) -> Exit {
        let request = Request { policy: self.policy(), ..build::request(Subject::Default, Goal::Types, false)? };
        let mut session = Session::new(request, build::cache()?);
        let (text, outcome) = session.look(Arc::new(Progress::default()), BTreeMap::new(), |build| command.run(build));
        outcome.reports.iter().for_each(terminal::show);
        text.map_or(Ok(ExitCode::FAILURE), terminal::print)
    }
}

#[derive(Args)]
pub struct Add {
    /// A package, alone or as in yojson@2.2.2 or 'yojson>=2.0'
    #[arg(value_name = "PACKAGE", required = true)]
    packages: Vec<String>,
    /// Only tests need it
    #[arg(long)]
    test: bool,
    /// Take it from this git repository
    #[arg(long, value_name = "ADDRESS")]
    git: Option<String>,
    /// The branch, tag or commit to take
    #[arg(long, requires = "git")]
    rev: Option<String>,
    /// Take it from this folder or .pack file
    #[arg(long, conflicts_with = "git")]
    path: Option<String>,
    /// The package of a dune project that needs it, if there are several
    #[arg(long, value_name = "PACKAGE")]
    to: Option<String>,
    #[command(flatten)]
    limits: Limits,
}

impl Add {
    pub fn run(self) -> Exit {
        let here = build::request(Subject::Default, Goal::Types, false)?.here;
        let git = self.git.map(|address| Place::Git { address, rev: self.rev });
        let place = git.or(self.path.map(|path| Place::Path(here.join(&path))));
        if matches!(place, Some(Place::Path(path)) if path.is_empty()) {
            return Err(error("A workspace cannot depend on itself."));
        }
        let addition =
            |word: &String| Addition { is_for_tests: self.test, place: place.clone(), ..Addition::parse(word) };
        self.limits.run(&Command::Add { additions: self.packages.iter().map(addition).collect(), to: self.to })
    }
}

#[derive(Args)]
pub struct Remove {
    #[arg(value_name = "PACKAGE", required = true)]
    packages: Vec<String>,
    #[command(flatten)]
    limits: Limits,
}

impl Remove {
    pub fn run(self) -> Exit {
        self.limits.run(&Command::Remove(self.packages))
    }
}

#[derive(Args)]
pub struct Update {
    /// The packages to move [default: all]
    #[arg(value_name = "PACKAGE")]
    packages: Vec<String>,
    #[command(flatten)]
    limits: Limits,
}

impl Update {
    pub fn run(self) -> Exit {
        self.limits.run(&Command::Update(self.packages))
    }
}

#[derive(Args)]
pub struct Tree {
    /// Show what needs this package
    #[arg(long, value_name = "PACKAGE")]
    why: Option<String>,
    #[command(flatten)]
    limits: Limits,
}

impl Tree {
    pub fn run(self) -> Exit {
        self.limits.run(&Command::Tree { why: self.why })
    }
}
