//! `inspect`.

use std::process::ExitCode;
use std::sync::Arc;

use clap::{Args, Subcommand, ValueEnum};
use pannier::actions::Goal;
use pannier::editor::Project;
use pannier::inspect::{GraphFormat, View};
use pannier::report::ReportLevel;
use pannier::session::{Request, Session};
use pannier::workspace::Subject;
use pannier::{Diagnostic, Name, SourcePath};

use crate::terminal::{self, Progress};
use crate::{Exit, build};

#[derive(Subcommand)]
pub enum Inspect {
    /// Print the signature of a library, or of a module such as Mylib.A
    Interface { module: String },
    /// Print the least that a functor pack needs of each parameter
    Parameters { module: String },
    /// Print each member of a pack as a function of what it uses, then the pack's body
    Conversion { module: String },
    /// Print the type of the smallest expression or pattern at a place
    Type {
        /// Lines count from 1 and columns from 0, as in messages
        #[arg(value_name = "FILE:LINE:COLUMN", value_parser = Place::parse)]
        place: Place,
    },
    /// Print the units and what each names
    Graph {
        /// Only this target and its libraries
        target: Option<String>,
        #[arg(long, default_value = "dot")]
        format: Format,
    },
    /// Print a file as its preprocessors leave it
    Expanded(File),
    /// Print a file with each call marked as direct, unknown or partial, and each closure that is allocated
    Calls(File),
    /// Print a file's IR, as code generation gets it
    Ir {
        #[command(flatten)]
        file: File,
        /// Print it after each run of this pass instead
        #[arg(long, value_name = "PASS")]
        after: Option<String>,
    },
}

#[derive(Args)]
pub struct File {
    /// An .ml file of the workspace, or a lone one
    file: String,
    /// Show the release build's code
    #[arg(long)]
    release: bool,
}

impl File {
    /// The request that compiles the file, and the file's path from its root.
    fn request(&self) -> Result<(Request, SourcePath), Diagnostic> {
        let lone = build::written_path(&self.file);
        let Ok(request) = build::request(Subject::Everything, Goal::Code, self.release) else {
            return Ok((build::request(Subject::File(lone), Goal::Code, self.release)?, lone));
        };
        let absolute = SourcePath::from(&*build::current_folder()?.to_string_lossy()).join(&self.file);
        let path = absolute.within(SourcePath::from(&*request.root.to_string_lossy())).map_or(lone, SourcePath::from);
        Ok((request, path))
    }
}

#[derive(Clone)]
pub struct Place {
    file: String,
    line: u32,
    column: u32,
}

impl Place {
    fn parse(text: &str) -> Result<Self, &'static str> {
        let read = || {
            let (rest, column) = text.rsplit_once(':')?;
            let (file, line) = rest.rsplit_once(':')?;
            Some(Self { file: file.to_owned(), line: line.parse().ok()?, column: column.parse().ok()? })
        };
        read().ok_or("write it as in main.ml:3:14")
    }

    fn show_type(self) -> Exit {
        let Self { file, line, column } = self;
        let (request, path) = File { file: file.clone(), release: false }.request()?;
        let found = Project::new(request.root, request.subject, build::cache()?).type_at(path, line, column)?;
        let nothing =
            || pannier::error(format!("There is no well-typed expression or pattern at {file}:{line}:{column}."));
        terminal::print(found.ok_or_else(nothing)? + "\n")
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Dot,
    Json,
}

impl Inspect {
    pub fn run(self) -> Exit {
        let (view, subject) = match self {
            Self::Expanded(file) => {
                let (request, file) = file.request()?;
                return show(View::Expanded(file), request);
            }
            Self::Calls(file) => {
                let (request, file) = file.request()?;
                return show(View::Calls(file), request);
            }
            Self::Ir { file, after } => {
                let (request, file) = file.request()?;
                return show(View::Ir { file, after: after.as_deref().map(Name::from) }, request);
            }
            Self::Type { place } => return place.show_type(),
            Self::Interface { module } => (View::Interface(module.into()), Subject::Everything),
            Self::Parameters { module } => (View::Parameters(module.into()), Subject::Everything),
            Self::Conversion { module } => (View::Conversion(module.into()), Subject::Everything),
            Self::Graph { target, format } => {
                let format = match format {
                    Format::Dot => GraphFormat::Dot,
                    Format::Json => GraphFormat::Json,
                };
                (
                    View::Graph(format),
                    target.map_or(Subject::Everything, |name| Subject::Named(vec![Name::from(&name)])),
                )
            }
        };
        show(view, build::request(subject, view.goal(), false)?)
    }
}

fn show(view: View, request: Request) -> Exit {
    let (text, outcome) = view.show(&mut Session::new(request, build::cache()?), Arc::new(Progress::default()));
    terminal::show_notices(&outcome);
    outcome.reports.iter().filter(|report| report.level == ReportLevel::Error).for_each(terminal::show);
    text.map_or(Ok(ExitCode::FAILURE), terminal::print)
}
