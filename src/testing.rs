//! `pannier test`: runs the tests that a build has linked, in parallel, and remembers the passes.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::num::NonZeroUsize;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use pannier_base::{Diagnostic, Fingerprint, Name};
use rayon::prelude::*;
use serde::Serialize;
use walkdir::WalkDir;

use crate::files::{self, Files, Source};
use crate::session::{Outcome, Request};
use crate::store::Local;
use crate::workspace::{Target, Word};

/// How many lines a difference shows of each side.
const DIFFERENCE_LINES: usize = 10;

#[derive(Clone, Copy)]
pub struct Options {
    /// Writes each test's output to its `.expected` file.
    pub promote: bool,
    pub timeout: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Passed,
    /// It passed before, with the same executable, data and expected output.
    Cached,
    Promoted,
    Failed,
    TimedOut,
}

impl Verdict {
    pub fn is_success(self) -> bool {
        !matches!(self, Self::Failed | Self::TimedOut)
    }
}

#[derive(Debug, Serialize)]
pub struct TestResult {
    pub name: Name,
    pub verdict: Verdict,
    pub seconds: f64,
    /// What went wrong, with what the test printed.
    pub details: String,
}

/// Runs the tests of a successful build, and adds the files that they read to its observations.
pub fn run(
    request: &Request,
    outcome: &mut Outcome,
    cache: &Local,
    options: Options,
) -> Result<Vec<TestResult>, Diagnostic> {
    let files = Files::new(&request.root, &outcome.observations);
    let workspace = request.load(&files, cache, &(), &mut Outcome::default());
    let workspace = workspace.ok_or_else(|| crate::error("The workspace changed during the build. Test again."))?;
    let tests = workspace.parts().map(|part| request.subject.select(part)).collect::<Result<Vec<_>, _>>()?.concat();
    let runner = Runner { files: &files, programs: &request.output_folder(), cache, options };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(request.jobs.map_or(0, NonZeroUsize::get)).build();
    let pool = pool.map_err(|error| crate::error(format!("Cannot start the tests' threads: {error}.")))?;
    let results = pool.install(|| tests.par_iter().with_max_len(1).map(|test| runner.test(test)).collect());
    outcome.observations.extend(files.observations());
    Ok(results)
}

struct Runner<'a> {
    files: &'a Files,
    programs: &'a Path,
    cache: &'a Local,
    options: Options,
}

/// How a test's process ended.
struct Ended {
    /// Absent if it ran out of time.
    status: Option<ExitStatus>,
    stdout: Vec<u8>,
    stderr: Vec<u8>,
}

