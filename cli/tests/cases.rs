//! Runs each case of `tests/cases/GROUP/`, and each of `workspace-examples/`. A case is one of:
//!
//! | Files | Holds if |
//! |---|---|
//! | `NAME/run.sh` | with `tests/cases/prelude.sh` loaded, it exits 0 and prints `NAME/expected.txt` |
//! | `NAME/expected.txt` | `pannier run` prints this |
//! | `NAME/error.txt` | `pannier build` exits 1, and its message holds each line |
//! | `NAME.ml`, `NAME.expected` | `pannier run NAME.ml` prints this |
//! | `NAME.ml`, `NAME.line` | `pannier check NAME.ml` exits 1 with an error on that line |
//!
//! A program runs in both profiles, and in each again with a tiny nursery and the heap verifier. The group `optimised`
//! holds in release only. A script with a `needs.txt`, which names a tool, is among the ignored tests.

pub mod common;

use std::fs;
use std::path::{Path, PathBuf};

use common::{Ended, Sandbox, repository, run};
use libtest_mimic::{Arguments, Failed, Trial};

const STRESS: [(&str, &str); 2] = [("PANNIER_NURSERY_WORDS", "512"), ("PANNIER_VERIFY_HEAP", "1")];

fn main() {
    let mut groups = entries(&repository().join("tests/cases"));
    groups.push(repository().join("workspace-examples"));
    let cases = groups.iter().filter(|group| group.is_dir()).flat_map(|group| entries(group));
    let cases = cases.filter(|case| case.is_dir() || case.extension().is_some_and(|extension| extension == "ml"));
    libtest_mimic::run(&Arguments::from_args(), cases.flat_map(trials).collect()).exit();
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    entries.sort();
    entries
}

fn file_name(path: &Path) -> &str {
    path.file_name().unwrap().to_str().unwrap()
}

fn trials(case: PathBuf) -> Vec<Trial> {
    let group = file_name(case.parent().unwrap()).to_owned();
    let name = format!("{group}/{}", case.file_stem().unwrap().display());
    if case.join("run.sh").exists() {
        let (needs_server, needs_tool) = (group == "remote", case.join("needs.txt").exists());
        return vec![Trial::test(name, move || script(&case, needs_server)).with_ignored_flag(needs_tool)];
    }
    if case.join("error.txt").exists() || case.with_extension("line").exists() {
        return vec![Trial::test(name, move || rejection(&case))];
    }
    let profiles = if group == "optimised" { &["release"][..] } else { &["dev", "release"] };
    let trial = |&profile: &&'static str| {
        let case = case.clone();
        Trial::test(format!("{name}::{profile}"), move || program(&case, profile))
    };
    profiles.iter().map(trial).collect()
}

/// A copy of the case, and the argument that names it if it is one file.
fn prepare(case: &Path) -> (Sandbox, Option<&str>) {
    let (sandbox, file) = (Sandbox::new(), case.is_file().then(|| file_name(case)));
    sandbox.copy(case, file.unwrap_or("."));
    (sandbox, file)
}

fn text(path: &Path) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned()
}

fn script(case: &Path, needs_server: bool) -> Result<(), Failed> {
    let (sandbox, _) = prepare(case);
    let prelude = repository().join("tests/cases/prelude.sh");
    let server = std::env::vars().filter(|(name, _)| needs_server && name == "PANNIER_REMOTE_CACHE");
    let ended = run(sandbox.command("bash").args(["-euo", "pipefail", "run.sh"]).env("BASH_ENV", prelude).envs(server));
    prints(&ended, &text(&case.join("expected.txt")))
}

fn program(case: &Path, profile: &str) -> Result<(), Failed> {
    let (sandbox, file) = prepare(case);
    let expected = text(&if file.is_some() { case.with_extension("expected") } else { case.join("expected.txt") });
    let arguments: Vec<_> =
        ["run"].into_iter().chain((profile == "release").then_some("--release")).chain(file).collect();
    prints(&sandbox.pannier(&arguments), &expected)?;
    prints(&run(sandbox.command("pannier").args(&arguments).envs(STRESS)), &expected)
        .map_err(|failed| format!("with a tiny nursery, {}", failed.message().unwrap_or_default()).into())
}

fn rejection(case: &Path) -> Result<(), Failed> {
    let (sandbox, file) = prepare(case);
    let (ended, wanted) = match file {
        Some(file) => {
            let line = text(&case.with_extension("line"));
            (sandbox.pannier(&["check", file]), format!("{file}\", line {},\nError", line.trim()))
        }
        None => (sandbox.pannier(&["build"]), text(&case.join("error.txt"))),
    };
    match wanted.lines().find(|part| !ended.stderr.contains(part)) {
        _ if ended.code != Some(1) => Err(format!("exit {:?}, not 1:\n{}", ended.code, ended.stderr).into()),
        _ if ended.stderr.contains("Internal error") => Err(ended.stderr.into()),
        Some(part) => Err(format!("the message lacks {part:?}:\n{}", ended.stderr).into()),
        None => Ok(()),
    }
}

fn prints(ended: &Ended, expected: &str) -> Result<(), Failed> {
    if ended.code != Some(0) {
        return Err(format!("exit {:?}:\n{}", ended.code, ended.stderr).into());
    }
    let (mut wanted, mut printed) = (expected.split('\n'), ended.stdout.split('\n'));
    for line in 1.. {
        match (wanted.next(), printed.next()) {
            (None, None) => break,
            (wanted, printed) if wanted != printed => {
                return Err(format!("line {line} is {printed:?}, not {wanted:?}").into());
            }
            _ => {}
        }
    }
    Ok(())
}
