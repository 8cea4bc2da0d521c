//! `test`.

use std::process::ExitCode;
use std::time::Duration;

use clap::Args;
use pannier::Name;
use pannier::actions::{Goal, TestResult, Verdict};
use pannier::workspace::Subject;
use serde_json::json;

use crate::build::{self, MessageFormat};
use crate::{Exit, terminal};

#[derive(Args)]
pub struct Test {
    /// The tests to run, or their folders or .t files [default: all]
    #[arg(value_name = "NAME|PATH")]
    names: Vec<String>,
    /// Succeed even if there are tests that only another tool can run
    #[arg(long)]
    allow_skipped: bool,
    /// Stop a test after this many seconds
    #[arg(long, value_name = "S", default_value = "300", value_parser = seconds)]
    timeout: Duration,
    #[command(flatten)]
    options: build::Options,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).ok_or("not a number of seconds")
}

impl Test {
    pub fn run(self) -> Exit {
        let subject = Subject::Tests(self.names.iter().map(Name::from).collect());
        let mut request = self.options.request(subject, Goal::Programs)?;
        request.options.test_timeout = Some(self.timeout);
        self.options.build(request, |outcome| {
            let results = &outcome.tests;
            let passed = results.iter().filter(|result| result.verdict.is_success()).count();
            let not_run = results.iter().filter(|result| result.verdict == Verdict::NotRun).count();
            let failed = results.len() - passed - not_run;
            if outcome.is_success() || !results.is_empty() {
                terminal::print(if self.options.message_format == MessageFormat::Json {
                    let total = json!({"event": "tested", "passed": passed, "failed": failed, "not_run": not_run});
                    format!("{}{total}\n", results.iter().map(event).collect::<String>())
                } else {
                    let rest = if not_run > 0 { format!(", {not_run} not run") } else { String::new() };
                    format!("{}{passed} passed, {failed} failed{rest}\n", results.iter().map(lines).collect::<String>())
                })?;
            }
            if not_run > 0 && !self.allow_skipped {
                return Err(
                    pannier::error("Some tests were not run.").note("To succeed without them, use --allow-skipped.")
                );
            }
            if failed == 0 { build::exit_code(outcome) } else { Ok(ExitCode::FAILURE) }
        })
    }
}

fn event(TestResult { name, verdict, seconds, details, .. }: &TestResult) -> String {
    format!("{}\n", json!({"event": "test", "name": name, "verdict": verdict, "seconds": seconds, "details": details}))
}

fn lines(result: &TestResult) -> String {
    let verdict = match result.verdict {
        Verdict::Passed => "passed",
        Verdict::Cached => "passed (cached)",
        Verdict::Promoted => "promoted",
        Verdict::Failed => "FAILED",
        Verdict::TimedOut => "TIMED OUT",
        Verdict::NotRun => "NOT RUN",
    };
    result.details.lines().fold(format!("{}: {verdict}\n", result.name), |text, line| format!("{text}    {line}\n"))
}
