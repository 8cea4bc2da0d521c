//! `test`.

use std::process::ExitCode;
use std::time::Duration;

use clap::Args;
use pannier::Name;
use pannier::engine::Goal;
use pannier::testing::{self, TestResult, Verdict};
use pannier::workspace::Subject;
use serde_json::json;

use crate::build::{self, MessageFormat};
use crate::{Exit, terminal};

#[derive(Args)]
pub struct Test {
    /// The tests to run [default: all]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Write each test's output to NAME.expected
    #[arg(long)]
    promote: bool,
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
        let subject = Subject::Tests(self.names.iter().map(|name| Name::from(name)).collect());
        let (request, cache) = (self.options.request(subject, Goal::Objects)?, build::cache()?);
        let options = testing::Options { promote: self.promote, timeout: self.timeout };
        self.options.build(&request, |outcome| {
            if !outcome.is_success() {
                return Ok(ExitCode::FAILURE);
            }
            let results = testing::run(&request, outcome, &cache, options)?;
            let failed = results.iter().filter(|result| !result.verdict.is_success()).count();
            let passed = results.len() - failed;
            terminal::print(if self.options.message_format == MessageFormat::Json {
                results.iter().map(event).collect::<String>()
                    + &format!("{}\n", json!({"event": "tested", "passed": passed, "failed": failed}))
            } else {
                results.iter().map(lines).collect::<String>() + &format!("{passed} passed, {failed} failed\n")
            })?;
            Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
        })
    }
}

fn event(TestResult { name, verdict, seconds, details }: &TestResult) -> String {
    format!("{}\n", json!({"event": "test", "name": name, "verdict": verdict, "seconds": seconds, "details": details}))
}

fn lines(result: &TestResult) -> String {
    let verdict = match result.verdict {
        Verdict::Passed => "passed",
        Verdict::Cached => "passed (cached)",
        Verdict::Promoted => "promoted",
        Verdict::Failed => "FAILED",
        Verdict::TimedOut => "TIMED OUT",
    };
    result.details.lines().fold(format!("{}: {verdict}\n", result.name), |text, line| format!("{text}    {line}\n"))
}