impl Runner<'_> {
    fn test(&self, test: &Target) -> TestResult {
        let start = Instant::now();
        let (verdict, details) = self.judge(test).unwrap_or_else(|error| (Verdict::Failed, error.message));
        TestResult { name: test.name.text, verdict, seconds: start.elapsed().as_secs_f64(), details }
    }

    fn judge(&self, test: &Target) -> Result<(Verdict, String), Diagnostic> {
        let name = test.name.text;
        let failure = |error: io::Error| crate::error(format!("Cannot run {name}: {error}."));
        let trial = test.trial().ok_or_else(|| crate::error(format!("{name} is not a test.")))?;
        let (program, expected_path) = (self.programs.join(name.as_str()), trial.expected);
        let expected = match self.files.read_file(expected_path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            read => Some(read.map_err(|error| files::unreadable(expected_path, &error))?),
        };
        let data = self.data(&trial.data)?;
        let executable = Fingerprint::of_bytes(&fs::read(&program).map_err(failure)?);
        let key = Fingerprint::of(&(
            "pass",
            name,
            test.folder,
            executable,
            expected.as_deref().map(Fingerprint::of_bytes),
            data,
            &trial.variables,
        ));
        if !self.options.promote && self.cache.get(key).is_some() {
            return Ok((Verdict::Cached, String::new()));
        }

        let mut command = Command::new(&program);
        command.current_dir(self.files.absolute(test.folder)).envs(trial.variables.iter().cloned());
        let ended = execute(command, self.options.timeout).map_err(failure)?;
        let printed = || String::from_utf8_lossy(&[&*ended.stdout, &ended.stderr].concat()).into_owned();
        Ok(match ended.status {
            None => (Verdict::TimedOut, format!("It was stopped after {:?}.\n{}", self.options.timeout, printed())),
            Some(status) if !status.success() => (Verdict::Failed, format!("It ended with {status}.\n{}", printed())),
            Some(_) if self.options.promote && expected.as_deref().unwrap_or_default() != ended.stdout => {
                fs::write(self.files.absolute(expected_path), &ended.stdout)
                    .map_err(|error| crate::error(format!("Cannot write {expected_path}: {error}.")))?;
                (Verdict::Promoted, String::new())
            }
            Some(_) => match expected.filter(|expected| **expected != ended.stdout) {
                Some(expected) => (Verdict::Failed, difference(expected_path, &expected, &ended.stdout)),
                None => {
                    self.cache.put(key, b"");
                    (Verdict::Passed, String::new())
                }
            },
        })
    }

    /// The hash of each data file, and of each file under a data folder.
    fn data(&self, words: &[Word]) -> Result<Vec<(Name, Fingerprint)>, Diagnostic> {
        let mut hashes = Vec::new();
        for word in words {
            let top = self.files.absolute(word.text);
            let walk = WalkDir::new(&top).follow_links(true).sort_by_file_name().into_iter();
            for entry in walk.filter_entry(|entry| entry.file_name() != crate::OUTPUT_FOLDER) {
                let entry = match entry {
                    // A link that leads nowhere, or back up, adds no data.
                    Err(error) if error.depth() > 0 && error.path().is_some_and(Path::is_symlink) => continue,
                    entry => entry.map_err(|error| files::unreadable(word.text, &error.into()))?,
                };
                let path = files::join(&word.text, &entry.path().strip_prefix(&top).unwrap_or(&top).to_string_lossy());
                // A folder is listed too, so that `--watch` sees files come and go.
                if self.files.list(path).is_err() {
                    hashes.push((path, self.files.fingerprint(&Source::on_disk(path))?));
                }
            }
        }
        Ok(hashes)
    }
}

/// The output goes to files, so that a process that the test leaves behind cannot keep the run waiting on a pipe.
fn execute(mut command: Command, timeout: Duration) -> io::Result<Ended> {
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    let child = command.stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?).spawn()?;
    let status = wait(child, timeout)?;
    let contents = |mut file: File| {
        let mut bytes = Vec::new();
        file.rewind().and_then(|()| file.read_to_end(&mut bytes)).map(|_| bytes)
    };
    Ok(Ended { status, stdout: contents(stdout)?, stderr: contents(stderr)? })
}

fn wait(mut child: Child, timeout: Duration) -> io::Result<Option<ExitStatus>> {
    let start = Instant::now();
    while start.elapsed() < timeout {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        std::thread::sleep((start.elapsed() / 10).clamp(Duration::from_micros(500), Duration::from_millis(50)));
    }
    child.kill().and_then(|()| child.wait()).map(|_| None)
}

/// The lines between the common start and the common end of two outputs.
fn difference(path: Name, expected: &[u8], printed: &[u8]) -> String {
    let [expected, printed]: [Vec<&[u8]>; 2] =
        [expected, printed].map(|text| text.split_inclusive(|&byte| byte == b'\n').collect());
    let start = expected.iter().zip(&printed).take_while(|(one, other)| one == other).count();
    let end = expected[start..]
        .iter()
        .rev()
        .zip(printed[start..].iter().rev())
        .take_while(|(one, other)| one == other)
        .count();
    let mut text = format!("Its output differs from {path} at line {}. To accept it, use --promote.\n", start + 1);
    for (sign, lines) in [('-', &expected[start..expected.len() - end]), ('+', &printed[start..printed.len() - end])] {
        for line in lines.iter().take(DIFFERENCE_LINES).map(|line| String::from_utf8_lossy(line)) {
            text += &format!("{sign} {line}{}", if line.ends_with('\n') { "" } else { " (no newline)\n" });
        }
        if lines.len() > DIFFERENCE_LINES {
            text += &format!("{sign} ... and {} more lines\n", lines.len() - DIFFERENCE_LINES);
        }
    }
    text
}
