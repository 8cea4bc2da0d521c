//! `fmt`.

use std::collections::BTreeMap;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Args;
use pannier::files::{self, Files};
use pannier::format::{self, Formatter, SETTINGS};
use pannier::report::Report;
use pannier::{Diagnostic, SourcePath, error, workspace};

use crate::packages::Limits;
use crate::terminal::{self, Progress};
use crate::{Exit, build};

#[derive(Args)]
pub struct Fmt {
    /// Files and folders [default: the whole workspace]
    #[arg(value_name = "PATH")]
    paths: Vec<String>,
    /// Change nothing. List the files that are not formatted, and fail if there are any
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    limits: Limits,
}

impl Fmt {
    pub fn run(self) -> Exit {
        let current = build::current_folder()?;
        let root = workspace::find_root(&current)?;
        let files = Files::new(&root, &[]);
        let mut by_version = BTreeMap::<_, Vec<SourcePath>>::new();
        for source in self.sources(&files, files.name(&current))? {
            by_version.entry(format::version(&root, source)).or_default().push(source);
        }
        if by_version.remove(&None).is_some() && by_version.is_empty() {
            return Err(error(format!("There is no {SETTINGS} file to say how to format."))
                .note("Put one at the workspace's root, with a line such as: version = 0.27.0"));
        }
        let mut is_success = true;
        for (version, sources) in by_version.iter().filter_map(|(version, sources)| Some((version.as_ref()?, sources)))
        {
            let means = (build::cache()?, Arc::new(Progress::default()) as _);
            let formatter = match Formatter::obtain(&root, version, self.limits.policy(), means) {
                Ok(formatter) => formatter,
                Err(reports) => {
                    reports.iter().for_each(terminal::show);
                    return Ok(ExitCode::FAILURE);
                }
            };
            for &source in sources {
                let outcome = self.format(&formatter, &files, source);
                is_success &= outcome.inspect_err(|error| terminal::show(&Report::unplaced(error))).unwrap_or(false);
            }
        }
        Ok(if is_success { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn sources(&self, files: &Files, here: SourcePath) -> Result<Vec<SourcePath>, Diagnostic> {
        let named = self.paths.iter().map(|path| files.name(here.join(path).as_str().as_ref()));
        let mut sources = Vec::new();
        for path in named.chain(self.paths.is_empty().then(SourcePath::default)) {
            match files.absolute(path) {
                folder if folder.is_dir() => sources.extend(format::sources(files.root(), path)),
                file if file.is_file() && matches!(path.stem_and_extension().1, "ml" | "mli") => sources.push(path),
                _ => return Err(error(format!("{path} is neither a folder nor an .ml or .mli file."))),
            }
        }
        sources.sort_unstable();
        sources.dedup();
        Ok(sources)
    }

    /// Tells whether the file is formatted now.
    fn format(&self, formatter: &Formatter, files: &Files, source: SourcePath) -> Result<bool, Diagnostic> {
        let formatted = formatter.format(source, None)?;
        match files.read(source).is_ok_and(|text| *text == formatted) {
            true => Ok(true),
            false if self.check => terminal::print(format!("{source}\n")).map(|_| false),
            false => files::replace(&files.absolute(source), &formatted, None).map(|()| true),
        }
    }
}
