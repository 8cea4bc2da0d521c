//! How a build went, ready to be shown.

use std::collections::BTreeMap;

use pannier_base::Name;

use crate::actions::{Explanation, Log, TestResult, Timing};
use crate::files::{Files, Observations};
use crate::report::{Report, ReportLevel};

#[derive(Debug, Default)]
pub struct Outcome {
    pub reports: Vec<Report>,
    /// Warnings about this run and not about the code, which are neither replayed nor denied.
    pub notices: Vec<String>,
    /// The work for other tools that a bare build has left out, each kind with where it is first asked for.
    pub not_built: Vec<String>,
    /// The source files that were compiled.
    pub compiled: Vec<Explanation>,
    /// The other actions that ran.
    pub ran: Vec<Explanation>,
    /// The names of the executables that were asked for.
    pub programs: Vec<Name>,
    pub tests: Vec<TestResult>,
    pub timings: Vec<Timing>,
    /// All that the outcome depends on.
    pub observations: Observations,
}

impl Outcome {
    pub(super) fn new(log: Log, files: &Files, notices: Vec<String>, observations: Observations) -> Self {
        let Log { diagnostics, compiled, ran, timings, tests, programs, mut not_built, .. } = log;
        let reports = diagnostics.iter().flatten().map(|diagnostic| Report::new(diagnostic, files)).collect();
        not_built.sort_by_key(|word| std::cmp::Reverse(word.span));
        let not_built: BTreeMap<_, _> = not_built.into_iter().map(|word| (word.text, word.span.file)).collect();
        let describe = |(what, file): (Name, pannier_base::SourcePath)| {
            if file.is_empty() { what.to_string() } else { format!("{what} ({file})") }
        };
        let not_built = not_built.into_iter().map(describe).collect();
        Self { reports, notices, not_built, compiled, ran, programs, tests, timings, observations }
    }

    /// Whether everything was built. A test may still have failed.
    pub fn is_success(&self) -> bool {
        self.reports.iter().all(|report| report.level != ReportLevel::Error)
    }
}
