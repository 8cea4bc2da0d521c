//! Standard output and standard error: reports, results and the progress bar.

use std::env;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::OnceLock;

use indicatif::{ProgressBar, ProgressStyle};
use pannier::actions::Observer;
use pannier::report::Report;
use pannier::session::Outcome;

use crate::Exit;

/// Writes a command's result. A reader that has gone away is no fault.
pub fn print(text: impl AsRef<[u8]>) -> Exit {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_ref()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(pannier::error(format!("Cannot write to standard output: {error}.")))
        }
        _ => Ok(ExitCode::SUCCESS),
    }
}

/// Writes a line of progress.
pub fn say(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}

pub fn show(report: &Report) {
    let is_coloured = io::stderr().is_terminal() && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let _ = io::stderr().write_all(if is_coloured { &report.coloured } else { &report.rendered }.as_bytes());
}

pub fn show_notices(outcome: &Outcome) {
    outcome.notices.iter().for_each(|notice| say(&format!("Warning: {notice}.")));
    if !outcome.not_built.is_empty() {
        say(&format!("Not built, since pannier makes only native code: {}.", outcome.not_built.join(", ")));
    }
}

/// A stage that panics is reported with its unit, so one line here is enough.
pub fn shorten_panics() {
    if env::var_os("RUST_BACKTRACE").is_none() {
        std::panic::set_hook(Box::new(|panic| {
            let place = panic.location().map(ToString::to_string).unwrap_or_default();
            say(&format!("pannier: internal error at {place}: {}", panic.payload_as_str().unwrap_or("no message")));
        }));
    }
}

/// A progress bar that appears, on a terminal, once there is work.
#[derive(Default)]
pub struct Progress(OnceLock<ProgressBar>);

impl Progress {
    fn bar(&self) -> &ProgressBar {
        self.0.get_or_init(|| {
            let style =
                ProgressStyle::with_template("[{bar:24}] {pos}/{len} {wide_msg}").expect("the template is valid");
            ProgressBar::new(0).with_style(style.progress_chars("=> "))
        })
    }
}

impl Observer for Progress {
    fn waiting(&self) {
        say("Waiting for another build of this workspace to finish.");
    }

    fn running(&self, name: &str, done: usize, total: usize) {
        let bar = self.bar();
        if !bar.is_hidden() {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
            bar.set_message(name.to_owned());
        }
    }

    fn printed(&self, text: &[u8]) {
        let _ = self.bar().suspend(|| io::stderr().write_all(text));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(bar) = self.0.get() {
            bar.finish_and_clear();
        }
    }
}
